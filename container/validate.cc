#include "container/validate.h"

#include <map>
#include <set>

#include "base/hash.h"
#include "base/status.h"
#include "base/text.h"
#include "container/stored_container.h"
#include "format/descriptor.h"
#include "format/mesh.h"
#include "format/mesh_payloads.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/scene.h"
#include "format/unknown_types.h"

namespace content {
namespace {

class Validator {
 public:
  // A layer's assets are sound or not by themselves, but what they name is found in its stack.
  enum class Checks : uint8_t { kAll, kEachAlone, kBetweenAssets };

  explicit Validator(const Container& container, Checks checks = Checks::kAll)
      : container_(container), checks_(checks) {}

  void Expect(const std::vector<AssetInfo>& assets) {
    for (const AssetInfo& asset : assets) types_[asset.key] = asset.type;
  }

  absl::Status CheckAssets() {
    ASSIGN_OR_RETURN(const Listing all, container_.ListAll());
    Expect(all.assets);
    for (const AssetInfo& asset : all.assets) RETURN_IF_ERROR(Check(asset));
    return absl::OkStatus();
  }

  absl::Status Check(const AssetInfo& asset) {
    return Note(CheckAsset(asset), container_.DescriptorFile(asset));
  }

  // Whether the row and its payload are sound. Each is checked and reported once.
  absl::StatusOr<bool> CheckRow(const RowId& id) {
    if (const auto known = sound_rows_.find(id); known != sound_rows_.end()) return known->second;
    const absl::StatusOr<ResourceRow> row = container_.ReadRow(id);
    if (absl::IsNotFound(row.status()))
      return ContentError("row-missing",
                          Cat("it uses ", id.ToString(), ", which the table does not have"));
    const absl::StatusOr<uint64_t> hash = container_.HashPayload(id);
    absl::Status status = hash.status();
    if (status.ok() && id == RowId{} && *row != ResourceRow{})
      status = ContentError("row-fields", "it is not all zero");
    RETURN_IF_ERROR(Note(status, TablePath(id.kind), id.ToString() + ": "));
    if (status.ok() && row->hash != 0 && *hash != row->hash) {
      status = ContentError("payload-hash",
                            Cat("the ", row->size, " bytes at offset ", row->offset,
                                " do not have the hash that ", TablePath(id.kind), " records"));
      RETURN_IF_ERROR(Note(status, DataPath(id.kind), id.ToString() + ": "));
    }
    return sound_rows_[id] = status.ok();
  }

  Diagnostics TakeFaults() { return std::exchange(faults_, {}); }

 private:
  // Records a fault in the content, and passes any other failure on.
  absl::Status Note(const absl::Status& status, std::string file, const std::string& prefix = "") {
    if (!IsContentError(status)) return status;
    faults_.push_back(ToDiagnostic(status, std::move(file)));
    faults_.back().message.insert(0, prefix);
    return absl::OkStatus();
  }

  absl::Status CheckAsset(const AssetInfo& asset) {
    ASSIGN_OR_RETURN(const Bytes descriptor, container_.ReadDescriptor(asset.key));
    ASSIGN_OR_RETURN(const Blob blob, DecodeBlob(descriptor.view()));
    if (blob.type != asset.type)
      return ContentError("blob-type", Cat("the descriptor is a ", TypeLabel(blob.type),
                                           ", and is listed as a ", TypeLabel(asset.type)));
    bool closed = false;
    if (checks_ != Checks::kEachAlone) {
      ASSIGN_OR_RETURN(closed, CheckClosure(asset, descriptor));
    }
    if (checks_ == Checks::kBetweenAssets)
      return closed ? CheckParts(asset, descriptor) : absl::OkStatus();
    ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
    bool rows_sound = true;
    for (const RowId& id : references.rows) {
      ASSIGN_OR_RETURN(const bool sound, CheckRow(id));
      rows_sound &= sound;
    }
    if (!rows_sound) return absl::OkStatus();
    if (!IsKnownType(asset.type)) {
      NoteUnknownType(asset);
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const auto rows, container_.ReadRows(references.rows));
    RETURN_IF_ERROR(CheckDescriptor(descriptor.view(), rows));
    if (asset.type == AssetType::kMesh) return CheckMeshIndices(*DecodeMesh(descriptor.view()));
    return closed ? CheckParts(asset, descriptor) : absl::OkStatus();
  }

  absl::Status CheckParts(const AssetInfo& asset, const Bytes& descriptor) {
    if (asset.type == AssetType::kScene) {
      ASSIGN_OR_RETURN(const Scene scene, DecodeScene(descriptor.view()));
      return CheckSceneParts(scene);
    }
    if (asset.type != AssetType::kModel) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Model model, DecodeModel(descriptor.view()));
    return CheckModelParts(asset, model);
  }

  void NoteUnknownType(const AssetInfo& asset) {
    if (!unknown_types_.insert(asset.type).second) return;
    faults_.push_back({Severity::kNote, "unknown-type", container_.DescriptorFile(asset),
                       Cat("this version does not know type ", static_cast<int>(asset.type),
                           ", so it checked only the references and payloads of such assets")});
  }

  absl::StatusOr<bool> CheckClosure(const AssetInfo& asset, const Bytes& descriptor) {
    const size_t before = faults_.size();
    ASSIGN_OR_RETURN(const auto handles, DependenciesOf(asset.path, descriptor.view()));
    for (const AssetHandle& handle : handles) {
      const auto found = types_.find(handle.key);
      if (found != types_.end() && AreAlike(found->second, handle.type)) continue;
      faults_.push_back(
          {Severity::kError, "closure", container_.DescriptorFile(asset),
           Cat(asset.path.str(), " needs the ", TypeLabel(handle.type), " ", handle.key.ToString(),
               found == types_.end() ? ", which is not here" : ", which has another type")});
    }
    return faults_.size() == before;
  }

