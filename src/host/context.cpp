#include "host/context.h"

#include <string_view>

#include "machine/kernel_name.h"
#include "machine/loaded_object.h"
#include "machine/source_lines.h"

namespace ascsim {
namespace {

bool EndsWith(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

void ResolveStack(const Launch& launch, Finding& finding) {
  const LoadedObject kernel(launch.CodeAddress());
  std::vector<Site> lines;
  for (const Address caller : finding.return_addresses) {
    if (!kernel.Holds(caller)) continue;
    const std::vector<Site> inlined = SitesOfInstruction(caller - 1);
    lines.insert(lines.end(), inlined.begin(), inlined.end());
  }
  // Some findings are made later than the call that they are about.
  const Place& place = finding.places.front();
  if (lines.empty() || lines.front().line != place.line) return;
  // Debug information has whole paths, where the finding has them as the compiler was given them.
  std::string_view folder = lines.front().file;
  folder = EndsWith(folder, place.file) ? folder.substr(0, folder.size() - place.file.size()) : "";
  for (size_t i = 1; i < lines.size(); ++i) {
    if (IsSameLine(lines[i], lines[i - 1]) || lines[i].line == launch.kernel.site.line) continue;
    const std::string_view file = lines[i].file;
    finding.stack.emplace_back(
        Site(lines[i].file + (file.substr(0, folder.size()) == folder ? folder.size() : 0),
             lines[i].line),
        place.task, Pipe::kS, "");
  }
}

}  // namespace

void AddContext(const Launch& launch, bool stack, Finding& finding) {
  finding.kernel = InstanceName(launch.kernel);
  if (stack && !finding.return_addresses.empty() && !finding.places.empty())
    ResolveStack(launch, finding);
}

}  // namespace ascsim
