// The entry points of tiling/platform/platform_ascendc.h.
#include <fmt/core.h>

#include "host/device.h"
#include "tiling/platform/platform_ascendc.h"

namespace platform_ascendc {
namespace {

constexpr uint32_t kSmallestReservation = 8 * 1024;
// Where cube and vector cores are apart, this much of UB and of L1 holds their messages.
constexpr uint32_t kMessageBytes = 256;
constexpr uint32_t kGroupWorkspaceBytes = 1024 * 1024;

const ascsim::Chip& DeviceChip() {
  ascsim::Device& device = ascsim::Device::Get();
  const std::lock_guard lock(device.mutex());
  return device.chip();
}

}  // namespace

PlatformAscendC::PlatformAscendC(fe::PlatFormInfos* /*platformInfo*/) : chip_(&DeviceChip()) {}
PlatformAscendC::PlatformAscendC(const ascsim::Chip& chip) : chip_(&chip) {}

SocVersion PlatformAscendC::GetSocVersion() const {
  switch (chip_->arch()) {
    case ascsim::Arch::k2201:
      return SocVersion::ASCEND910B;
    case ascsim::Arch::k2002:
      return SocVersion::ASCEND310P;
    case ascsim::Arch::k3002:
      return SocVersion::ASCEND310B;
    case ascsim::Arch::k1001:
      return SocVersion::ASCEND910;
  }
  return SocVersion::RESERVED_VERSION;
}

NpuArch PlatformAscendC::GetCurNpuArch() const { return static_cast<NpuArch>(chip_->arch()); }

uint32_t PlatformAscendC::GetVecRegLen() const { return 0; }  // Only the 950 has vector registers.

uint32_t PlatformAscendC::GetCoreNum() const { return chip_->vector_cores; }
uint32_t PlatformAscendC::GetCoreNumAic() const { return chip_->cube_cores; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return chip_->vector_cores; }

uint32_t PlatformAscendC::GetCoreNumVector() const {
  return chip_->Has(ascsim::Feature::kReportsBareVectorCores) ? chip_->bare_vector_cores : 0;
}

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum,
                                            uint32_t aivCoreNum) const {
  if (aicCoreNum == 0 || aivCoreNum < aicCoreNum) return sliceNum;
  const uint32_t vectors_per_block = aivCoreNum / aicCoreNum;
  const uint32_t blocks =
      sliceNum / vectors_per_block + (sliceNum % vectors_per_block != 0 ? 1 : 0);
  // A mixed kernel cannot have more blocks than there are cube cores.
  return vectors_per_block == 2 && blocks > aicCoreNum ? 0 : blocks;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
  using ascsim::Memory;
  const uint32_t messages = chip_->architecture->SplitsCores() ? kMessageBytes : 0;
  const uint64_t sizes[] = {
      chip_->BytesOf(Memory::kL0A), chip_->BytesOf(Memory::kL0B), chip_->BytesOf(Memory::kL0C),
      chip_->BytesOf(Memory::kL1) - messages, chip_->l2_bytes,
      chip_->BytesOf(Memory::kUb) - messages - reserved_ub_bytes_, chip_->gm_bytes,
      // Only the part that holds scales counts.
      std::min<uint32_t>(chip_->BytesOf(Memory::kFixpipe), 2048), chip_->BytesOf(Memory::kBias)};
  const auto index = static_cast<size_t>(memType);
  size = index < std::size(sizes) ? sizes[index] : 0;
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const {
  bwSize = 0;
  if (memType == CoreMemType::L2) bwSize = chip_->l2_bytes_per_cycle;
  if (memType == CoreMemType::HBM) bwSize = chip_->gm_bytes_per_cycle;
}

void PlatformAscendC::ReserveLocalMemory(ReservedSize size) {
  reserved_ub_bytes_ = kSmallestReservation << static_cast<int>(size);
}

uint32_t PlatformAscendC::GetLibApiWorkSpaceSize() const {
  return chip_->architecture->system_workspace_bytes;
}
uint32_t PlatformAscendC::GetResGroupBarrierWorkSpaceSize() const { return kGroupWorkspaceBytes; }
uint32_t PlatformAscendC::GetResCubeGroupWorkSpaceSize() const { return kGroupWorkspaceBytes; }

PlatformAscendC* PlatformAscendCManager::GetInstance() { return GetInstance(nullptr); }

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion) {
  static PlatformAscendC* instance = nullptr;
  const std::lock_guard lock(ascsim::Device::Get().mutex());
  if (instance != nullptr) return instance;
  const ascsim::Chip* chip =
      customSocVersion != nullptr ? ascsim::FindChip(customSocVersion) : &DeviceChip();
  if (chip == nullptr) {
    fmt::print(stderr, "ascsim: error: GetInstance: unknown chip {}; the chips are {}\n",
               customSocVersion, ascsim::ChipNames());
    return nullptr;
  }
  instance = new PlatformAscendC(*chip);
  return instance;
}

}  // namespace platform_ascendc
