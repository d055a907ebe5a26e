#include "driver/rewrite/dialect.h"

#include <vector>

#include "driver/rewrite/declarations.h"

namespace ascsim {
namespace {

bool OpensNamespace(const Source& source, size_t brace) {
  if (source[brace - 2].Is("extern")) return true;
  for (size_t at = brace - 1; !EndsStatement(source[at]); --at) {
    if (source[at].Is("namespace")) return true;
  }
  return false;
}

}  // namespace

std::string FindSpecializationInClass(std::string_view preprocessed) {
  const Source source(preprocessed);
  std::vector<size_t> braces;
  for (size_t at = 0; at < source.size(); ++at) {
    if (source[at].Is("{")) braces.push_back(at);
    if (braces.empty()) continue;
    if (source[at].Is("}")) {
      braces.pop_back();
    } else if (source[at].Is("template") && source[at + 1].Is("<") && source[at + 2].Is(">") &&
               !OpensNamespace(source, braces.back())) {
      return source.Locate(at);
    }
  }
  return "";
}

}  // namespace ascsim
