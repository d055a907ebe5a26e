// Where a kernel's sources are. Its lines name files as the compiler was given them, and the
// program may run in another folder than the compiler did.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

namespace ascsim {
struct Launch;
}

namespace ascsim::timing {

struct Provenance {
  std::string directory;  // Relative names start from here.
  int64_t built = 0;      // The time of the program's file, as ModifiedAt gives it.
};

// In seconds, or 0 if there is no such file.
int64_t ModifiedAt(const std::string& path);

class Provenances {
 public:
  const Provenance& Of(const Launch& launch);

 private:
  std::map<std::pair<std::string, std::string>, Provenance> known_;  // By program and source.
};

}  // namespace ascsim::timing
