// A deadlock is reported only when it is proved. Whatever else does not end meets the time limit.
#include <random>
#include <stdexcept>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr int kWaysToRead = 6;

// Reads one of 8 coefficients, in the way that a poll might.
int32_t Reread(int way, const Array<int32_t>& source, int index, TQue<TPosition::VECIN, 1>& queue) {
  const GlobalTensor<int32_t> global = source.Tensor();
  if (way == 0) return global.GetValue(index);
  if (way == 1) return global(index);
  if (way == 2) return ReadGmByPassDCache(source.data() + index);
  if (way == 3) {
    DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(global);
    return global.GetValue(index);
  }
  if (way == 4) {
    const auto seen = Ub<int32_t>(4096, 8);
    DataCopy(seen, global, 8);
    return seen.GetValue(index);
  }
  auto tile = queue.AllocTensor<int32_t>();
  DataCopy(tile, global, 8);
  queue.EnQue(tile);
  const int32_t value = queue.DeQue<int32_t>().GetValue(index);
  queue.FreeTensor(tile);
  return value;
}

constexpr int kPlacesToCount = 5;
constexpr uint32_t kMaxBlocks = 4;
int32_t static_counters[kMaxBlocks];

// Adds 1 to the block's counter, and tells only whether it has reached `turns`. So nothing but that
// counter tells one turn of a loop from the next.
[[gnu::noinline]] bool Count(int place, int32_t& local, const Array<int32_t>& counters,
                             int32_t turns) {
  const int64_t block = GetBlockIdx();
  const auto in_ub = Ub<int32_t>(8192, 8);
  if (place == 0) return ++local == turns;
  if (place == 1) return ++static_counters[block] == turns;
  if (place == 2) return ++counters.data()[block * 16] == turns;
  if (place == 3) return ++*reinterpret_cast<int32_t*>(in_ub.GetPhyAddr()) == turns;
  Adds(in_ub, in_ub, 1, 8);
  return in_ub.GetValue(0) == turns;
}

class Hangs : public ::testing::TestWithParam<bool> {
 protected:
  // Runs `loop` with a queue to read through.
  static auto WithQueue(const std::function<void(TQue<TPosition::VECIN, 1>&)>& loop) {
    return [=] {
      TPipe pipe;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBuffer(queue, 2, 32);
      loop(queue);
    };
  }
};
INSTANTIATE_TEST_SUITE_P(CheckedAndFast, Hangs, ::testing::Bool());

TEST_P(Hangs, ABoundedLoopThatRereadsGmEndsWhereverItsCounterIs) {
  std::mt19937 random(GetParam() ? 1 : 2);
  for (int variant = 0; variant < kWaysToRead * kPlacesToCount; ++variant) {
    const int way = variant % kWaysToRead;
    const int place = variant / kWaysToRead;
    // Loops that look like polls pause in every turn, and so reach the first probes sooner.
    const bool pauses = way >= 2;
    const uint32_t blocks = pauses ? 2 + random() % (kMaxBlocks - 1) : 1;
    const int coefficients = pauses ? 1 + static_cast<int>(random() % 3) : 8;
    const auto turns = static_cast<int32_t>((pauses ? 700 : 20000) + random() % 500);
    Simulator simulator({GetParam(), 1 + static_cast<uint32_t>(random() % 2)});
    const Array<int32_t> source(Ramp<int32_t>(8));
    const Array<int32_t> counters(std::vector<int32_t>(size_t{kMaxBlocks} * 16, 0));
    const Array<int32_t> ended(std::vector<int32_t>(blocks, 0));
    std::fill_n(static_counters, kMaxBlocks, 0);
    simulator.Run(blocks, WithQueue([&](auto& queue) {
                    Duplicate(Ub<int32_t>(8192, 8), 0, 8);
                    PipeBarrier<PIPE_ALL>();
                    int32_t local = 0;
                    do {
                      for (int i = 0; i < coefficients; ++i) {
                        if (Reread(way, source, i, queue) != i) return;
                      }
                    } while (!Count(place, local, counters, turns));
                    WriteGmByPassDCache(ended.data() + GetBlockIdx(), 1);
                  }));
    EXPECT_THAT(simulator.TakeRules(), IsEmpty()) << way << " " << place;
    EXPECT_THAT(ended.Download(), Each(1)) << way << " " << place;
  }
}

TEST_P(Hangs, APollThatNobodyAnswersIsProvedEndless) {
  for (int variant = 0; variant < kWaysToRead * 2; ++variant) {
    Simulator simulator({GetParam(), 2});
    const Array<int32_t> flag(std::vector<int32_t>(16, 0));
    const aclError error = simulator.Run(variant % 2 == 0 ? 1 : 3, WithQueue([&](auto& queue) {
                                           if (GetBlockIdx() == 1) return SyncAll();
                                           while (Reread(variant / 2, flag, 0, queue) == 0) {
                                           }
                                         }));
    EXPECT_EQ(error, ACL_ERROR_RT_VECTOR_CORE_TIMEOUT);
    const std::vector<Finding> findings = simulator.TakeFindings();
    ASSERT_EQ(findings.size(), 1) << variant;
    EXPECT_EQ(findings[0].message, "a polling loop never ends") << variant;
    EXPECT_EQ(findings[0].places.size(), 1 + variant % 2) << variant;
  }
}

