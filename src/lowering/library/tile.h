// Where the elements of a matrix lie in UB.
#pragma once

#include <cstdint>

#include "ascsim/abi/tensors.h"
#include "ascsim/isa/crosslane.h"

namespace ascsim::library {

// The NZ format cuts a matrix into strips of this many columns, and stores them one after another.
inline constexpr uint32_t kFractalSide = 16;
inline constexpr uint32_t kFloatsPerBlock = kBlockBytes / sizeof(float);
inline constexpr uint32_t kFloatsPerRepeat = kRepeatBytes / sizeof(float);

constexpr uint64_t BytesOf(DType type, uint64_t count) { return count * BitsOf(type) / 8; }
constexpr uint32_t PerBlock(DType type) { return kBlockBytes * 8 / BitsOf(type); }
constexpr uint32_t PerRepeat(DType type) { return kRepeatBytes * 8 / BitsOf(type); }
constexpr uint64_t WholeBlocks(uint64_t bytes) { return RoundUp(bytes, kBlockBytes); }

struct Extent {
  uint64_t rows;
  uint64_t columns;
};

struct Tile {
  View view;
  DType type;
  uint64_t row_bytes;          // 0 if every row is the same one.
  bool spread = false;         // A row is one block, which stands for all its columns.
  uint64_t fractal_bytes = 0;  // In the NZ format, from one strip to the next.

  Tile At(uint64_t row, uint64_t column = 0) const {
    Tile moved = *this;
    moved.view.address += row * row_bytes;
    if (fractal_bytes != 0) {
      moved.view.address += column / kFractalSide * fractal_bytes;
      column %= kFractalSide;
    }
    if (!spread) moved.view.address += BytesOf(type, column);
    return moved;
  }
  Tile As(DType other) const { return {view, other, row_bytes, spread, fractal_bytes}; }
  Tile Every(uint64_t bytes) const { return {view, type, bytes, spread, fractal_bytes}; }
  Tile Spread() const { return {view, type, row_bytes, true}; }
  bool IsDense(uint64_t columns) const {
    return !spread && fractal_bytes == 0 && row_bytes * 8 == columns * BitsOf(type);
  }
  // From the first byte to the last.
  uint64_t Reach(Extent extent) const {
    const Address last = At(extent.rows - 1, extent.columns - 1).view.address;
    return last + (spread ? kBlockBytes : BytesOf(type, 1)) - view.address;
  }
};

inline Tile RowsOf(const Elements& tensor, uint64_t columns) {
  return {tensor.view, tensor.type, BytesOf(tensor.type, columns)};
}
inline Tile OneRow(const Elements& tensor) { return RowsOf(tensor, 0); }
// One value for each row: filling a block, or side by side.
inline Tile BlocksOf(const Elements& tensor) { return RowsOf(tensor, PerBlock(tensor.type)); }
inline Tile Packed(const Elements& tensor) { return RowsOf(tensor, 1); }

inline bool IsPresent(const Elements& tensor) { return tensor.type != DType::kOther; }
inline Elements First(const Elements& tensor, uint64_t count) {
  return {tensor.view, tensor.type, static_cast<uint32_t>(count)};
}

}  // namespace ascsim::library
