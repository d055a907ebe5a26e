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
