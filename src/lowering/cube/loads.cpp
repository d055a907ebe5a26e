// LoadData in all its forms: the reference's rules, and its units turned into bytes.
#include "exec/cube/details.h"
#include "lowering/cube/call.h"

namespace ascsim {
namespace {

Instruction BeginLoad(const CubeCall& call, const TypedView& dst, const View& src,
                      const void* detail) {
  Instruction load = BeginCopy(call.op, dst.view, src, call.site);
  load.detail = detail;
  load.AddListed(dst.view, dst.type, Use::kWrite, InfoOf(dst.view.memory).alignment);
  load.AddListed(src, dst.type, Use::kRead, InfoOf(src.memory).alignment);
  return load;
}

void RequireFromL1ToL0(const CubeCall& call, const View& dst, const View& src) {
  call.RequireIn(dst, "dst", {Memory::kL0A, Memory::kL0B});
  call.RequireIn(src, "src", {Memory::kL1});
}

int64_t Directed(uint64_t stride, uint8_t address_mode) {
  return static_cast<int64_t>(stride) * (address_mode != 0 ? -1 : 1);
}

// `index` is 0 for the width and 1 for the height.
ImageLoad::Axis AxisOf(const CubeCall& call, const ImageShape& image,
                       const AscendC::LoadData3DParamsV2Pro& params, size_t index) {
  const auto field = [&](size_t pair) {
    return static_cast<int64_t>(params.filterConfig >> (2 * pair + index) * 8 & 0xFF);
  };
  const bool larger = index == 0 ? params.filterSizeW : params.filterSizeH;
  call.CheckRange(index == 0 ? "strideW" : "strideH", field(0), 0, 63);
  ImageLoad::Axis axis{index == 0 ? image.width : image.height,
                       image.padding[2 * index],
                       field(1) + (larger ? 256 : 0),
                       std::max<int64_t>(field(0), 1),
                       field(2),
                       0};
  call.CheckRange(index == 0 ? "l1W" : "l1H", axis.size, 0, INT16_MAX);
  const int64_t slack = axis.size + axis.padding + image.padding[2 * index + 1] -
                        ((axis.filter - 1) * axis.dilation + 1);
  if (axis.size != 0 && axis.filter != 0 &&
      call.Check(slack >= 0, "the filter is larger than the padded image"))
    axis.places = slack / axis.step + 1;
  return axis;
}

bool CheckImageLoad(const CubeCall& call, const TypedView& dst, ImageLoad& load) {
  const uint64_t width = FractalWidth(dst.type);
  const uint64_t rest = load.channels % width;
  const uint64_t least = dst.type == DType::kInt4 ? 8 : 4;
  if (!call.Check(rest == 0 || (rest >= least && (rest & (rest - 1)) == 0),
                  "channelSize must fill whole 32-byte blocks, apart from a last 4, 8, 16 or 32"))
    load.channels = RoundUp(load.channels, width);
  const uint64_t all_columns = load.channels * load.x.filter * load.y.filter;
  call.Check(
      load.columns.count % width == 0 || load.columns.first + load.columns.count >= all_columns,
      "kExtension must be a multiple of 32 bytes, unless it reaches the matrix's edge");
  call.Check(
      load.rows.count % kFractalRows == 0 || BitsOf(dst.type) == 32 ||
          load.rows.first + load.rows.count >= static_cast<uint64_t>(load.x.places * load.y.places),
      "mExtension must be a multiple of 16, unless it reaches the matrix's edge");
  return call.Check(load.columns.first % width == 0, "kStartPt must be a multiple of 32 bytes") &&
         call.Check(!load.transposes || BitsOf(dst.type) >= 16,
                    "this LoadData transposes only 16- and 32-bit types, and always does so into "
                    "L0B; use LoadDataWithTranspose");
}

}  // namespace

void LoadFractals(const TypedView& dst, const View& src, const AscendC::LoadData2DParams& params,
                  Site site) {
  OnCube(Op::kLoadData, site, [&](const CubeCall& call) {
    const bool from_gm = src.memory == Memory::kGm;
    if (from_gm) {
      call.RequireIn(dst.view, "dst", {Memory::kL1, Memory::kL0A, Memory::kL0B});
    } else {
      RequireFromL1ToL0(call, dst.view, src);
    }
    if (params.repeatTimes == 0) return;
    const bool transposes =
        params.ifTranspose &&
        call.Check(!from_gm && BitsOf(dst.type) == 16,
                   "ifTranspose works only on 16-bit types from L1; use LoadDataWithTranspose");
    const FractalLoad load{params.repeatTimes, transposes,
                           Directed(uint64_t{params.srcStride} * kFractalBytes, params.addrMode),
                           (params.dstGap + uint64_t{1}) * kFractalBytes, 0};
    Instruction instruction =
        BeginLoad(call, dst, src.Advanced(uint64_t{params.startIndex} * kFractalBytes), &load);
    call.engine.Issue(instruction);
  });
}

void LoadTransposed(const TypedView& dst, const View& src,
                    const AscendC::LoadData2dTransposeParams& params, Site site) {
  OnCube(Op::kLoadDataWithTranspose, site, [&](const CubeCall& call) {
    RequireFromL1ToL0(call, dst.view, src);
    if (dst.type == DType::kInt4) call.RequireIn(dst.view, "dst of int4b_t", {Memory::kL0B});
    if (params.repeatTimes == 0) return;
    const uint64_t square = uint64_t{FractalsPerSquare(dst.type)} * kFractalBytes;
    const FractalLoad load{params.repeatTimes, true,
                           Directed(params.srcStride * square, params.addrMode),
                           (params.dstGap + uint64_t{1}) * kFractalBytes,
                           (params.dstFracGap + uint64_t{1}) * kFractalBytes};
    Instruction instruction = BeginLoad(call, dst, src.Advanced(params.startIndex * square), &load);
    call.engine.Issue(instruction);
  });
}

void LoadSparse(const View& dst, const View& src, const View& indices,
                const AscendC::LoadData2DParams& params, Site site) {
  OnCube(Op::kLoadDataWithSparse, site, [&](const CubeCall& call) {
    call.RequireIn(dst, "dst", {Memory::kL0B});
    call.RequireIn(src, "src", {Memory::kL1});
    call.RequireIn(indices, "idx", {Memory::kL1});
    if (params.repeatTimes == 0) return;
    const uint64_t skipped = uint64_t{params.startIndex} * kFractalBytes;
    const FractalLoad load{params.repeatTimes, false, kFractalBytes, kFractalBytes, 0};
    Instruction instruction = BeginLoad(call, {dst, DType::kInt8}, src.Advanced(skipped), &load);
    instruction.AddBursts(indices.Advanced(skipped / 4), DType::kUint8, Use::kRead, 1,
                          uint64_t{params.repeatTimes} * kFractalBytes / 4, 0, kBlockBytes);
    call.engine.Issue(instruction);
  });
}

void LoadImage(const TypedView& dst, const View& src, const AscendC::LoadData3DParamsV2Pro& params,
               Site site) {
  OnCube(Op::kLoadData3D, site, [&](const CubeCall& call) {
    RequireFromL1ToL0(call, dst.view, src);
    const CubeRegisters& registers = call.engine.cube.registers;
    const ImageShape& image = registers.images[params.fMatrixCtrl ? 1 : 0];
    const auto window = [&](int field) { return params.extConfig >> field * 16 & 0xFFFF; };
    ImageLoad load{AxisOf(call, image, params, 0),
                   AxisOf(call, image, params, 1),
                   params.channelSize,
                   {window(3), window(1)},
                   {window(2), window(0)},
                   params.enTranspose || dst.view.memory == Memory::kL0B,
                   call.engine.memories.Begin(Memory::kL1),
                   registers.l1_boundary};
    const AscendC::LoadDataRepeatParam& repeat = registers.image_repeat;
    const bool along_rows = repeat.repeatMode == 0;
    ImageLoad::Range& repeated = along_rows ? load.rows : load.columns;
    repeated.repeats = repeat.repeatTime;
    repeated.repeat_stride =
        uint64_t{repeat.repeatStride} * (along_rows ? kFractalRows : FractalWidth(dst.type));
    if (load.x.places * load.y.places == 0 || load.channels == 0 || repeated.repeats == 0 ||
        load.rows.count * load.columns.count == 0 || !CheckImageLoad(call, dst, load))
      return;
    // Addresses that wrap may leave the tensor.
    View source = src;
    if (load.boundary != 0) {
      call.CheckRange("the boundary of L1", static_cast<int64_t>(load.boundary), 1024,
                      call.engine.memories.Bytes(Memory::kL1));
      source.begin = load.l1;
    }
    Instruction instruction = BeginLoad(call, dst, source, &load);
    instruction.scalar = registers.image_filler;
    call.engine.Issue(instruction);
  });
}

}  // namespace ascsim
