// add_host: reads two arrays, runs the operator on them, and writes the result.
#include <algorithm>
#include <cstdio>
#include <exception>

#include "custom_ops/add.h"
#include "custom_ops/host/command_line.h"
#include "utils/array_file.h"
#include "utils/device.h"

using namespace custom_ops;

namespace {

// The operator knows nothing of files, so its errors get their names here.
template <typename Action>
auto NamingInputs(const CommandLine& command, Action action) {
  try {
    return action();
  } catch (const TypeError& error) {
    throw Error(command.x + " and " + command.y + ": " + error.what() +
                "; --cast TYPE converts the inputs as they are read");
  } catch (const Error& error) {
    throw Error(command.x + " and " + command.y + ": " + error.what());
  }
}

void Compute(const CommandLine& command, const ArrayFile& x, const ArrayFile& y, const Layout& z,
             const DeviceSession& device, OutputFile& output) {
  const auto replaces = [&](const ArrayFile& input) {
    return IsSameFile(input.path(), output.path()) && input.layout().type == z.type &&
           input.layout().bytes() == z.bytes() && input.strides().empty();
  };
  const DeviceBuffer x_data(x.layout().bytes(), x.path());
  const DeviceBuffer y_data(y.layout().bytes(), y.path());
  const DeviceBuffer separate(replaces(x) || replaces(y) ? 0 : z.bytes(), output.path());
  const DeviceBuffer& in_place = replaces(x) ? x_data : y_data;
  const DeviceBuffer& z_data = separate.data() != nullptr ? separate : in_place;

  x.Upload(x_data);
  y.Upload(y_data);
  NamingInputs(command, [&] {
    LaunchAdd({x_data.data(), x.layout(), x.strides()}, {y_data.data(), y.layout(), y.strides()},
              {z_data.data(), z}, device.stream(), command.options);
    device.Synchronize();
  });
  Download(z_data, z, output);
}

void Run(const CommandLine& command) {
  ArrayFile x(command.x, command.type);
  ArrayFile y(command.y, command.type);
  x.Complete(y);
  y.Complete(x);
  if (command.cast) {
    x.CastTo(*command.cast);
    y.CastTo(*command.cast);
  }

  const DeviceSession device;
  const Layout z = NamingInputs(command, [&] {
    Layout result = ResultLayout(x.layout(), y.layout(), command.options);
    result.bytes();  // Refuses a size that overflows.
    return result;
  });
  OutputFile output(command.z);
  Compute(command, x, y, z, device, output);
  output.Commit();
  if (!output.is_stream()) {
    std::printf("Wrote %s: %s %s, computed on %s\n", command.z.c_str(), InfoOf(z.type).name,
                ToString(z.shape).c_str(), aclrtGetSocName());
  }
}

int Report(const std::exception& error, int status) {
  std::string line = error.what();
  const auto is_control = [](unsigned char c) { return c < ' '; };  // File names may hold these.
  std::replace_if(line.begin(), line.end(), is_control, '?');
  std::fprintf(stderr, "add_host: error: %s\n", line.c_str());
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const CommandLine command = ParseCommandLine(argc, argv);
    if (command.help) {
      std::fputs(kUsage, stdout);
    } else {
      Run(command);
    }
    return 0;
  } catch (const UsageError& error) {
    return Report(error, 2);
  } catch (const std::exception& error) {
    return Report(error, 1);
  }
}
