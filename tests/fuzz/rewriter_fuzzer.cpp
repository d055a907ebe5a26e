// libFuzzer target: any text is rewritten or refused, and text without Ascend C is left alone.
#include <cstdint>
#include <cstdlib>

#include "driver/rewrite/rewriter.h"
#include "driver/rewrite/source.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  ascsim::RewriteOptions options;
  options.launchers = size % 2 == 0;
  options.workspace_from_end = size % 8 / 3;
  const bool plain = text.find("<<<") == text.npos && text.find("__ascsim_") == text.npos &&
                     text.find("aicore") == text.npos;
  try {
    if (ascsim::Rewrite(text, options) != text && plain) std::abort();
  } catch (const ascsim::SourceError&) {
    if (plain) std::abort();
  }
  return 0;
}
