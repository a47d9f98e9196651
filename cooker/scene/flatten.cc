#include "cooker/scene/flatten.h"

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "base/text.h"
#include "cooker/scene/inherit.h"
#include "cooker/scene/node_json.h"
#include "cooker/scene/node_order.h"
#include "cooker/scene/resolver.h"

namespace content {
namespace {

// One file's or one model's own nodes, in order, with its instances not yet expanded.
struct Plan {
  Scene scene;
  std::vector<const Plan*> instances;  // For each node; null for none. Empty for a model.
  std::vector<AuthoredNode> authored;  // For those who inherit from it.
  std::optional<Target> base_model;    // That it inherits from in the end.
  bool failed = false;
  size_t count = 0;   // Of nodes once expanded, or just past the limit.
  size_t height = 0;  // How deep prototypes nest below it.
};

// Makes each plan once, however often it is used.
class Planner {
 public:
  explicit Planner(Lookup& lookup) : lookup_(lookup) {}

  Plan Make(const AuthoredFile& file, AuthoredDocument& document);

  // Null if the reference is to no authored prototype, or leads into a cycle or too deep.
  const Plan* OfPrototype(const std::string& reference);
  const Plan* OfModel(const Target& model);

  // A cycle or too deep a nesting fails every file on the way to it.
  const std::optional<Diagnostic>& refusal() const { return refusal_; }
  void ClearRefusal() { refusal_.reset(); }
  bool at_top() const { return being_read_.size() == 1; }
  const std::string& SourceOf(const Plan* plan) { return sources_[plan]; }

 private:
  Lookup& lookup_;
  std::deque<AuthoredDocument> documents_;  // The plans' nodes lie in them.
  std::deque<Plan> plans_;
  std::map<std::string, const Plan*> by_reference_;
  std::map<std::string, const Plan*> by_source_;
  std::map<AssetKey, const Plan*> by_key_;
  std::map<const Plan*, std::string> sources_;
  std::vector<std::string> being_read_;
  std::optional<Diagnostic> refusal_;
  std::map<std::string, Diagnostic> refused_;  // For the first file's references.
};

class PlanBuilder {
 public:
  PlanBuilder(Planner& planner, Lookup& lookup, Problems& problems)
      : planner_(planner), lookup_(lookup), problems_(problems), resolver_(lookup, problems) {}

  Plan Build(JsonValue root, Guid file) {
    const JsonValue inherits = Given(root, "inherits");
    std::optional<std::vector<AuthoredNode>> base =
        inherits ? BaseNodes(inherits) : std::vector<AuthoredNode>();
    // With no base, there is no telling which parents and fields are really missing.
    has_base_ = base.has_value();
    ReportGoneNodes(root.Find("nodes"));
    plan_.authored = Inherit(std::move(base).value_or(std::vector<AuthoredNode>()),
                             root.Find("nodes"), file, problems_);
    plan_.scene.details.reserve(std::min(plan_.authored.size(), kMaxFlattenedNodes));
    Problems unknowable;
    const NodeOrder order = OrderNodes(plan_.authored, has_base_ ? problems_ : unknowable);
    for (size_t i = 0; i < order.nodes.size() && i <= kMaxFlattenedNodes; ++i)
      AddNode(plan_.authored[order.nodes[i]], order.parents[i], order);
    if (const JsonValue environment = Given(root, "environment"))
      plan_.scene.environment = resolver_.WithKeys(environment);
    plan_.scene.references = resolver_.handles().Finish();
    return std::move(plan_);
  }

 private:
  // Null also after a refusal, which this reports.
  const Plan* Prototype(JsonValue reference, bool& refused) {
    const Plan* plan = planner_.OfPrototype(reference.string());
    if (plan != nullptr) plan_.height = std::max(plan_.height, plan->height + 1);
    const std::optional<Diagnostic>& refusal = planner_.refusal();
    refused = refusal.has_value();
    if (refusal) problems_.Fail(problems_.At(reference), refusal->code, refusal->message);
    if (planner_.at_top()) planner_.ClearRefusal();
    return plan;
  }

