// Follows one block's use of GM, through copies and through its data cache, and logs it.
//
// Memory here is always current. The cache is modelled only to know when the chip's would not be.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "check/races/global_log.h"
#include "check/races/messages.h"

namespace ascsim {

class GlobalTracker;

// What the blocks of a launch share.
struct LaunchTraffic {
  MessageBoard board;
  std::map<Channel, RemoteClock> channels;
  std::mutex mutex;  // For the rest, which changes as blocks start and end.
  std::vector<const GlobalTracker*> running;
  std::vector<GlobalAccess> accesses;
};

class GlobalTracker {
 public:
  GlobalTracker(Core& core, PipeOrder& order, LaunchTraffic& traffic);

  // Any access that does not go through the cache.
  void Bypass(const Span& span, const View& view, const PipeAccess& work, bool ordered,
              bool clears);
  void OnUncached(const ScalarAccess& access);
  void OnCached(const ScalarAccess& access);
  // For the line at the address, or all lines if it is 0.
  void Flush(Address address);
  void Signal(Channel channel, Pipe pipe);
  void Await(Channel channel);
  // Decides whether the last reference from operator() was stored through.
  void SettleReference();
  void End(bool completed);

 private:
  struct Line {
    uint32_t allocation = 0;
    uint64_t fill = 0;  // Which of the block's fills brought it in.
    PipeClock before;
    RemoteClock remote;
    bool looked = false;  // It was filled in order, and `shown` is what the core saw.
    Overwritten shown;
    uint32_t showings = 0;      // Loads that may still be shown that.
    uint64_t logged = 0;        // Bytes whose read is in the log,
    uint32_t logged_phase = 0;  // in this phase.
    Overwritten dirty;
    Site stored_at = kNoSite;
    uint64_t outdated = 0;  // Bytes that the core has since written past its cache.
    PipeAccess outdated_by;
  };

  void Log(const Span& span, uint32_t allocation, const PipeAccess& work, GlobalAccess::Kind kind,
           uint32_t message, const Line* line, bool clears = false);
  void Post(Address line, const Overwritten& bytes, const PipeAccess& work, Address start);
  void Look(Address begin, Address end, Site site, Pipe pipe, bool trusted);

  // These are in data_cache.cpp.
  Line& Fill(Address address, const ScalarAccess& access);
  void Load(Address address, Line& line, const ScalarAccess& access);
  void Store(Address address, Line& line, const ScalarAccess& access);
  void WriteBack(Address address, const Line& line, bool publish);
  void CheckAgainstCache(Address begin, Address end, const PipeAccess& work);
  void ReportIncoherence(const char* message, Address line, const PipeAccess& later,
                         const PipeAccess& earlier);
  void FlushAtEnd();

  Core& core_;
  PipeOrder& order_;
  LaunchTraffic& traffic_;
  GlobalLog log_;
  MessageBoard::Reader reader_;
  uint32_t messages_ = 0;

  std::map<Address, Line> cache_;
  std::deque<std::pair<Address, uint64_t>> fill_order_;
  uint64_t fills_ = 0;
  uint64_t fills_at_flush_ = 0;
  bool has_flushed_ = false;
  bool has_reference_ = false;
  ScalarAccess reference_{};
  Overwritten referenced_;
};

}  // namespace ascsim
