// The objects behind aclnn's handles, and how aclnn calls fail.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "aclnn/acl_meta.h"
#include "aclnn/opdev/op_errno.h"
#include "graph/types.h"
#include "host/acl/session.h"

struct aclTensor {
  std::vector<int64_t> shape;
  std::vector<int64_t> strides;
  std::vector<int64_t> storage_shape;
  int64_t offset;
  ge::DataType type;
  ge::Format format;
  void* data;
};

// A number of any element type, held without loss.
struct aclScalar {
  ge::DataType type;
  long double value;
};

struct aclIntArray {
  std::vector<int64_t> values;
};
struct aclFloatArray {
  std::vector<float> values;
};
struct aclBoolArray {
  std::vector<uint8_t> values;
};
struct aclTensorList {
  std::vector<const aclTensor*> values;
};
struct aclScalarList {
  std::vector<const aclScalar*> values;
};

namespace ascsim::op {

using acl::Error;
using Bytes = std::vector<uint8_t>;

// The live objects of one kind, so that a stale handle is an error and not a crash. Use it under
// the device's mutex.
template <typename T>
class Handles {
 public:
  static T* Add(T object) {
    auto owned = std::make_unique<T>(std::move(object));
    T* handle = owned.get();
    Live()[handle] = std::move(owned);
    return handle;
  }
  static T* Find(const void* handle) {
    const auto found = Live().find(handle);
    return found != Live().end() ? found->second.get() : nullptr;
  }
  static T& Get(const void* handle, const std::string& name) {
    if (handle == nullptr) throw Error{ACLNN_ERR_PARAM_NULLPTR, name + " is null"};
    if (T* object = Find(handle)) return *object;
    throw Error{ACLNN_ERR_PARAM_INVALID, name + " has been destroyed, or is of another kind"};
  }
  static void Remove(const void* handle) { Live().erase(handle); }

 private:
  // Never destroyed: programs call ACL from their own static destructors.
  static std::unordered_map<const void*, std::unique_ptr<T>>& Live() {
    static auto& live = *new std::unordered_map<const void*, std::unique_ptr<T>>;
    return live;
  }
};

template <typename T>
T& NotNull(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error{ACLNN_ERR_PARAM_NULLPTR, std::string(name) + " is null"};
  return *pointer;
}

// Most callers print only the code, so the reason goes to stderr as well.
template <typename Body>
aclnnStatus CallAloud(const char* function, Body body) {
  return acl::Call(function, [&](acl::Session& session) {
    try {
      body(session);
    } catch (const Error& error) {
      std::fprintf(stderr, "ascsim: %s failed with %d: %s\n", function, error.code,
                   error.message.c_str());
      throw;
    }
  });
}

std::vector<int64_t> ContiguousStrides(const std::vector<int64_t>& shape);
// Appends the value as one element of that type. Throws Error if there is no such conversion.
void AppendAs(ge::DataType type, long double value, Bytes& bytes);

}  // namespace ascsim::op
