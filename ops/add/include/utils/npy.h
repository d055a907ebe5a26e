// The header of NumPy's .npy format, versions 1 to 3.
#pragma once

#include <string>
#include <string_view>

#include "custom_ops/types.h"

namespace custom_ops {

// A longer header is refused. NumPy's own limit is 10000 bytes.
constexpr size_t kLongestNpyHeader = size_t{1} << 17;

struct NpyHeader {
  Layout layout;
  bool swapped = false;  // The bytes of each element are in the other order than this machine's.
  bool fortran_order = false;
  uint64_t data_offset = 0;
};

// `start` is the beginning of a file: all of it, or at least kLongestNpyHeader bytes.
bool HasNpyMagic(std::string_view start);
NpyHeader ParseNpyHeader(std::string_view start);

// For data in C order and in this machine's byte order.
std::string FormatNpyHeader(const Layout& layout);

}  // namespace custom_ops
