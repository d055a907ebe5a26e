#include "exec/crosslane_model.h"

#include <map>

#include "exec/simd/lane_kernels.h"

namespace ascsim::test::crosslane {
namespace {

using AscendC::DataCopy;
using AscendC::PipeBarrier;

constexpr uint32_t kStride = 32;

// Fills UB from `image`, except for the block at `hole`.
void Load(const Array<uint8_t>& image, uint32_t hole = kArena) {
  DataCopy(At<uint8_t>(0), image.Tensor(), hole);
  if (hole < kArena)
    DataCopy(At<uint8_t>(hole + 32), image.Tensor()[hole + 32], kArena - hole - 32);
  PipeBarrier<PIPE_ALL>();
}

// Probes are told apart by the line that they claim to be on.
enum Probe { kMustPass = 1000000, kMustFail };

Site SiteOf(bool must_fail) { return {"probe", must_fail ? kMustFail : kMustPass}; }

// Runs a kernel whose many reports are expected, and so not shown.
std::map<int, uint64_t> CountByProbe(Simulator& simulator, Rule rule,
                                     const std::function<void()>& kernel) {
  ::testing::internal::CaptureStderr();
  simulator.Run(1, kernel);
  ::testing::internal::GetCapturedStderr();
  std::map<int, uint64_t> counts;
  for (const Finding& finding : simulator.TakeFindings()) {
    int line = 0;
    for (const Place& place : finding.places) line = std::max(line, place.line);
    if (finding.rule == rule) counts[line < kMustPass ? 0 : line] += finding.count;
  }
  return counts;
}

}  // namespace

void Model::Move(uint32_t to, uint32_t from, uint32_t bytes) {
  Touch(from, bytes);
  for (uint32_t i = 0; i < bytes; ++i) {
    after_.at(to + i) = before_.at(from + i);
    origin_.at(to + i) = static_cast<int32_t>(from + i);
  }
}

void Model::Scratch(uint32_t at, uint32_t bytes) {
  std::fill_n(&after_.at(at), bytes, 0xFF);
  std::fill_n(&origin_.at(at), bytes, kSpoilt);
}

void Model::ExpectResults(const std::function<void()>& call, const char* soc,
                          std::initializer_list<bool> fast_modes) const {
  for (const bool fast : fast_modes) {
    // Spoilt scratch is copied back with the rest.
    Simulator simulator({fast, 1, soc, true, true, "uninitialized-read=off"});
    const Array<uint8_t> input(before_);
    const Array<uint8_t> output(kArena);
    ASSERT_EQ(simulator.Run(1,
                            [&] {
                              Load(input);
                              call();
                              AscendC::SetMaskNorm();
                              PipeBarrier<PIPE_ALL>();
                              DataCopy(output.Tensor(), At<uint8_t>(0), kArena);
                            }),
              ACL_SUCCESS);
    ASSERT_THAT(simulator.TakeRules(), ::testing::IsEmpty());
    const std::vector<uint8_t> actual = output.Download();
    if (actual == after_) continue;
    const auto [got, wanted] = std::mismatch(actual.begin(), actual.end(), after_.begin());
    FAIL() << "byte " << got - actual.begin() << " is " << +*got << ", not " << +*wanted
           << (fast ? " in fast mode" : "");
  }
}

bool Model::IsUniform(uint32_t at) const {
  const uint32_t first = at == 0 ? 0 : at - 1;
  const uint32_t steps = std::min(at + kStride, kArena - 1) - first;
  return std::memcmp(&read_[first], &read_[first + 1], steps) == 0 &&
         std::memcmp(&origin_[first], &origin_[first + 1], steps * sizeof(int32_t)) == 0;
}

// With nothing to order them, a scalar access races with the call exactly where the call has been.
void Model::ExpectFootprint(const std::function<void()>& call, const char* soc) const {
  Simulator simulator({false, 1, soc, false});
  const Array<uint8_t> input(before_);
  uint64_t races = 0;
  uint32_t step = 1;
  auto counts = CountByProbe(simulator, Rule::kPipeRace, [&] {
    Load(input);
    call();
    const AscendC::LocalTensor<uint8_t> ub = At<uint8_t>(0);
    for (uint32_t at = 0; at < kArena; at += step) {
      const bool written = origin_[at] != kUntouched;
      // Byte by byte near each edge, and in strides between edges.
      step = at % kStride == 0 && IsUniform(at) ? kStride : 1;
      ub.GetValue(at, SiteOf(written));
      if (!written) ub.SetValue(at, 0, SiteOf(read_[at] != 0));
      races += written || read_[at] != 0 ? 1 : 0;
    }
  });
  EXPECT_EQ(counts[kMustPass], 0U) << "the footprint is too large";
  EXPECT_EQ(counts[kMustFail], races) << "the footprint is too small";
}

void Model::ExpectFlow(const std::function<void()>& call, uint32_t hole, const char* soc) const {
  Simulator simulator({false, 1, soc});
  const Array<uint8_t> input(before_);
  bool some_written = false;
  bool mixed = false;
  std::vector<bool> from_hole(kArena);
  for (const Group& group : groups) {
    const auto count = static_cast<size_t>(std::count_if(
        group.sources.begin(), group.sources.end(), [&](uint32_t at) { return at - hole < 32; }));
    some_written = some_written || count == 0;
    mixed = mixed || (count != 0 && count != group.sources.size());
    std::fill_n(from_hole.begin() + group.result, group.result_bytes, count != 0);
  }
  const bool consumed =
      std::count(&consumed_[hole], &consumed_[hole + 32], 1) != 0 && (mixed || !some_written);
  uint64_t unwritten = 0;
  auto counts = CountByProbe(simulator, Rule::kUninitializedRead, [&] {
    Load(input, hole);
    call();
    const AscendC::LocalTensor<uint8_t> ub = At<uint8_t>(0);
    for (uint32_t at = 0; at < kArena && !consumed; ++at) {
      if (origin_[at] == kUntouched) continue;
      const bool carries =
          from_hole[at] || origin_[at] == kSpoilt || static_cast<uint32_t>(origin_[at]) - hole < 32;
      ub.GetValue(at, SiteOf(carries));
      unwritten += carries ? 1 : 0;
    }
  });
  EXPECT_EQ(counts[0] != 0, consumed) << "unwritten block at " << hole;
  EXPECT_EQ(counts[kMustPass], 0U) << "unwritten block at " << hole;
  EXPECT_EQ(counts[kMustFail], unwritten) << "unwritten block at " << hole;
}

void Model::ExpectEverything(const std::function<void()>& call, Random& random,
                             const char* soc) const {
  ExpectResults(call, soc);
  if (random.OneIn(2) && !ends_with_wait_) return ExpectFootprint(call, soc);
  uint32_t end = kAux;
  while (end > kSrc && read_[end - 1] == 0) end -= 1;
  ExpectFlow(call, random.In(kSrc, end) / 32 * 32, soc);
}

void Model::ExpectEverythingOnAllTargets(const std::function<void()>& call, Random& random) const {
  for (const int64_t target : SimdTargets()) {
    SCOPED_TRACE(SimdTargetName(target));
    UseSimdTarget(target);
    ExpectResults(call, "Ascend910B1", {true});
  }
  UseSimdTarget(0);
  ExpectEverything(call, random);
}

std::vector<uint8_t> RandomImage(Random& random) {
  std::vector<uint8_t> image(kArena);
  for (uint32_t at = 0; at < kArena; at += sizeof(uint64_t)) Put(image, at, random.Bits());
  return image;
}

Mask::Mask(Random& random, uint32_t lanes, uint32_t max_repeats, bool may_count)
    : per_repeat(lanes),
      repeats(random.In(1, max_repeats)),
      counts(may_count && random.OneIn(4)),
      by_bits(!counts && random.OneIn(2)),
      in_register(random.OneIn(3)),
      length(counts            ? random.In(1, max_repeats * lanes)
             : random.OneIn(3) ? lanes
                               : random.In(1, lanes)),
      bits{random.Bits() | 1, lanes > 64 ? random.Bits() : 0} {
  // Leaves whole blocks idle.
  if (random.OneIn(2)) bits[0] &= 0xFFFF00FF000000FF;
}

void Mask::ForEachLane(const std::function<void(uint32_t, uint32_t)>& visit) const {
  for (uint32_t i = 0; i < Repeats() * per_repeat; ++i) {
    if (Active(i / per_repeat, i % per_repeat)) visit(i / per_repeat, i % per_repeat);
  }
}

MaskArgument Mask::Argument() const {
  if (counts) AscendC::SetMaskCount();
  uint64_t words[2] = {bits[0], bits[1]};
  return by_bits ? MaskArgument(words) : MaskArgument(length);
}

void Mask::SetRegister() const {
  if (by_bits) return AscendC::SetVectorMask<half>(bits[1], bits[0]);
  if (counts) return AscendC::SetVectorMask<half>(0, length);
  AscendC::SetVectorMask<half>(static_cast<int32_t>(length));
}

void ForEachSeed(uint32_t seeds, const std::function<void(Random&)>& test) {
  for (uint32_t seed = 0; seed < seeds && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    test(random);
  }
}

std::vector<std::string> RulesOf(const std::function<void()>& kernel, const Settings& settings) {
  Simulator simulator(settings);
  simulator.Run(1, [&] {
    AscendC::Duplicate(At<uint32_t>(0), 0U, kArena / 4);
    kernel();
    AscendC::SetMaskNorm();
  });
  return simulator.TakeRules();
}

}  // namespace ascsim::test::crosslane
