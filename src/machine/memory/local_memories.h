// The memories that a core has to itself.
#pragma once

#include <array>
#include <cstring>
#include <optional>
#include <unordered_set>
#include <utility>
#include <vector>

#include "ascsim/abi/core.h"
#include "machine/chip.h"
#include "machine/memory/mapping.h"
#include "machine/state_hash.h"

namespace ascsim {

// Each memory holds a fixed pattern when a task first touches it, whatever ran before.
class LocalMemories {
 public:
  // A NaN in every floating type, so that a result which depends on it cannot look right.
  static constexpr uint8_t kUnwrittenByte = 0xFF;

  explicit LocalMemories(const Chip& chip);

  void BeginTask();
  // 0 for a memory that this core has never used.
  Address Begin(Memory memory) const { return parts_[IndexOf(memory)].mapping.begin(); }
  uint32_t Bytes(Memory memory) const { return parts_[IndexOf(memory)].bytes; }
  bool Holds(Memory memory, Address first, uint64_t bytes) const {
    const uint64_t offset = first - Begin(memory);
    return Begin(memory) != 0 && offset <= Bytes(memory) && bytes <= Bytes(memory) - offset;
  }
  // The memory whose pages or guard zones hold the address.
  std::optional<Memory> Around(Address address) const;

  // The range must lie inside the memory.
  View ViewOf(Memory memory, uint64_t offset, uint64_t bytes) {
    const Address begin = Map(memory) + offset;
    FillUpTo(memory, offset + bytes);
    return {begin, begin, begin + bytes, 0, memory, false, false};
  }
  // Its two steps. The first gives the memory's address.
  Address Map(Memory memory) { return Begin(memory) != 0 ? Begin(memory) : MapAnew(memory); }
  void FillUpTo(Memory memory, uint64_t end) {
    Part& part = parts_[IndexOf(memory)];
    if (end <= part.filled) return;
    const uint64_t first = std::exchange(part.filled, end);
    std::memset(Pointer(part.mapping.begin() + first), kUnwrittenByte, end - first);
  }
  View RegisterView(uint32_t offset, uint32_t bytes) {
    if (!std::exchange(registers_filled_, true))
      std::memset(register_file_, kUnwrittenByte, sizeof(register_file_));
    const Address begin = AddressOf(register_file_) + offset;
    return {begin, begin, begin + bytes, 0, Memory::kRegister, false, false};
  }

  // The task takes a raw pointer into this part of UB.
  void Expose(const View& buffer);
  bool has_raw_pointers() const { return !exposed_.empty(); }
  // The exposed buffer that holds the address, or else the nearest one.
  View ExposedViewAt(Address address) const;
  // The task takes a reference from operator(). These are kept by the 32-byte block.
  void NoteReference(Address address);
  bool HasReferenceTo(Address address) const {
    return referenced_.count(address / kBlockBytes) != 0;
  }

  void AddTo(StateHash& hash) const;

  bool overrun = false;  // The task has left a buffer, and that has been reported.

 private:
  struct Part {
    Mapping mapping;
    uint32_t bytes = 0;
    uint64_t filled = 0;  // How far the pattern has been laid in this task.
  };

  Address MapAnew(Memory memory);

  std::array<Part, kMemoryCount> parts_;
  bool registers_filled_ = false;
  std::vector<View> exposed_;
  std::unordered_set<Address> referenced_;
  alignas(kBlockBytes) uint8_t register_file_[kRegisterFileBytes] = {};
};

}  // namespace ascsim
