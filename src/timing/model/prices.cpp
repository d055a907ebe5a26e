#include "timing/model/prices.h"

#include <map>
#include <tuple>

namespace ascsim::timing {
namespace {

using Kind = Action::Kind;

void PriceInstruction(const Action& action, const Parameters& p, Price& price) {
  price.cycles = static_cast<double>(action.cycles);
  if (action.unit == Unit::kCube) {
    price.cycles += p.mmad_gap_cycles;
    price.latency = p.mmad_latency_cycles;
  } else if (action.unit != Unit::kVector) {
    price.latency = p.l0_load_latency_cycles;
  } else {
    price.cycles += static_cast<double>(action.conflict_cycles) +
                    action.collisions * p.bank_collision_cycles +
                    (action.reductions == 0 ? p.startup_cycles
                                            : action.reductions * p.reduction_startup_cycles +
                                                  (action.reductions - 1) * p.barrier_cycles);
  }
}

void PriceTransfer(const Action& action, const Parameters& p, Price& price) {
  const bool loads = action.kind == Kind::kLoad;
  const bool to_cube = loads && action.core == CoreKind::kCube;
  PortPrice& port = price.port;
  port.per_byte = 1 / (action.unit == Unit::kFixpipe ? p.fixpipe_bytes_per_cycle
                       : to_cube                     ? p.cube_load_bytes_per_cycle
                       : loads                       ? p.load_bytes_per_cycle
                                                     : p.store_bytes_per_cycle);
  if (loads) port.per_missed_line = p.CyclesOfNs(to_cube ? p.cube_miss_ns : p.miss_ns);
  if (action.op == Op::kDataCopyToNz) {
    port.per_burst = p.nz_row_cycles;
    if (action.stride > action.burst_bytes) port.per_shifted_sector = p.nz_shifted_sector_cycles;
  }
  price.cycles = p.startup_cycles;
}

void PriceScalarWork(const Action& action, const Parameters& p, Price& price) {
  const double share = action.constant_tiling ? p.matmul_constant_share : 1;
  switch (action.job) {
    case ScalarJob::kStore:
    case ScalarJob::kLoad:
      price.cycles = p.scalar_access_cycles;
      return;
    case ScalarJob::kLeadingLoad:
      price.cycles = p.scalar_access_cycles + p.scalar_load_latency_cycles;
      return;
    case ScalarJob::kElementArithmetic:
    case ScalarJob::kArithmetic:
      price.cycles = p.scalar_operation_cycles;
      return;
    case ScalarJob::kMatmulStart:
      price.fetch = share * p.CyclesOfNs(p.matmul_start_ns);
      return;
    case ScalarJob::kMatmulServerStart:
      price.fetch = p.CyclesOfNs(p.matmul_server_start_ns);
      return;
    case ScalarJob::kMatmulNormStep:
      price.cycles = share * p.matmul_norm_step_cycles;
      return;
    case ScalarJob::kMatmulMdlStep:
      price.cycles = share * p.matmul_mdl_step_cycles;
      return;
  }
}

Price PriceOf(const Action& action, const Parameters& p) {
  Price price{action.kind, action.unit, action.guess};
  if (action.kind == Kind::kScalar) {
    PriceScalarWork(action, p, price);
    return price;
  }
  if (action.kind == Kind::kCompute) PriceInstruction(action, p, price);
  if (action.Transfers()) PriceTransfer(action, p, price);
  if (action.Transfers() && !action.Copies()) return price;
  if (action.kind == Kind::kDrain && action.unit == Unit::kVector) price.cycles = p.barrier_cycles;
  price.issue = action.from_queue ? p.queue_call_cycles : p.issue_cycles;
  // A flag or a barrier is one machine instruction, and the other calls are many.
  if (action.IsInstruction() || action.from_queue) price.fetch = p.CyclesOfNs(p.fetch_ns);
  return price;
}

}  // namespace

PriceList::PriceList(const RecordedLaunch& launch, const Parameters& parameters,
                     bool has_run_before) {
  constexpr uint32_t kWakeFlags = kUnitCount * kUnitCount;
  std::map<uint16_t, uint32_t> flag_indexes;
  std::map<std::tuple<uint32_t, Unit, Unit, Op, uint8_t, ScalarJob>, uint32_t> code_indexes;
  prices.reserve(launch.actions.size());
  for (const Action& action : launch.actions) {
    Price& price = prices.emplace_back(PriceOf(action, parameters));
    price.flag =
        action.kind == Kind::kFollow
            ? WakeFlag(action.peer, IndexOf(action.unit))
            : kWakeFlags + flag_indexes.emplace(action.flag, flag_indexes.size()).first->second;
    if (price.fetch == 0) continue;
    // Most of Matmul's start is the fetching of its long code, which all its objects share.
    if (action.kind == Kind::kScalar && has_run_before) price.fetch *= parameters.matmul_warm_share;
    const uint32_t line = action.kind == Kind::kScalar ? 0 : action.line;
    price.code =
        code_indexes
            .try_emplace({line, action.unit, action.peer, action.op, action.ordinal, action.job},
                         code_indexes.size())
            .first->second;
  }
  flags = kWakeFlags + static_cast<uint32_t>(flag_indexes.size());
  codes = static_cast<uint32_t>(code_indexes.size());
}

}  // namespace ascsim::timing
