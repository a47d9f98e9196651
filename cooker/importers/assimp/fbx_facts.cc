#include "cooker/importers/assimp/fbx_facts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <unordered_map>

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/fbx_records.h"
#include "cooker/importers/mesh/source_model.h"

namespace content::assimp {
namespace {

// assimp follows the hierarchy by recursion.
constexpr size_t kMaxDepth = 2000;
constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// A property's record holds its name, two names of its type, its flags, and then its value.
constexpr size_t kFlagsAt = 3;
constexpr size_t kValueAt = 4;

// An object's properties, over those of its template.
struct Properties {
  const FbxRecord& object;
  const FbxRecord& defaults;

  double Number(std::string_view name, double fallback, size_t component = 0) const {
    for (const FbxRecord* holder : {&object, &defaults}) {
      for (const FbxRecord& property : holder->Child("Properties70").children) {
        const double number = property.At(kValueAt + component).number;
        if (property.At(0).text == name && std::abs(number) < 1e30) return number;
      }
    }
    return fallback;
  }
};

// A binary file has "Name\0\1Class", and a text file "Class::Name".
std::string NameOf(const FbxRecord& object) {
  const std::string_view text = object.At(1).text;
  if (const size_t end = text.find('\0'); end != std::string_view::npos)
    return std::string(text.substr(0, end));
  const size_t colons = text.find("::");
  return std::string(colons == std::string_view::npos ? text : text.substr(colons + 2));
}

Camera ReadCamera(const Properties& lens) {
  constexpr double kBothAngles = 0;
  constexpr double kHorizontal = 1;
  constexpr double kVertical = 2;
  constexpr double kMillimetresPerInch = 25.4;
  const double film_height = std::max(lens.Number("FilmHeight", 0.612), 1e-3);
  const double aspect = std::max(lens.Number("FilmWidth", 0.816), 1e-3) / film_height;
  const double mode = lens.Number("ApertureMode", kVertical);
  const double slope = std::tan(
      lens.Number(mode == kBothAngles ? "FieldOfViewY" : "FieldOfView", 0) * kRadiansPerDegree / 2);
  const double half_height =
      mode > kVertical || slope <= 0
          ? film_height * kMillimetresPerInch / 2 / std::max(lens.Number("FocalLength", 35), 1e-3)
          : slope / (mode == kHorizontal ? aspect : 1);
  Camera camera{.aspect = static_cast<float>(aspect),
                .z_near = static_cast<float>(std::max(lens.Number("NearPlane", 10), 1e-4))};
  camera.z_far = std::max(static_cast<float>(lens.Number("FarPlane", 4000)), camera.z_near * 2);
  if (lens.Number("CameraProjectionType", 0) == 1) {
    camera.projection = Projection::kOrthographic;
    camera.half_height =
        static_cast<float>(std::max(lens.Number("OrthoZoom", 1), 1e-4) / 2 / aspect);
  } else {
    camera.fov_y = static_cast<float>(std::clamp(2 * std::atan(half_height), 1e-3, 3.14));
  }
  return camera;
}

Light ReadLight(const Properties& lamp) {
  Light light{.intensity = static_cast<float>(std::max(lamp.Number("Intensity", 100), 0.0) / 100)};
  for (size_t c = 0; c < 3; ++c)
    light.color[c] = static_cast<float>(std::clamp(lamp.Number("Color", 1, c), 0.0, 1.0));
  const double type = lamp.Number("LightType", 0);
  if (type == 1) light.kind = LightKind::kDirectional;
  if (type == 2) {
    const double outer = std::clamp(lamp.Number("OuterAngle", 45), 0.1, 179.9);
    const double inner = std::clamp(lamp.Number("InnerAngle", 0), 0.0, outer * 0.999);
    light.kind = LightKind::kSpot;
    light.outer_angle = static_cast<float>(outer * kRadiansPerDegree / 2);
    light.inner_angle = static_cast<float>(inner * kRadiansPerDegree / 2);
  }
  return light;
}

Json ToJson(const FbxValue& value, std::string_view type) {
  if (value.is_text)
    return {.kind = Json::Kind::kString,
            .string = IsUtf8(value.text) ? std::string(value.text) : Printable(value.text)};
  if (AsciiLower(type) == "bool") return {.kind = Json::Kind::kBool, .boolean = value.number != 0};
  return std::isfinite(value.number) ? Json{.kind = Json::Kind::kNumber, .number = value.number}
                                     : Json{};
}

// Tools flag some records of their own as the user's, and most of those also as hidden.
std::string ReadUserProperties(const FbxRecord& model) {
  Json extras{.kind = Json::Kind::kObject};
  std::set<std::string_view> taken = {"currentUVSet", "lockInfluenceWeights"};
  for (const FbxRecord& property : model.Child("Properties70").children) {
    const std::string_view flags = property.At(kFlagsAt).text;
    const std::string_view type = property.At(1).text;
    if (flags.find('U') == std::string_view::npos || flags.find('H') != std::string_view::npos ||
        property.values.size() <= kValueAt || !taken.insert(property.At(0).text).second)
      continue;
    Json value = ToJson(property.At(kValueAt), type);
    // More values after a single number are its limits, or the names of its choices.
    if (type.starts_with("Vector") || type.starts_with("Color")) {
      value = {.kind = Json::Kind::kArray};
      for (size_t i = kValueAt; i < property.values.size(); ++i)
        value.items.push_back(ToJson(property.At(i), type));
    }
    value.key = Printable(property.At(0).text);
    extras.items.push_back(std::move(value));
  }
  return extras.items.empty() ? "" : WriteJson(extras);
}

void ReadUnitsAndAxes(const Properties& settings, FbxFacts& facts) {
  const double centimetres = settings.Number("UnitScaleFactor", 1);
  facts.metres_per_unit = (centimetres > 0 ? centimetres : 1) / 100;
  std::array<float, 9> to_y_up{};
  std::set<double> axes;
  size_t row = 0;
  for (const char* name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = settings.Number(name, static_cast<double>(row));
    if ((axis != 0 && axis != 1 && axis != 2) || !axes.insert(axis).second) return;
    to_y_up[static_cast<size_t>(axis) * 3 + row++] =
        settings.Number(Cat(name, "Sign"), 1) < 0 ? -1 : 1;
  }
  facts.to_y_up = to_y_up;
}

class FactReader {
 public:
  explicit FactReader(const FbxRecord& root) : root_(root) {
    std::unordered_map<int64_t, const FbxRecord*> objects;
    for (const FbxRecord& object : root.Child("Objects").children)
      objects[object.At(0).id] = &object;
    for (const FbxRecord& connection : root.Child("Connections").children) {
      const auto object = objects.find(connection.At(1).id);
      if (connection.At(0).text == "OP")
        drivers_.emplace(std::pair(connection.At(2).id, connection.At(3).text),
                         connection.At(1).id);
      if (connection.At(0).text == "OO" && object != objects.end())
        attached_[connection.At(2).id].push_back(object->second);
    }
  }

