#include "exec/vector/dequantize.h"

#include <cmath>
#include <cstring>

#include "ascsim/isa/modes.h"
#include "exec/vector/lanewise.h"
#include "exec/vector/stretches.h"

namespace ascsim {
namespace {

Instruction WithoutScratch(Instruction instruction) {
  if (instruction.operands[instruction.operand_count - 1].use == Use::kScratch) {
    --instruction.operand_count;
  }
  return instruction;
}

void RunAddDeqRelu(Core& core, const Instruction& instruction) {
  RunLanewise(core, WithoutScratch(instruction));
}

void ListAddDeqReluFlows(const Instruction& instruction, const Footprint& footprint,
                         std::vector<Flow>& flows) {
  ListLanewiseFlows(WithoutScratch(instruction), footprint, flows);
}

// CastDequant to half is an ordinary lanewise operation.
bool GivesBytes(const Instruction& cast) { return cast.operands[0].walk == Walk::kListed; }

// Calls visit(dst, src, position in the block, lanes) for the active lanes of each source block.
// Their bytes go to the lower or upper half of the destination's block, as the mode says.
template <typename Visit>
void ForEachBlock(const Instruction& cast, Visit visit) {
  const Operand& dst = cast.operands[0];
  ForEachStretch(
      cast.lanes, kQuantizersPerTable, [&](uint64_t repeat, uint32_t lane, uint32_t count) {
        const uint32_t position = lane % kQuantizersPerTable;
        const Address block =
            dst.view.address + repeat * dst.stride + lane / kQuantizersPerTable * dst.block_stride;
        visit(block + cast.mode * kBlockBytes / 2 + position,
              LaneAddress(cast.operands[1], repeat, lane), position, count);
      });
}

uint8_t Quantize(int16_t value, const Quantizer& quantizer) {
  const double result = std::rint(value * double{quantizer.scale} + quantizer.offset);
  if (std::isnan(result)) return 0;
  const double low = quantizer.is_signed ? -128 : 0;
  return static_cast<uint8_t>(static_cast<int>(std::clamp(result, low, low + 255)));
}

void RunCastDequant(Core& core, const Instruction& cast) {
  if (!GivesBytes(cast)) return RunLanewise(core, cast);
  Quantizer quantizers[kQuantizersPerTable];
  for (uint32_t i = 0; i < kQuantizersPerTable; ++i) {
    quantizers[i] = Quantizer::Decode(
        cast.operand_count > 2 ? Pointer<uint64_t>(cast.operands[2].view.address)[i] : cast.scalar);
  }
  ForEachBlock(cast, [&](Address dst, Address src, uint32_t position, uint32_t count) {
    int16_t values[kQuantizersPerTable];
    std::memcpy(values, Pointer(src), count * sizeof(int16_t));
    for (uint32_t i = 0; i < count; ++i)
      Pointer(dst)[i] = Quantize(values[i], quantizers[position + i]);
  });
}

void ListCastDequantSpans(Core& /*core*/, const Instruction& cast, Footprint& footprint) {
  if (!GivesBytes(cast)) return;
  ForEachBlock(cast, [&](Address dst, Address /*src*/, uint32_t /*position*/, uint32_t count) {
    footprint.Add(0, dst, count);
  });
}

void ListCastDequantFlows(const Instruction& cast, const Footprint& footprint,
                          std::vector<Flow>& flows) {
  if (!GivesBytes(cast)) return ListLanewiseFlows(cast, footprint, flows);
  ForEachBlock(cast, [&](Address dst, Address src, uint32_t position, uint32_t count) {
    flows.push_back({Flow::Kind::kLanes, 0, 1, 8, 16, dst * 8, src * 8, count});
    if (cast.operand_count < 3) return;
    const Address quantizer = cast.operands[2].view.address + position * sizeof(uint64_t);
    flows.push_back({Flow::Kind::kLanes, 0, 2, 8, 64, dst * 8, quantizer * 8, count});
  });
}

}  // namespace

void RegisterDequantize(HandlerTable& handlers) {
  handlers[Op::kAddDeqRelu] = {RunAddDeqRelu, nullptr, ListAddDeqReluFlows};
  handlers[Op::kCastDequant] = {RunCastDequant, ListCastDequantSpans, ListCastDequantFlows};
}

}  // namespace ascsim
