// Deletes each flag, wait, barrier, flush and free from correct kernels in turn. A mutant must be
// reported, unless its line says why it is harmless; then it must be silent, and right.
#include <map>

#include "support/simulator.h"

namespace ascsim::test {
namespace {

using namespace AscendC;
using Tensor = GlobalTensor<float>;

// What to delete: a line, or every statement of a group, such as both halves of a flag.
std::string deleted;
std::map<std::string, bool> candidates;  // Whether each is harmless.

bool Keeps(int line, const std::string& group, const char* why_harmless) {
  candidates.emplace("line " + std::to_string(line), why_harmless != nullptr);
  if (!group.empty()) candidates.emplace(group, false);
  return deleted != "line " + std::to_string(line) && (group.empty() || deleted != group);
}

#define NEEDED(statement) (Keeps(__LINE__, "", nullptr) ? void(statement) : void())
#define HARMLESS(why, statement) (Keeps(__LINE__, "", why) ? void(statement) : void())
#define SET(event, id) (Keeps(__LINE__, #event, nullptr) ? SetFlag<HardEvent::event>(id) : void())
#define WAIT(event, id) (Keeps(__LINE__, #event, nullptr) ? WaitFlag<HardEvent::event>(id) : void())

constexpr int32_t kTile = 64;
constexpr int32_t kTiles = 4;

// Every kernel computes y = 2 x.
void WithQueues(const Tensor& x, const Tensor& y, const Tensor& /*work*/) {
  TPipe pipe;
  TQue<TPosition::VECIN, 1> in_queue;
  TQue<TPosition::VECOUT, 1> out_queue;
  pipe.InitBuffer(in_queue, 2, kTile * sizeof(float));
  pipe.InitBuffer(out_queue, 2, kTile * sizeof(float));
  for (int tile = 0; tile < kTiles; ++tile) {
    auto in = in_queue.AllocTensor<float>();
    DataCopy(in, x[tile * kTile], kTile);
    NEEDED(in_queue.EnQue(in));
    NEEDED(in_queue.DeQue<float>());
    auto out = out_queue.AllocTensor<float>();
    Muls(out, in, 0.5F, kTile);
    HARMLESS("the compiler orders V after V", PipeBarrier<PIPE_V>());
    Muls(out, out, 4.0F, kTile);
    NEEDED(in_queue.FreeTensor(in));
    NEEDED(out_queue.EnQue(out));
    NEEDED(out_queue.DeQue<float>());
    DataCopy(y[tile * kTile], out, kTile);
    NEEDED(out_queue.FreeTensor(out));
  }
}

void WithFlags(const Tensor& x, const Tensor& y, const Tensor& /*work*/) {
  for (int id = 0; id < 2; ++id) {
    SET(V_MTE2, id);
    SET(MTE3_V, id);
  }
  for (int tile = 0; tile < kTiles; ++tile) {
    const int id = tile % 2;
    const auto in = Ub<float>(id * 1024, kTile);
    const auto out = Ub<float>(id * 1024 + 512, kTile);
    WAIT(V_MTE2, id);
    DataCopy(in, x[tile * kTile], kTile);
    SET(MTE2_V, id);
    WAIT(MTE2_V, id);
    WAIT(MTE3_V, id);
    Add(out, in, in, kTile);
    SET(V_MTE2, id);
    SET(V_MTE3, id);
    WAIT(V_MTE3, id);
    DataCopy(y[tile * kTile], out, kTile);
    SET(MTE3_V, id);
  }
  for (int id = 0; id < 2; ++id) {
    WAIT(V_MTE2, id);
    WAIT(MTE3_V, id);
  }
  HARMLESS("nothing follows it", PipeBarrier<PIPE_ALL>());
}

void WithoutAutoSync(const Tensor& x, const Tensor& y, const Tensor& /*work*/) {
  constexpr int32_t kAll = kTile * kTiles;
  const auto data = Ub<float>(0, kAll);
  const auto factors = Ub<float>(2048, kAll);
  DataCopy(data, y, kAll);
  NEEDED(PipeBarrier<PIPE_MTE2>());
  DataCopy(data, x, kAll);
  Duplicate(factors, 1.0F, kAll);
  SET(V_S, 0);
  WAIT(V_S, 0);
  factors.SetValue(3, factors.GetValue(4));
  SET(S_V, 0);
  WAIT(S_V, 0);
  Adds(factors, factors, 1.0F, kAll);
  NEEDED(PipeBarrier<PIPE_V>());
  SET(MTE2_V, 0);
  WAIT(MTE2_V, 0);
  Mul(data, data, factors, kAll);
  NEEDED(PipeBarrier<PIPE_ALL>());
  DataCopy(y, factors, kAll);
  NEEDED(PipeBarrier<PIPE_MTE3>());
  DataCopy(y, data, kAll);
}

void WithABarrier(const Tensor& x, const Tensor& y, const Tensor& work) {
  const int64_t next = (GetBlockIdx() + 1) % kTiles;
  const auto tile = Ub<float>(0, kTile);
  DataCopy(tile, x[GetBlockIdx() * kTile], kTile);
  SET(MTE2_MTE3, 0);
  WAIT(MTE2_MTE3, 0);
  DataCopy(work[GetBlockIdx() * kTile], tile, kTile);
  HARMLESS("SyncAll drains the pipes itself", PipeBarrier<PIPE_ALL>());
  NEEDED(SyncAll());
  DataCopy(tile, work[next * kTile], kTile);
  SET(MTE2_V, 0);
  WAIT(MTE2_V, 0);
  Muls(tile, tile, 2.0F, kTile);
  NEEDED(PipeBarrier<PIPE_ALL>());
  DataCopy(y[next * kTile], tile, kTile);
}

void WithAFlagInGm(const Tensor& x, const Tensor& y, const Tensor& work) {
  const auto flush = [](const Tensor& line) {
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(line);
  };
  Tensor own = work[GetBlockIdx() * kTile];
  const Tensor next = work[(GetBlockIdx() + 1) % kTiles * kTile];
  const auto tile = Ub<float>(0, kTile);
  DataCopy(tile, x[GetBlockIdx() * kTile], kTile);
  NEEDED(PipeBarrier<PIPE_ALL>());
  DataCopy(y[GetBlockIdx() * kTile], tile, kTile);
  SET(MTE3_S, 0);
  WAIT(MTE3_S, 0);
  own.SetValue(0, 1);
  NEEDED(flush(own));
  for (int tries = 0; tries < 2000 && Keeps(__LINE__, "", nullptr) && next.GetValue(0) == 0;
       ++tries) {
    NEEDED(flush(next));
  }
  const Tensor theirs = y[(GetBlockIdx() + 1) % kTiles * kTile];
  DataCopy(tile, theirs, kTile);
  NEEDED(PipeBarrier<PIPE_ALL>());
  Muls(tile, tile, 2.0F, kTile);
  NEEDED(PipeBarrier<PIPE_ALL>());
  DataCopy(theirs, tile, kTile);
}

struct Subject {
  const char* name;
  void (*kernel)(const Tensor&, const Tensor&, const Tensor&);
  uint32_t blocks;
  bool auto_sync;
  size_t mutants;
};

void ExpectOutcome(const Subject& subject, bool harmless) {
  SCOPED_TRACE(std::string(subject.name) + " without " + deleted);
  Simulator simulator({false, 1, "Ascend910B1", subject.auto_sync});
  const Array<float> x(Ramp<float>(kTile * kTiles));
  const Array<float> y(std::vector<float>(kTile * kTiles, -1));
  const Array<float> work(std::vector<float>(kTile * kTiles, 0));
  simulator.Run(subject.blocks, [&] { subject.kernel(x.Tensor(), y.Tensor(), work.Tensor()); });
  EXPECT_EQ(simulator.TakeRules().empty(), harmless);
  if (!harmless) return;
  std::vector<float> expected = Ramp<float>(kTile * kTiles);
  for (float& value : expected) value *= 2;
  EXPECT_EQ(y.Download(), expected);
}

TEST(Mutation, EveryMutantIsReportedOrHarmless) {
  for (const Subject& subject :
       {Subject{"queues", WithQueues, 1, true, 7}, Subject{"flags", WithFlags, 1, true, 17},
        Subject{"no auto-sync", WithoutAutoSync, 1, false, 13},
        Subject{"barrier", WithABarrier, kTiles, true, 9},
        Subject{"flag in GM", WithAFlagInGm, kTiles, true, 9}}) {
    deleted.clear();
    candidates.clear();
    ExpectOutcome(subject, true);
    EXPECT_EQ(candidates.size(), subject.mutants) << subject.name;
    for (const auto& [mutant, harmless] : candidates) {
      deleted = mutant;
      ExpectOutcome(subject, harmless);
    }
  }
}

}  // namespace
}  // namespace ascsim::test
