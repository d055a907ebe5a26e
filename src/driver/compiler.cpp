#include "driver/compiler.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <future>
#include <optional>

#include "driver/flag_text.h"
#include "driver/host_flags.h"
#include "driver/launch_headers.h"
#include "driver/object_file.h"
#include "driver/portability/guarded_launches.h"
#include "driver/portability/inspector.h"
#include "driver/portability/line_map.h"
#include "driver/rewrite/declarations.h"
#include "driver/rewrite/dialect.h"
#include "driver/toolkit.h"
#include "support/files.h"

namespace ascsim {
namespace {

namespace fs = std::filesystem;
using Goal = CompileOptions::Goal;
using Language = CompileOptions::Language;

void Run(const Command& command) {
  if (const int status = RunCommand(command); status != 0) throw CompilerFailure{status};
}

void Warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "ascsim: warning: {}\n", warning);
}

// The time of the last change to the inode cannot be set back, unlike that of the last write.
std::string Stamp(const fs::path& file) {
  struct stat status {};
  stat(file.c_str(), &status);
  return fmt::format("{} {} {} {}.{}\n", file.string(), status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

bool Has(const Command& flags, const char* flag) {
  return std::find(flags.begin(), flags.end(), flag) != flags.end();
}

// Compilers answer these mistakes with a page of errors, or with one about something else.
void RequireReadableSource(const std::string& path) {
  if (path == "-" || IsSpecialFile(path)) return;
  const std::string start = ReadFile(path).substr(0, 2);
  if (start == "\xFF\xFE" || start == "\xFE\xFF" || start.find('\0') != std::string::npos)
    throw std::runtime_error(path + " is UTF-16 or not text; save it as UTF-8");
}

// A pipe can be read only once, and a source with a cube side is read twice.
std::string CopyOfStream(const std::string& path, const fs::path& copy) {
  const bool standard = path == "-";
  WriteFileAtomically(copy, fmt::format("#line 1 {}\n{}", Literal(standard ? "<stdin>" : path),
                                        ReadFile(standard ? "/dev/stdin" : path)));
  return copy;
}

// An object carries the digest of all headers, even of those that it does not include. The driver
// changes with that digest, so as a prerequisite it has make rebuild the object after an upgrade.
void DependOnDriver(const Command& dependency_flags) {
  const auto flag = std::find(dependency_flags.rbegin(), dependency_flags.rend(), "-MF");
  if (flag == dependency_flags.rend() || !fs::is_regular_file(*flag.base())) return;
  std::string rules = ReadFile(*flag.base());
  std::string driver;
  for (const char letter : OwnExecutable().string()) {
    if (letter == ' ' || letter == '#' || letter == '$') driver += letter == '$' ? '$' : '\\';
    driver += letter;
  }
  size_t end = rules.find('\n');
  while (end != std::string::npos && end != 0 && rules[end - 1] == '\\')
    end = rules.find('\n', end + 1);
  if (end == std::string::npos) return;
  rules.insert(end, " " + driver);
  WriteFileAtomically(*flag.base(), Has(dependency_flags, "-MP") ? rules + driver + ":\n" : rules);
}

// Spares most sources a second pass of the lexer.
bool MaySpecialize(std::string_view preprocessed) {
  const LineMap lines(preprocessed);
  for (size_t at = 0; (at = preprocessed.find("<>", at)) != std::string_view::npos; ++at) {
    if (lines.IsUsers(&preprocessed[at])) return true;
  }
  return false;
}

// Whether a condition on the cube side's macros may keep an Mmad out of the main side's text.
bool MayHideCubeCode(std::string_view preprocessed) {
  bool tests_side = false;
  bool multiplies = false;
  for (const std::string& file : LineMap(preprocessed).UsersFiles()) {
    if (std::error_code absent; !fs::is_regular_file(file, absent)) continue;
    const std::string text = ReadFile(file);
    tests_side |= text.find("_CUBE__") != std::string::npos;
    multiplies |= text.find("Mmad") != std::string::npos;
  }
  return tests_side && multiplies;
}

// No compiler wrote such a file: objects, archives and programs all have a zero near their start.
bool HoldsText(const std::string& path) {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return false;
  std::string start(4096, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), start.size()).gcount());
  return !start.empty() && start.find('\0') == std::string::npos && start != "!<arch>\n";
}

}  // namespace

void JoinObjects(const HostCompiler& host, const std::vector<fs::path>& objects,
                 const fs::path& joined) {
  Command command = {host.path, "-r", "-nostdlib", "-o", joined};
  command.insert(command.end(), objects.begin(), objects.end());
  Run(command);
}

