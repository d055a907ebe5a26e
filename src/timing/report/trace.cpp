// The Chrome trace format, as Perfetto reads it. Launches follow one another with no gap.
#include <fmt/format.h>

#include "timing/report/label_table.h"

namespace ascsim::timing {
namespace {

// Pages that stay untouched cost nothing, whereas growing would copy megabytes.
constexpr size_t kLargeTraceBytes = size_t{16} << 20;

class TraceWriter {
 public:
  void AddLaunch(const LaunchProfile& profile) {
    const double start = std::exchange(now_us_, now_us_ + profile.TaskUs());
    if (BeginSlice(0, 0, start, now_us_, JsonString(profile.launch.kernel)))
      AppendAll(events, R"("blocks":)", profile.launch.blocks, "}}");
    if (!profile.timeline) return;
    LabelTable table(profile.launch);
    for (size_t core = 0; core < profile.timeline->cores.size(); ++core) {
      if (core == named_cores_) NameCore(named_cores_++);
      for (int unit = 0; unit < kUnitCount; ++unit) {
        for (const Slice& slice : profile.timeline->cores[core][unit]) {
          const SliceLabel& label = table.labels[table.Find(slice)];
          if (BeginSlice(core + 1, ThreadOf(core, unit), start + profile.Us(slice.begin),
                         start + profile.Us(slice.end), label.name)) {
            AppendAll(events, R"("code":)", label.code, R"(,"detail":)", label.detail, "}}");
          }
        }
      }
    }
  }

  void Name(const char* what, size_t process, size_t thread, const std::string& name) {
    fmt::format_to(std::back_inserter(events),
                   R"({}{{"ph":"M","name":"{}_name","pid":{},"tid":{},"args":{{"name":"{}"}}}})",
                   events.back() == '[' ? "\n" : ",\n", what, process + 1, thread + 1, name);
  }

  std::string events;

 private:
  // Perfetto expects threads to be numbered across processes.
  static size_t ThreadOf(size_t core, int unit) { return 100 * (core + 1) + unit; }

  void NameCore(size_t core) {
    Name("process", core + 1, ThreadOf(core, 0), fmt::format("core {} (predicted)", core));
    for (int unit = 0; unit < kUnitCount; ++unit)
      Name("thread", core + 1, ThreadOf(core, unit), kUnitNames[unit]);
  }

  void AppendMicroseconds(int64_t ns) {
    AppendAll(events, ns / 1000, ".", ns / 100 % 10, ns / 10 % 10, ns % 10);
  }

  // Writes up to the arguments. Both ends are rounded to nanoseconds, so that neighbours never
  // overlap; false if that leaves nothing.
  bool BeginSlice(size_t process, size_t thread, double begin_us, double end_us,
                  const std::string& name) {
    const int64_t begin = std::llround(begin_us * 1000);
    const int64_t length = std::llround(end_us * 1000) - begin;
    if (length == 0) return false;
    AppendAll(events, ",\n", R"({"ph":"X","name":)", name, R"(,"pid":)", process + 1, R"(,"tid":)",
              thread + 1, R"(,"ts":)");
    AppendMicroseconds(begin);
    events += R"(,"dur":)";
    AppendMicroseconds(length);
    events += R"(,"args":{)";
    return true;
  }

  double now_us_ = 0;
  size_t named_cores_ = 0;
};

}  // namespace

std::string ChromeTrace(const Profile& profile) {
  TraceWriter writer;
  writer.events.reserve(kLargeTraceBytes);
  AppendAll(writer.events, R"({"displayTimeUnit":"ns","otherData":{"note":)",
            JsonString(profile.Disclaimer()), R"(},"traceEvents":[)");
  writer.Name("process", 0, 0, "launches (predicted)");
  for (const LaunchProfile& launch : profile.launches) writer.AddLaunch(launch);
  writer.events += "]}\n";
  return std::move(writer.events);
}

}  // namespace ascsim::timing
