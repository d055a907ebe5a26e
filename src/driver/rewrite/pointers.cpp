#include "driver/rewrite/pointers.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

namespace ascsim {
namespace {

class PointerScan {
 public:
  PointerScan(const Source& source, const std::vector<Function>& functions)
      : source_(source), functions_(functions) {}

  // Members and aliases are declared outside any function.
  void FindDeclarations(const std::vector<Function>& kernels) {
    for (size_t at = 0; source_.HasGlobalMemoryMarkers() && at < source_.size(); ++at) {
      if (!source_.FollowsGlobalMemoryMarker(at)) continue;
      if (const size_t next = AfterPointerType(at); IsName(source_[next])) Declare(pointers_, next);
      aliased_ = aliased_ || source_[at - 1].Is("typedef") ||
                 (source_[at - 1].Is("=") && source_[at - 3].Is("using"));
    }
    for (size_t at = 0; at < source_.size(); ++at) {
      if (source_[at].IsAnyOf({"LocalTensor", "GlobalTensor"})) NoteTensorsAfter(at);
    }
    for (const Function& kernel : kernels) {
      for (size_t at = kernel.parameters; at < kernel.body; ++at) {
        if (source_[at].Is("*")) Declare(pointers_, AfterPointerType(at));
      }
    }
  }

  bool HasAccess(const Function& function) {
    body_ = function.body;
    for (size_t at = function.body; at < function.end; ++at) {
      const Token& token = source_[at];
      if (token.Is("SetGlobalBuffer") && source_[at + 1].Is("(")) {
        const size_t close = source_.Partner(at + 1);
        for (; at < close; ++at) {
          if (IsDereferenced(at)) return true;
        }
      } else if (token.Is("GetPhyAddr") || IsDereferenced(at) || IsGivenAnotherType(at) ||
                 TakesReference(at)) {
        return true;
      } else if (token.Is("auto")) {
        NoteDeducedTensor(at);
      } else if (IsPointer(at) && source_[at - 1].Is("=") && IsName(source_[at - 2])) {
        pointers_[source_[at - 2].text].insert(Source::kNone);  // It may be a member.
      }
    }
    return aliased_;
  }

 private:
  // For each name, the bodies of the device functions that declare it. kNone stands for elsewhere.
  using Declarations = std::map<std::string_view, std::set<size_t>>;

  void Declare(Declarations& declarations, size_t at) const {
    const auto owner = std::find_if(functions_.begin(), functions_.end(),
                                    [&](const Function& each) { return each.Holds(at); });
    declarations[source_[at].text].insert(owner != functions_.end() ? owner->body : Source::kNone);
  }

  bool IsInSight(const Declarations& declarations, size_t at) const {
    const auto found = declarations.find(source_[at].text);
    return found != declarations.end() &&
           found->second.count(Source::kNone) + found->second.count(body_) != 0;
  }

  // A pointer's name in another function counts too, since a template may be passed that pointer.
  // But kernels often give a tensor the name of the argument that it holds.
  bool IsPointer(size_t at) const {
    return IsName(source_[at]) && pointers_.count(source_[at].text) != 0 &&
           (IsInSight(pointers_, at) || !IsInSight(tensors_, at));
  }

  // The variables that `LocalTensor<...> a, b` declares.
  void NoteTensorsAfter(size_t at) {
    if (!source_[++at].Is("<")) return;
    for (int depth = 1; depth != 0 && !EndsStatement(source_[++at]);)
      depth += source_[at].Is("<") ? 1 : source_[at].Is(">") ? -1 : 0;
    do {
      while (source_[++at].IsAnyOf({"&", "const"})) continue;
      const size_t after =
          source_[at + 1].IsAnyOf({"(", "["}) ? source_.Partner(at + 1) + 1 : at + 1;
      const bool is_function = source_[at + 1].Is("(") && !source_[after].IsAnyOf({";", ","});
      if (!IsName(source_[at]) || is_function || IsName(source_[at + 1]) || source_[at + 1].Is("<"))
        return;
      Declare(tensors_, at);
      at = after;
    } while (source_[at].Is(","));
  }

