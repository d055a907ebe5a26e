// LoadData in all its forms. Each states its moves once, as patches; running it and following
// unwritten data through it are derived from those.
#include <cstring>

#include "exec/cube/details.h"
#include "exec/cube/handlers.h"
#include "exec/simd/matrix.h"

namespace ascsim {
namespace {

// A small matrix that moves into rows of 32 bytes, as it is or transposed.
struct Patch {
  Address dst;
  Address src;  // 0 for padding, which is the instruction's scalar.
  uint64_t src_stride;
  uint32_t rows;
  uint32_t columns;
  bool transposed;
};

// Positions count bits.
void CopyElement(uint64_t to, uint64_t from, uint32_t bits) {
  if (bits >= 8) {
    std::memcpy(Pointer(to / 8), Pointer(from / 8), bits / 8);
    return;
  }
  uint8_t& byte = *Pointer(to / 8);
  byte = (byte & ~(0xF << to % 8)) | (*Pointer(from / 8) >> from % 8 & 0xF) << to % 8;
}

void Move(const Patch& patch, const Instruction& instruction) {
  const DType type = instruction.operands[0].type;
  const uint32_t bits = BitsOf(type);
  const uint32_t row_bytes = patch.columns * bits / 8;
  if (patch.src != 0 && !patch.transposed) {
    const bool dense = row_bytes == kBlockBytes && patch.src_stride == kBlockBytes;
    const uint64_t together = dense ? patch.rows : 1;
    for (uint64_t row = 0; row < patch.rows; row += together) {
      std::memcpy(Pointer(patch.dst + row * kBlockBytes),
                  Pointer(patch.src + row * patch.src_stride), together * row_bytes);
    }
    return;
  }
  if (patch.src != 0 && bits >= 8 && patch.src_stride == kBlockBytes &&
      patch.rows == FractalWidth(type) && patch.columns == std::min(patch.rows, kFractalRows)) {
    return TransposeRows(Pointer(patch.dst), Pointer(patch.src), bits / 8);
  }
  const uint64_t row_step = patch.transposed ? bits : kBlockBytes * 8;
  const uint64_t column_step = patch.transposed ? kBlockBytes * 8 : bits;
  for (uint64_t row = 0; row < patch.rows; ++row) {
    for (uint64_t column = 0; column < patch.columns; ++column) {
      CopyElement(patch.dst * 8 + row * row_step + column * column_step,
                  patch.src == 0 ? AddressOf(&instruction.scalar) * 8
                                 : (patch.src + row * patch.src_stride) * 8 + column * bits,
                  bits);
    }
  }
}

void AddFlows(const Patch& patch, uint16_t bits, std::vector<Flow>& flows) {
  for (uint64_t row = 0; patch.src != 0 && row < patch.rows; ++row) {
    flows.push_back({Flow::Kind::kLanes, 0, 1, bits, bits,
                     patch.dst * 8 + row * (patch.transposed ? bits : kBlockBytes * 8),
                     (patch.src + row * patch.src_stride) * 8, patch.columns,
                     patch.transposed ? kBlockBytes * 8 : 0});
  }
}

class Fractals {
 public:
  explicit Fractals(const Instruction& instruction)
      : load_(DetailOf<FractalLoad>(instruction)),
        dst_(instruction.operands[0].view.address),
        src_(instruction.operands[1].view.address),
        type_(instruction.operands[0].type),
        per_repeat_(load_.transposes ? FractalsPerSquare(type_) : 1) {}

  template <typename Visit>
  void ForEachPatch(Visit visit) const {
    const uint32_t width = FractalWidth(type_);
    for (uint32_t repeat = 0; repeat < load_.repeats; ++repeat) {
      const Address dst = dst_ + repeat * load_.dst_stride;
      const Address src = src_ + repeat * load_.src_stride;
      if (!load_.transposes) {
        visit(Patch{dst, src, kBlockBytes, kFractalRows, width, false});
        continue;
      }
      for (uint64_t fractal = 0; fractal < per_repeat_; ++fractal) {
        const Address to = dst + fractal * load_.dst_fractal_stride;
        if (width >= kFractalRows) {  // The source's fractals lie one below the other,
          visit(Patch{to, src + fractal * kBlockBytes / per_repeat_, kBlockBytes, width,
                      kFractalRows, true});
          continue;
        }
        for (uint64_t side = 0; side < per_repeat_; ++side) {  // or side by side.
          visit(Patch{to + side * width * kBlockBytes,
                      src + side * kFractalBytes + fractal * width * kBlockBytes, kBlockBytes,
                      width, width, true});
        }
      }
    }
  }

