#include "contentctl/describe.h"

#include <charconv>
#include <map>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/scene/node_json.h"
#include "format/animation.h"
#include "format/compressed_clip.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/scene.h"
#include "format/sprites.h"
#include "format/texture.h"
#include "format/unknown_types.h"

namespace content {
namespace {

// The shortest decimal that gives the float back, so that 0.1 does not print as 0.10000000149.
double Decimal(float value) {
  char digits[32];
  double decimal = value;
  std::from_chars(digits, std::to_chars(digits, digits + sizeof digits, value).ptr, decimal);
  return decimal;
}

Output Decimals(const auto& values) {
  Output list = Output::array();
  for (const float value : values) list.push_back(Decimal(value));
  return list;
}

Output Named(auto value, std::initializer_list<const char*> names) {
  return names.begin()[static_cast<size_t>(value)];
}

Output PathOf(const Container& container, const AssetHandle& handle) {
  const absl::StatusOr<AssetInfo> asset = container.Find(handle.key);
  return asset.ok() ? asset->path.str() : handle.key.ToString();
}

Output DescribeBounds(const Bounds& bounds) {
  return {{"min", Decimals(bounds.min)}, {"max", Decimals(bounds.max)}};
}

Output Parsed(const std::string& json) { return Output::parse(json, nullptr, false); }

Output DescribeScene(const Container& container, const Scene& scene) {
  std::map<AssetKey, std::string> paths;
  const NameHandle path_of = [&](const AssetHandle& handle) {
    if (!paths.contains(handle.key)) paths[handle.key] = PathOf(container, handle);
    return paths[handle.key];
  };
  Output nodes = Output::array();
  for (size_t i = 0; i < scene.nodes.size(); ++i) {
    const NodeDetails& details = scene.details[i];
    Output node = Parsed(WriteNode(scene, i, path_of));
    if (!node.is_object()) node = {{"name", details.name}};
    node["parent"] = scene.nodes[i].parent;
    for (const Guid guid : details.instance < 0 ? std::vector<Guid>() : GuidChain(scene.details, i))
      node["guid_chain"].push_back(guid.ToString());
    if (details.skin)
      node["skin"] = {{"skeleton", path_of(scene.references.handles[details.skin->skeleton])},
                      {"joints", details.skin->nodes}};
    if (!details.morph_weights.empty()) node["morph_weights"] = Decimals(details.morph_weights);
    if (details.collider)
      node["collider"] = {{"shape", CollisionShapeName(details.collider->shape)},
                          {"mesh", path_of(scene.references.handles[details.collider->mesh])}};
    if (details.is_socket) node["socket"] = true;
    if (details.is_hidden) node["hidden"] = true;
    nodes.push_back(std::move(node));
  }
  Output description = {{"nodes", std::move(nodes)}};
  if (!scene.environment.empty()) description["environment"] = Parsed(scene.environment);
  for (const AssetHandle& handle : scene.references.handles) {
    if (IsClip(handle.type)) description["clips"].push_back(path_of(handle));
  }
  return description;
}

// Takes the path of the Model.
absl::StatusOr<Output> DescribeModel(const Container& container, const VirtualPath& path) {
  ASSIGN_OR_RETURN(const Bytes bytes, container.ReadDescriptor(AssetKey::Of(path)));
  ASSIGN_OR_RETURN(const Model model, DecodeModel(bytes.view()));
  ASSIGN_OR_RETURN(const Bytes nodes, container.ReadDescriptor(AssetKey::Of(CompanionPath(path))));
  ASSIGN_OR_RETURN(ModelNodes companion, DecodeModelNodes(nodes.view()));
  if (companion.nodes.size() != model.nodes.size())
    return ContentError("model-node", "the model and its companion differ in their count of nodes");
  return DescribeScene(container, SceneOf(model, std::move(companion)));
}

Output DescribeSkeleton(const Skeleton& skeleton) {
  Output joints = Output::array();
  for (const Joint& joint : skeleton.joints)
    joints.push_back({{"name", joint.name},
                      {"node", joint.node.ToString()},
                      {"parent", joint.parent},
                      {"inverse_bind", Decimals(joint.inverse_bind)}});
  return {{"joints", joints}};
}

Output DescribeClip(const Container& container, const Clip& clip) {
  Output channels = Output::array();
  for (const ClipChannel& channel : clip.channels) {
    channels.push_back(
        {{"node", channel.node_name},
         {"guid", channel.node.ToString()},
         {"property", Named(channel.property, {"position", "rotation", "scale", "weights"})},
         {"interpolation", Named(channel.interpolation, {"linear", "step", "cubic"})},
         {"keys", channel.key_count}});
  }
  Output said = {{"name", clip.name}, {"duration", Decimal(clip.duration)}, {"channels", channels}};
  for (const AssetHandle& skeleton : clip.references.handles)
    said["skeleton"] = PathOf(container, skeleton);
  const Playback& playback = clip.playback;
  if (playback.loops) said["loop"] = true;
  for (const ClipEvent& event : playback.events)
    said["events"].push_back({{"name", event.name}, {"time", Decimal(event.time)}});
  if (!playback.root_motion.empty()) said["root_motion"] = true;
  return said;
}

Output DescribeSubmesh(const Mesh& mesh, const Submesh& submesh) {
  Output attributes = Output::array();
  for (const VertexAttribute& attribute : submesh.vertices.attributes) {
    attributes.push_back(
        Cat(SemanticName(attribute.semantic),
            attribute.semantic >= Semantic::kTexCoord ? Cat("_", attribute.set) : "", " ",
            ComponentTypeName(attribute.type), "x", attribute.components, " at ", attribute.offset,
            attribute.quantisation ? Cat(", within ", attribute.quantisation->error) : ""));
  }
  Output lods = Output::array();
  for (const Lod& lod : submesh.lods)
    lods.push_back({{"index_count", lod.index_count}, {"error", Decimal(lod.error)}});
  return {{"topology", TopologyName(submesh.topology)},
          {"vertex_count", submesh.vertex_count},
          {"index_count", submesh.index_count},
          {"index_size", submesh.index_size},
          {"stride", submesh.vertices.stride},
          {"attributes", attributes},
          {"vertex_row", mesh.references.rows[submesh.vertices.row].index},
          {"index_row", mesh.references.rows[submesh.index_row].index},
          {"lods", lods},
          {"meshlet_count", submesh.meshlets ? submesh.meshlets->count : 0},
          {"bounds", DescribeBounds(submesh.bounds)}};
}

Output DescribeMesh(const Mesh& mesh) {
  Output submeshes = Output::array();
  for (const Submesh& submesh : mesh.submeshes) submeshes.push_back(DescribeSubmesh(mesh, submesh));
  Output targets = Output::array();
  for (const MorphTarget& target : mesh.targets)
    targets.push_back({{"name", target.name}, {"weight", Decimal(target.weight)}});
  Output said = {{"bounds", DescribeBounds(mesh.bounds)},
                 {"submeshes", submeshes},
                 {"morph_targets", targets}};
  if (mesh.collision != CollisionShape::kNone)
    said["collision"] = CollisionShapeName(mesh.collision);
  if (mesh.pads_indices) said["padded_indices"] = true;
  if (mesh.has_authored_lods) said["authored_lods"] = true;
  return said;
}

Output DescribeValue(const MaterialParameter& parameter) {
  if (parameter.type == ParameterType::kText) return parameter.text;
  if (parameter.type == ParameterType::kAsset)
    return {{"$ref", parameter.text.empty() ? Output() : Output(parameter.text)}};
  if (parameter.type == ParameterType::kBool) return parameter.numbers[0] != 0;
  return parameter.numbers.size() == 1 ? Output(Decimal(parameter.numbers[0]))
                                       : Decimals(parameter.numbers);
}

Output DescribeMaterial(const Container& container, const Material& material) {
  Output parameters = Output::object();
  for (const MaterialParameter& parameter : material.parameters)
    parameters[parameter.name] = DescribeValue(parameter);
  Output textures = Output::object();
  const auto wrap = [](Wrap value) { return Named(value, {"repeat", "clamp", "mirror"}); };
  const auto filter = [](Filter value) { return Named(value, {"linear", "nearest", "none"}); };
  for (const MaterialTexture& slot : material.textures) {
    Output& texture = textures[slot.name] = {
        {"asset", PathOf(container, material.references.handles[slot.texture])},
        {"uv_set", slot.uv_set},
        {"wrap", Output::array({wrap(slot.sampler.wrap_u), wrap(slot.sampler.wrap_v)})},
        {"magnify", filter(slot.sampler.magnify)},
        {"minify", filter(slot.sampler.minify)},
        {"mip", filter(slot.sampler.mip)}};
    if (slot.transform != UvTransform{})
      texture["transform"] = {{"offset", Decimals(slot.transform.offset)},
                              {"rotation", Decimal(slot.transform.rotation)},
                              {"scale", Decimals(slot.transform.scale)}};
  }
  return {{"shader", material.shader},
          {"parent",
           material.is_instance ? PathOf(container, material.references.handles[0]) : Output()},
          {"alpha_mode", Named(material.alpha_mode, {"opaque", "mask", "blend"})},
          {"alpha_cutoff", Decimal(material.alpha_cutoff)},
          {"double_sided", material.double_sided},
          {"parameters", parameters},
          {"textures", textures},
          {"extras", material.extras.empty() ? Output() : Parsed(material.extras)}};
}

Output DescribeImage(const Texture& texture) {
  Output said = {{"width", texture.width},
                 {"height", texture.height},
                 {"format", TextureFormatName(texture.format)},
                 {"usage", UsageName(texture.usage)},
                 {"mips", texture.mips.size()},
                 {"row", texture.references.rows[0].index}};
  if (texture.shape != TextureShape::kFlat)
    said.update({{"shape", ShapeName(texture.shape)}, {"layers", texture.layers}});
  if (texture.filter == TextureFilter::kNearest) said["filter"] = "nearest";
  if (texture.is_premultiplied) said["premultiplied"] = true;
  if (texture.is_prefiltered) said["prefilter"] = "ggx";
  for (const float value : texture.irradiance) said["irradiance"].push_back(Decimal(value));
  return said;
}

Output DescribeAtlas(const SpriteAtlas& atlas) {
  Output sprites = Output::array();
  for (const Sprite& sprite : atlas.sprites)
    sprites.push_back({{"name", sprite.name},
                       {"page", sprite.page},
                       {"rectangle", {sprite.x, sprite.y, sprite.width, sprite.height}},
                       {"offset", {sprite.left, sprite.top}},
                       {"original_size", {sprite.original_width, sprite.original_height}},
                       {"pivot", {Decimal(sprite.pivot[0]), Decimal(sprite.pivot[1])}}});
  return {{"pages", atlas.references.handles.size()}, {"sprites", sprites}};
}

absl::StatusOr<Output> DescribeContent(const Container& container, const AssetInfo& asset,
                                       std::string_view descriptor) {
  if (!IsKnownType(asset.type)) return Output::object();
  if (asset.type == AssetType::kModel) return DescribeModel(container, asset.path);
  if (asset.type == AssetType::kModelNodes)
    return DescribeModel(container, VirtualPath::Trusted(WithoutExtension(asset.path.str())));
  if (asset.type == AssetType::kScene) {
    ASSIGN_OR_RETURN(const Scene scene, DecodeScene(descriptor));
    return DescribeScene(container, scene);
  }
  if (asset.type == AssetType::kSkeleton) {
    ASSIGN_OR_RETURN(const Skeleton skeleton, DecodeSkeleton(descriptor));
    return DescribeSkeleton(skeleton);
  }
  if (asset.type == AssetType::kClip) {
    ASSIGN_OR_RETURN(const Clip clip, DecodeClip(descriptor));
    return DescribeClip(container, clip);
  }
  if (asset.type == AssetType::kCompressedClip) {
    ASSIGN_OR_RETURN(const CompressedClip clip, DecodeCompressedClip(descriptor));
    Output said = DescribeClip(container, clip);
    said["error"] = Decimal(clip.error);
    return said;
  }
  if (asset.type == AssetType::kRaw) {
    ASSIGN_OR_RETURN(const RawAsset raw, DecodeRawAsset(descriptor));
    return Output{{"bytes", raw.size}, {"row", raw.references.rows[0].index}};
  }
  if (asset.type == AssetType::kData) {
    ASSIGN_OR_RETURN(const DataAsset data, DecodeDataAsset(descriptor));
    return Output{{"data", Parsed(data.json)}};
  }
  if (asset.type == AssetType::kSprites) {
    ASSIGN_OR_RETURN(const SpriteAtlas atlas, DecodeSpriteAtlas(descriptor));
    return DescribeAtlas(atlas);
  }
  if (asset.type == AssetType::kMesh) {
    ASSIGN_OR_RETURN(const Mesh mesh, DecodeMesh(descriptor));
    return DescribeMesh(mesh);
  }
  if (asset.type == AssetType::kTexture) {
    ASSIGN_OR_RETURN(const Texture texture, DecodeTexture(descriptor));
    return DescribeImage(texture);
  }
  ASSIGN_OR_RETURN(const Material material, DecodeMaterial(descriptor));
  return DescribeMaterial(container, material);
}

}  // namespace

absl::StatusOr<Output> Describe(const Container& container, const AssetInfo& asset) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  ASSIGN_OR_RETURN(const Output content, DescribeContent(container, asset, descriptor.view()));
  Output description = ToJson(asset);
  description.update(content);
  return description;
}

}  // namespace content
