#include "driver/op/tools.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "driver/compiler.h"
#include "driver/object_file.h"
#include "driver/toolkit.h"

namespace ascsim::op {
namespace {

const HostCompiler& Host() {
  static const HostCompiler host = FindHostCompiler();
  return host;
}

void Run(const Command& command) {
  if (const int status = RunCommand(command); status != 0) throw CompilerFailure{status};
}

Command HostCommand(const fs::path& source, const fs::path& object, const Command& flags) {
  // Tiling runs once for each call, so optimising it would only slow the build.
  Command command = {Host().path,           "-std=gnu++17", "-g",
                     "-fvisibility=hidden", "-fPIC",        "-D" + HeadersMacro()};
  Append(command, flags);
  Append(command, {"-I", ToolkitRoot() / "include", "-c", source, "-o", object});
  return command;
}

Command LinkCommand(const std::vector<fs::path>& objects, const fs::path& library,
                    const std::string& soname) {
  const fs::path runtime = ToolkitRoot() / "lib64";
  Command command = {Host().path, "-shared", "-Wl,-z,defs", "-Wl,-soname," + soname};
  command.insert(command.end(), objects.begin(), objects.end());
  Append(command, {"-o", library, "-L", runtime, "-Xlinker", "-rpath", "-Xlinker", runtime,
                   "-lascsim", "-pthread"});
  return command;
}

}  // namespace

void CompileHost(const fs::path& source, const fs::path& object, const Command& flags) {
  Run(HostCommand(source, object, flags));
}

bool TryCompileHost(const fs::path& source, const fs::path& object, const Command& flags) {
  return RunQuietly(HostCommand(source, object, flags)).status == 0;
}

void MakeArchive(const std::vector<fs::path>& objects, const fs::path& archive) {
  Command command = {"ar", "rcs", archive};
  command.insert(command.end(), objects.begin(), objects.end());
  Run(command);
}

void Seal(const std::vector<fs::path>& objects, const std::vector<std::string>& exported,
          const fs::path& sealed) {
  if (objects.size() > 1) JoinObjects(Host(), objects, sealed);
  ObjectFile object(objects.size() > 1 ? sealed : objects.front());
  object.Hide([&](std::string_view name) {
    return std::find(exported.begin(), exported.end(), name) == exported.end();
  });
  object.Save(sealed);
}

void LinkLibrary(const std::vector<fs::path>& objects, const fs::path& library,
                 const std::string& soname) {
  Run(LinkCommand(objects, library, soname));
}

Transcript TryLinkLibrary(const std::vector<fs::path>& objects, const fs::path& library) {
  return RunQuietly(LinkCommand(objects, library, library.filename()));
}

void RunInParallel(size_t count, unsigned jobs, const std::function<void(size_t)>& run) {
  std::atomic<size_t> next = 0;
  std::vector<std::exception_ptr> failures(count);
  const auto work = [&] {
    for (size_t index = 0; (index = next++) < count;) {
      try {
        run(index);
      } catch (...) {
        failures[index] = std::current_exception();
        next = count;
      }
    }
  };
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(jobs, count)) helpers.emplace_back(work);
  work();
  for (std::thread& helper : helpers) helper.join();
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace ascsim::op
