// Test data and the verdict for the everyday kernels.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

// The same values in [-limit, limit) on every machine.
template <typename T>
std::vector<T> Noise(size_t length, float limit, uint32_t seed = 1) {
  std::vector<T> values(length);
  for (T& value : values) {
    seed = seed * 1664525 + 1013904223;
    value = static_cast<T>(limit * (static_cast<float>(seed >> 8) / (1 << 23) - 1));
  }
  return values;
}

// Prints whether every result is close to the expected one, and returns the program's exit code.
template <typename T>
int Verify(const std::vector<T>& results, const std::vector<double>& expected, double relative,
           double absolute) {
  for (size_t i = 0; i < expected.size(); ++i) {
    const double result = results.at(i);
    if (std::abs(result - expected[i]) <= absolute + relative * std::abs(expected[i])) continue;
    std::printf("FAIL: result %zu is %.9g, not %.9g\n", i, result, expected[i]);
    return EXIT_FAILURE;
  }
  std::printf("PASS: %zu results\n", expected.size());
  return EXIT_SUCCESS;
}
