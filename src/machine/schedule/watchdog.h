// A thread that looks after long launches. It shows their output as they go, says where their cores
// are, and stops them at the time limit or on Ctrl-C. A short launch never meets it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>

#include "machine/schedule/shared_state.h"

namespace ascsim {

struct Limits {
  double seconds = 600;        // For one launch; 0 for none.
  double notice_seconds = 10;  // When a launch says where its cores are.
  // The heap that observers may fill, or null for no limit. An endless kernel can make them grow.
  uint64_t (*heap_bytes)() = nullptr;
};

struct Stop {
  enum class Reason : uint8_t { kNone, kTimeLimit, kSignal, kMemory };
  Reason reason = Reason::kNone;
  int signal = 0;  // One that came during the launch, and is still to be raised again.
  double seconds = 0;
};

class Watchdog {
 public:
  Watchdog();
  ~Watchdog();

  void Begin(const Launch& launch, SharedState& shared, const Limits& limits);
  Stop End();

 private:
  void Run();
  void Tick();
  Stop::Reason ReasonToStop() const;
  void ShowOutput();
  void PrintNotice() const;
  void NudgeRunningCores() const;

  std::mutex mutex_;
  std::condition_variable wake_;
  const Launch* launch_ = nullptr;
  SharedState* shared_ = nullptr;
  Limits limits_;
  uint64_t launches_ = 0;
  // Time is counted in ticks, so that a process which a debugger holds does not use up its limit.
  uint64_t ticks_ = 0;
  bool noticed_ = false;
  Stop stop_;
  bool idle_ = false;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace ascsim
