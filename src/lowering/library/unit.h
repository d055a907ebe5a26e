// The vector unit as the library drives it: each method covers whole tiles with instructions, and
// ends with a barrier, so that kernels built without automatic synchronisation work too.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "ascsim/isa/modes.h"
#include "lowering/library/tile.h"

namespace ascsim::library {

using AscendC::CMPMODE;
using AscendC::ReduceType;
using AscendC::RoundMode;

// `value` as an element of `type`, in the form that an instruction carries.
uint64_t ScalarOf(DType type, double value);

struct Operation {
  Operation(Op opcode, uint64_t scalar_bits = 0, uint8_t mode_bits = 0)
      : op(opcode), mode(mode_bits), scalar(scalar_bits) {}

  Op op;
  uint8_t mode;
  uint64_t scalar;
};
// Rounds to the nearest, ties to even.
Operation CastBetween(DType from, DType to);

class Unit {
 public:
  Unit(const char* name, Site site) : name_(name), site_(site) {}

  // A lane-wise operation. Rows may accumulate in a destination whose rows are all one.
  void Apply(Operation operation, const Tile& dst, std::initializer_list<Tile> sources,
             Extent extent);
  void Fill(const Tile& dst, double value, Extent extent);
  // Copies, or converts if the types differ.
  void Move(const Tile& dst, const Tile& src, Extent extent);
  // Sets columns `first` to `end` of each row, all of which lie in one block.
  void FillColumns(const Tile& dst, double value, uint64_t rows, uint64_t first, uint64_t end);
  // 0, 1, 2, ...
  void Count(const Tile& dst, uint64_t count);

  // With one source, compares to the operation's scalar.
  void Compare(Operation operation, const View& bits, std::initializer_list<Tile> sources,
               uint64_t count);
  // The first source where a bit is set. With no second source, `scalar` elsewhere.
  void Select(const Tile& dst, const View& bits, std::initializer_list<Tile> sources,
              uint64_t scalar, uint64_t count);

  // Reduces each row to one element of `dst`, as a tree. Rows longer than a repeat leave partial
  // results in the rows of `work`, which may be `src` itself.
  void Reduce(ReduceType kind, const Tile& dst, const Tile& src, Extent extent, const Tile& work);
  static uint64_t ReduceWorkBytes(DType type, uint64_t columns);
  // The sum of each block.
  void AddBlocks(const Tile& dst, const Tile& src, uint64_t count);
  // Fills a block with each of `count` elements.
  void Spread(const Tile& blocks, const Tile& src, uint64_t count);
  // Lays the rows end to end. A `pattern` of GatherMask keeps only some elements of each.
  void Compact(const Tile& dst, const Tile& src, Extent extent, uint8_t pattern = kKeepAll);
  void Gather(const Tile& dst, const View& src, uint32_t base, const View& offsets, uint64_t count);

  // A square has as many rows as a block has elements. The lists give where each row is.
  void TransposeSquare(DType type, const Address* dst_rows, const Address* src_rows);
  // `spare` is two blocks, needed only if squares are cut off: rows past the end of the source read
  // as the first, which must hold zeros, and rows past the end of the result go to the second.
  void Transpose(const Tile& dst, const Tile& src, Extent source, const View& spare);

  void SortGroups(const View& records, const Tile& scores, const View& indices, uint64_t count);
  // Merges every four sorted runs of `run` records into one.
  void MergeRuns(const View& dst, const View& src, DType type, uint64_t run, uint64_t count);

  // Marks bytes as holding nothing that the kernel may read.
  void Spoil(const View& view, uint64_t bytes);
  // A flag pair, as a Read needs before and after it.
  void Order(Pipe first, Pipe then);
  uint32_t Read(const Tile& element);

  // After this nothing is issued.
  void Stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }

  static constexpr uint8_t kKeepEven = 1, kKeepOdd = 2, kKeepEveryFourth = 3, kKeepAll = 7;

 private:
  Instruction Begin(Operation operation, const Lanes& lanes) const;
  void Send(Instruction& instruction);
  void Barrier();
  void ReduceRepeats(ReduceType kind, const Tile& dst, const Tile& src, Extent extent);

  const char* name_;
  Site site_;
  bool stopped_ = false;
};

}  // namespace ascsim::library
