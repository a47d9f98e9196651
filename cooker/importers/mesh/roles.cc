#include "cooker/importers/mesh/roles.h"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "cooker/importers/mesh/authored_lods.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {
namespace {

struct RoleGlob {
  std::string glob;
  std::string role;
  bool is_own = false;
};

// The first that matches counts.
std::vector<RoleGlob> ListGlobs(const ModelSettings& settings) {
  std::vector<RoleGlob> globs;
  for (const auto& [glob, role] : settings.roles) globs.push_back({glob, role, true});
  std::stable_sort(globs.begin(), globs.end(), [](const RoleGlob& a, const RoleGlob& b) {
    return Specificity(a.glob) > Specificity(b.glob);
  });
  if (!settings.node_roles) return globs;
  globs.insert(globs.end(), {{"UCX_*", "convex"},
                             {"UBX_*", "box"},
                             {"USP_*", "sphere"},
                             {"UCP_*", "capsule"},
                             {"SOCKET_*", "socket"},
                             {"*[-_$]convcolonly", "convex"},
                             {"*[-_$]colonly", "triangles"},
                             {"*[-_$]convcol", "drawn-convex"},
                             {"*[-_$]col", "drawn-triangles"}});
  for (int level = 0; level <= 8; ++level)
    globs.push_back({Cat("*_LOD", level), Cat("lod", level)});
  return globs;
}

struct Match {
  const RoleGlob* glob = nullptr;
  std::string stem;  // The name without what the glob spells out before and after its star.
};

// With ? for each set of characters, so that it is as long as what it matches.
std::string WithoutSets(std::string glob) {
  for (size_t at = glob.find('['); at < glob.size(); at = glob.find('[', at + 1)) {
    if (const size_t end = glob.find(']', at + 2); end != std::string::npos)
      glob.replace(at, end + 1 - at, "?");
  }
  return glob;
}

Match MatchName(const std::vector<RoleGlob>& globs, const std::string& written) {
  const std::string name(absl::StripAsciiWhitespace(ToNfc(written)));
  const std::string unnumbered = WithoutCopyNumber(name);
  const std::string bare = WithoutNamespace(unnumbered);
  for (const RoleGlob& glob : globs) {
    for (const std::string* form : {&name, &unnumbered, &bare}) {
      if (fnmatch(glob.glob.c_str(), form->c_str(), FNM_CASEFOLD) != 0) continue;
      const std::string shape = WithoutSets(glob.glob);
      const size_t before = std::min(shape.find('*'), form->size());
      const size_t after = shape.size() - 1 - shape.rfind('*');
      const size_t start = form == &bare ? unnumbered.size() - bare.size() : 0;
      const size_t end = start + form->size();
      return {&glob,
              FoldCase(name.substr(0, start) +
                       form->substr(before, form->size() - std::min(before + after, form->size())) +
                       name.substr(end))};
    }
  }
  return {nullptr, FoldCase(name)};
}

CollisionShape ShapeOf(std::string_view role) {
  if (role.starts_with("drawn-")) role.remove_prefix(role.find('-') + 1);
  for (const CollisionShape shape :
       {CollisionShape::kConvex, CollisionShape::kBox, CollisionShape::kSphere,
        CollisionShape::kCapsule, CollisionShape::kTriangles}) {
    if (CollisionShapeName(shape) == role) return shape;
  }
  return CollisionShape::kNone;
}

void Report(const SourceModel& model, const std::vector<uint32_t>& nodes, std::string_view code,
            std::string_view fault, Diagnostics& diagnostics) {
  if (nodes.empty()) return;
  diagnostics.push_back(
      {Severity::kNote, std::string(code), "",
       Cat("the node \"", Printable(TruncateUtf8(model.nodes[nodes[0]].name, 100)),
           nodes.size() > 1 ? "\", among others, " : "\" ", fault)});
}

// What the file itself says of its nodes.
void HonourFile(bool is_on, SourceModel& model, ModelPlan& plan) {
  const NodeTree tree = TreeOf(model);
  std::vector<bool> is_hidden(model.nodes.size());
  std::vector<uint32_t> drawn;
  std::vector<uint32_t> groups;
  for (const uint32_t i : tree.TopDown()) {
    const SourceNode& node = model.nodes[i];
    is_hidden[i] = node.is_hidden ||
                   (node.shares_hiding && tree.parents[i] >= 0 && is_hidden[tree.parents[i]]);
    if (is_on) plan.roles[i].is_hidden = is_hidden[i];
    if (is_hidden[i] && node.mesh) drawn.push_back(i);
    if (node.is_lod_group && node.children.size() > 1) groups.push_back(i);
  }
  if (is_on) return;
  Report(model, drawn, "unsupported-feature",
         "is hidden, and is drawn all the same; turn on the setting node_roles, or name it in "
         "skip_nodes",
         model.diagnostics);
  Report(model, groups, "unsupported-feature",
         "is a LOD group, whose levels are all drawn; turn on the setting node_roles",
         model.diagnostics);
}

void DropUnusedMeshes(const std::vector<bool>& had_node, const SourceModel& model,
                      ModelPlan& plan) {
  for (size_t mesh = 0; mesh < had_node.size(); ++mesh)
    plan.meshes[mesh].is_drawn = !had_node[mesh];
  for (const SourceNode& node : model.nodes) {
    if (node.mesh) plan.meshes[*node.mesh].is_drawn = true;
  }
}

}  // namespace

