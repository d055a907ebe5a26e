#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <sstream>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr uint32_t kElements = 8192;
constexpr int kTrials = 40;

class Copies : public ::testing::TestWithParam<bool> {
 protected:
  uint16_t Pick(int low, int high) {
    return static_cast<uint16_t>(std::uniform_int_distribution(low, high)(random_));
  }

  // UB after `load`, which starts as -1 throughout. GM holds 0, 1, 2, ...
  template <typename T, typename Load>
  std::vector<T> Loaded(Load load) {
    const Array<T> source(Ramp<T>(kElements));
    const Array<T> image(std::vector<T>(kElements, -1));
    simulator_.Run(1, [&] {
      const LocalTensor<T> local = Ub<T>(0, kElements);
      DataCopy(local, image.Tensor(), kElements);
      PipeBarrier<PIPE_ALL>();
      load(local, source.Tensor());
      PipeBarrier<PIPE_ALL>();
      DataCopy(image.Tensor(), local, kElements);
    });
    return image.Download();
  }

  // GM after `store`, which starts as -1 throughout. UB holds 0, 1, 2, ...
  template <typename T, typename Store>
  std::vector<T> Stored(Store store) {
    const Array<T> target(std::vector<T>(kElements, -1));
    Loaded<T>([&](const LocalTensor<T>& local, const GlobalTensor<T>& ramp) {
      DataCopy(local, ramp, kElements);
      PipeBarrier<PIPE_ALL>();
      store(target.Tensor(), local);
    });
    return target.Download();
  }

  // Each pair is (what GM holds, what is stored onto it).
  template <typename T>
  std::vector<T> Combined(void (*set_mode)(), const std::vector<std::pair<T, T>>& pairs) {
    std::vector<T> held(kBlockBytes, T{});
    std::vector<T> incoming = held;
    for (size_t i = 0; i < pairs.size(); ++i) std::tie(held[i], incoming[i]) = pairs[i];
    const Array<T> target(held);
    const Array<T> source(incoming);
    simulator_.Run(1, [&] {
      DataCopy(Ub<T>(0, kBlockBytes), source.Tensor(), kBlockBytes);
      Order<HardEvent::MTE2_MTE3>();
      set_mode();
      DataCopy(target.Tensor(), Ub<T>(0, kBlockBytes), kBlockBytes);
      DisableDmaAtomic();
    });
    held = target.Download();
    held.resize(pairs.size());
    return held;
  }

  Simulator simulator_{{GetParam()}};
  std::mt19937 random_{7};
};

INSTANTIATE_TEST_SUITE_P(CheckedAndFast, Copies, ::testing::Bool());

TEST_P(Copies, StridedLoadSkipsTheGaps) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const DataCopyParams params(Pick(0, 5), Pick(0, 4), Pick(0, 3), Pick(0, 3));
    std::vector<float> expected(kElements, -1);
    for (int burst = 0; burst < params.blockCount; ++burst) {
      for (int i = 0; i < params.blockLen * 8; ++i) {
        expected[burst * (params.blockLen + params.dstStride) * 8 + i] =
            static_cast<float>(burst * (params.blockLen + params.srcStride) * 8 + i);
      }
    }
    ASSERT_EQ(Loaded<float>([&](auto to, auto from) {
                DataCopy(to, from, params, DataCopyEnhancedParams());
              }),
              expected);
  }
}

TEST_P(Copies, PaddedLoadFillsUpEveryBurst) {
  constexpr int16_t kPad = -7;
  for (int trial = 0; trial < kTrials; ++trial) {
    const int length = Pick(1, 40), gap = Pick(0, 9), left = Pick(0, 2) * 3, right = Pick(0, 1) * 5;
    const DataCopyExtParams params(Pick(1, 4), length * 2, gap * 2, Pick(0, 2), 0);
    const int width = (left + length + right + 15) / 16 * 16;
    std::vector<int16_t> expected(kElements, -1);
    for (int burst = 0; burst < params.blockCount; ++burst) {
      const auto first = static_cast<int16_t>(burst * (length + gap));
      int16_t* row = &expected[burst * (width + params.dstStride * 16)];
      std::fill_n(row, width, left + right == 0 ? first : kPad);
      std::iota(row + left, row + left + length, first);
    }
    const DataCopyPadExtParams<int16_t> pad(true, left, right, kPad);
    ASSERT_EQ(Loaded<int16_t>([&](auto to, auto from) { DataCopyPad(to, from, params, pad); }),
              expected);
  }
}

