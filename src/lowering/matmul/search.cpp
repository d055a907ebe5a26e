// The search for a tiling: the split between cores and the base tile with the lowest rough cost.
#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "ascsim/abi/matmul_search.h"

namespace ascsim::matmul {
namespace {

constexpr int64_t kLargestBase = 256;
constexpr int64_t kMostStepsAlongK = 8;
constexpr int64_t kRoomForBiasAndScales = 4096;

int64_t Pieces(int64_t whole, int64_t piece) { return (whole + piece - 1) / piece; }
int64_t Rounded(int64_t value, int64_t unit) { return Pieces(value, unit) * unit; }

bool InRange(int64_t value, int32_t least, int32_t most) {
  return value >= least && (most <= 0 || value <= most);
}

// One way to cut a dimension.
struct Cut {
  int64_t cores;
  int64_t share;
  int64_t base;
  bool even;  // It leaves no tail.
};

std::vector<int64_t> SharesOf(const Dimension& dimension, int64_t most_cores, int64_t unit) {
  if (dimension.share > 0) return {dimension.share};
  if (dimension.base > 0) unit = dimension.base;
  if (dimension.share_unit > 0) unit = dimension.share_unit;
  std::vector<int64_t> shares;
  for (int64_t cores = 1; cores <= most_cores; ++cores) {
    int64_t share =
        std::min<int64_t>(Rounded(Pieces(dimension.whole, cores), unit), dimension.whole);
    if (dimension.most_share > 0) share = std::min<int64_t>(share, dimension.most_share);
    if (share >= std::min(dimension.least_share, dimension.whole) &&
        (shares.empty() || shares.back() != share))
      shares.push_back(share);
  }
  return shares;
}

std::vector<Cut> CutsOf(const Dimension& dimension, int64_t most_cores, int64_t unit) {
  std::vector<Cut> cuts;
  for (const int64_t share : SharesOf(dimension, most_cores, unit)) {
    const auto add = [&](int64_t base) {
      cuts.push_back({Pieces(dimension.whole, share), share, base,
                      dimension.whole % share == 0 && (share % base == 0 || share < base)});
    };
    if (dimension.base > 0) {
      add(dimension.base);
      continue;
    }
    const int64_t largest = std::max<int64_t>(std::min(kLargestBase, Rounded(share, unit)),
                                              Rounded(std::max(dimension.least_base, 0), unit));
    for (int64_t base = unit; base <= largest; base += unit) {
      if (InRange(base, dimension.least_base, dimension.most_base)) add(base);
    }
  }
  return cuts;
}

class Search {
 public:
  Search(const Problem& problem, bool biased)
      : problem_(problem), biased_(biased), unit_(std::max(16, 256 / problem.input_bits)) {}

  // Fills in all that depends on the cuts. False if their tiles do not fit.
  bool Complete(const Cut& m, const Cut& n, int64_t k, TCubeTiling& tiling) const {
    const int64_t sums = m.base * n.base * 4;
    // A kernel mostly keeps a result, what it makes of that, and some scratch.
    const bool chosen = problem_.m.base <= 0 || problem_.n.base <= 0;
    const int64_t in_ub = m.base * n.base * problem_.result_bits / 8 * (chosen ? 3 : 1);
    if (sums > problem_.l0c || (biased_ && n.base * 4 > problem_.bias_table) ||
        (problem_.result_in_ub && in_ub > problem_.ub))
      return false;
    const int64_t base_k = BaseK(m.base, n.base, k);
    const int64_t a = Bytes(m.base * base_k);
    const int64_t b = Bytes(n.base * base_k);
    const int64_t step_bytes = (problem_.a_in_l1 ? 0 : a) + (problem_.b_in_l1 ? 0 : b);
    const int64_t tiles = (problem_.l1 - kRoomForBiasAndScales) / std::max<int64_t>(step_bytes, 1);
    if (a > problem_.l0a || b > problem_.l0b || tiles < 1) return false;
    const int64_t step =
        std::clamp<int64_t>(tiles / 2, 1, std::min(kMostStepsAlongK, Pieces(k, base_k)));
    const auto twice_if = [](bool fits) { return fits ? 2 : 1; };
    const auto set = [](int32_t& field, int64_t value) { field = static_cast<int32_t>(value); };
    set(tiling.singleCoreM, m.share);
    set(tiling.singleCoreN, n.share);
    set(tiling.singleCoreK, k);
    set(tiling.baseM, m.base);
    set(tiling.baseN, n.base);
    set(tiling.baseK, base_k);
    set(tiling.stepKa, step);
    tiling.stepKb = tiling.stepKa;
    tiling.stepM = tiling.stepN = 1;
    tiling.depthA1 = tiling.depthB1 = tiling.stepKa * twice_if(tiles >= 2);
    tiling.dbL0A = twice_if(2 * a <= problem_.l0a);
    tiling.dbL0B = twice_if(2 * b <= problem_.l0b);
    tiling.dbL0C = twice_if(2 * sums <= problem_.l0c);
    set(tiling.shareL1Size, step_bytes * tiling.depthA1 + (biased_ ? n.base * 4 : 0));
    set(tiling.shareL0CSize, sums * tiling.dbL0C);
    return true;
  }

