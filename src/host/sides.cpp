// The entry points of ascsim/abi/sides.h. What they store changes only while an object loads.
#include "ascsim/abi/sides.h"

#include <fmt/core.h>

#include <cstring>
#include <map>
#include <string_view>
#include <vector>

#include "ascsim/abi/flows.h"
#include "host/launch.h"
#include "support/fatal.h"

namespace ascsim {

struct CubeContents {
  struct Body {
    BodyFunction run;
    size_t closure_bytes;
  };
  struct Table {
    std::string_view name;
    void** address;
    const void* image;
    size_t bytes;
    Site site;
  };

  std::multimap<std::string_view, Body> bodies;  // By signature.
  std::vector<Table> tables;
};

namespace {

CubeContents& ContentsOf(CubeSide& side) {
  if (side.contents == nullptr) side.contents = new CubeContents;
  return *side.contents;
}

std::optional<Obstacle> AddCubeSideTo(KernelBody& body, const CubeSide& side,
                                      const char* signature) {
  if (side.failure != nullptr) {
    return Obstacle{
        fmt::format("the kernel has cube cores, but its source does not compile for them: {}",
                    side.failure),
        "mend that error, or declare the kernel KERNEL_TYPE_AIV_ONLY if it needs no cube core"};
  }
  const size_t found = side.contents != nullptr ? side.contents->bodies.count(signature) : 0;
  if (found == 0) {
    return Obstacle{
        fmt::format("the source has no `{}' when it is compiled for the cube cores", signature),
        "define and launch the kernel outside any #if on __DAV_VEC__ or __DAV_CUBE__"};
  }
  if (found > 1) {
    return Obstacle{fmt::format("several kernels are spelled `{}'", signature),
                    "give the types in its template arguments distinct names"};
  }
  const CubeContents::Body& cube = side.contents->bodies.find(signature)->second;
  if (cube.closure_bytes != body.closure_bytes) {
    return Obstacle{
        fmt::format(
            "the kernel's arguments take {} bytes on the vector cores, and {} on the cube cores",
            body.closure_bytes, cube.closure_bytes),
        "define their types outside any #if on __DAV_VEC__ or __DAV_CUBE__"};
  }
  body.run[IndexOf(CoreKind::kCube)] = cube.run;
  return std::nullopt;
}

}  // namespace

void AddCubeBody(CubeSide& side, const char* signature, BodyFunction run, size_t closure_bytes) {
  ContentsOf(side).bodies.insert({signature, {run, closure_bytes}});
}

void RunWithCubeSide(const KernelInfo& kernel, KernelBody body, const CubeSide& side,
                     const char* signature) {
  if (core_state.on_core && core_state.kind == CoreKind::kVector)
    return RunKernelBody(kernel, body);
  const std::optional<Obstacle> obstacle = AddCubeSideTo(body, side, signature);
  if (!core_state.on_core) return StartKernel(kernel, body, obstacle);
  // The CPU twin calls a kernel from every core, and has no launch left to refuse.
  if (obstacle)
    ExitWithError(fmt::format("{}: {}", kernel.name, obstacle->message), kUsageExitCode);
  RunKernelBody(kernel, body);
}

void AddCubeTable(CubeSide& side, const char* name, void** address, const void* image, size_t bytes,
                  Site site) {
  ContentsOf(side).tables.push_back({name, address, image, bytes, site});
}

bool ShareTable(CubeSide& side, const char* name, const void* table, Site site) {
  for (const CubeContents::Table& wanted : ContentsOf(side).tables) {
    if (*wanted.address == nullptr && wanted.name == name && wanted.site.line == site.line &&
        std::strcmp(wanted.site.file, site.file) == 0) {
      *wanted.address = const_cast<void*>(table);
      return true;
    }
  }
  return false;
}

bool PlaceCubeTables(CubeSide& side) {
  for (const CubeContents::Table& table : ContentsOf(side).tables) {
    if (*table.address == nullptr)
      *table.address = PlaceInGlobalMemory(table.image, table.bytes, table.site);
  }
  return true;
}

}  // namespace ascsim
