// The numbers that the model needs. share/profile/parameters.json holds their values and sources.
#pragma once

#include <string>
#include <string_view>

#include "machine/chip.h"

namespace ascsim::timing {

#define ASCSIM_TIMING_PARAMETERS(X) \
  X(launch_ns)                      \
  X(block_start_ns)                 \
  X(fetch_ns)                       \
  X(issue_cycles)                   \
  X(queue_call_cycles)              \
  X(queue_setup_cycles)             \
  X(scalar_operation_cycles)        \
  X(scalar_access_cycles)           \
  X(scalar_load_latency_cycles)     \
  X(startup_cycles)                 \
  X(barrier_cycles)                 \
  X(reduction_startup_cycles)       \
  X(bank_collision_cycles)          \
  X(load_bytes_per_cycle)           \
  X(store_bytes_per_cycle)          \
  X(miss_ns)                        \
  X(l2_latency_ns)                  \
  X(hbm_latency_ns)                 \
  X(hbm_loaded_latency_ns)          \
  X(l2_gb_per_s)                    \
  X(l2_least_share)                 \
  X(hbm_read_gb_per_s)              \
  X(hbm_write_gb_per_s)             \
  X(half_hbm_share)                 \
  X(uncached_burst_bytes)           \
  X(cube_load_bytes_per_cycle)      \
  X(cube_miss_ns)                   \
  X(nz_row_cycles)                  \
  X(nz_shifted_sector_cycles)       \
  X(fixpipe_bytes_per_cycle)        \
  X(l0_load_latency_cycles)         \
  X(mmad_gap_cycles)                \
  X(mmad_latency_cycles)            \
  X(mixed_block_ns)                 \
  X(matmul_start_ns)                \
  X(matmul_server_start_ns)         \
  X(matmul_warm_share)              \
  X(matmul_norm_step_cycles)        \
  X(matmul_mdl_step_cycles)         \
  X(matmul_constant_share)

struct Parameters {
#define ASCSIM_MEMBER(name) double name = 0;
  ASCSIM_TIMING_PARAMETERS(ASCSIM_MEMBER)
#undef ASCSIM_MEMBER
  double clock_mhz = 0;
  double hbm_share = 1;  // Of the default chip's rates, where a source gives this chip less.
  bool calibrated = false;

  double CyclesOfNs(double ns) const { return ns * clock_mhz / 1000; }
  double CyclesPerByte(double gb_per_s) const { return clock_mhz / (gb_per_s * 1000); }
  // Scales the shared bandwidths, which are those of the default chip until then.
  void ScaleTo(const Chip& chip);
  // Null for an unknown name.
  double* Find(std::string_view name);
};

// A chip that the file does not list borrows the default chip's values, and is not calibrated.
// Throws std::runtime_error.
Parameters LoadParameters(const std::string& path, const Chip& chip);

}  // namespace ascsim::timing
