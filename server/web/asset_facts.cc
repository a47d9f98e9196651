#include "server/web/asset_facts.h"

#include <set>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "format/animation.h"
#include "format/compressed_clip.h"
#include "format/descriptor.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/scene.h"
#include "format/sprites.h"
#include "format/texture.h"

namespace content {
namespace {

constexpr size_t kMostText = 16 << 10;

void Describe(const Texture& texture, AssetFacts& facts) {
  facts.lines = {{"Texels", Cat(texture.width, " × ", texture.height)},
                 {"Format", Cat(TextureFormatName(texture.format))},
                 {"Usage", Cat(UsageName(texture.usage))}};
  if (texture.shape != TextureShape::kFlat)
    facts.lines.push_back({"Shape", Cat(ShapeName(texture.shape), " of ", texture.layers)});
  for (const Mip& mip : texture.mips) facts.mips.push_back({mip.width, mip.height});
}

void Describe(const SpriteAtlas& atlas, AssetFacts& facts) {
  facts.lines = {{"Sprites", Cat(atlas.sprites.size())},
                 {"Pages", Cat(atlas.references.handles.size())}};
}

void Describe(const Mesh& mesh, AssetFacts& facts) {
  for (size_t i = 0; i < mesh.submeshes.size(); ++i) {
    const Submesh& submesh = mesh.submeshes[i];
    facts.lines.push_back(
        {Cat("Submesh ", i),
         Cat(submesh.index_count / CornersOf(submesh.topology), " ", TopologyName(submesh.topology),
             ", ", submesh.vertex_count, " vertices of ", submesh.vertices.stride, " bytes")});
    for (size_t level = 0; level < submesh.lods.size(); ++level)
      facts.lines.push_back(
          {Cat("LOD ", level + 1), Cat(submesh.lods[level].index_count / 3, " triangles, within ",
                                       submesh.lods[level].error, " m")});
    if (submesh.meshlets) facts.lines.push_back({"Meshlets", Cat(submesh.meshlets->count)});
  }
  for (const MorphTarget& target : mesh.targets)
    facts.lines.push_back({"Morph target", target.name});
}

void Describe(const Material& material, AssetFacts& facts) {
  facts.lines = {{"Shader", material.shader}};
  for (const MaterialParameter& parameter : material.parameters)
    facts.lines.push_back(
        {parameter.name, parameter.text + absl::StrJoin(parameter.numbers, ", ")});
}

void Describe(const Model& model, AssetFacts& facts) {
  facts.lines = {{"Nodes", Cat(model.nodes.size())}};
}
void Describe(const Scene& scene, AssetFacts& facts) {
  facts.lines = {{"Nodes", Cat(scene.nodes.size())}};
}
void Describe(const Skeleton& skeleton, AssetFacts& facts) {
  facts.lines = {{"Joints", Cat(skeleton.joints.size())}};
}
void Describe(const DataAsset& data, AssetFacts& facts) {
  facts.text = TruncateUtf8(data.json, kMostText);
}

void Describe(const Clip& clip, AssetFacts& facts) {
  facts.lines = {{"Clip", clip.name},
                 {"Duration", Cat(clip.duration, " s")},
                 {"Channels", Cat(clip.channels.size())}};
}

// Each decoder refuses the descriptors of the other types.
void DescribeAny(std::string_view descriptor, AssetFacts& facts) {
  const auto as = [&](auto decode) {
    if (const auto value = decode(descriptor); value.ok()) Describe(*value, facts);
  };
  as(DecodeTexture), as(DecodeMesh), as(DecodeMaterial), as(DecodeModel), as(DecodeScene),
      as(DecodeSkeleton), as(DecodeDataAsset), as(DecodeClip), as(DecodeCompressedClip),
      as(DecodeSpriteAtlas);
}

std::string StartOfText(const Container& container, const RowId& row) {
  std::string start;
  container
      .StreamPayload(row,
                     [&](std::string_view chunk) {
                       start = TruncateUtf8(chunk, kMostText);
                       return absl::CancelledError("that is enough");
                     })
      .IgnoreError();
  return IsUtf8(start) && start.find('\0') == std::string::npos ? start : "";
}
}  // namespace

absl::StatusOr<AssetFacts> FindFacts(const Container& container, const AssetInfo& asset) {
  AssetFacts facts;
  ASSIGN_OR_RETURN(std::vector<AssetInfo> closure, container.Closure(asset.key, {}));
  closure.insert(closure.begin(), asset);
  std::set<RowId> counted;
  for (const AssetInfo& part : closure) {
    ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(part.key));
    ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
    ASSIGN_OR_RETURN(const std::vector<ResourceRow> rows, container.ReadRows(references.rows));
    facts.version += ContentHash(part.path, descriptor.view(), rows);
    facts.total_size += descriptor.size();
    for (size_t i = 0; i < rows.size(); ++i)
      facts.total_size += counted.insert(references.rows[i]).second ? rows[i].size : 0;
    if (part.type == AssetType::kMesh) {
      for (const Submesh& submesh : DecodeMesh(descriptor.view()).value_or(Mesh{}).submeshes)
        facts.lods = std::max(facts.lods, submesh.lods.size());
    }
    if (part.key != asset.key) continue;
    facts.size = facts.total_size;
    DescribeAny(descriptor.view(), facts);
    if (asset.type == AssetType::kRaw && !rows.empty())
      facts.text = StartOfText(container, references.rows[0]);
  }
  return facts;
}

}  // namespace content
