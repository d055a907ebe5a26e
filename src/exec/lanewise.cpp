#include "exec/lanewise.h"

#include "machine/lanes.h"

namespace ascsim {

void RunLanewise(Core& core, const Instruction& instruction) {
  const LaneKernel kernel = KernelOf(instruction);
  ForEachSegment(instruction.lanes, instruction.operands, instruction.operand_count,
                 [&](const Address* addresses, uint64_t lanes) {
                   kernel(ArgumentsOf(core, instruction, addresses, lanes));
                 });
}

}  // namespace ascsim
