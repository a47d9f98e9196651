#include "renderer.h"

#include <algorithm>
#include <string>

#include "content/format/texture.h"
#include "glm/gtc/matrix_transform.hpp"
#include "glm/gtc/type_ptr.hpp"
#include "shaders.h"

namespace viewer {
namespace {

using content::Semantic;

constexpr size_t kMostLights = 16;

absl::StatusOr<GLuint> Compile(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  char log[4096] = "";
  for (const GLenum type : {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER}) {
    const GLuint shader = glCreateShader(type);
    const char* texts[] = {kVersion, type == GL_VERTEX_SHADER ? vertex : kLighting, fragment};
    glShaderSource(shader, type == GL_VERTEX_SHADER ? 2 : 3, texts, nullptr);
    glCompileShader(shader);
    if (log[0] == 0) glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glLinkProgram(program);
  GLint is_linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked != 0) return program;
  if (log[0] == 0) glGetProgramInfoLog(program, sizeof log, nullptr, log);
  return absl::InternalError(std::string("a shader does not compile: ") + log);
}

GLint Uniform(GLuint program, const char* name, size_t element = 0) {
  return glGetUniformLocation(
      program, element == 0 ? name : (name + ("[" + std::to_string(element) + "]")).c_str());
}

glm::vec4 Numbers(const content::Material& material, std::string_view name, glm::vec4 otherwise) {
  const content::MaterialParameter* parameter = material.FindParameter(name);
  for (int i = 0; parameter != nullptr && i < std::min<int64_t>(4, std::ssize(parameter->numbers));
       ++i)
    otherwise[i] = parameter->numbers[i];
  return otherwise;
}

// Depth runs from 1 at the near plane to 0, which suits a buffer of floats.
glm::mat4 Projection(const content::Camera& camera, float aspect) {
  if (camera.projection == content::Projection::kOrthographic) {
    const float half = camera.half_height;
    return glm::orthoRH_ZO(-half * aspect, half * aspect, -half, half,
                           camera.z_far > 0 ? camera.z_far : 1e4F, camera.z_near);
  }
  const float focal = 1 / std::tan(camera.fov_y / 2);
  return {focal / aspect, 0, 0, 0, 0, focal, 0, 0, 0, 0, 0, -1, 0, 0, camera.z_near, 0};
}

size_t ChooseLevel(const content::Submesh& submesh, float metres_per_pixel) {
  size_t level = 0;
  while (level < submesh.lods.size() && submesh.lods[level].error <= metres_per_pixel) ++level;
  return level;
}

template <class T>
void Fill(GLuint buffer, GLuint binding, const std::vector<T>& elements) {
  glNamedBufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(T)), elements.data(),
                    GL_STREAM_DRAW);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

}  // namespace

absl::StatusOr<Renderer> Renderer::Make() {
  const absl::StatusOr<GLuint> mesh = Compile(kMeshVertex, kMeshFragment);
  const absl::StatusOr<GLuint> sky = Compile(kSkyVertex, kSkyFragment);
  if (!mesh.ok() || !sky.ok()) return mesh.ok() ? sky.status() : mesh.status();
  Renderer renderer;
  renderer.mesh_program_ = *mesh;
  renderer.sky_program_ = *sky;
  glCreateVertexArrays(1, &renderer.vertex_array_);
  glCreateBuffers(3, renderer.storage_);
  glBindVertexArray(renderer.vertex_array_);
  glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glClearDepth(0);
  glDepthFunc(GL_GEQUAL);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  return renderer;
}

