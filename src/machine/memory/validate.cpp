#include "machine/memory/validate.h"

#include <fmt/core.h>

namespace ascsim {
namespace {

// Further than this from every argument, an address is not taken to derive from one.
constexpr uint64_t kReachOfAnArgument = uint64_t{1} << 36;

const char* Verb(Use use) { return Writes(use) ? "writes" : "reads"; }

// Whether an address outside every allocation was computed from a device pointer or a host one.
bool DerivesFromHost(const Launch& launch, Address address) {
  Address nearest = 0;
  launch.ForEachArgumentWord([&](Address word) {
    if (word <= address && address - word < kReachOfAnArgument) nearest = std::max(nearest, word);
  });
  const Allocation* allocation = launch.memory.Find(nearest);
  return (allocation == nullptr || !allocation->on_device) && IsMapped(address);
}

Finding HostPointer(const Core& core, const Touch& touch, const std::string& what) {
  return {Rule::kHostPointer,
          fmt::format("{} {} host memory as if it were GM", touch.call, Verb(touch.use)),
          "allocate with aclrtMalloc, copy the data over with aclrtMemcpy, and pass that pointer",
          {core.Here(touch.site, touch.pipe, fmt::format("{} it", Verb(touch.use))),
           Place::OnHost(core.launch().site, "passes " + what)}};
}

Finding ExplainGlobal(const Core& core, const Touch& touch) {
  const Launch& launch = core.launch();
  for (const HostArgument& argument : launch.host_arguments) {
    if (argument.stand_in.Surrounds(touch.view.begin)) {
      return HostPointer(core, touch, fmt::format("a host pointer as `{}`", argument.name));
    }
  }
  const Allocation* allocation = launch.memory.Find(touch.view.begin);
  if (allocation == nullptr || !allocation->on_device) {
    // An overrun from GM can land in host memory too, but hardly on an allocation's first byte.
    const bool exact = allocation != nullptr && allocation->begin == touch.view.begin;
    if (exact || DerivesFromHost(launch, touch.view.begin))
      return HostPointer(core, touch, "a host pointer");
    allocation = nullptr;
  }
  const Place access = core.Here(
      touch.site, touch.pipe,
      fmt::format("{} {}", Verb(touch.use), core.Describe(touch.view, touch.first, touch.bytes)));
  if (allocation == nullptr) {
    const bool null = touch.view.begin < PageBytes();
    return {Rule::kOutOfBounds,
            fmt::format("{} {} {}", touch.call, Verb(touch.use),
                        null ? "through a null GM address" : "GM that no allocation holds"),
            null ? "call SetGlobalBuffer with a pointer from aclrtMalloc"
                 : "check the offset that this core adds to the pointer",
            {access}};
  }
  if (!allocation->live) {
    return {Rule::kUseAfterFree,
            fmt::format("{} {} device memory that has been freed", touch.call, Verb(touch.use)),
            "call aclrtFree only after the last launch that uses the memory",
            {access, Place::OnHost(allocation->freed, "frees it")}};
  }
  return {Rule::kOutOfBounds,
          fmt::format("{} {} outside {}", touch.call, Verb(touch.use), allocation->Describe()),
          core.task().kind == CoreKind::kCube
              ? "shorten the last tile, in Matmul with SetTail, and check each core's offset and "
                "whether the matrix is transposed"
              : "shorten the last tile, and check the offsets of cores that have little or no work",
          {access}};
}

Finding ExplainLocal(const Core& core, const Touch& touch) {
  const View& view = touch.view;
  if (view.begin == 0) {
    return {Rule::kOutOfBounds,
            fmt::format("{} {} a LocalTensor that has no buffer", touch.call, Verb(touch.use)),
            "take it from AllocTensor, DeQue or Get, after InitBuffer",
            {core.Here(touch.site, touch.pipe, "")}};
  }
  const auto first = static_cast<int64_t>(touch.first - view.begin);
  return {
      Rule::kOutOfBounds,
      fmt::format("{} {} {} of a {}-byte {} buffer", touch.call, Verb(touch.use),
                  DescribeBytes(first, touch.bytes), view.end - view.begin, NameOf(view.memory)),
      view.memory == Memory::kUb
          ? "InitBuffer takes bytes, while counts and offsets are in elements; check both"
          : "the cube works in whole fractals, so round each side of the matrix up to them; "
            "InitBuffer takes bytes",
      {core.Here(touch.site, touch.pipe,
                 "leaves " + core.Describe(view, view.begin, view.end - view.begin))}};
}

}  // namespace

void RejectBounds(Core& core, const Touch& touch) {
  if (touch.view.memory == Memory::kGm) throw Fault{ExplainGlobal(core, touch)};
  const Memory memory = touch.view.memory;
  if (!core.memories.Holds(memory, touch.first, touch.bytes))
    throw Fault{ExplainLocal(core, touch)};
  core.memories.ViewOf(memory, touch.first - core.memories.Begin(memory), touch.bytes);
  core.memories.overrun = true;
  // One wrong size is mostly given to several buffers, each of which several calls then leave.
  const Site size{"", static_cast<int>(touch.view.end - touch.view.begin)};
  core.Report(Rule::kOutOfBounds, size, kNoSite, [&](Finding& finding) {
    Finding explained = ExplainLocal(core, touch);
    finding.message = std::move(explained.message);
    finding.fix = std::move(explained.fix);
    finding.places = std::move(explained.places);
  });
}

void RejectAlignment(Core& core, const Instruction& instruction, int operand) {
  const Operand& culprit = instruction.operands[operand];
  const View& view = culprit.view;
  const bool local = view.memory != Memory::kGm;
  throw Fault{
      {Rule::kMisaligned,
       fmt::format("{}'s {} must start at a multiple of {} bytes in {}, but is {} past one",
                   instruction.Name(), Writes(culprit.use) ? "destination" : "source",
                   culprit.alignment, NameOf(view.memory), view.address % culprit.alignment),
       local ? "offset a LocalTensor by whole 32-byte blocks; to shift by less, shift the "
               "GM side of a copy"
             : "align the address, or use DataCopyPad, which takes any",
       {core.Here(instruction.site, instruction.pipe,
                  "starts at " + core.Describe(view, view.address, 1))}}};
}

void RejectPath(const Core& core, const Instruction& copy) {
  throw Fault{
      {Rule::kBadParameter,
       fmt::format("{} has no path from {} to {}", copy.Name(),
                   NameOf(copy.operands[1].view.memory), NameOf(copy.operands[0].view.memory)),
       "move the data in two steps, through a memory that has a path to both",
       {core.Here(copy.site, Pipe::kS, "")}}};
}

void ValidateListed(Core& core, const Instruction& instruction, const Footprint& footprint) {
  for (const Span& span : footprint.spans) {
    const Operand& operand = instruction.operands[span.operand];
    if (operand.walk != Walk::kListed || operand.view.Holds(span.address, span.Extent())) continue;
    RejectBounds(core, {operand.view, span.address, span.Extent(), operand.use, instruction.pipe,
                        instruction.site, instruction.Name()});
  }
}

Finding ExplainWildPointer(const Core& core, Address address, Site site) {
  if (const std::optional<Memory> memory = core.memories.Around(address)) {
    return {Rule::kOutOfBounds,
            fmt::format("a raw pointer leaves {}", NameOf(*memory)),
            "check the pointer's offset",
            {core.Here(site, Pipe::kS, "")}};
  }
  const View view{address, address, address, 0, Memory::kGm, false, false};
  Finding finding =
      ExplainGlobal(core, {view, address, 1, Use::kRead, Pipe::kS, site, "a raw pointer"});
  // The signal does not say whether it was a load or a store.
  for (std::string* text : {&finding.message, &finding.places[0].note}) {
    text->replace(text->find("reads"), 5, "touches");
  }
  return finding;
}

}  // namespace ascsim
