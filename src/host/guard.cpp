// The entry point of ascsim/abi/guard.h. The first hash that it gets for a part is the right one:
// the runtime starts before all that links to it, and includes every header that has a guard.
#include "host/guard.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <map>
#include <mutex>
#include <string>

#include "ascsim/abi/core.h"
#include "ascsim/abi/guard.h"
#include "support/fatal.h"
#include "support/headers_id.h"

namespace ascsim {

void RefuseOtherVersion(const void* caller) {
  Dl_info found{};
  const bool named =
      dladdr(caller, &found) != 0 && found.dli_fname != nullptr && *found.dli_fname != '\0';
  ExitWithError(
      fmt::format("{} was compiled with the headers of another version of ascsim; rebuild it",
                  named ? found.dli_fname : "this program"),
      kUsageExitCode);
}

bool RequireInstructionSet(uint64_t id) {
  if (id != InstructionSetId()) RefuseOtherVersion(__builtin_return_address(0));
  return true;
}

void RequireSameHash(const char* part, uint64_t hash) {
  static std::mutex mutex;
  static auto& hashes = *new std::map<std::string, uint64_t>{{"Headers", HeadersId()}};
  const std::lock_guard lock(mutex);
  if (hashes.try_emplace(part, hash).first->second != hash)
    RefuseOtherVersion(__builtin_return_address(0));
}

}  // namespace ascsim
