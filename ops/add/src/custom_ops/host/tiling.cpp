#include "custom_ops/host/tiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "custom_ops/host/input_plan.h"
#include "custom_ops/types.h"

// A build may set these, to try other values.
#ifndef ADD_TILE_KIB
#define ADD_TILE_KIB 32
#endif
#ifndef ADD_CORE_COST_BYTES
#define ADD_CORE_COST_BYTES 2048
#endif

namespace custom_ops {
namespace {

constexpr uint32_t kBankBytes = 64 * kKib;
// Of z. Longer copies are no faster.
constexpr uint32_t kLargestTileBytes = ADD_TILE_KIB * kKib;
// A core works through about this much of z in the time that starting one more core takes.
constexpr uint32_t kCoreCostBytes = ADD_CORE_COST_BYTES;
// Copying this much of z out takes about as long as one more tile's calls and bookkeeping.
constexpr uint32_t kShortTileBytes = 8 * kKib;
// A tile's queue calls, and the wait for its first bytes.
constexpr double kTileCycles = 500;

// The vector unit has no unsigned arithmetic, but arithmetic that wraps gives the same bits.
DataType WideType(const ChipFamily& chip, DataType type) {
  const TypeInfo& info = InfoOf(type);
  if (type == DataType::kBfloat16) return DataType::kFloat32;
  if (type == DataType::kBool) return DataType::kFloat16;
  if (!info.is_integer()) return type;
  if (info.bytes <= sizeof(int16_t) && chip.has_int16) return DataType::kInt16;
  return info.bytes <= sizeof(int32_t) ? DataType::kInt32 : DataType::kInt64;
}

bool NeedsWidening(const InputTiling& input, DataType wide) {
  if (input.element_bytes == 1) return wide != DataType::kFloat16;
  return input.element_bytes < InfoOf(wide).bytes;
}

// The most that any of the kernel's steps uses. Each says so where it is defined.
uint32_t ScratchSlots(const AddTiling& tiling) {
  if (tiling.wide_type == DataType::kInt64) {
    return tiling.has_alpha ? 6 : tiling.op == Op::kMul ? 5 : 2;
  }
  if (tiling.narrows || tiling.x.type != tiling.y.type) return 2;
  return tiling.has_alpha ? 1 : 0;
}

// All of the plan that does not depend on the shape of tiles.
AddTiling Describe(const Chip& chip, const Work& work) {
  AddTiling tiling{};
  tiling.rank = work.axes.size();
  uint64_t elements = 1;
  for (uint32_t axis = tiling.rank; axis-- > 0; elements *= tiling.lengths[axis]) {
    tiling.lengths[axis] = work.axes[axis].length;
    tiling.z_strides[axis] = static_cast<int64_t>(elements);
    tiling.x.strides[axis] = work.axes[axis].x_stride;
    tiling.y.strides[axis] = work.axes[axis].y_stride;
  }

  const TypeInfo& z = InfoOf(work.z_type);
  tiling.type = z.type;
  tiling.element_bytes = z.bytes;
  tiling.wide_type = WideType(chip.family, z.type);
  tiling.narrows = InfoOf(tiling.wide_type).bytes > z.bytes;
  tiling.x.type = work.x_type;
  tiling.y.type = work.y_type;
  tiling.op = work.op;
  tiling.has_alpha = work.alpha != 1;
  tiling.float_alpha = static_cast<float>(work.alpha);
  if (z.is_integer()) tiling.integer_alpha = static_cast<int64_t>(work.alpha);

  // Each core adds a fixed time to the launch and takes a share of the work off the others, so the
  // best number grows with the square root of the work. A type that takes many instructions is
  // about twice the work.
  const double effort = tiling.narrows || tiling.wide_type == DataType::kInt64 ? 2 : 1;
  const double cores = std::sqrt(effort * static_cast<double>(elements * z.bytes) / kCoreCostBytes);
  tiling.cores = std::lround(std::clamp<double>(cores, 1, chip.cores));

  // Once the arrays outgrow L2, an input that is read just once would only push z out of it.
  uint64_t all_bytes = elements * z.bytes;
  for (InputTiling* input : {&tiling.x, &tiling.y}) {
    input->element_bytes = InfoOf(input->type).bytes;
    uint64_t distinct = 1;
    for (uint32_t axis = 0; axis < tiling.rank; ++axis) {
      if (input->strides[axis] != 0) distinct *= tiling.lengths[axis];
    }
    input->bypass_l2 = distinct == elements;
    all_bytes += distinct * input->element_bytes;
  }
  if (all_bytes <= chip.l2_bytes) tiling.x.bypass_l2 = tiling.y.bypass_l2 = false;
  return tiling;
}

// Tries tiles of many shapes, and keeps the plan with the lowest estimate.
class Planner {
 public:
  Planner(const ChipFamily& chip, const AddTiling& work)
      : chip_(chip),
        work_(work),
        elements_(work.lengths[0] * work.z_strides[0]),
        most_elements_(kLargestTileBytes / work.element_bytes),
        narrowest_(std::min(work.x.element_bytes, work.y.element_bytes)) {}

