#include <algorithm>
#include <tuple>

#include "exec/crosslane_model.h"

namespace ascsim::test::crosslane {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

#define ASCSIM_TEST_TYPES(Name, Narrow, Wide)                                    \
  TEST(Moves, Name) {                                                            \
    ForEachSeed(14, [](Random& random) {                                         \
      random.OneIn(2) ? Check##Name<Narrow>(random) : Check##Name<Wide>(random); \
    });                                                                          \
  }

template <typename T>
void CheckBrcb(Random& random) {
  const Strides strides = Strides::OfDestination(random);
  const uint32_t repeats = random.In(0, 8);
  Model model(RandomImage(random));
  for (uint32_t byte = 0; byte < repeats * 256; byte += sizeof(T)) {
    model.Move(kDst + strides.Offset(byte / 256, byte % 256), kSrc + byte / 32 * sizeof(T),
               sizeof(T));
  }
  model.ExpectEverything(
      [&] {
        Brcb(At<T>(kDst), At<T>(kSrc), repeats, BrcbRepeatParams(strides.block, strides.repeat));
      },
      random);
}
ASCSIM_TEST_TYPES(Brcb, bfloat16_t, float)

template <typename T>
void CheckCopy(Random& random) {
  Mask mask(random, 256 / sizeof(T), 4);
  Strides dst = Strides::OfDestination(random);
  const Strides src = Strides::OfSource(random);
  if (mask.counts) dst.repeat *= 3, mask.length = random.In(1, 3 * mask.per_repeat);
  Model model(RandomImage(random));
  for (uint32_t repeat = 0; repeat < mask.repeats; ++repeat) {
    for (uint32_t lane = 0; lane < (mask.counts ? mask.length : mask.per_repeat); ++lane) {
      if (!mask.counts && !mask.Active(repeat, lane)) continue;
      model.Move(kDst + dst.Offset(repeat, lane * sizeof(T)),
                 kSrc + src.Offset(repeat, lane * sizeof(T)), sizeof(T));
    }
  }
  model.ExpectEverything(
      [&] {
        mask.Apply([&](auto sets, MaskArgument lanes) {
          Copy<T, sets>(At<T>(kDst), At<T>(kSrc), lanes, mask.repeats,
                        CopyRepeatParams(dst.block, src.block, dst.repeat, src.repeat));
        });
      },
      random);
}
ASCSIM_TEST_TYPES(Copy, half, int32_t)

template <typename T>
void CheckCreateVecIndex(Random& random) {
  const Mask mask(random, 256 / sizeof(T), 8);
  const Strides dst = Strides::OfDestination(random);
  const T first(std::is_integral_v<T> ? 32700.0 : random.In(0, 8000) / 4.0);
  Model model(RandomImage(random));
  mask.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
    model.Store(kDst + dst.Offset(repeat, lane * sizeof(T)),
                T(Wide(first) + repeat * mask.per_repeat + lane));
  });
  model.ExpectEverything(
      [&] {
        CreateVecIndex(At<T>(kDst), first, mask.Argument(), mask.repeats, dst.block, dst.repeat);
      },
      random);
}
ASCSIM_TEST_TYPES(CreateVecIndex, half, int32_t)
TEST(Moves, CreateVecIndexWraps) { ForEachSeed(4, CheckCreateVecIndex<int16_t>); }

template <typename T>
void ExpectIndices(T first, bool saturate, double largest) {
  constexpr uint32_t kCount = 2060 * 2 / sizeof(T);
  Model model((std::vector<uint8_t>(kArena)));
  for (uint32_t i = 0; i < kCount; ++i) {
    const double exact = std::min(static_cast<double>(first) + i, saturate ? largest : INFINITY);
    if constexpr (std::is_integral_v<T>) {
      model.Store(kDst + i * sizeof(T), static_cast<T>(static_cast<int64_t>(exact)));
    } else {
      model.Store(kDst + i * sizeof(T), T(exact));
    }
  }
  model.ExpectResults([&] {
    CoreRegisters().saturate = saturate;
    CreateVecIndex(At<T>(kDst), first, kCount);
  });
}

TEST(Moves, CreateVecIndexWithACountRoundsOnceAndSaturates) {
  for (const bool saturate : {false, true}) {
    for (const double first : {-7.25, 0x1p-24, 65000.0})
      ExpectIndices(half(first), saturate, 65504);
    for (const float first : {-0.1F, 16777000.0F}) ExpectIndices(first, saturate, INFINITY);
    for (const int16_t first : {-900, 32000}) ExpectIndices(first, saturate, INT16_MAX);
    for (const int32_t first : {-900, INT32_MAX - 9}) ExpectIndices(first, saturate, INT32_MAX);
  }
}

