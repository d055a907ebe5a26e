// Masks, repeats and strides: how a vector call says which elements it works on.
#pragma once

#include <cstdint>
#include <type_traits>

#include "ascsim/abi/caveats.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/narrow.h"

namespace AscendC {

inline constexpr uint64_t MASK_PLACEHOLDER = 0;
inline constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};
inline constexpr int32_t DEFAULT_BLK_NUM = 8;
inline constexpr int32_t DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
inline constexpr uint8_t HALF_DEFAULT_REPEAT_STRIDE = 4;
inline constexpr uint8_t ONE_FOURTH_DEFAULT_REPEAT_STRIDE = 2;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};

enum class MaskMode : uint8_t { NORMAL, COUNTER };

struct UnaryRepeatParams {
  UnaryRepeatParams() = default;
  constexpr UnaryRepeatParams(ascsim::Passed dstBlk, ascsim::Passed srcBlk, ascsim::Passed dstRep,
                              ascsim::Passed srcRep, bool halfBlockIn = false,
                              ascsim::Maker maker = ascsim::Maker())
      : halfBlock(halfBlockIn) {
    ASCSIM_GIVE(dstBlkStride, dstBlk);
    ASCSIM_GIVE(srcBlkStride, srcBlk);
    ASCSIM_GIVE(dstRepStride, dstRep);
    ASCSIM_GIVE(srcRepStride, srcRep);
  }

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint16_t srcBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t srcRepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  bool halfBlock = false;
  ascsim::GivenValues ascsim_given;
};

struct BinaryRepeatParams {
  BinaryRepeatParams() = default;
  constexpr BinaryRepeatParams(ascsim::Passed dstBlk, ascsim::Passed src0Blk,
                               ascsim::Passed src1Blk, ascsim::Passed dstRep,
                               ascsim::Passed src0Rep, ascsim::Passed src1Rep,
                               ascsim::Maker maker = ascsim::Maker()) {
    ASCSIM_GIVE(dstBlkStride, dstBlk);
    ASCSIM_GIVE(src0BlkStride, src0Blk);
    ASCSIM_GIVE(src1BlkStride, src1Blk);
    ASCSIM_GIVE(dstRepStride, dstRep);
    ASCSIM_GIVE(src0RepStride, src0Rep);
    ASCSIM_GIVE(src1RepStride, src1Rep);
  }

  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t dstBlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src0BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t src1BlkStride = DEFAULT_BLK_STRIDE;
  uint8_t dstRepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src0RepStride = DEFAULT_REPEAT_STRIDE;
  uint8_t src1RepStride = DEFAULT_REPEAT_STRIDE;
  bool repeatStrideMode = false;
  bool strideSizeMode = false;
  ascsim::GivenValues ascsim_given;
};

}  // namespace AscendC

namespace ascsim {

// The reference declares the other calls with `uint64_t mask[]`.
constexpr bool TakesConstMask(Op op) {
  return op == Op::kCast || op == Op::kCastDequant || op == Op::kMulAddDst || op == Op::kGather ||
         op == Op::kScatter || op == Op::kVectorPadding;
}

// The mask of a call's strided forms: a length, or an array of two words. One parameter of this
// type stands for both overloads.
class MaskArgument {
 public:
  constexpr MaskArgument(uint64_t length) : form_(Lanes::Form::kLength), words_{length, 0} {}
  template <typename Word, int kWords, std::enable_if_t<sizeof(Word) == 8, int> = 0>
  constexpr MaskArgument(const Word (&bits)[kWords])
      : form_(Lanes::Form::kBits),
        is_const_(true),
        words_{bits[0], kWords > 1 ? bits[kWords > 1] : 0} {}
  template <typename Word, int kWords,
            std::enable_if_t<sizeof(Word) == 8 && !std::is_const_v<Word>, int> = 0>
  constexpr MaskArgument(Word (&bits)[kWords])
      : form_(Lanes::Form::kBits), words_{bits[0], kWords > 1 ? bits[kWords > 1] : 0} {}
  // By reference, so that an array does not decay, and a literal 0 is no null pointer.
  template <typename Word, std::enable_if_t<sizeof(Word) == 8, int> = 0>
  constexpr MaskArgument(Word* const& bits)
      : form_(Lanes::Form::kBits),
        is_const_(std::is_const_v<Word>),
        words_{bits[0], 0},
        bits_(bits) {}

