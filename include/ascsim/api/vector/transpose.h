#pragma once

#include "ascsim/api/vector/crosslane_support.h"
#include "ascsim/isa/architectures.h"

namespace AscendC {

inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = ascsim::kTransposeSide;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW
};

struct TransposeParamsExt {
  TransposeParamsExt() = default;
  constexpr TransposeParamsExt(ascsim::Passed n, ascsim::Passed c, ascsim::Passed h,
                               ascsim::Passed w, TransposeType type,
                               ascsim::Maker maker = ascsim::Maker())
      : transposeType(type) {
    ASCSIM_GIVE(nSize, n);
    ASCSIM_GIVE(cSize, c);
    ASCSIM_GIVE(hSize, h);
    ASCSIM_GIVE(wSize, w);
  }

  uint16_t nSize = 0;
  uint16_t cSize = 0;
  uint16_t hSize = 0;
  uint16_t wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
  ascsim::GivenValues ascsim_given;
};

struct TransDataTo5HDParams {
  TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, ascsim::Passed repeats,
                                 ascsim::Passed dstRep, ascsim::Passed srcRep,
                                 ascsim::Maker maker = ascsim::Maker())
      : dstHighHalf(dstHigh), srcHighHalf(srcHigh) {
    ASCSIM_GIVE(repeatTimes, repeats);
    ASCSIM_GIVE(dstRepStride, dstRep);
    ASCSIM_GIVE(srcRepStride, srcRep);
  }

  bool dstHighHalf = false;
  bool srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0;
  uint16_t srcRepStride = 0;
  ascsim::GivenValues ascsim_given;
};

}  // namespace AscendC

