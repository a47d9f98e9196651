#include "client/channel.h"

#include <grpcpp/create_channel.h>
#include <sys/socket.h>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {

sockaddr_un SocketAddress(const File& project) {
  sockaddr_un address{.sun_family = AF_UNIX};
  Cat("/proc/self/fd/", project.fd(), "/", kSocketPath)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

absl::StatusOr<Channel> ChannelToProject(const std::string& project) {
  ASSIGN_OR_RETURN(File folder, File::Open(project, File::Mode::kFolder));
  const sockaddr_un address = SocketAddress(folder);
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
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

Channel ChannelToAddress(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  return {grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments),
          address};
}

}  // namespace content
