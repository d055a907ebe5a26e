// What an instruction or event is, apart from its GM address. A loop repeats a few of these.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "ascsim/isa/operations.h"
#include "timing/record/units.h"

namespace ascsim::timing {

// A place in a core's own memories. The top byte says which, and is 0 for UB.
using LocalAddress = uint32_t;
inline constexpr int kOffsetBits = 24;

constexpr LocalAddress LocalAddressOf(Memory memory, uint64_t offset) {
  return static_cast<LocalAddress>((IndexOf(memory) - IndexOf(Memory::kUb)) << kOffsetBits |
                                   offset);
}
constexpr Memory MemoryOf(LocalAddress address) {
  return static_cast<Memory>((address >> kOffsetBits) + IndexOf(Memory::kUb));
}
constexpr uint32_t OffsetOf(LocalAddress address) { return address & ((1U << kOffsetBits) - 1); }

// All is zero for an operand that lies elsewhere.
struct LocalOperand {
  LocalAddress begin = 0;  // What the instruction touches,
  LocalAddress end = 0;
  LocalAddress buffer_begin = 0;  // and the buffer that this lies in.
  LocalAddress buffer_end = 0;
  uint16_t block_stride = 0;  // These two count 32-byte blocks.
  uint16_t repeat_stride = 0;
  uint8_t blocks = 0;       // For an operand of lanes, a bit for each block that a repeat uses,
  uint8_t last_blocks = 0;  // and that the last one does.
  bool reads = false;
  bool writes = false;

  bool Exists() const { return reads || writes; }
  bool In(Memory memory) const { return Exists() && MemoryOf(begin) == memory; }
};
inline constexpr int kTrackedOperands = 4;

// What a step of the scalar unit counts.
enum class ScalarJob : uint8_t {
  kStore,              // Of an element.
  kLoad,               // One that follows another.
  kLeadingLoad,        // One that opens a run of loads, and so waits for its value.
  kElementArithmetic,  // Operations of plain C++ that lead up to an access,
  kArithmetic,         // and all others.
  kMatmulStart,
  kMatmulServerStart,
  kMatmulNormStep,
  kMatmulMdlStep,
};

// The costs that no published measurement backs.
enum class Guess : uint8_t {
  kNone,
  kIrregularVector,
  kLibrary,
  kAtomic,
  kScalarGm,
  kArithmetic,
  kCubeCopy,
  kCrossCore,
  kLaterBlock,
};
inline constexpr const char* kGuessNames[] = {"",
                                              "sorts, scatters and gathers of blocks",
                                              "ascsim's own formulas for library calls",
                                              "atomic copies",
                                              "scalar accesses to GM",
                                              "arithmetic in plain C++",
                                              "the cube's rarer copies",
                                              "signals between cores",
                                              "starting more blocks than there are cores"};
inline constexpr int kGuessCount = std::size(kGuessNames);

struct Action {
  enum class Kind : uint8_t {
    kBeginBlock,  // The step's value is the block's index.
    kCompute,     // Any instruction that stays inside the core.
    kLoad,        // The value is the GM address. On the scalar unit, a miss of the data cache.
    kStore,       // Likewise.
    kScalar,      // The value counts what `job` says.
    kSet,
    kWait,
    kFollow,  // Waits for the next step of `peer` that wakes this unit.
    kDrain,
    kDrainAll,
    kSignal,  // The value is the channel.
    kAwait,   // The value is the channel, plus the number of signals shifted up by 32.
    kIdle,    // Costs its issue and does nothing.
  };
  // The `flag` of a hand-over by unit flags has this bit.
  static constexpr uint16_t kUnitFlag = kRouteCount * kMaxEventIds;

  uint64_t burst_bytes = 0;
  uint64_t stride = 0;
  uint64_t elements = 0;         // That it works on; for a product, operations.
  uint64_t cycles = 0;           // At the documented rate.
  uint64_t conflict_cycles = 0;  // More, since blocks of a repeat share a bank group.
  uint32_t collisions = 0;       // Repeats that read a bank while the last one is written to it.
  uint32_t bursts = 0;
  uint32_t repeats = 0;
  uint32_t line = 0;   // Index into the launch's lines.
  uint32_t lanes = 0;  // How many of its `elements` the pipe can do in a cycle.
  std::array<LocalOperand, kTrackedOperands> operands{};
  std::array<char, 32> caller{};  // The name of the library call that it is part of, if any.
  uint16_t rows = 0;              // Of a product.
  uint16_t columns = 0;
  Op op{};
  uint16_t flag = 0;       // Route and id.
  uint8_t reductions = 0;  // How many reducing instructions the call takes.
  uint8_t ordinal = 0;     // From 1, among the instructions of a library call.
  Kind kind = Kind::kIdle;
  Unit unit = Unit::kScalar;
  Unit peer = Unit::kScalar;  // The other end of a flag.
  CoreKind core = CoreKind::kVector;
  ScalarJob job = ScalarJob::kStore;
  Guess guess = Guess::kNone;
  bool bypasses_l2 = false;
  bool from_queue = false;
  bool constant_tiling = false;  // Of Matmul's scalar work.
  bool in_matmul = false;        // Of a product.

  bool Transfers() const { return kind == Kind::kLoad || kind == Kind::kStore; }
  bool Copies() const { return Transfers() && unit != Unit::kScalar; }
  bool IsInstruction() const { return kind == Kind::kCompute || Copies(); }
  bool AccessesElements() const { return kind == Kind::kScalar && job <= ScalarJob::kLeadingLoad; }
  uint64_t Bytes() const { return burst_bytes * bursts; }
  // The side of a copy that is not in GM.
  const LocalOperand& LocalSide() const { return operands[kind == Kind::kLoad ? 0 : 1]; }
  const char* Name() const;
  // What the kernel calls on that line.
  const char* CallName() const { return caller[0] != '\0' ? caller.data() : Name(); }
};
static_assert(std::has_unique_object_representations_v<Action>, "actions compare as bytes");

}  // namespace ascsim::timing
