#include "engine/calls/print.h"

#include <cstdio>
#include <cstring>
#include <string>

#include "engine/on_core.h"
#include "machine/schedule/shared_state.h"

namespace ascsim {
namespace {

using Kind = PrintArgument::Kind;

template <typename T>
void Append(std::string& text, const std::string& conversion, T value) {
  const int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
  if (length <= 0) return;
  const size_t start = text.size();
  text.resize(start + length);
  std::snprintf(&text[start], length + 1, conversion.c_str(), value);
}

// `flags` is everything between the percent sign and the letter, without length modifiers.
void AppendArgument(std::string& text, const std::string& flags, char letter,
                    const PrintArgument& argument) {
  const std::string head = "%" + flags;
  const bool real = argument.kind == Kind::kReal;
  if (letter == 's' && argument.kind == Kind::kText)
    return Append(text, head + 's', argument.pointer);
  if (letter == 's' || letter == 'p')
    return Append(text, head + 'p', Pointer<void>(argument.integer));
  if (std::strchr("fFeEgGaA", letter) != nullptr) {
    return Append(
        text, head + letter,
        real ? argument.real : static_cast<double>(static_cast<int64_t>(argument.integer)));
  }
  if (real) return Append(text, head + 'g', argument.real);
  if (letter == 'c') return Append(text, head + 'c', static_cast<int>(argument.integer));
  if (letter == 'd' || letter == 'i')
    return Append(text, head + "lld", static_cast<long long>(argument.integer));
  const uint64_t width_mask = argument.bytes > sizeof(int) ? UINT64_MAX : UINT32_MAX;
  Append(text, head + "ll" + letter,
         static_cast<unsigned long long>(argument.integer & width_mask));
}

}  // namespace

std::string Format(const char* format, const PrintArgument* next, const PrintArgument* end) {
  std::string text;
  for (const char* at = format; *at != '\0';) {
    if (*at != '%' || at[1] == '%') {
      text += *at;
      at += *at == '%' ? 2 : 1;
      continue;
    }
    const char* start = at++;
    std::string flags;
    for (; *at != '\0' && std::strchr("-+ #0123456789.*hlLjzt", *at) != nullptr; ++at) {
      if (*at == '*' && next != end) flags += std::to_string(static_cast<int>((next++)->integer));
      if (std::strchr("*hlLjzt", *at) == nullptr) flags += *at;
    }
    if (*at != '\0' && next != end && std::strchr("diouxXcspfFeEgGaA", *at) != nullptr) {
      AppendArgument(text, flags, *at++, *next++);
    } else {
      text.append(start, at);
    }
  }
  return text;
}

void Print(Core& core, std::string_view text) { core.shared().printout.Add(core.task(), text); }

int PrintFormatted(const char* format, const PrintArgument* arguments, size_t count) {
  if (Core::Current() == nullptr) {
    const std::string text = Format(format, arguments, arguments + count);
    return static_cast<int>(std::fwrite(text.data(), 1, text.size(), stdout));
  }
  return OnCore([&](Engine& engine) {
    engine.Step(engine.runner.site());
    const std::string text = Format(format, arguments, arguments + count);
    Print(engine, text);
    return static_cast<int>(text.size());
  });
}

}  // namespace ascsim