Renderer::Eye Renderer::FindEye(const Stage& stage, const View& view) {
  const glm::vec3 centre = (view.subject[0] + view.subject[1]) / 2.0F;
  const float size = std::max(glm::distance(view.subject[0], view.subject[1]), 1e-6F);
  Eye eye{glm::inverse(glm::lookAt(centre + glm::vec3(0.5, 0.4, 1.25) * size, centre, {0, 1, 0})),
          {.fov_y = 0.7F, .z_near = size / 1000}};
  for (size_t node = stage.scene().details.size(); node-- > 0;) {
    if (const std::optional<content::Camera>& camera = stage.scene().details[node].camera)
      eye = {stage.PlaceOf(node), *camera};
  }
  for (int axis = 0; axis < 3; ++axis) eye.place[axis] = glm::normalize(eye.place[axis]);
  // It turns about the point ahead that is nearest the subject.
  const glm::vec3 place(eye.place[3]);
  const glm::vec3 back(eye.place[2]);
  const float distance = std::max(glm::dot(place - centre, back), size / 10);
  const glm::mat4 turn = glm::rotate(glm::mat4(1), view.orbit.yaw, {0, 1, 0}) *
                         glm::rotate(glm::mat4(glm::mat3(eye.place)), view.orbit.pitch, {1, 0, 0});
  eye.place = glm::translate(glm::translate(glm::mat4(1), place - back * distance) * turn,
                             {0, 0, distance * view.orbit.zoom});
  return eye;
}

std::vector<Renderer::Item> Renderer::ListItems(const Stage& stage, const View& view,
                                                const Eye& eye) {
  const content::Scene& scene = stage.scene();
  std::vector<Item> items;
  for (size_t node = 0; node < scene.nodes.size(); ++node) {
    if (stage.MeshOf(node) == nullptr) continue;
    const auto& mesh = *stage.MeshOf(node)->As<content::Mesh>();
    const auto [low, high] = stage.BoundsOf(node);
    const glm::vec3 from(eye.place[3]);
    const float half_height =
        eye.camera.projection == content::Projection::kOrthographic
            ? eye.camera.half_height
            : glm::distance(from, glm::clamp(from, low, high)) * std::tan(eye.camera.fov_y / 2);
    // A level's error is in the mesh's own space.
    const float scale = glm::length(glm::make_vec3(stage.MatricesOf(node)[0].data()));
    const float pixel = 2 * half_height / static_cast<float>(view.height) / scale;
    const std::vector<uint32_t>& materials =
        scene.meshes[scene.nodes[node].mesh_reference].materials;
    for (size_t i = 0; i < std::min(mesh.submeshes.size(), materials.size()); ++i) {
      const content::Submesh& submesh = mesh.submeshes[i];
      const auto* material = stage.Find(scene.references, materials[i])->As<content::Material>();
      items.push_back(
          {node, i, std::min(view.lod.value_or(ChooseLevel(submesh, pixel)), submesh.lods.size()),
           material,
           material->alpha_mode == content::AlphaMode::kBlend
               ? glm::distance(from, (low + high) / 2.0F)
               : INFINITY});
    }
  }
  std::stable_sort(items.begin(), items.end(),
                   [](const Item& a, const Item& b) { return a.distance > b.distance; });
  return items;
}

void Renderer::SetSky(GLuint program, const Stage& stage, float exposure) {
  glUseProgram(program);
  const GLuint cube = stage.sky() != nullptr ? cache_.TextureOf(*stage.sky()) : 0;
  glUniform1f(Uniform(program, "exposure"), exposure);
  glUniform1i(Uniform(program, "has_sky"), cube != 0 ? 1 : 0);
  if (cube == 0) return;
  glBindTextureUnit(8, cube);
  glBindSampler(8, cache_.SamplerOf({content::Wrap::kClamp, content::Wrap::kClamp}));
  const std::vector<float>& harmonics = stage.sky()->As<content::Texture>()->irradiance;
  glUniform3fv(Uniform(program, "harmonics"), static_cast<GLsizei>(harmonics.size() / 3),
               harmonics.data());
}

