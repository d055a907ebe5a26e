#include "check/unwritten/taint_tracker.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

std::string Describe(const Core& core, const View& view, const TaintedRange& range) {
  return core.Describe(view, range.begin / 8, (range.end + 7) / 8 - range.begin / 8);
}

// A copy of a struct also reads the gaps between its members. Each is shorter than the largest
// alignment and follows a member. No number is wider than that, or has a gap inside it.
bool IsStructWithPadding(const ScalarAccess& access, const std::vector<TaintedRange>& unwritten) {
  constexpr uint64_t kWidestNumber = sizeof(uint64_t);
  const Address begin = access.view.address;
  return std::all_of(unwritten.begin(), unwritten.end(), [&](const TaintedRange& gap) {
    return gap.begin > begin * 8 && gap.end - gap.begin < kWidestNumber * 8 && !gap.taint &&
           (access.bytes > kWidestNumber || gap.end < (begin + access.bytes) * 8);
  });
}

}  // namespace

inline void TaintTracker::BeginToUse(Memory memory) {
  if ((memories_in_use_ >> IndexOf(memory) & 1) != 0) return;
  memories_in_use_ |= 1U << IndexOf(memory);
  const Address begin = core_.memories.Begin(memory);
  written_ = {};
  local_.Assign(begin * 8, (begin + core_.memories.Bytes(memory)) * 8, nullptr);
}

inline bool TaintTracker::IsWritten(uint64_t begin, uint64_t end) {
  if (begin < written_.first || end > written_.second) written_ = local_.GapAround(begin);
  return end <= written_.second;
}

void TaintTracker::NoteScratch(const Instruction& instruction, const Span& span) {
  const Site site = instruction.site;
  const auto known = std::find_if(scratches_.begin(), scratches_.end(), [&](const Scratch& each) {
    return each.site.line == site.line && each.site.file == site.file;
  });
  if (known != scratches_.end()) scratches_.erase(known);
  scratches_.push_back({site, instruction.Name(), span.address, span.address + span.Extent()});
}

void TaintTracker::Find(const View& view, uint64_t begin, uint64_t end) {
  found_.clear();
  if (view.memory == Memory::kGm) return global_.shared().Find(view.lease, begin, end, found_);
  if (IsWritten(begin, end)) return;
  local_.ForEach(begin, end, [&](uint64_t first, uint64_t last, const Taint& taint) {
    // Stores through raw pointers are not seen, but they show in the data.
    if (!core_.memories.has_raw_pointers() ||
        IsFilledWith(first, last, LocalMemories::kUnwrittenByte))
      found_.push_back({first, last, taint});
  });
}

void TaintTracker::Clear(const View& view, const Span& span) {
  if (view.memory == Memory::kGm) return global_.shared().Clear(view.lease, span);
  if (!local_.Overlaps(span.address * 8, (span.address + span.Extent()) * 8)) return;
  span.ForEachRun([&](Address begin, Address end) { local_.Erase(begin * 8, end * 8); });
}

void TaintTracker::Mark(const View& view, const TaintedRange& range) {
  if (view.memory == Memory::kGm) return global_.shared().Mark(view.lease, range);
  written_ = {};
  ++marks_;
  local_.AssignJoined(range.begin, range.end, range.taint);
}

Taint TaintTracker::Attribute(const TaintedRange& range, const View& view, Site site, Pipe pipe) {
  if (range.taint) return range.taint;
  const uint32_t allocation = view.memory == Memory::kGm ? view.lease : 0;
  for (const auto& [known, taint] : first_reads_) {
    if (known.line == site.line && known.file == site.file && taint->allocation == allocation)
      return taint;
  }
  const Place place = core_.Here(site, pipe, "reads unwritten " + Describe(core_, view, range));
  const bool past_the_end =
      allocation != 0 &&
      range.begin / 8 >= view.begin + core_.launch().memory.Find(view.begin)->requested_bytes;
  FirstRead first_read{place, core_.launch().kernel.name, allocation, past_the_end, {}};
  for (const Scratch& scratch : scratches_) {
    if (range.begin / 8 < scratch.begin || range.begin / 8 >= scratch.end) continue;
    first_read.spoiled_by = core_.Here(
        scratch.site, Pipe::kV, fmt::format("{} uses those bytes as scratch space", scratch.call));
  }
  return first_reads_.emplace_back(site, std::make_shared<FirstRead>(first_read)).second;
}

