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

CacheLine& Visibility::Fill(const ScalarAccess& access, std::optional<Look>& direct_look) {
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
    // A reference cannot be given older bytes. After a flush it is likely to be a poll.
    look.direct = access.use == Use::kReadWrite && has_flushed_;
    if (look.direct) direct_look = look;
    looked_at_ = {{address, kLineBytes, 0, 1, 0}};
    BeginLook(look, Pipe::kS, look.direct ? UINT64_MAX : 0);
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
  core_.runner.NoteWork(LoopDetector::KeyOf(access.view, access.site));
}

Address Visibility::AccessCached(const ScalarAccess& access) {
  AwaitDependencies(access);
  std::optional<Look> direct_look;
  CacheLine* cached = cache_.Find(LineOf(access.view.address));
  CacheLine& line = cached != nullptr ? *cached : Fill(access, direct_look);
  if (Writes(access.use) && !core_.runner.alone())
    shared_.dirty_lines.Save(line.unflushed, core_.task(), line.address, LineMask(access));
  const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, core_.moment(),
                          &line,  cached == nullptr,        cache_.Fetch(line)};
  Notify([&](TaskObserver& observer) { observer.OnScalar(event); });
  if (access.use == Use::kRead) return Load(line, access);
  if (access.use == Use::kWrite) {
    Store(line, access);
  } else {
    reference_ = {access, core_.moment(), &line, direct_look, ValueAt(access)};
  }
  return access.view.address;
}

void Visibility::Settle() {
  auto [access, moment, line, look, value] = *std::exchange(reference_, std::nullopt);
  const bool changed = ValueAt(access) != value;
  // Another core's unflushed store has gone straight to memory, where the reference sees it.
  older_.clear();
  if (line != nullptr) {
    shared_.dirty_lines.ListOlder(core_.task(), access.view.address,
                                  access.view.address + access.bytes, older_);
  }
  const bool foreign = std::any_of(older_.begin(), older_.end(), [](const OlderByte& byte) {
    return *Pointer(byte.address) != byte.value;
  });
  access.use = changed && !(foreign && look) ? Use::kWrite : Use::kRead;
  const ScalarEvent event{access, {order_.Issue(Pipe::kS)}, moment, line};
  Notify([&](TaskObserver& observer) { observer.OnSettled(event); });
  if (line == nullptr) return;
  if (access.use == Use::kWrite) return Store(*line, access);
  line->unflushed.mask.store(line->dirty, std::memory_order_release);
  if (!foreign || !look) return;
  // If that store is a flag, it is flushed by the end of this round.
  core_.runner.Yield();
  looked_at_ = {{line->address, kLineBytes, 0, 1, 0}};
  BeginLook(*look, Pipe::kS, UINT64_MAX);
  reader_.Deliver(order_);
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
  has_flushed_ = true;
  if (end - begin == kLineBytes && cache_.Find(begin) == nullptr) {
    raw_line_ = begin;
    raw_serial_ = shared_.board.serial();
  }
  WriteBack(begin, end, false);
  Synchronize({SyncEvent::Kind::kFlushCache, {Pipe::kS, Pipe::kS}, 0, site});
}

void Visibility::FlushAtEnd() { WriteBack(0, UINTPTR_MAX, true); }

}  // namespace ascsim
