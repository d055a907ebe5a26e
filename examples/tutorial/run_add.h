// The host of steps 2 to 8. Step 9 spells out the calls that it makes.
#pragma once

#include "../common/host.h"

// Makes inputs, lets `launch` start a kernel on them, and checks every sum.
template <typename Launch>
int RunAdd(size_t length, Launch launch) {
  const AddInputs inputs(length);
  const Device device;
  const DeviceArray<float> x(inputs.x), y(inputs.y), z(length);
  launch(device.Stream(), x.Address(), y.Address(), z.Address());
  device.Synchronize();
  return inputs.Verify(z.Download());
}