void Renderer::SetLights(const Stage& stage) const {
  size_t count = 0;
  const auto add = [&](const content::Light& light, const glm::vec3& place,
                       const glm::vec3& direction) {
    const bool is_spot = light.kind == content::LightKind::kSpot;
    const glm::vec3 color = glm::make_vec3(light.color.data()) * light.intensity;
    glUniform4f(Uniform(mesh_program_, "light_places", count), place.x, place.y, place.z,
                light.kind == content::LightKind::kDirectional ? -1 : light.range);
    glUniform3fv(Uniform(mesh_program_, "light_directions", count), 1,
                 glm::value_ptr(glm::normalize(direction)));
    glUniform3fv(Uniform(mesh_program_, "light_colors", count), 1, glm::value_ptr(color));
    glUniform2f(Uniform(mesh_program_, "light_cones", count++),
                is_spot ? std::cos(light.outer_angle) : -3,
                is_spot ? std::cos(light.inner_angle) + 1e-4F : -2);
  };
  for (size_t node = 0; node < stage.scene().details.size() && count < kMostLights; ++node) {
    const content::NodeDetails& details = stage.scene().details[node];
    if (details.light && !details.is_hidden)
      add(*details.light, stage.PlaceOf(node)[3], -stage.PlaceOf(node)[2]);
  }
  if (count == 0 && stage.sky() == nullptr)
    add({.kind = content::LightKind::kDirectional, .intensity = 2}, {}, {0.3, -0.7, -0.6});
  glUniform1i(Uniform(mesh_program_, "light_count"), static_cast<GLint>(count));
}

void Renderer::SetMaterial(const Stage& stage, const content::Material& material) {
  constexpr const char* kMaps[] = {
      "baseColorTexture", "metallicRoughnessTexture", "normalTexture",   "occlusionTexture",
      "emissiveTexture",  "roughnessTexture",         "metallicTexture", "opacityTexture"};
  for (GLuint slot = 0; slot < std::size(kMaps); ++slot) {
    const content::MaterialTexture* map = material.FindTexture(kMaps[slot]);
    const content::Asset* texture =
        map != nullptr ? stage.Find(material.references, map->texture) : nullptr;
    const bool is_flat = texture != nullptr &&
                         texture->As<content::Texture>()->shape == content::TextureShape::kFlat;
    const GLuint name = is_flat ? cache_.TextureOf(*texture) : 0;
    glUniform1i(Uniform(mesh_program_, "uv_sets", slot),
                name == 0 ? -1 : std::min<int>(map->uv_set, 1));
    if (name == 0) continue;
    glBindTextureUnit(slot, name);
    glBindSampler(slot, cache_.SamplerOf(map->sampler));
    const auto& [offset, rotation, scale] = map->transform;
    const float cosine = std::cos(rotation);
    const float sine = std::sin(rotation);
    const float matrix[] = {scale[0] * cosine, -scale[0] * sine,  0,
                            scale[1] * sine,   scale[1] * cosine, 0,
                            offset[0],         offset[1],         1};
    glUniformMatrix3fv(Uniform(mesh_program_, "uv_transforms", slot), 1, GL_FALSE, matrix);
  }
  const auto number = [&](const char* name) { return Numbers(material, name, glm::vec4(1)).x; };
  const glm::vec4 emissive = Numbers(material, "emissiveFactor", glm::vec4(0)) *
                             number("KHR_materials_emissive_strength.emissiveStrength");
  const bool is_blended = material.alpha_mode == content::AlphaMode::kBlend;
  glUniform4fv(Uniform(mesh_program_, "base_color"), 1,
               glm::value_ptr(Numbers(material, "baseColorFactor", glm::vec4(1))));
  glUniform4fv(Uniform(mesh_program_, "emissive"), 1, glm::value_ptr(emissive));
  glUniform1f(Uniform(mesh_program_, "metallic"), number("metallicFactor"));
  glUniform1f(Uniform(mesh_program_, "roughness"), number("roughnessFactor"));
  glUniform1f(Uniform(mesh_program_, "normal_scale"), number("normalTexture.scale"));
  glUniform1f(Uniform(mesh_program_, "occlusion_strength"), number("occlusionTexture.strength"));
  glUniform1f(Uniform(mesh_program_, "alpha_cutoff"),
              material.alpha_mode == content::AlphaMode::kMask ? material.alpha_cutoff : 0);
  glUniform1i(Uniform(mesh_program_, "is_blended"), is_blended ? 1 : 0);
  glUniform1i(Uniform(mesh_program_, "is_unlit"),
              material.FindParameter("KHR_materials_unlit") != nullptr ? 1 : 0);
  (is_blended ? glEnable : glDisable)(GL_BLEND);
  (material.double_sided ? glDisable : glEnable)(GL_CULL_FACE);
  glDepthMask(is_blended ? GL_FALSE : GL_TRUE);
}

