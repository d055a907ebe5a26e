#include "../op_kernel/sum_list_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TileSumList(gert::TilingContext* context) {
  const size_t tensors = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
  const gert::Tensor* last = context->GetDynamicInputTensor(0, tensors - 1);
  context->GetTilingData<SumListTiling>()->count = last->GetShapeSize();
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const bool reserve = *context->GetAttrs()->GetBool(0);
  context->GetWorkspaceSizes(1)[0] =
      (reserve ? platform.GetLibApiWorkSpaceSize() : 0) + tensors * last->GetSize();
  return context->SetBlockDim(tensors);
}

IMPL_OP_OPTILING(SumList).Tiling(TileSumList);

namespace ops {

class SumList : public OpDef {
 public:
  explicit SumList(const char* name) : OpDef(name) {
    Input("list").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("sum").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("reserve").Bool();
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(SumList);

}  // namespace ops