  // `auto t = ...` may be a tensor unless it is a lambda, which is the one other thing that is
  // called.
  void NoteDeducedTensor(size_t at) {
    while (source_[++at].IsAnyOf({"&", "const"})) continue;
    if (source_[at + 1].Is("=") && !source_[at + 2].Is("[")) deduced_.insert(source_[at].text);
  }

  // A tensor's operator(), as in `tile(i)`, `tile[8](i)` or `Tensor(p)(i)`.
  bool TakesReference(size_t at) const {
    if (!source_[at + 1].Is("(") || source_[at + 2].Is(")")) return false;
    if (source_[at].Is(")")) {
      const Token& callee = source_[source_.Partner(at) - 1];
      return IsName(callee) || (callee.Is(">") && source_[at - 1].Is("("));
    }
    while (source_[at].Is("]")) at = source_.Partner(at) - 1;
    return tensors_.count(source_[at].text) + deduced_.count(source_[at].text) != 0 &&
           !IsName(source_[at - 1]) && !source_[at - 1].Is(">");
  }

  // The token after the type that starts at `at`.
  size_t AfterPointerType(size_t at) const {
    while (!source_[at].IsAnyOf({"*", "&", "[", ";", ")", ""})) ++at;
    if (source_[at].Is("[")) return at - 1;
    while (source_[at].IsAnyOf({"*", "&", "const", "volatile", "__restrict", "__restrict__"})) ++at;
    return at;
  }

  bool IsUnaryStar(size_t at) const {
    const Token& before = source_[at - 1];
    return source_[at].Is("*") && !IsName(before) && !before.IsAnyOf({"]", "*", "const"}) &&
           before.kind != Token::Kind::kLiteral;
  }

  bool IsDereferenced(size_t at) const {
    if (!IsPointer(at)) return false;
    size_t before = at - 1;
    while (source_[before].Is("(")) --before;
    return source_[at + 1].IsAnyOf({"[", "->"}) || IsUnaryStar(before) ||
           source_[before].IsAnyOf({"memcpy", "memmove", "memset"}) ||
           (source_[at - 1].Is(",") && source_[at + 1].Is(",") && FollowsCopyCall(at));
  }

  bool FollowsCopyCall(size_t at) const {
    while (!EndsStatement(source_[at]) && !source_[at].IsAnyOf({"memcpy", "memmove"})) --at;
    return !EndsStatement(source_[at]);
  }

  // Outside SetGlobalBuffer, GM_ADDR is mostly given another type in order to be read through.
  bool IsGivenAnotherType(size_t at) const {
    if (source_.FollowsGlobalMemoryMarker(at)) return !source_[at].Is("uint8_t");
    if (!IsPointer(at)) return false;
    const size_t cast = source_[at - 1].Is("(") ? at - 2 : at - 1;
    return source_[cast].IsAnyOf({")", ">"}) && source_[cast - 1].Is("*") &&
           !source_[cast - 2].Is("uint8_t");
  }

  const Source& source_;
  const std::vector<Function>& functions_;
  size_t body_ = Source::kNone;  // Of the function that is being scanned.
  Declarations pointers_;
  Declarations tensors_;
  std::set<std::string_view> deduced_;
  bool aliased_ = false;  // Some pointer type has a name of its own, which hides its uses.
};

}  // namespace

bool MayUseRawPointers(const Source& source, const std::vector<Function>& device_functions,
                       const std::vector<Function>& kernels) {
  PointerScan scan(source, device_functions);
  scan.FindDeclarations(kernels);
  for (const Function& function : device_functions) {
    if (scan.HasAccess(function)) return true;
  }
  return false;
}

}  // namespace ascsim
