// The checker takes scalar accesses to a cache line together, as streaks, and logs copies as
// sweeps. Random programs, faulty ones among them, must give the same findings and bytes without
// either.
#include <fmt/core.h>

#include <random>

#include "ascsim/ascsim.h"
#include "engine/raw_access.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr int kArrays = 3;  // The last is unwritten.
constexpr uint32_t kMaxCores = 3;
constexpr uint32_t kShareBytes = 2048;  // Of each array, for each core.
// More lines than the data cache's model holds, and more reads than a core makes between pauses.
constexpr uint32_t kLongWalkBytes = 160 << 10;

// What one line of source does in each turn of a loop.
struct Access {
  enum Kind : uint8_t { kGet, kSet, kLook, kChange, kLoad, kStore, kLocal, kRawGet, kRawSet } kind;
  int line;
  int array;
  uint32_t bytes;
  uint32_t first;
  uint32_t stride;
};

struct Loop {
  enum End : uint8_t { kNothing, kFlushLine, kFlushAll, kDrain } end;
  uint32_t turns;
  bool drains;  // In each turn.
  std::vector<Access> body;
};

// Loops by core, between barriers.
using Phase = std::vector<std::vector<Loop>>;

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed), long_(seed % 16 == 0) {}

  uint32_t share() const { return long_ ? kLongWalkBytes : kShareBytes; }
  uint32_t Below(uint32_t limit) { return random_() % limit; }
  std::vector<Phase> Program(uint32_t cores, uint32_t copies_in_ten) {
    std::vector<Phase> phases(1 + Below(3), Phase(cores));
    for (Phase& phase : phases) {
      for (uint32_t core = 0; core < cores; ++core) {
        for (uint32_t left = 1 + Below(3); left > 0; --left)
          phase[core].push_back(MakeLoop(core, Below(10) < copies_in_ten));
      }
    }
    return phases;
  }

 private:
  Loop MakeLoop(uint32_t core, bool copies) {
    const uint32_t turns = long_ && !copies && Below(3) == 0 ? 2400 : 1 + Below(copies ? 8 : 40);
    Loop loop{static_cast<Loop::End>(Below(4)), turns, copies && Below(8) != 0, {}};
    for (uint32_t left = 1 + Below(3); left > 0; --left) {
      constexpr Access::Kind kScalarKinds[] = {Access::kGet,    Access::kGet,   Access::kGet,
                                               Access::kSet,    Access::kSet,   Access::kLook,
                                               Access::kChange, Access::kLocal, Access::kRawGet,
                                               Access::kRawGet, Access::kRawSet};
      Access access{kScalarKinds[Below(std::size(kScalarKinds))],
                    1 + static_cast<int>(Below(6)),
                    static_cast<int>(Below(5) % kArrays),
                    1U << Below(4),
                    0,
                    0};
      if (copies) {
        access.kind = Below(2) == 0 ? Access::kLoad : Access::kStore;
        access.bytes = 32 * (1 + Below(4));
      }
      access.stride = access.bytes * (Below(3) != 0 ? 1 : Below(3));
      if (turns == 2400 && Below(2) == 0) access.stride = 64;
      const uint32_t room = share() - access.stride * turns - access.bytes + 1;
      // Few enough places to begin that loops often meet, and some that straddle lines.
      const uint32_t offset = std::min(Below(8) * 96, room - 1) / 32 * 32;
      access.first = (Below(12) == 0 ? Below(kMaxCores) : core) * share() + offset +
                     (!copies && Below(8) == 0 ? Below(8) : 0);
      loop.body.push_back(access);
    }
    return loop;
  }

  std::mt19937 random_;
  bool long_;
};

// An element that may lie at any address, and so straddle two lines.
template <typename T>
struct [[gnu::packed]] Unaligned {
  T value;
};

// `digest` takes in what is read, and decides what is stored.
template <typename T>
void Perform(const Access& access, uint8_t* address, uint64_t& digest) {
  const Site site("program", access.line);
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(address));
  auto elements = tensor.template ReinterpretCast<Unaligned<T>>();
  if (access.kind == Access::kGet) digest = digest * 31 + elements.GetValue(0, site).value;
  // Some lines store what every core would.
  if (access.kind == Access::kSet)
    elements.SetValue(0, {static_cast<T>(access.line % 2 != 0 ? 7 : ++digest)}, site);
  if (access.kind == Access::kRawGet || access.kind == Access::kRawSet) {
    // As the compiler's hooks do, with the line for the address of the caller's code.
    AnnounceRaw(reinterpret_cast<Address>(address), sizeof(T), access.kind == Access::kRawSet,
                access.line + 1);
    auto& element = *reinterpret_cast<Unaligned<T>*>(address);
    if (access.kind == Access::kRawGet) digest = digest * 31 + element.value;
    if (access.kind == Access::kRawSet) element.value = static_cast<T>(++digest);
  }
  if (access.kind == Access::kLocal) Ub<T>(1024, 32).SetValue(0, digest, site);
  if (access.kind == Access::kLook || access.kind == Access::kChange) {
    auto* const bytes = reinterpret_cast<uint8_t*>(&elements(0, site));
    digest = digest * 31 + *bytes;
    if (access.kind == Access::kChange) ++*bytes;
  }
  if (access.kind == Access::kLoad) DataCopy(Ub<T>(256, 128), tensor, access.bytes, site);
  if (access.kind == Access::kStore) DataCopy(tensor, Ub<T>(0, 128), access.bytes, site);
}

struct Without {
  bool streaks = false;
  bool sweeps = false;
};

