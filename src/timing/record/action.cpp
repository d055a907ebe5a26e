#include "timing/record/action.h"

namespace ascsim::timing {

const char* Action::Name() const {
  if (IsInstruction()) return InfoOf(op).name;
  switch (kind) {
    case Kind::kLoad:
    case Kind::kStore:
      return "GM access";
    case Kind::kScalar:
      return AccessesElements()              ? "GetValue/SetValue"
             : job <= ScalarJob::kArithmetic ? "plain C++"
                                             : "Matmul's scalar work";
    case Kind::kSet:
    case Kind::kWait:
      return from_queue ? "queue" : (flag & kUnitFlag) != 0 ? "unit flag" : "flag";
    case Kind::kFollow:
      return "auto-sync";
    case Kind::kDrain:
    case Kind::kDrainAll:
      return "barrier";
    case Kind::kSignal:
    case Kind::kAwait:
      return "cross-core sync";
    default:
      return "issue";
  }
}

}  // namespace ascsim::timing
