#include "lowering/matmul/feeder.h"

#include <algorithm>

#include "ascsim/abi/cube.h"
#include "lowering/cube/copies.h"

namespace ascsim::matmul {

Feeder::Feeder(const Job& job, bool is_a)
    : job_(job),
      stored_(is_a ? job.a : job.b),
      is_a_(is_a),
      type_(job.object.traits.a.type),
      width_(FractalWidth(type_)),
      k_along_rows_(is_a ? !job.object.a.transposed : job.object.b.transposed),
      copier_(is_a ? job.object.traits.copy_a : job.object.traits.copy_b),
      slots_({Pipe::kMte2, Pipe::kMte1}, job.site) {
  const TCubeTiling& tiling = job.object.tiling;
  const MatmulConfig& config = job.object.traits.config;
  const uint64_t thinning = !is_a && job.object.traits.sparse ? 2 : 1;
  lines_ = is_a ? tiling.singleCoreM : tiling.singleCoreN;
  k_ = DivideUp(tiling.singleCoreK, thinning);
  base_lines_ = is_a ? tiling.baseM : tiling.baseN;
  base_k_ = tiling.baseK / thinning;
  const int64_t step_lines = is_a ? tiling.stepM : tiling.stepN;
  const int64_t step_k = is_a ? tiling.stepKa : tiling.stepKb;
  const auto k_tiles = static_cast<int64_t>(DivideUp(k_, base_k_));
  block_k_ = std::min(step_k, k_tiles);
  block_lines_ =
      block_k_ == k_tiles ? std::min<int64_t>(step_lines, DivideUp(lines_, base_lines_)) : 1;
  two_blocks_ = (is_a ? tiling.depthA1 : tiling.depthB1) >= 2 * step_lines * step_k;
  // Within one matrix, a tile must start on a strip, and on a square if it is transposed.
  by_tiles_ = !(config.doMultiDataLoad || config.doSpecialMDL) || copier_ != nullptr ||
              base_k_ % width_ != 0 || base_lines_ % width_ != 0;
}

Feeder::Area Feeder::AreaOf(int64_t line_tile, int64_t k_tile, int64_t line_tiles,
                            int64_t k_tiles) const {
  const uint64_t line = line_tile * base_lines_;
  const uint64_t k = k_tile * base_k_;
  const uint64_t lines = std::min(line_tiles * base_lines_, lines_ - line);
  const uint64_t depth = std::min(k_tiles * base_k_, k_ - k);
  return k_along_rows_ ? Area{line, k, lines, depth} : Area{k, line, depth, lines};
}

uint64_t Feeder::PaddedRows(uint64_t rows) const {
  return RoundUp(rows, k_along_rows_ ? kFractalRows : std::max(kFractalRows, width_));
}

uint64_t Feeder::BytesInL1(uint64_t lines, uint64_t k) const {
  return PaddedRows(k_along_rows_ ? lines : k) * DivideUp(k_along_rows_ ? k : lines, width_) *
         kBlockBytes;
}

uint64_t Feeder::BlockBytes() const {
  if (stored_.view.memory == Memory::kL1) return 0;
  return by_tiles_ ? BytesInL1(base_lines_, base_k_) * block_lines_ * block_k_
                   : BytesInL1(base_lines_ * block_lines_, base_k_ * block_k_);
}

uint32_t Feeder::PaddedLines(uint32_t lines) const {
  return transposes() && width_ > kFractalRows ? RoundUp(lines, width_) : lines;
}

uint64_t Feeder::L0Bytes() const {
  const uint64_t k_unit = transposes() ? std::max(kFractalRows, width_) : width_;
  return BytesOf(type_, PaddedLines(base_lines_) * RoundUp(base_k_, k_unit));
}

Feeder::Strips Feeder::Within(const Strips& matrix, uint64_t row, uint64_t column) const {
  if (column % width_ != 0) {
    Fail("a base tile of an NZ matrix starts inside a strip",
         "make baseM, baseN and baseK multiples of 32 bytes", job_.site);
  }
  return {matrix.view.Advanced((column / width_ * matrix.strip_rows + row) * kBlockBytes),
          matrix.strip_rows};
}

void Feeder::CopyToL1(const View& l1, const Area& area) const {
  const uint64_t strip_bytes = PaddedRows(area.rows) * kBlockBytes;
  if (!stored_.nz) {
    const View from = stored_.view.Advanced(BytesOf(type_, area.row * stored_.pitch + area.column));
    return CopyToNz({l1, type_}, from,
                    {1, static_cast<uint32_t>(area.rows), DivideUp(area.columns * BitsOf(type_), 8),
                     BytesOf(type_, stored_.pitch), 0, kBlockBytes, strip_bytes, 0},
                    job_.site);
  }
  // Each strip is copied as a matrix that is one strip wide.
  CopyToNz({l1, type_}, Within({stored_.view, stored_.pitch}, area.row, area.column).view,
           {static_cast<uint32_t>(DivideUp(area.columns, width_)), static_cast<uint32_t>(area.rows),
            kBlockBytes, kBlockBytes, stored_.pitch * kBlockBytes, kBlockBytes, 0, strip_bytes},
           job_.site);
}

Feeder::Strips Feeder::Find(int32_t line_tile, int32_t k_tile) {
  const Area tile = AreaOf(line_tile, k_tile, 1, 1);
  if (stored_.view.memory == Memory::kL1)
    return Within({stored_.view, stored_.pitch}, tile.row, tile.column);
  const int64_t line = line_tile % block_lines_;
  const int64_t k = k_tile % block_k_;
  const int64_t key = (line_tile - line) << 32 | (k_tile - k);
  if (current_ < 0 || blocks_[current_].key != key) {
    if (current_ >= 0) slots_.Release(current_);
    current_ = blocks_[0].key == key ? 0 : blocks_[1].key == key ? 1 : slots_.Take();
    if (blocks_[current_].key != key) blocks_[current_] = {key, {}};
  }
  const size_t part = by_tiles_ ? line * block_k_ + k : 0;
  const View l1 = slots_[current_].Advanced(part * BytesInL1(base_lines_, base_k_));
  const Area loaded =
      by_tiles_ ? tile : AreaOf(line_tile - line, k_tile - k, block_lines_, block_k_);
  if (!blocks_[current_].loaded[part]) {
    blocks_[current_].loaded[part] = true;
    if (copier_ == nullptr) {
      CopyToL1(l1, loaded);
    } else {
      const auto lines = static_cast<int32_t>(k_along_rows_ ? tile.rows : tile.columns);
      const auto depth = static_cast<int32_t>(k_along_rows_ ? tile.columns : tile.rows);
      const int32_t places[][4] = {{k_tile, line_tile, depth, lines},
                                   {line_tile, k_tile, lines, depth}};
      copier_(l1, stored_.view.address, places[is_a_ ? 1 : 0], job_.object.user_data);
    }
    slots_.Filled();
  }
  return Within({l1, PaddedRows(loaded.rows)}, tile.row - loaded.row, tile.column - loaded.column);
}

// L0A holds its fractals along K first, and L0B along the lines first.
void Feeder::LoadStraight(const View& l0, const Strips& tile, const Area& area,
                          const View* indices) const {
  const uint64_t down = DivideUp(area.rows, kFractalRows);
  const uint64_t across = DivideUp(area.columns, width_);
  const uint64_t repeats = is_a_ ? across : down;
  const AscendC::LoadData2DParams params(0, repeats, is_a_ ? tile.strip_rows / kFractalRows : 1, 0,
                                         0, false, 0);
  for (uint64_t i = 0; i < (is_a_ ? down : across); ++i) {
    const View to = l0.Advanced(i * repeats * kFractalBytes);
    const View from = Within(tile, is_a_ ? i * kFractalRows : 0, is_a_ ? 0 : i * width_).view;
    if (indices != nullptr) {
      LoadSparse(to, from, indices->Advanced(i * repeats * kFractalBytes / 4), params, job_.site);
    } else {
      LoadFractals({to, type_}, from, params, job_.site);
    }
  }
}

void Feeder::LoadTurned(const View& l0, const Strips& tile, const Area& area) const {
  if (type_ == DType::kFloat) {  // Its squares are not consecutive in L1, so it goes as an image.
    CubeRegisters& registers = CubeSettings();
    registers.images[0] = {1, static_cast<uint16_t>(tile.strip_rows), {}};
    registers.image_repeat = {};
    registers.l1_boundary = 0;
    AscendC::LoadData3DParamsV2Pro params;
    params.channelSize = RoundUp(area.columns, width_);
    params.enTranspose = true;
    params.extConfig = area.rows << 16 | params.channelSize;
    return LoadImage({l0, type_}, tile.view, params, job_.site);
  }
  // Squares of `width_`: K runs down them, and the lines across.
  const uint64_t down = DivideUp(area.rows, width_);
  const uint64_t across = DivideUp(area.columns, width_);
  const uint64_t fractals = FractalsPerSquare(type_);
  const uint64_t repeats = is_a_ ? down : tile.strip_rows % width_ == 0 ? across : 1;
  const AscendC::LoadData2dTransposeParams params(0, repeats, is_a_ ? 1 : tile.strip_rows / width_,
                                                  is_a_ ? 0 : fractals - 1, is_a_ ? down - 1 : 0);
  for (uint64_t square = 0; square < down * across; square += repeats) {
    const uint64_t row = is_a_ ? 0 : square / across;
    const uint64_t column = is_a_ ? square / down : square % across;
    LoadTransposed({l0.Advanced(square * fractals * kFractalBytes), type_},
                   Within(tile, row * width_, column * width_).view, params, job_.site);
  }
}

void Feeder::Load(const View& l0, int32_t line_tile, int32_t k_tile, const View* indices) {
  const Strips tile = Find(line_tile, k_tile);
  const Area area = AreaOf(line_tile, k_tile, 1, 1);
  if (transposes()) return LoadTurned(l0, tile, area);
  LoadStraight(l0, tile, area, indices);
}

void Feeder::Finish() {
  if (current_ >= 0) slots_.Release(current_);
  slots_.Finish();
}

}  // namespace ascsim::matmul
