// An operator's definition. Valid C++11.
#pragma once

#include "ascsim/op/definition.h"
#include "register/op_param_def.h"

namespace ops {

enum class FormatCheckOption { DEFAULT, STRICT };
enum class CommentSection { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

class OpAICoreConfig : public ascsim::op::ParameterOwner {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char* /*soc*/) {}

  // These steer graph compilation, and change no single call.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }
  OpAICoreConfig& ExtendCfgInfo(const char*, const char*) { return *this; }
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(ascsim::op::TilingFunction function) {
    data_.tiling = function;
    return *this;
  }
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config = OpAICoreConfig()) {
    data_.configs.push_back({soc, config.CollectSignature()});
    return *this;
  }
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launch) {
    data_.launch_when_empty = launch;
    return *this;
  }

 private:
  friend class OpDef;
  ascsim::op::Definition data_;
};

class OpDef : public ascsim::op::ParameterOwner {
 public:
  explicit OpDef(const char* type) : type_(type) {}

  OpAttrDef& Attr(const char* name) { return attributes_[name]; }
  OpAICoreDef& AICore() { return core_; }
  const ge::AscendString& GetOpType() const { return type_; }
  OpDef& FormatMatchMode(FormatCheckOption option) {
    core_.data_.strict_formats = option == FormatCheckOption::STRICT;
    return *this;
  }

  OpDef& SetInferShape(ascsim::op::ShapeFunction function) {
    core_.data_.infer_shapes = function;
    return *this;
  }
  OpDef& SetInferDataType(ascsim::op::TypeFunction function) {
    core_.data_.infer_types = function;
    return *this;
  }
  OpDef& EnableFallBack() { return *this; }
  OpDef& Comment(CommentSection, const char*) { return *this; }

  ascsim::op::Definition CollectDefinition(const char* name, const char* file, int line) const {
    ascsim::op::Definition definition = core_.data_;
    definition.name = name;
    definition.file = file;
    definition.line = line;
    definition.signature = CollectSignature();
    definition.attributes = attributes_.Collect();
    return definition;
  }

 private:
  ge::AscendString type_;
  ascsim::op::NamedList<OpAttrDef, ascsim::op::Attribute> attributes_;
  OpAICoreDef core_;
};

}  // namespace ops
