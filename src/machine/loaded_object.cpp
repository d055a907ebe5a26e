#include "machine/loaded_object.h"

#include <link.h>

#include <algorithm>

namespace ascsim {

LoadedObject::LoadedObject(Address inside) {
  auto take = [&](const dl_phdr_info& object) {
    name_ = object.dlpi_name;
    segments_.clear();
    for (const auto* header = object.dlpi_phdr; header != object.dlpi_phdr + object.dlpi_phnum;
         ++header) {
      const Address begin = object.dlpi_addr + header->p_vaddr;
      if (header->p_type == PT_LOAD)
        segments_.push_back({begin, begin + header->p_memsz, (header->p_flags & PF_W) != 0});
    }
    return Holds(inside) ? 1 : 0;
  };
  const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* closure) {
    return (*static_cast<decltype(take)*>(closure))(*object);
  };
  if (dl_iterate_phdr(visit, &take) == 0) segments_.clear();
}

bool LoadedObject::Holds(Address address) const {
  return std::any_of(segments_.begin(), segments_.end(), [&](const Segment& segment) {
    return address >= segment.begin && address < segment.end;
  });
}

void LoadedObject::AddVariablesTo(StateHash& hash) const {
  for (const Segment& segment : segments_) {
    if (segment.writable) hash.AddBytes(segment.begin, segment.end);
  }
}

}  // namespace ascsim
