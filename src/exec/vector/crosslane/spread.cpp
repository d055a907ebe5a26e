// Brcb, Copy, CreateVecIndex and VectorPadding.
#include <array>
#include <limits>

#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

// Calls visit(block, element) with the address of each block and of the element that fills it.
template <typename Visit>
void ForEachBroadcast(const Instruction& brcb, Visit visit) {
  const Operand& dst = brcb.operands[0];
  const Operand& src = brcb.operands[1];
  const uint32_t bytes = ElementBytes(src);
  for (uint64_t i = 0, count = src.burst_bytes / bytes; i < count; ++i) {
    visit(BlockAddress(dst, i), src.view.address + i * bytes);
  }
}

void RunBrcb(Core& core, const Instruction& brcb) {
  const Operand& src = brcb.operands[1];
  const bool narrow = ElementBytes(src) == 2;
  bool overlaps = false;
  ForEachBroadcast(brcb, [&](Address block, Address element) {
    const uint32_t word = narrow ? LoadAt<uint16_t>(element) * 0x10001U : LoadAt<uint32_t>(element);
    std::fill_n(Pointer<uint32_t>(block), kBlockBytes / sizeof(word), word);
    overlaps = overlaps || block - src.view.address < src.burst_bytes;
  });
  if (overlaps) ReportOverlap(core, brcb);
  SpoilScratch(brcb);
}

void ListBrcbFlows(const Instruction& brcb, const Footprint& /*footprint*/,
                   std::vector<Flow>& flows) {
  const auto bits = static_cast<uint16_t>(BitsOf(brcb.operands[1].type));
  ForEachBroadcast(brcb, [&](Address block, Address element) {
    flows.push_back({Flow::Kind::kLanes, 0, 1, kBlockBytes * 8, bits, block * 8, element * 8, 1});
  });
}

// Calls visit(to, from, bytes) for each contiguous piece of a Copy in counter mode.
template <typename Visit>
void ForEachRowPiece(const Instruction& copy, Visit visit) {
  const Operand& dst = copy.operands[0];
  const Operand& src = copy.operands[1];
  const Rows& rows = *static_cast<const Rows*>(copy.detail);
  const uint64_t row_bytes = rows.elements * ElementBytes(dst);
  const bool dense = dst.block_stride == kBlockBytes && src.block_stride == kBlockBytes;
  const uint64_t piece = dense ? row_bytes : kBlockBytes;
  for (uint64_t row = 0; row < rows.count; ++row) {
    for (uint64_t at = 0; at < row_bytes; at += piece) {
      visit(dst.view.address + row * dst.stride + at / kBlockBytes * dst.block_stride,
            src.view.address + row * src.stride + at / kBlockBytes * src.block_stride,
            std::min(piece, row_bytes - at));
    }
  }
}

void AddRowSpans(const Instruction& instruction, uint8_t index, const Rows& rows,
                 Footprint& footprint) {
  const Operand& operand = instruction.operands[index];
  const uint64_t row_bytes = rows.elements * ElementBytes(operand);
  const auto blocks = static_cast<uint32_t>(row_bytes / kBlockBytes);
  for (uint64_t row = 0; row < rows.count; ++row) {
    const Address start = operand.view.address + row * operand.stride;
    if (operand.block_stride == kBlockBytes) {
      footprint.Add(index, start, row_bytes);
      continue;
    }
    if (blocks != 0) {
      footprint.spans.push_back({start, kBlockBytes, operand.block_stride,
                                 operand.block_stride == 0 ? 1 : blocks, index});
    }
    footprint.Add(index, start + uint64_t{blocks} * operand.block_stride, row_bytes % kBlockBytes);
  }
}

void ListCopySpans(Core& /*core*/, const Instruction& copy, Footprint& footprint) {
  if (copy.detail == nullptr) return;
  const Rows& rows = *static_cast<const Rows*>(copy.detail);
  for (uint8_t i = 0; i < 2; ++i) AddRowSpans(copy, i, rows, footprint);
}

