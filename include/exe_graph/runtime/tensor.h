// An operator's input or output, as tiling and inference functions see it. Valid C++11.
#pragma once

#include "exe_graph/runtime/storage_shape.h"
#include "graph/types.h"

namespace gert {

enum TensorPlacement { kOnDeviceHbm, kOnHost, kFollowing };

class StorageFormat {
 public:
  explicit StorageFormat(ge::Format format = ge::FORMAT_ND) : format_(format) {}
  ge::Format GetOriginFormat() const { return format_; }
  ge::Format GetStorageFormat() const { return format_; }

 private:
  ge::Format format_;
};

class CompileTimeTensorDesc {
 public:
  CompileTimeTensorDesc(ge::DataType type, ge::Format format) : type_(type), format_(format) {}

  ge::DataType GetDataType() const { return type_; }
  void SetDataType(ge::DataType type) { type_ = type; }
  const StorageFormat& GetFormat() const { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }

 private:
  ge::DataType type_;
  StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor(const StorageShape& shape, ge::DataType type, ge::Format format, TensorPlacement placement,
         void* address)
      : CompileTimeTensorDesc(type, format),
        shape_(shape),
        placement_(placement),
        address_(address) {}

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const {
    return static_cast<size_t>(ge::GetSizeInBytes(GetShapeSize(), GetDataType()));
  }
  TensorPlacement GetPlacement() const { return placement_; }

  const void* GetAddr() const { return address_; }
  template <typename T>
  const T* GetData() const {
    data_taken_ = true;
    return static_cast<const T*>(address_);
  }
  // Not the vendor's: lets the runtime warn when host code reaches for device data.
  bool DataWasTaken() const { return data_taken_; }

 private:
  StorageShape shape_;
  TensorPlacement placement_;
  void* address_;
  mutable bool data_taken_ = false;
};

}  // namespace gert
