// Fast mode must give the default mode's bytes, in GM and in UB, whatever a program does.
#include <random>

#include "exec/forward/plan/playbook.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kTile = 512;  // Elements; large enough to be forwarded.
constexpr uint32_t kUbElements = 6 * kTile;
constexpr uint32_t kGmElements = 8 * kTile;
constexpr uint32_t kBlocks = 3;
constexpr uint32_t kSlice = kGmElements + kUbElements;

// Mostly whole tiles, which forward; now and then odd parts, which overlap them.
template <typename T>
void RunRandomProgram(uint32_t seed, const GlobalTensor<T>& gm) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t limit) { return static_cast<uint32_t>(random() % limit); };
  const LocalTensor<T> ub = Ub<T>(0, kUbElements);
  const auto tile = [&] {
    return ub[below(5) * kTile + (below(8) == 0 ? below(kTile / 16) * 16 : 0)];
  };
  const auto place = [&] { return gm[below(7) * kTile + (below(8) == 0 ? below(kTile) : 0)]; };
  DataCopy(ub, gm[kGmElements], kUbElements);
  for (int step = 0; step < 60; ++step) {
    const uint32_t count = below(6) == 0 ? 1 + below(kTile) : kTile;
    const DataCopyExtParams exact{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    const uint32_t slot = below(5) * kTile;
    const LocalTensor<T> dst = ub[slot];
    const auto source = [&] { return ub[below(5) * kTile]; };
    const LocalTensor<T> a = source();
    const LocalTensor<T> b = source();
    const LocalTensor<T> anywhere = tile();
    GlobalTensor<T> global = place();
    switch (below(25)) {
      case 0:
      case 1:
      case 2:
      case 3:
      case 4:
        DataCopyPad(anywhere, global, exact, {});
        break;
      case 5:
      case 6:
      case 7:
      case 8:
        DataCopyPad(global, anywhere, exact);
        break;
      case 9:
      case 10:
      case 11:
        Add(dst, a, b, static_cast<int32_t>(count));
        break;
      case 12:
        Adds(dst, a, static_cast<T>(3), static_cast<int32_t>(count));
        break;
      case 13:
        Duplicate(anywhere, static_cast<T>(step), static_cast<int32_t>(count));
        break;
      case 14:
        Sub(dst, a, b, 1 + below(64), 2, {1, 1, 1, 8, 8, 8});
        break;
      case 15:
        dst.SetValue(count - 1, a.GetValue(below(kTile)));
        break;
      case 16:
        global.SetValue(count - 1, static_cast<T>(step));
        break;
      case 17:
        DataCopy(global, anywhere, {3, 2, 1, 2});
        break;
      case 18:
        SetAtomicAdd<T>();
        DataCopyPad(global, anywhere, exact);
        SetAtomicNone();
        break;
      case 19:
      case 20:
        if constexpr (!std::is_integral_v<T>) {
          if (below(2) == 0) {
            ReduceMax(dst, a, b, static_cast<int32_t>(count), true);
          } else {
            Axpy(dst, a, static_cast<T>(0.25), static_cast<int32_t>(count));
          }
        }
        break;
      case 21:
      case 22:
      case 23: {  // A tile loop, whose result may be ahead of its inputs, behind them, or one of
                  // them.
        const uint32_t from[2] = {below(5) * kTile, below(5) * kTile};
        const uint32_t to = below(5) * kTile;
        const uint32_t form = below(3);
        for (uint32_t at = 0; at < 3 * kTile; at += kTile) {
          DataCopy(a, gm[from[0] + at], kTile);
          DataCopy(b, gm[from[1] + at], kTile);
          if (form == 0) {
            Sub(dst, a, b, kTile);
          } else {
            Adds(dst, a, static_cast<T>(form == 1 ? 1 : at / kTile), kTile);
          }
          DataCopy(gm[to + at], dst, kTile);
        }
        break;
      }
      default:
        if (below(8) == 0) reinterpret_cast<T*>(dst.GetPhyAddr())[count - 1] = static_cast<T>(1);
        if (below(2) == 0) PipeBarrier<PIPE_ALL>();
    }
  }
  DataCopy(gm[kGmElements], ub, kUbElements);
}

