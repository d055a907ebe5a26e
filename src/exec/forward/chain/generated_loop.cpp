#include "exec/forward/chain/generated_loop.h"

#ifdef __x86_64__
#include <algorithm>
#include <memory>

#include "ascsim/isa/modes.h"
#include "exec/forward/chain/x86_lanes.h"

namespace ascsim {
namespace {

using namespace Xbyak::util;  // NOLINT(google-build-using-namespace): the registers' names.

constexpr size_t kMostCodeBytes = 64 << 10;
constexpr int kLineBytes = 64;
constexpr int kMostCopies = 4;  // More measured no faster.
// A walk with shorter turns measured up to a tenth slower. It probably runs so far ahead that its
// stores fill the processor's queue, and the kernel's next calls then wait behind them.
constexpr int kFewestInstructionsOfAWalk = 44;
constexpr int kInstructionsPerStep = 3;

// Writes a loop whose turns take several vectors each. The arguments come in rdi (the values), rsi
// (the lane), rdx (end), rcx (ahead), r8 (step) and r11 (the row).
class LoopWriter : public X86Lanes {
 public:
  LoopWriter(Xbyak::CodeGenerator& code, Constants& constants, const Chain& chain,
             LoopTarget target, int copies)
      : X86Lanes(code, constants, target.lanes, copies),
        chain_(chain),
        target_(target),
        last_uses_(chain.LastUses()) {}

  // These are false if the chain cannot be done.
  bool Write();

 private:
  bool WriteSteps();
  bool WriteStep(int index);
  void Prefetch(int index);
  bool Compute(int index, int scalar, const Vector& dst);
  // The sets of registers that hold no result which this step or a later one needs.
  uint32_t FreeAt(int index) const;
  void MultiplyAdd(const Step& step, int scalar, const Vector& dst);
  bool HasExpectedSources(int index) const;
  bool IsComputedOn(int index) const;
  Vector ResultOf(int index) { return Set(sets_[index]); }
  int TurnLanes() const { return static_cast<int>(target_.lanes) * copies(); }

