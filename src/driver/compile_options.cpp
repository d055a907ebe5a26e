#include "driver/compile_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace ascsim {
namespace {

using Goal = CompileOptions::Goal;
using Language = CompileOptions::Language;

bool StartsWith(const std::string& text, std::string_view prefix) {
  return text.rfind(prefix, 0) == 0;
}

bool IsAnyOf(const std::string& text, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), text) != choices.end();
}

Language LanguageOf(const std::string& file) {
  const std::string extension = std::filesystem::path(file).extension();
  if (IsAnyOf(extension, {".asc", ".cce"})) return Language::kDevice;
  if (IsAnyOf(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::kCxx;
  return extension == ".c" ? Language::kC : Language::kNone;
}

class Parser {
 public:
  explicit Parser(const Command& arguments) : arguments_(arguments) {}

  CompileOptions Run() {
    for (; at_ < arguments_.size(); ++at_) {
      const std::string& argument = arguments_[at_];
      if (!StartsWith(argument, "-")) {
        options_.inputs.push_back({argument, forced_language_.value_or(LanguageOf(argument))});
      } else if (!TakeVendorFlag(argument) && !TakeGoal(argument) && !TakeStepFlag(argument)) {
        options_.flags.push_back(argument);
      }
    }
    if (arch_chip_ != nullptr && options_.chip != nullptr &&
        arch_chip_->arch() != options_.chip->arch()) {
      throw UsageError(fmt::format("{} is {}, not {}", options_.chip->name,
                                   options_.chip->ArchName(), arch_chip_->ArchName()));
    }
    options_.chip_named = options_.chip != nullptr;
    if (options_.chip == nullptr)
      options_.chip = arch_chip_ != nullptr ? arch_chip_ : &AllChips().front();
    return options_;
  }

 private:
  // The value of "-Ivalue", "-I value", "--name=value" or "--name value".
  std::optional<std::string> Value(const std::string& name) {
    const std::string& argument = arguments_[at_];
    if (argument == name) {
      if (++at_ == arguments_.size()) throw UsageError(name + " needs a value");
      return arguments_[at_];
    }
    const std::string prefix = StartsWith(name, "--") ? name + "=" : name;
    if (StartsWith(argument, prefix)) return argument.substr(prefix.size());
    return std::nullopt;
  }

  static const Chip* ChipOfArch(const std::string& name) {
    for (const Chip& chip : AllChips()) {
      if (chip.ArchName() == name) return &chip;
    }
    throw UsageError(fmt::format("the architecture {} is not supported yet; the chips are {}", name,
                                 ChipNames()));
  }

  bool TakeVendorFlag(const std::string& argument) {
    if (const auto name = Value("--soc")) {
      options_.chip = FindChip(*name);
      if (options_.chip == nullptr)
        throw UsageError(fmt::format("unknown chip {}; the chips are {}", *name, ChipNames()));
    } else if (const auto arch = Value("--npu-arch")) {
      arch_chip_ = ChipOfArch(*arch);
    } else if (IsAnyOf(argument,
                       {"--cce-auto-sync", "--cce-auto-sync=on", "--cce-auto-sync=off"})) {
      options_.rewrite.auto_sync = argument != "--cce-auto-sync=off";
    } else if (argument == "--cce-no-dcache-flush") {
      options_.rewrite.dcache_flush = false;
    } else if (const auto language = Value("-x")) {
      ForceLanguage(*language);
    } else {
      // Every build here is relocatable and checked, so these two ask for nothing more.
      return IsAnyOf(argument, {"-dc", "--sanitizer"});
    }
    return true;
  }

  void ForceLanguage(const std::string& name) {
    if (!IsAnyOf(name, {"asc", "cce", "c++", "c", "none"}))
      throw UsageError("unknown language " + name);
    forced_language_ = name == "c"     ? Language::kC
                       : name == "c++" ? Language::kCxx
                                       : Language::kDevice;
    if (name == "none") forced_language_.reset();
  }

  bool TakeGoal(const std::string& argument) {
    for (const auto& [flag, goal] :
         {std::pair("-E", Goal::kPreprocess), std::pair("-fsyntax-only", Goal::kSyntax),
          std::pair("-S", Goal::kAssembly), std::pair("-c", Goal::kObject)}) {
      if (argument != flag) continue;
      options_.goal = std::min(options_.goal, goal);
      return true;
    }
    const auto output = Value("-o");
    if (output) options_.output = *output;
    return output.has_value();
  }

  bool TakeWithValue(std::initializer_list<const char*> names, Command& flags) {
    return std::any_of(names.begin(), names.end(), [&](const char* name) {
      const auto value = Value(name);
      if (value) Append(flags, {name, *value});
      return value.has_value();
    });
  }

  bool TakeStepFlag(const std::string& argument) {
    if (TakeWithValue(
            {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"},
            options_.preprocessor_flags) ||
        TakeWithValue({"-MF", "-MT", "-MQ"}, options_.dependency_flags)) {
      return true;
    }
    if (IsAnyOf(argument, {"-M", "-MM", "-MD", "-MMD", "-MP"})) {
      options_.dependency_flags.push_back(argument);
      if (argument == "-M" || argument == "-MM") options_.goal = Goal::kPreprocess;
      return true;
    }
    Command linker;
    if (StartsWith(argument, "-Wl,") ||
        IsAnyOf(argument, {"-shared", "-rdynamic", "-pie", "-no-pie", "-s"})) {
      linker = {argument};
    } else if (!TakeWithValue({"-l", "-L", "-Xlinker"}, linker)) {
      return false;
    }
    for (const std::string& text : linker) options_.inputs.push_back({text, Language::kNone});
    return true;
  }

  const Command& arguments_;
  size_t at_ = 0;
  CompileOptions options_;
  std::optional<Language> forced_language_;
  const Chip* arch_chip_ = nullptr;
};

}  // namespace

CompileOptions CompileOptions::Parse(const Command& arguments) { return Parser(arguments).Run(); }

}  // namespace ascsim
