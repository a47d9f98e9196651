#include "tests/pipeline_bench/bare_server.h"

#include <grpcpp/grpcpp.h>

#include "absl/synchronization/mutex.h"
#include "content/v1/content.grpc.pb.h"

namespace content {
namespace {

class BareService final : public v1::ContentService::Service {
  grpc::Status Unpin(grpc::ServerContext* /*context*/, const v1::UnpinRequest* /*request*/,
                     v1::UnpinResponse* /*response*/) override {
    return grpc::Status::OK;
  }

  grpc::Status Read(grpc::ServerContext* /*context*/, const v1::ReadRequest* request,
                    grpc::ServerWriter<v1::ReadResponse>* stream) override {
    v1::ReadResponse message;
    message.mutable_data()->assign(1 << 20, 'x');
    for (uint64_t sent = 0; sent < request->length() && stream->Write(message);)
      sent += message.data().size();
    return grpc::Status::OK;
  }
};
}  // namespace

int ServeBare(const std::string& address) {
  // As in contentd.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  BareService service;
  const auto server = grpc::ServerBuilder()
                          .AddListeningPort(address, grpc::InsecureServerCredentials())
                          .RegisterService(&service)
                          .BuildAndStart();
  if (server == nullptr) return 1;
  std::puts("listening");
  std::fflush(stdout);
  server->Wait();
  return 0;
}

}  // namespace content
