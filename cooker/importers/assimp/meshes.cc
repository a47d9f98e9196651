#include "cooker/importers/assimp/meshes.h"

#include <assimp/scene.h>
#include <assimp/version.h>

#include <algorithm>
#include <span>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/materials.h"
#include "cooker/importers/assimp/skins.h"
#include "cooker/importers/assimp/triangulate.h"

namespace content::assimp {
namespace {

SourceAttribute Attribute(Semantic semantic, size_t set, size_t components, size_t count,
                          const auto& value_of) {
  auto values = std::make_shared<std::vector<float>>(count * components);
  for (size_t v = 0; v < count; ++v) {
    const auto value = value_of(v);
    for (unsigned c = 0; c < components; ++c) (*values)[v * components + c] = value[c];
  }
  return {semantic, static_cast<uint8_t>(set), static_cast<uint8_t>(components), std::move(values)};
}

// Applies a geometric transform, and keeps the exact bits where there is none.
class Baker {
 public:
  explicit Baker(const aiMatrix4x4& matrix)
      : matrix_(matrix),
        is_identity_(matrix == aiMatrix4x4()),
        linear_(matrix),
        for_normals_(matrix) {
    if (linear_.Determinant() != 0) for_normals_.Inverse().Transpose();
  }

  bool mirrors() const { return linear_.Determinant() < 0; }
  aiVector3D Position(const aiVector3D& v) const { return is_identity_ ? v : matrix_ * v; }
  aiVector3D Offset(const aiVector3D& v) const { return is_identity_ ? v : linear_ * v; }
  aiVector3D Normal(const aiVector3D& v) const {
    if (!std::isfinite(v.SquareLength())) return {};
    return is_identity_ ? v : (for_normals_ * v).NormalizeSafe();
  }

 private:
  aiMatrix4x4 matrix_;
  bool is_identity_;
  aiMatrix3x3 linear_;
  aiMatrix3x3 for_normals_;
};

std::vector<SourceAttribute> ReadAttributes(const aiMesh& mesh, const Baker& baker,
                                            bool trusts_normals) {
  const size_t count = mesh.mNumVertices;
  std::vector<SourceAttribute> attributes = {
      Attribute(Semantic::kPosition, 0, 3, count,
                [&](size_t v) { return baker.Position(mesh.mVertices[v]); })};
  if (trusts_normals && mesh.HasNormals() &&
      std::any_of(mesh.mNormals, mesh.mNormals + count,
                  [](const aiVector3D& n) { return n.SquareLength() > 0; }))
    attributes.push_back(Attribute(Semantic::kNormal, 0, 3, count,
                                   [&](size_t v) { return baker.Normal(mesh.mNormals[v]); }));
  size_t sets = 0;
  for (const aiVector3D* uvs : mesh.mTextureCoords) {
    if (uvs != nullptr)
      attributes.push_back(Attribute(Semantic::kTexCoord, sets++, 2, count, [&](size_t v) {
        return std::array{uvs[v].x, 1 - uvs[v].y};
      }));
  }
  sets = 0;
  for (const aiColor4D* colors : mesh.mColors) {
    if (colors == nullptr) continue;
    attributes.push_back(Attribute(Semantic::kColor, sets++, 4, count, [&](size_t v) {
      std::array<float, 4> color{};
      for (unsigned c = 0; c < 4; ++c) color[c] = std::clamp(colors[v][c], 0.0F, 1.0F);
      return color;
    }));
  }
  return attributes;
}

// A target that is null, or of another size, moves nothing.
std::vector<SourceAttribute> ReadTarget(const aiMesh& mesh, const aiAnimMesh* target,
                                        const Baker& baker, bool has_normals) {
  const size_t count = mesh.mNumVertices;
  const bool fits = target != nullptr && target->mNumVertices == count && target->HasPositions();
  std::vector<SourceAttribute> offsets = {
      Attribute(Semantic::kPosition, 0, 3, count, [&](size_t v) {
        return fits ? baker.Offset(target->mVertices[v] - mesh.mVertices[v]) : aiVector3D();
      })};
  if (fits && has_normals && target->HasNormals()) {
    offsets.push_back(Attribute(Semantic::kNormal, 0, 3, count, [&](size_t v) {
      return baker.Normal(target->mNormals[v]).NormalizeSafe() -
             baker.Normal(mesh.mNormals[v]).NormalizeSafe();
    }));
  }
  return offsets;
}

// By topology. A mesh with no faces is a cloud of points.
absl::StatusOr<std::array<std::vector<uint32_t>, 3>> ReadIndices(const aiMesh& mesh,
                                                                 std::span<const float> positions,
                                                                 bool mirrors,
                                                                 const std::string& label) {
  std::array<std::vector<uint32_t>, 3> lists;
  auto& [points, lines, triangles] = lists;
  for (uint32_t v = 0; !mesh.HasFaces() && v < mesh.mNumVertices; ++v) points.push_back(v);
  for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
    const std::span<const uint32_t> corners(face.mIndices,
                                            face.mIndices == nullptr ? 0 : face.mNumIndices);
    for (const uint32_t corner : corners) {
      if (corner >= mesh.mNumVertices)
        return ContentError("index-out-of-range",
                            Cat(label, " uses vertex ", corner, " and has only ", mesh.mNumVertices,
                                "; export it again"));
    }
    if (corners.size() >= 3) {
      Triangulate(corners, positions, triangles);
    } else {
      std::vector<uint32_t>& list = corners.size() == 2 ? lines : points;
      list.insert(list.end(), corners.begin(), corners.end());
    }
  }
  for (size_t i = 0; mirrors && i < triangles.size(); i += 3)
    std::swap(triangles[i + 1], triangles[i + 2]);
  return lists;
}

// A material may name a UV set that its mesh lacks. That becomes a copy of the first, or zeros.
void CompleteUvSets(const SourceMaterial& material, SourceGeometry& geometry) {
  std::vector<SourceAttribute>& all = geometry.attributes;
  for (const SourceTexture& texture : material.textures) {
    while (true) {
      const auto first = std::find_if(all.begin(), all.end(), [](const SourceAttribute& a) {
        return a.semantic >= Semantic::kTexCoord;
      });
      const auto end = std::find_if(first, all.end(), [](const SourceAttribute& a) {
        return a.semantic > Semantic::kTexCoord;
      });
      const auto sets = static_cast<uint8_t>(end - first);
      if (sets > texture.binding.uv_set) break;
      all.insert(end, {Semantic::kTexCoord, sets, 2,
                       sets > 0 ? first->values
                                : std::make_shared<const std::vector<float>>(all[0].values->size() /
                                                                             3 * 2)});
    }
  }
}

// The morph targets of a node's mesh, each with its position among an aiMesh's.
struct Targets {
  std::vector<MorphTarget> list;
  std::vector<size_t> positions;
};

absl::StatusOr<Targets> TargetsOf(const TreeNode& node, const std::vector<const aiMesh*>& meshes) {
  Targets targets;
  if (node.fbx != nullptr) {
    for (const FbxShapeChannel& channel : node.fbx->shape_channels)
      targets.list.push_back({channel.name, channel.weight});
    ASSIGN_OR_RETURN(targets.positions, PositionsOfShapes(*node.fbx, *meshes[0]));
    return targets;
  }
  for (const aiMesh* mesh : meshes) {
    for (size_t i = targets.list.size(); i < mesh->mNumAnimMeshes; ++i) {
      targets.list.push_back({mesh->mAnimMeshes[i]->mName.C_Str(), mesh->mAnimMeshes[i]->mWeight});
      targets.positions.push_back(i);
    }
  }
  return targets;
}

class MeshReader {
 public:
  MeshReader(const Loaded& loaded, const Tree& tree, SourceModel& model)
      : loaded_(loaded), tree_(tree), model_(model), materials_(loaded, model) {}

