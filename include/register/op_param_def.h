// The inputs, outputs and attributes of an operator's definition. Valid C++11.
#pragma once

#include <deque>
#include <utility>
#include <vector>

#include "ascsim/op/definition.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope { ALL, TILING };
enum class ScalarType {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <typename T>
  ScalarVar(ScalarType type, T number)
      : value(type == ScalarType::FLOAT32 || type == ScalarType::FLOAT16
                  ? ascsim::op::InitialValue{true, 0, static_cast<float>(number)}
                  : ascsim::op::InitialValue{false, static_cast<int64_t>(number), 0}) {}
  ascsim::op::InitialValue value;
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name) { data_.name = name; }

  OpParamDef& ParamType(Option option) {
    using ascsim::op::Presence;
    return Set(data_.presence, option == DYNAMIC    ? Presence::kDynamic
                               : option == OPTIONAL ? Presence::kOptional
                                                    : Presence::kRequired);
  }
  OpParamDef& DataType(std::vector<ge::DataType> types) {
    return Set(data_.types, std::move(types)).Set(data_.types_crossed, false);
  }
  OpParamDef& DataTypeList(std::vector<ge::DataType> types) {
    return Set(data_.types, std::move(types)).Set(data_.types_crossed, true);
  }
  OpParamDef& Format(std::vector<ge::Format> formats) {
    return Set(data_.formats, std::move(formats)).Set(data_.formats_crossed, false);
  }
  OpParamDef& FormatList(std::vector<ge::Format> formats) {
    return Set(data_.formats, std::move(formats)).Set(data_.formats_crossed, true);
  }
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL) {
    if (what == FollowType::ALL || what == FollowType::DTYPE) data_.types_from = input;
    if (what == FollowType::ALL || what == FollowType::FORMAT) data_.formats_from = input;
    return *this;
  }

  OpParamDef& Scalar() { return Set(data_.passing, ascsim::op::Passing::kScalar); }
  OpParamDef& ScalarList() { return Set(data_.passing, ascsim::op::Passing::kScalarList); }
  OpParamDef& To(ge::DataType type) { return Set(data_.scalar_type, type); }
  OpParamDef& To(const char* input) { return Set(data_.scalar_type_from, ge::AscendString(input)); }
  OpParamDef& ValueDepend(Option option, DependScope = DependScope::ALL) {
    return option == IGNORE ? *this : Set(data_.passing, ascsim::op::Passing::kArray);
  }
  OpParamDef& Version(uint32_t version) { return Set(data_.version, version); }
  OpParamDef& AutoContiguous() { return Set(data_.auto_contiguous, true); }
  OpParamDef& IgnoreContiguous() { return Set(data_.ignore_contiguous, true); }
  OpParamDef& OutputShapeDependOnCompute() { return Set(data_.shape_from_kernel, true); }

  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>{value}); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& values) {
    data_.initial_values.clear();
    for (const ScalarVar& each : values) data_.initial_values.push_back(each.value);
    return *this;
  }

  // These steer graph compilation and the sharing of binaries, and change no single call.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

  const ascsim::op::Parameter& data() const { return data_; }

 private:
  template <typename T>
  OpParamDef& Set(T& member, T value) {
    member = std::move(value);
    return *this;
  }

  ascsim::op::Parameter data_;
};

class OpAttrDef {
  using Type = ascsim::op::AttributeType;

 public:
  explicit OpAttrDef(const char* name) { data_.name = name; }

  OpAttrDef& AttrType(Option option) {
    data_.required = option == REQUIRED;
    return *this;
  }
  OpAttrDef& Version(uint32_t version) {
    data_.version = version;
    return *this;
  }
  OpAttrDef& Comment(const char*) { return *this; }

  OpAttrDef& Bool(bool value = false) { return SetScalar(Type::kBool, value); }
  OpAttrDef& Int(int64_t value = 0) { return SetScalar(Type::kInt, value); }
  OpAttrDef& Float(float value = 0) { return SetScalar(Type::kFloat, value); }
  OpAttrDef& String(const char* value = "") {
    return Set(Type::kString, ascsim::op::Pack(value, ge::AscendString(value).GetLength()));
  }
  OpAttrDef& ListBool(const std::vector<bool>& values = {}) {
    return Set(Type::kBoolList,
               ascsim::op::PackList(std::vector<uint8_t>(values.begin(), values.end())));
  }
  OpAttrDef& ListInt(const std::vector<int64_t>& values = {}) {
    return Set(Type::kIntList, ascsim::op::PackList(values));
  }
  OpAttrDef& ListFloat(const std::vector<float>& values = {}) {
    return Set(Type::kFloatList, ascsim::op::PackList(values));
  }
  // The aclnn interface has no such type, which `ascsim op build` reports.
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& = {}) {
    return Set(Type::kIntListList, {});
  }

  const ge::AscendString& GetName() const { return data_.name; }
  bool IsRequired() const { return data_.required; }
  const ascsim::op::Attribute& data() const { return data_; }

 private:
  template <typename T>
  OpAttrDef& SetScalar(Type type, T value) {
    return Set(type, ascsim::op::Pack(&value, sizeof(value)));
  }
  OpAttrDef& Set(Type type, ascsim::op::AttributeValue value) {
    data_.type = type;
    data_.default_value = std::move(value);
    return *this;
  }

  ascsim::op::Attribute data_;
};

}  // namespace ops

namespace ascsim {
namespace op {

// Declarations in order. Naming one again gives the same one, and references stay valid.
template <typename Def, typename Data>
class NamedList {
 public:
  Def& operator[](const char* name) {
    for (Def& each : all_) {
      if (each.data().name == name) return each;
    }
    all_.emplace_back(name);
    return all_.back();
  }
  std::vector<Data> Collect() const {
    std::vector<Data> list;
    for (const Def& each : all_) list.push_back(each.data());
    return list;
  }

 private:
  std::deque<Def> all_;
};

class ParameterOwner {
 public:
  ops::OpParamDef& Input(const char* name) { return inputs_[name]; }
  ops::OpParamDef& Output(const char* name) { return outputs_[name]; }
  Signature CollectSignature() const { return {inputs_.Collect(), outputs_.Collect()}; }

 private:
  NamedList<ops::OpParamDef, Parameter> inputs_;
  NamedList<ops::OpParamDef, Parameter> outputs_;
};

}  // namespace op
}  // namespace ascsim