void Renderer::SetVertices(const content::Asset& mesh, const content::Submesh& submesh,
                           bool is_skinned) {
  struct Input {
    Semantic semantic;
    uint8_t set;
    glm::vec4 otherwise;
  };
  // By their locations. With no skin, all the weight is on the one matrix.
  const Input inputs[] = {{Semantic::kPosition, 0, {}},
                          {Semantic::kNormal, 0, {0, 1, 0, 0}},
                          {Semantic::kTangent, 0, {}},
                          {Semantic::kTexCoord, 0, {}},
                          {Semantic::kTexCoord, 1, {}},
                          {Semantic::kColor, 0, glm::vec4(1)},
                          {Semantic::kWeights, 0, {1, 0, 0, 0}},
                          {Semantic::kWeights, 1, {}},
                          {Semantic::kJoints, 0, {}},
                          {Semantic::kJoints, 1, {}}};
  // In the order of ComponentType.
  constexpr GLenum kTypes[] = {GL_FLOAT, GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT,
                               GL_SHORT, GL_UNSIGNED_BYTE,  GL_BYTE};
  glBindVertexBuffer(0, cache_.BufferOf(mesh.resources[submesh.vertices.row]), 0,
                     static_cast<GLsizei>(submesh.vertices.stride));
  for (GLuint i = 0; i < std::size(inputs); ++i) {
    const content::VertexAttribute* attribute =
        submesh.vertices.Find(inputs[i].semantic, inputs[i].set);
    if (inputs[i].semantic >= Semantic::kJoints && !is_skinned) attribute = nullptr;
    (attribute != nullptr ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
    glVertexAttribBinding(i, 0);
    const GLenum type = attribute != nullptr ? kTypes[static_cast<int>(attribute->type)] : 0;
    if (inputs[i].semantic == Semantic::kJoints) {
      glVertexAttribI4ui(i, 0, 0, 0, 0);
      if (attribute != nullptr)
        glVertexAttribIFormat(i, attribute->components, type, attribute->offset);
      continue;
    }
    glVertexAttrib4fv(i, glm::value_ptr(inputs[i].otherwise));
    if (attribute != nullptr)
      glVertexAttribFormat(i, attribute->components, type, GL_TRUE, attribute->offset);
    const content::Quantisation grid = attribute != nullptr && attribute->quantisation
                                           ? *attribute->quantisation
                                           : content::Quantisation{};
    glUniform4fv(Uniform(mesh_program_, "offsets", i), 1, grid.offset.data());
    glUniform4fv(Uniform(mesh_program_, "scales", i), 1, grid.scale.data());
  }
}

// The targets that have any weight are copied, on the GPU, into one buffer.
void Renderer::SetMorphs(const content::Asset& mesh, const content::Submesh& submesh,
                         std::span<const float> weights) {
  struct Morph {
    glm::vec4 scale;
    uint32_t attribute_number;
    uint32_t start;
    uint32_t stride;
    uint32_t type;
  };
  GLsizeiptr room = 0;
  for (const content::VertexBuffer& target : submesh.targets)
    room += mesh.resources[target.row].row.size;
  if (room > 0) glNamedBufferData(storage_[2], room, nullptr, GL_STREAM_COPY);
  std::vector<Morph> morphs;
  uint32_t start = 0;
  for (size_t i = 0; i < std::min(weights.size(), submesh.targets.size()); ++i) {
    const content::VertexBuffer& target = submesh.targets[i];
    const content::Resource& bytes = mesh.resources[target.row];
    const GLuint buffer = cache_.BufferOf(bytes);
    if (weights[i] == 0) continue;
    glCopyNamedBufferSubData(buffer, storage_[2], 0, start, bytes.row.size);
    for (const content::VertexAttribute& attribute : target.attributes)
      morphs.push_back(
          {glm::make_vec4(attribute.quantisation.value_or(content::Quantisation{}).scale.data()) *
               weights[i],
           static_cast<uint32_t>(attribute.semantic), start + attribute.offset, target.stride,
           static_cast<uint32_t>(attribute.type)});
    start += bytes.row.size;
  }
  glUniform1i(Uniform(mesh_program_, "morph_count"), static_cast<GLint>(morphs.size()));
  if (morphs.empty()) return;
  Fill(storage_[1], 1, morphs);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, storage_[2]);
}