Compiler::Compiler(CompileOptions options)
    : options_(std::move(options)), host_{FindHostCompiler(), {}}, toolkit_(ToolkitRoot()) {
  host_.flags = FitToHost(options_.flags, host_.compiler);
  Warn(options_.warnings);
  // The hooks cannot be combined with a sanitizer, and would count twice in a report of coverage.
  const auto instruments = [](const std::string& flag) {
    return flag.rfind("-fsanitize=", 0) == 0 || flag.find("coverage") != std::string::npos ||
           flag.rfind("-fprofile-", 0) == 0;
  };
  if (options_.goal < Goal::kObject ||
      std::any_of(host_.flags.begin(), host_.flags.end(), instruments))
    options_.rewrite.check_pointers = false;
}

const Compiler::Host* Compiler::Clang() {
  if (host_.compiler.is_clang) return nullptr;
  if (!clang_) {
    if (const std::optional<HostCompiler> found = FindClang())
      clang_ = {*found, FitToHost(options_.flags, *found)};
  }
  return clang_ ? &*clang_ : nullptr;
}

Command Compiler::StepFlags(const Host& host, Language language) {
  // Kernels pun types through GM and UB pointers all the time, and the chip fuses nothing.
  Command command = {host.compiler.path, "-O2", "-g", "-fno-strict-aliasing", "-ffp-contract=off"};
  const bool c = language == Language::kC;
  if (!c) {
    Append(command, {"-std=gnu++17", "-fno-plt"});
    // A frame that is larger than the guard below a core's stack must not step over it.
    command.emplace_back("-fstack-clash-protection");
    // A call through a function pointer is known by its return address, which a jump would lose.
    command.emplace_back("-fno-optimize-sibling-calls");
    if (!host.compiler.is_clang) command.emplace_back("-fpermissive");
  }
  for (const std::string& flag : host.flags) {
    const bool other_standard =
        flag.rfind("-std=", 0) == 0 && (flag.find("++") == std::string::npos) != c;
    if (!other_standard) command.push_back(flag);
  }
  return command;
}

Command Compiler::CompileFlags(const Unit& unit) {
  Command command = StepFlags(*unit.host, unit.source.language);
  // The link-time optimiser would merge what KeepOwnInlineCode keeps apart.
  if (unit.has_kernel) command.emplace_back("-fno-lto");
  if (unit.infers_kinds) Append(command, {"-ffunction-sections", "-fdata-sections"});
  Append(command, {"-x", unit.source.language == Language::kC ? "cpp-output" : "c++-cpp-output"});
  return command;
}

Command Compiler::Preprocessor(const Unit& unit, CoreKind side) const {
  const CompileOptions::Input& source = unit.source;
  Command command = StepFlags(*unit.host, source.language);
  command.emplace_back("-E");
  if (source.language != Language::kC) {
    Append(command, {"-DASCSIM_REWRITER", "-include", "ascsim/prelude.h"});
    for (const std::string& macro : TargetMacros(*options_.chip, options_.chip_named, side))
      command.push_back("-D" + macro);
    if (source.language == Language::kDevice)
      Append(command, {"-DASCSIM_DEVICE_LANGUAGE", "-D__CCE__"});
  }
  Append(command, options_.preprocessor_flags);
  // As system headers, ours are not held to the warnings that a project makes errors.
  Append(command, {"-isystem", toolkit_ / "include", "-x",
                   source.language == Language::kC ? "c" : "c++", source.text});
  return command;
}

Command Compiler::DependencyFlags(const std::string& source) const {
  Command flags = options_.dependency_flags;
  if (options_.goal != Goal::kPreprocess && (Has(flags, "-MD") || Has(flags, "-MMD"))) {
    const fs::path object = OutputFor(source, options_.output);
    if (!Has(flags, "-MF")) Append(flags, {"-MF", fs::path(object).replace_extension(".d")});
    if (!Has(flags, "-MT") && !Has(flags, "-MQ")) Append(flags, {"-MQ", object});
  }
  return flags;
}

std::string Compiler::OutputFor(const std::string& source, const std::string& output) const {
  if (!output.empty()) return output;
  return fs::path(source).filename().replace_extension(options_.goal == Goal::kAssembly ? ".s"
                                                                                        : ".o");
}

