// Fixpipe. Each row is gathered from the strips of L0C, converted, and dealt to the destination's.
#include <cmath>
#include <cstring>

#include "exec/copy/atomic.h"
#include "exec/cube/details.h"
#include "exec/cube/handlers.h"
#include "exec/simd/matrix.h"

namespace ascsim {
namespace {

// The fields of a quantisation parameter.
struct Scale {
  uint64_t word;

  float Factor() const { return __builtin_bit_cast(float, static_cast<uint32_t>(word) & ~0x1FFFU); }
  int32_t Narrowed(int32_t sum) const {
    if ((word >> 36 & 1) == 0) return sum;
    return std::clamp<int32_t>(sum >> ((word >> 32 & 0xF) + 1), INT16_MIN, INT16_MAX);
  }
  uint8_t Quantised(float scaled) const {
    const int offset = static_cast<int>((word >> 37 & 0x1FF) ^ 0x100) - 0x100;
    const int lowest = (word >> 46 & 1) != 0 ? INT8_MIN : 0;
    const float rounded = std::isnan(scaled) ? 0 : std::rint(std::clamp(scaled, -256.0F, 255.0F));
    return static_cast<uint8_t>(
        std::clamp(static_cast<int>(rounded) + offset, lowest, lowest + UINT8_MAX));
  }
};

// Some columns of one matrix in the destination.
struct Strip {
  Address dst;
  uint64_t row_stride;
  uint32_t first;
  uint32_t columns;
};

class Store {
 public:
  explicit Store(const Instruction& instruction)
      : store_(DetailOf<ProductStore>(instruction)),
        dst_(instruction.operands[0]),
        src_(instruction.operands[1]),
        scale_(instruction.scalar),
        scales_(instruction.operand_count > 2 ? instruction.operands[2].view.address : 0),
        size_(BitsOf(dst_.type) / 8) {}

  void Run(const Registers& registers) const {
    thread_local std::vector<float> row_buffer;
    row_buffer.resize(RoundUp(store_.columns, kFractalRows));
    float* values = row_buffer.data();
    for (uint32_t matrix = 0; matrix < store_.matrices; ++matrix) {
      for (uint32_t row = 0; row < store_.rows; ++row) {
        for (uint32_t column = 0; column < store_.columns; column += kFractalRows)
          std::memcpy(values + column, Pointer(Source(matrix, row, column)), kSumRowBytes);
        Convert(values, registers.saturate);
        ForEachStrip(matrix, [&](const Strip& strip) {
          const Address to = strip.dst + row * strip.row_stride;
          const Address from = AddressOf(values) + strip.first * size_;
          if (dst_.use == Use::kAtomic)
            return CombineAtomically(registers, to, from, strip.columns * size_);
          std::memcpy(Pointer(to), Pointer(from), strip.columns * size_);
        });
      }
    }
  }

  void ListSpans(Footprint& footprint) const {
    for (uint32_t matrix = 0; matrix < store_.matrices; ++matrix) {
      footprint.Add(1, Source(matrix, 0, 0), uint64_t{store_.rows} * kSumRowBytes,
                    store_.src_strip_stride, DivideUp(store_.columns, kFractalRows));
      ForEachStrip(matrix, [&](const Strip& strip) {
        footprint.Add(0, strip.dst, strip.columns * size_, strip.row_stride, store_.rows);
      });
    }
  }

  void ListFlows(std::vector<Flow>& flows) const {
    const auto bytes = static_cast<uint16_t>(size_);
    for (uint32_t matrix = 0; matrix < store_.matrices; ++matrix) {
      ForEachStrip(matrix, [&](const Strip& strip) {
        for (uint32_t row = 0; row < store_.rows; ++row) {
          const Address to = strip.dst + row * strip.row_stride;
          if (dst_.use == Use::kAtomic)
            flows.push_back(Flow::Bytes(0, to, 0, to, strip.columns * size_));
          for (uint32_t i = 0; i < strip.columns; i += kFractalRows) {
            flows.push_back({Flow::Kind::kLanes, 0, 1, static_cast<uint16_t>(bytes * 8), 32,
                             (to + i * size_) * 8, Source(matrix, row, strip.first + i) * 8,
                             std::min(kFractalRows, strip.columns - i)});
          }
        }
        for (uint32_t i = 0; scales_ != 0 && i < strip.columns; ++i) {
          flows.push_back(
              Flow::Source(2, scales_ + (strip.first + i) * sizeof(Scale), sizeof(Scale)));
          flows.push_back(
              Flow::Dependent(strip.dst + i * size_, bytes, strip.row_stride, store_.rows));
        }
      });
    }
  }

 private:
  Address Source(uint64_t matrix, uint64_t row, uint64_t column) const {
    return src_.view.address + matrix * store_.src_matrix_stride +
           column / kFractalRows * store_.src_strip_stride + row * kSumRowBytes +
           column % kFractalRows * sizeof(float);
  }

  template <typename Visit>
  void ForEachStrip(uint64_t matrix, Visit visit) const {
    Address dst = dst_.view.address + matrix * store_.dst_matrix_stride;
    for (uint32_t first = 0; first < store_.columns; first += store_.dst_strip_columns) {
      const uint32_t columns = std::min(store_.dst_strip_columns, store_.columns - first);
      visit(Strip{dst, store_.dst_row_stride != 0 ? store_.dst_row_stride : columns * size_, first,
                  columns});
      dst += store_.dst_strip_stride;
    }
  }

  // In place: the results are no wider than the sums.
  void Convert(float* values, bool saturate) const {
    const bool integers = src_.type == DType::kInt32;
    for (uint32_t i = 0; (store_.relu || store_.scaled) && i < store_.columns; ++i) {
      const auto as_integer = __builtin_bit_cast(int32_t, values[i]);
      const bool cut = store_.relu && (integers ? as_integer < 0 : values[i] < 0);
      if (cut) values[i] = 0;
      if (!store_.scaled) continue;
      const Scale scale{scales_ != 0 ? Pointer<uint64_t>(scales_)[i] : scale_};
      if (!cut) {
        values[i] = (integers ? static_cast<float>(scale.Narrowed(as_integer)) : values[i]) *
                    scale.Factor();
      }
      if (size_ == 1) reinterpret_cast<uint8_t*>(values)[i] = scale.Quantised(values[i]);
    }
    if (size_ == 2)
      NarrowInPlace(values, RoundUp(store_.columns, kFractalRows), dst_.type, saturate);
  }

  const ProductStore& store_;
  const Operand& dst_;
  const Operand& src_;
  uint64_t scale_;
  Address scales_;
  uint64_t size_;  // Of a result.
};

}  // namespace

void RegisterFixpipe(HandlerTable& table) {
  table[Op::kFixpipe] = {
      [](Core& core, const Instruction& instruction) { Store(instruction).Run(core.registers); },
      [](Core& /*core*/, const Instruction& instruction, Footprint& footprint) {
        Store(instruction).ListSpans(footprint);
      },
      [](const Instruction& instruction, const Footprint& /*footprint*/, std::vector<Flow>& flows) {
        Store(instruction).ListFlows(flows);
      }};
}

}  // namespace ascsim
