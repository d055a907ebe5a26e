// A list of tensors, as one kernel argument. In GM it is a row of 64-bit words: the byte offset of
// the pointers; for each tensor its rank and index (32 bits each) and then its shape; the pointers.
#pragma once

#include <cstdint>

#include "kernel_operator.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shapePtr) { shape_ = shapePtr; }
  uint64_t GetDim() const { return dim_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t offset, ascsim::Site site = {}) const {
    if (offset < dim_ && shape_ != nullptr) return shape_[offset];
    ascsim::ReportRange("the dimension", offset, 0, static_cast<int64_t>(dim_) - 1, site);
    return 0;
  }
  T* GetDataPtr() const { return data_; }
  GlobalTensor<T> GetDataObj() const {
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, elements_);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint64_t* shape_ = nullptr;
  uint64_t dim_ = 0;
  uint64_t index_ = 0;
  uint64_t elements_ = 0;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked,
                 ascsim::Site site = {}) {
    Init(data, length, shapeSize, site);
  }

  void Init(void* data, uint32_t length = kUnchecked, uint32_t shapeSize = kUnchecked,
            ascsim::Site site = {}) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(data));
    pointers_ = words_.GetValue(0, site) / sizeof(uint64_t);
    size_ = 0;
    for (uint64_t at = 1; at < pointers_; at = Next(at, site)) ++size_;
    if ((shapeSize != kUnchecked && shapeSize != size_) ||
        (length != kUnchecked && length < (pointers_ + size_) * sizeof(uint64_t))) {
      ascsim::ReportParameter("the tensor list does not match the given length or shapeSize", site);
    }
  }

  uint32_t GetSize() const { return size_; }

  template <class T>
  T* GetDataPtr(uint32_t index, ascsim::Site site = {}) const {
    ASCSIM_REQUIRE(T, kTensorLists, "ListTensorDesc");
    if (index < size_) return reinterpret_cast<T*>(words_.GetValue(pointers_ + index, site));
    ascsim::ReportRange("the tensor's index", index, 0, int64_t{size_} - 1, site);
    return nullptr;
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index, ascsim::Site site = {}) const {
    desc.data_ = GetDataPtr<T>(index, site);
    if (index >= size_) return;
    if (desc.shape_ == nullptr)
      return ascsim::ReportParameter("call SetShapeAddr before GetDesc", site);
    uint64_t at = 1;
    for (uint32_t i = 0; i < index; ++i) at = Next(at, site);
    const uint64_t head = words_.GetValue(at, site);
    desc.dim_ = static_cast<uint32_t>(head);
    desc.index_ = head >> 32;
    desc.elements_ = 1;
    for (uint64_t i = 0; i < desc.dim_; ++i) {
      desc.shape_[i] = words_.GetValue(at + 1 + i, site);
      desc.elements_ *= desc.shape_[i];
    }
  }

 private:
  static constexpr uint32_t kUnchecked = UINT32_MAX;

  // A tensor of rank 0 still takes one word for its shape.
  uint64_t Next(uint64_t at, ascsim::Site site) const {
    const uint64_t rank = static_cast<uint32_t>(words_.GetValue(at, site));
    return at + 1 + (rank == 0 ? 1 : rank);
  }

  GlobalTensor<uint64_t> words_;
  uint64_t pointers_ = 0;
  uint32_t size_ = 0;
};

}  // namespace AscendC
