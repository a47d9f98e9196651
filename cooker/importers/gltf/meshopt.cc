#include "cooker/importers/gltf/meshopt.h"

#include <meshoptimizer.h>

#include "base/status.h"
#include "base/text.h"

namespace content::gltf {

namespace {

// The high half of a stream's first byte tells its kind, and the low half its version.
constexpr uint8_t kSecondVertexCodec = 0xA1;

absl::Status TooNew(const Property& extension, std::string_view what) {
  return extension.Error("unsupported-extension",
                         Cat("uses ", what,
                             ", which cannot be decoded; compress with EXT_meshopt_compression "
                             "instead, as gltfpack -c does"));
}

absl::Status Unfilter(const Property& extension, size_t count, size_t stride, std::string& bytes) {
  const std::string_view filter = extension["filter"].String("NONE");
  if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
    meshopt_decodeFilterOct(bytes.data(), count, stride);
  } else if (filter == "QUATERNION" && stride == 8) {
    meshopt_decodeFilterQuat(bytes.data(), count, stride);
  } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
    meshopt_decodeFilterExp(bytes.data(), count, stride);
  } else if (filter == "COLOR") {
    return TooNew(extension, "the COLOR filter");
  } else if (filter != "NONE") {
    return extension["filter"].Reject("is no filter for that byteStride");
  }
  return extension.status();
}

}  // namespace

Property MeshoptExtension(const Property& view) {
  const Property older = view.Extension("EXT_meshopt_compression");
  return older.present() ? older : view.Extension("KHR_meshopt_compression");
}

absl::StatusOr<std::string> DecodeMeshopt(const Property& extension, std::string_view encoded) {
  const size_t count = extension["count"].Unsigned();
  const size_t stride = extension["byteStride"].Unsigned();
  const std::string_view mode = extension["mode"].Required().String();
  const auto* from = reinterpret_cast<const unsigned char*>(encoded.data());
  const bool is_index_size = stride == 2 || stride == 4;

  // The decoders assert what is tested here.
  decltype(&meshopt_decodeVertexBuffer) decode = nullptr;
  if (mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0)
    decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES" && is_index_size && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES" && is_index_size) decode = meshopt_decodeIndexSequence;
  if (decode == nullptr)
    return extension["mode"].Reject("is no mode for that count and byteStride");

  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, from, encoded.size()) != 0) {
    if (!encoded.empty() && from[0] == kSecondVertexCodec)
      return TooNew(extension, "version 1 of the vertex codec");
    return extension.Reject("holds data that is damaged");
  }
  RETURN_IF_ERROR(Unfilter(extension, count, stride, bytes));
  return bytes;
}

}  // namespace content::gltf