// An image whose kAux holds offsets that are multiples of `unit`.
std::vector<uint8_t> RandomOffsets(std::vector<uint8_t> image, Random& random, uint32_t unit) {
  for (uint32_t at = kAux; at < kTmp; at += 4) Put(image, at, random.In(0, 2048 / unit) * unit);
  return image;
}

template <typename T>
void CheckGather(Random& random) {
  const Mask mask(random, 256 / sizeof(T), 6);
  const bool by_count = mask.counts && random.OneIn(2);
  const Strides dst{1, by_count ? 8 : random.In(8, 12)};
  const uint32_t base = random.In(0, 9) * sizeof(T);
  Model model(RandomOffsets(RandomImage(random), random, sizeof(T)));
  mask.ForEachLane([&](uint32_t repeat, uint32_t lane) {
    const auto offset = model.Consume<uint32_t>(kAux + (repeat * mask.per_repeat + lane) * 4);
    model.Move(kDst + dst.Offset(repeat, lane * sizeof(T)), kSrc + base + offset, sizeof(T));
  });
  model.ExpectEverythingOnAllTargets(
      [&] {
        if (by_count)
          return Gather(At<T>(kDst), At<T>(kSrc), At<uint32_t>(kAux), base, mask.length);
        Gather(At<T>(kDst), At<T>(kSrc), At<uint32_t>(kAux), base, mask.Argument(), mask.repeats,
               dst.repeat);
      },
      random);
}
ASCSIM_TEST_TYPES(Gather, half, float)

template <typename T>
void CheckGatherb(Random& random) {
  const Strides dst = Strides::OfDestination(random);
  const uint32_t repeats = random.In(1, 8);
  Model model(RandomOffsets(RandomImage(random), random, 32));
  for (uint32_t block = 0; block < repeats * 8; ++block) {
    model.Move(kDst + dst.Offset(block / 8, block % 8 * 32),
               kSrc + model.Consume<uint32_t>(kAux + block * 4), 32);
  }
  model.ExpectEverything(
      [&] {
        Gatherb(At<T>(kDst), At<T>(kSrc), At<uint32_t>(kAux), repeats,
                GatherRepeatParams(dst.block, dst.repeat));
      },
      random);
}
ASCSIM_TEST_TYPES(Gatherb, uint16_t, uint32_t)

template <typename T>
void CheckGatherMask(Random& random) {
  const bool counts = random.OneIn(2);
  const uint32_t length = counts ? random.In(1, 300) : 256 / sizeof(T);
  const uint32_t fixed = random.OneIn(2) ? 0 : random.In(1, 7);
  const Strides src = Strides::OfSource(random);
  const GatherMaskParams params(src.block, random.In(1, 5), src.repeat, random.In(0, 2));
  const uint32_t dst = random.OneIn(4) && src.repeat == 8 && !counts ? kSrc : kDst;
  Model model(RandomImage(random));
  uint64_t expected = 0;
  for (uint32_t i = 0; i < params.repeatTimes * length; ++i) {
    const uint32_t repeat = i / length, lane = i % length;
    bool keeps = fixed == 7 || (fixed < 3 ? lane % 2 == fixed - 1 : lane % 4 == fixed - 3);
    if (fixed == 0) {
      keeps = model.Consume<uint8_t>(kAux + repeat * params.src1RepeatStride * 32 + lane / 8) >>
                  lane % 8 &
              1;
    }
    if (keeps)
      model.Move(dst + expected++ * sizeof(T), kSrc + src.Offset(repeat, lane * sizeof(T)),
                 sizeof(T));
  }
  model.ExpectEverythingOnAllTargets(
      [&] {
        uint64_t kept = 0;
        const auto gather = [&](auto pattern) {
          GatherMask(At<T>(dst), At<T>(kSrc), pattern, counts, counts ? length : 0, params, kept);
        };
        fixed == 0 ? gather(At<T>(kAux)) : gather(fixed);
        EXPECT_EQ(kept, expected);
      },
      random);
}
ASCSIM_TEST_TYPES(GatherMask, uint16_t, uint32_t)

