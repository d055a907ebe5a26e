// The settings that let clangd read Ascend C.
#pragma once

#include <filesystem>

#include "driver/compile_options.h"

namespace ascsim {

// Writes them to the project's .clangd, and keeps whatever else that file holds. `options` give the
// chip, and the preprocessor's flags. They also serve where there is no compile_commands.json.
void WriteClangdSettings(const std::filesystem::path& file, const CompileOptions& options);

}  // namespace ascsim
