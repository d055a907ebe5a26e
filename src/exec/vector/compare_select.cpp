#include "exec/vector/compare_select.h"

#include <cstring>

#include "ascsim/isa/modes.h"
#include "exec/vector/lanewise.h"
#include "exec/vector/stretches.h"

namespace ascsim {
namespace {

constexpr uint32_t kMostBitBytes = 16;  // Of one repeat.

// How many lanes are sure to lie end to end in every operand that has lanes.
uint32_t UnbrokenLanes(const Instruction& instruction) {
  for (int i = 0; i < instruction.operand_count; ++i) {
    const Operand& operand = instruction.operands[i];
    if (operand.walk == Walk::kLanes && operand.block_stride != kBlockBytes) {
      return kBlockBytes * 8 / BitsOf(operand.type);
    }
  }
  return instruction.lanes.per_repeat;
}

bool AllDense(const Instruction& instruction) {
  return std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                     [&](const Operand& operand) {
                       return operand.walk != Walk::kLanes || IsDense(instruction.lanes, operand);
                     });
}

// A comparison's operands are its bits, and one or two sources. In counter mode the mask can name
// more lanes than there are bits for, and those are dropped.
Lanes LanesWithBits(const Instruction& compare) {
  Lanes lanes = compare.lanes;
  lanes.count = std::min(lanes.count, compare.operands[0].burst_bytes * 8);
  return lanes;
}

// The bits of inactive lanes become 0.
void RunCompare(Core& core, const Instruction& compare) {
  const Operand* operands = compare.operands;
  const int last = compare.operand_count - 1;
  const Lanes lanes = LanesWithBits(compare);
  const LaneKernel kernel = FindLaneKernel(compare.op, operands[1].type);
  const uint64_t bytes = operands[0].burst_bytes;
  Address addresses[] = {operands[0].view.address, operands[1].view.address,
                         operands[last].view.address};
  if (AllDense(compare) && lanes.count == bytes * 8) {
    return kernel(ArgumentsOf(core, compare, addresses, lanes.count));
  }

  const uint32_t unit = UnbrokenLanes(compare);
  const uint64_t repeat_bytes = lanes.per_repeat / 8;
  for (uint64_t repeat = 0; repeat * repeat_bytes < bytes; ++repeat) {
    uint8_t sources[2][kRepeatBytes] = {};
    uint8_t active[kMostBitBytes] = {};
    uint8_t bits[kMostBitBytes] = {};
    const auto collect = [&](uint32_t first, uint32_t length) {
      for (uint32_t lane = first; lane < first + length; ++lane) active[lane / 8] |= 1U << lane % 8;
      for (uint32_t lane = first, end = 0; lane < first + length; lane = end) {
        end = std::min(first + length, (lane / unit + 1) * unit);
        for (int i = 1; i <= last; ++i) {
          std::memcpy(sources[i - 1] + LaneBytes(operands[i], lane),
                      Pointer(LaneAddress(operands[i], repeat, lane)),
                      LaneBytes(operands[i], end - lane));
        }
      }
    };
    if (repeat < RepeatsOf(lanes)) ForEachLaneRun(lanes, repeat, collect);
    const Address collected[] = {AddressOf(bits), AddressOf(sources[0]), AddressOf(sources[1])};
    kernel(ArgumentsOf(core, compare, collected, lanes.per_repeat));
    uint8_t* const dst = Pointer(addresses[0] + repeat * repeat_bytes);
    for (uint64_t i = 0; i < repeat_bytes; ++i) dst[i] = bits[i] & active[i];
  }
}

void ListCompareFlows(const Instruction& compare, const Footprint& /*footprint*/,
                      std::vector<Flow>& flows) {
  const Operand* operands = compare.operands;
  const auto bits = static_cast<uint16_t>(BitsOf(operands[1].type));
  const Lanes lanes = LanesWithBits(compare);
  ForEachStretch(
      lanes, UnbrokenLanes(compare), [&](uint64_t repeat, uint32_t lane, uint32_t count) {
        const uint64_t bit = operands[0].view.address * 8 + repeat * lanes.per_repeat + lane;
        for (uint8_t i = 1; i < compare.operand_count; ++i) {
          flows.push_back({Flow::Kind::kLanes, 0, i, 1, bits, bit,
                           LaneAddress(operands[i], repeat, lane) * 8, count});
        }
      });
}

// A Select's operands are its destination, one or two sources, its bits, and maybe one more.
class Selection {
 public:
  explicit Selection(const Instruction& select)
      : select_(select), bits_operand_(select.operands[2].walk == Walk::kLanes ? 3 : 2) {}

  uint8_t bits_operand() const { return bits_operand_; }
  bool has_scalar() const { return bits_operand_ == 2; }
  // Whether every repeat uses the same bits.
  bool reuses_bits() const {
    return static_cast<AscendC::SELMODE>(select_.mode) == AscendC::SELMODE::VSEL_CMPMASK_SPR;
  }
  Address At(int operand, uint64_t repeat, uint32_t lane) const {
    return LaneAddress(select_.operands[operand], repeat, lane);
  }

