#include "gpu_cache.h"

#include <iostream>

namespace viewer {
namespace {

using content::TextureFormat;

struct Format {
  GLenum stored = 0;
  GLenum channels = 0;  // These two are zero for blocks.
  GLenum type = 0;
};

Format FormatOf(TextureFormat format) {
  static const std::map<TextureFormat, Format> formats = {
      {TextureFormat::kR8, {GL_R8, GL_RED, GL_UNSIGNED_BYTE}},
      {TextureFormat::kR16, {GL_R16, GL_RED, GL_UNSIGNED_SHORT}},
      {TextureFormat::kRgba8, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE}},
      {TextureFormat::kRgba8Srgb, {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE}},
      {TextureFormat::kRgba16, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT}},
      {TextureFormat::kRgba16F, {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT}},
      {TextureFormat::kRgb9e5, {GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV}},
      {TextureFormat::kBc1, {GL_COMPRESSED_RGBA_S3TC_DXT1_EXT}},
      {TextureFormat::kBc2, {GL_COMPRESSED_RGBA_S3TC_DXT3_EXT}},
      {TextureFormat::kBc3, {GL_COMPRESSED_RGBA_S3TC_DXT5_EXT}},
      // The core header has no names for the three of EXT_texture_sRGB.
      {TextureFormat::kBc1Srgb, {0x8C4D}},
      {TextureFormat::kBc2Srgb, {0x8C4E}},
      {TextureFormat::kBc3Srgb, {0x8C4F}},
      {TextureFormat::kBc4, {GL_COMPRESSED_RED_RGTC1}},
      {TextureFormat::kBc5, {GL_COMPRESSED_RG_RGTC2}},
      {TextureFormat::kBc6h, {GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT}},
      {TextureFormat::kBc7, {GL_COMPRESSED_RGBA_BPTC_UNORM}},
      {TextureFormat::kBc7Srgb, {GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM}},
      {TextureFormat::kAstc4x4, {GL_COMPRESSED_RGBA_ASTC_4x4_KHR}},
      {TextureFormat::kAstc6x6, {GL_COMPRESSED_RGBA_ASTC_6x6_KHR}},
      {TextureFormat::kAstc8x8, {GL_COMPRESSED_RGBA_ASTC_8x8_KHR}},
      {TextureFormat::kAstc4x4Srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR}},
      {TextureFormat::kAstc6x6Srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_6x6_KHR}},
      {TextureFormat::kAstc8x8Srgb, {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_8x8_KHR}}};
  const auto found = formats.find(format);
  return found == formats.end() ? Format{} : found->second;
}

GLuint Upload(const content::Texture& texture, std::string_view bytes) {
  const Format format = FormatOf(texture.format);
  const bool is_cube = texture.shape == content::TextureShape::kCube;
  if (format.stored == 0 || (!is_cube && texture.shape != content::TextureShape::kFlat)) return 0;
  const GLenum target = is_cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D;
  GLuint name = 0;
  glCreateTextures(target, 1, &name);
  glActiveTexture(GL_TEXTURE31);  // Nothing samples it.
  glBindTexture(target, name);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (int level = 0; level < std::ssize(texture.mips); ++level) {
    for (uint32_t layer = 0; layer < texture.layers; ++layer) {
      const content::Mip part = texture.LayerOf(level, layer);
      const GLenum face = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer : target;
      const auto width = static_cast<GLsizei>(part.width);
      const auto height = static_cast<GLsizei>(part.height);
      if (format.type == 0) {
        glCompressedTexImage2D(face, level, format.stored, width, height, 0,
                               static_cast<GLsizei>(part.size), &bytes[part.offset]);
      } else {
        glTexImage2D(face, level, static_cast<GLint>(format.stored), width, height, 0,
                     format.channels, format.type, &bytes[part.offset]);
      }
    }
  }
  glTextureParameteri(name, GL_TEXTURE_MAX_LEVEL, static_cast<GLint>(texture.mips.size() - 1));
  if (format.channels == GL_RED || texture.format == TextureFormat::kBc4) {
    constexpr GLint kGrey[] = {GL_RED, GL_RED, GL_RED, GL_ONE};
    glTextureParameteriv(name, GL_TEXTURE_SWIZZLE_RGBA, kGrey);
  }
  if (glGetError() == GL_NO_ERROR) return name;
  glDeleteTextures(1, &name);
  return 0;
}

}  // namespace

GLuint GpuCache::BufferOf(const content::Resource& resource) {
  Entry& entry = buffers_[resource.row.hash];
  entry.is_used = true;
  if (entry.name != 0) return entry.name;
  glCreateBuffers(1, &entry.name);
  glNamedBufferStorage(entry.name, static_cast<GLsizeiptr>(resource.bytes.size()),
                       resource.bytes.view().data(), 0);
  return entry.name;
}

GLuint GpuCache::TextureOf(const content::Asset& asset) {
  const content::Texture& texture = *asset.As<content::Texture>();
  const content::Resource& resource = asset.resources[0];
  const auto [entry, is_new] =
      textures_.try_emplace({resource.row.hash, texture.format, texture.width, texture.shape});
  if (is_new) entry->second.name = Upload(texture, resource.bytes.view());
  if (is_new && entry->second.name == 0)
    std::cerr << asset.info.path.str() << " is left out: it is "
              << content::ShapeName(texture.shape) << ' '
              << content::TextureFormatName(texture.format) << '\n';
  entry->second.is_used = true;
  return entry->second.name;
}

GLuint GpuCache::SamplerOf(const content::Sampler& sampler) {
  for (const auto& [known, name] : samplers_) {
    if (known == sampler) return name;
  }
  constexpr GLint kWraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  // By the filter between mips, and then within one.
  constexpr GLint kFilters[3][2] = {{GL_LINEAR_MIPMAP_LINEAR, GL_NEAREST_MIPMAP_LINEAR},
                                    {GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_NEAREST},
                                    {GL_LINEAR, GL_NEAREST}};
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, kWraps[static_cast<int>(sampler.wrap_u)]);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, kWraps[static_cast<int>(sampler.wrap_v)]);
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, kFilters[2][static_cast<int>(sampler.magnify)]);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                      kFilters[static_cast<int>(sampler.mip)][static_cast<int>(sampler.minify)]);
  return samplers_.emplace_back(sampler, name).second;
}

void GpuCache::Sweep() {
  const auto sweep = [](auto& entries, auto remove) {
    for (auto entry = entries.begin(); entry != entries.end();) {
      const bool is_kept = std::exchange(entry->second.is_used, false);
      if (!is_kept) remove(1, &entry->second.name);
      entry = is_kept ? std::next(entry) : entries.erase(entry);
    }
  };
  sweep(buffers_, glDeleteBuffers);
  sweep(textures_, glDeleteTextures);
}

}  // namespace viewer
