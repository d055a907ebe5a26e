// Reads a program's NAME=NUMBER arguments over its defaults. A name that is missing reads as 0.
#pragma once

#include <map>
#include <string>

#include "acl/acl.h"

using Given = std::map<std::string, uint32_t>;

inline Given ReadSettings(int argc, char** argv, Given given) {
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    given[word.substr(0, word.find('='))] = std::stoul(word.substr(word.find('=') + 1));
  }
  return given;
}

inline uint8_t* Zeros(size_t bytes) {
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(memory, bytes, 0, bytes);
  return static_cast<uint8_t*>(memory);
}