  absl::StatusOr<FbxFacts> Read() {
    FbxFacts facts;
    ReadUnitsAndAxes({root_.Child("GlobalSettings"), root_.Child("")}, facts);
    facts.from_blender =
        root_.Child("FBXHeaderExtension").Child("Creator").At(0).text.starts_with("Blender");
    RETURN_IF_ERROR(ListModels(0, 0));
    for (const FbxRecord* model : models_) facts.nodes.push_back(ReadNode(*model));
    return facts;
  }

 private:
  // The objects of one class, and perhaps of one kind, that are attached to another.
  std::vector<const FbxRecord*> Attached(int64_t id, std::string_view name,
                                         std::string_view kind = "") const {
    std::vector<const FbxRecord*> found;
    if (const auto all = attached_.find(id); all != attached_.end()) {
      for (const FbxRecord* object : all->second) {
        if (object->name == name && (kind.empty() || object->At(2).text == kind))
          found.push_back(object);
      }
    }
    return found;
  }

  Properties PropertiesOf(const FbxRecord& object, std::string_view template_name) const {
    for (const FbxRecord& type : root_.Child("Definitions").children) {
      const FbxRecord& defaults = type.Child("PropertyTemplate");
      if (defaults.At(0).text == template_name) return {object, defaults};
    }
    return {object, object};
  }

  absl::Status ListModels(int64_t parent, size_t depth) {
    if (depth > kMaxDepth || models_.size() > kMaxNodes)
      return ContentError("limit-exceeded",
                          Cat("the model is past the limit of ", kMaxNodes, " nodes, nested ",
                              kMaxDepth, " deep; split it into several files"));
    if (!ancestors_.insert(parent).second)
      return ContentError("node-cycle",
                          Cat("the node ", Printable(NameOf(*models_.back())),
                              " is its own ancestor; mend the parenting and export again"));
    for (const FbxRecord* model : Attached(parent, "Model")) {
      if (model->At(2).text == "IKEffector" || model->At(2).text == "FKEffector")
        continue;  // As assimp does.
      positions_.try_emplace(model, models_.size());
      models_.push_back(model);
      RETURN_IF_ERROR(ListModels(model->At(0).id, depth + 1));
    }
    ancestors_.erase(parent);
    return absl::OkStatus();
  }

