// The copies into L1 and the bias table that change their data, and Fill.
#include <cstring>

#include "exec/cube/details.h"
#include "exec/cube/handlers.h"

namespace ascsim {
namespace {

// Calls visit(dst, src) for each matrix.
template <typename Visit>
void ForEachMatrix(const Instruction& instruction, Visit visit) {
  const auto& copy = DetailOf<NzCopy>(instruction);
  for (uint32_t matrix = 0; matrix < copy.matrices; ++matrix) {
    visit(instruction.operands[0].view.address + matrix * copy.dst_matrix_stride,
          instruction.operands[1].view.address + matrix * copy.src_matrix_stride);
  }
}

void RunNzCopy(Core& /*core*/, const Instruction& instruction) {
  constexpr uint64_t kRowsAhead = 8;
  const NzCopy copy = DetailOf<NzCopy>(instruction);
  const uint64_t tail = copy.row_bytes % kBlockBytes;
  ForEachMatrix(instruction, [&](Address dst, Address src) {
    for (uint32_t row = 0; row < copy.rows; ++row) {
      Address to = dst + row * copy.dst_row_stride;
      Address from = src + row * copy.src_row_stride;
      for (const Address end = from + copy.row_bytes - tail; from != end; from += kBlockBytes) {
        __builtin_prefetch(Pointer(from + kRowsAhead * copy.src_row_stride));
        std::memcpy(Pointer(to), Pointer(from), kBlockBytes);
        to += copy.dst_strip_stride;
      }
      if (tail == 0) continue;
      std::memset(Pointer(to), 0, kBlockBytes);
      std::memcpy(Pointer(to), Pointer(from), tail);
    }
  });
}

void ListNzSpans(Core& /*core*/, const Instruction& instruction, Footprint& footprint) {
  const auto& copy = DetailOf<NzCopy>(instruction);
  ForEachMatrix(instruction, [&](Address dst, Address src) {
    footprint.Add(1, src, copy.row_bytes, copy.src_row_stride, copy.rows);
    for (uint64_t strip = 0; strip * kBlockBytes < copy.row_bytes; ++strip) {
      footprint.Add(0, dst + strip * copy.dst_strip_stride, kBlockBytes, copy.dst_row_stride,
                    copy.rows);
    }
  });
}

void ListNzFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                 std::vector<Flow>& flows) {
  const auto& copy = DetailOf<NzCopy>(instruction);
  ForEachMatrix(instruction, [&](Address dst, Address src) {
    for (uint64_t at = 0; at < copy.row_bytes; at += kBlockBytes, dst += copy.dst_strip_stride) {
      for (uint32_t row = 0; row < copy.rows; ++row) {
        flows.push_back(Flow::Bytes(0, dst + row * copy.dst_row_stride, 1,
                                    src + row * copy.src_row_stride + at,
                                    std::min<uint64_t>(kBlockBytes, copy.row_bytes - at)));
      }
    }
  });
}

void RunWidening(Core& /*core*/, const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    std::copy_n(Pointer<half>(src.view.address + burst * src.stride),
                src.burst_bytes / sizeof(half),
                Pointer<float>(dst.view.address + burst * dst.stride));
  }
}

void ListWideningFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                       std::vector<Flow>& flows) {
  const Operand& dst = instruction.operands[0];
  const Operand& src = instruction.operands[1];
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    flows.push_back({Flow::Kind::kLanes, 0, 1, 32, 16, (dst.view.address + burst * dst.stride) * 8,
                     (src.view.address + burst * src.stride) * 8, src.burst_bytes / sizeof(half)});
  }
}

void RunFill(Core& /*core*/, const Instruction& instruction) {
  const Operand& dst = instruction.operands[0];
  const auto word =
      static_cast<uint32_t>(instruction.scalar * (BitsOf(dst.type) == 16 ? 0x10001 : 1));
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    std::fill_n(Pointer<uint32_t>(dst.view.address + burst * dst.stride),
                dst.burst_bytes / sizeof(word), word);
  }
}

}  // namespace

void RegisterCubeCopies(HandlerTable& table) {
  table[Op::kDataCopyToNz] = {RunNzCopy, ListNzSpans, ListNzFlows};
  table[Op::kDataCopyToBias] = {RunWidening, nullptr, ListWideningFlows};
  table[Op::kFill] = {RunFill};
}

}  // namespace ascsim
