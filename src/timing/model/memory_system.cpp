#include "timing/model/memory_system.h"

#include <algorithm>

#include "ascsim/isa/instruction.h"

namespace ascsim::timing {
namespace {

// Cores take turns in pieces of this size. Smaller ones cost host time and change little.
constexpr uint64_t kPieceBytes = 32768;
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

// Takes `count` bursts at once, which all lie alike in their lines, or a part of one burst.
inline void MemorySystem::TakeBursts(Transfer& transfer, uint64_t bytes, uint32_t count,
                                     Piece& piece) {
  const Action& action = *transfer.action;
  const bool stores = action.kind == Action::Kind::kStore;
  const uint64_t length = action.burst_bytes;
  const uint64_t start = transfer.address + transfer.burst * action.stride;
  const uint64_t rounded = RoundUp(bytes, kSectorBytes);
  const bool straddles = start % kLineBytes + length > RoundUp(length, kLineBytes);
  const bool takes_lines = (stores || transfer.bypasses_l2) && !(aligned_ && straddles);
  const uint64_t first = start + transfer.offset;
  for (uint64_t i = 0, address = first; i < count; ++i, address += action.stride) {
    if (transfer.bypasses_l2) {
      l2_.Pass(address, bytes, stores, piece.effect);
    } else {
      l2_.Fill(address, bytes, stores, piece.effect);
    }
    if (takes_lines) taken_.push_back({address, bytes});
  }
  const uint64_t sector_bytes = count * RoundUp(first % kSectorBytes + bytes, kSectorBytes);
  piece.sector_bytes += sector_bytes;
  const bool is_shifted = start % kSectorBytes + length > RoundUp(length, kSectorBytes);
  if (is_shifted && transfer.port->per_shifted_sector != 0 && !aligned_) {
    piece.shifted_sectors += sector_bytes / kSectorBytes;
    transfer.straddled_bytes += sector_bytes;
  }
  piece.rounded_bytes += count * rounded;
  piece.charged_bytes += count * (transfer.bypasses_l2 && bytes == length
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

inline void MemorySystem::Gather(Transfer& transfer, Piece& piece) {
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

// Takes the lines that the piece needs to itself.
template <typename HoldUntil>
void MemorySystem::TakeLines(uint32_t core, HoldUntil hold_until) {
  for (const Range& range : taken_) holds_.Take(range.address, range.bytes, core, hold_until);
  taken_.clear();
}

// Cores that store to one line take turns at it. Gives the time of the piece's last turn.
double MemorySystem::TakeTurns(uint32_t core, double served) {
  const auto turn = static_cast<uint64_t>(l2_latency_);
  const auto own = static_cast<uint64_t>(served);
  uint64_t last = 0;
  TakeLines(core, [&](uint32_t /*lines*/, uint64_t until, bool others) {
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
  TakeLines(core, [&](uint32_t count, uint64_t until, bool others) {
    lines += count;
    if (others && until > begun) contended += count;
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
  if (!stores && transfer.bypasses_l2) piece.charged_bytes *= 1 + ContendedShare(core, now);

  const bool writes_through = stores && transfer.bypasses_l2;
  const uint64_t missed_bytes = stores ? 0 : piece.effect.missed_sectors * kSectorBytes;
  const uint64_t written_back_bytes = piece.effect.written_back_sectors * kSectorBytes;
  const double missed = piece.charged_bytes *
                        static_cast<double>(std::min(missed_bytes, piece.rounded_bytes)) /
                        static_cast<double>(piece.rounded_bytes);
  const double written =
      writes_through ? piece.charged_bytes : static_cast<double>(written_back_bytes);
  const double l2_cycles = piece.charged_bytes * l2_cycles_per_byte_;
  const double hbm_cycles = missed * read_cycles_per_byte_ + written * write_cycles_per_byte_;
  const PortPrice& port = *transfer.port;
  const double port_cycles = piece.charged_bytes * port.per_byte +
                             (transfer.burst - first_burst) * port.per_burst +
                             static_cast<double>(piece.effect.missed_lines) * port.per_missed_line +
                             static_cast<double>(piece.shifted_sectors) * port.per_shifted_sector;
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

  if (!stores) traffic_.hit_bytes += piece.sector_bytes - missed_bytes;
  traffic_.missed_bytes += missed_bytes;
  traffic_.hbm_written_bytes += writes_through ? piece.sector_bytes : written_back_bytes;
  traffic_.hbm_cycles += hbm_cycles;
  traffic_.l2_cycles += l2_cycles;
}

}  // namespace ascsim::timing
