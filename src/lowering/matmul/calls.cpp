// The calls of a Matmul object. Each makes jobs, which run here on a cube core and are sent to the
// server from a vector core.
#include <algorithm>
#include <utility>

#include "ascsim/abi/core.h"
#include "lowering/matmul/server.h"

namespace ascsim::matmul {
namespace {

bool OnCubeCore() { return core_state.kind == CoreKind::kCube; }

// An object that is not served does nothing on a vector core, like any call of the cube unit.
bool IsIdle(const Object& object) {
  return !OnCubeCore() && !object.traits.served && !object.traits.config.enableMixDualMaster;
}

// `lines` and `k` are those of the whole matrix. A local one holds only this core's share.
Stored StoredInput(const Object& object, const OperandType& type, const Input& input,
                   bool k_along_rows, int64_t lines, int64_t k, int64_t share_lines, Site site) {
  if (!HasBuffer(input.view))
    Fail("Matmul has no A or no B", "call SetTensorA and SetTensorB first", site);
  if (input.transposed && !type.may_transpose) {
    ReportParameter(
        "SetTensorA or SetTensorB asks for a transpose that its MatmulType does not declare; "
        "give that type true as its fourth argument",
        site);
  }
  if (type.memory != Memory::kGm) {
    lines = share_lines;
    k = object.tiling.singleCoreK;
  }
  const bool nz = type.format == CubeFormat::NZ || input.view.memory == Memory::kL1;
  const uint64_t pitch = nz             ? RoundUp(k_along_rows ? lines : k, kFractalRows)
                         : k_along_rows ? k
                                        : lines;
  if (!nz && pitch > UINT16_MAX && !object.traits.config.intrinsicsCheck)
    ReportParameter("a row of more than 65535 elements needs intrinsicsCheck in the MatmulConfig",
                    site);
  return {input.view, nz, pitch};
}

Job JobOf(const Object& object, Site site) {
  const TCubeTiling& tiling = object.tiling;
  const Traits& traits = object.traits;
  if (tiling.baseM == 0)
    Fail("Matmul has no tiling", "pass one to REGIST_MATMUL_OBJ or to Init", site);
  if (traits.a.type == DType::kInt4 && object.a.transposed)
    Fail("Matmul cannot transpose an A of int4b_t", "store A with its rows along K", site);
  Job job{};
  job.object = object;
  job.a = StoredInput(object, traits.a, object.a, !object.a.transposed, tiling.M, tiling.Ka,
                      tiling.singleCoreM, site);
  job.b = StoredInput(object, traits.b, object.b, object.b.transposed, tiling.N,
                      traits.sparse ? tiling.Kb / 2 : tiling.Kb, tiling.singleCoreN, site);
  job.end_step = Steps(object).count();
  job.computes = true;
  job.site = site;
  return job;
}

// A result for UB passes through the system workspace.
void Direct(Job& job, const Output& output, bool packed) {
  const Object& object = job.object;
  const TCubeTiling& tiling = object.tiling;
  const bool local = output.view.memory != Memory::kGm;
  const bool to_ub = output.view.memory == Memory::kUb;
  if (!HasBuffer(output.view))
    Fail("Matmul has no place for its result",
         "pass a tensor that has a buffer, or call SetWorkspace", job.site);
  if (to_ub && (OnCubeCore() || !HasServer()))
    Fail("a cube core cannot write Matmul's result to UB",
         "write it to GM, or leave ASCENDC_CUBE_ONLY undefined", job.site);
  CheckRange("enAtomic", output.atomic, 0, 3, job.site);
  const uint64_t pitch =
      local ? PackedPitch(object, tiling.singleCoreM, tiling.singleCoreN)
            : PackedPitch(object, tiling.M, object.c_pitch != 0 ? object.c_pitch : tiling.N);
  job.stores = true;
  job.c = {to_ub ? MirrorOf(output.view) : output.view, object.traits.c.format == CubeFormat::NZ,
           packed ? 0 : pitch};
  job.atomic = local ? 0 : output.atomic % 4;
}

void Submit(Object& object, const Job& job, bool waits) {
  if (job.object.traits.config.enableMixDualMaster) return RunWithBothMasters(job);
  if (OnCubeCore()) return Run(job);
  if (!HasServer())
    Fail("this Matmul object is not registered",
         "call REGIST_MATMUL_OBJ before this, and not inside braces that have closed since",
         job.site);
  object.requests_to_await = Send(job) + 1;
  if (waits) AwaitResults(object, job.site);
}

void CopyToUb(const View& ub, const View& from, uint64_t bytes, bool waits, Site site) {
  Instruction copy = BeginCopy(Op::kDataCopyPad, ub, from, site);
  if (bytes % kBlockBytes != 0) copy.mode = static_cast<uint8_t>(Filler::kValue);
  copy.AddBursts(ub, DType::kUint8, Use::kWrite, 1, RoundUp(bytes, kBlockBytes), 0, kBlockBytes);
  copy.AddBursts(from, DType::kUint8, Use::kRead, 1, bytes, 0, 1);
  Issue(copy);
  Order({Pipe::kMte2, Pipe::kMte3}, site);  // The next request may overwrite `from`.
  if (waits) AwaitFetchedTile(site);
}

uint64_t TileBytes(const Object& object, int32_t index) {
  const TCubeTiling& tiling = object.tiling;
  const Step step = Steps(object)[index];
  return PackedBytes(object, std::min(tiling.baseM, tiling.singleCoreM - step.row * tiling.baseM),
                     std::min(tiling.baseN, tiling.singleCoreN - step.column * tiling.baseN));
}

View BufferedTile(const Object& object, int32_t index) {
  return object.workspace.Advanced(index *
                                   PackedBytes(object, object.tiling.baseM, object.tiling.baseN));
}

void SendAllSteps(Object& object, Job job) {
  if (!HasBuffer(object.workspace))
    Fail("Iterate<false> has no place for its results", "call SetWorkspace first", job.site);
  const int32_t count = job.end_step;
  for (int32_t index = 0; index < count; ++index) {
    job.first_step = index;
    job.end_step = index + 1;
    Direct(job, {BufferedTile(object, index), 0, true, false}, true);
    Submit(object, job, false);
    if (index == 0) object.first_request = object.requests_to_await - 1;
  }
}

// Where the matrices of a batch lie, in elements.
struct BatchLayout {
  LayoutMode mode;
  uint64_t b, s, heads, d;
  uint64_t matrix;  // The size of one, for the layouts that keep it together.

