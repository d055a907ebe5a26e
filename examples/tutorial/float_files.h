// Files of raw floats, as NumPy's tofile and fromfile have them. An error ends the program.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

[[noreturn]] inline void Fail(const char* subject, const char* problem) {
  std::fprintf(stderr, "%s: %s\n", subject, problem);
  std::exit(EXIT_FAILURE);
}

inline std::vector<float> ReadFloats(const char* path) {
  std::FILE* file = std::fopen(path, "rb");
  if (file == nullptr) Fail(path, std::strerror(errno));
  std::vector<float> values;
  float chunk[4096];
  while (const size_t bytes = std::fread(chunk, 1, sizeof(chunk), file)) {
    if (bytes % sizeof(float) != 0) Fail(path, "its size is not a whole number of floats");
    values.insert(values.end(), chunk, chunk + bytes / sizeof(float));
  }
  if (std::ferror(file) != 0) Fail(path, std::strerror(errno));
  std::fclose(file);
  return values;
}

inline void WriteFloats(const char* path, const std::vector<float>& values) {
  std::FILE* file = std::fopen(path, "wb");
  if (file == nullptr) Fail(path, std::strerror(errno));
  const size_t count = values.size();
  const bool written =
      count == 0 || std::fwrite(values.data(), sizeof(float), count, file) == count;
  if (!written || std::fclose(file) != 0) Fail(path, std::strerror(errno));
}
