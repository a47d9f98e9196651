#include "tests/models/cooked_model.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "base/archive.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/loose_root.h"

namespace content {
namespace {

std::vector<glm::dmat4> WorldMatrices(const Model& model) {
  std::vector<glm::dmat4> matrices;
  for (const ModelNode& node : model.nodes) {
    const auto& [t, r, s] = node.transform;
    const glm::dmat4 parent = node.parent < 0 ? glm::dmat4(1) : matrices[node.parent];
    matrices.push_back(glm::scale(glm::translate(parent, {t[0], t[1], t[2]}) *
                                      glm::mat4_cast(glm::dquat(r[3], r[0], r[1], r[2])),
                                  {s[0], s[1], s[2]}));
  }
  return matrices;
}

ModelPoint Apply(const glm::dmat4& matrix, const float* point) {
  const glm::vec4 placed = matrix * glm::dvec4(point[0], point[1], point[2], 1);
  return {placed.x, placed.y, placed.z};
}

}  // namespace

testing::Matcher<std::vector<float>> Near(const std::vector<float>& expected, float tolerance) {
  return testing::Pointwise(testing::FloatNear(tolerance), expected);
}

CookedModel::CookedModel(const ScratchProject& project, const std::string& source)
    : CookedModel(Must(LooseRoot::Mount(project.live_root())), source) {}

CookedModel::CookedModel(std::shared_ptr<const Container> root, const std::string& source)
    : root_(std::move(root)) {
  const AssetInfo asset = Must(root_->Find(Cat("/Content/", WithoutExtension(source), ".model")));
  model_ = Must(DecodeModel(Read(asset.key)));
  details_ = Must(DecodeModelNodes(Read(AssetKey::Of(CompanionPath(asset.path)))));
}

std::string CookedModel::Read(const AssetKey& key) const {
  return std::string(Must(root_->ReadDescriptor(key)).view());
}

size_t CookedModel::IndexOf(const std::string& node) const {
  for (size_t i = 0; i < model_.nodes.size(); ++i) {
    if (node.empty() ? model_.nodes[i].mesh_reference >= 0 : details_.nodes[i].name == node)
      return i;
  }
  MustBeOk(absl::NotFoundError(Cat("no node ", node, " among ", Join(NodeNames(), ", "))));
  return 0;
}

std::vector<std::string> CookedModel::NodeNames() const {
  std::vector<std::string> names;
  names.reserve(details_.nodes.size());
  for (const NodeDetails& node : details_.nodes) names.push_back(node.name);
  return names;
}

std::vector<float> CookedModel::Place(const std::string& node, const ModelPoint& point) const {
  const ModelPoint placed = Apply(WorldMatrices(model_)[IndexOf(node)], point.data());
  return {placed.begin(), placed.end()};
}

Mesh CookedModel::MeshOf(const std::string& node) const {
  return Must(DecodeMesh(
      Read(model_.mesh_references.at(model_.nodes[IndexOf(node)].mesh_reference).mesh.key)));
}

Material CookedModel::MaterialOf(const std::string& node, size_t slot) const {
  const MeshReference& reference =
      model_.mesh_references.at(model_.nodes[IndexOf(node)].mesh_reference);
  return Must(DecodeMaterial(Read(model_.material_slots.at(reference.slot_offset + slot).key)));
}

std::string CookedModel::TexturePath(const std::string& name) const {
  const Material material = MaterialOf();
  const MaterialTexture* texture = material.FindTexture(name);
  return texture == nullptr
             ? ""
             : Must(root_->Find(material.references.handles[texture->texture].key)).path.str();
}

std::vector<float> CookedModel::Values(const std::string& node, Semantic semantic,
                                       uint8_t set) const {
  const Mesh mesh = MeshOf(node);
  return Values(mesh, mesh.submeshes[0], semantic, set);
}

std::vector<float> CookedModel::Values(const Mesh& mesh, const Submesh& submesh, Semantic semantic,
                                       uint8_t set) const {
  const VertexAttribute* attribute = submesh.vertices.Find(semantic, set);
  if (attribute == nullptr) return {};
  const Bytes vertices = Must(root_->ReadPayload(mesh.references.rows[submesh.vertices.row]));
  const Bytes indices = Must(root_->ReadPayload(mesh.references.rows[submesh.index_row]));
  std::vector<float> values;
  for (size_t i = 0; i < submesh.index_count; ++i) {
    const size_t vertex = submesh.index_size == 2 ? LoadAt<uint16_t>(indices.view(), i * 2)
                                                  : LoadAt<uint32_t>(indices.view(), i * 4);
    const std::string_view bytes =
        vertices.view().substr(vertex * submesh.vertices.stride + attribute->offset);
    for (size_t c = 0; c < attribute->components; ++c)
      values.push_back(attribute->type == ComponentType::kUint16
                           ? static_cast<float>(LoadAt<uint16_t>(bytes, c * 2))
                           : LoadAt<float>(bytes, c * 4));
  }
  return values;
}

std::vector<ModelPoint> CookedModel::Corners() const {
  const std::vector<glm::dmat4> world = WorldMatrices(model_);
  std::vector<ModelPoint> corners;
  for (size_t n = 0; n < world.size(); ++n) {
    if (model_.nodes[n].mesh_reference < 0) continue;
    const Mesh mesh =
        Must(DecodeMesh(Read(model_.mesh_references[model_.nodes[n].mesh_reference].mesh.key)));
    std::vector<glm::dmat4> palette;
    if (const std::optional<NodeSkin>& skin = details_.nodes[n].skin) {
      const Skeleton skeleton =
          Must(DecodeSkeleton(Read(details_.references.handles[skin->skeleton].key)));
      for (const Joint& joint : skeleton.joints)
        palette.push_back(world[skin->nodes[palette.size()]] *
                          glm::dmat4(glm::make_mat4(joint.inverse_bind.data())));
    }
    for (const Submesh& submesh : mesh.submeshes) {
      const std::vector<float> positions = Values(mesh, submesh, Semantic::kPosition, 0);
      std::vector<glm::dmat4> matrices(submesh.index_count,
                                       palette.empty() ? world[n] : glm::dmat4(0));
      for (uint8_t set = 0; set < 2 && !palette.empty(); ++set) {
        const std::vector<float> joints = Values(mesh, submesh, Semantic::kJoints, set);
        const std::vector<float> weights = Values(mesh, submesh, Semantic::kWeights, set);
        for (size_t i = 0; i < joints.size(); ++i)
          matrices[i / 4] += palette.at(static_cast<size_t>(joints[i])) * double{weights[i]};
      }
      for (size_t i = 0; i < matrices.size(); ++i)
        corners.push_back(Apply(matrices[i], &positions[i * 3]));
    }
  }
  return corners;
}

std::vector<float> CookedModel::Box() const {
  std::vector<float> box;
  for (const ModelPoint& corner : Corners()) {
    if (box.empty()) box = {corner[0], corner[1], corner[2], corner[0], corner[1], corner[2]};
    for (size_t c = 0; c < 3; ++c) {
      box[c] = std::min(box[c], corner[c]);
      box[c + 3] = std::max(box[c + 3], corner[c]);
    }
  }
  return box;
}

std::vector<Clip> CookedModel::Clips() const {
  std::vector<Clip> clips;
  for (const AssetHandle& handle : details_.references.handles) {
    if (handle.type == AssetType::kClip) clips.push_back(Must(DecodeClip(Read(handle.key))));
  }
  return clips;
}

void CookedModel::Play(float seconds) {
  const Clip clip = Clips().at(0);
  const Bytes keys = Must(root_->ReadPayload(clip.references.rows[0]));
  const auto at = [&](size_t position) { return LoadAt<float>(keys.view(), position * 4); };
  for (const ClipChannel& channel : clip.channels) {
    size_t key = 0;
    while (key + 1 < channel.key_count && at(channel.times_at + key + 1) <= seconds + 1e-3F) ++key;
    const size_t node = IndexOf(channel.node_name);
    Transform& transform = model_.nodes[node].transform;
    if (channel.property == AnimatedProperty::kWeights)
      details_.nodes[node].morph_weights.resize(channel.components);
    float* const targets[] = {transform.translation.data(), transform.rotation.data(),
                              transform.scale.data(), details_.nodes[node].morph_weights.data()};
    for (size_t c = 0; c < channel.components; ++c)
      targets[static_cast<size_t>(channel.property)][c] =
          at(channel.values_at + key * channel.components + c);
  }
}

}  // namespace content
