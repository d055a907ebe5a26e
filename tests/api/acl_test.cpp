// ACL's rules for threads, contexts, resets and memory, as the runtime's reference states them.
#include <sys/sysinfo.h>

#include <thread>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Acl, AThreadNeedsAContextToIssueWork) {
  Simulator simulator;
  const Array<uint8_t> bytes(4);
  int runs = 0;
  std::thread([&] {
    EXPECT_EQ(aclrtMemsetAsync(bytes.data(), 4, 0, 4, simulator.stream), 107002);
    simulator.Run(1, [&] { ++runs; });
    EXPECT_THAT(simulator.TakeRules(), ElementsAre("bad-parameter"));
    EXPECT_EQ(aclrtSetDevice(0), ACL_SUCCESS);
    EXPECT_EQ(simulator.Run(1, [&] { ++runs; }), ACL_SUCCESS);
  }).join();
  EXPECT_EQ(runs, 1);
}

TEST(Acl, CopiesRowsOrNothing) {
  Simulator simulator;
  const Array<uint8_t> bytes(std::vector<uint8_t>(8, 9));
  const std::vector<uint8_t> host = Ramp<uint8_t>(200);
  constexpr auto kKind = ACL_MEMCPY_HOST_TO_DEVICE;
  EXPECT_EQ(aclrtMemcpy2dAsync(bytes.data(), 3, host.data(), 10, 2, 3, kKind, simulator.stream), 0);
  aclrtSynchronizeStream(simulator.stream);
  EXPECT_EQ(aclrtMemcpy2d(bytes.data(), 3, &host[1], 10, 4, 2, kKind), 100000);
  EXPECT_EQ(aclrtMemcpy2d(bytes.data(), 3, &host[1], 10, 2, SIZE_MAX, kKind), 100000);
  EXPECT_EQ(aclrtMemcpy2d(bytes.data(), 100, &host[1], 10, 2, 3, kKind), 107000);
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("out-of-bounds"));
  EXPECT_THAT(bytes.Download(), ElementsAre(0, 1, 9, 10, 11, 9, 20, 21));
}

TEST(Acl, AHostFunctionSeesWhatItsStreamHasDone) {
  Simulator simulator;
  const Array<uint8_t> bytes(4);
  std::function<void()> check = [&] { EXPECT_THAT(bytes.Download(), ElementsAre(7, 7, 7, 7)); };
  const aclrtHostFunc once = [](void* argument) {
    std::exchange(*static_cast<std::function<void()>*>(argument), nullptr)();
  };
  aclrtMemsetAsync(bytes.data(), 4, 7, 4, simulator.stream);
  EXPECT_EQ(aclrtLaunchHostFunc(simulator.stream, nullptr, nullptr), 100000);
  EXPECT_EQ(aclrtLaunchHostFunc(simulator.stream, once, &check), ACL_SUCCESS);
  EXPECT_EQ(check, nullptr);
}

TEST(Acl, AFailureStopsLaterWorkOnlyIfAsked) {
  for (const uint64_t mode : {ACL_CONTINUE_ON_FAILURE, ACL_STOP_ON_FAILURE}) {
    Simulator simulator;
    EXPECT_EQ(aclrtSetStreamFailureMode(simulator.stream, mode), ACL_SUCCESS);
    EXPECT_EQ(aclrtSetStreamFailureMode(simulator.stream, mode), 107000);
    bool ran = false;
    simulator.Launch(1, [] { AscendC::Trap(); });
    EXPECT_EQ(simulator.Run(1, [&] { ran = true; }), 507035);
    EXPECT_EQ(ran, mode == ACL_CONTINUE_ON_FAILURE);
    EXPECT_THAT(simulator.TakeRules(), ElementsAre("assertion"));
  }
}

