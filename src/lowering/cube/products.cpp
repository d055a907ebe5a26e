// Mmad and Fixpipe: the reference's rules, and the order that the hardware keeps between them.
#include <fmt/core.h>

#include <cmath>

#include "exec/cube/details.h"
#include "lowering/cube/call.h"

namespace ascsim {
namespace {

constexpr int64_t kMaxSide = 4095;
// From this many tiles on, the hardware orders an Mmad with its neighbours.
constexpr uint64_t kSelfOrderingTiles = 10;
constexpr uint32_t kScalesAtOnce = 256;

void CheckUnitFlag(const CubeCall& call, uint8_t flag) {
  call.Check(flag == 0 || flag == 2 || flag == 3, "unitFlag must be 0, 2 or 3");
}

void AddFactors(Instruction& mmad, const Factors& factors, const Product& product, bool align_k) {
  const DType type = factors.type;
  const uint64_t width = FractalWidth(type);
  const uint64_t k_unit = factors.sparse                     ? 2 * width
                          : align_k && type == DType::kFloat ? kFractalRows
                                                             : width;
  const uint64_t k_fractals = DivideUp(product.k, width);
  mmad.AddBursts(factors.a, type, Use::kRead, DivideUp(product.m, kFractalRows),
                 k_fractals * (product.a_is_vector ? kBlockBytes : kFractalBytes),
                 RoundUp(product.k, k_unit) / width * kFractalBytes, kFractalBytes);
  mmad.AddBursts(factors.b, type, Use::kRead, 1,
                 DivideUp(k_fractals, factors.sparse ? 2 : 1) * DivideUp(product.n, kFractalRows) *
                     kFractalBytes,
                 0, kFractalBytes);
}

void WarnOfIgnoredBias(const CubeCall& call) {
  call.engine.Report(Rule::kBadParameter, call.site, kNoSite, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message = "Mmad ignores its bias, since cmatrixInitVal starts the sums from zero";
    finding.fix = "set cmatrixInitVal to false in the call that takes the bias";
    finding.places = {call.engine.Here(call.site, Pipe::kM, "")};
  });
}

struct Quantisation {
  const char* name;
  TypeSet from;
  TypeSet to;  // Empty for the type of the source.
  bool scaled;
  bool per_column;
};

// In the order of QuantMode_t.
constexpr Quantisation kQuantisations[] = {
    {"NoQuant", sets::kF32 | sets::kI32, 0, false, false},
    {"F322F16", sets::kF32, sets::kF16, false, false},
    {"F322BF16", sets::kF32, sets::kBf16, false, false},
    {"DEQF16", sets::kI32, sets::kF16, true, false},
    {"VDEQF16", sets::kI32, sets::kF16, true, true},
    {"QF322B8_PRE", sets::kF32, sets::kI8 | sets::kU8, true, false},
    {"VQF322B8_PRE", sets::kF32, sets::kI8 | sets::kU8, true, true},
    {"REQ8", sets::kI32, sets::kI8 | sets::kU8, true, false},
    {"VREQ8", sets::kI32, sets::kI8 | sets::kU8, true, true},
};

const Quantisation& RequireQuantisation(const CubeCall& call, QuantMode_t mode, DType to,
                                        DType from) {
  const auto fits = [&](const Quantisation& each) {
    return Contains(each.from, from) && (each.to == 0 ? to == from : Contains(each.to, to));
  };
  const bool known = static_cast<size_t>(mode) < std::size(kQuantisations);
  if (known && fits(kQuantisations[mode])) return kQuantisations[mode];
  const auto* right = std::find_if(std::begin(kQuantisations), std::end(kQuantisations), fits);
  throw Fault{{Rule::kBadParameter,
               fmt::format("quantPre is {}, which does not turn {} into {}",
                           known ? kQuantisations[mode].name : "unknown", NameOf(from), NameOf(to)),
               right != std::end(kQuantisations)
                   ? fmt::format("set it to {}; it is never inferred from the types", right->name)
                   : "no mode does; store the sums as they are, and convert them on a vector core",
               {call.engine.Here(call.site, Pipe::kFix, "")}}};
}

ProductStore LayoutOf(const CubeCall& call, const AscendC::FixpipeParamsV220& params, DType type,
                      bool row_major) {
  const uint64_t size = BitsOf(type) / 8;
  ProductStore store{};
  store.rows = params.mSize;
  store.columns = params.nSize;
  store.src_strip_stride = uint64_t{params.srcStride} * kSumRowBytes;
  store.relu = params.reluEn;
  call.CheckRange("nSize", params.nSize, 0, kMaxSide);
  call.Check(
      !params.isChannelSplit || (type == DType::kFloat && !row_major && params.unitFlag == 0),
      "channel split needs float output in the NZ layout, and no unitFlag");
  if (row_major) {
    call.CheckRange("mSize", params.mSize, 0, 8192);
    if (params.ndNum > 1) call.CheckRange("srcNdStride", params.srcNdStride, 0, 512);
    store.matrices = params.ndNum;
    store.src_matrix_stride = uint64_t{params.srcNdStride} * kSumTileBytes;
    store.dst_strip_columns = params.nSize;
    store.dst_row_stride = params.dstStride * size;
    store.dst_matrix_stride = params.dstNdStride * size;
    call.Check(params.mSize < 2 || params.dstStride >= params.nSize,
               "dstStride is less than nSize, so the rows of the result overlap");
    call.Check(params.ndNum < 2 || params.dstNdStride >= params.nSize,
               "dstNdStride is less than nSize, so the results overlap; it holds at most 65535");
    return store;
  }
  const bool split = params.isChannelSplit && type == DType::kFloat;
  const uint32_t unit = split ? 8 : kFractalRows;
  store.matrices = 1;
  store.columns = RoundUp(params.nSize, unit);
  store.dst_strip_columns = size == 1 ? kBlockBytes : unit;
  store.dst_strip_stride = uint64_t{params.dstStride} * kBlockBytes;
  call.Check(params.nSize % unit == 0,
             "for NZ output nSize must be a multiple of 16, or of 8 with channel split");
  call.Check(store.columns <= store.dst_strip_columns ||
                 store.dst_strip_stride >= store.rows * size * store.dst_strip_columns,
             "dstStride is less than a strip of the result, so the strips overlap");
  return store;
}

void IssueStore(const CubeCall& call, const TypedView& dst, const TypedView& src,
                const View* scales, uint64_t scale, const ProductStore& store) {
  Instruction instruction(call.op, Pipe::kFix, call.site);
  instruction.detail = &store;
  instruction.scalar = scale;
  const bool row_major = store.dst_strip_stride == 0;
  instruction.AddListed(dst.view, dst.type, Use::kWrite,
                        row_major && dst.view.memory == Memory::kGm ? 1 : kBlockBytes);
  instruction.AddListed(src.view, src.type, Use::kRead, kSumRowBytes);
  if (scales != nullptr) {
    instruction.AddBursts(*scales, DType::kUint64, Use::kRead, 1, store.columns * sizeof(uint64_t),
                          0, kSumRowBytes);
  }
  call.engine.Issue(instruction);
}

// The scales pass through the start of the Fixpipe buffer, as many as it holds at a time.
void StoreWithScalesFromL1(const CubeCall& call, const TypedView& dst, const TypedView& src,
                           const View& scales, const ProductStore& whole) {
  Engine& engine = call.engine;
  const uint64_t size = BitsOf(dst.type) / 8;
  for (uint32_t first = 0; first < whole.columns; first += kScalesAtOnce) {
    ProductStore part = whole;
    part.columns = std::min(kScalesAtOnce, whole.columns - first);
    const uint64_t bytes = part.columns * sizeof(uint64_t);
    const View buffer = engine.memories.ViewOf(Memory::kFixpipe, 0, bytes);
    Instruction copy(Op::kDataCopy, Pipe::kFix, call.site);
    copy.AddBursts(buffer, DType::kUint64, Use::kWrite, 1, bytes, 0, kBlockBytes);
    copy.AddBursts(scales.Advanced(first * sizeof(uint64_t)), DType::kUint64, Use::kRead, 1, bytes,
                   0, kBlockBytes);
    engine.Drain(Pipe::kFix, call.site);
    engine.Issue(copy);
    engine.Drain(Pipe::kFix, call.site);
    const uint64_t skipped = first / whole.dst_strip_columns * whole.dst_strip_stride +
                             first % whole.dst_strip_columns * size;
    IssueStore(call, {dst.view.Advanced(skipped), dst.type},
               {src.view.Advanced(first / kFractalRows * whole.src_strip_stride), src.type},
               &buffer, 0, part);
  }
}

}  // namespace

