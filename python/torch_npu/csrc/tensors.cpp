// The operators that make, resize and copy tensors.
#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <torch/library.h>

#include "backend.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace ascsim_torch {
namespace {

// Some extensions cast a storage to their own copy of torch_npu's class, so this has its layout.
struct DeviceStorage final : c10::StorageImpl {
  using StorageImpl::StorageImpl;

  struct Description {
    c10::SmallVector<int64_t, 5> base_sizes;
    c10::SmallVector<int64_t, 5> base_strides;
    c10::SmallVector<int64_t, 5> storage_sizes;
    int64_t base_offset = 0;
    char unused = 0;
    aclFormat origin_format = ACL_FORMAT_ND;
    aclFormat format = ACL_FORMAT_ND;
    caffe2::TypeMeta type = caffe2::TypeMeta::Make<uint8_t>();
  } description;
};

c10::intrusive_ptr<c10::StorageImpl> MakeStorage(c10::StorageImpl::use_byte_size_t tag,
                                                 c10::SymInt bytes, c10::DataPtr data,
                                                 c10::Allocator* allocator, bool resizable) {
  if (data == nullptr) data = allocator->allocate(bytes.expect_int());
  return c10::make_intrusive<DeviceStorage>(tag, std::move(bytes), std::move(data), allocator,
                                            resizable);
}

// One that at::from_blob has made has none.
DeviceStorage::Description* DescriptionOf(const at::Tensor& tensor) {
  TORCH_CHECK(IsOnDevice(tensor), "Expected an npu tensor");
  auto* storage = dynamic_cast<DeviceStorage*>(tensor.storage().unsafeGetStorageImpl());
  return storage != nullptr ? &storage->description : nullptr;
}

at::Tensor WithDeviceStorage(at::Tensor tensor) {
  const c10::Storage plain = tensor.storage();
  tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(
      MakeStorage({}, plain.sym_nbytes(), plain.set_data_ptr({}), DeviceAllocator(), true));
  DeviceStorage::Description& description = *DescriptionOf(tensor);
  description.base_sizes.assign(tensor.sizes().begin(), tensor.sizes().end());
  description.base_strides.assign(tensor.strides().begin(), tensor.strides().end());
  description.storage_sizes = description.base_sizes;
  description.type = tensor.dtype();
  return tensor;
}

constexpr c10::DispatchKeySet kDeviceKeys(c10::DispatchKey::PrivateUse1);

at::Tensor Empty(c10::IntArrayRef sizes, std::optional<at::ScalarType> type,
                 std::optional<at::Layout> /*layout*/, std::optional<at::Device> device,
                 std::optional<bool> /*pinned*/, std::optional<at::MemoryFormat> order) {
  RequireDevice(device.value_or(kDevice).index());
  return WithDeviceStorage(at::detail::empty_generic(sizes, DeviceAllocator(), kDeviceKeys,
                                                     c10::dtype_or_default(type), order));
}

at::Tensor EmptyStrided(c10::IntArrayRef sizes, c10::IntArrayRef strides,
                        std::optional<at::ScalarType> type, std::optional<at::Layout> /*layout*/,
                        std::optional<at::Device> device, std::optional<bool> /*pinned*/) {
  RequireDevice(device.value_or(kDevice).index());
  return WithDeviceStorage(at::detail::empty_strided_generic(
      sizes, strides, DeviceAllocator(), kDeviceKeys, c10::dtype_or_default(type)));
}

const at::Tensor& Resize(const at::Tensor& tensor, c10::IntArrayRef sizes,
                         std::optional<at::MemoryFormat> order) {
  at::detail::check_size_nonnegative(sizes);
  c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
  if (tensor.sizes() != sizes) {
    const size_t bytes = at::detail::computeStorageNbytesContiguous(sizes, tensor.itemsize(),
                                                                    tensor.storage_offset());
    if (bytes > tensor.storage().nbytes()) ResizeStorage(tensor.storage(), bytes);
    impl.set_sizes_contiguous(sizes);
  }
  if (order) impl.empty_tensor_restride(*order);
  return tensor;
}

bool HaveSameBytes(const at::Tensor& to, const at::Tensor& from) {
  return to.dtype() == from.dtype() && to.sizes() == from.sizes() &&
         to.is_conj() == from.is_conj() && to.is_neg() == from.is_neg() &&
         ((to.is_contiguous() && from.is_contiguous()) ||
          (to.strides() == from.strides() && to.is_non_overlapping_and_dense()));
}

at::Tensor& Copy(at::Tensor& to, const at::Tensor& from, bool non_blocking) {
  const bool within_device = IsOnDevice(to) && IsOnDevice(from);
  if (HaveSameBytes(to, from) && !to.is_alias_of(from)) {
    DeviceAllocator()->copy_data(to.data_ptr(), from.const_data_ptr(), to.nbytes());
  } else if (IsOnDevice(to)) {
    CpuAliases aliases;
    aliases.Of(to).copy_(aliases.Of(from));
    Work work;
    work.Reads(from);
    work.Writes(to);
    work.Note(true);
  } else {
    // Only ACL's copies tell the checker that data reaches the host.
    at::Tensor dense = at::empty(from.sizes(), from.options());
    at::Tensor host = at::empty(from.sizes(), from.options().device(at::kCPU));
    to.copy_(Copy(host, Copy(dense, from, true), true));
  }
  if (!within_device && !non_blocking) Require(aclrtSynchronizeStream(CurrentStream()));
  return to;
}

at::Scalar Item(const at::Tensor& tensor) { return tensor.cpu().item(); }

// No memory is handed out twice, so none need be held back for a stream.
void RecordStream(at::Tensor& /*tensor*/, at::Stream /*stream*/) {}

aclFormat RowMajorFormat(int64_t format) {
  TORCH_CHECK_NOT_IMPLEMENTED(format == ACL_FORMAT_ND || format == ACL_FORMAT_NCHW ||
                                  format == ACL_FORMAT_NHWC || format == ACL_FORMAT_NCDHW,
                              "format ", format,
                              " is one of the chip's private formats, which ascsim's tensors lack");
  return static_cast<aclFormat>(format);
}

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  c10::SetStorageImplCreate(c10::kPrivateUse1, MakeStorage);
  library.impl("empty.memory_format", Empty);
  library.impl("empty_strided", EmptyStrided);
  library.impl("resize_", Resize);
  library.impl("copy_", Copy);
  library.impl("_local_scalar_dense", Item);
  library.impl("record_stream", RecordStream);
}

