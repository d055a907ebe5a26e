// Prints the tables of docs/api.md from the tables of operations. See api_docs.sh.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/isa/architectures.h"

namespace ascsim {
namespace {

void Append(std::string& list, const std::string& item, const char* separator) {
  list += (list.empty() ? "" : separator) + item;
}

std::string ShortName(DType type) {
  const std::string name = NameOf(type);
  return name.substr(0, name.find("_t"));
}

std::string Types(TypeSet set) {
  std::string list;
  for (const auto& [group, name] : {std::pair{sets::k8Bit, "b8"},
                                    {sets::k16Bit, "b16"},
                                    {sets::k32Bit, "b32"},
                                    {sets::k64Bit, "b64"}}) {
    if ((set & group) != group) continue;
    Append(list, name, ", ");
    set &= ~group;
  }
  for (int index = 0; index < kDTypeCount; ++index) {
    const auto type = static_cast<DType>(index);
    if (Contains(set, type)) Append(list, ShortName(type), ", ");
  }
  return list;
}

std::string Modes(Op op, RoundModeSet set) {
  if (op != Op::kCast) return set == 0 ? "" : "yes";
  std::string list;
  for (uint8_t index = 0; index < kRoundModeCount; ++index) {
    const auto mode = static_cast<AscendC::RoundMode>(index);
    if ((set & SetOf(mode)) != 0)
      Append(list, std::string(NameOf(mode)).substr(sizeof("CAST")), " ");
  }
  return list;
}

// Names with the same cells share a row.
class Table {
 public:
  template <typename Cell>
  void Add(const std::string& name, Cell cell_for) {
    std::string cells;
    for (const Architecture* architecture : kArchitectures) {
      const std::string cell = cell_for(*architecture);
      cells += " " + (cell.empty() ? "-" : cell) + " |";
    }
    for (auto& [names, known] : rows_) {
      if (known == cells) return Append(names, name, ", ");
    }
    rows_.emplace_back(name, cells);
  }

  void Print(const char* title, const char* first_column) const {
    std::printf("\n### %s\n\n| %s |", title, first_column);
    for (const Architecture* architecture : kArchitectures)
      std::printf(" dav-%d |", static_cast<int>(architecture->arch));
    std::printf("\n|---|---|---|---|---|\n");
    for (const auto& [names, cells] : rows_)
      std::printf("| %s |%s\n", names.c_str(), cells.c_str());
  }

 private:
  std::vector<std::pair<std::string, std::string>> rows_;
};

void PrintOperations(const char* title, std::initializer_list<Op> ops) {
  Table table;
  for (const Op op : ops) {
    if (op == Op::kLibraryCall) continue;  // Only a mark, which no kernel calls.
    table.Add(std::string("`") + InfoOf(op).name + "`",
              [&](const Architecture& each) { return Types(each.TypesOf(op)); });
  }
  table.Print(title, "Operation");
}

void PrintConversions(const char* title, bool casts) {
  Table table;
  for (const sets::Source& row : sets::kConvertedSources) {
    for (int index = 0; index < kDTypeCount && (row.op == Op::kCast) == casts; ++index) {
      const auto to = static_cast<DType>(index);
      if (kTarget.RoundModesOf(row.op, row.type, to) == 0) continue;
      const std::string prefix = casts ? "" : std::string("`") + InfoOf(row.op).name + "` ";
      table.Add(prefix + ShortName(row.type) + " → " + ShortName(to),
                [&](const Architecture& each) {
                  return Modes(row.op, each.RoundModesOf(row.op, row.type, to));
                });
    }
  }
  table.Print(title, "Source → destination");
}

}  // namespace
}  // namespace ascsim

int main() {
#define ASCSIM_OP(name, ...) ascsim::Op::k##name,
  ascsim::PrintOperations("Copies", {
#include "ascsim/isa/copy_operations.def"
                                    });
  ascsim::PrintOperations("Element-wise operations", {
#include "ascsim/isa/elementwise_operations.def"
                                                     });
  ascsim::PrintOperations("Cross-lane operations", {
#include "ascsim/isa/crosslane_operations.def"
                                                   });
  ascsim::PrintOperations("The cube unit", {
#include "ascsim/isa/cube_operations.def"
                                           });
  ascsim::PrintConversions("Rounding modes of `Cast`", true);
  ascsim::PrintConversions("Other operations that change type", false);
}