TEST(Acl, CopiesABatchInOneDirection) {
  Simulator simulator;
  const Array<uint8_t> bytes(std::vector<uint8_t>(4, 9));
  uint8_t host[] = {1, 2, 3};
  void* to[] = {bytes.data(), bytes.data() + 2};
  void* from[] = {host, host + 1};
  size_t sizes[] = {1, 2};
  size_t starts[] = {0, 1};
  size_t failed = 0;
  const aclrtMemLocation on_host{0, ACL_MEM_LOCATION_TYPE_HOST};
  const aclrtMemLocation on_device{0, ACL_MEM_LOCATION_TYPE_DEVICE};
  aclrtMemcpyBatchAttr ways[] = {{on_device, on_host, {}}, {on_host, on_device, {}}};
  const auto copy = [&](size_t count) {
    return aclrtMemcpyBatchAsync(to, sizes, from, sizes, 2, ways, starts, count, &failed,
                                 simulator.stream);
  };
  EXPECT_EQ(copy(2), 107000);
  EXPECT_EQ(failed, 1U);
  EXPECT_EQ(copy(1), ACL_SUCCESS);
  EXPECT_THAT(bytes.Download(), ElementsAre(1, 9, 2, 3));
}

TEST(Acl, PhysicalMemoryKeepsItsContentsAndMappingsJoin) {
  Simulator simulator;
  aclrtPhysicalMemProp kind{ACL_MEM_HANDLE_TYPE_NONE,
                            ACL_MEM_ALLOCATION_TYPE_PINNED,
                            ACL_HBM_MEM_HUGE,
                            {0, ACL_MEM_LOCATION_TYPE_DEVICE},
                            0};
  size_t granule = 0;
  aclrtMemGetAllocationGranularity(&kind, ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM, &granule);
  uint8_t* range = nullptr;
  ASSERT_EQ(aclrtReserveMemAddress(reinterpret_cast<void**>(&range), 3 * granule, 0, nullptr, 0),
            0);
  aclrtDrvMemHandle pages[2];
  for (size_t index = 0; index < 2; ++index) {
    ASSERT_EQ(aclrtMallocPhysical(&pages[index], granule, &kind, 0), ACL_SUCCESS);
    ASSERT_EQ(aclrtMapMem(range + index * granule, granule, 0, pages[index], 0), ACL_SUCCESS);
  }
  EXPECT_EQ(aclrtMapMem(range, granule, 0, pages[1], 0), 107000);
  EXPECT_EQ(aclrtMapMem(range + 3 * granule, granule, 0, pages[1], 0), 107000);
  const auto store_around = [&](uint8_t* seam) {
    return simulator.Run(1, [&] {
      AscendC::GlobalTensor<int32_t> gm;
      gm.SetGlobalBuffer(reinterpret_cast<int32_t*>(seam - 32));
      AscendC::Duplicate(Ub<int32_t>(0, 16), 7, 16);
      Order<AscendC::HardEvent::V_MTE3>();
      AscendC::DataCopy(gm, Ub<int32_t>(0, 16), 16);
    });
  };
  EXPECT_EQ(store_around(range + granule), ACL_SUCCESS);
  EXPECT_EQ(store_around(range + 2 * granule), 507035);
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("out-of-bounds"));
  EXPECT_EQ(aclrtUnmapMem(range + granule), ACL_SUCCESS);
  EXPECT_EQ(aclrtMapMem(range + 2 * granule, granule, 0, pages[1], 0), ACL_SUCCESS);
  for (aclrtDrvMemHandle each : pages) EXPECT_EQ(aclrtFreePhysical(each), ACL_SUCCESS);
  int32_t first = 0;
  aclrtMemcpy(&first, 4, range + 2 * granule, 4, ACL_MEMCPY_DEVICE_TO_HOST);
  EXPECT_EQ(first, 7);
  EXPECT_EQ(aclrtReleaseMemAddress(range), 107000);
  for (uint8_t* mapped : {range, range + 2 * granule})
    EXPECT_EQ(aclrtUnmapMem(mapped), ACL_SUCCESS);
  EXPECT_EQ(aclrtReleaseMemAddress(range), ACL_SUCCESS);
}

TEST(Acl, AContextsOptionHidesThatOfTheProcess) {
  const Simulator simulator;
  int64_t value = -1;
  EXPECT_EQ(aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 2), 100000);
  aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 1);
  aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value);
  EXPECT_EQ(value, 1);
  aclrtCtxSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0);
  aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value);
  EXPECT_EQ(value, 0);
  aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &value);
  EXPECT_EQ(value, 1);
  aclrtSetSysParamOpt(ACL_OPT_DETERMINISTIC, 0);
}

