// Values that wrap because a parameter, or a member of a parameter struct, is too narrow for them.
//
// Parameters are declared wide, and narrowed inside the call. Members keep the vendor's types, so
// that kernels can use them in every way that they can on the chip. Instead a struct remembers what
// it was given, and the call that depends on a wrapped member reports it.
#pragma once

#include <cstdint>

#include "ascsim/abi/guard.h"
#include "ascsim/isa/core_state.h"
#include "ascsim/isa/site.h"

namespace ascsim {

// The type of a parameter that the vendor declares narrower.
using Passed = int64_t;

// Reports a bad-parameter finding. The kernel goes on with the low `bytes` of the value.
ASCSIM_EXPORT void ReportWrap(const char* name, Passed value, int bytes, Site site);

template <typename Narrow>
Narrow Narrowed(const char* name, Passed value, Site site, bool matters = true) {
  const auto narrow = static_cast<Narrow>(value);
  if (__builtin_expect(narrow != value && matters, 0))
    ReportWrap(name, value, sizeof(Narrow), site);
  return narrow;
}

enum class Field : uint8_t {
  kNone,
#define ASCSIM_FIELD(name, reach) name,
#include "ascsim/abi/narrow_fields.def"
#undef ASCSIM_FIELD
};

// How far a call gets. It never uses a stride between rows if it has one row, or a stride between
// repeats, bursts or matrices if it has one of those.
enum class Reach : uint8_t { kAlways, kRows, kRepeats };

// The Site of a constructor's call. An argument of 0 could pass for a plain Site, which would make
// `{1, bytes, 0, 0, 0}` fit a struct of four members.
struct Maker : Site {
  explicit constexpr Maker(const char* file_name = __builtin_FILE(),
                           int line_number = __builtin_LINE())
      : Site(file_name, line_number) {}
};

// What a parameter struct's members cannot show: the wrapped value that calls depend on most.
class ASCSIM_EXPORT GivenValues {
 public:
  // `member` lies in the same struct as this.
  template <typename Narrow>
  constexpr Narrow& Assign(Narrow& member, Passed value, Field field, Site site) {
    member = static_cast<Narrow>(value);
    if (__builtin_is_constant_evaluated()) {
      site_ = site;
    } else if (__builtin_expect(member != value || field_ != Field::kNone, 0)) {
      Remember(&member, sizeof(Narrow), value, field, site);
    }
    return member;
  }
  // The member's value, had it been wide enough.
  template <typename Narrow>
  constexpr Passed Unwrapped(const Narrow& member) const {
    return field_ != Field::kNone && WrappedMember() == &member ? value_ : member;
  }

  void Check(Reach reach, Site site) const {
    if (__builtin_expect(IsSuspect(), 0)) Report(reach, site);
  }
  void Check(uint64_t repeats, Site site) const {
    Check(repeats > 1 ? Reach::kRepeats : Reach::kRows, site);
  }
  // For a call whose mask may be a counter, which then decides the repeats. Gives the repeats.
  uint8_t CheckMasked(Passed repeats, Site site) const {
    if (__builtin_expect(static_cast<uint8_t>(repeats) != repeats || IsSuspect(), 0))
      ReportMasked(repeats, site);
    return static_cast<uint8_t>(repeats);
  }
  // False if those checks would find nothing.
  bool IsSuspect() const { return field_ != Field::kNone || is_constant_; }

 private:
  // Null if the member has since been changed in a way that Assign did not see.
  const void* WrappedMember() const;
  void Remember(const void* member, int bytes, Passed value, Field field, Site site);
  void Report(Reach reach, Site site) const;
  void ReportMasked(Passed repeats, Site site) const;

  Site site_{nullptr, 0};
  Passed value_ = 0;
  int16_t offset_ = 0;  // Of the member, from this.
  uint8_t bytes_ = 0;
  Field field_ = Field::kNone;
  bool is_constant_ = __builtin_is_constant_evaluated();
};

ASCSIM_GUARD_LAYOUTS(Narrow, Maker, GivenValues);

}  // namespace ascsim

// In a constructor whose last parameter is `maker`, of a struct whose last member is
// `ascsim_given`.
#define ASCSIM_GIVE(member, value) \
  ascsim_given.Assign(member, value, ::ascsim::Field::member, maker)
