#include "exec/forward/background_store.h"

#include "machine/memory/line_origins.h"

namespace ascsim {
namespace {

// Shorter slices hide more of the calls behind memory, but each is a call itself.
constexpr uint64_t kSliceBytes = 1024;
constexpr uint64_t kAheadBytes = 4096;

}  // namespace

void BackgroundStore::Begin(uint64_t step) {
  Chain& chain = ready_.chain;
  int count = first_written_ = 0;
  for (int i = 0; i < chain.length; ++i) {
    const Step::Kind kind = chain.steps[i].kind;
    if (kind == Step::Kind::kCompute) continue;
    const ByteRange range{chain.values[i], chain.values[i] + chain.BytesOf(i)};
    // An array that skips from tile to tile will skip as far again.
    const ByteRange last = std::exchange(ranges_[count++], range);
    chain.aheads[i] =
        range.begin + (last.end == range.begin ? kAheadBytes : range.begin - last.begin);
    if (kind == Step::Kind::kRead) first_written_ = count;
  }
  range_count_ = count;

  // The next tile will take as many calls as this one has, and its store runs the last slice.
  const ByteRange& stream = ranges_[count - 1];
  const auto steps = static_cast<uint32_t>(step - std::exchange(begun_at_, step));
  const auto slices = std::max(1U, std::min<uint32_t>(steps, stream.bytes() / kSliceBytes));
  steps_per_slice_ = steps / slices;
  slice_lanes_ = RoundUp(static_cast<uint32_t>(chain.lanes) / slices, kLineBytes);
  next_step_ = step + steps_per_slice_;
  done_ =
      -stream.begin % kLineBytes >> __builtin_ctz(BitsOf(chain.steps[chain.length - 1].type) / 8);
  if (done_ != 0) RunStrips(chain, 0, done_);
}

void BackgroundStore::RunSlice(uint64_t step) {
  if (done_ + slice_lanes_ >= ready_.chain.lanes) return RunRest();
  next_step_ = step + steps_per_slice_;
  done_ += slice_lanes_;
  ready_.Run(done_ - slice_lanes_, done_);
}

void BackgroundStore::RunRest() {
  next_step_ = kIdle;
  range_count_ = 0;
  ready_.Run(done_, ready_.chain.lanes);
}

void BackgroundStore::FinishBefore(const Chain& other) {
  for (int i = 0; busy() && i < other.length; ++i) {
    const Step::Kind kind = other.steps[i].kind;
    if (kind != Step::Kind::kCompute)
      FinishBefore({other.values[i], other.values[i] + other.BytesOf(i)},
                   kind != Step::Kind::kRead);
  }
}

}  // namespace ascsim
