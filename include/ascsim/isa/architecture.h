// All that ascsim knows of one architecture. Each has a file in architectures/.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/isa/arch.h"
#include "ascsim/isa/conversions.h"
#include "ascsim/isa/cores.h"
#include "ascsim/isa/features.h"

namespace ascsim {

// The rows of a constant table.
template <typename Row>
class TableRows {
 public:
  constexpr TableRows() = default;
  template <size_t count>
  constexpr TableRows(const Row (&rows)[count]) : begin_(rows), end_(rows + count) {}
  constexpr const Row* begin() const { return begin_; }
  constexpr const Row* end() const { return end_; }

 private:
  const Row* begin_ = nullptr;
  const Row* end_ = nullptr;
};

// Where the result's type can differ, these are the types of the sources.
struct OperationTypes {
  Op op;
  TypeSet types;
};

struct Capacity {
  Memory memory;
  uint32_t kib;
};

struct Architecture {
  Arch arch{};
  const char* family = "";  // As operator projects name it, such as "Ascend910B".
  // __CCE_AICORE__ read as hexadecimal: the reference says only that the version reads well so.
  uint32_t core_version = 0;
  TableRows<const char*> macros;                       // What the device compiler defines,
  TableRows<const char*> side_macros[kCoreKindCount];  // and adds for one kind of core.
  CoreParts cores[kCoreKindCount];
  TableRows<Capacity> capacities;
  uint32_t unreserved_ub_bytes = 0;     // The part of UB that no call takes as scratch.
  uint32_t system_workspace_bytes = 0;  // The front of a workspace, which the library owns.
  int event_ids = 0;                    // For each pair of pipes.
  FeatureSet features{};
  TableRows<OperationTypes> operations;
  TableRows<Conversion> conversions;

  constexpr bool Has(Feature feature) const { return features.Contains(feature); }
  // False where one AI core holds both the cube and the vector unit.
  constexpr bool SplitsCores() const { return cores[IndexOf(CoreKind::kCube)].Has(Pipe::kM); }

  constexpr uint32_t BytesOf(Memory memory) const {
    for (const Capacity& row : capacities) {
      if (row.memory == memory) return row.kib * 1024;
    }
    return 0;
  }

  constexpr TypeSet TypesOf(Op op) const {
    for (const OperationTypes& row : operations) {
      if (row.op == op) return row.types;
    }
    return 0;
  }

  // Empty if the architecture lacks the pair.
  constexpr RoundModeSet RoundModesOf(Op op, DType source, DType destination) const {
    if (!Contains(TypesOf(op), source)) return 0;
    for (const Conversion& row : conversions) {
      if (row.op == op && row.source == source && row.destination == destination) return row.modes;
    }
    for (const sets::Source& converted : sets::kConvertedSources) {
      if (converted.op == op && converted.type == source) return 0;
    }
    return source == destination ? sets::kPlain : 0;
  }
};

}  // namespace ascsim
