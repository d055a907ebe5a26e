// Encodes a kernel's template arguments as a tiling key. Valid C++11.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>

#include "ascsim/op/registry.h"

namespace ascsim {
namespace op {

constexpr uint64_t kAnyTemplateValue = ~uint64_t{0};

// Unless `mode` is ASCENDC_TPL_UI_LIST, `numbers` starts with a count of inclusive ranges.
inline std::vector<uint64_t> ExpandRanges(int mode, const std::vector<uint64_t>& numbers) {
  constexpr int kList = 1;
  if (mode == kList || numbers.empty()) return numbers;
  std::vector<uint64_t> values;
  size_t at = 1;
  for (uint64_t range = 0; range < numbers[0] && at + 1 < numbers.size(); ++range, at += 2) {
    for (uint64_t value = numbers[at]; value <= numbers[at + 1]; ++value) values.push_back(value);
  }
  values.insert(values.end(), numbers.begin() + static_cast<ptrdiff_t>(at), numbers.end());
  return values;
}

// The first parameter takes the lowest bits. A number is stored as its place in the declaration.
inline uint64_t TemplateKey(const TemplateParameters& declared,
                            const std::vector<uint64_t>& arguments) {
  if (arguments.size() != declared.size()) {
    throw std::invalid_argument("ASCENDC_TPL_ARGS_DECL has " + std::to_string(declared.size()) +
                                " parameters, not " + std::to_string(arguments.size()));
  }
  uint64_t key = 0;
  int shift = 0;
  for (size_t index = 0; index < declared.size(); ++index) {
    const TemplateParameter& parameter = declared[index];
    const std::vector<uint64_t>& values = parameter.values;
    const bool open = !values.empty() && values.front() == kAnyTemplateValue;
    const auto found = std::find(values.begin(), values.end(), arguments[index]);
    if (!open && found == values.end()) {
      throw std::invalid_argument(std::to_string(arguments[index]) +
                                  " is not a declared value of " + parameter.name);
    }
    const uint64_t code = open || parameter.kind != TemplateParameter::kNumber
                              ? arguments[index]
                              : static_cast<uint64_t>(found - values.begin());
    if (shift + parameter.bits > 64 || (parameter.bits < 64 && code >> parameter.bits != 0)) {
      throw std::invalid_argument(std::string(parameter.name) +
                                  " does not fit its bits of the key");
    }
    key |= code << shift;
    shift += parameter.bits;
  }
  return key;
}

template <typename... Arguments>
uint64_t TemplateKeyOf(const TemplateParameters& declared, Arguments... arguments) {
  return TemplateKey(declared, {static_cast<uint64_t>(arguments)...});
}

}  // namespace op
}  // namespace ascsim