TEST(Moves, BilinearInterpolation) {
  ForEachSeed(12, [](Random& random) {
    const Mask mask(random, 128, 2, false);
    const Strides dst = Strides::OfDestination(random);
    const uint32_t terms = random.In(1, 3);
    const bool per_block = random.OneIn(2);
    constexpr uint32_t kWeights = kSrc + 4096;
    std::vector<uint8_t> image = RandomOffsets(RandomImage(random), random, 32);
    for (uint32_t at = kSrc; at < kAux; at += 2) Put(image, at, half(random.In(0, 999) / 37.0 - 9));
    Model model(image);
    const uint32_t blocks = mask.repeats * terms * 8;
    model.Scratch(kTmp, (blocks + (per_block ? blocks : (blocks / 8 + 7) / 8 * 8)) * 32);
    mask.ForEachLane([&](uint32_t repeat, uint32_t lane) {
      float sum = -0.0F;
      for (uint32_t step = repeat * terms; step < (repeat + 1) * terms; ++step) {
        const uint32_t block = step * 8 + lane / 16;
        const float value =
            model.Consume<half>(kSrc + model.Consume<uint32_t>(kAux + block * 4) + lane % 16 * 2);
        const float weight = model.Consume<half>(kWeights + (per_block ? block : step) * 2);
        sum = half(sum + static_cast<float>(half(value * weight)));
      }
      model.Store(kDst + dst.Offset(repeat, lane * 2), half(sum));
    });
    model.ExpectResults([&] {
      BilinearInterpolation(At<half>(kDst), At<half>(kSrc), At<uint32_t>(kAux), At<half>(kWeights),
                            mask.Argument(), terms, per_block, dst.block, dst.repeat * 16,
                            mask.repeats, At<uint8_t>(kTmp));
    });
  });
}

TEST(Moves, TransposeOfOneSquare) {
  ForEachSeed(8, [](Random& random) {
    const uint32_t dst = random.OneIn(2) ? kSrc : kDst;
    Model model(RandomImage(random));
    for (uint32_t i = 0; i < 256; ++i)
      model.Move(dst + i * 2, kSrc + (i % 16 * 16 + i / 16) * 2, 2);
    model.ExpectEverything([&] { Transpose(At<half>(dst), At<half>(kSrc)); }, random);
    model.ExpectResults([&] {
      Transpose(At<uint16_t>(dst), At<uint16_t>(kSrc), {},
                {0, 0, 16, 16, TransposeType::TRANSPOSE_ND2ND_B16});
    });
  });
}

template <typename T>
void CheckTransposeOfImages(Random& random) {
  const bool to_nhwc = random.OneIn(2);
  const uint32_t n = random.In(1, 3), c = random.In(1, sizeof(T) == 1 ? 1 + to_nhwc : 3),
                 h = random.In(1, 3);
  const uint32_t pixels = h * 32 / sizeof(T);
  Model model(RandomImage(random));
  model.Scratch(kTmp, (to_nhwc ? c + 2 : 2 * c + 1) * (sizeof(T) == 1 ? 32 : 16) * 32);
  for (uint32_t nchw = 0; nchw < n * c * pixels; ++nchw) {
    const uint32_t nhwc = (nchw / (c * pixels) * pixels + nchw % pixels) * c + nchw / pixels % c;
    model.Move(kDst + (to_nhwc ? nhwc : nchw) * sizeof(T),
               kSrc + (to_nhwc ? nchw : nhwc) * sizeof(T), sizeof(T));
  }
  const TransposeParamsExt params(
      n, c, h, 32 / sizeof(T),
      to_nhwc ? TransposeType::TRANSPOSE_NCHW2NHWC : TransposeType::TRANSPOSE_NHWC2NCHW);
  model.ExpectEverything([&] { Transpose(At<T>(kDst), At<T>(kSrc), At<uint8_t>(kTmp), params); },
                         random);
}
ASCSIM_TEST_TYPES(TransposeOfImages, int8_t, float)

