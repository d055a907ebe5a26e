// An operator as the build sees it: checked, with its chip chosen and its types spelled out.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ascsim/op/definition.h"
#include "ascsim/op/registry.h"
#include "machine/chip.h"

namespace ascsim::op {

// The type and format of each input, then of each output.
using Combination = std::vector<std::pair<ge::DataType, ge::Format>>;

struct Model {
  Definition definition;
  std::string name;
  std::string entry;  // The name in snake case, which the kernel and the header have.
  const Chip* chip;
  std::string config;
  std::vector<Parameter> parameters;  // The inputs, then the outputs.
  std::vector<Combination> combinations;
  std::vector<ge::DataType> built_types{};  // Of the first parameter. None means all.

  bool Builds(const Combination& combination) const;
};

// `chosen` is null if the definitions decide the chip. Throws SourceError for a bad definition.
std::vector<Model> ModelsOf(const Registry& registry, const Chip* chosen,
                            const std::vector<ge::DataType>& built_types);

// Takes DT_FLOAT16 or float16, in any case. Throws UsageError.
std::vector<ge::DataType> TypesNamed(const std::vector<std::string>& names);

// By its name, or the first of a family such as ascend910b. Throws UsageError.
const Chip& ChipOrFamily(const std::string& name);

// An error at the operator's OP_ADD.
[[noreturn]] void Refuse(const Definition& definition, const std::string& message);

}  // namespace ascsim::op
