// Transposes. Faulty ones, and those of listed blocks whose two sides mingle, go by a plan.
#include "exec/simd/matrix.h"
#include "exec/vector/crosslane/plan.h"
#include "machine/memory/validate.h"

namespace ascsim {
namespace {

constexpr uint32_t kSquareBytes = kTransposeSide * kBlockBytes;

// Calls visit(to, from, bytes). The source's matrices have `argument` rows and `scalar` columns.
template <typename Visit>
void ForEachMatrixMove(const Instruction& instruction, Visit visit) {
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ElementBytes(src);
  const uint64_t row_bytes = instruction.scalar * bytes;
  const uint64_t matrix_bytes = instruction.argument * row_bytes;
  Address to = instruction.operands[0].view.address;
  for (uint64_t matrix = 0; matrix < src.burst_bytes; matrix += matrix_bytes) {
    for (uint64_t column = 0; column < row_bytes; column += bytes) {
      for (uint64_t row = 0; row < matrix_bytes; row += row_bytes, to += bytes)
        visit(to, src.view.address + matrix + row + column, bytes);
    }
  }
}

void PlanTranspose(Core& /*core*/, const Instruction& instruction, Plan& plan) {
  plan.operands_apart = instruction.op == Op::kEnhancedTranspose;
  ForEachMatrixMove(
      instruction, [&](Address to, Address from, uint32_t bytes) { plan.Add(to, 1, from, bytes); });
}

template <typename T>
void TransposeMatrices(const Instruction& instruction, uint8_t* results) {
  const uint64_t rows = instruction.argument;
  const uint64_t columns = instruction.scalar;
  const T* matrix = Pointer<const T>(instruction.operands[1].view.address);
  T* to = reinterpret_cast<T*>(results);
  for (const T* const end = matrix + instruction.lanes.count; matrix != end;
       matrix += rows * columns) {
    for (uint64_t column = 0; column < columns; ++column, to += rows) {
#pragma GCC unroll 4
      for (uint64_t row = 0; row < rows; ++row) to[row] = matrix[row * columns + column];
    }
  }
}

bool TransposeAtOnce(Core& /*core*/, const Instruction& instruction, Footprint& /*footprint*/,
                     Workbench& bench) {
  const Operand& src = instruction.operands[1];
  const uint64_t bytes = src.burst_bytes;
  if (Overlap(instruction.operands[0].view.address, bytes, src.view.address, bytes)) return false;
  auto transpose = TransposeMatrices<uint32_t>;
  if (ElementBytes(src) == 1) transpose = TransposeMatrices<uint8_t>;
  if (ElementBytes(src) == 2) transpose = TransposeMatrices<uint16_t>;
  transpose(instruction, bench.results.Reserve(bytes));
  return true;
}

// The plain Transpose is always one square of 16-bit elements, which may stay in its place.
void RunSquare(Core& /*core*/, const Instruction& instruction) {
  alignas(64) uint8_t square[kSquareBytes];
  TransposeRows(square, Pointer(instruction.operands[1].view.address), sizeof(half));
  std::memcpy(Pointer(instruction.operands[0].view.address), square, sizeof(square));
}

void ListSquareFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                     std::vector<Flow>& flows) {
  ForEachMatrixMove(instruction, [&](Address to, Address from, uint32_t bytes) {
    flows.emplace_back() = Flow::Bytes(0, to, 1, from, bytes);
  });
}

// The addresses of TransDataTo5HD's first repeat.
BlockLists ListsOf(const Instruction& instruction) {
  BlockLists lists = *static_cast<const BlockLists*>(instruction.detail);
  for (int side = 0; side < 2; ++side) {
    Address* addresses = side == 0 ? lists.dst : lists.src;
    if (instruction.operand_count > 2) {
      std::memcpy(addresses, Pointer(instruction.operands[2 + side].view.address),
                  sizeof(lists.dst));
    }
    // The chip applies the strides once to a repeat that stands alone.
    for (uint32_t i = 0; instruction.argument == 1 && i < kTransposeSide; ++i)
      addresses[i] += instruction.operands[side].stride;
  }
  return lists;
}

// Where a side's elements start in each block. Those of 8 bits fill only one half of it.
uint32_t OffsetInBlock(const Instruction& instruction, const BlockLists& lists, int side) {
  const bool high = side == 0 ? lists.dst_high_half : lists.src_high_half;
  return high && ElementBytes(instruction.operands[1]) == 1 ? kBlockBytes / 2 : 0;
}

// A column of the sixteen source blocks fills half a block, one block or two, by its width.
template <typename Visit>
void ForEachBlockMove(const Instruction& instruction, const BlockLists& lists, Visit visit) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ElementBytes(src);
  const uint32_t per_block = std::min(kTransposeSide, kBlockBytes / bytes);
  const uint32_t dst_half = OffsetInBlock(instruction, lists, 0);
  const uint32_t src_half = OffsetInBlock(instruction, lists, 1);
  for (uint64_t repeat = 0; repeat < instruction.argument; ++repeat) {
    for (uint32_t block = 0; block < kTransposeSide; ++block) {
      const uint32_t column = block * per_block / kTransposeSide;
      const uint32_t first_row = block * per_block % kTransposeSide;
      for (uint32_t i = 0; i < per_block; ++i) {
        visit(lists.dst[block] + repeat * dst.stride + dst_half + i * bytes,
              lists.src[first_row + i] + repeat * src.stride + src_half + column * bytes, bytes);
      }
    }
  }
}

