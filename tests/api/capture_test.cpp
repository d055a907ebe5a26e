// Stream capture and replay, by the rules of the runtime's reference and guide.
#include <filesystem>
#include <thread>

#include "support/files.h"
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr auto kGlobal = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

class Capture : public ::testing::Test {
 protected:
  Capture() {
    aclrtCreateStream(&side);
    for (aclrtEvent* event : {&forked, &joined}) aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC);
  }

  void Begin(aclmdlRICaptureMode mode = kGlobal) {
    ASSERT_EQ(aclmdlRICaptureBegin(simulator.stream, mode), ACL_SUCCESS);
  }
  aclError End() { return aclmdlRICaptureEnd(simulator.stream, &model); }
  void Order(aclrtStream first, aclrtEvent event, aclrtStream then) {
    aclrtRecordEvent(event, first);
    aclrtStreamWaitEvent(then, event);
  }
  aclError Replay() {
    aclmdlRIExecuteAsync(model, simulator.stream);
    return aclrtSynchronizeStream(simulator.stream);
  }

  Simulator simulator;
  const Array<int32_t> values{std::vector<int32_t>(8, 0)};
  const std::function<void()> increment = [this] {
    values.Tensor().SetValue(0, values.Tensor().GetValue(0) + 1);
  };
  aclrtStream side = nullptr;
  aclrtEvent forked = nullptr;
  aclrtEvent joined = nullptr;
  aclmdlRI model = nullptr;
};

TEST_F(Capture, WorkRunsOnlyWhenTheModelDoes) {
  int calls = 0;
  Begin();
  simulator.Launch(1, increment);
  aclrtLaunchHostFunc(
      simulator.stream, [](void* count) { ++*static_cast<int*>(count); }, &calls);
  aclmdlRICaptureStatus status{};
  aclmdlRICaptureGetInfo(simulator.stream, &status, &model);
  EXPECT_EQ(status, ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  EXPECT_EQ(aclmdlRIExecuteAsync(model, side), 107026);
  ASSERT_EQ(End(), ACL_SUCCESS);
  EXPECT_THAT(values.Download(), Each(0));
  for (int round = 0; round < 3; ++round) Replay();
  EXPECT_EQ(values.Download()[0], 3);
  EXPECT_EQ(calls, 3);
  const std::string path = ::testing::TempDir() + "captured-model.json";
  EXPECT_EQ(aclmdlRIDebugJsonPrint(model, path.c_str(), 0), ACL_SUCCESS);
  EXPECT_THAT(ReadFile(path), HasSubstr(R"("name": "aclrtLaunchHostFunc")"));
  std::filesystem::remove(path);
  EXPECT_EQ(aclmdlRIDestroy(model), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIDestroy(model), 100000);
}

TEST_F(Capture, ACopyReadsItsSourceAtEachReplay) {
  int32_t* pinned = nullptr;
  aclrtMallocHost(reinterpret_cast<void**>(&pinned), 4);
  Begin();
  aclrtMemcpyAsync(values.data(), 4, pinned, 4, ACL_MEMCPY_HOST_TO_DEVICE, simulator.stream);
  End();
  for (*pinned = 5; *pinned < 8; ++*pinned) {
    Replay();
    EXPECT_EQ(values.Download()[0], *pinned);
  }
  aclrtFreeHost(pinned);
  Replay();
  EXPECT_THAT(simulator.TakeRules(), ElementsAre("use-after-free"));
}

TEST_F(Capture, OtherStreamsJoinThroughEventsAndAreCheckedSideBySide) {
  for (const bool overlaps : {false, true}) {
    Begin();
    Order(simulator.stream, forked, side);
    simulator.Launch(1, increment, side);
    if (overlaps) simulator.Launch(1, increment);
    Order(side, joined, simulator.stream);
    if (!overlaps) simulator.Launch(1, increment);
    EXPECT_EQ(aclmdlRICaptureEnd(side, &model), 107036);
    ASSERT_EQ(End(), ACL_SUCCESS);
    Replay();
    Replay();
    EXPECT_EQ(values.Download()[0], overlaps ? 8 : 4);
    EXPECT_EQ(simulator.TakeRules().empty(), !overlaps);
    aclmdlRIDestroy(model);
  }
}

TEST_F(Capture, AStreamThatHasNotRejoinedFailsIt) {
  for (const bool works_on : {false, true}) {
    Begin();
    Order(simulator.stream, forked, side);
    if (works_on) Order(side, joined, simulator.stream);
    simulator.Launch(1, increment, side);
    EXPECT_EQ(End(), 107025);
  }
  EXPECT_THAT(simulator.TakeRules(), Each("bad-parameter"));
  EXPECT_EQ(aclrtSynchronizeStream(side), ACL_SUCCESS);
}

TEST_F(Capture, WhatCannotBeCapturedBreaksIt) {
  int32_t host = 0;
  const std::pair<aclError, std::function<aclError()>> misuses[] = {
      {107027, [&] { return aclrtSynchronizeStream(simulator.stream); }},
      {107027, [&] { return aclrtSynchronizeDevice(); }},
      {107028,
       [&] { return aclrtRecordEvent(forked, simulator.stream) + aclrtSynchronizeEvent(forked); }},
      {107024, [&] { return aclrtStreamWaitEvent(simulator.stream, joined); }},
      {107030, [&] { return aclrtMemset(values.data(), 4, 1, 4); }},
      {107041, [&] {
         return aclrtMemcpyAsync(&host, 4, values.data(), 4, ACL_MEMCPY_DEVICE_TO_HOST,
                                 simulator.stream);
       }}};
  for (const auto& [code, misuse] : misuses) {
    Begin();
    EXPECT_EQ(misuse(), code);
    EXPECT_EQ(End(), 507903);
  }
  EXPECT_EQ(End(), 107029);
  EXPECT_EQ(aclmdlRICaptureBegin(nullptr, kGlobal), 107031);
  const std::vector<std::string> rules = simulator.TakeRules();
  EXPECT_FALSE(rules.empty());
  EXPECT_THAT(rules, Each("bad-parameter"));
}

TEST_F(Capture, TheModesSayWhichThreadsMayBlock) {
  constexpr auto kLocal = ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL;
  constexpr auto kRelaxed = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
  const struct {
    aclmdlRICaptureMode of_capture, of_thread;
    bool own_thread_may, other_thread_may;
  } rows[] = {{kGlobal, kGlobal, false, false},
              {kGlobal, kLocal, false, true},
              {kGlobal, kRelaxed, true, true},
              {kLocal, kGlobal, false, true},
              {kRelaxed, kGlobal, true, true}};
  for (const auto& row : rows) {
    const auto may_block = [&] {
      aclmdlRICaptureMode mode = row.of_thread;
      aclmdlRICaptureThreadExchangeMode(&mode);
      const aclError status = aclrtMemset(values.data(), 4, 0, 4);
      aclmdlRICaptureThreadExchangeMode(&mode);
      return status == ACL_SUCCESS;
    };
    Begin(row.of_capture);
    EXPECT_EQ(may_block(), row.own_thread_may);
    std::thread([&] { EXPECT_EQ(may_block(), row.other_thread_may); }).join();
    End();
  }
  simulator.TakeFindings();
}

}  // namespace
}  // namespace ascsim::test
