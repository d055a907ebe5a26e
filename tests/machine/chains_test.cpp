// Chains of vector instructions must give the default mode's bytes, in GM and in UB, whether they
// run in strips or as generated code. There are so many different calls here that plans also run
// out of room, and of credit.
#include <limits>
#include <random>

#include "exec/forward/chain/chain_runner.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kLanes = 1152;                                 // More than a strip.
constexpr uint32_t kRowLengths[] = {64, 96, 128, 192, 288, 384};  // Each divides it.
constexpr uint32_t kSlotBytes = kLanes * sizeof(float);
constexpr uint32_t kSlots = 10;
constexpr uint32_t kUbBytes = kSlots * kSlotBytes;
constexpr uint32_t kTurns = 4;  // The later ones follow the plans of the earlier.
constexpr uint32_t kGmSlots = 13;
constexpr uint32_t kGmBytes = kGmSlots * kSlotBytes + kUbBytes;
constexpr size_t kStreamedBytes = size_t{8} << 20;

template <typename T>
uint32_t BlocksOf(uint32_t lanes) {
  return lanes * sizeof(T) / kBlockBytes;
}

// One turn of a tile loop. Most steps go on from the last result, so that chains are long.
class Turn {
 public:
  Turn(uint32_t seed, uint32_t turn, const GlobalTensor<uint8_t>& gm)
      : random_(seed),
        turn_(turn),
        gm_(gm),
        count_(seed % 3 == 0 ? 256 + Below(896) : kLanes),
        columns_(kRowLengths[Below(std::size(kRowLengths))]),
        sweeps_(seed % 4 >= 2) {}

  void Run(uint32_t steps) {
    for (uint32_t step = 0; step < steps; ++step) Below(3) == 0 ? Step<half>() : Step<float>();
    Store(Last<float>());
    Store(Last<half>());
  }

 private:
  uint32_t Below(uint32_t limit) { return random_() % limit; }
  template <typename T>
  static LocalTensor<T> Slot(uint32_t slot) {
    return Ub<T>(slot * kSlotBytes, kSlotBytes / sizeof(T));
  }
  // Each type has slots of its own, but now and then takes another's bits for its own.
  template <typename T>
  uint32_t AnySlot() {
    return Below(30) == 0 ? Below(kSlots) : sizeof(T) == 4 ? Below(4) : 4 + Below(4);
  }
  template <typename T>
  LocalTensor<T> Last() {
    return Slot<T>(last_[sizeof(T) / 4]);
  }
  template <typename T>
  LocalTensor<T> Result() {
    return Slot<T>(last_[sizeof(T) / 4] = AnySlot<T>());
  }
  template <typename T>
  GlobalTensor<T> Place(uint32_t first_slot, uint32_t slots) {
    GlobalTensor<T> place;
    const uint32_t offset = (first_slot + Below(slots) + turn_) * kSlotBytes;
    place.SetGlobalBuffer(reinterpret_cast<T*>(const_cast<uint8_t*>(gm_.GetPhyAddr(offset))));
    return place[Below(4) == 0 ? Below(40) : 0];
  }
  template <typename T>
  DataCopyExtParams Bytes() const {
    return {1, static_cast<uint32_t>(count_ * sizeof(T)), 0, 0, 0};
  }
  template <typename T>
  void Store(const LocalTensor<T>& from) {
    DataCopyPad(Below(8) == 0 ? Place<T>(0, 3) : Place<T>(6, 3), from, Bytes<T>());
  }

