// Brings the base tiles of A or of B from where they are stored, through L1, into L0.
#pragma once

#include <bitset>

#include "lowering/matmul/slots.h"

namespace ascsim::matmul {

// A line is a row of A or a column of B. L1 holds one or two blocks of base tiles. MDL loads a
// block at once, as one matrix; Norm loads each tile when it is first needed.
class Feeder {
 public:
  Feeder(const Job& job, bool is_a);

  // What one block takes in L1. 0 if the matrix lies there already.
  uint64_t BlockBytes() const;
  bool wants_two_blocks() const { return two_blocks_; }
  void Place(const View& l1, bool twice) { slots_.Place(l1, BlockBytes(), twice); }
  uint64_t l1_bytes() const { return slots_.total_bytes(); }

  // The lines that a tile of so many has in L0, where transposed squares are whole.
  uint32_t PaddedLines(uint32_t lines) const;
  uint64_t L0Bytes() const;
  bool transposes() const { return !k_along_rows_; }

  // Positions count base tiles. `indices` are those of a sparse B's tile, in L1.
  void Load(const View& l0, int32_t line_tile, int32_t k_tile, const View* indices);
  void Finish();

 private:
  // Some of the stored matrix.
  struct Area {
    uint64_t row;
    uint64_t column;
    uint64_t rows;
    uint64_t columns;
  };
  // An NZ matrix in L1.
  struct Strips {
    View view;
    uint64_t strip_rows;
  };
  struct Block {
    int64_t key = -1;
    std::bitset<1024> loaded;
  };

  Area AreaOf(int64_t line_tile, int64_t k_tile, int64_t line_tiles, int64_t k_tiles) const;
  uint64_t PaddedRows(uint64_t rows) const;
  uint64_t BytesInL1(uint64_t lines, uint64_t k) const;
  Strips Within(const Strips& matrix, uint64_t row, uint64_t column) const;
  void CopyToL1(const View& l1, const Area& area) const;
  Strips Find(int32_t line_tile, int32_t k_tile);
  void LoadStraight(const View& l0, const Strips& tile, const Area& area,
                    const View* indices) const;
  void LoadTurned(const View& l0, const Strips& tile, const Area& area) const;

  const Job& job_;
  const Stored& stored_;
  bool is_a_;
  DType type_;
  uint32_t width_;
  bool k_along_rows_;  // Each stored row runs along K, as those of L0 do.
  TileCopier copier_;
  uint64_t lines_;
  uint64_t k_;
  uint64_t base_lines_;
  uint64_t base_k_;
  int64_t block_lines_;  // In base tiles.
  int64_t block_k_;
  bool two_blocks_;
  bool by_tiles_;
  Slots slots_;
  Block blocks_[2];
  int current_ = -1;
};

}  // namespace ascsim::matmul
