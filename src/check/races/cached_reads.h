// One task's scalar reads of GM, kept as the bytes that were read rather than as the reads.
#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "check/races/global_log.h"
#include "machine/visibility/lines.h"

namespace ascsim {

// Reads that no other task could tell apart, except by their addresses.
struct ReadGroup {
  // Calls visit(span) for each run of bytes, in rising order.
  template <typename Visit>
  void ForEachRun(Visit visit) const {
    Span run{0, 0, 0, 1, 0};
    for (const auto& [line, bytes] : lines) {
      ForEachRunOf(line, bytes, [&](Address begin, uint64_t count) {
        if (run.address + run.bytes != begin) {
          if (run.bytes != 0) visit(run);
          run = {begin, 0, 0, 1, 0};
        }
        run.bytes += count;
      });
    }
    visit(run);
  }

  GlobalAccess like;  // Its span is not used.
  std::vector<std::pair<Address, uint64_t>> lines;
};

class CachedReads {
 public:
  void Add(const CacheLine& line, uint64_t bytes, const PipeAccess& work, GlobalAccess::Kind kind,
           const Moment& moment);
  // Later reads go into new groups. Call it when other tasks may learn of the earlier ones.
  void Close();
  std::vector<ReadGroup> Finish();

 private:
  struct OpenGroup {
    GlobalAccess like;
    std::unordered_map<Address, uint64_t> lines;
    std::pair<const Address, uint64_t>* last = nullptr;
  };

  std::vector<OpenGroup> open_;  // With room for all, so that they never move.
  std::vector<ReadGroup> closed_;
};

}  // namespace ascsim
