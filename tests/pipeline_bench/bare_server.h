// gRPC with none of our work behind it: an empty call, and a stream of one constant buffer.

#ifndef CONTENT_TESTS_PIPELINE_BENCH_BARE_SERVER_H_
#define CONTENT_TESTS_PIPELINE_BENCH_BARE_SERVER_H_

#include <string>

namespace content {

inline constexpr char kBareServerFlag[] = "--bare-server";

// Serves until it is killed, once it has printed a line. Unpin is the empty call. Read streams as
// many bytes as the request's length.
int ServeBare(const std::string& address);

}  // namespace content

#endif  // CONTENT_TESTS_PIPELINE_BENCH_BARE_SERVER_H_
