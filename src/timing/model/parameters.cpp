#include "timing/model/parameters.h"

#include <nlohmann/json.hpp>

#include "support/files.h"

namespace ascsim::timing {

double* Parameters::Find(std::string_view name) {
#define ASCSIM_MATCH(member) \
  if (name == #member) return &(member);
  ASCSIM_TIMING_PARAMETERS(ASCSIM_MATCH)
  ASCSIM_MATCH(clock_mhz)
  ASCSIM_MATCH(hbm_share)
#undef ASCSIM_MATCH
  return nullptr;
}

void Parameters::ScaleTo(const Chip& chip) {
  const Chip& fitted = AllChips().front();
  if (chip.gm_bytes < fitted.gm_bytes) hbm_share = half_hbm_share;
  if (chip.arch() != fitted.arch()) {
    // Lacking any figure, assume a memory system in proportion to the cores that it feeds.
    hbm_share = static_cast<double>(chip.vector_cores) * chip.clock_mhz /
                (fitted.vector_cores * fitted.clock_mhz);
    l2_gb_per_s *= hbm_share;
  }
  hbm_read_gb_per_s *= hbm_share;
  hbm_write_gb_per_s *= hbm_share;
}

Parameters LoadParameters(const std::string& path, const Chip& chip) {
  const Chip& default_chip = AllChips().front();
  Parameters parameters;
  parameters.clock_mhz = chip.clock_mhz;
  try {
    const nlohmann::json chips = nlohmann::json::parse(ReadFile(path)).at("chips");
    parameters.calibrated = chips.contains(chip.name);
    const nlohmann::json& entry = chips.at(parameters.calibrated ? chip.name : default_chip.name);
    parameters.clock_mhz = entry.value("clock_mhz", parameters.clock_mhz);
    parameters.hbm_share = entry.value("hbm_share", 1.0);
    const nlohmann::json& values =
        (entry.contains("same_as") ? chips.at(entry["same_as"].get<std::string>()) : entry)
            .at("parameters");
#define ASCSIM_READ(name) parameters.name = values.at(#name).at("value").get<double>();
    ASCSIM_TIMING_PARAMETERS(ASCSIM_READ)
#undef ASCSIM_READ
  } catch (const nlohmann::json::exception& error) {
    throw std::runtime_error(path + " is damaged: " + error.what());
  }
  parameters.ScaleTo(chip);
  return parameters;
}

}  // namespace ascsim::timing
