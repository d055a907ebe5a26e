// A plain model of UB, against which a cross-lane call's results, footprint and flow of unwritten
// data are compared.
#pragma once

#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "support/simulator.h"

namespace ascsim::test::crosslane {

// Where the tests keep their operands, in bytes.
inline constexpr uint32_t kDst = 0, kSrc = 8192, kAux = 22528, kTmp = 26624, kArena = 30720;

template <typename T>
AscendC::LocalTensor<T> At(uint32_t offset) {
  return Ub<uint8_t>(0, kArena)[offset].ReinterpretCast<T>();
}

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}
  uint64_t Bits() { return engine_(); }
  uint32_t In(uint32_t low, uint32_t high) { return low + engine_() % (high - low + 1); }
  bool OneIn(uint32_t n) { return In(1, n) == 1; }

 private:
  std::mt19937_64 engine_;
};

// What an instruction does, stated byte by byte. Reads see UB as it was before the instruction.
class Model {
 public:
  explicit Model(std::vector<uint8_t> image) : before_(image), after_(std::move(image)) {}

  // The consumed elements at `sources` give one result. Beside a group that is all written, one
  // that is all unwritten is no error, and gives an unwritten result.
  struct Group {
    std::vector<uint32_t> sources;
    uint32_t result;
    uint32_t result_bytes;
  };
  std::vector<Group> groups;

  // A value that decides a result.
  template <typename T>
  T Consume(uint32_t at) {
    T value;
    std::memcpy(&value, &before_.at(at), sizeof(T));
    Touch(at, sizeof(T));
    std::fill_n(&consumed_.at(at), sizeof(T), 1);
    return value;
  }
  template <typename T>
  void Store(uint32_t at, T value) {
    std::memcpy(&after_.at(at), &value, sizeof(T));
    std::fill_n(&origin_.at(at), sizeof(T), kComputed);
  }
  void Move(uint32_t to, uint32_t from, uint32_t bytes);
  void Touch(uint32_t at, uint32_t bytes) { std::fill_n(&read_.at(at), bytes, 1); }
  void Scratch(uint32_t at, uint32_t bytes);
  // The call ends by making the scalar unit wait for it, so no race can show its footprint.
  void EndsWithWait() { ends_with_wait_ = true; }

  // Runs `call` in both modes, and expects the model's bytes and no findings.
  void ExpectResults(const std::function<void()>& call, const char* soc = "Ascend910B1",
                     std::initializer_list<bool> fast_modes = {false, true}) const;
  // Expects the same, and that the checker sees the model's footprint and data flow.
  void ExpectEverything(const std::function<void()>& call, Random& random,
                        const char* soc = "Ascend910B1") const;
  // Also expects the model's bytes from each SIMD target.
  void ExpectEverythingOnAllTargets(const std::function<void()>& call, Random& random) const;

 private:
  static constexpr int32_t kUntouched = -1, kComputed = -2, kSpoilt = -3;

  bool IsUniform(uint32_t at) const;
  void ExpectFootprint(const std::function<void()>& call, const char* soc) const;
  void ExpectFlow(const std::function<void()>& call, uint32_t hole, const char* soc) const;

  std::vector<uint8_t> before_;
  std::vector<uint8_t> after_;
  std::vector<uint8_t> read_ = std::vector<uint8_t>(kArena);
  std::vector<uint8_t> consumed_ = std::vector<uint8_t>(kArena);
  bool ends_with_wait_ = false;
  std::vector<int32_t> origin_ = std::vector<int32_t>(kArena, kUntouched);
};

std::vector<uint8_t> RandomImage(Random& random);

template <typename T>
void Put(std::vector<uint8_t>& image, uint32_t at, T value) {
  std::memcpy(&image.at(at), &value, sizeof(T));
}

// An image whose source holds numbers with many ties, and at times special values.
template <typename T>
std::vector<uint8_t> RandomNumbers(Random& random, bool with_nan = true) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float special[] = {0.0F,   -0.0F, 65504,     -65504,     6e-8F,
                           1e-40F, 3e38F, kInfinity, -kInfinity, NAN};
  const uint32_t rarity = random.OneIn(2) ? 100000 : random.OneIn(2) ? 200 : 3;
  const uint32_t levels = random.OneIn(2) ? 4 : 30000;
  const float shift = static_cast<float>(random.In(0, 2)) / 2;
  std::vector<uint8_t> image = RandomImage(random);
  for (uint32_t at = kSrc; at < kAux; at += sizeof(T)) {
    const float plain =
        97 * (static_cast<float>(random.In(0, levels)) / static_cast<float>(levels) - shift);
    Put(image, at, T(random.OneIn(rarity) ? special[random.In(0, with_nan ? 9 : 8)] : plain));
  }
  return image;
}

// One of the ways to say which lanes a strided call works on.
struct Mask {
  Mask(Random& random, uint32_t lanes, uint32_t max_repeats, bool may_count = true);

  uint32_t Repeats() const { return counts ? (length + per_repeat - 1) / per_repeat : repeats; }
  bool Active(uint32_t repeat, uint32_t lane) const {
    if (counts) return repeat * per_repeat + lane < length;
    return by_bits ? (bits[lane / 64] >> lane % 64 & 1) != 0 : lane < length;
  }
  void ForEachLane(const std::function<void(uint32_t repeat, uint32_t lane)>& visit) const;
  // The argument of a call that sets the mask itself.
  MaskArgument Argument() const;
  // Calls call(isSetMask, argument), with isSetMask as a type.
  template <typename Call>
  void Apply(Call call) const {
    const MaskArgument argument = Argument();
    if (!in_register) return call(std::true_type(), argument);
    SetRegister();
    call(std::false_type(), MaskArgument(AscendC::MASK_PLACEHOLDER));
  }
  void SetRegister() const;

  uint32_t per_repeat;
  uint32_t repeats;
  bool counts;
  bool by_bits;
  bool in_register;
  uint32_t length;
  uint64_t bits[2];
};

struct Strides {
  uint32_t block;
  uint32_t repeat;

  static Strides OfSource(Random& random) {
    return random.OneIn(2) ? Strides{1, 8} : Strides{random.In(0, 3), random.In(0, 20)};
  }
  // No two blocks fall on the same place.
  static Strides OfDestination(Random& random) {
    const uint32_t block = random.In(1, 2);
    return {block, 8 * block + random.In(0, 1) * 3};
  }
  uint32_t Offset(uint32_t at_repeat, uint32_t byte) const {
    return (at_repeat * repeat + byte / 32 * block) * 32 + byte % 32;
  }
};

void ForEachSeed(uint32_t seeds, const std::function<void(Random&)>& test);
// The rules that a kernel breaks.
std::vector<std::string> RulesOf(const std::function<void()>& kernel,
                                 const Settings& settings = {});

}  // namespace ascsim::test::crosslane