std::string Compiler::ToolIdentity() const {
  std::string identity = host_.compiler.version + Stamp(host_.compiler.path) +
                         Stamp(OwnExecutable()) + Stamp(toolkit_ / "lib64/libascsim.so") +
                         fs::current_path().string();
  for (const std::string& flag : options_.flags) identity += '\0' + flag;
  for (const char* name : {"COMPILER_PATH", "GCC_EXEC_PREFIX", "LIBRARY_PATH", "LD_RUN_PATH"}) {
    if (const char* value = std::getenv(name)) identity += fmt::format("\n{}={}", name, value);
  }
  return identity + '\n';
}

std::string Compiler::LinkerInputIdentity(const std::string& input) const {
  // Only an object stands alone: an archive or a linker script may name other files.
  if (fs::path(input).extension() == ".o" && fs::is_regular_file(input)) return Stamp(input);
  return fmt::format("{} {}\n", scratch_.path().string(), std::time(nullptr));
}

std::string Compiler::Prepare() {
  if (options_.inputs.empty()) throw UsageError("no input files");
  std::string identity = ToolIdentity();
  std::vector<Launcher> launchers;
  for (size_t index = 0; index < options_.inputs.size(); ++index) {
    CompileOptions::Input input = options_.inputs[index];
    if (input.language == Language::kNone) {
      identity += LinkerInputIdentity(input.text);
      continue;
    }
    RequireReadableSource(input.text);
    const bool is_stream =
        options_.goal != Goal::kPreprocess && (input.text == "-" || IsSpecialFile(input.text));
    if (is_stream) {
      input.text = CopyOfStream(input.text, scratch_.path() / fmt::format("{}.source", index));
      Append(options_.preprocessor_flags, {"-iquote", "."});
    }
    Unit unit{index, input, &host_};
    if (options_.goal == Goal::kPreprocess) {
      Command command = Preprocessor(unit, CoreKind::kVector);
      Append(command, DependencyFlags(input.text));
      if (!options_.output.empty()) Append(command, {"-o", options_.output});
      Run(command);
      continue;
    }
    std::string text = Preprocess(unit);
    const std::string place =
        host_.compiler.is_clang || !MaySpecialize(text) ? "" : FindSpecializationInClass(text);
    if (!place.empty()) {
      unit.host = Clang();
      if (unit.host == nullptr) throw SourceError(WhyClangIsNeeded(place));
      text = Preprocess(unit);
    }
    RewriteUnit(unit, std::move(text));
    identity += unit.identity;
    launchers.insert(launchers.end(), unit.launchers.begin(), unit.launchers.end());
    units_.push_back(std::move(unit));
  }
  if (!options_.launch_index.empty()) WriteLaunchHeaders(options_.launch_index, launchers);
  return identity;
}

std::string Compiler::Preprocess(Unit& unit) const {
  unit.rewritten =
      scratch_.path() / fmt::format("{}{}.{}", unit.input, unit.host == &host_ ? "" : "-clang",
                                    unit.source.language == Language::kC ? "i" : "ii");
  const Command dependency_flags = DependencyFlags(options_.inputs[unit.input].text);
  Command command = Preprocessor(unit, CoreKind::kVector);
  Append(command, dependency_flags);
  Append(command, {"-o", unit.rewritten});
  if (unit.host == &host_) {
    Run(command);
  } else if (const Transcript second = RunQuietly(command); second.status != 0) {
    throw SourceError(second.output);  // The first compiler has given the warnings.
  }
  DependOnDriver(dependency_flags);
  return ReadFile(unit.rewritten);
}

void Compiler::RewriteUnit(Unit& unit, std::string text) const {
  unit.has_kernel = text.find(kGlobalMarker) != std::string::npos;
  unit.identity = unit.host->compiler.version;
  if (unit.source.language != Language::kC) {
    RewriteOptions options = options_.rewrite;
    options.hides_cube_code = unit.has_kernel && MayHideCubeCode(text);
    Rewritten rewritten = Rewrite(text, options);
    unit.identity += PrepareSides(unit, text, rewritten, options);
    unit.identity += PrepareInspection(unit, text);
    text = std::move(rewritten.text);
    unit.infers_kinds = rewritten.infers_kinds;
    unit.warnings = std::move(rewritten.warnings);
    unit.launchers = std::move(rewritten.launchers);
  }
  WriteFileAtomically(unit.rewritten, text);
  unit.identity += fmt::format("{} {}\n{}", unit.rewritten.filename().string(), text.size(), text);
}

