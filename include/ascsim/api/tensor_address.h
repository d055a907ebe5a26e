// Where a LocalTensor lies, as the vendor's own libraries set it: a position and an offset, each
// assigned by itself. The reference leaves this out. Such a tensor has the bounds of its memory.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/isa/architectures.h"
#include "ascsim/isa/positions.h"

namespace ascsim {

// The low word of an address is its offset, whichever memory it is in.
inline View Placed(Memory memory, uint64_t address) {
  return LocalView(0, kTarget.BytesOf(memory), kNoSite, memory)
      .Advanced(static_cast<uint32_t>(address));
}

// NOLINTBEGIN(misc-unconventional-assign-operator)
struct PositionField {
  void operator=(uint8_t position) {
    view = Placed(MemoryAt(static_cast<AscendC::TPosition>(position)), view.address);
  }
  View view;
};
struct OffsetField {
  void operator=(uint64_t address) {
    view = view.end == 0 ? view.Advanced(address - view.address) : Placed(view.memory, address);
  }
  operator uint64_t() const { return view.address; }
  View view;
};
// NOLINTEND(misc-unconventional-assign-operator)

}  // namespace ascsim

namespace AscendC {

union TBuffAddr {
  ascsim::View view{0, 0, 0, 0, ascsim::Memory::kUb, false, false};
  ascsim::PositionField logicPos;
  ascsim::OffsetField bufferAddr;
};
using TBufHandle = uint8_t*;

}  // namespace AscendC
