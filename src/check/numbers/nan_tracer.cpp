#include "check/numbers/nan_tracer.h"

#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "ascsim/isa/crosslane.h"
#include "ascsim/isa/float16.h"
#include "machine/core.h"
#include "machine/lanes.h"

namespace ascsim {
namespace {

// A result is new if it ranks above all of its inputs.
enum class Rank : uint8_t { kFinite, kInfinite, kNan };

Rank RankOf(float value) {
  if (std::isnan(value)) return Rank::kNan;
  return std::isinf(value) ? Rank::kInfinite : Rank::kFinite;
}

bool IsFloating(DType type) {
  return type == DType::kFloat || type == DType::kHalf || type == DType::kBfloat16;
}

float ValueAt(DType type, const void* bytes) {
  float wide = 0;
  uint16_t narrow = 0;
  if (type == DType::kFloat) return std::memcpy(&wide, bytes, sizeof(wide)), wide;
  std::memcpy(&narrow, bytes, sizeof(narrow));
  if (type == DType::kHalf) return half::FromBits(narrow);
  return bfloat16_t::FromBits(narrow);
}

bool IsFloatingInput(const Operand& operand) {
  return Reads(operand.use) && IsFloating(operand.type);
}

// Kernels fill, clamp and mask with infinities on purpose.
bool PassesScalarOn(Op op) { return op == Op::kDuplicate || op == Op::kMaxs || op == Op::kMins; }

// Other instructions only move values, or keep indices in floating-point tensors.
bool AddsUp(const Instruction& instruction) {
  const bool sums = InfoOf(instruction.op).shape == Shape::kReduction &&
                    static_cast<AscendC::ReduceType>(instruction.mode) == AscendC::ReduceType::SUM;
  return sums || instruction.op == Op::kBilinearInterpolation || instruction.pipe == Pipe::kM ||
         instruction.pipe == Pipe::kFix;
}

// Observers come before an instruction runs, so its results are judged when the next thing happens.
class TaskTracer final : public TaskObserver {
 public:
  explicit TaskTracer(const Core& core) : core_(core) {}

  void OnInstruction(const Instruction& instruction, const Footprint& footprint,
                     Work /*work*/) override {
    Judge();
    const Operand& dst = instruction.operands[0];
    if (!IsFloating(dst.type) || dst.use == Use::kScratch || (found_infinity_ && found_nan_))
      return;
    op_ = instruction.op;
    name_ = instruction.Name();
    pipe_ = instruction.pipe;
    site_ = instruction.site;
    dst_ = dst;
    if (InfoOf(op_).shape == Shape::kLanewise) {
      NoteLanes(instruction);
    } else if (AddsUp(instruction)) {
      NoteWhole(instruction, footprint);
    }
  }
  void OnScalar(const ScalarEvent& /*event*/) override { Judge(); }
  void OnLook(const Look& /*look*/) override {}
  void OnSync(const SyncEvent& /*event*/) override { Judge(); }
  void OnEnd(bool /*completed*/) override { Judge(); }

 private:
  static constexpr int kShownInputs = 3;

  struct Result {
    Address address;
    Rank worst_input = Rank::kFinite;
    uint8_t input_count = 0;
    float inputs[kShownInputs] = {};
  };

  void NoteLanes(const Instruction& instruction) {
    const Operand* operands = instruction.operands;
    int count = instruction.operand_count;
    while (operands[count - 1].walk != Walk::kLanes) --count;
    const float scalar = ValueAt(dst_.type, &instruction.scalar);
    const Rank given = PassesScalarOn(op_) && std::isinf(scalar) ? Rank::kInfinite : Rank::kFinite;
    ForEachSegment(instruction.lanes, operands, count, [&](const Address* first, uint64_t lanes) {
      for (uint64_t lane = 0; lane < lanes; ++lane) {
        Result result{first[0] + LaneBytes(dst_, lane), given};
        for (int i = 0; i < count; ++i) {
          if (!IsFloatingInput(operands[i])) continue;
          const float input =
              ValueAt(operands[i].type, Pointer(first[i] + LaneBytes(operands[i], lane)));
          result.worst_input = std::max(result.worst_input, RankOf(input));
          // Inside a library call, the inputs are intermediate values.
          if (result.input_count < kShownInputs && instruction.caller == nullptr)
            result.inputs[result.input_count++] = input;
        }
        if (!std::isfinite(scalar) && result.input_count < kShownInputs)
          result.inputs[result.input_count++] = scalar;
        results_.push_back(result);
      }
    });
  }

  void NoteWhole(const Instruction& instruction, const Footprint& footprint) {
    const auto for_each_element = [&](const Span& span, auto visit) {
      const uint64_t bytes = LaneBytes(instruction.operands[span.operand], 1);
      span.ForEachRun([&](Address begin, Address end) {
        for (Address at = begin; at + bytes <= end; at += bytes) visit(at);
      });
    };
    Rank worst = Rank::kFinite;
    for (const Span& span : footprint.spans) {
      const Operand& operand = instruction.operands[span.operand];
      if (!IsFloatingInput(operand)) continue;
      for_each_element(span, [&](Address at) {
        worst = std::max(worst, RankOf(ValueAt(operand.type, Pointer(at))));
      });
    }
    for (const Span& span : footprint.spans) {
      if (span.operand == 0)
        for_each_element(span, [&](Address at) { results_.push_back({at, worst}); });
    }
  }

  void Judge() {
    for (const Result& result : results_) {
      const float value = ValueAt(dst_.type, Pointer(result.address));
      if (RankOf(value) <= result.worst_input) continue;
      if (!std::exchange(std::isnan(value) ? found_nan_ : found_infinity_, true))
        Report(result, value);
    }
    results_.clear();
  }

  void Report(const Result& result, float value) const {
    const bool nan = std::isnan(value);
    core_.Report(Rule::kNonFinite, site_, nan ? site_ : kNoSite, [&](Finding& finding) {
      finding.severity = Severity::kWarning;
      finding.message =
          fmt::format("{} makes the block's first {}", name_, nan ? "NaN" : "infinity");
      if (result.input_count != 0) {
        finding.message += fmt::format(
            ", from {}", fmt::join(result.inputs, result.inputs + result.input_count, " and "));
      }
      finding.fix = "check the range of its inputs, including any scalar and any padding";
      finding.places = {core_.Here(
          site_, pipe_,
          "writes it to " + core_.Describe(dst_.view, result.address, LaneBytes(dst_, 1)))};
    });
  }

  const Core& core_;
  bool found_infinity_ = false;
  bool found_nan_ = false;
  // The last instruction.
  Op op_{};
  const char* name_ = "";
  Pipe pipe_{};
  Site site_ = kNoSite;
  Operand dst_{};
  std::vector<Result> results_;
};

class NanTracer final : public Observer {
 public:
  void OnHost(const HostEvent& /*event*/, std::vector<Finding>& /*findings*/) override {}
  void BeginLaunch(const Launch& /*launch*/) override {}
  std::unique_ptr<TaskObserver> Watch(const Core& core) override {
    return std::make_unique<TaskTracer>(core);
  }
  void EndLaunch(const Launch& /*launch*/, std::vector<Finding>& /*findings*/) override {}
};

}  // namespace

std::unique_ptr<Observer> MakeNanTracer() { return std::make_unique<NanTracer>(); }

}  // namespace ascsim
