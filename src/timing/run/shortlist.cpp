#include "timing/run/shortlist.h"

#include <algorithm>
#include <map>

namespace ascsim::timing {
namespace {

// The first launch of each kernel makes up this number. So do all others, if there are no more.
constexpr size_t kDetailed = 32;

void KeepSlowest(std::vector<Candidate>& list, size_t most, const Candidate& candidate) {
  const auto place = std::find_if(list.begin(), list.end(), [&](const Candidate& other) {
    return other.launch.figures.task_us < candidate.launch.figures.task_us;
  });
  if (place == list.end() && list.size() == most) return;
  list.insert(place, candidate);
  if (list.size() > most) list.pop_back();
}

void KeepFirst(std::vector<Candidate>& list, size_t most, const Candidate& candidate) {
  if (list.size() < most) list.push_back(candidate);
}

bool HasTwin(const std::vector<Candidate>& list, const Candidate& candidate) {
  return candidate.launch.twin ||
         std::any_of(list.begin(), list.end(),
                     [&](const Candidate& other) { return other.identity == candidate.identity; });
}

}  // namespace

void Shortlist::Consider(const Candidate& candidate, bool first_of_kernel) {
  const ListedLaunch& launch = candidate.launch;
  if (launch.chosen) KeepSlowest(chosen_, kChosenDetailed, candidate);
  std::vector<Candidate>& slowest = launch.Failed() ? slowest_failed_ : slowest_sound_;
  if (!HasTwin(slowest, candidate)) KeepSlowest(slowest, kSlowestDetailed, candidate);
  if (launch.Failed()) KeepFirst(first_failed_, 1, candidate);
  if (first_of_kernel) KeepFirst(first_of_kernels_, kDetailed, candidate);
  if (!launch.like) KeepFirst(earliest_, kDetailed + 1, candidate);
}

std::vector<Candidate> Shortlist::Finish() && {
  std::map<uint64_t, Candidate> picked;
  for (std::vector<Candidate>* list :
       {&chosen_, &slowest_sound_, &slowest_failed_, &first_failed_}) {
    for (Candidate& candidate : *list)
      picked.try_emplace(candidate.launch.number, candidate).first->second.favoured = true;
  }
  if (earliest_.size() > kDetailed) earliest_.clear();
  for (std::vector<Candidate>* list : {&first_of_kernels_, &earliest_}) {
    for (Candidate& candidate : *list) {
      if (picked.size() < kDetailed) picked.try_emplace(candidate.launch.number, candidate);
    }
  }
  std::vector<Candidate> list;
  list.reserve(picked.size());
  for (auto& [number, candidate] : picked) list.push_back(std::move(candidate));
  return list;
}

}  // namespace ascsim::timing
