// What a cube unit keeps between instructions, besides its memories.
#pragma once

#include <vector>

#include "ascsim/abi/cube.h"
#include "machine/state_hash.h"

namespace ascsim {

class Core;

inline constexpr uint32_t kFractalBytes = 512;
inline constexpr uint32_t kFractalRows = 16;
// L0C holds tiles of 16 x 16 sums, and each row of a tile takes this much.
inline constexpr uint32_t kSumRowBytes = 64;
inline constexpr uint32_t kSumTileBytes = kFractalRows * kSumRowBytes;

constexpr uint64_t DivideUp(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit; }
// The elements in one row of a fractal, which the reference calls C0.
constexpr uint32_t FractalWidth(DType type) { return kBlockBytes * 8 / BitsOf(type); }

class CubeState {
 public:
  // Tiles of L0C: `strips` runs of `bytes`, starting `stride` apart.
  struct Area {
    Address address;
    uint64_t bytes;
    uint64_t stride;
    uint64_t strips;
  };

  void BeginTask();
  // These come just before an Mmad and a Fixpipe. With a unit flag, each waits for the other.
  void BeforeProduct(Core& core, const Area& area, uint8_t unit_flag, bool accumulates, Site site);
  void BeforeStore(Core& core, const Area& area, uint8_t unit_flag, Site site);
  void ClearUnitFlags();
  void ReportLeftFull(const Core& core) const;
  void AddTo(StateHash& hash) const;

  CubeRegisters registers;
  // On a vector core that has a Matmul server: hands it a copy into L1.
  void (*relay)(const Instruction& copy) = nullptr;
  std::vector<uint8_t> sparse_indices;  // A quarter of a byte for each byte of L0B.

 private:
  enum class Content : uint8_t { kNothing, kFresh, kStored };
  struct Tile {
    Content content = Content::kNothing;
    bool full = false;      // Its unit flag.
    bool released = false;  // A Fixpipe has cleared that flag, and no Mmad has waited for it yet.
    Site site = kNoSite;    // Of the last call that used it.
  };

  template <typename Visit>
  void ForEachTile(const Core& core, const Area& area, Visit visit);
  static void CheckStart(const Core& core, const Tile& tile, bool accumulates, Site site);

  std::vector<Tile> tiles_;
};

}  // namespace ascsim
