// Calls to the daemon.

#ifndef CONTENT_CONTENTCTL_CALL_H_
#define CONTENT_CONTENTCTL_CALL_H_

#include <utility>

#include "base/status.h"
#include "client/channel.h"
#include "client/grpc_status.h"
#include "content/v1/content.grpc.pb.h"

namespace content {

template <class Stub, class Request, class Response>
absl::StatusOr<Response> Call(const Channel& channel,
                              grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                           Response*),
                              const Request& request) {
  Stub stub(channel.grpc);
  grpc::ClientContext context;
  Response response;
  RETURN_IF_ERROR(FromWire((stub.*method)(&context, request, &response)));
  return response;
}

template <class Stub, class Request, class Response>
absl::StatusOr<Response> CallForAllPages(const Channel& channel,
                                         grpc::Status (Stub::*method)(grpc::ClientContext*,
                                                                      const Request&, Response*),
                                         Request request) {
  ASSIGN_OR_RETURN(Response whole, Call(channel, method, request));
  while (!whole.next_page_token().empty()) {
    request.set_page_token(std::exchange(*whole.mutable_next_page_token(), ""));
    ASSIGN_OR_RETURN(const Response page, Call(channel, method, request));
    whole.MergeFrom(page);
  }
  return whole;
}

}  // namespace content

#endif  // CONTENT_CONTENTCTL_CALL_H_