// The reference's example: rows 0 and 2 of a 3 x 87 matrix, columns 16..39 and 47..70.
std::vector<float> ExampleSlice() {
  std::vector<float> values;
  for (const int first : {16, 47, 2 * 87 + 16, 2 * 87 + 47}) {
    for (const float value : Ramp<float>(24, first)) values.push_back(value);
  }
  values.resize(kElements, -1);
  return values;
}

TEST_P(Copies, SliceFollowsTheReferencesExample) {
  const SliceInfo from[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}};
  const SliceInfo to[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};
  EXPECT_EQ(Loaded<float>([&](auto dst, auto src) { DataCopy(dst, src, to, from, 2); }),
            ExampleSlice());
}

TEST_P(Copies, SliceTakesItsSizesFromShapeInfo) {
  const SliceInfo from[] = {{16, 70, 7, 3}, {0, 2, 1, 1}};
  const SliceInfo to[] = {{0, 23, 0, 3}, {0, 3, 0, 1}};
  const uint32_t source_shape[] = {87, 3};
  const uint32_t target_shape[] = {24, 4};
  EXPECT_EQ(Loaded<float>([&](auto dst, auto src) {
              dst.SetShapeInfo({2, target_shape});
              src.SetShapeInfo({2, source_shape});
              DataCopy(dst, src, to, from, 2);
            }),
            ExampleSlice());
}

TEST_P(Copies, SliceScattersInThreeDimensions) {
  const SliceInfo to[] = {{3, 20, 2, 1, 21}, {1, 4, 2, 1, 5}, {1, 2, 0, 1, 3}};
  const SliceInfo from[] = {{0, 15, 0, 1, 16}, {0, 1, 0, 1, 2}, {0, 1, 0, 1, 2}};
  std::vector<int32_t> expected(kElements, -1);
  int32_t next = 0;
  for (const int plane : {1, 2}) {
    for (const int row : {1, 4}) {
      for (const int column : {3, 13}) {
        for (int i = 0; i < 8; ++i) expected[(plane * 5 + row) * 21 + column + i] = next++;
      }
    }
  }
  EXPECT_EQ(Stored<int32_t>([&](auto dst, auto src) { DataCopy(dst, src, to, from, 3); }),
            expected);
}

TEST_P(Copies, MalformedSliceMovesNothing) {
  const SliceInfo good[] = {{0, 15, 0, 1, 16}};
  for (const SliceInfo& bad :
       {SliceInfo(0, 14, 0, 1, 16), SliceInfo(0, 7, 0, 1, 16), SliceInfo(0, 15, 0, 0, 16),
        SliceInfo(16, 15, 0, 1, 16), SliceInfo(0, 15, 0, 2, 16), SliceInfo(8, 23, 0, 1, 16)}) {
    EXPECT_THAT(Loaded<float>([&](auto dst, auto src) { DataCopy(dst, src, good, &bad); }),
                Each(-1));
    EXPECT_THAT(simulator_.TakeRules(), ElementsAre("bad-parameter"));
  }
}

TEST_P(Copies, NdToNzStacksColumnBlocksAndPadsWithZeros) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const uint16_t rows = Pick(1, 6), columns = Pick(1, 50), row_step = Pick(1, 2);
    const Nd2NzParams params(Pick(1, 3), rows, columns, Pick(0, 400), columns + Pick(0, 9),
                             rows * row_step + Pick(0, 2), row_step, 1024);
    std::vector<int16_t> expected(kElements, -1);
    for (int matrix = 0; matrix < params.ndNum; ++matrix) {
      for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < (columns + 15) / 16 * 16; ++column) {
          const int block = column / 16 * params.dstNzC0Stride + row * row_step;
          const int source = matrix * params.srcNdMatrixStride + row * params.srcDValue + column;
          expected[matrix * 1024 + block * 16 + column % 16] =
              static_cast<int16_t>(column < columns ? source : 0);
        }
      }
    }
    ASSERT_EQ(Loaded<int16_t>([&](auto dst, auto src) { DataCopy(dst, src, params); }), expected);
  }
}

