#include "cooker/importers/gltf/draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/draco_version.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <stdexcept>
#include <utility>

#include "base/status.h"
#include "base/text.h"

namespace content::gltf {

namespace {

constexpr char kExtension[] = "KHR_draco_mesh_compression";
constexpr uint64_t kBytesToDecodeAnElement = 64;

// How many faces and points the stream says it has. The decoder allocates for them unasked.
std::optional<uint64_t> ClaimedElements(draco::DecoderBuffer stream) {
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() || header.version_major != 2)
    return std::nullopt;
  stream.set_bitstream_version(DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor));
  draco::GeometryMetadata metadata;
  if ((header.flags & METADATA_FLAG_MASK) != 0 &&
      !draco::MetadataDecoder().DecodeGeometryMetadata(&stream, &metadata))
    return std::nullopt;
  uint32_t first = 0;
  uint32_t second = 0;
  if (header.encoder_type == draco::POINT_CLOUD)
    return stream.Decode(&first) ? std::optional(first) : std::nullopt;

  // glTF asks for version 2.2 of the mesh stream.
  uint8_t traversal = 0;
  const bool read =
      header.version_minor >= 2 &&
      (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING || stream.Decode(&traversal)) &&
      draco::DecodeVarint(&first, &stream) && draco::DecodeVarint(&second, &stream);
  return read ? std::optional(uint64_t{first} + second) : std::nullopt;
}

// Null if the stream is damaged.
std::unique_ptr<draco::PointCloud> Decode(draco::DecoderBuffer stream) {
  try {
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&stream);
    return decoded.ok() ? std::move(decoded).value() : nullptr;
  } catch (const std::logic_error&) {
    return nullptr;
  }
}

// `id` is a member of the extension's "attributes".
absl::StatusOr<FloatArray> ReadAttribute(const Property& id, bool normalized,
                                         draco::PointCloud& cloud, Buffers& buffers) {
  const int32_t position = cloud.GetAttributeIdByUniqueId(id.Unsigned());
  if (position < 0) return id.Reject("names no attribute of the compressed data");
  draco::PointAttribute& attribute = *cloud.attribute(position);
  const uint8_t components = attribute.num_components();
  if (components == 0 || components > 4) return id.Reject("names an attribute of the wrong type");
  const size_t size = size_t{cloud.num_points()} * components;
  RETURN_IF_ERROR(buffers.Reserve(size * sizeof(float), id));
  // Encoders differ in whether they record this, and glTF's accessor has the last word.
  attribute.set_normalized(normalized);
  std::vector<float> values(size);
  for (uint32_t point = 0; point < cloud.num_points(); ++point) {
    const bool is_mapped = attribute.is_mapping_identity() || point < attribute.indices_map_size();
    const draco::AttributeValueIndex value = is_mapped
                                                 ? attribute.mapped_index(draco::PointIndex(point))
                                                 : draco::kInvalidAttributeValueIndex;
    if (value.value() >= attribute.size() ||
        !attribute.ConvertValue(value, &values[size_t{point} * components]))
      return id.Reject("names an attribute that is damaged");
  }
  return FloatArray{components, std::make_shared<const std::vector<float>>(std::move(values))};
}

}  // namespace

bool NeedsDraco(const Property& primitive) {
  if (!primitive.Extension(kExtension).present()) return false;
  std::vector<Property> references = primitive["attributes"].Members();
  references.push_back(primitive["indices"]);
  return std::any_of(references.begin(), references.end(), [](const Property& reference) {
    return reference.present() && !reference.ElementOf("accessors")["bufferView"].present();
  });
}

absl::StatusOr<DracoPrimitive> DecodeDraco(const Property& primitive, Buffers& buffers) {
  const Property extension = primitive.Extension(kExtension);
  ASSIGN_OR_RETURN(const Bytes bytes,
                   buffers.ReadView(extension["bufferView"].Required().ElementOf("bufferViews")));
  draco::DecoderBuffer stream;
  stream.Init(bytes.view().data(), bytes.size());
  const std::optional<uint64_t> elements = ClaimedElements(stream);
  if (!elements) return extension.Reject("holds no Draco stream of version 2.2");
  RETURN_IF_ERROR(buffers.Reserve(*elements * kBytesToDecodeAnElement, extension));
  const std::unique_ptr<draco::PointCloud> cloud = Decode(stream);
  if (cloud == nullptr) return extension.Reject("holds data that is damaged");

  DracoPrimitive result;
  for (const Property& id : extension["attributes"].Members()) {
    const Property accessor = primitive["attributes"][id.key()].ElementOf("accessors");
    ASSIGN_OR_RETURN(result.attributes[std::string(id.key())],
                     ReadAttribute(id, accessor["normalized"].Bool(false), *cloud, buffers));
  }
  if (const auto* mesh = dynamic_cast<const draco::Mesh*>(cloud.get())) {
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
      for (const draco::PointIndex& point : mesh->face(face))
        result.triangles.push_back(point.value());
    }
  }
  return result;
}

std::string DracoVersion() { return Cat("Draco ", draco::kDracoVersion); }

}  // namespace content::gltf
