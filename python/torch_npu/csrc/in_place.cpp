#include <c10/core/CPUAllocator.h>

#include <algorithm>

#include "backend.h"

namespace ascsim_torch {
namespace {

// A view in more pieces than this is declared with its gaps.
constexpr int64_t kMaxRuns = int64_t{1} << 16;

struct Axis {
  int64_t size;
  int64_t stride;
};

// The axes that move through memory, fastest first by `order`, with those that adjoin joined.
std::vector<Axis> AxesOf(const at::Tensor& tensor, c10::IntArrayRef order) {
  std::vector<int64_t> dims;
  for (int64_t dim = tensor.dim() - 1; dim >= 0; --dim) {
    if (tensor.size(dim) > 1 && tensor.stride(dim) != 0) dims.push_back(dim);
  }
  std::stable_sort(dims.begin(), dims.end(), [&](auto a, auto b) { return order[a] < order[b]; });
  std::vector<Axis> axes = {{1, 1}};
  for (const int64_t dim : dims) {
    if (tensor.stride(dim) == axes.back().size * axes.back().stride) {
      axes.back().size *= tensor.size(dim);
    } else {
      axes.push_back({tensor.size(dim), tensor.stride(dim)});
    }
  }
  return axes;
}

// False if the view has too many pieces.
bool Describe(const at::Tensor& tensor, std::vector<Axis> axes, ascsim_use use,
              std::vector<ascsim_access>& accesses) {
  int64_t runs = 1;
  for (size_t axis = 1; axis < axes.size(); ++axis) runs *= axes[axis].size;
  if (runs > kMaxRuns) return false;
  if (axes.size() == 1) axes.push_back({1, 0});
  const size_t element = tensor.itemsize();
  for (int64_t piece = 0; piece < runs / axes[1].size; ++piece) {
    const char* address = static_cast<const char*>(tensor.const_data_ptr());
    int64_t rest = piece;
    for (size_t axis = 2; axis < axes.size(); rest /= axes[axis++].size)
      address += rest % axes[axis].size * axes[axis].stride * element;
    accesses.push_back({address, axes[0].size * element, axes[1].stride * element,
                        static_cast<size_t>(axes[1].size), element, use});
  }
  return true;
}

void DescribeAny(const at::Tensor& tensor, ascsim_use use, std::vector<ascsim_access>& accesses) {
  const std::vector<Axis> axes = AxesOf(tensor, tensor.strides());
  if (Describe(tensor, axes, use, accesses)) return;
  int64_t extent = 1;
  for (const Axis& axis : axes) extent += (axis.size - 1) * axis.stride;
  Describe(tensor, {{extent, 1}}, use, accesses);
}

}  // namespace

at::Tensor CpuAliases::Of(const at::Tensor& tensor) {
  if (!IsOnDevice(tensor)) return tensor;
  c10::StorageImpl* storage = tensor.storage().unsafeGetStorageImpl();
  auto known = std::find_if(storages_.begin(), storages_.end(),
                            [&](const auto& entry) { return entry.first == storage; });
  if (known == storages_.end()) {
    // An operator that enlarges it moves it to the CPU's memory.
    storages_.emplace_back(storage, c10::Storage(c10::Storage::use_byte_size_t(), storage->nbytes(),
                                                 c10::DataPtr(storage->mutable_data(), c10::kCPU),
                                                 c10::GetCPUAllocator(), true));
    known = storages_.end() - 1;
  }
  at::Tensor alias = at::detail::make_tensor<c10::TensorImpl>(
      c10::Storage(known->second), c10::DispatchKeySet(c10::DispatchKey::CPU), tensor.dtype());
  alias.unsafeGetTensorImpl()->set_sizes_and_strides(tensor.sizes(), tensor.strides(),
                                                     tensor.storage_offset());
  alias._set_conj(tensor.is_conj());
  alias._set_neg(tensor.is_neg());
  return alias;
}

void Work::Reads(const at::Tensor& tensor) {
  if (IsOnDevice(tensor) && tensor.numel() != 0) reads_.push_back(tensor);
}

void Work::Writes(const at::Tensor& tensor) {
  if (IsOnDevice(tensor) && tensor.numel() != 0) writes_.push_back(tensor);
}

void Work::Note(bool elementwise) const {
  const at::Tensor* result =
      writes_.size() == 1 && writes_[0].is_non_overlapping_and_dense() ? writes_.data() : nullptr;
  std::vector<ascsim_access> accesses;
  for (const at::Tensor& tensor : reads_) {
    const bool in_step = result != nullptr && elementwise && tensor.sizes() == result->sizes();
    const bool reduced = result != nullptr && reads_.size() == 1 && result->dim() == 0;
    const std::vector<Axis> axes = AxesOf(tensor, in_step ? result->strides() : tensor.strides());
    // The checker can follow only an input that is one access.
    const bool followed = (in_step || reduced) && axes.size() <= 2 &&
                          Describe(tensor, axes, ASCSIM_READS_INTO_RESULT, accesses);
    if (!followed) DescribeAny(tensor, ASCSIM_READS, accesses);
  }
  for (const at::Tensor& tensor : writes_) DescribeAny(tensor, ASCSIM_WRITES, accesses);
  const Site site = CallingSite();
  TORCH_CHECK(ascsim_note_work(CurrentStream(), site.file, site.line, accesses.data(),
                               accesses.size()) == 0,
              ascsim_last_error());
}

}  // namespace ascsim_torch
