// Counters that cores signal and await. Every barrier and flag of the API is made of these.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "ascsim/abi/core.h"

namespace ascsim {

class Core;

inline bool operator<(const Channel& a, const Channel& b) {
  return std::tie(a.scope, a.index) < std::tie(b.scope, b.index);
}

// Keeps the channels of one scope apart.
enum class Topic : uint8_t {
  kMeeting,
  kMeetingOfBothKinds,
  kPostTicket,
  kTakeTicket,
  kPosted,
  kTaken,
  kTurnsPrepared,
  kTurnsAwaited,
  kTurnPassed,
  kArrived,
  kGroupAwaited,
  kCoreFlag,
  kRequest,
  kReply,
};

// `subject` has 24 bits.
inline Channel ChannelOf(Address scope, Topic topic, uint64_t subject = 0, uint32_t round = 0) {
  return {scope, uint64_t{static_cast<uint8_t>(topic)} << 56 | subject << 32 | round};
}

using ChannelSignals = std::map<Channel, uint32_t>;

// Numbers one task's visits to each channel.
class ChannelRounds {
 public:
  uint32_t Next(Channel channel) { return visits_[channel]++; }
  void Clear() { visits_.clear(); }

 private:
  std::map<Channel, uint32_t> visits_;
};

// These are as in ascsim/abi/core.h.
uint32_t Signal(Core& core, Channel channel, Pipe pipe, Site site);
void Await(Core& core, Channel channel, uint32_t signals, const char* what, Site site);

// Signal's own part, for a caller that is in Runner::InOrder already.
uint32_t SignalInOrder(Core& core, Channel channel, Pipe pipe, Site site);

}  // namespace ascsim
