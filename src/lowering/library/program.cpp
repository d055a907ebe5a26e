#include "lowering/library/program.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace ascsim::library {
namespace {

constexpr uint32_t kHalvesPerRepeat = kRepeatBytes / sizeof(half);

uint64_t BitBytes(uint64_t columns) { return WholeBlocks(UnitsFor(columns, 8)); }

// The largest n from 1 to `most` that `fits`, or 1.
template <typename Fits>
uint64_t LargestThat(uint64_t most, Fits fits) {
  if (fits(most)) return most;
  uint64_t low = 1;
  while (low + 1 < most) {
    const uint64_t middle = (low + most) / 2;
    (fits(middle) ? low : most) = middle;
  }
  return low;
}

uint64_t RoundDownIfLonger(uint64_t value, uint64_t unit) {
  return value > unit ? value / unit * unit : value;
}

}  // namespace

// The part of the matrices that is being computed, and where its values are.
struct Program::Piece {
  uint64_t row;
  uint64_t column;
  Extent extent;
  View slots[kForms];
  uint64_t slot_bytes[kForms];
  View work;  // Of reductions: some bytes for each row, and then one float for each.
};

DType Value::type() const { return program->TypeOf(*this); }

Value Program::Add(Kind kind, Operation operation, DType type,
                   std::initializer_list<Value> sources) {
  // Formulas are fixed, so the tests would meet this.
  if (step_count_ == kMostSteps) std::abort();
  Step& step = steps_[step_count_];
  step = {kind,         kColumn,          type, false, false, operation.mode,
          operation.op, operation.scalar, {},   0,     kNone, kNone};
  for (const Value& source : sources) {
    step.sources[step.source_count++] = static_cast<int16_t>(source.step);
    step.per_row = step.per_row || steps_[source.step].per_row;
    if (steps_[source.step].form != kColumn) step.form = kMatrix;
  }
  return {this, step_count_++};
}

Value Program::AddTile(Kind kind, const Tile& tile, std::initializer_list<Value> sources) {
  if (tile_count_ == kMostTiles) std::abort();
  const Value value = Add(kind, Op::kCopy, tile.type, sources);
  steps_[value.step].tile = static_cast<int8_t>(tile_count_);
  if (kind != Kind::kAccumulate) steps_[value.step].per_row = tile.row_bytes != 0;
  tiles_[tile_count_++] = tile;
  return value;
}

Value Program::Load(const Tile& tile) {
  const Value value = AddTile(Kind::kLoad, tile, {});
  steps_[value.step].form = kMatrix;
  // Only plain operations can read the NZ format.
  return tile.fractal_bytes != 0 && tile.type == DType::kFloat
             ? Apply(Op::kCopy, tile.type, {value})
             : value;
}

Value Program::LoadColumn(const Tile& tile) {
  const Value value = AddTile(Kind::kLoad, tile, {});
  return tile.row_bytes % kBlockBytes == 0 ? value
                                           : Add(Kind::kSpread, Op::kBrcb, tile.type, {value});
}

void Program::Store(const Tile& tile, Value value) {
  steps_[AddTile(Kind::kStore, tile, {As(tile.type, value)}).step].form = kMatrix;
}

void Program::StoreColumn(const Tile& tile, Value column) {
  AddTile(tile.row_bytes % kBlockBytes == 0 ? Kind::kStore : Kind::kPack, tile,
          {As(tile.type, column)});
}

void Program::Accumulate(const Tile& sums, Value value) {
  steps_[AddTile(Kind::kAccumulate, sums.Every(0), {value}).step].per_row = true;
}

void Program::AccumulateAll(const Tile& sum, Value value) {
  const bool needed_whole_rows = needs_whole_rows_;
  Accumulate(sum, RowSum(value));
  needs_whole_rows_ = needed_whole_rows;
}

Value Program::Apply(Operation operation, DType type, std::initializer_list<Value> sources) {
  return Add(Kind::kApply, operation, type, sources);
}

