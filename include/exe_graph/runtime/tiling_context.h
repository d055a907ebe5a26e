// What a tiling function reads and decides. Valid C++11.
#pragma once

#include "acl/acl_rt.h"
#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tiling_data.h"
#include "securec.h"  // Tiling code uses it without an include.

namespace fe {
class PlatFormInfos;
}

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  TilingContext(ascsim::op::Node& node, fe::PlatFormInfos* platform, size_t capacity)
      : ExtendedKernelContext(node), platform_(platform), data_(capacity) {}

  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(inputs().At(index)); }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(outputs().At(index)); }
  const StorageShape* GetDynamicInputShape(size_t ir_index, size_t member) const {
    return ShapeOf(inputs().Of(ir_index, member));
  }
  const StorageShape* GetOptionalInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const StorageShape* GetRequiredInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  // Only a graph compiler fills this in. A single call has GetPlatformInfo instead.
  template <typename T = void>
  const T* GetCompileInfo() const {
    return nullptr;
  }

  TilingData* GetRawTilingData() { return &data_; }
  template <typename T>
  T* GetTilingData() {
    if (sizeof(T) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

  size_t GetWorkspaceNum() const { return workspace_count_; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > kMaxWorkspaces) return nullptr;
    workspace_count_ = count;
    return workspace_sizes_;
  }

  uint64_t GetTilingKey() const { return key_; }
  ge::graphStatus SetTilingKey(uint64_t key) { return Set(key_, key); }
  uint32_t GetBlockDim() const { return blocks_; }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return Set(blocks_, blocks); }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  bool NeedAtomic() const { return need_atomic_; }
  ge::graphStatus SetNeedAtomic(bool need) { return Set(need_atomic_, need); }
  uint32_t GetScheduleMode() const { return schedule_mode_; }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return Set(schedule_mode_, mode); }
  // Only the 950 divides UB in this way.
  ge::graphStatus SetLocalMemorySize(uint32_t /*bytes*/) { return ge::GRAPH_SUCCESS; }

  // 1 if the program has asked for results that never vary.
  int32_t GetDeterministic() const {
    int64_t wanted = 0;
    aclrtCtxGetSysParamOpt(ACL_OPT_DETERMINISTIC, &wanted);
    return static_cast<int32_t>(wanted);
  }

 private:
  enum : size_t { kMaxWorkspaces = 16 };

  static const StorageShape* ShapeOf(const Tensor* tensor) {
    return tensor != nullptr ? &tensor->GetShape() : nullptr;
  }
  template <typename T>
  static ge::graphStatus Set(T& member, T value) {
    member = value;
    return ge::GRAPH_SUCCESS;
  }

  fe::PlatFormInfos* platform_;
  TilingData data_;
  size_t workspace_sizes_[kMaxWorkspaces] = {};
  size_t workspace_count_ = 0;
  uint64_t key_ = 0;
  uint32_t blocks_ = 0;
  uint32_t schedule_mode_ = 0;
  bool need_atomic_ = false;
};

// What a graph compiler hands to the function that prepares compile information.
class TilingParseContext : public ExtendedKernelContext {
 public:
  TilingParseContext(ascsim::op::Node& node, fe::PlatFormInfos* platform, void* info)
      : ExtendedKernelContext(node), platform_(platform), info_(info) {}

  fe::PlatFormInfos* GetPlatformInfo() const { return platform_; }
  template <typename T>
  T* GetCompiledInfo() {
    return static_cast<T*>(info_);
  }

 private:
  fe::PlatFormInfos* platform_;
  void* info_;
};

}  // namespace gert
