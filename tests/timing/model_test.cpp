// Kernels are recorded in this process and replayed under round parameters, so that every expected
// time can be worked out by hand.
#include <unistd.h>

#include <filesystem>
#include <random>
#include <set>

#include "ascsim/abi/scalar_work.h"
#include "host/device.h"
#include "support/simulator.h"
#include "timing/advice/rewrites.h"
#include "timing/model/stall.h"
#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

using AscendC::HardEvent;
using test::Array;
using test::Order;
using test::Ub;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr double kStartup = 10;
constexpr double kL2Latency = 100;
constexpr double kHbmLatency = 300;

// A cycle is a nanosecond. Launching, issuing and the shared memory cost next to nothing.
Parameters RoundParameters() {
  Parameters p;
  p.clock_mhz = 1000;
  p.startup_cycles = kStartup;
  p.reduction_startup_cycles = 50;
  p.bank_collision_cycles = 0.5;
  p.scalar_access_cycles = 7;
  p.load_bytes_per_cycle = p.store_bytes_per_cycle = 64;
  p.cube_load_bytes_per_cycle = p.fixpipe_bytes_per_cycle = 128;
  p.l2_least_share = 1;
  p.l2_latency_ns = kL2Latency;
  p.hbm_latency_ns = kHbmLatency;
  p.l2_gb_per_s = p.hbm_read_gb_per_s = p.hbm_write_gb_per_s = 1e15;
  return p;
}

class ModelTest : public ::testing::Test {
 protected:
  explicit ModelTest(bool auto_sync = true) : simulator_({true, 1, "Ascend910B1", auto_sync}) {
    std::filesystem::create_directories(folder_);
    Options options;
    options.fast = true;
    options.recording = folder_;
    Device::Get().Configure(options);
    gm_.emplace(1 << 20);
  }
  ~ModelTest() override { std::filesystem::remove_all(folder_); }

  AscendC::GlobalTensor<float> Gm(uint32_t at = 0) const { return gm_->Tensor()[at]; }

  RecordedLaunch Record(uint32_t blocks, const std::function<void()>& kernel,
                        KernelKind kind = KernelKind::kVector) {
    EXPECT_EQ(simulator_.Run(kind, blocks, kernel), ACL_SUCCESS);
    RecordedLaunch last;
    RecordingReader reader(folder_);
    while (auto record = reader.Next()) last = std::move(record->launch);
    return last;
  }
  double Cycles(const RecordedLaunch& launch) { return Replay(launch, parameters_, l2_).cycles; }
  double Cycles(const std::function<void()>& kernel) { return Cycles(Record(1, kernel)); }

  // Loads and doubles `tiles` tiles of 512 floats a core through one buffer.
  void Loop(uint32_t tiles) const {
    const auto tile = Ub<float>(0, 512);
    for (uint32_t i = 0; i < tiles; ++i) {
      AscendC::DataCopy(tile, Gm((AscendC::GetBlockIdx() * tiles + i) * 512), 512);
      Order<HardEvent::MTE2_V>();
      AscendC::Muls(tile, tile, 2.0F, 512);
      Order<HardEvent::V_MTE2>();
    }
  }

  const std::string folder_ = ::testing::TempDir() + "ascsim-timing-" + std::to_string(getpid());
  test::Simulator simulator_;
  std::optional<Array<float>> gm_;
  Parameters parameters_ = RoundParameters();
  L2Cache l2_{1 << 24};
};

#define EXPECT_CYCLES(actual, expected) EXPECT_NEAR(actual, expected, 1e-3)

TEST_F(ModelTest, VectorTimeFollowsRateAndBanks) {
  const auto add = [&](uint32_t dst, uint32_t second) {
    return Cycles([=] {
      AscendC::Add(Ub<float>(dst, 1024), Ub<float>(0, 1024), Ub<float>(second, 1024), 1024);
    });
  };
  EXPECT_CYCLES(add(0x20000, 0x10100), kStartup + 16);
  EXPECT_CYCLES(add(0x20000, 0x10000), kStartup + 32);
  EXPECT_CYCLES(add(0x4020, 0x10100), kStartup + 16 + 15 * 0.5);
  const auto in_place = [] { return Ub<float>(0, 1024); };
  EXPECT_CYCLES(Cycles([&] { AscendC::Exp(in_place(), in_place(), 1024); }),
                kStartup + 1024 / 32.0);
  EXPECT_CYCLES(
      Cycles([&] { AscendC::WholeReduceSum(Ub<float>(8192, 8), in_place(), 64, 4, 1, 1, 8); }),
      50 + 4 * 7);
}

