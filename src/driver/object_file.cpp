#include "driver/object_file.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <stdexcept>

#include "driver/flag_text.h"
#include "support/files.h"

namespace ascsim {
namespace {

// Clang's list of symbols by number. A link of zero tells the linker that it is stale.
constexpr Elf64_Word kAddressSignificance = 0x6FFF4C03;

template <typename T>
std::vector<T> Load(const std::string& file, size_t offset, size_t bytes) {
  if (offset > file.size() || bytes > file.size() - offset)
    throw std::runtime_error("an object file is damaged; build it again");
  std::vector<T> items(bytes / sizeof(T));
  std::copy_n(file.data() + offset, items.size() * sizeof(T),
              reinterpret_cast<char*>(items.data()));
  return items;
}

template <typename T>
std::vector<T> Contents(const std::string& file, const Elf64_Shdr& section) {
  return Load<T>(file, section.sh_offset, section.sh_size);
}

template <typename T>
void Store(std::string& file, size_t offset, const std::vector<T>& items) {
  const size_t bytes = items.size() * sizeof(T);
  file.replace(offset, bytes, reinterpret_cast<const char*>(items.data()), bytes);
}

// Contents that have grown move to the end of the file.
template <typename T>
void Replace(std::string& file, Elf64_Shdr& section, const std::vector<T>& items) {
  if (items.size() * sizeof(T) > section.sh_size) {
    file.resize((file.size() / alignof(T) + 1) * alignof(T));
    section.sh_offset = file.size();
  }
  section.sh_size = items.size() * sizeof(T);
  Store(file, section.sh_offset, items);
}

bool HasMagic(const std::string& file) {
  return file.size() >= sizeof(Elf64_Ehdr) && StartsWith(file, ELFMAG) &&
         file[EI_CLASS] == ELFCLASS64;
}

// Names in std and type information start with a capital code instead of a length or an operator.
bool IsProgramsName(std::string_view mangled) {
  const size_t code = mangled.find_first_not_of("_ZNKRO");
  return code == std::string_view::npos ||
         std::isupper(static_cast<unsigned char>(mangled[code])) == 0;
}

}  // namespace

bool ObjectFile::IsOne(const std::filesystem::path& path) {
  return !IsSpecialFile(path) && HasMagic(ReadFile(path));
}

ObjectFile::ObjectFile(const std::filesystem::path& path) : bytes_(ReadFile(path)) {
  if (!HasMagic(bytes_)) throw std::runtime_error(path.string() + " is no 64-bit ELF object");
  const Elf64_Ehdr header = Load<Elf64_Ehdr>(bytes_, 0, sizeof(Elf64_Ehdr)).front();
  headers_at_ = header.e_shoff;
  // Numbers that do not fit in 16 bits stand in section 0, and in a table beside the symbols.
  const Elf64_Shdr overflow = Load<Elf64_Shdr>(bytes_, headers_at_, sizeof(Elf64_Shdr)).front();
  const size_t count = header.e_shnum != 0 ? header.e_shnum : overflow.sh_size;
  section_names_ = header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : overflow.sh_link;
  sections_ = Load<Elf64_Shdr>(bytes_, headers_at_, count * sizeof(Elf64_Shdr));
  unshared_.resize(sections_.size());

  std::vector<Elf64_Word> long_numbers;
  for (size_t index = 0; index < sections_.size(); ++index) {
    if (sections_[index].sh_type == SHT_SYMTAB) symbol_table_ = index;
    if (sections_[index].sh_type == SHT_SYMTAB_SHNDX)
      long_numbers = Contents<Elf64_Word>(bytes_, sections_[index]);
  }
  if (symbol_table_ == 0) return;
  for (const Elf64_Sym& entry : Contents<Elf64_Sym>(bytes_, sections_[symbol_table_])) {
    const Elf64_Word section = entry.st_shndx == SHN_XINDEX     ? long_numbers.at(symbols_.size())
                               : entry.st_shndx < SHN_LORESERVE ? entry.st_shndx
                                                                : 0;
    symbols_.push_back({entry, section});
  }
}

void ObjectFile::Symbol::Bind(int binding) {
  entry.st_info = ELF64_ST_INFO(binding, ELF64_ST_TYPE(entry.st_info));
  if (binding == STB_LOCAL) entry.st_other -= ELF64_ST_VISIBILITY(entry.st_other);
}

std::string_view ObjectFile::StringAt(size_t table, size_t offset) const {
  return &bytes_.at(sections_.at(table).sh_offset + offset);
}

std::string_view ObjectFile::NameOf(const Symbol& symbol) const {
  return StringAt(sections_[symbol_table_].sh_link, symbol.entry.st_name);
}

bool ObjectFile::IsVariable(const Symbol& symbol) const {
  const Elf64_Shdr& section = sections_.at(symbol.section);
  // Constants that hold addresses are written to, but only by the loader.
  return (section.sh_flags & SHF_WRITE) != 0 &&
         !StartsWith(StringAt(section_names_, section.sh_name), ".data.rel.ro");
}

void ObjectFile::KeepOwnInlineCode() {
  for (size_t index = 0, count = symbols_.size(); index < count; ++index) {
    Symbol twin = symbols_[index];
    if (!twin.IsExported() || !IsProgramsName(NameOf(twin)) ||
        (sections_.at(twin.section).sh_flags & (SHF_GROUP | SHF_WRITE)) != SHF_GROUP) {
      continue;
    }
    unshared_[twin.section] = true;
    // g++ makes constants unique, and two of those would clash once both are kept.
    symbols_[index].Bind(STB_WEAK);
    symbols_[index].twin = symbols_.size();
    twin.Bind(STB_LOCAL);
    symbols_.push_back(twin);
  }
}

void ObjectFile::Hide(const std::function<bool(std::string_view)>& chosen) {
  for (Symbol& symbol : symbols_) {
    if (!symbol.IsExported() || !chosen(NameOf(symbol))) continue;
    unshared_.at(symbol.section) = true;
    symbol.Bind(STB_LOCAL);
  }
}

std::set<std::string, std::less<>> ObjectFile::ExportStaticVariables() {
  std::set<std::string, std::less<>> names;
  for (Symbol& symbol : symbols_) {
    if (symbol.section != 0 && !symbol.IsExported() && IsVariable(symbol) &&
        ELF64_ST_TYPE(symbol.entry.st_info) == STT_OBJECT && StartsWith(NameOf(symbol), "_Z") &&
        names.emplace(NameOf(symbol)).second) {
      symbol.Bind(STB_GLOBAL);
    }
  }
  return names;
}

void ObjectFile::BorrowVariablesOf(const ObjectFile& other) {
  std::map<std::string_view, uint64_t> offered;  // With their sizes.
  for (const Symbol& symbol : other.symbols_) {
    if (symbol.IsExported() && other.IsVariable(symbol))
      offered.emplace(other.NameOf(symbol), symbol.entry.st_size);
  }
  // A reference to a static variable names only its section.
  std::map<Elf64_Word, Symbol> by_section;
  for (Symbol& symbol : symbols_) {
    const auto found = offered.find(NameOf(symbol));
    if (symbol.section == 0 || !IsVariable(symbol) || found == offered.end()) continue;
    const Elf64_Word section = symbol.section;
    const bool is_static = !symbol.IsExported();
    if (is_static &&
        (symbol.entry.st_size != found->second || sections_[section].sh_size != found->second))
      continue;
    unshared_[section] = true;
    symbol.Bind(STB_GLOBAL);
    symbol.entry.st_value = symbol.entry.st_size = 0;
    symbol.section = symbol.entry.st_shndx = SHN_UNDEF;
    if (is_static) by_section.emplace(section, symbol);
  }
  for (Symbol& symbol : symbols_) {
    const auto found = by_section.find(symbol.section);
    if (found != by_section.end() && ELF64_ST_TYPE(symbol.entry.st_info) == STT_SECTION)
      symbol = found->second;
  }
}

void ObjectFile::KeepOnlyConstructors(std::string_view part_of_name) {
  // A reference to a local function names only its section and its offset.
  std::set<std::pair<Elf64_Word, Elf64_Addr>> wanted;
  for (const Symbol& symbol : symbols_) {
    if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_FUNC &&
        NameOf(symbol).find(part_of_name) != std::string_view::npos) {
      wanted.emplace(symbol.section, symbol.entry.st_value);
    }
  }
  for (Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_RELA) continue;
    Elf64_Shdr& array = sections_.at(section.sh_info);
    if (array.sh_type != SHT_INIT_ARRAY && array.sh_type != SHT_FINI_ARRAY) continue;
    std::vector<Elf64_Rela> kept;
    for (const Elf64_Rela& entry : Contents<Elf64_Rela>(bytes_, section)) {
      const Symbol& target = symbols_.at(ELF64_R_SYM(entry.r_info));
      if (wanted.count({target.section, target.entry.st_value + entry.r_addend}) != 0)
        kept.push_back({kept.size() * sizeof(Elf64_Addr), entry.r_info, entry.r_addend});
    }
    array.sh_size = kept.size() * sizeof(Elf64_Addr);
    Replace(bytes_, section, kept);
  }
}

