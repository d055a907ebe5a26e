#include "machine/schedule/channels.h"

#include <fmt/core.h>

#include "machine/core.h"
#include "machine/schedule/shared_state.h"

namespace ascsim {
namespace {

class EnoughSignals final : public Condition {
 public:
  EnoughSignals(const ChannelSignals& signals, Channel channel, uint32_t needed, const char* call)
      : signals_(signals), channel_(channel), needed_(needed), call_(call) {}

  bool Holds() const override { return Count() >= needed_; }
  const char* Call() const override { return call_; }
  std::string Describe() const override {
    return fmt::format("waits in {}, which {} of {} cores have reached", call_, Count(), needed_);
  }

 private:
  uint32_t Count() const {
    const auto found = signals_.find(channel_);
    return found != signals_.end() ? found->second : 0;
  }

  const ChannelSignals& signals_;
  Channel channel_;
  uint32_t needed_;
  const char* call_;
};

}  // namespace

uint32_t SignalInOrder(Core& core, Channel channel, Pipe pipe, Site site) {
  core.Announce({SyncEvent::Kind::kSignal, {pipe, pipe}, 0, site, channel});
  core.runner.NoteProgress();
  core.runner.loops.NoteOther(channel.index);
  return core.shared().signals[channel]++;
}

uint32_t Signal(Core& core, Channel channel, Pipe pipe, Site site) {
  core.Step(site);
  if (pipe == Pipe::kAll) core.Drain(pipe, site);
  uint32_t earlier = 0;
  core.runner.InOrder([&] { earlier = SignalInOrder(core, channel, pipe, site); });
  return earlier;
}

void Await(Core& core, Channel channel, uint32_t signals, const char* what, Site site) {
  core.Step(site);
  core.runner.WaitUntil(EnoughSignals(core.shared().signals, channel, signals, what));
  core.runner.NoteProgress();
  core.Announce({SyncEvent::Kind::kAwait,
                 {Pipe::kS, Pipe::kS},
                 static_cast<int32_t>(signals),
                 site,
                 channel});
}

}  // namespace ascsim
