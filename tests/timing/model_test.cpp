// Kernels are recorded in this process and replayed under round parameters, so that every expected
// time can be worked out by hand.
#include <unistd.h>

#include <filesystem>

#include "host/device.h"
#include "support/simulator.h"
#include "timing/advice/rewrites.h"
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

  RecordedLaunch Record(uint32_t blocks, const std::function<void()>& kernel) {
    EXPECT_EQ(simulator_.Run(blocks, kernel), ACL_SUCCESS);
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
  l2_ = L2Cache(8192);
  const RecordedLaunch launch = Record(1, [&] {
    AscendC::DataCopy(Gm(), Ub<float>(0, 1024), 1024);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(Ub<float>(0, 8192), Gm(8192), 8192);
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
  for (const auto& rewrite :
       {DoubleBuffer(launch), Retile(launch, 3, 4), Retile(launch, 48, 1), Retile(launch, 2, 1)}) {
    ASSERT_TRUE(rewrite.has_value());
    L2Cache cold(1 << 24);
    const Traffic traffic = Replay(rewrite->launch, parameters_, cold).traffic;
    EXPECT_EQ(traffic.loaded_bytes, 3 * 7 * 2048U);
    EXPECT_EQ(traffic.hit_bytes, 0U);
  }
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

}  // namespace
}  // namespace ascsim::timing
