// Tiling classes: setters and getters on the host, and a plain struct of the same fields in the
// kernel. Valid C++11.
#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "ascsim/op/registry.h"
#include "securec.h"  // Tiling code uses it without an include.

namespace ascsim {
namespace op {

template <typename T>
constexpr const char* IntegerName(const char* if_signed, const char* if_unsigned) {
  return std::is_signed<T>::value ? if_signed : if_unsigned;
}

template <typename T>
constexpr const char* FieldTypeName() {
  static_assert(std::is_arithmetic<T>::value && sizeof(T) <= 8,
                "a tiling field is an integer or a float; see TILING_DATA_FIELD_DEF_STRUCT");
  return std::is_same<T, bool>::value     ? "bool"
         : std::is_same<T, float>::value  ? "float"
         : std::is_same<T, double>::value ? "double"
         : sizeof(T) == 1                 ? IntegerName<T>("int8_t", "uint8_t")
         : sizeof(T) == 2                 ? IntegerName<T>("int16_t", "uint16_t")
         : sizeof(T) == 4                 ? IntegerName<T>("int32_t", "uint32_t")
                                          : IntegerName<T>("int64_t", "uint64_t");
}

constexpr size_t kTilingAlignment = 8;

// Warns that the vendor's tiling classes have no const `call`. Weak, so that code which only fills
// a tiling object links without the runtime.
__attribute__((weak, visibility("default"))) void ReportConstTiling(const char* call,
                                                                    const char* file, int line);
inline void NoteConstTiling(const char* call, const char* file, int line) {
  if (ReportConstTiling != nullptr) ReportConstTiling(call, file, line);
}
#define ASCSIM_CALLER const char *ascsim_file = __builtin_FILE(), int ascsim_line = __builtin_LINE()

template <typename Class>
const TilingLayout& LayoutOf() {
  static const Class& prototype = *new Class;
  return prototype.TilingFields();
}

// Lays the fields of `object` out as a C compiler would, if `out` is not null. Returns their size.
inline size_t Serialize(const TilingLayout& layout, const char* object, char* out) {
  size_t at = 0;
  for (const TilingField& field : layout.fields) {
    at = (at + field.alignment - 1) / field.alignment * field.alignment;
    if (out != nullptr && field.nested != nullptr) {
      Serialize(*field.nested, object + field.offset, out + at);
    } else if (out != nullptr) {
      std::memcpy(out + at, object + field.offset, field.bytes);
    }
    at += field.bytes;
  }
  return at == 0 ? kTilingAlignment
                 : (at + kTilingAlignment - 1) / kTilingAlignment * kTilingAlignment;
}

}  // namespace op
}  // namespace ascsim

namespace optiling {

class TilingDef {
 public:
  size_t GetDataSize() const { return ascsim::op::Serialize(layout_, nullptr, nullptr); }
  void SaveToBuffer(void* buffer, size_t capacity, ASCSIM_CALLER) const {
    ascsim::op::NoteConstTiling("SaveToBuffer", ascsim_file, ascsim_line);
    const_cast<TilingDef*>(this)->SaveToBuffer(buffer, capacity);
  }
  void SaveToBuffer(void* buffer, size_t capacity) {
    if (buffer == nullptr || capacity < GetDataSize()) {
      throw std::length_error(std::string(layout_.name) + " does not fit SaveToBuffer's buffer");
    }
    std::memset(buffer, 0, GetDataSize());
    ascsim::op::Serialize(layout_, reinterpret_cast<const char*>(this), static_cast<char*>(buffer));
  }
  const ascsim::op::TilingLayout& TilingFields() const { return layout_; }

 protected:
  explicit TilingDef(const char* name) : layout_{name, {}} {}

