// The plain product that the cube's examples are compared with, and their files for NumPy.
#pragma once

#include <cstddef>
#include <vector>

#include "../tutorial/float_files.h"

// A has k columns and B has k rows. All three are row-major.
template <typename A, typename B>
std::vector<double> PlainProduct(const std::vector<A>& a, const std::vector<B>& b, size_t k) {
  const std::vector<double> wide_b(b.begin(), b.end());
  const size_t n = b.size() / k;
  std::vector<double> c(a.size() / k * n);
  for (size_t i = 0; i < a.size(); ++i) {
    const double factor = a[i];
    const double* from = &wide_b[i % k * n];
    double* to = &c[i / k * n];
    for (size_t j = 0; j < n; ++j) to[j] += factor * from[j];
  }
  return c;
}

// Writes the arrays one after the other, as floats.
template <typename... T>
void SaveForNumPy(const char* path, const std::vector<T>&... arrays) {
  std::vector<float> all;
  const auto append = [&](const auto& array) {
    for (const float value : array) all.push_back(value);
  };
  (append(arrays), ...);
  WriteFloats(path, all);
}
