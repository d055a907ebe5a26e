#include "utils/array_file.h"

#include <strings.h>

#include <algorithm>
#include <memory>
#include <new>

#include "utils/cast.h"
#include "utils/other_formats.h"

namespace custom_ops {
namespace {

constexpr uint64_t kStagingBytes = uint64_t{4} << 20;

bool IsNamedNpy(const std::string& path) {
  return path.size() >= 4 && strcasecmp(path.c_str() + path.size() - 4, ".npy") == 0;
}

std::unique_ptr<char[]> Allocate(uint64_t bytes, const std::string& path) {
  std::unique_ptr<char[]> memory(new (std::nothrow) char[bytes]);
  if (memory == nullptr) {
    throw Error(path + ": not enough memory for " + std::to_string(bytes) + " bytes");
  }
  return memory;
}

}  // namespace

ArrayFile::ArrayFile(const std::string& path, std::optional<DataType> type)
    : file_(path), given_type_(type) {
  const std::string start = file_.ReadStart(kLongestNpyHeader);
  if (const char* format = ContainerFormat(start)) {
    throw Error(path + ": is " + format + "; save one array with numpy.save");
  }
  is_npy_ = HasNpyMagic(start) || IsNamedNpy(path);
  if (!is_npy_ && !type && LooksLikeText(start)) {
    throw Error(path + ": looks like text; save it with numpy.save, or give --dtype if it is raw");
  }
  try {
    if (is_npy_) ReadHeader(start);
  } catch (const Error& error) {
    throw Error(path + ": " + error.what());
  }
}

void ArrayFile::ReadHeader(std::string_view start) {
  header_ = ParseNpyHeader(start);
  layout_ = header_.layout;
  if (layout_.type == DataType::kBfloat16 && given_type_ != layout_.type) {
    throw Error("holds untyped elements of 2 bytes; if they are bfloat16, say --dtype bfloat16");
  }
  const uint64_t held = file_.size() - header_.data_offset;
  if (layout().bytes() > held) {
    throw Error("truncated: shape " + ToString(layout().shape) + " needs " +
                std::to_string(layout().bytes()) + " bytes, but the file holds " +
                std::to_string(held));
  }
}

void ArrayFile::Complete(const ArrayFile& partner) {
  const Layout& other = partner.header_.layout;
  if (is_npy_) {
    const DataType given = given_type_.value_or(layout_.type);
    if (given == layout_.type || !partner.is_npy_ || given == other.type) return;
    throw Error(path() + ": holds " + InfoOf(layout_.type).name + ", but --dtype says " +
                InfoOf(given).name + "; --cast converts it");
  }
  const TypeInfo& info =
      InfoOf(given_type_.value_or(partner.is_npy_ ? other.type : DataType::kFloat32));
  if (file_.size() % info.bytes != 0) {
    throw Error(path() + ": truncated, or of another type: " + std::to_string(file_.size()) +
                " bytes are not a whole number of " + info.name + " elements");
  }
  const uint64_t count = file_.size() / info.bytes;
  const bool agrees = partner.is_npy_ && other.bytes() / InfoOf(other.type).bytes == count;
  layout_ = header_.layout = {info.type, agrees ? other.shape : Shape{count}};
}

void ArrayFile::CastTo(DataType type) {
  if (InfoOf(header_.layout.type).kind == 'c' && InfoOf(type).kind != 'c') {
    throw Error(path() + ": a cast to " + InfoOf(type).name + " would drop its imaginary parts");
  }
  layout_.type = type;
}

Strides ArrayFile::strides() const {
  const Shape& shape = layout_.shape;
  const auto long_axes = shape.size() - std::count(shape.begin(), shape.end(), 1);
  if (!header_.fortran_order || long_axes < 2 || layout_.bytes() == 0) return {};
  Strides strides{1};
  for (size_t axis = 0; axis + 1 < shape.size(); ++axis) {
    strides.push_back(strides.back() * static_cast<int64_t>(shape[axis]));
  }
  return strides;
}

void ArrayFile::Upload(const DeviceBuffer& to) const {
  const TypeInfo& stored = InfoOf(header_.layout.type);
  const TypeInfo& wanted = InfoOf(layout_.type);
  const uint64_t total = header_.layout.bytes() / stored.bytes;
  const uint64_t batch = std::min(total, kStagingBytes / std::max(stored.bytes, wanted.bytes));
  const bool casts = stored.type != wanted.type;
  const auto read = Allocate(batch * stored.bytes, path());
  const auto converted = Allocate(casts ? batch * wanted.bytes : 0, path());
  for (uint64_t first = 0; first < total; first += batch) {
    const uint64_t count = std::min(batch, total - first);
    file_.Read(header_.data_offset + first * stored.bytes, read.get(), count * stored.bytes);
    for (uint64_t at = 0; header_.swapped && at < count * stored.bytes; at += stored.part_bytes()) {
      std::reverse(&read[at], &read[at] + stored.part_bytes());
    }
    try {
      if (casts) CastElements(stored.type, read.get(), wanted.type, converted.get(), count);
    } catch (const Error& error) {
      throw Error(path() + ": " + error.what());
    }
    to.Write(first * wanted.bytes, (casts ? converted : read).get(), count * wanted.bytes);
  }
}

void Download(const DeviceBuffer& from, const Layout& layout, OutputFile& to) {
  if (IsNamedNpy(to.path())) {
    const std::string header = FormatNpyHeader(layout);
    to.Write(header.data(), header.size());
  }
  const uint64_t total = layout.bytes();
  const auto staging = Allocate(std::min(total, kStagingBytes), to.path());
  for (uint64_t offset = 0; offset < total; offset += kStagingBytes) {
    const uint64_t bytes = std::min(kStagingBytes, total - offset);
    from.Read(offset, staging.get(), bytes);
    to.Write(staging.get(), bytes);
  }
}

}  // namespace custom_ops