Value Program::Constant(double value, DType type) {
  const Value constant = Apply({Op::kDuplicate, ScalarOf(type, value)}, type, {});
  steps_[constant.step].form = kMatrix;
  steps_[constant.step].per_row = true;
  return constant;
}

Value Program::ConstantLike(double value, Value other) {
  const Value constant = Constant(value, other.type());
  steps_[constant.step].form = steps_[other.step].form;
  steps_[constant.step].per_row = steps_[other.step].per_row;
  return constant;
}

Value Program::Compare(Operation operation, std::initializer_list<Value> sources) {
  const Value bits = Add(Kind::kCompare, operation, DType::kUint8, sources);
  steps_[bits.step].form = kBits;
  return bits;
}

Value Program::Select(Value bits, std::initializer_list<Value> sources, uint64_t scalar) {
  const Value value = Add(Kind::kSelect, {Op::kSelect, scalar}, sources.begin()->type(), sources);
  Step& step = steps_[value.step];
  step.sources[step.source_count++] = static_cast<int16_t>(bits.step);
  return value;
}

Value Program::Reduce(ReduceType kind, Value matrix) {
  const Value column = Add(Kind::kReduce, {Op::kReduceRepeat, 0, static_cast<uint8_t>(kind)},
                           DType::kFloat, {matrix});
  steps_[column.step].form = kColumn;
  reduces_ = needs_whole_rows_ = true;
  return column;
}

Extent Program::ExtentOf(const Step& step, Extent piece) const {
  return {step.per_row ? piece.rows : 1,
          step.form == kColumn ? PerBlock(step.type) : piece.columns};
}

// The last step that reads a source which shares bytes with the tile of `store`.
int Program::LastReadOf(const Step& store) const {
  const Tile& result = tiles_[store.tile];
  const Address end = result.view.address + result.Reach(ExtentOf(store, extent_));
  for (int index = step_count_ - 1; index >= 0; --index) {
    for (int i = 0; i < steps_[index].source_count; ++i) {
      const Step& load = steps_[steps_[index].sources[i]];
      if (load.kind != Kind::kLoad) continue;
      const Tile& source = tiles_[load.tile];
      if (source.view.address < end &&
          result.view.address < source.view.address + source.Reach(ExtentOf(load, extent_))) {
        return index;
      }
    }
  }
  return 0;
}

// Goes backwards, so that a value gets its place at its last use and frees it where it is made. A
// result's tile holds its own value, and before that whatever else fits.
void Program::Allocate() {
  if (allocated_) return;
  allocated_ = true;
  uint32_t busy[kForms] = {};
  int free_from[kMostTiles];  // The first step that may write to a tile, if it is free.
  std::fill_n(free_from, kMostTiles, kMostSteps);
  int safe_from[kMostTiles] = {};

  const auto fits = [&](int index, int tile) {
    const Step& step = steps_[index];
    return step.form == kMatrix && step.per_row && step.type == tiles_[tile].type &&
           index >= free_from[tile];
  };
  const auto place = [&](int index) {
    Step& step = steps_[index];
    if (std::exchange(step.needed, true) || step.kind == Kind::kLoad) return;
    for (int tile = 0; tile < tile_count_; ++tile) {
      if (!fits(index, tile)) continue;
      step.tile = static_cast<int8_t>(tile);
      free_from[tile] = kMostSteps;
      return;
    }
    step.slot = static_cast<int8_t>(__builtin_ctz(~busy[step.form]));
    busy[step.form] |= 1U << step.slot;
    slots_[step.form] = std::max(slots_[step.form], step.slot + 1);
    if (step.form == kMatrix) slot_bits_ = std::max(slot_bits_, BitsOf(step.type));
  };

  for (int index = step_count_ - 1; index >= 0; --index) {
    Step& step = steps_[index];
    if (step.kind == Kind::kStore && step.form == kMatrix && tiles_[step.tile].fractal_bytes == 0) {
      Step& value = steps_[step.sources[0]];
      free_from[step.tile] = safe_from[step.tile] = LastReadOf(step);
      const bool direct =
          !value.needed && value.kind != Kind::kLoad && fits(step.sources[0], step.tile);
      free_from[step.tile] = kMostSteps;
      if (direct) {
        value.needed = true;
        value.tile = step.tile;
        continue;
      }
    }
    const bool has_value = step.kind < Kind::kStore;
    if (has_value && (!step.needed || step.kind == Kind::kLoad)) continue;
    step.needed = true;
    // An operation may write over a source only if their elements have one width.
    for (int i = 0; i < step.source_count; ++i) {
      const bool apart = step.kind == Kind::kSpread || steps_[step.sources[i]].type != step.type ||
                         steps_[step.sources[i]].per_row != step.per_row;
      if (apart) place(step.sources[i]);
    }
    if (has_value && step.tile != kNone) free_from[step.tile] = safe_from[step.tile];
    if (has_value && step.slot != kNone) busy[step.form] &= ~(1U << step.slot);
    for (int i = 0; i < step.source_count; ++i) place(step.sources[i]);
  }
}

