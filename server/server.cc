#include "server/server.h"

#include <arpa/inet.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/server_posix.h>

#include <charconv>
#include <mutex>

#include "base/status.h"
#include "base/text.h"
#include "server/services.h"

namespace content {
namespace {

// Each call in progress has a thread; more calls than this are refused.
constexpr int kMostThreads = 512;

absl::Status CheckAddress(const std::string& address) {
  const size_t colon = address.rfind(':');
  uint16_t port = 0;
  const char* end = address.data() + address.size();
  const auto parsed = std::from_chars(address.data() + colon + 1, end, port);
  if (colon == std::string::npos || parsed.ec != std::errc() || parsed.ptr != end)
    return absl::InvalidArgumentError(
        Cat("cannot listen on ", address, ": give a host and a port, such as 127.0.0.1:7460"));
  const std::string host = address.substr(0, colon);
  in_addr ip{};
  if (host == "localhost" || host == "[::1]" ||
      (inet_pton(AF_INET, host.c_str(), &ip) == 1 && ntohl(ip.s_addr) >> 24 == IN_LOOPBACKNET))
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      Cat("cannot listen on ", address,
          ": contentd has no TLS or tokens, so it serves only loopback addresses"));
}

}  // namespace

Server::Server(std::unique_ptr<Cooker> cooker, Leases::Clock::duration longest_stall)
    : cooker_(std::move(cooker)),
      leases_(longest_stall),
      services_{MakeContentService(*cooker_, leases_), MakeProjectService(*cooker_)} {}

absl::StatusOr<std::unique_ptr<Server>> Server::Start(ServerOptions options) {
  for (const std::string& address : options.listen) RETURN_IF_ERROR(CheckAddress(address));
  const bool is_daemon = options.cooker.watch != nullptr;
  ASSIGN_OR_RETURN(std::unique_ptr<Cooker> cooker, Cooker::Start(std::move(options.cooker)));
  std::unique_ptr<Server> server(new Server(std::move(cooker), options.longest_stall));

  if (is_daemon) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  }
  grpc::ServerBuilder builder;
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMostThreads));
  builder.SetMaxReceiveMessageSize(64 << 20);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);
  // Otherwise two daemons could share a port, and each get some of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  for (const auto& service : server->services_) builder.RegisterService(service.get());
  std::vector<int> ports(options.listen.size());
  for (size_t i = 0; i < ports.size(); ++i)
    builder.AddListeningPort(options.listen[i], grpc::InsecureServerCredentials(), &ports[i]);
  server->grpc_ = builder.BuildAndStart();
  if (server->grpc_ == nullptr)
    return absl::UnavailableError(
        Cat("cannot listen on ", Join(options.listen, " and "), "; is the port in use?"));
  if (is_daemon)
    server->grpc_->GetHealthCheckService()->SetServingStatus("content.v1.ContentService", true);
  for (size_t i = 0; i < ports.size(); ++i)
    server->addresses_.push_back(
        Cat(options.listen[i].substr(0, options.listen[i].rfind(':') + 1), ports[i]));
  return server;
}

Server::~Server() {
  cooker_->Stop();
  if (grpc_ != nullptr)
    grpc_->Shutdown(std::chrono::system_clock::now() + std::chrono::milliseconds(500));
}

Channel Server::InProcessChannel() {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  return {grpc_->InProcessChannel(arguments), cooker_->options().root};
}

void Server::Adopt(Descriptor socket) {
  grpc::AddInsecureChannelFromFd(grpc_.get(), socket.Release());
}

}  // namespace content
