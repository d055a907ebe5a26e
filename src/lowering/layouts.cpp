// The entry points of ascsim/abi/layouts.h. A fault leaves by longjmp, so nothing here owns memory.
#include <algorithm>
#include <numeric>

#include "ascsim/abi/core.h"
#include "ascsim/abi/layouts.h"
#include "lowering/cube/copies.h"

namespace ascsim {
namespace {

using AscendC::K_MAX_DIM;
using AscendC::SliceInfo;

constexpr int64_t kMaxMatrices = 4095;
constexpr uint64_t kFractalSide = 16;

// Where one side's bursts start, in elements.
struct Run {
  uint64_t first;
  uint64_t stride;
};

struct Series {
  Op op;
  const View& dst;
  const View& src;
  DType type;
  Site site;

  uint64_t ElementBytes() const { return BitsOf(type) / 8; }
  uint64_t PerBlock() const { return kBlockBytes / ElementBytes(); }

  // A load that ends within a block fills the rest of it with zeros.
  void Copy(Run to, Run from, uint32_t bursts, uint64_t elements) const {
    const uint64_t size = ElementBytes();
    const bool load = dst.memory == Memory::kUb;
    const uint64_t bytes = elements * size;
    const uint64_t written = load ? RoundUp(bytes, kBlockBytes) : bytes;
    Instruction copy = BeginCopy(op, dst, src, site);
    if (written != bytes) copy.mode = static_cast<uint8_t>(Filler::kValue);
    copy.AddBursts(dst.Advanced(to.first * size), type, Use::kWrite, bursts, written,
                   to.stride * size, load ? kBlockBytes : 1);
    copy.AddBursts(src.Advanced(from.first * size), type, Use::kRead, bursts, bytes,
                   from.stride * size, load ? 1 : kBlockBytes);
    Issue(copy);
  }
};

// Numbers the pieces of a slice: runs of whole blocks in the innermost dimension.
class Pieces {
 public:
  Pieces(const Slice& slice, uint32_t dimensions, uint64_t per_block) : dimensions_(dimensions) {
    uint64_t pitch = 1;
    for (uint32_t i = 0; i < dimensions && problem_ == nullptr; ++i) {
      const SliceInfo& info = slice.dimensions[i];
      const uint64_t size = info.shapeValue != 0 ? info.shapeValue : slice.shape.shape[i];
      const uint64_t length = i == 0 ? info.burstLen * per_block : 1;
      const uint64_t span = uint64_t{info.endIndex} + 1 - info.startIndex + info.stride;
      const uint64_t step = length + info.stride;
      if (size == 0 && i + 1 < dimensions) {
        problem_ = "a slice needs a shapeValue, or a tensor with a ShapeInfo";
      } else if (info.startIndex > info.endIndex || (size != 0 && info.endIndex > size)) {
        problem_ = "a slice needs startIndex <= endIndex <= shapeValue";
      } else if (i == 0 ? info.burstLen == 0 : info.burstLen != 1) {
        problem_ = "burstLen must be at least 1 in a slice's first dimension, and 1 in the others";
      } else if (span % step != 0) {
        problem_ = "a slice must hold a whole number of pieces from startIndex to endIndex";
      } else {
        counts_[i] = span / step;
        steps_[i] = step * pitch;
        first_ += info.startIndex * pitch;
        total_ *= counts_[i];
        pitch *= size;
      }
    }
  }

  const char* problem() const { return problem_; }
  uint64_t total() const { return total_; }
  uint64_t per_row() const { return counts_[0]; }

  Run From(uint64_t piece) const {
    Run run{first_, steps_[0]};
    for (uint32_t i = 0; i < dimensions_; ++i) {
      run.first += piece % counts_[i] * steps_[i];
      piece /= counts_[i];
    }
    return run;
  }