  // `T` is the widest element type of the call.
  template <typename T, bool kSetsMask>
  Lanes ToLanes(uint32_t repeats) const {
    constexpr uint16_t kPerRepeat = kRepeatBytes / kSizeOf<T>;
    // A pointer may lead to a single word, for types that need no more.
    const uint64_t high =
        kPerRepeat > 64 && bits_ != nullptr ? static_cast<const uint64_t*>(bits_)[1] : words_[1];
    return {kSetsMask ? form_ : Lanes::Form::kRegister, kPerRepeat, repeats, 0, {words_[0], high}};
  }

  // The same, from the call's own arguments.
  template <Op op, typename T, bool kSetsMask>
  Lanes ToLanes(Passed repeats, const GivenValues& strides, Site site) const {
    if (kSetsMask && !TakesConstMask(op) && is_const_) NoteCaveat(Caveat::kConstMask, site);
    return ToLanes<T, kSetsMask>(strides.CheckMasked(repeats, site));
  }

 private:
  Lanes::Form form_;
  bool is_const_ = false;
  uint64_t words_[2];
  const void* bits_ = nullptr;
};

// The lanes of a call that takes its mask from the register.
template <typename T>
constexpr Lanes RegisterLanes(uint32_t repeats) {
  return {Lanes::Form::kRegister, kRepeatBytes / kSizeOf<T>, repeats, 0, {0, 0}};
}

// The lanes of a call's count form.
template <typename T, bool kSetsMask = true>
[[gnu::always_inline]] inline Lanes FirstLanes(int64_t count, Site site) {
  constexpr uint16_t kPerRepeat = kRepeatBytes / kSizeOf<T>;
  if (!kSetsMask) return RegisterLanes<T>(1);
  CheckRange("count", count, 0, UINT32_MAX, site);
  return {Lanes::Form::kCount, kPerRepeat, 0, static_cast<uint64_t>(count < 0 ? 0 : count), {0, 0}};
}

}  // namespace ascsim

namespace AscendC {

inline void SetMaskCount() { ascsim::CoreRegisters().counter_mode = true; }
inline void SetMaskNorm() { ascsim::CoreRegisters().counter_mode = false; }

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  ascsim::Registers& registers = ascsim::CoreRegisters();
  registers.mask[0] = registers.chosen_mask[0] = maskLow;
  registers.mask[1] = registers.chosen_mask[1] = maskHigh;
  registers.mask_choice =
      mode == MaskMode::COUNTER ? ascsim::MaskChoice::kCount : ascsim::MaskChoice::kBits;
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, ascsim::Site site = {}) {
  const auto low_bits = [](int32_t n) {
    return n <= 0 ? 0 : ~uint64_t{0} >> (n < 64 ? 64 - n : 0);
  };
  if (mode == MaskMode::COUNTER) return SetVectorMask<T, mode>(0, static_cast<uint32_t>(len));
  ascsim::CheckRange("the mask length", len, 0, ascsim::kRepeatBytes / ascsim::kSizeOf<T>, site);
  SetVectorMask<T, mode>(low_bits(len - 64), low_bits(len));
}

inline void ResetMask() { SetVectorMask<half>(FULL_MASK, FULL_MASK); }

// Not in the reference, but public kernels spell these calls so.
struct AscendCUtils {
  // Writes bit 48 of the control register, where 0 makes floating-point results saturate.
  static void SetOverflow(uint64_t keepsInfinities) {
    ascsim::CoreRegisters().saturate = keepsInfinities == 0;
  }
  template <typename T>
  static void SetMask(uint64_t maskHigh, uint64_t maskLow) {
    SetVectorMask<T>(maskHigh, maskLow);
  }
  template <typename T>
  static void SetMask(int32_t len, ascsim::Site site = {}) {
    SetVectorMask<T>(len, site);
  }
  template <typename T>
  static void SetMaskCount() {
    AscendC::SetMaskCount();
  }
  template <typename T>
  static void SetMaskNorm() {
    AscendC::SetMaskNorm();
  }
  static void ResetMask() { AscendC::ResetMask(); }
  static int64_t GetRsvdCnt();  // With the intrinsics.
  static constexpr int32_t GetBitSize(int32_t byteSize) { return byteSize * 8; }
  static constexpr int32_t GetC0Count(int32_t dtypeSize) {
    return static_cast<int32_t>(ascsim::kBlockBytes) / dtypeSize;
  }
};

}  // namespace AscendC

inline void set_mask_count() { AscendC::SetMaskCount(); }
inline void set_mask_norm() { AscendC::SetMaskNorm(); }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  AscendC::SetVectorMask<half>(high, low);
}
