// Sorting and merging by score, from the highest down, and the proposals that older chips sort.
#pragma once

#include "ascsim/api/vector/crosslane_support.h"

namespace AscendC {

inline constexpr uint8_t MRG_SORT_ELEMENT_LEN = ascsim::kMergeQueues;

struct MrgSort4Info {
  MrgSort4Info() = default;
  constexpr MrgSort4Info(const uint16_t* lengths, bool suspends, uint16_t valid,
                         ascsim::Passed repeats, ascsim::Maker maker = ascsim::Maker())
      : elementLengths{lengths[0], lengths[1], lengths[2], lengths[3]},
        ifExhaustedSuspension(suspends),
        validBit(valid) {
    ASCSIM_GIVE(repeatTimes, repeats);
  }

  uint16_t elementLengths[MRG_SORT_ELEMENT_LEN] = {};
  bool ifExhaustedSuspension = false;
  uint16_t validBit = 0;
  uint16_t repeatTimes = 1;
  ascsim::GivenValues ascsim_given;
};

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T>& first, const LocalTensor<T>& second,
                 const LocalTensor<T>& third, const LocalTensor<T>& fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

}  // namespace AscendC

namespace ascsim {

inline void IssueMerge(Op op, DType type, const View& dst, const View* queues,
                       const AscendC::MrgSort4Info& params, Site site) {
  constexpr int64_t kMaxLength = 4095;
  params.ascsim_given.Check(Reach::kAlways, site);
  const uint32_t record_bytes = RecordBytes(op, type);
  if (params.validBit != 3 && params.validBit != 7 && params.validBit != 15) {
    return ReportParameter("validBit must be 3, 7 or 15", site);
  }
  const int valid = __builtin_popcount(params.validBit);
  uint32_t bytes[kMergeQueues] = {};
  uint64_t total = 0;
  bool can_repeat = valid == kMergeQueues && !params.ifExhaustedSuspension;
  for (int i = 0; i < valid; ++i) {
    bytes[i] = InField("elementLengths", params.elementLengths[i], kMaxLength, site) * record_bytes;
    can_repeat =
        can_repeat && bytes[i] == bytes[0] && queues[i].address == queues[0].address + total;
    total += bytes[i];
  }
  CheckRange("repeatTimes", params.repeatTimes, op == Op::kMrgSort4 ? 1 : 0, kMaxRepeatField, site);
  uint32_t repeats = params.repeatTimes & kMaxRepeatField;
  if (repeats > 1 && !can_repeat) {
    ReportParameter(
        "a merge repeats only over four queues of one length that lie end to end, "
        "without ifExhaustedSuspension",
        site);
    repeats = 1;
  }
  Instruction instruction(op, Pipe::kV, site);
  instruction.mode = params.ifExhaustedSuspension;
  instruction.AddListed(dst, type, Use::kWrite, op == Op::kMrgSort ? kBlockBytes : record_bytes);
  for (int i = 0; i < valid; ++i) {
    instruction.AddBursts(queues[i], type, Use::kRead, repeats, bytes[i], total, record_bytes);
  }
  IssueUnmasked(instruction, repeats * total / record_bytes, kSortedAtOnce);
}

template <Op op, typename T>
void Merge(const View& dst, const AscendC::MrgSortSrcList<T>& src,
           const AscendC::MrgSort4Info& params, Site site) {
  RequireSupport<op, T>();
  const View queues[] = {src.src1.view(), src.src2.view(), src.src3.view(), src.src4.view()};
  IssueMerge(op, kDTypeOf<T>, dst, queues, params, site);
}

// RpSort16, and the calls that move one field of each proposal.
template <Op op, typename T>
void IssueOnProposals(const View& dst, const View& src, int32_t repeats, int32_t field, Site site) {
  constexpr int32_t kLastField = 5;
  constexpr uint32_t kProposalBytes = kProposalFields * kSizeOf<T>;
  RequireSupport<op, T>();
  const uint32_t count = InField("repeatTime", repeats, kMaxRepeatField, site) * kProposalsAtOnce;
  CheckRange("modeNumber", field, 0, kLastField, site);
  if (field < 0 || field > kLastField) return;
  Instruction instruction(op, Pipe::kV, site);
  const auto add = [&](const View& view, Use use, bool holds_proposals) {
    if (op == Op::kRpSort16 || !holds_proposals) {
      AddRun(instruction, view, kDTypeOf<T>, use,
             count * (holds_proposals ? kProposalBytes : kSizeOf<T>));
    } else {
      instruction.AddListed(view, kDTypeOf<T>, use);
    }
  };
  add(dst, Use::kWrite, op != Op::kProposalExtract);
  add(src, Use::kRead, op != Op::kProposalConcat);
  instruction.argument = static_cast<uint32_t>(field);
  IssueUnmasked(instruction, count, kProposalsAtOnce);
}

}  // namespace ascsim

