// Reads single entries of an index in place, for one that is too large to decode whole.

#ifndef CONTENT_FORMAT_INDEX_VIEW_H_
#define CONTENT_FORMAT_INDEX_VIEW_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/hash.h"

namespace content {

// Safe on any input, but it checks only that what it reads is within the bytes.
class IndexView {
 public:
  struct Entry {
    std::string_view file;  // Empty if the entry is damaged.
    uint64_t size = 0;
    Sha256Digest digest{};
  };

  static std::optional<IndexView> Of(std::string_view index);

  size_t size() const;
  Entry operator[](size_t position) const;

 private:
  IndexView(std::string_view strings, std::string_view entries)
      : strings_(strings), entries_(entries) {}

  std::string_view strings_;
  std::string_view entries_;
};

}  // namespace content

#endif  // CONTENT_FORMAT_INDEX_VIEW_H_
