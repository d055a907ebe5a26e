// A cube core that works for its block's vector cores. Requests lie in the system workspace, as on
// the chip, and are numbered for each vector core; a signal announces each, and each reply.
#pragma once

#include "lowering/matmul/job.h"

namespace ascsim::matmul {

// True on a vector core between Register and Leave.
bool HasServer();
// Gives the request's number. The job follows what this core's MTE3 has stored so far.
uint32_t Send(const Job& job);
void AwaitReply(uint32_t request, Site site);
// The place in the system workspace through which this UB tensor passes.
View MirrorOf(const View& tensor);

// With enableMixDualMaster both sides make each call, and the cube core does the work.
void RunWithBothMasters(const Job& job);

}  // namespace ascsim::matmul
