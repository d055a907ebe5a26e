#include "check/races/messages.h"

namespace ascsim {
namespace {

constexpr size_t kMessagesPerLine = 128;
// A kernel may well pass over its data twice or three times.
constexpr uint32_t kRepeatsOfAPoll = 3;
// A loop that works between its looks is reported, but must still end.
constexpr uint32_t kMaxDenials = 64;

template <typename Visit>
void ForEachBit(uint64_t mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(__builtin_ctzll(mask));
}

bool IsSeen(const MessageBoard::Message& message, const Core& core, Pipe pipe, PipeOrder& order) {
  const PipeAccess& store = message.work;
  if (message.block == core.block()) {
    if (store.pipe == Pipe::kS || order.Before(pipe)[store.pipe] >= store.sequence) return true;
    if (pipe == Pipe::kS && core.launch().kernel.auto_sync) {
      order.ScalarAwaits(store.pipe, store.sequence);
      return true;
    }
  }
  return order.remote().Knows(message.block, store.pipe, store.sequence) ||
         order.remote().Knows(message.sender, kMessages, message.number);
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
    merged.merged = true;
    for (size_t i = kMessagesPerLine / 2; i-- > 0;) {
      const Overwritten& older = messages[i].bytes;
      ForEachBit(older.mask, [&](int byte) { merged.bytes.old[byte] = older.old[byte]; });
      merged.bytes.mask |= older.mask;
      merged.clock = merged.clock.Joined(messages[i].clock);
    }
    messages.erase(messages.begin(), messages.begin() + kMessagesPerLine / 2);
  }
  message.serial = ++posted_;
  messages.push_back(std::move(message));
}

void MessageBoard::ListUnseen(const Core& core, Address begin, Address end, Pipe pipe, bool polls,
                              PipeOrder& order) {
  unseen_.clear();
  for (Address line = LineOf(begin); line < end; line += kLineBytes) {
    const auto messages = by_line_.find(line);
    if (messages == by_line_.end()) continue;
    uint64_t unsettled = LineMask(line, begin, end);
    for (auto message = messages->second.rbegin();
         unsettled != 0 && message != messages->second.rend(); ++message) {
      if ((message->bytes.mask & unsettled) == 0) continue;
      if (!IsSeen(*message, core, pipe, order)) {
        unseen_.push_back({line, unsettled, &*message});
        continue;
      }
      if (message->merged && polls) order.Receive(message->clock, core.block());
      // Atomics add up, so a newer one does not stand for the older ones.
      if (message->work.use != Use::kAtomic) unsettled &= ~message->bytes.mask;
    }
  }
  std::sort(unseen_.begin(), unseen_.end(),
            [](const Unseen& a, const Unseen& b) { return a.message->serial < b.message->serial; });
}

void MessageBoard::Look(Core& core, Address begin, Address end, Site site, Pipe pipe, bool trusted,
                        Reader& reader, PipeOrder& order) {
  const auto [entry, first_look] = reader.looks.try_emplace(begin);
  Reader::Look& last = entry->second;
  const uint32_t repeats = !first_look && last.work == reader.work ? last.repeats + 1 : 0;
  const bool polls = trusted || repeats >= kRepeatsOfAPoll;
  if (polls) {
    polled_lines_.insert(LineOf(begin));
    polling_sites_.emplace(site.file, site.line);
  }
  ListUnseen(core, begin, end, pipe, polls, order);
  size_t arrived = polls ? (unseen_.size() + 1) / 2 : 0;
  if (trusted || last.denials == kMaxDenials) arrived = unseen_.size();
  last = {reader.work, repeats, !polls && arrived < unseen_.size() ? last.denials + 1 : 0};
  for (size_t i = arrived; i-- > 0;) order.Receive(unseen_[i].message->clock, core.block());
  for (size_t i = unseen_.size(); i-- > arrived;)
    ShowOlder(core, unseen_[i].line, unseen_[i].message->bytes, unseen_[i].mask);
}

bool MessageBoard::IsPoll(Address address, Site site) const {
  return polled_lines_.count(LineOf(address)) != 0 ||
         polling_sites_.count({site.file, site.line}) != 0;
}

}  // namespace ascsim