  template <typename T>
  bool AddTilingField(const char* name, const T* first, size_t count) {
    layout_.fields.push_back({name, ascsim::op::FieldTypeName<T>(), count,
                              sizeof(T) * (count == 0 ? 1 : count), sizeof(T), OffsetOf(first),
                              nullptr});
    return true;
  }
  // One of the high-level library's, which kernels know by its own name.
  template <typename T>
  bool AddTilingStruct(const char* name, const T& member, typename T::KernelStruct* /*tag*/) {
    layout_.fields.push_back({name, T::KernelName(), 0, sizeof(T), ascsim::op::kTilingAlignment,
                              OffsetOf(&member), nullptr});
    return true;
  }
  template <typename T>
  bool AddTilingStruct(const char* name, const T& member, ...) {
    static_assert(std::is_base_of<TilingDef, T>::value,
                  "ascsim: a nested tiling struct needs BEGIN_TILING_DATA_DEF");
    const ascsim::op::TilingLayout& nested = ascsim::op::LayoutOf<T>();
    layout_.fields.push_back({name, nested.name, 0, ascsim::op::Serialize(nested, nullptr, nullptr),
                              ascsim::op::kTilingAlignment, OffsetOf(&member), &nested});
    return true;
  }

 private:
  ptrdiff_t OffsetOf(const void* member) const {
    return static_cast<const char*>(member) - reinterpret_cast<const char*>(this);
  }

  ascsim::op::TilingLayout layout_;
};

// The last member of a tiling class, so that the fields are still there when it ends.
class TilingTie {
 public:
  TilingTie() = default;
  TilingTie(const TilingTie&) = default;
  TilingTie& operator=(const TilingTie&) = default;
  ~TilingTie() {
    std::vector<ascsim::op::TiedTiling>& all = ascsim::op::Registered().tied;
    for (size_t index = all.size(); index-- > 0;) {
      if (all[index].owner != this) continue;
      Save(all[index].object, all[index].buffer);
      all.erase(all.begin() + static_cast<ptrdiff_t>(index));
    }
  }

  void Tie(TilingDef* object, void* buffer) const {
    if (buffer != nullptr) ascsim::op::Registered().tied.push_back({this, object, buffer, Save});
  }

 private:
  static void Save(void* object, void* buffer) {
    TilingDef& tiling = *static_cast<TilingDef*>(object);
    tiling.SaveToBuffer(buffer, tiling.GetDataSize());
  }
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(class_name)           \
  class class_name : public ::optiling::TilingDef { \
   public:                                          \
    class_name() : ::optiling::TilingDef(#class_name) {}

#define TILING_DATA_FIELD_DEF(type, name)                                  \
 public:                                                                   \
  void set_##name(type ascsim_value) { name##_ = ascsim_value; }           \
  type get_##name() { return name##_; }                                    \
  type get_##name(ASCSIM_CALLER) const {                                   \
    ::ascsim::op::NoteConstTiling("get_" #name, ascsim_file, ascsim_line); \
    return name##_;                                                        \
  }                                                                        \
                                                                           \
 private:                                                                  \
  type name##_ = {};                                                       \
  bool ascsim_has_##name = AddTilingField(#name, &name##_, 0);

#define TILING_DATA_FIELD_DEF_ARR(type, count, name)                       \
 public:                                                                   \
  void set_##name(const type* ascsim_values) {                             \
    std::memmove(name##_, ascsim_values, sizeof(name##_));                 \
  }                                                                        \
  type* get_##name() { return name##_; }                                   \
  type* get_##name(ASCSIM_CALLER) const {                                  \
    ::ascsim::op::NoteConstTiling("get_" #name, ascsim_file, ascsim_line); \
    return const_cast<type*>(name##_);                                     \
  }                                                                        \
                                                                           \
 private:                                                                  \
  type name##_[count] = {};                                                \
  bool ascsim_has_##name = AddTilingField(#name, name##_, (count));

#define TILING_DATA_FIELD_DEF_STRUCT(type, name) \
 public:                                         \
  type name;                                     \
                                                 \
 private:                                        \
  bool ascsim_has_##name = AddTilingStruct(#name, name, nullptr);

#define END_TILING_DATA_DEF                                                     \
 public:                                                                        \
  void SetDataPtr(void* ascsim_buffer) { ascsim_tie.Tie(this, ascsim_buffer); } \
                                                                                \
 private:                                                                       \
  ::optiling::TilingTie ascsim_tie;                                             \
  }                                                                             \
  ;

#define REGISTER_TILING_DATA_CLASS(op_type, class_name)                                      \
  static const bool ascsim_tiling_##op_type##_##class_name __attribute__((unused)) =         \
      ::ascsim::op::Register(::ascsim::op::Registered().tiling_classes,                      \
                             {#op_type, #class_name, __FILE__, __LINE__, sizeof(class_name), \
                              &::ascsim::op::LayoutOf<class_name>});
