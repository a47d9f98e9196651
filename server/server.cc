#include "server/server.h"

#include <sys/socket.h>

#include <grpcpp/server.h>
#include <grpcpp/server_posix.h>

#include "base/status.h"
#include "base/text.h"
#include "server/services.h"
#include "server/team/team_client.h"

namespace content {

Server::Server(const ServerOptions& options)
    : guard_(options.host.credentials.empty() ? DefaultCredentials(options.cooker.root)
                                              : options.host.credentials),
      leases_(options.longest_stall) {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  std::unique_ptr<Server> server(new Server(options));
  for (const std::string& address : options.host.listen)
    RETURN_IF_ERROR(server->guard_.Permit(address).status());
  const bool is_daemon = options.cooker.watch != nullptr;
  options.cooker.connect_team = ConnectTeam;
  ASSIGN_OR_RETURN(server->cooker_, Cooker::Start(std::move(options.cooker)));
  Cooker& cooker = *server->cooker_;
  ASSIGN_OR_RETURN(server->host_,
                   GrpcHost::Start(options.host, server->guard_,
                                   {{MakeContentService(cooker, server->leases_, server->guard_),
                                     MakeEditorService(cooker, server->leases_, server->guard_),
                                     MakeProjectService(cooker)},
                                    is_daemon ? "content.v1.ContentService" : "",
                                    [&cooker] { cooker.Stop(); }}));
  return server;
}

Server::~Server() {
  if (cooker_ != nullptr) cooker_->CloseTimelines();
}

Channel Server::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return {host_->grpc().InProcessChannel(arguments), cooker_->options().root};
}

void Server::Adopt(Descriptor socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
  leases_.NotePeer(Cat("fd:", socket.get()), peer.pid);
  grpc::AddInsecureChannelFromFd(&host_->grpc(), socket.Release());
}

}  // namespace content