  absl::Status ReadNode(uint32_t index) {
    const TreeNode& node = tree_.nodes[index];
    std::vector<uint32_t> numbers;
    std::vector<const aiMesh*> meshes;
    for (const uint32_t number : std::span(node.node->mMeshes, node.node->mNumMeshes)) {
      if (number >= loaded_.scene->mNumMeshes || !loaded_.scene->mMeshes[number]->HasPositions())
        continue;
      numbers.push_back(number);
      meshes.push_back(loaded_.scene->mMeshes[number]);
    }
    if (meshes.empty()) return absl::OkStatus();

    ASSIGN_OR_RETURN(const Targets targets, TargetsOf(node, meshes));
    SkinReader skin(tree_, index, meshes);
    SourceMesh mesh{.name = std::string(GivenName(meshes[0]->mName)), .targets = targets.list};
    if (mesh.name.empty() || loaded_.extension == ".3ds") mesh.name = model_.nodes[index].name;
    std::string mesh_key;
    for (size_t i = 0; i < meshes.size(); ++i) {
      // Joint numbers belong to one node's skin.
      const std::string key = Serialize(numbers[i], ByColumn(node.geometric),
                                        skin.skin().joints.empty() ? 0 : index + 1);
      const auto [entry, is_new] = shared_.try_emplace(key);
      if (is_new) {
        ASSIGN_OR_RETURN(entry->second, AddGeometries(*meshes[i], index, targets, skin));
      }
      const std::optional<uint32_t> material = materials_.Add(MaterialOf(*meshes[i], node));
      for (const uint32_t geometry : entry->second) {
        if (material) CompleteUvSets(model_.materials[*material], model_.geometries[geometry]);
      }
      for (const uint32_t geometry : entry->second) mesh.primitives.push_back({geometry, material});
      mesh_key += key + Serialize(material);
    }
    const auto [entry, is_new] = meshes_.try_emplace(mesh_key, model_.meshes.size());
    if (is_new) model_.meshes.push_back(std::move(mesh));
    model_.nodes[index].mesh = entry->second;
    if (!skin.skin().joints.empty()) model_.nodes[index].skin = AddSkin(skin.skin(), index);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::vector<uint32_t>> AddGeometries(const aiMesh& mesh, uint32_t node,
                                                      const Targets& targets, SkinReader& skin) {
    const std::string& name = model_.nodes[node].name;
    const Baker baker(tree_.nodes[node].geometric);
    // STL's normals only repeat what the winding says, and are often wrong.
    SourceGeometry geometry{
        .label = name.empty() ? "the mesh" : Cat("the mesh of \"", Printable(name), "\""),
        .attributes = ReadAttributes(mesh, baker, loaded_.extension != ".stl")};
    const bool has_normals =
        geometry.attributes.size() > 1 && geometry.attributes[1].semantic == Semantic::kNormal;
    for (SourceAttribute& attribute : skin.Influences(mesh))
      geometry.attributes.push_back(std::move(attribute));
    for (const size_t position : targets.positions)
      geometry.targets.push_back(
          ReadTarget(mesh, position < mesh.mNumAnimMeshes ? mesh.mAnimMeshes[position] : nullptr,
                     baker, has_normals));
    ASSIGN_OR_RETURN(auto lists, ReadIndices(mesh, *geometry.attributes[0].values, baker.mirrors(),
                                             geometry.label));
    std::vector<uint32_t> added;
    for (const Topology topology : {Topology::kTriangles, Topology::kLines, Topology::kPoints}) {
      std::vector<uint32_t>& indices = lists[static_cast<size_t>(topology)];
      if (indices.empty()) continue;
      added.push_back(model_.geometries.size());
      model_.geometries.push_back(geometry);
      model_.geometries.back().topology = topology;
      model_.geometries.back().indices = std::move(indices);
    }
    return added;
  }

  // assimp gives every instance of an FBX mesh the materials of the first.
  uint32_t MaterialOf(const aiMesh& mesh, const TreeNode& node) {
    const aiScene& scene = *loaded_.scene;
    const FbxNode* first = first_users_.try_emplace(&mesh, node.fbx).first->second;
    if (first == node.fbx || first->materials == node.fbx->materials ||
        mesh.mMaterialIndex >= scene.mNumMaterials)
      return mesh.mMaterialIndex;
    const auto& slots = first->materials;
    const size_t slot = slots.empty()
                            ? 0
                            : std::find(slots.begin(), slots.end(),
                                        scene.mMaterials[mesh.mMaterialIndex]->GetName().C_Str()) -
                                  slots.begin();
    for (uint32_t i = 0; slot < node.fbx->materials.size() && i < scene.mNumMaterials; ++i) {
      if (node.fbx->materials[slot] == scene.mMaterials[i]->GetName().C_Str()) return i;
    }
    return scene.mNumMaterials;
  }

  uint32_t AddSkin(SourceSkin skin, uint32_t node) {
    const auto [entry, is_new] =
        skins_.try_emplace(Serialize(skin.joints, skin.inverse_binds), model_.skins.size());
    skin.name = model_.nodes[node].name;
    if (is_new) model_.skins.push_back(std::move(skin));
    return entry->second;
  }

  const Loaded& loaded_;
  const Tree& tree_;
  SourceModel& model_;
  MaterialReader materials_;
  std::map<const aiMesh*, const FbxNode*> first_users_;
  // What is in the model already, by all that decides it.
  std::map<std::string, std::vector<uint32_t>> shared_;
  std::map<std::string, uint32_t> meshes_;
  std::map<std::string, uint32_t> skins_;
};

}  // namespace

// From version 5.3, assimp lists shapes in no order.
absl::StatusOr<std::vector<size_t>> PositionsOfShapes(const FbxNode& node, const aiMesh& mesh) {
  const bool is_ordered = aiGetVersionMajor() == 5 && aiGetVersionMinor() < 3;
  std::vector<size_t> positions;
  size_t shapes = 0;
  for (const FbxShapeChannel& channel : node.shape_channels) {
    shapes += channel.shapes;
    positions.push_back(channel.shapes == 0 ? SIZE_MAX : shapes - 1);
    if (is_ordered || channel.shapes == 0) continue;
    std::vector<size_t> found;
    for (auto label = channel.labels.begin(); found.empty() && label != channel.labels.end();
         ++label) {
      for (size_t i = 0; i < mesh.mNumAnimMeshes; ++i) {
        if (*label == mesh.mAnimMeshes[i]->mName.C_Str()) found.push_back(i);
      }
    }
    if (found.size() != 1)
      return ContentError("invalid-model", Cat("the blend shape ", Printable(channel.name),
                                               " cannot be told from the others; export as glTF"));
    positions.back() = found[0];
  }
  return positions;
}

absl::Status ReadMeshes(const Loaded& loaded, const Tree& tree, SourceModel& model) {
  MeshReader reader(loaded, tree, model);
  for (uint32_t node = 0; node < tree.nodes.size(); ++node) RETURN_IF_ERROR(reader.ReadNode(node));
  // Other formats may hold only a rig, an animation or a camera.
  const bool is_only_geometry =
      loaded.extension == ".obj" || loaded.extension == ".stl" || loaded.extension == ".ply";
  if (model.geometries.empty() && is_only_geometry)
    return ContentError("invalid-model",
                        "the file holds no faces, lines or points; export it again with an object "
                        "selected, or exclude it if it is no model");
  return absl::OkStatus();
}

}  // namespace content::assimp
