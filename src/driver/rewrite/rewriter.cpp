#include "driver/rewrite/rewriter.h"

#include <fmt/format.h>

#include <algorithm>

#include "driver/rewrite/assignments.h"
#include "driver/rewrite/binding.h"
#include "driver/rewrite/declarations.h"
#include "driver/rewrite/kinds.h"
#include "driver/rewrite/launches.h"
#include "driver/rewrite/pointers.h"
#include "driver/rewrite/tables.h"
#include "driver/rewrite/work_counter.h"

namespace ascsim {
namespace {

// In the order of KernelKind.
constexpr const char* kKindEnumerators[] = {"kVector", "kMixOneVector", "kMixTwoVectors", "kCube"};

class Rewriter {
 public:
  Rewriter(std::string_view text, const RewriteOptions& options)
      : source_(text), options_(options) {}

  Rewritten Run() {
    // Hints for the device's loops may name macros, which the preprocessor leaves unexpanded.
    source_.ErasePragmas({"unroll", "nounroll", "clang loop", "GCC unroll"});
    for (size_t at = 0; at < source_.size(); ++at) {
      if (source_[at].IsAnyOf({kGlobalMarker, kDeviceMarker})) {
        TakeQualifier(at);
      } else if (const size_t close = ExecutionSpaceEnd(source_, at); close != Source::kNone) {
        TakeQualifier(at);
        source_.Erase(at + 1, close + 1);
      } else if (source_[at].Is("__ascsim_inline_or_unhooked__")) {
        source_.Replace(at, options_.watched ? "__attribute__((noinline, no_sanitize(\"thread\")))"
                                             : "[[gnu::always_inline]]");
      } else if (source_[at].Is(kKindMarker)) {
        at = TakeKind(at);
      } else if (const std::optional<KindAttribute> attribute = KindAttributeAt(source_, at)) {
        kinds_.push_back({at, attribute->name});
        source_.Erase(at, attribute->last + 1);
        at = attribute->last;
      } else if (IsExtraSide() && DefinesMain(at)) {
        // It still instantiates the kernels that it launches, but no code is made for it.
        source_.Replace(at, "inline ascsim_unused_main");
      } else if (StartsLaunch(source_, at)) {
        if (!kernels_.empty() && kernels_.back().Holds(at))
          source_.Fail(at, "a kernel cannot launch a kernel");
        at =
            options_.device_only ? EmptyLaunchingFunction(source_, at) : RewriteLaunch(source_, at);
      }
    }
    if (options_.infers_kind && options_.default_kind == KernelKind::kVector && kinds_.empty())
      inferred_kind_ = WidestKind(source_, device_functions_, kernels_, options_.hides_cube_code);
    Rewritten result;
    result.has_cube_side = options_.side == CoreKind::kCube;
    for (const Function& kernel : kernels_) result.has_cube_side |= RunsCubeSide(kernel);
    result.infers_kinds = result.has_cube_side && inferred_kind_;
    raw_pointers_ = !kernels_.empty() && MayUseRawPointers(source_, device_functions_, kernels_);
    result.needs_watched_side = options_.check_pointers && raw_pointers_;
    const Side side = IsExtraSide()                                       ? Side::kExtra
                      : result.has_cube_side || result.needs_watched_side ? Side::kMain
                                                                          : Side::kOnly;
    PlaceTablesInGlobalMemory(source_, side);
    WorkCounter counter(source_, options_.watched);
    // Where there is a watched side, that is the one which a profile runs.
    if (options_.watched || !result.needs_watched_side) {
      for (const Function& function : device_functions_) counter.CountInside(function);
    }
    for (const Function& kernel : kernels_) {
      const std::vector<Parameter> parameters = ParametersOf(source_, kernel);
      WrapKernel(kernel, parameters, side);
      if (options_.launchers && side != Side::kExtra && CanHaveLauncher(kernel))
        result.launchers.push_back(DefineLauncher(kernel, parameters));
    }
    counter.CountEntries();
    if (cube_code_ != Source::kNone && options_.splits_cores && !result.has_cube_side &&
        kinds_.empty() && !kernels_.empty()) {
      result.warnings.push_back(
          source_.Locate(cube_code_) +
          ": this code for the cube cores never runs, since a kernel that names no type is a "
          "vector "
          "kernel here; name one, as with KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2)");
    }
    if (const std::string warning = WarningOfUntypedKernels(); !warning.empty())
      result.warnings.push_back(warning);
    const std::string binding =
        options_.binding ? BindKernels(source_, kernels_, *options_.binding, IsExtraSide()) : "";
    WatchAssignedFields(source_);
    result.text = source_.Edited() + binding;
    return result;
  }

