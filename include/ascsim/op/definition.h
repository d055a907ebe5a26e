// An operator's definition as plain data. The classes in register/ fill it in; the driver and the
// runtime read it. Valid C++11, and the same under both of libstdc++'s ABIs.
#pragma once

#include <vector>

#include "ascsim/abi/guard.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "graph/ascend_string.h"

namespace ascsim {
namespace op {

enum class Presence : uint8_t { kRequired, kOptional, kDynamic };

// How a caller passes an input.
enum class Passing : uint8_t { kTensor, kScalar, kScalarList, kArray };

// What an output is filled with before the kernel runs.
struct InitialValue {
  bool is_float;
  int64_t integer;
  float real;
};

struct Parameter {
  ge::AscendString name;
  Presence presence = Presence::kRequired;
  Passing passing = Passing::kTensor;
  uint32_t version = 0;
  // One entry per combination, unless the list is crossed with all the others.
  std::vector<ge::DataType> types;
  std::vector<ge::Format> formats;
  bool types_crossed = false;
  bool formats_crossed = false;
  ge::AscendString types_from;  // The input that this parameter follows, if any.
  ge::AscendString formats_from;
  ge::DataType scalar_type = ge::DT_UNDEFINED;  // What a scalar is converted to,
  ge::AscendString scalar_type_from;            // or the input whose type it takes.
  bool auto_contiguous = false;
  bool ignore_contiguous = false;
  bool shape_from_kernel = false;
  std::vector<InitialValue> initial_values;  // None, one, or one per entry of `types`.
};

enum class AttributeType : uint8_t {
  kUnset,
  kBool,
  kInt,
  kFloat,
  kString,
  kBoolList,
  kIntList,
  kFloatList,
  kIntListList
};

struct Attribute {
  ge::AscendString name;
  AttributeType type = AttributeType::kUnset;
  bool required = true;
  uint32_t version = 0;
  AttributeValue default_value = AttributeValue(1);
};

struct Signature {
  std::vector<Parameter> inputs;
  std::vector<Parameter> outputs;
};

// A family of chips that the operator supports, and the parameters that differ there.
struct Config {
  ge::AscendString soc;
  Signature overrides;
};

using TilingFunction = ge::graphStatus (*)(gert::TilingContext*);
using ShapeFunction = ge::graphStatus (*)(gert::InferShapeContext*);
using TypeFunction = ge::graphStatus (*)(gert::InferDataTypeContext*);

struct Definition {
  const char* name = "";
  const char* file = "";
  int line = 0;
  Signature signature;
  std::vector<Attribute> attributes;
  std::vector<Config> configs;
  TilingFunction tiling = nullptr;
  ShapeFunction infer_shapes = nullptr;
  TypeFunction infer_types = nullptr;
  bool launch_when_empty = false;
  bool strict_formats = false;
};

ASCSIM_GUARD_SIZES(Definition, InitialValue, Parameter, Attribute, Signature, Config, Definition,
                   Node, TensorSet, gert::Tensor, gert::AnchorInstanceInfo, gert::TilingContext);

}  // namespace op
}  // namespace ascsim
