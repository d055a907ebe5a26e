#include "custom_ops/host/tiling.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "utils/device.h"

namespace custom_ops {
namespace {

constexpr uint32_t kKib = 1024;
// GM serves requests in units of this size, and UB's bank groups repeat with it.
constexpr uint32_t kLineBytes = 512;
constexpr uint32_t kBankBytes = 64 * kKib;
// Longer copies are no faster.
constexpr uint32_t kLargestTileBytes = 32 * kKib;
// A core works through about this much of z in the time that starting one more core takes.
constexpr uint32_t kCoreCostBytes = 2 * kKib;
// Below this, a tile's calls cost more than its copies.
constexpr uint32_t kShortTileBytes = 2 * kKib;
// The fixed cost of a tile equals that of gathering this many elements,
constexpr uint32_t kLongRow = 768;
// or of this many scalar stores. Rows shorter than a block are thus always packed, as Store needs.
constexpr uint32_t kTileCostInScalarStores = 40;
static_assert(kTileCostInScalarStores > kBlockBytes);

constexpr uint64_t CeilDiv(uint64_t a, uint64_t b) { return (a + b - 1) / b; }
constexpr uint64_t RoundUp(uint64_t a, uint64_t b) { return CeilDiv(a, b) * b; }

ChipFamily FamilyOf(const std::string& name) {
  const auto begins = [&](const char* prefix) { return name.rfind(prefix, 0) == 0; };
  // A bare "Ascend910B" is a grade of the first 910.
  if ((begins("Ascend910B") && name != "Ascend910B") || begins("Ascend910_93")) {
    return {192 * kKib, true, true, true, true, true};
  }
  if (begins("Ascend310B")) return {248 * kKib, false, true, true, true, true};
  if (begins("Ascend310P")) return {256 * kKib, false, false, true, true, false};
  if (begins("Ascend910") && !begins("Ascend910_")) {
    return {256 * kKib, false, false, false, false, false};
  }
  throw Error("the chip '" + name + "' is not a 910B, 310P, 310B or 910A");
}

// Drops axes of length 1 and merges neighbours that broadcast alike. Equal shapes become one axis.
void FoldAxes(const Shape& x, const Shape& y, const Shape& z, AddTiling& tiling) {
  struct Axis {
    uint64_t length;
    bool in_x;
    bool in_y;
  };
  std::vector<Axis> axes;  // Innermost first.
  for (size_t back = 1; back <= z.size(); ++back) {
    const auto spans = [&](const Shape& s) { return back <= s.size() && s[s.size() - back] != 1; };
    const Axis axis{z[z.size() - back], spans(x), spans(y)};
    if (axis.length == 1) continue;
    if (!axes.empty() && axes.back().in_x == axis.in_x && axes.back().in_y == axis.in_y) {
      axes.back().length *= axis.length;
    } else {
      axes.push_back(axis);
    }
  }
  if (axes.empty()) axes.push_back({1, true, true});
  if (axes.size() > kMaxRank) {
    throw Error("shapes " + ToString(x) + " and " + ToString(y) + " broadcast in more than " +
                std::to_string(kMaxRank) + " dimensions");
  }

  tiling.rank = axes.size();
  uint64_t x_stride = 1;
  uint64_t y_stride = 1;
  uint32_t index = tiling.rank;
  for (const Axis& axis : axes) {
    tiling.lengths[--index] = axis.length;
    tiling.x.strides[index] = axis.in_x ? x_stride : 0;
    tiling.y.strides[index] = axis.in_y ? y_stride : 0;
    if (axis.in_x) x_stride *= axis.length;
    if (axis.in_y) y_stride *= axis.length;
  }
}

class Planner {
 public:
  Planner(const Chip& chip, const Layout& z, AddTiling& tiling)
      : chip_(chip), tiling_(tiling), z_bytes_(z.bytes()), bytes_(InfoOf(z.type).bytes) {
    wide_bytes_ = z.type == DataType::kBfloat16 ? 4 : bytes_;
    if (bytes_ == 1) wide_bytes_ = chip.family.has_int16 ? 2 : 4;
  }

  void Plan() {
    ChooseCores();
    ChooseSplitAxis();
    CutSplitAxis();
    tiling_.cores = std::min<uint64_t>(tiling_.cores, tiling_.slices * tiling_.pieces);
    LayOutBuffers();
    ChooseCaching();
  }