 private:
  uint32_t dimensions_;
  const char* problem_ = nullptr;
  uint64_t first_ = 0;
  uint64_t total_ = 1;
  uint64_t counts_[K_MAX_DIM] = {};
  uint64_t steps_[K_MAX_DIM] = {};
};

}  // namespace

void CopySlice(const Slice& dst, const Slice& src, DType type, uint32_t dimensions, Site site) {
  if (dimensions < 1 || dimensions > K_MAX_DIM)
    return ReportRange("dimValue", dimensions, 1, K_MAX_DIM, site);
  const Series series{Op::kDataCopySlice, dst.view, src.view, type, site};
  const Pieces to(dst, dimensions, series.PerBlock());
  const Pieces from(src, dimensions, series.PerBlock());
  for (const char* problem : {from.problem(), to.problem()}) {
    if (problem != nullptr) return ReportParameter(problem, site);
  }
  const uint32_t blocks = src.dimensions[0].burstLen;
  if (to.total() != from.total() || dst.dimensions[0].burstLen != blocks) {
    return ReportParameter("both slices must have the same burstLen and number of pieces", site);
  }
  const uint64_t bursts = std::gcd(to.per_row(), from.per_row());
  for (uint64_t piece = 0; piece < to.total(); piece += bursts) {
    series.Copy(to.From(piece), from.From(piece), static_cast<uint32_t>(bursts),
                blocks * series.PerBlock());
  }
}

// Strides that a copy does not use are commonly left at 0, so their lower limits apply only in use.
void CopyNdToNz(const View& dst, const View& src, DType type, const AscendC::Nd2NzParams& params,
                Site site) {
  constexpr int64_t kMaxRows = 16384;
  const Series series{Op::kDataCopyNd2Nz, dst, src, type, site};
  const uint64_t width = series.PerBlock();
  CheckRange("ndNum", params.ndNum, 0, kMaxMatrices, site);
  CheckRange("nValue", params.nValue, 0, kMaxRows, site);
  CheckRange("srcDValue", params.srcDValue, params.nValue > 1 ? 1 : 0, UINT16_MAX, site);
  CheckRange("dstNzC0Stride", params.dstNzC0Stride, params.dValue > width ? 1 : 0, kMaxRows, site);
  CheckRange("dstNzNStride", params.dstNzNStride, params.nValue > 1 ? 1 : 0, kMaxRows, site);
  CheckRange("dstNzMatrixStride", params.dstNzMatrixStride, params.ndNum > 1 ? 1 : 0, UINT16_MAX,
             site);
  if (dst.memory != Memory::kUb) {
    const uint64_t size = series.ElementBytes();
    return CopyToNz({dst, type}, src,
                    {params.ndNum, params.nValue, params.dValue * size, params.srcDValue * size,
                     params.srcNdMatrixStride * size, uint64_t{params.dstNzNStride} * kBlockBytes,
                     uint64_t{params.dstNzC0Stride} * kBlockBytes, params.dstNzMatrixStride * size},
                    site);
  }
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    for (uint64_t column = 0; column < params.dValue; column += width) {
      series.Copy({matrix * params.dstNzMatrixStride + column * params.dstNzC0Stride,
                   params.dstNzNStride * width},
                  {matrix * params.srcNdMatrixStride + column, params.srcDValue}, params.nValue,
                  std::min(width, params.dValue - column));
    }
  }
}

void CopyNzToNd(const View& dst, const View& src, DType type,
                const AscendC::Nz2NdParamsFull& params, Site site) {
  constexpr int64_t kMaxSide = 8192;
  const int64_t several = params.ndNum > 1 ? 1 : 0;
  CheckRange("ndNum", params.ndNum, 0, kMaxMatrices, site);
  CheckRange("nValue", params.nValue, 1, kMaxSide, site);
  CheckRange("dValue", params.dValue, 1, kMaxSide, site);
  CheckRange("srcNdMatrixStride", params.srcNdMatrixStride, several, 512, site);
  CheckRange("srcNStride", params.srcNStride, 0, 4096, site);
  CheckRange("dstDStride", params.dstDStride, params.nValue > 1 ? 1 : 0, UINT16_MAX, site);
  CheckRange("dstNdMatrixStride", params.dstNdMatrixStride, several, UINT16_MAX, site);
  if (params.dValue % kFractalSide != 0) ReportParameter("dValue must be a multiple of 16", site);
  const Series series{Op::kDataCopyNz2Nd, dst, src, type, site};
  for (uint64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    const uint64_t start = matrix * params.srcNdMatrixStride * kFractalSide * kFractalSide;
    for (uint64_t column = 0; column + kFractalSide <= params.dValue; column += kFractalSide) {
      series.Copy({matrix * params.dstNdMatrixStride + column, params.dstDStride},
                  {start + column * params.srcNStride, kFractalSide}, params.nValue, kFractalSide);
    }
  }
}

}  // namespace ascsim
