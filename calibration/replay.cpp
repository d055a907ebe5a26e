// Replays recordings under trial parameters, so that a fit never runs a kernel twice.
//
// Each line of input is a quoted recording folder, then every parameter and clock_mhz as "NAME
// VALUE". The answer is one line: each launch's task, S, V, MTE2 and MTE3 time in microseconds.
#include "timing/model/replay.h"

#include <iomanip>
#include <iostream>
#include <map>
#include <sstream>

namespace ascsim::timing {
namespace {

std::vector<Record> Load(const std::string& folder) {
  std::vector<Record> records;
  RecordingReader reader(folder);
  while (std::optional<Record> record = reader.Next()) records.push_back(std::move(*record));
  return records;
}

Parameters ReadParameters(std::istream& words) {
  Parameters parameters;
  for (std::string name; words >> name;) {
    double* value = name == "clock_mhz" ? &parameters.clock_mhz : parameters.Find(name);
    if (value == nullptr || !(words >> *value)) throw std::runtime_error("bad parameter " + name);
  }
  return parameters;
}

void Serve() {
  std::map<std::string, std::vector<Record>> recordings;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string folder;
    words >> std::quoted(folder);
    const Parameters parameters = ReadParameters(words);
    if (recordings.count(folder) == 0) recordings[folder] = Load(folder);
    L2Cache l2;
    for (const Record& record : recordings[folder]) {
      l2.Prepare(record, false);
      const Outcome outcome = Replay(record.launch, parameters, l2);
      std::cout << std::setprecision(10) << outcome.cycles / parameters.clock_mhz << ' ';
      for (int unit = 0; unit <= IndexOf(Unit::kStore); ++unit)
        std::cout << outcome.MeanBusy(static_cast<Unit>(unit)) / parameters.clock_mhz << ' ';
    }
    std::cout << std::endl;
  }
}

}  // namespace
}  // namespace ascsim::timing

int main() {
  try {
    ascsim::timing::Serve();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
