// The Matmul class, and its registration.
#pragma once

#include <cstdint>

#include "ascsim/api/matmul/types.h"
#include "ascsim/api/pipe.h"

namespace ascsim::matmul {

template <bool served, class A, class B, class C, class Bias, const auto& config, class Callbacks,
          template <const auto&, typename...> class Policy>
class Facade {
  template <typename T>
  using Global = AscendC::GlobalTensor<T>;
  template <typename T>
  using Local = AscendC::LocalTensor<T>;
  using Result = typename C::T;
  static constexpr MatmulApiStaticTiling kConstant = StaticTilingOf(config);

 public:
  Facade() {
    RequireCube<Op::kMmad, typename A::T>();
    static_assert(kDTypeOf<typename A::T> == kDTypeOf<typename B::T>,
                  "Matmul takes A and B of one type on " ASCSIM_CHIP_LABEL);
    if constexpr (!std::is_null_pointer_v<std::remove_cv_t<decltype(Callbacks::DataCopyOutPtr)>>)
      RefuseLibrary<A>();
  }

  void Init(const TCubeTiling* tiling, AscendC::TPipe* /*pipe*/ = nullptr, Site site = {}) {
    matmul::Init(object, MergeTilings(kConstant, tiling), site);
  }

  void SetOrgShape(int m, int n, int k) { SetOrgShape(m, n, k, k); }
  void SetOrgShape(int m, int n, int ka, int kb, int kc = 0) {
    object.tiling.M = m;
    object.tiling.N = n;
    object.tiling.Ka = ka;
    object.tiling.Kb = kb;
    object.c_pitch = kc;
  }
  void SetSingleShape(int m, int n, int k) { SetTail(m, n, k); }
  void SetTail(int m = -1, int n = -1, int k = -1) {
    if (m != -1) object.tiling.singleCoreM = m;
    if (n != -1) object.tiling.singleCoreN = n;
    if (k != -1) object.tiling.singleCoreK = k;
    object.computed = 0;
  }

  template <template <typename> class Tensor>
  void SetTensorA(const Tensor<typename A::T>& a, bool transposed = false, Site site = {}) {
    object.a = {Share(a, site), transposed};
    object.computed = 0;
  }
  template <template <typename> class Tensor>
  void SetTensorB(const Tensor<typename B::T>& b, bool transposed = false, Site site = {}) {
    object.b = {Share(b, site), transposed};
    object.computed = 0;
  }
  template <template <typename> class Tensor>
  void SetBias(const Tensor<typename Bias::T>& bias, Site site = {}) {
    object.bias = Share(bias, site);
  }
  void DisableBias() { object.bias = {}; }
  void ClearBias() { DisableBias(); }
  void SetQuantScalar(uint64_t scale) {
    object.scale = scale;
    object.scales = {};
  }
  template <template <typename> class Tensor>
  void SetQuantVector(const Tensor<uint64_t>& scales, Site site = {}) {
    object.scales = Share(scales, site);
  }
  void SetSparseIndex(const Global<uint8_t>& indices) { object.indices = indices.view(); }
  void SetHF32(bool enable = false, int32_t transMode = 0) {
    object.hf32 = enable;
    object.hf32_ties_away = transMode != 0;
  }
  void SetBatchNum(int32_t a, int32_t b) {
    object.batches[0] = a;
    object.batches[1] = b;
  }
  void SetUserDefInfo(uint64_t tilingPtr) { object.user_data[0] = tilingPtr; }
  void SetSelfDefineData(uint64_t dataPtr) { object.user_data[1] = dataPtr; }
  template <typename T>
  void SetWorkspace(const Global<T>& workspace) {
    object.workspace = workspace.view();
  }
  template <typename T>
  void SetWorkspace(const T* workspace, int /*size*/) {
    object.workspace = GlobalView(reinterpret_cast<Address>(workspace));
  }
  // Only chips whose cores hold both units need it.
  void SetLocalWorkspace(const Local<uint8_t>& /*buffer*/) {}
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }

  template <bool sync = true>
  bool Iterate(bool enPartialSum = false, Site site = {}) {
    return matmul::Iterate(object, enPartialSum, sync, nullptr, site);
  }
  template <bool sync = true, typename T>
  bool Iterate(bool enPartialSum, const Local<T>& sums, Site site = {}) {
    return matmul::Iterate(object, enPartialSum, sync, &sums.view(), site);
  }

