// Random protocols of flags and barriers between cores, and an independent judge of them. The judge
// shares no code with the checker: it runs the cores in every order that their waits allow.
#include <algorithm>
#include <random>
#include <set>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::Contains;

constexpr int kSlots = 4;
constexpr int kSlotWords = 64;
constexpr int kFlagBytes = 64;

struct Step {
  enum Kind : uint8_t { kWrite, kRead, kSend, kWait, kBarrier, kDetour } kind;
  int subject;        // A slot or a flag. For a detour, how many unrelated small copies it makes.
  int style;          // How it is done.
  int32_t value = 0;  // What is written, or is to be read.
};
using Protocol = std::vector<std::vector<Step>>;  // By core.

// Writes down one history of accesses, and orders each conflict in it by a flag or a barrier.
class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed), protocol_(2 + Below(3)) {
    for (int count = 4 + Below(8); count > 0; --count) AddAccess();
  }

  int Below(size_t limit) { return static_cast<int>(random_() % limit); }
  const Protocol& protocol() const { return protocol_; }
  int flags() const { return flags_; }

 private:
  void AddAccess() {
    const int core = Below(protocol_.size());
    const int slot = Below(kSlots);
    const bool writes = Below(2) == 0;
    if (Below(8) == 0) protocol_[core].push_back({Step::kDetour, Below(400), 0});
    std::set<int> earlier = writes ? readers_[slot] : std::set<int>{};
    if (values_[slot] != 0) earlier.insert(writers_[slot]);
    earlier.erase(core);
    if (!earlier.empty() && Below(6) == 0) {
      for (std::vector<Step>& steps : protocol_) steps.push_back({Step::kBarrier, 0, 0});
      earlier.clear();
    }
    for (const int other : earlier) {
      protocol_[other].push_back({Step::kSend, flags_, Below(5)});
      protocol_[core].push_back({Step::kWait, flags_++, Below(5)});
    }
    if (writes) {
      values_[slot] = ++writes_;
      writers_[slot] = core;
      readers_[slot].clear();
    } else {
      readers_[slot].insert(core);
    }
    protocol_[core].push_back({writes ? Step::kWrite : Step::kRead, slot, Below(3), values_[slot]});
  }

  std::mt19937 random_;
  Protocol protocol_;
  int flags_ = 0;
  int32_t writes_ = 0;
  int32_t values_[kSlots] = {};
  int writers_[kSlots] = {};
  std::set<int> readers_[kSlots];
};

// Two accesses race if some order of the cores has both next. A protocol hangs if some order ends
// with a core that has not finished.
class Judge {
 public:
  explicit Judge(const Protocol& protocol) : protocol_(protocol) {
    Visit(Positions(protocol.size(), 0));
  }

  bool races = false;
  bool hangs = false;

 private:
  using Positions = std::vector<size_t>;

  // Among the core's steps before `end`.
  int CountOf(Step::Kind kind, int subject, size_t core, size_t end) const {
    int count = 0;
    for (size_t at = 0; at < std::min(end, protocol_[core].size()); ++at)
      count += protocol_[core][at].kind == kind && protocol_[core][at].subject == subject ? 1 : 0;
    return count;
  }

  bool MayPass(const Step& step, size_t core, const Positions& at) const {
    bool sent = false;
    bool all_came = true;
    for (size_t other = 0; other < at.size(); ++other) {
      sent = sent || CountOf(Step::kSend, step.subject, other, at[other]) != 0;
      all_came = all_came && CountOf(Step::kBarrier, 0, other, at[other] + 1) >=
                                 CountOf(Step::kBarrier, 0, core, at[core] + 1);
    }
    return step.kind == Step::kWait ? sent : step.kind != Step::kBarrier || all_came;
  }

  void Visit(const Positions& at) {
    if (!visited_.insert(at).second) return;
    std::vector<Step> accesses;
    bool unfinished = false;
    bool moved = false;
    for (size_t core = 0; core < at.size(); ++core) {
      if (at[core] == protocol_[core].size()) continue;
      unfinished = true;
      const Step& step = protocol_[core][at[core]];
      if (step.kind == Step::kWrite || step.kind == Step::kRead) {
        for (const Step& other : accesses) {
          races = races || (other.subject == step.subject &&
                            (other.kind == Step::kWrite || step.kind == Step::kWrite));
        }
        accesses.push_back(step);
      }
      if (!MayPass(step, core, at)) continue;
      moved = true;
      Positions next = at;
      ++next[core];
      Visit(next);
    }
    hangs = hangs || (unfinished && !moved);
  }

  const Protocol& protocol_;
  std::set<Positions> visited_;
};

template <typename T>
void Flush(const GlobalTensor<T>& line) {
  DataCacheCleanAndInvalid<T, CacheLine::SINGLE_CACHE_LINE>(line);
}

