// Checks that this machine can build and run kernels.
#pragma once

namespace ascsim {

// Prints a line for each check, and how to mend what is wrong. False if kernels cannot run.
bool RunDoctor();

}  // namespace ascsim
