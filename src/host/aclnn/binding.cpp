// Checks the arguments of an aclnn call, and finds the combination of types that they match.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "host/aclnn/executor.h"

namespace ascsim::op {
namespace {

// Counts below this cannot overflow when they are turned into bits.
constexpr int64_t kMaxElements = int64_t{1} << 48;

[[noreturn]] void Invalid(std::string message) {
  throw Error{ACLNN_ERR_PARAM_INVALID, std::move(message)};
}

bool IsContiguous(const aclTensor& tensor) {
  const std::vector<int64_t> packed = ContiguousStrides(tensor.shape);
  for (size_t index = 0; index < packed.size(); ++index) {
    if (tensor.shape[index] != 1 && tensor.strides[index] != packed[index]) return false;
  }
  return true;
}

void CheckShape(const std::vector<int64_t>& shape, const std::string& name) {
  if (shape.size() > kMaxRank) {
    Invalid(fmt::format("{} has {} dimensions, more than {}", name, shape.size(), kMaxRank));
  }
  int64_t count = 1;
  for (const int64_t dim : shape) {
    if (dim < 0 || __builtin_mul_overflow(count, dim, &count) || count > kMaxElements) {
      Invalid(fmt::format("{} has the impossible shape [{}]", name, fmt::join(shape, ", ")));
    }
  }
}

BoundTensor BindTensor(const void* handle, const std::string& name, const Parameter& parameter,
                       bool may_gather) {
  const aclTensor& tensor = Handles<aclTensor>::Get(handle, name);
  CheckShape(tensor.shape, name);
  if (!Describe(tensor.format).plain) CheckShape(tensor.storage_shape, name);
  BoundTensor bound{tensor, &tensor};
  if (bound.Count() == 0 || IsContiguous(tensor) || parameter.ignore_contiguous) return bound;
  if (!may_gather || Describe(tensor.type).bits < 8) {
    Invalid(name + " is not contiguous; only an input with AutoContiguous() may be strided");
  }
  bound.gather = true;
  return bound;
}

template <typename T>
BoundTensor BindValues(const std::vector<T>& values, ge::DataType type, bool is_list) {
  std::vector<int64_t> shape;
  if (is_list) shape.push_back(static_cast<int64_t>(values.size()));
  return {{shape, ContiguousStrides(shape), shape, 0, type, ge::FORMAT_ND, nullptr},
          nullptr,
          {values.begin(), values.end()}};
}

BoundTensor BindArray(const void* handle, const std::string& name) {
  if (const auto* floats = Handles<aclFloatArray>::Find(handle))
    return BindValues(floats->values, ge::DT_FLOAT, true);
  if (const auto* bools = Handles<aclBoolArray>::Find(handle))
    return BindValues(bools->values, ge::DT_BOOL, true);
  return BindValues(Handles<aclIntArray>::Get(handle, name).values, ge::DT_INT64, true);
}

BoundTensor BindScalars(const std::vector<const aclScalar*>& handles, const std::string& name,
                        bool is_list) {
  std::vector<long double> values;
  ge::DataType type = ge::DT_FLOAT;
  for (const aclScalar* handle : handles) {
    const aclScalar& scalar = Handles<aclScalar>::Get(handle, name);
    values.push_back(scalar.value);
    type = scalar.type;
  }
  return BindValues(values, type, is_list);
}

BoundParameter BindParameter(const Parameter& parameter, bool is_output, const void* handle,
                             bool may_gather) {
  BoundParameter bound{parameter, is_output};
  if (handle == nullptr && parameter.presence == Presence::kOptional) return bound;
  const std::string name =
      fmt::format("the {} {}", is_output ? "output" : "input", parameter.name.GetString());
  const Passing passing = is_output ? Passing::kTensor : parameter.passing;
  if (passing == Passing::kScalar) {
    bound.tensors = {BindScalars({static_cast<const aclScalar*>(handle)}, name, false)};
  } else if (passing == Passing::kScalarList) {
    bound.tensors = {BindScalars(Handles<aclScalarList>::Get(handle, name).values, name, true)};
  } else if (passing == Passing::kArray) {
    bound.tensors = {BindArray(handle, name)};
  } else if (parameter.presence == Presence::kDynamic) {
    for (const aclTensor* member : Handles<aclTensorList>::Get(handle, name).values)
      bound.tensors.push_back(BindTensor(member, "a member of " + name, parameter, may_gather));
  } else {
    bound.tensors = {BindTensor(handle, name, parameter, may_gather)};
  }
  return bound;
}

AttributeValue BindAttribute(const Attribute& attribute, const void* argument) {
  const std::string name = fmt::format("the attribute {}", attribute.name.GetString());
  if (argument == nullptr) {
    if (attribute.required) throw Error{ACLNN_ERR_PARAM_NULLPTR, name + " is null"};
    return attribute.default_value;
  }
  switch (attribute.type) {
    case AttributeType::kBool:
      return Pack(argument, sizeof(bool));
    case AttributeType::kInt:
      return Pack(argument, sizeof(int64_t));
    case AttributeType::kFloat: {
      const auto narrowed = static_cast<float>(*static_cast<const double*>(argument));
      return Pack(&narrowed, sizeof(narrowed));
    }
    case AttributeType::kString:
      return Pack(argument, std::strlen(static_cast<const char*>(argument)));
    case AttributeType::kBoolList:
      return PackList(Handles<aclBoolArray>::Get(argument, name).values);
    case AttributeType::kFloatList:
      return PackList(Handles<aclFloatArray>::Get(argument, name).values);
    default:
      return PackList(Handles<aclIntArray>::Get(argument, name).values);
  }
}

void ConvertScalars(std::vector<BoundParameter>& parameters) {
  for (BoundParameter& scalar : parameters) {
    if (scalar.tensors.empty() || scalar.tensors.front().handle != nullptr) continue;
    ge::DataType& type = scalar.tensors.front().tensor.type;
    if (scalar.declared.scalar_type != ge::DT_UNDEFINED) type = scalar.declared.scalar_type;
    for (const BoundParameter& other : parameters) {
      if (other.declared.name == scalar.declared.scalar_type_from && !other.tensors.empty())
        type = other.tensors.front().tensor.type;
    }
  }
}

bool Matches(const std::vector<BoundParameter>& parameters, const Element* elements,
             bool any_plain_format) {
  for (const BoundParameter& parameter : parameters) {
    const Element wanted = *elements++;
    for (const BoundTensor& bound : parameter.tensors) {
      const aclTensor& tensor = bound.tensor;
      const bool both_plain =
          Describe(tensor.format).plain && Describe(static_cast<ge::Format>(wanted.format)).plain;
      if (tensor.type != wanted.type) return false;
      if (tensor.format != wanted.format && !(any_plain_format && both_plain)) return false;
    }
  }
  return true;
}

std::string Spell(Element element) {
  const std::string type = Describe(static_cast<ge::DataType>(element.type)).name;
  const auto format = static_cast<ge::Format>(element.format);
  return format == ge::FORMAT_ND ? type : type + "/" + Describe(format).name;
}

[[noreturn]] void RefuseTypes(const Operator& op, const std::vector<BoundParameter>& parameters) {
  std::vector<std::string> given;
  for (const BoundParameter& parameter : parameters) {
    for (const BoundTensor& bound : parameter.tensors) {
      given.push_back(fmt::format("{} {}", parameter.declared.name.GetString(),
                                  Spell({bound.tensor.type, bound.tensor.format})));
    }
  }
  std::vector<std::string> supported;
  for (const Kernel* kernel = op.kernels; kernel != op.kernels + op.kernel_count; ++kernel) {
    std::vector<std::string> names(parameters.size());
    std::transform(kernel->elements, kernel->elements + names.size(), names.begin(), Spell);
    const std::string row = fmt::format("({})", fmt::join(names, ", "));
    if (std::count(supported.begin(), supported.end(), row) == 0) supported.push_back(row);
  }
  Invalid(fmt::format("{} does not take ({}); it takes {}", op.name, fmt::join(given, ", "),
                      fmt::join(supported, ", ")));
}

const Element* Choose(const Operator& op, const std::vector<BoundParameter>& parameters,
                      bool strict_formats) {
  for (const bool any_plain_format : {false, !strict_formats}) {
    for (const Kernel* kernel = op.kernels; kernel != op.kernels + op.kernel_count; ++kernel) {
      if (Matches(parameters, kernel->elements, any_plain_format)) return kernel->elements;
    }
  }
  RefuseTypes(op, parameters);
}

}  // namespace

int64_t BoundTensor::Count() const {
  int64_t count = 1;
  for (const int64_t dim : tensor.shape) count *= dim;
  return count;
}

uint8_t* BoundTensor::Begin() const {
  const auto skipped = static_cast<uint64_t>(tensor.offset) * Describe(tensor.type).bits / 8;
  return Pointer(AddressOf(tensor.data) + skipped);
}

Bytes BoundTensor::EncodedValues() const {
  Bytes bytes;
  for (const long double value : values) AppendAs(tensor.type, value, bytes);
  return bytes;
}

Binding Bind(const Operator& op, const Definition& definition, const void* const* arguments) {
  const Signature& signature = definition.signature;
  const bool may_gather = std::any_of(signature.inputs.begin(), signature.inputs.end(),
                                      [](const Parameter& each) { return each.auto_contiguous; });
  Binding binding;
  for (const Parameter& input : signature.inputs)
    binding.parameters.push_back(BindParameter(input, false, *arguments++, may_gather));
  for (const Attribute& attribute : definition.attributes)
    binding.attributes.push_back(BindAttribute(attribute, *arguments++));
  for (const Parameter& output : signature.outputs)
    binding.parameters.push_back(BindParameter(output, true, *arguments++, false));
  ConvertScalars(binding.parameters);
  binding.elements = Choose(op, binding.parameters, definition.strict_formats);
  return binding;
}

}  // namespace ascsim::op
