// Fuzzes the .npy header reader of ops/add. From the repository's root:
//   clang++-14 -std=c++17 -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
//     -Iops/add/include tests/fuzz/npy_fuzz.cpp ops/add/src/utils/npy.cpp -o npy_fuzz
//   ./npy_fuzz -max_total_time=60 FOLDER_OF_NPY_FILES
#include <algorithm>
#include <cstdlib>

#include "utils/npy.h"

namespace {

void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace custom_ops;
  NpyHeader header;
  try {
    header = ParseNpyHeader({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    // Whatever the file holds, the message is one line of plain text.
    const std::string_view message = error.what();
    Require(
        std::all_of(message.begin(), message.end(), [](char c) { return c >= ' ' && c <= '~'; }));
    return 0;
  }
  Require(header.data_offset <= size && header.layout.bytes() <= INT64_MAX);
  const std::string written = FormatNpyHeader(header.layout);
  const NpyHeader again = ParseNpyHeader(written);
  Require(again.layout.type == header.layout.type && again.layout.shape == header.layout.shape);
  Require(again.data_offset == written.size() && written.size() % 64 == 0);
  return 0;
}
