// What `op build` leaves for `op install`, beside the headers and the library.
#pragma once

#include <string>
#include <vector>

#include "driver/op/tools.h"
#include "support/files.h"

namespace ascsim::op {

inline constexpr const char* kLibraryPath = "lib/libcust_opapi.so";
// What programs that link the library ask the loader for. If the built one had the same name, the
// installed one would run in its place, since LD_LIBRARY_PATH comes before a program's run path.
inline constexpr const char* kInstalledSoname = "libcust_opapi.so";
inline constexpr const char* kBuiltSoname = "libcust_opapi.so.1";
// Callers of an operator from the vendor's repositories look for its header here.
inline constexpr const char* kBuiltInHeaders = "include/aclnnop";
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
  std::vector<std::string>
      types{};  // Of the first parameter, in the kernels to build. None means all.
};

// Leaves the output folder as it was if the build fails.
Manifest Build(const BuildRequest& request);

// Adds the built operators to those of the vendor, replacing only ones of the same name. An empty
// `vendor` means the project's. Returns the folder that holds include and lib.
fs::path Install(const fs::path& built, std::string vendor);

// Writes all of the files or none, and refuses to replace one that ascsim did not write. A running
// program keeps the file that it has open.
void Publish(const FileSet& files);
// Throws if the path holds a file that is not of the kind which ascsim keeps under that name.
void RequireOwnPart(const fs::path& path);

}  // namespace ascsim::op
