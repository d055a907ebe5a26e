// What the trace and the page say about slices.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "timing/model/timeline.h"

namespace ascsim::timing {

// Its texts are JSON strings.
struct SliceLabel {
  std::string name;
  std::string code;  // "add.asc:31"
  std::string detail;
  Slice example;
};

// A launch's slices share a few labels. This makes each of them once.
class LabelTable {
 public:
  explicit LabelTable(const RecordedLaunch& launch) : launch_(launch) {}

  // An index into `labels`.
  size_t Find(const Slice& slice);

  std::vector<SliceLabel> labels;

 private:
  const RecordedLaunch& launch_;
  std::unordered_map<uint64_t, size_t> known_;
};

}  // namespace ascsim::timing
