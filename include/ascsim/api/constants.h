// The vendor's named sizes, and the kind of core that the source is compiled for.
#pragma once

#include <cstdint>

#include "ascsim/api/qualifiers.h"
#include "ascsim/api/shared_constants.h"
#include "ascsim/isa/architectures.h"
#include "ascsim/isa/core_state.h"

namespace AscendC {

inline constexpr uint16_t ONE_BLK_SIZE = 32;
inline constexpr uint16_t ONE_REPEAT_BYTE_SIZE = 256;
inline constexpr uint8_t MAX_REPEAT_TIMES = 255;
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8;
inline constexpr int32_t DEFAULT_C0_SIZE = 32;
inline constexpr int32_t DEFAULT_BLOCK_SIZE = 256;
inline constexpr int32_t BYTE_PER_FRACTAL = 512;
inline constexpr uint8_t B8_BYTE_SIZE = 1;
inline constexpr uint8_t B16_BYTE_SIZE = 2;
inline constexpr uint8_t B32_BYTE_SIZE = 4;
inline constexpr uint8_t B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16;
inline constexpr uint8_t B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128;
inline constexpr int32_t B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16;
inline constexpr uint32_t ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64;
inline constexpr int32_t HALF_FACTOR = 2;
inline constexpr int32_t BRCB_BROADCAST_NUMBER = 8;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
inline constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint32_t F32_INF = 0x7F800000;
inline constexpr uint32_t F32_NEG_INF = 0xFF800000;

inline constexpr uint32_t TOTAL_UB_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kUb);
inline constexpr uint32_t TOTAL_L1_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kL1);
inline constexpr uint32_t TOTAL_L0A_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kL0A);
inline constexpr uint32_t TOTAL_L0B_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kL0B);
inline constexpr uint32_t TOTAL_L0C_SIZE = ascsim::kTarget.BytesOf(ascsim::Memory::kL0C);
// The part of UB that no operation takes as scratch.
inline constexpr uint32_t TOTAL_VEC_LOCAL_SIZE = ascsim::kTarget.unreserved_ub_bytes;
inline constexpr uint32_t TMP_UB_OFFSET = TOTAL_VEC_LOCAL_SIZE;
inline constexpr uint32_t TMP_UB_SIZE = TOTAL_UB_SIZE - TOTAL_VEC_LOCAL_SIZE;
inline constexpr uint32_t RESERVED_WORKSPACE = ascsim::kTarget.system_workspace_bytes;

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;

}  // namespace AscendC

constexpr uint64_t ASC_UB_SIZE = AscendC::TOTAL_UB_SIZE;

namespace ascsim {
#ifdef ASCSIM_CUBE_SIDE
static constexpr int32_t kCompiledCoreType = AscendC::AIC;
#else
static constexpr int32_t kCompiledCoreType = kTarget.SplitsCores() ? AscendC::AIV : AscendC::MIX;
#endif
}  // namespace ascsim

#ifdef ASCSIM_SIDE_AT_RUN_TIME
// Where the language asks for a constant, this gives the side that is being compiled.
static constexpr int32_t AscsimCoreType() {
  if (__builtin_is_constant_evaluated() || !ascsim::kTarget.SplitsCores())
    return ascsim::kCompiledCoreType;
  return ascsim::core_state.kind == ascsim::CoreKind::kCube ? AscendC::AIC : AscendC::AIV;
}
#define g_coreType AscsimCoreType()
#define ASCSIM_SIDE_TEST(condition) (condition)
#else
constexpr int32_t g_coreType = ascsim::kCompiledCoreType;
#define ASCSIM_SIDE_TEST(condition) constexpr(condition)
#endif

// Written as `if ASCEND_IS_AIV { ... }`.
#define ASCEND_IS_AIV ASCSIM_SIDE_TEST(g_coreType == AscendC::AIV)
#define ASCEND_IS_AIC ASCSIM_SIDE_TEST(g_coreType == AscendC::AIC)
#define ASCEND_IS_NOT_AIV ASCSIM_SIDE_TEST(g_coreType != AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCSIM_SIDE_TEST(g_coreType != AscendC::AIC)
