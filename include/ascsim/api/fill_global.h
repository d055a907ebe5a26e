// Fills GM with one value, by way of the UB that no buffer has taken yet.
#pragma once

#include <cstdint>
#include <utility>

#include "ascsim/api/copy.h"
#include "ascsim/api/elementwise.h"
#include "ascsim/api/pipe.h"

namespace ascsim {

template <AscendC::HardEvent route>
void PassFlag(Site site) {
  const AscendC::TEventID event = GetTPipePtr()->FetchEventID(route, site);
  AscendC::SetFlag<route>(event, site);
  AscendC::WaitFlag<route>(event, site);
}

}  // namespace ascsim

namespace AscendC {

// As on the chip, nothing waits for the stores: that UB is not free again until MTE3 has finished.
template <typename T>
void Fill(const GlobalTensor<T>& gmWorkspaceAddr, uint64_t size,
          typename GlobalTensor<T>::PrimType value, ascsim::Site site = {}) {
  ASCSIM_REQUIRE(T, kFillGlobal, "filling GM");
  if (size == 0) return;
  LocalTensor<T> scratch;
  if (!PopStackBuffer<T, TPosition::LCM>(scratch, site)) {
    return ascsim::ReportParameter("filling GM needs free UB, so do it before InitBuffer", site);
  }
  const auto smaller = [](uint64_t a, uint64_t b) { return a < b ? a : b; };
  const uint64_t step =
      smaller(size, smaller(scratch.GetSize(), MAX_REPEAT_TIMES * ONE_BLK_SIZE / sizeof(T)));
  // The reference asks for flags between two calls only if their values differ.
  const uint64_t word = ascsim::ScalarBits(value) * (sizeof(T) == 2 ? 0x10001 : 1);
  const TPipe* pipe = GetTPipePtr();
  if (pipe != nullptr && std::exchange(pipe->ascsim_filled_with, word) == word)
    ascsim::PassFlag<HardEvent::MTE3_V>(site);
  Duplicate(scratch, value, static_cast<int32_t>(step), site);
  ascsim::PassFlag<HardEvent::V_MTE3>(site);
  for (uint64_t done = 0; done < size; done += step) {
    ascsim::IssueCopy<T, true>(gmWorkspaceAddr[done].view(), scratch.view(),
                               {1, smaller(step, size - done) * sizeof(T), 0, 0}, site, "Fill");
  }
}

// The older spellings.
template <typename T>
void InitGlobalMemory(const GlobalTensor<T>& gmWorkspaceAddr, uint64_t size,
                      typename GlobalTensor<T>::PrimType value, ascsim::Site site = {}) {
  Fill(gmWorkspaceAddr, size, value, site);
}
template <typename T>
void InitOutput(const GlobalTensor<T>& gmWorkspaceAddr, uint32_t size,
                typename GlobalTensor<T>::PrimType value = 0, ascsim::Site site = {}) {
  Fill(gmWorkspaceAddr, size, value, site);
}

}  // namespace AscendC
