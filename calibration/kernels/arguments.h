// What the programs that run rows of measurements.tsv share: PROGRAM KERNEL NAME=NUMBER...
#pragma once

#include <cstdio>
#include <map>
#include <string>

#include "acl/acl.h"

inline std::map<std::string, uint32_t> arguments;

inline uint32_t Get(const std::string& name, uint32_t otherwise = 0) {
  const auto given = arguments.find(name);
  return given != arguments.end() ? given->second : otherwise;
}

// Contents do not affect time, so they are left unwritten.
inline uint8_t* Allocate(size_t bytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  return static_cast<uint8_t*>(memory);
}

// For a published time that was taken after warm-ups, `warm=1` launches twice.
template <typename Launch>
void WarmUpAndRun(Launch launch) {
  for (uint32_t i = 0; i <= Get("warm"); ++i) launch();
}

inline int RunRow(int argc, char** argv, const std::map<std::string, void (*)()>& kernels) {
  if (argc < 2 || kernels.count(argv[1]) == 0) {
    std::fprintf(stderr, "usage: %s KERNEL NAME=NUMBER...; see measurements.tsv\n", argv[0]);
    return 2;
  }
  for (int i = 2; i < argc; ++i) {
    const std::string word = argv[i];
    const size_t equals = word.find('=');
    arguments[word.substr(0, equals)] = std::stoul(word.substr(equals + 1), nullptr, 0);
  }
  aclInit(nullptr);
  aclrtSetDevice(0);
  kernels.at(argv[1])();
  const aclError error = aclrtSynchronizeDevice();
  aclrtResetDevice(0);
  aclFinalize();
  return error == ACL_SUCCESS ? 0 : 1;
}