namespace ascsim {

// Transposes each of `matrices`, which lie end to end.
inline void IssueTranspose(Op op, DType type, const View& dst, const View& src, uint64_t matrices,
                           uint32_t rows, uint32_t columns, const View* scratch,
                           uint64_t scratch_bytes, Site site) {
  const uint32_t element_bytes = BitsOf(type) / 8;
  const uint64_t count = matrices * rows * columns;
  Instruction instruction(op, Pipe::kV, site);
  instruction.argument = rows;
  instruction.scalar = columns;
  AddRun(instruction, dst, type, Use::kWrite, count * element_bytes);
  AddRun(instruction, src, type, Use::kRead, count * element_bytes);
  if (scratch != nullptr) AddRun(instruction, *scratch, type, Use::kScratch, scratch_bytes);
  IssueUnmasked(instruction, count, kRepeatBytes / element_bytes);
}

inline void IssueEnhancedTranspose(DType type, const View& dst, const View& src,
                                   const View& scratch, const AscendC::TransposeParamsExt& params,
                                   Site site) {
  using AscendC::TransposeType;
  constexpr int64_t kMaxSide = 4095;
  params.ascsim_given.Check(Reach::kAlways, site);
  const TransposeType kind = params.transposeType;
  if (kind == TransposeType::TRANSPOSE_TYPE_NONE) return;
  if (kind == TransposeType::TRANSPOSE_ND2ND_B16) {
    CheckRange("hSize", params.hSize, kTransposeSide, kTransposeSide, site);
    CheckRange("wSize", params.wSize, kTransposeSide, kTransposeSide, site);
    if (type != DType::kUint16) ReportParameter("TRANSPOSE_ND2ND_B16 takes only uint16_t", site);
    return IssueTranspose(Op::kTranspose, DType::kUint16, dst, src, 1, kTransposeSide,
                          kTransposeSide, nullptr, 0, site);
  }
  const bool to_nhwc = kind == TransposeType::TRANSPOSE_NCHW2NHWC;
  if ((!to_nhwc && kind != TransposeType::TRANSPOSE_NHWC2NCHW) ||
      !TargetHas(Feature::kTransposeImages)) {
    return ReportParameter("Transpose lacks this transposeType on " ASCSIM_CHIP_LABEL, site);
  }
  const uint32_t channels = params.cSize;
  const uint32_t pixels = uint32_t{params.hSize} * params.wSize;
  CheckRange("cSize", channels, 0, kMaxSide, site);
  CheckRange("hSize * wSize", pixels, 0, kMaxSide, site);
  if (channels > kMaxSide || pixels > kMaxSide) return;
  if (pixels * BitsOf(type) / 8 % kBlockBytes != 0) {
    ReportParameter("hSize * wSize elements must span whole 32-byte blocks", site);
  }
  const uint32_t tile_bytes = (BitsOf(type) == 8 ? 2 : 1) * kTransposeSide * kBlockBytes;
  IssueTranspose(Op::kEnhancedTranspose, type, dst, src, params.nSize, to_nhwc ? channels : pixels,
                 to_nhwc ? pixels : channels,
                 TargetHas(Feature::kTransposeUsesScratch) ? &scratch : nullptr,
                 (to_nhwc ? channels + 2 : 2 * channels + 1) * tile_bytes, site);
}

// Bounds for blocks that are known only by their addresses.
inline View WholeUb(Site site) { return LocalView(0, kTarget.BytesOf(Memory::kUb), site); }

// The addresses are in `lists`, unless `tables` names the two tensors that hold them.
template <typename T>
void IssueBlockTranspose(const View& dst, const View& src, BlockLists& lists, const View* tables,
                         const AscendC::TransDataTo5HDParams& params, Site site) {
  RequireSupport<Op::kTransDataTo5HD, T>();
  params.ascsim_given.Check(params.repeatTimes, site);
  lists.dst_high_half = params.dstHighHalf;
  lists.src_high_half = params.srcHighHalf;
  Instruction instruction(Op::kTransDataTo5HD, Pipe::kV, site);
  instruction.detail = &lists;
  instruction.argument = params.repeatTimes;
  AddStrided(instruction, dst, kDTypeOf<T>, Use::kWrite, 0, params.dstRepStride * kBlockBytes);
  AddStrided(instruction, src, kDTypeOf<T>, Use::kRead, 0, params.srcRepStride * kBlockBytes);
  for (int i = 0; tables != nullptr && i < 2; ++i) {
    AddRun(instruction, tables[i], DType::kUint64, Use::kRead, sizeof(lists.dst));
  }
  const uint32_t columns = kSizeOf<T> == 4 ? kTransposeSide / 2 : kTransposeSide;
  IssueUnmasked(instruction, params.repeatTimes * kTransposeSide * columns,
                kRepeatBytes / kSizeOf<T>);
}

// Notes the tensors' addresses, and returns their buffer if they share one.
template <typename T>
View ListBlocks(const AscendC::LocalTensor<T>* tensors, Address* addresses, Site site) {
  bool shared = true;
  for (uint32_t i = 0; i < kTransposeSide; ++i) {
    addresses[i] = tensors[i].view().address;
    shared = shared && tensors[i].view().begin == tensors[0].view().begin;
  }
  return shared ? tensors[0].view() : WholeUb(site);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kTranspose, T>();
  ascsim::IssueTranspose(ascsim::Op::kTranspose, ascsim::kDTypeOf<T>, dst.view(), src.view(), 1,
                         ascsim::kTransposeSide, ascsim::kTransposeSide, nullptr, 0, site);
}

template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
               const LocalTensor<uint8_t>& sharedTmpBuffer,
               const TransposeParamsExt& transposeParams, ascsim::Site site = {}) {
  ascsim::RequireSupport<ascsim::Op::kEnhancedTranspose, T>();
  ascsim::IssueEnhancedTranspose(ascsim::kDTypeOf<T>, dst.view(), src.view(),
                                 sharedTmpBuffer.view(), transposeParams, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& nchwconvParams, ascsim::Site site = {}) {
  ascsim::BlockLists lists{};
  ascsim::IssueBlockTranspose<T>(ascsim::ListBlocks(dstList, lists.dst, site),
                                 ascsim::ListBlocks(srcList, lists.src, site), lists, nullptr,
                                 nchwconvParams, site);
}

template <typename T>
void TransDataTo5HD(const uint64_t* dstList, const uint64_t* srcList,
                    const TransDataTo5HDParams& nchwconvParams, ascsim::Site site = {}) {
  ascsim::BlockLists lists{};
  __builtin_memcpy(lists.dst, dstList, sizeof(lists.dst));
  __builtin_memcpy(lists.src, srcList, sizeof(lists.src));
  const ascsim::View ub = ascsim::WholeUb(site);
  ascsim::IssueBlockTranspose<T>(ub, ub, lists, nullptr, nchwconvParams, site);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t>& dst, const LocalTensor<uint64_t>& src,
                    const TransDataTo5HDParams& nchwconvParams, ascsim::Site site = {}) {
  ascsim::BlockLists lists{};
  const ascsim::View tables[] = {dst.view(), src.view()};
  const ascsim::View ub = ascsim::WholeUb(site);
  ascsim::IssueBlockTranspose<T>(ub, ub, lists, tables, nchwconvParams, site);
}

}  // namespace AscendC