void ObjectFile::ClearUnlessTheyReach(std::string_view part_of_name,
                                      const std::function<bool(std::string_view)>& wanted) {
  // By section, the sections that refer to it. Section 0 stands for the wanted symbols.
  std::vector<std::vector<Elf64_Word>> users(sections_.size());
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type != SHT_RELA || (sections_.at(section.sh_info).sh_flags & SHF_ALLOC) == 0)
      continue;
    for (const Elf64_Rela& entry : Contents<Elf64_Rela>(bytes_, section)) {
      const Symbol& target = symbols_.at(ELF64_R_SYM(entry.r_info));
      if (target.section != 0 || wanted(NameOf(target)))
        users.at(target.section).push_back(section.sh_info);
    }
  }
  std::vector<bool> reaches(sections_.size());
  for (std::vector<Elf64_Word> pending = {0}; !pending.empty();) {
    const Elf64_Word section = pending.back();
    pending.pop_back();
    if (!reaches[section])
      pending.insert(pending.end(), users[section].begin(), users[section].end());
    reaches[section] = true;
  }
  for (const Symbol& symbol : symbols_) {
    if (ELF64_ST_TYPE(symbol.entry.st_info) == STT_OBJECT && !reaches.at(symbol.section) &&
        NameOf(symbol).find(part_of_name) != std::string_view::npos)
      bytes_.at(sections_[symbol.section].sh_offset + symbol.entry.st_value) = 0;
  }
}

