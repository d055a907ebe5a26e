#include "machine/core.h"

#include <fmt/core.h>

#include <atomic>
#include <cfenv>
#include <cstring>
#include <string_view>

#include "machine/memory/validate.h"

namespace ascsim {

ASCSIM_THREAD_LOCAL CoreState core_state;
ASCSIM_EXPORT ASCSIM_THREAD_LOCAL int64_t builtin_block_idx __asm__("ascsim_block_idx");
ASCSIM_EXPORT ASCSIM_THREAD_LOCAL int64_t builtin_block_num __asm__("ascsim_block_num");
ASCSIM_THREAD_LOCAL Core* Core::current_;

namespace {

constexpr size_t kRememberedPolls = 256;
constexpr int kFirstSystemEventId = 6;

// At a multiple of 4 GiB, the low word of a UB pointer is its offset, as kernels assume.
Address NextUbAddress() {
  static std::atomic<Address> next{Address{0x5000} << 32};
  return next += Address{1} << 32;
}

void Enter(const CoreState& state) {
  core_state = state;
  builtin_block_idx = state.block_index >> (state.sub_block_count - 1);
  builtin_block_num = state.block_count;
}

// The host may flush subnormals or round differently; the chip does neither.
class DefaultFloatingPoint {
 public:
#ifdef __x86_64__
  // A fiber has its own copy of this register, and <cfenv> would cost a tenth of a small launch.
  DefaultFloatingPoint() { __builtin_ia32_ldmxcsr(0x1F80); }
#else
  DefaultFloatingPoint() {
    std::fegetenv(&host_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&host_); }

 private:
  std::fenv_t host_{};
#endif
};

bool SameLine(Site a, Site b) {
  return a.line == b.line && (a.file == b.file || std::strcmp(a.file, b.file) == 0);
}

}  // namespace

std::string EventName(Route route) {
  return fmt::format("{}_{}", NameOf(route.from), NameOf(route.to));
}

Core::Core(uint32_t ub_bytes) : ub_bytes_(ub_bytes), ub_(ub_bytes, NextUbAddress()) {}
Core::~Core() = default;

View Core::LocalView(uint64_t offset, uint64_t bytes) {
  if (offset + bytes > ub_prepared_) {
    std::memset(Pointer(ub_begin() + ub_prepared_), kUnwrittenByte, offset + bytes - ub_prepared_);
    ub_prepared_ = offset + bytes;
  }
  const Address begin = ub_begin() + offset;
  return {begin, begin, begin + bytes, 0, Memory::kUb, false, false};
}

View Core::RegisterView(uint32_t offset, uint32_t bytes) {
  const Address begin = AddressOf(register_file_) + offset;
  return {begin, begin, begin + bytes, 0, Memory::kRegister, false, false};
}

std::string Core::Describe(const View& view, Address first, uint64_t bytes) const {
  if (view.memory == Memory::kUb) return buffers.Describe(first, bytes);
  if (view.memory == Memory::kRegister) return "a register of the vector unit";
  const Allocation* allocation = launch_->memory.Find(view.begin);
  return allocation != nullptr ? allocation->Describe(first, bytes)
                               : fmt::format("{} bytes outside every allocation", bytes);
}

void Core::NotifySync(const SyncEvent& event) {
  Notify([&](BlockObserver& observer) { observer.OnSync(event); });
}

void Core::Set(Route route, int id, bool from_queue, Site site) {
  Flags::Flag& flag = flags.At(route, id);
  if (flag.raised != 0) ReportSetTwice(route, id, site);
  if (id >= kFirstSystemEventId) WarnOfSystemId(route, id, site);
  flags.Raise(flag, from_queue, site);
  NotifySync({SyncEvent::Kind::kSet, route, id, site, {}, from_queue});
}

void Core::Wait(Route route, int id, bool from_queue, Site site) {
  Flags::Flag& flag = flags.At(route, id);
  if (flag.raised == 0) FailWait(route, id, from_queue, site);
  flags.Lower(flag, site);
  NotifySync({SyncEvent::Kind::kWait, route, id, site, {}, from_queue});
}

void Core::WarnOfSystemId(Route route, int id, Site site) {
  const bool handed_out = flags.IsReserved(route, id) || flags.LowestFreeId(route) == id;
  if (!checking_ || handed_out || !launch_->kernel.auto_sync) return;
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message = fmt::format("event id {} is kept for the compiler's own flags", id);
    finding.fix = "use an id from 0 to 5, or take one from AllocEventID";
    finding.places = {Here(site, route.from, "sets it")};
  });
}

