#include "timing/model/memory_system.h"

#include <algorithm>

#include "ascsim/isa/instruction.h"

namespace ascsim::timing {
namespace {

// Cores take turns in pieces of this size. Smaller ones cost host time and change little.
constexpr uint64_t kPieceBytes = 8192;
// HBM's load is averaged over this many of its latencies.
constexpr double kLoadWindow = 4;

}  // namespace

MemorySystem::MemorySystem(const Parameters& parameters, L2Cache& l2, bool aligned)
    : parameters_(parameters),
      l2_(l2),
      aligned_(aligned),
      l2_latency_(parameters.CyclesOfNs(parameters.l2_latency_ns)),
      hbm_latency_(parameters.CyclesOfNs(parameters.hbm_latency_ns)),
      loaded_latency_(parameters.CyclesOfNs(parameters.hbm_loaded_latency_ns)),
      l2_cycles_per_byte_(parameters.CyclesPerByte(parameters.l2_gb_per_s)),
      read_cycles_per_byte_(parameters.CyclesPerByte(parameters.hbm_read_gb_per_s)),
      write_cycles_per_byte_(parameters.CyclesPerByte(parameters.hbm_write_gb_per_s)) {
  l2.Divide(parameters.l2_least_share);
}

// A run of lines that the piece has the same sectors of.
[[gnu::always_inline]] inline void MemorySystem::TouchLines(const Action& action, uint64_t first,
                                                            uint64_t count, uint32_t sectors,
                                                            Piece& piece) {
  const bool stores = action.kind == Action::Kind::kStore;
  const L2Cache::Effect effect = action.bypasses_l2 ? l2_.Pass(first, count, sectors, stores)
                                                    : l2_.Fill(first, count, sectors, stores);
  piece.sector_bytes += count * L2Cache::CountSectors(sectors) * kSectorBytes;
  if (!stores) piece.missed_bytes += effect.missed_sectors * kSectorBytes;
  piece.written_back_bytes += effect.written_back_sectors * kSectorBytes;
}

inline void MemorySystem::Touch(const Action& action, uint64_t begin, uint64_t bytes,
                                uint32_t bursts, Piece& piece) {
  constexpr uint32_t kAll = (1U << kLineBytes / kSectorBytes) - 1;
  const uint64_t end = begin + bytes;
  const uint64_t lines = (end - 1) / kLineBytes - begin / kLineBytes + 1;
  const uint32_t head = kAll << begin % kLineBytes / kSectorBytes & kAll;
  const uint32_t tail = (2U << (end - 1) % kLineBytes / kSectorBytes) - 1;
  for (uint64_t i = 0, first = begin / kLineBytes; i < bursts;
       ++i, first += action.stride / kLineBytes) {
    if (lines == 1 || (head & tail) == kAll) {
      TouchLines(action, first, lines, head & tail, piece);
      continue;
    }
    TouchLines(action, first, 1, head, piece);
    TouchLines(action, first + 1, lines - 2, kAll, piece);
    TouchLines(action, first + lines - 1, 1, tail, piece);
  }
}

// Takes `count` bursts at once, which all lie alike in their lines, or a part of one burst.
inline void MemorySystem::TakeBursts(Transfer& transfer, uint64_t bytes, uint32_t count,
                                     Piece& piece) {
  const Action& action = *transfer.action;
  const bool stores = action.kind == Action::Kind::kStore;
  const uint64_t length = action.burst_bytes;
  const uint64_t start = transfer.address + transfer.burst * action.stride;
  const uint64_t rounded = RoundUp(bytes, kSectorBytes);
  const bool straddles = start % kLineBytes + length > RoundUp(length, kLineBytes);
  const bool takes_lines = (stores || action.bypasses_l2) && !(aligned_ && straddles);
  Touch(action, start + transfer.offset, bytes, count, piece);
  for (uint64_t i = 0; takes_lines && i < count; ++i)
    taken_.push_back({start + transfer.offset + i * action.stride, bytes});
  piece.rounded_bytes += count * rounded;
  piece.charged_bytes += count * (action.bypasses_l2 && bytes == length
                                      ? std::max<double>(rounded, parameters_.uncached_burst_bytes)
                                      : static_cast<double>(rounded));
  // A burst that reaches into one line more than its length needs pays for that request.
  if (straddles && !aligned_ && transfer.offset == 0) {
    const uint64_t extra = count * std::min(RoundUp(length, kSectorBytes), kLineBytes);
    transfer.straddled_bytes += extra;
    piece.charged_bytes += static_cast<double>(extra);
  }
  (stores ? traffic_.stored_bytes : traffic_.loaded_bytes) += count * bytes;
  transfer.offset += bytes;
  if (transfer.offset < length) return;
  transfer.offset = 0;
  transfer.burst += count;
}

void MemorySystem::Gather(Transfer& transfer, Piece& piece) {
  const Action& action = *transfer.action;
  while (piece.rounded_bytes < kPieceBytes && !transfer.Done()) {
    const uint64_t room = kPieceBytes - piece.rounded_bytes;
    const uint64_t bytes = std::min(room, action.burst_bytes - transfer.offset);
    const uint64_t left = action.bursts - transfer.burst;
    const bool alike = left > 1 && bytes == action.burst_bytes && action.stride % kLineBytes == 0;
    TakeBursts(transfer, bytes, alike ? std::min(left, room / RoundUp(bytes, kSectorBytes)) : 1,
               piece);
  }
}

// Calls hold_until(until, by_another_core) for each line that the piece needs to itself.
template <typename HoldUntil>
void MemorySystem::TakeLines(uint32_t core, HoldUntil hold_until) {
  for (const Range& range : taken_) {
    const uint64_t first = range.address / kLineBytes;
    const uint64_t count = (range.address + range.bytes - 1) / kLineBytes - first + 1;
    holds_.ForEach(first, count, [&](uint64_t /*line*/, uint64_t& hold) {
      hold = hold_until(hold >> 8, (hold & 0xFF) != core) << 8 | core;
    });
  }
  taken_.clear();
}

// Cores that store to one line take turns at it. Gives the time of the piece's last turn.
double MemorySystem::TakeTurns(uint32_t core, double served) {
  const auto turn = static_cast<uint64_t>(l2_latency_);
  const auto own = static_cast<uint64_t>(served);
  uint64_t last = 0;
  TakeLines(core, [&](uint64_t until, bool others) {
    if (others) last = std::max(last, until);
    return std::max(own + turn, others ? until + turn : until);
  });
  return std::max(served, static_cast<double>(last));
}

// The share of an uncached load's lines that another core is fetching too. They cost double.
double MemorySystem::ContendedShare(uint32_t core, double now) {
  const auto fetched = static_cast<uint64_t>(std::max(hbm_free_, now) + hbm_latency_);
  const auto begun = static_cast<uint64_t>(now);
  uint32_t lines = 0;
  uint32_t contended = 0;
  TakeLines(core, [&](uint64_t until, bool others) {
    ++lines;
    if (others && until > begun) ++contended;
    return fetched;
  });
  return lines == 0 ? 0 : static_cast<double>(contended) / lines;
}

// Requests meet in HBM's channels well before its bandwidth runs out, so latency grows with load.
double MemorySystem::LoadedLatency(double now, double hbm_cycles) {
  const double window = kLoadWindow * hbm_latency_;
  recent_work_ = recent_work_ * window / (window + std::max(now - recent_at_, 0.0)) + hbm_cycles;
  recent_at_ = std::max(now, recent_at_);
  const double load = std::min(recent_work_ / window, 1.0);
  return hbm_latency_ + loaded_latency_ * load * load;
}

void MemorySystem::Serve(Transfer& transfer, uint32_t core) {
  const Action& action = *transfer.action;
  const bool stores = action.kind == Action::Kind::kStore;
  const double now = transfer.next;
  const uint32_t first_burst = transfer.burst;
  Piece piece;
  Gather(transfer, piece);
  if (!stores && action.bypasses_l2) piece.charged_bytes *= 1 + ContendedShare(core, now);

  const bool writes_through = stores && action.bypasses_l2;
  const double missed = piece.charged_bytes *
                        static_cast<double>(std::min(piece.missed_bytes, piece.rounded_bytes)) /
                        static_cast<double>(piece.rounded_bytes);
  const double written =
      writes_through ? piece.charged_bytes : static_cast<double>(piece.written_back_bytes);
  const double l2_cycles = piece.charged_bytes * l2_cycles_per_byte_;
  const double hbm_cycles = missed * read_cycles_per_byte_ + written * write_cycles_per_byte_;
  const double port_cycles = piece.charged_bytes * transfer.port_cycles_per_byte +
                             (transfer.burst - first_burst) * transfer.port_cycles_per_burst;
  l2_free_ = std::max(l2_free_, now) + l2_cycles;
  transfer.next = std::max(now + port_cycles, l2_free_);
  double latency = l2_latency_;
  if (hbm_cycles > 0) {
    hbm_free_ = std::max(hbm_free_, now) + hbm_cycles;
    transfer.next = std::max(transfer.next, hbm_free_);
    const double loaded = LoadedLatency(hbm_free_, hbm_cycles);
    if (missed > 0 || writes_through) latency = loaded;
  }
  if (stores) transfer.next = TakeTurns(core, transfer.next);
  transfer.arrival = std::max(transfer.arrival, transfer.next + latency);

  if (!stores) traffic_.hit_bytes += piece.sector_bytes - piece.missed_bytes;
  traffic_.missed_bytes += piece.missed_bytes;
  traffic_.hbm_written_bytes += writes_through ? piece.sector_bytes : piece.written_back_bytes;
  traffic_.hbm_cycles += hbm_cycles;
  traffic_.l2_cycles += l2_cycles;
}

}  // namespace ascsim::timing
