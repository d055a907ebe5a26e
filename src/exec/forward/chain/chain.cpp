#include "exec/forward/chain/chain.h"

#include <algorithm>
#include <cstring>

#include "exec/simd/fold.h"
#include "exec/simd/stream.h"

namespace ascsim {
namespace {

// Shorter strips overlap memory with arithmetic better, but pay more for calling the kernels.
constexpr uint64_t kStripLanes = 1024;
constexpr uint64_t kStripBytes = kStripLanes * sizeof(float);

uint64_t BytesOf(const Step& step, uint64_t lanes) {
  return lanes * BitsOf(step.type) / 8 / (step.kind == Step::Kind::kSumFours ? 4 : 1);
}

// Where a step's lanes are: in the arrays themselves, or in a buffer that holds one strip.
struct Home {
  Address address;
  uint32_t lane_bytes;  // 0 for a buffer.
  bool stream;

  Address At(uint64_t lane) const { return address + lane * lane_bytes; }
};

class StripRunner {
 public:
  StripRunner(const Chain& chain, const ChainValues& values);
  void Run(uint64_t first, uint64_t lanes) const;

 private:
  bool CanComputeInto(int step, int write) const;

  const Chain& chain_;
  const ChainValues& values_;
  const std::array<uint8_t, Chain::kMostSteps> last_uses_;
  Home homes_[Chain::kMostSteps];
  alignas(64) uint8_t buffers_[Chain::kMostLiveResults][kStripBytes];
};

// Whether a result can go straight to where it is to be written.
bool StripRunner::CanComputeInto(int step, int write) const {
  const Step& computed = chain_.steps[step];
  const Address to = values_.of[write];
  if (chain_.steps[write].kind == Step::Kind::kSumFours) return false;
  // What has been streamed is slow to read back.
  if (chain_.steps[write].kind >= Step::Kind::kStream &&
      (write != step + 1 || last_uses_[step] != write))
    return false;
  if (chain_.Accumulates(step) && homes_[computed.sources[Step::kOldResult]].address != to)
    return false;
  for (int read = 0; read < write; ++read) {
    if (chain_.steps[read].kind == Step::Kind::kRead && values_.of[read] == to &&
        last_uses_[read] > step)
      return false;
  }
  return true;
}

StripRunner::StripRunner(const Chain& chain, const ChainValues& values)
    : chain_(chain), values_(values), last_uses_(chain.LastUses()) {
  int busy_until[Chain::kMostLiveResults] = {};
  for (int i = 0; i < chain.length(); ++i) {
    const Step& step = chain.steps[i];
    int owner = i;
    if (step.kind == Step::Kind::kCompute) {
      for (int write = chain.length() - 1; chain.steps[write].kind >= Step::Kind::kWrite; --write) {
        if (chain.steps[write].sources[Step::kFirst] == i && CanComputeInto(i, write))
          owner = write;
      }
    }
    if (chain.steps[owner].kind != Step::Kind::kCompute) {
      homes_[i] = {values.of[owner], static_cast<uint32_t>(BytesOf(step, 1)),
                   chain.steps[owner].kind >= Step::Kind::kStream};
      continue;
    }
    int* const buffer = std::find_if(busy_until, std::end(busy_until) - 1,
                                     [&](int last_use) { return last_use < i || last_use == 0; });
    *buffer = last_uses_[i];
    homes_[i] = {AddressOf(buffers_[buffer - busy_until]), 0, false};
  }
}

void StripRunner::Run(uint64_t first, uint64_t lanes) const {
  for (int i = 0; i < chain_.length(); ++i) {
    const Step& step = chain_.steps[i];
    if (step.kind == Step::Kind::kRead) continue;
    uint8_t* const to = Pointer(homes_[i].At(first));
    const auto source = [&](int which) { return Pointer(homes_[step.sources[which]].At(first)); };
    if (step.kind == Step::Kind::kSumFours) {
      FoldRepeats({AscendC::ReduceType::SUM, DType::kFloat, false, 4}, source(Step::kFirst),
                  lanes * sizeof(float) / kRepeatBytes, reinterpret_cast<float*>(to));
      continue;
    }
    if (step.kind != Step::Kind::kCompute) {
      if (source(Step::kFirst) != to)
        CopyVectors(to, source(Step::kFirst), BytesOf(step, lanes), homes_[i].stream);
      continue;
    }
    if (source(Step::kOldResult) != to)
      std::memcpy(to, source(Step::kOldResult), BytesOf(step, lanes));
    step.Run(to, source(Step::kFirst), source(Step::kSecond), lanes, values_.of[i],
             homes_[i].stream);
  }
}

// For a chain that only copies, or computes once without its old result. It needs no strips.
bool TryRunWhole(const Chain& chain, const ChainValues& values, uint64_t first, uint64_t lanes) {
  const int write = chain.length() - 1;
  const Step& step = chain.steps[write - 1];
  const auto reads = [](const Step& each) { return each.kind == Step::Kind::kRead; };
  if (step.kind >= Step::Kind::kWrite || chain.Sums() || chain.Accumulates(write - 1) ||
      !std::all_of(chain.steps.begin(), chain.steps.begin() + write - 1, reads))
    return false;
  const auto at = [&](int index) {
    return Pointer(values.of[index] + BytesOf(chain.steps[index], first));
  };
  const bool stream = chain.steps[write].kind >= Step::Kind::kStream;
  if (reads(step)) {
    CopyVectors(at(write), at(write - 1), BytesOf(step, lanes), stream);
  } else {
    step.Run(at(write), at(step.sources[Step::kFirst]), at(step.sources[Step::kSecond]), lanes,
             values.of[write - 1], stream);
  }
  return true;
}

}  // namespace

std::array<uint8_t, Chain::kMostSteps> Chain::LastUses() const {
  std::array<uint8_t, kMostSteps> last_uses{};
  for (int i = 0; i < length(); ++i) {
    for (int which = 0; which < Step::kSourceCount; ++which)
      last_uses[steps[i].sources[which]] = static_cast<uint8_t>(i);
  }
  return last_uses;
}

void RunStrips(const Chain& chain, const ChainValues& values, uint64_t first, uint64_t end) {
  if (first == end || TryRunWhole(chain, values, first, end - first)) return;
  const StripRunner runner(chain, values);
  for (; first < end; first += kStripLanes) runner.Run(first, std::min(kStripLanes, end - first));
}

}  // namespace ascsim
