// The part of Visibility that goes through the data cache.
#include <cstring>

#include "machine/core.h"
#include "machine/visibility/visibility.h"

namespace ascsim {
namespace {

// After this many reads a line shows memory again, so that a loop without a flush still ends.
constexpr uint32_t kMaxStaleReads = 1024;

// Adds to the line the stores that other cores have made since it was last compared.
void NoteNewStores(const FlagBoard& board, Task task, CacheLine& line) {
  const uint64_t known = std::exchange(line.board_serial, board.serial());
  const auto found = board.lines().find(line.address);
  if (found == board.lines().end()) return;
  for (const FlagBoard::Store& store : found->second.stores) {
    if (store.serial > known && store.task != task)
      line.stale.Take(store.older, ~line.stale.mask & ~line.dirty);
  }
}

}  // namespace

CacheLine& Visibility::Fill(const ScalarAccess& access) {
  if (CacheLine* oldest = cache_.NextToEvict()) {
    WriteBack(*oldest, false, false);
    cache_.Drop(oldest->address, oldest->address + kLineBytes);
  }
  const Address address = LineOf(access.view.address);
  CacheLine& line = cache_.Fill(address);
  line.allocation = access.view.lease;
  line.board_serial = shared_.board.serial();
  line.looked = Reads(access.use) && !core_.runner.alone();
  if (address == raw_line_) raw_serial_ = 0;
  if (line.looked) {
    const uint64_t key = LoopDetector::KeyOf(access.view, access.site);
    Look look{key, access.site, address, core_.runner.loops.NoteRead(key).turns};
    turns_of_fill_ = look.turns;
    looked_at_ = {{address, kLineBytes, 0, 1, 0}};
    BeginLook(look, Pipe::kS, 0);
    reader_.Deliver(order_);
    older_.clear();
    reader_.ListWithheld(older_);
    for (const OlderByte& byte : older_) {
      line.stale.mask |= uint64_t{1} << (byte.address - address);
      line.stale.values[byte.address - address] = byte.value;
    }
  }
  line.before = order_.Before(Pipe::kS);
  line.remote = order_.remote();
  return line;
}

Address Visibility::Load(CacheLine& line, const ScalarAccess& access) {
  const Address address = access.view.address;
  if (core_.runner.alone() || access.bytes > sizeof(loaded_)) return address;
  std::memcpy(loaded_, Pointer(address), access.bytes);
  const uint64_t bytes = LineMask(access) & ~line.dirty;
  if (bytes == 0) return AddressOf(loaded_);
  older_.clear();
  shared_.dirty_lines.ListOlder(core_.task(), address, address + access.bytes, older_);
  for (const OlderByte& byte : older_) loaded_[byte.address - address] = byte.value;
  if (line.board_serial != shared_.board.serial()) NoteNewStores(shared_.board, core_.task(), line);
  if ((line.stale.mask & bytes) != 0 && line.stale_reads < kMaxStaleReads) {
    ++line.stale_reads;
    ForEachByte(line.stale.mask & bytes, [&](int byte) {
      uint8_t& loaded = loaded_[line.address + byte - address];
      if (std::exchange(loaded, line.stale.values[byte]) != line.stale.values[byte])
        core_.runner.NoteProgress();
    });
  }
  return AddressOf(loaded_);
}

void Visibility::Store(CacheLine& line, const ScalarAccess& access) {
  line.dirty |= LineMask(access);
  line.stored_at = access.site;
  Notify([&](TaskObserver& observer) { observer.AfterCachedStore(line, access); });
  core_.runner.NoteWork(LoopDetector::KeyOf(access.view, access.site));
}

// A pointer or a reference reads memory itself. To give it older bytes, the core runs by itself
// until its next call, with those bytes in memory. A likely poll does so in any case, so that it
// cannot catch another core's store between that and its flush.
void Visibility::ShowInPlace(CacheLine& line, const ScalarAccess& access, bool may_poll) {
  const Address address = access.view.address;
  if (!may_poll && std::memcmp(Pointer(Load(line, access)), Pointer(address), access.bytes) == 0)
    return;
  core_.runner.PauseOthers();
  const uint8_t* shown = Pointer(Load(line, access));
  OlderBytes& displaced = displaced_.emplace();
  ForEachByte(LineMask(access), [&](int byte) {
    const uint8_t value = shown[line.address + byte - address];
    if (value == *Pointer(line.address + byte)) return;
    displaced.Save(line.address, uint64_t{1} << byte);
    *Pointer(line.address + byte) = value;
  });
}

Address Visibility::AccessCached(const ScalarAccess& access, Origin origin) {
  if (origin != Origin::kPointer) AwaitDependencies(access);
  CacheLine* cached = cache_.Find(LineOf(access.view.address));
  CacheLine& line = cached != nullptr ? *cached : Fill(access);
  const bool may_poll =
      cached == nullptr && (std::exchange(just_flushed_, false) || turns_of_fill_ != 0);
  const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, core_.moment(),    origin, nullptr,
                          &line,  cached == nullptr,        cache_.Fetch(line)};
  Notify([&](TaskObserver& observer) { observer.OnScalar(event); });
  if (access.use == Use::kRead && origin == Origin::kCall) return Load(line, access);
  if (!core_.runner.alone()) {
    if (Reads(access.use)) ShowInPlace(line, access, may_poll);
    if (Writes(access.use))
      shared_.dirty_lines.Save(line.unflushed, core_.task(), line.address, LineMask(access));
  }
  if (Writes(access.use) || displaced_)
    unsettled_ = {access, core_.moment(), &line,
                  access.use == Use::kReadWrite ? ValueAt(access) : 0};
  return access.view.address;
}

