#include "driver/rewrite/rewriter.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/rewrite/declarations.h"
#include "driver/rewrite/launches.h"
#include "driver/rewrite/tables.h"

namespace ascsim {
namespace {

class Rewriter {
 public:
  Rewriter(std::string_view text, const RewriteOptions& options)
      : source_(text), options_(options) {}

  std::string Run(std::vector<Launcher>* launchers) {
    // Hints for the device's loops may name macros, which the preprocessor leaves unexpanded.
    source_.ErasePragmas({"unroll", "nounroll", "clang loop", "GCC unroll"});
    PlaceTablesInGlobalMemory(source_);
    for (size_t at = 0; at < source_.size(); ++at) {
      if (source_[at].IsAnyOf({kGlobalMarker, kDeviceMarker})) {
        TakeQualifier(at);
      } else if (const size_t close = ExecutionSpaceEnd(source_, at); close != Source::kNone) {
        TakeQualifier(at);
        source_.Erase(at + 1, close + 1);
      } else if (source_[at].Is(kKindMarker)) {
        at = TakeKind(at);
      } else if (StartsLaunch(source_, at)) {
        if (!kernels_.empty() && kernels_.back().Holds(at))
          source_.Fail(at, "a kernel cannot launch a kernel");
        at =
            options_.device_only ? EmptyLaunchingFunction(source_, at) : RewriteLaunch(source_, at);
      }
    }
    for (const Function& kernel : kernels_) {
      const std::vector<Parameter> parameters = ParametersOf(source_, kernel);
      WrapKernel(kernel, parameters);
      if (!options_.launchers || !CanHaveLauncher(kernel)) continue;
      const Launcher launcher = DefineLauncher(kernel, parameters);
      if (launchers != nullptr) launchers->push_back(launcher);
    }
    return source_.Edited();
  }

 private:
  void TakeQualifier(size_t at) {
    source_.Erase(at, at + 1);
    const Function function = FunctionAround(source_, at);
    if (function.end != Source::kNone) RedirectPrintf(function);
    if (!source_[at].Is(kGlobalMarker) || function.parameters == Source::kNone) return;
    if (function.end == Source::kNone) {
      declared_.push_back(source_[function.parameters - 1].text);
    } else if (kernels_.empty() || !kernels_.back().Holds(at)) {
      kernels_.push_back(function);
    } else if (kernels_.back().body != function.body) {
      source_.Fail(at, "a kernel cannot be defined inside a kernel");
    }
  }

  // The C library's printf would interleave the cores' output, and cannot print a half.
  void RedirectPrintf(const Function& function) {
    for (size_t at = function.body; at < function.end; ++at) {
      if (source_[at].Is("printf") && source_[at + 1].Is("(") &&
          !source_[at - 1].IsAnyOf({"::", ".", "->"})) {
        source_.Replace(at, " ::ascsim::Printf");
      }
    }
  }

  size_t TakeKind(size_t at) {
    if (!source_[at + 1].Is("(")) source_.Fail(at, "expected a kernel type");
    const size_t close = source_.Partner(at + 1);
    kinds_.push_back(close - 1);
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
  // Null for a kernel of the cube unit.
  const char* KindOf(const Function& kernel) const {
    size_t chosen = Source::kNone;
    for (const size_t at : kinds_) {
      if (kernel.Holds(at) || (chosen == Source::kNone && IsInHelper(at))) chosen = at;
    }
    if (chosen == Source::kNone) return options_.mixed_by_default ? "kMixTwoVectors" : "kVector";
    const Token& kind = source_[chosen];
    if (kind.Is("KERNEL_TYPE_MIX_AIC_1_2")) return "kMixTwoVectors";
    if (kind.Is("KERNEL_TYPE_MIX_AIC_1_1")) return "kMixOneVector";
    if (kind.IsAnyOf({"KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0", "KERNEL_TYPE_MIX_AIC_0_1",
                      "KERNEL_TYPE_AICORE", "KERNEL_TYPE_VECTORCORE", "KERNEL_TYPE_MIX_AICORE",
                      "KERNEL_TYPE_MIX_VECTOR_CORE"})) {
      return "kVector";
    }
    if (kind.IsAnyOf({"KERNEL_TYPE_AIC_ONLY", "KERNEL_TYPE_MIX_AIC_1_0"})) return nullptr;
    source_.Fail(chosen, fmt::format("unknown kernel type {}", kind.text));
  }

  // A file may define such a kernel beside those that it runs, so only a launch is refused: when
  // compiling if the compiler can see it, and otherwise when it runs.
  void RefuseCubeKernel(const Function& kernel, size_t name) {
    const bool first_declaration =
        std::find(declared_.begin(), declared_.end(), source_[name].text) == declared_.end();
    if (first_declaration && !options_.launchers && !source_[name - 1].Is("::") &&
        name + 1 == kernel.parameters) {
      source_.InsertBefore(name,
                           "__attribute__((noinline, error(\"ascsim: kernels for the cube unit are "
                           "not supported yet\"))) ");
    }
    source_.InsertAfter(kernel.body,
                        fmt::format(" ::ascsim::RefuseCubeKernel(\"{}\");", source_[name].text));
  }

  std::string EnterWorkspace(const Function& kernel,
                             const std::vector<Parameter>& parameters) const {
    if (options_.workspace_from_end == 0) return "";
    const size_t index = parameters.size() - options_.workspace_from_end;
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

  void WrapKernel(const Function& kernel, const std::vector<Parameter>& parameters) {
    const size_t name = NameOf(source_, kernel);
    const std::string quoted = fmt::format("\"{}\"", source_[name].text);
    const char* kind = KindOf(kernel);
    if (kind == nullptr) RefuseCubeKernel(kernel, name);
    std::string captures;
    for (const Parameter& parameter : parameters) {
      if (parameter.kind == Parameter::Kind::kPointer && !parameter.name.empty())
        captures += fmt::format(", {0} = ::ascsim::DevicePointer({0}, \"{0}\")", parameter.name);
    }
    // The captures reuse the parameters' names on purpose.
    const Source::Pragmas quiet = {"GCC diagnostic push", "GCC diagnostic ignored \"-Wshadow\""};
    source_.InsertAfter(
        kernel.body,
        source_.Directives(kernel.body, quiet) +
            fmt::format(" ::ascsim::RunKernel({{{}, ::ascsim::Site(), ::ascsim::kTargetArch, "
                        "::ascsim::KernelKind::{}, {}, {}}}, [={}]() mutable {{{}",
                        quoted, kind != nullptr ? kind : "kVector", options_.auto_sync,
                        options_.dcache_flush, captures, EnterWorkspace(kernel, parameters)) +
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
  std::vector<std::string_view> declared_;  // Kernels that are declared without a body.
  std::vector<size_t> kinds_;               // The tokens that name a kernel type.
};

}  // namespace

std::string Rewrite(std::string_view preprocessed, const RewriteOptions& options,
                    std::vector<Launcher>* launchers) {
  return Rewriter(preprocessed, options).Run(launchers);
}

}  // namespace ascsim
