// Entry points for the commonest instructions. They take the operands as they are, so users' code
// stays small, and the runtime builds an Instruction only where something needs one.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"

namespace ascsim {

// What is known of a regular vector operation when it is compiled. It fits a register.
struct alignas(8) LaneForm {
  Op op;
  DType type;
  DType source_type;
  uint8_t mode;
  uint8_t operand_count;
  Use use;             // Of the destination.
  uint8_t unused = 0;  // With no gap, it is copied as one word.
};

// In blocks, for the destination and then the sources.
struct LaneStrides {
  uint16_t block[3];
  uint16_t repeat[3];
};

// Views past the form's count of operands are not used.
inline Instruction MakeLanewise(LaneForm form, const View& dst, const View& first,
                                const View& second, const Lanes& lanes, LaneStrides strides,
                                uint64_t scalar, Site site) {
  Instruction instruction(form.op, Pipe::kV, site);
  instruction.lanes = lanes;
  instruction.scalar = scalar;
  instruction.mode = form.mode;
  instruction.AddLanes(dst, form.type, form.use, strides.block[0], strides.repeat[0]);
  for (int i = 1; i < form.operand_count; ++i) {
    instruction.AddLanes(i == 1 ? first : second, form.source_type, Use::kRead, strides.block[i],
                         strides.repeat[i]);
  }
  return instruction;
}

ASCSIM_EXPORT void IssueLanewise(LaneForm form, const View& dst, const View& first,
                                 const View& second, const Lanes& lanes, LaneStrides strides,
                                 uint64_t scalar, Site site);
// With these two in one register, a dense call passes nothing on the stack.
struct CountAndLine {
  uint32_t count;
  int line;
};
// The first `count` lanes, which lie end to end. A call has a second source or a scalar.
ASCSIM_EXPORT void IssueDense(LaneForm form, const View& dst, const View& first, const View* second,
                              CountAndLine numbers, const char* file);
ASCSIM_EXPORT void IssueDense(LaneForm form, const View& dst, const View& first, uint64_t scalar,
                              CountAndLine numbers, const char* file);

struct alignas(8) RunForm {
  Op op;
  DType type;
  uint8_t gm_alignment;
  // These bits of the length are dropped, with a finding: DataCopy moves only whole blocks.
  uint32_t dropped_bits = 0;
};

// Copies of one run of bytes, with no padding. Each is quick only in its own direction.
ASCSIM_EXPORT void IssueLoad(RunForm form, const View& dst, const View& src, uint64_t bytes,
                             Site site);
ASCSIM_EXPORT void IssueStore(RunForm form, const View& dst, const View& src, uint64_t bytes,
                              Site site);

// For at least one byte, and fewer than 2^63. An address that passes as a signed number is below
// that too, so the sum cannot wrap.
[[gnu::always_inline]] inline bool IsSound(const View& view, uint64_t bytes, uint32_t alignment) {
  return __builtin_expect(
      (view.address & (alignment - 1)) == 0 &&
          static_cast<int64_t>(view.address) >= static_cast<int64_t>(view.begin) &&
          view.address + bytes <= view.end,
      1);
}
[[gnu::always_inline]] inline bool FitsUb(const View& view, uint64_t bytes) {
  return __builtin_expect(view.memory == Memory::kUb, 1) && IsSound(view, bytes, kBlockBytes);
}

// A store of up to this many bytes may be a flag for another core.
inline constexpr uint64_t kMostFlagBytes = 64;
// Fast mode puts off a copy of this size. For a smaller one, that would cost more than it gains.
inline constexpr uint64_t kFewestOwedBytes = 1024;

// Whether the copy is one of data between GM and UB, with nothing amiss and at most `most` bytes.
template <bool kStores>
[[gnu::always_inline]] inline bool IsPlainRun(RunForm form, const View& dst, const View& src,
                                              uint64_t bytes, uint64_t most = UINT32_MAX) {
  const View& gm = kStores ? dst : src;
  return __builtin_expect(bytes > (kStores ? kMostFlagBytes : 0) && bytes <= most &&
                              (bytes & form.dropped_bits) == 0 && gm.memory == Memory::kGm,
                          1) &&
         FitsUb(kStores ? src : dst, bytes) && IsSound(gm, bytes, form.gm_alignment);
}

// Below the calling function's own variables.
[[gnu::always_inline]] inline Address EndOfFrame() {
#ifdef __x86_64__
  Address end;
  __asm__ volatile("mov %%rsp, %0" : "=r"(end));
  return end;
#else
  return reinterpret_cast<Address>(__builtin_frame_address(0));
#endif
}

// Runs a small copy in the kernel's own code, if it may. Code with hooks shares one without.
template <bool kStores, uint8_t kGmAlignment>
__attribute__((no_sanitize("thread"))) inline bool TryCopyAtOnce(const View& dst, const View& src,
                                                                 uint64_t bytes,
                                                                 uint32_t dropped_bits, Site site) {
  CoreState& core = core_state;
  if (__builtin_expect(EndOfFrame() < core.at_once_above || core.read_budget <= 0, 0) ||
      !IsPlainRun<kStores>({{}, {}, kGmAlignment, dropped_bits}, dst, src, bytes,
                           kFewestOwedBytes - 1))
    return false;
  --core.read_budget;
  ++*core.steps;
  NoteLastCall(*core.last_call, site);
  __builtin_memmove(reinterpret_cast<void*>(dst.address), reinterpret_cast<void*>(src.address),
                    bytes);
  return true;
}

template <bool kStores, Op op, DType type, uint8_t kGmAlignment>
[[gnu::always_inline]] inline void CopyInline(const View& dst, const View& src, uint64_t bytes,
                                              uint32_t dropped_bits, Site site) {
  if (TryCopyAtOnce<kStores, kGmAlignment>(dst, src, bytes, dropped_bits, site)) return;
  const RunForm form{op, type, kGmAlignment, dropped_bits};
  // A copy of the view lets a temporary such as `gm[offset]` stay in registers until here.
  kStores ? IssueStore(form, dst.At(dst.address), src, bytes, {site.file, site.line})
          : IssueLoad(form, dst, src.At(src.address), bytes, {site.file, site.line});
}

struct alignas(8) ReductionForm {
  Op op;
  DType type;
  bool with_index;
  uint32_t src_stride;  // In blocks.
};

// Reduces all the lanes to one value. A sum with no scratch adds its repeats in sequence.
ASCSIM_EXPORT void IssueReduction(ReductionForm form, const View& dst, const View& src,
                                  const View* scratch, const Lanes& lanes, const Site& site);

ASCSIM_GUARD_LAYOUTS(ShortCalls, LaneForm, LaneStrides, CountAndLine, RunForm, ReductionForm);

}  // namespace ascsim
