#pragma once

namespace ascsim {

// An equal text that is never freed. A literal of the user's goes when its library is unloaded, so
// whatever outlives the call that brought it must be kept in this form.
const char* Lasting(const char* text);

}  // namespace ascsim