namespace AscendC {

template <typename T>
void Sort32(const LocalTensor<T>& dst, const LocalTensor<T>& src0,
            const LocalTensor<uint32_t>& src1, int32_t repeatTime, ascsim::Site site = {}) {
  using ascsim::AddRun, ascsim::kDTypeOf, ascsim::Use;
  ascsim::RequireSupport<ascsim::Op::kSort32, T>();
  const uint32_t count = ascsim::InField("repeatTime", repeatTime, ascsim::kMaxRepeatField, site) *
                         ascsim::kSortedAtOnce;
  ascsim::Instruction instruction(ascsim::Op::kSort32, ascsim::Pipe::kV, site);
  AddRun(instruction, dst.view(), kDTypeOf<T>, Use::kWrite, count * ascsim::kScoredIndexBytes);
  AddRun(instruction, src0.view(), kDTypeOf<T>, Use::kRead, count * ascsim::kSizeOf<T>);
  AddRun(instruction, src1.view(), kDTypeOf<uint32_t>, Use::kRead, count * sizeof(uint32_t));
  ascsim::IssueUnmasked(instruction, count, ascsim::kSortedAtOnce);
}

template <typename T>
void MrgSort(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
             ascsim::Site site = {}) {
  ascsim::Merge<ascsim::Op::kMrgSort>(dst.view(), src, params, site);
}

template <typename T>
void MrgSort4(const LocalTensor<T>& dst, const MrgSortSrcList<T>& src, const MrgSort4Info& params,
              ascsim::Site site = {}) {
  ascsim::Merge<ascsim::Op::kMrgSort4>(dst.view(), src, params, site);
}

template <typename T = uint16_t>
void GetMrgSortResult(uint16_t& mrgSortList1, uint16_t& mrgSortList2, uint16_t& mrgSortList3,
                      uint16_t& mrgSortList4) {
  ascsim::RequireSupport<ascsim::Op::kGetMrgSortResult, T>();
  const uint16_t* merged = ascsim::LastResults().merged;
  mrgSortList1 = merged[0];
  mrgSortList2 = merged[1];
  mrgSortList3 = merged[2];
  mrgSortList4 = merged[3];
}

template <typename T>
void RpSort16(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
              ascsim::Site site = {}) {
  ascsim::IssueOnProposals<ascsim::Op::kRpSort16, T>(dst.view(), src.view(), repeatTime, 0, site);
}

template <typename T>
void ProposalConcat(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                    int32_t modeNumber, ascsim::Site site = {}) {
  ascsim::IssueOnProposals<ascsim::Op::kProposalConcat, T>(dst.view(), src.view(), repeatTime,
                                                           modeNumber, site);
}

template <typename T>
void ProposalExtract(const LocalTensor<T>& dst, const LocalTensor<T>& src, int32_t repeatTime,
                     int32_t modeNumber, ascsim::Site site = {}) {
  ascsim::IssueOnProposals<ascsim::Op::kProposalExtract, T>(dst.view(), src.view(), repeatTime,
                                                            modeNumber, site);
}

}  // namespace AscendC
