// One core's steps, and the distinct actions that they refer to.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "ascsim/abi/core.h"
#include "machine/memory/mapping.h"
#include "timing/record/recording.h"

namespace ascsim::timing {

// All that decides an action, which is quicker to gather than the action is to describe.
class ActionKey {
 public:
  template <typename... Words>
  void Add(Words... words) {
    (Append(static_cast<uint64_t>(words)), ...);
  }
  bool operator==(const ActionKey& other) const {
    return size_ == other.size_ &&
           std::equal(words_.begin(), words_.begin() + size_, other.words_.begin());
  }
  uint64_t hash() const { return hash_; }

 private:
  void Append(uint64_t word) {
    words_[size_++] = word;
    hash_ = (hash_ << 7 | hash_ >> 57) + word * 0x9E37'79B9'7F4A'7C15;
  }

  std::array<uint64_t, 12 + 4 * kMaxOperands> words_;  // Left unset, for speed.
  uint32_t size_ = 0;
  uint64_t hash_ = 0;
};

// Indexes here are the core's own, until the recorder merges the cores.
class CoreRecord {
 public:
  explicit CoreRecord(CoreKind kind) : kind_(kind) {
    // Growing one step at a time would take longer than recording a short launch.
    constexpr size_t kFewActions = 32;
    steps.reserve(8 * kFewActions);
    actions.reserve(kFewActions);
    sites.reserve(kFewActions);
    known_.reserve(kFewActions);
    keys_.reserve(kFewActions);
    successors_.reserve(kFewActions);
  }

  // The index of the action that has this key at this site. `fill` describes it, the first time.
  template <typename Fill>
  uint32_t Find(ActionKey& key, Site site, Fill fill) {
    key.Add(AddressOf(site.file), site.line);
    // A loop mostly goes on as it did last time.
    uint32_t found = last_ < successors_.size() ? successors_[last_] : 0;
    if (found >= keys_.size() || !(*keys_[found] == key)) {
      const auto [known, is_new] = known_.try_emplace(key, actions.size());
      if (is_new) {
        Action action;
        fill(action);
        action.core = kind_;
        actions.push_back(action);
        sites.push_back(site);
        keys_.push_back(&known->first);
        successors_.push_back(0);
      }
      found = successors_[last_] = known->second;
    }
    return last_ = found;
  }

  std::vector<Step> steps;
  std::vector<Action> actions;
  std::vector<Site> sites;  // Of each action.
  std::vector<Channel> channels;
  bool completed = true;
  bool idle = true;  // Its tasks made no call that takes time.

 private:
  struct KeyHash {
    size_t operator()(const ActionKey& key) const { return key.hash(); }
  };

  CoreKind kind_;
  std::unordered_map<ActionKey, uint32_t, KeyHash> known_;
  std::vector<const ActionKey*> keys_;  // Of each action,
  std::vector<uint32_t> successors_;    // and the one that followed it last.
  uint32_t last_ = 0;
};

}  // namespace ascsim::timing