 private:
  // Each core adds a fixed time to the launch and takes a share of the work off the others, so the
  // best number grows with the square root of the work.
  void ChooseCores() {
    const double best = std::sqrt(static_cast<double>(z_bytes_) / kCoreCostBytes);
    tiling_.cores = std::lround(std::clamp<double>(best, 1, chip_.cores));
  }

  // Whether rows of this many elements are better packed many to a tile than given one each.
  // Packing takes a gather, and a table of offsets of which the scalar unit writes the beginning.
  bool WorthPacking(uint64_t row, uint32_t split_axis) const {
    const uint64_t share = CeilDiv(z_bytes_ / bytes_, tiling_.cores);
    const bool adds_gather = split_axis + 2 == tiling_.rank;
    if (row > std::min(share, Capacity(split_axis)) || (adds_gather && row >= kLongRow)) {
      return false;
    }
    const uint64_t aligned_rows = std::lcm<uint64_t>(row, kBlockBytes / sizeof(uint32_t));
    const uint64_t scalar_stores = chip_.family.has_gather ? std::min(aligned_rows, share) : share;
    return scalar_stores * row < kTileCostInScalarStores * share;
  }

  void ChooseSplitAxis() {
    uint32_t axis = tiling_.rank - 1;
    uint64_t step = 1;
    for (; axis > 0 && WorthPacking(step * tiling_.lengths[axis], axis - 1); --axis) {
      step *= tiling_.lengths[axis];
    }
    tiling_.split_axis = axis;
    tiling_.step_elements = step;
    tiling_.slices = z_bytes_ / bytes_ / step / tiling_.lengths[axis];
  }

  // Into pieces of equal length, so many that every core gets the same number of tiles.
  void CutSplitAxis() {
    const uint64_t length = tiling_.lengths[tiling_.split_axis];
    const uint64_t step_bytes = uint64_t{tiling_.step_elements} * bytes_;
    const uint64_t most_steps = Capacity(tiling_.split_axis) / tiling_.step_elements;
    const uint64_t share = std::min(most_steps, CeilDiv(length * tiling_.slices, tiling_.cores));
    // Tiles are whole lines, or else whole blocks, unless that would leave cores idle.
    uint64_t unit = kLineBytes / std::gcd<uint64_t>(kLineBytes, step_bytes);
    if (unit > share) unit = kBlockBytes / std::gcd<uint64_t>(kBlockBytes, step_bytes);
    if (unit > share) unit = 1;

    const uint64_t fewest_pieces = CeilDiv(length, most_steps / unit * unit);
    const uint64_t tiles = RoundUp(tiling_.slices * fewest_pieces, tiling_.cores);
    const uint64_t pieces = (tiles + tiling_.slices / 2) / tiling_.slices;
    tiling_.piece_steps = std::min(length, RoundUp(CeilDiv(length, pieces), unit));
    tiling_.pieces = CeilDiv(length, tiling_.piece_steps);
    // Cutting a core's last piece does not pay if that reloads an input which other slices share,
    // or adds the one tile that must wait for a buffer.
    const bool cut = tiling_.slices == 1 && CeilDiv(tiling_.pieces, tiling_.cores) != kBuffers &&
                     tiling_.piece_steps * step_bytes >= 2 * kShortTileBytes;
    tiling_.closing_steps = cut ? RoundUp(tiling_.piece_steps * 3 / 5, unit) : tiling_.piece_steps;
    // Without DataCopyPad, only a tile of at least one block can be stored exactly.
    tiling_.fewest_steps =
        chip_.family.has_copy_pad ? 1 : std::min(length, CeilDiv(kBlockBytes, step_bytes));
  }

