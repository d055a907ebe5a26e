// The Matmul library against a plain product, and the mistakes that can be made with it. Objects
// are filled in at run time, so that one compiled kernel covers every type and layout.
#include "cube/support.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

namespace ascsim::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;
namespace host = matmul_tiling;

constexpr size_t kWorkspaceBytes = 16 << 20;

template <typename T>
using InGm = MatmulType<TPosition::GM, CubeFormat::ND, T>;

TCubeTiling TilingOf(int m, int n, int k, int cores = 1, int base = -1,
                     host::DataType type = host::DataType::DT_FLOAT16) {
  host::MultiCoreMatmulTiling search;
  search.SetAType(host::TPosition::GM, host::CubeFormat::ND, type);
  search.SetShape(m, n, k);
  search.SetDim(cores);
  search.SetFixSplit(base, base, -1);
  TCubeTiling tiling;
  EXPECT_EQ(search.GetTiling(tiling), 0);
  return tiling;
}

// Small whole numbers, so that every type holds them and every sum is exact.
template <typename T>
struct Matrix {
  Matrix(Dice& dice, size_t lines, size_t k, bool k_along_rows, bool nz) : values(lines * k) {
    const size_t rows = k_along_rows ? lines : k;
    const size_t columns = k_along_rows ? k : lines;
    bytes.resize(size_t{Up(rows, 16)} * Up(columns, 64) * 4);
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] = dice(0, 6) - 3;
      const size_t row = k_along_rows ? i / k : i % k;
      const size_t column = k_along_rows ? i % k : i / k;
      Put<T>(bytes, nz ? ZnIndex(row, column, Up(rows, 16), kWidth<T>) : row * columns + column,
             static_cast<float>(values[i]));
    }
  }
  std::vector<int> values;  // Line by line.
  std::vector<uint8_t> bytes;
};

class MatmulTest : public ::testing::Test {
 protected:
  template <typename T, typename Sum>
  void CheckRandomProduct();

  std::string Run(KernelKind kind, uint32_t blocks, const std::function<void()>& kernel) {
    simulator.Run(kind, blocks, [&] {
      SetSysWorkspace(workspace.data());
      kernel();
    });
    std::string messages;
    for (const Finding& finding : simulator.TakeFindings()) messages += finding.message + "\n";
    return messages;
  }

  // Two vector cores each take 32 rows of a 64 x 48 x 40 product of ones.
  template <typename Object = Matmul<InGm<half>, InGm<half>, InGm<float>>, typename Body>
  std::string Served(const TCubeTiling& tiling, const Body& body) {
    return Run(KernelKind::kMixTwoVectors, 1, [&] {
      TPipe pipe;
      Object mm;
      REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
      mm.SetTail(32);
      mm.SetTensorA(ones.Tensor());
      mm.SetTensorB(ones.Tensor());
      body(mm, out.Tensor()[GetBlockIdx() * 32 * 48]);
      mm.End();
    });
  }

  Simulator simulator{{false, 2}};
  Dice dice{3};
  Array<uint8_t> workspace{kWorkspaceBytes};
  Array<half> ones{std::vector<half>(8192, 1)};
  Array<float> out{std::vector<float>(size_t{64} * 48, 0)};
  TCubeTiling small = TilingOf(64, 48, 40, 1, 16);
};

