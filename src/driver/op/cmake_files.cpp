#include "driver/op/cmake_files.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

#include "driver/flag_text.h"
#include "driver/toolkit.h"
#include "support/files.h"
#include "support/text.h"

namespace ascsim::op {
namespace {

using Json = nlohmann::json;
using Variables = std::map<std::string, std::string>;

// As share/op/CMakeLists.txt writes them.
constexpr char kEndOfCall = 30;
constexpr char kEndOfWord = 31;

// A preset's own values come before those that it inherits. Each preset leaves `presets` as it is
// read, so a cycle ends.
void AddPreset(Json& presets, const std::string& name, Variables& variables) {
  const auto found = std::find_if(presets.begin(), presets.end(),
                                  [&](const Json& each) { return each.value("name", "") == name; });
  if (found == presets.end()) return;
  const Json preset = *found;
  presets.erase(found);
  const Json entries = preset.value("cacheVariables", Json::object());
  for (const auto& [variable, entry] : entries.items()) {
    const Json& value = entry.is_object() ? entry.at("value") : entry;
    if (value.is_null()) continue;
    variables.emplace(variable, value.is_string() ? value.get<std::string>() : value.dump());
  }
  for (const Json& parent : preset.value("inherits", Json::array()))
    AddPreset(presets, parent, variables);
}

Variables ReadPreset(const fs::path& project) {
  const fs::path file = project / "CMakePresets.json";
  Variables variables;
  if (!exists(file)) return variables;
  try {
    const Json document = Json::parse(ToUtf8(ReadFile(file)), nullptr, true, true);
    Json presets = document.value("configurePresets", Json::array());
    if (presets.empty()) return variables;
    const bool has_default = std::any_of(presets.begin(), presets.end(), [](const Json& each) {
      return each.value("name", "") == "default";
    });
    AddPreset(presets, has_default ? "default" : presets.front().value("name", ""), variables);
  } catch (const Json::exception& error) {
    fmt::print(stderr, "ascsim: warning: the settings in {} are left out: {}\n", file.string(),
               error.what());
  }
  constexpr std::string_view kSourceFolder = "${sourceDir}";
  for (auto& [name, value] : variables) {
    if (const size_t at = value.find(kSourceFolder); at != std::string::npos)
      value.replace(at, kSourceFolder.size(), project);
  }
  return variables;
}

struct Reading {
  Transcript transcript;
  std::string calls;
  std::string trace;  // Every command that ran, as a line of JSON.
};

Reading RunCMake(const fs::path& project, const Variables& preset, bool from_top) {
  const TemporaryDirectory scratch;
  const fs::path calls = scratch.path() / "calls";
  WriteFileAtomically(calls, "");
  Command command = {"cmake", "-S", ToolkitRoot() / "share/op", "-B", scratch.path()};
  // Nothing is built, so make need not be installed.
  Append(command, {"-GUnix Makefiles", "-DCMAKE_MAKE_PROGRAM=true", "-Wno-dev"});
  for (const auto& [name, value] : preset) {
    if (!StartsWith(name, "CMAKE_") || name == "CMAKE_BUILD_TYPE")
      command.push_back(fmt::format("-D{}={}", name, value));
  }
  Append(command, {"-DASCSIM_PROJECT=" + project.string(), "-DASCSIM_CALLS=" + calls.string(),
                   fmt::format("-DASCSIM_READ_TOP={}", from_top),
                   fmt::format("-DASCSIM_UNKNOWN={}", kUnknownOutput)});
  const fs::path trace = scratch.path() / "trace";
  Append(command,
         {"--trace-expand", "--trace-format=json-v1", "--trace-redirect=" + trace.string()});
  Transcript transcript = RunQuietly(command);
  return {std::move(transcript), ReadFile(calls), exists(trace) ? ReadFile(trace) : ""};
}

void WarnOfFailure(const char* consequence, const std::string& output) {
  const size_t begin = std::min(output.find("CMake Error"), output.size());
  fmt::print(stderr, "ascsim: warning: {}; give any kernel flag that is missing after --\n{}\n",
             consequence, output.substr(begin, output.find("\n\n\n", begin) - begin));
}

Reading Read(const fs::path& project, const Variables& preset) {
  if (FindProgram("cmake").empty()) {
    throw std::runtime_error(
        "cmake is not on PATH, and is needed to read the project's "
        "CMakeLists.txt; install it");
  }
  Reading whole = RunCMake(project, preset, true);
  if (whole.transcript.status == 0) return whole;
  // The top file may rest on what the toolkit's own modules would have set.
  Reading parts = RunCMake(project, preset, false);
  if (parts.transcript.status == 0) {
    WarnOfFailure("op_kernel/CMakeLists.txt is read without the top CMakeLists.txt, which fails",
                  whole.transcript.output);
  } else {
    WarnOfFailure("CMake cannot read all of the project's files", parts.transcript.output);
  }
  return parts;
}

void AddRepositoryCalls(const fs::path& project, const std::string& trace,
                        CMakeSettings& settings) {
  std::istringstream lines(trace);
  for (std::string line; std::getline(lines, line);) {
    const Json call = Json::parse(line, nullptr, false);
    const std::string name = call.is_object() ? call.value("cmd", "") : "";
    const bool adds_kernel = name == "add_kernel_sources";
    if (!adds_kernel && !IsAnyOf(name, {"set", "add_modules_sources", "add_all_modules_sources"}))
      continue;
    Command words;
    for (const Json& argument : call.at("args")) {
      std::istringstream list(argument.get<std::string>());
      for (std::string word; std::getline(list, word, ';');) words.push_back(word);
    }
    if (name != "set") {
      (adds_kernel ? settings.kernel_sources : settings.modules).push_back(words);
    } else if (!words.empty() && words.front() == project.filename().string() + "_depends") {
      // The way of ops-transformer.
      words.erase(std::find(words.begin(), words.end(), "CACHE"), words.end());
      words.front() = "DEPENDENCIES";
      settings.modules.push_back(words);
    }
  }
}

}  // namespace

CMakeSettings ReadCMakeFiles(const fs::path& project, bool in_repository) {
  CMakeSettings settings{ReadPreset(project), {}};
  if (!in_repository && !exists(project / "op_kernel/CMakeLists.txt") &&
      !exists(project / "op_host/CMakeLists.txt")) {
    return settings;
  }
  // The top file of ops-transformer sets this, and its operators give their flags only then.
  if (in_repository) settings.preset.emplace("BUILD_OPEN_PROJECT", "ON");
  const Reading reading = Read(project, settings.preset);
  if (in_repository) AddRepositoryCalls(project, reading.trace, settings);
  std::istringstream calls(reading.calls);
  for (std::string call; std::getline(calls, call, kEndOfCall);) {
    std::istringstream words(call);
    std::string folder;
    std::string name;
    std::getline(std::getline(words, folder, kEndOfWord), name, kEndOfWord);
    if (name == "aux_source_directory") {
      settings.listed_host_folders += folder == project / "op_host" ? 1 : 0;
      continue;
    }
    Command& arguments = settings.kernel_options.emplace_back();
    for (std::string word; std::getline(words, word, kEndOfWord);) arguments.push_back(word);
  }
  return settings;
}

}  // namespace ascsim::op
