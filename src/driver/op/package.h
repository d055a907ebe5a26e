// What `op build` leaves for `op install`, beside the headers and the library.
#pragma once

#include <string>
#include <vector>

#include "driver/op/tools.h"

namespace ascsim::op {

inline constexpr const char* kLibraryPath = "lib/libcust_opapi.so";
inline constexpr const char* kPackageFolder = "share/ascsim";
// In that folder: all the code, sealed, and a list of its operators.
inline constexpr const char* kPackageObject = "operators.o";
inline constexpr const char* kManifestFile = "operators.txt";

struct PackagedOperator {
  std::string name;
  std::string header;
  std::string soc;
  std::vector<std::string> functions;
};

struct Manifest {
  std::string stamp = CurrentStamp();
  std::string vendor;
  std::vector<PackagedOperator> operators;

  // Differs between versions of ascsim whose compiled kernels do not mix.
  static std::string CurrentStamp();
  static Manifest Read(const fs::path& file);
  std::string Text() const;
};

struct BuildRequest {
  fs::path project;
  fs::path output;
  std::string soc;  // Empty if the definitions decide.
  unsigned jobs;
  Command preprocessor_flags;  // For host and kernel.
  Command kernel_flags;
};

// Leaves the output folder as it was if the build fails.
Manifest Build(const BuildRequest& request);

// Adds the built operators to those of the vendor, replacing only ones of the same name. An empty
// `vendor` means the project's. Returns the folder that holds include and lib.
fs::path Install(const fs::path& built, std::string vendor);

// A running program keeps the file that it has open.
void Publish(const fs::path& from, const fs::path& to);

}  // namespace ascsim::op
