// The plain value that every API call lowers to.
#pragma once

#include <cstdint>

#include "ascsim/isa/memories.h"
#include "ascsim/isa/operations.h"
#include "ascsim/isa/pipes.h"
#include "ascsim/isa/site.h"
#include "ascsim/isa/types.h"

namespace ascsim {

using Address = uintptr_t;  // A host address; kept as a number because kernels compute wild ones.

inline constexpr uint32_t kBlockBytes = 32;
inline constexpr uint32_t kRepeatBytes = 256;

constexpr uint64_t RoundUp(uint64_t value, uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

// Where a tensor points, and the buffer or allocation that it must stay inside.
struct View {
  Address address;
  Address begin;
  Address end;
  // Names the AllocTensor or aclrtMalloc that it came from; 0 for none. A tensor that was given a
  // size inside a TBuf has kSizedPart here, plus the bytes from `begin` to the end of that size.
  uint32_t lease;
  Memory memory;
  bool bypass_l2_read;
  bool bypass_l2_write;

  static constexpr uint32_t kSizedPart = uint32_t{1} << 31;
  constexpr bool IsSizedPart() const { return memory != Memory::kGm && lease >= kSizedPart; }
  constexpr uint32_t QueueLease() const { return lease < kSizedPart ? lease : 0; }
  constexpr Address EndOfPart() const { return begin + (lease - kSizedPart); }
  constexpr void EndPartAfter(uint64_t bytes) {
    lease = kSizedPart | static_cast<uint32_t>(RoundUp(address - begin + bytes, kBlockBytes));
  }

  constexpr View Advanced(uint64_t bytes) const {
    View view = *this;
    view.address += bytes;
    return view;
  }
  // Member by member: in a loop, g++ copies a whole view in a way that stalls the processor.
  [[gnu::always_inline]] constexpr View At(Address other) const {
    return {other, begin, end, lease, memory, bypass_l2_read, bypass_l2_write};
  }
  constexpr bool Holds(Address first, uint64_t bytes) const {
    return first >= begin && first <= end && bytes <= end - first;
  }
};

enum class Use : uint8_t {
  kRead,
  kWrite,
  kReadWrite,
  kAtomic,   // A copy that combines with what GM holds.
  kScratch,  // Written, with contents that mean nothing afterwards.
};
constexpr bool Reads(Use use) { return use != Use::kWrite && use != Use::kScratch; }
constexpr bool Writes(Use use) { return use != Use::kRead; }

// Which bytes of an operand an instruction touches.
enum class Walk : uint8_t {
  kBursts,  // `bursts` runs of `burst_bytes`, starting `stride` apart.
  kLanes,   // The instruction's lanes: repeats start `stride` apart, blocks `block_stride` apart.
  kListed,  // Depends on data, so the operation lists them.
};

struct Operand {
  View view;
  uint64_t stride;
  uint64_t burst_bytes;
  uint32_t bursts;
  uint32_t block_stride;
  DType type;
  Use use;
  Walk walk;
  uint16_t alignment;
};

// The elements that a vector instruction works on.
struct Lanes {
  // The runtime folds the mask registers in, so only the first three forms get past it.
  enum class Form : uint8_t {
    kNone,
    kCount,     // The first `count` elements, over as many repeats as that takes.
    kBits,      // The lanes in `mask`, in each of `repeats`.
    kLength,    // The first mask[0] lanes of each repeat.
    kRegister,  // Whatever SetVectorMask left.
  };
  Form form;
  uint16_t per_repeat;
  uint32_t repeats;
  uint64_t count;
  uint64_t mask[2];
};

// What a padded load puts around each burst.
enum class Filler : uint8_t { kNone, kValue, kRegister, kFirstElement };

inline constexpr int kMaxOperands = 6;

// Operand 0 is the destination. Members past `operand_count` are left unset, for speed.
struct Instruction {
  Op op;
  Pipe pipe;
  uint8_t operand_count = 0;
  uint8_t mode = 0;              // The operation's own: rounding, comparison, Filler, ...
  uint32_t argument = 0;         // The operation's own; for a padded load, the left padding.
  uint64_t scalar = 0;           // See ScalarBits.
  const void* detail = nullptr;  // Parameters that fit nowhere else; valid during Issue only.
  const char* caller = nullptr;  // The call of the library that issues it, if any.
  Site site;
  Lanes lanes;
  Operand operands[kMaxOperands];

  Instruction(Op opcode, Pipe unit, Site call_site) : op(opcode), pipe(unit), site(call_site) {
    lanes.form = Lanes::Form::kNone;
  }

  // The call that the user wrote.
  const char* Name() const { return caller != nullptr ? caller : InfoOf(op).name; }

  void AddBursts(const View& view, DType type, Use use, uint32_t bursts, uint64_t burst_bytes,
                 uint64_t stride, uint32_t alignment) {
    operands[operand_count++] = {view,
                                 stride,
                                 burst_bytes,
                                 bursts,
                                 0,
                                 type,
                                 use,
                                 Walk::kBursts,
                                 static_cast<uint16_t>(alignment)};
  }
  // Strides count 32-byte blocks, as the API's do.
  void AddLanes(const View& view, DType type, Use use, uint32_t block_stride,
                uint32_t repeat_stride) {
    operands[operand_count++] = {view,
                                 uint64_t{repeat_stride} * kBlockBytes,
                                 0,
                                 0,
                                 block_stride * kBlockBytes,
                                 type,
                                 use,
                                 Walk::kLanes,
                                 kBlockBytes};
  }
  void AddListed(const View& view, DType type, Use use, uint32_t alignment = kBlockBytes) {
    operands[operand_count++] = {
        view, 0, 0, 0, 0, type, use, Walk::kListed, static_cast<uint16_t>(alignment)};
  }
};

// A copy between the two memories, on the pipe that joins them. Its operands are still to be added.
inline Instruction BeginCopy(Op op, const View& dst, const View& src, Site site) {
  return {op, PipeBetween(src.memory, dst.memory), site};
}

// Differs between versions of ascsim whose instructions are not interchangeable.
constexpr uint64_t InstructionSetId() {
  uint64_t hash = sizeof(Instruction);
  for (const OpInfo& info : kOperations) {
    hash = hash * 131 + static_cast<uint64_t>(info.shape);
    for (const char* letter = info.name; *letter != '\0'; ++letter) hash = hash * 131 + *letter;
  }
  return hash;
}

// A load or store by the scalar unit.
struct ScalarAccess {
  View view;
  uint32_t bytes;
  Use use;      // kReadWrite stands for a reference, which may be used either way.
  bool cached;  // False for the calls that bypass the data cache.
  Site site;
};

enum class AtomicMode : uint8_t { kNone, kAdd, kMax, kMin };

// What the kernel last set the mask to, if it has.
enum class MaskChoice : uint8_t { kNone, kBits, kCount };

// The control registers of a core. Setting them needs no synchronisation.
struct Registers {
  uint64_t mask[2] = {~uint64_t{0}, ~uint64_t{0}};
  bool counter_mode = false;
  bool saturate = false;
  bool saturate_casts = true;
  bool has_pad_value = false;
  AtomicMode atomic_mode = AtomicMode::kNone;
  DType atomic_type = DType::kFloat;
  uint8_t store_atomic_type = 0;  // An AtomicDtype.
  uint64_t pad_value = 0;
  uint64_t dequant_scale = 0;

  // What the kernel itself has set. On the chip, the rest is whatever the last kernel left.
  uint64_t chosen_mask[2] = {0, 0};
  MaskChoice mask_choice = MaskChoice::kNone;
  bool has_default_mask = false;
  bool has_dequant_scale = false;
};

}  // namespace ascsim
