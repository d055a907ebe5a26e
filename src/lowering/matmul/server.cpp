#include "lowering/matmul/server.h"

#include <cstring>

#include "ascsim/abi/system.h"
#include "engine/on_core.h"
#include "exec/cube/details.h"
#include "lowering/flag_ids.h"
#include "machine/schedule/shared_state.h"

namespace ascsim::matmul {
namespace {

// A copy that a vector core makes into L1.
struct Relayed {
  Op op;
  Operand operands[2];
  NzCopy detail;
};

struct Request {
  enum class Kind : uint8_t { kJob, kCopy, kLeave };
  Kind kind;
  Job job;  // Other kinds use only its site.
  Relayed copy;
};

// Each vector core has a ring of requests, and then a mirror of its UB.
constexpr uint64_t kRequestBytes = 2048;
constexpr uint32_t kRingRequests = 32;
static_assert(sizeof(Request) <= kRequestBytes);
constexpr int kMostClients = 2;

uint64_t AreaBytes(const Core& core) {
  return kRingRequests * kRequestBytes + core.memories.Bytes(Memory::kUb);
}

// `client` is a vector core's GetBlockIdx.
Address AreaOf(const Core& core, uint64_t client) {
  return core.buffers.system_workspace +
         client % core.launch().placement.Cores(CoreKind::kVector) * AreaBytes(core);
}

void* SlotOf(const Core& core, uint64_t client, uint32_t request) {
  return Pointer(AreaOf(core, client) + request % kRingRequests * kRequestBytes);
}

Channel RequestChannel(uint64_t client, uint32_t request) {
  return ChannelOf(0, Topic::kRequest, client, request);
}
Channel ReplyChannel(uint64_t client, uint32_t request) {
  return ChannelOf(0, Topic::kReply, client, request);
}
// Both sides count a client's requests with this.
uint32_t NextNumber(uint64_t client) { return NextRound(RequestChannel(client, 0)); }

uint32_t CoresPerBlock(CoreKind kind) {
  return OnCore([&](Engine& engine) { return engine.launch().placement.PerBlock(kind); });
}

uint32_t Post(const Request& request) {
  const Site site = request.job.site;
  const auto client = static_cast<uint64_t>(core_state.block_index);
  const uint32_t number = NextNumber(client);
  if (number >= kRingRequests) AwaitReply(number - kRingRequests, site);
  OnCore([&](Engine& engine) {
    engine.Step(site);
    engine.runner.InOrder([&] {
      std::memcpy(SlotOf(engine, client, number), &request, sizeof(request));
      SignalInOrder(engine, RequestChannel(client, number), Pipe::kMte3, site);
    });
  });
  return number;
}

View CopyToMirror(const View& tensor, uint64_t bytes, Site site) {
  const View mirror = MirrorOf(tensor);
  Instruction copy = BeginCopy(Op::kDataCopy, mirror, tensor, site);
  copy.AddBursts(mirror, DType::kUint8, Use::kWrite, 1, bytes, 0, 1);
  copy.AddBursts(tensor, DType::kUint8, Use::kRead, 1, bytes, 0, kBlockBytes);
  Issue(copy);
  return mirror;
}

// Each vector core numbers L1 from 0, so an address there is sent as an offset.
View AsOffset(View view) {
  if (view.memory != Memory::kL1) return view;
  const Address base = Core::Current()->memories.Begin(Memory::kL1);
  return {view.address - base, view.begin - base, view.end - base, 0, Memory::kL1, false, false};
}

void Relay(const Instruction& copy) {
  if (copy.op != Op::kDataCopy && copy.op != Op::kDataCopyToNz) return;
  Request request{Request::Kind::kCopy, {}, {copy.op, {copy.operands[0], copy.operands[1]}, {}}};
  request.job.site = copy.site;
  if (copy.op == Op::kDataCopyToNz) request.copy.detail = *static_cast<const NzCopy*>(copy.detail);
  Operand& source = request.copy.operands[1];
  const bool from_ub = source.view.memory == Memory::kUb;
  if (from_ub) source.view = CopyToMirror(source.view, ExtentOf(copy.lanes, source), copy.site);
  request.copy.operands[0].view = AsOffset(copy.operands[0].view);
  const uint32_t number = Post(request);
  if (from_ub) AwaitReply(number, copy.site);  // The mirror is free again only then.
}

class Server final : public Condition {
 public:
  Server(Object* const* objects, Site site)
      : core_(*Core::Current()),
        objects_(objects),
        site_(site),
        count_(CoresPerBlock(CoreKind::kVector)) {
    for (uint32_t i = 0; i < count_; ++i) {
      const uint64_t client = core_state.block_index * count_ + i;
      clients_[i] = {client, NextNumber(client), false};
    }
  }

