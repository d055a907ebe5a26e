#include "ascsim/abi/scalar_work.h"

namespace ascsim {

ASCSIM_THREAD_LOCAL ScalarWork scalar_work;

void AddScalarWork(uint32_t operations, const char* loop_file, int loop_line) {
  scalar_work.operations += operations;
  if (loop_file == nullptr) return;
  scalar_work.loop_file = loop_file;
  scalar_work.loop_line = loop_line;
}

}  // namespace ascsim
