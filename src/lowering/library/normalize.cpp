// The normalisations, which all compute in float.
#include <algorithm>

#include "lowering/library/program.h"

namespace ascsim::library {
namespace {

Extent ExtentOf(const Matrix& shape) { return {shape.rows, shape.columns}; }

Elements Whole(const Elements& matrix, const Matrix& shape) {
  return First(matrix, uint64_t{shape.rows} * shape.columns);
}

bool CheckShape(Call& call, const NormOperands& operands) {
  const Matrix& shape = operands.shape;
  call.RequireWholeBlocks(operands.src.type, shape.columns);
  for (const Elements& weights : {operands.gamma, operands.beta}) {
    if (IsPresent(weights)) call.RequireType(weights, sets::kF32 | SetOf(operands.src.type));
  }
  return call.Require(shape.used >= 1 && shape.used <= shape.columns,
                      "needs a tiling whose original row length is from 1 to the padded one");
}

Value LoadFloats(Program& program, const Elements& matrix, const Matrix& shape) {
  return AsFloat(program.Load(RowsOf(matrix, shape.columns)));
}

Value InverseDeviation(Value variance, float epsilon) { return 1 / Sqrt(variance + epsilon); }

// How many columns of floats to keep sums for at a time, if `lines` such rows share the scratch
// with a formula that needs as much again.
uint64_t StripWidth(Call& call, uint64_t columns, uint64_t lines) {
  constexpr uint64_t kUnit = kFractalSide;
  const uint64_t unit_bytes = 2 * lines * kUnit * sizeof(float);
  return std::min(columns, call.Room(unit_bytes) / unit_bytes * kUnit);
}

}  // namespace

void NormalizeRows(const Caller& caller, const NormOperands& operands) {
  const Matrix& shape = operands.shape;
  const bool given = caller.function == Function::kNormalize;
  const auto statistic = [&](const Elements& column, bool wanted) {
    return wanted ? First(column, shape.rows) : kAbsent;
  };
  Call call(caller,
            {Whole(operands.dst, shape), statistic(operands.mean, !given),
             statistic(operands.variance, !given), statistic(operands.inverse_deviation, true)},
            {Whole(operands.src, shape), Whole(operands.other, shape),
             First(operands.gamma, shape.columns), First(operands.beta, shape.columns),
             statistic(operands.mean, given), statistic(operands.variance, given)});
  if (!CheckShape(call, operands)) return;
  Program program(ExtentOf(shape), shape.used);
  const auto store = [&](const Elements& column, Value value) {
    if (IsPresent(column)) program.StoreColumn(Packed(column), value);
  };
  const double share = 1.0 / shape.used;
  Value x = LoadFloats(program, operands.src, shape);
  if (IsPresent(operands.other)) {
    x = x * operands.alpha;
    x = x + LoadFloats(program, operands.other, shape);
  }
  if (caller.function != Function::kRmsNorm) {
    const Value mean = given ? program.LoadColumn(Packed(operands.mean)) : RowSum(x) * share;
    if (!given) store(operands.mean, mean);
    x = x - mean;
  }
  const Value variance =
      given ? program.LoadColumn(Packed(operands.variance)) : RowSum(x * x) * share;
  if (!given) store(operands.variance, variance);
  const Value deviation = Sqrt(variance + operands.epsilon);
  if (IsPresent(operands.inverse_deviation)) store(operands.inverse_deviation, 1 / deviation);
  x = x / deviation;
  if (IsPresent(operands.gamma)) x = x * AsFloat(program.Load(OneRow(operands.gamma)));
  if (IsPresent(operands.beta)) x = x + AsFloat(program.Load(OneRow(operands.beta)));
  program.Store(RowsOf(operands.dst, shape.columns), x);
  program.Run(call);
  call.Finish();
}

void NormalizeColumns(const Caller& caller, const NormOperands& operands) {
  const Matrix& shape = operands.shape;
  Call call(caller,
            {Whole(operands.dst, shape), First(operands.mean, shape.columns),
             First(operands.variance, shape.columns)},
            {Whole(operands.src, shape), First(operands.gamma, shape.rows),
             First(operands.beta, shape.rows)});
  if (!CheckShape(call, operands) || shape.rows == 0) return;
  const uint64_t width = StripWidth(call, shape.columns, 3);
  const Tile mean = call.Keep(DType::kFloat, 1, width).Every(0);
  const Tile variance = call.Keep(DType::kFloat, 1, width).Every(0);
  for (uint64_t column = 0; column < shape.columns && !call.stopped(); column += width) {
    const Extent strip{shape.rows, std::min<uint64_t>(width, shape.columns - column)};
    const Extent line{1, strip.columns};
    const Tile src = RowsOf(operands.src, shape.columns).At(0, column);
    for (const bool centred : {false, true}) {
      const Tile& sums = centred ? variance : mean;
      call.Fill(sums, 0, line);
      Program program(strip);
      Value x = AsFloat(program.Load(src));
      if (centred) x = x - program.Load(mean);
      program.Accumulate(sums, centred ? x * x : x);
      program.Run(call);
      call.Apply({Op::kMuls, ScalarOf(DType::kFloat, 1.0 / shape.rows)}, sums, {sums}, line);
      call.Move(OneRow(centred ? operands.variance : operands.mean).At(0, column), sums, line);
    }
    Program program(strip);
    Value x = AsFloat(program.Load(src)) - program.Load(mean);
    x = x / Sqrt(program.Load(variance) + operands.epsilon);
    x = x * AsFloat(program.LoadColumn(Packed(operands.gamma)));
    x = x + AsFloat(program.LoadColumn(Packed(operands.beta)));
    program.Store(RowsOf(operands.dst, shape.columns).At(0, column), x);
    program.Run(call);
  }
  call.Finish();
}

void NormalizeGroups(const Caller& caller, const NormOperands& operands, uint32_t channels,
                     uint32_t groups) {
  const Matrix& shape = operands.shape;
  const bool divides = groups != 0 && channels != 0 && channels % groups == 0;
  const uint64_t height = divides ? channels / groups : 1;
  const uint64_t count = shape.rows / height;
  Call call(
      caller,
      {Whole(operands.dst, shape), First(operands.mean, count), First(operands.variance, count)},
      {Whole(operands.src, shape), First(operands.gamma, channels),
       First(operands.beta, channels)});
  call.Require(divides, "needs a number of groups that divides the channels");
  if (!CheckShape(call, operands)) return;
  const Tile mean = call.Keep(DType::kFloat, 1, kFloatsPerBlock).Every(0);
  const Tile variance = call.Keep(DType::kFloat, 1, kFloatsPerBlock).Every(0);
  const Extent block{1, kFloatsPerBlock};
  for (uint64_t group = 0; group < count; ++group) {
    const Tile src = RowsOf(operands.src, shape.columns).At(group * height);
    for (const bool centred : {false, true}) {
      const Tile& sum = centred ? variance : mean;
      call.Fill(sum, 0, block);
      Program program({height, shape.used});
      Value x = AsFloat(program.Load(src));
      if (centred) x = x - program.LoadColumn(mean);
      program.AccumulateAll(sum, centred ? x * x : x);
      program.Run(call);
      call.Apply({Op::kMuls, ScalarOf(DType::kFloat, 1.0 / (height * shape.used))}, sum, {sum},
                 block);
      Program report(block);
      report.StoreColumn(Packed(centred ? operands.variance : operands.mean).At(group),
                         report.LoadColumn(sum));
      report.Run(call);
    }
    Program program({height, shape.columns});
    const uint64_t channel = group * height % channels;
    Value x = AsFloat(program.Load(src)) - program.LoadColumn(mean);
    x = x / Sqrt(program.LoadColumn(variance) + operands.epsilon);
    x = x * AsFloat(program.LoadColumn(Packed(operands.gamma).At(channel)));
    x = x + AsFloat(program.LoadColumn(Packed(operands.beta).At(channel)));
    program.Store(RowsOf(operands.dst, shape.columns).At(group * height), x);
    program.Run(call);
  }
  call.Finish();
}

void NormGradient(const Caller& caller, const NormOperands& operands) {
  const Matrix& shape = operands.shape;
  Call call(caller, {Whole(operands.dst, shape), Whole(operands.normalized, shape)},
            {Whole(operands.src, shape), Whole(operands.other, shape),
             First(operands.gamma, shape.columns), First(operands.mean, shape.rows),
             First(operands.variance, shape.rows)});
  if (!CheckShape(call, operands)) return;
  Program program(ExtentOf(shape), shape.used);
  const double share = 1.0 / shape.used;
  const Value scale =
      InverseDeviation(AsFloat(program.LoadColumn(Packed(operands.variance))), operands.epsilon);
  Value scaled = LoadFloats(program, operands.other, shape);
  scaled = scaled * AsFloat(program.Load(OneRow(operands.gamma)));
  Value normalized = LoadFloats(program, operands.src, shape);
  normalized = (normalized - AsFloat(program.LoadColumn(Packed(operands.mean)))) * scale;
  const Value slope = RowSum(scaled * normalized) * share;
  // The second term vanishes if the caller's mean is the true one.
  const Value drift = RowSum(normalized) * slope;
  const Value level = (RowSum(scaled) - drift) * share;
  program.Store(RowsOf(operands.dst, shape.columns),
                ((scaled - normalized * slope) - level) * scale);
  program.Store(RowsOf(operands.normalized, shape.columns), normalized);
  program.Run(call);
  call.Finish();
}

void NormWeightGradients(const Caller& caller, const NormOperands& operands) {
  const Matrix& shape = operands.shape;
  Call call(caller, {First(operands.gamma, shape.columns), First(operands.beta, shape.columns)},
            {Whole(operands.src, shape), Whole(operands.normalized, shape)});
  if (!CheckShape(call, operands)) return;
  const uint64_t width = StripWidth(call, shape.columns, 2);
  const Tile sums = call.Keep(DType::kFloat, 2, width);
  for (uint64_t column = 0; column < shape.columns && !call.stopped(); column += width) {
    const Extent strip{shape.rows, std::min<uint64_t>(width, shape.columns - column)};
    call.Fill(sums, 0, {2, strip.columns});
    Program program(strip);
    const auto load = [&](const Elements& matrix) {
      return AsFloat(program.Load(RowsOf(matrix, shape.columns).At(0, column)));
    };
    const Value gradient = load(operands.src);
    program.Accumulate(sums.At(1), gradient);
    program.Accumulate(sums.At(0), gradient * load(operands.normalized));
    program.Run(call);
    call.Move(OneRow(operands.gamma).At(0, column), sums.At(0), {1, strip.columns});
    call.Move(OneRow(operands.beta).At(0, column), sums.At(1), {1, strip.columns});
  }
  call.Finish();
}

void UpdateMoments(const Caller& caller, const Moments& dst, const Moments& old,
                   const Elements& src, Matrix shape, float weight, bool copy_rest) {
  const uint64_t count = copy_rest ? shape.columns : shape.used;
  Call call(caller, {First(dst.mean, count), First(dst.squares, count)},
            {First(src, shape.used), First(old.mean, count), First(old.squares, count)});
  call.RequireType(dst.mean, sets::kF32);
  call.Require(shape.rows == 1, "needs an rnLength of 1");
  if (!call.Require(shape.used >= 1 && shape.used <= shape.columns,
                    "needs an abComputeLength from 1 to abLength")) {
    return;
  }
  const auto line = [&](const Elements& tensor) { return RowsOf(tensor, shape.used); };
  if (copy_rest) {
    call.Move(line(dst.mean), line(old.mean), {1, count});
    call.Move(line(dst.squares), line(old.squares), {1, count});
  }
  Program program({1, shape.used});
  const Value x = AsFloat(program.Load(line(src)));
  const Value old_mean = program.Load(line(old.mean));
  const Value change = x - old_mean;
  const Value mean = change * weight + old_mean;
  const Value growth = (x - mean) * change;
  program.Store(line(dst.squares), program.Load(line(old.squares)) + growth);
  program.Store(line(dst.mean), mean);
  program.Run(call);
  call.Finish();
}

void MergeMoments(const Caller& caller, const Moments& dst, const Moments& src,
                  const SampleCounts& samples) {
  const uint64_t length = samples.length;
  Call call(caller, {First(dst.mean, 1), First(dst.squares, 1)},
            {First(src.mean, length), First(src.squares, length), First(samples.counts, length)});
  call.Require(length != 0 && samples.head_length <= length,
               "needs an abLength above 0, and of at least headCountLength");
  if (!call.RequireWholeBlocks(DType::kFloat, length)) return;
  const Tile mean = call.Keep(DType::kFloat, 1, kFloatsPerBlock).Every(0);
  const Tile squares = call.Keep(DType::kFloat, 1, kFloatsPerBlock).Every(0);
  const Extent block{1, kFloatsPerBlock};
  for (const bool centred : {false, true}) {
    const Tile& sum = centred ? squares : mean;
    call.Fill(sum, 0, block);
    // Adds `weight` times the first `count` terms, or each term times its own count.
    const auto add = [&](uint64_t count, double weight) {
      Program program({1, count});
      Value x = program.Load(RowsOf(src.mean, count));
      if (centred) {
        x = x - program.LoadColumn(mean);
        x = x * x;
      }
      x = IsPresent(samples.counts) ? x * AsFloat(program.Load(RowsOf(samples.counts, count)))
                                    : x * weight;
      program.AccumulateAll(sum, x);
      program.Run(call);
    };
    if (IsPresent(samples.counts) || samples.head_length == length) {
      add(length, samples.head);
    } else {
      add(length, samples.tail);
      add(samples.head_length, double{samples.head} - samples.tail);
    }
    if (centred) {
      Program program({1, length});
      program.AccumulateAll(sum, program.Load(RowsOf(src.squares, length)));
      program.Run(call);
    }
    call.Apply({Op::kMuls, ScalarOf(DType::kFloat, samples.reciprocal_of_total)}, sum, {sum},
               block);
    call.Move(OneRow(centred ? dst.squares : dst.mean), sum, {1, 1});
  }
  call.Finish();
}

}  // namespace ascsim::library
