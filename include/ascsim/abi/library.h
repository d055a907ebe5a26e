// The runtime's entry points for the high-level library. Each becomes ordinary instructions that
// carry the caller's site.
#pragma once

#include <cstdint>

#include "ascsim/abi/library_host.h"
#include "ascsim/abi/tensors.h"

namespace ascsim::library {

// What the reference says of a destination that overlaps a source.
enum class Overlap : uint8_t {
  kAllowed,
  kForbidden,
  kDiscouraged,  // Forbidden, but one pass does the work, so exactly in place is only a warning.
};

struct FunctionInfo {
  const char* name;
  TypeSet types;
  Overlap overlap;
};

namespace table {
using namespace sets;
inline constexpr FunctionInfo kFunctions[] = {
#define ASCSIM_LIBRARY_CALL(name, types, overlap) {#name, types, Overlap::k##overlap},
#include "ascsim/abi/library_calls.def"
#undef ASCSIM_LIBRARY_CALL
};
}  // namespace table

constexpr const FunctionInfo& InfoOf(Function function) {
  return table::kFunctions[static_cast<int>(function)];
}

// What every call passes.
struct Caller {
  Function function;
  bool has_scratch;  // Without it, the call takes the UB that no buffer has claimed.
  bool may_spoil_source;
  Elements scratch;  // Of bytes.
  Site site;
};

// A tensor, or one value for every element. A tensor that a call goes without is kAbsent.
struct Argument {
  Elements tensor;
  double value;
  bool is_tensor;
};
inline constexpr Elements kAbsent{{0, 0, 0, 0, Memory::kUb, false, false}, DType::kOther, 0};

// Rows of `columns` elements, of which the first `used` hold data.
struct Matrix {
  uint32_t rows;
  uint32_t columns;
  uint32_t used;
};

// The maths and the activations. `parameter` is Swish's beta, Exp's number of terms, and the like.
ASCSIM_EXPORT void MapElements(const Caller& caller, const Elements& dst, const Argument& first,
                               const Argument& second, float parameter, uint32_t count);
ASCSIM_EXPORT void AddUp(const Caller& caller, const Elements& dst, const Elements& last_row,
                         const Elements& src, Matrix shape, bool along_rows);

struct SoftmaxOperands {
  Elements dst = kAbsent, src = kAbsent, gradient = kAbsent;
  // One value for each row.
  Elements sum = kAbsent, max = kAbsent, mean = kAbsent, rescale = kAbsent, own_max = kAbsent;
  Elements old_sum = kAbsent, old_max = kAbsent, old_mean = kAbsent;
  Matrix shape{};
  bool fractal = false;  // The NZ format.
  bool packed = false;   // The values of rows lie side by side, instead of filling a block each.
  bool update = false;   // The old values count.
};
ASCSIM_EXPORT void Softmax(const Caller& caller, const SoftmaxOperands& operands);
ASCSIM_EXPORT void SoftmaxGradient(const Caller& caller, const SoftmaxOperands& operands,
                                   bool only_sums);
ASCSIM_EXPORT void ShiftedSoftmax(const Caller& caller, const SoftmaxOperands& operands,
                                  uint32_t round, uint32_t segments, float alpha);
// Fills each row of `dst` whose `max` has the given bits. False if there is none.
ASCSIM_EXPORT bool ReplaceRows(const Caller& caller, const SoftmaxOperands& operands, uint32_t bits,
                               float value);

struct NormOperands {
  Elements dst = kAbsent, src = kAbsent, gamma = kAbsent, beta = kAbsent;
  Elements mean = kAbsent, variance = kAbsent, inverse_deviation = kAbsent;
  Elements other = kAbsent;       // DeepNorm's sub-layer, or a gradient.
  Elements normalized = kAbsent;  // What LayerNormGrad passes to LayerNormGradBeta.
  Matrix shape{};
  float epsilon = 0;
  float alpha = 1;
};
// LayerNorm, DeepNorm, RmsNorm and Normalize.
ASCSIM_EXPORT void NormalizeRows(const Caller& caller, const NormOperands& operands);
ASCSIM_EXPORT void NormalizeColumns(const Caller& caller, const NormOperands& operands);
// A row is one channel of one image.
ASCSIM_EXPORT void NormalizeGroups(const Caller& caller, const NormOperands& operands,
                                   uint32_t channels, uint32_t groups);
ASCSIM_EXPORT void NormGradient(const Caller& caller, const NormOperands& operands);
ASCSIM_EXPORT void NormWeightGradients(const Caller& caller, const NormOperands& operands);

// Running means, and running sums of squared deviations.
struct Moments {
  Elements mean;
  Elements squares;
};
ASCSIM_EXPORT void UpdateMoments(const Caller& caller, const Moments& dst, const Moments& old,
                                 const Elements& src, Matrix shape, float weight, bool copy_rest);
// How many samples each running value stands for: `counts`, or else a head and a tail.
struct SampleCounts {
  Elements counts;
  uint32_t length, head_length;
  float head, tail;
  float reciprocal_of_total;
};
ASCSIM_EXPORT void MergeMoments(const Caller& caller, const Moments& dst, const Moments& src,
                                const SampleCounts& samples);

// One result for each row, or else for each column. `in_float` widens half before adding.
ASCSIM_EXPORT void ReduceAxis(const Caller& caller, const Elements& dst, const Elements& src,
                              Matrix shape, bool along_rows, bool in_float);
ASCSIM_EXPORT void SumOfXor(const Caller& caller, const Elements& dst, const Elements& first,
                            const Elements& second, uint32_t count);

ASCSIM_EXPORT void Progression(const Caller& caller, const Elements& dst, double first, double step,
                               int64_t count);
ASCSIM_EXPORT void BroadcastMatrix(const Caller& caller, const Elements& dst, const Elements& src,
                                   Matrix to, Matrix from);
ASCSIM_EXPORT void PadRows(const Caller& caller, const Elements& dst, const Elements& src,
                           Matrix shape, uint32_t left, uint32_t right, int32_t value);
ASCSIM_EXPORT void TrimRows(const Caller& caller, const Elements& dst, const Elements& src,
                            Matrix shape);

// Attention's four axes. A plain matrix is `length` by `width`.
struct Heads {
  uint32_t batches, heads, length, width;
};
// `scene` is a TransposeType.
ASCSIM_EXPORT void RearrangeHeads(const Caller& caller, const Elements& dst, const Elements& src,
                                  Heads shape, uint32_t scene);
// Between NCDHW, whose height and width make the pixels, and NDC1HWC0 or FRACTAL_Z_3D.
struct Volumes {
  uint32_t count, channels, depth, pixels;
};
ASCSIM_EXPORT void RearrangeVolumes(const Caller& caller, const Elements& dst, const Elements& src,
                                    Volumes shape, bool to_blocks, bool fractal);

ASCSIM_EXPORT void SortRecords(const Caller& caller, const Elements& dst, const Elements& scores,
                               const Elements& indices, int64_t repeats, bool merge);
ASCSIM_EXPORT void SplitRecords(const Caller& caller, const Elements& scores,
                                const Elements& indices, const Elements& records, int64_t repeats);
struct TopOperands {
  Elements dst, dst_indices, src, src_indices, finished;
  Matrix shape;
  int32_t k;
  bool largest;
  bool small;  // Results are not padded, and each row has indices of its own.
};
ASCSIM_EXPORT void SelectTop(const Caller& caller, const TopOperands& operands);

// A tensor of scales or offsets has one for each column.
ASCSIM_EXPORT void Quantize(const Caller& caller, const Elements& dst, const Elements& src,
                            const Argument& scale, const Argument& offset, uint32_t count);
ASCSIM_EXPORT void Dequantize(const Caller& caller, const Elements& dst, const Elements& src,
                              const Argument& scale, Matrix shape, bool may_fold);
// The scales and offsets are a matrix of `groups`, each for a run along the axis of length `k`.
ASCSIM_EXPORT void Antiquantize(const Caller& caller, const Elements& dst, const Elements& src,
                                const Argument& scale, const Argument& offset, Matrix groups,
                                uint32_t k, bool transposed);

// `first` where the mask is 0, and `second` elsewhere.
ASCSIM_EXPORT void SelectByElements(const Caller& caller, const Elements& dst,
                                    const Argument& first, const Argument& second,
                                    const Elements& mask, Matrix shape, uint32_t mask_columns);
ASCSIM_EXPORT void DropElements(const Caller& caller, const Elements& dst, const Elements& src,
                                const Elements& mask, Matrix shape, uint32_t mask_columns,
                                uint32_t mode, float keep);

ASCSIM_GUARD_SIZES(Library, FunctionInfo, Caller, Argument, Matrix, SoftmaxOperands, NormOperands,
                   Moments, SampleCounts, Heads, Volumes, TopOperands);

}  // namespace ascsim::library
