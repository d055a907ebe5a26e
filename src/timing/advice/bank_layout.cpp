// Looks for padding between UB's buffers. Each buffer in turn tries where it is, the start of a row
// of banks, and the middle of one, since a repeat covers half a row.
#include <algorithm>

#include "ascsim/isa/instruction.h"
#include "timing/advice/buffers.h"
#include "timing/advice/rewrites.h"
#include "timing/record/banks.h"

namespace ascsim::timing {
namespace {

// The search judges a layout by the first repeats of the costliest instructions.
constexpr size_t kSampledActions = 64;
constexpr uint32_t kSampledRepeats = 16;
constexpr int kRounds = 2;

struct Sample {
  Action action;
  double weight;
};

std::vector<Sample> TakeSamples(const RecordedLaunch& launch, const Outcome& outcome) {
  std::vector<Sample> samples;
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    Action action = launch.actions[i];
    if (action.repeats == 0) continue;
    const uint32_t repeats = std::min(action.repeats, kSampledRepeats);
    const double weight = static_cast<double>(outcome.actions[i].calls) * action.repeats / repeats;
    action.cycles = action.cycles * repeats / action.repeats;
    action.repeats = repeats;
    samples.push_back({action, weight});
  }
  std::stable_sort(samples.begin(), samples.end(), [](const Sample& a, const Sample& b) {
    return a.weight * a.action.repeats > b.weight * b.action.repeats;
  });
  samples.resize(std::min(samples.size(), kSampledActions));
  return samples;
}

// The places where a programmer can insert padding: before a buffer, unless it is a queue's second,
// and between two parts of one buffer that an instruction uses together.
std::vector<LocalAddress> FindStarts(const RecordedLaunch& launch) {
  const BufferMap touched(launch);
  std::vector<Extent> declared;
  std::vector<LocalAddress> starts;
  for (const Action& action : launch.actions) {
    for (const LocalOperand& operand : action.operands) {
      if (!operand.In(Memory::kUb)) continue;
      declared.push_back({operand.buffer_begin, operand.buffer_end});
      for (const LocalOperand& other : action.operands) {
        const auto part = touched.Find(operand);
        if (part && action.conflict_cycles + action.collisions != 0 && other.In(Memory::kUb) &&
            other.buffer_begin == operand.buffer_begin &&
            other.end <= touched.extents()[*part].begin)
          starts.push_back(touched.extents()[*part].begin);
      }
    }
  }
  declared = Merged(std::move(declared));
  std::vector<std::optional<Stream>> streams(declared.size());
  for (const std::vector<Step>& steps : launch.cores) {
    for (const Step& step : steps) {
      const Action& action = launch.actions[step.action];
      if (!action.Copies() || !action.LocalSide().In(Memory::kUb)) continue;
      if (const auto buffer = IndexIn(declared, action.LocalSide().begin))
        streams[*buffer] = touched.StreamOf(step);
    }
  }
  for (size_t i = 0; i < declared.size(); ++i) {
    if (i == 0 || !streams[i] || streams[i] != streams[i - 1]) starts.push_back(declared[i].begin);
  }
  std::sort(starts.begin(), starts.end());
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

void Relocate(Action& action, const std::vector<Move>& layout) {
  for (LocalOperand& operand : action.operands) {
    const auto after = std::partition_point(layout.begin(), layout.end(),
                                            [&](Move move) { return move.from <= operand.begin; });
    if (operand.In(Memory::kUb) && after != layout.begin())
      operand.begin += after[-1].to - after[-1].from;
  }
  CountBankConflicts(action);
}

// Where in a row of banks a buffer should start, or nothing for no padding before it.
using Wish = std::optional<uint32_t>;

std::vector<Move> LayOut(const std::vector<LocalAddress>& starts, const std::vector<Wish>& wishes) {
  std::vector<Move> layout;
  uint32_t shift = 0;
  for (size_t i = 0; i < starts.size(); ++i) {
    if (const Wish& wish = wishes[i]) shift += (*wish - starts[i] - shift) % kBankRowBytes;
    layout.push_back({starts[i], starts[i] + shift});
  }
  return layout;
}

}  // namespace

std::vector<Move> FindBankLayout(const RecordedLaunch& launch, const Outcome& outcome) {
  const std::vector<Sample> samples = TakeSamples(launch, outcome);
  const std::vector<LocalAddress> starts = FindStarts(launch);
  const uint32_t room = launch.chip->BytesOf(Memory::kUb) - UsedBytes(launch, Memory::kUb);
  const auto cost_of = [&](const std::vector<Wish>& wishes) {
    const std::vector<Move> layout = LayOut(starts, wishes);
    double cost = 0;
    for (Sample sample : samples) {
      Relocate(sample.action, layout);
      cost += sample.weight *
              static_cast<double>(sample.action.conflict_cycles + sample.action.collisions);
    }
    const uint32_t padding = layout.empty() ? 0 : layout.back().to - layout.back().from;
    return std::tuple(padding > room, cost, padding);
  };
  // Buffers first keep their place in the row, so that each can move without the others.
  std::vector<Wish> wishes;
  wishes.reserve(starts.size());
  for (const LocalAddress start : starts) wishes.emplace_back(start % kBankRowBytes);
  auto least = cost_of(wishes);
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = wishes.size(); i-- > 1;) {
      for (const Wish wish : {Wish(), Wish(0), Wish(kRepeatBytes)}) {
        const Wish before = std::exchange(wishes[i], wish);
        const auto cost = cost_of(wishes);
        if (cost < least) {
          least = cost;
        } else {
          wishes[i] = before;
        }
      }
    }
  }
  return LayOut(starts, wishes);
}

RecordedLaunch MoveBuffers(const RecordedLaunch& launch, const std::vector<Move>& layout) {
  RecordedLaunch changed = launch;
  for (Action& action : changed.actions) Relocate(action, layout);
  return changed;
}

}  // namespace ascsim::timing
