#include "cooker/importers/gltf/buffers.h"

#include <algorithm>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/meshopt.h"
#include "cooker/importers/gltf/uri.h"
#include "cooker/importers/source_check.h"

namespace content::gltf {
namespace {

// Compressed meshes and sparse morph targets can be some hundred times their size in the file.
constexpr uint64_t kMaxGrowth = 512;
constexpr uint64_t kAllowance = uint64_t{32} << 20;

std::string Quoted(std::string_view path) {
  return Cat("\"", Printable(TruncateUtf8(path, 200)), "\"");
}

}  // namespace

absl::StatusOr<Bytes> Buffers::ReadView(const Property& view) {
  const Property extension = MeshoptExtension(view);
  if (!extension.present()) return ReadRange(view);
  absl::StatusOr<Bytes> bytes = Decompress(extension);
  const bool has_plain_copy = view["buffer"].ElementOf("buffers")["uri"].present();
  if (!bytes.ok() && has_plain_copy && ToDiagnostic(bytes.status()).code == "unsupported-extension")
    return ReadRange(view);
  return bytes;
}

absl::StatusOr<Bytes> Buffers::Decompress(const Property& extension) {
  const std::string key = extension.ToJson();
  if (const auto known = decompressed_.find(key); known != decompressed_.end())
    return known->second;
  ASSIGN_OR_RETURN(const Bytes encoded, ReadRange(extension));
  RETURN_IF_ERROR(Reserve(uint64_t{extension["count"].Required().Unsigned()} *
                              extension["byteStride"].Required().Unsigned(),
                          extension));
  ASSIGN_OR_RETURN(std::string bytes, DecodeMeshopt(extension, encoded.view()));
  return decompressed_[key] = Bytes(std::move(bytes));
}

absl::StatusOr<Bytes> Buffers::ReadRange(const Property& range) {
  const Property reference = range["buffer"].Required();
  const uint32_t index = reference.IndexInto("buffers").value_or(0);
  const uint32_t offset = range["byteOffset"].Unsigned();
  const uint32_t length = range["byteLength"].Required().Unsigned();
  RETURN_IF_ERROR(range.status());
  if (!buffers_.contains(index)) {
    ASSIGN_OR_RETURN(buffers_[index], Load(reference.ElementOf("buffers"), index));
  }
  const Bytes& buffer = buffers_[index];
  if (!Fits(offset, length, buffer.size())) return range.Reject("lies outside its buffer");
  return buffer.Slice(offset, length);
}

absl::Status Buffers::Reserve(uint64_t size, const Property& owner) {
  if (Fits(bytes_reserved_, size, kAllowance + bytes_read_ * kMaxGrowth)) {
    bytes_reserved_ += size;
    return absl::OkStatus();
  }
  return owner.Error("limit-exceeded",
                     Cat("takes the model's data past the limit of ", kMaxGrowth,
                         " times the size of its files; check its count, and export again"));
}

absl::StatusOr<Bytes> Buffers::Load(const Property& buffer, uint32_t index) {
  const Property uri = buffer["uri"];
  const uint32_t length = buffer["byteLength"].Required().Unsigned();
  const bool is_data = IsDataUri(uri.String());
  RETURN_IF_ERROR(buffer.status());
  Bytes bytes;
  if (!uri.present()) {
    if (index != 0 || !binary_) return buffer.Reject("has no uri, and no GLB chunk holds it");
    bytes = Bytes(*binary_, nullptr);
  } else if (is_data) {
    ASSIGN_OR_RETURN(std::string data, DecodeDataUri(uri));
    bytes = Bytes(std::move(data));
  } else {
    ASSIGN_OR_RETURN(bytes, LoadFile(uri));
  }
  if (bytes.size() >= length) return bytes;
  const std::string name = uri.present() && !is_data ? Quoted(uri.String()) : buffer.Path();
  return TruncatedError(Cat(name, " has ", bytes.size(), " of its ", length, " bytes"));
}

absl::StatusOr<Bytes> Buffers::LoadFile(const Property& uri) {
  ASSIGN_OR_RETURN(std::string path, DecodeFileUri(uri));
  if (IsAbsolute(path)) {
    return uri.Error("invalid-uri",
                     Cat("is the absolute path ", Quoted(path),
                         "; put the file beside the model and name it by a relative path"));
  }
  std::replace(path.begin(), path.end(), '\\', '/');
  if (const auto known = files_.find(path); known != files_.end()) return known->second;

  ASSIGN_OR_RETURN(std::optional<std::string> file, request_.read_input(path));
  // An exporter that does not encode may have meant "%20" as it stands.
  if (const std::string written(uri.String());
      !file && written != path && written.find('\\') == std::string::npos) {
    ASSIGN_OR_RETURN(file, request_.read_input(written));
  }
  if (!file) {
    return uri.Error(
        "missing-buffer",
        Cat("names ", Quoted(path),
            ", which does not exist; copy it along with the model, or export as .glb"));
  }
  RETURN_IF_ERROR(CheckHasContent(*file, Quoted(path)));
  bytes_read_ += file->size();
  return files_[path] = Bytes(*std::move(file));
}

}  // namespace content::gltf