  const Chain& chain_;
  LoopTarget target_;
  std::array<uint8_t, Chain::kMostSteps> last_uses_;
  std::array<int, Chain::kMostSteps> sets_{};  // Of registers, which hold the steps' results.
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
  return std::any_of(chain_.steps.begin() + index + 1, chain_.steps.end(), [&](const Step& step) {
    return step.kind == Step::Kind::kCompute &&
           std::count(step.sources, step.sources + Step::kSourceCount, index) != 0;
  });
}

void LoopWriter::MultiplyAdd(const Step& step, int scalar, const Vector& dst) {
  const Vector second = ResultOf(step.sources[Step::kSecond]);
  const Vector old = ResultOf(step.sources[Step::kOldResult]);
  const bool adds_to_old = step.op == Op::kAxpy || step.op == Op::kMulAddDst;
  const Vector other = step.op == Op::kAxpy ? Scalar(step.source_type, scalar) : second;
  vmulps(dst, ResultOf(step.sources[Step::kFirst]), adds_to_old ? other : old);
  Round(step.type, dst);
  vaddps(dst, dst, adds_to_old ? old : other);
  if (step.op == Op::kMulAddRelu) Rectify(dst);
}

bool LoopWriter::Compute(int index, int scalar, const Vector& dst) {
  const Step& step = chain_.steps[index];
  const Vector a = ResultOf(step.sources[Step::kFirst]);
  const Vector b = ResultOf(step.sources[Step::kSecond]);
  if (step.saturate) return false;
  if (step.op == Op::kCast) {
    vmovaps(dst, a);
    return static_cast<AscendC::RoundMode>(step.mode) <= AscendC::RoundMode::CAST_RINT &&
           step.type != step.source_type && (step.type != DType::kInt8 || step.saturate_casts);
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
      Exponential(dst, a, last_uses_[step.sources[Step::kFirst]] == index);
      break;
    case Op::kSqrt:
      vsqrtps(dst, a);
      break;
    case Op::kRsqrt:
      vsqrtps(dst, a);
      vdivps(dst, Constant(1), dst);
      return !target_.coarse;
    case Op::kReciprocal:
      vdivps(dst, Constant(1), a);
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

void LoopWriter::Prefetch(int index) {
  const int bytes = static_cast<int>(BitsOf(chain_.steps[index].type) / 8);
  code().mov(rax, ptr[rdi + offsetof(ChainValues, aheads) + index * sizeof(Address)]);
  for (size_t at = 0; at < static_cast<size_t>(TurnLanes()) * bytes; at += kLineBytes)
    code().prefetcht0(ptr[rax + rsi * bytes + at]);
}

uint32_t LoopWriter::FreeAt(int index) const {
  uint32_t free = AllSets();
  for (int earlier = 0; earlier < index; ++earlier) {
    if (chain_.steps[earlier].kind < Step::Kind::kWrite && last_uses_[earlier] >= index)
      free &= ~(1U << sets_[earlier]);
  }
  return free;
}

bool LoopWriter::WriteStep(int index) {
  const Step& step = chain_.steps[index];
  if (!Holds(step.type) || !HasExpectedSources(index)) return false;
  const auto value_offset = static_cast<int>(offsetof(ChainValues, of) + index * sizeof(uint64_t));
  const int bytes = static_cast<int>(BitsOf(step.type) / 8);
  const Place lanes{rax + rsi * bytes, static_cast<int>(target_.lanes) * bytes};
  if (step.kind == Step::Kind::kRead && chain_.Walks()) Prefetch(index);
  if (chain_.strides[index] != 0) {
    code().imul(rax, r11, static_cast<int>(chain_.strides[index]));
    code().add(rax, ptr[rdi + value_offset]);
  } else if (step.kind != Step::Kind::kCompute) {
    code().mov(rax, ptr[rdi + value_offset]);
  }
  const uint32_t free = FreeAt(index);
  if (step.kind >= Step::Kind::kWrite) {
    Lend(free);
    const Vector result = ResultOf(step.sources[Step::kFirst]);
    step.kind == Step::Kind::kSumFours
        ? StoreSumsOfFour(rax + rsi, result)
        : Store(step.type, lanes, result, step.kind >= Step::Kind::kStream);
    return true;
  }
  if (free == 0) return false;
  sets_[index] = __builtin_ctz(free);
  Lend(free & (free - 1));
  if (step.RepeatsBlock()) return LoadBlock(step.type, ResultOf(index), rax);
  if (step.kind == Step::Kind::kRead) {
    Load(step.type, ResultOf(index), lanes);
    return true;
  }
  if (!Compute(index, value_offset, ResultOf(index))) return false;
  if (IsComputedOn(index)) Round(step.type, ResultOf(index));
  return true;
}

bool LoopWriter::WriteSteps() {
  for (int index = 0; index < chain_.length(); ++index) {
    if (!WriteStep(index) || ran_out()) return false;
  }
  return true;
}

bool LoopWriter::Write() {
  Xbyak::Label turn;
  Xbyak::Label done;
  code().lea(r10, ptr[rdx - TurnLanes()]);
  code().cmp(rsi, r10);
  code().jg(done);
  if (copies() > 1) {
    // A trial turn shows which numbers the loop loads, and which registers it leaves free for them.
    Xbyak::Label skip;
    code().jmp(skip);
    if (!WriteSteps()) return false;
    code().L(skip);
    KeepNumbers();
    code().align(64);
  }
  code().L(turn);
  const int prefetches = chain_.IsHeavy() ? copies() : (copies() + 1) / 2;
  for (int each = 0; each < prefetches && !chain_.Walks(); ++each) {
    code().prefetcht1(ptr[rcx]);
    code().add(rcx, r8);
  }
  if (!WriteSteps()) return false;
  const int written = kInstructionsPerStep * chain_.length() * copies();
  if (chain_.Walks() && !chain_.IsHeavy() && written < kFewestInstructionsOfAWalk)
    code().nop(kFewestInstructionsOfAWalk - written, false);
  code().add(rsi, TurnLanes());
  code().cmp(rsi, r10);
  code().jle(turn);
  code().L(done);
  return true;
}

// A walk of little arithmetic keeps memory busiest if each turn writes one cache line.
int CopiesFor(const Chain& chain, LoopTarget target) {
  if (!chain.Walks() || chain.IsHeavy()) return kMostCopies;
  const uint32_t vector_bits = target.lanes * BitsOf(chain.steps.back().type);
  return std::min(kMostCopies, static_cast<int>(kLineBytes * 8 / vector_bits));
}

// Null if the steps' results do not fit the registers so many times, or a step cannot be done.
std::unique_ptr<Xbyak::CodeGenerator> WriteFunction(const Chain& chain, LoopTarget target,
                                                    int copies) {
  auto code = std::make_unique<Xbyak::CodeGenerator>(kMostCodeBytes, Xbyak::DontSetProtectRWE);
  code->setDefaultJmpNEAR(true);
  X86Lanes::Constants constants;
  Xbyak::Label row;
  if (chain.rows > 1) {
    code->push(rbx);
    code->mov(r11, rsi);
    code->mov(rbx, rdx);
    code->mov(edx, chain.lanes);
    code->L(row);
    code->xor_(esi, esi);
  }
  if (!LoopWriter(*code, constants, chain, target, copies).Write()) return nullptr;
  if (copies > 1 && !chain.Sums()) LoopWriter(*code, constants, chain, target, 1).Write();
  if (chain.rows > 1) {
    code->inc(r11);
    code->cmp(r11, rbx);
    code->jb(row);
    code->pop(rbx);
  }
  code->vzeroupper();
  code->ret();
  code->align(sizeof(uint32_t));
  for (auto& [bits, label] : constants) {
    code->L(label);
    code->dd(bits);
  }
  code->setProtectModeRE();
  return code;
}

}  // namespace

GeneratedLoop GenerateLoop(const Chain& chain, LoopTarget target) {
  if (target.lanes == 0) return nullptr;
  static auto& kept = *new std::vector<std::unique_ptr<Xbyak::CodeGenerator>>;
  try {
    for (int copies = CopiesFor(chain, target); copies >= (chain.Sums() ? 2 : 1); copies /= 2) {
      if (auto code = WriteFunction(chain, target, copies))
        return kept.emplace_back(std::move(code))->getCode<GeneratedLoop>();
    }
    return nullptr;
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
