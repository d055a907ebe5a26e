#include "lowering/matmul/job.h"

#include "engine/on_core.h"

namespace ascsim::matmul {

Steps::Steps(const Object& object) : triangle_(object.traits.triangle) {
  const TCubeTiling& tiling = object.tiling;
  const auto tiles = [](int32_t whole, int32_t base) {
    return whole <= 0 ? 0 : (whole - 1) / base + 1;
  };
  rows_ = tiles(tiling.singleCoreM, tiling.baseM);
  columns_ = tiles(tiling.singleCoreN, tiling.baseN);
  depth_ = tiles(tiling.singleCoreK, tiling.baseK);
  parts_ = object.traits.config.isPartialOutput ? depth_ : std::min(depth_, 1);
  const IterateOrder order = object.traits.config.iterateOrder;
  rows_first_ =
      order == IterateOrder::UNDEF ? tiling.iterateOrder == 0 : order == IterateOrder::ORDER_M;
}

Step Steps::operator[](int32_t index) const {
  const int32_t tile = index / parts_;
  const int32_t part = index % parts_;
  return {rows_first_ ? tile % rows_ : tile / columns_,
          rows_first_ ? tile / rows_ : tile % columns_, part, parts_ == 1 ? depth_ : part + 1};
}

bool Steps::IsComputed(const Step& step) const {
  return triangle_ == Triangle::kBoth || step.row == step.column ||
         (step.row < step.column) == (triangle_ == Triangle::kUpper);
}

uint64_t PackedPitch(const Object& object, uint64_t rows, uint64_t columns) {
  const OperandType& c = object.traits.c;
  if (c.format == CubeFormat::NZ) return rows;
  return c.format == CubeFormat::ND_ALIGN ? RoundUp(columns, FractalWidth(c.type)) : columns;
}

uint64_t PackedBytes(const Object& object, uint64_t rows, uint64_t columns) {
  const OperandType& c = object.traits.c;
  return BytesOf(c.type, rows * (c.format == CubeFormat::NZ ? RoundUp(columns, kFractalRows)
                                                            : PackedPitch(object, rows, columns)));
}

MatmulWork& ScalarWorkOf(const Object& object) {
  scalar_work.matmul.constant_tiling = object.traits.config.basicM != 0;
  return scalar_work.matmul;
}

void CountStep(const Job& job) {
  const MatmulConfig& config = job.object.traits.config;
  MatmulWork& work = ScalarWorkOf(job.object);
  work.continues = job.first_step != 0;
  ++(config.doMultiDataLoad || config.doSpecialMDL ? work.mdl_steps : work.norm_steps);
}

void Order(Route route, Site site) {
  const int32_t id = FindEventId(route, false, site);
  SetEvent(route, id, site);
  WaitEvent(route, id, site);
}

void Fail(const char* message, const char* fix, Site site) {
  OnCore([&](Engine& engine) {
    throw Fault{{Rule::kBadParameter, message, fix, {engine.Here(site, Pipe::kS, "")}}};
  });
  __builtin_unreachable();
}

}  // namespace ascsim::matmul
