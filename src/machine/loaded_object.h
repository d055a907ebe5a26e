#pragma once

#include <vector>

#include "machine/state_hash.h"

namespace ascsim {

// The program or shared library that holds some address.
class LoadedObject {
 public:
  LoadedObject() = default;
  explicit LoadedObject(Address inside);

  // It lasts until the object is unloaded.
  const char* path() const { return *name_ != '\0' ? name_ : "/proc/self/exe"; }
  bool Holds(Address address) const;
  void AddVariablesTo(StateHash& hash) const;

 private:
  struct Segment {
    Address begin;
    Address end;
    bool writable;
  };

  const char* name_ = "";
  std::vector<Segment> segments_;
};

}  // namespace ascsim