void Core::ReportSetTwice(Route route, int id, Site site) {
  if (!checking_) return;
  const Flags::Flag& flag = flags.At(route, id);
  Report(Rule::kEventMismatch, site, flag.set_at, [&](Finding& finding) {
    finding.message =
        fmt::format("flag {} {} is set twice with no wait between", EventName(route), id);
    finding.fix = flag.from_queue
                      ? "a queue holds this id: take ids from FetchEventID or AllocEventID"
                      : "wait for the first set, or use another id; note that "
                        "FetchEventID gives the same id until it is reserved";
    finding.places = {Here(site, route.from, "sets it again"),
                      Here(flag.set_at, route.from, "sets it")};
  });
}

void Core::FailWait(Route route, int id, bool from_queue, Site site) {
  const std::string name = EventName(route);
  if (from_queue) {
    throw Fault{
        {Rule::kDeadlock,
         fmt::format("a queue waits forever: a WaitFlag has taken its flag {} {}", name, id),
         "give that WaitFlag a SetFlag of its own, with an id from FetchEventID",
         {Here(site, route.to, "waits"),
          Here(flags.At(route, id).set_at, route.to, "takes the flag")}}};
  }
  throw Fault{
      {Rule::kDeadlock,
       fmt::format("the wait for flag {} {} never ends: nothing has set it", name, id),
       fmt::format("add SetFlag<HardEvent::{}>({}) before it; a loop that waits first needs "
                   "a set ahead of the loop",
                   name, id),
       {Here(site, route.to, "waits")}}};
}

uint32_t Core::Signal(Channel channel, Pipe pipe, Site site) {
  if (pipe == Pipe::kAll) Drain(pipe, site);
  request_.signalled = &channel;
  InOrder([&] { NotifySync({SyncEvent::Kind::kSignal, {pipe, pipe}, 0, site, channel}); });
  return request_.signals;
}

void Core::Await(Channel channel, uint32_t signals, const char* what, Site site) {
  request_.awaited = &channel;
  request_.signals = signals;
  request_.what = what;
  request_.site = site;
  Pause();
  NotifySync({SyncEvent::Kind::kAwait,
              {Pipe::kS, Pipe::kS},
              static_cast<int32_t>(signals),
              site,
              channel});
}

bool Core::NotePoll(Address address, uint64_t bytes, PollWeight weight, Site site) {
  const uint64_t seen = std::hash<std::string_view>()({Pointer<char>(address), bytes}) ^ address;
  request_.site = site;
  request_.poll_weight = weight;
  return !Remember(seen);
}

bool Core::Remember(uint64_t hash) {
  if (std::find(polls_.begin(), polls_.end(), hash) != polls_.end()) return false;
  if (polls_.size() == kRememberedPolls) polls_.clear();
  polls_.push_back(hash);
  NoteProgress();
  return true;
}

Finding* Core::Tally(Rule rule, Site site, Site other) {
  for (const Tallied& known : tallied_) {
    if (known.rule == rule && SameLine(known.site, site) && SameLine(known.other, other)) {
      ++findings_[known.index].count;
      return nullptr;
    }
  }
  tallied_.push_back({rule, site, other, findings_.size()});
  Record({rule, "", "", {}});
  return &findings_.back();
}

void Core::Record(Finding finding) {
  finding.moment = moment_;
  findings_.push_back(std::move(finding));
}

