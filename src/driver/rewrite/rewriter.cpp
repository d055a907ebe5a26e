#include "driver/rewrite/rewriter.h"

#include <fmt/core.h>

#include <algorithm>

#include "driver/rewrite/source.h"

namespace ascsim {
namespace {

// What ascsim/api/qualifiers.h makes of the vendor's qualifiers.
constexpr std::string_view kGlobal = "__ascsim_global__";
constexpr std::string_view kDevice = "__ascsim_device__";
constexpr std::string_view kKind = "__ascsim_kind__";
constexpr size_t kNone = Source::kNone;

bool IsName(const Token& token) {
  return token.kind == Token::Kind::kIdentifier && !token.Is("return") && !token.Is("else") &&
         !token.Is("do");
}

bool EndsStatement(const Token& token) {
  return token.Is(";") || token.Is("{") || token.Is("}") || token.text.empty();
}

struct Function {
  size_t first = kNone;       // Of the declaration.
  size_t parameters = kNone;  // The opening parenthesis.
  size_t body = kNone;        // The opening brace.
  size_t end = kNone;         // The closing brace.
};

class Rewriter {
 public:
  Rewriter(std::string_view text, const RewriteOptions& options)
      : source_(text), options_(options) {}

  std::string Run() {
    std::vector<Function> kernels;
    for (size_t at = 0; at < source_.size(); ++at) {
      const Token& token = source_[at];
      if (token.Is(kGlobal) || token.Is(kDevice)) {
        source_.Erase(at, at + 1);
        const Function function = FunctionAround(at);
        if (function.end == kNone) continue;
        RedirectPrintf(function);
        if (token.Is(kGlobal)) kernels.push_back(function);
      } else if (token.Is(kKind)) {
        at = TakeKind(at);
      } else if (source_.IsRun(at, '<', 3) && !source_[at - 1].Is("operator")) {
        at = RewriteLaunch(at);
      }
    }
    for (const Function& kernel : kernels) WrapKernel(kernel, kernels);
    return source_.Edited();
  }

 private:
  size_t Closer(size_t open) const {
    const size_t close = source_.Partner(open);
    if (close == kNone) source_.Fail(open, fmt::format("unbalanced '{}'", source_[open].text));
    return close;
  }

  // The `<` that opens the template arguments which end at `close`.
  size_t OpeningAngle(size_t close) const {
    size_t depth = 0;
    for (size_t at = close; !source_[at].Is(";") && at < source_.size(); --at) {
      if (source_[at].Is(")") || source_[at].Is("]") || source_[at].Is("}")) at = Closer(at);
      if (source_[at].Is(">")) ++depth;
      if (source_.IsRun(at - 1, '<', 2)) {
        --at;  // A shift.
      } else if (source_[at].Is("<") && --depth == 0) {
        return at;
      }
    }
    source_.Fail(close, "cannot find the start of these template arguments");
  }

  // The function whose declaration holds the qualifier at `at`. Without a body, `end` is kNone.
  Function FunctionAround(size_t at) const {
    Function function{at};
    while (!EndsStatement(source_[function.first - 1])) --function.first;
    for (; !EndsStatement(source_[at]) && !source_[at].Is(")"); ++at) {
      if (!source_[at].Is("(")) continue;
      const Token& before = source_[at - 1];
      const bool specifier = before.Is("__attribute__") || before.Is(kKind) ||
                             before.Is("noexcept") || before.Is("decltype");
      if (!specifier) function.parameters = at;
      at = Closer(at);
    }
    if (source_[at].Is("{") && function.parameters != kNone) {
      function.body = at;
      function.end = Closer(at);
    }
    return function;
  }

  // The C library's printf would interleave the cores' output, and cannot print a half.
  void RedirectPrintf(const Function& function) {
    for (size_t at = function.body; at < function.end; ++at) {
      const Token& before = source_[at - 1];
      if (source_[at].Is("printf") && source_[at + 1].Is("(") && !before.Is("::") &&
          !before.Is(".") && !before.Is("->")) {
        source_.Replace(at, "::ascsim::Printf");
      }
    }
  }

  size_t TakeKind(size_t at) {
    if (!source_[at + 1].Is("(")) source_.Fail(at, "expected a kernel type");
    const size_t close = Closer(at + 1);
    kinds_.push_back(close - 1);
    source_.Erase(at, close + 1);
    return close;
  }

  // A kernel's own statement wins; one in a helper function holds for the kernels that have none.
  const char* KindOf(const Function& kernel, const std::vector<Function>& kernels) const {
    const auto within = [](size_t at, const Function& function) {
      return function.first <= at && at < function.end;
    };
    size_t chosen = kNone;
    for (const size_t at : kinds_) {
      const bool in_helper = std::none_of(kernels.begin(), kernels.end(),
                                          [&](const Function& each) { return within(at, each); }) &&
                             !IsOnDeclaration(at);
      if (within(at, kernel) || (in_helper && chosen == kNone)) chosen = at;
    }
    const Token& kind = source_[chosen];
    if (kind.Is("KERNEL_TYPE_MIX_AIC_1_2")) return "kMixTwoVectors";
    if (kind.Is("KERNEL_TYPE_MIX_AIC_1_1")) return "kMixOneVector";
    for (const char* vector :
         {"", "KERNEL_TYPE_AIV_ONLY", "KERNEL_TYPE_MIX_AIV_1_0", "KERNEL_TYPE_MIX_AIC_0_1",
          "KERNEL_TYPE_AICORE", "KERNEL_TYPE_VECTORCORE", "KERNEL_TYPE_MIX_AICORE",
          "KERNEL_TYPE_MIX_VECTOR_CORE"}) {
      if (kind.Is(vector)) return "kVector";
    }
    if (kind.Is("KERNEL_TYPE_AIC_ONLY") || kind.Is("KERNEL_TYPE_MIX_AIC_1_0")) {
      source_.Fail(chosen, "ascsim: kernels for the cube unit are not supported yet");
    }
    source_.Fail(chosen, fmt::format("unknown kernel type {}", kind.text));
  }

