// Pools, queues, tensors' labels, tensor lists, workspaces and the scalar helpers.
#include <cmath>
#include <random>

#include "kernel_operator_list_tensor_intf.h"
#include "machine/memory/mapping.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;

using Pool = TBufPool<TPosition::VECCALC>;
using Scratch = TBuf<TPosition::VECCALC>;

template <typename T>
uint32_t OffsetOf(const LocalTensor<T>& tensor) {
  return static_cast<uint32_t>(tensor.GetPhyAddr());
}

template <typename Owner>
uint32_t NextOffset(Owner& owner, uint32_t bytes) {
  Scratch buffer;
  owner.InitBuffer(buffer, bytes);
  return OffsetOf(buffer.Get<uint8_t>());
}

// Runs a kernel that has a TPipe, and gives the rules that it breaks.
std::vector<std::string> RulesOf(const std::function<void(TPipe&)>& kernel) {
  Simulator simulator;
  simulator.Run(1, [&] {
    TPipe pipe;
    kernel(pipe);
  });
  return simulator.TakeRules();
}

void RunClean(const std::function<void(TPipe&)>& kernel) {
  EXPECT_THAT(RulesOf(kernel), ElementsAre());
}

TEST(SpmBuffer, KeepsWhatUbHasNoRoomFor) {
  Simulator simulator;
  const Array<int32_t> spill(std::vector<int32_t>(40, -1));
  simulator.Run(1, [&] {
    TPipe pipe;
    pipe.InitSpmBuffer(spill.Tensor(), 160);
    const auto local = Ub<int32_t>(0, 32);
    CreateVecIndex(local, 0, 32);
    pipe.WriteSpmBuffer(local, DataCopyParams{2, 1, 2, 1}, 32);
    Duplicate(local, 0, 32);
    pipe.ReadSpmBuffer(local, 8, 96);
    EXPECT_EQ(local.GetValue(7), 31);
  });
  std::vector<int32_t> expected(40, -1);
  for (int i = 0; i < 8; ++i) {
    expected[8 + i] = i;
    expected[24 + i] = 24 + i;
  }
  EXPECT_EQ(spill.Download(), expected);
}

TEST(SpmBuffer, MustExistAndHoldTheCopy) {
  Simulator simulator;
  const Array<int32_t> spill(40);
  simulator.Run(1, [&] {
    TPipe pipe;
    const auto local = Ub<int32_t>(0, 16);
    Duplicate(local, 0, 16);
    pipe.WriteSpmBuffer(local, 8);
    pipe.InitSpmBuffer(spill.Tensor(), 64);
    pipe.WriteSpmBuffer(local, 8, 32);
    pipe.WriteSpmBuffer(local, 16, 32);
  });
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("bad-parameter", "bad-parameter"));
}

TEST(Registers, GiveBackTheStoreAtomicConfig) {
  RunClean([](TPipe&) {
    uint16_t type = 9, op = 9;
    GetStoreAtomicConfig(type, op);
    EXPECT_EQ(type, 0);
    SetStoreAtomicConfig<AtomicDtype::ATOMIC_F16, AtomicOp::ATOMIC_SUM>();
    GetStoreAtomicConfig(type, op);
    EXPECT_EQ(type, 2);
    EXPECT_EQ(op, 0);
  });
}

TEST(Pools, NestAndShareTheirMemory) {
  std::vector<uint32_t> offsets;
  RunClean([&](TPipe& pipe) {
    Pool outer, inner, twin;
    offsets.push_back(NextOffset(pipe, 1));
    pipe.InitBufPool(outer, 1000);
    offsets.push_back(NextOffset(outer, 64));
    outer.InitBufPool(inner, 256);
    outer.InitBufPool(twin, 128, inner);
    for (Pool* pool : {&inner, &inner, &twin, &outer}) offsets.push_back(NextOffset(*pool, 32));
    offsets.push_back(NextOffset(pipe, 32));
    inner.Reset();
    offsets.push_back(NextOffset(inner, 32));
    pipe.Reset();
    offsets.push_back(NextOffset(pipe, 32));
  });
  EXPECT_THAT(offsets, ElementsAre(0, 32, 96, 128, 96, 352, 1056, 96, 0));
}