  void ReadSkin(const FbxRecord& skin, FbxNode& node) const {
    for (const FbxRecord* cluster : Attached(skin.At(0).id, "Deformer", "Cluster")) {
      const std::vector<const FbxRecord*> joints = Attached(cluster->At(0).id, "Model");
      const FbxRecord& matrix = cluster->Child("Transform");
      if (joints.empty() || !positions_.contains(joints[0]) || matrix.values.size() != 16) continue;
      FbxCluster& added = node.clusters.emplace_back(FbxCluster{positions_.at(joints[0])});
      for (size_t i = 0; i < added.inverse_bind.size(); ++i)
        added.inverse_bind[i] = static_cast<float>(matrix.At(i).number);
    }
  }

  void ReadBlendShape(const FbxRecord& blend_shape, FbxNode& node) const {
    for (const FbxRecord* channel :
         Attached(blend_shape.At(0).id, "Deformer", "BlendShapeChannel")) {
      const std::string name = NameOf(*channel);
      // Maya puts the deformer's name in front of each channel's.
      const std::string prefix = NameOf(blend_shape) + ".";
      const double percent = channel->Child("DeformPercent").At(0).number;
      const auto shapes = Attached(channel->At(0).id, "Geometry");
      const std::string last = shapes.empty() ? "" : NameOf(*shapes.back());
      node.shape_channels.push_back(
          {name.starts_with(prefix) ? name.substr(prefix.size()) : name,
           std::abs(percent) < 1e30 ? static_cast<float>(percent / 100) : 0,
           shapes.size(),
           {name + "." + last, name, last}});
    }
  }

  std::array<bool, 3> AxesWithCurves(int64_t model, std::string_view property) const {
    constexpr std::string_view kAxes[] = {"d|X", "d|Y", "d|Z"};
    std::array<bool, 3> axes{};
    const auto [first, last] = drivers_.equal_range({model, property});
    for (auto group = first; group != last; ++group) {
      for (size_t c = 0; c < 3; ++c) axes[c] |= drivers_.contains({group->second, kAxes[c]});
    }
    return axes;
  }

  FbxNode ReadNode(const FbxRecord& model) {
    const int64_t id = model.At(0).id;
    FbxNode node{
        .extras = ReadUserProperties(model),
        .has_translation_curve = AxesWithCurves(id, "Lcl Translation"),
        .has_scale_curve = AxesWithCurves(id, "Lcl Scaling"),
        .ignores_parent_scale = PropertiesOf(model, "FbxNode").Number("InheritType", 0) == 2};
    for (const FbxRecord* material : Attached(id, "Material"))
      node.materials.push_back(NameOf(*material));
    for (const FbxRecord* lens : Attached(id, "NodeAttribute", "Camera"))
      node.camera = ReadCamera(PropertiesOf(*lens, "FbxCamera"));
    for (const FbxRecord* lamp : Attached(id, "NodeAttribute", "Light"))
      node.light = ReadLight(PropertiesOf(*lamp, "FbxLight"));
    for (const FbxRecord* geometry : Attached(id, "Geometry")) {
      node.shares_geometry |= !geometries_.insert(geometry).second;
      for (const FbxRecord* deformer : Attached(geometry->At(0).id, "Deformer")) {
        if (deformer->At(2).text == "Skin") ReadSkin(*deformer, node);
        if (deformer->At(2).text == "BlendShape") ReadBlendShape(*deformer, node);
      }
    }
    return node;
  }

  const FbxRecord& root_;
  std::unordered_map<int64_t, std::vector<const FbxRecord*>> attached_;
  std::multimap<std::pair<int64_t, std::string_view>, int64_t> drivers_;  // By object and property.
  std::vector<const FbxRecord*> models_;
  std::map<const FbxRecord*, uint32_t> positions_;
  std::set<int64_t> ancestors_;
  std::set<const FbxRecord*> geometries_;
};

}  // namespace

absl::StatusOr<FbxFacts> ReadFbxFacts(std::string_view file) {
  ASSIGN_OR_RETURN(const FbxRecord root, ParseFbx(file));
  return FactReader(root).Read();
}

}  // namespace content::assimp
