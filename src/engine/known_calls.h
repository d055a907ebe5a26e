// The dense calls and plain copies that an observed core has made. A loop makes the same ones in
// every turn, and they need be neither validated nor described again.
#pragma once

#include <array>
#include <memory>

#include "engine/dense_call.h"

namespace ascsim {

class KnownCalls {
 public:
  struct Call {
    uint64_t form;   // A LaneForm's or a RunForm's bytes.
    uint64_t count;  // Of lanes, or of a copy's bytes.
    Instruction instruction;
    Footprint footprint;
    const LaneKernel* kernel;
    LaneArguments arguments;
  };

  // These give null if the call is new. It gets what differs from turn to turn: this call's leases,
  // and its scalar or its place in GM. That is not validated.
  ASCSIM_SHORT_WAY Call* Find(const DenseCall& made) {
    Call* const call = calls_[SlotOf(made)].get();
    if (!Matches(call, __builtin_bit_cast(uint64_t, made.form), made.count, made.site))
      return nullptr;
    Operand* const operands = call->instruction.operands;
    if (!IsSamePlace(operands[0].view, made.dst) || !IsSamePlace(operands[1].view, made.first) ||
        (made.has_second && !IsSamePlace(operands[2].view, made.second)))
      return nullptr;
    if (!made.has_second) call->instruction.scalar = call->arguments.scalar = made.scalar;
    operands[0].view.lease = made.dst.lease;
    operands[1].view.lease = made.first.lease;
    operands[2].view.lease = made.second.lease;
    return call;
  }
  template <bool kStores>
  ASCSIM_SHORT_WAY Call* Find(RunForm form, const View& ub, const View& gm, uint64_t bytes,
                              Site site) {
    Call* const call = calls_[SlotOf(ub.address, kStores, 0, site)].get();
    if (!Matches(call, __builtin_bit_cast(uint64_t, form), bytes, site)) return nullptr;
    Operand* const operands = call->instruction.operands;
    if (!IsSamePlace(operands[kStores].view, ub)) return nullptr;
    operands[kStores].view.lease = ub.lease;
    operands[!kStores].view = gm.At(gm.address);
    call->footprint.spans[!kStores].address = gm.address;
    return call;
  }
  // Their operands must be sound. Each takes the place of another call.
  Call& Add(const DenseCall& made);
  Call& Add(RunForm form, const Instruction& copy);

 private:
  static uint32_t SlotOf(Address dst, Address first, Address second, Site site) {
    return static_cast<uint32_t>(dst + 3 * first + 9 * second + site.line) * 0x9E3779B1U /
           (UINT32_MAX / Footprint::kIdentitySlots + 1);
  }
  [[gnu::always_inline]] static uint32_t SlotOf(const DenseCall& made) {
    return SlotOf(made.dst.address, made.first.address, made.second.address, made.site);
  }
  [[gnu::always_inline]] static bool Matches(const Call* call, uint64_t form, uint64_t count,
                                             Site site) {
    return ASCSIM_LIKELY(call != nullptr && call->form == form && call->count == count &&
                         call->instruction.site.line == site.line &&
                         call->instruction.site.file == site.file);
  }
  [[gnu::always_inline]] static bool IsSamePlace(const View& a, const View& b) {
    return ASCSIM_LIKELY(a.address == b.address && a.begin == b.begin && a.end == b.end);
  }
  Call& Take(uint32_t slot, uint64_t form, uint64_t count);

  std::array<std::unique_ptr<Call>, Footprint::kIdentitySlots> calls_;
  uint64_t added_ = 0;
};

// A dense call in full.
void DescribeCall(const DenseCall& call, Instruction& instruction);

}  // namespace ascsim
