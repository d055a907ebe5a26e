#include "host/acl/capture.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <system_error>
#include <thread>
#include <vector>

#include "support/files.h"

namespace ascsim::acl {

struct Model {
  // What one captured stream was given. The first lane is that of the stream which began it.
  struct Lane {
    uint32_t captured_stream;
    // How many of the model's tasks, counted in order of capture, this lane has waited for in each.
    std::map<size_t, size_t> seen{};
    uint32_t runs_on = kNoStream;
  };
  struct Task {
    size_t lane;
    std::string name;
    Work work;
    uint32_t event = 0;               // For a record, its own id among the checker's events,
    std::map<size_t, size_t> seen{};  // and what its lane had seen.
  };

  uint32_t id;
  aclmdlRICaptureMode mode;
  std::thread::id thread;
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
  std::vector<Lane> lanes{};
  std::vector<Task> tasks{};

  bool open() const { return status != ACL_MODEL_RI_CAPTURE_STATUS_NONE; }
  size_t LaneOf(const Stream& stream) const {
    const auto is_it = [&](const Lane& lane) { return lane.captured_stream == stream.id; };
    return std::find_if(lanes.begin(), lanes.end(), is_it) - lanes.begin();
  }
  bool IsJoined() const {
    for (size_t lane = 1; lane < lanes.size(); ++lane) {
      const auto seen = lanes.front().seen.find(lane);
      if (seen == lanes.front().seen.end() || seen->second != lanes[lane].seen.at(lane))
        return false;
    }
    return true;
  }
};

namespace {

thread_local aclmdlRICaptureMode thread_mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;

Handles<Model>& Models() {
  static auto& models = *new Handles<Model>;
  return models;
}

Model& RequireClosedModel(aclmdlRI handle) {
  Model* model = Models().Find(handle);
  if (model == nullptr)
    throw Error{ACL_ERROR_INVALID_PARAM, "the model does not exist, or has been destroyed"};
  if (model->open()) throw Error{ACL_ERROR_RT_MODEL_CAPTURED, "the model is still being captured"};
  return *model;
}

Stream* StreamWithId(Session& session, uint32_t id) {
  for (Stream& stream : session.streams()) {
    if (stream.id == id) return &stream;
  }
  return nullptr;
}

// The other lanes get streams of their own, so that the checker sees them run side by side.
void Replay(Model& model, Stream& stream) {
  Session& session = Session::Get();
  std::vector<Stream*> streams = {&stream};
  for (size_t index = 1; index < model.lanes.size(); ++index) {
    Stream* own = StreamWithId(session, model.lanes[index].runs_on);
    if (own == nullptr) own = &session.CreateStream(*stream.context);
    own->context = stream.context;
    model.lanes[index].runs_on = own->id;
    streams.push_back(own);
  }
  for (const Model::Task& task : model.tasks) {
    Stream& lane = *streams[task.lane];
    Submit(lane, task.name, task.work);
    if (&lane == &stream || lane.error == ACL_SUCCESS) continue;
    stream.error = std::exchange(lane.error, ACL_SUCCESS);
    stream.failed_kernel = lane.failed_kernel;
  }
}

void Close(Session& session, Model& model) {
  for (Stream& stream : session.streams()) {
    if (stream.capture == &model) stream.capture = nullptr;
  }
  for (Event& event : session.events()) {
    if (event.capture == &model) event.capture = nullptr;
  }
}

}  // namespace

void RejectInCapture(Model& model, aclError code, const char* message, const char* fix, Site site) {
  model.status = ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED;
  Reject({Rule::kBadParameter, message, fix, {Place::OnHost(site, "")}}, code);
}

void Capture(Stream& stream, std::string_view name, Work work) {
  Model& model = *stream.capture;
  const size_t lane = model.LaneOf(stream);
  model.tasks.push_back({lane, std::string(name), std::move(work)});
  model.lanes[lane].seen[lane] = model.tasks.size();
}

bool HasStopped(const Stream& stream) {
  return stream.error != ACL_SUCCESS && stream.context->stops_on_failure;
}

void CaptureRecord(Session& session, Stream& stream, Event& event) {
  Model& model = *stream.capture;
  const uint32_t id = session.NewId();
  event.capture = &model;
  event.task = model.tasks.size();
  Capture(stream, "aclrtRecordEvent", [id](Stream& on) {
    Device::Get().Perform({HostEvent::Kind::kRecordEvent, kNoSite, on.id, id});
  });
  model.tasks.back().event = id;
  model.tasks.back().seen = model.lanes[model.LaneOf(stream)].seen;
}

void CaptureWait(Stream& stream, const Event& event) {
  if (event.capture == nullptr) {
    RejectInCapture(*stream.capture, ACL_ERROR_RT_CAPTURE_DEPENDENCY,
                    "a captured stream waits for an event that was not recorded in the capture",
                    "record the event after aclmdlRICaptureBegin, or wait for it before");
  }
  Model& model = *event.capture;
  if (stream.capture != nullptr && stream.capture != &model) {
    RejectInCapture(*stream.capture, ACL_ERROR_STREAM_CAPTURE_CONFLICT,
                    "a captured stream waits for an event of another capture",
                    "begin one capture, and draw the other streams into it with events");
  }
  if (std::exchange(stream.capture, &model) == nullptr) model.lanes.push_back({stream.id});
  Capture(stream, "aclrtStreamWaitEvent", [id = model.tasks[event.task].event](Stream& on) {
    Device::Get().Perform({HostEvent::Kind::kStreamWaitEvent, kNoSite, on.id, id});
  });
  std::map<size_t, size_t>& seen = model.lanes[model.LaneOf(stream)].seen;
  for (const auto& [lane, count] : model.tasks[event.task].seen)
    seen[lane] = std::max(seen[lane], count);
}

void RequireWaitable(const Stream& stream) {
  if (stream.capture == nullptr) return;
  RejectInCapture(*stream.capture, ACL_ERROR_RT_STREAM_CAPTURED,
                  "the host waits for or queries a stream that is being captured",
                  "captured work runs only in aclmdlRIExecuteAsync; wait after that");
}

void RequireWaitable(const Event& event) {
  if (event.capture == nullptr) return;
  RejectInCapture(*event.capture, ACL_ERROR_RT_EVENT_CAPTURED,
                  "the host waits for or queries an event that is being captured",
                  "captured work runs only in aclmdlRIExecuteAsync; wait after that");
}

void RequireBlockingAllowed(Site site) {
  if (thread_mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) return;
  for (Model& model : Models()) {
    if (!model.open() || model.mode == ACL_MODEL_RI_CAPTURE_MODE_RELAXED) continue;
    const bool binds_all_threads = model.mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL &&
                                   thread_mode == ACL_MODEL_RI_CAPTURE_MODE_GLOBAL;
    if (model.thread != std::this_thread::get_id() && !binds_all_threads) continue;
    RejectInCapture(model, ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT,
                    "a synchronous copy or set is made during a capture",
                    "use the Async call, or allow it with aclmdlRICaptureThreadExchangeMode", site);
  }
}

}  // namespace ascsim::acl