template <typename T>
void CheckTransDataTo5HD(Random& random) {
  const TransDataTo5HDParams params(random.OneIn(2), random.OneIn(2), random.In(1, 3), 32,
                                    random.In(0, 2));
  uint32_t dst[16], src[16];
  for (uint32_t i = 0; i < 16; ++i)
    dst[i] = kDst + (i * 5 % 16) * 64, src[i] = kSrc + random.In(0, 30) * 32;
  Model model(RandomImage(random));
  for (uint32_t i = 0; i < params.repeatTimes * 16U; ++i) {
    const uint32_t repeat = params.repeatTimes == 1 ? 1 : i / 16, row = i % 16;
    for (uint32_t column = 0; column < (sizeof(T) == 4 ? 8 : 16); ++column) {
      uint32_t to =
          sizeof(T) == 4 ? dst[2 * column + row / 8] + row % 8 * 4 : dst[column] + row * sizeof(T);
      uint32_t from = src[row] + column * sizeof(T);
      if (sizeof(T) == 1) to += params.dstHighHalf ? 16 : 0, from += params.srcHighHalf ? 16 : 0;
      model.Move(to + repeat * params.dstRepStride * 32, from + repeat * params.srcRepStride * 32,
                 sizeof(T));
    }
  }
  model.ExpectEverything(
      [&] {
        LocalTensor<T> to[16], from[16];
        for (uint32_t i = 0; i < 16; ++i) to[i] = At<T>(dst[i]), from[i] = At<T>(src[i]);
        TransDataTo5HD(to, from, params);
      },
      random);
  const bool in_tensors = random.OneIn(2);
  model.ExpectResults([&] {
    uint64_t to[16], from[16];
    const LocalTensor<uint64_t> table = Ub<uint64_t>(kArena, 32);
    for (uint32_t i = 0; i < 16; ++i) {
      table.SetValue(i, to[i] = At<T>(dst[i]).GetPhyAddr());
      table.SetValue(16 + i, from[i] = At<T>(src[i]).GetPhyAddr());
    }
    in_tensors ? TransDataTo5HD<T>(table, table[16], params) : TransDataTo5HD<T>(to, from, params);
  });
}
ASCSIM_TEST_TYPES(TransDataTo5HD, half, float)
TEST(Moves, TransDataTo5HDOfBytes) { ForEachSeed(12, CheckTransDataTo5HD<uint8_t>); }

// The order of the sorts.
bool IsAhead(float a, float b) { return !std::isnan(b) && (std::isnan(a) || a > b); }

template <typename T>
void CheckSort32(Random& random) {
  const uint32_t repeats = random.In(1, 6);
  Model model(RandomNumbers<T>(random));
  const auto score = [&](uint32_t i) -> float { return model.Consume<T>(kSrc + i * sizeof(T)); };
  std::vector<uint32_t> order = Ramp<uint32_t>(repeats * 32);
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) {
    return a / 32 != b / 32 ? a < b : IsAhead(score(a), score(b));
  });
  for (uint32_t i = 0; i < order.size(); ++i) {
    model.Store<uint32_t>(kDst + i * 8, 0);
    model.Move(kDst + i * 8, kSrc + order[i] * sizeof(T), sizeof(T));
    model.Move(kDst + i * 8 + 4, kAux + order[i] * 4, 4);
  }
  model.ExpectEverythingOnAllTargets(
      [&] { Sort32(At<T>(kDst), At<T>(kSrc), At<uint32_t>(kAux), repeats); }, random);
}
ASCSIM_TEST_TYPES(Sort32, half, float)

template <typename T>
void CheckMrgSort(Random& random) {
  const uint32_t repeats = random.OneIn(3) ? random.In(2, 3) : 1;
  const uint32_t queues = repeats > 1 ? 4 : random.In(2, 4);
  uint16_t lengths[4];
  for (uint16_t& length : lengths) length = repeats > 1 ? 21 : random.In(1, 21);
  const MrgSort4Info params(lengths, repeats == 1 && random.OneIn(2), (1 << queues) - 1, repeats);
  const auto place = [](uint32_t queue, uint32_t i) { return kSrc + (queue * 21 + i) * 8; };
  std::vector<uint8_t> image = RandomImage(random);
  for (uint32_t queue = 0; queue < 4 * repeats; ++queue) {
    int score = 9;
    for (uint32_t i = 0; i < 21; ++i)
      Put(image, place(queue, i), T(score -= static_cast<int>(random.In(0, 2))));
  }
  Model model(image);
  std::vector<uint16_t> taken(4);
  uint32_t to = kDst;
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    std::vector<std::tuple<float, uint32_t, uint32_t>> records;
    for (uint32_t queue = 0; queue < queues; ++queue) {
      for (uint32_t i = 0; i < lengths[queue]; ++i) {
        const uint32_t at = place(4 * repeat + queue, i);
        records.emplace_back(-static_cast<float>(model.Consume<T>(at)), queue, at);
        model.Touch(at, 8);
      }
    }
    std::sort(records.begin(), records.end());
    taken.assign(4, 0);
    for (const auto& [rank, queue, at] : records) {
      model.Move(std::exchange(to, to + 8), at, 8);
      if (++taken[queue] == lengths[queue] && params.ifExhaustedSuspension) break;
    }
  }
  const auto call = [&] {
    MrgSortSrcList<T> src(At<T>(place(0, 0)), At<T>(place(1, 0)), At<T>(place(2, 0)), {});
    if (queues == 4) src.src4 = At<T>(place(3, 0));
    MrgSort(At<T>(kDst), src, params);
  };
  // A merge that stops early does not look at every score.
  if (!params.ifExhaustedSuspension) return model.ExpectEverything(call, random);
  model.ExpectResults([&] {
    call();
    uint16_t counts[4];
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
    EXPECT_THAT(counts, ::testing::ElementsAreArray(taken));
  });
}
ASCSIM_TEST_TYPES(MrgSort, half, float)

