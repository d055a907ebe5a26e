// Checks a request, plans it and launches it.
#include "custom_ops/add.h"

#include <algorithm>

#include "custom_ops/add_launch.h"
#include "custom_ops/host/tiling.h"
#include "custom_ops/host/type_rules.h"

namespace custom_ops {
namespace {

// No device has this much memory, and below it no offset overflows.
constexpr uint64_t kLongestReach = uint64_t{1} << 60;

Shape BroadcastShape(const Shape& x, const Shape& y) {
  Shape z = x.size() >= y.size() ? x : y;
  const Shape& shorter = x.size() >= y.size() ? y : x;
  for (size_t back = 1; back <= shorter.size(); ++back) {
    uint64_t& length = z[z.size() - back];
    const uint64_t other = shorter[shorter.size() - back];
    if (length == 1) length = other;
    if (other != length && other != 1) {
      throw Error("shapes " + ToString(x) + " and " + ToString(y) + " do not broadcast");
    }
  }
  return z;
}

Layout CheckRequest(const Chip& chip, const Layout& x, const Layout& y, const AddOptions& options) {
  const DataType type = ResultType(chip, x.type, y.type, options);
  return {type, BroadcastShape(x.shape, y.shape)};
}

// For each of z's `rank` axes, with 0 where the tensor has just one element.
Strides StridesOf(const std::string& name, const Tensor& tensor, size_t rank) {
  const Shape& shape = tensor.layout.shape;
  if (!tensor.strides.empty() && tensor.strides.size() != shape.size()) {
    throw Error(name + " has " + std::to_string(tensor.strides.size()) + " strides for shape " +
                ToString(shape));
  }
  Strides strides(rank);
  int64_t dense = 1;
  for (size_t axis = shape.size(); axis-- > 0; dense *= static_cast<int64_t>(shape[axis])) {
    const int64_t stride = tensor.strides.empty() ? dense : tensor.strides[axis];
    strides[--rank] = shape[axis] == 1 ? 0 : stride;
  }
  return strides;
}

// An array, broadcast to the shape of z.
struct Operand {
  Operand(const std::string& name, const Tensor& tensor, const Shape& z)
      : first(static_cast<char*>(tensor.data)), strides(StridesOf(name, tensor, z.size())) {
    const TypeInfo& info = InfoOf(tensor.layout.type);
    begin = reinterpret_cast<uintptr_t>(first);
    end = begin + info.bytes;
    if (first == nullptr) throw Error(name + " is a null pointer");
    if (begin % info.part_bytes() != 0) {
      throw Error(name + " is not aligned to the size of its elements");
    }
    for (size_t axis = 0; axis < z.size(); ++axis) {
      if (strides[axis] != 0 && !Extend(strides[axis], (z[axis] - 1) * info.bytes)) {
        throw Error(name + " reaches beyond any memory");
      }
    }
  }

  bool Extend(int64_t stride, uint64_t times) {
    const uint64_t magnitude = stride < 0 ? 0 - static_cast<uint64_t>(stride) : stride;
    const uint64_t room = stride < 0 ? begin : UINTPTR_MAX - end;
    if (magnitude > std::min(room, kLongestReach - (end - begin)) / times) return false;
    if (stride < 0) {
      begin -= magnitude * times;
    } else {
      end += magnitude * times;
    }
    return true;
  }

  char* first;
  Strides strides;
  uintptr_t begin;  // Its elements lie between these addresses.
  uintptr_t end;
};

// Tiles run in any order, so z can share memory with an input only element for element.
Operand CheckInput(const std::string& name, const Tensor& tensor, const Shape& shape,
                   const Operand& z) {
  Operand input(name, tensor, shape);
  const bool same = input.begin == z.begin && input.end == z.end && input.strides == z.strides;
  if (input.begin < z.end && z.begin < input.end && !same) {
    throw Error("z overlaps " + name + " without being the same array");
  }
  return input;
}

// Drops axes of length 1, and merges each into the next where both inputs run on evenly. So dense
// arrays of one shape have one axis.
std::vector<Axis> FoldAxes(const Shape& z, const Strides& x, const Strides& y) {
  std::vector<Axis> axes;
  for (size_t i = 0; i < z.size(); ++i) {
    if (z[i] == 1) continue;
    Axis axis{z[i], x[i], y[i]};
    const auto length = static_cast<int64_t>(z[i]);
    if (!axes.empty() && axes.back().x_stride == x[i] * length &&
        axes.back().y_stride == y[i] * length) {
      axis.length *= axes.back().length;
      axes.pop_back();
    }
    axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back({1, 1, 1});
  return axes;
}

// A launch covers the last kMaxRank axes. There is one for each position on the `outer` axes.
void Launch(const AddTiling& tiling, const std::vector<Axis>& outer, const Operand& x,
            const Operand& y, const Operand& z, aclrtStream stream) {
  const uint64_t launch_bytes = tiling.lengths[0] * tiling.z_strides[0] * tiling.element_bytes;
  for (uint64_t launch = 0; launch < (z.end - z.begin) / launch_bytes; ++launch) {
    int64_t x_offset = 0;
    int64_t y_offset = 0;
    for (uint64_t axis = outer.size(), rest = launch; axis-- > 0; rest /= outer[axis].length) {
      const auto position = static_cast<int64_t>(rest % outer[axis].length);
      x_offset += position * outer[axis].x_stride * tiling.x.element_bytes;
      y_offset += position * outer[axis].y_stride * tiling.y.element_bytes;
    }
    LaunchAddKernel(x.first + x_offset, y.first + y_offset, z.first + launch * launch_bytes, tiling,
                    stream);
  }
}

}  // namespace

Layout ResultLayout(const Layout& x, const Layout& y, const AddOptions& options) {
  return CheckRequest(CurrentChip(), x, y, options);
}

void LaunchAdd(const Tensor& x, const Tensor& y, const Tensor& z, aclrtStream stream,
               const AddOptions& options) {
  const Chip chip = CurrentChip();
  const Layout result = CheckRequest(chip, x.layout, y.layout, options);
  const Shape& shape = result.shape;
  if (z.layout.type != result.type || z.layout.shape != shape) {
    throw Error(std::string("z must be ") + InfoOf(result.type).name + " of shape " +
                ToString(shape));
  }
  if (result.bytes() == 0) return;
  const Operand out("z", z, shape);
  if (out.strides != StridesOf("z", {z.data, result}, shape.size())) {
    throw Error("z must be dense and in C order");
  }
  const Operand left = CheckInput("x", x, shape, out);
  const Operand right = CheckInput("y", y, shape, out);

  std::vector<Axis> axes = FoldAxes(shape, left.strides, right.strides);
  Work work{{},          x.layout.type, y.layout.type,
            result.type, options.op,    ConvertAlpha(options.alpha, result.type)};
  const size_t inner = std::min<size_t>(axes.size(), kMaxRank);
  work.axes.assign(axes.end() - inner, axes.end());
  axes.resize(axes.size() - inner);
  Launch(PlanTiling(chip, work), axes, left, right, out, stream);
}

}  // namespace custom_ops
