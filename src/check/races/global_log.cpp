#include "check/races/global_log.h"

#include <map>

namespace ascsim {
namespace {

// A loop interleaves the accesses of a few tensors.
constexpr size_t kLookBack = 8;

// Extends one of the last entries instead of adding one, if `access` continues it.
template <typename Same>
bool Extend(std::vector<GlobalAccess>& log, const GlobalAccess& access, Same same) {
  for (size_t back = 1; back <= std::min(kLookBack, log.size()); ++back) {
    GlobalAccess& entry = log[log.size() - back];
    if (entry.span.address + entry.span.bytes == access.span.address && entry.span.count == 1 &&
        access.span.count == 1 && entry.work.site.line == access.work.site.line &&
        entry.work.site.file == access.work.site.file && entry.work.use == access.work.use &&
        entry.kind == access.kind && entry.clears == access.clears &&
        entry.message == access.message && entry.remote.IsSame(access.remote) && same(entry)) {
      entry.span.bytes += access.span.bytes;
      return true;
    }
  }
  return false;
}

}  // namespace

void GlobalLog::Add(GlobalAccess access) {
  // The turns of a polling loop are one long read.
  const bool looks = access.kind == GlobalAccess::Kind::kMessage && !Writes(access.work.use);
  for (size_t back = 1; looks && back <= std::min(kLookBack, accesses_.size()); ++back) {
    GlobalAccess& entry = accesses_[accesses_.size() - back];
    if (Writes(entry.work.use)) break;
    if (entry.span.address == access.span.address && entry.span.Extent() == access.span.Extent() &&
        entry.work.site.line == access.work.site.line && entry.work.pipe == access.work.pipe &&
        entry.remote.IsSame(access.remote)) {
      entry.work.sequence = access.work.sequence;
      return;
    }
  }
  const auto same_time = [&](const GlobalAccess& entry) {
    return entry.work.pipe == Pipe::kS && entry.work.sequence == access.work.sequence &&
           entry.before.done == access.before.done;
  };
  if (access.work.pipe != Pipe::kS || !Extend(accesses_, access, same_time))
    accesses_.push_back(std::move(access));
}

void GlobalLog::CheckPipes(Core& core, const MessageBoard& board) const {
  const auto matters = [&](const GlobalAccess& access) {
    return access.work.pipe != Pipe::kS || !core.launch().kernel.auto_sync;
  };
  // Most allocations are only read, or walked through once, and need no shadow.
  struct Usage {
    Address reached = 0;
    bool written = false;
    bool revisited = false;
  };
  std::map<uint32_t, Usage> usages;
  for (const GlobalAccess& access : accesses_) {
    if (!matters(access)) continue;
    Usage& usage = usages[access.allocation];
    usage.written = usage.written || Writes(access.work.use);
    usage.revisited = usage.revisited || access.span.address < usage.reached;
    usage.reached = access.span.address + access.span.Extent();
  }
  PipeShadow shadow(core, Memory::kGm);
  for (const GlobalAccess& access : accesses_) {
    const Usage& usage = usages[access.allocation];
    if (!matters(access) || !usage.written || !usage.revisited) continue;
    PipeAccess work = access.work;
    work.flag = access.SendsFlag() || access.Polls(board);
    access.span.ForEachRun([&](Address begin, Address end) {
      shadow.Check(begin, end, work, access.before, access.moment);
      shadow.Record(begin, end, work);
    });
  }
}

std::vector<GlobalAccess> GlobalLog::Finish(Core& core, const MessageBoard& board) {
  CheckPipes(core, board);
  std::vector<GlobalAccess> compact;
  // No other block can learn of work in the last phase, so when within it is of no interest.
  const auto in_last_phase = [&](const GlobalAccess& entry) {
    return entry.moment.phase == core.moment().phase;
  };
  for (GlobalAccess& access : accesses_) {
    if (!Extend(compact, access, in_last_phase)) compact.push_back(std::move(access));
  }
  return compact;
}

}  // namespace ascsim
