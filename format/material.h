// A shader's name, with named parameters and textures.

#ifndef CONTENT_FORMAT_MATERIAL_H_
#define CONTENT_FORMAT_MATERIAL_H_

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "format/blob.h"

namespace content {

enum class AlphaMode : uint8_t { kOpaque, kMask, kBlend };
enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };
enum class Filter : uint8_t { kLinear, kNearest, kNone };

struct Sampler {
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  Filter magnify = Filter::kLinear;
  Filter minify = Filter::kLinear;
  Filter mip = Filter::kLinear;  // Only this one may be kNone.

  bool operator==(const Sampler&) const = default;
  void Fields(auto& f) { f(wrap_u, wrap_v, magnify, minify, mip); }
};

// Scales, rotates, then offsets texture coordinates, as KHR_texture_transform does.
struct UvTransform {
  std::array<float, 2> offset = {0, 0};
  float rotation = 0;
  std::array<float, 2> scale = {1, 1};

  bool operator==(const UvTransform&) const = default;
  void Fields(auto& f) { f(offset, rotation, scale); }
};

struct MaterialTexture {
  std::string name;
  uint32_t texture = 0;  // A position in references.handles.
  uint8_t uv_set = 0;
  Sampler sampler;
  UvTransform transform;

  void Fields(auto& f) { f(name, texture, uv_set, sampler, transform); }
};

enum class ParameterType : uint8_t { kFloat, kBool, kText, kInteger, kAsset };

struct MaterialParameter {
  std::string name;
  ParameterType type = ParameterType::kFloat;
  std::vector<float> numbers;  // 1 to 16 floats or whole numbers, or a bool as one 0 or 1.
  std::string text;            // For an asset, the key of one of the handles, or empty for none.

  void Fields(auto& f) { f(name, type, numbers, text); }
};

// An instance holds its parent's values too, so it can be drawn without looking further.
struct Material {
  References references;
  // For an instance, its parent is the first handle.
  bool is_instance = false;
  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = false;
  float alpha_cutoff = 0.5F;
  std::string shader;
  std::vector<MaterialParameter> parameters;
  std::vector<MaterialTexture> textures;
  std::string extras;  // JSON, or empty. Each "$ref" in it is a key of the handles.

  const MaterialParameter* FindParameter(std::string_view name) const;
  const MaterialTexture* FindTexture(std::string_view name) const;

  void Description(auto& f) { f(alpha_mode, double_sided, alpha_cutoff); }
  void Body(auto& f) { f(shader, parameters, textures, extras); }
};

std::string EncodeMaterial(const Material& material);
absl::StatusOr<Material> DecodeMaterial(std::string_view bytes);

}  // namespace content

#endif  // CONTENT_FORMAT_MATERIAL_H_
