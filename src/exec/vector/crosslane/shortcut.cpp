#include "exec/vector/crosslane/shortcut.h"

#include "exec/simd/picks.h"

namespace ascsim {

void Results::Write(const Instruction& instruction) const {
  const Operand& dst = instruction.operands[0];
  const uint8_t* from = bytes_.data();
  if (offsets_ != nullptr) {
    ScatterUnits(Pointer(base_), from, offsets_, size_ / ElementBytes(dst), ElementBytes(dst));
  } else if (dst.walk == Walk::kLanes) {
    ForEachSegment(instruction.lanes, &dst, 1, [&](const Address* at, uint64_t lanes) {
      std::memcpy(Pointer(at[0]), from, LaneBytes(dst, lanes));
      from += LaneBytes(dst, lanes);
    });
  } else if (size_ != 0) {
    std::memcpy(Pointer(dst.view.address), from, size_);
  }
}

}  // namespace ascsim
