#include "host/aclnn/arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "aclnn/aclnn_base.h"
#include "ascsim/isa/float16.h"

using namespace ascsim;
using namespace ascsim::op;

namespace {

// No shape or list is this long, so a larger count is a negative one.
constexpr uint64_t kMaxLength = uint64_t{1} << 32;

// Calls visit(T()) with the C++ type of an element.
template <typename Visit>
void WithType(ge::DataType type, Visit visit) {
  // clang-format off
  switch (type) {
    case ge::DT_FLOAT: return visit(float{});
    case ge::DT_FLOAT16: return visit(half{});
    case ge::DT_BF16: return visit(bfloat16_t{});
    case ge::DT_DOUBLE: return visit(double{});
    case ge::DT_BOOL: return visit(bool{});
    case ge::DT_INT8: return visit(int8_t{});
    case ge::DT_INT16: return visit(int16_t{});
    case ge::DT_INT32: return visit(int32_t{});
    case ge::DT_INT64: return visit(int64_t{});
    case ge::DT_UINT8: return visit(uint8_t{});
    case ge::DT_UINT16: return visit(uint16_t{});
    case ge::DT_UINT32: return visit(uint32_t{});
    case ge::DT_UINT64: return visit(uint64_t{});
    // clang-format on
    default:
      throw Error{ACLNN_ERR_PARAM_INVALID,
                  fmt::format("a scalar cannot be of type {}", Describe(type).name)};
  }
}

template <typename Element, typename T>
std::vector<Element> Copied(const T* first, uint64_t count, const char* name) {
  if (count == 0) return {};
  if (count > kMaxLength) {
    throw Error{ACLNN_ERR_PARAM_INVALID, fmt::format("{} has {} entries", name, count)};
  }
  return {&NotNull(first, name), first + count};
}

template <typename T, typename Make>
T* Create(const char* function, Make make) {
  T* handle = nullptr;
  CallAloud(function, [&](acl::Session&) { handle = Handles<T>::Add(make()); });
  return handle;
}

template <typename T, typename Value>
T* CreateList(const char* function, const Value* values, uint64_t size) {
  using Element = typename decltype(T::values)::value_type;
  return Create<T>(function, [&] { return T{Copied<Element>(values, size, "value")}; });
}

// Destroying null is allowed. `Member` is what a list owns.
template <typename T, typename Member = void>
aclnnStatus Destroy(const char* function, const T* handle) {
  if (handle == nullptr) return ACLNN_SUCCESS;
  return CallAloud(function, [&](acl::Session&) {
    [[maybe_unused]] const T& object = Handles<T>::Get(handle, "the argument");
    if constexpr (!std::is_void_v<Member>) {
      for (const Member* member : object.values) Handles<Member>::Remove(member);
    }
    Handles<T>::Remove(handle);
  });
}

template <typename T, typename Result, typename Read>
aclnnStatus Query(const char* function, const T* handle, Result* result, Read read) {
  return CallAloud(function, [&](acl::Session&) {
    Result& destination = NotNull(result, "the pointer to the result");
    destination = static_cast<Result>(read(Handles<T>::Get(handle, "the argument")));
  });
}

template <typename T>
aclnnStatus QuerySize(const char* function, const T* handle, uint64_t* size) {
  return Query(function, handle, size, [](const T& list) { return list.values.size(); });
}

aclnnStatus QueryNumbers(const char* function, const aclTensor* handle,
                         std::vector<int64_t> aclTensor::*member, int64_t** values,
                         uint64_t* count) {
  return Query(function, handle, values, [&](const aclTensor& tensor) {
    const std::vector<int64_t>& numbers = tensor.*member;
    NotNull(count, "the pointer to the count") = numbers.size();
    auto* copy = new int64_t[numbers.size()];
    std::copy(numbers.begin(), numbers.end(), copy);
    return copy;
  });
}

}  // namespace

std::vector<int64_t> ascsim::op::ContiguousStrides(const std::vector<int64_t>& shape) {
  std::vector<int64_t> strides(shape.size());
  uint64_t stride = 1;  // Unsigned, because an absurd shape is only refused when it is used.
  for (size_t index = shape.size(); index-- > 0; stride *= shape[index]) {
    strides[index] = static_cast<int64_t>(stride);
  }
  return strides;
}

