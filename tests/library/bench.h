// Tensors that a test fills from numbers and reads back as numbers, inside a kernel.
#pragma once

#include <functional>
#include <vector>

#include "support/simulator.h"

namespace ascsim::test {

using Numbers = std::vector<double>;

// Cuts tensors from UB in turn. Make it inside the kernel.
class Bench {
 public:
  template <typename T>
  AscendC::LocalTensor<T> Empty(size_t count) {
    const uint64_t bytes = RoundUp(BytesFor<T>(count), kBlockBytes);
    return {CutBuffer(arena_, kNextFree, bytes, {}), AscendC::TPosition::VECCALC,
            BytesFor<T>(count)};
  }
  template <typename T>
  AscendC::LocalTensor<T> Of(const Numbers& values) {
    const AscendC::LocalTensor<T> tensor = Empty<T>(values.size());
    for (size_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
    DrainPipe(Pipe::kAll, {});
    return tensor;
  }
  AscendC::LocalTensor<uint8_t> Scratch(size_t bytes) { return Empty<uint8_t>(bytes); }

 private:
  ArenaId arena_ = OpenPipe(this, {});
};

// Checks the kernel with no automatic synchronisation, and expects no finding.
void OnBench(const std::function<void(Bench&)>& kernel);
// The same, but returns each finding as "rule: message".
std::vector<std::string> FindingsOf(const std::function<void(Bench&)>& kernel);

// The first `used` elements of each of `rows` rows that start `stride` apart.
template <typename T>
Numbers Read(const AscendC::LocalTensor<T>& tensor, size_t rows, size_t used, size_t stride) {
  DrainPipe(Pipe::kAll, {});
  Numbers values;
  for (size_t i = 0; i < rows * used; ++i)
    values.push_back(tensor.GetValue(i / used * stride + i % used));
  DrainPipe(Pipe::kAll, {});
  return values;
}
template <typename T>
Numbers Read(const AscendC::LocalTensor<T>& tensor) {
  return Read(tensor, 1, tensor.GetSize(), 0);
}

// Seeded numbers from `low` to `high`, in multiples of `step`. The default fits half exactly.
Numbers Random(size_t count, double low, double high, double step = 1.0 / 64);
// value(row, column) for each element.
Numbers Table(size_t rows, size_t columns, const std::function<double(size_t, size_t)>& value);

// Within `tolerance` times the larger of 1 and the expected size.
void ExpectNear(const Numbers& actual, const Numbers& expected, double tolerance, Site site = {});
// What the docs promise for calls that work on rows.
template <typename T>
inline constexpr double kTolerance = sizeof(T) == sizeof(float) ? 2e-6 : 0x1p-10;

}  // namespace ascsim::test
