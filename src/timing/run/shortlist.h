// Picks the launches that get advice and a timeline, as they go by.
#pragma once

#include <memory>
#include <vector>

#include "timing/run/predict.h"

namespace ascsim::timing {

// A point from which the recording can be replayed again.
struct Checkpoint {
  RecordingReader::Bookmark bookmark;
  uint64_t number;  // Of the launch that comes next.
  L2Cache l2;
};

struct Candidate {
  ListedLaunch launch;
  size_t identity;  // Twins share it.
  std::shared_ptr<const Checkpoint> checkpoint;
  bool favoured = false;  // It is slow, flawed or chosen, and not merely early.
};

class Shortlist {
 public:
  void Consider(const Candidate& candidate, bool first_of_kernel);
  // In order of their numbers.
  std::vector<Candidate> Finish() &&;

 private:
  std::vector<Candidate> chosen_;
  std::vector<Candidate> slowest_sound_;
  std::vector<Candidate> slowest_failed_;
  std::vector<Candidate> first_failed_;
  std::vector<Candidate> first_of_kernels_;
  std::vector<Candidate> earliest_;
};

}  // namespace ascsim::timing
