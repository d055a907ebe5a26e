// What `ascsim.load` runs in Python.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "driver/cache.h"
#include "driver/commands/commands.h"
#include "driver/toolkit.h"

namespace ascsim {
namespace {

void Bind(const Command& arguments, const BindingRequest& request) {
  CompileOptions options = CompileOptions::Parse(arguments);
  options.rewrite.binding = request;
  // Hidden, so that two libraries of one process share no inline variable.
  Append(options.flags, {"-shared", "-fPIC", "-fvisibility=hidden"});
  Append(options.preprocessor_flags, {"-include", ToolkitRoot() / "share/python/binding.h"});
  Compiler compiler(options);
  fmt::print("{}", BuildCached(compiler).string());
}

void AddBindCommand(CLI::App& app, const Command& compiler_arguments) {
  CLI::App* command = app.add_subcommand(
      "bind", "Compile one source into a library that describes its kernels, and print its path");
  command->group("");  // It is not for people, so the help leaves it out.
  const auto request = std::make_shared<BindingRequest>();
  command->add_option("--instance", request->instances, "An instance of a kernel template");
  command->add_option("--type", request->types, "A type to describe as well");
  command->callback([=] { Bind(compiler_arguments, *request); });
}

const Subcommand kBind(95, AddBindCommand);

}  // namespace
}  // namespace ascsim
