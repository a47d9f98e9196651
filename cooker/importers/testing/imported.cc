#include "cooker/importers/testing/imported.h"

#include <iostream>
#include <set>
#include <utility>

#include <algorithm>
#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "format/descriptor.h"
#include "format/mesh_payloads.h"

namespace content {
namespace {

absl::Status Broken(std::string_view rule) { return absl::InternalError(Cat(rule)); }

std::vector<float> FloatsAt(std::string_view bytes, size_t first, size_t count) {
  std::vector<float> floats(count);
  for (size_t i = 0; i < count; ++i) floats[i] = LoadAt<float>(bytes, (first + i) * sizeof(float));
  return floats;
}

std::vector<Bytes> PayloadsIn(const ImportResult& result, const References& references) {
  std::vector<Bytes> payloads;
  payloads.reserve(references.rows.size());
  for (const RowId& row : references.rows)
    payloads.emplace_back(result.payloads[row.index].bytes, nullptr);
  return payloads;
}

bool HasIdentity(Guid node, const ImportResult& result) {
  return !node.empty() && node.value <= result.nodes.size();
}

absl::Status CheckHandle(const AssetHandle& handle, const ImportResult& result) {
  const Symbol symbol = Symbol::FromKey(handle.key);
  if (symbol.kind == Symbol::Kind::kImage) {
    return symbol.index < result.images.size() && handle.type == AssetType::kTexture
               ? absl::OkStatus()
               : Broken("a handle names no image");
  }
  if (symbol.index >= result.products.size()) return Broken("a handle names no product");
  ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(result.products[symbol.index].descriptor));
  return blob.type == handle.type ? absl::OkStatus() : Broken("a handle has the wrong type");
}

absl::Status CheckModel(const Product& product, const ImportResult& result) {
  ASSIGN_OR_RETURN(const Model model, DecodeModel(product.descriptor));
  ASSIGN_OR_RETURN(const ModelNodes companion, DecodeModelNodes(product.companion));
  for (const AssetHandle& handle : companion.references.handles)
    RETURN_IF_ERROR(CheckHandle(handle, result));
  if (companion.nodes.size() != model.nodes.size()) return Broken("a companion has other nodes");
  for (const NodeDetails& node : companion.nodes) {
    if (node.guid.value > result.nodes.size()) return Broken("a node has no identity");
    if (!node.skin) continue;
    const AssetKey& key = companion.references.handles[node.skin->skeleton].key;
    ASSIGN_OR_RETURN(const Skeleton skeleton,
                     DecodeSkeleton(result.products[Symbol::FromKey(key).index].descriptor));
    const auto is_its_node = [&](const Joint& joint, uint32_t at) {
      return joint.node == companion.nodes[at].guid;
    };
    if (!std::equal(skeleton.joints.begin(), skeleton.joints.end(), node.skin->nodes.begin(),
                    node.skin->nodes.end(), is_its_node))
      return Broken("a skin's nodes are not its skeleton's");
  }
  for (const MeshReference& reference : model.mesh_references) {
    ASSIGN_OR_RETURN(
        const Mesh mesh,
        DecodeMesh(result.products[Symbol::FromKey(reference.mesh.key).index].descriptor));
    if (mesh.submeshes.size() != reference.slot_count) return Broken("slots and submeshes differ");
  }
  return absl::OkStatus();
}

absl::Status CheckProduct(const Product& product, const ImportResult& result) {
  ASSIGN_OR_RETURN(const References references, ReadReferences(product.descriptor));
  for (const AssetHandle& handle : references.handles) RETURN_IF_ERROR(CheckHandle(handle, result));
  std::vector<ResourceRow> rows;
  for (const RowId& row : references.rows) {
    if (row.index >= result.payloads.size()) return Broken("a row names no payload");
    ASSIGN_OR_RETURN(rows.emplace_back(),
                     DecodeRow(row.kind, EncodeRow(result.payloads[row.index].row)));
  }
  RETURN_IF_ERROR(CheckDescriptor(product.descriptor, rows));
  if (const auto mesh = DecodeMesh(product.descriptor); mesh.ok()) {
    if (product.materials.size() != mesh->submeshes.size())
      return Broken("a submesh has no material");
    for (const AssetHandle& handle : product.materials)
      RETURN_IF_ERROR(CheckHandle(handle, result));
    RETURN_IF_ERROR(CheckMeshPayloads(*mesh, PayloadsIn(result, references)));
  }
  if (const auto skeleton = DecodeSkeleton(product.descriptor); skeleton.ok()) {
    for (const Joint& joint : skeleton->joints) {
      if (!HasIdentity(joint.node, result)) return Broken("a joint has no identity");
    }
  }
  if (const auto clip = DecodeClip(product.descriptor); clip.ok()) {
    for (const ClipChannel& channel : clip->channels) {
      if (!HasIdentity(channel.node, result)) return Broken("a channel's node has no identity");
    }
  }
  return DecodeBlob(product.descriptor)->type == AssetType::kModel ? CheckModel(product, result)
                                                                   : absl::OkStatus();
}

absl::Status CheckNames(const ImportResult& result) {
  std::vector<std::string> names;
  for (size_t i = 1; i < result.products.size(); ++i) names.push_back(result.products[i].part.name);
  for (const ImageUse& image : result.images) {
    if (!image.path.empty()) continue;
    if (image.embedded >= result.embedded.size()) return Broken("an image has no file");
    names.push_back(image.part.name);
  }
  std::set<std::string> taken = {FoldCase(kMissingTextureName)};
  for (const std::string& name : names) {
    RETURN_IF_ERROR(CheckRelativePath(name));
    if (name.size() > 100 || name != ToNfc(name) || WindowsObjection(name) ||
        name.find('/') != std::string::npos || !taken.insert(FoldCase(name)).second) {
      return Broken(Cat("a part cannot be named ", name));
    }
  }
  std::set<std::string_view> paths;
  for (const PartIdentity& node : result.nodes) {
    if (!IsUtf8(node.name) || !paths.insert(node.name).second)
      return Broken(Cat("a node cannot be named ", node.name));
  }
  return absl::OkStatus();
}

absl::Status CheckContract(const ImportResult& result) {
  if (result.products.empty() || !result.products[0].part.name.empty())
    return Broken("there is no main asset");
  if (HasErrors(result.diagnostics)) return Broken("a result holds an error");
  for (const Product& product : result.products) RETURN_IF_ERROR(CheckProduct(product, result));
  return CheckNames(result);
}

}  // namespace

