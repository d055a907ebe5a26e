#include "exec/forward/generated_loop.h"

#ifdef __x86_64__
#include <algorithm>
#include <memory>

#include "ascsim/isa/modes.h"
#include "exec/forward/x86_lanes.h"

namespace ascsim {
namespace {

// The arguments come in rdi (values), rsi (the lane), rdx (end), rcx (ahead) and r8 (step).
class LoopWriter : public X86Lanes {
 public:
  LoopWriter(const Chain& chain, LoopTarget target)
      : X86Lanes(target.lanes), chain_(chain), target_(target), last_uses_(chain.LastUses()) {}

  // These are false if the chain cannot be done.
  bool Write();

 private:
  bool WriteStep(int index);
  bool Compute(const Step& step, const Xbyak::RegExp& scalar, const Vector& dst);
  void MultiplyAdd(const Step& step, const Xbyak::RegExp& scalar, const Vector& dst);
  bool HasExpectedSources(int index) const;
  bool IsComputedOn(int index) const;
  Vector ResultOf(int index) const { return Register(registers_[index]); }

  const Chain& chain_;
  LoopTarget target_;
  std::array<uint8_t, Chain::kMostSteps> last_uses_;
  std::array<int, Chain::kMostSteps> registers_{};
  std::array<int, kResultRegisters> free_from_{};
};

// Registers hold floats, so bits that are read as another type would have to be converted.
bool LoopWriter::HasExpectedSources(int index) const {
  const Step& step = chain_.steps[index];
  for (int which = 0; which < Step::kSourceCount; ++which) {
    const DType expected = which == Step::kOldResult ? step.type : step.source_type;
    if (step.sources[which] != index && chain_.steps[step.sources[which]].type != expected)
      return false;
  }
  return true;
}

// A result that is only written is rounded by its store.
bool LoopWriter::IsComputedOn(int index) const {
  return std::any_of(chain_.steps + index + 1, chain_.steps + chain_.length, [&](const Step& step) {
    return step.kind == Step::Kind::kCompute &&
           std::count(step.sources, step.sources + Step::kSourceCount, index) != 0;
  });
}

void LoopWriter::MultiplyAdd(const Step& step, const Xbyak::RegExp& scalar, const Vector& dst) {
  const Vector second = ResultOf(step.sources[Step::kSecond]);
  const Vector old = ResultOf(step.sources[Step::kOldResult]);
  const bool adds_to_old = step.op == Op::kAxpy || step.op == Op::kMulAddDst;
  const Source& other = step.op == Op::kAxpy ? Scalar(step.source_type, scalar) : second;
  vmulps(dst, ResultOf(step.sources[Step::kFirst]), adds_to_old ? other : old);
  Round(step.type, dst);
  vaddps(dst, dst, adds_to_old ? old : other);
  if (step.op == Op::kMulAddRelu) Rectify(dst);
}

bool LoopWriter::Compute(const Step& step, const Xbyak::RegExp& scalar, const Vector& dst) {
  const Vector a = ResultOf(step.sources[Step::kFirst]);
  const Vector b = ResultOf(step.sources[Step::kSecond]);
  if ((step.flags & Step::kSaturate) != 0) return false;
  if (step.op == Op::kCast) {
    vmovaps(dst, a);
    return static_cast<AscendC::RoundMode>(step.mode) <= AscendC::RoundMode::CAST_RINT &&
           step.type != step.source_type &&
           (step.type != DType::kInt8 || (step.flags & Step::kSaturateCasts) != 0);
  }
  if (step.type != DType::kFloat && step.type != DType::kHalf) return false;
  switch (step.op) {
    case Op::kAdd:
    case Op::kAddRelu:
      vaddps(dst, a, b);
      break;
    case Op::kSub:
    case Op::kSubRelu:
      vsubps(dst, a, b);
      break;
    case Op::kMul:
      vmulps(dst, a, b);
      break;
    case Op::kDiv:
      vdivps(dst, a, b);
      break;
    case Op::kAdds:
      vaddps(dst, a, Scalar(step.type, scalar));
      break;
    case Op::kMuls:
      vmulps(dst, a, Scalar(step.type, scalar));
      break;
    case Op::kMax:
    case Op::kMin:
      Extreme(step.op == Op::kMax, dst, a, b);
      break;
    case Op::kMaxs:
    case Op::kMins:
      Extreme(step.op == Op::kMaxs, dst, a, Scalar(step.type, scalar));
      break;
    case Op::kAbs:
      Absolute(dst, a);
      break;
    case Op::kRelu:
      vmovaps(dst, a);
      break;
    case Op::kLeakyRelu:
      Leak(dst, a, Scalar(step.type, scalar));
      break;
    case Op::kExp:
      Exponential(dst, a);
      break;
    case Op::kSqrt:
      vsqrtps(dst, a);
      break;
    case Op::kRsqrt:
      vsqrtps(dst, a);
      Reciprocal(dst, dst);
      return !target_.coarse;
    case Op::kReciprocal:
      Reciprocal(dst, a);
      return !target_.coarse;
    case Op::kAxpy:
    case Op::kMulAddDst:
    case Op::kFusedMulAdd:
    case Op::kMulAddRelu:
      MultiplyAdd(step, scalar, dst);
      break;
    case Op::kDuplicate:  // Widening would quieten a half's signalling NaN.
      vmovaps(dst, Scalar(step.type, scalar));
      return step.type == DType::kFloat;
    default:
      return false;
  }
  if (step.op == Op::kRelu || step.op == Op::kAddRelu || step.op == Op::kSubRelu) Rectify(dst);
  return true;
}

bool LoopWriter::WriteStep(int index) {
  const Step& step = chain_.steps[index];
  if (!Holds(step.type) || !HasExpectedSources(index)) return false;
  const Xbyak::RegExp value = rdi + index * sizeof(uint64_t);
  const Xbyak::Address lanes = ptr[rax + rsi * static_cast<int>(BitsOf(step.type) / 8)];
  if (step.kind != Step::Kind::kCompute) mov(rax, ptr[value]);
  if (step.kind >= Step::Kind::kWrite) {
    Store(step.type, lanes, ResultOf(step.sources[Step::kFirst]), step.kind == Step::Kind::kStream);
    return true;
  }
  auto* const free =
      std::find_if(free_from_.begin(), free_from_.end(), [&](int from) { return from <= index; });
  if (free == free_from_.end()) return false;
  *free = last_uses_[index] + 1;
  registers_[index] = static_cast<int>(free - free_from_.begin());
  if (step.kind == Step::Kind::kRead) {
    Load(step.type, ResultOf(index), lanes);
    return true;
  }
  if (!Compute(step, value, ResultOf(index))) return false;
  if (IsComputedOn(index)) Round(step.type, ResultOf(index));
  return true;
}

bool LoopWriter::Write() {
  Xbyak::Label set_up;
  Xbyak::Label turn;
  // Which invariants there are is known only once the loop has been written.
  jmp(set_up);
  align(64);
  L(turn);
  prefetcht1(ptr[rcx]);
  add(rcx, r8);
  for (int index = 0; index < chain_.length; ++index) {
    if (!WriteStep(index)) return false;
  }
  add(rsi, target_.lanes);
  cmp(rsi, rdx);
  jb(turn);
  vzeroupper();
  leave();
  ret();

  L(set_up);
  push(rbp);
  mov(rbp, rsp);
  sub(rsp, InvariantBytes());
  and_(rsp, ~uint32_t{63});
  EmitInvariants();
  jmp(turn);
  return true;
}

}  // namespace

GeneratedLoop GenerateLoop(const Chain& chain, LoopTarget target) {
  if (target.lanes == 0) return nullptr;
  try {
    auto writer = std::make_unique<LoopWriter>(chain, target);
    if (!writer->Write()) return nullptr;
    writer->setProtectModeRE();
    static auto& kept = *new std::vector<std::unique_ptr<LoopWriter>>;
    return kept.emplace_back(std::move(writer))->getCode<GeneratedLoop>();
  } catch (const Xbyak::Error&) {
    return nullptr;  // The chain is too long, or the system forbids making code.
  }
}

}  // namespace ascsim

#else

ascsim::GeneratedLoop ascsim::GenerateLoop(const Chain& /*chain*/, LoopTarget /*target*/) {
  return nullptr;
}

#endif
