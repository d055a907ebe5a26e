// Follows unwritten data through one task, lane by lane. Computing on it is normal; it is an error
// only once it decides something.
#pragma once

#include <vector>

#include "check/unwritten/taint_view.h"
#include "machine/core.h"
#include "machine/visibility/lines.h"

namespace ascsim {

class TaintTracker {
 public:
  TaintTracker(const Core& core, GlobalTaint& global) : core_(core), global_(global) {}

  // True if it touches only written data. It then does so again while generation() stays the same,
  // as long as IsClean is true of any GM that it uses.
  bool OnInstruction(const Instruction& instruction, const Footprint& footprint);
  uint64_t generation() const { return marks_; }
  bool IsClean(const View& gm, const Span& span) { return global_.IsClean(gm, span); }
  void OnScalar(const ScalarAccess& access) {
    if (access.view.memory != Memory::kGm || !access.cached) return FollowScalar(access);
    if (Writes(access.use))
      return global_.NoteCachedStore(access.view.lease, access.view.address, access.bytes);
    if (!global_.IsClean(access.view, access.bytes)) FollowScalar(access);
  }
  // The bytes of a cache line that can be read with no finding. 0 unless the access's are among
  // them.
  uint64_t CleanBytesAround(Address line, const ScalarAccess& access) {
    if (!global_.IsClean(access.view, access.bytes)) return 0;
    const auto [begin, end] = global_.LastCleanBytes(access.view.lease);
    return LineMask(line, begin, end);
  }
  void OnCachedStores(uint32_t allocation, Address line, uint64_t bytes) {
    ForEachRunOf(line, bytes, [&](Address begin, uint64_t count) {
      global_.NoteCachedStore(allocation, begin, count);
    });
  }
  // Other tasks, or the host, are about to see the task's scalar stores.
  void Publish() { global_.ApplyStores(); }

 private:
  struct Result {
    uint8_t operand;
    TaintedRange range;
  };

  struct Scratch {
    Site site;
    const char* call;
    Address begin;
    Address end;
  };

  // False if the instruction may read, overwrite or make unwritten data.
  bool IsAllWritten(const Instruction& instruction, const Footprint& footprint);
  void FollowInstruction(const Instruction& instruction, const Footprint& footprint);
  void NoteCleanReduction(const Instruction& instruction);
  void FollowScalar(const ScalarAccess& access);
  // A local memory starts unwritten.
  void BeginToUse(Memory memory);
  // For bits of a local memory.
  bool IsWritten(uint64_t begin, uint64_t end);
  void NoteScratch(const Instruction& instruction, const Span& span);
  void Find(const View& view, uint64_t begin, uint64_t end);
  bool ReadsTaint(const Instruction& instruction, const Footprint& footprint);
  // Lanes `first` up to `last` of the flow's destination get the taint.
  void AddResult(const Flow& flow, uint64_t first, uint64_t last, const Taint& taint);
  void Follow(const Instruction& instruction, const Flow& flow);
  bool HasReducedRealRows(Site site) const;
  void FollowGroups(const Instruction& instruction);
  Taint InMask(const Taint& taint);
  void Clear(const View& view, const Span& span);
  void Mark(const View& view, const TaintedRange& range);
  // The range's taint, or this call as its first reader.
  Taint Attribute(const TaintedRange& range, const View& view, Site site, Pipe pipe);
  void Report(const TaintedRange& range, const View& view, Site site, Pipe pipe, const char* call);

  const Core& core_;
  TaintView global_;
  TaintMap local_;                           // Every memory but GM.
  std::pair<uint64_t, uint64_t> written_{};  // The last gap that was found in it.
  uint64_t marks_ = 0;                       // How often it has gained taint.
  uint32_t memories_in_use_ = 1U << IndexOf(Memory::kGm) | 1U << IndexOf(Memory::kRegister);
  std::vector<std::pair<Site, Taint>> first_reads_;
  std::vector<std::pair<Taint, Taint>> in_masks_;
  std::vector<Site> clean_reductions_;
  std::vector<Scratch> scratches_;  // The last of each call, latest last.
  Taint source_taint_;              // Of the Flow::Kind::kSource flows since the last kDependent.
  // Kept between calls for their capacity.
  std::vector<TaintedRange> found_;
  std::vector<Flow> flows_;
  std::vector<Result> results_;
};

}  // namespace ascsim