  void ListSpans(Footprint& footprint) const {
    for (uint32_t repeat = 0; repeat < load_.repeats; ++repeat)
      footprint.Add(1, src_ + repeat * load_.src_stride, uint64_t{per_repeat_} * kFractalBytes);
    for (uint32_t repeat = 0; repeat < load_.repeats; ++repeat) {
      footprint.Add(0, dst_ + repeat * load_.dst_stride, kFractalBytes, load_.dst_fractal_stride,
                    per_repeat_);
    }
  }

 private:
  const FractalLoad& load_;
  Address dst_;
  Address src_;
  DType type_;
  uint32_t per_repeat_;
};

class Image {
 public:
  explicit Image(const Instruction& instruction)
      : load_(DetailOf<ImageLoad>(instruction)),
        dst_(instruction.operands[0].view.address),
        src_(instruction.operands[1].view.address),
        bits_(BitsOf(instruction.operands[0].type)),
        width_(FractalWidth(instruction.operands[0].type)),
        to_l0b_(instruction.operands[0].view.memory == Memory::kL0B),
        repeat_rows_(RoundUp(load_.rows.count, to_l0b_ ? width_ : kFractalRows)),
        repeat_columns_(RoundUp(load_.columns.count, width_)),
        rows_(repeat_rows_ * load_.rows.repeats),
        columns_(RoundUp(repeat_columns_ * load_.columns.repeats,
                         load_.transposes ? kFractalRows : width_)) {}

  template <typename Visit>
  void ForEachPatch(Visit visit) const {
    for (uint64_t column = 0; column < columns_;) {
      const Tap tap = TapOf(column);
      for (uint64_t row = 0; row < rows_;) {
        const Patch patch = PatchAt(row, column, tap);
        visit(patch);
        row += patch.rows;
      }
      column += tap.channels;
    }
  }

  // A window that is too large for its buffer ends the core, so its patches need no listing.
  void ListSpans(Footprint& footprint) const {
    const uint64_t bytes = rows_ * columns_ * bits_ / 8;
    footprint.Add(0, dst_, bytes);
    if (bytes > uint64_t{1} << 20) return;
    ForEachPatch([&](const Patch& patch) {
      if (patch.src != 0)
        footprint.Add(1, patch.src, patch.columns * bits_ / 8, patch.src_stride, patch.rows);
    });
  }

 private:
  // Some channels under one point of the filter: they are adjacent columns of the matrix.
  struct Tap {
    Address plane;  // 0 beyond the matrix's edge.
    uint32_t channels;
    int64_t x;
    int64_t y;
  };

  // The image is a series of planes of `width_` channels, of which the last may have fewer.
  Tap TapOf(uint64_t column) const {
    const uint64_t within = column % repeat_columns_;
    const uint64_t repeat = column / repeat_columns_;
    const uint64_t k = load_.columns.first + repeat * load_.columns.repeat_stride + within;
    const uint64_t points = load_.x.filter * load_.y.filter;
    if (repeat >= load_.columns.repeats || k >= points * load_.channels)
      return {0, static_cast<uint32_t>(width_ - column % width_), 0, 0};
    const uint64_t plane = k / (points * width_);
    const auto channels = static_cast<uint32_t>(std::min(width_, load_.channels - plane * width_));
    const auto point = static_cast<int64_t>(k % (points * width_) / channels);
    return {src_ + plane * load_.x.size * load_.y.size * kBlockBytes, channels,
            point % load_.x.filter * load_.x.dilation - load_.x.padding,
            point / load_.x.filter * load_.y.dilation - load_.y.padding};
  }

