// What working kernels do on purpose, each beside the mistake that it resembles. And findings that
// say what to change.
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Idioms : public ::testing::Test {
 protected:
  // "warning core-race", ...
  std::vector<std::string> VerdictsOf(uint32_t blocks, const std::function<void()>& kernel) {
    simulator.Run(blocks, kernel);
    std::vector<std::string> verdicts;
    for (const Finding& finding : simulator.TakeFindings()) {
      verdicts.push_back((finding.severity == Severity::kError ? "error " : "warning ") +
                         std::string(NameOf(finding.rule)));
    }
    return verdicts;
  }

  Simulator simulator;
  Array<int32_t> words{Ramp<int32_t>(1024)};
  Array<int32_t> out{std::vector<int32_t>(1024, 0)};
};

TEST_F(Idioms, UnorderedStoresAreAWarningOnlyIfEveryByteIsEqual) {
  const std::function<void(int32_t)> stores[5] = {
      [&](int32_t difference) {
        const auto tile = Ub<int32_t>(0, 64);
        for (int64_t first = GetBlockIdx() * 125, i = 0; i < 2; ++i, first += 64) {
          DataCopy(tile, words.Tensor()[first], 64);
          if (first == 125) tile.SetValue(2, tile.GetValue(2) + difference);
          PipeBarrier<PIPE_ALL>();
          DataCopy(out.Tensor()[first], tile, 64);
          PipeBarrier<PIPE_ALL>();
        }
      },
      [&](int32_t difference) { out.Tensor().SetValue(5, 7 + difference * block_idx); },
      [&](int32_t difference) { out.Tensor()(6) = 9 + difference * block_idx; },
      [&](int32_t difference) {
        WriteGmByPassDCache<int32_t>(out.data(), 7 + difference * block_idx);
      },
      [&](int32_t difference) {
        stores[3](difference);
        SyncAll();
        if (block_idx == 0) WriteGmByPassDCache<int32_t>(out.data(), 1);
      }};
  for (const auto& store : stores) {
    EXPECT_THAT(VerdictsOf(2, [&] { store(1); }), ElementsAre("error core-race"));
  }
  for (const size_t index : {0, 1, 3, 4}) {
    EXPECT_THAT(VerdictsOf(2, [&] { stores[index](0); }), ElementsAre("warning core-race"));
  }
}

TEST_F(Idioms, OnlyACoreThatHasAddedToACounterMayReadItOnce) {
  const auto count = [&](int64_t adders, bool resets = false) {
    return VerdictsOf(4, [&] {
      const auto one = Ub<int32_t>(0, 8);
      Duplicate(one, 1, 8);
      Order<HardEvent::V_MTE3>();
      if (GetBlockIdx() < adders)
        SetAtomicAdd<int32_t>(), DataCopy(out.Tensor(), one, 8), SetAtomicNone();
      PipeBarrier<PIPE_ALL>();
      DataCopy(one, out.Tensor(), 8);
      if (!resets || one.GetValue(0) != 4) return;
      Duplicate(one, 0, 8);
      PipeBarrier<PIPE_ALL>();
      DataCopy(out.Tensor(), one, 8);
    });
  };
  aclrtMemset(out.data(), 32, 0, 32);
  EXPECT_THAT(count(4, true), ::testing::Each("warning core-race"));
  EXPECT_EQ(out.Download()[0], 0);
  EXPECT_THAT(count(4), ElementsAre("warning core-race"));
  EXPECT_THAT(count(3), ::testing::Contains("error core-race"));
}

TEST_F(Idioms, RowsOfPaddingMayBeReducedButNotUsed) {
  const auto reduce = [&](int32_t written, uint32_t read, bool by_block) {
    return VerdictsOf(1, [&] {
      const auto rows = Ub<float>(0, 256);
      const auto sums = Ub<float>(2048, 32);
      if (written != 0) Duplicate(rows, 1.0F, written);
      by_block ? BlockReduceSum(sums, rows, 4, 64, 1, 1, 8)
               : WholeReduceSum(sums, rows, 64, 4, 1, 1, 8);
      sums.GetValue(read);
    });
  };
  EXPECT_THAT(reduce(128, 1, false), IsEmpty());
  EXPECT_THAT(reduce(136, 16, true), IsEmpty());
  EXPECT_THAT(reduce(128, 2, false), ElementsAre("error uninitialized-read"));
  EXPECT_THAT(reduce(136, 17, true), ElementsAre("error uninitialized-read"));
  EXPECT_THAT(reduce(130, 0, false), ElementsAre("error uninitialized-read"));
  EXPECT_THAT(reduce(0, 0, false), ElementsAre("error uninitialized-read"));
}

