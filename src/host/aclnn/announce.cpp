// One library can hold operators for different chips. The program gets the chip of those that it
// calls, and that must be settled before its first ACL call.
#include <link.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "ascsim/abi/operator.h"
#include "host/device.h"

namespace ascsim::op {
namespace {

// The names of the main program's dynamic symbols, each ending in a null.
std::string_view ProgramSymbols() {
  std::string_view names;
  const auto read_first = [](dl_phdr_info* program, size_t, void* result) {
    Address table = 0;
    size_t bytes = 0;
    for (int index = 0; index < program->dlpi_phnum; ++index) {
      if (program->dlpi_phdr[index].p_type != PT_DYNAMIC) continue;
      const auto* entry =
          Pointer<const ElfW(Dyn)>(program->dlpi_addr + program->dlpi_phdr[index].p_vaddr);
      for (; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_STRTAB) table = entry->d_un.d_ptr;
        if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
      }
    }
    if (table < program->dlpi_addr) table += program->dlpi_addr;  // Not every loader relocates it.
    *static_cast<std::string_view*>(result) = {Pointer<const char>(table), bytes};
    return 1;
  };
  dl_iterate_phdr(read_first, &names);
  return names;
}

// Whether the program names aclnn<Op>GetWorkspaceSize, in any of its versions.
bool Calls(std::string_view symbols, const std::string& prefix, std::string_view suffix) {
  for (size_t at = 0; (at = symbols.find(prefix, at)) != std::string_view::npos;) {
    at += prefix.size();
    const size_t rest = symbols[at] == 'V' ? symbols.find_first_not_of("0123456789", at + 1) : at;
    if (symbols.substr(rest, suffix.size()) == suffix) return true;
  }
  return false;
}

}  // namespace

bool Announce(const Operator& op) {
  constexpr std::string_view kSuffix = "GetWorkspaceSize";
  const char* chosen = std::getenv("ASCSIM_SOC");
  if (chosen != nullptr && *chosen != '\0') return false;
  const std::string_view symbols = ProgramSymbols();
  // A program that names none loads them at run time, and gets the chip of the first.
  if (symbols.find(kSuffix) != std::string_view::npos &&
      !Calls(symbols, std::string("aclnn") + op.name, kSuffix)) {
    return false;
  }
  const Chip* chip = FindChip(op.soc);
  const std::lock_guard lock(Device::Get().mutex());
  if (chip != nullptr) Device::Get().DeclareTarget(*chip, op.soc_named);
  return chip != nullptr;
}

}  // namespace ascsim::op
