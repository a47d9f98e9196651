// The readers of format/: an index, a row of either table, or a descriptor of any type.

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "base/status.h"
#include "format/container_index.h"
#include "format/descriptor.h"
#include "format/mesh_payloads.h"
#include "format/model.h"
#include "format/pose.h"
#include "format/scene.h"

namespace content {
namespace {

void ReadIndex(std::string_view bytes) {
  Diagnostics faults;
  const ContainerIndex index = DecodeIndex(bytes, faults);
  if (!faults.empty()) return;
  const ContainerIndex again = DecodeIndex(EncodeIndex(index), faults);
  CHECK(faults.empty() && again.entries.size() == index.entries.size());
}

void ReadMeshPayloads(const Mesh& mesh, const std::vector<ResourceRow>& rows, ByteReader& rest) {
  std::vector<Bytes> payloads;
  payloads.reserve(rows.size());
  for (const ResourceRow& row : rows)
    payloads.emplace_back(std::string(rest.Raw(std::min<size_t>(row.size, rest.remaining()))));
  const bool sound = CheckMeshPayloads(mesh, payloads).ok();
  for (const Submesh& submesh : mesh.submeshes) {
    ReadAttribute(submesh, submesh.vertices, Semantic::kPosition, 0, payloads).IgnoreError();
    const bool read = ReadIndices(submesh, submesh.lods.size(), payloads).ok();
    CHECK((ReadMeshlets(submesh, payloads).ok() && read) || !sound);
  }
}

// The rows that a descriptor uses follow it, as long as they decode, and then their payloads.
void ReadDescriptor(std::string_view bytes) {
  if (bytes.size() < kBlobHeaderSize) return;
  const uint64_t size =
      kBlobHeaderSize + uint64_t{LoadAt<uint32_t>(bytes, 8)} + LoadAt<uint32_t>(bytes, 12);
  const std::string_view descriptor = bytes.substr(0, size);
  const absl::StatusOr<References> references = ReadReferences(descriptor);
  if (!references.ok()) return;
  ByteReader rest(bytes.substr(descriptor.size()));
  std::vector<ResourceRow> rows;
  for (const RowId& id : references->rows)
    rows.push_back(DecodeRow(id.kind, rest.Raw(RowSize(id.kind))).value_or(RowZero(id.kind).row));
  if (!CheckDescriptor(descriptor, rows).ok()) return;

  const VirtualPath path = VirtualPath::Trusted("/Content/Asset");
  const std::string rewritten = ReplaceReferences(descriptor, *references);
  CHECK(DependenciesOf(path, rewritten).ok() && CheckDescriptor(rewritten, rows).ok());
  CHECK(ContentHash(path, rewritten, rows) == ContentHash(path, descriptor, rows));
  if (const absl::StatusOr<Mesh> mesh = DecodeMesh(descriptor); mesh.ok())
    ReadMeshPayloads(*mesh, rows, rest);
  if (const auto clip = DecodeCompressedClip(descriptor);
      clip.ok() && rows[0].size <= rest.remaining()) {
    std::array<Transform, 1> pose;
    ClipView(*clip, rest.Raw(rows[0].size))
        .Sample(clip->duration / 2, std::vector<int32_t>(clip->channels.size()), pose);
  }
  if (const absl::StatusOr<Model> model = DecodeModel(descriptor); model.ok()) {
    const Scene scene = SceneOf(*model, {.nodes = std::vector<NodeDetails>(model->nodes.size())});
    CHECK(DecodeScene(EncodeScene(scene)).ok());
  }
}

void ReadNames(std::string_view text) {
  if (const auto path = VirtualPath::Parse(text); path.ok()) {
    CHECK(VirtualPath::Parse(path->str()).value_or(VirtualPath()) == *path);
    CHECK(CheckRelativePath(path->DescriptorPath()).ok());
  }
  if (const auto key = AssetKey::Parse(text)) CHECK(AssetKey::Parse(key->ToString()) == key);
  if (const auto guid = Guid::Parse(text)) CHECK(Guid::Parse(guid->ToString()) == guid);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  ReadIndex(bytes);
  ReadDescriptor(bytes);
  ReadNames(bytes);
  for (const ResourceKind kind : kResourceKinds) {
    if (const auto row = DecodeRow(kind, bytes); row.ok()) CHECK(EncodeRow(*row) == bytes);
  }
  return 0;
}

}  // namespace content