  void Run() {
    while (
        std::any_of(clients_, clients_ + count_, [](const Client& each) { return !each.left; })) {
      OnCore([&](Engine& engine) {
        engine.Step(site_);
        engine.runner.WaitUntil(*this);
      });
      turn_ = Choose();
      const bool paired = IsPaired(Head(turn_));
      const auto takes_part = [&](int i) {
        return i == turn_ || (paired && !clients_[i].left && IsPaired(Head(i)));
      };
      bool parties[kMostClients] = {};
      for (int i = 0; i < static_cast<int>(count_); ++i) {
        parties[i] = takes_part(i);
        if (parties[i])
          Await(RequestChannel(clients_[i].index, clients_[i].next), 1, Call(), site_);
      }
      if (paired && parties[0]) turn_ = 0;
      Request request = Head(turn_);
      Serve(request);
      for (uint32_t i = 0; i < count_; ++i) {
        Client& client = clients_[i];
        if (!parties[i]) continue;
        Signal(ReplyChannel(client.index, client.next), Pipe::kAll, request.job.site);
        if (!client.left) client.next = NextNumber(client.index);
      }
    }
  }

  bool Holds() const override { return Choose() >= 0; }
  const char* Call() const override { return "REGIST_MATMUL_OBJ"; }
  std::string Describe() const override {
    return holder_ >= 0 ? "keeps a tile for a vector core that has not called GetTensorC or End"
                        : "waits for Matmul calls from its vector cores";
  }

 private:
  struct Client {
    uint64_t index;
    uint32_t next;
    bool left;
  };

  // If both A and B are shared, the vector cores ask together, and the work is done once.
  static bool IsPaired(const Request& request) {
    const Traits& traits = request.job.object.traits;
    return request.kind == Request::Kind::kJob && traits.a.shared && traits.b.shared;
  }

  bool HasAsked(int client) const {
    const Client& it = clients_[client];
    return !it.left && core_.shared().signals.count(RequestChannel(it.index, it.next)) != 0;
  }
  Request Head(int client) const {
    Request request;
    std::memcpy(&request, SlotOf(core_, clients_[client].index, clients_[client].next),
                sizeof(request));
    return request;
  }

  // The clients take turns, except while L0C holds a tile for one of them. -1 if none can be
  // served.
  int Choose() const {
    const auto count = static_cast<int>(count_);
    for (int i = 1; i <= count; ++i) {
      const int client = (turn_ + i) % count;
      const int other = (client + 1) % count;
      if (!HasAsked(client) || (holder_ >= 0 && holder_ != client)) continue;
      if (!IsPaired(Head(client)) || clients_[other].left ||
          (HasAsked(other) && IsPaired(Head(other))))
        return client;
    }
    return -1;
  }

  // The clients' buffers in L1 alternate.
  View InOwnL1(const View& sent) {
    if (sent.memory != Memory::kL1) return sent;
    const uint64_t bytes = sent.end - sent.begin;
    l1_taken_ = std::max<uint64_t>(l1_taken_, sent.end * count_);
    return LocalView(sent.begin * count_ + turn_ * bytes, bytes, site_, Memory::kL1)
        .Advanced(sent.address - sent.begin);
  }

  void Serve(Request& request) {
    Job& job = request.job;
    if (request.kind == Request::Kind::kCopy) {
      Instruction copy(request.copy.op, Pipe::kMte2, job.site);
      copy.detail = &request.copy.detail;
      for (Operand& operand : request.copy.operands) {
        operand.view = InOwnL1(operand.view);
        copy.operands[copy.operand_count++] = operand;
      }
      return Issue(copy);
    }
    holder_ = job.computes && !job.stores ? turn_ : -1;
    clients_[turn_].left = request.kind == Request::Kind::kLeave;
    if (request.kind == Request::Kind::kLeave) return;
    // The callbacks must be those that were compiled for this side.
    if (const Object* own = objects_[job.object.index]) job.object.traits = own->traits;
    for (View* view : {&job.a.view, &job.b.view, &job.c.view}) *view = InOwnL1(*view);
    matmul::Run(job, l1_taken_);
  }

