// Usage: on_cpu float16|float32 ELEMENTS THREADS
// Prints the median seconds of LaunchAdd with its synchronise and of the native loop, which take
// turns on the same arrays.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <string>
#include <vector>

#include "custom_ops/add.h"
#include "native.h"
#include "utils/device.h"

using namespace custom_ops;

namespace {

constexpr int kRounds = 11;

template <typename Action>
double Seconds(Action action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <typename T>
void Measure(DataType type, uint64_t elements, unsigned threads) {
  const Layout layout{type, {elements}};
  const uint64_t bytes = layout.bytes();
  const DeviceSession device;
  const DeviceBuffer x(bytes, "x"), y(bytes, "y"), z(bytes, "z");
  // Bytes of 0x3C and 0x3D make ordinary numbers in both types.
  CheckAcl(aclrtMemset(x.data(), bytes, 0x3C, bytes), "aclrtMemset");
  CheckAcl(aclrtMemset(y.data(), bytes, 0x3D, bytes), "aclrtMemset");
  // Simulated GM is host memory, so the baseline gets the very same pages.
  const auto elements_of = [](const DeviceBuffer& array) {
    return reinterpret_cast<T*>(array.data());
  };
  std::vector<double> launches, loops;
  for (int round = 0; round < kRounds; ++round) {
    launches.push_back(Seconds([&] {
      LaunchAdd({x.data(), layout}, {y.data(), layout}, {z.data(), layout}, device.stream());
      device.Synchronize();
    }));
    loops.push_back(Seconds(
        [&] { native::Add(elements_of(z), elements_of(x), elements_of(y), elements, threads); }));
  }
  std::sort(launches.begin(), launches.end());
  std::sort(loops.begin(), loops.end());
  std::printf("%g %g\n", launches[kRounds / 2], loops[kRounds / 2]);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: on_cpu float16|float32 ELEMENTS THREADS\n", stderr), 2;
  const uint64_t elements = std::stoull(argv[2]);
  const unsigned threads = std::stoul(argv[3]);
  if (std::string(argv[1]) == "float16") {
    Measure<uint16_t>(DataType::kFloat16, elements, threads);
  } else {
    Measure<float>(DataType::kFloat32, elements, threads);
  }
}
