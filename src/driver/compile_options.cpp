#include "driver/compile_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "driver/flag_text.h"
#include "driver/response_files.h"
#include "support/headers_id.h"

namespace ascsim {
namespace {

using Goal = CompileOptions::Goal;
using Language = CompileOptions::Language;

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

Language LanguageOf(const std::string& file) {
  const std::string spelled = std::filesystem::path(file).extension();
  if (spelled == ".C") return Language::kCxx;
  const std::string extension = Lower(spelled);
  if (IsAnyOf(extension, {".asc", ".cce"})) return Language::kDevice;
  if (IsAnyOf(extension, {".cpp", ".cc", ".cxx", ".c++"})) return Language::kCxx;
  return extension == ".c" ? Language::kC : Language::kNone;
}

bool IsBuiltFile(const std::string& file) {
  return IsAnyOf(std::filesystem::path(file).extension().string(), {".o", ".a", ".so"});
}

bool StartsWithAny(const std::string& text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return StartsWith(text, prefix); });
}

class Parser {
 public:
  explicit Parser(const Command& arguments) : arguments_(ExpandResponseFiles(arguments)) {}

  CompileOptions Run() {
    for (; at_ < arguments_.size(); ++at_) {
      const std::string& argument = arguments_[at_];
      if (!StartsWith(argument, "-") || argument == "-") {
        const Language language = LanguageOf(argument);
        // CMake's rules leave -x in force over the objects and libraries that follow.
        const bool built = language == Language::kNone && IsBuiltFile(argument);
        options_.inputs.push_back(
            {argument, built ? language : forced_language_.value_or(language)});
      } else if (!TakeTarget() && !TakeVendorFlag(argument) && !TakeGoal(argument) &&
                 !TakeStepFlag(argument)) {
        TakeHostFlag(argument);
      }
    }
    ChooseChip();
    const bool has_source =
        std::any_of(options_.inputs.begin(), options_.inputs.end(),
                    [](const auto& input) { return input.language != Language::kNone; });
    if (separate_compilation_ && has_source && options_.goal == Goal::kLink)
      options_.goal = Goal::kObject;
    if (!options_.launch_index.empty()) {
      options_.rewrite.launchers = true;
      if (IsDefined("HAVE_WORKSPACE"))
        options_.rewrite.workspace_from_end = IsDefined("HAVE_TILING") ? 2 : 1;
    }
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

  bool IsDefined(const std::string& macro) const {
    const Command& flags = options_.preprocessor_flags;
    bool defined = false;
    for (size_t at = 1; at < flags.size(); ++at) {
      if (flags[at] == macro || StartsWith(flags[at], macro + "=")) defined = flags[at - 1] == "-D";
    }
    return defined;
  }

  void ChooseChip() {
    if (arch_chip_ != nullptr && options_.chip != nullptr &&
        arch_chip_->arch() != options_.chip->arch()) {
      throw UsageError(fmt::format("{} is {}, not {}", options_.chip->name,
                                   options_.chip->ArchName(), arch_chip_->ArchName()));
    }
    options_.chip_named = options_.chip != nullptr;
    if (options_.chip == nullptr)
      options_.chip = arch_chip_ != nullptr ? arch_chip_ : &AllChips().front();
    options_.rewrite.splits_cores = options_.chip->architecture->SplitsCores();
  }

  // Takes dav-2201, or the family's name with or without its kind of core: dav-c220-vec.
  void TakeArchitecture(const std::string& name) {
    for (const Chip& chip : AllChips()) {
      for (const std::string_view macro : chip.architecture->macros) {
        // The family dav-c220 has the macro __DAV_C220__.
        constexpr std::string_view kPrefix = "__DAV_";
        if (macro.substr(0, kPrefix.size()) != kPrefix) continue;
        const std::string family =
            "dav-" +
            Lower(macro.substr(kPrefix.size(), macro.find('_', kPrefix.size()) - kPrefix.size()));
        const bool splits = chip.architecture->SplitsCores();
        const bool cube = splits && name == family + "-cube";
        if (name != chip.ArchName() && name != family && name != family + "-vec" && !cube) continue;
        arch_chip_ = &chip;
        options_.rewrite.infers_kind = name == chip.ArchName();
        options_.rewrite.default_kind = cube                       ? KernelKind::kCube
                                        : splits && name == family ? KernelKind::kMixTwoVectors
                                                                   : KernelKind::kVector;
        return;
      }
    }
    throw UsageError(fmt::format("the architecture {} is not supported yet; the chips are {}", name,
                                 ChipNames()));
  }

  bool TakeTarget() {
    for (const char* flag : {"--soc", "--npu-soc", "--cce-soc-version"}) {
      if (const auto name = Value(flag)) {
        options_.chip = &ChipNamed(*name);
        return true;
      }
    }
    for (const char* flag : {"--npu-arch", "--cce-aicore-arch"}) {
      if (const auto name = Value(flag)) {
        TakeArchitecture(*name);
        return true;
      }
    }
    const auto core = Value("--cce-soc-core-type");
    if (core && Lower(*core) == "cubecore") {
      options_.rewrite.default_kind = KernelKind::kCube;
    } else if (core && !IsAnyOf(Lower(*core), {"veccore", "vectorcore", "aicore"})) {
      throw UsageError("unknown core type " + *core + "; use VecCore, CubeCore or AICore");
    }
    return core.has_value();
  }

  void TakeBackEndOption(const std::string& spelled) {
    const std::string option =
        spelled.substr(std::min(spelled.find_first_not_of('-'), spelled.size()));
    if (StartsWith(option, "cce-aicore-dcci-before-kernel-end")) {
      options_.rewrite.dcache_flush = option.find("=false") == std::string::npos;
      return;
    }
    // The vendor's own builds pass these, so they describe the chip as it is simulated.
    const bool usual =
        StartsWithAny(option, {"cce-aicore-stack-size", "cce-aicore-function-stack-size",
                               "cce-aicore-record-overflow", "cce-aicore-addr-transform",
                               "cce-aicore-jump-expand", "cce-aicore-long-call",
                               "cce-aicore-mask-opt", "cce-aicore-fp-ceiling=2",
                               "cce-aicore-dcci-insert-for-scalar=false", "api-deps-filter"});
    if (!usual)
      options_.warnings.push_back("-mllvm " + spelled + " has no effect on the simulated chip");
  }

  bool TakeVendorFlag(const std::string& argument) {
    if (IsAnyOf(argument, {"--cce-auto-sync", "--cce-auto-sync=on", "--cce-auto-sync=off"})) {
      options_.rewrite.auto_sync = argument != "--cce-auto-sync=off";
    } else if (argument == "--no-pointer-checks") {
      options_.rewrite.check_pointers = false;
    } else if (argument == "--cce-no-dcache-flush") {
      options_.rewrite.dcache_flush = false;
    } else if (const auto language = Value("-x")) {
      ForceLanguage(*language);
    } else if (IsAnyOf(argument, {"--asc-aicore-lang", "--cce-aicore-lang"})) {
      ForceLanguage("asc");
    } else if (const auto option = Value("-mllvm")) {
      TakeBackEndOption(option->substr(StartsWith(*option, "=") ? 1 : 0));
    } else if (const auto mode = Value("--run-mode")) {
      if (!IsAnyOf(*mode, {"cpu", "sim", "npu"}))
        throw UsageError("unknown run mode " + *mode + "; use cpu, sim or npu");
      if (*mode == "cpu")
        Append(options_.preprocessor_flags,
               {"-D", "ASCENDC_CPU_DEBUG=1", "-D", "__CCE_KT_TEST__=1"});
    } else if (const auto index = Value("--launch-index")) {
      options_.launch_index = *index;
    } else if (Value("--gcc-toolchain") || Value("-gcc-toolchain")) {
      // It tells the vendor's clang where the host's C++ library is. The host compiler knows.
    } else if (argument == "-dc") {
      separate_compilation_ = true;
    } else if (IsAnyOf(argument,
                       {"-Xaicore-start", "-Xhost-start", "-forward-options-to-host-compiler",
                        "-Xaicore-end", "-Xhost-end"})) {
      for_one_side_ = argument.find("-end") == std::string::npos;
    } else {
      return AsksForNothingMore(argument);
    }
    return true;
  }

  // Every build here is checked and can print, and none has device code to lay out or tune.
  static bool AsksForNothingMore(const std::string& argument) {
    if (IsAnyOf(argument.substr(0, argument.find('=')),
                {"--sanitizer", "--cce-enable-sanitizer", "--cce-enable-print", "--cce-fatobj-link",
                 "--cce-res-usage", "--cce-long-call", "--cce-mask-opt", "--cce-simd-vf-fusion",
                 "--cce-disable-kernel-global-attr-check", "--cce-disable-vf-stack-reserved-ubuf",
                 "--cce-aicore-input-parameter-size", "-lineinfo"})) {
      return true;
    }
    if (argument == "--cce-aicore-only")
      throw UsageError(argument + " asks for a device binary, which ascsim cannot make");
    if (argument == "-static")
      throw UsageError("-static is not supported: the simulator is a shared library");
    if (argument != "--cce-build-static-lib" &&
        StartsWithAny(argument, {"--cce-", "--asc-", "--npu-", "--enable-simt"})) {
      throw UsageError(argument + " is not supported, and ignoring it could change the result");
    }
    return false;
  }

  void TakeHostFlag(const std::string& argument) {
    if (StartsWith(argument, "--std=")) return TakeHostFlag(argument.substr(1));
    if (StartsWithAny(argument, {"-std=c++", "-std=gnu++"}) &&
        IsAnyOf(argument.substr(argument.rfind('+') + 1), {"98", "03", "0x", "11", "1y", "14"})) {
      options_.warnings.push_back(argument + " is raised to C++17, which Ascend C needs");
      return;
    }
    options_.flags.push_back(argument);
    if (IsAnyOf(argument, {"--param", "--sysroot", "-isysroot", "-target", "-B", "-Xclang",
                           "-Xassembler", "-Xpreprocessor"})) {
      options_.flags.push_back(Value(argument).value_or(""));
    }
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
          std::pair("-S", Goal::kAssembly), std::pair("-c", Goal::kObject),
          std::pair("-lib", Goal::kArchive), std::pair("--cce-build-static-lib", Goal::kArchive)}) {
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
    if (for_one_side_ && StartsWithAny(argument, {"-D", "-U"})) {
      options_.warnings.push_back(argument +
                                  " holds for host and device, which are compiled as one");
    }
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
    if (IsAnyOf(argument, {"-shared", "--shared"})) options_.flags.emplace_back("-fPIC");
    Command linker;
    if (StartsWith(argument, "-Wl,") ||
        IsAnyOf(argument, {"-shared", "--shared", "-rdynamic", "-pie", "-no-pie", "-s"})) {
      linker = {argument};
      // The device compiler skips empty pieces of -Wl, but g++ would pass them on.
      for (size_t at = 0; (at = linker[0].find(",,")) != std::string::npos;) linker[0].erase(at, 1);
    } else if (IsAnyOf(argument, {"-u", "-e", "-T"})) {
      TakeWithValue({argument.c_str()}, linker);
    } else if (!TakeWithValue({"-l", "-L", "-Xlinker", "-z"}, linker)) {
      return false;
    }
    for (const std::string& text : linker) options_.inputs.push_back({text, Language::kNone});
    return true;
  }