 private:
  struct NamedKind {
    size_t at;
    std::string name;
  };

  bool IsExtraSide() const { return options_.side == CoreKind::kCube || options_.watched; }

  bool DefinesMain(size_t at) const {
    if (!source_[at].Is("main") || !source_[at - 1].IsAnyOf({"int", "int32_t"}) ||
        !source_[at - 2].IsAnyOf({";", "}"}) || !source_[at + 1].Is("("))
      return false;
    size_t outer = 0;  // Walks the tokens that are outside all braces.
    while (outer < at) outer = (source_[outer].Is("{") ? source_.Partner(outer) : outer) + 1;
    return outer == at;
  }

  void TakeQualifier(size_t at) {
    source_.Erase(at, at + 1);
    const Function function = FunctionAround(source_, at);
    if (function.end == Source::kNone) return;
    device_functions_.push_back(function);
    for (size_t call = function.body; call < function.end; ++call) {
      RedirectPrintf(call);
      NoteClock(call);
      if (cube_code_ == Source::kNone && GuardsCubeCode(call)) cube_code_ = call;
    }
    if (!source_[at].Is(kGlobalMarker)) return;
    if (kernels_.empty() || !kernels_.back().Holds(at)) {
      kernels_.push_back(function);
    } else if (kernels_.back().body != function.body) {
      source_.Fail(at, "a kernel cannot be defined inside a kernel");
    }
  }

  // The C library's printf would interleave the cores' output, and cannot print a half.
  void RedirectPrintf(size_t at) {
    if (source_[at].Is("printf") && source_[at + 1].Is("(") &&
        !source_[at - 1].IsAnyOf({"::", ".", "->"})) {
      source_.Replace(at, " ::ascsim::Printf");
    }
  }

  // The call stays, so that a program's own function of this name is still the one that is found.
  void NoteClock(size_t at) {
    if (!source_[at].Is("clock") || !source_[at + 1].Is("(") || !source_[at + 2].Is(")")) return;
    size_t first = at;
    if (source_[first - 1].Is("::") && source_[first - 2].Is("std")) first -= 2;
    if (source_[first - 1].Is("::")) --first;
    const Token& before = source_[first - 1];
    // A member, a declaration, or a definition.
    if (IsName(before) || before.IsAnyOf({".", "->"}) || source_[at + 3].Is("{") ||
        (before.Is(">") && source_[first].Is("::"))) {
      return;
    }
    source_.Replace(first, fmt::format("(::ascsim::NoteClockRead(), {}", source_[first].text));
    source_.Replace(at + 2, "))");
  }

  // Whether this is the test in `if ASCEND_IS_AIC`, with more after it than a return.
  bool GuardsCubeCode(size_t at) const {
    if (!source_[at].Is("g_coreType") || !source_[at - 1].Is("(")) return false;
    const size_t close = source_.Partner(at - 1);
    const size_t statement = close + (source_[close + 1].Is("{") ? 2 : 1);
    return source_.IsRun(at + 1, '=', 2) && source_[close - 1].Is("AIC") &&
           !(source_[statement].Is("return") && source_[statement + 1].Is(";"));
  }

  size_t TakeKind(size_t at) {
    if (!source_[at + 1].Is("(")) source_.Fail(at, "expected a kernel type");
    const size_t close = source_.Partner(at + 1);
    kinds_.push_back({close - 1, std::string(source_[close - 1].text)});
    source_.Erase(at, close + 1);
    return close;
  }

  // Whether the kind at `at` stands in the body of a function that is no kernel.
  bool IsInHelper(size_t at) const {
    if (std::any_of(kernels_.begin(), kernels_.end(),
                    [&](const Function& kernel) { return kernel.Holds(at); })) {
      return false;
    }
    while (!EndsStatement(source_[at - 1])) --at;
    for (; !EndsStatement(source_[at]); ++at) {
      if (source_[at].IsAnyOf({kGlobalMarker, kDeviceMarker})) return false;
    }
    return true;
  }

  // A kernel's own statement wins; one in a helper function holds for the kernels that have none.
  const NamedKind* NamedKindOf(const Function& kernel) const {
    const NamedKind* chosen = nullptr;
    for (const NamedKind& each : kinds_) {
      if (kernel.Holds(each.at) || (chosen == nullptr && IsInHelper(each.at))) chosen = &each;
    }
    return chosen;
  }

  KernelKind KindOf(const Function& kernel) const {
    const NamedKind* chosen = NamedKindOf(kernel);
    const std::optional<KernelKind> kind = chosen == nullptr
                                               ? inferred_kind_.value_or(options_.default_kind)
                                               : FindKernelKind(chosen->name);
    if (!kind) source_.Fail(chosen->at, fmt::format("unknown kernel type {}", chosen->name));
    // Where one core holds both units, it counts as the vector core.
    return *kind == KernelKind::kCube && !options_.splits_cores ? KernelKind::kVector : *kind;
  }

