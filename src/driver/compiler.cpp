#include "driver/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "driver/toolkit.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;
using Goal = CompileOptions::Goal;
using Language = CompileOptions::Language;

void Run(const Command& command) {
  if (const int status = RunCommand(command); status != 0) throw CompilerFailure{status};
}

std::string Stamp(const fs::path& file) {
  return fmt::format("{} {} {}\n", fs::canonical(file).string(), fs::file_size(file),
                     fs::last_write_time(file).time_since_epoch().count());
}

bool Has(const Command& flags, const char* flag) {
  return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

}  // namespace

fs::path FindHostCompiler() {
  if (const char* chosen = std::getenv("ASCSIM_CXX"); chosen != nullptr && *chosen != '\0') {
    fs::path found = FindProgram(chosen);
    if (found.empty())
      throw std::runtime_error(fmt::format("ASCSIM_CXX names {}, which is not a program", chosen));
    return found;
  }
  for (const char* name : {"g++", "c++", "clang++"}) {
    if (fs::path found = FindProgram(name); !found.empty()) return found;
  }
  throw std::runtime_error(
      "no C++ compiler on PATH; install g++ 12 or clang 14 or newer, or set ASCSIM_CXX");
}

Compiler::Compiler(CompileOptions options)
    : options_(std::move(options)),
      host_compiler_(FindHostCompiler()),
      is_clang_(
          (host_compiler_.filename().string() + fs::canonical(host_compiler_).filename().string())
              .find("clang") != std::string::npos),
      toolkit_(ToolkitRoot()) {}

Command Compiler::StepFlags(Language language) const {
  // Kernels pun types through GM and UB pointers all the time, and the chip fuses nothing.
  Command command = {host_compiler_, "-O2", "-g", "-fno-strict-aliasing", "-ffp-contract=off"};
  if (language != Language::kC) {
    // The device compiler is clang, with its narrowing error off.
    Append(command, {"-std=gnu++17", "-fno-plt"});
    Append(command, is_clang_ ? Command{"-Wno-c++11-narrowing", "-Qunused-arguments"}
                              : Command{"-fpermissive", "-Wno-narrowing"});
  }
  Append(command, options_.flags);
  if (is_clang_) command.emplace_back("-Wno-unused-lambda-capture");
  return command;
}

Command Compiler::Preprocessor(const CompileOptions::Input& source) const {
  Command command = StepFlags(source.language);
  command.emplace_back("-E");
  const Chip& chip = *options_.chip;
  if (source.language != Language::kC) {
    const int arch = static_cast<int>(chip.arch());
    Append(command, {"-DASCSIM_REWRITER", fmt::format("-DASCSIM_ARCH={}", arch),
                     fmt::format("-D__NPU_ARCH__={}", arch),
                     fmt::format("-DASCSIM_SOC_NAME=\"{}\"", options_.chip_named ? chip.name : ""),
                     fmt::format("-DASCSIM_CHIP_LABEL=\"{} ({})\"", chip.name, chip.ArchName()),
                     "-include", toolkit_ / "include/ascsim/prelude.h"});
    for (const char* macro : chip.architecture->macros)
      command.push_back(fmt::format("-D{}", macro));
    if (source.language == Language::kDevice) command.emplace_back("-DASCSIM_DEVICE_LANGUAGE");
  }
  Append(command, options_.preprocessor_flags);
  const Command& dependencies = options_.dependency_flags;
  Append(command, dependencies);
  if (options_.goal != Goal::kPreprocess &&
      (Has(dependencies, "-MD") || Has(dependencies, "-MMD"))) {
    const fs::path object = OutputFor(source.text, options_.output);
    if (!Has(dependencies, "-MF"))
      Append(command, {"-MF", fs::path(object).replace_extension(".d")});
    if (!Has(dependencies, "-MT") && !Has(dependencies, "-MQ")) Append(command, {"-MQ", object});
  }
  Append(command, {"-I", toolkit_ / "include", "-x", source.language == Language::kC ? "c" : "c++",
                   source.text});
  return command;
}

std::string Compiler::OutputFor(const std::string& source, const std::string& output) const {
  if (!output.empty()) return output;
  return fs::path(source).filename().replace_extension(options_.goal == Goal::kAssembly ? ".s"
                                                                                        : ".o");
}

std::string Compiler::Prepare() {
  if (options_.inputs.empty()) throw UsageError("no input files");
  std::string identity =
      Stamp(host_compiler_) + Stamp(OwnExecutable()) + Stamp(toolkit_ / "lib64/libascsim.so") +
      fmt::format("{}\n{}\n", fs::current_path().string(), fmt::join(options_.flags, "\n"));
  bool known = true;
  for (size_t index = 0; index < options_.inputs.size(); ++index) {
    const CompileOptions::Input& input = options_.inputs[index];
    if (input.language == Language::kNone) {
      known = false;
      continue;
    }
    if (!fs::exists(input.text)) throw std::runtime_error(input.text + ": no such file");
    Command command = Preprocessor(input);
    if (options_.goal == Goal::kPreprocess) {
      if (!options_.output.empty()) Append(command, {"-o", options_.output});
      Run(command);
      continue;
    }
    const fs::path file =
        scratch_.path() / fmt::format("{}.{}", index, input.language == Language::kC ? "i" : "ii");
    Append(command, {"-o", file});
    Run(command);
    std::string text = ReadFile(file);
    if (input.language != Language::kC) text = Rewrite(text, options_.rewrite);
    WriteFileAtomically(file, text);
    units_.push_back({index, file});
    identity += fmt::format("{}\n{}", text.size(), text);
  }
  return known ? identity : "";
}

void Compiler::Build(const std::string& output) {
  if (options_.goal != Goal::kLink && units_.size() > 1 && !output.empty()) {
    throw UsageError("-o names one file, but there are several sources");
  }
  for (const Unit& unit : units_) {
    CompileOptions::Input& input = options_.inputs[unit.input];
    Command command = StepFlags(input.language);
    Append(command, {"-x", input.language == Language::kC ? "cpp-output" : "c++-cpp-output",
                     unit.rewritten});
    if (options_.goal == Goal::kSyntax) {
      command.emplace_back("-fsyntax-only");
    } else {
      input.text = options_.goal == Goal::kLink ? unit.rewritten.string() + ".o"
                                                : OutputFor(input.text, output);
      Append(command, {options_.goal == Goal::kAssembly ? "-S" : "-c", "-o", input.text});
    }
    Run(command);
  }
  if (options_.goal == Goal::kLink) Link(output.empty() ? "a.out" : output);
}

void Compiler::Link(const std::string& output) const {
  Command command = StepFlags(Language::kCxx);
  for (const CompileOptions::Input& input : options_.inputs) command.push_back(input.text);
  const std::string libraries = toolkit_ / "lib64";
  Append(command, {"-o", output, "-L", libraries, "-Xlinker", "-rpath", "-Xlinker", libraries,
                   "-lascsim", "-pthread"});
  Run(command);
}

}  // namespace ascsim
