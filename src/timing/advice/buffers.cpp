#include "timing/advice/buffers.h"

#include <algorithm>

namespace ascsim::timing {

std::vector<Extent> Merged(std::vector<Extent> extents) {
  std::sort(extents.begin(), extents.end(), [](Extent a, Extent b) { return a.begin < b.begin; });
  std::vector<Extent> merged;
  for (const Extent& extent : extents) {
    if (merged.empty() || extent.begin >= merged.back().end) merged.push_back(extent);
    merged.back().end = std::max(merged.back().end, extent.end);
  }
  return merged;
}

std::optional<size_t> IndexIn(const std::vector<Extent>& merged, LocalAddress address) {
  const auto found = std::partition_point(merged.begin(), merged.end(),
                                          [&](Extent extent) { return extent.end <= address; });
  if (found == merged.end() || address < found->begin) return std::nullopt;
  return found - merged.begin();
}

uint32_t UsedBytes(const RecordedLaunch& launch, Memory memory) {
  uint32_t used = 0;
  for (const Action& action : launch.actions) {
    for (const LocalOperand& operand : action.operands) {
      if (operand.In(memory)) used = std::max(used, OffsetOf(operand.end));
    }
  }
  return used;
}

bool UsesMatmul(const RecordedLaunch& launch) {
  return std::any_of(launch.actions.begin(), launch.actions.end(),
                     [](const Action& action) { return action.in_matmul; });
}

BufferMap::BufferMap(const RecordedLaunch& launch) : purposes_(launch.actions.size()) {
  std::vector<Extent> touched;
  for (const Action& action : launch.actions) {
    if (action.op == Op::kDuplicate || action.op == Op::kFill) continue;  // It may clear several.
    for (const LocalOperand& operand : action.operands) {
      if (operand.Exists()) touched.push_back({operand.begin, operand.end});
    }
  }
  extents_ = Merged(std::move(touched));

  // What first reads a buffer tells apart two inputs that lie in one allocation.
  std::vector<uint64_t> readers(extents_.size());
  for (const Action& action : launch.actions) {
    for (uint64_t i = 0; action.kind == Action::Kind::kCompute && i < kTrackedOperands; ++i) {
      const std::optional<size_t> buffer = Find(action.operands[i]);
      if (!buffer || !action.operands[i].reads || readers[*buffer] != 0) continue;
      readers[*buffer] = static_cast<uint64_t>(action.op) << 16 | i << 8 |
                         IndexOf(MemoryOf(action.operands[0].begin));
    }
  }
  for (size_t i = 0; i < launch.actions.size(); ++i) {
    const Action& action = launch.actions[i];
    const std::optional<size_t> buffer = Find(action.LocalSide());
    const uint64_t reader = action.kind == Action::Kind::kLoad && buffer ? readers[*buffer] : 0;
    purposes_[i] = reader << 8 | IndexOf(action.unit);
  }
}

uint64_t BufferMap::BytesIn(Memory memory) const {
  uint64_t bytes = 0;
  for (const Extent& extent : extents_)
    bytes += MemoryOf(extent.begin) == memory ? extent.end - extent.begin : 0;
  return bytes;
}

bool Widen(Action& copy, uint64_t distance, uint32_t factor) {
  if (factor == 1) return true;
  if (distance == copy.burst_bytes) {
    copy.burst_bytes *= factor;
  } else if (copy.bursts > 1 && distance == copy.bursts * copy.stride) {
    copy.bursts *= factor;
  } else {
    return false;
  }
  return true;
}

}  // namespace ascsim::timing
