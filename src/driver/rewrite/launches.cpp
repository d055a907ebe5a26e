#include "driver/rewrite/launches.h"

#include "driver/rewrite/declarations.h"

namespace ascsim {
namespace {

// The first token of the expression that names the kernel, which ends at `last`.
size_t CalleeStart(const Source& source, size_t last) {
  for (size_t at = last;;) {
    if (source[at].IsAnyOf({"]", ")"})) {
      const size_t open = source.Partner(at);
      const Token& before = source[open - 1];
      const bool continues = source[at].Is("]") || IsName(before) || before.IsAnyOf({">", "]"});
      if (!continues) return open;
      at = open - 1;
      continue;
    }
    if (source[at].Is(">")) at = OpeningAngle(source, at) - 1;
    if (!IsName(source[at])) source.Fail(last + 1, "expected a kernel's name before '<<<'");
    if (source[at - 1].Is("template")) --at;
    const Token& before = source[at - 1];
    if (!before.IsAnyOf({"::", ".", "->"})) return at;
    if (before.Is("::") && !IsName(source[at - 2]) && !source[at - 2].Is(">")) return at - 1;
    at -= 2;
  }
}

// The first token of the `>>>`. Within the configuration, f<A<B<C>>>(x) looks the same.
size_t ConfigurationEnd(const Source& source, size_t open) {
  size_t found = Source::kNone;
  int angles = 0;
  for (size_t at = open + 3; !source[at].IsAnyOf({";", ""}) && !source[at].IsCloser(); ++at) {
    if (StartsLaunch(source, at)) break;
    if (source.IsRun(at, '>', 3) && source[at + 3].Is("(")) {
      found = at;
      if (angles < 3) break;
    }
    if (source[at].Is("<") && IsName(source[at - 1])) ++angles;
    if (source[at].Is(">") && angles > 0) --angles;
    if (source[at].IsOpener()) at = source.Partner(at);
  }
  if (found == Source::kNone)
    source.Fail(open, "expected '>>>(' and the kernel's arguments after '<<<'");
  return found;
}

}  // namespace

bool StartsLaunch(const Source& source, size_t at) {
  return source.IsRun(at, '<', 3) && !source[at - 1].Is("operator");
}

size_t RewriteLaunch(Source& source, size_t open) {
  const size_t close = ConfigurationEnd(source, open);
  if (close == open + 3) source.Fail(open, "expected a block count after '<<<'");
  for (size_t at = open; at < close; ++at) {
    if (source[at].IsAnyOf({kGlobalMarker, kDeviceMarker, kKindMarker}) ||
        (at > open + 2 && StartsLaunch(source, at)))
      source.Fail(at, "a launch's configuration cannot hold device code or another launch");
  }
  source.InsertBefore(CalleeStart(source, open - 1),
                      "(::ascsim::LaunchConfig(" + source.Spell(open + 3, close) + "), ");
  source.Erase(open, close + 3);
  source.InsertAfter(source.Partner(close + 3), ")");
  return close + 2;
}

size_t EmptyLaunchingFunction(Source& source, size_t open) {
  size_t body = Source::kNone;
  for (size_t at = open; at < source.size(); --at) {
    if (source[at].Is("}")) {
      at = source.Partner(at);
    } else if (source[at].Is("{") && source[at - 1].IsAnyOf({")", "const", "noexcept"})) {
      body = at;
    }
  }
  if (body == Source::kNone) return RewriteLaunch(source, open);
  source.Erase(body + 1, source.Partner(body));
  return source.Partner(body);
}

}  // namespace ascsim
