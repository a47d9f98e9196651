#include "format/blob.h"

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "format/unknown_types.h"

namespace content {
namespace {

constexpr std::string_view kMagic = "AAS1";

int FirstVersion(AssetType type) { return type == AssetType::kModel ? 1 : 256; }

int LastVersion(AssetType type) {
  const bool is_revised = type == AssetType::kTexture || type == AssetType::kMesh ||
                          type == AssetType::kModelNodes || type == AssetType::kScene ||
                          type == AssetType::kClip;
  return FirstVersion(type) + (is_revised ? 1 : 0);
}

}  // namespace

std::string_view AssetTypeName(AssetType type) {
  switch (type) {
    case AssetType::kTexture:
      return "texture";
    case AssetType::kMesh:
      return "mesh";
    case AssetType::kMaterialTemplate:
      return "material";
    case AssetType::kMaterialInstance:
      return "material-instance";
    case AssetType::kModel:
      return "model";
    case AssetType::kModelNodes:
      return "nodes";
    case AssetType::kSkeleton:
      return "skeleton";
    case AssetType::kClip:
      return "clip";
    case AssetType::kScene:
      return "scene";
    case AssetType::kRaw:
      return "raw";
    case AssetType::kData:
      return "data";
    case AssetType::kSprites:
      return "sprites";
    case AssetType::kCompressedClip:
      return "compressed-clip";
    case AssetType::kNone:
      break;
  }
  return "";
}

std::string EncodeBlob(const Blob& blob) {
  ByteWriter writer;
  writer.Raw(kMagic);
  writer(static_cast<uint16_t>(FirstVersion(blob.type) + blob.revision), blob.type, uint8_t{0},
         static_cast<uint32_t>(blob.description.size()), static_cast<uint32_t>(blob.data.size()));
  writer.Raw(blob.description);
  writer.Raw(blob.data);
  return writer.Take();
}

absl::StatusOr<Blob> DecodeBlob(std::string_view bytes) {
  if (bytes.size() < kBlobHeaderSize || !bytes.starts_with(kMagic))
    return ContentError("blob-header", "the descriptor does not start with an AAS1 header");
  ByteReader reader(bytes.substr(kMagic.size()));
  Blob blob;
  uint16_t version = 0;
  uint8_t flags = 0;
  uint32_t description_size = 0;
  uint32_t data_size = 0;
  reader(version, blob.type, flags, description_size, data_size);
  if (!IsTypeNumber(blob.type))
    return ContentError("blob-type", Cat(static_cast<int>(blob.type), " is no type's number"));
  if (IsKnownType(blob.type) &&
      (version < FirstVersion(blob.type) || version > LastVersion(blob.type)))
    return ContentError("blob-version",
                        Cat("the ", AssetTypeName(blob.type), " has version ", version,
                            ", and this reader knows ", LastVersion(blob.type)));
  blob.revision = version - FirstVersion(blob.type);
  if (flags != 0) return ContentError("blob-header", "the header's flags are not zero");
  if (uint64_t{description_size} + data_size != reader.remaining()) {
    return ContentError("blob-size", Cat("the header gives ", description_size, " + ", data_size,
                                         " bytes, and ", reader.remaining(), " follow it"));
  }
  blob.description = reader.Raw(description_size);
  blob.data = reader.Raw(data_size);
  return blob;
}

}  // namespace content
