#ifndef CONTENT_BASE_BYTES_H_
#define CONTENT_BASE_BYTES_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"

namespace content {

// Takes a stream of bytes a piece at a time. A failure ends the stream.
using ChunkSink = std::function<absl::Status(std::string_view chunk)>;

// Immutable bytes that keep their storage, a string or a mapping, alive. Cheap to copy.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string data) {
    auto owned = std::make_shared<const std::string>(std::move(data));
    view_ = *owned;
    owner_ = std::move(owned);
  }
  Bytes(std::string_view view, std::shared_ptr<const void> owner)
      : view_(view), owner_(std::move(owner)) {}

  std::string_view view() const { return view_; }
  size_t size() const { return view_.size(); }

  // Requires offset <= size().
  Bytes Slice(size_t offset, size_t size) const { return {view_.substr(offset, size), owner_}; }

 private:
  std::string_view view_;
  std::shared_ptr<const void> owner_;
};

}  // namespace content

#endif  // CONTENT_BASE_BYTES_H_