void TaintTracker::Report(const TaintedRange& range, const View& view, Site site, Pipe pipe,
                          const char* call) {
  // Once a tensor has run over its buffer, it holds whatever lies there.
  if (core_.memories.overrun) return;
  const Taint taint = Attribute(range, view, site, pipe);
  core_.Report(Rule::kUninitializedRead, site, {"", taint->place.line}, [&](Finding& finding) {
    finding.message = fmt::format("data that was never written reaches {}", call);
    finding.fix =
        "initialise it first, with Duplicate in UB or aclrtMemset in GM, or leave the padding out "
        "of the count";
    if (taint->past_the_end) {
      finding.fix =
          "it comes from past the end of the allocation: check the loop's bound or the tail's "
          "count";
    }
    finding.places = {taint->place};
    if (range.taint)
      finding.places.push_back(
          core_.Here(site, pipe, "depends on it, in " + Describe(core_, view, range)));
    if (taint->spoiled_by) {
      finding.places.push_back(*taint->spoiled_by);
      finding.fix = kFixForSpoiledData;
    }
    finding.allocation = taint->allocation;
  });
}

bool TaintTracker::ReadsTaint(const Instruction& instruction, const Footprint& footprint) {
  return std::any_of(footprint.spans.begin(), footprint.spans.end(), [&](const Span& span) {
    const Operand& operand = instruction.operands[span.operand];
    if (!Reads(operand.use)) return false;
    const uint64_t begin = span.address * 8;
    const uint64_t end = begin + span.Extent() * 8;
    if (operand.view.memory != Memory::kGm) return local_.Overlaps(begin, end);
    return global_.shared().MayHaveTaint(operand.view.lease, begin, end);
  });
}

void TaintTracker::AddResult(const Flow& flow, uint64_t first, uint64_t last, const Taint& taint) {
  const uint64_t pitch = flow.dst_pitch != 0 ? flow.dst_pitch : flow.dst_bits;
  const uint64_t together = pitch == flow.dst_bits ? last - first : 1;
  for (uint64_t lane = first; lane < last; lane += together) {
    const uint64_t begin = flow.dst + lane * pitch;
    results_.push_back({flow.dst_operand, {begin, begin + together * flow.dst_bits, taint}});
  }
}

void TaintTracker::Follow(const Instruction& instruction, const Flow& flow) {
  if (flow.lanes == 0) return;
  if (flow.kind == Flow::Kind::kArbitrary) {
    return results_.push_back(
        {flow.dst_operand, {flow.dst, flow.dst + flow.lanes * flow.dst_bits, nullptr}});
  }
  if (flow.kind == Flow::Kind::kDependent) {
    if (source_taint_) AddResult(flow, 0, flow.lanes, std::exchange(source_taint_, nullptr));
    return;
  }
  const View& source = instruction.operands[flow.src_operand].view;
  Find(source, flow.src, flow.src + flow.lanes * flow.src_bits);
  for (const TaintedRange& range : found_) {
    if (flow.kind == Flow::Kind::kConsumed) {
      return Report(range, source, instruction.site, instruction.pipe, instruction.Name());
    }
    const Taint taint = Attribute(range, source, instruction.site, instruction.pipe);
    if (flow.kind == Flow::Kind::kSource) {
      source_taint_ = taint;
      return;
    }
    const uint64_t first = (range.begin - flow.src) / flow.src_bits;
    const uint64_t last = (range.end - flow.src + flow.src_bits - 1) / flow.src_bits;
    AddResult(flow, first, last, flow.dst_bits == 1 ? InMask(taint) : taint);
  }
}

Taint TaintTracker::InMask(const Taint& taint) {
  if (taint->in_mask) return taint;
  for (const auto& [plain, in_mask] : in_masks_) {
    if (plain == taint) return in_mask;
  }
  FirstRead first_read = *taint;
  first_read.in_mask = true;
  return in_masks_.emplace_back(taint, std::make_shared<FirstRead>(first_read)).second;
}

bool TaintTracker::HasReducedRealRows(Site site) const {
  return std::any_of(clean_reductions_.begin(), clean_reductions_.end(),
                     [&](Site each) { return each.line == site.line && each.file == site.file; });
}

