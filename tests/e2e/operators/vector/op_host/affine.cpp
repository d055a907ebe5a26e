// y = ±(x * scale + the sum of shifts + bias). `mode` can make the tiling go wrong on purpose.
#include "affine_tiling.h"
#include "graph/utils/type_utils.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus TileAffine(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  if (shape != context->GetOutputShape(0)->GetStorageShape()) return ge::GRAPH_FAILED;
  uint32_t bytes = 0;
  ge::TypeUtils::GetDataTypeLength(context->GetInputDesc(0)->GetDataType(), bytes);
  const uint32_t tile = 64 / bytes;
  const gert::RuntimeAttrs* attrs = context->GetAttrs();
  const std::string mode = attrs->GetStr(2);

  AffineTiling tiling;
  tiling.split.set_tile(tile);
  tiling.set_scale(*attrs->GetFloat(0));
  tiling.set_negate(*attrs->GetAttrPointer<bool>(1));
  const auto* shifts = attrs->GetListInt(3);
  std::copy_n(shifts->GetData(), shifts->GetSize(), tiling.get_shifts());
  tiling.set_shiftCount(shifts->GetSize());
  tiling.SaveToBuffer(context->GetRawTilingData()->GetData(),
                      context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
  if (mode != "no blocks") context->SetBlockDim(shape.GetShapeSize() / tile);
  const bool has_bias = context->GetOptionalInputShape(1) != nullptr;
  context->SetTilingKey(mode == "unknown key" ? 7 : has_bias ? 2 : 1);
  return ge::GRAPH_SUCCESS;
}

}  // namespace optiling

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferType(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(0, context->GetInputDataType(0));
}

class Affine : public OpDef {
 public:
  explicit Affine(const char* name) : OpDef(name) {
    Input("x")
        .ParamType(REQUIRED)
        .DataType({ge::DT_FLOAT16, ge::DT_FLOAT})
        .Format({ge::FORMAT_ND, ge::FORMAT_ND})
        .AutoContiguous();
    Input("bias").ParamType(OPTIONAL).Follow("x");
    Output("y").Follow("x");
    Attr("scale").Float();
    Attr("negate").AttrType(OPTIONAL).Bool(false);
    Attr("mode").AttrType(OPTIONAL).String("plain");
    Attr("shifts").AttrType(OPTIONAL).ListInt({1, 2}).Version(1);
    SetInferShape(InferShape).SetInferDataType(InferType);
    AICore().SetTiling(optiling::TileAffine).AddConfig("ascend310p").AddConfig("ascend910b");
  }
};

OP_ADD(Affine);

}  // namespace ops
