#include "check/races/messages.h"

namespace ascsim {
namespace {

constexpr size_t kMessagesPerLine = 128;

template <typename Visit>
void ForEachBit(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(__builtin_ctzll(mask));
}

}  // namespace

void Overwritten::Add(Address line, uint64_t bytes) {
  ForEachBit(bytes & ~mask, [&](int byte) { old[byte] = *Pointer(line + byte); });
  mask |= bytes;
}

void ShowOlder(Core& core, Address line, const Overwritten& bytes, uint64_t wanted) {
  ForEachBit(bytes.mask & wanted, [&](int byte) {
    core.older_bytes.push_back({line + byte, bytes.old[byte]});
  });
}

void MessageBoard::Post(Address line, Message message) {
  std::vector<Message>& messages = by_line_[line];
  if (messages.size() == kMessagesPerLine) {
    // The older half becomes one message, which keeps all that they carried.
    Message& merged = messages[kMessagesPerLine / 2];
    for (size_t i = kMessagesPerLine / 2; i-- > 0;) {
      const Overwritten& older = messages[i].bytes;
      ForEachBit(older.mask, [&](int byte) { merged.bytes.old[byte] = older.old[byte]; });
      merged.bytes.mask |= older.mask;
      merged.clock = merged.clock.Joined(messages[i].clock);
    }
    messages.erase(messages.begin(), messages.begin() + kMessagesPerLine / 2);
  }
  messages.push_back(std::move(message));
}

void MessageBoard::Look(Core& core, Address begin, Address end, Site site, bool trusted,
                        Reader& reader, PipeOrder& order) {
  const auto [last, first_look] = reader.looks.try_emplace(begin);
  const bool polls = trusted || (!first_look && last->second.work == reader.work);
  if (polls) {
    polled_lines_.insert(LineOf(begin));
    polling_sites_.emplace(site.file, site.line);
  }
  const bool deliver = polls || last->second.denied;
  last->second = {reader.work, false};
  for (Address line = LineOf(begin); line < end; line += kLineBytes) {
    const auto messages = by_line_.find(line);
    if (messages == by_line_.end()) continue;
    uint64_t unsettled = LineMask(line, begin, end);
    for (auto message = messages->second.rbegin(); message != messages->second.rend(); ++message) {
      if ((message->bytes.mask & unsettled) == 0) continue;
      if (message->block == core.block() ||
          order.remote.Knows(message->sender, kMessages, message->number) ||
          order.remote.Knows(message->block, message->pipe, message->sequence)) {
        // Atomics add up, so when delivering, a newer store does not stand for the older ones.
        if (!deliver) unsettled &= ~message->bytes.mask;
      } else if (deliver) {
        order.remote = order.remote.Joined(message->clock);
      } else {
        ShowOlder(core, line, message->bytes, unsettled);
        last->second.denied = true;
      }
    }
  }
}

bool MessageBoard::IsPoll(Address address, Site site) const {
  return polled_lines_.count(LineOf(address)) != 0 ||
         polling_sites_.count({site.file, site.line}) != 0;
}

}  // namespace ascsim