  absl::Status CheckMeshIndices(const Mesh& mesh) {
    std::vector<Bytes> payloads;
    for (const RowId& row : mesh.references.rows) {
      ASSIGN_OR_RETURN(payloads.emplace_back(), container_.ReadPayload(row));
    }
    return CheckMeshPayloads(mesh, payloads);
  }

  Bytes Read(const AssetKey& key) const { return container_.ReadDescriptor(key).value_or(Bytes()); }

  // A part that does not decode is reported under its own name.
  absl::Status CheckSlots(const AssetKey& key, size_t slots) const {
    const absl::StatusOr<Mesh> mesh = DecodeMesh(Read(key).view());
    if (!mesh.ok() || mesh->submeshes.size() == slots) return absl::OkStatus();
    return ContentError("model-reference", Cat("a mesh of ", mesh->submeshes.size(),
                                               " submeshes has ", slots, " material slots"));
  }

  absl::Status CheckSceneParts(const Scene& scene) const {
    for (const SceneMesh& mesh : scene.meshes)
      RETURN_IF_ERROR(CheckSlots(scene.references.handles[mesh.mesh].key, mesh.materials.size()));
    return absl::OkStatus();
  }

  absl::Status CheckModelParts(const AssetInfo& asset, const Model& model) {
    for (const MeshReference& reference : model.mesh_references)
      RETURN_IF_ERROR(CheckSlots(reference.mesh.key, reference.slot_count));
    const auto companion = DecodeModelNodes(Read(AssetKey::Of(CompanionPath(asset.path))).view());
    if (companion.ok() && companion->nodes.size() != model.nodes.size())
      return ContentError("model-node",
                          "the model and its companion differ in their count of nodes");
    return absl::OkStatus();
  }

  const Container& container_;
  const Checks checks_;
  std::map<AssetKey, AssetType> types_;
  std::map<RowId, bool> sound_rows_;
  std::set<AssetType> unknown_types_;
  Diagnostics faults_;
};

absl::Status CheckStored(const StoredContainer& stored, Validator::Checks checks,
                         Diagnostics& faults) {
  Validator validator(stored, checks);
  RETURN_IF_ERROR(validator.CheckAssets());
  for (const ResourceKind kind : kResourceKinds) {
    for (uint32_t index = 0; index < stored.RowCount(kind); ++index)
      RETURN_IF_ERROR(validator.CheckRow({kind, index}).status());
  }
  for (Diagnostic& fault : validator.TakeFaults())
    faults.push_back(stored.Locate(std::move(fault)));
  if (HasErrors(faults)) return absl::OkStatus();
  const absl::Status rest = stored.CheckTheRest();
  if (!IsContentError(rest)) return rest;
  faults.push_back(stored.Locate(ToDiagnostic(rest)));
  return absl::OkStatus();
}

// A DLC that was packed without a patch as a base has its own copy of what that patch added.
void NoteHiddenPatches(const std::vector<Layer>& layers, const Stack& stack, Diagnostics& faults) {
  for (const Layer& layer : layers) {
    const StoredContainer& patch = *layer.content;
    if (patch.layer().kind != LayerRecord::Kind::kPatch) continue;
    std::map<std::string, std::vector<std::string>> hidden;
    for (const AssetInfo& asset : patch.assets()) {
      const StoredContainer* holder = stack.HolderOf(asset.key);
      if (holder != nullptr && holder->layer().kind == LayerRecord::Kind::kAddOn)
        hidden[holder->name()].push_back(asset.path.str());
    }
    for (const auto& [name, paths] : hidden)
      faults.push_back(
          {Severity::kNote, "shadowed", name,
           Cat("it hides ", SomeOf(paths), " of ", patch.name(),
               "; if it was packed without that patch as a base, that may not be meant")});
  }
}

absl::Status CheckBetweenLayers(const Stack& stack, Diagnostics& faults) {
  Validator validator(stack, Validator::Checks::kBetweenAssets);
  validator.Expect(stack.assets());
  for (const AssetInfo& asset : stack.assets()) {
    RETURN_IF_ERROR(validator.Check(asset));
    for (Diagnostic& fault : validator.TakeFaults())
      faults.push_back(stack.HolderOf(asset.key)->Locate(std::move(fault)));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Diagnostics> ValidateContent(const Container& container) {
  Validator validator(container);
  RETURN_IF_ERROR(validator.CheckAssets());
  return validator.TakeFaults();
}

absl::StatusOr<Diagnostics> ValidateRoot(const std::string& path) {
  Diagnostics faults;
  ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> root, StoredContainer::Examine(path, faults));
  RETURN_IF_ERROR(ValidateStack({{std::move(root)}}, faults));
  return faults;
}

absl::Status ValidateStack(const std::vector<Layer>& layers, Diagnostics& faults) {
  const bool stands_alone = layers.size() == 1 && !layers[0].content->is_layer();
  const auto checks = stands_alone ? Validator::Checks::kAll : Validator::Checks::kEachAlone;
  for (const Layer& layer : layers) RETURN_IF_ERROR(CheckStored(*layer.content, checks, faults));
  // Damage, or a layer that does not fit, would show again here as a crowd of missing assets.
  if (!stands_alone && !HasErrors(faults)) {
    const Stack stack(layers, faults);
    if (!HasErrors(faults)) RETURN_IF_ERROR(CheckBetweenLayers(stack, faults));
    NoteHiddenPatches(layers, stack, faults);
  }
  SortDiagnostics(faults);
  return absl::OkStatus();
}

}  // namespace content
