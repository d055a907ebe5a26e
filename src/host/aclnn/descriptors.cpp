// Tensor descriptors and data buffers: records that callers keep for their own use.
#include <fmt/core.h>

#include "acl/acl_op.h"
#include "graph/types.h"
#include "host/acl/session.h"

using namespace ascsim::acl;

struct aclTensorDesc {
  aclDataType type;
  aclFormat format;
  std::vector<int64_t> dims;
  std::string name{};
};

struct aclDataBuffer {
  void* data;
  size_t size;
};

size_t aclDataTypeSize(aclDataType dataType) {
  return (ascsim::op::Describe(static_cast<ge::DataType>(dataType)).bits + 7) / 8;
}

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims,
                                   aclFormat format) {
  if (numDims < 0 || (numDims > 0 && dims == nullptr)) return nullptr;
  return new aclTensorDesc{dataType, format, {dims, dims + numDims}};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return desc != nullptr ? desc->type : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc != nullptr ? desc->format : ACL_FORMAT_UNDEFINED;
}

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  if (desc == nullptr) return 0;
  size_t count = 1;
  for (const int64_t dim : desc->dims) {
    if (dim < 0 || __builtin_mul_overflow(count, dim, &count)) return 0;
  }
  return count;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) {
  const int bits = ascsim::op::Describe(static_cast<ge::DataType>(aclGetTensorDescType(desc))).bits;
  size_t total = 0;
  if (__builtin_mul_overflow(aclGetTensorDescElementCount(desc), bits, &total)) return 0;
  return total / 8 + (total % 8 != 0 ? 1 : 0);
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) {
  if (desc == nullptr) return 0;
  const bool unknown = !desc->dims.empty() && desc->dims.front() == ge::UNKNOWN_DIM_NUM;
  return unknown ? ACL_UNKNOWN_RANK : desc->dims.size();
}

int64_t aclGetTensorDescDim(const aclTensorDesc* desc, size_t index) {
  return desc != nullptr && index < desc->dims.size() ? desc->dims[index] : -1;
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return Call(__func__, [&](Session&) {
    const std::vector<int64_t>& dims = Required(desc, "desc").dims;
    if (index >= dims.size()) {
      throw Error{ACL_ERROR_INVALID_PARAM,
                  fmt::format("there is no dimension {} among {}", index, dims.size())};
    }
    Required(dimSize, "dimSize") = dims[index];
  });
}

void aclSetTensorDescName(aclTensorDesc* desc, const char* name) {
  if (desc != nullptr && name != nullptr) desc->name = name;
}

const char* aclGetTensorDescName(aclTensorDesc* desc) {
  return desc != nullptr ? desc->name.c_str() : "";
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return new aclDataBuffer{data, size};
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return Call(__func__, [&](Session&) { delete &Required(dataBuffer, "dataBuffer"); });
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return Call(__func__, [&](Session&) { Required(dataBuffer, "dataBuffer") = {data, size}; });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->data : nullptr;
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  return dataBuffer != nullptr ? dataBuffer->size : 0;
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) {
  return static_cast<uint32_t>(aclGetDataBufferSizeV2(dataBuffer));
}
