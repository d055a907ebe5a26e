#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>
#include <memory>
#include <numeric>

#include "driver/commands/commands.h"
#include "driver/commands/profiling.h"
#include "driver/compiler.h"
#include "driver/jobs.h"
#include "driver/rewrite/source.h"
#include "driver/variants.h"
#include "support/fatal.h"
#include "timing/record/recording.h"
#include "timing/tuning/tuning.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBarWidth = 30;

struct TuneRequest {
  Profiling profiling;
  Command settings;
  unsigned jobs = 0;
};

void Redirect(int stream, const fs::path& path, int flags) {
  const int file = open(path.c_str(), flags, 0666);
  if (file < 0 || dup2(file, stream) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot open " + path.string());
  if (file != stream) close(file);
}

std::string FirstError(const std::string& messages) {
  std::istringstream lines(messages);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos ||
        line.find("undefined reference") != std::string::npos) {
      return ": " + line;
    }
  }
  return "";
}

class Tuner {
 public:
  Tuner(const TuneRequest& request, std::vector<Variant> variants)
      : profiling_(request.profiling),
        variants_(std::move(variants)),
        draft_(profiling_.folder),
        runs_(variants_.size(), {{}, "it has not run"}),
        order_(variants_.size()) {
    const unsigned processors = UsableProcessors();
    jobs_ = std::min<size_t>(request.jobs != 0 ? request.jobs : processors, variants_.size());
    unsigned& threads = profiling_.program.threads;
    if (threads == 0) threads = std::max<size_t>(1, processors / jobs_);
    std::map<Command, size_t> firsts;
    for (const Variant& variant : variants_)
      builders_.push_back(firsts.try_emplace(variant.definitions, builders_.size()).first->second);
    // Those that compile come first, so that the others seldom have to wait for them.
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_partition(order_.begin(), order_.end(),
                          [&](size_t i) { return builders_[i] == i; });
  }

  // False if no variant works.
  bool Run() {
    ShowProgress(nullptr);
    try {
      RunJobs(
          variants_.size(), jobs_, [&](size_t turn) { return TryVariant(order_[turn]); },
          [&](size_t turn, int status) { Judge(order_[turn], status); });
    } catch (...) {
      ClearProgress();
      throw;
    }
    ClearProgress();
    timing::PublishTuning(runs_, draft_.path(), profiling_.folder);
    fmt::print("{}{}", timing::TuningReport(runs_, profiling_.folder),
               profiling_.with_checker ? "" : "Races were not checked; ascsim run does that.\n");
    return timing::BestOf(runs_).has_value();
  }

 private:
  fs::path FolderOf(size_t index) const { return draft_.path() / timing::FolderOfRun(index); }

  // Variants with the same macros share one compilation. Empty if it fails.
  Command Build(size_t index) const {
    ProgramOptions options = profiling_.program;
    if (!IsCompilerInput(options.sources.front())) return options.FindOrBuild();
    for (const std::string& definition : variants_[index].definitions) {
      const std::string name = definition.substr(0, definition.find('='));
      const auto is_varied = [&](const auto& given) {
        return given.substr(0, given.find('=')) == name;
      };
      Command& all = options.definitions;
      all.erase(std::remove_if(all.begin(), all.end(), is_varied), all.end());
      all.push_back(definition);
    }
    const std::string shared = draft_.path() / fmt::format("build-{}", builders_[index]);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(std::fopen(shared.c_str(), "ae"),
                                                               std::fclose);
    if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot lock " + shared);
    if (fs::exists(shared + ".errors")) {
      fmt::print(stderr, "{}", ReadFile(shared + ".errors"));
      return {};
    }
    // The cache may have dropped the program since.
    if (fs::exists(shared + ".program")) return {fs::read_symlink(shared + ".program")};
    try {
      const fs::path program = fs::absolute(options.Build());
      fs::remove(shared + ".program");
      fs::create_symlink(program, shared + ".program");
      return {program};
    } catch (const SourceError& error) {
      fmt::print(stderr, "{}\n", error.what());
    } catch (const CompilerFailure&) {
      // The compiler has said why.
    }
    fs::copy_file(FolderOf(index) / timing::kOutputFile, shared + ".errors");
    return {};
  }

  // Runs in a child. It gives 0 for anything that is the variant's own fault.
  int TryVariant(size_t index) const {
    const fs::path folder = FolderOf(index);
    const int messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    try {
      fs::create_directory(folder);
      Redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
      for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        Redirect(stream, folder / timing::kOutputFile, O_WRONLY | O_CREAT | O_APPEND);
      Command program = Build(index);
      if (program.empty()) {
        WriteFileAtomically(
            folder / timing::kCauseFile,
            "it does not compile" + FirstError(ReadFile(folder / timing::kOutputFile)));
        return 0;
      }
      Append(program, variants_[index].arguments);
      Profiling profiling = profiling_;
      profiling.folder = folder;
      WriteFilesTogether(profiling.Run(program).files);
      return 0;
    } catch (const Interruption& interruption) {
      return 128 + interruption.signal;
    } catch (const timing::BrokenRecording& error) {
      std::ofstream(folder / timing::kCauseFile) << error.what();
      return 0;
    } catch (const std::exception& error) {
      dprintf(messages, "%sascsim: error: %s\n", on_terminal_ ? "\r\x1b[K" : "", error.what());
      return dynamic_cast<const UsageError*>(&error) != nullptr ? kUsageExitCode : EXIT_FAILURE;
    }
  }

