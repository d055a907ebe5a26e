// The folders that ascsim keeps for each user, and the names of what it keeps there.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ascsim {

// Each is created on demand and closed to other users. Where the usual place under the home is
// missing or read-only, it lies in PrivateTemporaryFolder. Empty if that fails too.
std::filesystem::path CacheFolder();
std::filesystem::path DataFolder();
// TMPDIR/ascsim-UID, or empty if that is someone else's.
std::filesystem::path PrivateTemporaryFolder();

// In hexadecimal.
std::string Sha256(std::string_view bytes);

}  // namespace ascsim
