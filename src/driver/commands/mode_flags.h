// The flags that choose how a program's kernels run.
#pragma once

#include <CLI/CLI.hpp>
#include <cstdlib>

namespace ascsim {

class ModeFlags {
 public:
  explicit ModeFlags(CLI::App& command)
      : fast_(command.add_flag("--fast", "Run at memory speed, without the checker")),
        coarse_(
            command.add_flag("--coarse-math", "Make Rsqrt and Reciprocal as coarse as the chip's")),
        trace_(command.add_flag("--trace-nan",
                                "Name the calls that make the first NaN and the first infinity")) {}

  bool IsFast() const { return fast_->count() != 0; }
  // Passes them on to the programs that this one starts.
  void Export() const {
    if (IsFast()) setenv("ASCSIM_FAST", "1", 1);
    if (coarse_->count() != 0) setenv("ASCSIM_COARSE_MATH", "1", 1);
    if (trace_->count() != 0) setenv("ASCSIM_TRACE_NAN", "1", 1);
  }

 private:
  const CLI::Option* fast_;
  const CLI::Option* coarse_;
  const CLI::Option* trace_;
};

}  // namespace ascsim
