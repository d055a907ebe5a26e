#include "check/report/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "support/text.h"

namespace ascsim {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kVariable = "ASCSIM_JOURNALS";
constexpr const char* kName = "ascsim-journal";

// The header is a digit for the scope, the owner's name, a space, the report's path and a null.
// Each entry is then one line of JSON.
class OpenJournal {
 public:
  explicit OpenJournal(const std::string& path) {
    // Opening someone else's pipe or device could disturb it.
    std::error_code gone;
    if (std::filesystem::read_symlink(path, gone).string().find(kName) != std::string::npos)
      descriptor_ = open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC);
  }
  OpenJournal(const std::string& path, const std::string& header) : OpenJournal(path) {
    if (Read(0, header.size()) != header) Close();
  }
  ~OpenJournal() { Close(); }
  OpenJournal(const OpenJournal&) = delete;
  OpenJournal& operator=(const OpenJournal&) = delete;

  std::string Read(size_t offset, size_t bytes) const {
    std::string text(bytes, '\0');
    text.resize(std::max<ssize_t>(0, pread(descriptor_, text.data(), bytes, offset)));
    return text;
  }
  std::string ReadFrom(size_t offset) const {
    return Read(offset, std::max<off_t>(lseek(descriptor_, 0, SEEK_END), offset) - offset);
  }
  // One call, so that the lines of several processes do not mix.
  bool Write(const std::string& text) const {
    return write(descriptor_, text.data(), text.size()) == static_cast<ssize_t>(text.size());
  }
  bool Lock(int how) const { return flock(descriptor_, how) == 0; }
  bool is_open() const { return descriptor_ >= 0; }
  void KeepOpen() { descriptor_ = -1; }

 private:
  void Close() {
    if (is_open()) close(std::exchange(descriptor_, -1));
  }

  int descriptor_ = -1;
};

Json Pack(const std::vector<Place>& places) {
  Json list = Json::array();
  for (const Place& place : places) {
    list.push_back(Json::array(
        {place.file, place.line, place.task.block, place.task.kind, place.pipe, place.note}));
  }
  return list;
}

std::vector<Place> UnpackPlaces(const Json& list) {
  std::vector<Place> places;
  for (const Json& place : list) {
    const std::string file = place.at(0);
    places.emplace_back(Site(file.c_str(), place.at(1)), Task{place.at(2), place.at(3)},
                        place.at(4), place.at(5));
  }
  return places;
}

Json Pack(const Journal::Entry& entry) {
  Json line = {{"process", entry.process}};
  if (!entry.finding) return line;
  const Finding& finding = *entry.finding;
  line["cause"] = entry.cause;
  line["count"] = finding.count;
  line["exit"] = entry.sets_exit_code;
  if (entry.is_repeat) return line;
  line["rule"] = NameOf(finding.rule);
  line["severity"] = finding.severity;
  line["message"] = ToUtf8(finding.message);
  line["fix"] = finding.fix;
  line["kernel"] = finding.kernel;
  line["places"] = Pack(finding.places);
  line["stack"] = Pack(finding.stack);
  return line;
}

Journal::Entry Unpack(const Json& line) {
  Journal::Entry entry{line.at("process"), std::nullopt};
  if (!line.contains("cause")) return entry;
  Finding& finding = entry.finding.emplace(Finding{});
  entry.cause = line.at("cause");
  finding.count = line.at("count");
  entry.sets_exit_code = line.at("exit");
  entry.is_repeat = !line.contains("rule");
  if (entry.is_repeat) return entry;
  // A program that runs on a later version of ascsim may know more rules.
  finding.rule = FindRule(line.at("rule").get<std::string>()).value_or(Rule::kBadParameter);
  finding.severity = line.at("severity");
  finding.message = line.at("message");
  finding.fix = line.at("fix");
  finding.kernel = line.at("kernel");
  finding.places = UnpackPlaces(line.at("places"));
  finding.stack = UnpackPlaces(line.at("stack"));
  return entry;
}

}  // namespace

std::string NewProcessName() {
  return fmt::format("{}@{}", getpid(),
                     std::chrono::steady_clock::now().time_since_epoch().count());
}

Journal::Journal(std::string path, std::string header)
    : path_(std::move(path)), header_(std::move(header)), read_bytes_(header_.size()) {}

std::optional<Journal> Journal::Create(Scope scope, const std::string& report) {
  const int created = memfd_create(kName, MFD_CLOEXEC);
  // It must not stand in for a standard stream that is closed.
  const int descriptor = fcntl(created, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(created);
  std::error_code no_proc;
  const std::filesystem::path own = std::filesystem::canonical("/proc/self", no_proc);
  Journal journal(own / "fd" / std::to_string(descriptor),
                  fmt::format("{}{} {}", static_cast<int>(scope), NewProcessName(), report) + '\0');
  if (OpenJournal(journal.path_).Write(journal.header_)) return journal;
  close(descriptor);
  return std::nullopt;
}

std::vector<Journal> Journal::Inherited() {
  const char* list = std::getenv(kVariable);
  std::istringstream paths(list != nullptr ? list : "");
  std::vector<Journal> journals;
  std::set<std::string> seen;
  for (std::string path; std::getline(paths, path, ':');) {
    const std::string start = OpenJournal(path).Read(0, size_t{2} * PATH_MAX);
    const size_t end = start.find('\0');
    if (end != std::string::npos && seen.insert(path).second)
      journals.push_back({path, start.substr(0, end + 1)});
  }
  return journals;
}

void Journal::Announce() const {
  const char* earlier = std::getenv(kVariable);
  setenv(kVariable, (earlier != nullptr ? earlier + (":" + path_) : path_).c_str(), 1);
}

Journal::Scope Journal::scope() const { return static_cast<Scope>(header_.front() - '0'); }
std::string Journal::report() const { return header_.c_str() + header_.find(' ') + 1; }

bool Journal::Append(const Entry& entry) const {
  return OpenJournal(path_, header_)
      .Write(Pack(entry).dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::vector<Journal::Entry> Journal::ReadNew() {
  std::string text = OpenJournal(path_, header_).ReadFrom(read_bytes_);
  text.resize(text.rfind('\n') + 1);  // The last line may be on its way.
  read_bytes_ += text.size();
  std::vector<Entry> entries;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    try {
      entries.push_back(Unpack(Json::parse(line)));
    } catch (const Json::exception&) {
      fmt::print(stderr, "ascsim: warning: a finding of another process arrived damaged\n");
    }
  }
  return entries;
}

void Journal::Attend() const {
  OpenJournal journal(path_, header_);
  if (journal.Lock(LOCK_SH)) journal.KeepOpen();
}

bool Journal::IsAttended() const {
  const OpenJournal journal(path_, header_);
  return journal.is_open() && !journal.Lock(LOCK_EX | LOCK_NB);
}

}  // namespace ascsim
