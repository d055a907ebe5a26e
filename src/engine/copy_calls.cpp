// The entry points for copies of one run of bytes. Those between GM and UB have a short way if
// nothing is amiss, which cannot fault.
#include <fmt/core.h>

#include "ascsim/abi/short_calls.h"
#include "engine/on_core.h"

namespace ascsim {
namespace {

[[gnu::always_inline]] inline void Describe(RunForm form, const View& dst, const View& src,
                                            uint64_t bytes, Instruction& copy) {
  const auto alignment = [&](Memory memory) {
    return memory == Memory::kGm ? form.gm_alignment : InfoOf(memory).alignment;
  };
  copy.AddBursts(dst, form.type, Use::kWrite, 1, bytes, bytes, alignment(dst.memory));
  copy.AddBursts(src, form.type, Use::kRead, 1, bytes, bytes, alignment(src.memory));
}

void ReportTruncatedCopy(uint64_t bytes, Pipe pipe, Site site) {
  OnCore([&](Engine& engine) {
    if (!engine.checking()) return;
    engine.Report(Rule::kTruncatedCopy, site, kNoSite, [&](Finding& finding) {
      const uint64_t moved = bytes / kBlockBytes * kBlockBytes;
      finding.message = fmt::format(
          "DataCopy moves {} of {} bytes: it rounds down to whole 32-byte blocks", moved, bytes);
      finding.fix =
          "use DataCopyPad for the tail, or round the count up where the buffers have room";
      finding.places = {
          engine.Here(site, pipe, fmt::format("drops bytes {}..{} of the copy", moved, bytes - 1))};
    });
  });
}

[[gnu::noinline, gnu::hot]] void IssueRunOnAnyCore(RunForm form, const View& dst, const View& src,
                                                   uint64_t bytes, Site site) {
  Instruction copy = BeginCopy(form.op, dst, src, site);
  if ((bytes & form.dropped_bits) != 0) ReportTruncatedCopy(bytes, copy.pipe, site);
  bytes &= ~uint64_t{form.dropped_bits};
  Describe(form, dst, src, bytes, copy);
  if (!IsPlainRun<false>(form, dst, src, bytes) && !IsPlainRun<true>(form, dst, src, bytes))
    return IssueOnAnyCore(copy);
  OnCore([&copy, form](Engine& engine) { engine.IssueRun(form, copy); });
}

template <bool kStores>
[[gnu::noinline, gnu::hot]] void IssueObserved(RunForm form, const View& dst, const View& src,
                                               uint64_t bytes, Site site) {
  const View& gm = kStores ? dst : src;
  Engine* const observed = ObservedCore();
  KnownCalls::Call* const call =
      observed != nullptr &&
              ASCSIM_LIKELY(gm.memory == Memory::kGm &&
                            observed->registers.atomic_mode == AtomicMode::kNone) &&
              IsSound(gm, bytes, form.gm_alignment)
          ? observed->known_calls().Find<kStores>(form, kStores ? src : dst, gm, bytes, site)
          : nullptr;
  if (call == nullptr) return IssueRunOnAnyCore(form, dst, src, bytes, site);
  CatchFaults(
      *observed, [call](Engine & engine)
                     __attribute__((always_inline)) { engine.IssueKnownCopy<kStores>(*call); });
}

}  // namespace

template <bool kStores>
ASCSIM_SHORT_WAY void Engine::IssueKnownCopy(KnownCalls::Call& call) {
  const Instruction& copy = call.instruction;
  const View& dst = copy.operands[0].view;
  const View& src = copy.operands[1].view;
  StepObserved(copy.site);
  const GlobalUse use = NoteGlobalUse(kStores ? dst : src, call.count, kStores, copy.site);
  if (!kStores) lookahead.NoteLoad(src.address, call.count);
  if (checking() && IsAmiss(kStores ? src : dst)) CheckEachTensor(copy, call.footprint);
  visibility().Issue(copy, call.footprint, use, kStores ? Pipe::kMte3 : Pipe::kMte2);
  CopyBytes(dst, dst.address, src.address, call.count);
  if (use.role == Role::kLook) ShowOlderBytes(copy);
}

void Engine::IssueRun(RunForm form, Instruction& copy) {
  if (!parts().Has(Memory::kUb) || registers.atomic_mode != AtomicMode::kNone) return Issue(copy);
  const View& dst = copy.operands[0].view;
  const View& src = copy.operands[1].view;
  const bool stores = dst.memory == Memory::kGm;
  if (observed()) {
    KnownCalls::Call& call = known_calls_.Add(form, copy);
    return stores ? IssueKnownCopy<true>(call) : IssueKnownCopy<false>(call);
  }
  const uint64_t bytes = copy.operands[0].burst_bytes;
  runner.Step(copy.site);
  NoteGlobalUse(stores ? dst : src, bytes, stores, copy.site);
  stores ? forwarder_.Store(dst, src.address, bytes) : forwarder_.Load(dst.address, src, bytes);
}

// These make no call but their last, and so need no frame.
ASCSIM_SHORT_WAY bool Engine::TryLoad(Address to, const View& src, uint64_t bytes, Site site) {
  if (!runner.TryStepWithCopy(LoopDetector::PlaceOf(src), bytes <= kMaxLookBytes, site))
    return false;
  forwarder_.Load(to, src, bytes);
  return true;
}

ASCSIM_SHORT_WAY bool Engine::TryStore(const View& dst, Address from, uint64_t bytes, Site site) {
  if (registers.atomic_mode != AtomicMode::kNone ||
      !runner.TryStepWithCopy(LoopDetector::PlaceOf(dst), false, site))
    return false;
  forwarder_.Store(dst, from, bytes);
  return true;
}

void IssueLoad(RunForm form, const View& dst, const View& src, uint64_t bytes, Site site) {
  Engine* const plain = PlainCore();
  if (plain == nullptr) return IssueObserved<false>(form, dst, src, bytes, site);
  if (!IsPlainRun<false>(form, dst, src, bytes) || !plain->TryLoad(dst.address, src, bytes, site))
    IssueRunOnAnyCore(form, dst, src, bytes, site);
}

void IssueStore(RunForm form, const View& dst, const View& src, uint64_t bytes, Site site) {
  Engine* const plain = PlainCore();
  if (plain == nullptr) return IssueObserved<true>(form, dst, src, bytes, site);
  if (!IsPlainRun<true>(form, dst, src, bytes) || !plain->TryStore(dst, src.address, bytes, site))
    IssueRunOnAnyCore(form, dst, src, bytes, site);
}

}  // namespace ascsim