void Core::ReportRange(const char* name, int64_t value, int64_t low, int64_t high, Site site) {
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.message =
        fmt::format("{} is {}, outside its range of {} to {}", name, value, low, high);
    finding.fix = "pass a value in that range; work that is too large takes several calls";
    finding.places = {Here(site, Pipe::kS, "")};
  });
}

void Core::ReportParameter(const char* message, Site site) {
  Report(Rule::kBadParameter, site, kNoSite, [&](Finding& finding) {
    finding.message = message;
    finding.places = {Here(site, Pipe::kS, "")};
  });
}

void Core::Abandon() { _longjmp(exit_, 1); }

void Core::Abandon(const Trap& trap) {
  trap_ = trap;
  Abandon();
}

void Core::Start(const Launch& launch, uint32_t index) {
  launch_ = &launch;
  index_ = index;
  checking_ = launch.checking;
  event_ids_ = launch.chip.architecture->event_ids;
  moment_ = {};
  request_ = {};
  faulted_ = false;
  tallied_.clear();
  state_ = {0,   launch.blocks,     0,     static_cast<int32_t>(launch.SubBlocks()),
            0,   CoreKind::kVector, false, checking_,
            true};
  fiber_.Prepare([](void* core) { static_cast<Core*>(core)->RunBlocks(); }, this);
}

bool Core::Resume() {
  current_ = this;
  Enter(state_);
  const bool paused = fiber_.Resume();
  current_ = nullptr;
  core_state = {};
  return paused;
}

void Core::Pause() {
  Publish();
  state_.read_budget = core_state.read_budget;
  fiber_.Pause();
  if (request_.cancelled) Abandon();
}

void Core::RunBlocks() {
  [[maybe_unused]] const DefaultFloatingPoint floating_point;
  for (uint32_t block = index_; block < launch_->VectorBlocks() && !faulted_;
       block += launch_->Cores()) {
    moment_.block = static_cast<int32_t>(block);
    state_.block_index = block;
    state_.sub_block_index = static_cast<int32_t>(block & (launch_->SubBlocks() - 1));
    Enter(state_);
    registers = {};
    ub_prepared_ = 0;
    std::memset(register_file_, kUnwrittenByte, sizeof(register_file_));
    for (Observer* observer : launch_->observers) observers_.push_back(observer->Watch(*this));
    BeginBlock();
    faulted_ = !RunBody();
    FinishBlock(!faulted_);
  }
}

bool Core::RunBody() {
  if (_setjmp(exit_) != 0) {
    fiber_.ForgetFrames();
    return false;
  }
  launch_->body.run[IndexOf(state_.kind)](launch_->body.closure);
  return true;
}

void Core::FinishBlock(bool completed) {
  CountStep();
  if (trap_.signal != 0) Record(ExplainTrap(*this, trap_, fiber_.IsStackGuard(trap_.address)));
  trap_ = {};
  try {
    if (completed) buffers.Finish(launch_->kernel.site);
  } catch (Fault& fault) {
    Record(std::move(fault.finding));
  }
  buffers.Clear();
  flags.Clear([&](Route route, int id, const Flags::Flag& flag) {
    if (!completed || !checking_) return;
    Report(Rule::kEventMismatch, flag.set_at, kNoSite, [&](Finding& finding) {
      finding.message = fmt::format(
          "flag {} {} is still set when the kernel ends, and would "
          "disturb the next one",
          EventName(route), id);
      finding.fix =
          fmt::format("add WaitFlag<HardEvent::{}>({}) after the last set", EventName(route), id);
      finding.places = {Here(flag.set_at, route.from, "sets it")};
    });
  });
  EndBlock();
  Notify([&](BlockObserver& observer) { observer.OnEnd(completed); });
  observers_.clear();
  rounds_.clear();
  polls_.clear();
  NoteProgress();
  if (!output.empty()) printed_.push_back({block(), std::exchange(output, {})});
}

}  // namespace ascsim
