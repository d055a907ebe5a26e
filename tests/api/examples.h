// What the tests of single findings share.
#pragma once

#include <fmt/core.h>

#include "support/simulator.h"

namespace ascsim::test {

// "rule severity line message" for each finding.
inline std::vector<std::string> Summaries(Simulator& simulator) {
  std::vector<std::string> summaries;
  for (const Finding& finding : simulator.TakeFindings()) {
    summaries.push_back(fmt::format("{} {} {} {}", NameOf(finding.rule),
                                    finding.severity == Severity::kError ? "error" : "warning",
                                    finding.places[0].line, finding.message));
  }
  return summaries;
}

// A kernel of one source line, and the finding that it should get on that line.
struct Example {
  const char* finding;  // "rule severity", or empty for none.
  const char* words;    // A part of its message.
  std::function<void()> kernel;
  Site site;

  Example(const char* expected, const char* part, std::function<void()> body, Site line = {})
      : finding(expected), words(part), kernel(std::move(body)), site(line) {}
};

// 8 KiB of zeros that every example starts with.
inline AscendC::LocalTensor<float> Floats(uint32_t first = 0) { return Ub<float>(0, 2048)[first]; }

inline void ExpectFindings(const std::vector<Example>& examples, const Settings& settings = {}) {
  for (const Example& example : examples) {
    Settings quiet = settings;
    quiet.print = false;
    Simulator simulator(quiet);
    simulator.Run(1, [&] {
      AscendC::Duplicate(Floats(), 0.0F, 2048);
      AscendC::PipeBarrier<PIPE_ALL>();
      example.kernel();
    });
    const std::vector<std::string> found = Summaries(simulator);
    SCOPED_TRACE(fmt::format("the example on line {}", example.site.line));
    if (*example.finding == '\0') {
      EXPECT_THAT(found, ::testing::IsEmpty());
    } else {
      const std::string start = fmt::format("{} {} ", example.finding, example.site.line);
      EXPECT_THAT(found, ::testing::ElementsAre(::testing::AllOf(
                             ::testing::StartsWith(start), ::testing::HasSubstr(example.words))));
    }
  }
}

}  // namespace ascsim::test