template <typename T, typename Sum>
void MatmulTest::CheckRandomProduct() {
  const int unit = std::max<int>(16, kWidth<T>);
  const bool nz = dice(0, 3) == 0;
  const auto side = [&] {
    return nz ? dice(1, 2) * unit
              : dice(1, 50) * (unit == 64 ? 2 : 1) + (unit == 64 ? 0 : dice(0, 40));
  };
  const int m = side();
  const int n = side();
  const int k = side();
  const bool turn_a = unit != 64 && dice(0, 1) != 0;
  const bool turn_b = dice(0, 1) != 0;
  const bool biased = dice(0, 1) != 0;
  const int way = dice(0, 2);  // IterateAll on the cube core, or served, or Iterate served.
  const bool mdl = dice(0, 1) != 0;
  TCubeTiling tiling = TilingOf(m, n, k);
  tiling.baseM = nz ? unit : dice(1, 3) * 16;
  tiling.baseN = nz ? unit : dice(1, 3) * 16;
  tiling.baseK = dice(1, 2) * unit;
  tiling.stepKa = tiling.stepKb = dice(1, 4);
  tiling.stepM = tiling.stepN = tiling.stepKa * tiling.baseK >= k ? dice(1, 2) : 1;
  tiling.depthA1 = tiling.depthB1 = tiling.stepM * tiling.stepKa * dice(1, 2);
  tiling.dbL0C = tiling.dbL0A = dice(1, 2);
  tiling.iterateOrder = dice(0, 1);
  const Matrix<T> a(dice, m, k, !turn_a, nz);
  const Matrix<T> b(dice, n, k, turn_b, nz);
  const Array<uint8_t> left(a.bytes);
  const Array<uint8_t> right(b.bytes);
  const Array<Sum> bias(Ramp<Sum>(n));
  const Array<Sum> c(m * n);
  ASSERT_EQ(Run(way == 0 ? KernelKind::kCube : KernelKind::kMixOneVector, 1,
                [&] {
                  TPipe pipe;
                  Matmul<InGm<T>, InGm<T>, InGm<Sum>> mm;
                  ascsim::matmul::Traits& traits = mm.object.traits;
                  traits.served = way != 0;
                  traits.config = mdl ? CFG_MDL : CFG_NORM;
                  traits.a.may_transpose = traits.b.may_transpose = true;
                  if (nz) traits.a.format = traits.b.format = traits.c.format = CubeFormat::NZ;
                  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &tiling);
                  mm.SetTensorA(left.Tensor().template ReinterpretCast<T>(), turn_a);
                  mm.SetTensorB(right.Tensor().template ReinterpretCast<T>(), turn_b);
                  if (biased) mm.SetBias(bias.Tensor());
                  if (way != 2) return mm.IterateAll(c.Tensor());
                  while (mm.Iterate()) mm.GetTensorC(c.Tensor());
                }),
            "");
  const std::vector<Sum> got = c.Download();
  for (int i = 0; i < m * n; ++i) {
    int sum = biased ? i % n : 0;
    for (int j = 0; j < k; ++j) sum += a.values[i / n * k + j] * b.values[i % n * k + j];
    ASSERT_EQ(got[nz ? ZnIndex(i / n, i % n, m, 16) : i], sum)
        << NameOf(kDTypeOf<T>) << ' ' << m << 'x' << n << 'x' << k << ", nz " << nz << ", turned "
        << turn_a << turn_b;
  }
}

TEST_F(MatmulTest, EveryTypeLayoutAndTail) {
  for (int i = 0; i < 25 && !HasFailure(); ++i) {
    CheckRandomProduct<half, float>();
    CheckRandomProduct<float, float>();
    CheckRandomProduct<int8_t, int32_t>();
    CheckRandomProduct<int4b_t, int32_t>();
  }
}

TEST_F(MatmulTest, TheSearchGivesLegalTilingsThatCoverTheProduct) {
  for (int i = 0; i < 40; ++i) {
    const int cores = dice(1, 48);
    const TCubeTiling tiling = TilingOf(dice(1, 5000), dice(1, 5000), dice(1, 5000), cores);
    EXPECT_EQ(tiling.usedCoreNum,
              DivCeil(tiling.M, tiling.singleCoreM) * DivCeil(tiling.N, tiling.singleCoreN));
    EXPECT_LE(tiling.usedCoreNum, cores);
    EXPECT_EQ(
        Run(KernelKind::kCube, 1,
            [&] {
              MatmulImpl<InGm<half>, InGm<half>, InGm<float>, InGm<float>, CFG_MDL>().Init(&tiling);
            }),
        "");
  }
  const TCubeTiling large = TilingOf(4096, 4096, 4096, 16);
  EXPECT_EQ(std::tuple(large.usedCoreNum, large.baseM * large.baseN, large.baseK),
            std::tuple(16, 128 * 256, 64));
  host::MatmulApiTiling search;
  search.SetShape(512, 512, 512);
  search.SetFixSplit(256, 256, -1);
  EXPECT_EQ(search.GetTiling(small), -1);
}

TEST_F(MatmulTest, TheSearchTakesTheLargestOfEquallyCheapTiles) {
  const TCubeTiling tiling = TilingOf(128, 128, 512);
  EXPECT_THAT((std::vector{tiling.baseM, tiling.baseN, tiling.baseK}), Each(128));
}