void Multiply(const View& dst, const Factors& factors, const View* bias,
              const AscendC::MmadParams& params, Site site) {
  OnCube(factors.sparse ? Op::kMmadWithSparse : Op::kMmad, site, [&](const CubeCall& call) {
    Engine& engine = call.engine;
    call.RequireIn(dst, "dst", {Memory::kL0C});
    call.RequireIn(factors.a, "fm", {Memory::kL0A});
    call.RequireIn(factors.b, "filter", {Memory::kL0B});
    if (bias != nullptr) call.RequireIn(*bias, "bias", {Memory::kBias, Memory::kL0C});
    call.CheckRange("m", params.m, 0, kMaxSide);
    call.CheckRange("n", params.n, 0, kMaxSide);
    call.CheckRange("k", params.k, 0, kMaxSide);
    CheckUnitFlag(call, params.unitFlag);
    if (params.m == 0 || params.n == 0 || params.k == 0) return;

    const bool from_zero = params.cmatrixInitVal && !params.isBias;
    const bool biased = bias != nullptr ? bias->memory == Memory::kBias : params.cmatrixSource;
    const bool accumulates = !from_zero && !biased;
    if (from_zero && biased && engine.checking()) WarnOfIgnoredBias(call);
    const Product product{params.m, params.n, params.k, params.m == 1 && !factors.sparse};
    const DType sum_type = BitsOf(factors.type) <= 8 ? DType::kInt32 : DType::kFloat;
    const uint64_t strips = DivideUp(params.n, kFractalRows);
    const uint64_t strip_bytes = DivideUp(params.m, kFractalRows) * kSumTileBytes;
    Instruction mmad(call.op, Pipe::kM, site);
    mmad.detail = &product;
    mmad.AddBursts(dst, sum_type, accumulates ? Use::kReadWrite : Use::kWrite, strips,
                   product.a_is_vector ? kSumRowBytes : strip_bytes, strip_bytes, kSumTileBytes);
    AddFactors(mmad, factors, product, params.kDirectionAlign);
    if (biased && !from_zero) {
      const uint64_t table = engine.memories.Bytes(Memory::kBias);
      mmad.AddBursts(bias != nullptr ? *bias : engine.memories.ViewOf(Memory::kBias, 0, table),
                     sum_type, Use::kRead, 1, strips * kSumRowBytes, 0, kSumRowBytes);
    }

    engine.cube.BeforeProduct(engine, {dst.address, strip_bytes, strip_bytes, strips},
                              params.unitFlag, accumulates, site);
    const bool ordered =
        uint64_t{params.m / kFractalRows} * (params.n / kFractalRows) >= kSelfOrderingTiles;
    if (ordered) engine.Drain(Pipe::kM, site);
    engine.Issue(mmad);
    if (ordered) engine.Drain(Pipe::kM, site);
  });
}