template <typename T>
std::vector<std::vector<uint8_t>> Outcomes(const Settings& settings) {
  Simulator simulator(settings);
  std::vector<T> input;
  for (uint32_t i = 0; i < kBlocks * kSlice; ++i) input.push_back(static_cast<T>(i * 37 % 101));
  std::vector<std::vector<uint8_t>> outcomes;
  for (uint32_t seed = 0; seed < 60; ++seed) {
    const Array<T> gm(input);
    EXPECT_EQ(simulator.Run(kBlocks,
                            [&] {
                              const auto block = static_cast<uint32_t>(GetBlockIdx());
                              RunRandomProgram(seed * kBlocks + block, gm.Tensor()[block * kSlice]);
                            }),
              ACL_SUCCESS);
    const std::vector<T> output = gm.Download();
    const auto* bytes = reinterpret_cast<const uint8_t*>(output.data());
    outcomes.emplace_back(bytes, bytes + gm.bytes());
  }
  return outcomes;
}

template <typename T>
void ExpectSameBytes() {
  // The programs have no flags, so the checker would have much to say.
  const auto expected = Outcomes<T>({false, 1, "Ascend910B1", true, true, "all=off"});
  const auto fast = Outcomes<T>({true, 2});
  for (size_t seed = 0; seed < expected.size(); ++seed)
    ASSERT_TRUE(fast[seed] == expected[seed]) << "seed " << seed;
}

TEST(FastMode, GivesTheSameBytesForRandomPrograms) {
  ExpectSameBytes<int32_t>();
  ExpectSameBytes<half>();
}

TEST(FastMode, AnOperationThatSharesALoopWithItsStoreStillFillsUb) {
  constexpr int32_t kCount = 2048;
  for (const uint32_t offset : {0, 3}) {
    Simulator simulator({true});
    const Array<float> z(Ramp<float>(size_t{2} << 20));
    simulator.Run(1, [&] {
      const auto sum = Ub<float>(0, kCount);
      const auto x = Ub<float>(kCount * 4, kCount);
      DataCopy(x, z.Tensor()[offset], kCount);
      Duplicate(sum, 1.0F, kCount);
      Axpy(sum, x, 2.0F, kCount);
      DataCopy(z.Tensor()[offset], sum, kCount);
      Add(sum, sum, x, kCount);
      DataCopy(z.Tensor()[offset + kCount], sum, kCount);
    });
    const std::vector<float> result = z.Download();
    for (uint32_t i = offset; i < offset + kCount; ++i) {
      ASSERT_EQ(result[i], 1 + 2 * i);
      ASSERT_EQ(result[i + kCount], 1 + 3 * i);
    }
  }
}

// The read of the sum makes the scalar unit wait for the load, and then for the store.
TEST(FastMode, RawPointersSeeTheCopiesThatAScalarReadHasWaitedFor) {
  constexpr int32_t kCount = 2048;
  Settings settings{true};
  settings.raw_pointers = true;
  Simulator simulator(settings);
  const Array<float> z(Ramp<float>(size_t{2} << 20));
  float last_stored = 0;
  simulator.Run(1, [&] {
    const auto x = Ub<float>(0, kCount);
    const auto sum = Ub<float>(kCount * 4, 8);
    DataCopy(x, z.Tensor(), kCount);
    Order<HardEvent::MTE2_V>();
    WholeReduceSum(sum, x, 2, 1, 1, 1, 8);
    z.data()[5] = sum.GetValue(0);
    Order<HardEvent::MTE2_MTE3>();
    DataCopy(z.Tensor()[kCount], x, kCount);
    Order<HardEvent::MTE3_V>();
    Add(sum, sum, sum, 1);
    if (sum.GetValue(0) == 2) last_stored = z.data()[2 * kCount - 1];
  });
  EXPECT_EQ(z.Download()[kCount + 5], 5);
  EXPECT_EQ(last_stored, kCount - 1);
}