void Visibility::SettleNow() {
  if (unsettled_->access.use == Use::kWrite && !displaced_) {
    Store(*unsettled_->line, unsettled_->access);
    return unsettled_.reset();
  }
  auto [access, moment, line, value] = *std::exchange(unsettled_, std::nullopt);
  if (access.use == Use::kReadWrite) {
    access.use = ValueAt(access) != value ? Use::kWrite : Use::kRead;
    const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, moment, Origin::kCall, nullptr, line};
    Notify([&](TaskObserver& observer) { observer.OnSettled(event); });
    if (line == nullptr) return;
    if (access.use == Use::kRead)
      line->unflushed.mask.store(line->dirty, std::memory_order_release);
  }
  if (access.use == Use::kWrite) Store(*line, access);
  if (!displaced_) return;
  const OlderBytes displaced = *std::exchange(displaced_, std::nullopt);
  if (access.use == Use::kRead) {
    auto* const bytes = Pointer(line->address);
    ForEachByte(displaced.mask, [&](int byte) { bytes[byte] = displaced.values[byte]; });
  }
  core_.runner.ResumeOthers();
}

void Visibility::WriteBack(CacheLine& line, bool publish, bool at_end) {
  if (line.dirty == 0) return;
  const Work work{order_.Issue(Pipe::kS), publish ? Role::kFlag : Role::kData};
  Notify([&](TaskObserver& observer) { observer.OnWriteBack(line, work, at_end); });
  if (!publish) return;
  shared_.board.Post(line.address, {{line.dirty, line.unflushed.older},
                                    core_.task(),
                                    Pipe::kS,
                                    false,
                                    work.sequence,
                                    line.address,
                                    order_.After(Pipe::kS),
                                    order_.remote()});
}

void Visibility::WriteBack(Address begin, Address end, bool at_end) {
  bool dirty = false;
  DataCache::ForEachIn(cache_, begin, end,
                       [&](const CacheLine& line, uint64_t) { dirty = dirty || line.dirty != 0; });
  if (!dirty) return cache_.Drop(begin, end);
  core_.runner.InOrder([&] {
    DataCache::ForEachIn(cache_, begin, end, [&](CacheLine& line, uint64_t) {
      WriteBack(line, !core_.runner.alone(), at_end);
    });
    cache_.Drop(begin, end);
  });
}

void Visibility::Flush(Address begin, Address end, Site site) {
  just_flushed_ = true;
  if (end - begin == kLineBytes && cache_.Find(begin) == nullptr) {
    raw_line_ = begin;
    raw_serial_ = shared_.board.serial();
  }
  WriteBack(begin, end, false);
  Synchronize({SyncEvent::Kind::kFlushCache, {Pipe::kS, Pipe::kS}, 0, site});
}

void Visibility::FlushAtEnd() { WriteBack(0, UINTPTR_MAX, true); }

}  // namespace ascsim
