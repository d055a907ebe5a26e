#include "exec/forward/chain/chain.h"

#include <algorithm>
#include <cstring>

#include "exec/per_thread.h"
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

// Some lanes of some rows.
struct LaneStrip {
  uint64_t first_row;
  uint32_t rows;
  uint64_t first_lane;
  uint64_t lanes;
};

// Where a step's lanes are: in the arrays themselves, or in a buffer that holds one strip.
struct Home {
  Address address;
  uint32_t lane_bytes;
  uint32_t stride;
  bool is_buffer;
  bool stream;

  uint8_t* At(const LaneStrip& strip) const {
    return Pointer(address +
                   (is_buffer ? 0 : strip.first_row * stride + strip.first_lane * lane_bytes));
  }
  uint32_t StrideIn(const LaneStrip& strip) const {
    return is_buffer ? static_cast<uint32_t>(strip.lanes) * lane_bytes : stride;
  }
};

class StripRunner {
 public:
  StripRunner(const Chain& chain, const ChainValues& values);
  void Run(const LaneStrip& strip) const;

 private:
  struct alignas(64) Buffer {
    uint8_t bytes[kStripBytes];
  };

  bool CanComputeInto(int step, int write) const;
  void Copy(const Home& to, const Home& from, const LaneStrip& strip) const;
  void RepeatBlocks(int step, const LaneStrip& strip) const;

  const Chain& chain_;
  const ChainValues& values_;
  const std::array<uint8_t, Chain::kMostSteps> last_uses_;
  Home homes_[Chain::kMostSteps];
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
  Buffer* const buffers = PerThread<Room<Buffer>>().For(chain.steps.size());
  uint8_t busy_until[Chain::kMostSteps] = {};
  for (int i = 0; i < chain.length(); ++i) {
    const Step& step = chain.steps[i];
    int owner = i;
    if (step.kind == Step::Kind::kCompute) {
      for (int write = chain.length() - 1; chain.steps[write].kind >= Step::Kind::kWrite; --write) {
        if (chain.steps[write].sources[Step::kFirst] == i && CanComputeInto(i, write))
          owner = write;
      }
    }
    const auto lane_bytes = static_cast<uint32_t>(BytesOf(step, 1));
    if (chain.steps[owner].kind != Step::Kind::kCompute && !step.RepeatsBlock()) {
      homes_[i] = {values.of[owner], lane_bytes, chain.strides[owner], false,
                   chain.steps[owner].kind >= Step::Kind::kStream};
      continue;
    }
    uint8_t* const buffer =
        std::find_if(busy_until, busy_until + i, [&](int last_use) { return last_use < i; });
    *buffer = last_uses_[i];
    homes_[i] = {AddressOf(&buffers[buffer - busy_until]), lane_bytes, 0, true, false};
  }
}

void StripRunner::Copy(const Home& to, const Home& from, const LaneStrip& strip) const {
  for (uint64_t row = 0; to.address != from.address && row < strip.rows; ++row) {
    CopyVectors(to.At(strip) + row * to.StrideIn(strip),
                from.At(strip) + row * from.StrideIn(strip), strip.lanes * to.lane_bytes,
                to.stream);
  }
}

void StripRunner::RepeatBlocks(int step, const LaneStrip& strip) const {
  uint8_t* to = homes_[step].At(strip);
  for (uint64_t row = strip.first_row; row < strip.first_row + strip.rows; ++row) {
    for (const uint8_t* const end = to + homes_[step].StrideIn(strip); to != end; to += kBlockBytes)
      std::memcpy(to, Pointer(values_.of[step] + row * chain_.strides[step]), kBlockBytes);
  }
}

void StripRunner::Run(const LaneStrip& strip) const {
  for (int i = 0; i < chain_.length(); ++i) {
    const Step& step = chain_.steps[i];
    const Home& to = homes_[i];
    const Home& first = homes_[step.sources[Step::kFirst]];
    const Home& second = homes_[step.sources[Step::kSecond]];
    if (step.kind == Step::Kind::kCompute) {
      Copy(to, homes_[step.sources[Step::kOldResult]], strip);
      FindLaneKernel(step.op, step.type, step.source_type)(
          {to.At(strip),
           {first.At(strip), second.At(strip)},
           strip.lanes,
           values_.of[i],
           step.source_type,
           step.mode,
           step.saturate,
           to.stream,
           step.saturate_casts,
           strip.rows,
           {to.StrideIn(strip), first.StrideIn(strip), second.StrideIn(strip)}});
    } else if (step.kind == Step::Kind::kSumFours) {
      FoldRepeats({AscendC::ReduceType::SUM, DType::kFloat, false, 4}, first.At(strip),
                  strip.lanes * sizeof(float) / kRepeatBytes,
                  reinterpret_cast<float*>(to.At(strip)));
    } else if (step.RepeatsBlock()) {
      RepeatBlocks(i, strip);
    } else {
      Copy(to, first, strip);
    }
  }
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
  if (chain.rows == 1 && chain.length() == 2 && chain.steps[0].kind == Step::Kind::kRead) {
    const uint64_t skipped = BytesOf(chain.steps[0], first);
    return CopyVectors(Pointer(values.of[1] + skipped), Pointer(values.of[0] + skipped),
                       BytesOf(chain.steps[0], end - first), chain.Streams());
  }
  const StripRunner runner(chain, values);
  if (chain.rows == 1) {
    for (; first < end; first += kStripLanes)
      runner.Run({0, 1, first, std::min(kStripLanes, end - first)});
    return;
  }
  const uint64_t together = std::max<uint64_t>(kStripLanes / chain.lanes, 1);
  for (; first < end; first += together) {
    const auto rows = static_cast<uint32_t>(std::min(together, end - first));
    for (uint64_t lane = 0; lane < chain.lanes; lane += kStripLanes)
      runner.Run({first, rows, lane, std::min(kStripLanes, chain.lanes - lane)});
  }
}

}  // namespace ascsim
