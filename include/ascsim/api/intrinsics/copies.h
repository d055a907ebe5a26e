// The intrinsics that copy. See pointers.h.
#pragma once

#include <cstdint>

#include "ascsim/api/copy_pad.h"
#include "ascsim/api/intrinsics/pointers.h"

namespace ascsim::intrinsics {

// Lengths and gaps count blocks.
#define ASCSIM_BLOCK_COPY(name, dst_view, src_view)                                             \
  template <typename Byte = uint8_t>                                                            \
  void name(void* dst, const void* src, uint8_t /*sid*/, Passed bursts, Passed length,          \
            Passed src_gap, Passed dst_gap, Site site = {}) {                                   \
    IssueCopy<Byte>(                                                                            \
        dst_view, src_view,                                                                     \
        BurstsOf({bursts, length, src_gap, dst_gap, Maker(site.file, site.line)}, site), site); \
  }
ASCSIM_BLOCK_COPY(copy_gm_to_ubuf, UbAt(dst, site), GmAt(src))
ASCSIM_BLOCK_COPY(copy_ubuf_to_gm, GmAt(dst), UbAt(src, site))
ASCSIM_BLOCK_COPY(copy_ubuf_to_ubuf, UbAt(dst, site), UbAt(src, site))
#undef ASCSIM_BLOCK_COPY

// Lengths, and gaps in GM, count bytes. Padding counts elements, and set_mov_pad_val gives its
// value.
#define ASCSIM_BYTE_COPIES(bits)                                                                   \
  template <typename T = uint##bits##_t>                                                           \
  void copy_gm_to_ubuf_align_b##bits(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, \
                                     uint32_t length, uint8_t left, uint8_t right,                 \
                                     uint32_t src_gap, uint32_t dst_gap, Site site = {}) {         \
    IssuePaddedLoad<T>(UbAt(dst, site), GmAt(src),                                                 \
                       AscendC::DataCopyExtParams{bursts, length, src_gap, dst_gap, 0},            \
                       AscendC::DataCopyPadExtParams<T>{false, left, right, 0}, site);             \
  }                                                                                                \
  template <typename T = uint##bits##_t>                                                           \
  void copy_ubuf_to_gm_align_b##bits(void* dst, const void* src, uint8_t /*sid*/, uint16_t bursts, \
                                     uint32_t length, uint8_t /*left*/, uint8_t /*right*/,         \
                                     uint32_t src_gap, uint32_t dst_gap, Site site = {}) {         \
    IssueExactStore<T>(GmAt(dst), UbAt(src, site),                                                 \
                       AscendC::DataCopyExtParams{bursts, length, src_gap, dst_gap, 0}, site);     \
  }
ASCSIM_BYTE_COPIES(8)
ASCSIM_BYTE_COPIES(16)
ASCSIM_BYTE_COPIES(32)
#undef ASCSIM_BYTE_COPIES

template <typename T>
void set_mov_pad_val(T value) {
  AscendC::SetPadValue(value);
}

}  // namespace ascsim::intrinsics

// Not in the reference, but public kernels call them.
namespace AscendC {

template <typename T>
void DataCopyUB2GMImpl(T* dst, const T* src, const DataCopyParams& params, ascsim::Site site = {}) {
  ascsim::IssueCopy<T, true>(ascsim::GmAt(dst), ascsim::UbAt(src, site),
                             ascsim::BurstsOf(params, site), site);
}

#define ASCSIM_PADDED_COPIES(Params, Padding)                                                      \
  template <typename T>                                                                            \
  void DataCopyPadGm2UBImpl(T* dst, const T* src, const Params& params, const Padding& pad,        \
                            uint8_t /*cacheMode*/ = 0, ascsim::Site site = {}) {                   \
    ascsim::IssuePaddedLoad<T>(ascsim::UbAt(dst, site), ascsim::GmAt(src), params, pad, site);     \
  }                                                                                                \
  template <typename T>                                                                            \
  void DataCopyPadUB2GMImpl(T* dst, const T* src, const Params& params, uint8_t /*cacheMode*/ = 0, \
                            ascsim::Site site = {}) {                                              \
    ascsim::IssueExactStore<T>(ascsim::GmAt(dst), ascsim::UbAt(src, site), params, site);          \
  }
ASCSIM_PADDED_COPIES(DataCopyParams, DataCopyPadParams)
ASCSIM_PADDED_COPIES(DataCopyExtParams, DataCopyPadExtParams<T>)
#undef ASCSIM_PADDED_COPIES

}  // namespace AscendC
