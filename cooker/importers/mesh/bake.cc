#include "cooker/importers/mesh/bake.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/text.h"
#include "cooker/importers/mesh/decompose.h"
#include "cooker/importers/mesh/hierarchy.h"

namespace content {
namespace {

std::array<float, 16> MatrixOf(const Axes& axes) {
  std::array<float, 16> matrix{};
  axes.x.Store(&matrix[0]);
  axes.y.Store(&matrix[4]);
  axes.z.Store(&matrix[8]);
  matrix[15] = 1;
  return matrix;
}

// Converts a node's local transform, given how its parent's space and its own are turned. Each
// conversion is linear, so it serves for the tangents of a spline too.
class NodeConversion {
 public:
  NodeConversion(const Conversion& parent, const Conversion& own)
      : scale_(parent.scale),
        growth_(parent.scale / own.scale),
        parent_(parent.axes),
        own_(own.axes),
        turn_(Decompose(MatrixOf(parent_ * own_.Inverse())).transform.rotation) {}

  void Convert(AnimatedProperty property, float* value) const {
    const Vector v = Vector::At(value);
    if (property == AnimatedProperty::kTranslation) {
      (parent_ * v * scale_).Store(value);
    } else if (property == AnimatedProperty::kScale) {
      const Vector moved = own_ * v * growth_;
      const Vector signs = own_ * Vector{1, 1, 1};
      Vector{moved.x * signs.x, moved.y * signs.y, moved.z * signs.z}.Store(value);
    } else {
      const Vector axis = parent_ * v * parent_.Handedness();
      const Vector turn = Vector::At(turn_.data());
      (axis * turn_[3] + turn * value[3] + axis.Cross(turn)).Store(value);
      value[3] = static_cast<float>(double{value[3]} * turn_[3] - axis.Dot(turn));
    }
  }

 private:
  double scale_;
  double growth_;
  Axes parent_;
  Axes own_;
  std::array<float, 4> turn_;
};

void ScaleLength(double scale, float& length) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  length = static_cast<float>(std::clamp(length * scale, -kLargest, kLargest));
}

void ScaleLengths(double scale, const Spaces& spaces, SourceModel& model) {
  // A volume's thickness is in its mesh's space.
  std::vector<double> mesh_scales(model.meshes.size(), scale);
  std::vector<double> material_scales(model.materials.size(), scale);
  for (size_t i = 0; i < spaces.size(); ++i) {
    if (model.nodes[i].mesh) mesh_scales[*model.nodes[i].mesh] = spaces[i].scale;
  }
  for (size_t i = 0; i < mesh_scales.size(); ++i) {
    for (const SourcePrimitive& primitive : model.meshes[i].primitives) {
      if (primitive.material) material_scales[*primitive.material] = mesh_scales[i];
    }
  }
  for (SourceNode& node : model.nodes) {
    if (node.light) ScaleLength(scale, node.light->range);
    if (!node.camera) continue;
    for (float* length : {&node.camera->half_height, &node.camera->z_near, &node.camera->z_far})
      ScaleLength(scale, *length);
  }
  for (size_t i = 0; i < model.materials.size(); ++i) {
    for (MaterialParameter& parameter : model.materials[i].values.parameters) {
      for (float& length : parameter.numbers) {
        if (parameter.name == "KHR_materials_volume.thicknessFactor")
          ScaleLength(material_scales[i], length);
        if (parameter.name == "KHR_materials_volume.attenuationDistance")
          ScaleLength(scale, length);
      }
    }
  }
}

void SeparateFromMeshes(const Axes& unturned, Spaces& spaces, std::vector<SourceNode>& nodes) {
  for (size_t i = 0; i < nodes.size(); ++i) {
    SourceNode& node = nodes[i];
    if (!node.mesh || (!node.camera && !node.light) || spaces[i].axes == unturned) continue;
    SourceNode child{.name = node.camera ? "Camera" : "Light",
                     .camera = std::exchange(node.camera, std::nullopt),
                     .light = std::exchange(node.light, std::nullopt)};
    node.children.push_back(nodes.size());
    nodes.push_back(std::move(child));
    spaces.push_back(Conversion(spaces[i]));
  }
}

void ConvertInverseBind(const Conversion& mesh, const Conversion& joint,
                        std::array<float, 16>& matrix) {
  const Axes inverse = mesh.axes.Inverse();
  const auto column = [&](const Vector& of) {
    return joint.axes *
           (Vector::At(&matrix[0]) * of.x + Vector::At(&matrix[4]) * of.y +
            Vector::At(&matrix[8]) * of.z) *
           (joint.scale / mesh.scale);
  };
  const std::array<Vector, 4> columns = {column(inverse.x), column(inverse.y), column(inverse.z),
                                         joint.axes * Vector::At(&matrix[12]) * joint.scale};
  for (size_t i = 0; i < columns.size(); ++i) columns[i].Store(&matrix[4 * i]);
}

}  // namespace