TEST_P(Copies, NzToNdLaysFractalsSideBySide) {
  for (int trial = 0; trial < kTrials; ++trial) {
    const uint16_t rows = Pick(1, 6), columns = Pick(1, 3) * 16;
    const Nz2NdParamsFull params(Pick(1, 3), rows, columns, Pick(1, 3), rows + Pick(0, 3),
                                 columns + Pick(0, 9), 500);
    std::vector<float> expected(kElements, -1);
    for (int matrix = 0; matrix < params.ndNum; ++matrix) {
      for (int i = 0; i < rows * columns; ++i) {
        const int row = i / columns, column = i % columns;
        const int source = matrix * params.srcNdMatrixStride * 256 +
                           (column / 16 * params.srcNStride + row) * 16 + column % 16;
        expected[matrix * 500 + row * params.dstDStride + column] = static_cast<float>(source);
      }
    }
    ASSERT_EQ(Stored<float>([&](auto dst, auto src) { DataCopy(dst, src, params); }), expected);
  }
}

TEST_P(Copies, FillWritesExactlyItsElements) {
  for (const uint32_t count : {0, 1, 13, 4080, 4081, 8100}) {
    const Array<int16_t> target(std::vector<int16_t>(kElements, -1));
    simulator_.Run(1, [&] {
      const TPipe pipe;
      InitGlobalMemory(target.Tensor()[3], count, 5);
    });
    std::vector<int16_t> expected(kElements, -1);
    std::fill_n(expected.begin() + 3, count, 5);
    ASSERT_EQ(target.Download(), expected);
  }
}

TEST_P(Copies, AtomicIntegers) {
  EXPECT_THAT(Combined<int8_t>(SetAtomicAdd<int8_t>, {{3, -5}, {100, 27}}), ElementsAre(-2, 127));
  EXPECT_THAT(Combined<int16_t>(SetAtomicMax<int16_t>, {{-3, -5}, {1, 9}}), ElementsAre(-3, 9));
  EXPECT_THAT(Combined<int32_t>(SetAtomicMin<int32_t>, {{INT32_MAX, INT32_MAX - 1}, {-1, 9}}),
              ElementsAre(INT32_MAX - 1, -1));
}

// Rows of the reference's table of boundary values for atomic operations.
TEST_P(Copies, AtomicHalvesFollowTheBoundaryTable) {
  constexpr float kMax = 65504, kInf = std::numeric_limits<float>::infinity();
  const std::vector<std::pair<half, half>> pairs = {{-kMax, -kMax}, {kMax, kInf},  {0.0F, -0.0F},
                                                    {-0.0F, 0.0F},  {kInf, -kInf}, {NAN, kInf}};
  const auto spelled = [&](void (*set_mode)()) {
    std::ostringstream text;
    for (const float value : Combined<half>(set_mode, pairs))
      text << (std::isnan(value) ? NAN : value) << ' ';
    return text.str();
  };
  EXPECT_EQ(spelled(SetAtomicAdd<half>), "-inf inf 0 0 nan nan ");
  EXPECT_EQ(spelled(SetAtomicMax<half>), "-65504 inf 0 0 inf nan ");
  EXPECT_EQ(spelled(SetAtomicMin<half>), "-65504 65504 -0 -0 -inf nan ");
  EXPECT_EQ(spelled([] {
              SetSaturationFlag<SaturationMode::FLOAT>(true);
              SetAtomicAdd<half>();
            }),
            "-65504 65504 0 0 0 0 ");
}

}  // namespace
}  // namespace ascsim::test
