// SoftMax and its relatives. All compute in float, and reduce along rows.
#include <algorithm>
#include <cmath>

#include "lowering/library/program.h"

namespace ascsim::library {
namespace {

// A call's operands as tiles, and with the counts that it touches.
class Layout {
 public:
  explicit Layout(const SoftmaxOperands& operands)
      : operands_(operands), extent_{operands.shape.rows, operands.shape.columns} {}

  Extent extent() const { return extent_; }
  Elements Whole(const Elements& matrix) const {
    return First(matrix, extent_.rows * extent_.columns);
  }
  Elements PerRow(const Elements& column) const {
    return First(column, extent_.rows * (operands_.packed ? 1 : PerBlock(column.type)));
  }
  Tile MatrixOf(const Elements& matrix) const {
    if (!operands_.fractal) return RowsOf(matrix, extent_.columns);
    Tile tile = RowsOf(matrix, kFractalSide);
    tile.fractal_bytes = extent_.rows * tile.row_bytes;
    return tile;
  }
  Tile ColumnOf(const Elements& column) const {
    return operands_.packed ? Packed(column) : BlocksOf(column);
  }

  bool Check(Call& call) const {
    const Matrix& shape = operands_.shape;
    call.Require(!operands_.fractal || shape.columns % kFractalSide == 0,
                 "needs a multiple of 16 columns in the NZ format");
    call.RequireWholeBlocks(operands_.src.type, shape.columns);
    return call.Require(shape.used >= 1 && shape.used <= shape.columns,
                        "needs a shape whose oriSrcK is from 1 to srcK");
  }

