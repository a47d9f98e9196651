// The gRPC handlers. They read snapshots, and ask the cooker's thread for anything else.

#ifndef CONTENT_SERVER_SERVICES_H_
#define CONTENT_SERVER_SERVICES_H_

#include <memory>

#include "cooker/cooker.h"
#include "server/access/guard.h"
#include "server/leases.h"

namespace grpc {
class Service;
}

namespace content {

std::shared_ptr<grpc::Service> MakeContentService(Cooker& cooker, Leases& leases, Guard& guard);
std::shared_ptr<grpc::Service> MakeEditorService(Cooker& cooker, Leases& leases, Guard& guard);
std::shared_ptr<grpc::Service> MakeProjectService(Cooker& cooker);

}  // namespace content

#endif  // CONTENT_SERVER_SERVICES_H_