  AddTiling Plan() {
    for (uint32_t split = work_.rank; split-- > 0;) {
      if (static_cast<uint64_t>(work_.z_strides[split]) > most_elements_) break;
      TryOneRow(split);
      for (uint32_t row_axis = 0; row_axis < split; ++row_axis) TryRows(split, row_axis);
    }
    return best_;
  }

 private:
  // Starts on a candidate whose tiles are one step long.
  void Begin(uint32_t split) {
    tiling_ = work_;
    tiling_.split_axis = split;
    tiling_.row_axis = kNoAxis;
    tiling_.step_elements = work_.z_strides[split];
    for (uint32_t axis = 0; axis < work_.rank; ++axis) {
      SetExtent(axis, axis > split ? work_.lengths[axis] : 1);
    }
    // Without DataCopyPad, only a run of at least one block can be stored exactly.
    tiling_.fewest_steps =
        chip_.has_copy_pad ? 1 : std::min(work_.lengths[split], CeilDiv(kBlockBytes, StepBytes()));
  }

  uint64_t StepBytes() const { return uint64_t{tiling_.step_elements} * work_.element_bytes; }

  void SetExtent(uint32_t axis, uint64_t extent) {
    tiling_.extents[axis] = std::min(extent, work_.lengths[axis]);
    tiling_.pieces[axis] = CeilDiv(work_.lengths[axis], tiling_.extents[axis]);
  }

  void SetSteps(uint64_t steps) {
    // The last piece may borrow, which must leave its neighbour enough.
    SetExtent(tiling_.split_axis, std::max<uint64_t>(steps, 2 * tiling_.fewest_steps - 1));
    tiling_.closing_steps = tiling_.extents[tiling_.split_axis];
  }

  // The longest tiles that fit.
  void TryOneRow(uint32_t split) {
    for (uint64_t most_steps = most_elements_ / work_.z_strides[split]; most_steps > 0;) {
      Begin(split);
      CutSplitAxis(most_steps);
      if (Consider()) return;
      const uint64_t steps = std::min<uint64_t>(most_steps, tiling_.extents[split]);
      most_steps = std::min(steps - 1, steps * UsableBytes() / used_bytes_);
    }
  }

  // Into pieces of equal length, so many that every core gets the same number of tiles.
  void CutSplitAxis(uint64_t most_steps) {
    const uint64_t length = work_.lengths[tiling_.split_axis];
    const uint64_t slices = elements_ / tiling_.step_elements / length;
    const uint64_t share = std::min(most_steps, CeilDiv(length * slices, work_.cores));
    // Tiles are whole lines, or else whole blocks, unless that would leave cores idle.
    uint64_t unit = kLineBytes / std::gcd<uint64_t>(kLineBytes, StepBytes());
    if (unit > share) unit = kBlockBytes / std::gcd<uint64_t>(kBlockBytes, StepBytes());
    if (unit > share) unit = 1;

    const uint64_t fewest_pieces = CeilDiv(length, most_steps / unit * unit);
    const uint64_t tiles = RoundUp(slices * fewest_pieces, work_.cores);
    SetSteps(RoundUp(CeilDiv(length, (tiles + slices / 2) / slices), unit));
    // Cutting a core's last piece does not pay if that reloads an input which other slices share,
    // or if it saves less of the last store than the further tile costs.
    const uint64_t steps = tiling_.closing_steps;
    if (slices == 1 && steps * StepBytes() >= 2 * kShortTileBytes) {
      tiling_.closing_steps =
          std::max<uint64_t>(RoundUp(steps * 3 / 5, unit), tiling_.fewest_steps);
    }
  }

  // For each width, the most rows that fit. Powers of two keep bursts within lines.
  void TryRows(uint32_t split, uint32_t row_axis) {
    const uint64_t share = std::min(most_elements_, CeilDiv(elements_, work_.cores));
    // Rows begin on a block in each type that they pass through, and can be transposed.
    const uint32_t row_unit = std::max(kBlockBytes / narrowest_, kTransposeBlocks);
    for (uint64_t steps = 2; steps / 2 < work_.lengths[split]; steps *= 2) {
      Begin(split);
      SetSteps(steps);
      tiling_.row_axis = row_axis;
      tiling_.pitch = RoundUp(tiling_.extents[split] * tiling_.step_elements, row_unit);
      uint64_t rows = 1;
      while (2 * rows * tiling_.pitch <= share && rows < work_.lengths[row_axis]) rows *= 2;
      if (rows == 1) return;
      for (; rows > 1; rows /= 2) {
        SetExtent(row_axis, rows);
        if (Consider()) break;
      }
    }
  }