std::string RoleFinding(std::string_view glob) { return Cat("roles ", glob); }

void AssignRoles(const ModelSettings& settings, SourceModel& model, ModelPlan& plan,
                 std::vector<std::string>& findings) {
  plan.roles.resize(model.nodes.size());
  HonourFile(settings.node_roles, model, plan);
  const std::vector<RoleGlob> globs = ListGlobs(settings);
  if (globs.empty()) return;

  std::vector<bool> had_mesh(model.nodes.size());
  std::vector<bool> had_node(model.meshes.size());
  std::set<std::string> used;
  std::vector<NamedLevel> levels;
  std::vector<uint32_t> empty_colliders;
  for (uint32_t i = 0; i < model.nodes.size(); ++i) {
    SourceNode& node = model.nodes[i];
    NodeRole& role = plan.roles[i];
    had_mesh[i] = node.mesh.has_value();
    if (node.mesh) had_node[*node.mesh] = true;
    Match match = MatchName(globs, node.name);
    const std::string_view word =
        match.glob != nullptr ? std::string_view(match.glob->role) : "none";
    if (match.glob != nullptr && match.glob->is_own) used.insert(match.glob->glob);
    role.is_socket = word == "socket";
    role.is_hidden |= word == "hidden";
    const CollisionShape shape = ShapeOf(word);
    if (shape != CollisionShape::kNone && node.mesh) {
      role.collision = shape;
      role.collision_mesh = *node.mesh;
      if (!word.starts_with("drawn-")) node.mesh.reset();
    } else if (shape != CollisionShape::kNone && !node.is_bone && node.children.empty()) {
      empty_colliders.push_back(i);
    }
    if (node.mesh || (word.starts_with("lod") && !node.is_bone))
      levels.push_back({i, word.starts_with("lod") ? word.back() - '0' : 0,
                        word == "none" ? FoldCase(ToNfc(node.name)) : std::move(match.stem)});
  }
  for (const std::string& glob : used) findings.push_back(RoleFinding(glob));
  Report(model, empty_colliders, "setting-not-applied",
         "is named as a collider, and has no mesh to collide with", model.diagnostics);
  FindAuthoredLods(std::move(levels), settings.node_roles, model, plan);
  DropUnusedMeshes(had_node, model, plan);
  for (SourceAnimation& animation : model.animations)
    std::erase_if(animation.channels, [&](const SourceChannel& channel) {
      return channel.property == AnimatedProperty::kWeights && had_mesh[channel.node] &&
             !model.nodes[channel.node].mesh;
    });
}

}  // namespace content
