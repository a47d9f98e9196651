#include "contentctl/describe.h"

#include <charconv>

#include "base/status.h"
#include "base/text.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/texture.h"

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

Output DescribeNodes(const ModelNodes& nodes) {
  Output list = Output::array();
  for (const NodeDetails& node : nodes.nodes)
    list.push_back({{"name", node.name}, {"guid", node.guid.ToString()}});
  return list;
}

absl::StatusOr<Output> DescribeModel(const Container& container, const AssetInfo& asset,
                                     const Model& model) {
  ASSIGN_OR_RETURN(const Bytes bytes,
                   container.ReadDescriptor(AssetKey::Of(CompanionPath(asset.path))));
  ASSIGN_OR_RETURN(const ModelNodes companion, DecodeModelNodes(bytes.view()));
  std::vector<Output> meshes;
  for (const MeshReference& reference : model.mesh_references) {
    Output materials = Output::array();
    for (uint32_t i = 0; i < reference.slot_count; ++i)
      materials.push_back(PathOf(container, model.material_slots[reference.slot_offset + i]));
    meshes.push_back({{"asset", PathOf(container, reference.mesh)}, {"materials", materials}});
  }
  Output nodes = DescribeNodes(companion);
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    const ModelNode& node = model.nodes[i];
    nodes[i]["parent"] = node.parent;
    nodes[i]["position"] = Decimals(node.transform.translation);
    nodes[i]["rotation"] = Decimals(node.transform.rotation);
    nodes[i]["scale"] = Decimals(node.transform.scale);
    if (node.mesh_reference >= 0) nodes[i]["mesh"] = meshes[node.mesh_reference];
  }
  return Output{{"nodes", nodes}};
}

Output DescribeMesh(const Mesh& mesh) {
  Output submeshes = Output::array();
  for (const Submesh& submesh : mesh.submeshes) {
    Output attributes = Output::array();
    for (const VertexAttribute& attribute : submesh.vertices.attributes) {
      attributes.push_back(
          Cat(SemanticName(attribute.semantic),
              attribute.semantic >= Semantic::kTexCoord ? Cat("_", attribute.set) : "", " ",
              attribute.type == ComponentType::kFloat32 ? "f32" : "u16", "x", attribute.components,
              " at ", attribute.offset));
    }
    submeshes.push_back({{"topology", TopologyName(submesh.topology)},
                         {"vertex_count", submesh.vertex_count},
                         {"index_count", submesh.index_count},
                         {"index_size", submesh.index_size},
                         {"stride", submesh.vertices.stride},
                         {"attributes", attributes},
                         {"vertex_row", mesh.references.rows[submesh.vertices.row].index},
                         {"index_row", mesh.references.rows[submesh.index_row].index},
                         {"bounds", DescribeBounds(submesh.bounds)}});
  }
  return {{"bounds", DescribeBounds(mesh.bounds)}, {"submeshes", submeshes}};
}

Output DescribeValue(const MaterialParameter& parameter) {
  if (parameter.type == ParameterType::kText) return parameter.text;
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
          {"alpha_mode", Named(material.alpha_mode, {"opaque", "mask", "blend"})},
          {"alpha_cutoff", Decimal(material.alpha_cutoff)},
          {"double_sided", material.double_sided},
          {"parameters", parameters},
          {"textures", textures}};
}

Output DescribeImage(const Texture& texture) {
  return {{"width", texture.width},
          {"height", texture.height},
          {"format", TextureFormatName(texture.format)},
          {"usage", UsageName(texture.usage)},
          {"mips", texture.mips.size()},
          {"row", texture.references.rows[0].index}};
}

absl::StatusOr<Output> DescribeContent(const Container& container, const AssetInfo& asset,
                                       std::string_view descriptor) {
  if (asset.type == AssetType::kModel) {
    ASSIGN_OR_RETURN(const Model model, DecodeModel(descriptor));
    return DescribeModel(container, asset, model);
  }
  if (asset.type == AssetType::kModelNodes) {
    ASSIGN_OR_RETURN(const ModelNodes nodes, DecodeModelNodes(descriptor));
    return Output{{"nodes", DescribeNodes(nodes)}};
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
