// Edits the symbols of an ELF object.
//
// The device compiler inlines device code, so two kernel files, two variants of an operator, or the
// two sides of one source may each have their own class KernelAdd. A host linker would keep the
// member functions of one, and run them for all. Making symbols local keeps them apart.
#pragma once

#include <elf.h>

#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace ascsim {

class ObjectFile {
 public:
  // Whether it is a regular file that holds a 64-bit ELF object.
  static bool IsOne(const std::filesystem::path& path);

  explicit ObjectFile(const std::filesystem::path& path);
  void Save(const std::filesystem::path& path) const;

  // Makes the object use its own inline functions and constants, except the standard library's.
  // Other objects can still use them, and variables stay shared.
  void KeepOwnInlineCode();
  // Makes the chosen definitions local.
  void Hide(const std::function<bool(std::string_view name)>& chosen);
  // So that they can be borrowed. Gives their names.
  std::set<std::string, std::less<>> ExportStaticVariables();
  // Where both define a variable, this object gives up its own and refers to the other's.
  // A static one needs a section of its own for that.
  void BorrowVariablesOf(const ObjectFile& other);
  // Of the functions that run at load and at exit, keeps those with this in their name.
  void KeepOnlyConstructors(std::string_view part_of_name);
  // Zeroes the first byte of each variable with this in its name, unless references lead from it to
  // an undefined symbol that is `wanted`. Each function and variable needs a section of its own.
  void ClearUnlessTheyReach(std::string_view part_of_name,
                            const std::function<bool(std::string_view name)>& wanted);

 private:
  struct Symbol {
    Elf64_Sym entry;
    Elf64_Word section;  // In full, however many there are. 0 unless it is defined in one.
    size_t twin = 0;     // The local symbol that this object's references go to, or 0.

    bool IsExported() const { return section != 0 && ELF64_ST_BIND(entry.st_info) != STB_LOCAL; }
    void Bind(int binding);
  };

  std::string_view StringAt(size_t table, size_t offset) const;
  std::string_view NameOf(const Symbol& symbol) const;
  bool IsVariable(const Symbol& symbol) const;

  std::string bytes_;
  size_t headers_at_ = 0;
  size_t section_names_ = 0;
  size_t symbol_table_ = 0;
  std::vector<Elf64_Shdr> sections_;
  std::vector<Symbol> symbols_;  // By their numbers in `bytes_`; twins follow.
  std::vector<bool> unshared_;   // By section: the linker must not take it for another's duplicate.
};

}  // namespace ascsim
