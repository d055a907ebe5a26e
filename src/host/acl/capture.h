// Gives work to a stream. It runs at once, unless the stream is being captured into a model.
#pragma once

#include <functional>
#include <string_view>

#include "host/acl/session.h"

namespace ascsim::acl {

// It is given the stream that it runs on, and may run many times.
using Work = std::function<void(Stream&)>;

void Capture(Stream& stream, std::string_view name, Work work);
// Whether an earlier failure keeps the stream from running more work.
bool HasStopped(const Stream& stream);

template <typename Function>
void Submit(Stream& stream, std::string_view name, const Function& work) {
  if (stream.capture != nullptr) return Capture(stream, name, work);
  if (!HasStopped(stream)) work(stream);
}

void CaptureRecord(Session& session, Stream& stream, Event& event);
// Draws the stream into the event's capture.
void CaptureWait(Stream& stream, const Event& event);

// Captured work has not run, so the host cannot wait for it. These throw Error.
void RequireWaitable(const Stream& stream);
void RequireWaitable(const Event& event);
// For a copy or a set that makes the host wait, which only the relaxed mode allows during a
// capture.
void RequireBlockingAllowed(Site site);
[[noreturn]] void RejectInCapture(Model& model, aclError code, const char* message, const char* fix,
                                  Site site = kNoSite);

}  // namespace ascsim::acl