TEST_P(Hangs, LoopsThatOnlyRepeatThemselvesAreProvedEndless) {
  Simulator simulator({GetParam()});
  const Array<int32_t> words(std::vector<int32_t>(64, 0));
  const std::function<void()> loops[] = {[] {
                                           Duplicate(Ub<float>(0, 8), 0.0F, 8);
                                           while (Ub<float>(0, 8).GetValue(0) == 0) {
                                           }
                                         },
                                         [] {
                                           for (uint8_t i = 0; i != 255; i += 2)
                                             Duplicate(Ub<float>(0, 8), 0.0F, 8);
                                         },
                                         [&] {
                                           do {
                                             WriteGmByPassDCache(
                                                 words.data() + 16 + GetBlockIdx() * 16, 1);
                                           } while (ReadGmByPassDCache(words.data()) == 0);
                                         }};
  for (const auto& loop : loops) {
    simulator.Run(2, loop);
    EXPECT_THAT(simulator.TakeRules(), ElementsAre("deadlock"));
  }
}

TEST_P(Hangs, WaitingForTimeToPassIsNoHang) {
  Simulator simulator({GetParam()});
  simulator.Run(1, [] {
    while (GetSystemCycle() < 200000) {
    }
  });
}

TEST_P(Hangs, TheTimeLimitNamesEveryCoresLine) {
  Settings settings{GetParam(), 3};
  settings.timeout = 0.2;
  settings.notice = 0.1;
  Simulator simulator(settings);
  const Array<int32_t> flag(std::vector<int32_t>(16, 0));
  const int line = __LINE__;
  const auto kernel = [&] {
    AscendC::printf("block %d\n", GetBlockIdx());
    if (GetBlockIdx() == 1) SyncAll();
    for (uint64_t turn = 1; turn != 0; ++turn) ReadGmByPassDCache(flag.data());
  };
  ::testing::internal::CaptureStdout();
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(simulator.Run(4, kernel), ACL_ERROR_RT_VECTOR_CORE_TIMEOUT);
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "block 0\nblock 1\nblock 2\nblock 3\n");
  EXPECT_THAT(::testing::internal::GetCapturedStderr(),
              HasSubstr(":" + std::to_string(line + 4) + ": blocks 0, 2-3\n"));
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].rule, Rule::kTimeout);
  ASSERT_EQ(findings[0].places.size(), 3);
  EXPECT_EQ(findings[0].places[0].line, line + 4);
  EXPECT_EQ(findings[0].places[0].note, "runs here; so do blocks 2-3");
  EXPECT_EQ(findings[0].places[1].line, line + 3);
  EXPECT_EQ(simulator.Run(1, [] {}), ACL_SUCCESS);
}

TEST_P(Hangs, AnExceptionEndsItsCoreAndKeepsTheOutput) {
  Simulator simulator({GetParam()});
  ::testing::internal::CaptureStdout();
  simulator.Run(2, [] {
    AscendC::printf("%d", GetBlockIdx());
    if (GetBlockIdx() == 0) throw std::range_error("too far");
  });
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "01");
  EXPECT_THAT(simulator.TakeFindings().at(0).message, HasSubstr("std::range_error: too far"));
}

template <size_t bytes>
void UseStack() {
  volatile char frame[bytes];
  frame[0] = 1;
  Duplicate(Ub<float>(0, 8), static_cast<float>(frame[0]), 8);
}

TEST(Stack, MoreThanTheChipHasIsAWarning) {
  Simulator simulator;
  simulator.Run(2, UseStack<(16 << 10)>);
  EXPECT_THAT(simulator.TakeRules(), IsEmpty());
  EXPECT_EQ(simulator.Run(2, UseStack<(33 << 10)>), ACL_SUCCESS);
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::kWarning);
  EXPECT_THAT(findings[0].message, HasSubstr("has 32 KiB on the chip"));
}

TEST(Printout, ALongLaunchPrintsTheSameOnAnyNumberOfThreads) {
  const auto print = [](uint32_t threads) {
    Simulator simulator({true, threads});
    const Array<int32_t> source(Ramp<int32_t>(8));
    ::testing::internal::CaptureStdout();
    simulator.Run(3, [&] {
      const auto global = source.Tensor();
      for (int line = 0; line < 4; ++line) {
        AscendC::printf("%d", GetBlockIdx());
        for (int i = 0; i < 500000; ++i) global.GetValue(0);
        AscendC::printf("%d\n", line);
      }
    });
    return ::testing::internal::GetCapturedStdout();
  };
  // The first stretch ends while every block is in its third line.
  EXPECT_EQ(print(1), "00\n01\n10\n11\n20\n21\n02\n03\n12\n13\n22\n23\n");
  EXPECT_EQ(print(3), print(1));
}

}  // namespace
}  // namespace ascsim::test
