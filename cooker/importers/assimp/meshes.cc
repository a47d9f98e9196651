#include "cooker/importers/assimp/meshes.h"

#include <assimp/scene.h>

#include <algorithm>
#include <span>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/materials.h"
#include "cooker/importers/to_gltf/faces.h"
#include "cooker/importers/to_gltf/skins.h"

namespace content::assimp {
namespace {

aiVector3D Finite(const aiVector3D& normal) {
  return std::isfinite(normal.SquareLength()) ? normal : aiVector3D();
}

std::vector<SourceAttribute> ReadAttributes(const aiMesh& mesh, bool trusts_normals) {
  const size_t count = mesh.mNumVertices;
  std::vector<SourceAttribute> attributes = {
      MakeAttribute(Semantic::kPosition, 0, 3, count, [&](size_t v) { return mesh.mVertices[v]; })};
  if (trusts_normals && mesh.HasNormals() &&
      std::any_of(mesh.mNormals, mesh.mNormals + count,
                  [](const aiVector3D& n) { return n.SquareLength() > 0; }))
    attributes.push_back(MakeAttribute(Semantic::kNormal, 0, 3, count,
                                       [&](size_t v) { return Finite(mesh.mNormals[v]); }));
  size_t sets = 0;
  for (const aiVector3D* uvs : mesh.mTextureCoords) {
    if (uvs != nullptr)
      attributes.push_back(MakeAttribute(Semantic::kTexCoord, sets++, 2, count, [&](size_t v) {
        return std::array{uvs[v].x, 1 - uvs[v].y};
      }));
  }
  sets = 0;
  for (const aiColor4D* colors : mesh.mColors) {
    if (colors == nullptr) continue;
    attributes.push_back(MakeAttribute(Semantic::kColor, sets++, 4, count, [&](size_t v) {
      std::array<float, 4> color{};
      for (unsigned c = 0; c < 4; ++c) color[c] = std::clamp(colors[v][c], 0.0F, 1.0F);
      return color;
    }));
  }
  return attributes;
}

// A target that is absent, or of another size, moves nothing.
std::vector<SourceAttribute> ReadTarget(const aiMesh& mesh, size_t index, bool has_normals) {
  const size_t count = mesh.mNumVertices;
  const aiAnimMesh* target = index < mesh.mNumAnimMeshes ? mesh.mAnimMeshes[index] : nullptr;
  const bool fits = target != nullptr && target->mNumVertices == count && target->HasPositions();
  std::vector<SourceAttribute> offsets = {MakeAttribute(
      Semantic::kPosition, 0, 3, count,
      [&](size_t v) { return fits ? target->mVertices[v] - mesh.mVertices[v] : aiVector3D(); })};
  if (fits && has_normals && target->HasNormals()) {
    offsets.push_back(MakeAttribute(Semantic::kNormal, 0, 3, count, [&](size_t v) {
      return Finite(target->mNormals[v]).NormalizeSafe() - Finite(mesh.mNormals[v]).NormalizeSafe();
    }));
  }
  return offsets;
}

// A mesh with no faces is a cloud of points.
absl::Status ReadFaces(const aiMesh& mesh, const std::string& label, PrimitiveLists& lists) {
  for (uint32_t v = 0; !mesh.HasFaces() && v < mesh.mNumVertices; ++v) lists.Add({&v, 1});
  for (const aiFace& face : std::span(mesh.mFaces, mesh.HasFaces() ? mesh.mNumFaces : 0)) {
    const std::span<const uint32_t> corners(face.mIndices,
                                            face.mIndices == nullptr ? 0 : face.mNumIndices);
    for (const uint32_t corner : corners) {
      if (corner >= mesh.mNumVertices)
        return ContentError("index-out-of-range",
                            Cat(label, " uses vertex ", corner, " and has only ", mesh.mNumVertices,
                                "; export it again"));
    }
    lists.Add(corners);
  }
  return absl::OkStatus();
}

class MeshReader {
 public:
  MeshReader(const Loaded& loaded, const Tree& tree, SourceModel& model)
      : loaded_(loaded), tree_(tree), model_(model), materials_(loaded, model) {}

