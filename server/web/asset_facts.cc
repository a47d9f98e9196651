#include "server/web/asset_facts.h"

#include <set>

#include "absl/strings/str_join.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/block_decoder.h"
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

constexpr size_t kMostText = 256 << 10;

// Only where JSON's syntax lets it, so the start of a file will do.
std::string Indented(std::string_view json) {
  std::string text;
  size_t depth = 0;
  bool in_string = false;
  const auto new_line = [&] { text.append("\n").append(2 * std::min<size_t>(depth, 40), ' '); };
  for (size_t at = 0; at < json.size() && text.size() <= kMostText; ++at) {
    const char c = json[at];
    const bool is_empty = json.substr(at, 2) == "{}" || json.substr(at, 2) == "[]";
    if (in_string ? c == '\\' : is_empty) {
      text += json.substr(at++, 2);
      continue;
    }
    in_string ^= c == '"';
    if (!in_string && (c == '}' || c == ']') && depth > 0) --depth, new_line();
    if (in_string || c != ' ') text += c;
    if (in_string) continue;
    if (c == '{' || c == '[') ++depth;
    if (c == '{' || c == '[' || c == ',') new_line();
    if (c == ':') text += ' ';
  }
  return text;
}

void SetText(std::string_view text, bool is_whole, AssetFacts& facts) {
  facts.text = TruncateUtf8(text, kMostText);
  facts.is_text_cut = !is_whole || facts.text.size() < text.size();
}

void Describe(const Texture& texture, AssetFacts& facts) {
  facts.lines = {{"Texels", Cat(texture.width, " × ", texture.height)},
                 {"Format", Cat(TextureFormatName(texture.format))},
                 {"Usage", Cat(UsageName(texture.usage))}};
  if (texture.shape != TextureShape::kFlat)
    facts.lines.push_back({"Shape", Cat(ShapeName(texture.shape), " of ", texture.layers)});
  if (texture.is_prefiltered) facts.lines.push_back({"Mips", "filtered by roughness"});
  facts.layers = texture.layers;
  facts.is_cube = texture.shape == TextureShape::kCube;
  facts.is_hdr = texture.format == TextureFormat::kRgba16F || IsPackedHdr(texture.format);
  for (const Mip& mip : texture.mips) facts.mips.push_back({mip.width, mip.height});
}

void Describe(const SpriteAtlas& atlas, AssetFacts& facts) {
  facts.lines = {{"Sprites", Cat(atlas.sprites.size())},
                 {"Pages", Cat(atlas.references.handles.size())}};
  facts.atlas = atlas;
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
  SetText(Indented(data.json), true, facts);
}

void Describe(const Clip& clip, AssetFacts& facts) {
  facts.lines = {{"Clip", clip.name.empty() ? "unnamed" : clip.name},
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

void DescribeFile(const Container& container, const AssetInfo& asset, const RowId& id,
                  uint64_t size, AssetFacts& facts) {
  // A few more, to end with a whole character.
  const Bytes bytes =
      container.ReadPayloadRange(id, 0, std::min<uint64_t>(size, kMostText + 4)).value_or(Bytes());
  const std::string_view start = TruncateUtf8(bytes.view(), kMostText);
  if (!IsUtf8(start) || start.find('\0') != std::string::npos) return;
  const bool is_one_line = start.find('\n') >= start.size() - 1;
  SetText(AsciiLower(Extension(asset.path.str())) == ".json" && is_one_line ? Indented(start)
                                                                            : std::string(start),
          start.size() == size, facts);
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
      DescribeFile(container, asset, references.rows[0], rows[0].size, facts);
  }
  return facts;
}

}  // namespace content