  uint32_t UsableBytes() const { return chip_.ub_bytes - kBankSkewBytes; }

  // Completes the candidate, and keeps it if it is the best so far. False if it overfills UB.
  bool Consider() {
    const uint32_t split = tiling_.split_axis;
    const InputCost x = PlanInput(chip_, tiling_, tiling_.x);
    const InputCost y = PlanInput(chip_, tiling_, tiling_.y);
    LayOutBuffers(std::max(x.scratch_bytes, y.scratch_bytes));
    if (used_bytes_ > UsableBytes()) return false;
    OrderTiles();
    const bool is_storable =
        chip_.has_copy_pad || tiling_.fewest_steps * StepBytes() >= kBlockBytes ||
        elements_ * work_.element_bytes == tiling_.extents[split] * StepBytes();
    if (!is_storable) return true;

    const uint64_t tiles = CeilDiv(tiling_.tiles, tiling_.cores);
    const auto loads = [&](const InputTiling& input) {
      const uint32_t axis = tiling_.first_axis;
      return input.strides[axis] == 0 ? CeilDiv(tiles, tiling_.pieces[axis]) : tiles;
    };
    const uint32_t rows = tiling_.row_axis == kNoAxis ? 1 : tiling_.extents[tiling_.row_axis];
    const double store = CopyCycles(chip_, rows, tiling_.extents[split] * StepBytes(), 1);
    const double cycles =
        tiles * (kTileCycles + store) + loads(tiling_.x) * x.cycles + loads(tiling_.y) * y.cycles;
    if (cycles < best_cycles_) {
      best_cycles_ = cycles;
      best_ = tiling_;
    }
    return true;
  }

  // What the kernel's InitBuffer calls take.
  void LayOutBuffers(uint32_t arranging_bytes) {
    const uint32_t elements = RoundUp(TileElements(tiling_), kLineBytes / narrowest_);
    tiling_.z_bytes = elements * work_.element_bytes;
    const uint32_t wide_bytes = elements * InfoOf(work_.wide_type).bytes;
    tiling_.slot_bytes = wide_bytes + kBankSkewBytes;  // Neighbours are often read together.
    tiling_.scratch_bytes = std::max(ScratchSlots(work_) * tiling_.slot_bytes, arranging_bytes);
    const uint32_t z_bytes = kBuffers * tiling_.z_bytes;
    const bool has_pairs = work_.element_bytes == sizeof(uint64_t) && tiling_.scratch_bytes > 0;
    tiling_.pattern_bytes = has_pairs ? kRepeatBytes : 0;
    used_bytes_ = z_bytes + tiling_.scratch_bytes + tiling_.pattern_bytes;
    for (InputTiling* input : {&tiling_.x, &tiling_.y}) {
      input->widened_bytes = NeedsWidening(*input, work_.wide_type) ? wide_bytes : 0;
      used_bytes_ += kBuffers * input->loaded_bytes + input->halves_bytes + input->arranged_bytes +
                     input->offsets_bytes + input->widened_bytes;
    }
    // A write and a read collide only within one bank, so z gets a bank to itself if there is room.
    const uint32_t gap = RoundUp(z_bytes, kBankBytes) - z_bytes;
    tiling_.bank_gap_bytes = used_bytes_ + gap <= UsableBytes() ? gap : 0;
  }

  // Along an axis that an input is broadcast on if there is one, so that neighbours share its part.
  void OrderTiles() {
    tiling_.tiles = 1;
    tiling_.first_axis = tiling_.split_axis;
    uint64_t most_sharing = 1;
    for (uint32_t axis = 0; axis <= tiling_.split_axis; ++axis) {
      tiling_.tiles *= tiling_.pieces[axis];
      const bool shared = work_.x.strides[axis] == 0 || work_.y.strides[axis] == 0;
      if (!shared || tiling_.pieces[axis] <= most_sharing) continue;
      most_sharing = tiling_.pieces[axis];
      tiling_.first_axis = axis;
    }
    tiling_.cores = std::min<uint64_t>(work_.cores, tiling_.tiles);
  }

  const ChipFamily& chip_;
  const AddTiling& work_;
  uint64_t elements_;       // Of z,
  uint64_t most_elements_;  // and of a tile.
  uint32_t narrowest_;      // The bytes of the smallest element.

  AddTiling tiling_{};       // The candidate,
  uint64_t used_bytes_ = 0;  // and what it takes of UB.
  AddTiling best_{};
  double best_cycles_ = INFINITY;
};

}  // namespace

AddTiling PlanTiling(const Chip& chip, const Work& work) {
  const AddTiling described = Describe(chip, work);
  return Planner(chip.family, described).Plan();
}

}  // namespace custom_ops
