// Reductions along one axis, and running sums.
#include <algorithm>

#include "lowering/library/formulas.h"

namespace ascsim::library {
namespace {

struct Reduction {
  ReduceType kind;
  Op op;
};

// Any and All see only 0 and 1.
Reduction ReductionOf(Function function) {
  switch (function) {
    case Function::kReduceAny:
    case Function::kReduceMax:
      return {ReduceType::MAX, Op::kMax};
    case Function::kReduceAll:
    case Function::kReduceMin:
      return {ReduceType::MIN, Op::kMin};
    case Function::kReduceProd:
      return {ReduceType::SUM, Op::kMul};
    default:
      return {ReduceType::SUM, Op::kAdd};
  }
}

void ReduceColumns(Call& call, Op op, const Tile& dst, const Tile& src, Extent extent) {
  call.Move(dst, src, {1, extent.columns});
  if (dst.type != DType::kUint8) {
    const Tile results = dst.Every(0);
    return call.Apply(op, results, {src.At(1), results}, {extent.rows - 1, extent.columns});
  }
  const Tile pairs = dst.As(DType::kUint16);
  for (uint64_t row = 1; row < extent.rows; ++row) {
    call.Apply(op == Op::kMax ? Op::kOr : Op::kAnd, pairs, {src.At(row).As(DType::kUint16), pairs},
               {1, UnitsFor(extent.columns, 2)});
  }
}

void ReduceRows(Call& call, ReduceType kind, const Tile& dst, const Tile& src, Extent extent) {
  const uint64_t row_bytes = Unit::ReduceWorkBytes(src.type, extent.columns);
  if (row_bytes == 0 || call.may_spoil_source()) return call.Reduce(kind, dst, src, extent, src);
  const uint64_t step = std::min(extent.rows, call.Room(row_bytes) / row_bytes);
  const Tile work{call.Borrow(step * row_bytes), src.type, row_bytes};
  for (uint64_t row = 0; row < extent.rows; row += step) {
    call.Reduce(kind, dst.At(row), src.At(row), {std::min(step, extent.rows - row), extent.columns},
                work);
  }
}

// The chip reduces no bytes, so a block of results at a time goes by way of half.
void ReduceRowsOfBytes(Call& call, Reduction reduction, const Tile& dst, const Tile& src,
                       Extent extent) {
  constexpr uint64_t kLanes = PerRepeat(DType::kHalf);
  const Tile results = call.Keep(DType::kHalf, 1, kBlockBytes).Every(sizeof(half));
  const Tile piece = call.Keep(DType::kHalf, 1, kLanes);
  const Tile folded = call.Keep(DType::kHalf, 1, kLanes);
  for (uint64_t first = 0; first < extent.rows; first += kBlockBytes) {
    const uint64_t rows = std::min<uint64_t>(kBlockBytes, extent.rows - first);
    for (uint64_t row = 0; row < rows; ++row) {
      for (uint64_t column = 0; column < extent.columns; column += kLanes) {
        const Extent line{1, std::min(kLanes, extent.columns - column)};
        call.Move(column == 0 ? folded : piece, src.At(first + row, column), line);
        if (column != 0) call.Apply(reduction.op, folded, {folded, piece}, line);
      }
      call.Reduce(reduction.kind, results.At(row), folded, {1, std::min(kLanes, extent.columns)},
                  folded);
    }
    call.Move(dst.At(first), results, {1, rows});
  }
}

// The chip has no product either. Each row is folded to a block, and a square of such blocks is
// transposed and folded again.
void MultiplyRows(Call& call, const Tile& dst, const Tile& src, Extent extent) {
  constexpr uint64_t kSide = kFloatsPerBlock;
  const Tile folded = call.Keep(DType::kFloat, kSide, kSide);
  const Tile turned = call.Keep(DType::kFloat, kSide, kSide);
  const uint64_t whole = extent.columns / kSide;
  for (uint64_t first = 0; first < extent.rows; first += kSide) {
    const uint64_t rows = std::min(kSide, extent.rows - first);
    call.Fill(folded, 1, {kSide, kSide});
    for (uint64_t row = 0; row < rows; ++row) {
      const Tile products = folded.At(row).Every(0);
      call.Apply(Op::kMul, products, {src.At(first + row).Every(kBlockBytes), products},
                 {whole, kSide});
    }
    call.Apply(Op::kMul, folded, {src.At(first, whole * kSide), folded},
               {rows, extent.columns % kSide});
    call.Transpose(turned, folded, {kSide, kSide}, {});
    ReduceColumns(call, Op::kMul, dst.At(first), turned, {kSide, rows});
  }
}

void AddUpColumns(Call& call, const Tile& dst, const Tile& src, Extent extent) {
  if (src.type == DType::kFloat) {
    call.Move(dst, src, {1, extent.columns});
    for (uint64_t row = 1; row < extent.rows; ++row)
      call.Apply(Op::kAdd, dst.At(row), {src.At(row), dst.At(row - 1)}, {1, extent.columns});
    return;
  }
  constexpr uint64_t kUnitBytes = 2 * kFractalSide * sizeof(float);
  const uint64_t width =
      std::min(extent.columns, call.Room(kUnitBytes) / kUnitBytes * kFractalSide);
  const Tile sums = call.Keep(DType::kFloat, 1, width);
  const Tile terms = call.Keep(DType::kFloat, 1, width);
  for (uint64_t column = 0; column < extent.columns; column += width) {
    const Extent line{1, std::min(width, extent.columns - column)};
    for (uint64_t row = 0; row < extent.rows; ++row) {
      call.Move(row == 0 ? sums : terms, src.At(row, column), line);
      if (row != 0) call.Apply(Op::kAdd, sums, {sums, terms}, line);
      call.Move(dst.At(row, column), sums, line);
    }
  }
}

// Transposes a block's worth of columns at a time, so that each sum runs across lanes.
void AddUpRows(Call& call, const Tile& dst, const Tile& src, Extent extent) {
  const uint64_t side = PerBlock(src.type);
  const View spare = call.KeepSpare();
  const uint64_t square_bytes = side * (kBlockBytes + 2 * sizeof(float));
  const uint64_t height =
      std::min(RoundUp(extent.rows, side), call.Room(square_bytes) / square_bytes * side);
  const Tile turned = call.Keep(src.type, side, height);
  const Tile sums = call.Keep(DType::kFloat, 1, height);
  const Tile terms = call.Keep(DType::kFloat, 1, height);
  for (uint64_t row = 0; row < extent.rows; row += height) {
    const Extent line{1, std::min(height, extent.rows - row)};
    for (uint64_t column = 0; column < extent.columns; column += side) {
      call.Transpose(turned, src.At(row, column), {line.columns, side}, spare);
      for (uint64_t i = 0; i < side; ++i) {
        call.Move(column + i == 0 ? sums : terms, turned.At(i), line);
        if (column + i != 0) call.Apply(Op::kAdd, sums, {sums, terms}, line);
        call.Move(turned.At(i), sums, line);
      }
      call.Transpose(dst.At(row, column), turned, {side, line.columns}, spare);
    }
  }
}

}  // namespace

void ReduceAxis(const Caller& caller, const Elements& dst, const Elements& src, Matrix shape,
                bool along_rows, bool in_float) {
  const Extent extent{shape.rows, shape.used};
  const uint64_t count = along_rows ? extent.rows : extent.columns;
  const bool empty = shape.rows == 0 || shape.used == 0;
  Call call(caller, {First(dst, count)},
            {First(src, empty ? 0 : (extent.rows - 1) * shape.columns + shape.used)});
  call.Require(!empty && shape.used <= shape.columns,
               "needs at least one row, and from 1 element to the padded length in each");
  if (shape.rows > 1) call.RequireWholeBlocks(src.type, shape.columns);
  if (call.stopped()) return;
  const Reduction reduction = ReductionOf(caller.function);
  const bool averages =
      caller.function == Function::kMean || caller.function == Function::kReduceMean;
  const double share = 1.0 / (along_rows ? extent.columns : extent.rows);
  const Tile results = Packed(dst);
  const Tile source = RowsOf(src, RoundUp(shape.columns, PerBlock(src.type)));
  if (in_float && src.type != DType::kFloat) {
    Program program(extent);
    program.StoreColumn(results, RowSum(AsFloat(program.Load(source))) * share);
    program.Run(call);
    return call.Finish();
  }
  if (!along_rows) {
    ReduceColumns(call, reduction.op, results, source, extent);
  } else if (reduction.op == Op::kMul) {
    MultiplyRows(call, results, source, extent);
  } else if (src.type == DType::kUint8) {
    ReduceRowsOfBytes(call, reduction, results, source, extent);
  } else {
    ReduceRows(call, reduction.kind, results, source, extent);
  }
  if (averages) call.Apply({Op::kMuls, ScalarOf(dst.type, share)}, results, {results}, {1, count});
  call.Finish();
}

void SumOfXor(const Caller& caller, const Elements& dst, const Elements& first,
              const Elements& second, uint32_t count) {
  Call call(caller, {First(dst, 1)}, {First(first, count), First(second, count)});
  if (call.stopped()) return;
  const Tile sum = call.Keep(DType::kFloat, 1, kFloatsPerBlock);
  call.Fill(sum, 0, {1, kFloatsPerBlock});
  Program program({1, count});
  const Value a = program.Load(RowsOf(first, count));
  const Value b = program.Load(RowsOf(second, count));
  program.AccumulateAll(sum, AsFloat(Evaluate(Function::kXor, a, b, 0)));
  program.Run(call);
  call.Move(OneRow(dst), sum, {1, 1});
  call.Finish();
}

void AddUp(const Caller& caller, const Elements& dst, const Elements& last_row, const Elements& src,
           Matrix shape, bool along_rows) {
  const Extent extent{shape.rows, shape.columns};
  const uint64_t count = extent.rows * extent.columns;
  Call call(caller, {First(dst, count), First(last_row, shape.columns)}, {First(src, count)});
  call.Require(count != 0, "needs an outter and an inner above 0");
  if (!call.RequireWholeBlocks(src.type, shape.columns)) return;
  const Tile sums = RowsOf(dst, shape.columns);
  (along_rows ? AddUpRows : AddUpColumns)(call, sums, RowsOf(src, shape.columns), extent);
  if (IsPresent(last_row))
    call.Move(OneRow(last_row), sums.At(extent.rows - 1), {1, shape.columns});
  call.Finish();
}

}  // namespace ascsim::library
