#include "check/races/global_tracker.h"

#include <iterator>

namespace ascsim {

using Kind = GlobalAccess::Kind;

GlobalTracker::GlobalTracker(Core& core, PipeOrder& order, LaunchTraffic& traffic)
    : core_(core), order_(order), traffic_(traffic) {
  const std::lock_guard lock(traffic_.mutex);
  traffic_.running.push_back(this);
}

void GlobalTracker::Log(const Span& span, uint32_t allocation, const PipeAccess& work, Kind kind,
                        uint32_t message, const Line* line, bool clears) {
  log_.Add({span, work, kind, clears, allocation, message, core_.moment(),
            line != nullptr ? line->before : order_.Before(work.pipe),
            line != nullptr ? line->remote : order_.remote()});
}

void GlobalTracker::Post(Address line, const Overwritten& bytes, const PipeAccess& work,
                         Address start) {
  // A copy may overtake the earlier ones on its pipe; a scalar store may not.
  const bool scalar = work.pipe == Pipe::kS;
  PipeClock complete = scalar ? order_.After(Pipe::kS) : order_.Before(work.pipe);
  if (complete[work.pipe] + 1 == work.sequence) complete[work.pipe] = work.sequence;
  RemoteClock clock = order_.remote().Joined({core_.block(), complete});
  const int64_t sender = SenderOf(core_.block(), start);
  if (!scalar) {
    PipeClock sent;
    sent[kMessages] = messages_;
    clock = clock.Joined({sender, sent});
  }
  traffic_.board.Post(line, {bytes, core_.block(), work, sender, messages_, clock});
}

void GlobalTracker::Look(Address begin, Address end, Site site, Pipe pipe, bool trusted) {
  // What another core has stored but not flushed is not in GM yet.
  for (const GlobalTracker* other : traffic_.running) {
    if (other == this) continue;
    for (auto line = other->cache_.lower_bound(LineOf(begin));
         line != other->cache_.end() && line->first < end; ++line) {
      ShowOlder(core_, line->first, line->second.dirty, LineMask(line->first, begin, end));
    }
  }
  traffic_.board.Look(core_, begin, end, site, pipe, trusted, reader_, order_);
}

void GlobalTracker::Bypass(const Span& span, const View& view, const PipeAccess& work, bool ordered,
                           bool clears) {
  const bool writes = Writes(work.use);
  const bool message = ordered && (!writes || span.count * span.bytes <= kLineBytes);
  if (!message || writes) ++reader_.work;
  if (message && writes) ++messages_;
  for (uint32_t run = 0; (message || !cache_.empty()) && run < span.count; ++run) {
    const Address begin = span.address + run * span.stride;
    const Address end = begin + span.bytes;
    CheckAgainstCache(begin, end, work);
    if (message && !writes) Look(begin, end, work.site, work.pipe, false);
    for (Address line = LineOf(begin); message && writes && line < end; line += kLineBytes) {
      Overwritten bytes;
      bytes.Add(line, LineMask(line, begin, end));
      Post(line, bytes, work, span.address);
    }
  }
  Log(span, view.lease, work, message ? Kind::kMessage : Kind::kPlain,
      message && writes ? messages_ : 0, nullptr, clears);
}

void GlobalTracker::OnUncached(const ScalarAccess& access) {
  Bypass({access.view.address, access.bytes, 0, 1, 0}, access.view,
         {access.site, order_.Issue(Pipe::kS), Pipe::kS, access.use}, true, false);
}

void GlobalTracker::Signal(Channel channel, Pipe pipe) {
  const PipeClock completed = order_.After(pipe);
  RemoteClock& clock = traffic_.channels[channel];
  clock = clock.Joined(order_.remote()).Joined({core_.block(), completed});
  ++reader_.work;
}

void GlobalTracker::Await(Channel channel) {
  const auto found = traffic_.channels.find(channel);
  if (found != traffic_.channels.end()) order_.Receive(found->second, core_.block());
  ++reader_.work;
}

void GlobalTracker::End(bool completed) {
  if (completed) FlushAtEnd();
  std::vector<GlobalAccess> accesses = log_.Finish(core_, traffic_.board);
  const std::lock_guard lock(traffic_.mutex);
  traffic_.running.erase(std::find(traffic_.running.begin(), traffic_.running.end(), this));
  std::move(accesses.begin(), accesses.end(), std::back_inserter(traffic_.accesses));
}

}  // namespace ascsim
