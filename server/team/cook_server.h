// contentd --cook-server: it has no project, and cooks for workstations.

#ifndef CONTENT_SERVER_TEAM_COOK_SERVER_H_
#define CONTENT_SERVER_TEAM_COOK_SERVER_H_

#include <atomic>
#include <memory>
#include <string>

#include "server/access/grpc_host.h"
#include "server/team/remote_cooker.h"

namespace content {

struct CookServerOptions {
  HostOptions host;
  RemoteLimits limits;
  std::string worker_program = "/proc/self/exe";
};

class CookServer {
 public:
  static absl::StatusOr<std::unique_ptr<CookServer>> Start(const CookServerOptions& options,
                                                           std::unique_ptr<ObjectStore> store);

  const std::vector<std::string>& addresses() const { return host_->addresses(); }
  Guard& guard() { return guard_; }

 private:
  CookServer(const CookServerOptions& options, std::unique_ptr<ObjectStore> store);

  std::atomic<bool> stop_ = false;
  Guard guard_;
  TeamCache cache_;
  RemoteCooker cooker_;
  std::unique_ptr<GrpcHost> host_;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_COOK_SERVER_H_
