#include "custom_ops/host/command_line.h"

#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "utils/file.h"

// CMake gives the full path, so that the program finds its data from any folder.
#ifndef DATASETS_DIR
#define DATASETS_DIR "../datasets"
#endif

namespace custom_ops {

const char kUsage[] = R"(usage: add_host [X Y -o Z] [--dtype T] [--cast T] [--op OP] [--alpha A]

Computes Z = X + Y on the device, broadcasting and promoting as NumPy does. With
no files, it reads datasets/input and writes datasets/output/output.bin.

  X, Y            .npy files under any name, or raw elements
  -o, --output Z  .npy if its name ends so, otherwise raw; may be X or Y
  --dtype T       the type of raw files: float32 (the default), float16,
                  bfloat16, int8 to int64, uint8 to uint64, bool or complex64;
                  with --cast, also float64 or complex128
  --cast T        converts X and Y to T as they are read, as NumPy's astype does
  --op OP         add (the default), sub, mul or div
  --alpha A       for add and sub: X + A * Y, or X - A * Y
)";

namespace {

DataType ParseType(const std::string& name) {
  for (const TypeInfo& info : kTypes) {
    if (name == info.name) return info.type;
  }
  if (name == "half") return DataType::kFloat16;
  if (name == "float") return DataType::kFloat32;
  throw UsageError("unsupported type '" + name + "'; the types are " + TypeNames());
}

Op ParseOp(const std::string& name) {
  if (name == "add") return Op::kAdd;
  if (name == "sub") return Op::kSub;
  if (name == "mul") return Op::kMul;
  if (name == "div") return Op::kDiv;
  throw UsageError("unknown operation '" + name + "'; the operations are add, sub, mul, div");
}

double ParseAlpha(const std::string& text) {
  char* end = nullptr;
  errno = 0;
  const double alpha = std::strtod(text.c_str(), &end);
  if (end == text.c_str() || *end != '\0') throw UsageError("alpha '" + text + "' is not a number");
  if (errno == ERANGE) throw UsageError("no type can hold alpha " + text);
  return alpha;
}

void UseDatasets(CommandLine& command) {
  const std::string folder = DATASETS_DIR;
  command.x = folder + "/input/input_x.bin";
  command.y = folder + "/input/input_y.bin";
  if (command.z.empty()) command.z = folder + "/output/output.bin";
  if (access(command.x.c_str(), F_OK) != 0) {
    throw Error(command.x + ": no such file; run scripts/gen_data.py first");
  }
  const std::string note = folder + "/dtype.txt";
  if (!command.type && access(note.c_str(), F_OK) == 0) {
    const std::string text = InputFile(note).ReadStart(32);
    command.type = ParseType(text.substr(0, text.find_first_of(" \r\n")));
  }
}

}  // namespace

CommandLine ParseCommandLine(int argc, char** argv) {
  CommandLine command;
  std::vector<std::string> files;
  bool only_files = false;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    const std::string option = word.substr(0, word.find('='));
    const auto value = [&] {
      std::string text = option != word ? word.substr(option.size() + 1) : "";
      if (option == word && i + 1 < argc) text = argv[++i];
      if (text.empty()) throw UsageError(option + " needs a value");
      return text;
    };
    if (only_files || word[0] != '-') {
      files.push_back(word);
    } else if (word == "--") {
      only_files = true;
    } else if (word == "-h" || word == "--help") {
      command.help = true;
      return command;
    } else if (option == "-o" || option == "--output") {
      command.z = value();
    } else if (option == "--dtype") {
      command.type = ParseType(value());
    } else if (option == "--cast") {
      command.cast = ParseType(value());
    } else if (option == "--op") {
      command.options.op = ParseOp(value());
    } else if (option == "--alpha") {
      command.options.alpha = ParseAlpha(value());
    } else {
      throw UsageError("unknown option " + word + "; see --help");
    }
  }
  const std::optional<DataType> computed = command.cast ? command.cast : command.type;
  if (computed && !InfoOf(*computed).is_computable()) {
    throw UsageError("unsupported type '" + std::string(InfoOf(*computed).name) +
                     "': the chip lacks it; --cast TYPE converts the inputs to one of " +
                     TypeNames());
  }
  if (files.empty()) {
    UseDatasets(command);
    return command;
  }
  if (files.size() != 2) {
    throw UsageError("expected two input files, not " + std::to_string(files.size()));
  }
  if (command.z.empty()) throw UsageError("name the output file with -o");
  command.x = files[0];
  command.y = files[1];
  return command;
}

}  // namespace custom_ops