using namespace ascsim;
using namespace ascsim::acl;

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  return Call(__func__, [&](Session& session) {
    Stream& captured = RequireStream(session, stream);
    if (&captured == captured.context->default_stream) {
      Reject({Rule::kBadParameter,
              "the default stream cannot be captured",
              "pass a stream from aclrtCreateStream",
              {Place::OnHost(kNoSite, "")}},
             ACL_ERROR_RT_STREAM_CAPTURE_IMPLICIT);
    }
    if (captured.capture != nullptr)
      throw Error{ACL_ERROR_RT_STREAM_CAPTURED, "the stream is being captured already"};
    captured.capture = &Models().Add({session.NewId(), mode, std::this_thread::get_id()});
    captured.capture->lanes.push_back({captured.id});
  });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI) {
  return Call(__func__, [&](Session& session) {
    aclmdlRI& result = Required(modelRI, "modelRI");
    const Stream& captured = RequireStream(session, stream);
    if (captured.capture == nullptr)
      throw Error{ACL_ERROR_RT_STREAM_NOT_CAPTURED, "the stream is not being captured"};
    Model& model = *captured.capture;
    if (model.LaneOf(captured) != 0)
      throw Error{ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED, "another stream began the capture"};
    if (model.mode != ACL_MODEL_RI_CAPTURE_MODE_RELAXED &&
        model.thread != std::this_thread::get_id()) {
      throw Error{ACL_ERROR_RT_STREAM_CAPTURE_WRONG_THREAD, "another thread began the capture"};
    }
    Close(session, model);
    const bool valid = std::exchange(model.status, ACL_MODEL_RI_CAPTURE_STATUS_NONE) ==
                       ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE;
    if (valid && model.IsJoined()) {
      result = &model;
      return;
    }
    result = nullptr;
    Models().Remove(model);
    if (!valid)
      throw Error{ACL_ERROR_RT_STREAM_CAPTURE_INVALIDATED, "an earlier call broke the capture"};
    Reject({Rule::kBadParameter,
            "a capture ends while another stream's work has not rejoined it",
            "record an event as that stream's last task, and make the first stream wait for it",
            {Place::OnHost(kNoSite, "")}},
           ACL_ERROR_RT_STREAM_UNJOINED);
  });
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                aclmdlRI* modelRI) {
  return Call(__func__, [&](Session& session) {
    Model* model = RequireStream(session, stream).capture;
    Required(status, "status") =
        model != nullptr ? model->status : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
    if (modelRI != nullptr) *modelRI = model;
  });
}

aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode) {
  return Call(__func__, [&](Session&) { std::swap(Required(mode, "mode"), thread_mode); });
}

aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream) {
  return Call(__func__, [&](Session& session) {
    Model& model = RequireClosedModel(modelRI);
    Stream& target = RequireStream(session, stream);
    if (target.capture != nullptr)
      throw Error{ACL_ERROR_RT_STREAM_CAPTURED,
                  "a model cannot run on a stream that is being captured"};
    Replay(model, target);
  });
}

// In Chrome's trace format, with one unit of time for each task.
aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t /*flags*/) {
  return Call(__func__, [&](Session&) {
    const Model& model = RequireClosedModel(modelRI);
    Required(path, "path");
    nlohmann::json events = nlohmann::json::array();
    for (const Model::Task& task : model.tasks) {
      const size_t index = events.size();
      const uint32_t stream = model.lanes[task.lane].captured_stream;
      events.push_back(
          {{"name", task.name},
           {"ph", "X"},
           {"pid", model.id},
           {"tid", stream},
           {"ts", index},
           {"dur", 1},
           {"args", {{"Model ID", model.id}, {"Stream ID", stream}, {"Task ID", index}}}});
    }
    try {
      WriteFileAtomically(path, events.dump(1) + "\n");
    } catch (const std::system_error& error) {
      throw Error{ACL_ERROR_WRITE_FILE, error.what()};
    }
  });
}

aclError aclmdlRIDestroy(aclmdlRI modelRI) {
  return Call(__func__, [&](Session& session) {
    const Model& model = RequireClosedModel(modelRI);
    for (const Model::Lane& lane : model.lanes) {
      const Stream* own = StreamWithId(session, lane.runs_on);
      if (own != nullptr) session.streams().Remove(*own);
    }
    Models().Remove(model);
  });
}
