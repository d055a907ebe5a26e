#include "machine/memory/mapping.h"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

namespace ascsim {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;

}  // namespace

size_t PageBytes() {
  static const auto bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

bool IsMapped(Address address) {
  unsigned char resident = 0;
  return mincore(Pointer(address / PageBytes() * PageBytes()), 1, &resident) == 0;
}

void Mapping::Reserve(size_t bytes, Address wanted_address) {
  void* outer = mmap(Pointer(wanted_address), bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (outer == MAP_FAILED) throw std::bad_alloc();
  outer_begin_ = begin_ = end_ = AddressOf(outer);
  outer_bytes_ = bytes;
}

Mapping::Mapping(size_t bytes, Address wanted_address) : Mapping() {
  const bool huge = bytes >= kHugePageBytes;
  const size_t inner_bytes = RoundUp(bytes, PageBytes());
  Reserve(inner_bytes + 2 * kGuardBytes + (huge ? kHugePageBytes : 0),
          wanted_address == 0 ? 0 : wanted_address - kGuardBytes);
  begin_ = RoundUp(outer_begin_ + kGuardBytes, huge ? kHugePageBytes : 1);
  end_ = begin_ + inner_bytes;
  if (mprotect(Pointer(begin_), inner_bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  if (huge) madvise(Pointer(begin_), inner_bytes, MADV_HUGEPAGE);
}

Mapping Mapping::GuardOnly(size_t bytes) {
  Mapping mapping;
  mapping.Reserve(bytes, 0);
  return mapping;
}

Mapping Mapping::Borrowed(Address begin, size_t bytes) {
  Mapping mapping;
  mapping.outer_begin_ = mapping.begin_ = begin;
  mapping.outer_bytes_ = bytes;
  mapping.end_ = begin + bytes;
  mapping.borrowed_ = true;
  return mapping;
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(outer_begin_, other.outer_begin_);
  std::swap(outer_bytes_, other.outer_bytes_);
  std::swap(begin_, other.begin_);
  std::swap(end_, other.end_);
  std::swap(borrowed_, other.borrowed_);
  return *this;
}

Mapping::~Mapping() {
  if (outer_bytes_ != 0 && !borrowed_) munmap(Pointer(outer_begin_), outer_bytes_);
}

void Mapping::Retire() {
  if (borrowed_) return;
  // Should this fail, the pages merely stay readable.
  static_cast<void>(mmap(Pointer(begin_), end_ - begin_, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
}

}  // namespace ascsim
