#include "cooker/scene/node_json.h"

#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <vector>

#include "base/text.h"
#include "cooker/scene/document.h"

namespace content {
namespace {

// In the order of LightKind.
constexpr std::string_view kLightKeys[] = {"point_light", "directional_light", "spot_light"};

template <size_t N>
void ReadFloats(JsonValue list, std::array<float, N>& values, double divisor = 1) {
  size_t i = 0;
  // Adding zero makes -0.0 the same as 0.
  for (const JsonValue item : list)
    values.at(i++) = static_cast<float>(item.number() / divisor) + 0.0F;
}

Camera CameraOf(const LayeredJson& fields) {
  Camera camera{.aspect = fields.NumberOr("aspect", 0), .z_near = fields.NumberOr("near", 0.1F)};
  if (fields.Find("projection").top().string() == "orthographic") {
    camera.projection = Projection::kOrthographic;
    camera.half_height = fields.NumberOr("half_height", 1);
    camera.z_far = fields.NumberOr("far", 1000);
  } else {
    camera.fov_y = fields.NumberOr("fov_y", std::numbers::pi_v<float> / 3);
    camera.z_far = fields.NumberOr("far", 0);
  }
  return camera;
}

Light LightOf(LightKind kind, const LayeredJson& fields) {
  Light light{.kind = kind,
              .intensity = fields.NumberOr("intensity", 1),
              .range = fields.NumberOr("range", 0),
              .inner_angle = fields.NumberOr("inner_angle", 0)};
  if (kind == LightKind::kSpot)
    light.outer_angle = fields.NumberOr("outer_angle", std::numbers::pi_v<float> / 4);
  ReadFloats(fields.Find("color").top(), light.color);
  return light;
}

// The shortest that gives the float back.
std::string Decimal(float value) {
  char digits[32];
  return std::isfinite(value)
             ? std::string(digits, std::to_chars(digits, digits + sizeof digits, value).ptr)
             : "0";
}

std::string Decimals(const auto& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const float value : values) items.push_back(Decimal(value));
  return Cat("[", Join(items, ","), "]");
}

std::string WriteCamera(const Camera& camera) {
  return Cat(camera.projection == Projection::kPerspective
                 ? R"({"projection":"perspective","fov_y":)" + Decimal(camera.fov_y)
                 : R"({"projection":"orthographic","half_height":)" + Decimal(camera.half_height),
             R"(,"aspect":)", Decimal(camera.aspect), R"(,"near":)", Decimal(camera.z_near),
             R"(,"far":)", Decimal(camera.z_far), "}");
}

std::string WriteLight(const Light& light) {
  std::string text =
      Cat(R"({"color":)", Decimals(light.color), R"(,"intensity":)", Decimal(light.intensity));
  if (light.kind != LightKind::kDirectional) text += R"(,"range":)" + Decimal(light.range);
  if (light.kind == LightKind::kSpot)
    text += Cat(R"(,"inner_angle":)", Decimal(light.inner_angle), R"(,"outer_angle":)",
                Decimal(light.outer_angle));
  return text + "}";
}

}  // namespace

Transform TransformOf(const LayeredJson& node, bool normalise_rotation) {
  Transform transform;
  const JsonValue rotation = node.Find("rotation").top();
  ReadFloats(node.Find("position").top(), transform.translation);
  ReadFloats(rotation, transform.rotation, normalise_rotation ? LengthOf(rotation) : 1);
  ReadFloats(node.Find("scale").top(), transform.scale);
  return transform;
}

NodeDetails DetailsOf(const LayeredJson& node) {
  NodeDetails details{.name = node.Find("name").top().string()};
  if (const LayeredJson camera = node.Given("camera")) details.camera = CameraOf(camera);
  for (size_t kind = 0; kind < std::size(kLightKeys); ++kind) {
    if (const LayeredJson light = node.Given(kLightKeys[kind]))
      details.light = LightOf(static_cast<LightKind>(kind), light);
  }
  if (const LayeredJson casts = node.Find("mesh").Given("casts_shadows"))
    details.casts_shadows = casts.top().boolean();
  return details;
}

std::string WriteNode(const Scene& scene, size_t node, const NameHandle& name_handle) {
  const Transform& transform = scene.nodes[node].transform;
  const NodeDetails& details = scene.details[node];
  const auto name = [&](uint32_t position) {
    return QuoteJson(name_handle(scene.references.handles[position]));
  };
  std::string text =
      Cat(R"({"name":)", QuoteJson(details.name), R"(,"guid":")", details.guid.ToString(),
          R"(","position":)", Decimals(transform.translation), R"(,"rotation":)",
          Decimals(transform.rotation), R"(,"scale":)", Decimals(transform.scale));
  if (scene.nodes[node].mesh_reference >= 0) {
    const SceneMesh& mesh = scene.meshes[scene.nodes[node].mesh_reference];
    std::vector<std::string> materials;
    materials.reserve(mesh.materials.size());
    for (const uint32_t position : mesh.materials) materials.push_back(name(position));
    text += Cat(R"(,"mesh":{"asset":)", name(mesh.mesh), R"(,"casts_shadows":)",
                details.casts_shadows ? "true" : "false", R"(,"materials":[)", Join(materials, ","),
                "]}");
  }
  if (details.camera) text += R"(,"camera":)" + WriteCamera(*details.camera);
  if (details.light)
    text += Cat(",\"", kLightKeys[static_cast<size_t>(details.light->kind)],
                "\":", WriteLight(*details.light));
  if (details.prototype != kNoReference) text += R"(,"prototype":)" + name(details.prototype);
  if (!details.extras.empty()) text += R"(,"extras":)" + details.extras;
  return text + "}";
}

}  // namespace content
