#include "driver/npu_smi.h"

#include <fmt/core.h>

#include <cstdlib>

#include "driver/compile_options.h"

namespace ascsim {
namespace {

constexpr const char* kUsage = "npu-smi info [-l | -m | -t board [-i 0] [-c 0]]";
constexpr const char* kNotice = "simulated by ascsim on the CPU; there is no NPU";

// Scripts pick fields by their row and column, so these are where the real table has them.
std::string Overview(const Chip& chip, const std::string& name) {
  const auto rule = [](char c) { return fmt::format("+{0}+{0}+{0}+\n", std::string(24, c)); };
  const auto row = [](const std::string& a, const std::string& b, const std::string& c) {
    return fmt::format("| {:<23}| {:<23}| {:<23}|\n", a, b, c);
  };
  return rule('-') + fmt::format("| npu-smi: {:<64}|\n", kNotice) + rule('-') +
         row("NPU   Name", "Health", "Kind") + row("Chip", "Bus-Id", "Memory(MB)") + rule('=') +
         row("0     " + name, "OK", "simulated") +
         row("0", "NA", std::to_string(chip.gm_bytes >> 20)) + rule('=');
}

std::string Field(const char* label, const std::string& value) {
  return fmt::format("\t{:<31}: {}\n", label, value);
}

// An A3 chip's name is two fields, which scripts join with an underscore.
std::string Board(const std::string& name) {
  const size_t split = name.find('_');
  const bool joined = split != std::string::npos;
  return Field("NPU ID", "0") + (joined ? Field("NPU Name", name.substr(split + 1)) : "") +
         Field("Chip ID", "0") + Field("Chip Type", "Ascend") +
         Field("Chip Name", joined ? "Ascend" + name.substr(0, split) : name) +
         Field("Board", kNotice);
}

bool AsksForBoard(const Command& arguments) {
  bool board = false;
  for (size_t at = 1; at < arguments.size(); at += 2) {
    if (at + 1 == arguments.size()) return false;
    const std::string option = arguments[at] + " " + arguments[at + 1];
    if (option == "-t board") {
      board = true;
    } else if (option != "-i 0" && option != "-c 0") {
      return false;
    }
  }
  return board;
}

}  // namespace

std::string NpuSmi(const Command& arguments) {
  const char* chosen = std::getenv("ASCSIM_SOC");
  const Chip& chip = chosen != nullptr && *chosen != '\0' ? ChipNamed(chosen) : AllChips().front();
  const std::string name = std::string(chip.name).substr(std::string_view("Ascend").size());
  if (arguments == Command{"-h"} || arguments == Command{"--help"})
    return fmt::format("Usage: {}\nThe chip is {}.\n", kUsage, kNotice);
  if (arguments == Command{"info"}) return Overview(chip, name);
  if (arguments == Command{"info", "-l"}) {
    return Field("Total Count", "1") + Field("NPU ID", "0") + Field("Chip Count", "1") +
           Field("Board", kNotice);
  }
  if (arguments == Command{"info", "-m"}) {
    return fmt::format("\tNPU ID\tChip ID\tChip Logic ID\tChip Name\n\t0\t0\t0\tAscend {}\n", name);
  }
  if (AsksForBoard(arguments) && arguments.front() == "info") return Board(name);
  throw UsageError(fmt::format("the chip is simulated, and answers only: {}", kUsage));
}

}  // namespace ascsim
