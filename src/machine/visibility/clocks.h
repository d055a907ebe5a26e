// Vector clocks: how much of each pipe's work is known to be complete.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "ascsim/isa/instruction.h"
#include "machine/task.h"

namespace ascsim {

// For each pipe, the sequence number up to which its work is complete.
struct PipeClock {
  std::array<uint32_t, kPipeCount> done;

  uint32_t& operator[](Pipe pipe) { return done[IndexOf(pipe)]; }
  uint32_t operator[](Pipe pipe) const { return done[IndexOf(pipe)]; }
  // These work on whole vectors: a wide load stalls behind a narrow store to its bytes.
  void Join(const PipeClock& other) {
    for (int first = 0; first < kPipeCount; first += kQuad) {
      const Quad ours = QuadAt(first);
      const Quad theirs = other.QuadAt(first);
      SetQuad(first, ours > theirs ? ours : theirs);
    }
  }
  PipeClock With(Pipe pipe, uint32_t sequence) const {
    PipeClock changed;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (uint32_t first = 0; first < kPipeCount; first += kQuad) {
      const Quad pipes = Quad{0, 1, 2, 3} + first;
      changed.SetQuad(first,
                      pipes == static_cast<uint32_t>(pipe) ? Quad{} + sequence : QuadAt(first));
    }
    return changed;
  }
  template <typename Operation>
  PipeClock With(const PipeClock& other, Operation operation) const {
    PipeClock result;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    for (int first = 0; first < kPipeCount; first += kQuad)
      result.SetQuad(first, operation(QuadAt(first), other.QuadAt(first)));
    return result;
  }
  bool operator==(const PipeClock& other) const {
    static_assert(kPipeCount == 2 * kQuad);
    using Pair [[gnu::vector_size(sizeof(Quad))]] = uint64_t;
    const auto differ = __builtin_bit_cast(
        Pair, (QuadAt(0) ^ other.QuadAt(0)) | (QuadAt(kQuad) ^ other.QuadAt(kQuad)));
    return (differ[0] | differ[1]) == 0;
  }
  bool Covers(const PipeClock& other) const {
    return std::equal(done.begin(), done.end(), other.done.begin(), std::greater_equal<>());
  }

 private:
  static constexpr int kQuad = 4;
  using Quad [[gnu::vector_size(kQuad * sizeof(uint32_t))]] = uint32_t;

  Quad QuadAt(size_t first) const {
    Quad quad;
    __builtin_memcpy(&quad, &done[first], sizeof(quad));
    return quad;
  }
  void SetQuad(size_t first, Quad quad) { __builtin_memcpy(&done[first], &quad, sizeof(quad)); }
};

// The same for other tasks. Immutable and shared, since it changes only when cores communicate.
class RemoteClock {
 public:
  // Seeing a flag that a copy wrote proves that copy complete, but not the earlier copies of its
  // pipe, which it may have overtaken. So an entry can be limited to the flags in one line of GM.
  static constexpr Address kAllWork = 0;
  struct Entry {
    Task task;
    Address line;
    PipeClock clock;
  };

  RemoteClock() = default;
  explicit RemoteClock(std::vector<Entry> entries);

  const PipeClock& Of(Task task, Address line = kAllWork) const;
  bool Knows(Task task, Pipe pipe, uint32_t sequence) const { return Of(task)[pipe] >= sequence; }
  bool KnowsFlag(Task task, Address line, Pipe pipe, uint32_t sequence) const {
    return Knows(task, pipe, sequence) || Of(task, line)[pipe] >= sequence;
  }
  RemoteClock Joined(const RemoteClock& other) const;
  bool IsSame(const RemoteClock& other) const { return entries_ == other.entries_; }
  size_t size() const { return entries_ ? entries_->size() : 0; }
  const void* identity() const { return entries_.get(); }

 private:
  std::shared_ptr<const std::vector<Entry>> entries_;  // By task, then by line.
};

}  // namespace ascsim
