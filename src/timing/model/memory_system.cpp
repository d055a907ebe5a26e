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
      write_cycles_per_byte_(parameters.CyclesPerByte(parameters.hbm_write_gb_per_s)) {}

void MemorySystem::Touch(const Action& action, uint64_t begin, uint64_t end, uint32_t core,
                         Piece& piece) {
  const bool stores = action.kind == Action::Kind::kStore;
  for (uint64_t line = begin / kLineBytes; line * kLineBytes < end; ++line) {
    const uint64_t first = std::max(begin, line * kLineBytes) % kLineBytes / kSectorBytes;
    const uint64_t last = (std::min(end, (line + 1) * kLineBytes) - 1) % kLineBytes / kSectorBytes;
    const uint32_t sectors = (2U << last) - (1U << first);
    piece.sector_bytes += (last - first + 1) * kSectorBytes;
    if (!stores)
      piece.missed_bytes += L2Cache::CountSectors(sectors & ~l2_.Held(line)) * kSectorBytes;
    if (!action.bypasses_l2) {
      piece.written_back_bytes += l2_.Fill(line, sectors, stores);
    } else if (stores) {
      l2_.Drop(line, sectors);
    }
    if (!stores && !action.bypasses_l2) continue;
    // Stores and uncached loads have a line to themselves until they are complete.
    const uint64_t hold = holds_[line];
    if ((hold & 0xFF) != core)
      piece.held_until = std::max(piece.held_until, static_cast<double>(hold >> 8));
    taken_.push_back(line);
  }
}

void MemorySystem::Gather(Transfer& transfer, uint32_t core, Piece& piece) {
  const Action& action = *transfer.action;
  const uint64_t length = action.burst_bytes;
  const uint64_t in_sectors = RoundUp(length, kSectorBytes);
  for (uint64_t room = kPieceBytes; room != 0 && !transfer.Done();) {
    const uint64_t start = transfer.address + transfer.burst * action.stride;
    const uint64_t bytes = std::min(room, length - transfer.offset);
    Touch(action, start + transfer.offset, start + transfer.offset + bytes, core, piece);
    double charged = static_cast<double>(RoundUp(bytes, kSectorBytes));
    if (transfer.offset == 0) {
      if (action.bypasses_l2 && bytes == length)
        charged = std::max(charged, parameters_.uncached_burst_bytes);
      // A burst that reaches into one line more than its length needs pays for that request.
      if (!aligned_ && start % kLineBytes + length > RoundUp(length, kLineBytes)) {
        const uint64_t extra = std::min(in_sectors, kLineBytes);
        transfer.straddled_bytes += extra;
        charged += static_cast<double>(extra);
      }
    }
    piece.charged_bytes += charged;
    (action.kind == Action::Kind::kStore ? traffic_.stored_bytes : traffic_.loaded_bytes) += bytes;
    room -= RoundUp(bytes, kSectorBytes);
    transfer.offset += bytes;
    if (transfer.offset < length) continue;
    transfer.offset = 0;
    ++transfer.burst;
  }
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
  Piece piece;
  taken_.clear();
  Gather(transfer, core, piece);

  const bool writes_through = stores && action.bypasses_l2;
  const double missed = piece.charged_bytes * static_cast<double>(piece.missed_bytes) /
                        static_cast<double>(piece.sector_bytes);
  const double written =
      writes_through ? piece.charged_bytes : static_cast<double>(piece.written_back_bytes);
  const double l2_cycles = piece.charged_bytes * l2_cycles_per_byte_;
  const double hbm_cycles = missed * read_cycles_per_byte_ + written * write_cycles_per_byte_;
  const double port_cycles = piece.charged_bytes / (stores ? parameters_.store_bytes_per_cycle
                                                           : parameters_.load_bytes_per_cycle);
  l2_free_ = std::max(l2_free_, now) + l2_cycles;
  transfer.next = std::max(std::max(now, piece.held_until) + port_cycles, l2_free_);
  double latency = l2_latency_;
  if (hbm_cycles > 0) {
    hbm_free_ = std::max(hbm_free_, now) + hbm_cycles;
    transfer.next = std::max(transfer.next, hbm_free_);
    const double loaded = LoadedLatency(hbm_free_, hbm_cycles);
    if (missed > 0 || writes_through) latency = loaded;
  }
  transfer.arrival = std::max(transfer.arrival, transfer.next + latency);
  const auto held = static_cast<uint64_t>(std::max(now, piece.held_until) + latency);
  for (const uint64_t line : taken_) holds_[line] = held << 8 | core;

  if (!stores) traffic_.hit_bytes += piece.sector_bytes - piece.missed_bytes;
  traffic_.missed_bytes += piece.missed_bytes;
  traffic_.hbm_written_bytes += writes_through ? piece.sector_bytes : piece.written_back_bytes;
  traffic_.hbm_cycles += hbm_cycles;
  traffic_.l2_cycles += l2_cycles;
}

}  // namespace ascsim::timing
