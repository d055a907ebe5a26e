#include "machine/source_lines.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>
#include <string>

#include "machine/memory/mapping.h"
#include "support/lasting.h"

namespace ascsim {
namespace {

struct Line {
  std::string file;
  int number = 0;
};

std::string RunAddr2line(std::string binary, std::string offset) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  std::string program = "addr2line";
  std::string options = "-ie";
  char* arguments[] = {program.data(), options.data(), binary.data(), offset.data(), nullptr};
  pid_t child = 0;
  const bool started =
      posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string text;
  char chunk[4096];
  for (ssize_t got = 0; (got = read(ends[0], chunk, sizeof(chunk))) > 0;) text.append(chunk, got);
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return text;
}

std::vector<Line> LookUp(Address instruction) {
  Dl_info info;
  link_map* object = nullptr;
  if (dladdr1(Pointer(instruction), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0)
    return {};
  const std::string binary =
      *object->l_name != '\0' ? object->l_name : fmt::format("/proc/{}/exe", getpid());
  // The frames of inlined calls, innermost first.
  std::istringstream frames(
      RunAddr2line(binary, fmt::format("{:#x}", instruction - object->l_addr)));
  std::vector<Line> lines;
  for (std::string frame; std::getline(frames, frame);) {
    const size_t colon = frame.rfind(':');
    if (colon == std::string::npos || frame.find("/include/ascsim/") != std::string::npos ||
        frame.rfind("/usr/include/", 0) == 0) {
      continue;
    }
    const auto number = static_cast<int>(std::strtol(frame.c_str() + colon + 1, nullptr, 10));
    if (number > 0) lines.push_back({frame.substr(0, colon), number});
  }
  return lines;
}

// How many libraries have been unloaded. Another may since have taken their addresses.
uint64_t Unloads() {
  uint64_t count = 0;
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* result) {
        *static_cast<uint64_t*>(result) = object->dlpi_subs;
        return 1;
      },
      &count);
  return count;
}

}  // namespace

std::vector<Site> SitesOfInstruction(Address instruction) {
  static auto& mutex = *new std::mutex;
  static auto& known = *new std::map<Address, std::vector<Line>>;
  static uint64_t unloads = 0;
  const std::lock_guard lock(mutex);
  if (const uint64_t now = Unloads(); std::exchange(unloads, now) != now) known.clear();
  const auto [entry, fresh] = known.try_emplace(instruction);
  if (fresh) entry->second = LookUp(instruction);
  std::vector<Site> sites;
  for (const Line& line : entry->second)
    sites.emplace_back(Lasting(line.file.c_str()), line.number);
  return sites;
}

Site SiteOfInstruction(Address instruction, Site fallback) {
  const std::vector<Site> sites = SitesOfInstruction(instruction);
  return sites.empty() ? fallback : sites.front();
}

}  // namespace ascsim