template <typename Visit>
void ForEachTable(const Instruction& instruction, Visit visit) {
  for (int i = 2; i < instruction.operand_count; ++i)
    visit(Flow::Consumed(i, instruction.operands[i].view.address, sizeof(BlockLists::dst)));
}

void PlanBlocks(Core& core, const Instruction& instruction, Plan& plan) {
  const BlockLists lists = ListsOf(instruction);
  ForEachTable(instruction, [&](const Flow& flow) { plan.deciding.push_back(flow); });
  for (int side = 0; side < 2; ++side) {
    for (const Address address : side == 0 ? lists.dst : lists.src) {
      if (address % kBlockBytes == 0) continue;
      Instruction culprit = instruction;
      culprit.operands[side].view.address = address;
      RejectAlignment(core, culprit, side);
    }
  }
  ForEachBlockMove(instruction, lists,
                   [&](Address to, Address from, uint32_t bytes) { plan.Add(to, 1, from, bytes); });
}

// Whether every block is sound, and the two sides lie apart.
bool IsStraightforward(const Instruction& instruction, const BlockLists& lists) {
  if (instruction.argument == 0) return false;
  Address begins[2];
  Address ends[2];
  for (int side = 0; side < 2; ++side) {
    const Operand& operand = instruction.operands[side];
    const uint64_t reach = (instruction.argument - 1) * operand.stride + kBlockBytes;
    begins[side] = UINTPTR_MAX;
    ends[side] = 0;
    for (const Address address : side == 0 ? lists.dst : lists.src) {
      if (address % kBlockBytes != 0 || !operand.view.Holds(address, reach)) return false;
      begins[side] = std::min(begins[side], address);
      ends[side] = std::max(ends[side], address + reach);
    }
  }
  return ends[0] <= begins[1] || ends[1] <= begins[0];
}