std::string Outcome(const absl::StatusOr<ImportResult>& result) {
  if (!result.ok()) return ToDiagnostic(result.status()).code;
  const absl::Status status = CheckContract(*result);
  return status.ok() ? "ok" : "broken contract: " + status.ToString();
}

Imported::Imported(absl::StatusOr<ImportResult> result) {
  const absl::Status status = result.ok() ? CheckContract(*result) : result.status();
  if (!status.ok()) std::cerr << status.message() << '\n';
  CHECK(status.ok());
  result_ = *std::move(result);
}

std::vector<std::string> Imported::Names(std::string_view suffix) const {
  std::vector<std::string> names;
  for (const Product& product : result_.products) {
    if (product.part.name.ends_with(suffix)) names.push_back(product.part.name);
  }
  for (const ImageUse& image : result_.images) {
    if (image.part.name.ends_with(suffix)) names.push_back(image.part.name);
  }
  return names;
}

std::vector<std::string> Imported::NodePaths() const {
  std::vector<std::string> paths;
  paths.reserve(result_.nodes.size());
  for (const PartIdentity& node : result_.nodes) paths.push_back(node.name);
  return paths;
}

std::vector<std::string> Imported::DiagnosticCodes() const {
  std::vector<std::string> codes;
  codes.reserve(result_.diagnostics.size());
  for (const Diagnostic& diagnostic : result_.diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

const Product& Imported::Part(std::string_view name) const {
  for (const Product& product : result_.products) {
    if (product.part.name == name) return product;
  }
  std::cerr << "no part is named " << name << '\n';
  std::abort();
}

const std::string& Imported::NameOf(const AssetHandle& handle) const {
  const Symbol symbol = Symbol::FromKey(handle.key);
  if (symbol.kind == Symbol::Kind::kProduct) return result_.products[symbol.index].part.name;
  const ImageUse& image = result_.images[symbol.index];
  return image.path.empty() ? image.part.name : image.path;
}

Model Imported::ModelNamed(std::string_view name) const {
  return DecodeModel(Part(name).descriptor).value();
}
ModelNodes Imported::CompanionNamed(std::string_view name) const {
  return DecodeModelNodes(Part(name).companion).value();
}
Mesh Imported::MeshNamed(std::string_view name) const {
  return DecodeMesh(Part(name).descriptor).value();
}
Material Imported::MaterialNamed(std::string_view name) const {
  return DecodeMaterial(Part(name).descriptor).value();
}

Skeleton Imported::SkeletonNamed(std::string_view name) const {
  return DecodeSkeleton(Part(name).descriptor).value();
}
Clip Imported::ClipNamed(std::string_view name) const {
  return DecodeClip(Part(name).descriptor).value();
}

std::vector<float> Imported::Times(const Clip& clip, size_t channel) const {
  const ClipChannel& keys = clip.channels.at(channel);
  return FloatsAt(BytesOf(clip.references, 0), keys.times_at, keys.key_count);
}

std::vector<float> Imported::Values(const Clip& clip, size_t channel) const {
  const ClipChannel& keys = clip.channels.at(channel);
  return FloatsAt(BytesOf(clip.references, 0), keys.values_at, keys.value_floats());
}

std::vector<Bytes> Imported::PayloadsOf(const Mesh& mesh) const {
  return PayloadsIn(result_, mesh.references);
}

std::vector<float> Imported::Corners(const Mesh& mesh, size_t submesh, Semantic semantic,
                                     uint8_t set) const {
  const Submesh& part = mesh.submeshes.at(submesh);
  return Gather(mesh, part, part.vertices, part.vertices.Find(semantic, set));
}

std::vector<float> Imported::Displacements(const Mesh& mesh, size_t submesh, size_t target,
                                           Semantic semantic) const {
  const Submesh& part = mesh.submeshes.at(submesh);
  return Gather(mesh, part, part.targets.at(target), part.targets[target].Find(semantic));
}

std::string_view Imported::BytesOf(const References& references, uint32_t row) const {
  return result_.payloads[references.rows[row].index].bytes;
}

std::vector<float> Imported::Gather(const Mesh& mesh, const Submesh& submesh,
                                    const VertexBuffer& buffer,
                                    const VertexAttribute* attribute) const {
  std::vector<float> values;
  if (attribute == nullptr) return values;
  const std::vector<Bytes> payloads = PayloadsOf(mesh);
  const std::vector<float> all =
      ReadAttribute(submesh, buffer, attribute->semantic, attribute->set, payloads).value();
  const std::vector<uint32_t> indices = ReadIndices(submesh, 0, payloads).value();
  for (const size_t index : indices) {
    const float* first = &all[index * attribute->components];
    values.insert(values.end(), first, first + attribute->components);
  }
  return values;
}

}  // namespace content