TEST(Pools, HaveLimits) {
  const auto with_pool = [](const std::function<void(TPipe&, Pool&)>& use) {
    return RulesOf([&](TPipe& pipe) {
      Pool pool;
      pipe.InitBufPool(pool, 256);
      use(pipe, pool);
    });
  };
  EXPECT_THAT(with_pool([](TPipe&, Pool& pool) { NextOffset(pool, 257); }),
              ElementsAre("buffer-overflow"));
  EXPECT_THAT(with_pool([](TPipe&, Pool& pool) {
                for (int i = 0; i < 5; ++i) NextOffset(pool, 32);
              }),
              ElementsAre("buffer-overflow"));
  EXPECT_THAT(with_pool([](TPipe& pipe, Pool& pool) {
                Pool larger;
                pipe.InitBufPool(larger, 288, pool);
              }),
              ElementsAre("buffer-overflow"));
  EXPECT_THAT(RulesOf([](TPipe&) {
                Pool never_cut;
                NextOffset(never_cut, 32);
              }),
              ElementsAre("queue-misuse"));
}

TEST(Pools, KeepTheirQueuesUntilTheyAreCutAgain) {
  bool reused = false;
  EXPECT_THAT(RulesOf([&](TPipe& pipe) {
                Pool pool;
                TQue<TPosition::VECIN, 1> queue;
                pipe.InitBufPool(pool, 256);
                pool.InitBuffer(queue, 1, 256);
                pool.Reset();
                LocalTensor<float> tensor = queue.AllocTensor<float>();
                queue.FreeTensor(tensor);
                reused = true;
                pool.Reset();
                NextOffset(pool, 32);
                queue.AllocTensor<float>();
              }),
              ElementsAre("queue-misuse"));
  EXPECT_TRUE(reused);
}

TEST(Pools, CanBeMadeAgainAndAgain) {
  RunClean([](TPipe& pipe) {
    for (int i = 0; i < 3000; ++i) {
      Pool pool;
      TQue<TPosition::VECIN, 1> queue;
      pipe.InitBufPool(pool, 256);
      pool.InitBuffer(queue, 2, 128);
      LocalTensor<float> tensor = queue.AllocTensor<float>();
      queue.FreeTensor(tensor);
      pool.Reset();
      pipe.Reset();
    }
  });
}

// Leaves a block free after each buffer.
class SparsePool {
 public:
  template <class Queue>
  void InitBuffer(Queue& queue, uint8_t count, uint32_t bytes) {
    queue.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
    for (uint8_t i = 0; i < count; ++i) {
      queue.InitBufHandle(this, i, GetBufHandle(GetCurBufSize()), GetCurAddr(), bytes);
      SetCurAddr(GetCurAddr() + bytes + 32);
    }
    SetCurBufSize(GetCurBufSize() + count);
  }
  EXTERN_IMPL_BUFPOOL(SparsePool, TPosition::VECCALC, 4);
};

TEST(Queues, TakeBuffersAtChosenAddresses) {
  std::vector<uint32_t> placed;
  RunClean([&](TPipe& pipe) {
    TQue<TPosition::VECIN, 1> pooled, addressed;
    SparsePool pool;
    NextOffset(pipe, 64);
    pipe.InitBufPool(pool, 1024);
    pool.InitBuffer(pooled, 2, 128);
    pipe.InitBuffer(addressed, Std::make_tuple(4096, 64), Std::make_tuple(2048, 96));
    for (auto* queue : {&pooled, &pooled, &addressed, &addressed}) {
      LocalTensor<uint8_t> tensor = queue->AllocTensor<uint8_t>();
      placed.insert(placed.end(), {OffsetOf(tensor), tensor.GetSize()});
      queue->FreeTensor(tensor);
    }
  });
  EXPECT_THAT(placed, ElementsAre(64, 128, 224, 128, 4096, 64, 2048, 96));
}

TEST(Queues, BoundQueueOrdersALoadBeforeAStoreInPlace) {
  Simulator simulator;
  const Array<float> x(Ramp<float>(256));
  const Array<float> y(256);
  simulator.Run(1, [&] {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
    pipe.InitBuffer(queue, 2, 64 * sizeof(float));
    LocalTensor<float> tile;
    for (uint32_t first = 0; first < 256; first += 64) {
      queue.AllocTensor(tile);
      DataCopy(tile, x.Tensor()[first], 64);
      queue.EnQue(tile);
      queue.DeQue(tile);
      DataCopy(y.Tensor()[first], tile, 64);
      queue.FreeTensor(tile);
    }
  });
  EXPECT_EQ(y.Download(), Ramp<float>(256));
}

constexpr TQueConfig kTwoOf64{false, false, false, 64, 2};

TEST(Queues, MustMatchTheirConfig) {
  TQue<TPosition::VECIN, 1, &kTwoOf64> queue;
  RunClean([&](TPipe& pipe) { pipe.InitBuffer(queue, 2, 64); });
  EXPECT_THAT(RulesOf([&](TPipe& pipe) { pipe.InitBuffer(queue, 1, 64); }),
              ElementsAre("bad-parameter"));
}