void ascsim::op::AppendAs(ge::DataType type, long double value, Bytes& bytes) {
  WithType(type, [&](auto element) {
    using T = decltype(element);
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      using Limits = std::numeric_limits<T>;
      if (!(std::trunc(value) >= Limits::min() && std::trunc(value) <= Limits::max())) {
        throw Error{ACLNN_ERR_PARAM_INVALID,
                    fmt::format("{} does not fit {}", value, Describe(type).name)};
      }
    }
    element = static_cast<T>(static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(value));
    bytes.resize(bytes.size() + sizeof(T));
    std::memcpy(&*(bytes.end() - sizeof(T)), &element, sizeof(T));
  });
}

// Nothing needs setting up, and it may come before or after aclInit.
aclnnStatus aclnnInit(const char* /*configPath*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* storageDims, uint64_t storageDimsNum, void* tensorData) {
  return Create<aclTensor>(__func__, [&] {
    const auto shape = Copied<int64_t>(viewDims, viewDimsNum, "viewDims");
    return aclTensor{shape,
                     stride != nullptr ? Copied<int64_t>(stride, viewDimsNum, "stride")
                                       : ContiguousStrides(shape),
                     storageDims != nullptr
                         ? Copied<int64_t>(storageDims, storageDimsNum, "storageDims")
                         : shape,
                     offset,
                     static_cast<ge::DataType>(dataType),
                     static_cast<ge::Format>(format),
                     tensorData};
  });
}

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* viewDims, uint64_t viewDimsNum,
                          aclDataType dataType, const int64_t* stride, int64_t offset,
                          aclFormat format, const int64_t* storageDims, uint64_t storageDimsNum,
                          void* tensorDataAddr) {
  return CallAloud(__func__, [&](ascsim::acl::Session&) {
    aclTensor& changed = Handles<aclTensor>::Get(tensor, "tensor");
    const aclTensor* made = aclCreateTensor(viewDims, viewDimsNum, dataType, stride, offset, format,
                                            storageDims, storageDimsNum, tensorDataAddr);
    changed = Handles<aclTensor>::Get(made, "the new description");
    aclDestroyTensor(made);
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return Create<aclScalar>(__func__, [&] {
    aclScalar scalar{static_cast<ge::DataType>(dataType), 0};
    WithType(scalar.type, [&](auto element) {
      using T = decltype(element);
      std::memcpy(&element, &NotNull(static_cast<char*>(value), "value"), sizeof(T));
      scalar.value = static_cast<std::conditional_t<std::is_class_v<T>, float, T>>(element);
    });
    return scalar;
  });
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateList<aclIntArray>(__func__, value, size);
}
aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateList<aclFloatArray>(__func__, value, size);
}
aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateList<aclBoolArray>(__func__, value, size);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateList<aclTensorList>(__func__, value, size);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateList<aclScalarList>(__func__, value, size);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return Destroy(__func__, tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return Destroy(__func__, scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return Destroy(__func__, array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* list) {
  return Destroy<aclTensorList, aclTensor>(__func__, list);
}
aclnnStatus aclDestroyScalarList(const aclScalarList* list) {
  return Destroy<aclScalarList, aclScalar>(__func__, list);
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return QueryNumbers(__func__, tensor, &aclTensor::shape, viewDims, viewDimsNum);
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** storageDims,
                               uint64_t* storageDimsNum) {
  return QueryNumbers(__func__, tensor, &aclTensor::storage_shape, storageDims, storageDimsNum);
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* stridesNum) {
  return QueryNumbers(__func__, tensor, &aclTensor::strides, strides, stridesNum);
}
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return Query(__func__, tensor, offset, [](const aclTensor& each) { return each.offset; });
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return Query(__func__, tensor, format, [](const aclTensor& each) { return each.format; });
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dataType) {
  return Query(__func__, tensor, dataType, [](const aclTensor& each) { return each.type; });
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** addr) {
  return Query(__func__, tensor, addr, [](const aclTensor& each) { return each.data; });
}
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return CallAloud(__func__,
                   [&](acl::Session&) { Handles<aclTensor>::Get(tensor, "tensor").data = addr; });
}

aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* size) {
  return QuerySize(__func__, array, size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* size) {
  return QuerySize(__func__, array, size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* size) {
  return QuerySize(__func__, array, size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* size) {
  return QuerySize(__func__, list, size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* size) {
  return QuerySize(__func__, list, size);
}
