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
  // `type` is what the user says that files hold if they do not say so themselves.
  ArrayFile(const std::string& path, std::optional<DataType> type);

  // A raw file says nothing of itself. Unless a type was given, it takes that of a .npy partner, or
  // else float32. It takes that partner's shape if both have as many elements, or else is one row.
  void Complete(const ArrayFile& partner);

  // From now on, the layout and the upload are of this type.
  void CastTo(DataType type);

  const std::string& path() const { return file_.path(); }
  const Layout& layout() const { return layout_; }
  Strides strides() const;  // None, unless the file is in Fortran order.

  // In the file's order of elements, and this machine's order of bytes.
  void Upload(const DeviceBuffer& to) const;

 private:
  void ReadHeader(std::string_view start);

  InputFile file_;
  std::optional<DataType> given_type_;
  bool is_npy_ = false;
  NpyHeader header_{};
  Layout layout_{};
};

// As .npy if the file's name ends so, and otherwise raw.
void Download(const DeviceBuffer& from, const Layout& layout, OutputFile& to);

}  // namespace custom_ops
