// Where a pak's bytes are, for an engine that has its own way to them.

#ifndef CONTENT_CLIENT_PAK_DATA_H_
#define CONTENT_CLIENT_PAK_DATA_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "base/bytes.h"

namespace content {

// A name that is in use is refused for other content. Payloads are copied unless the pak starts on
// a multiple of 16 bytes.
class PakData {
 public:
  // Fills all of `out`. It is called from several workers at once, and from the
  // thread that mounts the pak.
  using Read = std::function<absl::Status(uint64_t offset, std::span<char> out)>;

  // Assets keep the bytes' owner alive.
  static PakData InMemory(std::string name, Bytes bytes);
  // Such as an entry of an APK that is not compressed. Its name is the path, "@" and the offset.
  // A size of 0 is the rest of the file.
  static PakData InFile(const std::string& path, uint64_t offset, uint64_t size);
  static PakData ReadThrough(std::string name, uint64_t size, Read read);

  const std::string& name() const { return name_; }

 private:
  friend class SourceLayers;

  PakData() = default;

  std::string name_;
  Bytes bytes_;
  std::optional<std::string> path_;
  uint64_t offset_ = 0;
  std::optional<uint64_t> size_;
  Read read_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_PAK_DATA_H_
