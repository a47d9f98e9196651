// A cooker behind gRPC. contentd runs one in its loop; contentctl runs one by itself when no daemon
// does.

#ifndef CONTENT_SERVER_SERVER_H_
#define CONTENT_SERVER_SERVER_H_

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "client/channel.h"
#include "cooker/cooker.h"
#include "server/access/grpc_host.h"
#include "server/leases.h"

namespace content {

struct ServerOptions {
  CookerOptions cooker;
  HostOptions host;
  // A client that reads nothing of a stream for this long is cut off.
  std::chrono::milliseconds longest_stall = std::chrono::seconds(60);
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options);

  // Ends subscriptions, and lets other calls finish.
  ~Server();

  Channel InProcessChannel();

  // Serves a connected, non-blocking socket.
  void Adopt(Descriptor socket);

  // With the ports that were really taken.
  const std::vector<std::string>& addresses() const { return host_->addresses(); }
  const Calls& calls() const { return host_->calls(); }
  Cooker& cooker() { return *cooker_; }
  Leases& leases() { return leases_; }
  Guard& guard() { return guard_; }

 private:
  explicit Server(const ServerOptions& options);

  Guard guard_;
  std::unique_ptr<Cooker> cooker_;
  Leases leases_;
  std::unique_ptr<GrpcHost> host_;
};

}  // namespace content

#endif  // CONTENT_SERVER_SERVER_H_
