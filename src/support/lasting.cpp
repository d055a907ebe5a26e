#include "support/lasting.h"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <string>
#include <unordered_set>

namespace ascsim {

const char* Lasting(const char* text) {
  // The same few literals come again and again, so their addresses make a good guess.
  constexpr size_t kGuesses = 251;
  static std::atomic<const char*> guesses[kGuesses];
  std::atomic<const char*>& guess = guesses[reinterpret_cast<uintptr_t>(text) % kGuesses];
  if (const char* kept = guess; kept != nullptr && std::strcmp(kept, text) == 0) return kept;

  static auto& mutex = *new std::mutex;
  static auto& texts = *new std::unordered_set<std::string>;
  const std::lock_guard lock(mutex);
  return guess = texts.emplace(text).first->c_str();
}

}  // namespace ascsim
