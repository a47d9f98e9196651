#include "cooker/importers/gltf/glb.h"

#include <cstdint>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content::gltf {
namespace {

constexpr size_t kHeaderSize = 12;
constexpr size_t kChunkHeaderSize = 8;
constexpr uint32_t kJsonChunk = 0x4E4F534A;
constexpr uint32_t kBinaryChunk = 0x004E4942;

absl::Status Damaged(std::string_view cause) {
  return ContentError("invalid-gltf", Cat(cause, "; the GLB is damaged, so export it again"));
}

}  // namespace

bool IsGlb(std::string_view file) {
  return !file.empty() && std::string_view("glTF").starts_with(file.substr(0, 4));
}

absl::StatusOr<Chunks> SplitGlb(std::string_view file) {
  if (file.size() < kHeaderSize) return TruncatedError("the GLB ends inside its header");
  if (const auto version = LoadAt<uint32_t>(file, 4); version != 2) {
    return ContentError("unsupported-version",
                        Cat("the file is a GLB of version ", version, "; export it as glTF 2.0"));
  }
  const auto length = LoadAt<uint32_t>(file, 8);
  if (length > file.size())
    return TruncatedError(Cat("the GLB has ", file.size(), " of its ", length, " bytes"));

  Chunks chunks;
  for (size_t at = kHeaderSize; Fits(at, kChunkHeaderSize, length);) {
    const auto size = LoadAt<uint32_t>(file, at);
    const auto type = LoadAt<uint32_t>(file, at + 4);
    if (!Fits(at + kChunkHeaderSize, size, length))
      return Damaged("a chunk runs past the end of the file");
    const std::string_view data = file.substr(at + kChunkHeaderSize, size);
    if (type == kJsonChunk && at == kHeaderSize) chunks.json = data;
    if (type == kBinaryChunk && !chunks.binary) chunks.binary = data;
    at += kChunkHeaderSize + size;
  }
  // Some exporters pad with zeros where spaces are due.
  while (chunks.json.ends_with('\0')) chunks.json.remove_suffix(1);
  if (chunks.json.empty()) return Damaged("the first chunk holds no JSON");
  return chunks;
}

}  // namespace content::gltf
