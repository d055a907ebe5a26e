// The entry points of ascsim/abi/tensors.h.
#include <fmt/format.h>

#include <cstring>
#include <map>
#include <mutex>
#include <system_error>

#include "ascsim/abi/tensors.h"
#include "engine/calls/npy_dump.h"
#include "engine/calls/print.h"
#include "engine/on_core.h"
#include "support/files.h"

namespace ascsim {
namespace {

using AscendC::K_MAX_DIM;
using AscendC::ShapeInfo;

constexpr uint64_t kMaxDumpBytes = uint64_t{30} * 1024;
constexpr CoreParts kDumped = {{}, {Memory::kGm, Memory::kUb, Memory::kL1, Memory::kL0C}};

class ShapeTable {
 public:
  static ShapeTable& Get() {
    static ShapeTable& table = *new ShapeTable;
    return table;
  }

  ShapeId Remember(const ShapeInfo& shape) {
    Key key = {shape.shapeDim, shape.originalShapeDim, static_cast<uint32_t>(shape.dataFormat)};
    std::copy_n(shape.shape, K_MAX_DIM, key.end() - K_MAX_DIM);
    std::copy_n(shape.originalShape, K_MAX_DIM, key.end() - K_MAX_DIM - K_MAX_DIM);
    const std::lock_guard lock(mutex_);
    const auto [entry, added] = ids_.emplace(key, shapes_.size());
    if (added) shapes_.push_back(shape);
    return entry->second;
  }

  ShapeInfo Recall(ShapeId id) {
    const std::lock_guard lock(mutex_);
    return id < shapes_.size() ? shapes_[id] : ShapeInfo{};
  }

 private:
  using Key = std::array<uint32_t, 3 + 2 * K_MAX_DIM>;

