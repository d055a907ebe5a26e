// The bytes that a tiling function leaves for its kernel. Valid C++11.
#pragma once

#include <cstring>
#include <vector>

#include "graph/types.h"

namespace gert {

class TilingData {
 public:
  explicit TilingData(size_t capacity) : bytes_(capacity) {}

  size_t GetCapacity() const { return bytes_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }

  template <typename T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ > bytes_.size() || count > (bytes_.size() - size_) / sizeof(T)) {
      return ge::GRAPH_FAILED;
    }
    std::memcpy(bytes_.data() + size_, values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <typename T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  std::vector<unsigned char> bytes_;
  size_t size_ = 0;
};

}  // namespace gert
