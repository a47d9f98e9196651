#include "stage.h"

#include "content/format/texture.h"
#include "glm/gtc/quaternion.hpp"
#include "glm/gtc/type_ptr.hpp"
#include "nlohmann/json.hpp"

namespace viewer {
namespace {

// `motion` is in the node's own space.
void Move(const content::Transform& motion, content::Transform& node) {
  const auto quaternion = [](const std::array<float, 4>& q) {
    return glm::quat(q[3], q[0], q[1], q[2]);
  };
  const glm::vec3 place = glm::make_vec3(node.translation.data()) +
                          quaternion(node.rotation) * (glm::make_vec3(node.scale.data()) *
                                                       glm::make_vec3(motion.translation.data()));
  const glm::quat turn = quaternion(node.rotation) * quaternion(motion.rotation);
  node.translation = {place.x, place.y, place.z};
  node.rotation = {turn.x, turn.y, turn.z, turn.w};
}

std::string WhyNotPlayed(const content::Asset& clip, const std::string& nodes) {
  if (!content::ClipOf(clip)) return clip.info.path.str() + " is not a clip";
  return clip.info.path.str() + " moves nothing of " + nodes +
         "; a clip from another file needs the setting skeleton";
}

}  // namespace

absl::StatusOr<Stage> Stage::Make(const content::AssetRef& asset, const content::AssetRef& clip,
                                  const content::AssetRef& sky) {
  absl::StatusOr<content::Scene> scene = content::NodesOf(*asset);
  if (!scene.ok()) return scene.status();
  Stage stage;
  stage.scene_ = *std::move(scene);
  for (const content::AssetRef& top : {asset, clip}) stage.Hold(top);
  stage.sky_ = sky != nullptr ? sky : stage.Follow(stage.scene_.environment, "/extras/sky/$ref");
  const auto* cube = stage.sky_ != nullptr ? stage.sky_->As<content::Texture>() : nullptr;
  if (stage.sky_ != nullptr && (cube == nullptr || !cube->is_prefiltered))
    return absl::InvalidArgumentError(
        stage.sky_->info.path.str() +
        R"( is no cube with "prefilter": "ggx"; make one with a .texture file)");

  const std::vector<content::NodeDetails>& nodes = stage.scene_.details;
  bool is_played = clip == nullptr || stage.Play(*clip, -1);
  for (int32_t i = 0; i < std::ssize(nodes); ++i) {
    if (nodes[i].prototype == content::kNoReference) continue;
    if (clip != nullptr && stage.Play(*clip, i)) {
      is_played = true;
      continue;
    }
    const content::AssetRef own = stage.Follow(nodes[i].extras, "/clip/$ref");
    if (own != nullptr && !stage.Play(*own, i))
      return absl::InvalidArgumentError(WhyNotPlayed(*own, "the node " + nodes[i].name));
  }
  if (!is_played) return absl::InvalidArgumentError(WhyNotPlayed(*clip, "these nodes"));
  stage.pose_.resize(nodes.size());
  stage.places_.resize(nodes.size());
  stage.weights_.resize(nodes.size());
  stage.PoseAt(0);
  return stage;
}

void Stage::Hold(const content::AssetRef& asset) {
  if (asset == nullptr || !assets_.emplace(asset->info.key, asset).second) return;
  for (const auto& [key, needed] : asset->dependencies) Hold(needed);
}

content::AssetRef Stage::Follow(const std::string& json, const char* pointer) const {
  const nlohmann::json object = nlohmann::json::parse(json, nullptr, false);
  const nlohmann::json::json_pointer key(pointer);
  if (!object.contains(key) || !object[key].is_string()) return nullptr;
  const auto found = assets_.find(
      content::AssetKey::Parse(object[key].get<std::string>()).value_or(content::AssetKey{}));
  return found == assets_.end() ? nullptr : found->second;
}

bool Stage::Play(const content::Asset& clip, int32_t instance) {
  const std::optional<content::ClipView> view = content::ClipOf(clip);
  if (!view) return false;
  std::vector<int32_t> targets(view->clip().channels.size());
  if (view->Bind(scene_, instance, targets) == 0) return false;
  players_.push_back({*view, std::move(targets), instance});
  return true;
}

void Stage::Advance(const Player& player, float seconds) {
  // Each clip starts again where it ends, so that nothing walks out of sight.
  const float duration = player.clip.clip().duration;
  const float time = seconds > duration && duration > 0 ? std::fmod(seconds, duration) : seconds;
  player.clip.Sample(time, player.targets, pose_);
  for (size_t channel = 0; channel < player.targets.size(); ++channel) {
    if (player.targets[channel] >= 0)
      player.clip.SampleWeights(channel, time, weights_[player.targets[channel]]);
  }
  if (player.instance >= 0) Move(player.clip.SampleRootMotion(time), pose_[player.instance]);
}

void Stage::PoseAt(float seconds) {
  content::RestPose(scene_, pose_);
  for (size_t node = 0; node < weights_.size(); ++node) {
    weights_[node] = scene_.details[node].morph_weights;
    if (!weights_[node].empty() || MeshOf(node) == nullptr) continue;
    for (const content::MorphTarget& target : MeshOf(node)->As<content::Mesh>()->targets)
      weights_[node].push_back(target.weight);
  }
  for (const Player& player : players_) Advance(player, seconds);
  content::PoseToMatrices(scene_, pose_, places_);
}

const content::Asset* Stage::Find(const content::References& references, uint32_t position) const {
  const auto found = assets_.find(references.handles[position].key);
  return found == assets_.end() ? nullptr : found->second.get();
}

const content::Asset* Stage::MeshOf(size_t node) const {
  const int32_t reference = scene_.nodes[node].mesh_reference;
  if (reference < 0 || scene_.details[node].is_hidden) return nullptr;
  const content::Asset* mesh = Find(scene_.references, scene_.meshes[reference].mesh);
  return mesh->As<content::Mesh>()->collision == content::CollisionShape::kNone ? mesh : nullptr;
}

glm::mat4 Stage::PlaceOf(size_t node) const { return glm::make_mat4(places_[node].data()); }

std::vector<content::Matrix> Stage::MatricesOf(size_t node) const {
  if (const std::optional<content::NodeSkin>& skin = scene_.details[node].skin) {
    const auto& skeleton = *Find(scene_.references, skin->skeleton)->As<content::Skeleton>();
    std::vector<content::Matrix> joints(skeleton.joints.size());
    if (content::SkinningMatrices(skeleton, *skin, places_, joints)) return joints;
  }
  return {places_[node]};
}

// A skin is taken to follow its first joint.
std::array<glm::vec3, 2> Stage::BoundsOf(size_t node) const {
  const auto& [low, high] = MeshOf(node)->As<content::Mesh>()->bounds;
  const glm::mat4 place = glm::make_mat4(MatricesOf(node)[0].data());
  std::array<glm::vec3, 2> box = {glm::vec3(INFINITY), glm::vec3(-INFINITY)};
  for (int corner = 0; corner < 8; ++corner) {
    const auto along = [&, &low = low, &high = high](int axis) {
      return (corner >> axis & 1) == 0 ? low[axis] : high[axis];
    };
    const glm::vec3 point(place * glm::vec4(along(0), along(1), along(2), 1));
    box = {glm::min(box[0], point), glm::max(box[1], point)};
  }
  return box;
}

std::array<glm::vec3, 2> Stage::Bounds() const {
  std::optional<std::array<glm::vec3, 2>> all;
  for (size_t node = 0; node < places_.size(); ++node) {
    if (MeshOf(node) == nullptr) continue;
    const std::array<glm::vec3, 2> box = BoundsOf(node);
    all = {glm::min(box[0], all.value_or(box)[0]), glm::max(box[1], all.value_or(box)[1])};
  }
  return all.value_or(std::array{glm::vec3(-1), glm::vec3(1)});
}

}  // namespace viewer
