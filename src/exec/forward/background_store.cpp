#include "exec/forward/background_store.h"

#include "machine/memory/line_origins.h"

namespace ascsim {
namespace {

// Shorter slices hide more of the calls behind memory, but each is a call itself.
constexpr uint64_t kSliceBytes = 2048;
constexpr uint32_t kTicksPerPiece = 8;  // Of a chain that runs beside them.
constexpr uint64_t kAheadBytes = 4096;

}  // namespace

void BackgroundStore::Begin(const ReadyChain& ready) {
  ready_ = &ready;
  const Chain& chain = ready.chain();
  const int last = chain.length() - 1;
  for (int i = 0; chain.Walks() && i < last; ++i) {
    if (chain.steps[i].kind != Step::Kind::kRead) continue;
    // An array that skips from tile to tile will skip as far again.
    const Address begin = values_.of[i];
    const uint64_t skip = begin - std::exchange(last_read_[i], begin);
    values_.aheads[i] = begin + (skip == chain.ExtentOf(i) ? kAheadBytes : skip);
  }
  written_ = {values_.of[last], values_.of[last] + chain.ExtentOf(last)};

  // The next tile will take as long as this one has, and its store runs the last slice.
  const auto ticks = static_cast<uint32_t>(now_ - std::exchange(begun_at_, now_));
  const auto slices = std::max(1U, std::min<uint32_t>(ticks, written_.bytes() / kSliceBytes));
  ticks_per_slice_ = std::max(1U, ticks / slices);
  slice_parts_ = chain.rows == 1 ? RoundUp(chain.lanes / slices, kLineBytes)
                                 : (chain.rows + slices - 1) / slices;
  due_ = now_ + ticks_per_slice_;
  done_ = -written_.begin % kLineBytes >> __builtin_ctz(BitsOf(chain.steps[last].type) / 8);
  if (done_ != 0) RunStrips(chain, values_, 0, done_);
}

void BackgroundStore::RunBeside(const ReadyChain& other, const ChainValues& values) {
  const uint64_t parts = other.chain().parts();
  const uint64_t piece = other.PartsIn(kTicksPerPiece);
  uint64_t first = 0;
  for (; first + piece < parts && due_ != kNever; first += piece) {
    other.Run(values, first, first + piece);
    Advance(other.TicksOf(piece));
  }
  other.Run(values, first, parts);
  Advance(other.TicksOf(parts - first));
}

void BackgroundStore::RunSlices() {
  const uint64_t first = done_;
  for (; due_ <= now_; due_ += ticks_per_slice_) done_ += slice_parts_;
  if (done_ < ready_->chain().parts()) return ready_->Run(values_, first, done_);
  done_ = first;
  RunRest();
}

void BackgroundStore::RunRest() {
  due_ = kNever;
  written_ = {};
  ready_->Run(values_, done_, ready_->chain().parts());
}

}  // namespace ascsim
