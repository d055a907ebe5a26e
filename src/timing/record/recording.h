// What the time model keeps of a run. It holds no host address, and no parameter of the model, so
// one recording can be replayed under any clock, calibration or imagined change.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "machine/chip.h"
#include "timing/record/action.h"
#include "timing/record/provenance.h"

namespace ascsim::timing {

struct Step {
  uint32_t action;
  uint16_t wakes;       // A bit for each unit that follows this step.
  uint16_t allocation;  // Tells apart the allocations that a copy's address can lie in.
  uint64_t value;
};

struct SourceLine {
  std::string file;
  int line = 0;
};

struct RecordedLaunch {
  std::string kernel;
  const Chip* chip = nullptr;
  uint32_t blocks = 0;
  uint32_t sub_blocks = 1;  // Vector cores for each block.
  bool completed = true;
  std::vector<SourceLine> lines;
  std::vector<Action> actions;
  std::vector<std::vector<Step>> cores;
  uint32_t vector_cores = 0;
  uint32_t cube_cores = 0;  // They come last in `cores`, unless none had anything to do.

  uint32_t CoresOf(CoreKind kind) const {
    return kind == CoreKind::kCube ? cube_cores : vector_cores;
  }
  CoreKind KindOf(size_t core) const {
    return core < vector_cores ? CoreKind::kVector : CoreKind::kCube;
  }
  // For each line, whether Matmul multiplies there.
  std::vector<bool> MatmulLines() const {
    std::vector<bool> found(lines.size());
    for (const Action& action : actions) {
      if (action.in_matmul) found[action.line] = true;
    }
    return found;
  }
  uint32_t Add(const Action& action) {
    actions.push_back(action);
    return static_cast<uint32_t>(actions.size() - 1);
  }
};

// GM addresses are the recorder's own: allocations lie end to end, in the order they were made.
struct Range {
  uint64_t address;
  uint64_t bytes;
};

// Which launch of which process, both counted from 0.
using LaunchId = std::pair<int, uint64_t>;

struct Record {
  Provenance provenance;
  LaunchId id;  // Set by the reader.
  bool first_of_process = false;
  std::vector<Range> replaced;  // What the host overwrote or freed since the last launch.
  RecordedLaunch launch;
};

// The program's fault, and not the disk's.
struct BrokenRecording : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A recording is a folder with one file for each process. It is private to one build of ascsim.
// Failures throw std::runtime_error.
class RecordingWriter {
 public:
  explicit RecordingWriter(std::string folder) : folder_(std::move(folder)) {}
  LaunchId Append(const Record& record);

 private:
  std::string folder_;
  std::string path_;
  int process_ = 0;
  LaunchId next_;
};

class RecordingReader {
 public:
  // A place between two records.
  struct Bookmark {
    LaunchId next;
    int64_t offset = 0;
  };

  explicit RecordingReader(std::string folder);
  ~RecordingReader();
  bool AtEnd();
  std::optional<Record> Next();
  Bookmark Here() const;
  void GoTo(const Bookmark& bookmark);

 private:
  std::string folder_;
  LaunchId next_;
  std::unique_ptr<std::ifstream> file_;
};

}  // namespace ascsim::timing