// Evenly spaced blocks mostly make one span over all repeats.
void AddBlockSpans(const Instruction& instruction, const BlockLists& lists, int side,
                   Footprint& footprint) {
  const Address* addresses = side == 0 ? lists.dst : lists.src;
  const uint32_t offset = OffsetInBlock(instruction, lists, side);
  const uint32_t bytes = ElementBytes(instruction.operands[1]) == 1 ? kBlockBytes / 2 : kBlockBytes;
  const uint64_t stride = instruction.operands[side].stride;
  const uint32_t repeats = instruction.argument;
  const uint64_t pitch = addresses[1] - addresses[0];
  bool even = addresses[1] > addresses[0];
  for (uint32_t i = 2; i < kTransposeSide; ++i)
    even = even && addresses[i] - addresses[i - 1] == pitch;
  if (even && (repeats == 1 || stride == kTransposeSide * pitch))
    return footprint.Add(side, addresses[0] + offset, bytes, pitch, kTransposeSide * repeats);
  if (even && stride == bytes)
    return footprint.Add(side, addresses[0], repeats * stride, pitch, kTransposeSide);
  for (uint32_t i = 0; i < kTransposeSide; ++i)
    footprint.Add(side, addresses[i] + offset, bytes, stride, repeats);
}

void ListBlockSpans(Core& core, const Instruction& instruction, Footprint& footprint) {
  const BlockLists lists = ListsOf(instruction);
  if (!IsStraightforward(instruction, lists))
    return MakePlan(PlanBlocks, core, instruction, footprint);
  if (!core.observed()) return;
  AddBlockSpans(instruction, lists, 0, footprint);
  AddBlockSpans(instruction, lists, 1, footprint);
}

void ListBlockFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                    std::vector<Flow>& flows) {
  ForEachTable(instruction, [&](const Flow& flow) { flows.push_back(flow); });
  ForEachBlockMove(instruction, ListsOf(instruction),
                   [&](Address to, Address from, uint32_t bytes) {
                     flows.emplace_back() = Flow::Bytes(0, to, 1, from, bytes);
                   });
}

// Shuffling the two halves of a square together, four times over, transposes it. Compilers make
// SIMD of that.
void TransposeHalfBlocks(const Instruction& instruction, const BlockLists& lists) {
  constexpr uint32_t kBytes = kTransposeSide * kTransposeSide;
  const auto shuffle = [](uint8_t(&to)[kBytes], const uint8_t(&from)[kBytes]) {
    for (size_t i = 0; i < kBytes / 2; ++i) {
      to[2 * i] = from[i];
      to[2 * i + 1] = from[kBytes / 2 + i];
    }
  };
  uint64_t to = OffsetInBlock(instruction, lists, 0);
  uint64_t from = OffsetInBlock(instruction, lists, 1);
  for (uint32_t repeat = 0; repeat < instruction.argument; ++repeat) {
    uint8_t square[kBytes];
    uint8_t shuffled[kBytes];
    for (uint32_t i = 0; i < kTransposeSide; ++i)
      std::memcpy(square + i * kTransposeSide, Pointer(lists.src[i] + from), kTransposeSide);
    for (int round = 0; round < 2; ++round) {
      shuffle(shuffled, square);
      shuffle(square, shuffled);
    }
    for (uint32_t i = 0; i < kTransposeSide; ++i)
      std::memcpy(Pointer(lists.dst[i] + to), square + i * kTransposeSide, kTransposeSide);
    to += instruction.operands[0].stride;
    from += instruction.operands[1].stride;
  }
}

void RunBlocks(Core& core, const Instruction& instruction) {
  const BlockLists lists = ListsOf(instruction);
  if (!IsStraightforward(instruction, lists)) return RunPlan(core, instruction);
  if (ElementBytes(instruction.operands[1]) == 1) return TransposeHalfBlocks(instruction, lists);
  TransposeBlocks({lists.dst, lists.src, instruction.operands[0].stride,
                   instruction.operands[1].stride, instruction.argument,
                   ElementBytes(instruction.operands[1])});
}

}  // namespace

void RegisterTransposes(HandlerTable& table) {
  table[Op::kTranspose] = {RunSquare, nullptr, ListSquareFlows};
  table[Op::kEnhancedTranspose] = Planned<PlanTranspose, TransposeAtOnce>();
  table[Op::kTransDataTo5HD] = {RunBlocks, ListBlockSpans, ListBlockFlows};
}

}  // namespace ascsim
