#include "exec/executor.h"

#include "exec/copy/copy.h"
#include "exec/cube/handlers.h"
#include "exec/vector/crosslane/crosslane.h"
#include "exec/vector/lanewise.h"

namespace ascsim {

HandlerTable::HandlerTable() {
  for (int index = 0; index < kOpCount; ++index) {
    const Shape shape = InfoOf(static_cast<Op>(index)).shape;
    if (shape == Shape::kCopy) handlers_[index] = {RunCopy, nullptr, ListCopyFlows};
    if (shape == Shape::kLanewise) handlers_[index] = {RunLanewise, nullptr, ListLanewiseFlows};
    if (shape == Shape::kReduction) handlers_[index].list_flows = ListReductionFlows;
  }
  RegisterReductions(*this);
  RegisterGroupReductions(*this);
  RegisterGathers(*this);
  RegisterGatherMask(*this);
  RegisterSorts(*this);
  RegisterMerges(*this);
  RegisterTransposes(*this);
  RegisterSpreads(*this);
  RegisterElementwiseHandlers(*this);
  RegisterCubeCopies(*this);
  RegisterLoads(*this);
  RegisterProducts(*this);
  RegisterFixpipe(*this);
}

const HandlerTable& Handlers() {
  static const HandlerTable table;
  return table;
}

}  // namespace ascsim
