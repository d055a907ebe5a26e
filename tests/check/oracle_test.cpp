// An independent judge of pipe races. It shares no code with the checker: it runs small random
// programs in many orders that the hardware allows, and compares the bytes.
#include <bitset>
#include <random>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

// One array of words: UB, then GM.
constexpr int kUbWords = 192;
constexpr int kWords = kUbWords + 96;
using State = std::vector<uint32_t>;

struct Step {
  enum Kind : uint8_t { kWork, kSet, kWait, kBarrier } kind;
  pipe_t pipe;
  std::vector<int> dst{};  // Work does dst[i] = src[i] + addend.
  std::vector<int> src{};
  uint32_t addend = 0;
  size_t set = 0;  // The step that a wait waits for.
  std::function<void(const GlobalTensor<int32_t>&)> run{};
};
using Program = std::vector<Step>;

class Generator {
 public:
  explicit Generator(uint32_t seed) : random_(seed) {}

  int Below(int limit) { return static_cast<int>(random_() % limit); }
  pipe_t AnyPipe() { return std::array{PIPE_MTE2, PIPE_V, PIPE_MTE3, PIPE_S}[Below(4)]; }

  Step Work(pipe_t pipe) {
    return pipe == PIPE_V ? Vector() : pipe == PIPE_S ? Scalar() : Copy(pipe);
  }

  static void AddFlag(Program& program, pipe_t from, pipe_t to, size_t set_at, int id) {
    program.insert(program.begin() + set_at,
                   {Step::kSet, from, {}, {}, 0, 0, [=](auto&) { set_flag(from, to, id); }});
    for (Step& step : program) step.set += step.set >= set_at ? 1 : 0;
    program.push_back(
        {Step::kWait, to, {}, {}, 0, set_at, [=](auto&) { wait_flag(from, to, id); }});
  }
  static void AddBarrier(Program& program, pipe_t pipe) {
    program.push_back({Step::kBarrier, pipe, {}, {}, 0, 0, [=](auto&) { pipe_barrier(pipe); }});
  }

 private:
  static LocalTensor<int32_t> Words() { return Ub<int32_t>(0, kUbWords); }

  Step Copy(pipe_t pipe) {
    const int ub = Below(20) * 8;
    const int gm = Below(60);
    const int words = pipe == PIPE_MTE2 ? 8 : 1 + Below(8);
    const int gap = Below(3);
    Step step{Step::kWork, pipe};
    for (int i = 0; i < 2 * words; ++i) {
      step.dst.push_back(ub + i / words * 8 * (1 + gap) + i % words);
      step.src.push_back(kUbWords + gm + i / words * (words + gap) + i % words);
    }
    if (pipe == PIPE_MTE3) std::swap(step.dst, step.src);
    step.run = [=](const GlobalTensor<int32_t>& global) {
      const auto bytes = static_cast<uint32_t>(words * 4);
      const auto blocks = static_cast<uint32_t>(gap);
      if (pipe == PIPE_MTE2)
        return DataCopyPad(Words()[ub], global[gm],
                           DataCopyExtParams{2, bytes, blocks * 4, blocks, 0}, {});
      DataCopyPad(global[gm], Words()[ub], DataCopyExtParams{2, bytes, blocks, blocks * 4, 0});
    };
    return step;
  }

  Step Vector() {
    const int half_ub = kUbWords / 2;
    const int dst = Below(2) * half_ub + Below(6) * 8;
    const int src = (dst < half_ub ? half_ub : 0) + Below(6) * 8;
    const uint64_t lanes = 1 + Below(0xFFFF);
    const auto stride = static_cast<uint16_t>(1 + Below(2));
    Step step{Step::kWork, PIPE_V, {}, {}, static_cast<uint32_t>(1 + Below(1000))};
    for (int i = 0; i < 32; ++i) {
      if ((lanes >> i % 16 & 1) == 0) continue;
      step.dst.push_back(dst + i / 16 * 32 + i % 16 / 8 * 8 * stride + i % 8);
      step.src.push_back(src + i / 16 * 16 + i % 16);
    }
    step.run = [=, addend = static_cast<int32_t>(step.addend)](auto&) {
      uint64_t mask[2] = {lanes, 0};
      Adds(Words()[dst], Words()[src], addend, mask, 2, {stride, 1, 4, 2});
    };
    return step;
  }

  Step Scalar() {
    const int dst = Below(kUbWords);
    const int src = Below(kUbWords);
    return {Step::kWork, PIPE_S, {dst}, {src}, 7, 0, [=](auto&) {
              Words().SetValue(dst, Words().GetValue(src) + 7);
            }};
  }

  std::mt19937 random_;
};

bool Conflict(const Step& a, const Step& b) {
  const auto meet = [](const std::vector<int>& some, const std::vector<int>& others) {
    return std::find_first_of(some.begin(), some.end(), others.begin(), others.end()) != some.end();
  };
  return meet(a.dst, b.dst) || meet(a.dst, b.src) || meet(a.src, b.dst);
}

// What the compiler or the hardware orders without being told.
bool Automatic(const Step& a, const Step& b, bool auto_sync) {
  const bool scalar = a.pipe == PIPE_S || b.pipe == PIPE_S;
  return (a.pipe == PIPE_S && b.pipe == PIPE_S) ||
         (auto_sync && (scalar || (a.pipe == PIPE_V && b.pipe == PIPE_V)));
}

