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
  NodeConversion(double scale, const Axes& parent, const Axes& own)
      : scale_(scale),
        parent_(parent),
        own_(own),
        turn_(Decompose(MatrixOf(parent * own.Inverse())).transform.rotation) {}

  void Convert(AnimatedProperty property, float* value) const {
    const Vector v = Vector::At(value);
    if (property == AnimatedProperty::kTranslation) {
      (parent_ * v * scale_).Store(value);
    } else if (property == AnimatedProperty::kScale) {
      const Vector moved = own_ * v;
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
  Axes parent_;
  Axes own_;
  std::array<float, 4> turn_;
};

void ScaleLength(double scale, float& length) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  length = static_cast<float>(std::clamp(length * scale, -kLargest, kLargest));
}

void ScaleLengths(double scale, SourceModel& model) {
  for (SourceNode& node : model.nodes) {
    if (node.light) ScaleLength(scale, node.light->range);
    if (!node.camera) continue;
    for (float* length : {&node.camera->half_height, &node.camera->z_near, &node.camera->z_far})
      ScaleLength(scale, *length);
  }
  for (SourceMaterial& material : model.materials) {
    for (MaterialParameter& parameter : material.values.parameters) {
      if (parameter.name != "KHR_materials_volume.thicknessFactor" &&
          parameter.name != "KHR_materials_volume.attenuationDistance")
        continue;
      for (float& length : parameter.numbers) ScaleLength(scale, length);
    }
  }
}

void SeparateFromMeshes(std::vector<SourceNode>& nodes) {
  for (size_t i = 0; i < nodes.size(); ++i) {
    SourceNode& node = nodes[i];
    if (!node.mesh || (!node.camera && !node.light)) continue;
    SourceNode child{.name = node.camera ? "Camera" : "Light",
                     .camera = std::exchange(node.camera, std::nullopt),
                     .light = std::exchange(node.light, std::nullopt)};
    node.children.push_back(nodes.size());
    nodes.push_back(std::move(child));
  }
}

void ConvertInverseBind(const Conversion& conversion, const Axes& joint,
                        std::array<float, 16>& matrix) {
  const Axes inverse = conversion.axes.Inverse();
  const auto column = [&](const Vector& of) {
    return joint * (Vector::At(&matrix[0]) * of.x + Vector::At(&matrix[4]) * of.y +
                    Vector::At(&matrix[8]) * of.z);
  };
  const std::array<Vector, 4> columns = {column(inverse.x), column(inverse.y), column(inverse.z),
                                         joint * Vector::At(&matrix[12]) * conversion.scale};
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

void BakeModel(const Conversion& conversion, SourceModel& model) {
  if (conversion == Conversion{}) return;
  ScaleLengths(conversion.scale, model);
  // The space of a camera or a light is not turned, since it must still look down -Z with +Y up.
  const Axes unturned{.x = {conversion.axes.Handedness(), 0, 0}};
  if (conversion.axes != unturned) SeparateFromMeshes(model.nodes);
  const auto axes_of = [&](int64_t node) {
    return node >= 0 && (model.nodes[node].camera || model.nodes[node].light) ? unturned
                                                                              : conversion.axes;
  };
  const std::vector<int32_t> parents = ParentsOf(model);
  const auto conversion_of = [&](uint32_t node) {
    return NodeConversion(conversion.scale, axes_of(parents[node]), axes_of(node));
  };

  for (uint32_t node = 0; node < model.nodes.size(); ++node) {
    Transform& transform = model.nodes[node].transform;
    const NodeConversion local = conversion_of(node);
    local.Convert(AnimatedProperty::kTranslation, transform.translation.data());
    local.Convert(AnimatedProperty::kRotation, transform.rotation.data());
    local.Convert(AnimatedProperty::kScale, transform.scale.data());
  }
  for (SourceSkin& skin : model.skins) {
    for (size_t i = 0; i < skin.joints.size(); ++i)
      ConvertInverseBind(conversion, axes_of(skin.joints[i]), skin.inverse_binds[i]);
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
