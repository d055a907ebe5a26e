#include "../op_kernel/keep_above_key.h"
#include "register/op_def_registry.h"

static ge::graphStatus TileKeepAbove(gert::TilingContext* context) {
  const gert::Tensor* x = context->GetInputTensor(0);
  context->GetTilingData<KeepAboveTiling>()->count = x->GetShapeSize();
  ASCENDC_TPL_SEL_PARAM(context, x->GetDataType(), *context->GetInputTensor(2)->GetData<int64_t>());
  context->SetNeedAtomic(true);
  return context->SetBlockDim(1);
}

namespace ops {

class KeepAbove : public OpDef {
 public:
  explicit KeepAbove(const char* name) : OpDef(name) {
    Input("x").DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Input("limit").Scalar().To("x");
    Input("step").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("x").Follow("x");
    Output("kept").Follow("x").OutputShapeDependOnCompute().InitValue({ScalarType::INT32, -1});
    OpAICoreConfig integers;
    integers.Input("x").DataTypeList({ge::DT_INT32});
    AICore().SetTiling(TileKeepAbove).AddConfig("ascend310b", integers);
  }
};

OP_ADD(KeepAbove);

}  // namespace ops
