// Races between cores and with the host, and unwritten data.
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Rules : public ::testing::Test {
 protected:
  std::vector<std::string> RulesOf(uint32_t blocks, const std::function<void()>& kernel) {
    simulator.Run(blocks, kernel);
    return simulator.TakeRules();
  }
  void Fill(const GlobalTensor<float>& to, uint32_t count, float value = 1) {
    Duplicate(tile(), value, 256);
    Order<HardEvent::V_MTE3>();
    DataCopyPad(to, tile(), DataCopyExtParams{1, count * 4, 0, 0, 0});
  }
  static LocalTensor<float> tile() { return Ub<float>(0, 256); }
  template <typename T>
  static void Flush(const GlobalTensor<T>& line) {
    DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(line);
  }
  void ClearFlags() { aclrtMemset(flags.data(), flags.bytes(), 0, flags.bytes()); }

  Simulator simulator;
  Array<float> data{std::vector<float>(1024, 0)};
  Array<int32_t> flags{std::vector<int32_t>(1024, 0)};
};

TEST_F(Rules, CopiesOfDifferentCoresRaceOnlyOnTheSameBytes) {
  EXPECT_THAT(RulesOf(60, [&] { Fill(data.Tensor()[GetBlockIdx() * 3], 3); }), IsEmpty());
  EXPECT_THAT(RulesOf(2, [&] { Fill(data.Tensor()[GetBlockIdx() * 3], 4); }),
              ElementsAre("core-race"));
  // Which blocks share a core is not promised.
  EXPECT_THAT(RulesOf(49, [&] { Fill(data.Tensor()[GetBlockIdx() % 48], 1); }),
              ElementsAre("core-race"));
}

TEST_F(Rules, ScalarStoresRaceOnAWholeLineEvenIfFlushed) {
  const auto store_every = [&](int stride) {
    return RulesOf(4, [&] {
      data.Tensor().SetValue(GetBlockIdx() * stride, 1);
      Flush(data.Tensor()[GetBlockIdx() * stride]);
    });
  };
  EXPECT_THAT(store_every(16), IsEmpty());
  EXPECT_THAT(store_every(8), ElementsAre("core-race"));
  EXPECT_THAT(RulesOf(2, [&] { data.Tensor()(GetBlockIdx()) = 5; }), ElementsAre("core-race"));
  EXPECT_THAT(RulesOf(2, [&] { EXPECT_EQ(data.Tensor()(0), 5); }), IsEmpty());
  EXPECT_THAT(RulesOf(2, [&] { WriteGmByPassDCache(flags.data() + GetBlockIdx(), 1); }), IsEmpty());
}

TEST_F(Rules, AScalarExchangeNeedsFlushBarrierAndInvalidation) {
  const auto exchange = [&](bool flush, bool barrier, bool invalidate) {
    return RulesOf(3, [&] {
      auto own = data.Tensor()[GetBlockIdx() * 16];
      const auto next = data.Tensor()[(GetBlockIdx() + 1) % 3 * 16];
      next.GetValue(0);
      SyncAll();
      own.SetValue(0, 1);
      if (flush) Flush(own);
      if (barrier) SyncAll();
      if (invalidate) Flush(next);
      next.GetValue(0);
    });
  };
  EXPECT_THAT(exchange(true, true, true), IsEmpty());
  EXPECT_THAT(exchange(false, true, true), ElementsAre("core-race"));
  EXPECT_THAT(exchange(true, false, true), ElementsAre("core-race"));
  EXPECT_THAT(exchange(true, true, false), ElementsAre("core-race"));
}

TEST_F(Rules, AtomicsPassEachOtherButOrderNothingElse) {
  const auto accumulate = [&](bool barrier) {
    return RulesOf(4, [&] {
      if (GetBlockIdx() == 0) Fill(data.Tensor(), 64, 0);
      PipeBarrier<PIPE_ALL>();
      if (barrier) SyncAll();
      SetAtomicAdd<float>();
      Fill(data.Tensor(), 64);
      SetAtomicNone();
    });
  };
  EXPECT_THAT(accumulate(true), IsEmpty());
  EXPECT_EQ(data.Download()[63], 4);
  EXPECT_THAT(accumulate(false), ElementsAre("core-race"));
}

