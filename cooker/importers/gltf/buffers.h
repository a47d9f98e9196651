// The bytes behind a file's buffer views. A buffer is read when it is first needed.

#ifndef CONTENT_COOKER_IMPORTERS_GLTF_BUFFERS_H_
#define CONTENT_COOKER_IMPORTERS_GLTF_BUFFERS_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "cooker/importers/gltf/document.h"
#include "cooker/importers/importer.h"

namespace content::gltf {

class Buffers {
 public:
  // `binary` is a GLB's chunk. The request must outlive this and every view.
  Buffers(const ImportRequest& request, std::optional<std::string_view> binary)
      : request_(request), binary_(binary), bytes_read_(request.source.size()) {}

  // `view` is an element of "bufferViews". One that is compressed is decoded, once.
  absl::StatusOr<Bytes> ReadView(const Property& view);

  // Call before allocating `size` bytes for `owner`. All such sizes together must stay in
  // proportion to the bytes read, so that a few numbers in a tiny file cannot claim the machine's
  // memory.
  absl::Status Reserve(uint64_t size, const Property& owner);

 private:
  // `range` has a buffer, a byteOffset and a byteLength.
  absl::StatusOr<Bytes> ReadRange(const Property& range);
  absl::StatusOr<Bytes> Decompress(const Property& extension);
  absl::StatusOr<Bytes> Load(const Property& buffer, uint32_t index);
  absl::StatusOr<Bytes> LoadFile(const Property& uri);

  const ImportRequest& request_;
  std::optional<std::string_view> binary_;
  std::map<uint32_t, Bytes> buffers_;
  std::map<std::string, Bytes> files_;
  std::map<std::string, Bytes> decompressed_;  // By the JSON of the extension.
  uint64_t bytes_read_;
  uint64_t bytes_reserved_ = 0;
};

}  // namespace content::gltf

#endif  // CONTENT_COOKER_IMPORTERS_GLTF_BUFFERS_H_
