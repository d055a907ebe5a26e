#include "runtime/acl/session.h"

#include <fmt/core.h>

namespace ascsim::acl {
namespace {

constexpr size_t kMaxMessageBytes = 4096;

thread_local Context* current_context = nullptr;
// Arrays, because static destructors still call ACL after the thread's own have run.
thread_local char recent_errors[kMaxMessageBytes];
thread_local char handed_out[kMaxMessageBytes];

}  // namespace

Session& Session::Get() {
  static Session& session = *new Session;
  return session;
}

Context* Session::CurrentContext() { return FindContext(current_context); }
void Session::MakeCurrent(Context* context) { current_context = context; }

Context& Session::CreateContext() {
  Context& context = contexts_.emplace_back();
  context.default_stream = &CreateStream(context);
  return context;
}

void Session::DestroyContext(Context& context) {
  for (auto stream = streams_.begin(); stream != streams_.end();) {
    Stream& each = *stream++;
    if (each.context == &context) DestroyStream(each);
  }
  if (&context == default_context) default_context = nullptr;
  if (&context == current_context) current_context = default_context;
  contexts_.remove_if([&](const Context& each) { return &each == &context; });
}

Stream* Session::FindStream(aclrtStream handle) {
  if (handle != nullptr) return Find(streams_, handle);
  const Context* context = CurrentContext();
  return context != nullptr ? context->default_stream : nullptr;
}

Stream& Session::CreateStream(Context& context) {
  return streams_.emplace_back(Stream{++last_id_, &context});
}

void Session::DestroyStream(Stream& stream) {
  Device::Get().Perform({HostEvent::Kind::kSynchronize, kNoSite, stream.id});
  streams_.remove_if([&](const Stream& each) { return &each == &stream; });
}

void Session::DestroyEvent(Event& event) {
  events_.remove_if([&](const Event& each) { return &each == &event; });
}

void RememberError(const char* function, const Error& error) {
  const std::string text =
      fmt::format("{} failed with {}: {}{}{}", function, error.code, error.message,
                  recent_errors[0] != '\0' ? "\n" : "", recent_errors);
  recent_errors[text.copy(recent_errors, kMaxMessageBytes - 1)] = '\0';
}

Context& RequireContext(Session& session) {
  Context* context = session.CurrentContext();
  if (context == nullptr) {
    throw Error{ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context; call aclrtSetDevice first"};
  }
  return *context;
}

Stream& RequireStream(Session& session, aclrtStream handle) {
  if (handle == nullptr) RequireContext(session);
  Stream* stream = session.FindStream(handle);
  if (stream == nullptr)
    throw Error{ACL_ERROR_RT_STREAM_CONTEXT, "the stream does not exist, or has been destroyed"};
  return *stream;
}

void ReportFailure(Stream& stream) {
  if (stream.error == ACL_SUCCESS) return;
  throw Error{
      std::exchange(stream.error, ACL_SUCCESS),
      fmt::format("kernel {} did not complete; its finding is on stderr", stream.failed_kernel)};
}

}  // namespace ascsim::acl

const char* aclGetRecentErrMsg() {
  using namespace ascsim::acl;
  if (recent_errors[0] == '\0') return nullptr;
  std::copy(std::begin(recent_errors), std::end(recent_errors), handed_out);
  recent_errors[0] = '\0';
  return handed_out;
}
