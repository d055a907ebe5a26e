// The stretches of a core's own memories through which data passes from one pipe to another, and
// the streams of data that pass through them. Both follow from addresses, not from source lines,
// since one line can copy several tensors and several lines can copy one.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "timing/record/recording.h"

namespace ascsim::timing {

struct Extent {
  LocalAddress begin;
  LocalAddress end;
};

// Joins those that overlap, and sorts them.
std::vector<Extent> Merged(std::vector<Extent> extents);
// The index of the one among `merged` that holds the address, if any does.
std::optional<size_t> IndexIn(const std::vector<Extent>& merged, LocalAddress address);
// The end of what the launch touches in one of a core's memories.
uint32_t UsedBytes(const RecordedLaunch& launch, Memory memory);

bool UsesMatmul(const RecordedLaunch& launch);

// The copies in one direction between one allocation and buffers that serve one purpose.
using Stream = uint64_t;

class BufferMap {
 public:
  explicit BufferMap(const RecordedLaunch& launch);

  const std::vector<Extent>& extents() const { return extents_; }
  std::optional<size_t> Find(const LocalOperand& operand) const {
    return operand.Exists() ? IndexIn(extents_, operand.begin) : std::nullopt;
  }
  // What those in one memory take together.
  uint64_t BytesIn(Memory memory) const;
  // The step must be a copy.
  Stream StreamOf(const Step& step) const { return purposes_[step.action] << 16 | step.allocation; }

 private:
  std::vector<Extent> extents_;
  std::vector<uint64_t> purposes_;  // Of each action that copies.
};

// Makes a copy also move the next `factor` - 1 pieces, which start `distance` apart. False if they
// do not adjoin.
bool Widen(Action& copy, uint64_t distance, uint32_t factor);

}  // namespace ascsim::timing
