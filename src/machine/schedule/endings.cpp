#include "machine/schedule/endings.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <boost/core/demangle.hpp>
#include <csignal>
#include <exception>

#include "machine/loaded_object.h"
#include "machine/memory/validate.h"
#include "machine/source_lines.h"

namespace ascsim {
namespace {

constexpr const char* kStackFix = "keep large arrays in UB, and avoid recursion";

std::string DescribeException() {
  std::string type = boost::core::demangle(abi::__cxa_current_exception_type()->name());
  try {
    throw;
  } catch (const std::exception& error) {
    return fmt::format("{}: {}", type, error.what());
  } catch (...) {
    return type;
  }
}

}  // namespace

Site SiteOfTrap(const Core& core, const Trap& trap) {
  if (trap.callers[0] == nullptr) return SiteOfInstruction(trap.instruction, core.runner.site());
  const LoadedObject kernel(core.launch().CodeAddress());
  for (const void* caller : trap.callers) {
    const Address call = AddressOf(caller) - 1;
    if (!kernel.Holds(call)) continue;
    if (const Site site = SiteOfInstruction(call, kNoSite); site.line != 0) return site;
  }
  return core.runner.site();
}

Finding ExplainTrap(const Core& core, const Trap& trap, bool on_stack_guard) {
  const Site site = SiteOfTrap(core, trap);
  const Place place = core.Here(site, Pipe::kS, "");
  switch (trap.signal) {
    case SIGFPE:
      return {Rule::kBadParameter,
              "an integer division by zero, or one that overflows",
              "guard the division; idle cores often have a length of 0",
              {place}};
    case SIGABRT:
      return {Rule::kAssertion, "the kernel aborts, as a failed assert does", "", {place}};
    case SIGSEGV:
    case SIGBUS:
      if (!on_stack_guard) return ExplainWildPointer(core, trap.address, site);
      return {Rule::kBufferOverflow, "the kernel's stack overflows", kStackFix, {place}};
    default:
      return {Rule::kAssertion,
              "the kernel ran into a trap instruction",
              "look for undefined behaviour here, such as a division by zero or a missing return",
              {place}};
  }
}

Finding ExplainException(const Core& core) {
  return {Rule::kAssertion,
          fmt::format("the kernel throws an exception of type {}", DescribeException()),
          "the chip has no exceptions: return early, or call Trap",
          {core.Here(core.runner.site(), Pipe::kS, "throws it after this line")}};
}

Finding ExplainExit(const Core& core, const Trap& trap, int status) {
  return {Rule::kNotOnDevice,
          fmt::format("the kernel calls exit({}), which the chip does not have", status),
          "return from the kernel, or call Trap",
          {core.Here(SiteOfTrap(core, trap), Pipe::kS, "ends the program")},
          Severity::kWarning};
}

Finding ExplainDeepStack(const Core& core, size_t bytes, size_t limit) {
  return {Rule::kBufferOverflow,
          fmt::format("the kernel uses {} KiB of stack here, and has {} KiB on the chip",
                      RoundUp(bytes, 1024) / 1024, limit / 1024),
          kStackFix,
          {core.Here(core.runner.site(), Pipe::kS, "")},
          Severity::kWarning};
}

}  // namespace ascsim
