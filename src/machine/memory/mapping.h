#pragma once

#include <cstddef>
#include <utility>

#include "ascsim/isa/instruction.h"

namespace ascsim {

size_t PageBytes();
// Whether the process has anything mapped at the address.
bool IsMapped(Address address);

// Zeroed pages between two guard zones, which trap any access.
class Mapping {
 public:
  static constexpr size_t kGuardBytes = size_t{256} << 10;

  Mapping() = default;
  // Throws std::bad_alloc. The kernel may or may not grant `wanted_address`.
  explicit Mapping(size_t bytes, Address wanted_address = 0);
  static Mapping GuardOnly(size_t bytes);
  // A part of another mapping, without guard zones. It neither unmaps nor retires its pages.
  static Mapping Borrowed(Address begin, size_t bytes);
  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept;
  ~Mapping();

  Address begin() const { return begin_; }
  Address end() const { return end_; }
  Address outer_begin() const { return outer_begin_; }
  bool borrowed() const { return borrowed_; }
  bool Surrounds(Address address) const { return address - outer_begin_ < outer_bytes_; }
  // Gives the pages back but keeps the addresses, so that late accesses trap.
  void Retire();

 private:
  void Reserve(size_t bytes, Address wanted_address);

  Address outer_begin_ = 0;
  size_t outer_bytes_ = 0;
  Address begin_ = 0;
  Address end_ = 0;
  bool borrowed_ = false;
};

template <typename T = uint8_t>
T* Pointer(Address address) {
  return reinterpret_cast<T*>(address);
}

inline Address AddressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

}  // namespace ascsim