TEST_F(MatmulTest, TilesReachUbWithAndWithoutWaiting) {
  using ToUb = Matmul<InGm<half>, InGm<half>, MatmulType<TPosition::VECIN, CubeFormat::ND, float>>;
  const Array<float> buffer(size_t{64} * 48);
  for (const bool waits : {true, false}) {
    aclrtMemset(out.data(), out.bytes(), 0, out.bytes());
    EXPECT_EQ(Served<ToUb>(small,
                           [&](ToUb& mm, const GlobalTensor<float>& c) {
                             mm.SetWorkspace(buffer.Tensor()[GetBlockIdx() * 32 * 48]);
                             for (int i = 0; waits ? mm.Iterate() : mm.Iterate<false>(); ++i) {
                               mm.GetTensorC(Ub<float>(i * 1024, 256), 0, true);
                               DataCopy(c[i * 256], Ub<float>(i * 1024, 256), 256);
                             }
                           }),
              "");
    EXPECT_THAT(out.Download(), Each(40));
  }
}

TEST_F(MatmulTest, InputsComeFromUbAndFromL1) {
  using Local = Matmul<MatmulType<TPosition::VECOUT, CubeFormat::ND, half>,
                       MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, InGm<float>>;
  EXPECT_EQ(Served<Local>(small,
                          [&](Local& mm, const GlobalTensor<float>& c) {
                            const LocalTensor<half> a = Ub<half>(0, 32 * 48);
                            const LocalTensor<half> b(TPosition::TSCM, 0, 48 * 48);
                            Duplicate(Ub<half>(0, 48 * 48), half(GetBlockIdx() + 1), 48 * 48);
                            Order<HardEvent::V_MTE3>();
                            DataCopy(b, Ub<half>(0, 48 * 48), 48 * 48);
                            mm.SetTensorA(a);
                            mm.SetTensorB(b);
                            mm.IterateAll(c);
                          }),
            "");
  const std::vector<float> got = out.Download();
  for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], i < size_t{32} * 48 ? 40 : 160);
}

TEST_F(MatmulTest, PartialSumsStayInL0cAndScalesApplyToColumns) {
  using Quantised = Matmul<InGm<half>, InGm<half>, InGm<int8_t>>;
  std::vector<uint64_t> words(48);
  for (size_t i = 0; i < 48; ++i)
    words[i] = ScalarBits(static_cast<float>(i % 3) / 2) | uint64_t{1} << 46;
  const Array<uint64_t> scales(words);
  const Array<int8_t> result(size_t{64} * 48);
  EXPECT_EQ(Served<Quantised>(TilingOf(64, 48, 40, 1, 48),
                              [&](Quantised& mm, const auto& /*c*/) {
                                mm.SetQuantVector(scales.Tensor());
                                for (const bool accumulate : {false, true}) {
                                  mm.SetTensorA(ones.Tensor());
                                  mm.Iterate(accumulate);
                                }
                                mm.GetTensorC(result.Tensor()[GetBlockIdx() * 32 * 48]);
                              }),
            "");
  const std::vector<int8_t> got = result.Download();
  for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], i % 3 * 40);
}

TEST_F(MatmulTest, ABatchBroadcastsTheSmallerSide) {
  std::vector<half> values(1024);
  for (size_t i = 0; i < values.size(); ++i) values[i] = i / 256 + 1;
  const Array<half> input(values);
  const Array<float> results(1024);
  const TCubeTiling tiling = TilingOf(16, 16, 16);
  const auto run = [&](const MatmulConfig& config) {
    return Run(KernelKind::kCube, 1, [&] {
      MatmulImpl<InGm<half>, InGm<half>, InGm<float>> mm;
      mm.object.traits.config = config;
      mm.Init(&tiling);
      mm.SetTensorA(input.Tensor());
      mm.SetTensorB(input.Tensor());
      mm.IterateBatch(results.Tensor(), 4, 2, false);
    });
  };
  EXPECT_THAT(run(CFG_MDL), HasSubstr("only with the Norm configuration"));
  EXPECT_EQ(run(CFG_NORM), "");
  const std::vector<float> got = results.Download();
  for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(got[i], 16 * (i / 256 + 1) * (i / 512 + 1));
}