TEST_F(ModelTest, GathersAndWholeReductionsFollowTheReference) {
  EXPECT_CYCLES(Cycles([] {
                  AscendC::Duplicate(Ub<uint32_t>(8192, 640), 0U, 640);
                  AscendC::Gather(Ub<float>(16384, 640), Ub<float>(0, 640), Ub<uint32_t>(8192, 640),
                                  0, 640);
                }),
                2 * kStartup + 10 + 640 / 5.0);
  parameters_.barrier_cycles = 13;
  // 64 repeats leave 128 values and indices. Those take 2 repeats, and what they leave takes 1.
  EXPECT_CYCLES(Cycles([] {
                  AscendC::ReduceMax(Ub<float>(32768, 8), Ub<float>(0, 4096), Ub<float>(16384, 512),
                                     4096);
                }),
                3 * 50 + 2 * 13 + (64 + 2 + 1) * 7);
}

TEST_F(ModelTest, ABarrierCostsOnlyAfterWork) {
  parameters_.barrier_cycles = 13;
  EXPECT_CYCLES(Cycles([] {
                  for (int i = 0; i < 5; ++i) {
                    AscendC::PipeBarrier<PIPE_V>();
                    AscendC::PipeBarrier<PIPE_V>();
                    AscendC::Duplicate(Ub<float>(0, 64), 1.0F, 64);
                  }
                }),
                5 * (kStartup + 1) + 4 * 13);
}

TEST_F(ModelTest, EachCallIsFetchedOnce) {
  parameters_.fetch_ns = 1000;
  const auto two_calls = [] {
    for (int i = 0; i < 3; ++i) {
      AscendC::Duplicate(Ub<float>(i * 256, 64), 1.0F, 64);
      AscendC::Duplicate(Ub<float>(i * 256, 64), 2.0F, 64);
    }
  };
  EXPECT_CYCLES(Cycles(two_calls), 2 * 1000 + 5 * (kStartup + 1));
}

TEST_F(ModelTest, ARunOfScalarLoadsWaitsOnce) {
  parameters_.scalar_load_latency_cycles = 100;
  parameters_.scalar_operation_cycles = 2;
  const auto unrolled = [&](uint32_t loads) {
    return Cycles([=] {
      for (uint32_t i = 0; i < 40; ++i) {
        if (i % loads == 0) CountTurn(3);
        Ub<float>(0, 64).GetValue(i);
      }
    });
  };
  EXPECT_CYCLES(unrolled(1), 40 * 7 + 40 * (100 + 3 * 2));
  EXPECT_CYCLES(unrolled(4), 40 * 7 + 10 * (100 + 3 * 2));
}

TEST_F(ModelTest, OnlyGuessesThatHoldUpTheLaunchCount) {
  parameters_.scalar_operation_cycles = 1;
  const auto guessed = [&](uint32_t beside_it) {
    const RecordedLaunch launch = Record(1, [=] {
      CountWork(30);
      AscendC::Duplicate(Ub<float>(0, 6400), 1.0F, 6400);
      CountWork(beside_it);
    });
    return Replay(launch, parameters_, l2_).unmeasured_cycles;
  };
  EXPECT_CYCLES(guessed(50), 30);
  EXPECT_CYCLES(guessed(500), 530);
}

