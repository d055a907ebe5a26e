#pragma once

#include <map>

#include "machine/schedule/channels.h"
#include "machine/visibility/dirty_lines.h"
#include "machine/visibility/flag_board.h"

namespace ascsim {

// The part of Visibility that the tasks of a launch share.
struct SharedVisibility {
  void BeginLaunch(bool observed) {
    board.Clear();
    dirty_lines.BeginLaunch(observed);
    channels.clear();
  }

  FlagBoard board;
  DirtyLines dirty_lines;
  std::map<Channel, RemoteClock> channels;  // What each channel's signals have published.
};

}  // namespace ascsim
