// What the host's Get...TmpSize functions answer.
#include <algorithm>

#include "lowering/library/formulas.h"

namespace ascsim::library {
namespace {

uint32_t Saturated(uint64_t bytes) { return std::min<uint64_t>(bytes, UINT32_MAX / 256 * 256); }

// Asks the formula itself, for the types of that size and the costliest arguments.
uint64_t ElementwiseBytes(Function function, uint32_t element_bytes, uint64_t count) {
  uint64_t bytes = 0;
  for (const DType type :
       {DType::kHalf, DType::kBfloat16, DType::kInt16, DType::kFloat, DType::kInt32}) {
    if (BytesOf(type, 1) != element_bytes || !Contains(InfoOf(function).types, type)) continue;
    Program program({1, count});
    // The same tile everywhere stands for a call in place.
    const Tile tile = RowsOf({kAbsent.view, type, 0}, count);
    const Value first = program.Load(tile);
    const Value second =
        function == Function::kPower ? program.Constant(0, type) : program.Load(tile);
    program.Store(tile, Evaluate(function, first, second, UINT8_MAX));
    bytes = std::max(bytes, program.ScratchFor({1, count}));
  }
  return bytes;
}

// How many rows of floats the calls that need whole rows hold at once, for half and for float.
uint64_t RowsHeld(Function function, bool is_half) {
  switch (function) {
    case Function::kSoftMax:
    case Function::kLogSoftMax:
    case Function::kSimpleSoftMax:
    case Function::kSoftmaxFlash:
    case Function::kSoftmaxFlashV2:
    case Function::kMean:
      return is_half ? 1 : 0;
    case Function::kSoftmaxGrad:
    case Function::kSoftmaxGradFront:
      return 3;
    case Function::kSoftmaxFlashV3:
    case Function::kLayerNorm:
    case Function::kDeepNorm:
    case Function::kRmsNorm:
    case Function::kNormalize:
      return 2;
    case Function::kLayerNormGrad:
      return 4;
    case Function::kAscendDequant:
      return 1;
    default:
      return 0;
  }
}

}  // namespace

ScratchSizes MeasureScratch(Function function, uint32_t element_bytes, uint64_t rows,
                            uint64_t columns) {
  constexpr uint64_t kLargest = uint64_t{1} << 24;  // Far past any UB, and far from overflowing.
  rows = std::clamp<uint64_t>(rows, 1, kLargest);
  columns = std::clamp<uint64_t>(columns, 1, kLargest * kRepeatBytes);
  uint64_t least = 0;
  uint64_t most = 0;
  if (IsElementwise(function)) {
    // Programs make a buffer of the answer, so it is never 0.
    const uint64_t repeat = kRepeatBytes / std::clamp<uint32_t>(element_bytes, 1, kRepeatBytes);
    least = std::max<uint64_t>(ElementwiseBytes(function, element_bytes, repeat), kRepeatBytes);
    most = ElementwiseBytes(function, element_bytes, RoundUp(rows * columns, repeat));
  } else if (function == Function::kSort || function == Function::kTopK) {
    least =
        RoundUp(columns, kSortedAtOnce) * kScoredIndexBytes * (function == Function::kSort ? 1 : 2);
  } else if (function == Function::kBroadcast) {
    least = element_bytes == 1 ? kRepeatBytes + 2 * kBlockBytes * columns : 2 * kRepeatBytes;
    most = rows * kBlockBytes;
  } else {
    // Beside the rows: a repeat to fold them into, blocks for their statistics, or a square.
    constexpr uint64_t kBesideRows = 4 * kRepeatBytes;
    const uint64_t row_bytes = WholeBlocks(columns * sizeof(float));
    const uint64_t held = RowsHeld(function, element_bytes == sizeof(half));
    least = held * row_bytes + kBesideRows + Unit::ReduceWorkBytes(DType::kFloat, columns);
    most = rows * (std::max<uint64_t>(held, 1) * row_bytes + kBesideRows / 2);
  }
  return {Saturated(std::max(most, least)), Saturated(least)};
}

}  // namespace ascsim::library
