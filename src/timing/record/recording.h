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

#include "ascsim/isa/operations.h"
#include "machine/chip.h"
#include "timing/record/provenance.h"
#include "timing/record/units.h"

namespace ascsim::timing {

inline constexpr int kTrackedOperands = 4;

// What an instruction or event is, apart from its GM address. A loop repeats a few of these.
struct Action {
  enum class Kind : uint8_t {
    kBeginBlock,  // The step's value is the block's index.
    kCompute,
    kLoad,    // The value is the GM address. On the scalar unit, a miss of the data cache.
    kStore,   // Likewise.
    kScalar,  // The value counts GetValue and SetValue calls.
    kSet,
    kWait,
    kFollow,  // Waits for the next step of `peer` that wakes this unit.
    kDrain,
    kDrainAll,
    kSignal,  // The value is the channel.
    kAwait,   // The value is the channel, plus the number of signals shifted up by 32.
    kIdle,    // Costs its issue and does nothing.
  };

  uint64_t burst_bytes = 0;
  uint64_t stride = 0;
  uint64_t elements = 0;         // That it works on; for a product, operations.
  uint64_t cycles = 0;           // At the documented rate.
  uint64_t conflict_cycles = 0;  // More, since blocks of a repeat share a bank group.
  uint32_t collisions = 0;       // Repeats that read a bank while the last one is written to it.
  uint32_t bursts = 0;
  uint32_t line = 0;                   // Index into the launch's lines.
  uint32_t ub[kTrackedOperands] = {};  // Where the UB operands start.
  uint32_t ub_end = 0;                 // Where the highest ends.
  uint32_t lanes = 0;                  // How many of them its pipe can do in a cycle.
  Op op{};
  uint16_t flag = 0;     // Route and id.
  uint8_t ub_reads = 0;  // A bit for each of `ub`.
  uint8_t ub_writes = 0;
  Kind kind = Kind::kIdle;
  Unit unit = Unit::kScalar;
  Unit peer = Unit::kScalar;  // The other end of a flag.
  bool reduces = false;
  bool bypasses_l2 = false;
  bool from_queue = false;
  bool unmeasured = false;  // No published measurement backs its cost.
  CoreKind core = CoreKind::kVector;
  uint8_t unused[2] = {};
  uint32_t unused_too = 0;

  bool Transfers() const { return kind == Kind::kLoad || kind == Kind::kStore; }
  bool Copies() const { return Transfers() && unit != Unit::kScalar; }
  uint64_t Bytes() const { return burst_bytes * bursts; }
  const char* Name() const;
};
static_assert(std::has_unique_object_representations_v<Action>, "actions compare as bytes");

struct Step {
  uint32_t action;
  uint32_t wakes;  // A bit for each unit that follows this step.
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
  std::optional<Record> Next();
  Bookmark Here() const;
  void GoTo(const Bookmark& bookmark);

 private:
  std::string folder_;
  LaunchId next_;
  std::unique_ptr<std::ifstream> file_;
};

}  // namespace ascsim::timing
