// libFuzzer target. Any text is rewritten or refused, and text without Ascend C is left alone.
// Text that is well formed stays so, and keeps nothing that a C++ compiler would not know.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "driver/rewrite/declarations.h"
#include "driver/rewrite/rewriter.h"

namespace ascsim {
namespace {

// Whether its brackets pair up.
bool IsWellFormed(std::string_view text) {
  const Source source(text);
  try {
    for (size_t at = 0; at < source.size(); ++at) {
      if (source[at].IsOpener() || source[at].IsCloser()) source.Partner(at);
    }
  } catch (const SourceError&) {
    return false;
  }
  return true;
}

bool HasMarker(std::string_view text) {
  const std::vector<Token> tokens = Tokenize(text);
  return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
    return token.IsAnyOf({kGlobalMarker, kDeviceMarker, kKindMarker, "__ascsim_gm__"});
  });
}

void Check(std::string_view text) {
  RewriteOptions options;
  options.launchers = text.size() % 2 == 0;
  options.workspace_from_end = text.size() % 8 / 3;
  options.side = text.size() % 3 == 0 ? CoreKind::kCube : CoreKind::kVector;
  const auto holds = [&](const char* part) { return text.find(part) != std::string_view::npos; };
  const bool hint = holds("\n#pragma ") && (holds("unroll") || holds("clang loop"));
  const bool plain = !holds("<<<") && !holds("aicore") && !hint && !HasMarker(text);
  try {
    const std::string rewritten = Rewrite(text, options).text;
    if (plain && rewritten != text) std::abort();
    // An unfinished literal would swallow what is inserted after it.
    if (holds("\"") || holds("'") || !IsWellFormed(text)) return;
    if (!IsWellFormed(rewritten) || HasMarker(rewritten)) std::abort();
  } catch (const SourceError&) {
    if (plain) std::abort();
  }
}

}  // namespace
}  // namespace ascsim

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ascsim::Check({reinterpret_cast<const char*>(data), size});
  return 0;
}
