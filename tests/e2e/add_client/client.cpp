// Usage: client edges|refusals
// Calls LaunchAdd as another program would, on arrays that are parts of larger allocations.
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "custom_ops/add.h"
#include "utils/device.h"

using namespace custom_ops;

namespace {

constexpr uint8_t kCanary = 0xA5;
constexpr uint64_t kSlack = 32;  // What aclrtMalloc adds.

// An input ends where its allocation does, so that reading past it is a finding.
template <typename T>
struct Array {
  Array(DataType type, const Shape& shape, uint64_t bytes_after)
      : layout{type, shape},
        image((layout.bytes() + bytes_after) / 32 * 32 + 4 * kSlack, kCanary),
        offset(image.size() - bytes_after - layout.bytes()),
        memory(image.size() - kSlack, "an array") {}

  void Set(uint64_t index, T value) {
    std::memcpy(&image[offset + index * sizeof(T)], &value, sizeof(T));
  }
  Tensor Upload() const {
    memory.Write(0, image.data(), image.size());
    return {memory.data() + offset, layout};
  }
  bool DeviceMatches() const {
    std::vector<uint8_t> found(image.size());
    memory.Read(0, found.data(), found.size());
    return found == image;
  }

  Layout layout;
  std::vector<uint8_t> image;
  uint64_t offset;
  DeviceBuffer memory;
};

// (rows, columns) + (columns,), into a z that has canaries on both sides, or else into x.
template <typename T>
bool AddsExactly(const DeviceSession& device, DataType type, uint64_t rows, uint64_t columns,
                 bool in_place) {
  Array<T> x(type, {rows, columns}, in_place ? 17 * sizeof(T) : 0);
  Array<T> y(type, {columns}, 0);
  Array<T> z(type, {rows, columns}, 19 * sizeof(T));
  for (uint64_t i = 0; i < rows * columns; ++i) x.Set(i, static_cast<T>(i % 251));
  for (uint64_t i = 0; i < columns; ++i) y.Set(i, static_cast<T>(i % 13));
  const Tensor x_tensor = x.Upload();
  LaunchAdd(x_tensor, y.Upload(), in_place ? x_tensor : z.Upload(), device.stream());
  device.Synchronize();
  Array<T>& result = in_place ? x : z;
  for (uint64_t i = 0; i < rows * columns; ++i) {
    result.Set(i, static_cast<T>(i % 251 + i % columns % 13));
  }
  return result.DeviceMatches() && x.DeviceMatches() && y.DeviceMatches();
}

void TryEdges(const DeviceSession& device) {
  int passed = 0;
  for (const uint64_t rows : {1, 2, 67}) {
    for (const uint64_t columns : {1, 3, 7, 8, 9, 31, 32, 33, 255, 513, 2049, 8193}) {
      for (const bool in_place : {false, true}) {
        if (AddsExactly<float>(device, DataType::kFloat32, rows, columns, in_place) &&
            AddsExactly<uint8_t>(device, DataType::kUint8, rows, columns, in_place)) {
          ++passed;
        } else {
          std::printf("wrong: %s\n", ToString({rows, columns, in_place}).c_str());
        }
      }
    }
  }
  std::printf("%d exact\n", passed);
}

void TryRefusals(const DeviceSession& device) {
  const DeviceBuffer memory(1024, "the arrays");
  const auto at = [&](int offset, const Shape& shape, DataType type = DataType::kFloat32) {
    return Tensor{offset < 0 ? nullptr : memory.data() + offset, {type, shape}};
  };
  const auto attempt = [&](const Tensor& x, const Tensor& y, const Tensor& z) {
    try {
      LaunchAdd(x, y, z, device.stream());
      std::puts("accepted");
    } catch (const Error& error) {
      std::puts(error.what());
    }
  };
  attempt(at(0, {8}), at(256, {8}), at(4, {8}));
  attempt(at(0, {8}), at(256, {1}), at(256, {8}));
  attempt(at(0, {8}), at(256, {8}), at(512, {4}));
  attempt(at(0, {8}), at(256, {8}), at(512, {8}, DataType::kInt32));
  attempt(at(-1, {8}), at(256, {8}), at(512, {8}));
  attempt(at(0, {8}), at(258, {8}), at(512, {8}));
  attempt(at(-1, {0, 3}), at(256, {3}), at(-1, {0, 3}));

  const auto view = [&](int offset, const Shape& shape, const Strides& strides) {
    return Tensor{memory.data() + offset, {DataType::kFloat32, shape}, strides};
  };
  attempt(view(0, {2, 4}, {1}), at(256, {4}), at(512, {2, 4}));
  attempt(at(0, {2, 4}), at(256, {4}), view(512, {2, 4}, {1, 2}));
  attempt(view(0, {4, 4}, {1, 4}), at(256, {4}), at(0, {4, 4}));
  attempt(at(0, {8}), view(548, {8}, {-1}), at(512, {8}));
  attempt(at(0, {8}, DataType::kFloat16), at(256, {8}), at(0, {8}));
  attempt(view(0, {8}, {INT64_MAX}), at(256, {8}), at(512, {8}));
  attempt(at(0, {8}), view(256, {8}, {INT64_MIN}), at(512, {8}));
}

}  // namespace

int main(int argc, char** argv) {
  const DeviceSession device;
  if (argc == 2 && std::string(argv[1]) == "edges") {
    TryEdges(device);
  } else {
    TryRefusals(device);
  }
}
