#include "../op_kernel/sum_list_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

static ge::graphStatus TileSumList(gert::TilingContext* context) {
  const size_t tensors = context->GetIrInputInstanceInfo(0)->GetInstanceNum();
  const gert::Tensor* last = context->GetDynamicInputTensor(0, tensors - 1);
  SumListTiling& tiling = *context->GetTilingData<SumListTiling>();
  tiling.count = last->GetShapeSize();
  // The scale is the base plus the chosen terms.
  const gert::RuntimeAttrs* attrs = context->GetAttrs();
  const auto* chosen = attrs->GetAttrPointer<gert::ContinuousVector>(3);
  tiling.scale = *attrs->GetInt(1);
  for (size_t i = 0; i < chosen->GetSize(); ++i) {
    if (static_cast<const bool*>(chosen->GetData())[i])
      tiling.scale += attrs->GetListFloat(2)->GetData()[i];
  }
  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const bool reserve = *attrs->GetBool(0);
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
    Attr("base").Int();
    Attr("terms").ListFloat();
    Attr("chosen").ListBool();
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(SumList);

}  // namespace ops