// Another core that sees the flag may at once read the result, or overwrite the input.
TEST(FastMode, AFlagThatFollowsAWaitFollowsTheWorkToo) {
  constexpr int32_t kCount = 2048;
  Simulator simulator({true});
  const Array<float> x(Ramp<float>(kCount));
  const Array<float> z(std::vector<float>(size_t{2} << 20, -1));
  const Array<int32_t> flag(1);
  float seen = 0;
  simulator.Run(1, [&] {
    const auto tile = Ub<float>(0, kCount);
    DataCopy(tile, x.Tensor(), kCount);
    Muls(tile, tile, 2.0F, kCount);
    DataCopy(z.Tensor(), tile, kCount);
    Order<HardEvent::MTE3_S>();
    flag.Tensor().SetValue(0, 1);
    seen = z.data()[kCount - 1];
    x.data()[7] = 0;
    DataCopy(z.Tensor()[kCount], tile, kCount);
  });
  EXPECT_EQ(seen, 2 * (kCount - 1));
  EXPECT_EQ(z.Download()[kCount + 7], 14);
}

TEST(FastMode, AnExpectedCallMustStillFitItsTensors) {
  for (const bool masked : {false, true}) {
    for (int short_one = 0; short_one < 3; ++short_one) {
      Simulator simulator({true});
      const Array<float> x(Ramp<float>(kTile));
      simulator.Run(1, [&] {
        for (int turn = 0; turn < 10; ++turn) {
          const auto operand = [&](int index) {
            return Ub<float>(index * 4096, turn == 9 && index == short_one ? kTile - 8 : kTile);
          };
          DataCopy(Ub<float>(4096, kTile), x.Tensor(), kTile);
          masked ? Add(operand(0), operand(1), operand(2), 32, kTile / 32, {1, 1, 1, 4, 4, 4})
                 : Add(operand(0), operand(1), operand(2), kTile);
        }
      });
      EXPECT_THAT(simulator.TakeRules(), testing::ElementsAre("out-of-bounds"));
    }
  }
}

constexpr uint32_t kSmall = 64;

// Only the first of a task's small calls goes the long way.
TEST(FastMode, ASmallCallMustStillFitItsTensors) {
  for (int faulty = 0; faulty < 7; ++faulty) {
    for (const bool misaligned : {false, true}) {
      Simulator simulator({true});
      const Array<float> x(Ramp<float>(kSmall));
      simulator.Run(1, [&] {
        for (int turn = 0; turn < 3; ++turn) {
          const auto is_faulty = [&](int operand) { return turn == 2 && operand == faulty; };
          const auto local = [&](int operand) {
            return Ub<float>(operand * 1024, kSmall + 8)[!is_faulty(operand) ? 0
                                                         : misaligned        ? 1
                                                                             : 16];
          };
          const auto global = [&](int operand) {
            auto* const bytes = reinterpret_cast<uint8_t*>(x.data());
            GlobalTensor<float> tensor;
            tensor.SetGlobalBuffer(
                reinterpret_cast<float*>(bytes + (is_faulty(operand) && misaligned ? 1 : 0)));
            return tensor[is_faulty(operand) && !misaligned ? kSmall : 0];
          };
          DataCopy(local(0), global(1), kSmall);
          Add(local(2), local(3), local(4), kSmall);
          DataCopy(global(5), local(6), kSmall);
        }
      });
      EXPECT_THAT(simulator.TakeRules(),
                  testing::ElementsAre(misaligned ? "misaligned" : "out-of-bounds"))
          << faulty;
    }
  }
}