// The queues are not sorted, and some are empty.
template <typename T>
void CheckMrgSortTakesTheBestHead(Random& random) {
  const uint32_t queues = random.In(2, 4);
  uint16_t lengths[4];
  for (uint16_t& length : lengths) length = random.OneIn(6) ? 0 : random.In(1, 200);
  lengths[random.In(0, 1)] += 1;
  const bool stops = random.OneIn(2);
  Model model(RandomNumbers<T>(random));
  std::vector<uint16_t> taken(4);
  const auto head = [&](uint32_t queue) { return kSrc + queue * 2048 + taken[queue] * 8; };
  const auto score = [&](uint32_t queue) -> float { return model.Consume<T>(head(queue)); };
  for (uint32_t to = kDst;; to += 8) {
    std::vector<uint32_t> left;
    for (uint32_t queue = 0; queue < queues; ++queue) {
      if (taken[queue] < lengths[queue]) left.push_back(queue);
    }
    if (left.size() < (stops ? queues : 1)) break;
    uint32_t best = left[0];
    for (const uint32_t queue : left) best = IsAhead(score(queue), score(best)) ? queue : best;
    model.Move(to, head(best), 8);
    ++taken[best];
  }
  model.ExpectResults([&] {
    const auto queue = [](uint32_t i) { return At<T>(kSrc + i * 2048); };
    MrgSort(At<T>(kDst), {queue(0), queue(1), queue(2), queue(3)},
            MrgSort4Info(lengths, stops, (1 << queues) - 1, 1));
    uint16_t counts[4];
    GetMrgSortResult(counts[0], counts[1], counts[2], counts[3]);
    EXPECT_THAT(counts, ::testing::ElementsAreArray(taken));
  });
}
ASCSIM_TEST_TYPES(MrgSortTakesTheBestHead, half, float)

TEST(Moves, CallsWithoutAMaskLeaveItsRegistersAlone) {
  const auto rules = RulesOf([] {
    SetMaskCount();
    SetVectorMask<half>(0, 77);
    Transpose(At<half>(kDst), At<half>(kSrc));
    Sort32(At<half>(kDst), At<half>(kSrc), At<uint32_t>(kAux), 1);
    EXPECT_TRUE(CoreRegisters().counter_mode);
    EXPECT_EQ(CoreRegisters().mask[0], 77U);
    uint64_t kept = 0;
    GatherMask(At<half>(kDst), At<half>(kSrc), 1, false, 0, {1, 1, 8, 0}, kept);
    EXPECT_FALSE(CoreRegisters().counter_mode);
  });
  EXPECT_THAT(rules, ElementsAre());
}

