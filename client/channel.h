// Reaching a daemon, for our own programs. Games use client.h.

#ifndef CONTENT_CLIENT_CHANNEL_H_
#define CONTENT_CLIENT_CHANNEL_H_

#include <sys/un.h>

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "base/file_system.h"
#include "client/credentials.h"

namespace grpc {
class ChannelInterface;
}

namespace content {

inline constexpr char kSocketPath[] = "content/contentd.sock";

struct Channel {
  std::shared_ptr<grpc::ChannelInterface> grpc;
  std::string name;                     // For messages.
  std::shared_ptr<const File> project;  // What the socket's address is relative to.
};

// The socket's address by way of the open project folder, so that it fits however long the path is.
sockaddr_un SocketAddress(const File& project);

// Unavailable when no daemon listens there.
absl::StatusOr<Channel> ChannelToProject(const std::string& project);

Channel ChannelToAddress(const std::string& address, ChannelCredentials credentials = {});

// The message of a failed call, with the likely cause if it looks like a mismatch over TLS.
std::string ExplainFailure(const absl::Status& failure);

}  // namespace content

#endif  // CONTENT_CLIENT_CHANNEL_H_
