// Turns a job into loads, Mmads and Fixpipes. A job leaves no flag set, and nothing cached in L1.
#include "ascsim/abi/cube.h"
#include "engine/on_core.h"
#include "lowering/cube/copies.h"
#include "lowering/matmul/feeder.h"

namespace ascsim::matmul {
namespace {

constexpr uint8_t kHandsOver = 3;  // The unit flag that waits, and then lets the other side go on.

View Whole(Memory memory) {
  return OnCore([&](Engine& engine) {
    return engine.memories.ViewOf(memory, 0, engine.memories.Bytes(memory));
  });
}

// What the kernel's own buffers leave.
View Unused(Memory memory, Site site) {
  if (CurrentPipe() == nullptr) return Whole(memory);
  return OnCore([&](Engine& engine) { return engine.buffers.UnusedMemory(site, memory); });
}

uint64_t RoomIn(const View& view) { return view.address < view.end ? view.end - view.address : 0; }

QuantMode_t QuantisationOf(DType sums, DType result, bool per_column) {
  if (BitsOf(result) == 8 && sums == DType::kFloat) return per_column ? VQF322B8_PRE : QF322B8_PRE;
  if (BitsOf(result) == 8) return per_column ? VREQ8 : REQ8;
  if (result == DType::kHalf && sums == DType::kInt32) return per_column ? VDEQF16 : DEQF16;
  return result == DType::kHalf ? F322F16 : result == DType::kBfloat16 ? F322BF16 : NoQuant;
}

class Worker {
 public:
  Worker(const Job& job, uint64_t l1_taken)
      : job_(job),
        object_(job.object),
        tiling_(object_.tiling),
        site_(job.site),
        type_(object_.traits.a.type),
        sum_type_(BitsOf(type_) <= 8 ? DType::kInt32 : DType::kFloat) {
    PlaceInL1(Unused(Memory::kL1, site_).Advanced(l1_taken));
    const View l0a = Whole(Memory::kL0A);
    l0b_ = Whole(Memory::kL0B);
    l0_.Place(l0a, RoomIn(l0a) / 2,
              tiling_.dbL0A == 2 && tiling_.dbL0B == 2 && 2 * a_.L0Bytes() <= RoomIn(l0a) &&
                  2 * b_.L0Bytes() <= RoomIn(l0b_));
    const View l0c = HasBuffer(job.sums) ? job.sums : Unused(Memory::kL0C, site_);
    const uint64_t bytes =
        sizeof(float) * a_.PaddedLines(tiling_.baseM) * b_.PaddedLines(tiling_.baseN);
    l0c_.Place(l0c, bytes, tiling_.dbL0C == 2 && 2 * bytes <= RoomIn(l0c));
  }

  void Run() {
    const Steps steps(object_);
    CubeSettings().hf32 = object_.hf32;
    CubeSettings().hf32_ties_away = object_.hf32_ties_away;
    View packed = job_.c.view;
    for (int32_t index = job_.first_step; index < job_.end_step; ++index) {
      const Step step = steps[index];
      if (!steps.IsComputed(step)) continue;
      const int slot = l0c_.Take();
      const uint8_t unit_flag = UsesUnitFlags(step) ? kHandsOver : 0;
      if (job_.computes) Compute(l0c_[slot], step, unit_flag);
      if (!job_.stores) continue;
      if (unit_flag == 0) l0c_.Filled();
      Store(l0c_[slot], step, packed, unit_flag);
      l0c_.Release(slot);
      packed = packed.Advanced(PackedBytes(object_, Rows(step), Columns(step)));
    }
    a_.Finish();
    b_.Finish();
    for (Slots* each : {&l0_, &l0c_, &extras_, &scales_}) each->Finish();
    CubeSettings().hf32 = false;
  }

 private:
  uint32_t Rows(const Step& step) const {
    return std::min(tiling_.baseM, tiling_.singleCoreM - step.row * tiling_.baseM);
  }
  uint32_t Columns(const Step& step) const {
    return std::min(tiling_.baseN, tiling_.singleCoreN - step.column * tiling_.baseN);
  }
  // With m = 1, Mmad would read A in another layout.
  uint32_t ComputedRows(const Step& step) const { return std::max(a_.PaddedLines(Rows(step)), 2U); }

