// Each kernel of the suite with its arrays and its native version. The two work on the same arrays,
// since simulated GM is host memory.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "../../examples/common/host.h"
#include "../../examples/common/verify.h"
#include "../../examples/flash_attention/kernel.h"
#include "../../examples/gelu/kernel.h"
#include "../../examples/layer_norm/kernel.h"
#include "../../examples/quantize/kernel.h"
#include "../../examples/softmax/kernel.h"
#include "native.h"
#include "strided_rms_norm.h"
#include "swiglu.h"
#include "tiling/tiling_api.h"
#include "transpose.h"

struct Contest {
  std::function<void()> launch;
  size_t parts;  // Rows, or groups of them, which the native version's threads share out.
  std::function<void(size_t first, size_t count)> native;
  // Gives the results, and spoils them for the next run.
  std::function<std::vector<float>()> take_results;
  float tolerance;
};

// A handle that closures can copy.
template <typename T>
class Shared {
 public:
  explicit Shared(size_t length) : array_(std::make_shared<DeviceArray<T>>(length)) {}
  Shared(size_t length, float limit, uint32_t seed = 1)
      : array_(std::make_shared<DeviceArray<T>>(Noise<T>(length, limit, seed))) {}

  uint8_t* Gm() const { return array_->Address(); }
  auto* At(size_t index) const {
    return reinterpret_cast<std::conditional_t<sizeof(T) == 2, uint16_t, T>*>(Gm()) + index;
  }
  std::vector<float> operator()() const {
    const std::vector<T> values = array_->Download();
    CHECK_ACL(aclrtMemset(Gm(), values.size() * sizeof(T), 0x55, values.size() * sizeof(T)));
    return {values.begin(), values.end()};
  }

 private:
  std::shared_ptr<DeviceArray<T>> array_;
};

inline constexpr size_t kRowBytes = 8192;
inline constexpr float kEpsilon = 1e-5F;

// There are a quarter as many queries and keys as `rows`.
inline Contest AttentionContest(size_t rows, uint32_t cores) {
  const size_t length = rows / 4;
  const Shared<half> q(length * kSide, 2, 1), k(length * kSide, 2, 2), v(length * kSide, 1, 3);
  const Shared<half> o(length * kSide);
  const Shared<uint8_t> workspace(
      platform_ascendc::PlatformAscendCManager::GetInstance()->GetLibApiWorkSpaceSize());
  SoftMaxTiling tiling;
  SoftMaxFlashV2TilingFunc(ge::Shape({kSide, kSide}), sizeof(float), sizeof(float), 64 << 10,
                           tiling, true);
  const auto steps = static_cast<uint32_t>(length / kSide);
  const uint32_t blocks = std::min(cores, steps + 1) / 2;
  return {[=] {
            attention<<<blocks, nullptr, nullptr>>>(q.Gm(), k.Gm(), v.Gm(), o.Gm(), workspace.Gm(),
                                                    steps, tiling);
          },
          steps,
          [=](size_t first, size_t count) {
            native::Attention(o.At(first * kTile), q.At(first * kTile), count * kSide, k.At(0),
                              v.At(0), length);
          },
          o, 2e-3F};
}

inline std::optional<Contest> FloatContest(const std::string& name, size_t rows, uint32_t cores) {
  constexpr uint32_t kColumns = kRowBytes / sizeof(float);
  const Shared<float> x(rows * kColumns, 4), y(rows * kColumns);
  const Shared<float> gamma(kColumns, 2, 2), beta(kColumns, 1, 3);
  if (name == "softmax") {
    return {{[=] { softmax<<<cores, nullptr, nullptr>>>(x.Gm(), y.Gm(), rows, kColumns); }, rows,
             [=](size_t first, size_t count) {
               native::Softmax(y.At(first * kColumns), x.At(first * kColumns), count, kColumns);
             },
             y, 1e-7F}};
  }
  if (name == "gelu") {
    return {{[=] { gelu<<<cores, nullptr, nullptr>>>(x.Gm(), y.Gm(), rows * kColumns); }, rows,
             [=](size_t first, size_t count) {
               native::Gelu(y.At(first * kColumns), x.At(first * kColumns), count * kColumns);
             },
             y, 1e-5F}};
  }
  if (name == "layer_norm") {
    return {{[=] {
               layer_norm<<<cores, nullptr, nullptr>>>(x.Gm(), gamma.Gm(), beta.Gm(), y.Gm(), rows,
                                                       kColumns, kEpsilon);
             },
             rows,
             [=](size_t first, size_t count) {
               native::LayerNorm(y.At(first * kColumns), x.At(first * kColumns), gamma.At(0),
                                 beta.At(0), count, kColumns, kEpsilon);
             },
             y, 1e-5F}};
  }
  if (name != "strided_rms_norm") return std::nullopt;
  constexpr size_t kShort = StridedRmsNormStep::kColumns;
  const size_t short_rows = rows * kColumns / kShort;
  return {{[=] {
             strided_rms_norm<<<cores, nullptr, nullptr>>>(x.Gm(), gamma.Gm(), y.Gm(), short_rows,
                                                           kEpsilon);
           },
           short_rows,
           [=](size_t first, size_t count) {
             native::RmsNorm(y.At(first * kShort), x.At(first * kShort), gamma.At(0), count, kShort,
                             kEpsilon);
           },
           y, 1e-5F}};
}

// The input has `rows` rows of 8 KiB, a multiple of 256. Empty for an unknown name.
inline std::optional<Contest> ContestNamed(const std::string& name, size_t rows, uint32_t cores) {
  constexpr uint32_t kColumns = kRowBytes / sizeof(half);
  if (name == "attention") return AttentionContest(rows, cores);
  if (name == "quantize") {
    constexpr float kStep = 40;
    const Shared<half> x(rows * kColumns, 4);
    const Shared<int8_t> y(rows * kColumns);
    return {{[=] { quantize<<<cores, nullptr, nullptr>>>(x.Gm(), y.Gm(), rows * kColumns, kStep); },
             rows,
             [=](size_t first, size_t count) {
               native::Quantize(y.At(first * kColumns), x.At(first * kColumns), count * kColumns,
                                kStep);
             },
             y, 1}};
  }
  if (name == "swiglu") {
    constexpr uint32_t kResults = kColumns / 2;
    const Shared<half> x(rows * kColumns, 4), y(rows * kResults);
    return {{[=] { swiglu<<<cores, nullptr, nullptr>>>(x.Gm(), y.Gm(), rows, kResults); }, rows,
             [=](size_t first, size_t count) {
               native::SwiGlu(y.At(first * kResults), x.At(first * kColumns), count, kResults);
             },
             y, 1e-2F}};
  }
  if (name == "transpose") {
    constexpr size_t kBand = native::kTransposedRows;
    const Shared<half> x(rows * kColumns, 4), y(rows * kColumns);
    return {{[=] { transpose<<<cores, nullptr, nullptr>>>(x.Gm(), y.Gm(), rows, kColumns); },
             rows / kBand,
             [=](size_t first, size_t count) {
               native::Transpose(y.At(first * kBand), rows, x.At(first * kBand * kColumns),
                                 count * kBand, kColumns);
             },
             y, 0}};
  }
  return FloatContest(name, rows, cores);
}
