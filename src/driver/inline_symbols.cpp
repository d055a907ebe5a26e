#include "driver/inline_symbols.h"

#include <elf.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "support/files.h"

namespace ascsim {
namespace {

template <typename T>
std::vector<T> Load(const std::string& file, size_t offset, size_t bytes) {
  if (offset > file.size() || bytes > file.size() - offset)
    throw std::runtime_error("the host compiler wrote a damaged object");
  std::vector<T> items(bytes / sizeof(T));
  std::copy_n(file.data() + offset, items.size() * sizeof(T),
              reinterpret_cast<char*>(items.data()));
  return items;
}

template <typename T>
void Store(std::string& file, size_t offset, const std::vector<T>& items) {
  const size_t bytes = items.size() * sizeof(T);
  file.replace(offset, bytes, reinterpret_cast<const char*>(items.data()), bytes);
}

// Names in std and type information start with a capital code instead of a length or an operator.
bool IsProgramsName(const char* mangled) {
  return std::isupper(static_cast<unsigned char>(mangled[std::strspn(mangled, "_ZNKRO")])) == 0;
}

class Object {
 public:
  Object(std::string& file, const Elf64_Ehdr& header)
      : file_(file),
        headers_at_(header.e_shoff),
        sections_(Load<Elf64_Shdr>(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr))),
        kept_(sections_.size()) {}

  void Run() {
    for (Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_SYMTAB) AddLocalTwins(section);
    }
    for (Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_RELA) Redirect(section);
      if (section.sh_type == SHT_GROUP) KeepGroup(section);
      // Zero tells the linker that clang's list of symbols by number is stale.
      constexpr Elf64_Word kAddressSignificance = 0x6FFF4C03;
      if (section.sh_type == kAddressSignificance) section.sh_link = 0;
    }
    Store(file_, headers_at_, sections_);
  }

 private:
  template <typename T>
  std::vector<T> Contents(const Elf64_Shdr& section) const {
    return Load<T>(file_, section.sh_offset, section.sh_size);
  }

  bool IsMergedConstant(const Elf64_Sym& symbol) const {
    return symbol.st_shndx < sections_.size() &&
           (sections_[symbol.st_shndx].sh_flags & (SHF_GROUP | SHF_WRITE)) == SHF_GROUP;
  }

  // Local symbols come first in the table, so every other symbol gets a new number.
  void AddLocalTwins(Elf64_Shdr& table) {
    std::vector<Elf64_Sym> symbols = Contents<Elf64_Sym>(table);
    const std::vector<char> names = Contents<char>(sections_.at(table.sh_link));
    std::vector<Elf64_Sym> twins;
    first_global_ = table.sh_info;
    twin_of_.resize(symbols.size());
    for (size_t index = first_global_; index < symbols.size(); ++index) {
      Elf64_Sym& symbol = symbols[index];
      if (!IsMergedConstant(symbol) || !IsProgramsName(&names.at(symbol.st_name))) continue;
      kept_[symbol.st_shndx] = true;
      twin_of_[index] = first_global_ + twins.size();
      Elf64_Sym& twin = twins.emplace_back(symbol);
      twin.st_info = ELF64_ST_INFO(STB_LOCAL, ELF64_ST_TYPE(symbol.st_info));
      twin.st_other = symbol.st_other - ELF64_ST_VISIBILITY(symbol.st_other);
      // g++ makes constants unique, and two of those would clash once both are kept.
      symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
    }
    twin_count_ = twins.size();
    symbols.insert(symbols.begin() + table.sh_info, twins.begin(), twins.end());
    file_.resize((file_.size() / alignof(Elf64_Sym) + 1) * alignof(Elf64_Sym));
    table.sh_offset = file_.size();
    table.sh_size = symbols.size() * sizeof(Elf64_Sym);
    table.sh_info += twin_count_;
    Store(file_, table.sh_offset, symbols);
  }

  size_t Renumbered(size_t symbol) const {
    return symbol < first_global_ ? symbol : symbol + twin_count_;
  }

  void Redirect(const Elf64_Shdr& section) {
    std::vector<Elf64_Rela> relocations = Contents<Elf64_Rela>(section);
    for (Elf64_Rela& relocation : relocations) {
      const size_t symbol = ELF64_R_SYM(relocation.r_info);
      const size_t target = twin_of_.at(symbol) != 0 ? twin_of_[symbol] : Renumbered(symbol);
      relocation.r_info = ELF64_R_INFO(target, ELF64_R_TYPE(relocation.r_info));
    }
    Store(file_, section.sh_offset, relocations);
  }

  // The linker drops all but one COMDAT group of each name. A group is its flags, then its members.
  void KeepGroup(Elf64_Shdr& group) {
    group.sh_info = Renumbered(group.sh_info);
    std::vector<Elf64_Word> words = Contents<Elf64_Word>(group);
    for (size_t at = 1; at < words.size(); ++at) {
      if (kept_.at(words[at])) words[0] &= ~Elf64_Word{GRP_COMDAT};
    }
    Store(file_, group.sh_offset, words);
  }

  std::string& file_;
  size_t headers_at_;
  std::vector<Elf64_Shdr> sections_;
  std::vector<bool> kept_;       // By section.
  std::vector<size_t> twin_of_;  // By a symbol's old number; 0 for none.
  size_t first_global_ = 0;
  size_t twin_count_ = 0;
};

}  // namespace

void KeepOwnInlineSymbols(const std::string& object_file) {
  if (IsSpecialFile(object_file)) return;
  std::string file = ReadFile(object_file);
  if (file.compare(0, SELFMAG, ELFMAG) != 0) return;
  const Elf64_Ehdr header = Load<Elf64_Ehdr>(file, 0, sizeof(Elf64_Ehdr)).front();
  // No count means more sections than a symbol can number.
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_shnum == 0) return;
  Object(file, header).Run();
  WriteFileAtomically(object_file, file);
}

}  // namespace ascsim