TEST_F(ModelTest, TheCubesPipesFollowOneAnother) {
  using AscendC::LocalTensor;
  using AscendC::TPosition;
  parameters_.nz_row_cycles = 3;
  parameters_.l0_load_latency_cycles = 40;
  parameters_.mmad_gap_cycles = 5;
  parameters_.mmad_latency_cycles = 60;
  const auto product = [&](uint8_t unit_flag) {
    return Record(
        1,
        [=] {
          const LocalTensor<float> l1(TPosition::A1, 0, 4096), sums(TPosition::CO1, 0, 4096);
          const LocalTensor<float> a(TPosition::A2, 0, 4096), b(TPosition::B2, 0, 4096);
          AscendC::DataCopy(l1, Gm(), AscendC::Nd2NzParams(1, 64, 64, 0, 128, 64, 1, 0));
          Order<HardEvent::MTE2_MTE1>();
          for (const auto& l0 : {a, b})
            AscendC::LoadData(l0, l1, AscendC::LoadData2DParams(0, 32, 1, 0, 0, false, 0));
          Order<HardEvent::MTE1_M>();
          AscendC::MmadParams mmad;
          mmad.m = mmad.n = mmad.k = 64;
          mmad.unitFlag = unit_flag;
          AscendC::Mmad(sums, a, b, mmad);
          if (unit_flag == 0) Order<HardEvent::M_FIX>();
          AscendC::FixpipeParamsV220 store(64, 64, 64, 64, false);
          store.unitFlag = unit_flag;
          AscendC::Fixpipe(Gm(65536), sums, store);
        },
        KernelKind::kCube);
  };
  const double until_mmad =
      (16384 / 128.0 + 64 * 3 + kHbmLatency) + (16384 / 256.0 + 16384 / 128.0 + 40);
  const double mmad = 4 * 4 * 16 + 5;  // A cycle does 16 x 16 x 4 floats.
  const double store = 16384 / 128.0 + kL2Latency;
  const Outcome outcome = Replay(product(0), parameters_, l2_);
  EXPECT_CYCLES(outcome.cycles, until_mmad + mmad + 60 + store);
  EXPECT_CYCLES(outcome.MeanBusy(Unit::kCube), mmad + 60);
  // With unit flags the store runs beside the product, which here is the longer.
  l2_ = L2Cache(1 << 24);
  EXPECT_CYCLES(Cycles(product(3)), until_mmad + mmad + 60);
}

TEST_F(ModelTest, AMissHoldsUpItsCoreForEachLine) {
  parameters_.miss_ns = 5;
  const auto kernel = [&] { AscendC::DataCopy(Ub<float>(0, 1024), Gm(), 1024); };
  EXPECT_CYCLES(Cycles(kernel), 64 + 8 * 5 + kHbmLatency);
  EXPECT_CYCLES(Cycles(kernel), 64 + kL2Latency);
}

TEST_F(ModelTest, RowsThatStartInsideASectorAreSlowToConvert) {
  parameters_.nz_shifted_sector_cycles = 9;
  const auto with_pitch = [&](uint16_t floats) {
    const auto kernel = [&] {
      AscendC::DataCopy(AscendC::LocalTensor<float>(AscendC::TPosition::A1, 0, 4096), Gm(),
                        AscendC::Nd2NzParams(1, 4, 32, 0, floats, 16, 1, 0));
    };
    l2_ = L2Cache(1 << 24);
    return Cycles(Record(1, kernel, KernelKind::kCube));
  };
  // The last three rows each lie across two sectors of one line.
  EXPECT_CYCLES(with_pitch(136) - with_pitch(128), 3 * 2 * 9);
}

TEST_F(ModelTest, AMixedLaunchPaysForEachCubeCore) {
  parameters_.mixed_block_ns = 400;
  RecordedLaunch launch;
  launch.vector_cores = 6;
  EXPECT_CYCLES(StartCycles(launch, parameters_), 0);
  launch.cube_cores = 3;
  EXPECT_CYCLES(StartCycles(launch, parameters_), 1200);
  launch.vector_cores = 0;
  EXPECT_CYCLES(StartCycles(launch, parameters_), 0);
}

TEST(L2CacheTest, MissesAreThoseOfASetOfSectors) {
  L2Cache l2(1 << 24);
  l2.Divide(1);
  std::set<uint64_t> held;
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const uint64_t address = random() % (1 << 20), bytes = 1 + random() % (1 << (i % 15));
    const bool keeps = i % 3 != 0, writes = i % 2 == 0;
    uint64_t sectors = 0;
    std::set<uint64_t> lines;
    for (uint64_t sector = address / 128; sector * 128 < address + bytes; ++sector) {
      if (held.count(sector) == 0) lines.insert(sector / 4);
      sectors += 1 - held.count(sector);
      if (keeps) held.insert(sector);
      if (!keeps && writes) held.erase(sector);
    }
    L2Cache::Effect effect;
    keeps ? l2.Fill(address, bytes, writes, effect) : l2.Pass(address, bytes, writes, effect);
    ASSERT_EQ(effect.missed_sectors, sectors) << i;
    ASSERT_EQ(effect.missed_lines, lines.size()) << i;
  }
}

