#include "timing/record/recording.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "ascsim/isa/instruction.h"

namespace ascsim::timing {
namespace {

// Changes with the layout, in case a program was linked against another ascsim.
constexpr uint64_t kSignature = InstructionSetId() + sizeof(Action) + sizeof(Record);

std::string FileName(const std::string& folder, int number) {
  return folder + "/" + std::to_string(number) + ".steps";
}

struct Output {
  std::ofstream& file;

  void Raw(const void* data, uint64_t bytes) { file.write(static_cast<const char*>(data), bytes); }
  template <typename List>
  void Size(const List& list) {
    const uint64_t size = list.size();
    Raw(&size, sizeof(size));
  }
};

struct Input {
  std::ifstream& file;

  void Raw(void* data, uint64_t bytes) { file.read(static_cast<char*>(data), bytes); }
  template <typename List>
  void Size(List& list) {
    uint64_t size = 0;
    Raw(&size, sizeof(size));
    list.resize(file ? size : 0);
  }
};

// The layout, for both directions.
template <typename Stream, typename AnyRecord, typename Name>
void Exchange(Stream stream, AnyRecord& record, Name& chip) {
  const auto plain = [&](auto& value) { stream.Raw(&value, sizeof(value)); };
  const auto list = [&](auto& values) {
    stream.Size(values);
    stream.Raw(values.data(), values.size() * sizeof(values[0]));
  };
  auto& launch = record.launch;
  list(chip);
  list(record.provenance.directory);
  plain(record.provenance.built);
  list(record.replaced);
  list(launch.kernel);
  plain(launch.blocks);
  plain(launch.sub_blocks);
  plain(launch.vector_cores);
  plain(launch.cube_cores);
  plain(launch.completed);
  list(launch.actions);
  stream.Size(launch.lines);
  for (auto& line : launch.lines) {
    list(line.file);
    plain(line.line);
  }
  stream.Size(launch.cores);
  for (auto& steps : launch.cores) list(steps);
}

}  // namespace

LaunchId RecordingWriter::Append(const Record& record) {
  for (int number = 0; process_ != getpid(); ++number) {
    path_ = FileName(folder_, number);
    const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0 && errno == EEXIST) continue;
    if (file < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
    close(file);
    process_ = getpid();
    next_ = {number, 0};
  }
  std::ofstream file(path_, std::ios::binary | std::ios::app);
  Output output{file};
  output.Raw(&kSignature, sizeof(kSignature));
  const std::string chip = record.launch.chip->name;
  Exchange(output, record, chip);
  file.close();
  if (!file) throw std::system_error(errno, std::generic_category(), "cannot write " + path_);
  return {next_.first, next_.second++};
}

RecordingReader::RecordingReader(std::string folder) : folder_(std::move(folder)) {}
RecordingReader::~RecordingReader() = default;

RecordingReader::Bookmark RecordingReader::Here() const {
  return {next_, file_ ? static_cast<int64_t>(file_->tellg()) : 0};
}

void RecordingReader::GoTo(const Bookmark& bookmark) {
  next_ = bookmark.next;
  file_ = std::make_unique<std::ifstream>(FileName(folder_, next_.first), std::ios::binary);
  if (bookmark.offset != 0) file_->seekg(bookmark.offset);
}

bool RecordingReader::AtEnd() {
  while (!file_ || file_->peek() == std::ifstream::traits_type::eof()) {
    if (file_ && !file_->is_open()) return true;
    GoTo({{file_ ? next_.first + 1 : 0, 0}});
  }
  return false;
}

std::optional<Record> RecordingReader::Next() {
  if (AtEnd()) return std::nullopt;
  Record record;
  record.id = {next_.first, next_.second++};
  record.first_of_process = record.id.second == 0;
  Input input{*file_};
  uint64_t signature = 0;
  input.Raw(&signature, sizeof(signature));
  if (*file_ && signature != kSignature) {
    throw BrokenRecording("the program uses another version of ascsim; build it again");
  }
  std::string chip;
  Exchange(input, record, chip);
  record.launch.chip = FindChip(chip);
  if (!*file_ || record.launch.chip == nullptr) {
    throw BrokenRecording("the program stopped while a launch was being recorded");
  }
  return record;
}

}  // namespace ascsim::timing
