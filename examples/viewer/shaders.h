// The shader gltf.pbr, and the sky.

#ifndef CONTENT_EXAMPLES_VIEWER_SHADERS_H_
#define CONTENT_EXAMPLES_VIEWER_SHADERS_H_

namespace viewer {

inline constexpr char kVersion[] = "#version 450 core\n";

// docs/engine.md says what each attribute holds. Its value is offset + scale * what the GPU reads.
inline constexpr char kMeshVertex[] = R"(
layout(location = 0) in vec4 stored[8];  // Position, normal, tangent, two UVs, colour, two of weights.
layout(location = 8) in uvec4 joints[2];
uniform vec4 offsets[8], scales[8];
uniform mat4 to_screen;
layout(std430, binding = 0) readonly buffer Matrices { mat4 matrices[]; };

// What one morph target adds to one attribute. Its bytes are read as they were cooked.
struct Morph { vec4 scale; uint attribute_number, start, stride, type; };
layout(std430, binding = 1) readonly buffer Morphs { Morph morphs[]; };
layout(std430, binding = 2) readonly buffer Targets { uint words[]; };
uniform int morph_count;

out Surface { vec3 position, normal; vec4 tangent, color; vec2 uv[2]; } surface;

vec3 Displacement(Morph morph) {
  uint at = (morph.start + gl_VertexID * morph.stride) / 4;
  if (morph.type == 6) return unpackSnorm4x8(words[at]).xyz;
  if (morph.type == 4) return vec3(unpackSnorm2x16(words[at]), unpackSnorm2x16(words[at + 1]).x);
  return uintBitsToFloat(uvec3(words[at], words[at + 1], words[at + 2]));
}

void main() {
  vec4 value[8];
  for (int i = 0; i < 8; ++i) value[i] = offsets[i] + scales[i] * stored[i];
  for (int i = 0; i < morph_count; ++i)
    value[morphs[i].attribute_number].xyz += morphs[i].scale.xyz * Displacement(morphs[i]);
  mat4 place = mat4(0);
  for (int i = 0; i < 8; ++i) {
    float weight = value[6 + i / 4][i % 4];
    if (weight > 0) place += weight * matrices[min(joints[i / 4][i % 4], matrices.length() - 1)];
  }
  surface.position = (place * vec4(value[0].xyz, 1)).xyz;
  surface.normal = transpose(inverse(mat3(place))) * value[1].xyz;
  surface.tangent = vec4(mat3(place) * value[2].xyz, value[2].w * sign(determinant(mat3(place))));
  surface.uv = vec2[](value[3].xy, value[4].xy);
  surface.color = value[5];
  gl_Position = to_screen * vec4(surface.position, 1);
  gl_PointSize = 3;
}
)";

inline constexpr char kLighting[] = R"(
const float kPi = 3.14159265;
layout(binding = 8) uniform samplerCube sky;
uniform bool has_sky;
uniform vec3 harmonics[9];
uniform float exposure;
out vec4 result;

vec3 Radiance(vec3 direction, float roughness) {
  if (has_sky) return textureLod(sky, direction, roughness * (textureQueryLevels(sky) - 1)).rgb;
  float blur = 0.05 + 1.5 * roughness;
  return mix(vec3(0.2, 0.19, 0.18), vec3(0.62, 0.68, 0.78), smoothstep(-blur, blur, direction.y));
}

vec3 Irradiance(vec3 n) {
  if (!has_sky) return kPi * Radiance(n, 1);
  return max(vec3(0), harmonics[0] * 0.282095 +
      (harmonics[1] * n.y + harmonics[2] * n.z + harmonics[3] * n.x) * 0.488603 +
      (harmonics[4] * n.x * n.y + harmonics[5] * n.y * n.z + harmonics[7] * n.x * n.z) * 1.092548 +
      harmonics[6] * 0.315392 * (3 * n.z * n.z - 1) + harmonics[8] * 0.546274 * (n.x * n.x - n.y * n.y));
}

// Straight up to 0.6, and then ever nearer to 1.
vec3 ToDisplay(vec3 light) {
  light *= exposure;
  return min(light, 0.6) + 0.4 * (1 - exp(-max(light - 0.6, 0) / 0.4));
}
)";

