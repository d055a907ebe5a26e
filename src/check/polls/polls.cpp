#include "check/polls/polls.h"

namespace ascsim {
namespace {

// A loop may test the value of its turn before.
constexpr uint32_t kTurnsToEnd = 1;
// More looks than a turn of one loop has.
constexpr size_t kMaxRepeated = 1024;

}  // namespace

void Polls::Add(Site site, Address address) {
  lines_.insert(LineOf(address));
  sites_.emplace(site.file, site.line);
}

void Polls::Add(const Polls& other) {
  lines_.insert(other.lines_.begin(), other.lines_.end());
  sites_.insert(other.sites_.begin(), other.sites_.end());
}

bool Polls::Cover(Site site, Address address) const {
  return lines_.count(LineOf(address)) != 0 || sites_.count({site.file, site.line}) != 0;
}

void PollFinder::EndLoop(Repeated& repeated) {
  for (const Read& read : repeated.loop) polls_.Add(read.site, read.address);
  repeated.loop.clear();
}

void PollFinder::NoteOverdue(const Look& look) {
  if (look.overdue) {
    overdue_[look.key] = {{look.site, look.address}, 0};
  } else if (const auto found = overdue_.find(look.key); found != overdue_.end()) {
    if (++found->second.second > kTurnsToEnd) overdue_.erase(found);
  }
}

void PollFinder::NoteRepeated(const Look& look) {
  if (repeated_.size() == kMaxRepeated) {
    for (auto& entry : repeated_) EndLoop(entry.second);
    repeated_.clear();
  }
  Repeated& repeated = repeated_[look.key];
  if (look.turns != repeated.turns + 1) EndLoop(repeated);
  if (look.turns > repeated.arrived_in_turn + kTurnsToEnd) repeated.loop.clear();
  const uint64_t turn_began = std::exchange(repeated.time, ++time_);
  repeated.read = {look.site, look.address};
  repeated.turns = look.turns;
  if (!look.arrived || look.turns < kTurnsBeforeArrival) return;
  repeated.arrived_in_turn = look.turns;
  repeated.loop.clear();
  for (const auto& [key, other] : repeated_) {
    if (other.time > turn_began) repeated.loop.push_back(other.read);
  }
}

const Polls& PollFinder::Finish(bool completed) {
  for (auto& [key, repeated] : repeated_) {
    EndLoop(repeated);
    // A task that hangs was still waiting.
    if (!completed) polls_.Add(repeated.read.site, repeated.read.address);
  }
  for (const auto& [key, overdue] : overdue_) polls_.Add(overdue.first.site, overdue.first.address);
  return polls_;
}

}  // namespace ascsim
