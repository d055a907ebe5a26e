// GatherMask. Operand 2 holds its pattern, unless `mode` names a fixed one.
#include "exec/simd/picks.h"
#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

PatternedRows PatternedRowsOf(const Instruction& instruction) {
  constexpr uint8_t kFixedPatterns[] = {0, 0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  const Rows& shape = *static_cast<const Rows*>(instruction.detail);
  const Operand& src = instruction.operands[1];
  PatternedRows rows{};
  rows.data = src.view.address;
  rows.row_stride = src.stride;
  rows.block_stride = src.block_stride;
  rows.element_bytes = ElementBytes(src);
  rows.rows = shape.count;
  rows.row_elements = shape.elements;
  rows.total_elements = instruction.scalar;
  if (instruction.operand_count > 2) {
    rows.pattern = Pointer(instruction.operands[2].view.address);
    rows.pattern_stride = instruction.operands[2].stride;
  } else {
    rows.fixed_bits =
        instruction.mode < std::size(kFixedPatterns) ? kFixedPatterns[instruction.mode] : 0;
    if (rows.fixed_bits == 0) rows.rows = 0;
  }
  return rows;
}

void PlanGatherMask(Core& core, const Instruction& instruction, Plan& plan) {
  const PatternedRows rows = PatternedRowsOf(instruction);
  const Address dst = instruction.operands[0].view.address;
  const uint32_t bytes = rows.element_bytes;
  uint64_t kept = 0;
  for (uint64_t row = 0; row < rows.rows; ++row) {
    const uint64_t elements = rows.ElementsOf(row);
    if (rows.pattern != nullptr) {
      const Address pattern = AddressOf(rows.pattern) + row * rows.pattern_stride;
      plan.deciding.push_back({Flow::Kind::kConsumed, 0, 2, 1, 1, 0, pattern * 8, elements});
    }
    for (uint64_t first = 0; first < elements; first += 64) {
      for (uint64_t bits = rows.BitsFrom(row, first); bits != 0; bits &= bits - 1) {
        const auto lane = static_cast<uint32_t>(first + __builtin_ctzll(bits));
        plan.Add(dst + kept++ * bytes, 1, LaneAddress(instruction.operands[1], row, lane), bytes);
      }
    }
  }
  ResultsOf(core).kept_by_gather_mask = kept;
}

void InsertKept(const PatternedRows& rows, UnitSet& set) {
  const uint64_t per_block = kBlockBytes / rows.element_bytes;
  const uint64_t word_stride = 64 / per_block * rows.block_stride;
  for (uint64_t row = 0; row < rows.rows; ++row) {
    Address start = rows.data + row * rows.row_stride;
    for (uint64_t first = 0; first < rows.ElementsOf(row); first += 64, start += word_stride) {
      uint64_t bits = rows.BitsFrom(row, first);
      if (rows.block_stride == kBlockBytes) {
        set.InsertBits(start, bits);
        continue;
      }
      for (Address block = start; bits != 0; bits >>= per_block, block += rows.block_stride)
        set.InsertBits(block, bits & ((uint64_t{1} << per_block) - 1));
    }
  }
}

bool GatherMaskAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                      Workbench& bench) {
  const PatternedRows rows = PatternedRowsOf(instruction);
  const uint32_t bytes = rows.element_bytes;
  if (rows.rows == 0 || (bytes != 2 && bytes != 4) || rows.total_elements * bytes > Plan::kMaxBytes)
    return false;
  const auto end_of = [&](uint64_t row) {
    const uint64_t blocks = UnitsFor(rows.ElementsOf(row) * bytes, kBlockBytes);
    return row * rows.row_stride + (blocks - 1) * rows.block_stride + kBlockBytes;
  };
  // A whole row can reach further than a short last one.
  const uint64_t extent =
      std::max(end_of(rows.rows - 1), rows.rows > 1 ? end_of(rows.rows - 2) : 0);
  if (!StaysInside(core, instruction.operands[1], rows.data, extent)) return false;
  const uint64_t kept = KeepElements(bench.results.Reserve(rows.total_elements * bytes), rows);
  const Operand& dst = instruction.operands[0];
  if (!StaysInside(core, dst, dst.view.address, kept * bytes)) return false;
  bench.results.Shorten(kept * bytes);
  ResultsOf(core).kept_by_gather_mask = kept;
  if (!core.observed()) return true;
  footprint.Add(0, dst.view.address, kept * bytes);
  bench.touched.Clear(rows.data, rows.data + extent, bytes);
  InsertKept(rows, bench.touched);
  bench.touched.AddTo(footprint, 1);
  return true;
}

}  // namespace

void RegisterGatherMask(HandlerTable& table) {
  table[Op::kGatherMask] = Planned<PlanGatherMask, GatherMaskAtOnce>();
}

}  // namespace ascsim
