// The conversions that scale by the DEQSCALE register.
#pragma once

#include <cstdint>

#include "ascsim/api/vector/lanewise.h"

namespace ascsim {

inline constexpr uint32_t kQuantizerTableBytes = kQuantizersPerTable * sizeof(uint64_t);

// The register holds a table's place in UB as a number of blocks.
inline constexpr uint64_t kQuantizerTableMask = 0x3FFF;

template <bool kPerLane, bool kUpperHalf, typename Dst, typename Src>
void IssueDequant(const AscendC::LocalTensor<Dst>& dst, const AscendC::LocalTensor<Src>& src,
                  const Lanes& lanes, const AscendC::UnaryRepeatParams& params, Site site) {
  const uint64_t scale = DequantScale(site);
  if constexpr (BitsOf(kLaneType<Dst>) != 8) {
    IssueUnary<Op::kCastDequant>(dst, src, scale, 0, lanes, params, site);
  } else {
    RequirePair<Op::kCastDequant, AscendC::PrimT<Dst>, AscendC::PrimT<Src>>();
    Instruction instruction(Op::kCastDequant, Pipe::kV, site);
    instruction.lanes = lanes;
    instruction.scalar = scale;
    instruction.mode = kUpperHalf;
    instruction.AddLanes(dst.view(), kLaneType<Dst>, Use::kWrite, params.dstBlkStride,
                         params.dstRepStride);
    instruction.operands[0].walk = Walk::kListed;  // Each source block fills half a block.
    instruction.AddLanes(src.view(), kLaneType<Src>, Use::kRead, params.srcBlkStride,
                         params.srcRepStride);
    if (kPerLane) {
      const View table =
          LocalView((scale & kQuantizerTableMask) * kBlockBytes, kQuantizerTableBytes, site);
      instruction.AddBursts(table, DType::kUint64, Use::kRead, 1, kQuantizerTableBytes, 0,
                            kBlockBytes);
    }
    Issue(instruction);
  }
}

template <typename T>
void SetDequantRegister(uint64_t bits) {
  ASCSIM_REQUIRE(T, kDequantScale, "SetDeqScale");
  Registers& registers = CoreRegisters();
  registers.dequant_scale = bits;
  registers.has_dequant_scale = true;
}

}  // namespace ascsim

namespace AscendC {

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float* scales, const int16_t* offsets, const bool* signModes) {
    for (uint32_t i = 0; i < ascsim::kQuantizersPerTable; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = signModes[i];
    }
  }

  float vdeqScale[ascsim::kQuantizersPerTable] = {};
  int16_t vdeqOffset[ascsim::kQuantizersPerTable] = {};
  bool vdeqSignMode[ascsim::kQuantizersPerTable] = {};
};

template <typename Deferred = void>
void SetDeqScale(half scale) {
  ascsim::SetDequantRegister<Deferred>(scale.bits);
}

template <typename Deferred = void>
void SetDeqScale(float scale, int16_t offset, bool signMode) {
  ascsim::SetDequantRegister<Deferred>(ascsim::Quantizer{scale, offset, signMode}.Encode());
}

template <typename T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo, ascsim::Site site = {}) {
  static_assert(std::is_same_v<PrimT<T>, uint64_t>, "SetDeqScale's table must be of uint64_t");
  for (uint32_t i = 0; i < ascsim::kQuantizersPerTable; ++i) {
    const ascsim::Quantizer quantizer{vdeqInfo.vdeqScale[i], vdeqInfo.vdeqOffset[i],
                                      vdeqInfo.vdeqSignMode[i]};
    vdeq.SetValue(i, quantizer.Encode(), site);
  }
  const uint64_t offset = vdeq.view().address - ascsim::LocalView(0, 0, site).address;
  if (offset % ascsim::kBlockBytes != 0) {
    ascsim::ReportParameter("SetDeqScale's table must start at a multiple of 32 bytes", site);
  }
  ascsim::SetDequantRegister<T>(offset / ascsim::kBlockBytes);
}

#define ASCSIM_DEQUANT_CALLS(Name)                                                                 \
  template <typename T, typename U, bool isVecDeq = true, bool halfBlock = true>                   \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count,                  \
            ascsim::Site site = {}) {                                                              \
    constexpr uint8_t kDstStride = sizeof(PrimT<T>) == 1 ? 8 : 4;                                  \
    ascsim::IssueDequant<isVecDeq, halfBlock>(dst, src, ascsim::FirstLanes<PrimT<U>>(count, site), \
                                              {1, 1, kDstStride, 8}, site);                        \
  }                                                                                                \
  template <typename T, typename U, bool isSetMask = true, bool isVecDeq = true,                   \
            bool halfBlock = true>                                                                 \
  void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::MaskArgument mask,       \
            ascsim::Passed repeatTime, const UnaryRepeatParams& params, ascsim::Site site = {}) {  \
    ascsim::IssueDequant<isVecDeq, halfBlock>(                                                     \
        dst, src,                                                                                  \
        mask.ToLanes<ascsim::Op::kCastDequant, PrimT<U>, isSetMask>(repeatTime,                    \
                                                                    params.ascsim_given, site),    \
        params, site);                                                                             \
  }
ASCSIM_DEQUANT_CALLS(CastDequant)
ASCSIM_DEQUANT_CALLS(CastDeq)
#undef ASCSIM_DEQUANT_CALLS

ASCSIM_MIXED_BINARY_CALLS(AddDeqRelu)

template <bool isSetMask>
void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                const LocalTensor<int32_t>& src1, ascsim::MaskArgument mask,
                ascsim::Passed repeatTime, const BinaryRepeatParams& params,
                ascsim::Site site = {}) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params, site);
}

}  // namespace AscendC
