#include "exec/vector/compare_select.h"

#include <cstring>

#include "ascsim/isa/modes.h"
#include "exec/simd/block_select.h"
#include "exec/vector/lanewise.h"
#include "exec/vector/stretches.h"

namespace ascsim {
namespace {

LaneBits ActiveLanes(const Lanes& lanes, uint64_t repeat) {
  if (repeat >= RepeatsOf(lanes)) return {};
  if (lanes.form == Lanes::Form::kBits) return {{lanes.mask[0], lanes.mask[1]}};
  const uint64_t count =
      std::min<uint64_t>(lanes.count - repeat * lanes.per_repeat, lanes.per_repeat);
  if (count <= 64) return {{~uint64_t{0} >> (64 - count), 0}};
  return {{~uint64_t{0}, ~uint64_t{0} >> (128 - count)}};
}

// How many lanes there are up to the last active one.
uint32_t ReachOf(const LaneBits& active) {
  if (active.words[1] != 0) return 128 - __builtin_clzll(active.words[1]);
  return active.words[0] != 0 ? 64 - __builtin_clzll(active.words[0]) : 0;
}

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

  alignas(64) uint8_t staged[2][kRepeatBytes] = {};
  LaneBits bits{};
  addresses[0] = AddressOf(&bits);
  LaneArguments arguments = ArgumentsOf(core, compare, addresses, lanes.per_repeat);
  for (uint64_t repeat = 0, at = 0; at < bytes; ++repeat) {
    const LaneBits active = ActiveLanes(lanes, repeat);
    // Whole blocks exist wherever a lane does.
    const uint64_t reach = RoundUp(LaneBytes(operands[1], ReachOf(active)), kBlockBytes);
    for (int i = 1; i <= last; ++i) {
      const Operand& source = operands[i];
      Address block = source.view.address + repeat * source.stride;
      const bool in_one_piece = source.block_stride == kBlockBytes && reach == kRepeatBytes;
      arguments.src[i - 1] = in_one_piece ? Pointer(block) : staged[i - 1];
      for (uint64_t done = 0; !in_one_piece && done < reach;
           done += kBlockBytes, block += source.block_stride)
        std::memcpy(staged[i - 1] + done, Pointer(block), kBlockBytes);
    }
    kernel(arguments);
    for (uint32_t word = 0; word < lanes.per_repeat / 64U; ++word, at += sizeof(uint64_t))
      *Pointer<uint64_t>(operands[0].view.address + at) = bits.words[word] & active.words[word];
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
  bool is_dense() const { return !reuses_bits() && AllDense(select_); }
  Address At(int operand, uint64_t repeat, uint32_t lane) const {
    return LaneAddress(select_.operands[operand], repeat, lane);
  }

  // Calls visit(repeat, first_lane, lanes, position of the first lane's bit).
  template <typename Visit>
  void ForEach(Visit visit) const {
    const Lanes& lanes = select_.lanes;
    const uint64_t first_bit = select_.operands[bits_operand_].view.address * 8;
    if (is_dense()) return visit(0, 0, lanes.count, first_bit);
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

// The next position whose bit differs, or else `end`. Bits lie in whole aligned words.
uint64_t EndOfRun(uint64_t position, uint64_t end) {
  const uint64_t flip = BitAt(position) ? ~uint64_t{0} : 0;
  for (; position < end; position = (position | 63) + 1) {
    const uint64_t others = (*Pointer<uint64_t>(position / 64 * 8) ^ flip) >> position % 64;
    if (others != 0) return std::min(end, position + __builtin_ctzll(others));
  }
  return end;
}

void RunSelect(Core& /*core*/, const Instruction& select) {
  const Selection selection(select);
  const Operand* operands = select.operands;
  const DType type = operands[0].type;
  const uint8_t* const bits = Pointer(operands[selection.bits_operand()].view.address);
  if (selection.is_dense()) {
    const uint8_t* second = selection.has_scalar() ? nullptr : Pointer(operands[2].view.address);
    LaneArguments arguments{Pointer(operands[0].view.address),
                            {Pointer(operands[1].view.address), second},
                            select.lanes.count,
                            select.scalar,
                            type,
                            0,
                            false,
                            false};
    arguments.bits = bits;
    return FindLaneKernel(Op::kSelect, type)(arguments);
  }
  const auto blocks_of = [&](int i) -> BlockSelection::Blocks {
    return {operands[i].view.address, operands[i].stride, operands[i].block_stride};
  };
  const uint32_t element_bytes = BitsOf(type) / 8;
  uint32_t scalars[kBlockBytes / sizeof(uint32_t)];
  std::fill(std::begin(scalars), std::end(scalars),
            element_bytes == 2 ? static_cast<uint16_t>(select.scalar) * 0x10001U
                               : static_cast<uint32_t>(select.scalar));
  const uint64_t repeats = RepeatsOf(select.lanes);
  SelectBlocks(
      {blocks_of(0), blocks_of(1),
       selection.has_scalar() ? BlockSelection::Blocks{AddressOf(scalars), 0, 0} : blocks_of(2),
       bits, selection.reuses_bits() ? 0U : select.lanes.per_repeat / 8U, repeats,
       ActiveLanes(select.lanes, 0), ActiveLanes(select.lanes, repeats - 1), element_bytes});
}

// The bytes of bits that a Select reads, if they are one run in each repeat. Else its count is 0.
Span RowsOfBits(const Instruction& select, const Selection& selection) {
  const Lanes& lanes = select.lanes;
  const uint8_t operand = selection.bits_operand();
  const Address bits = select.operands[operand].view.address;
  if (lanes.form == Lanes::Form::kCount) {
    const uint64_t count =
        selection.reuses_bits() ? std::min<uint64_t>(lanes.count, lanes.per_repeat) : lanes.count;
    return {bits, (count + 7) / 8, 0, 1, operand};
  }
  const uint32_t leading = LeadingLanes(lanes);
  if (leading == 0) return {};
  return {bits, (leading + 7) / 8, lanes.per_repeat / 8U,
          selection.reuses_bits() ? 1 : lanes.repeats, operand};
}

void ListSelectSpans(Core& core, const Instruction& select, Footprint& footprint) {
  const Selection selection(select);
  const View& view = select.operands[selection.bits_operand()].view;
  if (!core.observed() &&
      view.Holds(view.address, RepeatsOf(select.lanes) * select.lanes.per_repeat / 8))
    return;
  if (const Span rows = RowsOfBits(select, selection);
      rows.count != 0 && view.Holds(rows.address, rows.Extent()))
    return footprint.Add(rows.operand, rows.address, rows.bytes, rows.stride, rows.count);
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
      end = EndOfRun(bit + first, bit + count) - bit;
      if (!set && selection.has_scalar()) continue;
      const uint8_t source = set ? 1 : 2;
      flows.emplace_back() = {Flow::Kind::kLanes,
                              0,
                              source,
                              bits,
                              bits,
                              dst + first * bits,
                              selection.At(source, repeat, lane) * 8 + first * bits,
                              end - first};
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
