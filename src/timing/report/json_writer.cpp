#include "timing/report/json_writer.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace ascsim::timing {

void AppendDecimal(std::string& text, double number) {
  if (!std::isfinite(number)) number = 0;  // JSON has no word for it.
  const auto scaled = static_cast<uint64_t>(std::llround(std::abs(number) * 1e4));
  if (number < 0) text += '-';
  AppendInteger(text, scaled / 10'000);
  const size_t point = text.size();
  AppendInteger(text, 10'000 + scaled % 10'000);
  text[point] = '.';
}

std::string JsonString(std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::all_of(text.begin(), text.end(), is_plain)) return '"' + std::string(text) + '"';
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string ScriptSafe(const std::string& json) {
  std::string safe;
  size_t from = 0;
  for (size_t at = 0; (at = json.find('<', from)) != std::string::npos; from = at + 1)
    safe.append(json, from, at - from).append("\\u003c");
  return std::move(safe.append(json, from));
}

}  // namespace ascsim::timing