// Rows that lie end to end and are treated alike are one long row.
void Program::Flatten() {
  const auto is_dense = [&](const Tile& tile) { return tile.IsDense(extent_.columns); };
  const auto is_column = [](const Step& step) { return step.form == kColumn; };
  if (!std::all_of(tiles_, tiles_ + tile_count_, is_dense) ||
      std::any_of(steps_, steps_ + step_count_, is_column)) {
    return;
  }
  used_ = extent_.rows * extent_.columns;
  extent_ = {1, used_};
}

uint64_t Program::WorkBytes(uint64_t columns) const {
  const uint64_t partials = Unit::ReduceWorkBytes(DType::kFloat, std::min(columns, used_));
  return folds_ && partials != 0 ? kRepeatBytes : partials;
}

uint64_t Program::ScratchFor(Extent piece) {
  Allocate();
  uint64_t per_row = slots_[kMatrix] * WholeBlocks(piece.columns * slot_bits_ / 8) +
                     slots_[kColumn] * kBlockBytes + slots_[kBits] * BitBytes(piece.columns);
  if (!reduces_) return piece.rows * per_row;
  per_row += WorkBytes(piece.columns);
  return piece.rows * per_row + WholeBlocks(piece.rows * sizeof(float));
}

Extent Program::ChoosePiece(Call& call) {
  if (ScratchFor(extent_) == 0) return extent_;
  uint64_t unit = kFloatsPerBlock;
  for (int i = 0; i < tile_count_; ++i) {
    unit = std::max<uint64_t>(unit, PerBlock(tiles_[i].type));
    if (tiles_[i].fractal_bytes != 0) unit = std::max<uint64_t>(unit, kFractalSide);
  }
  const uint64_t narrowest = needs_whole_rows_ ? extent_.columns : std::min(unit, extent_.columns);
  const uint64_t folded = ScratchFor({1, narrowest});
  folds_ = false;
  const uint64_t room = call.Room(std::min(folded, ScratchFor({1, narrowest})));
  folds_ = folded <= room;
  if (ScratchFor({1, extent_.columns}) > room) {
    const uint64_t units = LargestThat(UnitsFor(extent_.columns, unit), [&](uint64_t count) {
      return ScratchFor({1, count * unit}) <= room;
    });
    return {1,
            RoundDownIfLonger(RoundDownIfLonger(units * unit, kHalvesPerRepeat), kFloatsPerRepeat)};
  }
  // Comparisons number their bits along one row.
  const uint64_t rows = LargestThat(slots_[kBits] != 0 ? 1 : extent_.rows, [&](uint64_t count) {
    return ScratchFor({count, extent_.columns}) <= room;
  });
  return {rows == extent_.rows ? rows : RoundDownIfLonger(rows, kBlocksPerRepeat), extent_.columns};
}

