// How calls of content.v1 reach a daemon: through gRPC on Linux, and through windows/ in
// content.dll.

#ifndef CONTENT_CLIENT_TRANSPORT_H_
#define CONTENT_CLIENT_TRANSPORT_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/message_lite.h"

namespace content {

using WireMessage = google::protobuf::MessageLite;

// One request, and its stream of answers. Destroying it early cancels it.
class TransportCall {
 public:
  virtual ~TransportCall() = default;

  // A failure is DeadlineExceeded once `timeout` has passed. Without `waits_for_connection`, a
  // daemon that is away is a failure at once. Either may be left for Receive to report.
  virtual absl::Status Send(const WireMessage& request, std::chrono::milliseconds timeout,
                            bool waits_for_connection) = 0;

  // False at the end of a call that succeeded. Each time that `timeout` passes it fails with
  // DeadlineExceeded, unless `goes_on` says otherwise. Nothing is called after the end or a
  // failure.
  virtual absl::StatusOr<bool> Receive(WireMessage& answer, std::chrono::milliseconds timeout,
                                       const std::function<bool()>& goes_on) = 0;

  // From any thread, at any time.
  virtual void Cancel() = 0;
};

// Safe to use from several threads. It outlives its calls.
class Transport {
 public:
  virtual ~Transport() = default;

  // For messages.
  virtual const std::string& name() const = 0;
  // `method` is such as "/content.v1.ContentService/Resolve".
  virtual std::unique_ptr<TransportCall> NewCall(const std::string& method) = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_TRANSPORT_H_
