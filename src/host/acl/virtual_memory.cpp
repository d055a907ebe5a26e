// Device memory whose addresses and pages are obtained apart. Physical memory is a file in the
// host's memory, so it keeps its contents from one mapping to the next, as on the device.
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "host/acl/host_memory.h"
#include "host/acl/session.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

constexpr size_t kGranule = size_t{2} << 20;

struct Physical {
  int file;
  size_t bytes;
};

struct Reservation {
  Mapping guarded;
  size_t bytes;
  std::map<Address, size_t> mapped{};
  std::vector<Address> runs{};  // Where each stretch of adjoining mappings begins.
};

Handles<Physical>& Physicals() {
  static auto& physicals = *new Handles<Physical>;
  return physicals;
}

std::map<Address, Reservation>& Reservations() {
  static auto& reservations = *new std::map<Address, Reservation>;
  return reservations;
}

[[noreturn]] void Refuse(const char* message) { throw Error{ACL_ERROR_RT_PARAM_INVALID, message}; }

Physical& RequirePhysical(aclrtDrvMemHandle handle) {
  Physical* physical = Physicals().Find(handle);
  if (physical == nullptr)
    Refuse("the handle did not come from aclrtMallocPhysical, or has been freed");
  return *physical;
}

Reservation& ReservationOf(Address first, size_t bytes) {
  auto found = Reservations().upper_bound(first);
  if (found != Reservations().begin()) {
    auto& [begin, reservation] = *--found;
    if (first - begin < reservation.bytes && bytes <= reservation.bytes - (first - begin))
      return reservation;
  }
  Refuse("the range is not within one from aclrtReserveMemAddress");
}

// A kernel may run from one mapping into the next, so adjoining ones are one allocation.
void RenewAllocations(Reservation& reservation) {
  Device& device = Device::Get();
  for (const Address begin : std::exchange(reservation.runs, {}))
    device.Free(*device.memory().Find(begin), kNoSite, kAllStreams);
  for (auto next = reservation.mapped.begin(); next != reservation.mapped.end();) {
    const Address begin = next->first;
    Address end = begin;
    for (; next != reservation.mapped.end() && next->first == end; ++next) end += next->second;
    if (device.Adopt(begin, end - begin)) reservation.runs.push_back(begin);
  }
}

void RequireDeviceMemory(const aclrtPhysicalMemProp* prop) {
  if (Required(prop, "prop").location.type != ACL_MEM_LOCATION_TYPE_DEVICE)
    throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "ascsim has physical memory only on the device"};
  if (prop->location.id != 0) throw Error{ACL_ERROR_RT_INVALID_DEVICEID, "the only device is 0"};
}

}  // namespace

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions /*option*/,
                                          size_t* granularity) {
  return Call(__func__, [&](Session&) {
    RequireDeviceMemory(prop);
    Required(granularity, "granularity") = kGranule;
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  return Call(__func__, [&](Session& session) {
    aclrtDrvMemHandle& result = Required(handle, "handle");
    RequireContext(session);
    RequireDeviceMemory(prop);
    if (size == 0 || flags != 0) Refuse("the size is 0, or the flags are not");
    if (size > Device::Get().chip().gm_bytes) throw std::bad_alloc();
    const int file = memfd_create("ascsim", MFD_CLOEXEC);
    if (file < 0) throw std::bad_alloc();
    if (ftruncate(file, static_cast<off_t>(size)) != 0) {
      close(file);
      throw std::bad_alloc();
    }
    result = &Physicals().Add({file, size});
  });
}

// The pages stay for as long as they are mapped.
aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Call(__func__, [&](Session&) {
    const Physical& physical = RequirePhysical(handle);
    close(physical.file);
    Physicals().Remove(physical);
  });
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* expectPtr,
                                uint64_t /*flags*/) {
  return Call(__func__, [&](Session& session) {
    void*& result = Required(virPtr, "virPtr");
    RequireContext(session);
    if (size == 0 || alignment != 0) Refuse("the size is 0, or the alignment is not");
    if (expectPtr != nullptr)
      throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "ascsim chooses the address; pass null as expectPtr"};
    if (size >= kImpossibleBytes) throw std::bad_alloc();
    Mapping guarded = Mapping::GuardOnly(RoundUp(size, kGranule) + kGranule);
    const Address begin = RoundUp(guarded.begin(), kGranule);
    Reservations().emplace(begin, Reservation{std::move(guarded), size});
    result = Pointer(begin);
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return Call(__func__, [&](Session&) {
    const auto found = Reservations().find(AddressOf(virPtr));
    if (found == Reservations().end())
      Refuse("the pointer did not come from aclrtReserveMemAddress");
    if (!found->second.mapped.empty())
      Refuse("some of the range is still mapped; call aclrtUnmapMem");
    Reservations().erase(found);
  });
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  return Call(__func__, [&](Session&) {
    const Physical& physical = RequirePhysical(handle);
    const Address first = AddressOf(virPtr);
    if (offset != 0 || flags != 0) Refuse("the offset and the flags must be 0");
    if (size != physical.bytes) Refuse("the size differs from the physical memory's");
    if (first % kGranule != 0 || size % kGranule != 0)
      Refuse("the address and the size must be multiples of 2 MiB");
    Reservation& reservation = ReservationOf(first, size);
    for (const auto& [begin, bytes] : reservation.mapped) {
      if (begin < first + size && first < begin + bytes)
        Refuse("some of the range is mapped already");
    }
    if (mmap(virPtr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, physical.file, 0) ==
        MAP_FAILED)
      throw std::bad_alloc();
    reservation.mapped[first] = size;
    RenewAllocations(reservation);
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return Call(__func__, [&](Session&) {
    Reservation& reservation = ReservationOf(AddressOf(virPtr), 1);
    const auto mapped = reservation.mapped.extract(AddressOf(virPtr));
    if (mapped.empty()) Refuse("no mapping starts at this address");
    RenewAllocations(reservation);
    if (mmap(virPtr, mapped.mapped(), PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED)
      throw std::bad_alloc();
  });
}
