#include <string>

#include "ascsim/abi/cast.h"
#include "engine/on_core.h"

namespace ascsim {

void ReportRoundMode(DType source, DType destination, AscendC::RoundMode mode, Site site) {
  OnCore([&](Engine& engine) {
    if (!engine.checking()) return;
    const Chip& chip = engine.launch().chip;
    const RoundModeSet modes = chip.architecture->RoundModesOf(Op::kCast, source, destination);
    std::string message = std::string("Cast from ") + NameOf(source) + " to " +
                          NameOf(destination) + " has no " + NameOf(mode) + " on " + chip.name;
    const char* separator = ", only ";
    for (uint8_t index = 0; index < kRoundModeCount; ++index) {
      const auto other = static_cast<AscendC::RoundMode>(index);
      if ((modes & SetOf(other)) == 0) continue;
      message.append(separator).append(NameOf(other));
      separator = ", ";
    }
    engine.ReportParameter(message.c_str(), site);
  });
}

}  // namespace ascsim