TEST(L2CacheTest, HitsFadeAsTheWorkingSetGrows) {
  constexpr uint64_t kLines = 1 << 16;
  const auto hit_rate = [](double share) {
    L2Cache l2(kLines * kLineBytes);
    l2.Divide(0.6);
    const auto lines = static_cast<uint64_t>(share * kLines);
    L2Cache::Effect first, second;
    l2.Fill(0, lines * kLineBytes, false, first);
    l2.Fill(0, lines * kLineBytes, false, second);
    return 1 - static_cast<double>(second.missed_lines) / lines;
  };
  // The parts that overflow lose all their hits, and their room is spread evenly from 0.6 to 1.
  for (const double share : {0.55, 0.7, 0.8, 0.9, 1.05})
    EXPECT_NEAR(hit_rate(share), std::clamp((1 - share) / 0.4, 0.0, 1.0), 0.06) << share;
}

TEST_F(ModelTest, TheLongestStallNamesWhatItWaitsFor) {
  const RecordedLaunch launch = Record(1, [&] { Loop(8); });
  const std::optional<Stall> stall = FindLongestStall(launch, Replay(launch, parameters_, l2_));
  ASSERT_TRUE(stall.has_value());
  EXPECT_EQ(stall.value().unit, Unit::kVector);
  EXPECT_CYCLES(stall.value().cycles, 8 * (32 + kHbmLatency));
  EXPECT_THAT(stall.value().explanation, HasSubstr("V waits here for DataCopy at model_test.cpp:"));
  EXPECT_THAT(stall.value().explanation, HasSubstr("to bring its data"));
}

TEST_F(ModelTest, QueuedCopiesShareOneLatencyAndL2Remembers) {
  const auto kernel = [&] {
    for (uint32_t i = 0; i < 3; ++i)
      AscendC::DataCopy(Ub<float>(i * 4096, 1024), Gm(i * 1024), 1024);
  };
  EXPECT_CYCLES(Cycles(kernel), 3 * 64 + kHbmLatency);
  EXPECT_CYCLES(Cycles(kernel), 3 * 64 + kL2Latency);
}

TEST_F(ModelTest, PipesOverlapUnlessAFlagOrBarrierOrdersThem) {
  const auto with = [&](void (*order)()) {
    return Cycles([&] {
      AscendC::Duplicate(Ub<float>(0, 1024), 1.0F, 1024);
      order();
      AscendC::DataCopy(Gm(), Ub<float>(4096, 1024), 1024);
    });
  };
  const double store = 64 + kL2Latency;
  EXPECT_CYCLES(with([] {}), store);
  EXPECT_CYCLES(with([] { Order<HardEvent::V_MTE3>(); }), kStartup + 16 + store);
  EXPECT_CYCLES(with([] { AscendC::PipeBarrier<PIPE_ALL>(); }), kStartup + 16 + store);
  EXPECT_CYCLES(with([] { AscendC::PipeBarrier<PIPE_V>(); }), store);
}

TEST_F(ModelTest, AStraddlingBurstPaysForAnotherLine) {
  EXPECT_CYCLES(Cycles([&] { AscendC::DataCopy(Gm(8), Ub<float>(0, 256), 256); }),
                (1024 + 512) / 64.0 + kL2Latency);
  EXPECT_CYCLES(Cycles([&] { AscendC::DataCopy(Gm(64), Ub<float>(0, 320), 320); }),
                1280 / 64.0 + kL2Latency);
}