// A flag of any type, sent and polled in every way that the type allows.
template <typename T>
void UseFlag(const Step& step, uint8_t* address) {
  constexpr uint32_t kCount = 32 / sizeof(T);
  GlobalTensor<T> flag;
  flag.SetGlobalBuffer(reinterpret_cast<T*>(address));
  const LocalTensor<T> word = Ub<T>(1024, kCount);
  const auto is_zero = [](T value) { return static_cast<float>(value) == 0; };
  if constexpr (std::is_integral_v<T>) {
    if (step.style == 4 && step.kind == Step::kSend)
      return WriteGmByPassDCache(flag.GetPhyAddr(0), T{1});
    while (step.style == 4 && ReadGmByPassDCache(flag.GetPhyAddr()) == 0) {
    }
    if (step.style == 4) return;
  }
  if (step.kind == Step::kSend) {
    if (step.style < 2)
      return step.style == 0 ? flag.SetValue(0, T(1)) : void(flag(0) = T(1)), Flush(flag);
    for (uint32_t i = 0; i < kCount; ++i) word.SetValue(i, T(1));
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, half>) {
      if (step.style == 2) SetAtomicAdd<T>();
    }
    DataCopy(flag, word, kCount);
    return SetAtomicNone();
  }
  if (step.style == 0) {
    while (is_zero(flag.GetValue(0))) Flush(flag);
  } else if (step.style <= 2) {
    do {
      Flush(flag);
    } while (is_zero(step.style == 1 ? flag.GetValue(0) : flag(0)));
  } else {
    do {
      DataCopy(word, flag, kCount);
    } while (is_zero(word.GetValue(0)));
  }
}

// By a large copy, by a copy as small as a flag, or through the data cache.
int32_t UseSlot(const Step& step, GlobalTensor<int32_t> slot) {
  const auto tile = Ub<int32_t>(0, kSlotWords);
  const uint32_t count = step.style == 0 ? kSlotWords : 8;
  if (step.style == 2) {
    if (step.kind == Step::kWrite) slot.SetValue(0, step.value);
    const int32_t value = slot.GetValue(0);
    return Flush(slot), value;
  }
  if (step.kind == Step::kRead) return DataCopy(tile, slot, count), tile.GetValue(0);
  Duplicate(tile, step.value, kSlotWords);
  Order<HardEvent::V_MTE3>();
  DataCopy(slot, tile, count);
  return step.value;
}

struct Outcome {
  std::set<std::string> rules;
  bool values_are_right;
};

Outcome Simulate(const Protocol& protocol, int flag_count, const Settings& settings) {
  Simulator simulator(settings);
  const Array<int32_t> slots(std::vector<int32_t>(size_t{kSlots} * kSlotWords, 0));
  const Array<uint8_t> flags(std::vector<uint8_t>(size_t{kFlagBytes} * (flag_count + 1), 0));
  const Array<float> unrelated(std::vector<float>(3200, 0));
  const Array<int32_t> wrong(std::vector<int32_t>(protocol.size(), 0));
  simulator.Run(protocol.size(), [&] {
    for (const Step& step : protocol[GetBlockIdx()]) {
      if (step.kind == Step::kBarrier) SyncAll();
      for (int i = 0; step.kind == Step::kDetour && i < step.subject; ++i) {
        DataCopy(Ub<float>(2048, 8), unrelated.Tensor()[i * 8], 8);
        PipeBarrier<PIPE_MTE2>();
      }
      if (step.kind == Step::kSend || step.kind == Step::kWait) {
        constexpr std::array kTypes{UseFlag<float>, UseFlag<int32_t>, UseFlag<half>,
                                    UseFlag<uint8_t>};
        kTypes[step.subject % kTypes.size()](step, flags.data() + step.subject * kFlagBytes);
      }
      if (step.kind <= Step::kRead &&
          UseSlot(step, slots.Tensor()[step.subject * kSlotWords]) != step.value) {
        WriteGmByPassDCache(wrong.data() + GetBlockIdx(), 1);
      }
      PipeBarrier<PIPE_ALL>();
    }
  });
  const std::vector<std::string> rules = simulator.TakeRules();
  return {{rules.begin(), rules.end()},
          wrong.Download() == std::vector<int32_t>(protocol.size(), 0)};
}

Settings Quietly(bool fast, uint32_t threads) {
  Settings settings{fast, threads};
  settings.print = false;
  return settings;
}

TEST(Protocols, CorrectOnesAreSilentAndComputeTheSameInBothModes) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    const Generator generator(seed);
    const Judge judge(generator.protocol());
    ASSERT_FALSE(judge.races || judge.hangs) << seed;
    for (const bool fast : {false, true}) {
      const Outcome outcome =
          Simulate(generator.protocol(), generator.flags(), {fast, 1 + seed % 3});
      EXPECT_EQ(outcome.rules, std::set<std::string>{}) << seed;
      EXPECT_TRUE(outcome.values_are_right) << seed;
    }
  }
}