  // They let the store run beside the last Mmad, which a second L0C buffer does anyway. The store
  // must read all that the Mmad has filled.
  bool UsesUnitFlags(const Step& step) const {
    const MatmulConfig& config = object_.traits.config;
    const auto fractals = [](uint32_t lines) { return DivideUp(lines, kFractalRows); };
    return config.enUnitFlag && !config.isEnableChannelSplit && job_.computes && job_.stores &&
           l0c_.count() == 1 && fractals(ComputedRows(step)) == fractals(Rows(step)) &&
           fractals(b_.PaddedLines(Columns(step))) == fractals(Columns(step));
  }

  void PlaceInL1(View l1) {
    const uint64_t columns = RoundUp(tiling_.baseN, 64);
    const uint64_t extras = object_.traits.sparse
                                ? std::max(b_.L0Bytes() / 4, columns * sizeof(float))
                            : HasBuffer(object_.bias) ? columns * sizeof(float)
                                                      : 0;
    const uint64_t scales = HasBuffer(object_.scales) ? columns * sizeof(uint64_t) : 0;
    uint64_t needed = extras + scales + a_.BlockBytes() + b_.BlockBytes();
    if (job_.computes && needed > RoomIn(l1)) {
      Fail("Matmul's tiles do not fit the part of L1 that the kernel's own buffers leave",
           "lower stepKa and stepKb, or tell the tiling with SetBufferSpace", site_);
    }
    scales_.Place(l1, scales, false);
    extras_.Place(l1.Advanced(scales), extras, false);
    uint64_t next = scales + extras;
    for (Feeder* feeder : {&a_, &b_}) {
      const bool twice = feeder->wants_two_blocks() && needed + feeder->BlockBytes() <= RoomIn(l1);
      if (twice) needed += feeder->BlockBytes();
      feeder->Place(l1.Advanced(next), twice);
      next += feeder->l1_bytes();
    }
  }

  // Copies `rows` runs of bytes into the one buffer of `slots`, each to a multiple of `pitch`.
  View Fetch(Slots& slots, const View& from, uint32_t rows, uint64_t bytes, uint64_t stride,
             uint64_t pitch) {
    const View l1 = slots[slots.Take()];
    CopyToNz({l1, DType::kUint8}, from, {1, rows, bytes, stride, 0, pitch, kBlockBytes, 0}, site_);
    slots.Filled();
    return l1;
  }

  View LoadBias(const Step& step) {
    const DType type = object_.traits.bias.type;
    const uint64_t bytes = BytesOf(type, Columns(step));
    const View l1 =
        Fetch(extras_, object_.bias.Advanced(BytesOf(type, int64_t{step.column} * tiling_.baseN)),
              1, bytes, 0, 0);
    const View table = Whole(Memory::kBias);
    const uint64_t blocks = DivideUp(bytes, kSumRowBytes);
    l0_.Finish();  // The table is single, so the Mmad that read it last must have ended.
    if (type == DType::kHalf) {
      WidenToBiasTable(table, l1, 1, blocks, 0, 0, site_);
    } else {
      Instruction copy = BeginCopy(Op::kDataCopy, table, l1, site_);
      copy.AddBursts(table, type, Use::kWrite, 1, blocks * kSumRowBytes, 0, kSumRowBytes);
      copy.AddBursts(l1, type, Use::kRead, 1, blocks * kSumRowBytes, 0, kBlockBytes);
      Issue(copy);
    }
    extras_.Release(0);
    return table;
  }

  // They are stored as strips of 8 bytes, each of which serves 64 values of K.
  View FetchIndices(const Step& step, uint64_t first_k, uint64_t depth) {
    const uint64_t strip = RoundUp(tiling_.N, kFractalRows) * 8;
    const uint64_t bytes = RoundUp(Columns(step), kFractalRows) * 8;
    return Fetch(
        extras_,
        object_.indices.Advanced(first_k / 64 * strip + uint64_t{8} * step.column * tiling_.baseN),
        DivideUp(depth, 64), bytes, strip, bytes);
  }