  template <typename T>
  void Step() {
    const LocalTensor<T> a = Last<T>();
    const LocalTensor<T> b = Slot<T>(AnySlot<T>());
    const auto scalar = static_cast<T>(static_cast<float>(Below(9) + turn_) * 0.37F - 1.48F);
    const auto n = static_cast<int32_t>(count_);
    const std::function<void()> steps[] = {
        [&] { Add(Result<T>(), a, b, n); },
        [&] { Sub(Result<T>(), b, a, n); },
        [&] { Mul(Result<T>(), b, a, n); },
        [&] { Div(Result<T>(), a, b, n); },
        [&] { Max(Result<T>(), a, b, n); },
        [&] { Min(Result<T>(), b, a, n); },
        [&] { Adds(Result<T>(), a, scalar, n); },
        [&] { Muls(Result<T>(), a, scalar, n); },
        [&] { Maxs(Result<T>(), a, scalar, n); },
        [&] { Mins(Result<T>(), a, scalar, n); },
        [&] { LeakyRelu(Result<T>(), a, scalar, n); },
        [&] { Abs(Result<T>(), a, n); },
        [&] { Relu(Result<T>(), a, n); },
        [&] { Exp(Result<T>(), a, n); },
        [&] { Sqrt(Result<T>(), a, n); },
        [&] { Rsqrt(Result<T>(), a, n); },
        [&] { Reciprocal(Result<T>(), a, n); },
        [&] { AddRelu(Result<T>(), a, b, n); },
        [&] { SubRelu(Result<T>(), a, b, n); },
        [&] { Axpy(Result<T>(), a, scalar, n); },
        [&] { MulAddDst(Result<T>(), a, b, n); },
        [&] { FusedMulAdd(Result<T>(), a, b, n); },
        [&] { FusedMulAddRelu(Result<T>(), a, b, n); },
        [&] { Duplicate(b, scalar, n); },
        [&] { Convert(a); },
        [&] { Convert(a); },
        [&] { ConvertAndBack(a); },
        [&] { Store(a); },
        [&] { Interrupt(a, b); },
        [&] { Interrupt(a, b); },
        [&] { Interrupt(a, b); },
    };
    if (Below(4) == 0) return DataCopyPad(Result<T>(), Place<T>(0, 3), Bytes<T>(), {});
    if (sweeps_ && Below(2) == 0) return Sweep(a, b);
    steps[Below(std::size(steps))]();
  }

  // Takes the slots for matrices, and goes through their columns with a repeat for each row.
  template <typename T>
  void Sweep(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    const uint32_t width = Below(8) == 0 ? 16 + 16 * Below(3) : 32 * (columns_ % 64 == 0 ? 2 : 1);
    const uint32_t rows = kLanes / columns_ - (Below(12) == 0 ? 1 : 0);
    const uint32_t pitch = BlocksOf<T>(columns_);
    const uint32_t first = Below(6) == 0 ? width : 0;
    const uint32_t end = Below(6) == 0 ? Below(columns_) : columns_;
    const LocalTensor<T> dst = Below(2) == 0 ? a : Result<T>();
    const uint32_t odd_column = Below(3) == 0 ? width * Below(3) : columns_;
    const uint32_t odd_turn = Below(kTurns);
    const uint32_t choices[] = {Below(UINT8_MAX), Below(UINT8_MAX)};
    const uint32_t calls = 1 + Below(2);
    for (uint32_t at = first; at + width <= end; at += width) {
      const auto scalar = static_cast<T>(at == odd_column && turn_ >= odd_turn ? 0.5F : -1.25F);
      const UnaryRepeatParams unary{1, 1, pitch, pitch};
      LocalTensor<T> from = a[at];
      const std::function<void()> steps[] = {
          [&] {
            Sub(dst[at], from, b[at], width, rows, {1, 1, 1, pitch, pitch, pitch});
          },
          [&] {
            Mul(dst[at], from, b[at], width, rows, {1, 1, 1, pitch, pitch, 0});
          },
          [&] {
            Div(dst[at], from, b, width, rows, {1, 1, 0, pitch, pitch, 1});
          },
          [&] {
            Min(dst[at], from, b, width, rows, {1, 1, 1, pitch, pitch, pitch});
          },
          [&] {
            Add(dst, from, dst, width, rows, {1, 1, 1, pitch, pitch, pitch});
          },
          [&] {
            Max(b, from, b, width, rows, {1, 1, 1, BlocksOf<T>(width), pitch, BlocksOf<T>(width)});
          },
          [&] { Muls(dst[at], from, scalar, width, rows, unary); },
          [&] { Axpy(dst[at], from, scalar, width, rows, unary); },
          [&] { Exp(dst[at], from, width, rows, unary); },
          [&] { Ln(dst[at], from, width, rows, unary); },
          [&] { Duplicate(dst[at], scalar, width, rows, 1, pitch); },
          [&] { ConvertColumns(from, at, width, rows); },
      };
      for (uint32_t call = 0; call < calls; ++call, from = dst[at])
        steps[choices[call] % std::size(steps)]();
    }
    if (Below(4) == 0) WholeReduceSum(Slot<T>(9), dst, width, rows, 1, 1, pitch);
  }
  template <typename T>
  void ConvertColumns(const LocalTensor<T>& from, uint32_t at, uint32_t width, uint32_t rows) {
    using Other = std::conditional_t<sizeof(T) == 4, half, float>;
    Cast(Last<Other>()[at], from, RoundMode::CAST_NONE, width, rows,
         {1, 1, BlocksOf<Other>(columns_), BlocksOf<T>(columns_)});
  }

