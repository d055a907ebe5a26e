// The host of the textbook Add: ordinary C++, with no kernel syntax.
//
//   ascsim run add_custom.cpp main.cpp
#include "../common/host.h"
#include "add_custom.h"

template <typename To, typename From>
std::vector<To> Converted(const std::vector<From>& values, To (*convert)(From)) {
  std::vector<To> converted;
  converted.reserve(values.size());
  for (const From value : values) converted.push_back(convert(value));
  return converted;
}

int main() {
  const AddInputs inputs(kTotalLength);
  const Device device;
  const DeviceArray<aclFloat16> x(Converted(inputs.x, aclFloatToFloat16));
  const DeviceArray<aclFloat16> y(Converted(inputs.y, aclFloatToFloat16));
  const DeviceArray<aclFloat16> z(kTotalLength);

  add_custom_do(kCores, device.Stream(), x.Address(), y.Address(), z.Address());
  device.Synchronize();

  return inputs.Verify(Converted(z.Download(), aclFloat16ToFloat));
}
