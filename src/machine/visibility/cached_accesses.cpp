// The part of Visibility that goes through the data cache.
#include <cstring>

#include "machine/core.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

// After this many reads a line shows memory again, so that a loop without a flush still ends.
constexpr uint32_t kMaxStaleReads = 1024;

OlderBytes& StaleBytesOf(CacheLine& line) {
  if (!line.stale) line.stale = std::make_unique<OlderBytes>();
  return *line.stale;
}

// Adds to the line the stores that other cores have made since it was last compared.
[[gnu::noinline]] void NoteNewStores(const FlagBoard& board, Task task, CacheLine& line) {
  const uint64_t known = std::exchange(line.board_serial, board.serial());
  const auto found = board.lines().find(line.address);
  if (found == board.lines().end()) return;
  for (const FlagBoard::Store& store : found->second.stores) {
    if (store.serial <= known || store.task == task) continue;
    OlderBytes& stale = StaleBytesOf(line);
    stale.Take(store.older, ~stale.mask & ~line.dirty);
  }
}

}  // namespace

inline void Visibility::EndStreak(CacheLine& line) {
  if (!line.streak.open) return;
  observers_.front()->EndStreak(line);
  line.streak = {};
}

void Visibility::EndStreaks() {
  for (CacheLine* line : streaks_) EndStreak(*line);
  streaks_.clear();
}

// If it is false, all streaks have ended, and the observers must hear of the access.
inline bool Visibility::JoinStreak(CacheLine& line, const ScalarEvent& event) {
  const ScalarAccess& access = event.access;
  const uint64_t bytes = LineMask(line.address, access);
  const bool reads = access.use == Use::kRead;
  const bool raw = event.origin == Origin::kPointer;
  Streak& streak = line.streak;
  const bool fits = access.view.address + access.bytes <= line.address + kLineBytes;
  if (!fits || !(reads ? streak.Admits(bytes, access.site) && streak.raw == raw : streak.open)) {
    const bool listed = streak.open;
    EndStreak(line);
    const uint64_t allowed =
        fits && observers_.size() == 1 ? observers_.front()->BeginStreak(event) : 0;
    if (allowed == 0) {
      if (!streaks_.empty()) EndStreaks();
      return false;
    }
    if (!listed) streaks_.push_back(&line);
    streak = {reads ? allowed : 0, access.site.file, access.site.line, raw, true};
    unsettled_ = true;
  }
  if (reads) {
    streak.read |= bytes & ~line.dirty;
  } else {
    streak.stored |= bytes;
  }
  return true;
}

inline bool Visibility::MayBeQuick(const CacheLine& line, const ScalarAccess& access) const {
  const ScalarAccess whole{access.view.At(line.address), kLineBytes, access.use, true, kNoSite};
  return line.streak.open && access.view.Holds(line.address, kLineBytes) &&
         line.allocation == access.view.lease && auto_sync_.IsClear(whole);
}

CacheLine& Visibility::Fill(const ScalarAccess& access, Address address) {
  if (CacheLine* oldest = cache_.NextToEvict()) {
    EndStreak(*oldest);
    if (oldest->dirty != 0) WriteBack(*oldest, false, false);
    cache_.Drop(*oldest);
  }
  CacheLine& line = cache_.Fill(address);
  line.allocation = access.view.lease;
  line.board_serial = shared_.board.serial();
  line.looked = Reads(access.use) && !core_.runner.alone();
  if (address == raw_line_) raw_serial_ = 0;
  if (line.looked) LookAt(line, access);
  line.before = order_.Before(Pipe::kS);
  line.remote = order_.remote();
  return line;
}

void Visibility::LookAt(CacheLine& line, const ScalarAccess& access) {
  const uint64_t key = LoopDetector::KeyOf(access.view, access.site);
  Look look{key, access.site, line.address, core_.runner.loops.NoteRead(key).turns};
  turns_of_fill_ = look.turns;
  looked_at_.resize(1);
  looked_at_.front() = {line.address, kLineBytes, 0, 1, 0};
  BeginLook(look, Pipe::kS, 0);
  const void* const known = order_.remote().identity();
  reader_.Deliver(order_);
  // The older lines have just become stale.
  if (order_.remote().identity() != known) EndStreaks();
  if (!reader_.withholds()) return;
  older_.clear();
  reader_.ListWithheld(older_);
  OlderBytes& stale = StaleBytesOf(line);
  for (const OlderByte& byte : older_) {
    stale.mask |= uint64_t{1} << (byte.address - line.address);
    stale.values[byte.address - line.address] = byte.value;
  }
}

