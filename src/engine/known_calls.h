// The dense calls that an observed core has made. A loop makes the same ones in every turn, and
// they need be neither validated nor described again.
#pragma once

#include <array>
#include <memory>

#include "exec/vector/lanewise.h"

namespace ascsim {

class KnownCalls {
 public:
  struct Call {
    Instruction instruction;
    Footprint footprint;
    uint64_t form;  // A LaneForm's bytes.
  };

  // Null if the call is new. It gets this call's scalar and leases, which differ from turn to turn.
  [[gnu::always_inline]] Call* Find(const DenseLanes& lanes, const View& dst, const View& first,
                                    const View& second, Site site) {
    Call* const call = calls_[SlotOf(lanes, site)].get();
    if (call == nullptr) return nullptr;
    Instruction& instruction = call->instruction;
    Operand* const operands = instruction.operands;
    if (call->form != __builtin_bit_cast(uint64_t, lanes.form) ||
        instruction.lanes.count != lanes.count || instruction.site.line != site.line ||
        instruction.site.file != site.file || !IsSamePlace(operands[0].view, dst) ||
        !IsSamePlace(operands[1].view, first) || !IsSamePlace(operands[2].view, second))
      return nullptr;
    instruction.scalar = lanes.scalar;
    operands[0].view.lease = dst.lease;
    operands[1].view.lease = first.lease;
    operands[2].view.lease = second.lease;
    return call;
  }
  // Its operands must be sound. It takes the place of another.
  Call& Add(const DenseLanes& lanes, const View& dst, const View& first, const View& second,
            Site site);

 private:
  static uint32_t SlotOf(const DenseLanes& lanes, Site site) {
    const Address places = lanes.operands[0] + 3 * lanes.operands[1] + 7 * lanes.operands[2];
    return static_cast<uint32_t>(places + site.line) * 0x9E3779B1U /
           (UINT32_MAX / Footprint::kIdentitySlots + 1);
  }
  static bool IsSamePlace(const View& a, const View& b) {
    return a.address == b.address && a.begin == b.begin && a.end == b.end;
  }

  std::array<std::unique_ptr<Call>, Footprint::kIdentitySlots> calls_;
  uint64_t added_ = 0;
};

// A dense call in full.
[[gnu::always_inline]] inline void DescribeCall(const DenseLanes& lanes, const View& dst,
                                                const View& first, const View& second, Site site,
                                                Instruction& instruction) {
  const LaneForm& form = lanes.form;
  const uint32_t bits = BitsOf(form.type);
  const uint32_t source_bits = BitsOf(form.source_type);
  const uint32_t per_repeat = kRepeatBytes * 8 >> __builtin_ctz(std::max({bits, source_bits, 8U}));
  const uint32_t source_stride = per_repeat * source_bits / (kBlockBytes * 8);
  instruction.op = form.op;
  instruction.site = site;
  instruction.lanes = {
      Lanes::Form::kCount, static_cast<uint16_t>(per_repeat), 0, lanes.count, {0, 0}};
  instruction.scalar = lanes.scalar;
  instruction.mode = form.mode;
  instruction.operand_count = 0;
  instruction.AddLanes(dst, form.type, form.use, 1, per_repeat * bits / (kBlockBytes * 8));
  instruction.AddLanes(first, form.source_type, Use::kRead, 1, source_stride);
  instruction.AddLanes(second, form.source_type, Use::kRead, 1, source_stride);
  instruction.operand_count = form.operand_count;
}

}  // namespace ascsim