Tile Program::PlaceOf(const Step& step, const Piece& piece) const {
  if (step.tile != kNone)
    return tiles_[step.tile].At(piece.row, step.form == kMatrix ? piece.column : 0);
  const uint64_t row_bytes = WholeBlocks(BytesOf(step.type, ExtentOf(step, piece.extent).columns));
  return {piece.slots[step.form].Advanced(step.slot * piece.slot_bytes[step.form]), step.type,
          step.per_row ? row_bytes : 0};
}

void Program::RunReduction(Call& call, const Step& step, const Piece& piece) const {
  const auto kind = static_cast<ReduceType>(step.mode);
  const uint64_t rows = piece.extent.rows;
  uint64_t columns = std::min(piece.extent.columns, used_ - piece.column);
  const Tile work{piece.work, DType::kFloat, WorkBytes(piece.extent.columns)};
  const Tile results = work.At(rows).Every(sizeof(float));
  Tile source = PlaceOf(steps_[step.sources[0]], piece);
  // A lane-wise operation is seven times as fast as a reduction.
  if (folds_ && columns > kFloatsPerRepeat) {
    const Op op = kind == ReduceType::SUM   ? Op::kAdd
                  : kind == ReduceType::MAX ? Op::kMax
                                            : Op::kMin;
    const uint64_t whole = columns / kFloatsPerRepeat;
    call.Move(work, source, {rows, kFloatsPerRepeat});
    for (uint64_t i = 0; i < std::min(rows, whole - 1); ++i) {
      if (rows < whole - 1) {
        const Tile sums = work.At(i).Every(0);
        call.Apply(op, sums, {source.At(i, kFloatsPerRepeat).Every(kRepeatBytes), sums},
                   {whole - 1, kFloatsPerRepeat});
      } else {
        call.Apply(op, work, {source.At(0, (i + 1) * kFloatsPerRepeat), work},
                   {rows, kFloatsPerRepeat});
      }
    }
    call.Apply(op, work, {source.At(0, whole * kFloatsPerRepeat), work},
               {rows, columns % kFloatsPerRepeat});
    source = work;
    columns = kFloatsPerRepeat;
  }
  call.Reduce(kind, results, source, {rows, columns}, work);
  call.Spread(PlaceOf(step, piece), results, rows);
}

void Program::RunStep(Call& call, const Step& step, const Piece& piece) const {
  if (step.kind == Kind::kReduce) return RunReduction(call, step, piece);
  const Tile dst = PlaceOf(step, piece);
  const Extent extent = ExtentOf(step, piece.extent);
  const auto source = [&](int i) {
    const Step& from = steps_[step.sources[i]];
    const Tile tile = PlaceOf(from, piece);
    return from.form == kColumn && (step.form != kColumn || from.type != step.type) ? tile.Spread()
                                                                                    : tile;
  };
  const Operation operation{step.op, step.scalar, step.mode};
  const int count = step.source_count;
  switch (step.kind) {
    case Kind::kSpread:
      return call.Spread(dst, source(0), extent.rows);
    case Kind::kApply:
    case Kind::kStore:
      if (count == 0) return call.Apply(operation, dst, {}, extent);
      if (step.op == Op::kCopy) return call.Move(dst, source(0), extent);
      // Shifts see a float as its bits.
      if (step.type == DType::kFloat && (step.op == Op::kShiftLeft || step.op == Op::kShiftRight))
        return call.Apply(operation, dst.As(DType::kUint32), {source(0).As(DType::kUint32)},
                          extent);
      if (count == 1) return call.Apply(operation, dst, {source(0)}, extent);
      return call.Apply(operation, dst, {source(0), source(1)}, extent);
    case Kind::kCompare:
      if (count == 1) return call.Compare(operation, dst.view, {source(0)}, extent.columns);
      return call.Compare(operation, dst.view, {source(0), source(1)}, extent.columns);
    case Kind::kSelect:
      if (count == 2)
        return call.Select(dst, source(1).view, {source(0)}, step.scalar, extent.columns);
      return call.Select(dst, source(2).view, {source(0), source(1)}, 0, extent.columns);
    case Kind::kPack:
      return call.Reduce(ReduceType::SUM, dst, source(0), {extent.rows, 1}, dst);
    case Kind::kAccumulate:
      return call.Apply(Op::kAdd, dst, {source(0), dst}, extent);
    case Kind::kLoad:
    case Kind::kReduce:
      return;
  }
}