void Renderer::DrawItem(const Stage& stage, const Item& item) {
  const content::Asset& mesh = *stage.MeshOf(item.node);
  const content::Submesh& submesh = mesh.As<content::Mesh>()->submeshes[item.submesh];
  const std::vector<content::Matrix> matrices = stage.MatricesOf(item.node);
  Fill(storage_[0], 0, matrices);
  SetMaterial(stage, *item.material);
  SetVertices(mesh, submesh, stage.scene().details[item.node].skin.has_value());
  SetMorphs(mesh, submesh, stage.WeightsOf(item.node));
  if (submesh.vertices.Find(Semantic::kNormal) == nullptr)
    glUniform1i(Uniform(mesh_program_, "is_unlit"), 1);
  glFrontFace(glm::determinant(glm::make_mat4(matrices[0].data())) < 0 ? GL_CW : GL_CCW);

  constexpr GLenum kModes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
  const content::Lod level = item.level == 0 ? content::Lod{submesh.index_count, submesh.index_row}
                                             : submesh.lods[item.level - 1];
  glVertexArrayElementBuffer(vertex_array_, cache_.BufferOf(mesh.resources[level.index_row]));
  glDrawElements(kModes[static_cast<int>(submesh.topology)],
                 static_cast<GLsizei>(level.index_count),
                 submesh.index_size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT, nullptr);
}

void Renderer::Draw(const Stage& stage, const View& view) {
  const Eye eye = FindEye(stage, view);
  glDepthMask(GL_TRUE);
  glClear(GL_DEPTH_BUFFER_BIT);
  for (const GLenum state : {GL_DEPTH_TEST, GL_BLEND, GL_CULL_FACE}) glDisable(state);
  for (GLuint input = 0; input < 16; ++input) glDisableVertexAttribArray(input);
  SetSky(sky_program_, stage, view.exposure);
  const float slope = std::tan(eye.camera.fov_y / 2);
  glUniformMatrix4fv(Uniform(sky_program_, "to_direction"), 1, GL_FALSE,
                     glm::value_ptr(glm::scale(eye.place, {slope * view.aspect, slope, 1})));
  glDrawArrays(GL_TRIANGLES, 0, 3);

  glEnable(GL_DEPTH_TEST);
  SetSky(mesh_program_, stage, view.exposure);
  SetLights(stage);
  glUniform3fv(Uniform(mesh_program_, "eye"), 1, glm::value_ptr(eye.place[3]));
  glUniformMatrix4fv(Uniform(mesh_program_, "to_screen"), 1, GL_FALSE,
                     glm::value_ptr(Projection(eye.camera, view.aspect) * glm::inverse(eye.place)));
  for (const Item& item : ListItems(stage, view, eye)) DrawItem(stage, item);
  cache_.Sweep();
}

}  // namespace viewer
