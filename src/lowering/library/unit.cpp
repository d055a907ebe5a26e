#include "lowering/library/unit.h"

#include <algorithm>
#include <cstring>

#include "ascsim/abi/core.h"
#include "ascsim/isa/architectures/dav_2201.h"

namespace ascsim::library {
namespace {

// What the fields of an instruction can hold.
constexpr uint64_t kRepeatLimit = 255;
constexpr uint64_t kLongestStride = 255 * kBlockBytes;

Lanes FirstLanes(uint32_t per_repeat, uint64_t count) {
  return {Lanes::Form::kCount, static_cast<uint16_t>(per_repeat), 0, count, {0, 0}};
}

Lanes EachRepeat(uint32_t per_repeat, uint64_t repeats, uint64_t length) {
  return {Lanes::Form::kLength,
          static_cast<uint16_t>(per_repeat),
          static_cast<uint32_t>(repeats),
          0,
          {length, 0}};
}

// The operand of an instruction whose repeats run along a row.
void AddRow(Instruction& instruction, const Tile& tile, Use use) {
  const uint32_t blocks = instruction.lanes.per_repeat / PerBlock(tile.type);
  instruction.AddLanes(tile.view, tile.type, use, tile.spread ? 0 : 1, tile.spread ? 0 : blocks);
}

// The operand of an instruction that has a repeat for each row.
void AddColumns(Instruction& instruction, const Tile& tile, Use use) {
  instruction.AddLanes(tile.view, tile.type, use, tile.spread ? 0 : 1,
                       tile.row_bytes / kBlockBytes);
}

void AddRun(Instruction& instruction, const View& view, DType type, Use use, uint64_t bytes,
            uint32_t alignment = kBlockBytes) {
  instruction.AddBursts(view, type, use, 1, bytes, 0, alignment);
}

// Results that the instruction's handler places, `stride` apart.
void AddResults(Instruction& instruction, const Tile& dst, uint64_t stride) {
  instruction.AddListed(dst.view, dst.type, Use::kWrite, BytesOf(dst.type, 1));
  instruction.operands[0].stride = stride;
}

bool StepsByBlocks(const Tile& tile) {
  return tile.row_bytes % kBlockBytes == 0 && tile.row_bytes <= kLongestStride;
}

}  // namespace

uint64_t ScalarOf(DType type, double value) {
  if (type == DType::kFloat) return ScalarBits(static_cast<float>(value));
  if (type == DType::kHalf) return half(value).bits;
  if (type == DType::kBfloat16) return bfloat16_t(value).bits;
  return static_cast<uint64_t>(static_cast<int64_t>(value)) & ~(~uint64_t{0} << BitsOf(type));
}

Operation CastBetween(DType from, DType to) {
  const bool plain = (dav_2201::kArchitecture.RoundModesOf(Op::kCast, from, to) & sets::kRint) == 0;
  return {Op::kCast, 0, static_cast<uint8_t>(plain ? RoundMode::CAST_NONE : RoundMode::CAST_RINT)};
}

Instruction Unit::Begin(Operation operation, const Lanes& lanes) const {
  Instruction instruction(operation.op, Pipe::kV, site_);
  instruction.lanes = lanes;
  instruction.mode = operation.mode;
  instruction.scalar = operation.scalar;
  return instruction;
}

void Unit::Send(Instruction& instruction) {
  instruction.caller = name_;
  if (!stopped_) Issue(instruction);
}

void Unit::Barrier() {
  if (!stopped_) DrainPipe(Pipe::kV, site_);
}

void Unit::Apply(Operation operation, const Tile& dst, std::initializer_list<Tile> sources,
                 Extent extent) {
  if (extent.rows == 0 || extent.columns == 0) return;
  uint32_t per_repeat = PerRepeat(dst.type);
  bool dense = dst.IsDense(extent.columns);
  bool fractal = dst.fractal_bytes != 0;
  bool strided = StepsByBlocks(dst);
  for (const Tile& source : sources) {
    per_repeat = std::min(per_repeat, PerRepeat(source.type));
    dense = dense && source.IsDense(extent.columns);
    fractal = fractal || source.fractal_bytes != 0;
    strided = strided && StepsByBlocks(source);
  }
  if (dense) extent = {1, extent.rows * extent.columns};
  const uint64_t width = fractal ? kFractalSide : per_repeat;
  // Whichever takes fewer instructions: one for each row, or one for each repeat's worth of
  // columns.
  const bool down = fractal || (strided && UnitsFor(extent.columns, width) < extent.rows);
  const Extent step = down ? Extent{kRepeatLimit, width} : Extent{1, extent.columns};
  const auto add = down ? AddColumns : AddRow;
  for (uint64_t row = 0; row < extent.rows; row += step.rows) {
    if (row != 0 && dst.row_bytes == 0) Barrier();
    for (uint64_t column = 0; column < extent.columns; column += step.columns) {
      const uint64_t rows = std::min(step.rows, extent.rows - row);
      const uint64_t columns = std::min(step.columns, extent.columns - column);
      Instruction instruction = Begin(operation, down ? EachRepeat(per_repeat, rows, columns)
                                                      : FirstLanes(per_repeat, columns));
      add(instruction, dst.At(row, column), Use::kWrite);
      for (const Tile& source : sources) add(instruction, source.At(row, column), Use::kRead);
      Send(instruction);
    }
  }
  Barrier();
}

void Unit::Fill(const Tile& dst, double value, Extent extent) {
  Apply({Op::kDuplicate, ScalarOf(dst.type, value)}, dst, {}, extent);
}

void Unit::Move(const Tile& dst, const Tile& src, Extent extent) {
  if (dst.type != src.type) return Apply(CastBetween(src.type, dst.type), dst, {src}, extent);
  if (BitsOf(dst.type) > 8) return Apply(Op::kCopy, dst, {src}, extent);
  // Copy takes no bytes, so whole blocks move instead.
  for (uint64_t row = 0; row < extent.rows; ++row) {
    Instruction copy(Op::kDataCopy, Pipe::kV, site_);
    AddRun(copy, dst.At(row).view, dst.type, Use::kWrite, WholeBlocks(extent.columns));
    AddRun(copy, src.At(row).view, src.type, Use::kRead, WholeBlocks(extent.columns));
    Send(copy);
  }
  Barrier();
}

void Unit::FillColumns(const Tile& dst, double value, uint64_t rows, uint64_t first, uint64_t end) {
  if (first >= end) return;
  const uint64_t skipped = first / PerBlock(dst.type) * PerBlock(dst.type);
  const uint64_t step = StepsByBlocks(dst) ? kRepeatLimit : 1;
  for (uint64_t row = 0; row < rows; row += step) {
    Lanes lanes = EachRepeat(PerRepeat(dst.type), std::min(step, rows - row), 0);
    lanes.form = Lanes::Form::kBits;
    lanes.mask[0] = (uint64_t{1} << (end - skipped)) - (uint64_t{1} << (first - skipped));
    Instruction fill = Begin({Op::kDuplicate, ScalarOf(dst.type, value)}, lanes);
    AddColumns(fill, dst.At(row, skipped), Use::kWrite);
    Send(fill);
  }
  Barrier();
}

void Unit::Count(const Tile& dst, uint64_t count) {
  Apply(Op::kCreateVecIndex, dst, {}, {1, count});
}

void Unit::Compare(Operation operation, const View& bits, std::initializer_list<Tile> sources,
                   uint64_t count) {
  const uint32_t per_repeat = PerRepeat(sources.begin()->type);
  Instruction compare = Begin(operation, FirstLanes(per_repeat, count));
  AddRun(compare, bits, DType::kUint8, Use::kWrite, RoundUp(count, per_repeat) / 8);
  for (const Tile& source : sources) AddRow(compare, source, Use::kRead);
  Send(compare);
  Barrier();
}

void Unit::Select(const Tile& dst, const View& bits, std::initializer_list<Tile> sources,
                  uint64_t scalar, uint64_t count) {
  const auto mode = sources.size() == 1 ? AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE
                                        : AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;
  Instruction select = Begin({Op::kSelect, scalar, static_cast<uint8_t>(mode)},
                             FirstLanes(PerRepeat(dst.type), count));
  AddRow(select, dst, Use::kWrite);
  for (const Tile& source : sources) AddRow(select, source, Use::kRead);
  select.AddListed(bits, DType::kUint8, Use::kRead, 1);
  Send(select);
  Barrier();
}

// Rows of at most one repeat.
void Unit::ReduceRepeats(ReduceType kind, const Tile& dst, const Tile& src, Extent extent) {
  for (uint64_t row = 0; row < extent.rows; row += kRepeatLimit) {
    Instruction reduce = Begin(
        {Op::kReduceRepeat, 0, static_cast<uint8_t>(kind)},
        EachRepeat(PerRepeat(src.type), std::min(kRepeatLimit, extent.rows - row), extent.columns));
    reduce.argument = static_cast<uint32_t>(AscendC::ReduceOrder::ORDER_ONLY_VALUE);
    AddResults(reduce, dst.At(row), dst.row_bytes);
    AddColumns(reduce, src.At(row), Use::kRead);
    Send(reduce);
  }
}

uint64_t Unit::ReduceWorkBytes(DType type, uint64_t columns) {
  const uint64_t partials = UnitsFor(columns, PerRepeat(type));
  return partials > 1 ? WholeBlocks(BytesOf(type, partials)) : 0;
}

void Unit::Reduce(ReduceType kind, const Tile& dst, const Tile& src, Extent extent,
                  const Tile& work) {
  const uint32_t per_repeat = PerRepeat(src.type);
  if (extent.columns <= per_repeat) {
    ReduceRepeats(kind, dst, src, extent);
    return Barrier();
  }
  const uint64_t whole = extent.columns / per_repeat;
  const uint64_t rest = extent.columns % per_repeat;
  for (uint64_t row = 0; row < extent.rows; ++row) {
    ReduceRepeats(kind, work.At(row).Every(BytesOf(src.type, 1)), src.At(row).Every(kRepeatBytes),
                  {std::min(whole, kRepeatLimit), per_repeat});
  }
  // These may write over what the earlier ones read.
  for (uint64_t done = kRepeatLimit; done < whole; done += kRepeatLimit) {
    Barrier();
    for (uint64_t row = 0; row < extent.rows; ++row) {
      ReduceRepeats(kind, work.At(row, done).Every(BytesOf(src.type, 1)),
                    src.At(row, done * per_repeat).Every(kRepeatBytes),
                    {std::min(whole - done, kRepeatLimit), per_repeat});
    }
  }
  Barrier();
  if (rest != 0) {
    ReduceRepeats(kind, work.At(0, whole), src.At(0, whole * per_repeat), {extent.rows, rest});
    Barrier();
  }
  Reduce(kind, dst, work, {extent.rows, UnitsFor(extent.columns, per_repeat)}, work);
}

void Unit::AddBlocks(const Tile& dst, const Tile& src, uint64_t count) {
  Instruction reduce = Begin({Op::kReduceDataBlock, 0, static_cast<uint8_t>(ReduceType::SUM)},
                             FirstLanes(PerRepeat(src.type), count));
  reduce.argument = static_cast<uint32_t>(AscendC::ReduceOrder::ORDER_ONLY_VALUE);
  AddResults(reduce, dst, BytesOf(dst.type, kBlocksPerRepeat));
  AddRow(reduce, src, Use::kRead);
  Send(reduce);
  Barrier();
}

void Unit::Spread(const Tile& blocks, const Tile& src, uint64_t count) {
  Instruction spread =
      Begin(Op::kBrcb, FirstLanes(PerRepeat(src.type), count * PerBlock(src.type)));
  AddRow(spread, blocks, Use::kWrite);
  AddRun(spread, src.view, src.type, Use::kRead, BytesOf(src.type, count), BytesOf(src.type, 1));
  Send(spread);
  Barrier();
}

void Unit::Compact(const Tile& dst, const Tile& src, Extent extent, uint8_t pattern) {
  const uint32_t per_repeat = PerRepeat(src.type);
  const Rows rows{extent.rows, extent.columns};
  Instruction compact =
      Begin({Op::kGatherMask, extent.rows * extent.columns, pattern},
            FirstLanes(per_repeat, extent.rows * RoundUp(extent.columns, per_repeat)));
  compact.detail = &rows;
  AddResults(compact, dst, 0);
  compact.AddListed(src.view, src.type, Use::kRead);
  compact.operands[1].block_stride = src.spread ? 0 : kBlockBytes;
  compact.operands[1].stride = src.row_bytes;
  Send(compact);
  Barrier();
}

void Unit::Gather(const Tile& dst, const View& src, uint32_t base, const View& offsets,
                  uint64_t count) {
  Instruction gather = Begin(Op::kGather, FirstLanes(PerRepeat(dst.type), count));
  gather.argument = base;
  AddRow(gather, dst, Use::kWrite);
  gather.AddListed(src, dst.type, Use::kRead);
  AddRow(gather, {offsets, DType::kUint32, 0}, Use::kRead);
  Send(gather);
  Barrier();
}

void Unit::TransposeSquare(DType type, const Address* dst_rows, const Address* src_rows) {
  // The instruction takes sixteen blocks, so a square of 32-bit elements goes in twice.
  const uint32_t side = PerBlock(type);
  BlockLists lists{};
  for (uint32_t i = 0; i < kTransposeSide; ++i) {
    lists.dst[i] = dst_rows[i * side / kTransposeSide];
    lists.src[i] = src_rows[i % side];
  }
  const View ub = LocalView(0, dav_2201::kArchitecture.BytesOf(Memory::kUb), site_);
  Instruction transpose =
      Begin(Op::kTransDataTo5HD, FirstLanes(PerRepeat(type), uint64_t{kTransposeSide} * side));
  transpose.detail = &lists;
  transpose.argument = 1;
  transpose.AddListed(ub, type, Use::kWrite);
  transpose.AddListed(ub, type, Use::kRead);
  Send(transpose);
  Barrier();
}

void Unit::Transpose(const Tile& dst, const Tile& src, Extent source, const View& spare) {
  const uint32_t side = PerBlock(src.type);
  Address dst_rows[kTransposeSide];
  Address src_rows[kTransposeSide];
  for (uint64_t row = 0; row < source.rows; row += side) {
    for (uint64_t column = 0; column < source.columns; column += side) {
      for (uint32_t i = 0; i < side; ++i) {
        src_rows[i] = row + i < source.rows ? src.At(row + i, column).view.address : spare.address;
        dst_rows[i] = column + i < source.columns ? dst.At(column + i, row).view.address
                                                  : spare.address + kBlockBytes;
      }
      TransposeSquare(src.type, dst_rows, src_rows);
    }
  }
}

void Unit::SortGroups(const View& records, const Tile& scores, const View& indices,
                      uint64_t count) {
  Instruction sort = Begin(Op::kSort32, FirstLanes(kSortedAtOnce, count));
  AddRun(sort, records, scores.type, Use::kWrite, count * kScoredIndexBytes);
  AddRun(sort, scores.view, scores.type, Use::kRead, BytesOf(scores.type, count));
  AddRun(sort, indices, DType::kUint32, Use::kRead, count * sizeof(uint32_t));
  Send(sort);
  Barrier();
}

void Unit::MergeRuns(const View& dst, const View& src, DType type, uint64_t run, uint64_t count) {
  const uint64_t group = kMergeQueues * run;
  const auto merge = [&](uint64_t first, uint64_t repeats, uint64_t records) {
    Instruction instruction = Begin(Op::kMrgSort, FirstLanes(kSortedAtOnce, repeats * records));
    instruction.AddListed(dst.Advanced(first * kScoredIndexBytes), type, Use::kWrite);
    for (uint64_t at = 0; at < records; at += run) {
      instruction.AddBursts(src.Advanced((first + at) * kScoredIndexBytes), type, Use::kRead,
                            repeats, std::min(run, records - at) * kScoredIndexBytes,
                            records * kScoredIndexBytes, kScoredIndexBytes);
    }
    Send(instruction);
  };
  const uint64_t rest = count % group;
  const uint64_t done = count - rest;
  if (done != 0) merge(0, done / group, group);
  if (rest > run) {
    merge(done, 1, rest);
  } else {
    Move({dst.Advanced(done * kScoredIndexBytes), DType::kUint32, 0},
         {src.Advanced(done * kScoredIndexBytes), DType::kUint32, 0},
         {1, rest * kScoredIndexBytes / sizeof(uint32_t)});
  }
  Barrier();
}

void Unit::Spoil(const View& view, uint64_t bytes) {
  if (!core_state.checking || bytes == 0) return;
  Instruction spoil = Begin(Op::kLibraryCall, FirstLanes(kFloatsPerRepeat, 1));
  AddRun(spoil, view, DType::kUint8, Use::kScratch, bytes, 1);
  Send(spoil);
  Barrier();
}

void Unit::Order(Pipe first, Pipe then) {
  const Route route{first, then};
  const int32_t id = FindEventId(route, false, site_);
  SetEvent(route, id, site_);
  WaitEvent(route, id, site_);
}

uint32_t Unit::Read(const Tile& element) {
  if (stopped_) return 0;
  const auto bytes = static_cast<uint32_t>(BytesOf(element.type, 1));
  const Address address = AnnounceScalar({element.view, bytes, Use::kRead, true, site_});
  uint32_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const void*>(address), bytes);
  return bits;
}

}  // namespace ascsim::library