TEST(Acl, ATimestampCountsMicroseconds) {
  const Simulator simulator;
  aclrtEvent events[2];
  uint64_t times[2];
  for (int i = 0; i < 2; ++i) {
    aclrtCreateEvent(&events[i]);
    EXPECT_EQ(aclrtEventGetTimestamp(events[i], &times[i]), ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    aclrtRecordEvent(events[i], simulator.stream);
    aclrtEventGetTimestamp(events[i], &times[i]);
  }
  float ms = 0;
  aclrtEventElapsedTime(&ms, events[0], events[1]);
  EXPECT_NEAR(times[1] - times[0], ms * 1000, 2);
}

TEST(Acl, AStreamTakesWorkOnlyInItsOwnContext) {
  const Simulator simulator;
  const Array<uint8_t> bytes(4);
  aclrtContext first = nullptr;
  aclrtContext second = nullptr;
  aclrtGetCurrentContext(&first);
  aclrtCreateContext(&second, 0);
  EXPECT_EQ(aclrtMemsetAsync(bytes.data(), 4, 0, 4, simulator.stream), 107003);
  EXPECT_EQ(aclrtDestroyStream(simulator.stream), 107003);
  EXPECT_EQ(aclrtSynchronizeStream(simulator.stream), ACL_SUCCESS);
  aclrtSetCurrentContext(first);
  EXPECT_EQ(aclrtMemsetAsync(bytes.data(), 4, 0, 4, simulator.stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtDestroyStream(simulator.stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtDestroyContext(second), ACL_SUCCESS);
}

TEST(Acl, AResetTooManyFails) {
  const Simulator simulator;
  aclrtSetDevice(0);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(simulator.stream), ACL_SUCCESS);
  EXPECT_EQ(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_NE(aclrtResetDevice(0), ACL_SUCCESS);
  EXPECT_NE(aclrtResetDeviceForce(0), ACL_SUCCESS);
  aclrtSetDevice(0);
  aclrtSetDevice(0);
  EXPECT_EQ(aclrtResetDeviceForce(0), ACL_SUCCESS);
  EXPECT_NE(aclrtResetDevice(0), ACL_SUCCESS);
}

TEST(Acl, EachThreadKeepsItsLastErrorUntilItIsFetched) {
  aclrtGetLastError(ACL_RT_THREAD_LEVEL);
  EXPECT_EQ(aclrtSetDevice(9), 107001);
  uint32_t count = 0;
  EXPECT_EQ(aclrtGetDeviceCount(&count), ACL_SUCCESS);
  std::thread([] { EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS); }).join();
  EXPECT_EQ(aclrtPeekAtLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 107001);
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), ACL_SUCCESS);
}

TEST(Acl, TheseChipsDoNotReportTheirUbSize) {
  const Simulator simulator;
  int64_t bytes = -1;
  EXPECT_EQ(aclrtGetDeviceInfo(0, ACL_DEV_ATTR_UBUF_PER_VECTOR_CORE, &bytes), ACL_SUCCESS);
  EXPECT_EQ(bytes, 0);
}

// Linux would grant each of these pieces. Nothing here touches them.
TEST(Acl, AllocationsStopAtWhatTheHostCanHold) {
  const Simulator simulator({true});
  struct sysinfo system {};
  ASSERT_EQ(sysinfo(&system), 0);
  const uint64_t host_bytes = (uint64_t{system.totalram} + system.totalswap) * system.mem_unit;
  constexpr size_t kPiece = size_t{256} << 20;
  std::vector<void*> pieces;
  for (void* piece = nullptr; aclrtMalloc(&piece, kPiece, ACL_MEM_MALLOC_HUGE_FIRST) == 0;) {
    pieces.push_back(piece);
  }
  EXPECT_EQ(aclrtGetLastError(ACL_RT_THREAD_LEVEL), 207001);
  EXPECT_THAT(aclGetRecentErrMsg(), HasSubstr("out of memory"));
  EXPECT_THAT(pieces.size(),
              ::testing::AllOf(::testing::Gt(0), ::testing::Le(host_bytes / kPiece)));
  for (void* piece : pieces) aclrtFree(piece);
}

}  // namespace
}  // namespace ascsim::test