TEST(Moves, ReportBadParameters) {
  const auto x = [] { return At<float>(kSrc); };
  const auto y = [] { return At<float>(kDst); };
  const auto zeros = [] { return At<uint32_t>(kAux); };
  const uint16_t lengths[] = {4, 4, 4, 4};
  uint64_t kept = 0;
  const std::function<void()> calls[] = {
      [&] {
        Brcb(y(), x(), 1, {0, 8});
      },
      [&] { Brcb(x(), x(), 1, {}); },
      [&] {
        Copy(y(), x(), 64, 1, {1, 1, 4096, 8});
      },
      [&] { Gather(y(), x(), zeros(), 2, 64); },
      [&] { Gather(x(), x(), zeros(), 0, 64); },
      [&] {
        GatherMask(y(), x(), 8, false, 0, {1, 1, 8, 0}, kept);
      },
      [&] { Sort32(y(), x(), zeros(), 256); },
      [&] {
        MrgSort(y(), {x(), x(), x(), x()}, {lengths, false, 5, 1});
      },
      [&] {
        MrgSort(y(), {x(), x(), x(), x()}, {lengths, false, 15, 2});
      },
      [&] {
        MrgSort(x(), {x(), x()[8], {}, {}}, {lengths, false, 3, 1});
      },
      [&] {
        Transpose(y(), x(), At<uint8_t>(kTmp), {1, 2, 3, 1, TransposeType::TRANSPOSE_NCHW2NHWC});
      },
      [&] {
        Transpose(y(), x(), At<uint8_t>(kTmp), {1, 2, 8, 1, TransposeType::TRANSPOSE_ND_UB_GM});
      },
  };
  for (const auto& call : calls)
    EXPECT_THAT(RulesOf(call), ElementsAre("bad-parameter")) << &call - calls;
}

TEST(Moves, WildAddressesEndTheBlock) {
  const auto x = [] { return At<half>(kSrc); };
  const auto y = [] { return At<half>(kDst); };
  const auto wild = [] {
    Duplicate(At<uint32_t>(kAux), 0xFFFFFFE0U, 64);
    return At<uint32_t>(kAux);
  };
  uint64_t kept = 0;
  uint64_t addresses[16] = {};
  std::fill_n(addresses, 8, ~uint64_t{31});
  const std::function<void()> calls[] = {
      [&] {
        Brcb(y(), x(), 255, {65535, 65535});
      },
      [&] { Gather(y(), x(), wild(), 0xFFFFFFFE, 64); },
      [&] { Gatherb(At<uint32_t>(kDst), At<uint32_t>(kSrc), wild(), 1, {}); },
      [&] {
        GatherMask(y(), x(), 7, true, UINT32_MAX, {0, 65535, 0, 0}, kept);
      },
      [&] {
        SetMaskCount(), Copy(y(), x(), UINT32_MAX, 255, {2, 0, 0, 0});
      },
      [&] { TransDataTo5HD<half>(addresses, addresses, {}); },
      [&] {
        Transpose(y(), x(), At<uint8_t>(kTmp),
                  {65535, 4095, 16, 16, TransposeType::TRANSPOSE_NCHW2NHWC});
      },
      [&] {
        BilinearInterpolation(y(), x(), wild(), x(), 128, 1, false, 1, 128, 1, At<uint8_t>(kTmp));
      },
  };
  for (const bool fast : {false, true}) {
    for (const auto& call : calls) {
      bool went_on = false;
      EXPECT_THAT(RulesOf([&] { call(), went_on = true; }, {fast}), ElementsAre("out-of-bounds"))
          << &call - calls;
      EXPECT_FALSE(went_on) << &call - calls;
    }
  }
}

TEST(Moves, GatherInPlaceIsReportedOnlyIfItReadsWhatItWrites) {
  // The destination is elements 64 to 127, and the offsets lie on both sides of it.
  const auto rules = [](uint32_t element, bool fast) {
    return RulesOf(
        [&] {
          const auto offsets = At<uint32_t>(kAux);
          offsets.SetValue(1, 200 * sizeof(float));
          offsets.SetValue(63, element * sizeof(float));
          Gather(At<float>(kSrc)[64], At<float>(kSrc), offsets, 0, 64);
        },
        {fast});
  };
  for (const bool fast : {false, true}) {
    for (const uint32_t outside : {63, 128}) EXPECT_THAT(rules(outside, fast), ElementsAre());
    for (const uint32_t inside : {64, 127})
      EXPECT_THAT(rules(inside, fast), ElementsAre("bad-parameter"));
  }
}

TEST(Moves, GatherUsesItsOffsetsBeforeOverwritingThem) {
  Random random(1);
  Model model(RandomOffsets(RandomImage(random), random, 4));
  for (uint32_t i = 0; i < 256; ++i)
    model.Move(kAux + 32 + i * 4, kSrc + model.Consume<uint32_t>(kAux + i * 4), 4);
  model.ExpectResults(
      [] { Gather(At<float>(kAux + 32), At<float>(kSrc), At<uint32_t>(kAux), 0, 256); });
}

}  // namespace
}  // namespace ascsim::test::crosslane