TEST_F(Idioms, ALoopMayReduceRowsOfPaddingAfterRealOnes) {
  const auto reduce = [&](int32_t written, uint32_t read, bool whole) {
    return VerdictsOf(1, [&] {
      const auto rows = Ub<float>(0, 256);
      const auto sums = Ub<float>(2048, 32);
      if (written != 0) Duplicate(rows, 1.0F, written);
      for (uint32_t row = 0; row < 4; ++row) {
        whole ? ReduceSum(sums[row], rows[row * 64], Ub<float>(4096, 64), 64)
              : WholeReduceSum(sums[row], rows[row * 64], 64, 1, 1, 1, 8);
      }
      sums.GetValue(read);
    });
  };
  for (const bool whole : {false, true}) {
    EXPECT_THAT(reduce(192, 2, whole), IsEmpty());
    EXPECT_THAT(reduce(192, 3, whole), ElementsAre("error uninitialized-read"));
    EXPECT_THAT(reduce(200, 0, whole), ElementsAre("error uninitialized-read"));
    EXPECT_THAT(reduce(0, 7, whole), ::testing::Contains("error uninitialized-read"));
  }
}

TEST_F(Idioms, AWordOfAMaskMayHoldPaddingBesideRealBits) {
  const auto read_byte = [&](uint32_t index) {
    return VerdictsOf(1, [&] {
      Duplicate(Ub<float>(0, 64), 1.0F, 50);
      CompareScalar(Ub<uint8_t>(512, 32), Ub<float>(0, 64), 0.0F, CMPMODE::GT, 64);
      Ub<uint8_t>(512, 32).GetValue(index);
    });
  };
  EXPECT_THAT(read_byte(6), IsEmpty());
  EXPECT_THAT(read_byte(7), ElementsAre("error uninitialized-read"));
  EXPECT_THAT(read_byte(8), ElementsAre("error uninitialized-read"));
}

TEST_F(Idioms, ScatteredScalarReadsRaceOnlyWhereTheyLand) {
  const auto store_at = [&](int64_t index) {
    return VerdictsOf(2, [&] {
      if (GetBlockIdx() == 0) return WriteGmByPassDCache(words.data() + index, 0);
      for (int64_t i = 0; i < 1024; i += 3) words.Tensor().GetValue(i);
    });
  };
  EXPECT_THAT(store_at(1000), IsEmpty());
  EXPECT_THAT(store_at(999), ElementsAre("error core-race"));
}

TEST_F(Idioms, OneWrongSizeIsOneFinding) {
  EXPECT_THAT(VerdictsOf(2,
                         [&] {
                           TPipe pipe;
                           TBuf<> in;
                           TBuf<> result;
                           pipe.InitBuffer(in, 64 * sizeof(int16_t));
                           pipe.InitBuffer(result, 64 * sizeof(int16_t));
                           DataCopy(in.Get<int32_t>(), words.Tensor(), 64);
                           Duplicate(result.Get<int32_t>(), 1, 64);
                           Order<HardEvent::V_MTE3>();
                           DataCopy(out.Tensor()[GetBlockIdx() * 64], result.Get<int32_t>(), 64);
                         }),
              ElementsAre("error out-of-bounds"));
}

TEST_F(Idioms, TheFixForARaceFitsWhatWasDoneWithTheQueue) {
  const auto fix_of = [&](std::string_view steps) {
    simulator.Run(1, [&] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 1, 256);
      auto tile = queue.AllocTensor<int32_t>();
      for (const char step : steps) {
        if (step == 'e') queue.EnQue(tile);
        if (step == 'd') queue.DeQue<int32_t>();
        if (step == 'w') DataCopy(tile, words.Tensor(), 64);
        if (step == 'u') Adds(Ub<int32_t>(4096, 64), tile, 1, 64);
      }
      queue.FreeTensor(tile);
    });
    return simulator.TakeFindings().at(0).fix;
  };
  EXPECT_THAT(fix_of("ewdu"), HasSubstr("enqueued before it was written"));
  EXPECT_THAT(fix_of("weud"), HasSubstr("call DeQue before this use"));
  EXPECT_THAT(fix_of("wu"), HasSubstr("has not been through its queue"));
}

TEST_F(Idioms, AnOverflowOfUbListsItsBuffers) {
  simulator.Run(1, [] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    TBuf<> small;
    TBuf<> large;
    pipe.InitBuffer(queue, 2, 65536);
    pipe.InitBuffer(small, 32);
    pipe.InitBuffer(large, 65536);
  });
  std::vector<std::string> notes;
  const std::vector<Finding> findings = simulator.TakeFindings();
  for (const Place& place : findings.at(0).places) notes.push_back(place.note);
  EXPECT_THAT(notes, ElementsAre("asks for 65536 bytes, with 65504 left",
                                 "holds bytes 0..131071, in 2 buffers",
                                 "holds bytes 131072..131103, in 1 buffer"));
}

}  // namespace
}  // namespace ascsim::test