  void LayOutBuffers() {
    const uint32_t line = kLineBytes / bytes_;
    const uint32_t elements = tiling_.piece_steps * tiling_.step_elements;
    tiling_.buffer_elements = RoundUp(elements, line);
    for (InputTiling* input : {&tiling_.x, &tiling_.y}) {
      input->step_elements = ElementsFrom(*input, tiling_.split_axis + 1);
      const bool advances = input->strides[tiling_.split_axis] != 0;
      const uint32_t loaded = input->step_elements * (advances ? tiling_.piece_steps : 1);
      input->buffer_elements = RoundUp(loaded, line);
      input->expansion = loaded == 1 ? Expansion::kFill : Expansion::kGather;
      if (loaded == elements) input->expansion = Expansion::kNone;
    }
    // A write and a read collide only within one bank, so z gets a bank to itself if there is room.
    const uint32_t z_bytes = kBuffers * tiling_.buffer_elements * bytes_;
    const uint32_t gap = RoundUp(z_bytes, kBankBytes) - z_bytes;
    const uint32_t used = tiling_.buffer_elements * UbBytesPerElement(tiling_.split_axis);
    tiling_.bank_gap_bytes = used + kBankSkewBytes + gap <= chip_.family.ub_bytes ? gap : 0;
  }

  // Once the arrays outgrow L2, an input that is read just once would only push z out of it.
  void ChooseCaching() {
    const uint64_t x_bytes = ElementsFrom(tiling_.x, 0) * bytes_;
    const uint64_t y_bytes = ElementsFrom(tiling_.y, 0) * bytes_;
    const bool crowded = x_bytes + y_bytes + z_bytes_ > chip_.l2_bytes;
    tiling_.x.bypass_l2 = crowded && x_bytes == z_bytes_;
    tiling_.y.bypass_l2 = crowded && y_bytes == z_bytes_;
  }

  // What the input holds in this axis and those after it.
  uint64_t ElementsFrom(const InputTiling& input, uint32_t axis) const {
    uint64_t elements = 1;
    for (; axis < tiling_.rank; ++axis) {
      if (input.strides[axis] != 0) elements *= tiling_.lengths[axis];
    }
    return elements;
  }

  // At most what the kernel's InitBuffer calls take, for each element of a tile.
  uint32_t UbBytesPerElement(uint32_t split_axis) const {
    const bool widens = wide_bytes_ != bytes_;
    uint32_t total = 3 * (kBuffers * bytes_ + (widens ? wide_bytes_ : 0));
    if (widens || tiling_.has_alpha) total += wide_bytes_;
    for (const InputTiling* input : {&tiling_.x, &tiling_.y}) {
      const auto repeated =
          std::count(input->strides + split_axis, input->strides + tiling_.rank, 0);
      if (repeated > 0) total += wide_bytes_;
      if (repeated > 0 && split_axis + 1 < tiling_.rank) total += sizeof(uint32_t);
    }
    return total;
  }

  // The elements of the largest tile.
  uint64_t Capacity(uint32_t split_axis) const {
    const uint32_t fitting =
        (chip_.family.ub_bytes - kBankSkewBytes) / UbBytesPerElement(split_axis);
    return std::min(fitting * bytes_, kLargestTileBytes) / kLineBytes * kLineBytes / bytes_;
  }

  const Chip& chip_;
  AddTiling& tiling_;
  uint64_t z_bytes_;
  uint32_t bytes_;       // Of an element in GM,
  uint32_t wide_bytes_;  // and while it is computed.
};

}  // namespace

Chip CurrentChip() {
  int32_t device = 0;
  CheckAcl(aclrtGetDevice(&device), "aclrtGetDevice");
  const char* soc = aclrtGetSocName();
  const std::string name = soc == nullptr ? "" : soc;
  const ChipFamily family = FamilyOf(name);
  const aclrtDevAttr kind =
      family.has_vector_cores ? ACL_DEV_ATTR_VECTOR_CORE_NUM : ACL_DEV_ATTR_AICORE_CORE_NUM;
  int64_t cores = 0;
  int64_t l2_bytes = 0;
  CheckAcl(aclrtGetDeviceInfo(device, kind, &cores), "aclrtGetDeviceInfo");
  CheckAcl(aclGetDeviceCapability(device, ACL_DEVICE_INFO_L2_SIZE, &l2_bytes),
           "aclGetDeviceCapability");
  if (cores < 1) throw Error(name + " reports no cores");
  return {name, family, static_cast<uint32_t>(cores), static_cast<uint64_t>(l2_bytes)};
}

AddTiling PlanTiling(const Chip& chip, const Shape& x, const Shape& y, const Layout& z,
                     bool has_alpha) {
  AddTiling tiling{};
  tiling.has_alpha = has_alpha;
  FoldAxes(x, y, z.shape, tiling);
  Planner(chip, z, tiling).Plan();
  return tiling;
}

}  // namespace custom_ops
