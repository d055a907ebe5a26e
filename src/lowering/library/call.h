// One call of the library: its checks, and its scratch.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ascsim/abi/library.h"
#include "ascsim/abi/misuse.h"
#include "lowering/library/unit.h"

namespace ascsim::library {

// After a finding that leaves it nothing to compute, a call runs on but issues nothing. A fault
// leaves by longjmp, so nothing here may own memory.
class Call : public Unit {
 public:
  // Each tensor's count is what the call touches. The first source gives the call's type.
  Call(const Caller& caller, std::initializer_list<Elements> results,
       std::initializer_list<Elements> sources);
  // Spoils the scratch, and leaves the mask as the count forms do.
  void Finish();

  Function function() const { return caller_.function; }
  bool may_spoil_source() const { return caller_.may_spoil_source; }

  // Reports that the call's name and then `rule` is violated, and stops the call, unless `holds`.
  bool Require(bool holds, const char* rule);
  bool RequireType(const Elements& tensor, TypeSet types);
  bool RequireWholeBlocks(DType type, uint64_t columns);

  // How many bytes of scratch are left: at least `least`, even if the call has to stop for it.
  uint64_t Room(uint64_t least);
  // The first byte of them, which the caller then uses until it returns.
  View Borrow(uint64_t bytes);
  // The same, until the call ends.
  Tile Keep(DType type, uint64_t rows, uint64_t columns);
  // The two blocks that Transpose takes.
  View KeepSpare();

 private:
  static constexpr int kMostOperands = 12;

  void CheckBounds(const Elements& tensor, Use use);
  void CheckOverlap(const Elements& result, const Elements& source);
  void FindScratch();
  [[gnu::format(printf, 4, 5)]] void Report(Misuse kind, const char* fix, const char* format, ...);

  const Caller& caller_;
  Elements operands_[kMostOperands];
  int result_count_ = 0;
  int operand_count_ = 0;

  View scratch_{};
  bool scratch_found_ = false;
  // The tensor was cut from a larger one with no size of its own, or has operands further on. The
  // call then takes only as much as its largest operand.
  bool open_ended_ = false;
  bool meets_operand_ = false;
  uint64_t scratch_bytes_ = 0;
  uint64_t kept_bytes_ = 0;
  uint64_t used_bytes_ = 0;
};

}  // namespace ascsim::library