  void Convert(const LocalTensor<float>& a) {
    Cast(Slot<half>(last_[0] = 4 + Below(4)), a,
         Below(8) == 0 ? RoundMode::CAST_FLOOR : RoundMode::CAST_RINT, count_);
  }
  void Convert(const LocalTensor<half>& a) {
    Cast(Slot<float>(last_[1] = Below(4)), a, RoundMode::CAST_NONE, count_);
  }
  template <typename T>
  void ConvertAndBack(const LocalTensor<T>& a) {
    using Narrow = std::conditional_t<sizeof(T) == 4, bfloat16_t, int8_t>;
    const LocalTensor<Narrow> narrow = Slot<Narrow>(8 + sizeof(T) / 4);
    if (Below(3) != 0) Cast(narrow, a, RoundMode::CAST_RINT, count_);
    Below(2) == 0 ? Store(narrow) : Cast(Result<T>(), narrow, RoundMode::CAST_NONE, count_);
  }

  // Masks from the call and from the register, in both of its modes, on rows that may adjoin.
  template <typename T>
  void Strided(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    constexpr uint32_t kPerRepeat = kRepeatBytes / sizeof(T);
    const uint32_t repeats = 1 + Below(6);
    const uint32_t length = Below(2) == 0 ? kPerRepeat : 1 + Below(kPerRepeat);
    const auto block = [&] { return Below(4) == 0 ? Below(3) : 1; };
    const auto repeat = [&] { return Below(3) == 0 ? Below(17) : 8; };
    const BinaryRepeatParams strides{1, block(), block(), 8 + Below(4) / 3, repeat(), repeat()};
    const uint32_t form = Below(3);
    if (form == 0) return Sub(Result<T>(), a, b, length, repeats, strides);
    if (form == 1) {
      SetVectorMask<T>(static_cast<int32_t>(length));
    } else {
      SetMaskCount();
      SetVectorMask<T, MaskMode::COUNTER>(static_cast<int32_t>(length * repeats));
    }
    Sub<T, false>(Result<T>(), a, b, MASK_PLACEHOLDER, repeats, strides);
    Muls<T, false>(b, b, T(3), MASK_PLACEHOLDER, repeats, {});
    SetMaskNorm();
  }

  // Whatever ends a chain, or has no generated code.
  template <typename T>
  void Interrupt(const LocalTensor<T>& a, const LocalTensor<T>& b) {
    const auto n = static_cast<int32_t>(count_);
    const LocalTensor<T> spare = Slot<T>(9);
    uint64_t every_second[2] = {0x5555555555555555, 0};
    const LocalTensor<uint8_t> scratch = Slot<uint8_t>(8);
    const std::function<void()> steps[] = {
        [&] { Ln(Result<T>(), a, n); },
        [&] {
          Mul(Result<T>(), a, b, 1 + Below(64), 4, {1, 1, Below(2), 16, 24, 1});
        },
        [&] {
          Muls(Result<T>(), a, T(-1), every_second, 4, {1, 1, 8, 8});
        },
        [&] { Add(spare[32], a[64], b[128], 256); },
        [&] { Sub(b[Below(8) * 64], a, b, 1 + Below(255)); },
        [&] { Strided(a, b); },
        [&] { Strided(a, b); },
        [&] { DataCopy(b[Below(8) * 64], Place<T>(6, 3), 64); },
        [&] { DataCopy(Place<T>(0, 9), a, 64); },
        [&] { Place<T>(0, 9).SetValue(Below(count_), Place<T>(6, 3).GetValue(Below(count_))); },
        [&] { WholeReduceSum(spare, a, 64, 4, 1, 1, 16); },
        [&] { ReduceMax(spare, a, Below(2) == 0 ? b : spare[128], n); },
        [&] { ReduceSum(b[Below(2) * 512], a, spare, n); },
        [&] { ReduceSum(spare, a, b, n), Muls(Result<T>(), a, spare.GetValue(0), n); },
        [&] { ReduceSum(spare, a, b, n), Store(spare); },
        [&] {
          Brcb(spare, a, 2, {1, 8});
        },
        [&] { Tanh(spare, a, scratch, count_); },
        [&] { Sigmoid(spare, a, scratch, count_); },
        [&] { Transpose(Slot<half>(8), a.template ReinterpretCast<half>()); },
        [&] { b.SetValue(Below(count_), a.GetValue(Below(count_))); },
        [&] {
          DataCopy(b, Place<T>(0, 3), {4, 8, 1, Below(2)});
        },
        [&] { PipeBarrier<PIPE_ALL>(); },
    };
    steps[Below(std::size(steps))]();
  }

