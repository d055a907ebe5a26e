// Sorting. A record is a score and an index, in eight bytes.
#include <algorithm>
#include <limits>
#include <utility>

#include "lowering/library/call.h"

namespace ascsim::library {
namespace {

constexpr int64_t kMostRepeats = 255;

// Returns the buffer that holds the result.
View MergeAll(Call& call, View from, View to, DType type, uint64_t count) {
  for (uint64_t run = kSortedAtOnce; run < count; run *= kMergeQueues) {
    call.MergeRuns(to, from, type, run, count);
    std::swap(from, to);
  }
  return from;
}

void Split(Call& call, const Tile& scores, const Tile& indices, const View& records,
           uint64_t count) {
  const uint64_t per_record = kScoredIndexBytes / BytesOf(scores.type, 1);
  call.Compact(scores, {records, scores.type, 0}, {1, count * per_record},
               per_record == 2 ? Unit::kKeepEven : Unit::kKeepEveryFourth);
  call.Compact(indices, {records, DType::kUint32, 0}, {1, count * 2}, Unit::kKeepOdd);
}

uint64_t CountOf(int64_t repeats) {
  return repeats >= 0 && repeats <= kMostRepeats ? repeats * kSortedAtOnce : 0;
}

Elements RecordsOf(const Elements& tensor, uint64_t count) {
  return First(tensor, count * kScoredIndexBytes * 8 / BitsOf(tensor.type));
}

bool CheckRepeats(Call& call, int64_t repeats) {
  return call.Require(repeats == 0 || CountOf(repeats) != 0, "needs a repeatTime from 0 to 255") &&
         repeats != 0;
}

}  // namespace

void SortRecords(const Caller& caller, const Elements& dst, const Elements& scores,
                 const Elements& indices, int64_t repeats, bool merge) {
  const uint64_t count = CountOf(repeats);
  const bool merges = merge && count > kSortedAtOnce;
  // The sources are not named, since the reference lets the scratch lie over them.
  Call call(caller, {RecordsOf(dst, count)}, {});
  if (!CheckRepeats(call, repeats)) return;
  const View other = call.Borrow(merges ? count * kScoredIndexBytes : 0);
  call.SortGroups(dst.view, OneRow(scores), indices.view, count);
  if (merges && MergeAll(call, dst.view, other, dst.type, count).address != dst.view.address)
    call.Move(OneRow(dst), {other, dst.type, 0}, {1, RecordsOf(dst, count).count});
  call.Finish();
}

void SplitRecords(const Caller& caller, const Elements& scores, const Elements& indices,
                  const Elements& records, int64_t repeats) {
  const uint64_t count = CountOf(repeats);
  Call call(caller, {First(scores, count), First(indices, count)}, {RecordsOf(records, count)});
  if (!CheckRepeats(call, repeats)) return;
  Split(call, OneRow(scores), OneRow(indices), records.view, count);
  call.Finish();
}

void SelectTop(const Caller& caller, const TopOperands& operands) {
  constexpr uint32_t kLongestRow = 4096;
  const Matrix& shape = operands.shape;
  const DType type = operands.src.type;
  const uint64_t k = std::max(operands.k, 0);
  const uint64_t length = shape.columns;
  const auto rows_of = [&](const Elements& result) {
    return RowsOf(result, operands.small ? k : RoundUp(k, PerBlock(result.type)));
  };
  const auto filled = [&](const Elements& result) {
    return First(result, shape.rows * rows_of(result).row_bytes * 8 / BitsOf(result.type));
  };
  Call call(caller, {filled(operands.dst), filled(operands.dst_indices)},
            {First(operands.src, shape.rows * length),
             First(operands.src_indices, (operands.small ? shape.rows : 1) * length),
             First(operands.finished, shape.rows)});
  call.Require(
      length % kSortedAtOnce == 0 && length <= (operands.small ? kSortedAtOnce : kLongestRow),
      "needs an inner of 32, or in TOPK_NORMAL a multiple of 32 up to 4096");
  if (!call.Require(k >= 1 && k <= shape.used && shape.used <= length,
                    "needs 1 <= k <= n <= inner"))
    return;
  const Tile records = call.Keep(DType::kUint64, 1, length);
  // The second buffer of the merge first holds the scores and the indices.
  const Tile other = call.Keep(DType::kUint64, 1, length);
  const Tile scores = other.As(type);
  const Tile counted = other.As(DType::kInt32).At(0, length);
  const Operation negate{Op::kMuls, ScalarOf(type, -1)};
  if (IsPresent(operands.finished)) call.Order(Pipe::kV, Pipe::kS);
  for (uint64_t row = 0; row < shape.rows && !call.stopped(); ++row) {
    const Tile src = RowsOf(operands.src, length).At(row);
    // Equal scores keep their order, so the padding comes last even among infinities.
    if (shape.used < length)
      call.Fill(scores, -std::numeric_limits<double>::infinity(), {1, length});
    call.Apply(operands.largest ? Op::kCopy : negate, scores, {src}, {1, shape.used});
    Tile indices = counted;
    if (IsPresent(operands.src_indices)) {
      indices = RowsOf(operands.src_indices, operands.small ? length : 0).At(row);
    } else {
      call.Count(counted, length);
    }
    call.SortGroups(records.view, scores, indices.view, length);
    const View sorted = MergeAll(call, records.view, other.view, type, length);
    const Tile best_indices = rows_of(operands.dst_indices).At(row);
    Split(call, rows_of(operands.dst).At(row), best_indices, sorted, k);
    if (IsPresent(operands.finished) && call.Read(Packed(operands.finished).At(row)) != 0)
      call.Fill(best_indices, shape.used, {1, k});
  }
  if (IsPresent(operands.finished)) call.Order(Pipe::kS, Pipe::kV);
  if (!operands.largest) {
    const Tile best = rows_of(operands.dst);
    call.Apply(negate, best, {best}, {shape.rows, k});
  }
  call.Finish();
}

}  // namespace ascsim::library