// Rows of padding are reduced along with the real rows, and then dropped. So beside a group that is
// all written, in one call or in turns of one loop, one that is all unwritten only gives an
// unwritten result. Any other mix is a mistake.
void TaintTracker::FollowGroups(const Instruction& instruction) {
  bool some_written = HasReducedRealRows(instruction.site);
  bool mixed = false;
  for (size_t first = 0, next = 0; first < flows_.size(); first = next) {
    uint64_t bits = 0;
    uint64_t unwritten = 0;
    for (; next < flows_.size() && flows_[next].dst == flows_[first].dst; ++next) {
      const Flow& flow = flows_[next];
      Find(instruction.operands[flow.src_operand].view, flow.src, flow.src + flow.src_bits);
      bits += flow.src_bits;
      for (const TaintedRange& range : found_) unwritten += range.end - range.begin;
    }
    some_written = some_written || unwritten == 0;
    mixed = mixed || (unwritten != 0 && unwritten != bits);
  }
  for (Flow& flow : flows_) {
    if (some_written && !mixed) {
      flow.kind = Flow::Kind::kLanes;
    } else {
      flow = Flow::Consumed(flow.src_operand, flow.src / 8, flow.src_bits / 8);
    }
  }
}

inline bool TaintTracker::IsAllWritten(const Instruction& instruction, const Footprint& footprint) {
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.use == Use::kScratch) return false;
    if (operand.view.memory == Memory::kGm) {
      if (!global_.IsClean(operand.view, span)) return false;
      continue;
    }
    BeginToUse(operand.view.memory);
    if (!IsWritten(span.address * 8, (span.address + span.Extent()) * 8)) return false;
  }
  return !footprint.leaves_arbitrary;
}

inline void TaintTracker::NoteCleanReduction(const Instruction& instruction) {
  if (InfoOf(instruction.op).shape == Shape::kReduction && !HasReducedRealRows(instruction.site))
    clean_reductions_.push_back(instruction.site);
}

bool TaintTracker::OnInstruction(const Instruction& instruction, const Footprint& footprint) {
  const bool all_written = IsAllWritten(instruction, footprint);
  all_written ? NoteCleanReduction(instruction) : FollowInstruction(instruction, footprint);
  return all_written;
}

[[gnu::noinline]] void TaintTracker::FollowInstruction(const Instruction& instruction,
                                                       const Footprint& footprint) {
  for (int i = 0; i < instruction.operand_count; ++i)
    BeginToUse(instruction.operands[i].view.memory);
  results_.clear();
  if (footprint.list_flows != nullptr &&
      (footprint.leaves_arbitrary || ReadsTaint(instruction, footprint))) {
    flows_.clear();
    footprint.list_flows(instruction, footprint, flows_);
    if (!flows_.empty() && flows_.front().kind == Flow::Kind::kGroup) FollowGroups(instruction);
    for (const Flow& flow : flows_) Follow(instruction, flow);
  } else {
    NoteCleanReduction(instruction);
  }
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.use != Use::kScratch) continue;
    NoteScratch(instruction, span);
    span.ForEachRun([&](Address begin, Address end) {
      Mark(operand.view, {begin * 8, end * 8, nullptr});
    });
  }
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (Writes(operand.use) && operand.use != Use::kScratch) Clear(operand.view, span);
  }
  for (const Result& result : results_)
    Mark(instruction.operands[result.operand].view, result.range);
}

void TaintTracker::FollowScalar(const ScalarAccess& access) {
  const View& view = access.view;
  BeginToUse(view.memory);
  // A reference may be stored through, so it gets the benefit of the doubt.
  if (Writes(access.use)) return Clear(view, {view.address, access.bytes, 0, 1, 0});
  Find(view, view.address * 8, (view.address + access.bytes) * 8);
  if (IsStructWithPadding(access, found_)) return;
  // A mask is read by the word, and the bits of its padding are then cleared.
  uint64_t mask_bits = 0;
  for (const TaintedRange& range : found_) {
    if (!range.taint || !range.taint->in_mask)
      return Report(range, view, access.site, Pipe::kS, "a scalar read");
    mask_bits += range.end - range.begin;
  }
  if (mask_bits == uint64_t{access.bytes} * 8)
    Report(found_.front(), view, access.site, Pipe::kS, "a scalar read");
}

}  // namespace ascsim
