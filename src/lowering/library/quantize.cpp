// Conversions between integers and floating point, with a scale.
#include "lowering/library/program.h"

namespace ascsim::library {
namespace {

Elements TensorOf(const Argument& argument, uint64_t count) {
  return argument.is_tensor ? First(argument.tensor, count) : kAbsent;
}

}  // namespace

// The reference computes in half, whatever the source's type.
void Quantize(const Caller& caller, const Elements& dst, const Elements& src, const Argument& scale,
              const Argument& offset, uint32_t count) {
  const uint32_t columns = scale.is_tensor ? scale.tensor.count : count;
  Call call(caller, {First(dst, count)},
            {First(src, count), TensorOf(scale, columns), TensorOf(offset, columns)});
  if (scale.is_tensor) {
    call.Require(columns != 0 && columns % kBlockBytes == 0 && count % columns == 0,
                 "needs a number of scales that is a multiple of 32, and divides the count");
    call.Require(!offset.is_tensor || offset.tensor.count == columns,
                 "needs as many offsets as scales");
  }
  if (call.stopped() || count == 0) return;
  Program program({count / columns, columns});
  const auto load = [&](const Argument& factors) {
    return As(DType::kHalf, program.Load(OneRow(factors.tensor)));
  };
  Value x = As(DType::kHalf, program.Load(RowsOf(src, columns)));
  x = scale.is_tensor ? x * load(scale) : x * scale.value;
  x = offset.is_tensor ? x + load(offset) : x + offset.value;
  program.Store(RowsOf(dst, columns), x);
  program.Run(call);
  call.Finish();
}

void Dequantize(const Caller& caller, const Elements& dst, const Elements& src,
                const Argument& scale, Matrix shape, bool may_fold) {
  if (may_fold && shape.rows == 1 && shape.used != 0 && shape.used % PerBlock(dst.type) == 0 &&
      shape.columns % shape.used == 0) {
    shape = {shape.columns / shape.used, shape.used, shape.used};
  }
  const uint64_t dst_columns = RoundUp(shape.columns, PerBlock(dst.type));
  const auto reach = [&](uint64_t columns) {
    return shape.rows == 0 ? 0 : (shape.rows - 1) * columns + shape.used;
  };
  Call call(caller, {First(dst, reach(dst_columns))},
            {First(src, reach(shape.columns)), TensorOf(scale, shape.used)});
  const bool paired = scale.tensor.type == DType::kUint64;
  call.RequireType(scale.tensor, sets::kF32 | sets::kBf16 | (scale.is_tensor ? sets::kU64 : 0));
  call.RequireType(dst, paired ? sets::kF16 : sets::kF32 | sets::kBf16);
  call.RequireWholeBlocks(src.type, shape.columns);
  if (!call.Require(shape.used >= 1 && shape.used <= shape.columns, "needs 1 <= calCount <= n"))
    return;
  Tile scales = OneRow(scale.tensor);
  if (paired) {
    // The low word of each holds a float.
    const Tile words = scales.As(DType::kFloat);
    scales = call.Keep(DType::kFloat, 1, shape.used).Every(0);
    call.Compact(scales, words, {1, uint64_t{2} * shape.used}, Unit::kKeepEven);
  }
  Program program({shape.rows, shape.used});
  const Value x = AsFloat(program.Load(RowsOf(src, shape.columns)));
  program.Store(RowsOf(dst, dst_columns),
                scale.is_tensor ? x * AsFloat(program.Load(scales)) : x * scale.value);
  program.Run(call);
  call.Finish();
}

void Antiquantize(const Caller& caller, const Elements& dst, const Elements& src,
                  const Argument& scale, const Argument& offset, Matrix groups, uint32_t k,
                  bool transposed) {
  const uint64_t factors = uint64_t{groups.rows} * groups.columns;
  const uint64_t along_k = transposed ? groups.columns : groups.rows;
  const uint64_t count =
      scale.is_tensor ? uint64_t{k} * (transposed ? groups.rows : groups.columns) : src.count;
  Call call(caller, {First(dst, count)},
            {First(src, count), TensorOf(scale, factors), TensorOf(offset, factors)});
  call.RequireType(dst, sets::kF16 | sets::kBf16);
  call.Require(!scale.is_tensor || (factors != 0 && k != 0 && k % along_k == 0),
               "needs the shape of its scales, with a number of groups that divides k");
  if (call.stopped()) return;
  // Transposed, each run that shares a scale is a row. Otherwise each group is a matrix.
  const uint64_t parts = scale.is_tensor && !transposed ? along_k : 1;
  Extent extent{1, count};
  if (scale.is_tensor)
    extent = transposed ? Extent{factors, k / along_k} : Extent{k / along_k, groups.columns};
  if (!call.RequireWholeBlocks(src.type, extent.columns)) return;
  const DType type = dst.type == DType::kHalf ? DType::kHalf : DType::kFloat;
  for (uint64_t part = 0; part < parts; ++part) {
    Program program(extent);
    const auto load = [&](const Argument& factor) {
      const Elements& tensor = factor.tensor;
      return As(type, transposed ? program.LoadColumn(Packed(tensor))
                                 : program.Load(RowsOf(tensor, extent.columns).At(part).Every(0)));
    };
    Value x = As(type, program.Load(RowsOf(src, extent.columns).At(part * extent.rows)));
    if (offset.is_tensor) x = x + load(offset);
    if (offset.value != 0) x = x + offset.value;
    x = scale.is_tensor ? x * load(scale) : x * scale.value;
    program.Store(RowsOf(dst, extent.columns).At(part * extent.rows), x);
    program.Run(call);
  }
  call.Finish();
}

}  // namespace ascsim::library