void ObjectFile::Save(const std::filesystem::path& path) const {
  // Local symbols must come first, so all get new numbers.
  std::vector<size_t> order(symbols_.size());
  std::iota(order.begin(), order.end(), 0);
  const auto first_global = std::stable_partition(order.begin(), order.end(), [&](size_t old) {
    return ELF64_ST_BIND(symbols_[old].entry.st_info) == STB_LOCAL;
  });
  std::vector<Elf64_Word> renumbered(symbols_.size());
  std::vector<Elf64_Sym> entries;
  std::vector<Elf64_Word> long_numbers;
  for (const size_t old : order) {
    const Symbol& symbol = symbols_[old];
    renumbered[old] = entries.size();
    entries.push_back(symbol.entry);
    long_numbers.push_back(symbol.entry.st_shndx == SHN_XINDEX ? symbol.section : 0);
  }

  std::string file = bytes_;
  std::vector<Elf64_Shdr> sections = sections_;
  for (Elf64_Shdr& section : sections) {
    if (section.sh_type == SHT_SYMTAB) {
      section.sh_info = first_global - order.begin();
      Replace(file, section, entries);
    } else if (section.sh_type == SHT_SYMTAB_SHNDX) {
      Replace(file, section, long_numbers);
    } else if (section.sh_type == SHT_RELA) {
      std::vector<Elf64_Rela> relocations = Contents<Elf64_Rela>(file, section);
      for (Elf64_Rela& relocation : relocations) {
        const size_t old = ELF64_R_SYM(relocation.r_info);
        const size_t twin = symbols_.at(old).twin;
        relocation.r_info =
            ELF64_R_INFO(renumbered[twin != 0 ? twin : old], ELF64_R_TYPE(relocation.r_info));
      }
      Replace(file, section, relocations);
    } else if (section.sh_type == SHT_GROUP) {
      // The linker drops all but one COMDAT group of each name. A group is flags, then members.
      section.sh_info = renumbered.at(section.sh_info);
      std::vector<Elf64_Word> words = Contents<Elf64_Word>(file, section);
      for (size_t at = 1; at < words.size(); ++at) {
        if (unshared_.at(words[at])) words[0] &= ~Elf64_Word{GRP_COMDAT};
      }
      Replace(file, section, words);
    } else if (section.sh_type == kAddressSignificance) {
      section.sh_link = 0;
    }
  }
  Store(file, headers_at_, sections);
  WriteFileAtomically(path, file);
}

}  // namespace ascsim
