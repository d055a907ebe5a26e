// Rates are from the API reference's table of theoretical cube performance.
#include "timing/record/cube_work.h"

#include "machine/cube_state.h"

namespace ascsim::timing {
namespace {

constexpr uint64_t kSumsPerCycle = 64;

// Of what is written there. The reference has none for filling L1, which borrows L0A's.
uint64_t BytesPerCycleInto(Memory memory) {
  switch (memory) {
    case Memory::kL0B:
      return 128;
    case Memory::kBias:
    case Memory::kFixpipe:
      return 32;
    case Memory::kL0A:
    case Memory::kL1:
    case Memory::kL0C:
    case Memory::kGm:
    case Memory::kUb:
    case Memory::kRegister:
      return 256;
  }
  __builtin_unreachable();
}

// A cycle multiplies one fractal of A by one of B, or half of one if they hold plain floats.
void MeasureProduct(const Instruction& mmad, bool hf32, Action& action) {
  const Operand& a = mmad.operands[1];
  const uint64_t strips = mmad.operands[0].bursts;
  const uint64_t depth = mmad.operands[2].burst_bytes / kFractalBytes / strips;
  const uint64_t fractals = a.bursts * strips * depth;
  const uint64_t passes = a.type == DType::kFloat && !hf32 ? 2 : 1;
  const uint64_t per_fractal = uint64_t{2} * kFractalRows * kFractalRows * FractalWidth(a.type) *
                               (mmad.op == Op::kMmadWithSparse ? 2 : 1);
  action.rows = static_cast<uint16_t>(a.bursts * kFractalRows);
  action.columns = static_cast<uint16_t>(strips * kFractalRows);
  action.cycles = fractals * passes;
  action.elements = fractals * per_fractal;
  action.lanes = static_cast<uint32_t>(per_fractal / passes);
}

}  // namespace

void MeasureCubeWork(const Instruction& instruction, const Footprint& footprint, bool hf32,
                     Action& action) {
  if (InfoOf(instruction.op).cost == Cost::kProduct)
    return MeasureProduct(instruction, hf32, action);
  const bool moves_sums =
      instruction.operand_count > 1 && instruction.operands[1].view.memory == Memory::kL0C;
  uint64_t bytes = 0;
  for (const Span& span : footprint.spans) {
    if (span.operand == (moves_sums ? 1 : 0)) bytes += span.bytes * span.count;
  }
  const Memory to = instruction.operands[0].view.memory;
  action.cycles =
      DivideUp(bytes, moves_sums ? kSumsPerCycle * sizeof(float) : BytesPerCycleInto(to));
  if (to != Memory::kL0A && to != Memory::kL0B) action.guess = Guess::kCubeCopy;
}

bool OrdersItself(const Action& product) {
  constexpr uint32_t kSelfOrderingTiles = 10;
  return (product.rows / kFractalRows) * (product.columns / kFractalRows) >= kSelfOrderingTiles;
}

}  // namespace ascsim::timing
