#include "machine/memory/local_memories.h"

#include <algorithm>
#include <atomic>

namespace ascsim {
namespace {

// At a multiple of 4 GiB, the low word of a pointer is its offset, as kernels assume.
Address NextAddress() {
  static std::atomic<Address> next{Address{0x5000} << 32};
  return next += Address{1} << 32;
}

}  // namespace

LocalMemories::LocalMemories(const Chip& chip) {
  for (const Capacity& row : chip.architecture->capacities)
    parts_[IndexOf(row.memory)].bytes = chip.BytesOf(row.memory);
  MapAnew(Memory::kUb);
}

void LocalMemories::BeginTask() {
#pragma GCC unroll 16
  for (Part& part : parts_) part.filled = 0;
  registers_filled_ = false;
  exposed_.clear();
  overrun = false;
  if (!referenced_.empty()) referenced_.clear();
}

void LocalMemories::Expose(const View& buffer) {
  for (View& known : exposed_) {
    if (known.begin != buffer.begin) continue;
    known.end = std::max(known.end, buffer.end);
    // Of several sized parts of a TBuf, a pointer may have come from any.
    if (!buffer.IsSizedPart() || (known.IsSizedPart() && buffer.lease > known.lease))
      known.lease = buffer.lease;
    return;
  }
  exposed_.push_back(buffer);
}

View LocalMemories::ExposedViewAt(Address address) const {
  const Address begin = Begin(Memory::kUb);
  View found{address, begin, begin + Bytes(Memory::kUb), 0, Memory::kUb, false, false};
  if (HasReferenceTo(address)) return found;
  const auto distance = [&](const View& view) {
    return view.Holds(address, 1) ? 0 : std::min(address - view.end, view.begin - address) + 1;
  };
  // Of two that hold it, the later may have been cut from the memory of an earlier one that is
  // gone.
  const auto nearest =
      std::min_element(exposed_.rbegin(), exposed_.rend(),
                       [&](const View& a, const View& b) { return distance(a) < distance(b); });
  if (nearest != exposed_.rend()) found = *nearest;
  found.address = address;
  return found;
}

void LocalMemories::NoteReference(Address address) { referenced_.insert(address / kBlockBytes); }

std::optional<Memory> LocalMemories::Around(Address address) const {
  for (int index = 0; index < kMemoryCount; ++index) {
    if (parts_[index].mapping.Surrounds(address)) return static_cast<Memory>(index);
  }
  return std::nullopt;
}

Address LocalMemories::MapAnew(Memory memory) {
  Part& part = parts_[IndexOf(memory)];
  part.mapping = Mapping(part.bytes, NextAddress());
  return part.mapping.begin();
}

void LocalMemories::AddTo(StateHash& hash) const {
  for (const Part& part : parts_) {
    const Address begin = part.mapping.begin();
    hash.AddBytes(begin, has_raw_pointers() ? part.mapping.end() : begin + part.filled);
  }
  if (registers_filled_)
    hash.AddBytes(AddressOf(register_file_), AddressOf(register_file_) + kRegisterFileBytes);
}

}  // namespace ascsim
