#include "machine/footprint.h"

#include "machine/lanes.h"

namespace ascsim {

void Footprint::Add(int operand, Address address, uint64_t bytes) {
  if (bytes == 0) return;
  if (!spans.empty() && spans.back().operand == operand) {
    Span& last = spans.back();
    if (bytes == last.bytes && address == last.address + (last.count - 1) * last.stride) return;
    if (last.count == 1 && address == last.address + last.bytes) {
      last.bytes += bytes;
      return;
    }
    if (last.count == 1 && bytes == last.bytes && address > last.address)
      last.stride = address - last.address;
    if (bytes == last.bytes && address == last.address + last.count * last.stride) {
      ++last.count;
      return;
    }
  }
  Push(operand, address, bytes, 0, 1);
}

void Footprint::Add(int operand, Address address, uint64_t bytes, uint64_t stride, uint32_t count) {
  if (count == 1 || stride <= bytes) return Add(operand, address, (count - 1) * stride + bytes);
  Push(operand, address, bytes, stride, count);
}

void Footprint::AddScattered(const Instruction& instruction, int index) {
  const Operand& operand = instruction.operands[index];
  if (operand.walk == Walk::kListed) return;
  const auto add = [&](const Address* at, uint64_t lanes) {
    Add(index, at[0], LaneBytes(operand, lanes));
  };
  // A mask such as every second lane makes one span, which the other repeats may continue.
  if (Lanes one = instruction.lanes; one.form == Lanes::Form::kBits) {
    const size_t before = spans.size();
    one.repeats = 1;
    ForEachSegment(one, &operand, 1, add);
    if (spans.size() == before + 1 && spans.back().count > 1 &&
        spans.back().count * spans.back().stride == operand.stride) {
      spans.back().count *= instruction.lanes.repeats;
      return;
    }
    spans.resize(before);
  }
  ForEachSegment(instruction.lanes, &operand, 1, add);
}

void ListCopyFlows(const Instruction& copy, const Footprint& footprint, std::vector<Flow>& flows) {
  const Operand& dst = copy.operands[0];
  const Operand& src = copy.operands[1];
  const uint64_t data_end = copy.argument + src.burst_bytes;
  for (uint32_t burst = 0; burst < dst.bursts; ++burst) {
    const Address to = dst.view.address + burst * dst.stride;
    const Address from = src.view.address + burst * src.stride;
    flows.push_back(Flow::Bytes(0, to + copy.argument, 1, from, src.burst_bytes));
    if (dst.use == Use::kAtomic) flows.push_back(Flow::Bytes(0, to, 0, to, dst.burst_bytes));
    if (footprint.leaves_arbitrary) {
      flows.push_back(Flow::Arbitrary(0, to, copy.argument));
      flows.push_back(Flow::Arbitrary(0, to + data_end, dst.burst_bytes - data_end));
    }
  }
}

void ListLanewiseFlows(const Instruction& instruction, const Footprint& /*footprint*/,
                       std::vector<Flow>& flows) {
  const Operand* operands = instruction.operands;
  const auto bits = [&](int i) { return static_cast<uint16_t>(BitsOf(operands[i].type)); };
  ForEachSegment(instruction.lanes, operands, instruction.operand_count,
                 [&](const Address* at, uint64_t lanes) {
                   for (uint8_t i = 0; i < instruction.operand_count; ++i) {
                     if (!Reads(operands[i].use)) continue;
                     flows.push_back(
                         {Flow::Kind::kLanes, 0, i, bits(0), bits(i), at[0] * 8, at[i] * 8, lanes});
                   }
                 });
}

void ListReductionFlows(const Instruction& instruction, const Footprint& footprint,
                        std::vector<Flow>& flows) {
  constexpr uint64_t kMostGroupBytes = 4096;  // A flow counts its bits in 16.
  const Operand& dst = instruction.operands[0];
  for (const Span& span : footprint.spans) {
    if (!Reads(instruction.operands[span.operand].use)) continue;
    span.ForEachRun([&](Address begin, Address end) {
      // A result that goes only to a register cannot be followed.
      if (dst.burst_bytes == 0)
        return flows.push_back(Flow::Consumed(span.operand, begin, end - begin));
      for (; begin < end; begin += kMostGroupBytes) {
        const auto bits = static_cast<uint16_t>(std::min(end - begin, kMostGroupBytes) * 8);
        flows.push_back({Flow::Kind::kGroup, 0, span.operand,
                         static_cast<uint16_t>(dst.burst_bytes * 8), bits, dst.view.address * 8,
                         begin * 8, 1});
      }
    });
  }
}

}  // namespace ascsim
