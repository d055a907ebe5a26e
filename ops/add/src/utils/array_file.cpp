#include "utils/array_file.h"

#include <strings.h>

#include <algorithm>
#include <memory>
#include <new>

#include "utils/other_formats.h"

namespace custom_ops {
namespace {

constexpr uint64_t kStagingBytes = uint64_t{4} << 20;

bool IsNamedNpy(const std::string& path) {
  return path.size() >= 4 && strcasecmp(path.c_str() + path.size() - 4, ".npy") == 0;
}

template <typename Word>
std::unique_ptr<Word[]> Allocate(uint64_t count, const std::string& path) {
  std::unique_ptr<Word[]> words(new (std::nothrow) Word[count]);
  if (words == nullptr) {
    throw Error(path + ": not enough memory for " + std::to_string(count * sizeof(Word)) +
                " bytes");
  }
  return words;
}

// Where a row of the array in C order begins when it is stored in Fortran order.
uint64_t FortranOffset(const Shape& shape, uint64_t row) {
  uint64_t offset = 0;
  for (size_t axis = shape.size() - 1; axis-- > 0; row /= shape[axis]) {
    offset = offset * shape[axis] + row % shape[axis];
  }
  return offset;
}

// Writes `count` elements of the array in C order, from element `first` on.
template <typename Word>
void Transpose(const Word* fortran, const Shape& shape, uint64_t rows, uint64_t first, Word* to,
               uint64_t count) {
  constexpr uint64_t kBand = 16;  // Rows that go together, to use all of each cache line read.
  const uint64_t width = shape.back();
  for (uint64_t done = 0; done < count;) {
    const uint64_t row = (first + done) / width;
    const uint64_t column = (first + done) % width;
    const uint64_t columns = std::min(width - column, count - done);
    const uint64_t band = columns == width ? std::min(kBand, (count - done) / width) : 1;
    const Word* starts[kBand];
    for (uint64_t i = 0; i < band; ++i) starts[i] = fortran + FortranOffset(shape, row + i);
    for (uint64_t j = 0; j < columns; ++j) {
      for (uint64_t i = 0; i < band; ++i) to[done + i * width + j] = starts[i][(column + j) * rows];
    }
    done += band * columns;
  }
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
  const DataType type = layout().type;
  if (type == DataType::kBfloat16 && given_type_ != type) {
    throw Error("holds untyped elements of 2 bytes; if they are bfloat16, say --dtype bfloat16");
  }
  if (given_type_.value_or(type) != type) {
    throw Error(std::string("holds ") + InfoOf(type).name + ", but --dtype says " +
                InfoOf(given_type_.value_or(type)).name);
  }
  const uint64_t held = file_.size() - header_.data_offset;
  if (layout().bytes() > held) {
    throw Error("truncated: shape " + ToString(layout().shape) + " needs " +
                std::to_string(layout().bytes()) + " bytes, but the file holds " +
                std::to_string(held));
  }
}

void ArrayFile::Complete(const ArrayFile& partner) {
  if (is_npy_) return;
  const TypeInfo& info =
      InfoOf(partner.is_npy_ ? partner.layout().type : given_type_.value_or(DataType::kFloat32));
  if (file_.size() % info.bytes != 0) {
    throw Error(path() + ": truncated, or of another type: " + std::to_string(file_.size()) +
                " bytes are not a whole number of " + info.name + " elements");
  }
  header_.layout = {info.type, {file_.size() / info.bytes}};
  if (partner.is_npy_ && partner.layout().bytes() == file_.size()) {
    header_.layout = partner.layout();
  }
}

template <typename Word>
void ArrayFile::ReadElements(uint64_t first, Word* to, uint64_t count) const {
  char* bytes = reinterpret_cast<char*>(to);
  file_.Read(header_.data_offset + first * sizeof(Word), bytes, count * sizeof(Word));
  if (!header_.swapped) return;
  for (uint64_t i = 0; i < count; ++i, bytes += sizeof(Word)) {
    std::reverse(bytes, bytes + sizeof(Word));
  }
}

template <typename Word>
void ArrayFile::UploadAs(const DeviceBuffer& to) const {
  const Shape& shape = layout().shape;
  const uint64_t total = layout().bytes() / sizeof(Word);
  const uint64_t batch = std::min(total, kStagingBytes / sizeof(Word));
  const auto staging = Allocate<Word>(batch, path());
  // Each row of a Fortran array is spread over the whole file, so that is read in one piece. It is
  // freed again before the result, which is at least as large, is written.
  std::unique_ptr<Word[]> fortran;
  if (header_.fortran_order && shape.size() > 1) {
    fortran = Allocate<Word>(total, path());
    ReadElements(0, fortran.get(), total);
  }
  for (uint64_t first = 0; first < total; first += batch) {
    const uint64_t count = std::min(batch, total - first);
    if (fortran != nullptr) {
      Transpose(fortran.get(), shape, total / shape.back(), first, staging.get(), count);
    } else {
      ReadElements(first, staging.get(), count);
    }
    to.Write(first * sizeof(Word), staging.get(), count * sizeof(Word));
  }
}

void ArrayFile::Upload(const DeviceBuffer& to) const {
  const uint32_t bytes = InfoOf(layout().type).bytes;
  if (bytes == 1) return UploadAs<uint8_t>(to);
  return bytes == 2 ? UploadAs<uint16_t>(to) : UploadAs<uint32_t>(to);
}

void Download(const DeviceBuffer& from, const Layout& layout, OutputFile& to) {
  if (IsNamedNpy(to.path())) {
    const std::string header = FormatNpyHeader(layout);
    to.Write(header.data(), header.size());
  }
  const uint64_t total = layout.bytes();
  const auto staging = Allocate<char>(std::min(total, kStagingBytes), to.path());
  for (uint64_t offset = 0; offset < total; offset += kStagingBytes) {
    const uint64_t bytes = std::min(kStagingBytes, total - offset);
    from.Read(offset, staging.get(), bytes);
    to.Write(staging.get(), bytes);
  }
}

}  // namespace custom_ops
