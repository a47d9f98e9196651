#include "cooker/importers/gltf/animations.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/nodes.h"

namespace content::gltf {

namespace {

// Each list is in the order of its enumeration.
constexpr std::string_view kPaths[] = {"translation", "rotation", "scale", "weights"};
constexpr std::string_view kInterpolations[] = {"LINEAR", "STEP", "CUBICSPLINE"};

template <class Enum, size_t N>
std::optional<Enum> Named(std::string_view name, const std::string_view (&names)[N]) {
  const size_t position = std::find(names, names + N, name) - names;
  return position < N ? std::optional(static_cast<Enum>(position)) : std::nullopt;
}

absl::Status ReadKeys(const Property& sampler, Accessors& accessors, SourceChannel& channel) {
  const auto interpolation =
      Named<Interpolation>(sampler["interpolation"].String("LINEAR"), kInterpolations);
  if (!interpolation) return sampler["interpolation"].Reject("must be LINEAR, STEP or CUBICSPLINE");
  ASSIGN_OR_RETURN(const FloatArray times, accessors.ReadFloats(sampler["input"]));
  ASSIGN_OR_RETURN(const FloatArray values, accessors.ReadFloats(sampler["output"]));
  if (times.components != 1 || times.count() == 0)
    return sampler["input"].Reject("must name an accessor of at least one scalar");

  const size_t slots = times.count() * (*interpolation == Interpolation::kCubicSpline ? 3 : 1);
  channel.interpolation = *interpolation;
  channel.components = channel.property == AnimatedProperty::kRotation ? 4 : 3;
  if (channel.property == AnimatedProperty::kWeights)
    channel.components = values.values->size() / slots;
  if (values.values->size() != slots * channel.components)
    return sampler["output"].Reject(Cat("has ", Counted(values.values->size(), "number"), " for ",
                                        Counted(times.count(), "key")));
  channel.times = times.values;
  channel.values = values.values;
  return absl::OkStatus();
}

}  // namespace

absl::Status ReadSkins(const Property& root, Accessors& accessors, SourceModel& model) {
  for (const Property& source : root["skins"].Items()) {
    SourceSkin skin{std::string(source["name"].String()), ReadNodeList(source["joints"])};
    if (skin.joints.empty()) return source["joints"].Reject("must list at least one node");
    skin.inverse_binds.assign(skin.joints.size(), Joint().inverse_bind);
    if (const Property reference = source["inverseBindMatrices"]; reference.present()) {
      ASSIGN_OR_RETURN(const FloatArray matrices, accessors.ReadFloats(reference));
      if (matrices.components != 16 || matrices.count() < skin.joints.size())
        return reference.Reject("must have a 4 by 4 matrix for each joint");
      for (size_t i = 0; i < skin.joints.size(); ++i)
        std::copy_n(&(*matrices.values)[16 * i], 16, skin.inverse_binds[i].begin());
    }
    model.skins.push_back(std::move(skin));
  }
  return root.status();
}

absl::Status ReadAnimations(const Property& root, Accessors& accessors, Buffers& buffers,
                            SourceModel& model) {
  for (const Property& source : root["animations"].Items()) {
    SourceAnimation animation{std::string(source["name"].String())};
    for (const Property& item : source["channels"].Items()) {
      const std::optional<uint32_t> node = item["target"]["node"].IndexInto("nodes");
      if (!node) continue;
      const auto property = Named<AnimatedProperty>(item["target"]["path"].String(), kPaths);
      if (!property) {
        item["target"]["path"].Warn(
            "invalid-channel",
            "is not translation, rotation, scale or weights, so the channel was left out");
        continue;
      }
      const Property sampler = source["samplers"].At(item["sampler"].Required().Unsigned());
      if (!sampler.present()) return item["sampler"].Reject("names no sampler of its animation");
      SourceChannel& channel = animation.channels.emplace_back(SourceChannel{*node, *property});
      RETURN_IF_ERROR(ReadKeys(sampler, accessors, channel));
      RETURN_IF_ERROR(
          buffers.Reserve((channel.times->size() + channel.values->size()) * sizeof(float), item));
    }
    model.animations.push_back(std::move(animation));
  }
  return root.status();
}

}  // namespace content::gltf
