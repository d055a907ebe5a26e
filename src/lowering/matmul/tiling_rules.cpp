// The reference's rules for a tiling. A finding names the field that breaks one.
#include <fmt/core.h>

#include "ascsim/api/matmul/types.h"
#include "engine/on_core.h"
#include "lowering/matmul/job.h"

namespace ascsim::matmul {
namespace {

class Rules {
 public:
  Rules(const Engine& engine, const Object& object, Site site)
      : engine_(engine), traits_(object.traits), tiling_(object.tiling), site_(site) {}

  void Check() const {
    const TCubeTiling& t = tiling_;
#define ASCSIM_NAMED(field) \
  std::pair { #field, t.field }
    for (const auto& [name, value] :
         {ASCSIM_NAMED(baseM), ASCSIM_NAMED(baseN), ASCSIM_NAMED(baseK), ASCSIM_NAMED(stepM),
          ASCSIM_NAMED(stepN), ASCSIM_NAMED(stepKa), ASCSIM_NAMED(stepKb), ASCSIM_NAMED(depthA1),
          ASCSIM_NAMED(depthB1)}) {
      if (value > 0 && value <= kLargest) continue;
      Stop(fmt::format("{} is {}, outside its range of 1 to {}", name, value, kLargest),
           "check that GetTiling did not return -1, and that its result reaches the kernel");
    }
    const bool along_rows = !traits_.a.may_transpose && traits_.b.may_transpose;
    RequireMultiple("baseM", t.baseM, kFractalRows);
    RequireMultiple("baseN", t.baseN, kFractalRows);
    RequireMultiple("baseK", t.baseK, along_rows ? FractalWidth(traits_.a.type) : kFractalRows);
    const uint64_t a = BytesOf(traits_.a.type, int64_t{t.baseM} * t.baseK);
    const uint64_t b = BytesOf(traits_.b.type, int64_t{t.baseN} * t.baseK);
    RequireRoom("baseM x baseK x dbL0A", a * Copies(t.dbL0A), Memory::kL0A);
    RequireRoom("baseN x baseK x dbL0B", b * Copies(t.dbL0B), Memory::kL0B);
    RequireRoom("baseM x baseN x dbL0C", sizeof(float) * t.baseM * t.baseN * Copies(t.dbL0C),
                Memory::kL0C);
    RequireRoom("depthA1 and depthB1",
                (traits_.a.memory == Memory::kL1 ? 0 : a * t.depthA1) +
                    (traits_.b.memory == Memory::kL1 ? 0 : b * t.depthB1),
                Memory::kL1);
    // These come last, since a line has one finding, and that must say why a core has ended.
    for (const auto& [name, value] :
         {ASCSIM_NAMED(dbL0A), ASCSIM_NAMED(dbL0B), ASCSIM_NAMED(dbL0C)}) {
      if (value != 1 && value != 2)
        Report(fmt::format("{} is {}, but must be 1 or 2", name, value));
    }
#undef ASCSIM_NAMED
    CheckDepth("depthA1", t.depthA1, "stepM x stepKa", t.stepM * t.stepKa);
    CheckDepth("depthB1", t.depthB1, "stepN x stepKb", t.stepN * t.stepKb);
    if (traits_.config.doMultiDataLoad && t.singleCoreK > 0) CheckMdl();
  }

 private:
  static constexpr int32_t kLargest = 4096;

  static int Copies(int32_t double_buffering) { return double_buffering == 2 ? 2 : 1; }

  [[noreturn]] void Stop(const std::string& problem, const char* fix = kFix) const {
    throw Fault{{Rule::kBadParameter,
                 "Matmul's tiling: " + problem,
                 fix,
                 {engine_.Here(site_, Pipe::kS, "")}}};
  }
  void Report(const std::string& problem) const {
    engine_.Report(Rule::kBadParameter, site_, kNoSite, [&](Finding& finding) {
      finding.message = "Matmul's tiling: " + problem;
      finding.fix = kFix;
      finding.places = {engine_.Here(site_, Pipe::kS, "")};
    });
  }

  void RequireMultiple(const char* name, int32_t value, uint32_t unit) const {
    if (value % unit != 0)
      Stop(fmt::format("{} is {}, but must be a multiple of {}", name, value, unit));
  }
  void RequireRoom(const char* fields, uint64_t bytes, Memory memory) const {
    const uint32_t room = engine_.memories.Bytes(memory);
    if (bytes > room)
      Stop(fmt::format("{} take {} bytes, but {} has {}", fields, bytes, NameOf(memory), room));
  }
  void CheckDepth(const char* name, int32_t depth, const char* steps, int32_t tiles) const {
    if (depth != tiles && depth != 2 * tiles)
      Report(fmt::format("{} is {}, but must be {}, which is {}, or twice that", name, depth, steps,
                         tiles));
  }

  void CheckMdl() const {
    const TCubeTiling& t = tiling_;
    const uint64_t a_loads = DivideUp(t.singleCoreK, int64_t{t.baseK} * t.stepKa);
    const uint64_t b_loads = DivideUp(t.singleCoreK, int64_t{t.baseK} * t.stepKb);
    if (a_loads > 1 && t.stepM != 1)
      Report("with MDL, stepM must be 1 unless stepKa covers all of K");
    if (b_loads > 1 && t.stepN != 1)
      Report("with MDL, stepN must be 1 unless stepKb covers all of K");
    if (a_loads % b_loads != 0 && b_loads % a_loads != 0)
      Report(
          "with MDL, the loads along K that stepKa gives must divide those of stepKb, or the "
          "reverse");
    const uint32_t preload = traits_.config.doMTE2Preload;
    if ((preload == 1 && a_loads > 1) || (preload == 2 && b_loads > 1))
      Report(fmt::format("doMTE2Preload needs {} to cover all of K",
                         preload == 1 ? "stepKa" : "stepKb"));
  }

  static constexpr const char* kFix =
      "take the tiling from GetTiling, or keep to the rules in docs/matmul.md";

  const Engine& engine_;
  const Traits& traits_;
  const TCubeTiling& tiling_;
  Site site_;
};

}  // namespace

TCubeTiling MergeTilings(const TCubeTiling& constant, const TCubeTiling* from_host) {
  using Fields = std::array<int32_t, sizeof(TCubeTiling) / sizeof(int32_t)>;
  TCubeTiling merged = constant;
  if (from_host == nullptr) {
    if (merged.M <= 0) merged.M = merged.singleCoreM;
    if (merged.N <= 0) merged.N = merged.singleCoreN;
    if (merged.Ka <= 0) merged.Ka = merged.Kb = merged.singleCoreK;
    return merged;
  }
  auto fields = __builtin_bit_cast(Fields, constant);
  const auto others = __builtin_bit_cast(Fields, *from_host);
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i] <= 0) fields[i] = others[i];
  }
  return __builtin_bit_cast(TCubeTiling, fields);
}

void Init(Object& object, const TCubeTiling& tiling, Site site) {
  object.tiling = tiling;
  object.computed = 0;
  ++ScalarWorkOf(object).starts;
  OnCore([&](Engine& engine) { Rules(engine, object, site).Check(); });
}

}  // namespace ascsim::matmul
