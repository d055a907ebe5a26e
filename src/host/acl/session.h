// The handles that a host program holds, and how ACL calls fail.
#pragma once

#include <array>
#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "acl/acl.h"
#include "host/acl/handles.h"
#include "host/device.h"

namespace ascsim::acl {

struct Context;
struct Model;

// Work runs when it is issued, so a stream only remembers the failure that it has yet to report.
struct Stream {
  uint32_t id;
  Context* context;
  aclError error = ACL_SUCCESS;
  std::string failed_kernel{};
  Model* capture = nullptr;  // The model that takes its work instead.
  bool has_failure_mode = false;
};

// By aclSysParamOpt. Empty until set.
using SystemOptions = std::array<std::optional<int64_t>, ACL_OPT_STRONG_CONSISTENCY + 1>;

struct Context {
  Stream* default_stream = nullptr;
  SystemOptions options{};
  bool stops_on_failure = false;
};

struct Event {
  uint32_t id;
  uint32_t flags = 0;
  uint32_t stream = kNoStream;  // Where it was last recorded.
  std::chrono::steady_clock::time_point recorded{};
  // If it was last recorded in a capture that is still open: that model, and which task of it.
  Model* capture = nullptr;
  size_t task = 0;
};

// Use it under the device's mutex.
class Session {
 public:
  static Session& Get();

  // The calling thread's context, if it has a live one.
  Context* CurrentContext();
  void MakeCurrent(Context* context);
  Context* FindContext(aclrtContext handle) { return contexts_.Find(handle); }
  Context& CreateContext();
  void DestroyContext(Context& context);

  // Null stands for the current context's default stream.
  Stream* FindStreamOfAnyContext(aclrtStream handle);
  // Only the current context's streams take work.
  Stream* FindStream(aclrtStream handle);
  Stream& CreateStream(Context& context);
  void DestroyStream(Stream& stream);
  Handles<Stream>& streams() { return streams_; }

  Event* FindEvent(aclrtEvent handle) { return events_.Find(handle); }
  Event& CreateEvent() { return events_.Add({NewId()}); }
  void DestroyEvent(Event& event) { events_.Remove(event); }
  Handles<Event>& events() { return events_; }
  uint32_t NewId() { return ++last_id_; }

  bool initialised = false;
  bool finalised = false;
  int device_references = 0;
  bool device_released = false;  // By its last reset, with no context made since.
  Context* default_context = nullptr;
  SystemOptions options{};

 private:
  Handles<Context> contexts_;
  Handles<Stream> streams_;
  Handles<Event> events_;
  uint32_t last_id_ = 0;
};

struct Error {
  aclError code;
  std::string message;
};

void RememberError(const char* function, const Error& error);

// The frame of every ACL function: `body` gets the session, and fails by throwing an Error.
template <typename Body>
aclError Call(const char* function, Body body) {
  const std::lock_guard lock(Device::Get().mutex());
  try {
    body(Session::Get());
    return ACL_SUCCESS;
  } catch (const Error& error) {
    RememberError(function, error);
    return error.code;
  } catch (const std::bad_alloc&) {
    RememberError(function, {ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory"});
    return ACL_ERROR_RT_MEMORY_ALLOCATION;
  }
}

template <typename T>
T& Required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, std::string(name) + " is null"};
  return *pointer;
}

// Many hosts ignore return codes, so a misuse is a finding as well as an error.
[[noreturn]] void Reject(Finding finding, aclError code = ACL_ERROR_RT_PARAM_INVALID);

Context& RequireContext(Session& session);
Stream& RequireStreamOfAnyContext(Session& session, aclrtStream handle);
Stream& RequireStream(Session& session, aclrtStream handle);
// Throws the failure of a launch on the stream, once.
void ReportFailure(Stream& stream);

}  // namespace ascsim::acl
