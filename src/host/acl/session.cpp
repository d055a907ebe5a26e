#include "host/acl/session.h"

#include <fmt/core.h>
#include <pthread.h>

namespace ascsim::acl {
namespace {

constexpr size_t kMaxMessageBytes = 4096;

thread_local Context* current_context = nullptr;
thread_local aclError last_runtime_error = ACL_SUCCESS;

// The runtime's codes are 107xxx, 207xxx and 507xxx. The others are ACL's own.
bool IsRuntimeError(aclError code) { return code / 1000 % 100 == 7; }

struct Messages {
  std::string recent;
  std::string handed_out;
};

// Not thread_local: static destructors still call ACL after those have been destroyed, and a
// library with much thread-local data cannot be loaded by dlopen.
Messages& ThreadMessages() {
  static const pthread_key_t key = [] {
    pthread_key_t created{};
    pthread_key_create(&created, [](void* messages) { delete static_cast<Messages*>(messages); });
    return created;
  }();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new Messages);
  return *static_cast<Messages*>(pthread_getspecific(key));
}

}  // namespace

Session& Session::Get() {
  static Session& session = *new Session;
  return session;
}

Context* Session::CurrentContext() { return FindContext(current_context); }
void Session::MakeCurrent(Context* context) { current_context = context; }

Context& Session::CreateContext() {
  device_released = false;
  Context& context = contexts_.Add({});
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
  contexts_.Remove(context);
}

Stream* Session::FindStreamOfAnyContext(aclrtStream handle) {
  if (handle != nullptr) return streams_.Find(handle);
  const Context* context = CurrentContext();
  return context != nullptr ? context->default_stream : nullptr;
}

Stream* Session::FindStream(aclrtStream handle) {
  Stream* stream = FindStreamOfAnyContext(handle);
  return stream != nullptr && stream->context == CurrentContext() ? stream : nullptr;
}

Stream& Session::CreateStream(Context& context) { return streams_.Add({NewId(), &context}); }

void Session::DestroyStream(Stream& stream) {
  Device::Get().Perform({HostEvent::Kind::kSynchronize, kNoSite, stream.id});
  streams_.Remove(stream);
}

void RememberError(const char* function, const Error& error) {
  if (IsRuntimeError(error.code)) last_runtime_error = error.code;
  std::string& recent = ThreadMessages().recent;
  recent = fmt::format("{} failed with {}: {}{}{}", function, error.code, error.message,
                       recent.empty() ? "" : "\n", recent)
               .substr(0, kMaxMessageBytes);
}

void Reject(Finding finding, aclError code) {
  std::string message = finding.message;
  Device::Get().Report(std::move(finding));
  throw Error{code, std::move(message)};
}

Context& RequireContext(Session& session) {
  Context* context = session.CurrentContext();
  if (context == nullptr) {
    throw Error{ACL_ERROR_RT_CONTEXT_NULL, "this thread has no context; call aclrtSetDevice first"};
  }
  return *context;
}

Stream& RequireStreamOfAnyContext(Session& session, aclrtStream handle) {
  if (handle == nullptr) RequireContext(session);
  Stream* stream = session.FindStreamOfAnyContext(handle);
  if (stream == nullptr)
    throw Error{ACL_ERROR_RT_STREAM_CONTEXT, "the stream does not exist, or has been destroyed"};
  return *stream;
}

Stream& RequireStream(Session& session, aclrtStream handle) {
  Stream& stream = RequireStreamOfAnyContext(session, handle);
  if (stream.context != &RequireContext(session)) {
    throw Error{ACL_ERROR_RT_STREAM_CONTEXT,
                "the stream belongs to another context; call aclrtSetCurrentContext first"};
  }
  return stream;
}

void ReportFailure(Stream& stream) {
  if (stream.error == ACL_SUCCESS) return;
  throw Error{
      std::exchange(stream.error, ACL_SUCCESS),
      fmt::format("kernel {} did not complete; its finding is on stderr", stream.failed_kernel)};
}

}  // namespace ascsim::acl

const char* aclGetRecentErrMsg() {
  ascsim::acl::Messages& messages = ascsim::acl::ThreadMessages();
  if (messages.recent.empty()) return nullptr;
  messages.handed_out = std::exchange(messages.recent, {});
  return messages.handed_out.c_str();
}

aclError aclrtPeekAtLastError(aclrtLastErrLevel /*level*/) {
  return ascsim::acl::last_runtime_error;
}

aclError aclrtGetLastError(aclrtLastErrLevel /*level*/) {
  return std::exchange(ascsim::acl::last_runtime_error, ACL_SUCCESS);
}