Address Visibility::Load(CacheLine& line, const ScalarAccess& access) {
  const Address address = access.view.address;
  if (core_.runner.alone() || access.bytes > sizeof(loaded_)) return address;
  CopyBytes(loaded_, Pointer(address), access.bytes);
  const uint64_t bytes = LineMask(line.address, access) & ~line.dirty;
  if (bytes == 0) return AddressOf(loaded_);
  if (address + access.bytes > line.address + kLineBytes ||
      DirtyLines::MayHaveOther(*line.dirty_bucket, line.unflushed())) {
    older_.clear();
    shared_.dirty_lines.ListOlder(core_.task(), address, address + access.bytes, older_);
    for (const OlderByte& byte : older_) loaded_[byte.address - address] = byte.value;
  }
  if (line.board_serial != shared_.board.serial()) NoteNewStores(shared_.board, core_.task(), line);
  if (line.stale && (line.stale->mask & bytes) != 0 && line.stale_reads < kMaxStaleReads) {
    ++line.stale_reads;
    const OlderBytes& stale = *line.stale;
    ForEachByte(stale.mask & bytes, [&](int byte) {
      uint8_t& loaded = loaded_[line.address + byte - address];
      if (std::exchange(loaded, stale.values[byte]) != stale.values[byte])
        core_.runner.NoteProgress();
    });
  }
  return AddressOf(loaded_);
}

void Visibility::Store(CacheLine& line, const ScalarAccess& access) {
  line.dirty |= LineMask(line.address, access);
  line.stored_at = access.site;
  core_.runner.NoteWork(LoopDetector::KeyOf(access.view, access.site));
  if (core_.runner.alone()) return;
  const uint64_t offset = access.view.address - line.address;
  last_store_ = {&line.stores->values[offset], access.view.address,
                 std::min<uint32_t>(access.bytes, kLineBytes - offset)};
  unsettled_ = true;
}

void Visibility::KeepLastStore() {
  CopyBytes(last_store_.kept, Pointer(last_store_.address), std::exchange(last_store_.bytes, 0));
}

// A pointer or a reference reads memory itself. To give it older bytes, the core runs by itself
// until its next call, with those bytes in memory. A likely poll does so in any case, so that it
// cannot catch another core's store between that and its flush.
[[gnu::noinline]] void Visibility::ShowInPlace(CacheLine& line, const ScalarAccess& access,
                                               bool may_poll) {
  const Address address = access.view.address;
  if (!may_poll && std::memcmp(Pointer(Load(line, access)), Pointer(address), access.bytes) == 0)
    return;
  EndStreaks();
  core_.runner.PauseOthers();
  const uint8_t* shown = Pointer(Load(line, access));
  OlderBytes& displaced = displaced_.emplace();
  ForEachByte(LineMask(line.address, access), [&](int byte) {
    const uint8_t value = shown[line.address + byte - address];
    if (value == *Pointer(line.address + byte)) return;
    displaced.Save(line.address, uint64_t{1} << byte);
    *Pointer(line.address + byte) = value;
  });
}

