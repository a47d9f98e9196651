// A gRPC server whose every address is guarded. A call is admitted by its method's name before any
// handler, or any message, is reached.

#ifndef CONTENT_SERVER_ACCESS_GRPC_HOST_H_
#define CONTENT_SERVER_ACCESS_GRPC_HOST_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/access/calls.h"
#include "server/access/guard.h"

namespace grpc {
class ServerContext;
class Server;
class Service;
}  // namespace grpc

namespace content {

struct HostOptions {
  std::vector<std::string> listen;  // Port 0 takes any that is free.
  std::string credentials;          // A folder; by default as DefaultCredentials has it.
  int max_message_mb = 64;
  std::chrono::milliseconds drain = std::chrono::seconds(20);  // How long a stop waits for calls.
};

// For a main(), since it holds for the whole process. It sends gRPC's own messages to our log,
// unless GRPC_VERBOSITY asks for them.
void SetUpGrpcForProgram();

struct Hosted {
  std::vector<std::shared_ptr<grpc::Service>> services;
  std::string health_name;        // With one, health and reflection are offered too.
  std::function<void()> give_up;  // Makes the calls that a stop has waited for in vain end.
};

class GrpcHost {
 public:
  static absl::StatusOr<std::unique_ptr<GrpcHost>> Start(const HostOptions& options, Guard& guard,
                                                         Hosted hosted);

  // Takes no more calls, and lets those in progress end.
  ~GrpcHost();

  grpc::Server& grpc() { return *grpc_; }
  const Calls& calls() const { return calls_; }
  // With the ports that were really taken.
  const std::vector<std::string>& addresses() const { return addresses_; }

 private:
  GrpcHost(Hosted hosted, std::chrono::milliseconds drain);

  const Hosted hosted_;
  const std::chrono::milliseconds drain_;
  Calls calls_;
  std::unique_ptr<grpc::Server> grpc_;
  std::vector<std::string> addresses_;
};

// A subscription has no end, so it must not outlast its token.
absl::Status CheckStillAdmitted(Guard& guard, const grpc::ServerContext& context);

}  // namespace content

#endif  // CONTENT_SERVER_ACCESS_GRPC_HOST_H_
