// A piece of Matmul's work for a cube core. It holds all that the core needs, so that it can be
// sent there from a vector core.
#pragma once

#include "ascsim/abi/matmul.h"
#include "ascsim/abi/scalar_work.h"
#include "machine/cube_state.h"

namespace ascsim::matmul {

// A matrix as it is stored, whether or not it is transposed.
struct Stored {
  View view;
  bool nz;
  uint64_t pitch;  // Elements in a row, or for NZ rows in a strip.
};

// A step is one tile of C, or with partial output one base tile's worth of its sums.
struct Step {
  int32_t row;  // These count base tiles.
  int32_t column;
  int32_t first_k;
  int32_t end_k;
};

class Steps {
 public:
  explicit Steps(const Object& object);
  int32_t count() const { return rows_ * columns_ * parts_; }
  Step operator[](int32_t index) const;
  // False for a tile outside the object's triangle.
  bool IsComputed(const Step& step) const;

 private:
  int32_t rows_;
  int32_t columns_;
  int32_t depth_;
  int32_t parts_;
  bool rows_first_;
  Triangle triangle_;
};

struct Job {
  Object object;
  Stored a;
  Stored b;
  int32_t first_step;
  int32_t end_step;
  bool computes;
  bool accumulates;
  View sums;  // The user's own part of L0C, if it has a buffer.
  bool stores;
  Stored c;  // With a pitch of 0, tiles are packed and follow each other.
  uint8_t atomic;
  Site site;
};

// The elements in a row of C, or rows in a strip, that `columns` by `rows` take when packed.
uint64_t PackedPitch(const Object& object, uint64_t rows, uint64_t columns);
uint64_t PackedBytes(const Object& object, uint64_t rows, uint64_t columns);

inline uint64_t BytesOf(DType type, uint64_t elements) { return elements * BitsOf(type) / 8; }
inline bool HasBuffer(const View& view) { return view.address != 0; }

// Issues the job's instructions on this cube core, above the first `l1_taken` bytes of L1.
void Run(const Job& job, uint64_t l1_taken = 0);

// Where to tell the time model what the vendor's Matmul would do on the scalar unit.
MatmulWork& ScalarWorkOf(const Object& object);
void CountStep(const Job& job);

// A flag and its wait: `route.to` goes on once `route.from` has finished its work so far.
void Order(Route route, Site site);
// Ends the core. The strings are plain, since nothing on the stack may own memory by then.
[[noreturn]] void Fail(const char* message, const char* fix, Site site);

}  // namespace ascsim::matmul