std::string Compiler::PrepareSides(Unit& unit, const std::string& preprocessed,
                                   const Rewritten& main_side,
                                   const RewriteOptions& options) const {
  const auto add = [&](CoreKind kind, bool watched) -> ExtraSide& {
    return unit.sides.emplace_back(unit.rewritten, kind, watched);
  };
  if (main_side.needs_watched_side) add(CoreKind::kVector, true).Rewrite(preprocessed, options);
  if (!main_side.has_cube_side) return "";
  ExtraSide& cube = add(CoreKind::kCube, false);
  const std::string text = cube.Preprocess(Preprocessor(unit, CoreKind::kCube),
                                           DependencyFlags(options_.inputs[unit.input].text));
  const bool watch = cube.Rewrite(text, options).needs_watched_side;
  std::string identity = fmt::format("{}\n{}{}", watch, text, cube.errors());
  if (watch) add(CoreKind::kCube, true).Rewrite(text, options);
  return fmt::format("{} {}", main_side.needs_watched_side, identity);
}

std::string Compiler::PrepareInspection(Unit& unit, const std::string& preprocessed) const {
  // The vendor's CPU build takes any C++, and kernels keep their debugging code under its macros.
  const auto is_for_cpu = [](const std::string& flag) {
    return IsAnyOf(flag.substr(0, flag.find('=')), {"ASCENDC_CPU_DEBUG", "__CCE_KT_TEST__"});
  };
  const Command& flags = options_.preprocessor_flags;
  if (options_.goal == Goal::kSyntax || std::any_of(flags.begin(), flags.end(), is_for_cpu))
    return "";
  if (unit.has_kernel || preprocessed.find(kDeviceMarker) != std::string::npos)
    unit.device_code = preprocessed;
  if (options_.rewrite.device_only) return "";
  Command device_macros;
  for (const std::string& macro : TargetMacros(*options_.chip, false)) {
    if (StartsWith(macro, "__")) device_macros.push_back(macro.substr(0, macro.find('=')));
  }
  unit.refusals =
      GuardedLaunches(preprocessed, Preprocessor(unit, CoreKind::kVector), device_macros);
  return SourceThatReports(unit.refusals);
}

std::vector<Refusal> Compiler::Refusals() const {
  std::vector<Refusal> all;
  for (const Unit& unit : units_) all.insert(all.end(), unit.refusals.begin(), unit.refusals.end());
  return all;
}

void Compiler::AddRefusalsTo(const std::string& object, const Unit& unit) const {
  if (unit.refusals.empty() || options_.goal < Goal::kObject || !ObjectFile::IsOne(object)) return;
  const std::string stem = fs::path(unit.rewritten).replace_extension(".refusals");
  WriteFileAtomically(stem + ".cpp", SourceThatReports(unit.refusals));
  Run({host_.compiler.path, "-fPIC", "-w", "-c", stem + ".cpp", "-o", stem + ".o"});
  JoinObjects(host_.compiler, {object, stem + ".o"}, stem + ".joined.o");
  WriteFileAtomically(object, ReadFile(stem + ".joined.o"));
}

void Compiler::Build(const std::string& output) {
  const bool combines = options_.goal >= Goal::kArchive;
  if (!combines && units_.size() > 1 && !output.empty()) {
    throw UsageError("-o names one file, but there are several sources");
  }
  if (!combines && units_.empty() && options_.goal != Goal::kPreprocess) {
    throw UsageError("no source to compile; for an unusual file name, put -x asc before it");
  }
  for (const CompileOptions::Input& input : options_.inputs) {
    // The host compiler sees only a rewritten copy, so it cannot refuse this itself.
    if (std::error_code absent; fs::equivalent(input.text, output, absent))
      throw UsageError("-o would overwrite the input " + input.text);
  }
  if (options_.goal >= Goal::kObject && HoldsText(output))
    throw UsageError("-o would overwrite the text file " + output +
                     "; delete it first if you mean to");
  for (Unit& unit : units_) {
    std::string& name = options_.inputs[unit.input].text;
    const std::string object = combines ? fs::path(unit.rewritten).replace_extension(".o").string()
                                        : OutputFor(name, output);
    Compile(unit, object);
    AddRefusalsTo(object, unit);
    name = object;
  }
  if (options_.goal == Goal::kLink) Link(output.empty() ? "a.out" : output);
  if (options_.goal == Goal::kArchive) Archive(output.empty() ? "a.out" : output);
}

bool Compiler::MoveToClang(Unit& unit) {
  if (unit.host != &host_ || Clang() == nullptr) return false;
  Unit again{unit.input, unit.source, Clang()};
  try {
    RewriteUnit(again, Preprocess(again));
  } catch (const SourceError&) {
    return false;
  }
  const auto accepts = [&](const fs::path& file) {
    Command command = CompileFlags(again);
    Append(command, {"-fsyntax-only", file});
    return RunQuietly(command).status == 0;
  };
  for (const ExtraSide& side : again.sides) {
    if (!side.watched() && !(side.errors().empty() && accepts(side.rewritten()))) return false;
  }
  if (!accepts(again.rewritten)) return false;
  unit = std::move(again);
  return true;
}

