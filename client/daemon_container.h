#ifndef CONTENT_CLIENT_DAEMON_CONTAINER_H_
#define CONTENT_CLIENT_DAEMON_CONTAINER_H_

#include <memory>

#include "client/client.h"
#include "content/v1/content.pb.h"

namespace content {

absl::StatusOr<std::unique_ptr<DaemonContent>> PinGeneration(
    std::shared_ptr<Client::Connection> connection, const v1::View& view);

}  // namespace content

#endif  // CONTENT_CLIENT_DAEMON_CONTAINER_H_