// Each way to send a flag, against each way to poll it, whichever core is first.
TEST_F(Rules, AFlagInGmOrdersCompletedWorkOnly) {
  const auto word = [] { return Ub<int32_t>(2048, 8); };
  const auto copy_out = [&] {
    for (uint32_t i = 0; i < 8; ++i) word().SetValue(i, 1);
    DataCopy(flags.Tensor(), word(), 8);
  };
  const std::function<void()> sends[] = {
      [&] { flags.Tensor().SetValue(0, 1), Flush(flags.Tensor()); },
      [&] { flags.Tensor().SetValue(0, 1); },  // The compiler flushes at the end.
      [&] { WriteGmByPassDCache(flags.data(), 1); }, copy_out,
      [&] { SetAtomicAdd<int32_t>(), copy_out(), SetAtomicNone(); }};
  const std::function<int32_t()> looks[] = {
      [&] { return Flush(flags.Tensor()), flags.Tensor().GetValue(0); },
      [&] {
        const int32_t seen = flags.Tensor().GetValue(0);
        return Flush(flags.Tensor()), seen;
      },
      [&] { return ReadGmByPassDCache(flags.data()); },
      [&] { return DataCopy(word(), flags.Tensor(), 8), word().GetValue(0); }};
  for (int variant = 0; variant < 5 * 4 * 2 * 2; ++variant) {
    const bool complete = variant / 40 == 0;
    ClearFlags();
    const auto rules = RulesOf(2, [&] {
      if (GetBlockIdx() == variant / 20 % 2) {
        Fill(data.Tensor(), 256);
        if (complete) PipeBarrier<PIPE_ALL>();
        return sends[variant % 5]();
      }
      while (looks[variant / 5 % 4]() == 0) {
      }
      DataCopy(tile(), data.Tensor(), 256);
    });
    EXPECT_EQ(rules, complete ? std::vector<std::string>{} : std::vector<std::string>{"core-race"})
        << variant;
  }
}

TEST_F(Rules, AFloatFlagDoesNotVouchForASmallCopyThatItMayOvertake) {
  const auto send = [&](bool barrier) {
    aclrtMemset(data.data(), data.bytes(), 0, data.bytes());
    return RulesOf(2, [&] {
      if (GetBlockIdx() == 0) {
        Fill(data.Tensor(), 8);
        if (barrier) PipeBarrier<PIPE_MTE3>();
        return DataCopy(data.Tensor()[64], tile(), 8);
      }
      do {
        DataCopy(tile(), data.Tensor()[64], 8);
      } while (tile().GetValue(0) == 0);
      DataCopy(tile(), data.Tensor(), 8);
    });
  };
  EXPECT_THAT(send(true), IsEmpty());
  EXPECT_THAT(send(false), ElementsAre("core-race"));
}

TEST_F(Rules, AHandWrittenBarrierIsSilent) {
  for (const uint32_t threads : {1, 3}) {
    Simulator threaded({false, threads});
    ClearFlags();
    threaded.Run(8, [&] {
      for (int round = 1; round <= 40; ++round) {
        const auto half_of = data.Tensor()[round % 2 * 512];
        Fill(half_of[GetBlockIdx() * 8], 8, static_cast<float>(round));
        PipeBarrier<PIPE_ALL>();
        WriteGmByPassDCache(flags.data() + GetBlockIdx() * 8, round);
        const auto seen = Ub<int32_t>(2048, 64);
        for (int core = 0; core < 8; core = seen.GetValue(core * 8) >= round ? core + 1 : 0) {
          if (core == 0) DataCopy(seen, flags.Tensor(), 64);
        }
        DataCopy(tile(), half_of, 64);
        EXPECT_EQ(tile().GetValue(63), static_cast<float>(round));
      }
    });
    EXPECT_THAT(threaded.TakeRules(), IsEmpty());
  }
}

TEST_F(Rules, ACoreFlagAlsoOrdersTheCoresOwnPipes) {
  const auto exchange = [&](void (*set)()) {
    return RulesOf(4, [&] {
      Fill(data.Tensor()[GetBlockIdx() * 64], 64);
      set();
      CrossCoreWaitFlag(1);
      DataCopy(tile(), data.Tensor(), 256);
    });
  };
  EXPECT_THAT(exchange([] { CrossCoreSetFlag<0, PIPE_MTE3>(1); }), IsEmpty());
  EXPECT_THAT(exchange([] { CrossCoreSetFlag<0, PIPE_V>(1); }),
              AllOf(::testing::Contains("pipe-race"), ::testing::Contains("core-race")));
}

