#include "custom_ops/host/input_plan.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace custom_ops {
namespace {

constexpr uint32_t kSectorBytes = 128;  // The least that a burst takes of GM's bandwidth.
constexpr double kGmBytesPerCycle = 16;
constexpr double kVectorBytesPerCycle = 256;
constexpr double kGatheredWordsPerCycle = 2;
constexpr double kInstructionCycles = 22;
constexpr double kScalarMoveCycles = 22;  // A GetValue and a SetValue.

// One way to load and arrange an input. Each function below tries one, if the strides allow it.
class Way {
 public:
  Way(const ChipFamily& chip, const AddTiling& tiling, const InputTiling& input)
      : chip_(chip),
        tiling_(tiling),
        input_(input),
        size_(std::max<uint32_t>(input.element_bytes, sizeof(uint16_t))),
        elements_(TileElements(tiling)),
        arranged_elements_(elements_) {
    input_.load_axes = input_.burst_axes = 0;
    std::fill_n(input_.ub_strides, kMaxRank, 0);
  }

  // Each row of the tile is one burst.
  bool Direct() {
    input_.arrangement = Arrangement::kNone;
    arranged_elements_ = 0;
    if (!AddDenseRun(tiling_.rank)) return false;
    if (HasRows()) AddOuterAxis(tiling_.row_axis, tiling_.pitch);
    return true;
  }

  bool Filled() {
    input_.arrangement = Arrangement::kFill;
    return FirstConstantAxis() == 0;
  }

  // The input is dense along the tile's outer axes, and constant along the others.
  bool Repeated() {
    input_.arrangement = Arrangement::kRepeat;
    const uint32_t constant = FirstConstantAxis();
    if (constant == 0 || constant == tiling_.rank) return false;
    if (HasRows()) {
      if (constant > tiling_.split_axis || input_.strides[tiling_.row_axis] != 1) return false;
      AddBurstAxis(tiling_.row_axis);
    } else if (!AddDenseRun(constant)) {
      return false;
    }
    input_.repeats = elements_ / span_;
    const uint32_t grouped_bytes = RoundUp(span_ * size_, kTransposeBytes);
    uint32_t instructions = input_.repeats;
    scratch_bytes_ = grouped_bytes;
    if (chip_.has_vector_copy && input_.repeats * size_ > kBlockBytes) {
      instructions = kBlockBytes / size_ + kTransposeBlocks;
      scratch_bytes_ += grouped_bytes / size_ * kBlockBytes;
    } else {
      arranged_elements_ = grouped_bytes / size_ * input_.repeats;
    }
    cycles_ = instructions * kInstructionCycles + scratch_bytes_ / kVectorBytesPerCycle;
    return true;
  }

  // Each column of the tile is one burst.
  bool Transposed() {
    input_.arrangement = Arrangement::kTranspose;
    const uint32_t widest = chip_.has_wide_transpose ? sizeof(uint32_t) : sizeof(uint16_t);
    if (!HasRows() || tiling_.step_elements > 1 || size_ > widest ||
        input_.strides[tiling_.row_axis] != 1 || input_.strides[tiling_.split_axis] == 0) {
      return false;
    }
    AddBurstAxis(tiling_.row_axis);
    const uint32_t stride = PaddedSpan();
    AddOuterAxis(tiling_.split_axis, stride);
    const uint32_t columns = RoundUp(tiling_.extents[tiling_.split_axis], kTransposeBlocks);
    span_ = columns * stride;
    arranged_elements_ =
        RoundUp(tiling_.extents[tiling_.row_axis], kBlockBytes / size_) * tiling_.pitch;
    cycles_ = kInstructionCycles * columns / kTransposeBlocks;
    return true;
  }

  // Loads the input in its own order. A burst takes in gaps of about a block, since padding it to
  // whole blocks would waste as much of UB.
  bool Gathered() {
    input_.arrangement = Arrangement::kGather;
    const int64_t block = kBlockBytes / input_.element_bytes;
    bool loaded[kMaxRank] = {};
    for (uint32_t axis = NearestAxis(loaded); axis != kNoAxis; axis = NearestAxis(loaded)) {
      loaded[axis] = true;
      if (input_.load_axes == input_.burst_axes &&
          std::abs(input_.strides[axis]) <= PaddedSpan() + block) {
        AddBurstAxis(axis);
      } else {
        AddOuterAxis(axis, input_.strides[axis] < 0 ? -PaddedSpan() : PaddedSpan());
      }
    }
    span_ = PaddedSpan() + block;  // kernel/tile_copy.h may shift a short tile by up to a block.
    const uint32_t words = elements_ * CeilDiv(size_, sizeof(uint32_t));
    offsets_bytes_ = chip_.has_gather ? words * sizeof(uint32_t) : 0;
    cycles_ = chip_.has_gather ? words / kGatheredWordsPerCycle : words * kScalarMoveCycles;
    return true;
  }

  InputCost Cost() const {
    const double loading = CopyCycles(chip_, bursts_, burst_ * input_.element_bytes, copies_);
    return {loading + cycles_ + arranged_elements_ * size_ / kVectorBytesPerCycle, scratch_bytes_};
  }