  Address Destination(uint64_t row, uint64_t column) const {
    // `line` picks one of a fractal's 16 rows, and `along` an element in it.
    const uint64_t line = load_.transposes ? column : row;
    const uint64_t along = load_.transposes ? row : column;
    const uint64_t fractal =
        to_l0b_ ? along / width_ * (columns_ / kFractalRows) + line / kFractalRows
                : line / kFractalRows * ((load_.transposes ? rows_ : columns_) / width_) +
                      along / width_;
    return dst_ + fractal * kFractalBytes + line % kFractalRows * kBlockBytes +
           along % width_ * bits_ / 8;
  }

  // The longest patch from here that stays inside one fractal and one line of the image.
  Patch PatchAt(uint64_t row, uint64_t column, const Tap& tap) const {
    const uint64_t group = load_.transposes ? width_ : kFractalRows;
    Patch patch{
        Destination(row, column), 0, 0, static_cast<uint32_t>(group - row % group), tap.channels,
        load_.transposes};
    const uint64_t within = row % repeat_rows_;
    const auto place = static_cast<int64_t>(load_.rows.first +
                                            row / repeat_rows_ * load_.rows.repeat_stride + within);
    if (tap.plane == 0 || within >= load_.rows.count || place >= load_.x.places * load_.y.places)
      return patch;
    const auto shorten = [&](uint64_t rows) { patch.rows = std::min<uint64_t>(patch.rows, rows); };
    shorten(load_.rows.count - within);
    shorten(load_.x.places - place % load_.x.places);
    const int64_t x = place % load_.x.places * load_.x.step + tap.x;
    const int64_t y = place / load_.x.places * load_.y.step + tap.y;
    if (x < 0) shorten(DivideUp(-x, load_.x.step));
    if (x < 0 || x >= load_.x.size || y < 0 || y >= load_.y.size) return patch;
    shorten(DivideUp(load_.x.size - x, load_.x.step));
    const uint64_t pixel_bytes = tap.channels * bits_ / 8;
    patch.src = tap.plane + (y * load_.x.size + x) * pixel_bytes;
    patch.src_stride = load_.x.step * pixel_bytes;
    if (load_.boundary == 0) return patch;
    const uint64_t offset = (patch.src - load_.l1) % load_.boundary;
    patch.src = load_.l1 + offset;
    shorten(DivideUp(load_.boundary - offset, patch.src_stride));
    return patch;
  }

  const ImageLoad& load_;
  Address dst_;
  Address src_;
  uint64_t bits_;
  uint64_t width_;
  bool to_l0b_;
  // Sizes before the transposition, padded to whole fractals.
  uint64_t repeat_rows_;
  uint64_t repeat_columns_;
  uint64_t rows_;
  uint64_t columns_;
};

template <typename Load>
Handler HandlerOf() {
  return {[](Core& /*core*/, const Instruction& instruction) {
            Load(instruction).ForEachPatch([&](const Patch& patch) { Move(patch, instruction); });
          },
          [](Core& /*core*/, const Instruction& instruction, Footprint& footprint) {
            Load(instruction).ListSpans(footprint);
          },
          [](const Instruction& instruction, const Footprint& /*all*/, std::vector<Flow>& flows) {
            const auto bits = static_cast<uint16_t>(BitsOf(instruction.operands[0].type));
            Load(instruction).ForEachPatch([&](const Patch& each) { AddFlows(each, bits, flows); });
          }};
}

// The indices go to a buffer that no call can name, at a quarter of the data's offset.
void RunSparseLoad(Core& core, const Instruction& instruction) {
  HandlerOf<Fractals>().run(core, instruction);
  std::vector<uint8_t>& buffer = core.cube.sparse_indices;
  buffer.resize(core.memories.Bytes(Memory::kL0B) / 4);
  const Operand& indices = instruction.operands[2];
  const uint64_t offset = instruction.operands[0].view.address - core.memories.Begin(Memory::kL0B);
  std::memcpy(&buffer[offset / 4], Pointer(indices.view.address), indices.burst_bytes);
}

}  // namespace

void RegisterLoads(HandlerTable& table) {
  for (const Op op : {Op::kLoadData, Op::kLoadDataWithTranspose, Op::kLoadDataWithSparse})
    table[op] = HandlerOf<Fractals>();
  table[Op::kLoadDataWithSparse].run = RunSparseLoad;
  table[Op::kLoadData3D] = HandlerOf<Image>();
}

}  // namespace ascsim