  absl::Status ReadNode(uint32_t index) {
    const aiNode& node = *tree_.nodes[index].node;
    std::vector<const aiMesh*> meshes;
    for (const uint32_t number : std::span(node.mMeshes, node.mNumMeshes)) {
      if (number < loaded_.scene->mNumMeshes && loaded_.scene->mMeshes[number]->HasPositions())
        meshes.push_back(loaded_.scene->mMeshes[number]);
    }
    if (meshes.empty()) return absl::OkStatus();

    SourceMesh mesh{.name = std::string(GivenName(meshes[0]->mName))};
    if (mesh.name.empty() || loaded_.extension == ".3ds") mesh.name = model_.nodes[index].name;
    SkinBuilder skin(index);
    for (const aiMesh* part : meshes) {
      for (size_t i = mesh.targets.size(); i < part->mNumAnimMeshes; ++i)
        mesh.targets.push_back(
            {part->mAnimMeshes[i]->mName.C_Str(), part->mAnimMeshes[i]->mWeight});
      for (const aiBone* bone : std::span(part->mBones, part->mNumBones)) JointOf(*bone, skin);
    }
    std::string mesh_key;
    for (const aiMesh* part : meshes) {
      // Joint numbers belong to one node's skin.
      const auto [entry, is_new] = shared_.try_emplace({part, skin.empty() ? 0 : index + 1});
      if (is_new) {
        ASSIGN_OR_RETURN(entry->second, AddGeometries(*part, index, mesh.targets.size(), skin));
      }
      const std::optional<uint32_t> material = materials_.Add(part->mMaterialIndex);
      AddPrimitives(entry->second, material, model_, mesh);
      mesh_key += Serialize(entry->second, material);
    }
    const auto [entry, is_new] = meshes_.try_emplace(mesh_key, model_.meshes.size());
    if (is_new) model_.meshes.push_back(std::move(mesh));
    model_.nodes[index].mesh = entry->second;
    skin.AddTo(model_, skins_);
    return absl::OkStatus();
  }

  const LeftOut& left_out() const { return left_out_; }

 private:
  std::optional<uint32_t> JointOf(const aiBone& bone, SkinBuilder& skin) const {
    const std::optional<uint32_t> node = tree_.Find(bone.mName.C_Str());
    return node ? std::optional(skin.Joint(*node, ByColumn(bone.mOffsetMatrix))) : std::nullopt;
  }

  std::vector<SourceAttribute> Influences(const aiMesh& mesh, SkinBuilder& skin) {
    if (skin.empty()) return {};
    std::vector<std::vector<Influence>> vertices(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      const std::optional<uint32_t> joint = JointOf(*bone, skin);
      if (!joint || bone->mWeights == nullptr) continue;
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mVertexId < vertices.size())
          vertices[weight.mVertexId].emplace_back(weight.mWeight, *joint);
      }
    }
    return skin.Attributes(std::move(vertices), model_, left_out_);
  }

  absl::StatusOr<std::vector<uint32_t>> AddGeometries(const aiMesh& mesh, uint32_t node,
                                                      size_t target_count, SkinBuilder& skin) {
    const std::string label = MeshLabel(model_.nodes[node].name);
    // STL's normals only repeat what the winding says, and are often wrong.
    SourceGeometry geometry{.label = label,
                            .attributes = ReadAttributes(mesh, loaded_.extension != ".stl")};
    const bool has_normals =
        geometry.attributes.size() > 1 && geometry.attributes[1].semantic == Semantic::kNormal;
    for (SourceAttribute& attribute : Influences(mesh, skin))
      geometry.attributes.push_back(std::move(attribute));
    for (size_t i = 0; i < target_count; ++i)
      geometry.targets.push_back(ReadTarget(mesh, i, has_normals));
    PrimitiveLists lists(std::move(geometry));
    RETURN_IF_ERROR(ReadFaces(mesh, label, lists));
    return lists.MoveTo(model_);
  }

  const Loaded& loaded_;
  const Tree& tree_;
  SourceModel& model_;
  MaterialReader materials_;
  LeftOut left_out_;
  // What is in the model already, by all that decides it.
  std::map<std::pair<const aiMesh*, uint32_t>, std::vector<uint32_t>> shared_;
  std::map<std::string, uint32_t> meshes_;
  SkinBuilder::Known skins_;
};

}  // namespace

absl::Status ReadMeshes(const Loaded& loaded, const Tree& tree, SourceModel& model) {
  MeshReader reader(loaded, tree, model);
  for (uint32_t node = 0; node < tree.nodes.size(); ++node) RETURN_IF_ERROR(reader.ReadNode(node));
  reader.left_out().Report(model.diagnostics);
  // Other formats may hold only a rig, an animation or a camera.
  if (model.geometries.empty() && (loaded.extension == ".stl" || loaded.extension == ".ply"))
    return ContentError("invalid-model",
                        "the file holds no faces, lines or points; export it again with an object "
                        "selected, or exclude it if it is no model");
  return absl::OkStatus();
}

}  // namespace content::assimp