TEST(Protocols, WithOneStepDeletedTheVerdictIsTheJudges) {
  int races = 0;
  int hangs = 0;
  int harmless = 0;
  for (uint32_t seed = 1000; seed < 1400; ++seed) {
    Generator generator(seed);
    Protocol protocol = generator.protocol();
    std::vector<Step>& steps = protocol[generator.Below(protocol.size())];
    // Hangs take the longest, so most deletions are of waits.
    const Step::Kind kind = seed % 8 == 0   ? Step::kSend
                            : seed % 8 == 1 ? Step::kBarrier
                                            : Step::kWait;
    std::vector<ptrdiff_t> candidates;
    for (auto step = steps.begin(); step != steps.end(); ++step) {
      if (step->kind == kind) candidates.push_back(step - steps.begin());
    }
    if (candidates.empty()) continue;
    steps.erase(steps.begin() + candidates[generator.Below(candidates.size())]);

    const Judge judge(protocol);
    const Outcome outcome = Simulate(protocol, generator.flags(), Quietly(false, 1 + seed % 3));
    if (judge.hangs) {
      ++hangs;
      EXPECT_THAT(outcome.rules, Contains("deadlock")) << seed;
      EXPECT_THAT(Simulate(protocol, generator.flags(), Quietly(true, 1)).rules,
                  Contains("deadlock"));
    } else if (judge.races) {
      ++races;
      EXPECT_EQ(outcome.rules, std::set<std::string>{"core-race"}) << seed;
    } else {
      ++harmless;
      EXPECT_EQ(outcome.rules, std::set<std::string>{}) << seed;
    }
  }
  EXPECT_GT(std::min({races, hangs, harmless}), 20);
}

class Polls : public ::testing::Test {
 protected:
  Simulator simulator;
  Array<int32_t> words{std::vector<int32_t>(1024, 0)};
};

TEST_F(Polls, ALoopThatGoesOnAfterAStoreHasComeIsNoPoll) {
  for (const int turns : {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 32, 64, 100}) {
    simulator.Run(2, [&] {
      if (GetBlockIdx() == 0) return WriteGmByPassDCache(words.data(), turns);
      for (int i = 0; i < turns; ++i) ReadGmByPassDCache(words.data());
    });
    EXPECT_THAT(simulator.TakeRules(), ::testing::ElementsAre("core-race")) << turns;
  }
}

TEST_F(Polls, ALoopMayDoOtherWorkBetweenItsLooks) {
  const auto work = [&](bool stops_at_the_flag) {
    aclrtMemset(words.data(), words.bytes(), 0, words.bytes());
    simulator.Run(2, [&] {
      if (GetBlockIdx() == 0) return WriteGmByPassDCache(words.data(), 1);
      for (int turn = 1; turn <= 200; ++turn) {
        if (ReadGmByPassDCache(words.data()) != 0 && stops_at_the_flag) break;
        WriteGmByPassDCache(words.data() + 16 + turn, turn);
      }
    });
    return simulator.TakeRules();
  };
  EXPECT_THAT(work(true), ::testing::IsEmpty());
  EXPECT_THAT(work(false), ::testing::ElementsAre("core-race"));
}

TEST_F(Polls, ALoopMayResendItsOwnFlagAndWaitForSeveral) {
  simulator.Run(3, [&] {
    const int64_t block = GetBlockIdx();
    int32_t seen = 0;
    do {
      WriteGmByPassDCache(words.data() + block * 16, 1);
      seen = ReadGmByPassDCache(words.data() + (block + 1) % 3 * 16);
      seen += ReadGmByPassDCache(words.data() + (block + 2) % 3 * 16);
    } while (seen < 2);
  });
}

TEST_F(Polls, TheLastCoreToAddToACounterSeesEveryAddition) {
  Simulator lenient({false, 1, "Ascend910B1", true, true, "core-race=off"});
  lenient.Run(8, [&] {
    const auto one = Ub<int32_t>(0, 8);
    Duplicate(one, 1, 8);
    Order<HardEvent::V_MTE3>();
    SetAtomicAdd<int32_t>(), DataCopy(words.Tensor(), one, 8), SetAtomicNone();
    PipeBarrier<PIPE_ALL>();
    if (ReadGmByPassDCache(words.data()) == 8) WriteGmByPassDCache(words.data() + 64, 1);
  });
  EXPECT_EQ(words.Download()[64], 1);
}

// The checker cannot see these polls. It must still not change what the kernel computes.
TEST_F(Polls, DataBehindARawPointersPollArrives) {
  Simulator lenient({false, 1, "Ascend910B1", true, true, "core-race=off"});
  lenient.Run(2, [&] {
    volatile int32_t* flag = words.data() + 64;
    const auto tile = Ub<int32_t>(0, 8);
    if (GetBlockIdx() == 0) {
      Duplicate(tile, 5, 8);
      Order<HardEvent::V_MTE3>();
      DataCopy(words.Tensor(), tile, 8);
      PipeBarrier<PIPE_ALL>();
      *flag = 1;
      return dcci(flag, SINGLE_CACHE_LINE);
    }
    do {
      dcci(flag, SINGLE_CACHE_LINE);
    } while (*flag == 0);
    DataCopy(tile, words.Tensor(), 8);
    EXPECT_EQ(tile.GetValue(0), 5);
  });
}

}  // namespace
}  // namespace ascsim::test