TEST_F(Rules, AFlushedStoreGoesAheadOfAnyLaterSignal) {
  const auto exchange = [&](bool flush) {
    return RulesOf(2, [&] {
      auto own = flags.Tensor()[GetBlockIdx() * 16];
      own.SetValue(0, 1);
      if (flush) Flush(own);
      CrossCoreSetFlag<0, PIPE_MTE3>(1);
      CrossCoreWaitFlag(1);
      flags.Tensor().GetValue(16 - GetBlockIdx() * 16);
    });
  };
  EXPECT_THAT(exchange(true), IsEmpty());
  EXPECT_THAT(exchange(false), ElementsAre("core-race"));
}

// Core 0 has one tile, so its addition is long past when the others look.
TEST_F(Rules, ACounterOrdersWhatItHasCounted) {
  const auto count_up = [&](int tiles, int missing) {
    ClearFlags();
    return RulesOf(8, [&] {
      const auto one = Ub<int32_t>(2048, 8);
      const auto seen = Ub<int32_t>(4096, 8);
      Duplicate(one, 1, 8);
      for (int i = 0; i < (GetBlockIdx() == 0 ? 1 : tiles); ++i) {
        if (i != 0) PipeBarrier<PIPE_ALL>();
        Fill(data.Tensor()[GetBlockIdx() * 32], 32);
        PipeBarrier<PIPE_MTE3>();
        SetAtomicAdd<int32_t>(), DataCopy(flags.Tensor(), one, 8), SetAtomicNone();
      }
      do {
        DataCopy(seen, flags.Tensor(), 8);
      } while (seen.GetValue(0) < 7 * tiles + 1 - missing);
      DataCopy(tile(), data.Tensor(), 256);
      if (missing == 0) Duplicate(one, 0, 8);
    });
  };
  for (const int tiles : {1, 40}) {
    EXPECT_THAT(count_up(tiles, 0), IsEmpty());
    EXPECT_THAT(count_up(tiles, 1), ::testing::Contains("core-race"));
  }
}

TEST_F(Rules, ARingBufferNeedsEveryCredit) {
  const auto pass_through = [&](int credits) {
    ClearFlags();
    return RulesOf(2, [&] {
      const bool produces = GetBlockIdx() == 0;
      for (int i = 0; i < 20; ++i) {
        while (ReadGmByPassDCache(flags.data() + (produces ? 0 : 16)) <=
               i - (produces ? credits : 0)) {
        }
        const auto slot = data.Tensor()[i % 4 * 64];
        produces ? Fill(slot, 64) : DataCopy(tile(), slot, 64);
        PipeBarrier<PIPE_ALL>();
        WriteGmByPassDCache(flags.data() + (produces ? 16 : 0), i + 1);
      }
    });
  };
  EXPECT_THAT(pass_through(4), IsEmpty());
  EXPECT_THAT(pass_through(5), ElementsAre("core-race"));
}

TEST_F(Rules, ReadingDataTwiceIsNoPoll) {
  EXPECT_THAT(RulesOf(2,
                      [&] {
                        Fill(data.Tensor()[GetBlockIdx() * 8], 8);
                        for (int pass = 0; pass < 2; ++pass) {
                          PipeBarrier<PIPE_ALL>();
                          DataCopy(tile(), data.Tensor(), 16);
                        }
                      }),
              ElementsAre("core-race"));
}

TEST_F(Rules, SpinningOnUbIsAHang) {
  EXPECT_THAT(RulesOf(1,
                      [&] {
                        DataCopy(tile(), data.Tensor(), 8);
                        while (tile().GetValue(0) == 0) {
                        }
                      }),
              ElementsAre("deadlock"));
}

