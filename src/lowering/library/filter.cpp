// Calls that choose elements by a mask.
#include "lowering/library/program.h"

namespace ascsim::library {
namespace {

Condition IsZero(Program& program, const Elements& mask, uint64_t columns) {
  // Only floating point compares, and no conversion turns another value into zero.
  const uint32_t bits = BitsOf(mask.type);
  const DType type = bits == 8 ? DType::kUint8 : bits == 16 ? DType::kInt16 : DType::kInt32;
  const Value value = program.Load(RowsOf(mask, columns).As(type));
  return As(bits == 32 ? DType::kFloat : DType::kHalf, value) == 0;
}

}  // namespace

void SelectByElements(const Caller& caller, const Elements& dst, const Argument& first,
                      const Argument& second, const Elements& mask, Matrix shape,
                      uint32_t mask_columns) {
  const uint64_t count = uint64_t{shape.rows} * shape.columns;
  const Elements& src = first.is_tensor ? first.tensor : second.tensor;
  Call call(caller, {First(dst, count)},
            {First(src, count), First(mask, uint64_t{shape.rows} * mask_columns)});
  call.RequireType(mask, sets::k8Bit | sets::kShorts | sets::kInts);
  call.Require(mask_columns >= shape.columns, "needs a maskLastAxis of at least srcLastAxis");
  if (mask_columns != shape.columns) {
    call.RequireWholeBlocks(dst.type, shape.columns);
    call.RequireWholeBlocks(mask.type, mask_columns);
  }
  if (call.stopped()) return;
  Program program({shape.rows, shape.columns});
  const Condition zero = IsZero(program, mask, mask_columns);
  const Value x = program.Load(RowsOf(src, shape.columns));
  program.Store(RowsOf(dst, shape.columns),
                first.is_tensor ? Where(zero, x, second.value) : Where(zero, first.value, x));
  program.Run(call);
  call.Finish();
}

void DropElements(const Caller& caller, const Elements& dst, const Elements& src,
                  const Elements& mask, Matrix shape, uint32_t mask_columns, uint32_t mode,
                  float keep) {
  // Modes 1 and 2 have a byte for each element, and 3 and 4 a bit. In 0 the shapes tell.
  const bool bits = mode == 0 ? mask_columns < shape.columns : mode > 2;
  Extent extent{shape.rows, shape.columns};
  const uint64_t count = extent.rows * extent.columns;
  const bool dense = uint64_t{mask_columns} * (bits ? 8 : 1) == shape.columns;
  Call call(caller, {First(dst, count)},
            {First(src, count), First(mask, extent.rows * mask_columns)});
  call.Require(mode <= 4, "needs a dropOutMode from 0 to 4");
  call.Require(uint64_t{mask_columns} * (bits ? 8 : 1) >= shape.columns,
               "needs a mask that covers every element of a row");
  if (!dense) call.RequireWholeBlocks(src.type, shape.columns);
  if (!dense && !bits) call.RequireWholeBlocks(mask.type, mask_columns);
  if (!call.Require(keep > 0 && keep <= 1, "needs a keepProb above 0 and at most 1")) return;
  const Tile results = RowsOf(dst, shape.columns);
  Program program(extent);
  const Value scaled = program.Load(RowsOf(src, shape.columns)) * (1.0F / keep);
  program.Store(results, bits ? scaled : Where(IsZero(program, mask, mask_columns), 0, scaled));
  program.Run(call);
  if (dense) extent = {1, count};
  for (uint64_t row = 0; bits && row < extent.rows; ++row) {
    const Tile line = results.At(row);
    call.Select(line, RowsOf(mask, mask_columns).At(row).view, {line}, 0, extent.columns);
  }
  call.Finish();
}

}  // namespace ascsim::library