  // Calls visit(repeat, first_lane, lanes, position of the first lane's bit).
  template <typename Visit>
  void ForEach(Visit visit) const {
    const Lanes& lanes = select_.lanes;
    const uint64_t first_bit = select_.operands[bits_operand_].view.address * 8;
    if (!reuses_bits() && AllDense(select_)) return visit(0, 0, lanes.count, first_bit);
    const uint64_t step = reuses_bits() ? 0 : lanes.per_repeat;
    ForEachStretch(lanes, UnbrokenLanes(select_),
                   [&](uint64_t repeat, uint32_t lane, uint32_t count) {
                     visit(repeat, lane, count, first_bit + repeat * step + lane);
                   });
  }

 private:
  const Instruction& select_;
  uint8_t bits_operand_;
};

bool BitAt(uint64_t position) { return (*Pointer(position / 8) >> position % 8 & 1) != 0; }

void RunSelect(Core& /*core*/, const Instruction& select) {
  const Selection selection(select);
  const DType type = select.operands[0].type;
  const LaneKernel kernel = FindLaneKernel(Op::kSelect, type);
  const auto run = [&](uint64_t repeat, uint32_t lane, uint64_t count, const uint8_t* bits) {
    const uint8_t* second =
        selection.has_scalar() ? nullptr : Pointer(selection.At(2, repeat, lane));
    LaneArguments arguments{Pointer(selection.At(0, repeat, lane)),
                            {Pointer(selection.At(1, repeat, lane)), second},
                            count,
                            select.scalar,
                            type,
                            0,
                            false,
                            false};
    arguments.bits = bits;
    kernel(arguments);
  };
  selection.ForEach([&](uint64_t repeat, uint32_t lane, uint64_t count, uint64_t bit) {
    // Kernels start at a whole byte.
    const auto head = static_cast<uint32_t>(std::min(count, -bit % 8));
    if (head != 0) {
      const uint8_t shifted = *Pointer(bit / 8) >> bit % 8;
      run(repeat, lane, head, &shifted);
    }
    if (head != count) run(repeat, lane + head, count - head, Pointer((bit + head) / 8));
  });
}

void ListSelectSpans(Core& /*core*/, const Instruction& select, Footprint& footprint) {
  const Selection selection(select);
  selection.ForEach([&](uint64_t repeat, uint32_t /*lane*/, uint64_t count, uint64_t bit) {
    if (repeat != 0 && selection.reuses_bits()) return;
    footprint.Add(selection.bits_operand(), bit / 8, (bit + count + 7) / 8 - bit / 8);
  });
}

// A result depends on its bit and on the source that the bit chooses, not on the other.
void ListSelectFlows(const Instruction& select, const Footprint& /*footprint*/,
                     std::vector<Flow>& flows) {
  const Selection selection(select);
  const auto bits = static_cast<uint16_t>(BitsOf(select.operands[0].type));
  selection.ForEach([&](uint64_t repeat, uint32_t lane, uint64_t count, uint64_t bit) {
    const uint64_t dst = selection.At(0, repeat, lane) * 8;
    flows.push_back({Flow::Kind::kLanes, 0, selection.bits_operand(), bits, 1, dst, bit, count});
    for (uint64_t first = 0, end = 0; first < count; first = end) {
      const bool set = BitAt(bit + first);
      while (end < count && BitAt(bit + end) == set) ++end;
      if (!set && selection.has_scalar()) continue;
      const uint8_t source = set ? 1 : 2;
      flows.push_back({Flow::Kind::kLanes, 0, source, bits, bits, dst + first * bits,
                       selection.At(source, repeat, lane) * 8 + first * bits, end - first});
    }
  });
  const int last = select.operand_count - 1;
  const Operand& parameter = select.operands[last];
  if (parameter.walk == Walk::kBursts && Reads(parameter.use)) {
    flows.push_back(Flow::Consumed(last, parameter.view.address, parameter.burst_bytes));
  }
}

void MoveMask(Core& /*core*/, const Instruction& move) {
  std::memcpy(Pointer(move.operands[0].view.address), Pointer(move.operands[1].view.address),
              move.operands[0].burst_bytes);
}

void ListMaskFlows(const Instruction& move, const Footprint& /*footprint*/,
                   std::vector<Flow>& flows) {
  flows.push_back({Flow::Kind::kLanes, 0, 1, 1, 1, move.operands[0].view.address * 8,
                   move.operands[1].view.address * 8, move.operands[0].burst_bytes * 8});
}

}  // namespace

void RegisterCompareAndSelect(HandlerTable& handlers) {
  handlers[Op::kCompare] = handlers[Op::kCompares] = {RunCompare, nullptr, ListCompareFlows};
  handlers[Op::kSelect] = {RunSelect, ListSelectSpans, ListSelectFlows};
  handlers[Op::kGetCmpMask] = handlers[Op::kSetCmpMask] = {MoveMask, nullptr, ListMaskFlows};
}

}  // namespace ascsim