TEST_F(ModelTest, ScalarAccessesWaitOnlyForWhatTheyNeed) {
  const auto reading = [&](uint32_t address) {
    return Cycles([=] {
      AscendC::Duplicate(Ub<float>(0, 6400), 1.0F, 6400);
      AscendC::Duplicate(Ub<float>(32768, 64), 1.0F, 64);
      for (uint32_t i = 0; i < 20; ++i) Ub<float>(address, 64).GetValue(i);
    });
  };
  EXPECT_CYCLES(reading(65536), 20 * 7);
  EXPECT_CYCLES(reading(0), kStartup + 100 + 20 * 7);
  EXPECT_CYCLES(reading(32768), 2 * kStartup + 101 + 20 * 7);
}

struct ManualSyncTest : ModelTest {
  ManualSyncTest() : ModelTest(false) {}
};

TEST_F(ManualSyncTest, ScalarAccessesDoNotWait) {
  EXPECT_CYCLES(Cycles([] {
                  AscendC::Duplicate(Ub<float>(0, 64), 1.0F, 64);
                  for (uint32_t i = 0; i < 20; ++i) Ub<float>(0, 64).GetValue(i);
                }),
                20 * 7);
}

TEST_F(ModelTest, ScalarLoadsFromGmMissOnceALine) {
  parameters_.load_bytes_per_cycle = 1e15;
  // Two lines of the data cache make a sector of L2.
  EXPECT_CYCLES(Cycles([&] {
                  for (uint32_t i = 0; i < 32; ++i) Gm().GetValue(i);
                }),
                kHbmLatency + kL2Latency + 32 * 7);
}

TEST_F(ModelTest, CoresShareHbm) {
  parameters_.hbm_read_gb_per_s = 32;
  const RecordedLaunch launch = Record(
      8, [&] { AscendC::DataCopy(Ub<float>(0, 8192), Gm(AscendC::GetBlockIdx() * 8192), 8192); });
  EXPECT_CYCLES(Cycles(launch), 8 * 32768 / 32.0 + kHbmLatency);
}

TEST_F(ModelTest, CoresTakeTurnsAtOneLine) {
  parameters_.store_bytes_per_cycle = 1e15;
  const auto apart = [&](uint32_t floats) {
    return Cycles(Record(
        4, [&] { AscendC::DataCopy(Gm(AscendC::GetBlockIdx() * floats), Ub<float>(0, 8), 8); }));
  };
  EXPECT_CYCLES(apart(128), kL2Latency);
  EXPECT_CYCLES(apart(8), 4 * kL2Latency);
}

TEST_F(ModelTest, EvictedResultsAreWrittenBack) {
  l2_ = L2Cache(1 << 18);
  const RecordedLaunch launch = Record(1, [&] {
    AscendC::DataCopy(Gm(), Ub<float>(0, 1024), 1024);
    AscendC::PipeBarrier<PIPE_ALL>();
    for (uint32_t i = 1; i < 32; ++i) AscendC::DataCopy(Ub<float>(0, 8192), Gm(i * 8192), 8192);
  });
  EXPECT_EQ(Replay(launch, parameters_, l2_).traffic.hbm_written_bytes, 4096U);
}

TEST_F(ModelTest, ABarrierWaitsForTheSlowestCore) {
  const RecordedLaunch launch = Record(3, [] {
    const auto work = [](int64_t repeats) {
      AscendC::Duplicate(Ub<float>(0, 64 * 100), 1.0F, static_cast<int32_t>(64 * repeats));
    };
    work(1 + 40 * AscendC::GetBlockIdx());
    AscendC::SyncAll();
    work(100 - 40 * AscendC::GetBlockIdx());
  });
  EXPECT_CYCLES(Cycles(launch), kStartup + 81 + kL2Latency + kStartup + 100);
}

TEST_F(ModelTest, BlocksBeyondTheCoresRunAfterwards) {
  const auto kernel = [] { AscendC::Duplicate(Ub<float>(0, 64), 1.0F, 64); };
  EXPECT_CYCLES(Cycles(Record(48, kernel)), kStartup + 1);
  EXPECT_CYCLES(Cycles(Record(49, kernel)), 2 * (kStartup + 1));
}

TEST_F(ModelTest, RewritesMoveTheSameBytes) {
  const RecordedLaunch launch = Record(3, [&] { Loop(7); });
  for (const RecordedLaunch& changed :
       {DoubleBuffer(launch).value().launch, Prefetch(launch), Retile(launch, 3, 4).value().launch,
        Retile(launch, 48, 1).value().launch, Retile(launch, 2, 1).value().launch}) {
    L2Cache cold(1 << 24);
    const Traffic traffic = Replay(changed, parameters_, cold).traffic;
    EXPECT_EQ(traffic.loaded_bytes, 3 * 7 * 2048U);
    EXPECT_EQ(traffic.hit_bytes, 0U);
  }
}

