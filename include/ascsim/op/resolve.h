// Completes a registered definition for one chip. The build and the runtime must agree on this.
#pragma once

#include <vector>

#include "ascsim/op/definition.h"
#include "ascsim/op/registry.h"

namespace ascsim::op {

inline void Override(std::vector<Parameter>& parameters, const std::vector<Parameter>& overrides) {
  for (Parameter& parameter : parameters) {
    for (const Parameter& replacement : overrides) {
      if (replacement.name == parameter.name) parameter = replacement;
    }
  }
}

inline Definition Resolve(Definition definition, const Registry& registry, const char* config) {
  for (const Config& each : definition.configs) {
    if (each.soc != config) continue;
    Override(definition.signature.inputs, each.overrides.inputs);
    Override(definition.signature.outputs, each.overrides.outputs);
  }
  for (const Implementation& each : registry.implementations) {
    if (ge::AscendString(each.op) != definition.name) continue;
    if (each.tiling != nullptr) definition.tiling = each.tiling;
    if (each.infer_shapes != nullptr) definition.infer_shapes = each.infer_shapes;
    if (each.infer_types != nullptr) definition.infer_types = each.infer_types;
  }
  return definition;
}

}  // namespace ascsim::op
