#include "cooker/importers/assimp/collada.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>

#include "base/text.h"

namespace content::assimp {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

std::string_view WithoutSpaceBefore(std::string_view text) {
  return text.substr(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
}

// The positive number in the first element of that name.
std::optional<float> NumberIn(std::string_view xml, std::string_view name) {
  const size_t end = xml.find('>', xml.find(Cat("<", name)));
  if (end == kAbsent) return std::nullopt;
  const std::string_view text = WithoutSpaceBefore(xml.substr(end + 1));
  float number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number > 0 && number < 1e30F ? std::optional(number) : std::nullopt;
}

// Any one or two of the width, the height and their ratio may be given.
Camera ReadOptics(std::string_view xml) {
  Camera camera{.z_near = std::clamp(NumberIn(xml, "znear").value_or(0.1F), 1e-4F, 1e20F)};
  camera.z_far = std::max(NumberIn(xml, "zfar").value_or(1000), camera.z_near * 2);
  const bool is_orthographic = xml.find("<orthographic") != kAbsent;
  const auto half = [&](const char* axis) -> std::optional<float> {
    const auto given = NumberIn(xml, Cat(axis, is_orthographic ? "mag" : "fov"));
    if (!given || is_orthographic) return given;
    return std::tan(std::clamp(*given * (std::numbers::pi_v<float> / 180), 1e-3F, 3.14F) / 2);
  };
  const std::optional<float> width = half("x");
  const std::optional<float> height = half("y");
  camera.aspect = std::min(
      width && height ? *width / *height : NumberIn(xml, "aspect_ratio").value_or(0), 1e3F);
  const float up =
      height.value_or(width.value_or(1) / std::max(camera.aspect > 0 ? camera.aspect : 1, 1e-3F));
  if (is_orthographic) {
    camera.projection = Projection::kOrthographic;
    camera.half_height = up;
  } else {
    camera.fov_y = std::clamp(2 * std::atan(up), 1e-3F, 3.14F);
  }
  return camera;
}

}  // namespace

std::string MendedCollada(std::string_view file, std::vector<Camera>& cameras) {
  std::string mended;
  for (size_t end = file.find('>'); end != kAbsent; end = file.find('>')) {
    const std::string_view tag = file.substr(0, end).substr(std::min(end, file.rfind('<', end)));
    const auto opens = [&](std::string_view start) {
      return tag.substr(0, tag.find_first_of(" \t\r\n")) == start && !tag.ends_with('/');
    };
    mended += file.substr(0, end);
    file.remove_prefix(end + 1);
    if (opens("<camera") && tag.find("name=") == kAbsent) mended += R"( name="Camera")";
    mended += '>';
    if (opens("<color") || opens("<float")) file = WithoutSpaceBefore(file);
    if (opens("<skin") &&
        file.substr(0, file.find("<source")).find("<bind_shape_matrix") == kAbsent)
      mended += "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>";
    if (!opens("<optics")) continue;
    const std::string_view optics = file.substr(0, file.find("</optics"));
    cameras.push_back(ReadOptics(optics));
    file.remove_prefix(optics.size());
    mended += Cat("<technique_common><perspective><xfov>45</xfov><znear>", cameras.size(),
                  "</znear></perspective></technique_common>");
  }
  return mended;
}

}  // namespace content::assimp