inline constexpr char kMeshFragment[] = R"(
in Surface { vec3 position, normal; vec4 tangent, color; vec2 uv[2]; } surface;
const int kBase = 0, kMetalRough = 1, kNormal = 2, kOcclusion = 3, kEmissive = 4, kRough = 5, kMetal = 6, kOpacity = 7;
layout(binding = 0) uniform sampler2D maps[8];
uniform int uv_sets[8];  // -1 where there is no map.
uniform mat3 uv_transforms[8];
uniform vec4 base_color, emissive;
uniform float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
uniform bool is_unlit, is_blended;
uniform vec3 eye;
uniform int light_count;
uniform vec4 light_places[16];      // W is its range, or -1 for a sun.
uniform vec3 light_directions[16], light_colors[16];
uniform vec2 light_cones[16];       // The cosines of the outer and the inner angle.

vec4 Map(int slot) {
  if (uv_sets[slot] < 0) return vec4(1);
  return texture(maps[slot], (uv_transforms[slot] * vec3(surface.uv[uv_sets[slot]], 1)).xy);
}

vec3 Normal() {
  vec3 n = normalize(surface.normal);
  if (uv_sets[kNormal] >= 0 && surface.tangent.w != 0) {
    vec3 t = normalize(surface.tangent.xyz);
    vec2 xy = 2 * Map(kNormal).xy - 1;
    n = normalize(mat3(t, cross(n, t) * sign(surface.tangent.w), n) * vec3(xy * normal_scale, sqrt(max(1 - dot(xy, xy), 0))));
  }
  return gl_FrontFacing ? n : -n;
}

// GGX with Smith's height-correlated visibility and Schlick's Fresnel, times the cosine.
vec3 Reflected(vec3 n, vec3 v, vec3 l, vec3 albedo, vec3 f0, float rough) {
  vec3 h = normalize(v + l);
  float nl = max(dot(n, l), 0), nv = max(dot(n, v), 1e-3), nh = dot(n, h), a2 = pow(rough, 4);
  float distribution = a2 / (kPi * pow(nh * nh * (a2 - 1) + 1, 2));
  float visibility = 0.5 / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
  vec3 fresnel = mix(f0, vec3(1), pow(clamp(1 - dot(v, h), 0, 1), 5));
  return ((1 - fresnel) * albedo / kPi + fresnel * distribution * visibility) * nl;
}

void main() {
  vec4 base = base_color * surface.color * Map(kBase);
  base.a *= Map(kOpacity).a < 1 ? Map(kOpacity).a : Map(kOpacity).r;
  if (base.a < alpha_cutoff) discard;
  result = vec4(base.rgb, is_blended ? base.a : 1);
  if (is_unlit) return;

  float metal = metallic * Map(kMetalRough).b * Map(kMetal).r;
  float rough = clamp(roughness * Map(kMetalRough).g * Map(kRough).r, 0.04, 1);
  vec3 albedo = base.rgb * (1 - metal), f0 = mix(vec3(0.04), base.rgb, metal);
  vec3 n = Normal(), v = normalize(eye - surface.position);
  vec3 fresnel = mix(f0, max(vec3(1 - rough), f0), pow(clamp(1 - dot(n, v), 0, 1), 5));
  vec3 light = ((1 - fresnel) * albedo * Irradiance(n) / kPi + fresnel * Radiance(reflect(-v, n), rough)) *
               mix(1, Map(kOcclusion).r, occlusion_strength);
  for (int i = 0; i < light_count; ++i) {
    vec3 l = -light_directions[i];
    float share = 1, range = light_places[i].w;
    if (range >= 0) {
      l = light_places[i].xyz - surface.position;
      share = (range > 0 ? clamp(1 - pow(length(l) / range, 4), 0, 1) : 1) / max(dot(l, l), 1e-4);
      l = normalize(l);
      share *= smoothstep(light_cones[i].x, light_cones[i].y, dot(-l, light_directions[i]));
    }
    light += light_colors[i] * share * Reflected(n, v, l, albedo, f0, rough);
  }
  result.rgb = ToDisplay(light + emissive.rgb * Map(kEmissive).rgb);
}
)";

inline constexpr char kSkyVertex[] = R"(
uniform mat4 to_direction;
out vec3 direction;
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
  direction = (to_direction * vec4(gl_Position.xy, -1, 0)).xyz;
}
)";

inline constexpr char kSkyFragment[] = R"(
in vec3 direction;
void main() { result = vec4(ToDisplay(Radiance(normalize(direction), has_sky ? 0 : 0.3)), 1); }
)";

}  // namespace viewer

#endif  // CONTENT_EXAMPLES_VIEWER_SHADERS_H_
