// The operator's definition, from which aclnnMyOpCustom is generated, and its tiling function.
#include <algorithm>

#include "../op_kernel/my_op_custom_tiling.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TileMyOp(gert::TilingContext* context) {
  constexpr uint32_t kTileLength = 4096;
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape != context->GetOutputShape(0)->GetStorageShape()) return ge::GRAPH_FAILED;

  auto* plan = context->GetTilingData<MyOpCustomTilingData>();
  plan->length = shape.GetShapeSize();
  plan->tile_length = kTileLength;
  plan->scale = *context->GetAttrs()->GetFloat(0);

  const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
  const uint64_t tiles = (plan->length + kTileLength - 1) / kTileLength;
  context->GetWorkspaceSizes(1)[0] = 0;
  return context->SetBlockDim(std::clamp<uint64_t>(tiles, 1, platform.GetCoreNumAiv()));
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class MyOpCustom : public OpDef {
 public:
  explicit MyOpCustom(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("scale").Float();
    SetInferShape(InferShape);
    AICore().SetTiling(optiling::TileMyOp).AddConfig("ascend910b");
  }
};

OP_ADD(MyOpCustom);

}  // namespace ops