  template <bool sync = true, template <typename> class Tensor>
  void GetTensorC(const Tensor<Result>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  Site site = {}) {
    GetTile(object, {c.view(), enAtomic, enSequentialWrite, sync}, site);
  }
  template <bool sync = true>
  Global<Result> GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false,
                            Site site = {}) {
    return {GetTile(object, {{}, 0, true, sync}, site),
            uint64_t{1} * object.tiling.baseM * object.tiling.baseN};
  }
  void AsyncGetTensorC(const Local<Result>& c, Site site = {}) {
    GetTensorC<false>(c, 0, true, site);
  }
  void WaitGetTensorC(Site site = {}) { AwaitFetchedTile(site); }

  template <bool sync = true, template <typename> class Tensor>
  void IterateAll(const Tensor<Result>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                  bool /*waitIterateAll*/ = false, bool fakeMsg = false, Site site = {}) {
    matmul::IterateAll(object, {c.view(), enAtomic, enSequentialWrite, sync}, fakeMsg, site);
  }
  void WaitIterateAll(Site site = {}) { AwaitResults(object, site); }

  // The form for cube-only kernels has flags where the other has the numbers of matrices.
  template <bool sync = true, bool waitIterateBatch = false, template <typename> class Tensor>
  void IterateBatch(const Tensor<Result>& c, uint32_t batchA, uint32_t batchB,
                    bool enSequentialWrite, uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                    uint32_t /*matrixStrideC*/ = 0, bool /*enPartialSum*/ = false,
                    uint8_t enAtomic = 0, Site site = {}) {
    matmul::IterateBatch(object, {1, batchA, batchB, matrixStrideA, matrixStrideB},
                         {c.view(), enAtomic, enSequentialWrite, sync}, site);
  }
  template <template <typename> class Tensor, typename Flag,
            std::enable_if_t<std::is_same_v<Flag, bool>, int> = 0>
  void IterateBatch(const Tensor<Result>& c, Flag enPartialSum, uint32_t enAtomic,
                    bool enSequentialWrite, uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                    uint32_t matrixStrideC = 0, Site site = {}) {
    IterateBatch(c, static_cast<uint32_t>(object.batches[0]), object.batches[1], enSequentialWrite,
                 matrixStrideA, matrixStrideB, matrixStrideC, enPartialSum, enAtomic, site);
  }
  template <bool sync = true, bool waitIterateBatch = false>
  void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB, bool enSequentialWrite,
                     uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                     uint32_t /*matrixStrideC*/ = 0, Site site = {}) {
    matmul::IterateBatch(object, {batchLoop, batchA, batchB, matrixStrideA, matrixStrideB},
                         {object.workspace, 0, enSequentialWrite, sync}, site);
  }
  void WaitIterateBatch(Site site = {}) { AwaitResults(object, site); }
  template <bool sync = true>
  Global<Result> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                 bool /*enSequentialWrite*/ = false, Site site = {}) {
    return {GetBatch(object, (max)(batchA, batchB), {}, site), 0};
  }
  template <bool sync = true>
  void GetBatchTensorC(const Local<Result>& c, uint32_t batchA, uint32_t batchB,
                       bool /*enSequentialWrite*/ = false, Site site = {}) {
    GetBatch(object, (max)(batchA, batchB), c.view(), site);
  }

  void End(Site site = {}) { matmul::End(object, site); }

  // ascsim's own.
  Object object{{kOperandTypeOf<A>, kOperandTypeOf<B>, kOperandTypeOf<C>, kOperandTypeOf<Bias>,
                 kConstant.cfg, Policy<config, Facade, A, B, C, Bias>::kTriangle, kIsSparse<B>,
                 served, CopierOf<Callbacks::CopyA1Ptr>(), CopierOf<Callbacks::CopyB1Ptr>()}};

 private:
  template <typename T>
  View Share(const Global<T>& tensor, Site /*site*/) const {
    return tensor.view();
  }
  template <typename T>
  View Share(const Local<T>& tensor, Site site) const {
    return ShareInput(object, tensor.view(), tensor.GetLength(), site);
  }

  uint8_t sub_block_ = 0;
};

// Lives to the end of the function that registers the objects.
class Registration {
 public:
  explicit Registration(Site site = {}) : site_(site) {}
  ~Registration() { Leave(site_); }
  Registration(const Registration&) = delete;
  Registration& operator=(const Registration&) = delete;

  template <typename... Arguments>
  bool MustReturn(AscendC::TPipe* /*pipe*/, const void* workspace, Arguments&&... arguments) {
    static_assert(sizeof...(Arguments) <= 2 * kMaxObjects,
                  "a kernel may have at most 4 Matmul objects");
    Add(arguments...);
    return Register(objects_, count_, reinterpret_cast<Address>(workspace), site_);
  }

 private:
  template <typename Matmul>
  void Add(Matmul& matmul) {
    objects_[count_++] = &matmul.object;
  }
  template <typename Matmul, typename... Rest>
  void Add(Matmul& matmul, const TCubeTiling* tiling, Rest&&... rest) {
    Add(matmul);
    matmul.Init(tiling, nullptr, site_);
    if constexpr (sizeof...(Rest) != 0) Add(rest...);
  }
  template <typename Matmul, typename Void, typename... Rest>
  std::enable_if_t<std::is_void_v<Void>> Add(Matmul& matmul, Void* tiling, Rest&&... rest) {
    Add(matmul, static_cast<const TCubeTiling*>(tiling), rest...);
  }

  Site site_;
  Object* objects_[kMaxObjects] = {};
  int count_ = 0;
};

}  // namespace ascsim::matmul

// The driver infers a kernel's type from the names of these two.
#ifdef ASCENDC_CUBE_ONLY
#define ASCSIM_MATMUL_IS_SERVED false
#define ASCSIM_REGISTRATION ascsim_matmul_on_cube
#else
#define ASCSIM_MATMUL_IS_SERVED true
#define ASCSIM_REGISTRATION ascsim_matmul_served
#endif

#define REGIST_MATMUL_OBJ(...)                        \
  ::ascsim::matmul::Registration ASCSIM_REGISTRATION; \
  if (ASCSIM_REGISTRATION.MustReturn(__VA_ARGS__)) return

namespace AscendC {

#define ASCSIM_MATMUL(Name, served)                                                        \
  template <class A, class B, class C, class Bias = C, const auto& config = CFG_NORM,      \
            class Callbacks = MatmulCallBackFunc<>,                                        \
            template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy> \
  using Name = ascsim::matmul::Facade<served, A, B, C, Bias, config, Callbacks, Policy>
ASCSIM_MATMUL(Matmul, ASCSIM_MATMUL_IS_SERVED);
ASCSIM_MATMUL(MatmulImpl, false);
#undef ASCSIM_MATMUL

}  // namespace AscendC