  std::mt19937 random_;
  uint32_t turn_;
  GlobalTensor<uint8_t> gm_;
  uint32_t count_;
  uint32_t columns_;
  bool sweeps_;
  uint32_t last_[2] = {4, 0};  // The slots of the last half and float results.
};

// Ordinary numbers of many sizes, and special ones, however the bytes are read. A special one
// hides all the others in a sum, so some programs get none.
std::vector<uint32_t> Inputs(bool special) {
  constexpr uint32_t kSpecial[] = {0,          0x80000000, 0x7F800000, 0xFF800000, 0x7FC01234,
                                   0xFFA00001, 0x7C00FC00, 0x7D018000, 0xC2CF0000, 0x42B17218};
  std::mt19937 random(1);
  std::vector<uint32_t> words(kGmBytes / sizeof(uint32_t));
  for (uint32_t& word : words) {
    word = (random() & 0x83FF8FFF) | (random() % 2 == 0 ? 0x3C003000 : 0x40004000);
    if (special && random() % 16 == 0)
      word = random() % 2 == 0 ? random() : kSpecial[random() % 10];
  }
  return words;
}

std::vector<std::vector<uint32_t>> Outcomes(const Settings& settings, uint32_t seeds) {
  Simulator simulator(settings);
  const std::vector<uint32_t> inputs[] = {Inputs(true), Inputs(false)};
  const Array<uint8_t> cached(kGmBytes);
  const Array<uint8_t> streamed(kStreamedBytes);
  std::vector<std::vector<uint32_t>> outcomes(seeds, inputs[0]);
  for (uint32_t seed = 0; seed < seeds; ++seed) {
    const Array<uint8_t>& gm = seed % 2 == 0 ? cached : streamed;
    aclrtMemcpy(gm.data(), kGmBytes, inputs[seed / 4 % 2].data(), kGmBytes,
                ACL_MEMCPY_HOST_TO_DEVICE);
    const auto kernel = [&] {
      const LocalTensor<uint8_t> ub = Ub<uint8_t>(0, kUbBytes);
      DataCopy(ub, gm.Tensor()[kGmBytes - kUbBytes], kUbBytes);
      for (uint32_t turn = 0; turn < kTurns; ++turn)
        Turn(seed, turn, gm.Tensor()).Run(seed % 10 == 9 ? 120 : 4 + seed % 16);
      DataCopy(gm.Tensor()[kGmBytes - kUbBytes], ub, kUbBytes);
    };
    EXPECT_EQ(simulator.Run(1, kernel), ACL_SUCCESS) << "seed " << seed;
    aclrtMemcpy(outcomes[seed].data(), kGmBytes, gm.data(), kGmBytes, ACL_MEMCPY_DEVICE_TO_HOST);
  }
  simulator.TakeFindings();  // Operands that overlap, which must give the same bytes too.
  return outcomes;
}

void ExpectSameBytes(const std::vector<std::vector<uint32_t>>& expected) {
  const auto outcomes = Outcomes({true, 1, "Ascend910B1", true, true, "all=off"}, expected.size());
  for (size_t seed = 0; seed < expected.size(); ++seed) {
    const auto [got, wanted] =
        std::mismatch(outcomes[seed].begin(), outcomes[seed].end(), expected[seed].begin());
    ASSERT_TRUE(got == outcomes[seed].end())
        << "seed " << seed << ", word " << got - outcomes[seed].begin() << ": " << std::hex << *got
        << " is not " << *wanted;
  }
}

TEST(Chains, GiveTheDefaultModesBytesOnEveryTarget) {
#ifdef ASCSIM_SANITIZE
  constexpr uint32_t kSeeds = 10;
#else
  constexpr uint32_t kSeeds = 200;
#endif
  for (const int64_t target : SimdTargets()) {
    SCOPED_TRACE(SimdTargetName(target));
    UseSimdTarget(target);
    const bool generates = LaneKernels().loop_target.lanes != 0;
    const auto expected =
        Outcomes({false, 1, "Ascend910B1", true, true, "all=off"}, generates ? kSeeds : kSeeds / 5);
    for (const Generation when :
         {Generation::kNever, Generation::kAtOnce, Generation::kWhenItPays}) {
      const uint64_t loops = GenerateLoops(when);
      ExpectSameBytes(expected);
      EXPECT_EQ(GenerateLoops(Generation::kWhenItPays) > loops + kSeeds,
                generates && when == Generation::kAtOnce);
    }
  }
  UseSimdTarget(0);
}

}  // namespace
}  // namespace ascsim::test