// The findings in full, then a digest of what each core has read, and the arrays' bytes.
std::vector<std::string> Outcome(uint32_t seed, uint32_t copies_in_ten, Without without) {
  Generator generator(seed);
  const uint32_t cores = 1 + generator.Below(kMaxCores);
  const std::vector<Phase> program = generator.Program(cores, copies_in_ten);
  Settings settings;
  settings.print = false;
  settings.auto_sync = generator.Below(5) != 0;
  settings.trace_nan = without.streaks;  // Only a task's one observer is offered streaks.
  Simulator simulator(settings);
  const size_t bytes = size_t{generator.share()} * kMaxCores + 64;
  const Array<uint8_t> arrays[kArrays] = {Array(Ramp<uint8_t>(bytes)), Array(Ramp<uint8_t>(bytes)),
                                          Array<uint8_t>(bytes)};
  const Array<int32_t> spare(Ramp<int32_t>(8));
  // Where cores pause depends a little on the allocations' numbers modulo 8.
  for (int count = kArrays + 1; count < 8; ++count) Array<uint8_t>{1};
  std::vector<uint64_t> digests(cores);
  simulator.Run(cores, [&] {
    // The short form of the log holds no scalar access.
    if (without.sweeps) {
      ReadGmByPassDCache(spare.data());
    } else {
      DataCopy(Ub<int32_t>(2048, 8), spare.Tensor(), 8);
    }
    Duplicate(Ub<int32_t>(0, 32), static_cast<int32_t>(seed % 2 * GetBlockIdx() + seed % 3), 32);
    PipeBarrier<PIPE_ALL>();
    uint64_t& digest = digests[GetBlockIdx()];
    for (const Phase& phase : program) {
      if (&phase != &program.front()) SyncAll();
      for (const Loop& loop : phase[GetBlockIdx()]) {
        uint8_t* address = nullptr;
        for (uint32_t turn = 0; turn < loop.turns; ++turn) {
          for (const Access& access : loop.body) {
            address = arrays[access.array].data() + access.first + turn * access.stride;
            (access.bytes == 2   ? Perform<uint16_t>
             : access.bytes == 4 ? Perform<uint32_t>
             : access.bytes == 8 ? Perform<uint64_t>
                                 : Perform<uint8_t>)(access, address, digest);
          }
          if (loop.drains) PipeBarrier<PIPE_ALL>();
        }
        GlobalTensor<uint8_t> last;
        last.SetGlobalBuffer(address);
        if (loop.end == Loop::kFlushLine)
          DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::SINGLE_CACHE_LINE>(last);
        if (loop.end == Loop::kFlushAll)
          DataCacheCleanAndInvalid<uint8_t, AscendC::CacheLine::ENTIRE_DATA_CACHE>(last);
        if (loop.end == Loop::kDrain) PipeBarrier<PIPE_ALL>();
      }
    }
  });
  for (const Array<uint8_t>& array : arrays) {
    const std::vector<uint8_t> values = array.Download();
    digests.push_back(std::hash<std::string>()({values.begin(), values.end()}));
  }
  std::vector<std::string> outcome;
  for (const Finding& finding : simulator.TakeFindings()) {
    std::string& text = outcome.emplace_back(
        fmt::format("{} x{}: {}", NameOf(finding.rule), finding.count, finding.message));
    for (const Place& place : finding.places)
      text += fmt::format("; line {}, block {}, {}", place.line, place.task.block, place.note);
  }
  for (const uint64_t digest : digests) outcome.push_back(std::to_string(digest));
  return outcome;
}

void ExpectNoDifference(uint32_t copies_in_ten, Without without) {
  std::map<std::string, int> rules;
  for (uint32_t seed = 0; seed < 240; ++seed) {
    const std::vector<std::string> outcome = Outcome(seed, copies_in_ten, {});
    ASSERT_EQ(outcome, Outcome(seed, copies_in_ten, without)) << "seed " << seed;
    for (const std::string& text : outcome) ++rules[text.substr(0, text.find(' '))];
  }
  for (const Rule rule : {Rule::kCoreRace, Rule::kPipeRace, Rule::kUninitializedRead})
    EXPECT_GT(rules[NameOf(rule)], 30) << NameOf(rule);
}

TEST(Shortcuts, StreaksChangeNothing) { ExpectNoDifference(2, {true, false}); }
TEST(Shortcuts, SweepsChangeNothing) { ExpectNoDifference(10, {false, true}); }

TEST(Shortcuts, AStreakHidesNoAccessOutOfBounds) {
  for (const bool store : {false, true}) {
    for (const bool into_other_array : {false, true}) {
      Simulator simulator;
      const Array<int32_t> other(Ramp<int32_t>(64));
      // Adopted memory has no slack, so its last line is partly out of bounds.
      std::vector<int32_t> words(32);
      constexpr uint64_t kInBounds = 20;
      ASSERT_EQ(ascsim_adopt(&words[1], kInBounds * sizeof(int32_t)), 0);
      const auto walk = [&](GlobalTensor<int32_t> tensor, uint64_t first, uint64_t count) {
        for (uint64_t i = first; i != first + count; ++i)
          store ? tensor.SetValue(i, 1) : void(tensor.GetValue(i));
      };
      simulator.Run(1, [&] {
        walk(other.Tensor(), 0, 4);
        GlobalTensor<int32_t> adopted;
        adopted.SetGlobalBuffer(&words[1]);
        if (into_other_array) return walk(adopted, other.data() - &words[1], 1);
        walk(adopted, 0, kInBounds + 1);
      });
      EXPECT_THAT(simulator.TakeRules(), ::testing::ElementsAre("out-of-bounds"));
      ascsim_release(&words[1]);
    }
  }
}

}  // namespace
}  // namespace ascsim::test