TEST_F(Rules, HandPickedEventIdsClashWithQueuesAndTheCompiler) {
  EXPECT_THAT(RulesOf(1, [] { Order<HardEvent::V_MTE2>(5); }), IsEmpty());
  EXPECT_THAT(RulesOf(1, [] { Order<HardEvent::V_MTE2>(7); }), ElementsAre("bad-parameter"));
  int taken_at = 0;
  simulator.Run(1, [&] {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 8, 32);
    for (int i = 0; i < 8; ++i) {
      LocalTensor<float> tensor = queue.AllocTensor<float>();
      queue.FreeTensor(tensor);
    }
    taken_at = __LINE__, WaitFlag<HardEvent::V_MTE2>(0);
    queue.AllocTensor<float>();
  });
  const std::vector<Finding> findings = simulator.TakeFindings();
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].places.at(1).line, taken_at);
}

TEST_F(Rules, TheDataCacheIsNotCoherentWithTheCoresOwnCopies) {
  EXPECT_THAT(RulesOf(1, [&] { data.Tensor().SetValue(9, 1), Fill(data.Tensor(), 8); }),
              ElementsAre("pipe-race"));
  EXPECT_THAT(RulesOf(1, [&] { data.Tensor().SetValue(0, 1), DataCopy(tile(), data.Tensor(), 8); }),
              ElementsAre("pipe-race"));
  EXPECT_THAT(
      RulesOf(
          1, [&] { data.Tensor().GetValue(0), Fill(data.Tensor(), 8), data.Tensor().GetValue(0); }),
      ElementsAre("pipe-race"));
  EXPECT_THAT(RulesOf(1, [&] { Fill(data.Tensor(), 8), data.Tensor().SetValue(9, 1); }), IsEmpty());
}

TEST_F(Rules, AScalarReadWaitsOnlyForWhatItDependsOn) {
  const auto read_then_compute = [&](uint32_t read_at) {
    return RulesOf(1, [&] {
      DataCopy(tile(), data.Tensor(), 64);
      DataCopy(tile()[64], data.Tensor(), 64);
      Muls(tile()[64], tile()[64], tile().GetValue(read_at), 64);
    });
  };
  EXPECT_THAT(read_then_compute(64), IsEmpty());
  EXPECT_THAT(read_then_compute(0), ElementsAre("pipe-race"));
}

TEST_F(Rules, OperandsAreIdenticalOrDisjoint) {
  const auto add = [&](uint32_t dst, uint32_t src, int32_t count) {
    return RulesOf(1, [&] { Adds(tile()[dst], tile()[src], 1.0F, count); });
  };
  EXPECT_THAT(add(0, 0, 256), IsEmpty());
  EXPECT_THAT(add(0, 32, 32), IsEmpty());
  EXPECT_THAT(add(0, 8, 64), ElementsAre("bad-parameter"));
  EXPECT_THAT(add(64, 0, 128), ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf(1,
                      [] {
                        Add(tile(), tile()[64], tile(), 64, 3, {1, 1, 1, 0, 8, 0});
                      }),
              IsEmpty());
  EXPECT_THAT(RulesOf(1,
                      [] {
                        Div(tile(), tile()[64], tile(), 64, 3, {1, 1, 1, 0, 8, 0});
                      }),
              ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf(1, [] { Duplicate(tile(), 0.0F, 64, 1, 0, 8); }),
              ElementsAre("bad-parameter"));
  EXPECT_THAT(RulesOf(1, [] { Duplicate(tile(), 0.0F, 65, 1, 1, 8); }),
              ElementsAre("bad-parameter"));
}

TEST_F(Rules, UnwrittenLanesAreFollowedThroughCastsAndGm) {
  const Array<half> staged(64);
  int first_read = 0;
  simulator.Run(1, [&] {
    Duplicate(tile(), 1.0F, 21);
    first_read = __LINE__ + 1;
    Muls(tile()[64], tile(), 2.0F, 64);
    Cast(Ub<half>(2048, 64), tile()[64], RoundMode::CAST_NONE, 64);
    Order<HardEvent::V_MTE3>();
    DataCopy(staged.Tensor(), Ub<half>(2048, 64), 64);
  });
  const auto sum_of = [&](int32_t count) {
    simulator.Run(1, [&] {
      DataCopy(Ub<half>(0, 64), staged.Tensor(), 64);
      Order<HardEvent::MTE2_V>();
      ReduceSum(Ub<half>(512, 16), Ub<half>(0, 64), Ub<half>(1024, 64), count);
    });
    return simulator.TakeFindings();
  };
  EXPECT_THAT(sum_of(21), IsEmpty());
  const std::vector<Finding> findings = sum_of(22);
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].severity, Severity::kError);
  EXPECT_EQ(findings[0].places[0].line, first_read);
  EXPECT_THAT(RulesOf(1, [&] { staged.Tensor().GetValue(20); }), IsEmpty());
  EXPECT_THAT(RulesOf(1, [&] { staged.Tensor().GetValue(21); }), ElementsAre("uninitialized-read"));
  staged.Download();
  EXPECT_EQ(simulator.TakeFindings().at(0).severity, Severity::kWarning);
}

