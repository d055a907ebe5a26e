#include "machine/visibility/flag_reader.h"

namespace ascsim {
namespace {

// A loop that does other work between its looks must end too.
constexpr uint32_t kMaxMisses = 64;

}  // namespace

void FlagReader::Scan(Address address, const FlagBoard::Line& line, uint64_t bytes,
                      const PipeOrder& order, Pipe pipe) {
  uint64_t summed = 0;  // Bytes in which the read sees an atomic, and so all that came before it.
  for (auto store = line.stores.rbegin(); bytes != 0 && store != line.stores.rend(); ++store) {
    const uint64_t stored = store->older.mask & bytes;
    if (stored == 0) continue;
    const bool own = store->task == task_;
    const bool known =
        (own && (store->pipe == Pipe::kS || order.Before(pipe)[store->pipe] >= store->sequence)) ||
        order.remote().KnowsFlag(store->task, store->first_line, store->pipe, store->sequence);
    if (!known && !own && (stored & summed) == 0) {
      withheld_.push_back({address, stored, &*store});
      continue;
    }
    if (!known) arriving_.push_back(&*store);
    if (store->atomic) {
      summed |= stored;
    } else {
      bytes &= ~stored;
    }
  }
  if ((bytes & line.settled_bytes) == 0) return;
  for (const RemoteClock& part : line.settled) settled_ = settled_.Joined(part);
}

void FlagReader::Weigh(const std::vector<Span>& spans, const PipeOrder& order, Pipe pipe,
                       uint64_t due, Look& look) {
  const auto& lines = board_.lines();
  for (const Span& span : spans) {
    span.ForEachRun([&](Address begin, Address end) {
      for (auto line = lines.lower_bound(LineOf(begin)); line != lines.end() && line->first < end;
           ++line) {
        Scan(line->first, line->second, LineMask(line->first, begin, end), order, pipe);
      }
    });
  }
  if (withheld_.empty()) return;
  std::sort(withheld_.begin(), withheld_.end(),
            [](const Unseen& a, const Unseen& b) { return a.store->serial > b.store->serial; });
  size_t kept = withheld_.size();
  const std::pair site(look.site.file, look.site.line);
  if (look.turns >= kTurnsBeforeFirstArrival) waited_.insert(site);
  if (look.turns >= kTurnsBeforeArrival && waited_.count(site) != 0) {
    kept /= 2;
  } else if (++misses_[look.key] > kMaxMisses) {
    kept = 0;
    look.overdue = true;
  }
  while (kept != 0 && withheld_[kept - 1].store->serial <= due) --kept;
  look.arrived = kept < withheld_.size();
  look.withheld = kept != 0;
  if (look.arrived) misses_.erase(look.key);
  for (; withheld_.size() > kept; withheld_.pop_back()) arriving_.push_back(withheld_.back().store);
}

void FlagReader::ListWithheld(std::vector<OlderByte>& older) const {
  for (const Unseen& unseen : withheld_) {
    ForEachByte(unseen.bytes, [&](int byte) {
      older.push_back({unseen.line + byte, unseen.store->older.values[byte]});
    });
  }
}

}  // namespace ascsim