TORCH_LIBRARY_FRAGMENT(npu, library) {
  library.def("get_npu_format(Tensor self) -> int", at_npu::native::get_npu_format);
  library.def("npu_format_cast(Tensor self, int acl_format) -> Tensor",
              at_npu::native::npu_format_cast);
}

}  // namespace ascsim_torch

namespace at_npu::native {

int64_t get_npu_format(const at::Tensor& tensor) {
  const auto* description = ascsim_torch::DescriptionOf(tensor);
  return description != nullptr ? description->format : ACL_FORMAT_ND;
}

std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& tensor) {
  const auto* description = ascsim_torch::DescriptionOf(tensor);
  if (description == nullptr) return tensor.sizes().vec();
  return {description->storage_sizes.begin(), description->storage_sizes.end()};
}

at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options,
                             int64_t format, bool /*keep_format*/) {
  at::Tensor tensor = at::empty(sizes, options);
  ascsim_torch::DescriptionOf(tensor)->format = ascsim_torch::RowMajorFormat(format);
  return tensor;
}

at::Tensor npu_format_cast(const at::Tensor& tensor, int64_t format) {
  if (get_npu_format(tensor) == format) return tensor;
  return empty_with_format(tensor.sizes(), tensor.options(), format).copy_(tensor);
}

}  // namespace at_npu::native