[[gnu::flatten]] Address Visibility::AccessCached(const ScalarAccess& access, Origin origin) {
  if (origin != Origin::kPointer) AwaitDependencies(access);
  const Address address = LineOf(access.view.address);
  CacheLine* cached = cache_.Find(address);
  CacheLine& line = cached != nullptr ? *cached : Fill(access, address);
  const bool may_poll =
      cached == nullptr && (std::exchange(just_flushed_, false) || turns_of_fill_ != 0);
  const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, core_.moment(),    origin, nullptr,
                          &line,  cached == nullptr,        cache_.Fetch(line)};
  if (!JoinStreak(line, event)) Notify([&](TaskObserver& observer) { observer.OnScalar(event); });
  last_lines_[access.view.lease % last_lines_.size()] = &line;
  const auto open_quick_reads = [&] {
    (line.streak.raw ? line.streak.quick_raw_reads : line.streak.quick_reads) =
        !line.stale && line.board_serial == shared_.board.serial() && MayBeQuick(line, access);
  };
  if (access.use == Use::kRead && origin == Origin::kCall) {
    const Address loaded = Load(line, access);
    open_quick_reads();
    return loaded;
  }
  if (!core_.runner.alone()) {
    if (Reads(access.use)) ShowInPlace(line, access, may_poll);
    if (Writes(access.use)) {
      shared_.dirty_lines.Save(cache_.StoresOf(line).unflushed, core_.task(), line.address,
                               LineMask(line.address, access));
    }
  }
  if (access.use == Use::kWrite) {
    Store(line, access);
    line.streak.quick_stores = MayBeQuick(line, access);
  } else if (access.use == Use::kReadWrite || displaced_) {
    deferred_ = {access, core_.moment(), &line,
                 access.use == Use::kReadWrite ? ValueAt(access) : 0};
    unsettled_ = true;
  } else {
    open_quick_reads();
  }
  return access.view.address;
}

void Visibility::SettleDeferred() {
  auto [access, moment, line, value] = *std::exchange(deferred_, std::nullopt);
  if (access.use == Use::kReadWrite) {
    access.use = ValueAt(access) != value ? Use::kWrite : Use::kRead;
    const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, moment, Origin::kCall, nullptr, line};
    if (line == nullptr || displaced_ || !JoinStreak(*line, event))
      Notify([&](TaskObserver& observer) { observer.OnSettled(event); });
    if (line == nullptr) return;
    if (access.use == Use::kWrite) {
      Store(*line, access);
      if (last_store_.bytes != 0) KeepLastStore();
    } else if (line->stores != nullptr) {
      line->stores->unflushed.mask.store(line->dirty, std::memory_order_release);
    }
  }
  if (!displaced_) return;
  const OlderBytes displaced = *std::exchange(displaced_, std::nullopt);
  if (access.use == Use::kRead) {
    auto* const bytes = Pointer(line->address);
    ForEachByte(displaced.mask, [&](int byte) { bytes[byte] = displaced.values[byte]; });
  }
  core_.runner.ResumeOthers();
}

void Visibility::SettleNow() {
  SettleLastAccess();
  EndStreaks();
  unsettled_ = false;
}

void Visibility::WriteBack(CacheLine& line, bool publish, bool at_end) {
  const Work work{order_.Issue(Pipe::kS), publish ? Role::kFlag : Role::kData};
  Notify([&](TaskObserver& observer) { observer.OnWriteBack(line, work, at_end); });
  if (publish) Post(line, work);
}

[[gnu::noinline]] void Visibility::Post(const CacheLine& line, Work work) {
  shared_.board.Post(line.address, {{line.dirty, line.stores->unflushed.older},
                                    core_.task(),
                                    Pipe::kS,
                                    false,
                                    work.sequence,
                                    line.address,
                                    order_.After(Pipe::kS),
                                    order_.remote()});
}

void Visibility::Flush(std::optional<Address> address, Site site) {
  just_flushed_ = true;
  if (!address) {
    FlushAll(false);
  } else if (CacheLine* line = cache_.Find(*address); line == nullptr) {
    raw_line_ = *address;
    raw_serial_ = shared_.board.serial();
  } else if (line->dirty == 0) {
    cache_.Drop(*line);
  } else {
    core_.runner.InOrder([&] {
      WriteBack(*line, !core_.runner.alone(), false);
      cache_.Drop(*line);
    });
  }
  Synchronize({SyncEvent::Kind::kFlushCache, {Pipe::kS, Pipe::kS}, 0, site});
}

void Visibility::FlushAll(bool at_end) {
  // A core that is ended while it pauses releases nothing, so it must not own the list by then.
  dirty_ = cache_.ListDirty();
  if (dirty_.empty()) return cache_.DropAll();
  core_.runner.InOrder([&] {
    for (CacheLine* line : dirty_) WriteBack(*line, !core_.runner.alone(), at_end);
    cache_.DropAll();
  });
}

}  // namespace ascsim