  const Core& core_;
  Object* const* objects_;
  Site site_;
  uint32_t count_;
  Client clients_[kMostClients] = {};
  int turn_ = -1;
  int holder_ = -1;
  uint64_t l1_taken_ = 0;
};

void RequireWorkspace(Address workspace, Site site) {
  if (SystemWorkspace() == 0) SystemWorkspace() = workspace;
  const View view = GlobalView(SystemWorkspace());
  const uint64_t bytes = Core::Current()->launch().chip.architecture->system_workspace_bytes;
  if (view.Holds(view.address, bytes)) return;
  Fail(view.address == 0 ? "Matmul needs the system workspace, but GetSysWorkSpacePtr() is null"
                         : "Matmul's system workspace is smaller than GetLibApiWorkSpaceSize()",
       "pass at least that many bytes, 16 MiB, in an argument marked __kfc_workspace__, or call "
       "SetSysWorkspace",
       site);
}

}  // namespace

bool HasServer() {
  return OnCore([](Engine& engine) { return engine.cube.relay != nullptr; });
}

uint32_t Send(const Job& job) {
  Request request{Request::Kind::kJob, job, {}};
  for (View* view : {&request.job.a.view, &request.job.b.view, &request.job.c.view})
    *view = AsOffset(*view);
  CountStep(job);
  return Post(request);
}

void AwaitReply(uint32_t request, Site site) {
  Await(ReplyChannel(core_state.block_index, request), 1, "Matmul", site);
}

View MirrorOf(const View& tensor) {
  const Core& core = *Core::Current();
  const uint64_t offset =
      (tensor.address - core.memories.Begin(Memory::kUb)) % core.memories.Bytes(Memory::kUb);
  return GlobalView(AreaOf(core, core_state.block_index) + kRingRequests * kRequestBytes + offset);
}

View ShareInput(const Object& object, const View& tensor, uint64_t bytes, Site site) {
  if (tensor.memory != Memory::kUb || !object.traits.served || !HasServer()) return tensor;
  return CopyToMirror(tensor, RoundUp(bytes, kBlockBytes), site);
}

void RunWithBothMasters(const Job& job) {
  const auto block = static_cast<uint64_t>(core_state.block_index / core_state.sub_block_count);
  const uint32_t round = NextNumber(block);
  if (core_state.kind == CoreKind::kVector) {
    Signal(RequestChannel(block, round), Pipe::kMte3, job.site);
    Await(ReplyChannel(block, round), 1, "Matmul", job.site);
    return;
  }
  Await(RequestChannel(block, round), CoresPerBlock(CoreKind::kVector), "Matmul", job.site);
  Run(job);
  Signal(ReplyChannel(block, round), Pipe::kAll, job.site);
}

bool Register(Object* const* objects, int count, Address workspace, Site site) {
  for (int i = 0; i < count; ++i) objects[i]->index = i;
  const Traits& traits = objects[0]->traits;
  const bool on_cube = core_state.kind == CoreKind::kCube;
  if (CoresPerBlock(CoreKind::kCube) == 0) {
    Fail("Matmul needs cube cores, and this kernel has none",
         "declare it __mix__(1, 2), or __cube__ with ASCENDC_CUBE_ONLY defined", site);
  }
  if (traits.config.enableMixDualMaster) return false;
  if (!traits.served) return !on_cube;
  if (CoresPerBlock(CoreKind::kVector) == 0) {
    Fail("Matmul waits for calls from vector cores, and this kernel has none",
         "define ASCENDC_CUBE_ONLY before including lib/matmul_intf.h", site);
  }
  RequireWorkspace(workspace, site);
  UseFlagIds(FlagUser::kMatmul, 0, 2 * count - 1, site);
  ++ScalarWorkOf(*objects[0]).server_starts;
  if (on_cube) {
    Server(objects, site).Run();
  } else {
    Core::Current()->cube.relay = Relay;
  }
  return on_cube;
}

// It waits, because the next block on this core reuses the ring.
void Leave(Site site) {
  if (!HasServer()) return;
  Request request{Request::Kind::kLeave, {}, {}};
  request.job.site = site;
  AwaitReply(Post(request), site);
  Core::Current()->cube.relay = nullptr;
}

}  // namespace ascsim::matmul
