#include "exec/copy/copy.h"

#include <cstring>

#include "exec/copy/atomic.h"

namespace ascsim {
namespace {

void Fill(Address first, Address end, const void* element, uint32_t element_bytes) {
  for (Address at = first; at + element_bytes <= end; at += element_bytes) {
    std::memcpy(Pointer(at), element, element_bytes);
  }
}

void RunPaddedLoad(const Core& core, const Instruction& copy) {
  const Operand& dst = copy.operands[0];
  const Operand& src = copy.operands[1];
  const auto filler = static_cast<Filler>(copy.mode);
  const uint32_t element_bytes = BitsOf(dst.type) / 8;
  // Without SetPadValue the chip leaves arbitrary bytes; here they are NaN, like unwritten UB.
  const uint64_t registered =
      core.registers.has_pad_value ? core.registers.pad_value : ~uint64_t{0};
  const uint64_t value = filler == Filler::kValue ? copy.scalar : registered;
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    const Address to = dst.view.address + burst * dst.stride;
    const Address data = to + copy.argument;
    std::memcpy(Pointer(data), Pointer(src.view.address + burst * src.stride), src.burst_bytes);
    const void* element = filler == Filler::kFirstElement ? Pointer<void>(data) : &value;
    Fill(to, data, element, element_bytes);
    Fill(data + src.burst_bytes, to + dst.burst_bytes, element, element_bytes);
  }
}

}  // namespace

void RunCopy(Core& core, const Instruction& copy) {
  if (static_cast<Filler>(copy.mode) != Filler::kNone) return RunPaddedLoad(core, copy);
  const Operand& dst = copy.operands[0];
  const Operand& src = copy.operands[1];
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    const Address to = dst.view.address + burst * dst.stride;
    const Address from = src.view.address + burst * src.stride;
    if (dst.use == Use::kAtomic) {
      CombineAtomically(core.registers, to, from, dst.burst_bytes);
    } else {
      CopyBytes(dst.view, to, from, dst.burst_bytes);
    }
  }
}

}  // namespace ascsim