TEST(FastMode, SmallCallsHeedModesAndLargerCalls) {
  enum Event { kAtomicStore, kLargeLoad, kLargeOperation, kEvents };
  constexpr uint32_t kTurns = kTile / kSmall;
  for (int event = 0; event < kEvents; ++event) {
    Simulator simulator({true});
    const Array<float> x(Ramp<float>(kTile));
    const Array<float> z(std::vector<float>(kTile, 1000));
    simulator.Run(1, [&] {
      const auto in = Ub<float>(0, kSmall);
      const auto other = Ub<float>(4096, kTile);
      for (uint32_t turn = 0; turn < kTurns; ++turn) {
        DataCopy(in, x.Tensor()[turn * kSmall], kSmall);
        if (turn < 3) Duplicate(other, 1.0F, kSmall);
        if (turn == 3 && event == kAtomicStore) SetAtomicAdd<float>();
        if (turn == 3 && event == kLargeLoad) DataCopy(other, x.Tensor(), kTile);
        if (turn == 3 && event == kLargeOperation) Duplicate(other, 5.0F, kTile);
        Add(in, in, other, kSmall);
        DataCopy(z.Tensor()[turn * kSmall], in, kSmall);
      }
      SetAtomicNone();
    });
    std::vector<float> expected = Ramp<float>(kTile);
    for (uint32_t i = 0; i < kTile; ++i) {
      const float later[kEvents] = {1001, static_cast<float>(i % kSmall), 5};
      expected[i] += i < 3 * kSmall ? 1 : later[event];
    }
    EXPECT_EQ(z.Download(), expected) << event;
  }
}

// Each makes one small call on its own line, with `kStackBytes` of variables.
template <size_t kStackBytes>
[[gnu::noinline]] void MakeSmallCall(int kind, const GlobalTensor<float>& gm,
                                     const LocalTensor<float>& ub) {
  volatile char variables[kStackBytes];
  variables[0] = 0;
  const Site site("small", kind + 1);
  if (kind == 0) DataCopy(ub, gm, kSmall, site);
  if (kind == 1) Adds(ub, ub, 1.0F, kSmall, site);
  if (kind == 2) DataCopy(gm, ub, kSmall, site);
  EXPECT_EQ(variables[0], 0);  // So that they outlast the call.
}

TEST(FastMode, FindingsKnowOfSmallCalls) {
  for (int kind = 0; kind < 3; ++kind) {
    Simulator simulator({true});
    const Array<float> x(Ramp<float>(2 * kSmall));
    const auto run = [&](uint32_t blocks, const auto& rest) {
      simulator.Run(blocks, [&] {
        const auto gm = x.Tensor()[GetBlockIdx() * kSmall];
        const auto ub = Ub<float>(0, kSmall);
        DataCopy(ub, gm, kSmall);
        rest(gm, ub);
      });
      return simulator.TakeFindings();
    };
    const auto deep = run(1, [&](auto gm, auto ub) { MakeSmallCall<(64 << 10)>(kind, gm, ub); });
    EXPECT_THAT(deep.at(0).message, testing::HasSubstr("of stack"));

    const auto thrown = run(1, [&](auto gm, auto ub) {
      MakeSmallCall<1>(kind, gm, ub);
      throw std::range_error("after the call");
    });
    EXPECT_EQ(thrown.at(0).places.at(0).line, kind + 1);

    // The block that fails after fewer calls comes first.
    const auto ordered = run(2, [&](auto gm, auto ub) {
      if (GetBlockIdx() == 0) MakeSmallCall<1>(kind, gm, ub);
      Abs(ub[1], ub, 8, Site("small", 10 + static_cast<int>(GetBlockIdx())));
    });
    EXPECT_EQ(ordered.at(0).places.at(0).line, 11);
  }
}

TEST(FastMode, APollOfSmallCopiesSoonGivesWay) {
  Simulator simulator({true});
  const Array<int32_t> flag(std::vector<int32_t>(8, 0));
  int turns = 0;
  simulator.Run(2, [&] {
    const auto line = Ub<int32_t>(0, 8);
    if (GetBlockIdx() == 1) {
      Duplicate(line, 1, 8);
      return DataCopy(flag.Tensor(), line, 8);
    }
    do {
      ++turns;
      DataCopy(line, flag.Tensor(), 8);
    } while (line.GetValue(0) == 0);
  });
  EXPECT_LT(turns, 10);
}

