// Files whose every failure is an Error that names the file and the cause.
#pragma once

#include <cstdint>
#include <string>

namespace custom_ops {

bool IsSameFile(const std::string& a, const std::string& b);

class InputFile {
 public:
  explicit InputFile(std::string path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  const std::string& path() const { return path_; }
  uint64_t size() const { return size_; }
  void Read(uint64_t offset, char* to, uint64_t bytes) const;
  // The first bytes, or the whole file if it is shorter.
  std::string ReadStart(uint64_t most_bytes) const;

 private:
  std::string path_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

// Writes beside its target and takes its place on Commit, so that a failure leaves the target as it
// was. A device, a pipe or standard output is written directly. One at a time.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  const std::string& path() const { return path_; }
  bool is_stream() const { return target_.empty(); }
  void Write(const char* from, uint64_t bytes);
  void Commit();

 private:
  std::string path_;
  std::string target_;  // The path, with symbolic links followed.
  std::string temporary_;
  int descriptor_ = -1;
};

}  // namespace custom_ops
