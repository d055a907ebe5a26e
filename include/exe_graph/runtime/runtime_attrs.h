// An operator's attributes, by their place in its definition. Valid C++11.
#pragma once

#include <cstring>
#include <utility>
#include <vector>

#include "exe_graph/runtime/continuous_vector.h"

namespace ascsim {
namespace op {

// A value in the form that GetAttrPointer points to.
using AttributeValue = std::vector<uint64_t>;

inline AttributeValue Pack(const void* data, size_t bytes) {
  AttributeValue words(bytes / sizeof(uint64_t) + 1);
  if (bytes != 0) std::memcpy(words.data(), data, bytes);
  return words;
}

template <typename T>
AttributeValue PackList(const std::vector<T>& list) {
  AttributeValue words = Pack(list.data(), list.size() * sizeof(T));
  words.insert(words.begin(), list.size());
  return words;
}

}  // namespace op
}  // namespace ascsim

namespace gert {

class RuntimeAttrs {
 public:
  RuntimeAttrs() = default;
  explicit RuntimeAttrs(std::vector<ascsim::op::AttributeValue> values)
      : values_(std::move(values)) {}

  size_t GetAttrNum() const { return values_.size(); }
  template <typename T>
  const T* GetAttrPointer(size_t index) const {
    return index < values_.size() ? reinterpret_cast<const T*>(values_[index].data()) : nullptr;
  }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

 private:
  std::vector<ascsim::op::AttributeValue> values_;
};

}  // namespace gert
