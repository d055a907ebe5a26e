// CreateVecIndex, where its lanes lie end to end.
#include <limits>

#include "exec/simd/lane_kernels.h"
#include "exec/vector/crosslane/crosslane.h"

namespace ascsim {
namespace {

// Compilers turn loops of a known length into SIMD.
constexpr int32_t kIndicesAtOnce = 128;

// Calls store(indices, position, count) with `first`, `first` + 1, and so on.
template <typename T, typename Store>
void CountUp(T first, int32_t count, Store store) {
  for (int32_t done = 0; done < count; done += kIndicesAtOnce) {
    T indices[kIndicesAtOnce];
    for (int32_t i = 0; i < kIndicesAtOnce; ++i)
      indices[i] = static_cast<T>(first + static_cast<T>(done + i));
    store(indices, done, std::min(kIndicesAtOnce, count - done));
  }
}

template <typename T>
void Fill(Address dst, T first, int32_t count) {
  CountUp(first, count, [&](const T* indices, int32_t at, int32_t some) {
    std::memcpy(Pointer<T>(dst) + at, indices, some * sizeof(T));
  });
}

template <typename T>
bool FillIntegers(Address dst, T first, int32_t count, bool saturate) {
  if (saturate && int64_t{first} + count - 1 > std::numeric_limits<T>::max()) return false;
  Fill(dst, static_cast<std::make_unsigned_t<T>>(first), count);
  return true;
}

// Each sum must round only once. All of them are below 2^18, so a float holds their 64ths.
bool FillHalves(Address dst, float first, int32_t count, bool saturate) {
  if (!std::isfinite(first) || first * 64 != std::trunc(first * 64)) return false;
  const LaneKernel narrow = FindLaneKernel(Op::kCast, DType::kHalf, DType::kFloat);
  CountUp(first, count, [&](const float* indices, int32_t at, int32_t some) {
    const uint8_t* const from = Pointer(AddressOf(indices));
    narrow({Pointer(dst + at * sizeof(half)),
            {from, from},
            static_cast<uint64_t>(some),
            0,
            DType::kFloat,
            0,
            saturate,
            false});
  });
  return true;
}

}  // namespace

bool FillDenseIndices(const Core& core, const Instruction& instruction) {
  const Operand& operand = instruction.operands[0];
  if (!IsDense(instruction.lanes, operand)) return false;
  const Address dst = operand.view.address;
  const Address first = AddressOf(&instruction.scalar);
  const auto count = static_cast<int32_t>(instruction.lanes.count);
  const bool saturate = core.registers.saturate;
  if (operand.type == DType::kInt16)
    return FillIntegers(dst, LoadAt<int16_t>(first), count, saturate);
  if (operand.type == DType::kInt32)
    return FillIntegers(dst, LoadAt<int32_t>(first), count, saturate);
  if (operand.type == DType::kHalf) return FillHalves(dst, LoadAt<half>(first), count, saturate);
  if (operand.type != DType::kFloat || std::isnan(LoadAt<float>(first))) return false;
  Fill(dst, LoadAt<float>(first), count);
  return true;
}

}  // namespace ascsim
