// What a block did to GM. Races there are judged afterwards, so thread timing cannot affect them.
#pragma once

#include <vector>

#include "check/order/clocks.h"
#include "check/races/messages.h"
#include "check/races/pipe_races.h"
#include "machine/footprint.h"

namespace ascsim {

struct GlobalAccess {
  enum class Kind : uint8_t {
    kPlain,
    kMessage,    // May be a flag, or a look at one.
    kStaleRead,  // From a cache line that was filled before the block last synchronised.
    kWriteBack,  // A dirty cache line, which rewrites even the bytes that the block left alone.
  };

  Span span;
  PipeAccess work;
  Kind kind;
  bool clears;  // It stores integer zeros, as every core may do to prepare a barrier's workspace.
  uint32_t allocation;
  uint32_t message;  // Its number among the block's messages, or 0.
  Moment moment;
  // What was complete before it. For a cached access, that is before its line was filled.
  PipeClock before;
  RemoteClock remote;

  bool SendsFlag() const { return message != 0; }
  bool Polls(const MessageBoard& board) const {
    return !Writes(work.use) && kind == Kind::kMessage && board.IsPoll(span.address, work.site);
  }
};

class GlobalLog {
 public:
  void Add(GlobalAccess access);
  // Reports races between the block's own pipes, and gives what other blocks could race with.
  std::vector<GlobalAccess> Finish(Core& core, const MessageBoard& board);

 private:
  void CheckPipes(Core& core, const MessageBoard& board) const;

  std::vector<GlobalAccess> accesses_;
};

}  // namespace ascsim
