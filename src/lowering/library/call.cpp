#include "lowering/library/call.h"

#include <algorithm>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>

#include "ascsim/abi/buffers.h"
#include "ascsim/abi/core.h"
#include "machine/core.h"

namespace ascsim::library {
namespace {

uint64_t TensorBytes(const Elements& tensor) { return BytesOf(tensor.type, tensor.count); }

bool Overlaps(const Elements& a, const Elements& b) {
  return a.view.address < b.view.address + TensorBytes(b) &&
         b.view.address < a.view.address + TensorBytes(a);
}

}  // namespace

Call::Call(const Caller& caller, std::initializer_list<Elements> results,
           std::initializer_list<Elements> sources)
    : Unit(InfoOf(caller.function).name, caller.site), caller_(caller) {
  Core::Current()->runner.SetInLibrary(true);
  CoreRegisters().counter_mode = false;
  RequireType(*(sources.size() != 0 ? sources : results).begin(), InfoOf(function()).types);
  const auto add = [&](const Elements& tensor, Use use) {
    if (!IsPresent(tensor) || tensor.count == 0) return;
    CheckBounds(tensor, use);
    operands_[operand_count_++] = tensor;
  };
  for (const Elements& result : results) add(result, Use::kWrite);
  result_count_ = operand_count_;
  for (const Elements& source : sources) add(source, Use::kRead);
  for (int result = 0; result < result_count_; ++result) {
    for (int source = result_count_; source < operand_count_; ++source)
      CheckOverlap(operands_[result], operands_[source]);
  }
}

void Call::Report(Misuse kind, const char* fix, const char* format, ...) {
  char message[256];
  const int named = std::snprintf(message, sizeof(message), "%s ", InfoOf(function()).name);
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message + named, sizeof(message) - named, format, arguments);
  va_end(arguments);
  if (!stopped()) ReportMisuse(kind, message, fix, caller_.site);
}

bool Call::Require(bool holds, const char* rule) {
  if (!holds) {
    Report(Misuse::kBadParameter, "see the constraints on the call's page of the API reference",
           "%s", rule);
    Stop();
  }
  return !stopped();
}

bool Call::RequireType(const Elements& tensor, TypeSet types) {
  if (!Contains(types, tensor.type)) {
    Report(Misuse::kNotOnDevice, "Cast to a type that the call takes",
           "does not support %s on dav-2201", NameOf(tensor.type));
    Stop();
  }
  return !stopped();
}

bool Call::RequireWholeBlocks(DType type, uint64_t columns) {
  return Require(columns % PerBlock(type) == 0, "needs rows that span whole 32-byte blocks");
}

// Catches a wrong shape at once, before it turns into millions of instructions.
void Call::CheckBounds(const Elements& tensor, Use use) {
  const View& view = tensor.view;
  if (view.Holds(view.address, TensorBytes(tensor))) return;
  Report(Misuse::kOutOfBounds,
         "InitBuffer takes bytes, while counts and shapes are in elements; check both",
         "%s %" PRIu64 " bytes from byte %" PRIu64 " of a %" PRIu64 "-byte UB buffer",
         Writes(use) ? "writes" : "reads", TensorBytes(tensor), uint64_t{view.address - view.begin},
         uint64_t{view.end - view.begin});
  Stop();
}

void Call::CheckOverlap(const Elements& result, const Elements& source) {
  const Overlap rule = InfoOf(function()).overlap;
  if (!core_state.checking || rule == Overlap::kAllowed || !Overlaps(result, source)) return;
  const bool harmless = rule == Overlap::kDiscouraged && result.view.address == source.view.address;
  Report(harmless ? Misuse::kDoubtfulParameter : Misuse::kBadParameter,
         "write the result to a separate buffer",
         "has a destination that overlaps its source, which the reference forbids");
}

void Call::FindScratch() {
  if (scratch_found_) return;
  scratch_found_ = true;
  scratch_ = caller_.has_scratch ? caller_.scratch.view : UnusedMemory(caller_.site);
  const Address begin = scratch_.address;
  Address end = scratch_.end;
  if (caller_.has_scratch) {
    end = std::min<Address>(end, begin + WholeBlocks(TensorBytes(caller_.scratch)));
    open_ended_ = begin != scratch_.begin && end == scratch_.end;
  }
  for (int i = 0; i < operand_count_; ++i) {
    const Address first = operands_[i].view.address;
    if (first >= end || first + TensorBytes(operands_[i]) <= begin) continue;
    end = std::max(begin, first);
    open_ended_ = meets_operand_ = true;
  }
  scratch_bytes_ = end > begin ? end - begin : 0;
}

uint64_t Call::Room(uint64_t least) {
  if (stopped()) return least;
  FindScratch();
  const uint64_t needed = kept_bytes_ + least;
  if (needed <= scratch_bytes_) {
    uint64_t limit = needed;
    for (int i = 0; i < operand_count_; ++i) limit = std::max(limit, TensorBytes(operands_[i]));
    return (open_ended_ ? std::min(limit, scratch_bytes_) : scratch_bytes_) - kept_bytes_;
  }
  if (meets_operand_) {
    Report(Misuse::kBadParameter, "give the scratch a buffer of its own",
           "has scratch that overlaps an operand, which the reference forbids");
  } else {
    Report(Misuse::kTooLittleScratch, "ask the call's Get...TmpSize function on the host",
           "needs at least %" PRIu64 " bytes of scratch, but %s has %" PRIu64, needed,
           caller_.has_scratch ? "its temporary tensor" : "the unclaimed UB", scratch_bytes_);
  }
  Stop();
  return least;
}

View Call::Borrow(uint64_t bytes) {
  if (bytes == 0) return scratch_;
  Room(bytes);
  used_bytes_ = std::max(used_bytes_, kept_bytes_ + bytes);
  return scratch_.Advanced(kept_bytes_);
}

Tile Call::Keep(DType type, uint64_t rows, uint64_t columns) {
  const uint64_t row_bytes = WholeBlocks(BytesOf(type, columns));
  const View view = Borrow(rows * row_bytes);
  kept_bytes_ += rows * row_bytes;
  return {view, type, row_bytes};
}

View Call::KeepSpare() {
  const Tile spare = Keep(DType::kFloat, 2, kFloatsPerBlock);
  Fill(spare, 0, {1, kFloatsPerBlock});
  return spare.view;
}

void Call::Finish() {
  if (caller_.has_scratch) {
    FindScratch();
    if (meets_operand_) Room(kept_bytes_ == 0 ? kBlockBytes : 0);
  }
  Spoil(scratch_, open_ended_ ? used_bytes_ : scratch_bytes_);
  if (caller_.may_spoil_source && operand_count_ > result_count_) {
    const Elements& source = operands_[result_count_];
    const auto holds = [&](const Elements& result) { return Overlaps(result, source); };
    if (std::none_of(operands_, operands_ + result_count_, holds))
      Spoil(source.view, TensorBytes(source));
  }
  Registers& registers = CoreRegisters();
  registers.mask[0] = registers.mask[1] = ~uint64_t{0};
  Core::Current()->runner.SetInLibrary(false);
}

}  // namespace ascsim::library