TEST_F(Rules, PaddingIsUnwrittenOnlyWhereTheChipLeavesItArbitrary) {
  const auto read_padding = [&](bool is_pad) {
    return RulesOf(1, [&] {
      DataCopyPad(tile(), data.Tensor(), DataCopyExtParams{1, 12, 0, 0, 0}, {is_pad, 0, 2, 0});
      tile().GetValue(3);
    });
  };
  EXPECT_THAT(read_padding(true), IsEmpty());
  EXPECT_THAT(read_padding(false), ElementsAre("uninitialized-read"));
}

TEST_F(Rules, TheCallThatSpoiledDataIsNamed) {
  simulator.Run(1, [] {
    const auto high = Ub<float>(190 * 1024, 64);
    Duplicate(high, 1.0F, 64);
    Duplicate(tile(), 1.0F, 256);
    Select(tile(), Ub<uint8_t>(512, 32), tile(), 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    high.GetValue(0);
  });
  EXPECT_THAT(simulator.TakeFindings().at(0).places.back().note, HasSubstr("Select uses"));
}

TEST_F(Rules, TheHostIsWarnedOfOutputThatWasNeverWritten) {
  const Array<float> output(64);
  simulator.Run(1, [&] { Fill(output.Tensor(), 63); });
  output.Download();
  EXPECT_THAT(simulator.TakeFindings().at(0).places[0].note, HasSubstr("bytes 252..255"));
  simulator.Run(1, [&] { output.data()[63] = 1; });
  output.Download();
}

TEST_F(Rules, TheHostWaitsBeforeItReadsOverwritesOrFrees) {
  const auto during_launch = [&](const std::function<void(float*, float*)>& host) {
    const Array<float> output(64);
    simulator.Launch(1, [&] {
      DataCopy(tile()[64], data.Tensor(), 64), PipeBarrier<PIPE_ALL>(), Fill(output.Tensor(), 64);
    });
    host(data.data(), output.data());
    aclrtSynchronizeDevice();
    return simulator.TakeRules();
  };
  float copy[64];
  const auto read = [&](float* from) {
    aclrtMemcpy(copy, sizeof(copy), from, sizeof(copy), ACL_MEMCPY_DEVICE_TO_HOST);
  };
  EXPECT_THAT(during_launch([&](float* in, float*) { read(in); }), IsEmpty());
  EXPECT_THAT(during_launch([&](float* in, float*) { aclrtMemset(in + 64, 4, 0, 4); }), IsEmpty());
  EXPECT_THAT(during_launch([&](float* in, float*) { aclrtMemset(in + 63, 4, 0, 4); }),
              ElementsAre("host-race"));
  EXPECT_THAT(during_launch([&](float*, float* out) { read(out); }), ElementsAre("host-race"));
  {
    const Array<float> freed_early(64);
    simulator.Launch(1, [&] { Fill(freed_early.Tensor(), 64); });
  }
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("host-race"));
}

TEST_F(Rules, StreamsAreOrderedByEventsAlone) {
  aclrtStream other = nullptr;
  aclrtEvent event = nullptr;
  aclrtCreateStream(&other);
  aclrtCreateEvent(&event);
  const auto produce_and_consume = [&](bool wait) {
    simulator.Launch(1, [&] { Fill(data.Tensor(), 64); });
    aclrtRecordEvent(event, simulator.stream);
    if (wait) aclrtStreamWaitEvent(other, event);
    simulator.Launch(
        1, [&] { DataCopy(tile(), data.Tensor(), 64); }, other);
    aclrtSynchronizeStream(other);
    if (!wait) aclrtSynchronizeEvent(event);
    data.Download();
    return simulator.TakeRules();
  };
  EXPECT_THAT(produce_and_consume(true), IsEmpty());
  EXPECT_THAT(produce_and_consume(false), ElementsAre("host-race"));
}