// The hardware's rules, one line each.
bool MustPrecede(const Program& program, size_t first, size_t second, bool auto_sync) {
  const Step& a = program[first];
  const Step& b = program[second];
  if (a.pipe == PIPE_ALL || b.pipe == PIPE_ALL) return true;
  if (b.kind == Step::kWait && b.set == first) return true;
  if (a.kind == Step::kWait && a.pipe == PIPE_S) return true;
  if (a.pipe == b.pipe && (a.kind == Step::kWait || a.kind == Step::kBarrier)) return true;
  if (a.pipe == b.pipe && (b.kind == Step::kSet || b.kind == Step::kBarrier)) return true;
  if (a.kind != Step::kWork || b.kind != Step::kWork) return false;
  // The compiler's set for a scalar access covers all earlier work of its pipe, as any set does.
  for (size_t later = first; auto_sync && b.pipe == PIPE_S && later < second; ++later) {
    if (program[later].pipe == a.pipe && Conflict(program[later], b)) return true;
  }
  return Automatic(a, b, auto_sync) && Conflict(a, b);
}

State Initial() {
  State state(kWords);
  for (int i = 0; i < kWords; ++i) state[i] = static_cast<uint32_t>(i) * 10007;
  return state;
}

State Interpret(const Program& program, const std::vector<size_t>& order) {
  State state = Initial();
  for (const size_t index : order) {
    const Step& step = program[index];
    for (size_t i = 0; i < step.dst.size(); ++i)
      state[step.dst[i]] = state[step.src[i]] + step.addend;
  }
  return state;
}

std::vector<size_t> ProgramOrder(const Program& program) { return Ramp<size_t>(program.size()); }

bool SomeOrderDiffers(const Program& program, bool auto_sync, Generator& generator) {
  std::vector<std::bitset<64>> needs(program.size());
  for (size_t second = 0; second < program.size(); ++second) {
    for (size_t first = 0; first < second; ++first)
      needs[second][first] = MustPrecede(program, first, second, auto_sync);
    // A scalar access that waits for another pipe holds up everything after it.
    for (size_t first = 0; auto_sync && first < second; ++first) {
      if (program[first].pipe == PIPE_S && program[first].kind == Step::kWork)
        needs[second] |= needs[first];
    }
  }
  const State expected = Interpret(program, ProgramOrder(program));
  for (int attempt = 0; attempt < 30; ++attempt) {
    std::bitset<64> done;
    std::vector<size_t> order;
    while (order.size() < program.size()) {
      const size_t index = generator.Below(static_cast<int>(program.size()));
      if (done[index] || (needs[index] & ~done).any()) continue;
      done.set(index);
      order.push_back(index);
    }
    if (Interpret(program, order) != expected) return true;
  }
  return false;
}

// Runs the program on the simulator, which must agree with program order, and gives the rules.
std::vector<std::string> Check(Simulator& simulator, const Program& program) {
  const State initial = Initial();
  const Array<int32_t> memory(std::vector<int32_t>(initial.begin(), initial.end()));
  simulator.Run(1, [&] {
    DataCopy(Ub<int32_t>(0, kUbWords), memory.Tensor(), kUbWords);
    PipeBarrier<PIPE_ALL>();
    for (const Step& step : program) step.run(memory.Tensor()[kUbWords]);
    PipeBarrier<PIPE_ALL>();
    DataCopy(memory.Tensor(), Ub<int32_t>(0, kUbWords), kUbWords);
  });
  const std::vector<int32_t> result = memory.Download();
  EXPECT_EQ(State(result.begin(), result.end()), Interpret(program, ProgramOrder(program)));
  return simulator.TakeRules();
}

class Oracle : public ::testing::TestWithParam<bool> {
 protected:
  Simulator simulator{{false, 1, "Ascend910B1", GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(AutoSync, Oracle, ::testing::Bool());

TEST_P(Oracle, WheneverTwoOrdersDifferARaceIsReported) {
  int differing = 0;
  int silent = 0;
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    Generator generator(seed);
    Program program;
    for (int left = 3 + generator.Below(5), id = 0; left > 0; --left) {
      program.push_back(generator.Work(generator.AnyPipe()));
      const pipe_t from = generator.AnyPipe();
      const pipe_t to = generator.AnyPipe();
      if (from != to)
        Generator::AddFlag(program, from, to, program.size() - generator.Below(2), id++);
      if (from == to && from != PIPE_S)
        Generator::AddBarrier(program, generator.Below(4) == 0 ? PIPE_ALL : from);
    }
    const std::vector<std::string> rules = Check(simulator, program);
    silent += rules.empty() ? 1 : 0;
    if (!SomeOrderDiffers(program, GetParam(), generator)) continue;
    ++differing;
    ASSERT_THAT(rules, ::testing::Contains("pipe-race")) << "seed " << seed;
  }
  EXPECT_GT(differing, 100);
  EXPECT_GT(silent, 50);
}

TEST_P(Oracle, ProgramsThatAreOrderedByConstructionAreSilent) {
  for (uint32_t seed = 0; seed < 400; ++seed) {
    Generator generator(seed);
    Program program;
    for (int i = 0; i < 10; ++i) {
      const Step step = generator.Work(generator.AnyPipe());
      for (const pipe_t pipe : {PIPE_S, PIPE_V, PIPE_MTE2, PIPE_MTE3}) {
        const bool needed = std::any_of(program.begin(), program.end(), [&](const Step& earlier) {
          return earlier.pipe == pipe && Conflict(earlier, step) &&
                 !Automatic(earlier, step, GetParam());
        });
        if (needed && pipe == step.pipe) Generator::AddBarrier(program, pipe);
        if (needed && pipe != step.pipe)
          Generator::AddFlag(program, pipe, step.pipe, program.size(), 0);
      }
      program.push_back(step);
    }
    ASSERT_THAT(Check(simulator, program), ::testing::IsEmpty()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace ascsim::test
