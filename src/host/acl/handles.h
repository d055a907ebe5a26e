#pragma once

#include <list>
#include <unordered_map>

namespace ascsim::acl {

// Objects whose addresses a program holds as handles, in order of creation.
template <typename T>
class Handles {
 public:
  T& Add(T value) {
    const auto added = all_.insert(all_.end(), std::move(value));
    by_address_.emplace(&*added, added);
    return *added;
  }
  // Null unless the handle is that of a live object.
  T* Find(const void* handle) {
    const auto found = by_address_.find(handle);
    return found != by_address_.end() ? &*found->second : nullptr;
  }
  void Remove(const T& object) { all_.erase(by_address_.extract(&object).mapped()); }

  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }

 private:
  std::list<T> all_;
  std::unordered_map<const void*, typename std::list<T>::iterator> by_address_;
};

}  // namespace ascsim::acl
