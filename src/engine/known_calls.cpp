#include "engine/known_calls.h"

namespace ascsim {

KnownCalls::Call& KnownCalls::Add(const DenseLanes& lanes, const View& dst, const View& first,
                                  const View& second, Site site) {
  const uint32_t slot = SlotOf(lanes, site);
  if (calls_[slot] == nullptr)
    calls_[slot] = std::make_unique<Call>(Call{{lanes.form.op, Pipe::kV, site}, {}, 0});
  Call& call = *calls_[slot];
  call.form = __builtin_bit_cast(uint64_t, lanes.form);
  DescribeCall(lanes, dst, first, second, site, call.instruction);
  call.footprint.SetRuns(call.instruction, lanes.result_bytes, lanes.source_bytes);
  call.footprint.list_flows = ListLanewiseFlows;
  call.footprint.identity = ++added_ * Footprint::kIdentitySlots + slot;
  return call;
}

}  // namespace ascsim
