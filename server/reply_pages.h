// Cuts replies that gRPC's clients would refuse by default, and keeps the rest for them to ask for.

#ifndef CONTENT_SERVER_REPLY_PAGES_H_
#define CONTENT_SERVER_REPLY_PAGES_H_

#include <google/protobuf/message.h>

#include <chrono>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace content {

inline constexpr size_t kLargestReply = 4 << 20;
// What a page's lists may take. The rest is for its other fields.
inline constexpr size_t kPageBytes = kLargestReply - (256 << 10);

// Thread-safe. A reply is a CookResponse or a GetStatusResponse.
class ReplyPages {
 public:
  // Leaves the first page in `reply`.
  void Cut(google::protobuf::Message& reply);
  absl::Status Fetch(const std::string& token, google::protobuf::Message& page);

 private:
  struct Rest {
    std::string id;
    std::chrono::steady_clock::time_point until;
    std::vector<std::unique_ptr<google::protobuf::Message>> pages;
  };

  std::mutex mutex_;  // Guards the next one.
  std::list<Rest> kept_;
};

}  // namespace content

#endif  // CONTENT_SERVER_REPLY_PAGES_H_