TEST_F(MatmulTest, ATilingThatBreaksARuleIsAFindingThatNamesTheField) {
  const auto all = [](auto& mm, const auto& c) { mm.IterateAll(c); };
  const std::tuple<int32_t TCubeTiling::*, int32_t, const char*> cases[] = {
      {&TCubeTiling::depthA1, 3, "depthA1 is 3"},
      {&TCubeTiling::baseM, 24, "baseM is 24"},
      {&TCubeTiling::baseK, 0, "baseK is 0"},
      {&TCubeTiling::dbL0B, 3, "dbL0B is 3"},
      {&TCubeTiling::dbL0C, -1, "dbL0C is -1"},
      {&TCubeTiling::baseN, 1024, "baseN x baseK x dbL0B take"}};
  for (const auto& [field, value, message] : cases) {
    TCubeTiling edited = small;
    edited.*field = value;
    EXPECT_THAT(Served(edited, all), HasSubstr(message));
  }
  EXPECT_THAT(Served({}, all), HasSubstr("baseM is 0"));
  static constexpr MatmulConfig kPreloads = GetMDLConfig(false, false, 1);
  using Preloading = Matmul<InGm<half>, InGm<half>, InGm<float>, InGm<float>, kPreloads>;
  EXPECT_EQ(Served<Preloading>(small, all), "");
  small.baseK = 16;
  EXPECT_THAT(Served<Preloading>(small, all), HasSubstr("doMTE2Preload needs stepKa"));
}

TEST_F(MatmulTest, MistakesInAKernel) {
  using Object = Matmul<InGm<half>, InGm<half>, InGm<float>>;
  using Kernel = std::function<void(Object&, const GlobalTensor<float>&, bool)>;
  const std::pair<const char*, Kernel> cases[] = {
      {"does not declare",
       [&](Object& mm, const auto& c, bool bug) {
         mm.SetTensorB(ones.Tensor(), bug);
         mm.IterateAll(c);
       }},
      {"writes outside",
       [&](Object& mm, const auto& c, bool bug) {
         if (bug && GetBlockIdx() == 1) mm.SetTail(64);
         mm.IterateAll(c);
       }},
      {"flag 1 between cores is used by the kernel and by Matmul",
       [&](Object& mm, const auto& c, bool bug) {
         mm.IterateAll(c);
         CrossCoreSetFlag<1, PIPE_MTE3>(bug ? 1 : 2);
         CrossCoreWaitFlag(bug ? 1 : 2);
       }},
      {"a core reads GM that another writes",
       [&](Object& mm, const auto& c, bool bug) {  // The result is read before its wait.
         mm.IterateAll<false>(c, 0, false, true);
         if (!bug) mm.WaitIterateAll();
         DataCopy(Ub<float>(0, 1536), c, 1536);
       }},
  };
  for (const auto& [message, each] : cases) {
    const Kernel& kernel = each;
    for (const bool bug : {true, false}) {
      const std::string found =
          Served(small, [&](Object& mm, const auto& c) { kernel(mm, c, bug); });
      EXPECT_TRUE(bug ? found.find(message) != std::string::npos : found.empty())
          << message << ": " << found;
    }
  }
}

TEST_F(MatmulTest, MistakesInALaunch) {
  const auto run = [&](uint8_t* system, uint32_t blocks, const Array<float>& c, uint8_t atomic) {
    simulator.Run(KernelKind::kMixOneVector, blocks, [&] {
      TPipe pipe;
      Matmul<InGm<half>, InGm<half>, InGm<float>> mm;
      REGIST_MATMUL_OBJ(&pipe, system, mm, &small);
      mm.SetTensorA(ones.Tensor());
      mm.SetTensorB(ones.Tensor());
      mm.IterateAll(c.Tensor(), atomic);
    });
    c.Download();
    const std::vector<std::string> rules = simulator.TakeRules();
    return rules.empty() ? "" : rules[0];
  };
  EXPECT_EQ(run(workspace.data(), 30, out, 1), "");
  EXPECT_THAT(out.Download(), Each(30 * 40));
  EXPECT_EQ(run(workspace.data(), 2, out, 0), "core-race");
  EXPECT_EQ(run(workspace.data(), 2, Array<float>(size_t{64} * 48), 1), "uninitialized-read");
  EXPECT_EQ(run(workspace.data() + 512, 1, out, 0), "bad-parameter");
  EXPECT_EQ(run(nullptr, 1, out, 0), "bad-parameter");
}

}  // namespace
}  // namespace ascsim::test