  void Judge(size_t index, int status) {
    // A full disk or a bad option is no verdict on a variant, and must not cost an earlier tuning.
    if (status == EXIT_FAILURE || status == kUsageExitCode) throw CLI::RuntimeError(status);
    runs_[index] = timing::JudgeRun(FolderOf(index), variants_[index].values);
    if (status != 0)
      runs_[index].cause = fmt::format("its profiling was stopped: {}", strsignal(status - 128));
    ++done_;
    ShowProgress(&runs_[index]);
  }

  // A terminal gets a bar, and a log a line for each variant.
  void ShowProgress(const timing::TuningRun* last) const {
    if (on_terminal_) {
      const std::optional<size_t> best = timing::BestOf(runs_);
      fmt::print(stderr, "\r[{:.<{}}] {}/{}{}\x1b[K",
                 std::string(kBarWidth * done_ / runs_.size(), '#'), kBarWidth, done_, runs_.size(),
                 best ? fmt::format(", best so far {:.2f} us", runs_[*best].task_us) : "");
    } else if (last != nullptr) {
      fmt::print(stderr, "[{}/{}] {}: {}\n", done_, runs_.size(), timing::Describe(last->values),
                 last->ok() ? fmt::format("{:.2f} us", last->task_us) : "failed");
    }
  }

  void ClearProgress() const {
    if (on_terminal_) std::fputs("\r\x1b[K", stderr);
  }

  Profiling profiling_;
  std::vector<Variant> variants_;
  TemporaryDirectory draft_;
  std::vector<timing::TuningRun> runs_;
  std::vector<size_t> order_;
  std::vector<size_t> builders_;  // For each variant, the first that has the same macros.
  size_t jobs_ = 1;
  size_t done_ = 0;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
};

void RunTune(const TuneRequest& request, const Command& program_arguments) {
  request.profiling.Validate();
  std::vector<Variant> variants = Combine(request.settings, program_arguments);
  // It is no error, since a program may want braces.
  for (const std::string& name : UnfilledNames(program_arguments, variants.front())) {
    fmt::print(stderr,
               "ascsim: warning: no --vary names {0}, so the program gets {{{0}}} as it is\n",
               name);
  }
  const ProgramOptions& program = request.profiling.program;
  if (!IsCompilerInput(program.sources.front())) {
    program.FindOrBuild();
    if (const Command& macros = variants.front().definitions; !macros.empty()) {
      throw UsageError(
          fmt::format("{0} is already built, so {1} cannot be a macro; put {{{1}}} among the "
                      "arguments after --",
                      program.sources.front(), macros.front().substr(0, macros.front().find('='))));
    }
  } else {
    for (const std::string& source : program.sources) {
      if (!fs::is_regular_file(source))
        throw UsageError(source + " is no file; put a program's arguments after --");
    }
  }
  timing::PrepareTuningFolder(request.profiling.folder, variants.size());
  bool has_best = false;
  program.ShareReport([&] { has_best = Tuner(request, std::move(variants)).Run(); });
  if (!has_best) throw CLI::RuntimeError(1);
}

void AddTuneCommand(CLI::App& app, const Command& program_arguments) {
  CLI::App* command =
      app.add_subcommand("tune", "Profile every combination of some values, and rank them");
  const auto request = std::make_shared<TuneRequest>();
  command
      ->add_option("--vary", request->settings,
                   "NAME replaces {NAME} in the program's arguments, or else is a macro")
      ->required()
      ->type_name("NAME=V1,V2,...")
      ->allow_extra_args(false);
  request->profiling.AddTo(*command, "Count only");
  request->profiling.with_checker = true;
  command->add_flag("--with-checker")->group("");  // As for profile, but here it is the default.
  command->add_flag_callback(
      "--without-checker", [=] { request->profiling.with_checker = false; },
      "Do not look for races and unwritten data");
  command->add_option("-j,--jobs", request->jobs, "Variants at a time (default: one a processor)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command->footer(
      "A variant that fails, has an error finding or does not compile never wins. If none works,\n"
      "the exit code is 1.\n\n"
      "Example:\n  ascsim tune --vary TILE=1024,4096 --vary N=8,48 -o tuning add.asc -- {N}");
  command->callback([=] { RunTune(*request, program_arguments); });
}

const Subcommand kTune(22, AddTuneCommand);

}  // namespace
}  // namespace ascsim
