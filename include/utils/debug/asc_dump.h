// Prints a tensor's elements, in the device's format.
#pragma once

#include <cstdint>

#include "ascsim/abi/system.h"
#include "ascsim/abi/tensors.h"
#include "ascsim/api/availability.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"
#include "ascsim/isa/architectures.h"
#include "utils/debug/asc_printf.h"

namespace ascsim {

template <typename T>
void Dump(const View& view, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape,
          Site site) {
  ASCSIM_REQUIRE(T, kDumpTensor, "DumpTensor");
  if (ASCSIM_DUMP_ENABLED) DumpElements(ElementsOf<T>(view, count), label, shape, site);
}

}  // namespace ascsim

namespace AscendC {

#define ASCSIM_DUMP_CALLS(Tensor)                                                  \
  template <typename T>                                                            \
  void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,       \
                  ascsim::Site site = {}) {                                        \
    ascsim::Dump<T>(tensor.view(), desc, dumpSize, nullptr, site);                 \
  }                                                                                \
  template <typename T>                                                            \
  void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize,       \
                  const ShapeInfo& shapeInfo, ascsim::Site site = {}) {            \
    ascsim::Dump<T>(tensor.view(), desc, dumpSize, &shapeInfo, site);              \
  }                                                                                \
  template <typename T>                                                            \
  void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, \
                       uint32_t dumpSize, ascsim::Site site = {}) {                \
    DumpTensor(tensor[countOff], index, dumpSize, site);                           \
  }

ASCSIM_DUMP_CALLS(LocalTensor)
ASCSIM_DUMP_CALLS(GlobalTensor)
#undef ASCSIM_DUMP_CALLS

// Silent unless ASCENDC_TIME_STAMP_ON is defined.
template <typename Deferred = void>
void PrintTimeStamp([[maybe_unused]] uint32_t descId) {
  ASCSIM_REQUIRE(Deferred, kTimeStamps, "PrintTimeStamp");
#ifdef ASCENDC_TIME_STAMP_ON
  ascsim::Printf("descId is %u, rsv is 0, timeStamp is %d, pcPtr is 0, entry is 0.\n", descId,
                 ascsim::ReadCycleCounter());
#endif
}

}  // namespace AscendC

template <typename T>
void asc_dump_gm(const T* input, uint32_t desc, uint32_t dump_size, ascsim::Site site = {}) {
  const ascsim::View view = ascsim::GlobalView(reinterpret_cast<ascsim::Address>(input));
  ascsim::Dump<T>(view, desc, dump_size, nullptr, site);
}

// The low word of a local pointer is its offset.
#define ASCSIM_DUMP_LOCAL(name, memory)                                                          \
  template <typename T>                                                                          \
  void name(const T* input, uint32_t desc, uint32_t dump_size, ascsim::Site site = {}) {         \
    const auto offset = static_cast<uint32_t>(reinterpret_cast<ascsim::Address>(input));         \
    const ascsim::View view =                                                                    \
        ascsim::LocalView(offset, ascsim::BytesFor<T>(dump_size), site, ascsim::Memory::memory); \
    ascsim::Dump<T>(view, desc, dump_size, nullptr, site);                                       \
  }
ASCSIM_DUMP_LOCAL(asc_dump_ubuf, kUb)
ASCSIM_DUMP_LOCAL(asc_dump_l1buf, kL1)
ASCSIM_DUMP_LOCAL(asc_dump_cbuf, kL0C)
#undef ASCSIM_DUMP_LOCAL

template <typename T>
void asc_dump(const T* input, uint32_t desc, uint32_t dump_size, ascsim::Site site = {}) {
  const ascsim::Address offset =
      reinterpret_cast<ascsim::Address>(input) - ascsim::LocalView(0, 0, site).address;
  if (offset < ascsim::kTarget.BytesOf(ascsim::Memory::kUb))
    return asc_dump_ubuf(input, desc, dump_size, site);
  asc_dump_gm(input, desc, dump_size, site);
}

template <typename Deferred = void>
void asc_time_stamp(uint32_t desc_id) {
  AscendC::PrintTimeStamp<Deferred>(desc_id);
}