TEST(Queues, SyncObjectIsAFlag) {
  TQueSync<PIPE_MTE2, PIPE_V> sync;
  RunClean([&](TPipe&) {
    sync.SetFlag(2);
    WaitFlag<HardEvent::MTE2_V>(2);
  });
  EXPECT_THAT(RulesOf([&](TPipe&) { sync.WaitFlag(2); }), ElementsAre("deadlock"));
}

TEST(Pipes, PlainBufferMayBeGivenACount) {
  const auto rules = RulesOf([](TPipe& pipe) {
    Scratch buffer;
    pipe.InitBuffer(buffer, 2, 40);
    EXPECT_EQ(buffer.Get<uint8_t>().GetSize(), 64);
    EXPECT_EQ(NextOffset(pipe, 32), 128);
  });
  EXPECT_THAT(rules, ElementsAre("not-on-device"));
}

TEST(Pipes, StackBufferIsWhatRemains) {
  RunClean([](TPipe& pipe) {
    NextOffset(pipe, 1024);
    LocalTensor<float> rest;
    EXPECT_TRUE((PopStackBuffer<float, TPosition::LCM>(rest)));
    EXPECT_EQ(OffsetOf(rest), 1024);
    EXPECT_EQ(rest.GetSize(), 191 * 256);
    EXPECT_EQ(NextOffset(pipe, 191 * 1024), 1024);
    EXPECT_FALSE((PopStackBuffer<float, TPosition::LCM>(rest)));
  });
}

TEST(Tensors, CarryShapesAndTags) {
  RunClean([](TPipe& pipe) {
    TQue<TPosition::VECIN, 2> queue;
    pipe.InitBuffer(queue, 2, 64);
    for (const uint32_t rows : {2, 4}) {
      LocalTensor<float> tensor = queue.AllocTensor<float>();
      const uint32_t shape[] = {rows, 3};
      tensor.SetShapeInfo({2, shape, DataFormat::NZ});
      EXPECT_EQ(GetShapeSize(tensor[8].GetShapeInfo()), rows * 3);
      EXPECT_EQ(tensor.GetShapeInfo().dataFormat, DataFormat::NZ);
      EXPECT_EQ(tensor.GetPosition(), static_cast<int32_t>(TPosition::VECIN));
      tensor.SetUserTag(static_cast<TTagType>(rows));
      queue.EnQue(tensor);
    }
    for (const TTagType tag : {2, 4}) {
      LocalTensor<float> tensor = queue.DeQue<float>();
      EXPECT_EQ(tensor.GetUserTag(), tag);
      queue.FreeTensor(tensor);
    }
  });
}

TEST(Tensors, ScalarAccessesStayInBoundsWhenFast) {
  Simulator simulator({true});
  const Array<int32_t> x(Ramp<int32_t>(8));
  for (const uint64_t index : {uint64_t{16}, UINT64_MAX}) {
    simulator.Run(1, [&] { x.Tensor().SetValue(index, x.Tensor().GetValue(0)); });
    EXPECT_THAT(simulator.TakeRules(), ElementsAre("out-of-bounds"));
  }
}

TEST(TensorLists, HoldTensorsOfAnyRank) {
  Simulator simulator;
  const Array<float> a(Ramp<float>(6, 10));
  const Array<float> b(Ramp<float>(1, 20));
  const Array<float> c(Ramp<float>(4, 30));
  const auto head = [](uint64_t index, uint64_t rank) { return index << 32 | rank; };
  const Array<uint64_t> words({64, head(0, 2), 2, 3, head(1, 0), UINT32_MAX, head(2, 1), 4,
                               AddressOf(a.data()), AddressOf(b.data()), AddressOf(c.data())});
  std::vector<uint64_t> seen;
  simulator.Run(1, [&] {
    const ListTensorDesc list(words.data(), words.bytes(), 3);
    uint64_t shape[2];
    TensorDesc<float> desc;
    desc.SetShapeAddr(shape);
    for (uint32_t i = 0; i < list.GetSize(); ++i) {
      list.GetDesc(desc, i);
      seen.insert(seen.end(),
                  {desc.GetIndex(), static_cast<uint64_t>(desc.GetDataObj().GetValue(0))});
      for (uint32_t axis = 0; axis < desc.GetDim(); ++axis) seen.push_back(desc.GetShape(axis));
    }
    EXPECT_EQ(list.GetDataPtr<float>(3), nullptr);
  });
  EXPECT_THAT(seen, ElementsAre(0, 10, 2, 3, 1, 20, 2, 30, 4));
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("bad-parameter"));
}

TEST(Workspace, UsersPartFollowsTheSystems) {
  Simulator simulator;
  const Array<uint8_t> workspace((16 << 20) + 64);
  simulator.Run(100, [&] {
    EXPECT_EQ(GetSysWorkSpacePtr(), nullptr);
    SetSysWorkspace(workspace.data());
    uint8_t* user = GetUserWorkspace(workspace.data());
    EXPECT_EQ(user - GetSysWorkSpacePtr(), 16 << 20);
    SetSysWorkspace(user);
    EXPECT_EQ(GetUserWorkspace(user), user);
  });
}

