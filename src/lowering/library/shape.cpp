// Calls that only move or make elements: progressions, broadcasts, padding and transposes.
#include <algorithm>
#include <numeric>

#include "lowering/library/call.h"

namespace ascsim::library {
namespace {

// Each of `extent.rows` elements becomes a row. For 16- and 32-bit elements.
void SpreadColumn(Call& call, const Tile& dst, const Tile& src, Extent extent) {
  const uint32_t per_block = PerBlock(dst.type);
  if (extent.columns == per_block) return call.Spread(dst, src, extent.rows);
  const uint64_t step = std::min(extent.rows, call.Room(kBlockBytes) / kBlockBytes);
  const Tile blocks{call.Borrow(step * kBlockBytes), dst.type, kBlockBytes};
  for (uint64_t row = 0; row < extent.rows; row += step) {
    const Extent part{std::min(step, extent.rows - row), extent.columns};
    call.Spread(blocks, src.At(row), part.rows);
    if (extent.columns % per_block == 0 || extent.rows == 1) {
      call.Move(dst.At(row), blocks.Spread(), part);
    } else {
      call.Compact(dst.At(row), blocks.Spread(), part);
    }
  }
}

// Bytes go by way of half, in groups of rows that end on a block.
void SpreadColumnOfBytes(Call& call, const Tile& dst, const Tile& src, Extent extent) {
  const Tile widened = call.Keep(DType::kHalf, 1, kBlockBytes).Every(sizeof(half));
  const Tile block = call.Keep(DType::kHalf, 1, PerBlock(DType::kHalf)).Every(0);
  const uint64_t group =
      std::min(extent.rows, kBlockBytes / std::gcd<uint64_t>(extent.columns, kBlockBytes));
  const Tile staged = call.Keep(DType::kHalf, group == 1 ? 0 : 1, group * extent.columns)
                          .Every(extent.columns * sizeof(half));
  for (uint64_t row = 0; row < extent.rows; ++row) {
    if (row % kBlockBytes == 0)
      call.Move(widened, src.At(row), {1, std::min<uint64_t>(kBlockBytes, extent.rows - row)});
    call.Spread(block, widened.At(row % kBlockBytes), 1);
    if (group == 1) {
      call.Move(dst.At(row), block.Spread(), {1, extent.columns});
      continue;
    }
    const uint64_t place = row % group;
    call.Compact(staged.At(place), block.Spread(), {1, extent.columns});
    if (place + 1 == group || row + 1 == extent.rows)
      call.Move(dst.At(row - place), staged, {1, (place + 1) * extent.columns});
  }
}

// One side of a rearrangement of heads.
struct HeadLayout {
  enum class Order : uint8_t {
    kSplit,     // A matrix of length by width for each head.
    kMerged,    // One matrix, with the heads side by side.
    kByLength,  // A matrix of heads by width for each place along the length.
  };
  Order order;
  bool fractal;

