// What a context's GetPlatformInfo points to. Valid C++11.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "acl/acl_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace fe {

using LocalMemType = platform_ascendc::CoreMemType;

// It holds nothing, since a process has one chip.
class PlatFormInfos {
 public:
  static uint32_t GetCoreNum() { return Chip().GetCoreNum(); }
  static uint32_t GetCoreNumByType(const std::string& type) {
    return type == "VectorCore" ? Chip().GetCoreNumAiv() : Chip().GetCoreNumAic();
  }
  static void GetLocalMemSize(LocalMemType memory, uint64_t& bytes) {
    Chip().GetCoreMemSize(memory, bytes);
  }
  // An entry of the vendor's configuration file. All but the chip's name are missing here.
  static bool GetPlatformRes(const std::string& section, const std::string& key,
                             std::string& value) {
    if (section != "version" || key != "SoC_version") return false;
    value = aclrtGetSocName();
    return true;
  }

 private:
  static platform_ascendc::PlatformAscendC Chip() {
    return platform_ascendc::PlatformAscendC(nullptr);
  }
};

}  // namespace fe