TEST(System, CycleCounterLetsADelayLoopEnd) {
  int64_t waited = 0;
  RunClean([&](TPipe&) {
    for (const int64_t start = GetSystemCycle(); waited < 100;) waited = GetSystemCycle() - start;
  });
  EXPECT_EQ(waited, 100);
}

TEST(Scalars, BitCountsMatchALoop) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 500; ++trial) {
    const uint64_t narrow = random() >> trial % 64 << trial % 7;
    const uint64_t value = trial < 2 ? -trial : (trial % 2 == 0 ? narrow : ~narrow);
    std::string bits;  // The highest first.
    for (int i = 63; i >= 0; --i) bits += (value >> i & 1) != 0 ? '1' : '0';
    const auto from_low = [&](char bit) {
      return bits.rfind(bit) == bits.npos ? -1 : 63 - static_cast<int64_t>(bits.rfind(bit));
    };
    const size_t run = bits.find_first_not_of(bits[0]);
    EXPECT_EQ(GetBitCount<1>(value), std::count(bits.begin(), bits.end(), '1'));
    EXPECT_EQ(ScalarGetCountOfValue<0>(value), std::count(bits.begin(), bits.end(), '0'));
    EXPECT_EQ(GetSFFValue<1>(value), from_low('1'));
    EXPECT_EQ(ScalarGetSFFValue<0>(value), from_low('0'));
    EXPECT_EQ(CountLeadingZero(value), std::min<size_t>(bits.find('1'), 64));
    EXPECT_EQ(CountBitsCntSameAsSignBit(static_cast<int64_t>(value)),
              run == bits.npos ? -1 : static_cast<int64_t>(run) - 1);
  }
}

template <RoundMode mode>
std::vector<int32_t> Rounded() {
  std::vector<int32_t> results;
  for (const float value : {2.5F, -2.5F, 3.5F, -0.2F, 1e10F, -INFINITY, NAN})
    results.push_back(Cast<float, int32_t, mode>(value));
  return results;
}

TEST(Scalars, CastToIntegerRoundsAndSaturates) {
  EXPECT_THAT(Rounded<RoundMode::CAST_RINT>(), ElementsAre(2, -2, 4, 0, INT32_MAX, INT32_MIN, 0));
  EXPECT_THAT(Rounded<RoundMode::CAST_ROUND>(), ElementsAre(3, -3, 4, 0, INT32_MAX, INT32_MIN, 0));
  EXPECT_THAT(Rounded<RoundMode::CAST_FLOOR>(), ElementsAre(2, -3, 3, -1, INT32_MAX, INT32_MIN, 0));
  EXPECT_THAT(Rounded<RoundMode::CAST_CEIL>(), ElementsAre(3, -2, 4, 0, INT32_MAX, INT32_MIN, 0));
}

TEST(Scalars, CastToOddPicksTheOddNeighbour) {
  const auto odd = [](float value) {
    return ScalarCast<float, half, RoundMode::CAST_ODD>(value).bits;
  };
  for (uint16_t bits = 0; bits < 0x7BFF; ++bits) {
    const float low = half::FromBits(bits);
    const float high = half::FromBits(bits + 1);
    ASSERT_EQ(odd(low), bits);
    ASSERT_EQ(odd(std::nextafter(low, high)), bits | 1);
    ASSERT_EQ(odd(-std::nextafter(high, low)), bits | 0x8001);
  }
  EXPECT_EQ(odd(1e10F), 0x7BFF);
}

TEST(Scalars, SmallHelpers) {
  EXPECT_EQ(ToBfloat16(1.00390625F).bits, 0x3F80);  // A tie, to even.
  EXPECT_EQ(Cast(1.01171875F).bits, 0x3F82);
  EXPECT_EQ(ToFloat(bfloat16_t::FromBits(0xC020)), -2.5F);
  EXPECT_THAT((std::vector<int64_t>{DivCeil(33, 32), AlignUp(33, 32), AlignUp(64, 32),
                                    CeilDivision(INT32_MAX, 2), CeilDivision(5, 0)}),
              ElementsAre(2, 64, 64, 1 << 30, 0));
  EXPECT_EQ(::min(uint32_t{3}, int64_t{-1}), -1);
  EXPECT_EQ(::max(2, 2.5F), 2.5F);
  EXPECT_FALSE(std::signbit(::abs<float>(-0.0F)));
  EXPECT_TRUE(Std::is_floating_point<const half>::value);
}

}  // namespace
}  // namespace ascsim::test
