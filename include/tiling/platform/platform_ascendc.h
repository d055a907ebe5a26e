// What host code may ask about the chip. Valid C++11.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "platform/soc_spec.h"

namespace ascsim {
struct Chip;
}

namespace fe {
class PlatFormInfos;
}

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };

enum class SocVersion {
  ASCEND910,
  ASCEND910B,
  ASCEND310P,
  ASCEND310B,
  ASCEND950,
  ASCEND910_95 = ASCEND950,
  ASCEND910_93,  // Never returned: these chips answer ASCEND910B.
  RESERVED_VERSION = 99999,
};

enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

class __attribute__((visibility("default"))) PlatformAscendC {
 public:
  // A process has one chip, so there is nothing to learn from `platformInfo`.
  explicit PlatformAscendC(fe::PlatFormInfos* platformInfo);

  SocVersion GetSocVersion() const;
  NpuArch GetCurNpuArch() const;
  uint32_t GetVecRegLen() const;

  uint32_t GetCoreNum() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNumVector() const;
  uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const;
  uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const {
    return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
  }

  void GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const;
  void GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const;
  void ReserveLocalMemory(ReservedSize size);

  uint32_t GetLibApiWorkSpaceSize() const;
  uint32_t GetResGroupBarrierWorkSpaceSize() const;
  uint32_t GetResCubeGroupWorkSpaceSize() const;

 private:
  friend class PlatformAscendCManager;
  explicit PlatformAscendC(const ascsim::Chip& chip);

  const ascsim::Chip* chip_;
  uint32_t reserved_ub_bytes_ = 0;
};

class __attribute__((visibility("default"))) PlatformAscendCManager {
 public:
  PlatformAscendCManager() = delete;

  static PlatformAscendC* GetInstance();
  // The first call that succeeds picks the chip for all later ones. Null for an unknown name.
  static PlatformAscendC* GetInstance(const char* customSocVersion);
};

ASCSIM_GUARD_SIZES(Platform, PlatformAscendC);

}  // namespace platform_ascendc
