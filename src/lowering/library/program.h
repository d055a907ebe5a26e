// A formula over matrices, written once with operators and then run piece by piece in whatever
// scratch the call has. Each operator becomes one vector operation.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "lowering/library/call.h"

namespace ascsim::library {

class Program;

// A matrix, a row that stands for every row, or a column that stands for every column.
struct Value {
  Program* program;
  int step;

  DType type() const;
};

// One bit for each element.
struct Condition {
  Value bits;
};

class Program {
 public:
  // Reductions count only the first `used` columns.
  Program(Extent extent, uint64_t used) : extent_(extent), used_(used) {}
  explicit Program(Extent extent) : Program(extent, extent.columns) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  Value Load(const Tile& tile);
  // A column, from a tile that has a block or an element for each row.
  Value LoadColumn(const Tile& tile);
  // These convert to the tile's type.
  void Store(const Tile& tile, Value value);
  void StoreColumn(const Tile& tile, Value column);
  // Adds every row of `value` to one row of floats, or to one block if it is a column.
  void Accumulate(const Tile& sums, Value value);
  // Adds every element to one block of floats.
  void AccumulateAll(const Tile& sum, Value value);

  // The scratch that it takes to do `piece` at once.
  uint64_t ScratchFor(Extent piece);
  void Run(Call& call);

  // What the operators below are made of.
  Value Apply(Operation operation, DType type, std::initializer_list<Value> sources);
  Value Constant(double value, DType type);
  Value ConstantLike(double value, Value other);
  Value Compare(Operation operation, std::initializer_list<Value> sources);
  Value Select(Value bits, std::initializer_list<Value> sources, uint64_t scalar);
  Value Reduce(ReduceType kind, Value matrix);
  DType TypeOf(Value value) const { return steps_[value.step].type; }

 private:
  static constexpr int kMostSteps = 320;
  static constexpr int kMostTiles = 16;
  static constexpr int kNone = -1;

  enum class Kind : uint8_t {
    kLoad,
    kSpread,
    kApply,
    kCompare,
    kSelect,
    kReduce,
    kStore,
    kPack,
    kAccumulate,
  };
  // What a value takes in scratch.
  enum Form : uint8_t { kMatrix, kColumn, kBits, kForms };

  // Left unset until used, since a program is made for every call.
  struct Step {
    Kind kind;
    Form form;
    DType type;
    bool per_row;  // False if all rows are the same, so that only one is computed.
    bool needed;
    uint8_t mode;
    Op op;
    uint64_t scalar;
    int16_t sources[3];
    int8_t source_count;
    int8_t tile;  // What it loads or stores, or the result tile that holds its value.
    int8_t slot;  // Otherwise, which of its form's places in scratch does.
  };
  struct Piece;

  Value Add(Kind kind, Operation operation, DType type, std::initializer_list<Value> sources);
  Value AddTile(Kind kind, const Tile& tile, std::initializer_list<Value> sources);
  Extent ExtentOf(const Step& step, Extent piece) const;
  int LastReadOf(const Step& store) const;
  void Allocate();
  void Flatten();
  uint64_t WorkBytes(uint64_t columns) const;
  Extent ChoosePiece(Call& call);
  Tile PlaceOf(const Step& step, const Piece& piece) const;
  void RunReduction(Call& call, const Step& step, const Piece& piece) const;
  void RunStep(Call& call, const Step& step, const Piece& piece) const;

  Extent extent_;
  uint64_t used_;
  Step steps_[kMostSteps];
  int step_count_ = 0;
  Tile tiles_[kMostTiles];
  int tile_count_ = 0;

  bool allocated_ = false;
  int slots_[kForms] = {};
  uint32_t slot_bits_ = 0;  // Of the widest element in a matrix's slot.
  bool reduces_ = false;
  bool needs_whole_rows_ = false;
  bool folds_ = true;  // Whether reductions have room to add repeats lane by lane first.
};

Value operator+(Value a, Value b);
Value operator-(Value a, Value b);
Value operator*(Value a, Value b);
Value operator/(Value a, Value b);
Value operator+(Value a, double b);
Value operator*(Value a, double b);
Value operator/(double a, Value b);
inline Value operator-(Value a) { return a * -1; }
inline Value operator-(Value a, double b) { return a + -b; }
inline Value operator-(double a, Value b) { return -b + a; }

Value Unary(Op op, Value a);
Value Binary(Op op, Value a, Value b);
Value WithScalar(Op op, Value a, double b);
inline Value Abs(Value a) { return Unary(Op::kAbs, a); }
inline Value Exp(Value a) { return Unary(Op::kExp, a); }
inline Value Ln(Value a) { return Unary(Op::kLn, a); }
inline Value Sqrt(Value a) { return Unary(Op::kSqrt, a); }
// These pass NaN on.
inline Value Max(Value a, Value b) { return Binary(Op::kMax, a, b); }
inline Value Max(Value a, double b) { return WithScalar(Op::kMaxs, a, b); }
inline Value Min(Value a, double b) { return WithScalar(Op::kMins, a, b); }
inline Value Clamp(Value a, double limit) { return Max(Min(a, limit), -limit); }
// To a whole number, in float.
Value Rounded(Value a, RoundMode mode);
// By way of half or float where the chip has no direct conversion.
Value As(DType type, Value a);
inline Value AsFloat(Value a) { return As(DType::kFloat, a); }

inline Value RowSum(Value a) { return a.program->Reduce(ReduceType::SUM, a); }
inline Value RowMax(Value a) { return a.program->Reduce(ReduceType::MAX, a); }

// False for NaN.
Condition Is(Value a, CMPMODE mode, Value b);
Condition Is(Value a, CMPMODE mode, double b);
inline Condition operator<(Value a, double b) { return Is(a, CMPMODE::LT, b); }
inline Condition operator>(Value a, double b) { return Is(a, CMPMODE::GT, b); }
inline Condition operator==(Value a, double b) { return Is(a, CMPMODE::EQ, b); }
Value Where(Condition condition, Value then, Value otherwise);
Value Where(Condition condition, Value then, double otherwise);
Value Where(Condition condition, double then, Value otherwise);

}  // namespace ascsim::library
