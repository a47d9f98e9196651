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
#include "server/leases.h"

namespace grpc {
class Server;
class Service;
}  // namespace grpc

namespace content {

struct ServerOptions {
  CookerOptions cooker;
  std::vector<std::string> listen;  // Loopback addresses. Port 0 takes any that is free.
  // A client that reads nothing of a stream for this long is cut off.
  std::chrono::milliseconds longest_stall = std::chrono::seconds(60);
};

class Server {
 public:
  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options);

  // Fails the calls that wait, and gives streams a moment to end.
  ~Server();

  Channel InProcessChannel();

  // Serves a connected, non-blocking socket.
  void Adopt(Descriptor socket);

  // With the ports that were really taken.
  const std::vector<std::string>& addresses() const { return addresses_; }
  Cooker& cooker() { return *cooker_; }
  Leases& leases() { return leases_; }

 private:
  Server(std::unique_ptr<Cooker> cooker, Leases::Clock::duration longest_stall);

  std::unique_ptr<Cooker> cooker_;
  Leases leases_;
  std::vector<std::shared_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> grpc_;
  std::vector<std::string> addresses_;
};

}  // namespace content

#endif  // CONTENT_SERVER_SERVER_H_
