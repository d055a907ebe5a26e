// What the lowering of every cube call begins with.
#pragma once

#include <initializer_list>

#include "engine/on_core.h"

namespace ascsim {

// One of the kernel's calls, on a core that has a cube unit.
struct CubeCall {
  Engine& engine;
  Op op;
  Site site;

  // Ends the core unless the operand, which has that name in the reference, lies in one of these.
  void RequireIn(const View& view, const char* name, std::initializer_list<Memory> memories) const;
  void CheckRange(const char* name, int64_t value, int64_t low, int64_t high) const {
    if (value < low || value > high) engine.ReportRange(name, value, low, high, site);
  }
  // Reports a bad parameter unless the rule holds, and says whether it does.
  bool Check(bool holds, const char* rule) const {
    if (!holds) engine.ReportParameter(rule, site);
    return holds;
  }
};

// Runs lower(call), unless this is a vector core.
template <typename Lower>
void OnCube(Op op, Site site, const Lower& lower) {
  OnCore([&](Engine& engine) {
    if (engine.parts().Has(Pipe::kM)) return lower(CubeCall{engine, op, site});
    engine.Step(site);
    engine.Drop(op, site);
  });
}

}  // namespace ascsim
