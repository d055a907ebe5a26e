// The entry points of ascsim/abi/narrow.h.
#include "ascsim/abi/narrow.h"

#include <fmt/core.h>

#include <cstring>

#include "engine/on_core.h"

namespace ascsim {
namespace {

struct FieldInfo {
  const char* name;
  Reach reach;
};

constexpr FieldInfo kFields[] = {
    {"", Reach::kAlways},
#define ASCSIM_FIELD(name, reach) {#name, Reach::k##reach},
#include "ascsim/abi/narrow_fields.def"
#undef ASCSIM_FIELD
};

const FieldInfo& InfoOf(Field field) { return kFields[static_cast<int>(field)]; }

uint64_t LargestIn(int bytes) { return (uint64_t{1} << 8 * bytes) - 1; }

void AddWrapFinding(const Core& core, const char* name, Passed value, int bytes, Site call,
                    Site given) {
  core.Report(Rule::kBadParameter, call, given, [&](Finding& finding) {
    finding.message = fmt::format("{} is {}, but has {} bits, so the chip sees {}", name, value,
                                  8 * bytes, static_cast<uint64_t>(value) & LargestIn(bytes));
    finding.fix = fmt::format("keep it from 0 to {}; work that is too large takes several calls",
                              LargestIn(bytes));
    finding.places = {core.Here(call, Pipe::kS, "")};
    if (IsSameLine(call, given)) return;
    finding.places[0].note = "uses it";
    finding.places.push_back(core.Here(given, Pipe::kS, "sets it"));
  });
}

// A constant has the same line whichever call uses it, unless it has only default values.
void WarnOfConstant(const Core& core, Site call, Site made) {
  const Site site = made.file != nullptr ? made : call;
  core.Report(Rule::kNotOnDevice, site, kNoSite, [&](Finding& finding) {
    finding.severity = Severity::kWarning;
    finding.message =
        "the vendor's parameter structs have no constexpr constructors, so they cannot be "
        "constexpr or static";
    finding.fix = "declare it inside the function that uses it, as const or as a plain variable";
    finding.places = {core.Here(site, Pipe::kS, "")};
  });
}

}  // namespace

void ReportWrap(const char* name, Passed value, int bytes, Site site) {
  OnCore([&](Engine& engine) { AddWrapFinding(engine, name, value, bytes, site, site); });
}

const void* GivenValues::WrappedMember() const {
  if (field_ == Field::kNone) return nullptr;
  const void* member = Pointer(AddressOf(this) + offset_);
  return std::memcmp(member, &value_, bytes_) == 0 ? member : nullptr;  // Hosts are little-endian.
}

void GivenValues::Remember(const void* member, int bytes, Passed value, Field field, Site site) {
  const auto offset = static_cast<int16_t>(AddressOf(member) - AddressOf(this));
  if (offset == offset_ || WrappedMember() == nullptr) field_ = Field::kNone;
  const bool wraps = static_cast<uint64_t>(value) > LargestIn(bytes);
  if (!wraps || (field_ != Field::kNone && InfoOf(field_).reach <= InfoOf(field).reach)) return;
  site_ = site;
  value_ = value;
  offset_ = offset;
  bytes_ = static_cast<uint8_t>(bytes);
  field_ = field;
}

void GivenValues::Report(Reach reach, Site site) const {
  OnCore([&](Engine& engine) {
    if (WrappedMember() != nullptr && InfoOf(field_).reach <= reach) {
      AddWrapFinding(engine, InfoOf(field_).name, value_, bytes_, site, site_);
    } else if (is_constant_ && field_ == Field::kNone && engine.checking()) {
      WarnOfConstant(engine, site, site_);
    }
  });
}

void GivenValues::ReportMasked(Passed repeats, Site site) const {
  if (CoreRegisters().counter_mode) return Report(Reach::kRepeats, site);
  Check(Narrowed<uint8_t>("repeatTime", repeats, site), site);
}

}  // namespace ascsim