  InputTiling Plan() const {
    InputTiling plan = input_;
    plan.loaded_bytes = RoundUp(std::max(span_, Unarranged()) * input_.element_bytes, kLineBytes);
    plan.halves_bytes = input_.element_bytes == 1 ? plan.loaded_bytes * size_ : 0;
    plan.arranged_bytes = RoundUp(arranged_elements_ * size_, kLineBytes);
    plan.offsets_bytes = RoundUp(offsets_bytes_, kLineBytes);
    return plan;
  }

 private:
  bool HasRows() const { return tiling_.row_axis != kNoAxis; }
  // What the arithmetic reads straight from the buffer that is loaded.
  int64_t Unarranged() const { return input_.arrangement == Arrangement::kNone ? elements_ : 0; }
  int64_t PaddedSpan() const { return RoundUp(span_, kBlockBytes / input_.element_bytes); }
  bool Varies(uint32_t axis) const {
    return tiling_.extents[axis] > 1 && input_.strides[axis] != 0;
  }

  // Within a tile, the input is constant along this axis and all after it.
  uint32_t FirstConstantAxis() const {
    uint32_t axis = tiling_.rank;
    while (axis > 0 && !Varies(axis - 1)) --axis;
    return axis;
  }

  // The one with the shortest stride, of those that are yet to be loaded.
  uint32_t NearestAxis(const bool* loaded) const {
    uint32_t nearest = kNoAxis;
    for (uint32_t axis = 0; axis < tiling_.rank; ++axis) {
      if (loaded[axis] || !Varies(axis)) continue;
      if (nearest == kNoAxis ||
          std::abs(input_.strides[axis]) <= std::abs(input_.strides[nearest])) {
        nearest = axis;
      }
    }
    return nearest;
  }

  // Makes a burst of the axes from the split axis up to `end`, if the input is dense along them.
  bool AddDenseRun(uint32_t end) {
    for (uint32_t axis = end; axis-- > tiling_.split_axis;) {
      if (tiling_.extents[axis] == 1) continue;
      if (input_.strides[axis] != span_) return false;
      AddBurstAxis(axis);
    }
    return true;
  }

  void AddAxis(uint32_t axis, int64_t ub_stride) {
    input_.load_order[input_.load_axes++] = axis;
    input_.ub_strides[axis] = ub_stride;
    span_ += (tiling_.extents[axis] - 1) * std::abs(ub_stride);
  }

  void AddBurstAxis(uint32_t axis) {
    AddAxis(axis, input_.strides[axis]);
    ++input_.burst_axes;
    burst_ = span_;
  }

  // One copy walks the first such axis, if that leads on from the end of each burst.
  void AddOuterAxis(uint32_t axis, int64_t ub_stride) {
    const int64_t stride = ub_stride < 0 ? -input_.strides[axis] : input_.strides[axis];
    const bool walked = input_.load_axes == input_.burst_axes && stride >= burst_;
    bursts_ *= tiling_.extents[axis];
    copies_ *= walked ? 1 : tiling_.extents[axis];
    AddAxis(axis, ub_stride);
  }

  const ChipFamily& chip_;
  const AddTiling& tiling_;
  InputTiling input_;
  uint32_t size_;  // Of an element while it is arranged: bytes have become halves by then.
  uint32_t elements_;
  uint32_t arranged_elements_;
  int64_t span_ = 1;  // What the axes added so far take of UB, in elements.
  int64_t burst_ = 1;
  uint64_t bursts_ = 1;
  uint64_t copies_ = 1;
  uint32_t offsets_bytes_ = 0;
  uint32_t scratch_bytes_ = 0;
  double cycles_ = 0;
};

}  // namespace

uint32_t TileElements(const AddTiling& tiling) {
  if (tiling.row_axis != kNoAxis) return tiling.extents[tiling.row_axis] * tiling.pitch;
  return tiling.extents[tiling.split_axis] * tiling.step_elements;
}

double CopyCycles(const ChipFamily& chip, uint64_t bursts, uint64_t burst_bytes, uint64_t copies) {
  // The extra sector stands for the lines that a burst uses only a part of.
  double cycles = (RoundUp(burst_bytes, kSectorBytes) + kSectorBytes) / kGmBytesPerCycle;
  if (!chip.has_copy_pad) cycles += burst_bytes % kBlockBytes * kScalarMoveCycles;
  return bursts * cycles + (chip.has_copy_pad ? copies : bursts) * kInstructionCycles;
}

InputCost PlanInput(const ChipFamily& chip, const AddTiling& tiling, InputTiling& input) {
  std::optional<InputCost> best;
  for (const auto attempt :
       {&Way::Direct, &Way::Filled, &Way::Repeated, &Way::Transposed, &Way::Gathered}) {
    Way way(chip, tiling, input);
    if (!(way.*attempt)() || (best && best->cycles <= way.Cost().cycles)) continue;
    best = way.Cost();
    input = way.Plan();
  }
  return *best;
}

}  // namespace custom_ops