  Extent MatrixOf(const Heads& shape) const {
    const uint64_t rows = order == Order::kByLength ? shape.heads : shape.length;
    const uint64_t columns = uint64_t{shape.width} * (order == Order::kMerged ? shape.heads : 1);
    return {fractal ? RoundUp(rows, kFractalSide) : rows, RoundUp(columns, kFractalSide)};
  }
  uint64_t MatricesPerBatch(const Heads& shape) const {
    return order == Order::kMerged ? 1 : order == Order::kSplit ? shape.heads : shape.length;
  }
  uint64_t Count(const Heads& shape) const {
    return shape.batches * MatricesPerBatch(shape) * MatrixOf(shape).rows * MatrixOf(shape).columns;
  }
  // The elements along the length, at one column of one head.
  Tile At(const Elements& tensor, const Heads& shape, uint64_t batch, uint64_t head,
          uint64_t column) const {
    const Extent extent = MatrixOf(shape);
    const uint64_t matrix_bytes = BytesOf(tensor.type, extent.rows * extent.columns);
    Tile tile = RowsOf(tensor, fractal ? kFractalSide : extent.columns);
    if (fractal) tile.fractal_bytes = extent.rows * tile.row_bytes;
    tile.view.address += batch * MatricesPerBatch(shape) * matrix_bytes;
    if (order == Order::kSplit) tile.view.address += head * matrix_bytes;
    if (order == Order::kMerged) column += head * shape.width;
    tile = tile.At(order == Order::kByLength ? head : 0, column);
    return {tile.view, tile.type, order == Order::kByLength ? matrix_bytes : tile.row_bytes};
  }
};

struct Scene {
  HeadLayout from;
  HeadLayout to;
};
using Order = HeadLayout::Order;
// In the order of TransposeType, from 1.
constexpr Scene kScenes[] = {
    {{Order::kSplit, true}, {Order::kMerged, false}},
    {{Order::kSplit, true}, {Order::kByLength, true}},
    {{Order::kMerged, true}, {Order::kSplit, true}},
    {{Order::kMerged, true}, {Order::kSplit, false}},
    {{Order::kSplit, true}, {Order::kMerged, false}},
    {{Order::kSplit, true}, {Order::kMerged, true}},
};
constexpr uint32_t kPlainTranspose = 7;

// For heads that start inside a block. Each square of the result is put together as its transpose,
// from the transposes of the squares that hold its columns. Padding becomes zeros.
void ShiftHeads(Call& call, const Elements& dst, const Elements& src, const Heads& shape,
                const Scene& scene) {
  const uint32_t side = PerBlock(dst.type);
  const View spare = call.KeepSpare();
  const Tile turned = call.Keep(dst.type, side, side);
  const bool merges = scene.to.order == Order::kMerged;
  const uint64_t columns = uint64_t{shape.width} * (merges ? shape.heads : 1);
  const uint64_t matrices = merges ? 1 : shape.heads;
  Address dst_rows[kTransposeSide];
  Address src_rows[kTransposeSide];
  const auto fetch = [&](uint64_t batch, uint64_t matrix, uint64_t first, uint64_t row) {
    call.Fill(turned, 0, {side, side});
    for (uint64_t column = first; column < std::min(first + side, columns);) {
      const uint64_t within = column % shape.width;
      Tile from = scene.from.At(src, shape, batch, matrix + column / shape.width, within).At(row);
      const uint64_t skipped = from.view.address % kBlockBytes / BytesOf(src.type, 1);
      const uint64_t run = std::min({side - skipped, shape.width - within, first + side - column});
      from.view.address -= BytesOf(src.type, skipped);
      for (uint32_t i = 0; i < side; ++i) {
        const bool wanted = i >= skipped && i < skipped + run;
        src_rows[i] = row + i < shape.length ? from.At(i).view.address : spare.address;
        dst_rows[i] = wanted ? turned.At(column - first + i - skipped).view.address
                             : spare.address + kBlockBytes;
      }
      call.TransposeSquare(dst.type, dst_rows, src_rows);
      column += run;
    }
  };
  for (uint64_t index = 0; index < shape.batches * matrices; ++index) {
    for (uint64_t first = 0; first < RoundUp(columns, kFractalSide); first += side) {
      for (uint64_t row = 0; row < shape.length; row += side) {
        fetch(index / matrices, index % matrices, first, row);
        call.Transpose(scene.to.At(dst, shape, index / matrices, index % matrices, first).At(row),
                       turned, {side, std::min<uint64_t>(side, shape.length - row)}, spare);
      }
    }
  }
}

}  // namespace

void Progression(const Caller& caller, const Elements& dst, double first, double step,
                 int64_t count) {
  Call call(caller, {First(dst, std::max<int64_t>(count, 0))}, {});
  if (!call.Require(count >= 0, "needs a count that is not negative")) return;
  const Tile line = OneRow(dst);
  const Extent extent{1, static_cast<uint64_t>(count)};
  call.Count(line, count);
  if (step != 1) call.Apply({Op::kMuls, ScalarOf(dst.type, step)}, line, {line}, extent);
  if (first != 0) call.Apply({Op::kAdds, ScalarOf(dst.type, first)}, line, {line}, extent);
  call.Finish();
}

void BroadcastMatrix(const Caller& caller, const Elements& dst, const Elements& src, Matrix to,
                     Matrix from) {
  const uint64_t count = uint64_t{to.rows} * to.columns;
  const uint64_t given = uint64_t{from.rows} * from.columns;
  Call call(caller, {First(dst, count)}, {First(src, given)});
  if (!call.Require((from.rows == to.rows || from.rows == 1) &&
                        (from.columns == to.columns || from.columns == 1),
                    "needs a source whose every dimension is 1 or the destination's") ||
      count == 0) {
    return;
  }
  if (!call.Require(dst.view.address != src.view.address || from.columns == to.columns,
                    "cannot spread a column in place")) {
    return;
  }
  const bool bytes = BitsOf(dst.type) == 8;
  const DType type = bytes ? DType::kUint8 : dst.type;
  if (given == count) {
    call.Move(OneRow(dst), OneRow(src), {1, count});
  } else if (from.columns == 1) {
    const Extent extent{given, count / given};
    (bytes ? SpreadColumnOfBytes : SpreadColumn)(call, RowsOf(dst, extent.columns).As(type),
                                                 Packed(src).As(type), extent);
  } else if (call.RequireWholeBlocks(type, to.columns)) {
    call.Move(RowsOf(dst, to.columns), OneRow(src), {to.rows, to.columns});
  }
  call.Finish();
}

void PadRows(const Caller& caller, const Elements& dst, const Elements& src, Matrix shape,
             uint32_t left, uint32_t right, int32_t value) {
  const uint64_t rows = shape.rows;
  const uint64_t width = RoundUp(shape.columns, PerBlock(dst.type));
  Call call(caller, {First(dst, rows * width)}, {First(src, rows * shape.columns)});
  const bool aligned = width == shape.columns;
  call.Require(!aligned || left == 0, "pads rows of whole blocks only on the right");
  if (!call.Require(shape.used <= shape.columns && shape.used + left + right <= width &&
                        width - shape.used <= PerBlock(dst.type),
                    "pads only within the last 32-byte block of each row")) {
    return;
  }
  const Tile padded = RowsOf(dst, width);
  if (aligned) {
    call.Move(padded, RowsOf(src, width), {rows, width});
  } else {
    const uint64_t element_bytes = BytesOf(dst.type, 1);
    const uint64_t step =
        std::min(width, call.Room(PerBlock(dst.type) * sizeof(int32_t)) / sizeof(int32_t) /
                            PerBlock(dst.type) * PerBlock(dst.type));
    const Tile offsets = call.Keep(DType::kInt32, 1, step);
    const auto adjust = [&](Op op, double scalar) {
      call.Apply({op, ScalarOf(DType::kInt32, scalar)}, offsets, {offsets}, {1, step});
    };
    for (uint64_t column = 0; column < width; column += step) {
      call.Count(offsets, step);
      adjust(Op::kAdds, static_cast<double>(column) - left);
      adjust(Op::kMaxs, 0);
      adjust(Op::kMins, shape.columns - 1);
      adjust(Op::kMuls, element_bytes);
      for (uint64_t row = 0; row < rows; ++row) {
        call.Gather(padded.At(row, column), src.view, row * shape.columns * element_bytes,
                    offsets.view, std::min(step, width - column));
      }
    }
  }
  call.FillColumns(padded, value, rows, 0, left);
  call.FillColumns(padded, value, rows, left + shape.used, left + shape.used + right);
  call.Finish();
}

void TrimRows(const Caller& caller, const Elements& dst, const Elements& src, Matrix shape) {
  const bool sound = shape.used <= shape.columns;
  Call call(caller, {First(dst, sound ? uint64_t{shape.rows} * shape.used : 0)},
            {First(src, uint64_t{shape.rows} * shape.columns)});
  call.Require(sound && shape.columns - shape.used < PerBlock(src.type),
               "removes less than 32 bytes from each row");
  if (!call.RequireWholeBlocks(src.type, shape.columns)) return;
  call.Compact(OneRow(dst), RowsOf(src, shape.columns), {shape.rows, shape.used});
  call.Finish();
}

void RearrangeHeads(const Caller& caller, const Elements& dst, const Elements& src, Heads shape,
                    uint32_t scene) {
  if (scene < 1 || scene >= kPlainTranspose) {
    const uint64_t count = uint64_t{shape.length} * shape.width;
    Call call(caller, {First(dst, count)}, {First(src, count)});
    call.Require(scene == kPlainTranspose, "lacks this transposeType on dav-2201");
    if (!call.Require(shape.length % kFractalSide == 0 && shape.width % kFractalSide == 0,
                      "needs a height and a width that are multiples of 16")) {
      return;
    }
    call.Transpose(RowsOf(dst, shape.length), RowsOf(src, shape.width), {shape.length, shape.width},
                   {});
    return call.Finish();
  }
  const Scene& layouts = kScenes[scene - 1];
  Call call(caller, {First(dst, layouts.to.Count(shape))}, {First(src, layouts.from.Count(shape))});
  const bool whole_strips = shape.width % kFractalSide == 0;
  if (!call.Require(whole_strips || scene > 2, "needs H / N to be a multiple of 16 to swap axes"))
    return;
  if (!whole_strips) ShiftHeads(call, dst, src, shape, layouts);
  for (uint64_t index = 0; whole_strips && index < uint64_t{shape.batches} * shape.heads; ++index) {
    const uint64_t batch = index / shape.heads;
    const uint64_t head = index % shape.heads;
    for (uint64_t column = 0; column < shape.width; column += kFractalSide) {
      call.Move(layouts.to.At(dst, shape, batch, head, column),
                layouts.from.At(src, shape, batch, head, column), {shape.length, kFractalSide});
    }
  }
  call.Finish();
}

void RearrangeVolumes(const Caller& caller, const Elements& dst, const Elements& src, Volumes shape,
                      bool to_blocks, bool fractal) {
  const uint64_t groups = UnitsFor(shape.channels, kFractalSide);
  const uint64_t plane = RoundUp(shape.pixels, kFractalSide);
  const uint64_t volumes = fractal ? RoundUp(shape.count, kFractalSide) : shape.count;
  const Elements plain =
      First(to_blocks ? src : dst, uint64_t{shape.count} * shape.channels * shape.depth * plane);
  const Elements blocked =
      First(to_blocks ? dst : src, volumes * shape.depth * groups * shape.pixels * kFractalSide);
  Call call(caller, {to_blocks ? blocked : plain}, {to_blocks ? plain : blocked});
  if (call.stopped()) return;
  const View spare = call.KeepSpare();
  if (to_blocks && volumes != shape.count) call.Fill(OneRow(blocked), 0, {1, blocked.count});
  for (uint64_t index = 0; index < shape.count * shape.depth * groups; ++index) {
    const uint64_t group = index % groups;
    const uint64_t slice = index / groups % shape.depth;
    const uint64_t volume = index / groups / shape.depth;
    const uint64_t channel = group * kFractalSide;
    const Tile channels =
        RowsOf(plain, shape.depth * plane).At(volume * shape.channels + channel, slice * plane);
    const Tile pixels =
        fractal ? RowsOf(blocked, volumes * kFractalSide)
                      .At((slice * groups + group) * shape.pixels, volume * kFractalSide)
                : RowsOf(blocked, kFractalSide).At(index * shape.pixels);
    const uint64_t count = std::min<uint64_t>(kFractalSide, shape.channels - channel);
    if (to_blocks) {
      call.Transpose(pixels, channels, {count, shape.pixels}, spare);
    } else {
      call.Transpose(channels, pixels, {shape.pixels, count}, spare);
    }
  }
  call.Finish();
}

}  // namespace ascsim::library