void RunVectorCopy(Core& /*core*/, const Instruction& copy) {
  const auto move = [](Address to, Address from, uint64_t bytes) {
    if (bytes == kBlockBytes) return StoreAt(to, LoadAt<std::array<uint8_t, kBlockBytes>>(from));
    std::memmove(Pointer(to), Pointer(from), bytes);
  };
  if (copy.detail != nullptr) return ForEachRowPiece(copy, move);
  // Kernels spread a block over whole repeats in this way.
  const Lanes& lanes = copy.lanes;
  if (copy.operands[1].block_stride != kBlockBytes && lanes.form == Lanes::Form::kCount &&
      lanes.count % lanes.per_repeat == 0) {
    for (uint64_t block = 0, end = RepeatsOf(lanes) * kBlocksPerRepeat; block < end; ++block)
      move(BlockAddress(copy.operands[0], block), BlockAddress(copy.operands[1], block),
           kBlockBytes);
    return;
  }
  ForEachSegment(lanes, copy.operands, 2, [&](const Address* at, uint64_t count) {
    move(at[0], at[1], LaneBytes(copy.operands[0], count));
  });
}

void ListVectorCopyFlows(const Instruction& copy, const Footprint& footprint,
                         std::vector<Flow>& flows) {
  if (copy.detail == nullptr) return ListLanewiseFlows(copy, footprint, flows);
  ForEachRowPiece(copy, [&](Address to, Address from, uint64_t bytes) {
    flows.push_back(Flow::Bytes(0, to, 1, from, bytes));
  });
}

template <typename T>
void FillIndices(const Core& core, const Instruction& instruction) {
  const bool saturate = core.registers.saturate;
  const T first = LoadAt<T>(AddressOf(&instruction.scalar));
  ForEachLane(instruction.lanes, [&](uint64_t repeat, uint32_t lane) {
    const Address to = LaneAddress(instruction.operands[0], repeat, lane);
    const auto step = static_cast<int64_t>(repeat * instruction.lanes.per_repeat + lane);
    if constexpr (std::is_integral_v<T>) {
      const int64_t largest = saturate ? std::numeric_limits<T>::max() : INT64_MAX;
      StoreAt(to, static_cast<T>(std::min(first + step, largest)));
    } else {
      StoreAt(to, Rounded<T>(static_cast<float>(first) + static_cast<double>(step), saturate));
    }
  });
}

void RunCreateVecIndex(Core& core, const Instruction& instruction) {
  if (FillDenseIndices(core, instruction)) return;
  const DType type = instruction.operands[0].type;
  if (type == DType::kHalf) FillIndices<half>(core, instruction);
  if (type == DType::kFloat) FillIndices<float>(core, instruction);
  if (type == DType::kInt16) FillIndices<int16_t>(core, instruction);
  if (type == DType::kInt32) FillIndices<int32_t>(core, instruction);
}

void ListNoFlows(const Instruction& /*instruction*/, const Footprint& /*footprint*/,
                 std::vector<Flow>& /*flows*/) {}

// Each block becomes what would lie beside it: its edge repeated, its mirror image, or its mirror
// image without the edge.
void PlanPadding(Core& /*core*/, const Instruction& instruction, Plan& plan) {
  const Operand& src = instruction.operands[1];
  const uint32_t bytes = ElementBytes(src);
  const uint32_t per_block = kBlockBytes / bytes;
  const bool from_right = instruction.argument != 0;
  ForEachLane(instruction.lanes, [&](uint64_t repeat, uint32_t lane) {
    const uint32_t place = lane % per_block;
    uint32_t source = per_block - 1 - place;
    if (instruction.mode == 0) source = from_right ? per_block - 1 : 0;
    if (instruction.mode >= 2) source = from_right ? source - 1 : source + 1;
    const Address to = LaneAddress(instruction.operands[0], repeat, lane);
    if (source >= per_block) return plan.AddZeros(to, bytes);
    plan.Add(to, 1, LaneAddress(src, repeat, lane - place + source), bytes);
  });
}

}  // namespace

void RegisterSpreads(HandlerTable& table) {
  table[Op::kBrcb] = {RunBrcb, nullptr, ListBrcbFlows};
  table[Op::kCopy] = {RunVectorCopy, ListCopySpans, ListVectorCopyFlows};
  table[Op::kCreateVecIndex] = {RunCreateVecIndex, nullptr, ListNoFlows};
  table[Op::kLibraryCall] = {[](Core&, const Instruction&) {}, nullptr, ListNoFlows};
  table[Op::kVectorPadding] = Planned<PlanPadding>();
}

}  // namespace ascsim
