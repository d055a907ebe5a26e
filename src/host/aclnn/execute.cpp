// The second half of an aclnn call: lay the arguments out on the device, and launch.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "ascsim/abi/tiling.h"
#include "host/acl/capture.h"
#include "host/aclnn/executor.h"

namespace ascsim::op {
namespace {

// The words in which a kernel returns one output's shape: its rank, then its dimensions.
constexpr size_t kShapeWords = 1 + kMaxRank;
// Bytes past the tiling data, which a kernel reads if the host set too small a size.
constexpr size_t kTilingSlack = 4096;
constexpr uint8_t kGarbage = 0xFF;

// Puts data on the device in stream order. The buffers are the stream's own and are used again by
// its next call, so the caller need not wait and nothing races.
class Stager {
 public:
  Stager(acl::Session& session, uint32_t stream, Site site)
      : buffers_(BuffersOf(session, stream)), stream_(stream), site_(site) {}

  uint8_t* Stage(const void* data, size_t bytes) {
    if (used_ == buffers_.size()) buffers_.push_back(nullptr);
    const Allocation*& buffer = buffers_[used_++];
    if (buffer == nullptr || buffer->usable_bytes < bytes) {
      if (buffer != nullptr) Outgrown()[stream_].push_back(buffer);
      const size_t size =
          RoundUp(std::max(bytes, buffer != nullptr ? 2 * buffer->usable_bytes : 1), kBlockBytes);
      buffer = &Device::Get().Allocate(size, size + kBlockBytes, true, site_);
    }
    Write(buffer->begin, data, bytes);
    return Pointer(buffer->begin);
  }
  template <typename T>
  uint8_t* Stage(const std::vector<T>& data) {
    return Stage(data.data(), data.size() * sizeof(T));
  }

  void Write(Address to, const void* data, size_t bytes) const {
    if (bytes == 0) return;
    Device::Get().Perform(
        {HostEvent::Kind::kCopy, site_, stream_, 0, nullptr, to, AddressOf(data), bytes});
  }

 private:
  using ByStream = std::map<uint32_t, std::vector<const Allocation*>>;

  // An earlier launch may still use them, so they go only with their stream.
  static ByStream& Outgrown() {
    static auto& outgrown = *new ByStream;
    return outgrown;
  }

  static void FreeThoseOfDeadStreams(acl::Session& session, ByStream& all) {
    auto& streams = session.streams();
    for (auto entry = all.begin(); entry != all.end();) {
      const bool live = std::any_of(streams.begin(), streams.end(), [&](const acl::Stream& each) {
        return each.id == entry->first;
      });
      if (live) {
        ++entry;
        continue;
      }
      for (const Allocation* buffer : entry->second) {
        if (buffer != nullptr) Device::Get().Free(*buffer, kNoSite);
      }
      entry = all.erase(entry);
    }
  }

  static std::vector<const Allocation*>& BuffersOf(acl::Session& session, uint32_t stream) {
    static auto& current = *new ByStream;
    FreeThoseOfDeadStreams(session, current);
    FreeThoseOfDeadStreams(session, Outgrown());
    return current[stream];
  }

