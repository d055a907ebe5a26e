// The entry points of ascsim/abi/sides.h. What they store changes only while an object loads.
#include "ascsim/abi/sides.h"

#include <fmt/core.h>

#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "ascsim/abi/flows.h"
#include "host/device.h"
#include "host/launch.h"
#include "support/fatal.h"

namespace ascsim {

struct SideContents {
  struct Table {
    std::string_view name;
    void** address;
    const void* image;
    size_t bytes;
    Site site;
  };

  using Key = std::tuple<std::string_view, CoreKind, bool>;  // Signature, kind, watched.

  std::multimap<Key, const SideBody*> bodies;
  std::vector<Table> tables;
};

namespace {

SideContents& ContentsOf(ExtraSides& side) {
  if (side.contents == nullptr) side.contents = new SideContents;
  return *side.contents;
}

std::optional<Obstacle> AddCubeSideTo(KernelInfo& kernel, KernelBody& body,
                                      const SideBody& main_side, const ExtraSides& side) {
  const char* signature = kernel.signature;
  if (side.failure != nullptr) {
    return Obstacle{
        fmt::format("the kernel has cube cores, but its source does not compile for them: {}",
                    side.failure),
        "mend that error, or declare the kernel KERNEL_TYPE_AIV_ONLY if it needs no cube core"};
  }
  const SideContents::Key key{signature, CoreKind::kCube, false};
  const size_t found = side.contents != nullptr ? side.contents->bodies.count(key) : 0;
  if (found == 0) {
    return Obstacle{
        fmt::format("the source has no `{}' when it is compiled for the cube cores", signature),
        "define and launch the kernel outside any #if on __DAV_VEC__ or __DAV_CUBE__"};
  }
  if (found > 1) {
    return Obstacle{fmt::format("several kernels are spelled `{}'", signature),
                    "give the types in its template arguments distinct names"};
  }
  const SideBody& cube = *side.contents->bodies.find(key)->second;
  if (cube.closure_bytes != body.closure_bytes) {
    return Obstacle{
        fmt::format(
            "the kernel's arguments take {} bytes on the vector cores, and {} on the cube cores",
            body.closure_bytes, cube.closure_bytes),
        "define their types outside any #if on __DAV_VEC__ or __DAV_CUBE__"};
  }
  body.run[IndexOf(CoreKind::kCube)] = cube.run;
  if (!main_side.has_work) kernel.kind = KernelKind::kCube;
  if (!cube.has_work) kernel.kind = KernelKind::kVector;
  return std::nullopt;
}

void UseWatchedBodies(KernelBody& body, const ExtraSides& side, const char* signature) {
  if (side.contents == nullptr || !Device::Get().observed()) return;
  const auto& bodies = side.contents->bodies;
  for (int kind = 0; kind < kCoreKindCount; ++kind) {
    const SideContents::Key key{signature, static_cast<CoreKind>(kind), true};
    if (body.run[kind] != nullptr && bodies.count(key) == 1)
      body.run[kind] = bodies.find(key)->second->run;
  }
}

}  // namespace

void AddSideBody(ExtraSides& side, const char* signature, CoreKind kind, bool watched,
                 const SideBody& body) {
  ContentsOf(side).bodies.insert({{signature, kind, watched}, &body});
}

void RunWithSides(KernelInfo kernel, const SideBody& main_side, const void* closure,
                  const ExtraSides& side, bool has_cube_side) {
  KernelBody body{{main_side.run, nullptr}, closure, main_side.closure_bytes};
  std::optional<Obstacle> obstacle;
  if (has_cube_side && (!core_state.on_core || core_state.kind == CoreKind::kCube))
    obstacle = AddCubeSideTo(kernel, body, main_side, side);
  UseWatchedBodies(body, side, kernel.signature);
  if (!core_state.on_core) return StartKernel(kernel, body, obstacle);
  // The CPU twin calls a kernel from every core, and has no launch left to refuse.
  if (obstacle)
    ExitWithError(fmt::format("{}: {}", kernel.name, obstacle->message), kUsageExitCode);
  RunKernelBody(kernel, body);
}

void AddSideTable(ExtraSides& side, const char* name, void** address, const void* image,
                  size_t bytes, Site site) {
  ContentsOf(side).tables.push_back({name, address, image, bytes, site});
}

bool ShareTable(ExtraSides& side, const char* name, const void* table, Site site) {
  for (const SideContents::Table& wanted : ContentsOf(side).tables) {
    if (wanted.name == name && IsSameLine(wanted.site, site))
      *wanted.address = const_cast<void*>(table);
  }
  return true;
}

bool PlaceSideTables(ExtraSides& side) {
  for (const SideContents::Table& table : ContentsOf(side).tables) {
    if (*table.address == nullptr)
      *table.address = PlaceInGlobalMemory(table.image, table.bytes, table.site);
  }
  return true;
}

}  // namespace ascsim
