#include "cooker/importers/fbx/attachments.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "base/json.h"
#include "base/text.h"

namespace content::fbx {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

Json ToJson(const Value& value, const std::string& type, const Document& document) {
  if (value.kind == Value::Kind::kText)
    return {.kind = Json::Kind::kString,
            .string = IsUtf8(value.text) ? document.Text(value.text) : Printable(value.text)};
  if (type == "bool") return {.kind = Json::Kind::kBool, .boolean = value.number != 0};
  return std::isfinite(value.number) ? Json{.kind = Json::Kind::kNumber, .number = value.number}
                                     : Json{};
}

// More values after a single number are its limits, its unit, or the names of its choices.
bool IsList(const std::string& type) {
  for (const char* start : {"vector", "color", "lcl ", "matrix", "double2", "double3", "double4",
                            "float2", "float3", "float4"}) {
    if (type.starts_with(start)) return true;
  }
  return false;
}

}  // namespace

Camera ReadCamera(const Object& object, const Document& document) {
  const Properties lens = document.PropertiesOf(object, "FbxCamera");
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
  Camera camera{.aspect = ToFloat(aspect),
                .z_near = static_cast<float>(std::max(lens.Number("NearPlane", 10), 1e-4))};
  camera.z_far = std::max(static_cast<float>(lens.Number("FarPlane", 4000)), camera.z_near * 2);
  if (lens.Number("CameraProjectionType", 0) == 1) {
    camera.projection = Projection::kOrthographic;
    // A zoom of 1 is a metre across for Blender, and 30 units for the others.
    const double across = document.from_blender() ? 1 / document.metres_per_unit() : 30;
    camera.half_height = ToFloat(std::max(lens.Number("OrthoZoom", 1), 1e-4) * across / 2 / aspect);
  } else {
    camera.fov_y = static_cast<float>(std::clamp(2 * std::atan(half_height), 1e-3, 3.14));
  }
  return camera;
}

Light ReadLight(const Object& object, std::string_view node, Document& document) {
  const Properties lamp = document.PropertiesOf(object, "FbxLight");
  Light light{.intensity = static_cast<float>(std::max(lamp.Number("Intensity", 100), 0.0) / 100)};
  const glm::dvec3 color = lamp.Vector("Color").value_or(glm::dvec3(1));
  for (int c = 0; c < 3; ++c) light.color[c] = color[c] > 0 ? ToFloat(std::min(color[c], 1.0)) : 0;
  const double type = lamp.Number("LightType", 0);
  if (type > 2)
    document.left_out.Add("node", node,
                          "has an area or volume light, which became a point light; use a point, "
                          "spot or directional one");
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

// Tools flag some records of their own as the user's, and most of those also as hidden.
std::string ReadUserProperties(const Properties& properties, const Document& document) {
  Json extras{.kind = Json::Kind::kObject};
  std::set<std::string> taken = {"currentUVSet", "lockInfluenceWeights"};
  for (const Record& property : properties.own().children) {
    const std::string_view flags = property.At(kFlagsAt).text;
    if (flags.find('U') == std::string_view::npos || flags.find('H') != std::string_view::npos ||
        property.values.size() <= kValueAt)
      continue;
    const std::string key = Printable(document.Text(property.At(0).text));
    if (!taken.insert(key).second) continue;
    const std::string type = AsciiLower(property.At(kTypeAt).text);
    Json value = ToJson(property.At(kValueAt), type, document);
    if (IsList(type)) {
      value = {.kind = Json::Kind::kArray};
      for (size_t i = kValueAt; i < property.values.size(); ++i)
        value.items.push_back(ToJson(property.At(i), type, document));
    }
    value.key = key;
    extras.items.push_back(std::move(value));
  }
  return extras.items.empty() ? "" : WriteJson(extras);
}

}  // namespace content::fbx
