// The Chrome trace format, as Perfetto reads it. Launches follow one another with no gap.
#include <fmt/format.h>

#include <cmath>
#include <map>

#include "timing/report/json_writer.h"
#include "timing/report/labels.h"
#include "timing/report/pipes.h"
#include "timing/report/reports.h"

namespace ascsim::timing {
namespace {

// Pages that stay untouched cost nothing, whereas growing would copy megabytes.
constexpr size_t kLargeTraceBytes = size_t{16} << 20;

class TraceWriter {
 public:
  explicit TraceWriter(const Profile& profile) {
    text_.reserve(kLargeTraceBytes);
    text_ += fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"note":{}}},"traceEvents":[)",
                         JsonString(profile.Disclaimer()));
    const std::string track = Track(1, 1);
    Name("process", track, "launches (predicted)");
    for (const ListedLaunch& launch : profile.launches) {
      AddSlice(
          track, launch.begin_us, launch.begin_us + launch.figures.task_us,
          fmt::format(R"(,"name":{},"args":{{"launch":{},"blocks":{}}}}})",
                      JsonString(launch.figures.kernel), launch.number, launch.figures.blocks));
      if (launch.Detailed()) AddTimeline(*launch.profile, launch.begin_us);
    }
  }

  std::string Finish() && { return std::move(text_ += "]}\n"); }

 private:
  static std::string Track(size_t process, size_t thread) {
    return fmt::format(R"("pid":{},"tid":{})", process, thread);
  }

  // Names each core and pipe when it is first used.
  const std::string& TrackOf(const LaunchProfile& profile, size_t core, const PipeInfo& pipe) {
    const CoreKind kind = profile.launch.KindOf(core);
    const size_t number = kind == CoreKind::kCube ? core - profile.launch.vector_cores : core;
    const size_t process = 2 + number + (kind == CoreKind::kCube ? 1000 : 0);
    // Perfetto expects threads to be numbered across processes.
    const size_t thread = 100 * process + (&pipe - kPipes);
    const auto [track, is_new] = tracks_.try_emplace(thread);
    if (!is_new) return track->second;
    track->second = Track(process, thread);
    if (tracks_.try_emplace(100 * process + 99).second) {
      Name("process", track->second,
           fmt::format("{}core {} (predicted)", kind == CoreKind::kCube ? "cube " : "", number));
    }
    Name("thread", track->second, pipe.name());
    return track->second;
  }

  void AddTimeline(const LaunchProfile& profile, double start) {
    LabelTable table(profile.launch);
    std::vector<std::string> endings;  // For each label.
    const auto& cores = profile.timeline.value().cores;
    for (size_t core = 0; core < cores.size(); ++core) {
      for (const PipeInfo& pipe : kPipes) {
        const std::vector<Slice>& slices = cores[core][IndexOf(pipe.unit)];
        if (slices.empty()) continue;
        const std::string& track = TrackOf(profile, core, pipe);
        for (const Slice& slice : slices) {
          const size_t index = table.Find(slice);
          if (const SliceLabel& label = table.labels[index]; index == endings.size()) {
            endings.push_back(fmt::format(R"(,"name":{},"args":{{"code":{},"detail":{}}}}})",
                                          label.name, label.code, label.detail));
          }
          AddSlice(track, start + profile.Us(slice.begin), start + profile.Us(slice.end),
                   endings[index]);
        }
      }
    }
  }

  void Name(const char* what, const std::string& track, const std::string& name) {
    text_ += fmt::format(R"({}{{"ph":"M","name":"{}_name",{},"args":{{"name":"{}"}}}})",
                         text_.back() == '[' ? "\n" : ",\n", what, track, name);
  }

  void AppendMicroseconds(int64_t ns) {
    AppendInteger(text_, ns / 1000);
    const size_t point = text_.size();
    AppendInteger(text_, 1000 + ns % 1000);
    text_[point] = '.';
  }

  // Both ends are rounded to nanoseconds, so that neighbours never overlap.
  void AddSlice(const std::string& track, double begin_us, double end_us,
                const std::string& ending) {
    const int64_t begin = std::llround(begin_us * 1000);
    const int64_t length = std::llround(end_us * 1000) - begin;
    if (length == 0) return;
    text_.append(",\n{\"ph\":\"X\",").append(track).append(R"(,"ts":)");
    AppendMicroseconds(begin);
    text_ += R"(,"dur":)";
    AppendMicroseconds(length);
    text_ += ending;
  }

  std::string text_;
  std::map<size_t, std::string> tracks_;  // By thread.
};

}  // namespace

std::string ChromeTrace(const Profile& profile) { return TraceWriter(profile).Finish(); }

}  // namespace ascsim::timing