  void ReportGoneNodes(JsonValue nodes) {
    if (!plan_.base_model) return;
    std::map<Guid, std::string> gone;
    for (const auto& [name, guid] : lookup_.GoneNodesOf(*plan_.base_model)) gone[guid] = name;
    for (const JsonValue node : gone.empty() ? JsonValue() : nodes) {
      const JsonValue guid = node.Find("guid");
      const auto found = gone.find(Guid::Parse(guid.string()).value_or(Guid{}));
      if (found != gone.end())
        problems_.Add(Severity::kNote, problems_.At(guid), "gone-node",
                      Cat("it overrides ", found->second, ", which ", plan_.base_model->source,
                          " no longer has, so it adds a node instead; remove it, or export that "
                          "node again"));
    }
  }

  // Clips name nodes by GUID, so they hold for whatever inherits those nodes.
  void KeepClips(const Plan& base) {
    for (const AssetHandle& handle : base.scene.references.handles) {
      if (IsClip(handle.type)) resolver_.handles().Add(handle);
    }
  }

  std::optional<std::vector<AuthoredNode>> BaseNodes(JsonValue reference) {
    bool refused = false;
    const Plan* base = Prototype(reference, refused);
    if (refused) return std::nullopt;
    if (base != nullptr && base->failed) {
      resolver_.RefuseFailingBase(reference, planner_.SourceOf(base));
      return std::nullopt;
    }
    const std::optional<Target> target = base != nullptr
                                             ? lookup_.Find(reference.string())
                                             : resolver_.FindBase(reference, AssetType::kModel);
    if (!target) return std::nullopt;
    if (target->handle) resolver_.handles().Add(*target->handle, true);
    const Plan& plan = base != nullptr ? *base : *planner_.OfModel(*target);
    KeepClips(plan);
    plan_.base_model = base != nullptr ? base->base_model : target;
    return base != nullptr ? base->authored : NodesOfModel(plan.scene, target->source.empty());
  }

  const Plan* Instance(JsonValue reference, NodeDetails& details) {
    bool refused = false;
    const Plan* plan = Prototype(reference, refused);
    if (refused || (plan != nullptr && plan->count > kMaxFlattenedNodes)) return plan;
    const Target target = resolver_.Find(reference, AssetType::kModel);
    if (target.handle) details.prototype = resolver_.handles().Add(*target.handle, true);
    if (plan != nullptr && !plan->failed) return plan;
    return target.handle ? planner_.OfModel(target) : nullptr;
  }

  void OverrideMaterials(JsonValue overrides, std::vector<AssetHandle>& materials,
                         bool count_is_known) {
    const auto material = [&](JsonValue reference) {
      const Target target = resolver_.Find(reference, AssetType::kMaterialTemplate);
      return target.handle ? *target.handle : lookup_.StandIn(AssetType::kMaterialTemplate);
    };
    if (!overrides.Is(Json::Kind::kArray))
      return materials.assign(materials.size(), material(overrides));
    if (count_is_known && overrides.CountItems() > materials.size())
      problems_.Add(
          Severity::kError, problems_.At(overrides), "too-many-materials",
          Cat("there are ", overrides.CountItems(), " materials, and the mesh has room for ",
              materials.size(), ": one for each submesh"));
    size_t count = 0;
    for (const JsonValue reference : overrides) {
      const size_t slot = count++;
      if (reference.Is(Json::Kind::kNull)) continue;
      const AssetHandle handle = material(reference);
      if (slot < materials.size()) materials[slot] = handle;
    }
  }

  int32_t AddMesh(const LayeredJson& fields) {
    if (!fields.Find("asset") && has_base_)
      problems_.Fail(problems_.At(fields.top()), "missing-key", "a mesh needs an asset");
    const JsonValue asset = fields.Given("asset").top();
    const Target target = asset ? resolver_.Find(asset, AssetType::kMesh) : Target{};
    std::vector<AssetHandle> materials =
        target.handle ? lookup_.MaterialsOf(target) : std::vector<AssetHandle>();
    if (const JsonValue overrides = fields.Given("materials").top())
      OverrideMaterials(overrides, materials,
                        target.handle && target.state == Target::State::kFound);
    if (!target.handle) return -1;
    SceneMesh mesh{resolver_.handles().Add(*target.handle)};
    for (const AssetHandle& material : materials)
      mesh.materials.push_back(resolver_.handles().Add(material));
    const auto [entry, is_new] = meshes_.try_emplace(mesh, meshes_.size());
    if (is_new) plan_.scene.meshes.push_back(std::move(mesh));
    return entry->second;
  }

