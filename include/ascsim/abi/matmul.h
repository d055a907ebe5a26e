// The runtime's entry points for Matmul. An object is plain data, which its setters change inline.
#pragma once

#include <cstdint>

#include "ascsim/abi/cube.h"
#include "ascsim/abi/library_tilings.h"
#include "ascsim/api/matmul/config.h"

namespace ascsim::matmul {

// What a MatmulType declares.
struct OperandType {
  Memory memory;
  CubeFormat format;
  DType type;
  bool may_transpose;
  LayoutMode layout;
  bool shared;
};

// The tiles of C that are computed.
enum class Triangle : uint8_t { kBoth, kUpper, kLower };

// The user's own copy of one base tile into L1. Positions count tiles, and sizes elements.
using TileCopier = void (*)(const View& l1, Address matrix, const int32_t (&place_and_size)[4],
                            const uint64_t (&user_data)[2]);

// What an object's template arguments declare.
struct Traits {
  OperandType a;
  OperandType b;
  OperandType c;
  OperandType bias;
  MatmulConfig config;
  Triangle triangle;
  bool sparse;
  bool served;  // On a vector core, its calls go to the cube core.
  TileCopier copy_a;
  TileCopier copy_b;
};

struct Input {
  View view;
  bool transposed;
};

struct Object {
  Traits traits;
  TCubeTiling tiling{};  // SetOrgShape and SetTail change it.
  int32_t c_pitch = 0;   // 0 for N.
  int32_t index = 0;     // Among those that were registered together.
  Input a{};
  Input b{};
  View bias{};
  View scales{};
  View indices{};
  View workspace{};
  uint64_t scale = 0;
  uint64_t user_data[2] = {};
  bool hf32 = false;
  bool hf32_ties_away = false;
  int32_t batches[2] = {1, 1};
  // The progress of Iterate, in steps.
  int32_t computed = 0;
  int32_t fetched = 0;
  bool buffered = false;  // All steps were sent at once, and their results go to `workspace`.
  uint32_t first_request = 0;
  uint32_t requests_to_await = 0;  // One past the latest that was not waited for, or 0.
};

struct Output {
  View view;
  uint8_t atomic;
  bool sequential;
  bool waits;
};

struct Batch {
  uint32_t loops;
  uint32_t a;
  uint32_t b;
  uint32_t a_stride;  // 0 for that of the layout.
  uint32_t b_stride;
};

ASCSIM_EXPORT void Init(Object& object, const TCubeTiling& tiling, Site site);
// `bytes` matter only for a tensor in UB, which is copied to the system workspace.
ASCSIM_EXPORT View ShareInput(const Object& object, const View& tensor, uint64_t bytes, Site site);
// `sums` is the user's own tensor in L0C, or null.
ASCSIM_EXPORT bool Iterate(Object& object, bool accumulate, bool waits, const View* sums,
                           Site site);
// Without a view in `output`, gives the tile's place in the object's workspace.
ASCSIM_EXPORT View GetTile(Object& object, const Output& output, Site site);
ASCSIM_EXPORT void IterateAll(Object& object, const Output& output, bool idle, Site site);
ASCSIM_EXPORT void IterateBatch(Object& object, const Batch& batch, const Output& output,
                                Site site);
// The next result of IterateNBatch, which is also copied to `local` if that has a buffer.
ASCSIM_EXPORT View GetBatch(Object& object, uint32_t matrices, const View& local, Site site);
ASCSIM_EXPORT void AwaitResults(Object& object, Site site);
ASCSIM_EXPORT void AwaitFetchedTile(Site site);
ASCSIM_EXPORT void End(Object& object, Site site);

inline constexpr int kMaxObjects = 4;
// On a cube core, serves the block's vector cores until they have all called Leave. True if the
// caller must then return.
ASCSIM_EXPORT bool Register(Object* const* objects, int count, Address workspace, Site site);
ASCSIM_EXPORT void Leave(Site site);

ASCSIM_GUARD_SIZES(Matmul, OperandType, Traits, Input, Object, Output, Batch);

}  // namespace ascsim::matmul
