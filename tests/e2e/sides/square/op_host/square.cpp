#include "register/op_def_registry.h"
#include "search.h"
#include "square_tiling.h"

static ge::graphStatus TileSquare(gert::TilingContext* context) {
  optiling::SquareTiling tiling;
  if (!Search(tiling.cube)) return ge::GRAPH_FAILED;
  gert::TilingData& raw = *context->GetRawTilingData();
  tiling.SaveToBuffer(raw.GetData(), raw.GetCapacity());
  raw.SetDataSize(tiling.GetDataSize());
  context->GetWorkspaceSizes(1)[0] =
      platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
  return context->SetBlockDim(1);
}

namespace ops {

class Square : public OpDef {
 public:
  explicit Square(const char* name) : OpDef(name) {
    Input("x").DataTypeList({ge::DT_FLOAT}).FormatList({ge::FORMAT_ND});
    Output("y").Follow("x");
    AICore().SetTiling(TileSquare).AddConfig("ascend910b");
  }
};

OP_ADD(Square);

}  // namespace ops