TEST_F(ModelTest, CoresThatMeetJoinTheirOwnTiles) {
  const RecordedLaunch launch = Record(3, [&] {
    Loop(8);
    AscendC::SyncAll();
    Loop(8);
  });
  const RecordedLaunch joined = Retile(launch, 3, 4).value().launch;
  const auto loads = [&](const Step& step) { return joined.actions[step.action].Copies(); };
  for (const std::vector<Step>& steps : joined.cores)
    EXPECT_EQ(std::count_if(steps.begin(), steps.end(), loads), 4);
  const Outcome outcome = Replay(joined, parameters_, l2_);
  EXPECT_FALSE(outcome.stuck);
  EXPECT_EQ(outcome.traffic.loaded_bytes, 3 * 16 * 2048U);
  EXPECT_FALSE(Retile(launch, 48, 1));
}

TEST_F(ModelTest, AWaitForAnotherCoreNamesItsKind) {
  const RecordedLaunch launch = Record(2, [&] {
    if (AscendC::GetBlockIdx() == 0) {
      for (uint32_t i = 0; i < 20; ++i) Ub<float>(0, 64).GetValue(i);
    }
    AscendC::SyncAll();
    if (AscendC::GetBlockIdx() == 1) AscendC::Duplicate(Ub<float>(0, 64), 1.0F, 64);
  });
  EXPECT_THAT(FindLongestStall(launch, Replay(launch, parameters_, l2_)).value().explanation,
              HasSubstr("on another vector core"));
}

TEST_F(ModelTest, NamesStayTextInEveryReport) {
  Record(2, [&] { Loop(50); });
  const auto assets = std::filesystem::canonical("/proc/self/exe").parent_path() /
                      "../lib/ascsim/toolkit/share/profile";
  Profile profile = Predict(folder_, {assets / "parameters.json"});
  RecordedLaunch& launch = profile.launches.at(0).profile->launch;
  profile.launches.at(0).figures.kernel = "=f<a,\"b\"></script>\x1b\xff";
  for (SourceLine& line : launch.lines) line.file = "<!--<script>";
  EXPECT_THAT(OpBasicInfoCsv(profile), HasSubstr("\n\"'=f<a,\"\"b\"\"></script>?\xff\",vector,"));
  EXPECT_THAT(TerminalReport(profile), Not(HasSubstr("\x1b")));
  EXPECT_THAT(ChromeTrace(profile), HasSubstr(R"(a,\"b\"></script>\u001b)"));
  const std::string page = HtmlPage(profile, assets);
  EXPECT_THAT(page, HasSubstr(R"(\u003c!--\u003cscript>)"));
  EXPECT_THAT(page, Not(HasSubstr("<!--")));
  EXPECT_THAT(page, Not(HasSubstr("></script>\\")));

  const auto bytes_within = [&](size_t limit) {
    size_t bytes = 0;
    for (const auto& [name, text] : FolderFiles(profile, "", assets, limit)) bytes += text.size();
    return bytes;
  };
  const size_t whole = bytes_within(SIZE_MAX);
  EXPECT_LT(bytes_within(whole - 1), whole);
}

TEST(Bottleneck, OfAMixedKernelMayLieOnTheSideThatEndsFirst) {
  LaunchProfile mixed{};
  mixed.parameters = RoundParameters();
  mixed.outcome.cycles = 1000;
  mixed.outcome.cores = {{CoreKind::kCube, 0, 950}, {CoreKind::kVector, 0, 1000}};
  mixed.outcome.cores[0].busy[static_cast<size_t>(Unit::kLoad)] = 900;
  mixed.outcome.cores[1].busy[static_cast<size_t>(Unit::kVector)] = 70;
  EXPECT_THAT(mixed.Bottleneck().second, HasSubstr("loads (MTE2), busy on a cube core for 90%"));
}

}  // namespace
}  // namespace ascsim::timing
