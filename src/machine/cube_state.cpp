#include "machine/cube_state.h"

#include "machine/core.h"

namespace ascsim {
namespace {

constexpr uint8_t kWaits = 2;  // The lowest unit flag that waits.
constexpr uint8_t kWaitsAndFlips = 3;

void Warn(const Core& core, Rule rule, Place first, const char* message, const char* fix, Site site,
          Site other) {
  core.Report(rule, site, other, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message = message;
    finding.fix = fix;
    finding.places = {std::move(first)};
    if (other.line != 0) finding.places.push_back(core.Here(other, Pipe::kM, "used it before"));
  });
}

}  // namespace

void CubeState::BeginTask() {
  registers = {};
  relay = nullptr;
  tiles_.clear();
  sparse_indices.clear();
}

// Tiles outside L0C are left to the instruction's own validation.
template <typename Visit>
void CubeState::ForEachTile(const Core& core, const Area& area, Visit visit) {
  tiles_.resize(core.memories.Bytes(Memory::kL0C) / kSumTileBytes);
  for (uint64_t strip = 0; strip < area.strips; ++strip) {
    const uint64_t offset = area.address + strip * area.stride - core.memories.Begin(Memory::kL0C);
    const uint64_t end =
        std::min<uint64_t>(DivideUp(offset + area.bytes, kSumTileBytes), tiles_.size());
    for (uint64_t tile = offset / kSumTileBytes; tile < end; ++tile) visit(tiles_[tile]);
  }
}

void CubeState::CheckStart(const Core& core, const Tile& tile, bool accumulates, Site site) {
  if (accumulates && tile.content == Content::kStored) {
    Warn(core, Rule::kBadParameter, core.Here(site, Pipe::kM, "adds to it"),
         "Mmad adds to a product that Fixpipe has already stored, which is probably an old one",
         "set cmatrixInitVal in the first Mmad of each tile", site, tile.site);
  } else if (!accumulates && tile.content == Content::kFresh) {
    Warn(core, Rule::kBadParameter, core.Here(site, Pipe::kM, "starts afresh"),
         "Mmad overwrites a product that was never stored, which is probably a partial sum",
         "set cmatrixInitVal, or pass the bias, only in the first Mmad of each tile", site,
         tile.site);
  }
}

void CubeState::BeforeProduct(Core& core, const Area& area, uint8_t unit_flag, bool accumulates,
                              Site site) {
  bool first = core.checking();
  bool released = false;
  ForEachTile(core, area, [&](Tile& tile) {
    if (std::exchange(first, false)) CheckStart(core, tile, accumulates, site);
    if (unit_flag >= kWaits && tile.full) {
      throw Fault{
          {Rule::kDeadlock,
           "Mmad waits forever for L0C that an earlier Mmad marked as full",
           "give unitFlag 3 only to the last Mmad of a tile, and read all of the tile with "
           "Fixpipe and unitFlag 3",
           {core.Here(site, Pipe::kM, "waits"), core.Here(tile.site, Pipe::kM, "leaves it full")}}};
    }
    released |= tile.released;
    tile = {Content::kFresh, tile.full || unit_flag == kWaitsAndFlips, false, site};
  });
  if (released && unit_flag >= kWaits)
    core.Announce({SyncEvent::Kind::kHandOver, {Pipe::kFix, Pipe::kM}, 0, site});
}

void CubeState::BeforeStore(Core& core, const Area& area, uint8_t unit_flag, Site site) {
  ForEachTile(core, area, [&](Tile& tile) {
    if (unit_flag >= kWaits && !tile.full) {
      throw Fault{{Rule::kDeadlock,
                   "Fixpipe waits forever for L0C that no Mmad has marked as full",
                   "give unitFlag 3 to the last Mmad of the tile, or 0 to this Fixpipe",
                   {core.Here(site, Pipe::kFix, "waits")}}};
    }
    tile.content = Content::kStored;
    if (unit_flag == kWaitsAndFlips) tile = {Content::kStored, false, true, site};
  });
  if (unit_flag >= kWaits)
    core.Announce({SyncEvent::Kind::kHandOver, {Pipe::kM, Pipe::kFix}, 0, site});
}

void CubeState::ClearUnitFlags() {
  for (Tile& tile : tiles_) tile.full = false;
}

void CubeState::ReportLeftFull(const Core& core) const {
  for (const Tile& tile : tiles_) {
    if (!tile.full || !core.checking()) continue;
    return Warn(core, Rule::kEventMismatch, core.Here(tile.site, Pipe::kM, "marks it as full"),
                "a unit flag of L0C is still set when the kernel ends, and may stall the next one",
                "read all that Mmad filled, with Fixpipe and unitFlag 3", tile.site, kNoSite);
  }
}

void CubeState::AddTo(StateHash& hash) const {
  hash.AddBytes(AddressOf(&registers), AddressOf(&registers + 1));
  for (const Tile& tile : tiles_) hash.Add(tile.full);
  for (const uint8_t byte : sparse_indices) hash.Add(byte);
}

}  // namespace ascsim