// Its turns overflow the ledger, and the scheduler's pauses fall on each of their calls.
TEST(FastMode, ALongLoopNeedsPlansOnlyForItsFirstTurns) {
  constexpr uint32_t kBuffers = 3;
  constexpr uint32_t kSteps = 70;
  for (const bool stores : {false, true}) {
    Simulator simulator({true});
    const Array<float> x(std::vector<float>(kTile, 1));
    const Array<float> z(kTile);
    const uint32_t turns = 4000;
    GenerateLoops(Generation::kAtOnce);
    simulator.Run(1, [&] {
      const auto sum = Ub<float>(kBuffers * 4096, kTile);
      Duplicate(sum, 0.0F, kTile);
      for (uint32_t turn = 0; turn < turns; ++turn) {
        const auto tile = Ub<float>(turn % kBuffers * 4096, kTile);
        DataCopy(tile, x.Tensor(), kTile);
        for (uint32_t step = 0; step < kSteps; ++step) Adds(tile, tile, 1.0F, kTile);
        Add(sum, sum, tile, kTile);
        if (stores) DataCopy(z.Tensor(), tile, kTile);
      }
      DataCopy(z.Tensor(), sum, kTile);
    });
    EXPECT_LT(Playbook::OfThisThread()->plans_made(), 20 * kSteps);
    EXPECT_THAT(z.Download(), testing::Each(static_cast<float>(turns * (kSteps + 1))));
    GenerateLoops(Generation::kWhenItPays);
    Playbook::OfThisThread();  // The change of settings ends that playbook.
  }
}

TEST(FastMode, StoresBeforeAFaultArrive) {
  Simulator simulator({true});
  const Array<int32_t> x(Ramp<int32_t>(2 * kTile));
  const Array<int32_t> z(std::vector<int32_t>(size_t{2} * kTile, -1));
  const auto tile_loop_that_overruns = [&] {
    for (uint32_t at = 0;; at += kTile) {
      DataCopy(Ub<int32_t>(0, kTile), x.Tensor()[at], kTile);
      Muls(Ub<int32_t>(4096, kTile), Ub<int32_t>(0, kTile), 2, kTile);
      DataCopy(z.Tensor()[at], Ub<int32_t>(4096, kTile), kTile);
    }
  };
  EXPECT_NE(simulator.Run(1, tile_loop_that_overruns), ACL_SUCCESS);
  EXPECT_THAT(simulator.TakeRules(), testing::ElementsAre("out-of-bounds"));
  const std::vector<int32_t> result = z.Download();
  for (uint32_t i = 0; i < 2 * kTile; ++i) ASSERT_EQ(result[i], 2 * i);
}

TEST(FastMode, StreamsUnalignedTilesIntoLargeArrays) {
  constexpr size_t kCount = size_t{2} << 20;
  for (const bool fast : {false, true}) {
    Simulator simulator({fast});
    const Array<int32_t> x(Ramp<int32_t>(4096));
    const Array<int32_t> z(std::vector<int32_t>(kCount, -1));
    simulator.Run(1, [&] {
      DataCopy(Ub<int32_t>(0, 1000), x.Tensor()[5], 1000);
      Order<HardEvent::MTE2_V>();
      Muls(Ub<int32_t>(4096, 1000), Ub<int32_t>(0, 1000), 2, 1000);
      Order<HardEvent::V_MTE3>();
      DataCopy(z.Tensor()[3], Ub<int32_t>(4096, 1000), 1000);
    });
    const std::vector<int32_t> result = z.Download();
    for (int32_t i = 0; i < 1100; ++i)
      ASSERT_EQ(result[i], i >= 3 && i < 1003 ? 2 * (i + 2) : -1) << i;
  }
}

}  // namespace
}  // namespace ascsim::test
