// How findings reach the process that reports them for a whole family of processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "machine/finding.h"

namespace ascsim {

// A file in its owner's memory, to which descendants append each finding as it happens, since many
// end without running exit handlers. They open it through /proc, so it needs no cleaning up.
class Journal {
 public:
  enum class Scope : uint8_t {
    kSameReport,   // It is for the processes that have the owner's report file.
    kDescendants,  // It is for all that know of it.
  };
  struct Entry {
    std::string process;
    // Without one, the process has taken its findings so far, and so has dealt with them.
    std::optional<Finding> finding;
    size_t cause = 0;
    bool is_repeat = false;  // The finding has only its count. The rest came with the same cause.
    bool sets_exit_code = true;
  };

  // It lasts as long as this process. Nothing if the system does not allow it.
  static std::optional<Journal> Create(Scope scope, const std::string& report);
  // Those that ancestors have announced, and that still exist.
  static std::vector<Journal> Inherited();
  // Names it in the environment.
  void Announce() const;

  Scope scope() const;
  std::string report() const;

  // False if the owner has ended.
  bool Append(const Entry& entry) const;
  // The entries since the last call.
  std::vector<Entry> ReadNew();

  // Counts this process and its forks as writers, until they end.
  void Attend() const;
  bool IsAttended() const;

 private:
  Journal(std::string path, std::string header);

  std::string path_;
  std::string header_;  // Tells it from a file that has since got the same path.
  size_t read_bytes_;
};

// Differs between processes, even if one gets the id of another that has ended.
std::string NewProcessName();

}  // namespace ascsim
