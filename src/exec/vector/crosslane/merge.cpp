// MrgSort and MrgSort4. Operands 1 to 4 are the queues, and `mode` stops a merge as soon as one of
// them is empty.
#include "exec/simd/ranks.h"
#include "exec/vector/crosslane/plan.h"

namespace ascsim {
namespace {

// A merge takes the best of the queues' heads, again and again, whether or not they are sorted. A
// record therefore leaves when the lowest score up to it in its queue would. Its key says so: from
// the top, it holds that score's lateness, the queue, and the record's offset. No two are equal,
// and they rise along each queue, so the queues can be merged in pairs, and from both ends.
using Key = uint64_t;
constexpr int kQueueShift = 30;
constexpr Key kBeforeAll = 0;
constexpr Key kAfterAll = UINT64_MAX;

int QueueOf(Key key) { return static_cast<int>(key >> kQueueShift & (kMergeQueues - 1)); }
uint32_t OffsetOf(Key key) { return key & ((Key{1} << kQueueShift) - 1); }

// Rising keys, with a guard on either side.
struct Keys {
  Key* first;
  size_t count;

  void Guard() const {
    first[-1] = kBeforeAll;
    first[count] = kAfterAll;
  }
  // The guard, if there are no keys.
  Key* Last() const { return first + count - 1; }
  Key* RoomAfter() const { return first + count + 2; }
};

// It has no branch to mispredict, and the two ends do not wait for each other.
Keys MergeTwo(Keys a, Keys b, Key* to) {
  const Keys merged{to, a.count + b.count};
  const Key* front[] = {a.first, b.first};
  const Key* back[] = {a.Last(), b.Last()};
  for (Key* last = merged.Last(); to <= last; ++to, --last) {
    const Key heads[] = {*front[0], *front[1]};
    const Key tails[] = {*back[0], *back[1]};
    *to = std::min(heads[0], heads[1]);
    *last = std::max(tails[0], tails[1]);
    front[0] += heads[0] < heads[1] ? 1 : 0;
    front[1] += heads[0] < heads[1] ? 0 : 1;
    back[0] -= tails[0] < tails[1] ? 0 : 1;
    back[1] -= tails[0] < tails[1] ? 1 : 0;
  }
  merged.Guard();
  return merged;
}

class Merger {
 public:
  Merger(Core& core, const Instruction& instruction)
      : queues_(instruction.operands + 1),
        count_(instruction.operand_count - 1),
        stops_(instruction.mode != 0),
        record_bytes_(RecordBytes(instruction.op, queues_[0].type)),
        score_offset_(
            instruction.op == Op::kMrgSort ? 0 : kProposalScoreField * ElementBytes(queues_[0])),
        taken_(ResultsOf(core).merged) {
    for (int i = 0; i < count_; ++i)
      records_ += lengths_[i] = queues_[i].burst_bytes / record_bytes_;
    // The queues, the merged pairs and the result each hold every key, and some guards.
    room_ = PerThread<Room<Key>>().For(3 * (records_ + 2 * kMergeQueues));
  }

  uint32_t repeats() const { return queues_[0].bursts; }
  uint32_t record_bytes() const { return record_bytes_; }
  uint64_t MostBytes() const { return repeats() * records_ * record_bytes_; }

  // The records of a repeat in the order that they leave. It sets the counts in the registers.
  Keys Merge(uint32_t repeat) {
    Keys keys[kMergeQueues];
    Key* room = room_ + 1;
    Key last = kAfterAll;
    for (int i = 0; i < count_; ++i) {
      heads_[i] = queues_[i].view.address + repeat * queues_[i].stride;
      keys[i] =
          queues_[0].type == DType::kHalf ? KeysOf<uint16_t>(i, room) : KeysOf<uint32_t>(i, room);
      last = std::min(last, *keys[i].Last());
      room = keys[i].RoomAfter();
    }
    std::fill_n(taken_, kMergeQueues, 0);
    for (int i = 0; i < count_; ++i) {
      Keys& own = keys[i];
      if (stops_) own.count = std::upper_bound(own.first, own.first + own.count, last) - own.first;
      own.Guard();
      taken_[i] = static_cast<uint16_t>(own.count);
    }
    if (count_ == 1) return keys[0];
    const Keys first = MergeTwo(keys[0], keys[1], room);
    if (count_ == 2) return first;
    if (count_ == 3) return MergeTwo(first, keys[2], first.RoomAfter());
    const Keys second = MergeTwo(keys[2], keys[3], first.RoomAfter());
    return MergeTwo(first, second, second.RoomAfter());
  }

