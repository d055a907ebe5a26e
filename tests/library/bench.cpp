#include "library/bench.h"

#include <cmath>
#include <random>

namespace ascsim::test {

std::vector<std::string> FindingsOf(const std::function<void(Bench&)>& kernel) {
  Settings settings;
  settings.auto_sync = false;
  Simulator simulator(settings);
  simulator.Run(1, [&] {
    Bench bench;
    kernel(bench);
  });
  std::vector<std::string> findings;
  for (const Finding& finding : simulator.TakeFindings()) {
    const Place& place = finding.places.back();
    findings.push_back(std::string(finding.severity == Severity::kWarning ? "warning " : "") +
                       NameOf(finding.rule) + ": " + finding.message + " at " + place.file + ":" +
                       std::to_string(place.line));
  }
  return findings;
}

void OnBench(const std::function<void(Bench&)>& kernel) {
  EXPECT_THAT(FindingsOf(kernel), ::testing::IsEmpty());
}

Numbers Random(size_t count, double low, double high, double step) {
  static std::mt19937 generator;
  static const void* seeded_for = nullptr;
  const void* test = ::testing::UnitTest::GetInstance()->current_test_info();
  if (std::exchange(seeded_for, test) != test) generator.seed(1);
  const auto steps = static_cast<uint64_t>((high - low) / step) + 1;
  Numbers values(count);
  for (double& value : values) value = low + step * (generator() % steps);
  return values;
}

Numbers Table(size_t rows, size_t columns, const std::function<double(size_t, size_t)>& value) {
  Numbers values(rows * columns);
  for (size_t i = 0; i < values.size(); ++i) values[i] = value(i / columns, i % columns);
  return values;
}

void ExpectNear(const Numbers& actual, const Numbers& expected, double tolerance, Site site) {
  if (actual.size() != expected.size() || actual.empty()) {
    ADD_FAILURE_AT(site.file, site.line) << actual.size() << " values, not " << expected.size();
    return;
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    const double allowed = tolerance * std::max(1.0, std::fabs(expected[i]));
    if (actual[i] == expected[i] || std::fabs(actual[i] - expected[i]) <= allowed) continue;
    ADD_FAILURE_AT(site.file, site.line)
        << "element " << i << " is " << actual[i] << ", off by " << actual[i] - expected[i];
    return;
  }
}

}  // namespace ascsim::test
