// The copies into L1 and the bias table that change their data, and Fill.
#include "lowering/cube/copies.h"

#include "lowering/cube/call.h"

namespace ascsim {

void CopyToNz(const TypedView& dst, const View& src, const NzCopy& copy, Site site) {
  // A vector core may have a server to relay it to, which the engine knows.
  OnCore([&](Engine& engine) {
    const CubeCall call{engine, Op::kDataCopyToNz, site};
    call.RequireIn(dst.view, "dst", {Memory::kL1});
    if (copy.matrices == 0 || copy.rows == 0 || copy.row_bytes == 0) return;
    Instruction instruction = BeginCopy(call.op, dst.view, src, site);
    instruction.detail = &copy;
    instruction.AddListed(dst.view, dst.type, Use::kWrite);
    instruction.AddListed(src, dst.type, Use::kRead, 1);
    call.engine.Issue(instruction);
  });
}

void WidenToBiasTable(const View& dst, const View& src, uint16_t bursts, uint16_t blocks,
                      uint16_t src_gap, uint16_t dst_gap, Site site) {
  OnCube(Op::kDataCopyToBias, site, [&](const CubeCall& call) {
    call.RequireIn(dst, "dst", {Memory::kBias});
    call.RequireIn(src, "src", {Memory::kL1});
    call.CheckRange("blockCount", bursts, 0, 4095);
    const uint64_t unit = InfoOf(Memory::kBias).alignment;
    const uint64_t bytes = blocks * unit;
    Instruction instruction = BeginCopy(call.op, dst, src, site);
    instruction.AddBursts(dst, DType::kFloat, Use::kWrite, bursts, 2 * bytes,
                          2 * bytes + dst_gap * unit, unit);
    instruction.AddBursts(src, DType::kHalf, Use::kRead, bursts, bytes,
                          bytes + uint64_t{src_gap} * kBlockBytes, kBlockBytes);
    call.engine.Issue(instruction);
  });
}

void FillCubeMemory(const TypedView& dst, const FillPattern& pattern, Site site) {
  OnCube(Op::kFill, site, [&](const CubeCall& call) {
    const Memory memory = dst.view.memory;
    call.RequireIn(dst.view, "dst", {Memory::kL1, Memory::kL0A, Memory::kL0B});
    call.CheckRange("repeatTimes", pattern.repeats, 0, INT16_MAX);
    call.CheckRange("blockNum", pattern.blocks, 0, INT16_MAX);
    call.CheckRange("dstGap", pattern.gap, 0, INT16_MAX);
    const uint64_t unit = InfoOf(memory).alignment;
    Instruction instruction(call.op, memory == Memory::kL1 ? Pipe::kMte2 : Pipe::kMte1, site);
    instruction.scalar = pattern.value;
    instruction.AddBursts(dst.view, dst.type, Use::kWrite, pattern.repeats, pattern.blocks * unit,
                          (pattern.blocks + pattern.gap) * unit, unit);
    call.engine.Issue(instruction);
  });
}

}  // namespace ascsim
