// Sends a message's bulk without the copy that serialising it would make.

#ifndef CONTENT_SERVER_LENT_BUFFERS_H_
#define CONTENT_SERVER_LENT_BUFFERS_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "google/protobuf/message_lite.h"
#include "grpcpp/support/byte_buffer.h"

namespace content {

class LentBuffers {
 public:
  // It comes back for another use once gRPC has sent it.
  std::shared_ptr<std::string> Take();

 private:
  struct Shelf {
    std::mutex mutex;  // Guards the next one.
    std::vector<std::unique_ptr<std::string>> free;
  };

  const std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

// The message as if `data` were its field of that number, which is of bytes.
grpc::ByteBuffer WithData(const google::protobuf::MessageLite& message, int field,
                          const std::shared_ptr<std::string>& data);

}  // namespace content

#endif  // CONTENT_SERVER_LENT_BUFFERS_H_
