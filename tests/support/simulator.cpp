#include "support/simulator.h"

#include "host/device.h"

namespace ascsim::test {

Simulator::Simulator(const Settings& settings) : settings_(settings) {
  Options options;
  options.fast = settings.fast;
  options.threads = settings.threads;
  options.chip = FindChip(settings.soc);
  options.policy = Policy(settings.checks);
  options.limits = {settings.timeout, settings.notice};
  options.call_stacks = false;
  options.print = settings.print;
  options.trace_nan = settings.trace_nan;
  Device::Get().Reset(options);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
}

Simulator::~Simulator() {
  aclrtResetDeviceForce(0);
  EXPECT_THAT(TakeRules(), ::testing::IsEmpty());
}

void Simulator::Launch(uint32_t blocks, const std::function<void()>& kernel, aclrtStream on,
                       Site site) {
  Launch(KernelKind::kVector, blocks, kernel, on, site);
}

void Simulator::Launch(KernelKind kind, uint32_t blocks, const std::function<void()>& kernel,
                       aclrtStream on, Site site) {
  const LaunchConfig config(blocks, nullptr, on != nullptr ? on : stream, site);
  RunKernel({"test", site, Device::Get().chip().arch(), kind, settings_.auto_sync,
             settings_.dcache_flush, "", settings_.raw_pointers},
            [&kernel] { kernel(); });
}

aclError Simulator::Run(uint32_t blocks, const std::function<void()>& kernel, Site site) {
  return Run(KernelKind::kVector, blocks, kernel, site);
}

aclError Simulator::Run(KernelKind kind, uint32_t blocks, const std::function<void()>& kernel,
                        Site site) {
  Launch(kind, blocks, kernel, stream, site);
  return aclrtSynchronizeStream(stream);
}

std::vector<Finding> Simulator::TakeFindings() { return Device::Get().reporter().Take(); }

std::vector<std::string> Simulator::TakeRules() {
  std::vector<std::string> rules;
  for (const Finding& finding : TakeFindings()) rules.emplace_back(NameOf(finding.rule));
  return rules;
}

}  // namespace ascsim::test