  std::mutex mutex_;
  std::map<Key, ShapeId> ids_;
  std::vector<ShapeInfo> shapes_{ShapeInfo{}};
};

uint64_t BytesOf(const Elements& elements) {
  return uint64_t{elements.count} * BitsOf(elements.type) / 8;
}

// Looking at unwritten data is what these calls are for, so the checker is not told.
void PrepareToLook(Engine& engine, const Elements& elements, const char* call, Site site) {
  engine.Step(site);
  engine.Drain(Pipe::kAll, site);
  engine.Publish();
  const View& view = elements.view;
  if (view.Holds(view.address, BytesOf(elements))) return;
  RejectBounds(engine, {view, view.address, BytesOf(elements), Use::kRead, Pipe::kS, site, call});
}

template <typename T>
std::string Spell(Address address) {
  if constexpr (std::is_same_v<T, AscendC::int4b_t>) {
    return "?";  // The headers refuse this type.
  } else {
    std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> value;
    std::memcpy(&value, Pointer(address), sizeof(T));
    if constexpr (std::is_integral_v<T>) return std::to_string(value);
    return std::to_string(static_cast<double>(value));
  }
}

std::string SpellElement(const Elements& elements, uint64_t index) {
  if (index >= elements.count) return "-";
#define ASCSIM_SPELLER(id, Type, ...) Spell<Type>,
  constexpr std::string (*kSpellers[])(Address) = {ASCSIM_ELEMENT_TYPES(ASCSIM_SPELLER, )};
#undef ASCSIM_SPELLER
  const Address address = elements.view.address + index * BitsOf(elements.type) / 8;
  return kSpellers[static_cast<int>(elements.type)](address);
}

std::string SpellRun(const Elements& elements, uint64_t first, uint64_t count, const char* gap) {
  std::string text;
  for (uint64_t i = 0; i < count; ++i)
    text += (i == 0 ? "" : gap) + SpellElement(elements, first + i);
  return text;
}

// Nested lists, one row to a line. `next` walks the elements.
std::string SpellNested(const Elements& elements, const uint32_t* dim, const uint32_t* end,
                        uint64_t& next) {
  if (dim + 1 == end)
    return "[" + SpellRun(elements, std::exchange(next, next + *dim), *dim, ",") + "]";
  std::string text = "[";
  for (uint32_t i = 0; i < *dim; ++i)
    text += (i == 0 ? "" : ",\n") + SpellNested(elements, dim + 1, end, next);
  return text + "]";
}

std::string SpellShaped(const Elements& elements, const ShapeInfo& shape) {
  const uint32_t* end = shape.shape + std::min<int>(shape.shapeDim, K_MAX_DIM);
  double size = 1;
  for (const uint32_t* dim = shape.shape; dim != end; ++dim) size *= *dim;
  std::string text;
  if (size != elements.count) {
    text = fmt::format(
        "shape is [{}], dumpSize is {}, {}.\n", fmt::join(shape.shape, end, ", "), elements.count,
        size < elements.count ? "dumpSize is greater than shapeSize" : "data is not enough");
  }
  // A wild shape would print dashes without end.
  if (size == 0 || size > kMaxDumpBytes)
    return text + "[" + SpellRun(elements, 0, elements.count, ", ") + "]";
  uint64_t next = 0;
  return text + SpellNested(elements, shape.shape, end, next);
}

std::string DumpedTypeName(DType type) {
  if (type == DType::kHalf) return "float16";
  if (type == DType::kFloat) return "float32";
  const std::string name = NameOf(type);
  return name.substr(0, name.find("_t"));
}

}  // namespace

ShapeId RememberShape(const ShapeInfo& shape, Site site) {
  CheckRange("the number of dimensions", std::max(shape.shapeDim, shape.originalShapeDim), 0,
             K_MAX_DIM, site);
  return ShapeTable::Get().Remember(shape);
}

ShapeInfo RecallShape(ShapeId id) { return ShapeTable::Get().Recall(id); }

void DumpElements(const Elements& elements, uint32_t label, const ShapeInfo* shape, Site site) {
  OnCore([&](Engine& engine) {
    const View& view = elements.view;
    if (!engine.parts().Has(view.memory)) return;
    if (!kDumped.Has(view.memory))
      return engine.ReportParameter("DumpTensor can print only GM, UB, L1 and L0C", site);
    PrepareToLook(engine, elements, "DumpTensor", site);
    DumpAsNpy(engine, elements, label, shape);
    const Address base =
        view.memory == Memory::kGm ? view.begin : engine.memories.Begin(view.memory);
    // An offset, unlike an address, is the same in every run.
    std::string text = fmt::format(
        "DumpTensor: desc={}, addr={:#x}, data_type={}, position={}, dump_size={}\n", label,
        view.address - base, DumpedTypeName(elements.type), NameOf(view.memory), elements.count);
    if (BytesOf(elements) > kMaxDumpBytes) {
      text += "(nothing: the chip does not print more than 30 KiB at a time)";
    } else if (shape != nullptr && shape->shapeDim != 0) {
      text += SpellShaped(elements, *shape);
    } else {
      text += "[" + SpellRun(elements, 0, elements.count, ", ") + "]";
    }
    Print(engine, text + '\n');
  });
}

void PrintElements(const Elements& elements, Site site) {
  OnCore([&](Engine& engine) {
    PrepareToLook(engine, elements, "Print", site);
    const uint32_t per_line = kBlockBytes * 8 / BitsOf(elements.type);
    for (uint32_t first = 0; first < elements.count; first += per_line) {
      const uint32_t count = std::min(per_line, elements.count - first);
      Print(engine, fmt::format("{:04} : {}\n", first, SpellRun(elements, first, count, " ")));
    }
  });
}

bool SaveElements(const Elements& elements, const char* path, Site site) {
  OnCore([&](Engine& engine) { PrepareToLook(engine, elements, "ToFile", site); });
  try {
    WriteFileAtomically(path, {Pointer<char>(elements.view.address), BytesOf(elements)});
  } catch (const std::system_error&) {
    return false;
  }
  return true;
}

}  // namespace ascsim
