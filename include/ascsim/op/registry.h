// What the host sources of one project register. Valid C++11.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ascsim/abi/guard.h"

namespace gert {
class InferDataTypeContext;
class InferShapeContext;
class TilingContext;
}  // namespace gert

namespace ascsim {
namespace op {

struct Definition;
struct TilingLayout;

struct TilingField {
  const char* name;
  const char* type;  // As a kernel spells it.
  size_t count;      // 0 if it is no array.
  size_t bytes;
  size_t alignment;
  ptrdiff_t offset;            // In the host's object.
  const TilingLayout* nested;  // Null unless it is a structure.
};

struct TilingLayout {
  const char* name;
  std::vector<TilingField> fields;
};

struct TilingClass {
  const char* owner;  // "Op", "Op_<key>" for one tiling key, or "StructOp" for a nested class.
  const char* name;
  const char* file;
  int line;
  size_t host_bytes;  // As this source has it, whichever class of that name the linker keeps.
  const TilingLayout& (*layout)();
};

// Functions that are registered apart from the operator's definition. Each may be null.
struct Implementation {
  const char* op;
  uint32_t (*tiling)(gert::TilingContext*);
  uint32_t (*infer_shapes)(gert::InferShapeContext*);
  uint32_t (*infer_types)(gert::InferDataTypeContext*);
};

// One template parameter of a kernel, with the values that it may take.
struct TemplateParameter {
  enum Kind { kNumber, kBool, kElementType, kKernelType, kKernelTypeArgument, kIgnored };
  const char* name;
  Kind kind;
  int bits;
  std::vector<uint64_t> values;
};

using TemplateParameters = std::vector<TemplateParameter>;

struct TemplateRegistration {
  const char* op;
  const TemplateParameters* declared;
  const std::vector<TemplateParameters>* selections;
};

// A tiling object that SetDataPtr has tied to a buffer. It is saved there when the object or the
// tiling function ends.
struct TiedTiling {
  const void* owner;
  void* object;
  void* buffer;
  void (*save)(void* object, void* buffer);
};

struct Registry {
  std::vector<Definition (*)()> operators;
  std::vector<TilingClass> tiling_classes;
  std::vector<Implementation> implementations;
  std::vector<TemplateRegistration> templates;
  mutable std::vector<TiedTiling> tied;
};

// Each library has its own.
__attribute__((visibility("hidden"))) inline Registry& Registered() {
  static Registry& registry = *new Registry;
  return registry;
}

template <typename T>
bool Register(std::vector<T>& list, T entry) {
  list.push_back(entry);
  return true;
}

ASCSIM_GUARD_SIZES(Registry, TilingField, TilingLayout, TilingClass, Implementation,
                   TemplateParameter, TemplateRegistration, TiedTiling, Registry);

}  // namespace op
}  // namespace ascsim
