// Replays recordings under trial parameters, so that a fit never runs a kernel twice.
//
// Each line of input is a quoted recording folder, then every parameter, clock_mhz and hbm_share as
// "NAME VALUE". The answer is one line, with each launch's figures in the order of FIGURES in
// rows.py.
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
  if (records.empty()) throw std::runtime_error(folder + " holds no launch");
  return records;
}

Parameters ReadParameters(std::istream& words) {
  Parameters parameters;
  for (std::string name; words >> name;) {
    double* value = parameters.Find(name);
    if (value == nullptr || !(words >> *value)) throw std::runtime_error("bad parameter " + name);
  }
  return parameters;
}

std::vector<double> CyclesOf(const Outcome& outcome) {
  double slowest_cube = 0;
  for (const CoreTimes& core : outcome.cores) {
    if (core.kind == CoreKind::kCube) slowest_cube = std::max(slowest_cube, core.end - core.begin);
  }
  std::vector<double> cycles = {outcome.cycles, slowest_cube};
  for (const Unit unit : {Unit::kVector, Unit::kCube, Unit::kMte1, Unit::kFixpipe})
    cycles.push_back(outcome.MeanBusy(unit));
  for (const Unit unit : {Unit::kScalar, Unit::kLoad, Unit::kStore})
    cycles.push_back(outcome.MeanBusy(unit, CoreKind::kVector));
  for (const Unit unit : {Unit::kScalar, Unit::kLoad})
    cycles.push_back(outcome.MeanBusy(unit, CoreKind::kCube));
  return cycles;
}

void Serve() {
  std::map<std::string, std::vector<Record>> recordings;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string folder;
    words >> std::quoted(folder);
    Parameters parameters = ReadParameters(words);
    if (recordings.count(folder) == 0) recordings[folder] = Load(folder);
    parameters.ScaleTo(*recordings[folder].front().launch.chip);
    L2Cache l2;
    for (const Record& record : recordings[folder]) {
      l2.Prepare(record, false);
      for (const double cycles : CyclesOf(Replay(record.launch, parameters, l2)))
        std::cout << std::setprecision(10) << cycles / parameters.clock_mhz << ' ';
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
