// Streams and events.
#include "host/acl/capture.h"

using namespace ascsim;
using namespace ascsim::acl;

namespace {

Event& RequireEvent(Session& session, aclrtEvent handle) {
  if (handle == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, "event is null"};
  Event* event = session.FindEvent(handle);
  if (event == nullptr)
    throw Error{ACL_ERROR_RT_PARAM_INVALID, "the event does not exist, or has been destroyed"};
  return *event;
}

void Announce(HostEvent::Kind kind, uint32_t stream, uint32_t event = 0) {
  Device::Get().Perform({kind, kNoSite, stream, event});
}

}  // namespace

aclError aclrtCreateStream(aclrtStream* stream) {
  return Call(__func__, [&](Session& session) {
    aclrtStream& result = Required(stream, "stream");
    result = &session.CreateStream(RequireContext(session));
  });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/,
                                     uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    if (stream == nullptr) throw Error{ACL_ERROR_INVALID_PARAM, "stream is null"};
    Stream& destroyed = RequireStream(session, stream);
    if (destroyed.capture != nullptr)
      throw Error{ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured"};
    session.DestroyStream(destroyed);
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    Stream& waited = RequireStreamOfAnyContext(session, stream);
    RequireWaitable(waited);
    Announce(HostEvent::Kind::kSynchronize, waited.id);
    ReportFailure(waited);
  });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

// A host that is told the work is complete has waited for it.
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Call(__func__, [&](Session& session) {
    aclrtStreamStatus& result = Required(status, "status");
    const Stream& asked = RequireStreamOfAnyContext(session, stream);
    RequireWaitable(asked);
    Announce(HostEvent::Kind::kSynchronize, asked.id);
    result = ACL_STREAM_STATUS_COMPLETE;
  });
}

aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode) {
  return Call(__func__, [&](Session& session) {
    Stream& changed = RequireStream(session, stream);
    if (mode > ACL_STOP_ON_FAILURE)
      throw Error{ACL_ERROR_RT_PARAM_INVALID, "there is no such mode"};
    if (std::exchange(changed.has_failure_mode, true))
      throw Error{ACL_ERROR_RT_PARAM_INVALID, "a stream's failure mode can be set only once"};
    changed.context->stops_on_failure |= mode == ACL_STOP_ON_FAILURE;
  });
}

// The function sees what the stream has done, so the checker takes the host to have waited for it.
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args) {
  bool due = false;
  const aclError status = Call(__func__, [&](Session& session) {
    Required(fn, "fn");
    Stream& target = RequireStream(session, stream);
    if (target.capture != nullptr) {
      return Capture(target, "aclrtLaunchHostFunc", [=](Stream& on) {
        Announce(HostEvent::Kind::kSynchronize, on.id);
        fn(args);
      });
    }
    Announce(HostEvent::Kind::kSynchronize, target.id);
    due = !HasStopped(target);
  });
  if (due) fn(args);  // Outside the lock, since it may wait for another thread.
  return status;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  return Call(__func__, [&](Session& session) {
    aclrtEvent& result = Required(event, "event");
    RequireContext(session);
    Event& created = session.CreateEvent();
    created.flags = flag;
    result = &created;
  });
}

aclError aclrtCreateEvent(aclrtEvent* event) {
  return aclrtCreateEventWithFlag(event, ACL_EVENT_SYNC | ACL_EVENT_TIME_LINE);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) {
  return aclrtCreateEventWithFlag(event, flag);
}

aclError aclrtDestroyEvent(aclrtEvent event) {
  return Call(__func__,
              [&](Session& session) { session.DestroyEvent(RequireEvent(session, event)); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    Event& recorded = RequireEvent(session, event);
    Stream& target = RequireStream(session, stream);
    if (target.capture != nullptr) return CaptureRecord(session, target, recorded);
    recorded.capture = nullptr;
    recorded.stream = target.id;
    recorded.recorded = std::chrono::steady_clock::now();
    Announce(HostEvent::Kind::kRecordEvent, recorded.stream, recorded.id);
  });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    RequireEvent(session, event);
    RequireStream(session, stream);
  });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return Call(__func__, [&](Session& session) {
    Stream& waiting = RequireStream(session, stream);
    const Event& awaited = RequireEvent(session, event);
    if ((awaited.flags & ACL_EVENT_SYNC) == 0) {
      throw Error{ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "a stream can wait only for an event that was created with ACL_EVENT_SYNC"};
    }
    if (waiting.capture != nullptr || awaited.capture != nullptr)
      return CaptureWait(waiting, awaited);
    Announce(HostEvent::Kind::kStreamWaitEvent, waiting.id, awaited.id);
  });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) {
  return Call(__func__, [&](Session& session) {
    const Event& waited = RequireEvent(session, event);
    RequireWaitable(waited);
    Announce(HostEvent::Kind::kSynchronizeEvent, kNoStream, waited.id);
    for (Stream& stream : session.streams()) {
      if (stream.id == waited.stream) ReportFailure(stream);
    }
  });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t /*timeout*/) {
  return aclrtSynchronizeEvent(event);
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return Call(__func__, [&](Session& session) {
    aclrtEventRecordedStatus& result = Required(status, "status");
    const Event& asked = RequireEvent(session, event);
    RequireWaitable(asked);
    Announce(HostEvent::Kind::kSynchronizeEvent, kNoStream, asked.id);
    result = ACL_EVENT_RECORDED_STATUS_COMPLETE;
  });
}

// This is the simulator's own time on the CPU, not a prediction of the chip's.
aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  return Call(__func__, [&](Session& session) {
    const Event& start = RequireEvent(session, startEvent);
    const Event& end = RequireEvent(session, endEvent);
    if (start.stream == kNoStream || end.stream == kNoStream) {
      throw Error{ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "both events must have been recorded"};
    }
    if ((start.flags & end.flags & ACL_EVENT_TIME_LINE) == 0) {
      throw Error{ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                  "both events must have been created with ACL_EVENT_TIME_LINE"};
    }
    Required(ms, "ms") =
        std::chrono::duration<float, std::milli>(end.recorded - start.recorded).count();
  });
}

// In microseconds, on the same clock.
aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* timestamp) {
  return Call(__func__, [&](Session& session) {
    const Event& asked = RequireEvent(session, event);
    if (asked.stream == kNoStream)
      throw Error{ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, "the event has not been recorded"};
    Required(timestamp, "timestamp") =
        asked.recorded.time_since_epoch() / std::chrono::microseconds(1);
  });
}