  // The vendor's compiler infers the type only of a source's one kernel.
  std::string WarningOfUntypedKernels() const {
    if (!options_.splits_cores || !options_.infers_kind || options_.device_only ||
        options_.default_kind != KernelKind::kVector)
      return "";
    std::vector<size_t> untyped;
    for (const Function& kernel : kernels_) {
      if (NamedKindOf(kernel) == nullptr) untyped.push_back(kernel.parameters);
    }
    if (untyped.size() < 2) return "";
    return fmt::format(
        "{}: {} kernels of this source name no type, so the device compiler makes each a mixed "
        "kernel, in which 2 blocks run on 4 vector cores; declare each __vector__, __cube__ or "
        "__mix__(1, 2)",
        source_.Locate(untyped.front()), untyped.size());
  }

  bool RunsCubeSide(const Function& kernel) const {
    return options_.splits_cores && HasCubeCores(KindOf(kernel));
  }

  // The pointer whose name is the first to follow __kfc_workspace__.
  size_t MarkedWorkspace(const Function& kernel, const std::vector<Parameter>& parameters) const {
    for (size_t at : source_.AfterWorkspaceMarkers()) {
      for (; at > kernel.parameters && at < kernel.body && !source_[at].Is(","); ++at) {
        for (size_t i = 0; i < parameters.size(); ++i) {
          if (parameters[i].kind == Parameter::Kind::kPointer && source_[at].Is(parameters[i].name))
            return i;
        }
      }
    }
    return Source::kNone;
  }

  std::string EnterWorkspace(const Function& kernel,
                             const std::vector<Parameter>& parameters) const {
    const size_t marked = MarkedWorkspace(kernel, parameters);
    if (marked == Source::kNone && options_.workspace_from_end == 0) return "";
    const size_t index =
        marked != Source::kNone ? marked : parameters.size() - options_.workspace_from_end;
    if (index >= parameters.size() || parameters[index].kind != Parameter::Kind::kPointer) {
      source_.Fail(kernel.parameters,
                   "with HAVE_WORKSPACE a kernel's last argument is the workspace pointer, or with "
                   "HAVE_TILING too the one before it");
    }
    if (parameters[index].name.empty()) return "";
    return fmt::format(
        " ::AscendC::SetSysWorkspaceForce((uint8_t*){0});"
        " {0} = (decltype({0} + 0))::AscendC::GetUserWorkspace((uint8_t*){0});",
        parameters[index].name);
  }

  // The call that takes the body as its last argument, up to that argument.
  std::string OpenCall(const Function& kernel, const std::string& quoted_name, Side side) const {
    if (side == Side::kExtra) {
      return fmt::format(
          " static constexpr const char* ascsim_signature = __PRETTY_FUNCTION__;"
          " struct AscsimKernel {{ static const char* Signature() {{ return ascsim_signature; }} "
          "}};"
          " ::ascsim::RunOnExtraSide<AscsimKernel, ::ascsim::CoreKind({}), {}>(",
          IndexOf(options_.side), options_.watched);
    }
    const std::string info = fmt::format(
        "{{{}, ::ascsim::Site(), ::ascsim::kTargetArch, ::ascsim::KernelKind::{}, {}, {}, "
        "__PRETTY_FUNCTION__, {}}}",
        quoted_name, kKindEnumerators[static_cast<int>(KindOf(kernel))], options_.auto_sync,
        options_.dcache_flush, raw_pointers_);
    return side == Side::kMain
               ? fmt::format(" ::ascsim::RunOnAnySide({}, {}, ", info, RunsCubeSide(kernel))
               : fmt::format(" ::ascsim::RunKernel({}, ", info);
  }