  bool Interleaves() const { return mode == LayoutMode::BSNGD || mode == LayoutMode::SBNGD; }
  void Apply(Stored& stored, uint64_t index, uint64_t stride, DType type) const {
    uint64_t offset = index * (stride != 0 ? stride : matrix);
    if (Interleaves()) {
      stored.pitch = heads * d * (mode == LayoutMode::SBNGD ? b : 1);
      offset =
          mode == LayoutMode::SBNGD ? index * d : (index / heads * s * heads + index % heads) * d;
    }
    stored.view = stored.view.Advanced(BytesOf(type, offset));
  }
};

BatchLayout LayoutOf(LayoutMode mode, int64_t b, int64_t s, int64_t n, int64_t g, int64_t d,
                     uint64_t matrix, Site site) {
  const BatchLayout layout{mode,
                           static_cast<uint64_t>(b),
                           static_cast<uint64_t>(s),
                           static_cast<uint64_t>(n * g),
                           static_cast<uint64_t>(d),
                           matrix};
  if (layout.Interleaves() && std::min({b, s, n, g, d}) <= 0)
    Fail("Matmul's tiling: the LayoutInfo fields of a batch are not set",
         "call SetALayout, SetBLayout and SetCLayout", site);
  return layout;
}

uint64_t ElementsOf(const Stored& stored, DType type, uint64_t rows, uint64_t columns) {
  return stored.nz ? RoundUp(rows, kFractalRows) * RoundUp(columns, FractalWidth(type))
                   : rows * columns;
}

}  // namespace

bool Iterate(Object& object, bool accumulate, bool waits, const View* sums, Site site) {
  if (IsIdle(object)) return false;
  Job job = JobOf(object, site);
  if (object.traits.config.enableMixDualMaster ||
      object.traits.config.scheduleType == ScheduleType::OUTER_PRODUCT)
    Fail("Iterate does not go with enableMixDualMaster, nor yet in ascsim with OUTER_PRODUCT",
         "call IterateAll", site);
  const Steps steps(object);
  if (object.computed == 0) {
    object.fetched = 0;
    object.buffered = !waits && !OnCubeCore() && object.traits.c.memory == Memory::kUb;
    if (object.buffered) SendAllSteps(object, job);
  }
  while (object.computed < steps.count() && !steps.IsComputed(steps[object.computed]))
    ++object.computed;
  if (object.computed >= steps.count()) {
    object.computed = 0;
    return false;
  }
  job.first_step = object.computed;
  job.end_step = ++object.computed;
  if (object.buffered) return true;
  job.accumulates = accumulate;
  if (sums != nullptr) job.sums = *sums;
  object.fetched = job.first_step;
  Submit(object, job, waits);
  return true;
}

View GetTile(Object& object, const Output& output, Site site) {
  if (IsIdle(object)) return {};
  Job job = JobOf(object, site);
  const int32_t index = object.fetched;
  if (index >= job.end_step)
    Fail("GetTensorC has no tile to get", "call it once after each Iterate that returns true",
         site);
  const bool to_ub = output.view.memory == Memory::kUb;
  View tile = BufferedTile(object, index);
  if (object.buffered) {
    if (!to_ub && HasBuffer(output.view))
      Fail("after Iterate<false>, a C at VECIN cannot go to GM", "declare C at GM", site);
    AwaitReply(object.first_request + object.fetched++, site);
  } else {
    job.first_step = index;
    job.end_step = index + 1;
    job.computes = false;
    Direct(job, output, output.sequential || to_ub);
    Submit(object, job, output.waits || to_ub);
    tile = job.c.view;
  }
  if (to_ub) CopyToUb(output.view, tile, TileBytes(object, index), output.waits, site);
  return tile;
}

void IterateAll(Object& object, const Output& output, bool idle, Site site) {
  if (IsIdle(object) || (idle && !object.traits.b.shared && !object.traits.a.shared)) return;
  Job job{};
  job.object = object;
  job.site = site;
  const bool to_ub = !idle && output.view.memory == Memory::kUb;
  if (!idle) {
    job = JobOf(object, site);
    Direct(job, output, output.sequential);
  }
  Submit(object, job, output.waits || to_ub);
  object.computed = 0;
  if (!to_ub) return;
  CopyToUb(output.view, job.c.view,
           PackedBytes(object, object.tiling.singleCoreM, object.tiling.singleCoreN), true, site);
}

void IterateBatch(Object& object, const Batch& batch, const Output& output, Site site) {
  if (IsIdle(object)) return;
  const Traits& traits = object.traits;
  const TCubeTiling& t = object.tiling;
  if (traits.config.doMultiDataLoad || traits.config.doSpecialMDL)
    ReportParameter("IterateBatch works only with the Norm configuration, not with MDL", site);
  const uint64_t count = std::max(batch.a, batch.b);
  if (batch.a == 0 || batch.b == 0 || count % batch.a != 0 || count % batch.b != 0)
    return ReportParameter(
        "one of batchA and batchB must be a multiple of the other, and neither 0", site);
  Job first = JobOf(object, site);
  Direct(first, output, false);
  const bool to_ub = output.view.memory == Memory::kUb;
  const uint64_t m = t.singleCoreM;
  const uint64_t n = t.singleCoreN;
  const uint64_t k = t.singleCoreK;
  const uint64_t result = PackedBytes(object, m, n);
  const BatchLayout a = LayoutOf(
      traits.a.layout, t.ALayoutInfoB, t.ALayoutInfoS, t.ALayoutInfoN, t.ALayoutInfoG,
      t.ALayoutInfoD,
      ElementsOf(first.a, traits.a.type, object.a.transposed ? k : m, object.a.transposed ? m : k),
      site);
  const BatchLayout b = LayoutOf(
      traits.b.layout, t.BLayoutInfoB, t.BLayoutInfoS, t.BLayoutInfoN, t.BLayoutInfoG,
      t.BLayoutInfoD,
      ElementsOf(first.b, traits.b.type, object.b.transposed ? n : k, object.b.transposed ? k : n),
      site);
  const BatchLayout c = LayoutOf(to_ub || output.sequential ? LayoutMode::NORMAL : traits.c.layout,
                                 t.CLayoutInfoB, t.CLayoutInfoS1, t.CLayoutInfoN, t.CLayoutInfoG,
                                 t.CLayoutInfoS2, result * 8 / BitsOf(traits.c.type), site);
  for (uint64_t index = 0; index < batch.loops * count; ++index) {
    Job job = first;
    a.Apply(job.a, index / (count / batch.a), batch.a_stride, traits.a.type);
    b.Apply(job.b, index / (count / batch.b), batch.b_stride, traits.b.type);
    c.Apply(job.c, index, 0, traits.c.type);
    if (HasBuffer(object.bias) && traits.config.isBiasBatch)
      job.object.bias = object.bias.Advanced(BytesOf(traits.bias.type, index * n));
    Submit(object, job, false);
  }
  object.fetched = 0;
  if (output.waits || to_ub) AwaitResults(object, site);
  if (to_ub) CopyToUb(output.view, first.c.view, result * batch.loops * count, true, site);
}

View GetBatch(Object& object, uint32_t matrices, const View& local, Site site) {
  AwaitResults(object, site);
  const uint64_t bytes =
      matrices * PackedBytes(object, object.tiling.singleCoreM, object.tiling.singleCoreN);
  const View results = object.workspace.Advanced(object.fetched++ * bytes);
  if (HasBuffer(local)) CopyToUb(local, results, bytes, true, site);
  return results;
}

void AwaitResults(Object& object, Site site) {
  if (object.requests_to_await != 0)
    AwaitReply(std::exchange(object.requests_to_await, 0) - 1, site);
}

void AwaitFetchedTile(Site site) { Order({Pipe::kMte2, Pipe::kV}, site); }

// An empty job lets the server go on to the other vector core, if it still keeps a tile for this.
void End(Object& object, Site site) {
  if (!OnCubeCore() && HasServer() && object.computed != 0 && !object.buffered) {
    Job job{};
    job.site = site;
    Send(job);
  }
  object.computed = 0;
}

}  // namespace ascsim::matmul