TEST_F(Rules, AtomicsOfTwoStreamsPassEachOther) {
  aclrtStream other = nullptr;
  aclrtCreateStream(&other);
  const auto accumulate = [&] { SetAtomicAdd<float>(), Fill(data.Tensor(), 64), SetAtomicNone(); };
  simulator.Launch(1, accumulate);
  simulator.Launch(1, accumulate, other);
  EXPECT_THAT(simulator.TakeRules(), IsEmpty());
  EXPECT_THAT(RulesOf(1, [&] { DataCopy(tile(), data.Tensor(), 64); }), ElementsAre("host-race"));
  aclrtSynchronizeDevice();
}

TEST_F(Rules, PinnedMemoryIsOffLimitsDuringAnAsynchronousCopy) {
  void* pinned = nullptr;
  aclrtMallocHost(&pinned, data.bytes());
  volatile float* values = static_cast<float*>(pinned);
  const auto during = [&](bool download, const std::function<void()>& host) {
    aclrtMemcpyAsync(download ? pinned : data.data(), data.bytes(), download ? data.data() : pinned,
                     data.bytes(), ACL_MEMCPY_DEFAULT, simulator.stream);
    host();
    aclrtSynchronizeStream(simulator.stream);
    values[0] = 0;
    return simulator.TakeRules();
  };
  EXPECT_THAT(during(true, [] {}), IsEmpty());
  EXPECT_THAT(during(true, [&] { EXPECT_EQ(float{values[5]}, 0); }), ElementsAre("host-race"));
  EXPECT_THAT(during(false, [&] { EXPECT_EQ(float{values[5]}, 0); }), IsEmpty());
  EXPECT_THAT(during(false, [&] { values[5] = 0; }), ElementsAre("host-race"));

  // A later copy does not end an earlier one's claim.
  const auto upload = [&](aclrtStream on) {
    aclrtMemcpyAsync(flags.data(), flags.bytes(), pinned, flags.bytes(), ACL_MEMCPY_DEFAULT, on);
  };
  EXPECT_THAT(during(true, [&] { upload(simulator.stream), static_cast<void>(float{values[5]}); }),
              ElementsAre("host-race"));
  EXPECT_THAT(
      during(false, [&] { upload(nullptr), aclrtSynchronizeStream(nullptr), values[5] = 0; }),
      ElementsAre("host-race"));
  aclrtFreeHost(pinned);

  // With ordinary memory the call itself waits.
  std::vector<float> ordinary(1024, 1);
  simulator.Launch(1, [&] { Fill(data.Tensor(), 256, 0); });
  aclrtMemcpyAsync(ordinary.data(), data.bytes(), data.data(), data.bytes(),
                   ACL_MEMCPY_DEVICE_TO_HOST, simulator.stream);
  EXPECT_THAT(ordinary, Each(0));
  data.Download();
}

TEST(WithoutAutoSync, AReferenceIsAStoreOnlyIfTheValueChanges) {
  Simulator simulator({false, 1, "Ascend910B1", false});
  for (const bool stores : {false, true}) {
    simulator.Run(1, [&] {
      const auto values = Ub<float>(0, 8);
      Duplicate(values, 1.0F, 8);
      Order<HardEvent::V_S>();
      float& first = values(0);
      if (stores) first = 2;
      Abs(Ub<float>(32, 8), values, 8);
    });
    EXPECT_EQ(simulator.TakeRules().size(), stores ? 1 : 0);
  }
}

TEST(WithoutAutoSync, ABarriersUbIsFreeOnceItReturns) {
  Simulator simulator({false, 1, "Ascend910B1", false});
  const Array<int32_t> flags(std::vector<int32_t>(16, 0));
  simulator.Run(2, [&] {
    SyncAll(flags.Tensor(), Ub<int32_t>(0, 16));
    Duplicate(Ub<int32_t>(0, 16), 0, 16);
  });
}

}  // namespace
}  // namespace ascsim::test
