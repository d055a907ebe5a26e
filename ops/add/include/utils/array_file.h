// Arrays between files and device memory, a few MiB at a time.
#pragma once

#include <optional>
#include <string>

#include "utils/device.h"
#include "utils/file.h"
#include "utils/npy.h"

namespace custom_ops {

// A .npy file, known by its content, or else raw elements in this machine's byte order.
class ArrayFile {
 public:
  // `type` is what the user says that the file holds.
  ArrayFile(const std::string& path, std::optional<DataType> type);

  // A raw file says nothing of itself. It takes the type of a .npy partner, and its shape too if
  // the sizes agree; otherwise it is one row, of float32 unless a type was given.
  void Complete(const ArrayFile& partner);

  const std::string& path() const { return file_.path(); }
  const Layout& layout() const { return header_.layout; }

  // In C order and this machine's byte order.
  void Upload(const DeviceBuffer& to) const;

 private:
  void ReadHeader(std::string_view start);
  template <typename Word>
  void UploadAs(const DeviceBuffer& to) const;
  template <typename Word>
  void ReadElements(uint64_t first, Word* to, uint64_t count) const;

  InputFile file_;
  std::optional<DataType> given_type_;
  bool is_npy_ = false;
  NpyHeader header_{};
};

// As .npy if the file's name ends so, and otherwise raw.
void Download(const DeviceBuffer& from, const Layout& layout, OutputFile& to);

}  // namespace custom_ops
