#include "cooker/importers/gltf/instancing.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/decompose.h"

namespace content::gltf {

namespace {

constexpr uint64_t kBytesToCookANode = 1024;

// Those that are not given have no values.
struct Instances {
  size_t count = 0;
  FloatArray translations;
  FloatArray rotations;
  FloatArray scales;

  Transform At(size_t i) const {
    Transform transform;
    if (translations.values)
      std::copy_n(&(*translations.values)[3 * i], 3, transform.translation.begin());
    if (scales.values) std::copy_n(&(*scales.values)[3 * i], 3, transform.scale.begin());
    if (rotations.values) {
      const float* q = &(*rotations.values)[4 * i];
      transform.rotation = UnitQuaternion({q[0], q[1], q[2], q[3]});
    }
    return transform;
  }
};

absl::StatusOr<Instances> ReadInstances(const std::vector<Property>& attributes,
                                        Accessors& accessors) {
  Instances instances{.count = attributes[0].ElementOf("accessors")["count"].Unsigned()};
  for (const Property& attribute : attributes) {
    FloatArray* array = nullptr;
    if (attribute.key() == "TRANSLATION") array = &instances.translations;
    if (attribute.key() == "ROTATION") array = &instances.rotations;
    if (attribute.key() == "SCALE") array = &instances.scales;
    if (array == nullptr) continue;
    ASSIGN_OR_RETURN(*array, accessors.ReadFloats(attribute));
    if (array->components != (array == &instances.rotations ? 4 : 3) ||
        array->count() != instances.count)
      return attribute.Reject(
          "names an accessor of the wrong type, or of another count than the rest");
  }
  return instances;
}

// `instances` holds the new children of each instanced node.
absl::Status RetargetWeights(const std::map<uint32_t, std::vector<uint32_t>>& instances,
                             const Property& root, Buffers& buffers, SourceModel& model) {
  for (SourceAnimation& animation : model.animations) {
    for (SourceChannel& channel : std::exchange(animation.channels, {})) {
      const auto children = instances.find(channel.node);
      if (channel.property != AnimatedProperty::kWeights || children == instances.end()) {
        animation.channels.push_back(channel);
        continue;
      }
      for (const uint32_t child : children->second) {
        RETURN_IF_ERROR(buffers.Reserve(kBytesToCookANode + channel.values->size() * sizeof(float),
                                        root["animations"]));
        channel.node = child;
        animation.channels.push_back(channel);
      }
    }
  }
  return root.status();
}

}  // namespace

absl::Status ExpandInstances(const Property& root, Accessors& accessors, Buffers& buffers,
                             SourceModel& model) {
  std::map<uint32_t, std::vector<uint32_t>> added;
  const Property nodes = root["nodes"];
  for (uint32_t parent = 0; parent < nodes.size(); ++parent) {
    const Property extension = nodes.At(parent).Extension("EXT_mesh_gpu_instancing");
    const std::vector<Property> attributes = extension["attributes"].Members();
    if (attributes.empty() || !model.nodes[parent].mesh) continue;
    ASSIGN_OR_RETURN(const Instances instances, ReadInstances(attributes, accessors));
    if (model.nodes.size() + instances.count > kMaxNodes)
      return extension.Error(
          "limit-exceeded",
          Cat("takes the model past the limit of ", kMaxNodes,
              " nodes, with one for each instance; split the model into several files"));

    SourceNode instance{.mesh = std::exchange(model.nodes[parent].mesh, std::nullopt),
                        .skin = std::exchange(model.nodes[parent].skin, std::nullopt),
                        .morph_weights = std::exchange(model.nodes[parent].morph_weights, {})};
    RETURN_IF_ERROR(buffers.Reserve(
        instances.count * (kBytesToCookANode + instance.morph_weights.size() * sizeof(float)),
        extension));
    for (size_t i = 0; i < instances.count; ++i) {
      instance.transform = instances.At(i);
      added[parent].push_back(model.nodes.size());
      model.nodes[parent].children.push_back(model.nodes.size());
      model.nodes.push_back(instance);
    }
  }
  return RetargetWeights(added, root, buffers, model);
}

}  // namespace content::gltf