  Command arguments_;
  size_t at_ = 0;
  CompileOptions options_;
  std::optional<Language> forced_language_;
  const Chip* arch_chip_ = nullptr;
  bool separate_compilation_ = false;
  bool for_one_side_ = false;  // Within a group of flags for the host or the device alone.
};

}  // namespace

CompileOptions CompileOptions::Parse(const Command& arguments) { return Parser(arguments).Run(); }

bool IsCompilerInput(const std::string& file) {
  return LanguageOf(file) != Language::kNone || IsBuiltFile(file);
}

std::string ShortChipName(const Chip& chip) {
  // As a chip's name, the family name Ascend910B means a first-generation part instead.
  if (FindChip(chip.arch()) != &chip || chip.architecture->SplitsCores()) return "";
  return Lower(chip.architecture->family);
}

const Chip& ChipNamed(const std::string& name) {
  if (const Chip* chip = FindChip(name)) return *chip;
  for (const Chip& chip : AllChips()) {
    if (!name.empty() && ShortChipName(chip) == Lower(name)) return chip;
  }
  throw UsageError(fmt::format("unknown chip {}; the chips are {}", name, ChipNames()));
}

std::string HeadersMacro() { return fmt::format("ASCSIM_HEADERS_ID={:#x}U", HeadersId()); }

Command TargetMacros(const Chip& chip, bool named, CoreKind side) {
  const int arch = static_cast<int>(chip.arch());
  Command macros = {fmt::format("ASCSIM_ARCH={}", arch), fmt::format("__NPU_ARCH__={}", arch),
                    fmt::format("ASCSIM_SOC_NAME=\"{}\"", named ? chip.name : ""),
                    fmt::format("ASCSIM_CHIP_LABEL=\"{} ({})\"", chip.name, chip.ArchName()),
                    HeadersMacro()};
  macros.insert(macros.end(), chip.architecture->macros.begin(), chip.architecture->macros.end());
  for (const char* macro : chip.architecture->side_macros[IndexOf(side)])
    macros.emplace_back(macro);
  if (side == CoreKind::kCube) macros.emplace_back("ASCSIM_CUBE_SIDE");
  return macros;
}

}  // namespace ascsim