  void KeepImported(const ImportedNode& node, const NodeOrder& order, NodeDetails& details) {
    details.morph_weights = node.morph_weights;
    details.is_socket = node.is_socket;
    details.is_hidden = node.is_hidden;
    if (node.collider)
      details.collider = {node.collider->first, resolver_.handles().Add(node.collider->second)};
    if (!node.skeleton) return;
    NodeSkin& skin = details.skin.emplace(NodeSkin{resolver_.handles().Add(*node.skeleton)});
    for (const Guid joint : node.joints)
      skin.nodes.push_back(order.positions.contains(joint.value) ? order.positions.at(joint.value)
                                                                 : 0);
  }

  void AddNode(const AuthoredNode& node, int32_t parent, const NodeOrder& order) {
    const LayeredJson mesh = node.fields.Given("mesh");
    plan_.scene.nodes.push_back(
        {parent, mesh ? AddMesh(mesh) : -1, TransformOf(node.fields, node.has_written_rotation())});
    NodeDetails details = DetailsOf(node.fields);
    details.guid = node.guid;
    if (const LayeredJson extras = node.fields.Given("extras"))
      details.extras = resolver_.WithKeys(extras);
    if (node.imported != nullptr) KeepImported(*node.imported, order, details);
    const JsonValue prototype = node.fields.Given("prototype").top();
    const Plan* instance =
        plan_.instances.emplace_back(prototype ? Instance(prototype, details) : nullptr);
    plan_.scene.details.push_back(std::move(details));
    if (plan_.count > kMaxFlattenedNodes) return;
    plan_.count = std::min(plan_.count + 1 + (instance == nullptr ? 0 : instance->count),
                           kMaxFlattenedNodes + 1);
    if (plan_.count > kMaxFlattenedNodes)
      problems_.Fail(
          problems_.At(node.fields.top()), "limit-exceeded",
          "with this node it flattens to more than the limit of a million nodes; split it");
  }

  Planner& planner_;
  Lookup& lookup_;
  Problems& problems_;
  Resolver resolver_;
  Plan plan_;
  std::map<SceneMesh, int32_t> meshes_;
  bool has_base_ = true;
};

bool ExpectReferences(JsonValue root, Lookup& lookup) {
  std::set<std::string> instanced;
  std::set<std::string> others;
  const auto add = [](JsonValue reference, std::set<std::string>& to) {
    if (reference.Is(Json::Kind::kString)) to.insert(reference.string());
  };
  add(root.Find("inherits"), instanced);
  for (const JsonValue node : root.Find("nodes")) {
    add(node.Find("prototype"), instanced);
    add(node.Find("mesh").Find("asset"), others);
  }
  return lookup.Expect(instanced, others);
}

Plan Planner::Make(const AuthoredFile& file, AuthoredDocument& document) {
  if (!ExpectReferences(document.root(), lookup_) && being_read_.empty()) return {.failed = true};
  being_read_.push_back(file.source);
  Plan plan = PlanBuilder(*this, lookup_, document.problems()).Build(document.root(), file.guid);
  being_read_.pop_back();
  plan.failed = document.failed();
  return plan;
}

const Plan* Planner::OfPrototype(const std::string& reference) {
  const Diagnostic too_deep{
      .code = "limit-exceeded",
      .message = Cat("prototypes are nested past the limit of ", kMaxNesting, " levels")};
  if (at_top() && refused_.contains(reference)) refusal_ = refused_[reference];
  if (refusal_) return nullptr;
  if (!by_reference_.contains(reference)) {
    const std::optional<AuthoredFile> file =
        lookup_.ReadAuthored(reference, DocumentKind::kPrototype);
    if (file && std::count(being_read_.begin(), being_read_.end(), file->source) > 0) {
      refusal_ = Diagnostic{.code = "reference-cycle",
                            .message = DescribeCycle(being_read_, file->source)};
    } else if (file && being_read_.size() > kMaxNesting) {
      refusal_ = too_deep;
    } else if (file && !by_source_.contains(file->source)) {
      Plan plan = Make(*file, documents_.emplace_back(DocumentKind::kPrototype, file->bytes));
      if (!refusal_)
        sources_[by_source_[file->source] = &plans_.emplace_back(std::move(plan))] = file->source;
    }
    if (refusal_ && at_top()) refused_[reference] = *refusal_;
    if (refusal_) return nullptr;
    by_reference_[reference] = file ? by_source_[file->source] : nullptr;
  }
  const Plan* plan = by_reference_[reference];
  if (plan != nullptr && being_read_.size() + plan->height > kMaxNesting) refusal_ = too_deep;
  return refusal_ ? nullptr : plan;
}

const Plan* Planner::OfModel(const Target& model) {
  const Plan*& plan = by_key_[model.handle.value_or(AssetHandle{}).key];
  if (plan != nullptr) return plan;
  Plan& made = plans_.emplace_back(Plan{lookup_.ReadModel(model)});
  made.count = made.scene.nodes.size();
  return plan = &made;
}

// Copies plans into one scene.
class Expander {
 public:
  Scene Expand(const Plan& top) {
    scene_.environment = top.scene.environment;
    // With room for the root that a prototype may be given, which would otherwise copy them all.
    scene_.nodes.reserve(top.count + 1);
    scene_.details.reserve(top.count + 1);
    Add(top, -1);
    scene_.references = handles_.Finish();
    return std::move(scene_);
  }