void Program::Run(Call& call) {
  if (extent_.rows == 0 || extent_.columns == 0 || call.stopped()) return;
  Flatten();
  const Extent most = ChoosePiece(call);
  Piece piece{};
  piece.slot_bytes[kMatrix] = most.rows * WholeBlocks(most.columns * slot_bits_ / 8);
  piece.slot_bytes[kColumn] = most.rows * kBlockBytes;
  piece.slot_bytes[kBits] = BitBytes(most.columns);
  piece.work = call.Borrow(ScratchFor(most));
  for (int form = 0; form < kForms; ++form) {
    piece.slots[form] = piece.work;
    piece.work = piece.work.Advanced(slots_[form] * piece.slot_bytes[form]);
  }
  for (piece.row = 0; piece.row < extent_.rows && !call.stopped(); piece.row += most.rows) {
    for (piece.column = 0; piece.column < extent_.columns; piece.column += most.columns) {
      piece.extent = {std::min(most.rows, extent_.rows - piece.row),
                      std::min(most.columns, extent_.columns - piece.column)};
      for (int index = 0; index < step_count_; ++index) {
        if (steps_[index].needed) RunStep(call, steps_[index], piece);
      }
    }
  }
}

Value Unary(Op op, Value a) { return a.program->Apply(op, a.type(), {a}); }
Value Binary(Op op, Value a, Value b) { return a.program->Apply(op, a.type(), {a, b}); }
Value WithScalar(Op op, Value a, double b) {
  return a.program->Apply({op, ScalarOf(a.type(), b)}, a.type(), {a});
}

Value operator+(Value a, Value b) { return Binary(Op::kAdd, a, b); }
Value operator-(Value a, Value b) { return Binary(Op::kSub, a, b); }
Value operator*(Value a, Value b) { return Binary(Op::kMul, a, b); }
Value operator/(Value a, Value b) { return Binary(Op::kDiv, a, b); }
Value operator+(Value a, double b) { return WithScalar(Op::kAdds, a, b); }
Value operator*(Value a, double b) { return WithScalar(Op::kMuls, a, b); }
// The chip's Reciprocal is coarse, so this divides.
Value operator/(double a, Value b) { return b.program->ConstantLike(a, b) / b; }

Value Rounded(Value a, RoundMode mode) {
  return a.program->Apply({Op::kCast, 0, static_cast<uint8_t>(mode)}, DType::kFloat, {a});
}

Value As(DType type, Value a) {
  const DType from = a.type();
  if (from == type) return a;
  if (std::min(BitsOf(from), BitsOf(type)) <= 8 && from != DType::kHalf && type != DType::kHalf)
    return As(type, As(DType::kHalf, a));
  if ((from == DType::kBfloat16 || type == DType::kBfloat16) && from != DType::kFloat &&
      type != DType::kFloat) {
    return As(type, AsFloat(a));
  }
  return a.program->Apply(CastBetween(from, type), type, {a});
}

Condition Is(Value a, CMPMODE mode, Value b) {
  return {a.program->Compare({Op::kCompare, 0, static_cast<uint8_t>(mode)}, {a, b})};
}

Condition Is(Value a, CMPMODE mode, double b) {
  return {
      a.program->Compare({Op::kCompares, ScalarOf(a.type(), b), static_cast<uint8_t>(mode)}, {a})};
}

Value Where(Condition condition, Value then, Value otherwise) {
  return then.program->Select(condition.bits, {then, otherwise}, 0);
}

Value Where(Condition condition, Value then, double otherwise) {
  return then.program->Select(condition.bits, {then}, ScalarOf(then.type(), otherwise));
}

Value Where(Condition condition, double then, Value otherwise) {
  return Where(condition, otherwise.program->Constant(then, otherwise.type()), otherwise);
}

}  // namespace ascsim::library