void StoreProduct(const TypedView& dst, const TypedView& src, const View* scales,
                  const AscendC::FixpipeParamsV220& params, bool row_major, Site site) {
  OnCube(Op::kFixpipe, site, [&](const CubeCall& call) {
    call.RequireIn(dst.view, "dst", {Memory::kGm, Memory::kL1});
    call.RequireIn(src.view, "src", {Memory::kL0C});
    if (params.nSize == 0 || params.mSize == 0 || params.ndNum == 0) return;
    CheckUnitFlag(call, params.unitFlag);
    const Quantisation& mode = RequireQuantisation(call, params.quantPre, dst.type, src.type);
    ProductStore store = LayoutOf(call, params, dst.type, row_major);
    store.scaled = mode.scaled;
    if (mode.per_column) {
      if (scales == nullptr) scales = &call.engine.cube.registers.scales;
      call.RequireIn(*scales, "tensor of scales", {Memory::kL1, Memory::kFixpipe});
    } else if (mode.scaled) {
      const auto factor = __builtin_bit_cast(float, static_cast<uint32_t>(params.deqScalar));
      call.Check(factor == 0 || std::isnormal(factor),
                 "the low word of deqScalar holds the bits of a float, which may not be infinite, "
                 "NaN or subnormal");
    }
    for (uint64_t matrix = 0; matrix < store.matrices; ++matrix) {
      call.engine.cube.BeforeStore(
          call.engine,
          {src.view.address + matrix * store.src_matrix_stride, uint64_t{store.rows} * kSumRowBytes,
           store.src_strip_stride, DivideUp(store.columns, kFractalRows)},
          params.unitFlag, site);
    }
    if (mode.per_column && scales->memory == Memory::kL1)
      return StoreWithScalesFromL1(call, dst, src, *scales, store);
    IssueStore(call, dst, src, mode.per_column ? scales : nullptr, params.deqScalar, store);
  });
}

void CopyProduct(const TypedView& dst, const TypedView& src,
                 const AscendC::DataCopyCO12DstParams& params, Site site) {
  const CubeRegisters& registers = CubeSettings();
  if (params.nz2ndEn && registers.matrices == 0 && core_state.kind == CoreKind::kCube)
    return ReportParameter("a copy with nz2ndEn needs SetFixpipeNz2ndFlag first", site);
  AscendC::FixpipeParamsV220 full(
      params.nSize, params.mSize, params.srcStride, params.dstStride, params.reluPre != 0,
      params.quantPre, registers.scale, params.nz2ndEn ? registers.matrices : 1,
      registers.src_matrix_stride, registers.dst_matrix_stride, params.unitFlag);
  full.isChannelSplit = params.channelSplit;
  StoreProduct(dst, src, nullptr, full, params.nz2ndEn, site);
}

void ClearUnitFlags() {
  OnCore([](Engine& engine) { engine.cube.ClearUnitFlags(); });
}

}  // namespace ascsim