absl::StatusOr<Conversion> ConversionOf(const SourceModel& model, const ModelSettings& settings) {
  if (!std::isfinite(settings.scale) || settings.scale <= 0)
    return ContentError("invalid-setting", Cat("the scale setting is ", settings.scale,
                                               "; make it a number above zero"));
  if (!std::isfinite(model.metres_per_unit) || model.metres_per_unit <= 0)
    return ContentError("invalid-transform",
                        Cat("the file's unit is ", model.metres_per_unit,
                            " metres; set the scene's units and export again"));
  const float* recorded = model.to_y_up.data();
  const Axes by_setting[] = {
      {Vector::At(recorded), Vector::At(recorded + 3), Vector::At(recorded + 6)},
      {},
      {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}},
      {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}}};
  return Conversion{settings.scale * model.metres_per_unit,
                    by_setting[static_cast<size_t>(settings.up_axis)]};
}

void BakeModel(const Conversion& conversion, Spaces spaces, SourceModel& model) {
  if (conversion == Conversion{} &&
      std::count(spaces.begin(), spaces.end(), conversion) == std::ssize(spaces))
    return;
  ScaleLengths(conversion.scale, spaces, model);
  // The space of a camera or a light is not turned, since it must still look down -Z with +Y up.
  const Axes unturned{.x = {conversion.axes.Handedness(), 0, 0}};
  SeparateFromMeshes(unturned, spaces, model.nodes);
  Spaces skin_spaces(model.skins.size(), conversion);
  for (size_t i = 0; i < spaces.size(); ++i) {
    const SourceNode& node = model.nodes[i];
    if (node.camera || node.light) spaces[i].axes = unturned;
    if (node.skin && node.mesh) skin_spaces[*node.skin] = spaces[i];
  }
  const std::vector<int32_t> parents = ParentsOf(model);
  const auto conversion_of = [&](uint32_t node) {
    return NodeConversion(parents[node] < 0 ? conversion : spaces[parents[node]], spaces[node]);
  };

  for (uint32_t node = 0; node < model.nodes.size(); ++node) {
    Transform& transform = model.nodes[node].transform;
    const NodeConversion local = conversion_of(node);
    local.Convert(AnimatedProperty::kTranslation, transform.translation.data());
    local.Convert(AnimatedProperty::kRotation, transform.rotation.data());
    local.Convert(AnimatedProperty::kScale, transform.scale.data());
  }
  for (size_t s = 0; s < model.skins.size(); ++s) {
    SourceSkin& skin = model.skins[s];
    for (size_t i = 0; i < skin.joints.size(); ++i)
      ConvertInverseBind(skin_spaces[s], spaces[skin.joints[i]], skin.inverse_binds[i]);
  }
  for (SourceAnimation& animation : model.animations) {
    for (SourceChannel& channel : animation.channels) {
      if (channel.property == AnimatedProperty::kWeights) continue;
      const NodeConversion local = conversion_of(channel.node);
      std::vector<float> values = *channel.values;
      for (size_t at = 0; at < values.size(); at += channel.components)
        local.Convert(channel.property, &values[at]);
      channel.values = std::make_shared<const std::vector<float>>(std::move(values));
    }
  }
}

void BakePrimitive(const Conversion& conversion, Primitive& primitive) {
  if (conversion == Conversion{}) return;
  const bool mirrors = conversion.axes.Handedness() < 0;
  for (Stream* stream : primitive.AllStreams()) {
    if (stream->semantic > Semantic::kTangent) continue;
    const double scale = stream->semantic == Semantic::kPosition ? conversion.scale : 1;
    for (size_t vertex = 0, count = stream->count(); vertex < count; ++vertex) {
      float* value = (*stream)[vertex];
      (conversion.axes * Vector::At(value) * scale).Store(value);
      if (mirrors && stream->components == 4) value[3] = -value[3];
    }
  }
  if (!mirrors || primitive.topology != Topology::kTriangles) return;
  std::vector<uint32_t>& indices = primitive.indices;
  for (size_t first = 0; first < indices.size(); first += 3)
    std::swap(indices[first + 1], indices[first + 2]);
}

}  // namespace content