  void Compute(const View& sums, const Step& step, uint8_t unit_flag) {
    const bool sparse = object_.traits.sparse;
    for (int32_t k = step.first_k; k < step.end_k; ++k) {
      CountStep(job_);
      AscendC::MmadParams params;
      params.m = ComputedRows(step);
      params.n = b_.PaddedLines(Columns(step));
      params.k = std::min(tiling_.baseK, tiling_.singleCoreK - k * tiling_.baseK);
      params.kDirectionAlign = a_.transposes();
      if (k + 1 == step.end_k) params.unitFlag = unit_flag;
      const bool starts = k == step.first_k && !job_.accumulates;
      const bool biased =
          starts && k == 0 && HasBuffer(object_.bias) && object_.traits.config.enableSetBias;
      params.cmatrixInitVal = starts && !biased;
      const View bias = biased ? LoadBias(step) : View{};
      const View indices =
          sparse ? FetchIndices(step, int64_t{k} * tiling_.baseK, params.k) : View{};
      const int slot = l0_.Take();
      const View l0b = l0b_.Advanced(slot * RoomIn(l0b_) / 2);
      a_.Load(l0_[slot], step.row, k, nullptr);
      b_.Load(l0b, step.column, k, sparse ? &indices : nullptr);
      if (sparse) extras_.Release(0);
      l0_.Filled();
      Multiply(sums, {l0_[slot], l0b, type_, sparse}, biased ? &bias : nullptr, params, site_);
      DrainPipe(Pipe::kM, site_);
      l0_.Release(slot);
    }
  }

  void Store(const View& sums, const Step& step, const View& packed, uint8_t unit_flag) {
    const DType type = object_.traits.c.type;
    const Stored& c = job_.c;
    const uint64_t row = int64_t{step.row} * tiling_.baseM;
    const uint64_t column = int64_t{step.column} * tiling_.baseN;
    const uint64_t pitch = c.pitch != 0 ? c.pitch : PackedPitch(object_, Rows(step), Columns(step));
    AscendC::FixpipeParamsV220 params(
        Columns(step), Rows(step), RoundUp(ComputedRows(step), kFractalRows), pitch,
        object_.traits.config.enableRelu,
        QuantisationOf(sum_type_, type, HasBuffer(object_.scales)), object_.scale);
    params.unitFlag = unit_flag;
    uint64_t offset = row * pitch + column;
    if (c.nz) {
      params.isChannelSplit = object_.traits.config.isEnableChannelSplit;
      const uint64_t strip = params.isChannelSplit ? 8 : std::max(kFractalRows, FractalWidth(type));
      params.nSize = RoundUp(params.nSize, std::min<uint64_t>(strip, kFractalRows));
      params.dstStride = BytesOf(type, pitch * strip) / kBlockBytes;
      offset = column * pitch + row * strip;
    }
    View scales{};
    if (HasBuffer(object_.scales)) {
      scales = Fetch(scales_, object_.scales.Advanced(column * sizeof(uint64_t)), 1,
                     Columns(step) * sizeof(uint64_t), 0, 0);
    }
    Registers& registers = CoreRegisters();
    const Registers before = registers;
    if (job_.atomic != 0) {
      registers.atomic_mode = static_cast<AtomicMode>(job_.atomic);
      registers.atomic_type = type;
    }
    StoreProduct({c.pitch != 0 ? c.view.Advanced(BytesOf(type, offset)) : packed, type},
                 {sums, sum_type_}, &scales, params, !c.nz, site_);
    registers = before;
    if (HasBuffer(scales)) scales_.Release(0);
  }

  const Job& job_;
  const Object& object_;
  const TCubeTiling& tiling_;
  Site site_;
  DType type_;
  DType sum_type_;
  Feeder a_{job_, true};
  Feeder b_{job_, false};
  Slots l0_{{Pipe::kMte1, Pipe::kM}, site_};  // L0A, and the same halves of L0B.
  View l0b_{};
  Slots l0c_{{Pipe::kM, Pipe::kFix}, site_};
  Slots extras_{{Pipe::kMte2, Pipe::kMte1}, site_};  // The bias, or a sparse B's indices.
  Slots scales_{{Pipe::kMte2, Pipe::kFix}, site_};
};

}  // namespace

void Run(const Job& job, uint64_t l1_taken) {
  if (job.first_step < job.end_step) Worker(job, l1_taken).Run();
}

}  // namespace ascsim::matmul