void Compiler::Compile(Unit& unit, const std::string& object) {
  const bool is_clang = unit.host->compiler.is_clang;
  // ascsim's own refusals are the same for every compiler.
  const auto clang_accepts = [&](const std::string& errors) {
    return errors.find("static assertion failed") == std::string::npos && MoveToClang(unit);
  };
  Command command = CompileFlags(unit);
  // The main side says whether the cube side has compiled, and starts on the guess that it will.
  const std::string text = unit.sides.empty() ? "" : ReadFile(unit.rewritten);
  const std::string guess = DefinitionOf(unit.sides);
  if (!unit.sides.empty()) WriteFileAtomically(unit.rewritten, text + guess);
  std::vector<std::future<void>> others;
  others.reserve(unit.sides.size());
  for (ExtraSide& side : unit.sides)
    others.push_back(std::async(std::launch::async, &ExtraSide::Compile, &side, command, is_clang));
  command.push_back(unit.rewritten);
  std::optional<Inspector> inspector;
  if (!unit.device_code.empty())
    inspector.emplace(unit.device_code, command, is_clang,
                      fs::path(unit.rewritten).replace_extension(".list"));
  if (options_.goal == Goal::kSyntax) {
    command.emplace_back("-fsyntax-only");
  } else {
    Append(command, {options_.goal == Goal::kAssembly ? "-S" : "-c", "-o", object});
  }
  // Its messages wait, since clang may yet take the source.
  if (isatty(STDERR_FILENO) != 0) command.insert(command.begin() + 1, "-fdiagnostics-color=always");
  const fs::path messages = fs::path(unit.rewritten).replace_extension(".messages");
  const int status = RunCommand(command, {}, messages);
  for (std::future<void>& side : others) side.get();
  const std::string outcome = DefinitionOf(unit.sides);
  if (status != 0 || outcome != guess) {
    inspector.reset();
    if (status <= 1 && clang_accepts(status == 0 ? outcome : ReadFile(messages)))
      return Compile(unit, object);
    if (status == 0) {
      WriteFileAtomically(unit.rewritten, text);
      return Compile(unit, object);
    }
  }
  fmt::print(stderr, "{}", ReadFile(messages));
  if (status != 0) throw CompilerFailure{status};
  Warn(unit.warnings);
  if (inspector) {
    for (Refusal& found : inspector->Finish()) unit.refusals.push_back(std::move(found));
  }
  // A watched side has the errors of the plain one.
  const auto failed = std::find_if(unit.sides.begin(), unit.sides.end(),
                                   [](const ExtraSide& side) { return !side.errors().empty(); });
  if (failed != unit.sides.end()) failed->WarnOfFailure(options_.inputs[unit.input].text);
  if (unit.has_kernel && options_.goal >= Goal::kObject && ObjectFile::IsOne(object))
    FinishObject(unit, object);
}

void Compiler::FinishObject(const Unit& unit, const std::string& object) const {
  if (unit.infers_kinds) {
    MarkIdleBodies(object, CoreKind::kVector);
    for (const ExtraSide& side : unit.sides) {
      if (!side.watched() && side.errors().empty()) MarkIdleBodies(side.object(), side.kind());
    }
  }
  ObjectFile edited(object);
  edited.KeepOwnInlineCode();
  edited.Save(object);
  if (!unit.sides.empty())
    JoinSides(unit.sides, object, host_.compiler, toolkit_ / "lib64/libascsim_hooks.a");
}

void Compiler::Archive(const std::string& output) const {
  // A new archive, since ar would keep the members of an old one.
  const fs::path draft = scratch_.path() / "library.a";
  Command command = {"ar", "qcs", draft};
  for (const CompileOptions::Input& input : options_.inputs) {
    if (fs::path(input.text).extension() == ".o") command.push_back(input.text);
  }
  Run(command);
  WriteFileAtomically(output, ReadFile(draft));
}

void Compiler::Link(const std::string& output) const {
  Command command = StepFlags(host_, Language::kCxx);
  for (const CompileOptions::Input& input : options_.inputs) command.push_back(input.text);
  const std::string libraries = toolkit_ / "lib64";
  Append(command, {"-o", output, "-L", libraries, "-Xlinker", "-rpath", "-Xlinker", libraries,
                   "-lascsim", "-pthread"});
  Run(command);
}

}  // namespace ascsim
