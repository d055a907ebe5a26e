#include "exec/simd/block_select.h"

#include <cstring>

#include "ascsim/isa/instruction.h"
#include "exec/simd/arm_names.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exec/simd/block_select.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE auto MaskOf(D d, uint64_t bits) {
  return hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
}

template <typename T>
void SelectAs(const BlockSelection selection) {
  constexpr size_t kPerBlock = kBlockBytes / sizeof(T);
  constexpr size_t kWords = kRepeatBytes / sizeof(T) / 64;
  const hn::CappedTag<T, kPerBlock> d;
  const size_t lanes = hn::Lanes(d);
  const uint64_t all = (uint64_t{1} << lanes) - 1;
  for (uint64_t repeat = 0; repeat < selection.repeats; ++repeat) {
    for (size_t word = 0; word < kWords; ++word) {
      uint64_t active = repeat + 1 == selection.repeats ? selection.active_in_last.words[word]
                                                        : selection.active.words[word];
      uint64_t bits = 0;
      std::memcpy(&bits, selection.bits + repeat * selection.bits_stride + word * 8, sizeof(bits));
      for (size_t block = word * 64 / kPerBlock; active != 0; ++block) {
        const auto at = [&](const BlockSelection::Blocks& blocks) HWY_ATTR {
          return reinterpret_cast<T*>(blocks.address + repeat * blocks.repeat_stride +
                                      block * blocks.block_stride);
        };
        for (size_t lane = 0; lane < kPerBlock; lane += lanes, active >>= lanes, bits >>= lanes) {
          if ((active & all) == 0) continue;
          T* const to = at(selection.dst) + lane;
          auto chosen = hn::IfThenElse(MaskOf(d, bits), hn::LoadU(d, at(selection.if_set) + lane),
                                       hn::LoadU(d, at(selection.if_clear) + lane));
          if ((active & all) != all)
            chosen = hn::IfThenElse(MaskOf(d, active), chosen, hn::LoadU(d, to));
          hn::StoreU(chosen, d, to);
        }
      }
    }
  }
}

}  // namespace

void SelectBlocksOnTarget(const BlockSelection& selection) {
  selection.element_bytes == 2 ? SelectAs<uint16_t>(selection) : SelectAs<uint32_t>(selection);
}

}  // namespace ascsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim {

HWY_EXPORT(SelectBlocksOnTarget);
void SelectBlocks(const BlockSelection& selection) {
  HWY_DYNAMIC_DISPATCH(SelectBlocksOnTarget)(selection);
}

}  // namespace ascsim
#endif