 private:
  const SoftmaxOperands& operands_;
  Extent extent_;
};

Call BeginSoftmax(const Caller& caller, const SoftmaxOperands& on, const Layout& layout) {
  const auto if_updating = [&](const Elements& column) {
    return on.update ? layout.PerRow(column) : kAbsent;
  };
  return {caller,
          {layout.Whole(on.dst), layout.PerRow(on.sum), layout.PerRow(on.max),
           layout.PerRow(on.mean), if_updating(on.rescale), if_updating(on.own_max)},
          {layout.Whole(on.src), if_updating(on.old_sum), if_updating(on.old_max),
           if_updating(on.old_mean)}};
}

}  // namespace

void Softmax(const Caller& caller, const SoftmaxOperands& operands) {
  const Layout layout(operands);
  Call call = BeginSoftmax(caller, operands, layout);
  if (!layout.Check(call)) return;
  const Function function = caller.function;
  Program program(layout.extent(), operands.shape.used);
  const auto load = [&](const Elements& column) {
    return AsFloat(program.LoadColumn(layout.ColumnOf(column)));
  };
  const auto store = [&](const Elements& column, Value value) {
    if (IsPresent(column)) program.StoreColumn(layout.ColumnOf(column), value);
  };
  const Tile dst = layout.MatrixOf(operands.dst);
  const Value x = AsFloat(program.Load(layout.MatrixOf(operands.src)));
  if (function == Function::kSimpleSoftMax) {
    const Value powers = Exp(x - load(operands.old_max));
    program.Store(dst, powers / load(operands.old_sum));
  } else {
    Value max = RowMax(x);
    Value rescale = max;
    if (operands.update) {
      store(operands.own_max, max);
      const Value old_max = load(operands.old_max);
      max = Max(max, old_max);
      rescale = Exp(old_max - max);
    }
    store(operands.max, max);
    Value result = Exp(x - max);
    Value sum = RowSum(result);
    if (operands.update) {
      const Value carried = rescale * load(operands.old_sum);
      sum = sum + carried;
      store(operands.rescale, function == Function::kSoftmaxFlash ? carried / sum : rescale);
    }
    store(operands.sum, sum);
    if (function != Function::kSoftmaxFlashV2) result = result / sum;
    // The reference gives base 10.
    program.Store(dst, function == Function::kLogSoftMax ? Ln(result) * M_LOG10E : result);
  }
  program.Run(call);
  call.Finish();
}

void SoftmaxGradient(const Caller& caller, const SoftmaxOperands& operands, bool only_sums) {
  const Layout layout(operands);
  Call call(caller, {only_sums ? layout.PerRow(operands.dst) : layout.Whole(operands.dst)},
            {layout.Whole(operands.src), layout.Whole(operands.gradient)});
  if (!layout.Check(call)) return;
  Program program(layout.extent(), operands.shape.used);
  const Value y = AsFloat(program.Load(layout.MatrixOf(operands.src)));
  const Value gradient = AsFloat(program.Load(layout.MatrixOf(operands.gradient)));
  const Value sum = RowSum(gradient * y);
  if (only_sums) {
    program.StoreColumn(layout.ColumnOf(operands.dst), sum);
  } else {
    program.Store(layout.MatrixOf(operands.dst), (gradient - sum) * y);
  }
  program.Run(call);
  call.Finish();
}

void ShiftedSoftmax(const Caller& caller, const SoftmaxOperands& operands, uint32_t round,
                    uint32_t segments, float alpha) {
  constexpr uint64_t kHead = kBlocksPerRepeat * kFloatsPerRepeat;
  const Layout layout(operands);
  Call call = BeginSoftmax(caller, operands, layout);
  const uint64_t columns = operands.shape.columns;
  call.Require(
      columns >= kHead && columns % kFloatsPerRepeat == 0 && operands.shape.used == columns,
      "needs unpadded rows of at least 512 elements, in multiples of 64");
  call.Require(segments == kBlocksPerRepeat, "needs a splitMeanCnt of 8");
  call.RequireType(operands.sum, sets::kF32);
  if (!call.Require(round >= 1 || !operands.update, "needs a loopCnt of at least 1")) return;
  const double weight = alpha / (1.0 - alpha);
  const Extent split{segments, columns / segments};
  const Tile row = call.Keep(DType::kFloat, 1, columns);
  const Tile sums = call.Keep(DType::kFloat, 1, kFloatsPerRepeat).Every(0);
  const Tile means = call.Keep(DType::kFloat, 1, segments);
  const Tile row_mean = call.Keep(DType::kFloat, 1, kFloatsPerBlock);
  for (uint64_t i = 0; i < operands.shape.rows; ++i) {
    // The reference fixes which elements make each segment's mean: the first 512 by position, and
    // the others by their place in a repeat.
    call.Move(row, layout.MatrixOf(operands.src).At(i), {1, columns});
    call.AddBlocks(sums, row, kHead);
    call.Apply(Op::kAdd, sums, {row.At(0, kHead).Every(kRepeatBytes), sums},
               {(columns - kHead) / kFloatsPerRepeat, kFloatsPerRepeat});
    call.AddBlocks(means, sums, kFloatsPerRepeat);
    call.Apply({Op::kMuls, ScalarOf(DType::kFloat, 1.0 / split.columns)}, means, {means},
               {1, segments});
    Program average({1, segments});
    average.StoreColumn(row_mean, RowSum(average.Load(means)) * (1.0 / segments));
    average.Run(call);

    Program shift(split);
    const Tile pieces = row.Every(split.columns * sizeof(float));
    const Value whole = shift.LoadColumn(row_mean.Every(0));
    const Value offset = (whole - shift.LoadColumn(means.Every(sizeof(float)))) * weight;
    shift.Store(pieces, shift.Load(pieces) - offset);
    shift.Run(call);

    Program program({1, columns});
    const auto at = [&](const Elements& column) { return BlocksOf(column).At(i); };
    const Value x = program.Load(row);
    const Value own_mean = program.LoadColumn(row_mean);
    Value mean = own_mean;
    Value max = RowMax(x);
    Value subtracted = max;
    Value rescale = max;
    if (operands.update) {
      const Value old_mean = program.LoadColumn(at(operands.old_mean));
      mean = (own_mean + old_mean * (round - 1.0)) * (1.0 / round);
      const Value moved = (own_mean - mean) * weight;
      const Value old_max = (old_mean - mean) * weight + program.LoadColumn(at(operands.old_max));
      max = Max(max + moved, old_max);
      subtracted = max - moved;
      rescale = Exp(old_max - max);
      program.StoreColumn(at(operands.rescale), rescale);
    }
    const Value powers = Exp(x - subtracted);
    Value sum = RowSum(powers);
    if (operands.update) sum = sum + rescale * program.LoadColumn(at(operands.old_sum));
    program.Store(layout.MatrixOf(operands.dst).At(i), powers);
    program.StoreColumn(at(operands.mean), mean);
    program.StoreColumn(at(operands.max), max);
    program.StoreColumn(at(operands.sum), sum);
    program.Run(call);
  }
  call.Finish();
}

bool ReplaceRows(const Caller& caller, const SoftmaxOperands& operands, uint32_t bits,
                 float value) {
  const Layout layout(operands);
  Call call(caller, {layout.Whole(operands.dst)}, {layout.PerRow(operands.max)});
  call.RequireType(operands.dst, sets::kFloats);
  if (!call.RequireWholeBlocks(operands.dst.type, operands.shape.columns)) return false;
  if (operands.max.type == DType::kHalf) bits &= UINT16_MAX;
  call.Order(Pipe::kV, Pipe::kS);
  bool found = false;
  for (uint64_t row = 0; row < operands.shape.rows; ++row) {
    if (call.Read(layout.ColumnOf(operands.max).At(row)) != bits) continue;
    call.Fill(layout.MatrixOf(operands.dst).At(row), value, {1, operands.shape.columns});
    found = true;
  }
  call.Order(Pipe::kS, Pipe::kV);
  call.Finish();
  return found;
}

}  // namespace ascsim::library
