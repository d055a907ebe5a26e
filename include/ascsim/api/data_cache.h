// The scalar unit's cache of GM, and the ways around it.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/api/builtins.h"
#include "ascsim/api/global_tensor.h"
#include "ascsim/api/local_tensor.h"

namespace ascsim {

template <typename T>
void BypassDataCache(const T* address, T& value, Use use, Site site) {
  ASCSIM_REQUIRE(T, kDataCacheBypass, "bypassing the data cache");
  static_assert(std::is_integral_v<T>, "only integers can bypass the data cache");
  const View view = GlobalView(reinterpret_cast<Address>(address));
  AccessUncached({view, sizeof(T), use, false, site}, &value);
}

}  // namespace ascsim

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

template <typename T, CacheLine entireType>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(T, kDataCacheFlush, "DataCacheCleanAndInvalid");
  dcci(dst.GetPhyAddr(), static_cast<uint64_t>(entireType), CACHELINE_OUT, site);
}

template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(T, kDataCacheFlushTarget, "DataCacheCleanAndInvalid with a DcciDst");
  dcci(dst.GetPhyAddr(), static_cast<uint64_t>(entireType), static_cast<uint64_t>(dcciDst), site);
}

// No line of GM lies at a UB address, so only the form for the entire cache has an effect.
template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>& /*dst*/, ascsim::Site site = {}) {
  DataCacheCleanAndInvalid<T, entireType, dcciDst>(GlobalTensor<T>(), site);
}

template <typename T>
T ReadGmByPassDCache(const T* addr, ascsim::Site site = {}) {
  T value{};
  ascsim::BypassDataCache(addr, value, ascsim::Use::kRead, site);
  return value;
}

template <typename T>
void WriteGmByPassDCache(T* addr, T value, ascsim::Site site = {}) {
  ascsim::BypassDataCache(addr, value, ascsim::Use::kWrite, site);
}

template <MemDsbT memory>
void DataSyncBarrier() {
  ASCSIM_REQUIRE(ascsim::Constant<memory>, kDataSyncBarrier, "DataSyncBarrier");
  dsb(static_cast<mem_dsb_t>(memory));
}

// Preloading changes no result.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>& /*src*/, T /*cacheOffset*/) {
  ASCSIM_REQUIRE(T, kDataCachePreload, "DataCachePreload");
}
template <typename Deferred = void>
void ICachePreLoad(int64_t /*preFetchLen*/) {
  ASCSIM_REQUIRE(Deferred, kInstructionPreload, "ICachePreLoad");
}
// 0 means that the preload has finished.
template <typename Deferred = void>
int64_t GetICachePreloadStatus() {
  ASCSIM_REQUIRE(Deferred, kInstructionPreloadStatus, "GetICachePreloadStatus");
  return 0;
}

// Not in the reference, like all that follows, but public kernels use it. A barrier for the
// compiler changes nothing here, and the empty pack ranks it below the user's own function.
template <typename... None>
std::enable_if_t<sizeof...(None) == 0> Barrier(None... /*none*/) {}

}  // namespace AscendC

#ifndef PRELOAD
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)
#endif

// With this, a kernel tells the chip's runtime where addresses that bypass L2 start.
struct OpSystemRunCfg {
  uint64_t l2Cacheoffset;
};
