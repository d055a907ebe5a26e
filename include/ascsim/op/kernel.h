// What `ascsim op build` puts ahead of every kernel: the macros that read tiling data.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ascsim/abi/library_tilings.h"

#define __tiling_data_ptr__

#define ASCSIM_READ_TILING(name, source) \
  __builtin_memcpy(static_cast<void*>(&name), source, sizeof(name));

#define copy_data_align64(to, from, bytes) __builtin_memcpy(to, from, bytes)

#define GET_TILING_DATA_WITH_STRUCT(type, name, tiling) \
  type name;                                            \
  ASCSIM_READ_TILING(name, tiling)

// The build defines ASCSIM_DEFAULT_TILING as the struct that the project registers.
#define GET_TILING_DATA(name, tiling) \
  GET_TILING_DATA_WITH_STRUCT(ASCSIM_DEFAULT_TILING, name, tiling)

#define GET_TILING_DATA_MEMBER(type, member, name, tiling) \
  decltype(type::member) name;                             \
  ASCSIM_READ_TILING(name, reinterpret_cast<const uint8_t*>(tiling) + offsetof(type, member))

#define GET_TILING_DATA_PTR_WITH_STRUCT(type, name, tiling) \
  type* name = reinterpret_cast<type*>(tiling);

#define COPY_TILING_WITH_STRUCT(type, source, name)        \
  GET_TILING_DATA_WITH_STRUCT(type, ascsim_##name, source) \
  const type* name = &ascsim_##name;

#define COPY_TILING_WITH_ARRAY(type, count, source, name) \
  type ascsim_##name[count];                              \
  ASCSIM_READ_TILING(ascsim_##name, source)               \
  const type(*name)[count] = &ascsim_##name;
