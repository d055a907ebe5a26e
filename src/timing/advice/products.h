// A launch's matrix product as a grid of base tiles, and the changes that need that view. A base
// tile is the part of C that stays in L0C while its sums are added up.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "timing/advice/rewrites.h"

namespace ascsim::timing {

// A, the left factor, or B.
enum class Factor : uint8_t { kA, kB };
template <typename T>
using ForBothFactors = std::array<T, 2>;

class Products {
 public:
  explicit Products(const RecordedLaunch& launch);

  // The product that the launch spends most cycles on. Null if it has none.
  const Action* typical() const { return typical_; }

  // Joins `joined` tiles along M and along N into one, and deals them evenly to `cores` cube cores.
  // Nothing if the tiles do not adjoin, or if other cores wait for each.
  std::optional<RecordedLaunch> Regroup(ForBothFactors<uint32_t> joined, uint32_t cores) const;

  // Whether L1 has room for such tiles at its present depth along K.
  bool KeepsDepth(ForBothFactors<uint32_t> joined) const;

  // Makes each step along K `factor` times as long, and leaves that many times fewer. Nothing if
  // a tile's steps or loads cannot be joined evenly.
  std::optional<RecordedLaunch> Deepen(uint32_t factor) const;

  struct Keeping : Rewrite {
    uint64_t bytes;  // That must stay in L1 at a time.
  };
  // Leaves out the loads of one factor that L1 could still hold. Nothing if there are none.
  std::optional<Keeping> KeepInL1(Factor factor) const;

 private:
  class Regrouper;
  class Deepener;

  struct Tile {
    ForBothFactors<const Step*> first_load{};  // An earlier tile's, if this one loads nothing.
    ForBothFactors<uint64_t> bytes{};          // Of the loads into L1 that it reads.
    const Step* store = nullptr;
    size_t end = 0;  // The position after its last store.
  };
  // What a step loads or stores for.
  struct Purpose {
    uint32_t tile = 0;
    std::optional<Factor> factor;
  };
  // A tile reads what a load has left in L1 for an earlier one.
  struct Reuse {
    size_t reader;  // Both are positions among the core's steps.
    size_t load;
  };
  struct CubeCore {
    std::vector<Reuse> reuses;  // In the order of their readers.
    std::vector<Tile> tiles;
    std::vector<Purpose> purposes;  // Of each step.
    size_t meetings = 0;            // Signals to and from other cores.
  };

  CubeCore Follow(const std::vector<Step>& steps);
  void MeasureL1(const CubeCore& core, const std::vector<Step>& steps);
  // For how many of the joined tiles L1 would hold each factor's part, along all of K.
  ForBothFactors<uint64_t> PartsKept(ForBothFactors<uint32_t> joined) const;

  const RecordedLaunch& launch_;
  std::vector<CubeCore> cores_;
  const Action* typical_ = nullptr;
  ForBothFactors<bool> stays_in_l0_{};  // From one tile to the next.
  ForBothFactors<bool> stays_in_l1_{};
  ForBothFactors<uint64_t> l1_bytes_{};    // What the factor's buffers take.
  ForBothFactors<uint64_t> tile_bytes_{};  // The most that one tile reads of it.
};

}  // namespace ascsim::timing