  // Whether the kind at `at` qualifies a kernel's declaration, rather than standing in a body.
  bool IsOnDeclaration(size_t at) const {
    while (!EndsStatement(source_[at - 1])) --at;
    for (; !EndsStatement(source_[at]); ++at) {
      if (source_[at].Is(kGlobal)) return true;
    }
    return false;
  }

  // ", x = DevicePointer(x)" for each parameter that is spelled as a pointer.
  std::string PointerCaptures(const Function& kernel) const {
    std::string captures;
    const size_t close = Closer(kernel.parameters);
    bool pointer = false;
    for (size_t at = kernel.parameters + 1; at < close; ++at) {
      const Token& token = source_[at];
      const Token& next = source_[at + 1];
      const bool qualifier = token.Is("const") || token.Is("volatile") || token.Is("__restrict") ||
                             token.Is("__restrict__");
      if (pointer && IsName(token) && !qualifier &&
          (at + 1 == close || next.Is(",") || next.Is("="))) {
        captures += fmt::format(", {0} = ::ascsim::DevicePointer({0}, \"{0}\")", token.text);
      }
      pointer = token.Is("*") || (pointer && qualifier);
      if (token.Is("(") || token.Is("[")) at = Closer(at);
      if (token.Is("<")) at = SkipAngles(at, close);
      if (token.Is("=")) {
        while (at < close && !source_[at].Is(",")) ++at;
      }
    }
    return captures;
  }

  size_t SkipAngles(size_t at, size_t limit) const {
    for (size_t depth = 0; at < limit; ++at) {
      if (source_[at].Is("<")) ++depth;
      if (source_[at].Is(">") && --depth == 0) break;
    }
    return at;
  }

  void WrapKernel(const Function& kernel, const std::vector<Function>& kernels) {
    size_t name = kernel.parameters - 1;
    if (source_[name].Is(">")) name = OpeningAngle(name) - 1;
    if (!IsName(source_[name])) source_.Fail(kernel.parameters, "cannot find this kernel's name");
    const std::string quoted = fmt::format("\"{}\"", source_[name].text);
    source_.InsertAfter(
        kernel.body,
        fmt::format(" ::ascsim::RunKernel({{{}, ::ascsim::Site(), ::ascsim::kTargetArch, "
                    "::ascsim::KernelKind::{}, {}, {}}}, [={}]() mutable {{",
                    quoted, KindOf(kernel, kernels), options_.auto_sync, options_.dcache_flush,
                    PointerCaptures(kernel)));
    source_.InsertBefore(kernel.end, "}); ");
    for (size_t at = kernel.body; at < kernel.end; ++at) {
      if (source_[at].Is("__func__") || source_[at].Is("__FUNCTION__")) source_.Replace(at, quoted);
    }
  }

  // The first token of the expression that names the kernel, which ends at `last`.
  size_t CalleeStart(size_t last) const {
    for (size_t at = last;;) {
      while (source_[at].Is("]")) at = Closer(at) - 1;
      if (source_[at].Is(")")) return Closer(at);
      if (source_[at].Is(">")) at = OpeningAngle(at) - 1;
      if (!IsName(source_[at])) source_.Fail(last + 1, "expected a kernel's name before '<<<'");
      if (source_[at - 1].Is("template")) --at;
      const Token& before = source_[at - 1];
      if (!before.Is("::") && !before.Is(".") && !before.Is("->")) return at;
      if (before.Is("::") && !IsName(source_[at - 2]) && !source_[at - 2].Is(">")) return at - 1;
      at -= 2;
    }
  }

  size_t RewriteLaunch(size_t open) {
    size_t close = open + 3;
    for (; !source_.IsRun(close, '>', 3) || !source_[close + 3].Is("("); ++close) {
      if (source_[close].Is("(") || source_[close].Is("[") || source_[close].Is("{"))
        close = Closer(close);
      if (source_[close].Is(";") || close >= source_.size()) {
        source_.Fail(open, "expected '>>>(' and the kernel's arguments after '<<<'");
      }
    }
    source_.InsertBefore(CalleeStart(open - 1),
                         "(::ascsim::LaunchConfig(" + source_.Spell(open + 3, close) + "), ");
    source_.Erase(open, close + 3);
    source_.InsertAfter(Closer(close + 3), ")");
    return close + 2;
  }

  Source source_;
  RewriteOptions options_;
  std::vector<size_t> kinds_;  // The tokens that name a kernel type.
};

}  // namespace

std::string Rewrite(std::string_view preprocessed, const RewriteOptions& options) {
  return Rewriter(preprocessed, options).Run();
}

}  // namespace ascsim
