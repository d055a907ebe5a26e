#include <fmt/core.h>

#include <map>

#include "timing/advice/buffers.h"
#include "timing/advice/products.h"
#include "timing/advice/trials.h"

namespace ascsim::timing {
namespace {

using Joined = ForBothFactors<uint32_t>;

uint32_t LineOfLoads(const Subject& subject) {
  return subject
      .Blame([](const Action& action, const ActionTimes& times) {
        return action.core == CoreKind::kCube && action.unit == Unit::kLoad ? times.busy : 0;
      })
      .line;
}

// For each number of tiles that fit L0 as one, most first, the shape that loads the fewest bytes.
std::map<uint32_t, Joined, std::greater<>> ListShapes(const RecordedLaunch& launch,
                                                      const Action& product) {
  const BufferMap buffers(launch);
  const auto times_they_fit = [&](Memory memory) {
    return launch.chip->BytesOf(memory) / std::max<uint64_t>(buffers.BytesIn(memory), 1);
  };
  const uint64_t most_rows = times_they_fit(Memory::kL0A);
  const uint64_t most_columns = times_they_fit(Memory::kL0B);
  const uint64_t most =
      launch.chip->BytesOf(Memory::kL0C) / (sizeof(float) * product.rows * product.columns);
  const auto edges = [&](Joined joined) {
    return product.rows * joined[0] + product.columns * joined[1];
  };
  std::map<uint32_t, Joined, std::greater<>> shapes;
  for (uint32_t rows = 1; rows <= most_rows; rows *= 2) {
    for (uint32_t columns = 1; columns <= most_columns && rows * columns <= most; columns *= 2) {
      Joined& best = shapes.try_emplace(rows * columns, Joined{rows, columns}).first->second;
      if (edges({rows, columns}) < edges(best)) best = {rows, columns};
    }
  }
  shapes.erase(1);
  return shapes;
}

bool CubeIsSaturated(const Subject& subject) {
  return !subject.Gains(subject.outcome.MeanBusy(Unit::kCube));
}

}  // namespace

std::optional<Advice> TryLargerBaseTiles(const Subject& subject) {
  const Products products(subject.launch);
  const Action* product = products.typical();
  if (product == nullptr || CubeIsSaturated(subject)) return std::nullopt;
  // Halving keeps loads that take several steps at once aligned, and even along K.
  const char* shallower = product->in_matmul ? "; L1 then holds fewer steps along K, so halve "
                                               "stepKa, stepKb and their depths until they fit"
                                             : "; L1 then holds fewer steps along K";
  std::optional<Advice> best;
  for (const auto& [area, joined] : ListShapes(subject.launch, *product)) {
    const std::optional<RecordedLaunch> changed =
        products.Regroup(joined, subject.launch.cube_cores);
    if (!changed) continue;
    // Tiles that are too large leave cores without work.
    const double cycles = subject.Price(*changed);
    if (best && cycles > best->cycles) break;
    best = {"small-base-tiles",
            fmt::format("base tiles of {} x {} load A and B more often than they need to",
                        product->rows, product->columns),
            fmt::format("make them {} x {}{}, and deal them evenly to {} blocks{}",
                        product->rows * joined[0], product->columns * joined[1],
                        product->in_matmul ? ", as baseM and baseN in SetFixSplit" : "",
                        changed->blocks, products.KeepsDepth(joined) ? "" : shallower),
            product->line, cycles};
  }
  return best;
}

std::optional<Advice> TryLongerSteps(const Subject& subject) {
  const RecordedLaunch& launch = subject.launch;
  if (launch.cube_cores == 0 || CubeIsSaturated(subject)) return std::nullopt;
  const Products products(launch);
  const Action* product = products.typical();
  if (product == nullptr) return std::nullopt;
  const BufferMap buffers(launch);
  const auto fits = [&](uint32_t factor) {
    const auto has_room = [&](Memory memory) {
      return buffers.BytesIn(memory) * factor <= launch.chip->BytesOf(memory);
    };
    return has_room(Memory::kL1) && has_room(Memory::kL0A) && has_room(Memory::kL0B);
  };
  const uint64_t depth = product->elements / 2 / product->rows / product->columns;
  std::optional<Advice> best;
  for (uint32_t factor = 2; fits(factor); factor *= 2) {
    const std::optional<RecordedLaunch> changed = products.Deepen(factor);
    if (!changed) break;
    const double cycles = subject.Price(*changed);
    if (best && cycles * kWorthwhile > best->cycles) continue;
    best = {"small-base-k",
            fmt::format("each step of {} along K pays for its calls and for latency", depth),
            fmt::format("make the steps {} long{}", depth * factor,
                        product->in_matmul ? ", as baseK in SetFixSplit" : ""),
            product->line, cycles};
  }
  return best;
}

std::optional<Advice> TryReuseInL1(const Subject& subject) {
  const Products products(subject.launch);
  if (products.typical() == nullptr || CubeIsSaturated(subject)) return std::nullopt;
  std::optional<Advice> best;
  for (const Factor factor : {Factor::kA, Factor::kB}) {
    const std::optional<Products::Keeping> keeping = products.KeepInL1(factor);
    if (!keeping) continue;
    const double cycles = subject.Price(keeping->launch);
    if (best && cycles >= best->cycles) continue;
    const bool is_a = factor == Factor::kA;
    best = {
        "l1-reuse",
        fmt::format("the same parts of {} are loaded into L1 again and again", is_a ? 'A' : 'B'),
        fmt::format("keep {} KiB of {} in L1 for all the base tiles that need them{}",
                    (keeping->bytes + 1023) / 1024, is_a ? 'A' : 'B',
                    !products.typical()->in_matmul ? ""
                    : is_a ? ", with a stepKa that covers K, and stepM as needed"
                           : ", with a stepKb that covers K, and stepN as needed"),
        keeping->line, cycles};
  }
  return best;
}

std::optional<Advice> TryMoreCubeCores(const Subject& subject) {
  const uint32_t available = subject.launch.chip->cube_cores;
  const uint32_t used = subject.launch.cube_cores;
  if (used == 0) return std::nullopt;
  const Products products(subject.launch);
  const std::optional<RecordedLaunch> changed = products.Regroup({1, 1}, available);
  if (!changed) return std::nullopt;
  const std::string fix = fmt::format("deal the base tiles evenly to {} blocks", changed->blocks);
  if (changed->blocks > used) {
    return Advice{"idle-cores",
                  fmt::format("{} of {} cube cores are idle", available - used, available), fix,
                  LineOfLoads(subject), subject.Price(*changed)};
  }
  double longest = 0;
  for (const CoreTimes& core : subject.outcome.cores)
    longest = std::max(longest, core.busy[IndexOf(Unit::kCube)]);
  const double ratio = longest / subject.outcome.MeanBusy(Unit::kCube);
  if (ratio < kWorthwhile) return std::nullopt;
  return Advice{"unbalanced-cores",
                fmt::format("the busiest cube core has {:.2f} times the average work", ratio), fix,
                LineOfLoads(subject), subject.Price(*changed)};
}

}  // namespace ascsim::timing
