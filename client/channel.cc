#include "client/channel.h"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <sys/socket.h>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {

namespace {

namespace hooks = grpc::experimental;

// gRPC's own call credentials do not go over plain text, even on loopback.
class TokenSender final : public hooks::Interceptor {
 public:
  explicit TokenSender(const std::string& header) : header_(header) {}

  void Intercept(hooks::InterceptorBatchMethods* methods) override {
    if (methods->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::PRE_SEND_INITIAL_METADATA))
      methods->GetSendInitialMetadata()->emplace("authorization", header_);
    methods->Proceed();
  }

 private:
  const std::string& header_;
};

class TokenSenders final : public hooks::ClientInterceptorFactoryInterface {
 public:
  explicit TokenSenders(std::string header) : header_(std::move(header)) {}

  hooks::Interceptor* CreateClientInterceptor(hooks::ClientRpcInfo* /*call*/) override {
    return new TokenSender(header_);
  }

 private:
  std::string header_;
};

using Senders = std::vector<std::unique_ptr<hooks::ClientInterceptorFactoryInterface>>;

// Each call on it fails, with the reason.
Channel Unusable(const std::string& address, const std::string& reason) {
  const grpc::CompletionQueue starts_the_library;
  auto channel = grpc::CreateChannelInternal(
      "", grpc_lame_client_channel_create(address.c_str(), GRPC_STATUS_UNAVAILABLE, reason.c_str()),
      Senders());
  return {channel, address};
}

}  // namespace

sockaddr_un SocketAddress(const File& project) {
  sockaddr_un address{.sun_family = AF_UNIX};
  Cat("/proc/self/fd/", project.fd(), "/", kSocketPath)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

absl::StatusOr<Channel> ChannelToProject(const std::string& project) {
  ASSIGN_OR_RETURN(File folder, File::Open(project, File::Mode::kFolder));
  const sockaddr_un address = SocketAddress(folder);
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // One that is frozen comes to have no room for another connection.
  if (connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno != EAGAIN) {
    if (errno == EACCES)
      return absl::PermissionDeniedError(
          Cat("only the user who started contentd can open ", JoinPath(project, kSocketPath)));
    return absl::UnavailableError(Cat("no contentd is running for ", project));
  }
  Channel channel = ChannelToAddress(Cat("unix:", address.sun_path));
  channel.name = JoinPath(RealPath(project).value_or(project), kSocketPath);
  channel.project = std::make_shared<const File>(std::move(folder));
  return channel;
}

Channel ChannelToAddress(const std::string& address, ChannelCredentials credentials) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  if (address.starts_with("unix:"))
    return {grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments),
            address};

  const absl::StatusOr<ChannelSecurity> security = SecurityFor(address, std::move(credentials));
  if (!security.ok()) return Unusable(address, std::string(security.status().message()));
  Senders senders;
  if (!security->authorization.empty())
    senders.push_back(std::make_unique<TokenSenders>(security->authorization));
  return {hooks::CreateCustomChannelWithInterceptors(
              address,
              security->uses_tls ? grpc::SslCredentials({.pem_root_certs = security->trusted})
                                 : grpc::InsecureChannelCredentials(),
              arguments, std::move(senders)),
          address};
}

std::string ExplainFailure(const absl::Status& failure) {
  std::string message(failure.message());
  const auto says = [&](const char* words) { return message.find(words) != std::string::npos; };
  if (says("Socket closed") || says("Ssl handshake failed") || says("peer certificate"))
    message +=
        "; if it uses TLS, name its certificate in [team] or in CONTENT_CERTIFICATE, and call it "
        "by a name that is in that";
  return message;
}

}  // namespace content
