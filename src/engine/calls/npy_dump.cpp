#include "engine/calls/npy_dump.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>

#include "support/files.h"

namespace ascsim {
namespace {

// NumPy has no bfloat16, so those become floats.
std::string NumpyType(DType type) {
  if (type == DType::kBfloat16) return "<f4";
  const std::string_view name = NameOf(type);
  const char kind = type == DType::kHalf ? 'f' : name.front();  // bool, float, int and uint.
  return fmt::format("<{}{}", kind, BitsOf(type) / 8);
}

std::string DataOf(const Elements& elements) {
  const char* data = Pointer<char>(elements.view.address);
  if (elements.type != DType::kBfloat16)
    return {data, uint64_t{elements.count} * BitsOf(elements.type) / 8};
  std::string floats(uint64_t{elements.count} * sizeof(float), '\0');
  for (uint64_t i = 0; i < elements.count; ++i) std::memcpy(&floats[4 * i + 2], data + 2 * i, 2);
  return floats;
}

std::string ShapeOf(const Elements& elements, const AscendC::ShapeInfo* shape) {
  if (shape != nullptr && shape->shapeDim != 0) {
    const uint32_t* end = shape->shape + std::min<int>(shape->shapeDim, AscendC::K_MAX_DIM);
    double size = 1;
    for (const uint32_t* dim = shape->shape; dim != end; ++dim) size *= *dim;
    if (size == elements.count) return fmt::format("{}", fmt::join(shape->shape, end, ", "));
  }
  return std::to_string(elements.count);
}

// Version 1.0 of the format.
std::string NpyFile(const Elements& elements, const AscendC::ShapeInfo* shape) {
  constexpr std::string_view kMagic("\x93NUMPY\x01\x00", 8);
  constexpr size_t kPreambleBytes = kMagic.size() + sizeof(uint16_t);
  constexpr size_t kDataAlignment = 64;
  std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({},)}}",
                                   NumpyType(elements.type), ShapeOf(elements, shape));
  header.resize(RoundUp(kPreambleBytes + header.size() + 1, kDataAlignment) - kPreambleBytes, ' ');
  header.back() = '\n';
  return std::string(kMagic) + static_cast<char>(header.size() & 0xFF) +
         static_cast<char>(header.size() >> 8) + header + DataOf(elements);
}

// Each task counts for itself, so the names do not depend on the threads' timing.
std::string NextName(const Core& core, uint32_t label) {
  static std::mutex mutex;
  static auto& counts = *new std::map<std::string, uint32_t>;
  const std::string stem =
      fmt::format("{}-desc{}-{}{}", core.launch().kernel.name, label,
                  core.task().kind == CoreKind::kCube ? "cube" : "block", core.task().block);
  const std::lock_guard lock(mutex);
  return fmt::format("{}-{}.npy", stem, counts[stem]++);
}

}  // namespace

void DumpAsNpy(const Core& core, const Elements& elements, uint32_t label,
               const AscendC::ShapeInfo* shape) {
  const char* folder = std::getenv("ASCSIM_DUMP_DIR");
  if (folder == nullptr || *folder == '\0') return;
  try {
    std::filesystem::create_directories(folder);
    WriteFileAtomically(std::filesystem::path(folder) / NextName(core, label),
                        NpyFile(elements, shape));
  } catch (const std::system_error& error) {
    fmt::print(stderr, "ascsim: warning: ASCSIM_DUMP_DIR: {}\n", error.what());
  }
}

}  // namespace ascsim
