// The scalar unit's cache of GM, and the ways around it.
#pragma once

#include <cstdint>

#include "ascsim/abi/core.h"
#include "ascsim/api/global_tensor.h"

namespace AscendC {

enum class CacheLine : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, ascsim::Site site = {}) {
  if (dcciDst == DcciDst::CACHELINE_UB) return;
  ascsim::FlushDataCache(dst.view().address, entireType == CacheLine::ENTIRE_DATA_CACHE, site);
}

template <typename T>
T ReadGmByPassDCache(const T* addr, ascsim::Site site = {}) {
  const ascsim::View view = ascsim::GlobalView(reinterpret_cast<ascsim::Address>(addr));
  T value{};
  ascsim::AccessUncached({view, sizeof(T), ascsim::Use::kRead, false, site}, &value);
  return value;
}

template <typename T>
void WriteGmByPassDCache(T* addr, T value, ascsim::Site site = {}) {
  const ascsim::View view = ascsim::GlobalView(reinterpret_cast<ascsim::Address>(addr));
  ascsim::AccessUncached({view, sizeof(T), ascsim::Use::kWrite, false, site}, &value);
}

}  // namespace AscendC
