// Usage: batch CASES INPUTS RESULTS
// Calls LaunchAdd once for each line of CASES, and prints the result's layout or the error. A line
// is
//   OP ALPHA OUTPUT X Y
// where OUTPUT is x, y or z, and X and Y are each: TYPE BYTES FIRST RANK, then a length and a
// stride for each axis. Their BYTES come from INPUTS, and their first element lies FIRST bytes into
// those.
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

#include "custom_ops/add.h"
#include "utils/device.h"

using namespace custom_ops;

namespace {

// Memory that lies at one end of an allocation, so that touching a byte beyond it is a finding.
class Fenced {
 public:
  Fenced(uint64_t bytes, bool at_end)
      : memory_(bytes + 1, "an array"),
        // aclrtMalloc rounds up to 32 bytes, and adds 32 more.
        offset_(at_end ? bytes / 32 * 32 + 64 - bytes : 0),
        image_(bytes) {}

  char* data() const { return memory_.data() + offset_; }

  void ReadFrom(std::istream& file) {
    file.read(image_.data(), static_cast<std::streamsize>(image_.size()));
    if (!image_.empty()) memory_.Write(offset_, image_.data(), image_.size());
  }
  void WriteTo(std::ostream& file) {
    if (!image_.empty()) memory_.Read(offset_, image_.data(), image_.size());
    file.write(image_.data(), static_cast<std::streamsize>(image_.size()));
  }

 private:
  DeviceBuffer memory_;
  uint64_t offset_;
  std::vector<char> image_;
};

template <typename T>
T Next(std::istream& words) {
  T value{};
  words >> value;
  return value;
}

DataType TypeNamed(const std::string& name) {
  for (const TypeInfo& info : kTypes) {
    if (name == info.name) return info.type;
  }
  throw Error("no type is called " + name);
}

struct Input {
  Input(std::istream& words, std::istream& inputs, bool at_end)
      : type(TypeNamed(Next<std::string>(words))),
        memory(Next<uint64_t>(words), at_end),
        tensor{memory.data() + Next<uint64_t>(words), {type, {}}} {
    for (int axes = Next<int>(words); axes > 0; --axes) {
      tensor.layout.shape.push_back(Next<uint64_t>(words));
      tensor.strides.push_back(Next<int64_t>(words));
    }
    memory.ReadFrom(inputs);
  }

  DataType type;
  Fenced memory;
  Tensor tensor;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) return std::fputs("usage: batch CASES INPUTS RESULTS\n", stderr), 2;
  std::ifstream cases(argv[1]);
  std::ifstream inputs(argv[2], std::ios::binary);
  std::ofstream results(argv[3], std::ios::binary);
  const DeviceSession device;
  bool at_end = false;
  for (uint32_t op = 0; cases >> op; at_end = !at_end) {
    const AddOptions options{static_cast<Op>(op), Next<double>(cases)};
    const auto output = Next<char>(cases);
    Input x(cases, inputs, at_end);
    Input y(cases, inputs, at_end);
    try {
      const Layout layout = ResultLayout(x.tensor.layout, y.tensor.layout, options);
      Fenced separate(layout.bytes(), at_end);
      Fenced& z = output == 'x' ? x.memory : output == 'y' ? y.memory : separate;
      LaunchAdd(x.tensor, y.tensor, {z.data(), layout}, device.stream(), options);
      device.Synchronize();
      z.WriteTo(results);
      std::printf("ok %s %s\n", InfoOf(layout.type).name, ToString(layout.shape).c_str());
    } catch (const Error& error) {
      std::puts(error.what());
    }
  }
}
