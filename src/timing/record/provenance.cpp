#include "timing/record/provenance.h"

#include <elf.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <vector>

#include "machine/launch.h"
#include "machine/loaded_object.h"

namespace ascsim::timing {
namespace {

namespace fs = std::filesystem;

// After a read that fails, all give zeros.
class ElfFile {
 public:
  explicit ElfFile(const std::string& path) : file_(path, std::ios::binary) {}

  template <typename Value>
  Value At(uint64_t offset) {
    Value value{};
    file_.seekg(static_cast<int64_t>(offset)).read(reinterpret_cast<char*>(&value), sizeof(value));
    return file_ ? value : Value{};
  }

  std::string TextAt(uint64_t offset) {
    std::string text;
    std::getline(file_.seekg(static_cast<int64_t>(offset)), text, '\0');
    return text;
  }

  // Empty if it is missing or compressed.
  Elf64_Shdr Section(const std::string& name) {
    const auto header = At<Elf64_Ehdr>(0);
    const auto nth = [&](size_t i) {
      return At<Elf64_Shdr>(header.e_shoff + i * header.e_shentsize);
    };
    const uint64_t names = nth(header.e_shstrndx).sh_offset;
    for (size_t i = header.e_shnum; i-- > 0;) {
      const Elf64_Shdr section = nth(i);
      if ((section.sh_flags & SHF_COMPRESSED) == 0 && TextAt(names + section.sh_name) == name)
        return section;
    }
    return {};
  }

 private:
  std::ifstream file_;
};

// Each source has a line table, and in DWARF 5 the first folder in its header is the one that the
// compiler ran in. Asking addr2line would take longer than many programs run.
std::vector<fs::path> CompilersFolders(const std::string& program) {
  constexpr uint64_t kOpcodeCountAt = 17;
  // A folder's entry has one field, its path, which is an offset into .debug_line_str.
  constexpr std::array<uint8_t, 3> kUsualFormat = {1, 0x01, 0x1F};
  ElfFile file(program);
  const Elf64_Shdr tables = file.Section(".debug_line");
  const Elf64_Shdr texts = file.Section(".debug_line_str");
  std::vector<fs::path> folders;
  for (uint64_t table = tables.sh_offset; table < tables.sh_offset + tables.sh_size;) {
    const auto length = file.At<uint32_t>(table);
    if (length == 0) break;
    uint64_t at = table + kOpcodeCountAt + file.At<uint8_t>(table + kOpcodeCountAt);
    if (file.At<uint16_t>(table + 4) == 5 && file.At<std::array<uint8_t, 3>>(at) == kUsualFormat) {
      at += kUsualFormat.size();
      while (file.At<uint8_t>(at) >= 0x80) ++at;  // The count of folders takes 7 bits a byte.
      folders.emplace_back(file.TextAt(texts.sh_offset + file.At<uint32_t>(at + 1)));
    }
    table += sizeof(length) + length;
  }
  return folders;
}

Provenance Find(const fs::path& program, const fs::path& source) {
  std::error_code unknown;
  std::vector<fs::path> folders = CompilersFolders(program);
  // Guesses, for a program without debug information or with sources that have moved.
  if (source.is_relative()) folders.push_back(fs::canonical(program, unknown).parent_path());
  for (const fs::path& folder : folders) {
    if (is_regular_file(folder / source, unknown)) return {folder, ModifiedAt(program)};
  }
  return {fs::current_path(unknown), ModifiedAt(program)};
}

}  // namespace

int64_t ModifiedAt(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 ? status.st_mtime : 0;
}

const Provenance& Provenances::Of(const Launch& launch) {
  const std::string program = LoadedObject(launch.CodeAddress()).path();
  const auto [entry, is_new] = known_.try_emplace({program, launch.kernel.site.file});
  if (is_new) entry->second = Find(program, launch.kernel.site.file);
  return entry->second;
}

}  // namespace ascsim::timing
