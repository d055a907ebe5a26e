// How findings are merged and filtered.
#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

void RacyKernel() {
  for (int i = 0; i < 300; ++i) {
    Duplicate(Ub<float>(0, 4096), 0.0F, 4096);
    Ub<float>(0, 4096).SetValue(0, 1);
    PipeBarrier<PIPE_ALL>();
  }
  SetFlag<HardEvent::V_MTE2>(0);
}

TEST(Findings, OnePerCauseWithACountWhateverTheThreads) {
  for (const uint32_t threads : {1, 4}) {
    Simulator simulator({false, threads, "Ascend910B1", false});
    for (int launch = 0; launch < 2; ++launch) simulator.Run(50, RacyKernel);
    const std::vector<Finding> findings = simulator.TakeFindings();
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[0].rule, Rule::kPipeRace);
    EXPECT_EQ(findings[0].count, 2 * 50 * 300);
    EXPECT_EQ(findings[0].places[0].task.block, 0);
    EXPECT_EQ(findings[1].rule, Rule::kEventMismatch);
    EXPECT_EQ(findings[1].count, 2 * 50);
  }
}

TEST(Findings, RulesCanBeSwitchedOffOrMadeWarnings) {
  const auto severities = [](const char* checks) {
    Simulator simulator({false, 1, "Ascend910B1", false, true, checks});
    simulator.Run(1, RacyKernel);
    std::vector<Severity> result;
    for (const Finding& finding : simulator.TakeFindings()) result.push_back(finding.severity);
    return result;
  };
  EXPECT_THAT(severities("pipe-race=off"), ElementsAre(Severity::kError));
  EXPECT_THAT(severities("all=off,pipe-race=warning"), ElementsAre(Severity::kWarning));
  EXPECT_THAT(severities("all=off@findings_test.cpp"), IsEmpty());
  EXPECT_THAT(severities("all=off@test.cpp"), ElementsAre(Severity::kError, Severity::kError));
}

}  // namespace
}  // namespace ascsim::test
