// The layout that all descriptors but the Model share: a description of 48 bytes, then the
// references, then a body. For the codecs in this folder.
//
// T has `references`, `Description(f)` for its fixed-size fields and `Body(f)` for the rest.

#ifndef CONTENT_FORMAT_FRAMED_H_
#define CONTENT_FORMAT_FRAMED_H_

#include <string>
#include <string_view>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "format/blob.h"

namespace content {

inline constexpr size_t kDescriptionSize = 48;

template <class T>
std::string EncodeFramed(AssetType type, const T& value, uint16_t revision = 0) {
  ByteWriter description;
  const_cast<T&>(value).Description(description);
  description.PadTo(kDescriptionSize);
  ByteWriter data;
  data(value.references);
  const_cast<T&>(value).Body(data);
  return EncodeBlob({type, description.Take(), data.Take(), revision});
}

// Reads the references from the start of a blob's data, and checks their types.
absl::Status ReadFramedReferences(const Blob& blob, ByteReader& data, References& references);

absl::Status WrongBlobType(AssetType found, AssetType wanted);

template <class T>
absl::StatusOr<T> DecodeFramed(AssetType type, std::string_view bytes) {
  const absl::StatusOr<Blob> blob = DecodeBlob(bytes);
  if (!blob.ok()) return blob.status();
  if (blob->type != type) return WrongBlobType(blob->type, type);
  T value;
  ByteReader data(blob->data);
  if (absl::Status status = ReadFramedReferences(*blob, data, value.references); !status.ok())
    return status;
  ByteReader description(blob->description);
  value.Description(description);
  value.Body(data);
  if (!data.ok())
    return ContentError("blob-count", Cat("a count or field at data offset ", data.position(),
                                          " runs past the descriptor's end"));
  if (data.remaining() != 0)
    return ContentError("blob-size",
                        Cat(data.remaining(), " bytes follow the descriptor's last field"));
  return value;
}

// For a type whose second version is the layout of Revised, which converts to T.
template <class T, class Revised>
absl::StatusOr<T> DecodeEitherVersion(AssetType type, std::string_view bytes) {
  const absl::StatusOr<Blob> blob = DecodeBlob(bytes);
  if (!blob.ok() || blob->revision == 0) return DecodeFramed<T>(type, bytes);
  absl::StatusOr<Revised> revised = DecodeFramed<Revised>(type, bytes);
  if (!revised.ok()) return revised.status();
  return T(*std::move(revised));
}

// Whether `position` names a row of that kind, or a handle of that type.
bool NamesRow(const References& references, uint32_t position, ResourceKind kind);
bool NamesHandle(const References& references, uint32_t position, AssetType type);

}  // namespace content

#endif  // CONTENT_FORMAT_FRAMED_H_