  void WrapKernel(const Function& kernel, const std::vector<Parameter>& parameters, Side side) {
    const std::string quoted = fmt::format("\"{}\"", source_[NameOf(source_, kernel)].text);
    std::string captures;
    std::vector<std::string> uses;
    for (const Parameter& parameter : parameters) {
      if (parameter.kind == Parameter::Kind::kPointer && !parameter.name.empty()) {
        captures += fmt::format(", {0} = ::ascsim::DevicePointer({0}, \"{0}\")", parameter.name);
      } else if (side != Side::kOnly && !parameter.use.empty()) {
        uses.push_back(parameter.use);
      }
    }
    const std::string start =
        (uses.empty() ? "" : fmt::format(" ::ascsim::CaptureInOrder({});", fmt::join(uses, ", "))) +
        EnterWorkspace(kernel, parameters);
    // The captures reuse the parameters' names on purpose.
    const Source::Pragmas quiet = {"GCC diagnostic push", "GCC diagnostic ignored \"-Wshadow\""};
    source_.InsertAfter(
        kernel.body,
        source_.Directives(kernel.body, quiet) +
            fmt::format("{}[={}]() mutable {{{}", OpenCall(kernel, quoted, side), captures, start) +
            source_.Directives(kernel.body, {"GCC diagnostic pop"}));
    source_.InsertBefore(kernel.end, "}); ");
    for (size_t at = kernel.body; at < kernel.end; ++at) {
      if (source_[at].IsAnyOf({"__func__", "__FUNCTION__"})) source_.Replace(at, quoted);
    }
  }

  // A C function can stand only for one function, and only for one that is not a template.
  bool CanHaveLauncher(const Function& kernel) const {
    const size_t name = NameOf(source_, kernel);
    const auto is_namesake = [&](const Function& other) {
      return source_[NameOf(source_, other)].Is(source_[name].text);
    };
    return !IsTemplate(source_, kernel) &&
           std::count_if(kernels_.begin(), kernels_.end(), is_namesake) == 1;
  }

  Launcher DefineLauncher(const Function& kernel, const std::vector<Parameter>& parameters) {
    const size_t name = NameOf(source_, kernel);
    size_t qualified = name;
    while (source_[qualified - 1].Is("::") && IsName(source_[qualified - 2])) qualified -= 2;
    std::string declaration = fmt::format(
        "uint32_t aclrtlaunch_{}(uint32_t launch_blocks, void* launch_stream", source_[name].text);
    std::string arguments;
    for (size_t index = 0; index < parameters.size(); ++index) {
      const Parameter& parameter = parameters[index];
      // The suffix keeps a parameter from hiding the kernel, or one of the first two.
      const std::string argument =
          fmt::format("{}_{}", parameter.name.empty() ? "argument" : parameter.name, index);
      const bool by_address = parameter.kind == Parameter::Kind::kOther;
      const bool scalar = parameter.kind == Parameter::Kind::kScalar;
      declaration += fmt::format(", {} {}",
                                 scalar       ? parameter.scalar_type
                                 : by_address ? "const void*"
                                              : "void*",
                                 argument);
      arguments += ", " + argument;
    }
    declaration += ")";
    source_.InsertAfter(
        kernel.end,
        fmt::format(
            " extern \"C\" __attribute__((weak, visibility(\"default\"))) {} {{ return "
            "::ascsim::LaunchFromC({}, launch_blocks, launch_stream, ::ascsim::Site(){}); }}",
            declaration, source_.Spell(qualified, name + 1), arguments));
    return {std::string(source_[name].text), declaration};
  }

  Source source_;
  RewriteOptions options_;
  std::vector<Function> kernels_;
  std::vector<Function> device_functions_;  // The kernels too.
  std::optional<KernelKind> inferred_kind_;
  bool raw_pointers_ = false;
  std::vector<NamedKind> kinds_;
  size_t cube_code_ = Source::kNone;  // The first test for a cube core in device code.
};

}  // namespace

std::optional<KernelKind> FindKernelKind(std::string_view name) {
  constexpr std::pair<std::string_view, KernelKind> kKinds[] = {
      {"KERNEL_TYPE_AIV_ONLY", KernelKind::kVector},
      {"KERNEL_TYPE_MIX_AIV_1_0", KernelKind::kVector},
      {"KERNEL_TYPE_MIX_AIC_0_1", KernelKind::kVector},
      {"KERNEL_TYPE_AICORE", KernelKind::kVector},
      {"KERNEL_TYPE_VECTORCORE", KernelKind::kVector},
      {"KERNEL_TYPE_MIX_AICORE", KernelKind::kVector},
      {"KERNEL_TYPE_MIX_VECTOR_CORE", KernelKind::kVector},
      {"KERNEL_TYPE_MIX_AIC_1_1", KernelKind::kMixOneVector},
      {"KERNEL_TYPE_MIX_AIC_1_2", KernelKind::kMixTwoVectors},
      {"KERNEL_TYPE_AIC_ONLY", KernelKind::kCube},
      {"KERNEL_TYPE_MIX_AIC_1_0", KernelKind::kCube}};
  for (const auto& [spelling, kind] : kKinds) {
    if (spelling == name) return kind;
  }
  return std::nullopt;
}

Rewritten Rewrite(std::string_view preprocessed, const RewriteOptions& options) {
  return Rewriter(preprocessed, options).Run();
}

}  // namespace ascsim
