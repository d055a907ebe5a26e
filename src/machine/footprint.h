// The bytes that an instruction reads and writes, and which of its results come from which.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ascsim/isa/instruction.h"

namespace ascsim {

// `count` runs of `bytes`, starting `stride` apart.
struct Span {
  Address address;
  uint64_t bytes;
  uint64_t stride;
  uint32_t count;
  uint8_t operand;

  uint64_t Extent() const { return (count - 1) * stride + bytes; }
  // Calls visit(begin, end).
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    for (uint32_t run = 0; run < count; ++run)
      visit(address + run * stride, address + run * stride + bytes);
  }
};

// One for each operand of an instruction, from SpanOf. A listed operand's is its whole buffer.
using Outlines = std::array<Span, kMaxOperands>;

// False if the two surely share no byte. Their extents must overlap.
inline bool MayMeet(const Span& a, const Span& b) {
  const Span& first = a.address <= b.address ? a : b;
  const Span& second = a.address <= b.address ? b : a;
  if (first.count == 1 || first.stride == 0 || (second.count > 1 && second.stride != first.stride))
    return true;
  const uint64_t offset = (second.address - first.address) % first.stride;
  return offset < first.bytes || offset + second.bytes > first.stride;
}

// Consecutive lanes that pass from a source to a destination. Positions are addresses times 8,
// since a lane can be as narrow as one bit. Written bytes that no flow reaches are defined.
struct Flow {
  enum class Kind : uint8_t {
    kLanes,      // Destination lane i depends on source lane i.
    kConsumed,   // The source decides a result as a whole: a reduction, an index, a sort key.
    kGroup,      // The source is one group of a reduction, and the destination its one result.
    kArbitrary,  // The destination is left with whatever the hardware put there.
    kSource,     // One of a run of sources, all of which decide the kDependent flow after them.
    kDependent,
  };
  Kind kind;
  uint8_t dst_operand;
  uint8_t src_operand;
  uint16_t dst_bits;
  uint16_t src_bits;
  uint64_t dst;
  uint64_t src;
  uint64_t lanes;
  uint64_t dst_pitch = 0;  // From one destination lane to the next, unless they are adjacent.

  static Flow Bytes(int dst_operand, Address dst, int src_operand, Address src, uint64_t bytes) {
    return {Kind::kLanes,
            static_cast<uint8_t>(dst_operand),
            static_cast<uint8_t>(src_operand),
            8,
            8,
            dst * 8,
            src * 8,
            bytes};
  }
  static Flow Consumed(int operand, Address src, uint64_t bytes) {
    return {Kind::kConsumed, 0, static_cast<uint8_t>(operand), 8, 8, 0, src * 8, bytes};
  }
  static Flow Source(int operand, Address src, uint64_t bytes) {
    return {Kind::kSource, 0, static_cast<uint8_t>(operand), 8, 8, 0, src * 8, bytes};
  }
  // `count` runs of operand 0.
  static Flow Dependent(Address dst, uint16_t bytes, uint64_t stride, uint64_t count) {
    return {Kind::kDependent, 0, 0, static_cast<uint16_t>(bytes * 8), 8, dst * 8, 0, count,
            stride * 8};
  }
  static Flow Arbitrary(int operand, Address dst, uint64_t bytes) {
    return {Kind::kArbitrary, static_cast<uint8_t>(operand), 0, 8, 8, dst * 8, 0, bytes};
  }
};

struct Footprint;
using FlowLister = void (*)(const Instruction&, const Footprint&, std::vector<Flow>&);

struct Footprint {
  std::vector<Span> spans;
  // Flows are listed only on demand: they matter once a source holds unwritten data, or when
  // `leaves_arbitrary` is set.
  FlowLister list_flows = nullptr;
  bool leaves_arbitrary = false;
  // Unless it is 0, a core's instructions with the same identity differ only in their scalars,
  // their leases and their places in GM, and use no other memory but UB. Those that are in use at
  // one time mostly differ in its remainder by kIdentitySlots.
  uint64_t identity = 0;
  static constexpr uint32_t kIdentitySlots = 256;

  // For an instruction whose operands are each one run of bytes.
  [[gnu::always_inline]] void SetRuns(const Instruction& instruction, uint64_t result_bytes,
                                      uint64_t source_bytes) {
    spans.clear();
    for (int i = 0; i < instruction.operand_count; ++i)
      Push(i, instruction.operands[i].view.address, i == 0 ? result_bytes : source_bytes, 0, 1);
  }
  // Adds a run, and folds it into the last span where it continues that.
  void Add(int operand, Address address, uint64_t bytes);
  // Adds `count` runs that start `stride` apart.
  void Add(int operand, Address address, uint64_t bytes, uint64_t stride, uint32_t count);
  // Adds the spans of every operand that is not listed.
  [[gnu::always_inline]] void AddRegular(const Instruction& instruction, const Outlines& outlines) {
    for (int i = 0; i < instruction.operand_count; ++i) {
      const Span& span = outlines[i];
      if (span.count == 0) {
        AddScattered(instruction, i);
      } else if (span.bytes != 0) {
        Push(i, span.address, span.bytes, span.stride, span.count);
      }
    }
  }

 private:
  void AddScattered(const Instruction& instruction, int index);
  // Filled in place: copying a value that was just put together stalls the
  // processor.
  [[gnu::always_inline]] void Push(int operand, Address address, uint64_t bytes, uint64_t stride,
                                   uint32_t count) {
    Span& span = spans.emplace_back();
    span.address = address;
    span.bytes = bytes;
    span.stride = stride;
    span.count = count;
    span.operand = static_cast<uint8_t>(operand);
  }
};

// The flows of the regular shapes.
void ListCopyFlows(const Instruction& copy, const Footprint& footprint, std::vector<Flow>& flows);
void ListLanewiseFlows(const Instruction& instruction, const Footprint& footprint,
                       std::vector<Flow>& flows);
void ListReductionFlows(const Instruction& instruction, const Footprint& footprint,
                        std::vector<Flow>& flows);

}  // namespace ascsim