 private:
  // Where a plan's handles and meshes are in the scene.
  struct Places {
    std::vector<uint32_t> handles;
    std::vector<int32_t> meshes;
  };

  const Places& PlacesOf(const Plan& plan) {
    const auto [entry, is_new] = places_.try_emplace(&plan);
    Places& places = entry->second;
    if (!is_new) return places;
    places.handles = handles_.AddAll(plan.scene.references);
    for (SceneMesh mesh : plan.scene.meshes) {
      mesh.mesh = places.handles[mesh.mesh];
      for (uint32_t& material : mesh.materials) material = places.handles[material];
      if (meshes_.try_emplace(mesh, meshes_.size()).second) scene_.meshes.push_back(mesh);
      places.meshes.push_back(meshes_[mesh]);
    }
    return places;
  }

  void Add(const Plan& plan, int32_t owner) {
    const Places& places = PlacesOf(plan);
    std::vector<int32_t> placed(plan.scene.nodes.size());
    for (size_t i = 0; i < placed.size(); ++i) {
      placed[i] = static_cast<int32_t>(scene_.nodes.size());
      ModelNode& node = scene_.nodes.emplace_back(plan.scene.nodes[i]);
      node.parent = node.parent < 0 ? owner : placed[node.parent];
      if (node.mesh_reference >= 0) node.mesh_reference = places.meshes[node.mesh_reference];
      NodeDetails& details = scene_.details.emplace_back(plan.scene.details[i]);
      details.instance = details.instance < 0 ? owner : placed[details.instance];
      if (details.prototype != kNoReference) details.prototype = places.handles[details.prototype];
      if (details.collider) details.collider->mesh = places.handles[details.collider->mesh];
      if (!plan.instances.empty() && plan.instances[i] != nullptr)
        Add(*plan.instances[i], placed[i]);
    }
    for (const int32_t node : placed) {
      std::optional<NodeSkin>& skin = scene_.details[node].skin;
      if (!skin) continue;
      skin->skeleton = places.handles[skin->skeleton];
      for (uint32_t& joint : skin->nodes) joint = placed[joint];
    }
  }

  Scene scene_;
  HandleList handles_;
  std::map<const Plan*, Places> places_;
  std::map<SceneMesh, int32_t> meshes_;
};

}  // namespace

std::string DescribeCycle(const std::vector<std::string>& being_read, const std::string& again) {
  const std::vector<std::string> chain(std::find(being_read.begin(), being_read.end(), again),
                                       being_read.end());
  return Cat("these lead back to themselves: ", Join(chain, " -> "), " -> ", again);
}

Cooked<Scene> Flatten(const AuthoredFile& file, DocumentKind kind, Lookup& lookup) {
  Planner planner(lookup);
  auto document = std::make_unique<AuthoredDocument>(kind, file.bytes);
  Plan plan = planner.Make(file, *document);
  Cooked<Scene> cooked{{}, plan.failed, document->diagnostics()};
  // A large file's expansion needs the room.
  plan.authored = std::vector<AuthoredNode>();
  document.reset();
  const bool has_instances = std::any_of(plan.instances.begin(), plan.instances.end(),
                                         [](const Plan* instance) { return instance != nullptr; });
  if (plan.count <= kMaxFlattenedNodes)
    cooked.value = has_instances ? Expander().Expand(plan) : std::move(plan.scene);
  return cooked;
}

}  // namespace content
