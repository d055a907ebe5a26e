// Mmad. Whole tiles of the result are computed, from exactly k products each.
#include <cfloat>
#include <cmath>
#include <cstring>

#include "exec/cube/details.h"
#include "exec/cube/handlers.h"
#include "exec/simd/matrix.h"

namespace ascsim {
namespace {

constexpr uint32_t kInt8Width = FractalWidth(DType::kInt8);

// Where element `k` of row or column `line` lies in Zz or Zn fractals, in bits.
struct FractalLayout {
  uint64_t line_stride;  // In bytes, between fractals.
  uint64_t k_stride;
  DType type;

  uint64_t BitOf(uint64_t line, uint64_t k) const {
    const uint32_t width = FractalWidth(type);
    return (line / kFractalRows * line_stride + k / width * k_stride +
            line % kFractalRows * kBlockBytes) *
               8 +
           k % width * BitsOf(type);
  }
};

FractalLayout LayoutOfA(const Product& product, const Operand& a) {
  return {a.stride, product.a_is_vector ? kBlockBytes : kFractalBytes, a.type};
}
FractalLayout LayoutOfB(const Product& product, DType type) {
  return {kFractalBytes, DivideUp(product.n, kFractalRows) * kFractalBytes, type};
}

// The rare kinds of operand are rewritten, into one of these, as a kind that MultiplyTiles takes.
std::vector<uint8_t>& Scratch(int operand, uint64_t bytes) {
  thread_local std::vector<uint8_t> scratch[2];
  scratch[operand].assign(bytes, 0);
  return scratch[operand];
}

Factor Unpacked(int operand, const Factor& factor, uint64_t lines, uint64_t k) {
  const FractalLayout from{factor.line_stride, factor.k_stride, DType::kInt4};
  const FractalLayout to{DivideUp(k, kInt8Width) * kFractalBytes, kFractalBytes, DType::kInt8};
  std::vector<uint8_t>& bytes = Scratch(operand, DivideUp(lines, kFractalRows) * to.line_stride);
  for (uint64_t line = 0; line < lines; ++line) {
    for (uint64_t i = 0; i < k; ++i) {
      const uint64_t bit = from.BitOf(line, i);
      bytes[to.BitOf(line, i) / 8] = ((factor.data[bit / 8] >> bit % 8 & 0xF) ^ 8) - 8;
    }
  }
  return {bytes.data(), to.line_stride, to.k_stride};
}

// Puts each pair of B's values back among the four that they were kept from.
Factor Expanded(const Factor& b, const uint8_t* indices, uint64_t columns, uint64_t k) {
  const FractalLayout layout{b.line_stride, b.k_stride, DType::kInt8};
  std::vector<uint8_t>& bytes = Scratch(1, DivideUp(k, kInt8Width) * b.k_stride);
  for (uint64_t column = 0; column < columns; ++column) {
    for (uint64_t kept = 0; kept < DivideUp(k, 4) * 2; ++kept) {
      const uint64_t at = layout.BitOf(column, kept) / 8;
      const uint64_t place = kept / 2 * 4 + kept % 2 + (indices[at / 4] >> at % 4 * 2 & 3);
      if (place < k) bytes[layout.BitOf(column, place) / 8] += b.data[at];
    }
  }
  return {bytes.data(), b.line_stride, b.k_stride};
}

// HF32 keeps 11 bits of the fraction.
Factor AsHf32(int operand, const Factor& factor, uint64_t size, bool ties_away) {
  constexpr uint32_t kUnit = 1U << 12;
  constexpr uint32_t kExponent = 0x7F800000;
  std::vector<uint8_t>& bytes = Scratch(operand, RoundUp(size, kBlockBytes));
  for (uint64_t at = 0; at < size; at += sizeof(float)) {
    uint32_t bits = 0;
    std::memcpy(&bits, factor.data + at, sizeof(bits));
    if ((bits & kExponent) != kExponent)
      bits = (bits + kUnit / 2 - (ties_away || (bits & kUnit) != 0 ? 0 : 1)) & ~(kUnit - 1);
    std::memcpy(&bytes[at], &bits, sizeof(bits));
  }
  return {bytes.data(), factor.line_stride, factor.k_stride};
}

void Saturate(const Operand& sums) {
  for (uint32_t strip = 0; strip < sums.bursts; ++strip) {
    float* first = Pointer<float>(sums.view.address + strip * sums.stride);
    for (float* sum = first; sum != first + sums.burst_bytes / sizeof(float); ++sum)
      *sum = std::isnan(*sum) ? 0 : std::clamp(*sum, -FLT_MAX, FLT_MAX);
  }
}

void RunProduct(Core& core, const Instruction& instruction) {
  const auto& product = DetailOf<Product>(instruction);
  const Operand& dst = instruction.operands[0];
  const Operand& a = instruction.operands[1];
  const Operand& b = instruction.operands[2];
  const auto factor = [](const Operand& operand, const FractalLayout& layout) {
    return Factor{Pointer(operand.view.address), layout.line_stride, layout.k_stride};
  };
  TileProduct tiles{Pointer<float>(dst.view.address),
                    factor(a, LayoutOfA(product, a)),
                    factor(b, LayoutOfB(product, b.type)),
                    a.type,
                    product.a_is_vector ? 1 : RoundUp(product.m, kFractalRows),
                    RoundUp(product.n, kFractalRows),
                    product.k,
                    Reads(dst.use),
                    nullptr};
  if (instruction.operand_count > 3)
    tiles.bias = Pointer<float>(instruction.operands[3].view.address);
  const CubeRegisters& registers = core.cube.registers;
  if (instruction.op == Op::kMmadWithSparse) {
    std::vector<uint8_t>& indices = core.cube.sparse_indices;
    indices.resize(core.memories.Bytes(Memory::kL0B) / 4);
    const uint64_t offset = b.view.address - core.memories.Begin(Memory::kL0B);
    tiles.b = Expanded(tiles.b, &indices[offset / 4], tiles.columns, tiles.k);
  } else if (a.type == DType::kInt4) {
    tiles.a = Unpacked(0, tiles.a, tiles.rows, tiles.k);
    tiles.b = Unpacked(1, tiles.b, tiles.columns, tiles.k);
    tiles.type = DType::kInt8;
  } else if (a.type == DType::kFloat && registers.hf32) {
    tiles.a =
        AsHf32(0, tiles.a, (a.bursts - 1) * a.stride + a.burst_bytes, registers.hf32_ties_away);
    tiles.b = AsHf32(1, tiles.b, b.burst_bytes, registers.hf32_ties_away);
  }
  MultiplyTiles(tiles);
  if (core.registers.saturate && dst.type == DType::kFloat) Saturate(dst);
}

void AddSources(int operand, Address first, const FractalLayout& layout, uint64_t line, uint64_t k,
                std::vector<Flow>& flows) {
  const uint64_t width = FractalWidth(layout.type);
  for (uint64_t i = 0; i < k; i += width) {
    flows.push_back(Flow::Source(operand, first + layout.BitOf(line, i) / 8,
                                 DivideUp(std::min(width, k - i) * BitsOf(layout.type), 8)));
  }
}

// A row of the result depends on that row of A, and a column on that column of B and of the bias.
void ListProductFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                      std::vector<Flow>& flows) {
  const auto& product = DetailOf<Product>(instruction);
  const Operand* operands = instruction.operands;
  const Operand& dst = operands[0];
  const uint64_t rows = dst.burst_bytes / kSumRowBytes;
  for (uint64_t row = 0; row < rows; ++row) {
    AddSources(1, operands[1].view.address, LayoutOfA(product, operands[1]), row, product.k, flows);
    flows.push_back(Flow::Dependent(dst.view.address + row * kSumRowBytes, kSumRowBytes, dst.stride,
                                    dst.bursts));
  }
  const uint64_t b_rows = instruction.op == Op::kMmadWithSparse ? product.k / 2 : product.k;
  for (uint64_t column = 0; column < uint64_t{dst.bursts} * kFractalRows; ++column) {
    const Address strip = dst.view.address + column / kFractalRows * dst.stride;
    if (Reads(dst.use) && column % kFractalRows == 0)
      flows.push_back(Flow::Bytes(0, strip, 0, strip, dst.burst_bytes));
    AddSources(2, operands[2].view.address, LayoutOfB(product, operands[2].type), column, b_rows,
               flows);
    if (instruction.operand_count > 3)
      flows.push_back(
          Flow::Source(3, operands[3].view.address + column * sizeof(float), sizeof(float)));
    flows.push_back(Flow::Dependent(strip + column % kFractalRows * sizeof(float), sizeof(float),
                                    kSumRowBytes, rows));
  }
}

}  // namespace

void RegisterProducts(HandlerTable& table) {
  table[Op::kMmad] = table[Op::kMmadWithSparse] = {RunProduct, nullptr, ListProductFlows};
}

}  // namespace ascsim
