#include "lowering/cube/call.h"

#include <fmt/core.h>

namespace ascsim {

void CubeCall::RequireIn(const View& view, const char* name,
                         std::initializer_list<Memory> memories) const {
  if (std::find(memories.begin(), memories.end(), view.memory) != memories.end()) return;
  std::string wanted;
  for (const Memory memory : memories)
    wanted += fmt::format("{}{}", wanted.empty() ? "" : " or ", NameOf(memory));
  throw Fault{{Rule::kBadParameter,
               fmt::format("{}'s {} must lie in {}, but {}", InfoOf(op).name, name, wanted,
                           view.begin == 0 ? "has no buffer"
                                           : fmt::format("lies in {}", NameOf(view.memory))),
               "A1, B1 and C1 are L1; A2 is L0A, B2 is L0B, CO1 is L0C, and C2 is the bias table",
               {engine.Here(site, Pipe::kS, "")}}};
}

CubeRegisters& CubeSettings() {
  return OnCore([](Engine& engine) -> CubeRegisters& { return engine.cube.registers; });
}

}  // namespace ascsim
