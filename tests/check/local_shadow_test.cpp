#include "check/races/local_shadow.h"

#include <random>
#include <set>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

constexpr uint32_t kBytes = 2048;
constexpr Pipe kPipes[] = {Pipe::kMte2, Pipe::kV, Pipe::kMte3};

// The rule itself: each byte's last write, and each pipe's last read since.
class ByteModel {
 public:
  bool Races(const Span& span, const PipeAccess& access, const PipeClock& before) const {
    const auto unordered = [&](const PipeAccess& earlier) {
      return earlier.sequence > before[earlier.pipe];
    };
    bool races = false;
    ForEachByte(span, [&](Address at) {
      races = races || unordered(writes_[at]) ||
              (Writes(access.use) && std::any_of(reads_[at].begin(), reads_[at].end(), unordered));
    });
    return races;
  }
  void Record(const Span& span, const PipeAccess& access) {
    ForEachByte(span, [&](Address at) {
      if (Writes(access.use)) reads_[at] = {};
      (Writes(access.use) ? writes_[at] : reads_[at][IndexOf(access.pipe)]) = access;
    });
  }

 private:
  template <typename Visit>
  static void ForEachByte(const Span& span, Visit visit) {
    for (uint64_t i = 0; i < span.count * span.bytes; ++i)
      visit(span.address + i / span.bytes * span.stride + i % span.bytes);
  }

  std::vector<PipeAccess> writes_{kBytes};
  std::vector<std::array<PipeAccess, kPipeCount>> reads_{kBytes};
};

// Gives the lines of the accesses that race. With few shapes the shadow reuses its notes, and
// with many it has to apply them.
std::set<int> Play(uint32_t seed, uint32_t shapes) {
  std::mt19937 random(seed);
  std::vector<Span> spans(shapes);
  for (Span& span : spans) {
    span = {random() % 1500, 1 + random() % 12, uint64_t{32} << random() % 2,
            static_cast<uint32_t>(1 + random() % 6), 0};
  }
  const Address ub = Ub<uint8_t>(0, kBytes).view().address;
  LocalShadow shadow(*Core::Current(), Memory::kUb);
  ByteModel model;
  PipeClock issued{};
  std::array<PipeClock, kPipeCount> known{};
  std::set<int> racing;
  for (int line = 1; line < 5000; ++line) {
    const Pipe pipe = kPipes[random() % 3];
    const PipeAccess access{
        {"play", line}, issued[pipe] + 1, pipe, random() % 3 == 0 ? Use::kWrite : Use::kRead};
    Span span = spans[random() % shapes];
    PipeClock& before = known[IndexOf(pipe)];
    if (model.Races(span, access, before)) {
      if (random() % 200 == 0) {
        racing.insert(line);
      } else {
        before = issued;
      }
    }
    ++issued[pipe];
    model.Record(span, access);
    span.address += ub;
    Moment moment = Core::Current()->moment();
    moment.step = line;
    if (!shadow.IsClear(span, pipe)) shadow.Check(span, access, before, moment);
    shadow.Record(span, access);
  }
  return racing;
}

TEST(LocalShadow, FindsExactlyTheRacesOfAModelOfEveryByte) {
  Simulator simulator({false, 1, "Ascend910B1", false});
  size_t races = 0;
  for (uint32_t seed = 0; seed < 6; ++seed) {
    std::set<int> expected;
    simulator.Run(1, [&] { expected = Play(seed, seed % 2 == 0 ? 40 : 2000); });
    std::set<int> found;
    for (const Finding& finding : simulator.TakeFindings()) found.insert(finding.places[0].line);
    EXPECT_EQ(found, expected) << "seed " << seed;
    races += expected.size();
  }
  EXPECT_GT(races, 10U);
}

}  // namespace
}  // namespace ascsim::test
