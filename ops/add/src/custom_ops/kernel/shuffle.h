// Moves elements about in UB at the vector unit's full rate, which Gather is far from.
//
// Vector instructions address whole blocks. But after 16 blocks of 16-bit words are transposed,
// each block holds one word of every former block. Transposing them back in another order, or some
// of them twice, therefore moves words. These functions work on whole groups of 16 blocks, and so
// read and write past `count` up to the end of a group.
#pragma once

#include "custom_ops/kernel/basics.h"

namespace custom_ops {

constexpr uint32_t kBlockWords = kBlockBytes / sizeof(uint16_t);

template <typename Word>
struct BlockLists {
  AscendC::LocalTensor<Word> dst[kTransposeBlocks];
  AscendC::LocalTensor<Word> src[kTransposeBlocks];

  // The strides are in blocks. The chip would apply them to a lone repeat too.
  __aicore__ inline void Transpose(uint32_t repeats, uint32_t dst_stride, uint32_t src_stride) {
    const AscendC::TransDataTo5HDParams params(false, false, static_cast<uint8_t>(repeats),
                                               static_cast<uint16_t>(repeats > 1 ? dst_stride : 0),
                                               static_cast<uint16_t>(repeats > 1 ? src_stride : 0));
    AscendC::TransDataTo5HD<Word>(dst, src, params);
  }
};

// Word i of each new block comes from block `i ^ flip` of its group.
__aicore__ inline void TransposeGroups(const Bytes& dst, const Bytes& src, uint32_t groups,
                                       uint32_t flip = 0) {
  BlockLists<uint16_t> lists;
  for (uint32_t i = 0; i < kTransposeBlocks; ++i) {
    lists.dst[i] = As<uint16_t>(dst[i * kBlockBytes]);
    lists.src[i] = As<uint16_t>(src[(i ^ flip) * kBlockBytes]);
  }
  lists.Transpose(groups, kTransposeBlocks, kTransposeBlocks);
  AwaitVector();
}

// Exchanges the 32-bit halves of each 64-bit element. dst may be src.
__aicore__ inline void SwapHalves(const Bytes& dst, const Bytes& src, uint32_t count,
                                  const Bytes& scratch) {
  const uint32_t groups = UnitsFor(count * sizeof(uint64_t), kTransposeBytes);
  TransposeGroups(scratch, src, groups);
  TransposeGroups(dst, scratch, groups, sizeof(uint32_t) / sizeof(uint16_t));
}

// Writes each of `count` elements of `size` bytes `times` times in a row. That takes `times`
// instructions.
__aicore__ inline void RepeatByTransposing(const Bytes& dst, const Bytes& src, uint32_t count,
                                           uint32_t size, uint32_t times, const Bytes& scratch) {
  const uint32_t groups = UnitsFor(count * size, kTransposeBytes);
  const uint32_t words = size / sizeof(uint16_t);
  TransposeGroups(scratch, src, groups);
  BlockLists<uint16_t> lists;
  for (uint32_t block = 0; block < times; ++block) {
    for (uint32_t i = 0; i < kTransposeBlocks; ++i) {
      const uint32_t word = block * kBlockWords + i;
      const uint32_t source = word / (words * times) * words + word % words;
      lists.dst[i] = As<uint16_t>(dst[(i * times + block) * kBlockBytes]);
      lists.src[i] = As<uint16_t>(scratch[source * kBlockBytes]);
    }
    lists.Transpose(groups, kTransposeBlocks * times, kTransposeBlocks);
  }
  AwaitVector();
}

#if ADD_HAS_VECTOR_COPY

// Fills a block with each element.
__aicore__ inline void SpreadToBlocks(const Bytes& dst, const Bytes& src, uint32_t count,
                                      uint32_t size, const Bytes& scratch) {
#if ADD_HAS_BRCB
  const auto repeats = static_cast<uint8_t>(UnitsFor(count, kRepeatBlocks));
  const AscendC::BrcbRepeatParams dense(1, kRepeatBlocks);
  if (size == sizeof(uint16_t)) AscendC::Brcb(As<uint16_t>(dst), As<uint16_t>(src), repeats, dense);
  if (size == sizeof(uint32_t)) AscendC::Brcb(As<uint32_t>(dst), As<uint32_t>(src), repeats, dense);
  if (size < sizeof(uint64_t)) return AwaitVector();
#endif
  RepeatByTransposing(dst, src, count, size, kBlockBytes / size, scratch);
}

// Repeats elements along rows that are longer than a block, in at most 16 copies.
//
// Each element becomes a block, which is copied along its row. Rows that are 16 apart begin at the
// same place in a block, so one instruction serves them all. It must begin on a block, and so
// spoils the end of the row before, which is therefore written later.
__aicore__ inline void RepeatByCopying(const Bytes& dst, const Bytes& src, uint32_t count,
                                       uint32_t size, uint32_t times, const Bytes& scratch) {
  const Bytes blocks = scratch[UnitsFor(count * size, kTransposeBytes) * kTransposeBytes];
  SpreadToBlocks(blocks, src, count, size, scratch);
  const uint32_t row_words = times * size / sizeof(uint16_t);
  AscendC::SetMaskCount();
  for (uint32_t row = Smaller(count, kBlockWords); row-- > 0;) {
    const uint32_t begin = row * row_words / kBlockWords * kBlockWords;
    const auto repeats = static_cast<uint8_t>(UnitsFor(count - row, kBlockWords));
    const AscendC::CopyRepeatParams strides(
        1, 0, static_cast<uint16_t>(repeats > 1 ? row_words : 0), kBlockWords);
    AscendC::SetVectorMask<uint16_t, AscendC::MaskMode::COUNTER>((row + 1) * row_words - begin);
    AscendC::Copy<uint16_t, false>(As<uint16_t>(dst)[begin],
                                   As<uint16_t>(blocks[row * kBlockBytes]),
                                   AscendC::MASK_PLACEHOLDER, repeats, strides);
    AwaitVector();
  }
  AscendC::SetMaskNorm();
  AscendC::ResetMask();
}

#endif

// From `columns` runs of `rows` elements, `stride` apart, to `rows` runs that are `pitch` apart.
template <typename Word>
__aicore__ inline void TransposeMatrix(const Bytes& dst, const Bytes& src, uint32_t rows,
                                       uint32_t columns, uint32_t stride, uint32_t pitch) {
  constexpr uint32_t kPerBlock = kBlockBytes / sizeof(Word);
  constexpr uint32_t kBlocksPerRow = kTransposeBlocks / kPerBlock;
  BlockLists<Word> lists;
  for (uint32_t column = 0; column < columns; column += kTransposeBlocks) {
    for (uint32_t i = 0; i < kTransposeBlocks; ++i) {
      const uint32_t target = i / kBlocksPerRow * pitch + column + i % kBlocksPerRow * kPerBlock;
      lists.dst[i] = As<Word>(dst)[target];
      lists.src[i] = As<Word>(src)[(column + i) * stride];
    }
    lists.Transpose(UnitsFor(rows, kPerBlock), pitch, 1);
  }
  AwaitVector();
}

}  // namespace custom_ops
