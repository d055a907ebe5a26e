// The entry points for instructions. The commonest have a short way if nothing watches and nothing
// is amiss, which cannot fault.
#include "ascsim/abi/short_calls.h"

#include "engine/on_core.h"
#include "exec/simd/lookahead.h"

namespace ascsim {
namespace {

bool IsSound(const View& view, uint64_t bytes, uint32_t alignment) {
  return (view.address & (alignment - 1)) == 0 && view.Holds(view.address, bytes);
}

[[gnu::noinline]] void IssueOnAnyCore(Instruction& instruction) {
  OnCore([&](Engine& engine) { engine.Issue(instruction); });
}

[[gnu::noinline]] void IssueDenseOnAnyCore(LaneForm form, const View& dst, const View& first,
                                           const View& second, uint64_t count, uint64_t scalar,
                                           Site site) {
  const uint32_t bits = BitsOf(form.type);
  const uint32_t source_bits = BitsOf(form.source_type);
  const uint32_t per_repeat = kRepeatBytes * 8 >> __builtin_ctz(std::max({bits, source_bits, 8U}));
  const auto stride = static_cast<uint16_t>(per_repeat * bits / (kBlockBytes * 8));
  const auto source_stride = static_cast<uint16_t>(per_repeat * source_bits / (kBlockBytes * 8));
  const Lanes lanes{Lanes::Form::kCount, static_cast<uint16_t>(per_repeat), 0, count, {0, 0}};
  Instruction instruction =
      MakeLanewise(form, dst, first, second, lanes,
                   {{1, 1, 1}, {stride, source_stride, source_stride}}, scalar, site);
  IssueOnAnyCore(instruction);
}

[[gnu::noinline]] void IssueRunOnAnyCore(RunForm form, const View& dst, const View& src,
                                         uint64_t bytes, Site site) {
  Instruction copy = BeginCopy(form.op, dst, src, site);
  copy.AddBursts(dst, form.type, Use::kWrite, 1, bytes, bytes, form.dst_alignment);
  copy.AddBursts(src, form.type, Use::kRead, 1, bytes, bytes, form.src_alignment);
  IssueOnAnyCore(copy);
}

}  // namespace

[[gnu::always_inline]] inline bool Engine::TryDense(LaneForm form, const View& dst,
                                                    const View& first, const View& second,
                                                    uint64_t count, uint64_t scalar, Site site) {
  const uint64_t source_bytes = count * BitsOf(form.source_type) / 8;
  const auto fits = [](const View& view, uint64_t bytes) {
    return view.memory == Memory::kUb && IsSound(view, bytes, kBlockBytes);
  };
  if (count == 0 || !fits(dst, count * BitsOf(form.type) / 8) || !fits(first, source_bytes) ||
      !fits(second, source_bytes))
    return false;
  runner.Step(site);
  BeginCountForm();
  forwarder_.RunLanes({form, count, scalar, {dst.address, first.address, second.address}});
  return true;
}

[[gnu::always_inline]] inline bool Engine::TryRun(RunForm form, const View& dst, const View& src,
                                                  uint64_t bytes, Site site) {
  if (!IsSound(dst, bytes, form.dst_alignment) || !IsSound(src, bytes, form.src_alignment) ||
      registers.atomic_mode != AtomicMode::kNone)
    return false;
  if (src.memory == Memory::kGm && dst.memory == Memory::kUb && bytes != 0) {
    runner.Step(site);
    NoteGlobalUse(src, bytes, false, site);
    lookahead.NoteLoad(src.address, bytes);
    forwarder_.Load(dst.address, src.address, bytes);
    return true;
  }
  // A smaller store may be a flag.
  if (src.memory != Memory::kUb || dst.memory != Memory::kGm || bytes <= kLineBytes) return false;
  runner.Step(site);
  NoteGlobalUse(dst, bytes, true, site);
  forwarder_.Store(dst, src.address, bytes);
  return true;
}

void Issue(Instruction& instruction) {
  Engine* plain = PlainCore();
  const Operand* operands = instruction.operands;
  const int last = instruction.operand_count - 1;
  if (plain == nullptr || !IsDenseLanewise(instruction) ||
      !plain->TryDense(FormOf(instruction), operands[0].view, operands[std::min(1, last)].view,
                       operands[last].view, instruction.lanes.count, instruction.scalar,
                       instruction.site))
    IssueOnAnyCore(instruction);
}

void IssueLanewise(LaneForm form, const View& dst, const View& first, const View& second,
                   const Lanes& lanes, LaneStrides strides, uint64_t scalar, Site site) {
  Instruction instruction = MakeLanewise(form, dst, first, second, lanes, strides, scalar, site);
  IssueOnAnyCore(instruction);
}

void IssueDense(LaneForm form, const View& dst, const View& first, const View& second,
                uint64_t count, uint64_t scalar, Site site) {
  Engine* plain = PlainCore();
  if (plain == nullptr || !plain->TryDense(form, dst, first, second, count, scalar, site))
    IssueDenseOnAnyCore(form, dst, first, second, count, scalar, site);
}

void IssueRun(RunForm form, const View& dst, const View& src, uint64_t bytes, Site site) {
  Engine* plain = PlainCore();
  if (plain == nullptr || !plain->TryRun(form, dst, src, bytes, site))
    IssueRunOnAnyCore(form, dst, src, bytes, site);
}

}  // namespace ascsim