  // One core's cycles, roughly: 4096 products of half or 32 bytes a cycle, with nothing overlapped.
  // An uneven cut counts a quarter more, since many kernels handle no tails.
  double Cost(const Cut& m, const Cut& n, int64_t k) const {
    const auto real = [](int64_t value) { return static_cast<double>(value); };
    const double rows = real(Rounded(m.share, 16));
    const double columns = real(Rounded(n.share, 16));
    const double depth = real(Bytes(Rounded(k, unit_)));
    // An operand that is one tile across stays in L1 while the other passes, if all of K fits.
    const bool k_fits = 2 * Bytes(k * (m.base + n.base)) <= problem_.l1;
    const auto passes = [&](const Cut& own, const Cut& other) {
      return real(k_fits && own.share <= own.base ? 1 : Pieces(other.share, other.base));
    };
    const double loaded = rows * passes(m, n) + columns * passes(n, m);
    return (rows * columns * depth / 8192 + (loaded * depth + rows * columns * 4) / 32) *
           (m.even ? 1 : 1.25) * (n.even ? 1 : 1.25);
  }

  int64_t unit() const { return unit_; }
  int64_t k_unit() const { return problem_.sparse ? 2 * unit_ : unit_; }

 private:
  int64_t Bytes(int64_t elements) const { return elements * problem_.input_bits / 8; }

  // The largest that fits L0A and L0B twice, and if possible divides K.
  int64_t BaseK(int64_t base_m, int64_t base_n, int64_t k) const {
    const Dimension& rules = problem_.k;
    if (rules.base > 0) return rules.base;
    int64_t most = std::min(problem_.l0a / 2 / Bytes(base_m), problem_.l0b / 2 / Bytes(base_n));
    most = std::min(
        {most, Rounded(k, k_unit()), rules.most_base > 0 ? rules.most_base : 2 * kLargestBase});
    most = std::max(most / k_unit() * k_unit(), Rounded(std::max(rules.least_base, 1), k_unit()));
    for (int64_t base = most; 2 * base >= most && base >= rules.least_base; base -= k_unit()) {
      if (k % base == 0) return base;
    }
    return most;
  }

  const Problem& problem_;
  bool biased_;
  int64_t unit_;  // Of a side along which 32-byte rows may run.
};

// The shape to compute and the original shape each stand in for the other.
bool Resolve(Dimension& dimension, int32_t& original) {
  if (dimension.whole == -1) dimension.whole = original;
  if (original <= 0) original = dimension.whole;
  return dimension.whole > 0;
}

}  // namespace

bool SearchTiling(const Problem& asked, TCubeTiling& tiling) {
  Problem problem = asked;
  if (!Resolve(problem.m, tiling.M) || !Resolve(problem.n, tiling.N) ||
      !Resolve(problem.k, tiling.Ka))
    return false;
  if (tiling.Kb <= 0) tiling.Kb = tiling.Ka;
  const Search search(problem, tiling.isBias != 0);
  const int64_t most = std::min(problem.cores, 1024);
  // An operand that the kernel has put into L1 is taken whole.
  const std::vector<Cut> columns = CutsOf(problem.n, problem.b_in_l1 ? 1 : most, search.unit());
  // Shares that the caller limits may outnumber the cores, which then take several each.
  const auto limited = [](const Dimension& each) { return each.share > 0 || each.most_share > 0; };
  const bool may_queue = limited(problem.m) || limited(problem.n);
  std::optional<std::tuple<double, int64_t, int64_t, int64_t>> best;
  for (const int64_t k : SharesOf(problem.k, problem.splits_k ? most : 1, search.k_unit())) {
    if (problem.k.whole % k != 0 && !limited(problem.k)) continue;
    for (const Cut& m : CutsOf(problem.m, problem.a_in_l1 ? 1 : most, search.unit())) {
      for (const Cut& n : columns) {
        const int64_t shares =
            m.cores * n.cores * (problem.splits_k ? Pieces(problem.k.whole, k) : 1);
        if (shares > most && !may_queue) continue;
        // Among equals, fewer cores win, then wider shares, whose rows stay together in GM, and
        // then larger base tiles, which take fewer instructions.
        const std::tuple rank{search.Cost(m, n, k) * static_cast<double>(Pieces(shares, most)),
                              shares, n.cores, -m.base * n.base};
        if ((best && rank >= *best) || !search.Complete(m, n, k, tiling)) continue;
        best = rank;
        tiling.usedCoreNum = static_cast<int32_t>(std::min(shares, most));
      }
    }
  }
  tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
  return best.has_value();
}

}  // namespace ascsim::matmul