  std::vector<const Allocation*>& buffers_;
  size_t used_ = 0;
  uint32_t stream_;
  Site site_;
};

// For what the runtime itself reads and writes. A kernel's own accesses are checked as it runs.
void RequireOnDevice(Address first, uint64_t bytes, const Parameter& parameter) {
  const Allocation* allocation = Device::Get().memory().Find(first);
  if (allocation == nullptr || !allocation->live || !allocation->on_device ||
      first < allocation->begin || first > allocation->end() || bytes > allocation->end() - first) {
    throw Error{ACLNN_ERR_PARAM_INVALID, fmt::format("{} does not lie within live device memory",
                                                     parameter.name.GetString())};
  }
}

Bytes Gather(const BoundTensor& bound, const Parameter& parameter) {
  const aclTensor& tensor = bound.tensor;
  const size_t size = Describe(tensor.type).bits / 8;
  Bytes packed(bound.Count() * size);
  for (int64_t element = 0; element < bound.Count(); ++element) {
    Address from = AddressOf(bound.Begin());
    int64_t rest = element;
    for (size_t axis = tensor.shape.size(); axis-- > 0; rest /= tensor.shape[axis])
      from += size * tensor.strides[axis] * (rest % tensor.shape[axis]);
    RequireOnDevice(from, size, parameter);
    std::memcpy(&packed[element * size], Pointer(from), size);
  }
  return packed;
}

uint8_t* PlaceTensor(const BoundTensor& bound, const Parameter& parameter, Stager& stager) {
  if (bound.handle == nullptr) return stager.Stage(bound.EncodedValues());
  if (bound.tensor.data == nullptr && bound.Count() != 0) {
    throw Error{ACLNN_ERR_PARAM_NULLPTR,
                fmt::format("the data of {} is null", parameter.name.GetString())};
  }
  return bound.gather ? stager.Stage(Gather(bound, parameter)) : bound.Begin();
}

// The layout is the one that ListTensorDesc reads.
uint8_t* PlaceList(const BoundParameter& list, Stager& stager) {
  std::vector<uint64_t> words(1);
  uint64_t index = 0;
  for (const BoundTensor& bound : list.tensors) {
    const std::vector<int64_t>& shape = bound.tensor.shape;
    words.push_back(index++ << 32 | shape.size());
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(UINT32_MAX);
  }
  words.front() = words.size() * sizeof(uint64_t);
  for (const BoundTensor& bound : list.tensors)
    words.push_back(AddressOf(PlaceTensor(bound, list.declared, stager)));
  return stager.Stage(words);
}

void Initialise(const BoundTensor& output, const Parameter& parameter, const Stager& stager) {
  const auto& types = parameter.types;
  const size_t index = std::find(types.begin(), types.end(), output.tensor.type) - types.begin();
  const InitialValue& value =
      parameter.initial_values[index < parameter.initial_values.size() ? index : 0];
  Bytes element;
  AppendAs(output.tensor.type,
           value.is_float ? value.real : static_cast<long double>(value.integer), element);
  RequireOnDevice(AddressOf(output.Begin()), output.Count() * element.size(), parameter);
  Bytes bytes(output.Count() * element.size());
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = element[at % element.size()];
  stager.Write(AddressOf(output.Begin()), bytes.data(), bytes.size());
}

void TakeShapes(const std::vector<const BoundTensor*>& outputs, const uint8_t* data) {
  const auto* words = reinterpret_cast<const uint64_t*>(data);
  for (const BoundTensor* output : outputs) {
    constexpr uint64_t kRankMask = 0x7FFFFFFF;  // The bit above marks 64-bit dimensions.
    const uint64_t rank = words[0] & kRankMask;
    if (rank > kMaxRank)
      throw Error{ACLNN_ERR_INNER, "the kernel did not write the shape of its output"};
    aclTensor* tensor = output != nullptr ? Handles<aclTensor>::Find(output->handle) : nullptr;
    if (tensor != nullptr) {
      tensor->shape.assign(words + 1, words + 1 + rank);
      tensor->strides = ContiguousStrides(tensor->shape);
      tensor->storage_shape = tensor->shape;
    }
    words += kShapeWords;
  }
}

void LaunchKernel(const aclOpExecutor& call, void* workspace, acl::Session& session,
                  acl::Stream& stream) {
  const Site site(call.op->file, call.op->line);
  Stager stager(session, stream.id, site);
  std::vector<uint8_t*> arguments;
  std::vector<const BoundTensor*> shaped_by_kernel;
  for (const BoundParameter& parameter : call.binding.parameters) {
    const Parameter& declared = parameter.declared;
    const BoundTensor* first = parameter.tensors.empty() ? nullptr : &parameter.tensors.front();
    if (declared.presence == Presence::kDynamic) {
      arguments.push_back(PlaceList(parameter, stager));
    } else {
      arguments.push_back(first != nullptr ? PlaceTensor(*first, declared, stager) : nullptr);
    }
    if (!parameter.is_output) continue;
    if (declared.shape_from_kernel) shaped_by_kernel.push_back(first);
    if (!call.initialise_outputs || declared.initial_values.empty()) continue;
    for (const BoundTensor& output : parameter.tensors) {
      if (output.Count() != 0) Initialise(output, declared, stager);
    }
  }
  uint8_t* shapes = nullptr;
  if (!shaped_by_kernel.empty()) {
    shapes = stager.Stage(std::vector<uint64_t>(shaped_by_kernel.size() * kShapeWords, UINT64_MAX));
    arguments.push_back(shapes);
  }
  arguments.push_back(call.workspace_bytes != 0 ? static_cast<uint8_t*>(workspace) : nullptr);
  Bytes tiling = call.tiling;
  tiling.resize(tiling.size() + kTilingSlack, kGarbage);
  arguments.push_back(stager.Stage(tiling));

  TilingKey() = call.key;
  const LaunchConfig config(call.blocks, nullptr, &stream, site);
  call.kernel->enter(arguments.data());
  if (shapes != nullptr && stream.error == ACL_SUCCESS) {
    Device::Get().Perform({HostEvent::Kind::kSynchronize, site, stream.id});
    TakeShapes(shaped_by_kernel, shapes);
  }
}

// Forgetting the system's part is common, and the finding alone would not point to it.
void HintAtWorkspace(const aclOpExecutor& call) {
  const uint32_t reserved = Device::Get().chip().architecture->system_workspace_bytes;
  if (call.workspace_bytes == 0 || call.workspace_bytes >= reserved) return;
  fmt::print(stderr,
             "ascsim: note: {} asks for {} bytes of workspace, but the kernel's part starts after "
             "the first {}; add GetLibApiWorkSpaceSize() in the tiling function\n",
             call.op->name, call.workspace_bytes, reserved);
}

aclnnStatus SetAddress(const char* function, aclOpExecutor* executor, bool of_output, size_t index,
                       aclTensor* tensor, void* address) {
  return CallAloud(function, [&](acl::Session&) {
    std::vector<BoundTensor*> tensors;
    for (auto& parameter : Handles<aclOpExecutor>::Get(executor, "executor").binding.parameters) {
      if (parameter.is_output != of_output) continue;
      for (BoundTensor& bound : parameter.tensors) tensors.push_back(&bound);
    }
    if (index >= tensors.size() || tensors[index]->handle == nullptr)
      throw Error{ACLNN_ERR_PARAM_INVALID, fmt::format("the call has no tensor {}", index)};
    Handles<aclTensor>::Get(tensor, "tensor").data = address;
    tensors[index]->tensor.data = address;
  });
}

}  // namespace

aclnnStatus Execute(const Operator& op, const char* function, void* workspace,
                    uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream) {
  return CallAloud(function, [&](acl::Session& session) {
    if (executor != nullptr && Handles<aclOpExecutor>::Find(executor) == nullptr) {
      throw Error{ACLNN_ERR_PARAM_INVALID,
                  "the executor is used up; get a new one, or see aclSetAclOpExecutorRepeatable"};
    }
    const aclOpExecutor& call = Handles<aclOpExecutor>::Get(executor, "executor");
    if (call.op != &op) throw Error{ACLNN_ERR_PARAM_INVALID, "the executor is another operator's"};
    if (call.workspace_bytes != 0) NotNull(static_cast<char*>(workspace), "workspace");
    if (workspace_bytes < call.workspace_bytes) {
      throw Error{ACLNN_ERR_PARAM_INVALID, fmt::format("the workspace has {} bytes, but needs {}",
                                                       workspace_bytes, call.workspace_bytes)};
    }
    acl::Stream* target = session.FindStream(stream);
    if (target == nullptr) {
      throw Error{ACLNN_ERR_RUNTIME_ERROR,
                  "there is no such stream; call aclrtSetDevice and aclrtCreateStream first"};
    }
    if (call.kernel != nullptr) {
      acl::Submit(*target, op.name, [call, workspace](acl::Stream& on) {
        const bool was_sound = on.error == ACL_SUCCESS;
        LaunchKernel(call, workspace, acl::Session::Get(), on);
        if (was_sound && on.error != ACL_SUCCESS) HintAtWorkspace(call);
      });
    }
    if (!call.repeatable) Handles<aclOpExecutor>::Remove(executor);
  });
}

}  // namespace ascsim::op

using namespace ascsim::op;

uint64_t& ascsim::TilingKey() {
  static uint64_t key = 0;
  return key;
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return CallAloud(__func__, [&](ascsim::acl::Session&) {
    Handles<aclOpExecutor>::Get(executor, "executor").repeatable = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return CallAloud(__func__, [&](ascsim::acl::Session&) {
    Handles<aclOpExecutor>::Remove(&Handles<aclOpExecutor>::Get(executor, "executor"));
  });
}

aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                  void* addr) {
  return SetAddress(__func__, executor, false, index, tensor, addr);
}

aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor,
                                   void* addr) {
  return SetAddress(__func__, executor, true, index, tensor, addr);
}