  Address RecordOf(Key key) const { return heads_[QueueOf(key)] + OffsetOf(key); }

  // The merge looks at the record that has come to the head of a queue, if there is one.
  void LookAt(int queue, uint32_t offset, Plan& plan) const {
    if (offset == queues_[queue].burst_bytes) return;
    plan.deciding.push_back(Flow::Consumed(1 + queue, heads_[queue] + offset + score_offset_,
                                           ElementBytes(queues_[0])));
  }

 private:
  template <typename Bits>
  Keys KeysOf(int queue, Key* room) const {
    const Keys keys{room, lengths_[queue]};
    const uint8_t* const scores = Pointer(heads_[queue] + score_offset_);
    const Key tag = (Key{1} << 63) + (static_cast<Key>(queue) << kQueueShift);
    int64_t lowest = INT32_MAX;
    for (uint64_t i = 0, offset = 0, step = record_bytes_; i < keys.count; ++i, offset += step) {
      lowest = std::min<int64_t>(lowest, RankOf<Bits>(scores + offset));
      room[i] = tag + offset - (static_cast<Key>(lowest) << 32);
    }
    keys.Guard();
    return keys;
  }

  const Operand* queues_;
  int count_;
  bool stops_;
  uint32_t record_bytes_;
  uint32_t score_offset_;
  uint16_t* taken_;
  uint64_t lengths_[kMergeQueues] = {};
  uint64_t records_ = 0;
  Address heads_[kMergeQueues] = {};
  Key* room_;
};

void PlanMerge(Core& core, const Instruction& instruction, Plan& plan) {
  Merger merger(core, instruction);
  const uint32_t record = merger.record_bytes();
  Address to = instruction.operands[0].view.address;
  plan.operands_apart = true;
  for (uint32_t repeat = 0; repeat < merger.repeats(); ++repeat) {
    const Keys order = merger.Merge(repeat);
    for (int i = 0; i < instruction.operand_count - 1; ++i) merger.LookAt(i, 0, plan);
    for (size_t i = 0; i < order.count; ++i, to += record) {
      const Key key = order.first[i];
      plan.Add(to, 1 + QueueOf(key), merger.RecordOf(key), record);
      merger.LookAt(QueueOf(key), OffsetOf(key) + record, plan);
    }
  }
}

template <size_t kRecordBytes>
uint8_t* CopyInOrder(Merger& merger, uint8_t* to) {
  for (uint32_t repeat = 0; repeat < merger.repeats(); ++repeat) {
    const Keys order = merger.Merge(repeat);
    for (size_t i = 0; i < order.count; ++i, to += kRecordBytes)
      std::memcpy(to, Pointer(merger.RecordOf(order.first[i])), kRecordBytes);
  }
  return to;
}

bool MergeAtOnce(Core& core, const Instruction& instruction, Footprint& footprint,
                 Workbench& bench) {
  Merger merger(core, instruction);
  auto copy = CopyInOrder<kScoredIndexBytes>;
  if (instruction.op == Op::kMrgSort4) {
    copy = instruction.operands[1].type == DType::kHalf
               ? CopyInOrder<kProposalFields * sizeof(half)>
               : CopyInOrder<kProposalFields * sizeof(float)>;
  }
  uint8_t* const results = bench.results.Reserve(merger.MostBytes());
  const uint64_t bytes = copy(merger, results) - results;
  const Operand& dst = instruction.operands[0];
  const auto is_in_the_way = [&](const Operand& queue) {
    return Overlap(dst.view.address, bytes, queue.view.address, ExtentOf(instruction.lanes, queue));
  };
  if (!StaysInside(core, dst, dst.view.address, bytes) ||
      std::any_of(&dst + 1, &dst + instruction.operand_count, is_in_the_way))
    return false;
  bench.results.Shorten(bytes);
  footprint.Add(0, dst.view.address, bytes);
  return true;
}

}  // namespace

void RegisterMerges(HandlerTable& table) {
  table[Op::kMrgSort] = table[Op::kMrgSort4] = Planned<PlanMerge, MergeAtOnce>();
}

}  // namespace ascsim
