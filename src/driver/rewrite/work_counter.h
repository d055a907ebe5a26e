// Makes device code count its own scalar work, for the time model. See ascsim/abi/scalar_work.h.
//
// A block of statements counts the operators in its tokens. The host compiler's basic blocks would
// differ from one compiler to the next, and would mostly be those of ascsim's inline code.
#pragma once

#include <map>
#include <set>
#include <string>

#include "driver/rewrite/declarations.h"

namespace ascsim {

class WorkCounter {
 public:
  // `watched` is for the side that is compiled with hooks.
  WorkCounter(Source& source, bool watched) : source_(source), watched_(watched) {}

  void CountInside(const Function& function);
  // Inserts the counts that open the functions' bodies. A kernel must be wrapped by then.
  void CountEntries();

 private:
  // Each of these gives the token after its statement, and adds to `operations` what runs whenever
  // the statement is reached.
  size_t Statement(size_t at, size_t limit, uint32_t& operations);
  size_t Choice(size_t at, size_t limit, uint32_t& operations);
  size_t SimpleStatement(size_t at, size_t limit, uint32_t& operations);
  // The statement after `head`, which counts for itself. A loop's has the operations of a `turn`.
  size_t Body(size_t head, size_t limit, uint32_t turn = 0);

  uint32_t Block(size_t open);
  uint32_t Expression(size_t first, size_t end);
  std::string Call(uint32_t operations, bool turns) const;

  Source& source_;
  bool watched_;
  std::set<size_t> counted_;  // The opening braces of functions and lambdas.
  std::map<size_t, uint32_t> entries_;
};

}  // namespace ascsim
