#include "machine/finding_log.h"

#include <algorithm>
#include <iterator>

#include "ascsim/isa/core_state.h"
#include "machine/memory/mapping.h"
#include "machine/schedule/traps.h"

namespace ascsim {

void FindingLog::Add(Finding finding, const Moment& moment) {
  finding.moment = moment;
  if (core_state.on_core) {
    Trap here;
    here.ListCallers();
    for (const void* caller : here.callers) finding.return_addresses.push_back(AddressOf(caller));
  }
  findings_.push_back(std::move(finding));
}

Finding* FindingLog::AddOrCount(Rule rule, Site site, Site other, const Moment& moment) {
  for (const Cause& known : causes_) {
    if (known.rule == rule && IsSameLine(known.site, site) && IsSameLine(known.other, other)) {
      ++findings_[known.index].count;
      return nullptr;
    }
  }
  causes_.push_back({rule, site, other, findings_.size()});
  Add({rule, "", "", {}}, moment);
  return &findings_.back();
}

void FindingLog::MoveTo(std::vector<Finding>& findings) {
  std::move(findings_.begin(), findings_.end(), std::back_inserter(findings));
  findings_.clear();
  causes_.clear();
}

}  // namespace ascsim
