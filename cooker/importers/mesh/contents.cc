#include "cooker/importers/mesh/contents.h"

#include <string>

#include "base/archive.h"
#include "cooker/importers/mesh/streams.h"

namespace content {
namespace {

Hash128 HashOf(const SourceGeometry& geometry) {
  Primitive primitive(geometry);
  std::string content = Serialize(geometry.topology, HashBytes(AsBytes(primitive.indices)));
  for (const Stream* stream : primitive.AllStreams())
    content += Serialize(stream->semantic, HashBytes(AsBytes(stream->values)));
  return HashBytes(content);
}

}  // namespace

Contents HashContents(const SourceModel& model) {
  Contents contents{.default_material = HashBytes(EncodeMaterial(model.default_material))};
  for (const SourceGeometry& geometry : model.geometries)
    contents.geometries.push_back(HashOf(geometry));
  for (const SourceMesh& mesh : model.meshes) {
    Hash128& sum = contents.meshes.emplace_back();
    for (const SourcePrimitive& primitive : mesh.primitives)
      sum += contents.geometries[primitive.geometry];
  }
  for (const SourceImageFile& image : model.images)
    contents.images.push_back(HashBytes(image.embedded.view()));
  for (const SourceMaterial& material : model.materials) {
    std::string content = EncodeMaterial(material.values);
    for (const SourceTexture& texture : material.textures)
      content += Serialize(texture.binding, model.images[texture.image].path,
                           contents.images[texture.image]);
    contents.materials.push_back(HashBytes(content));
  }
  for (const SourceSkin& skin : model.skins) {
    Hash128& sum = contents.skins.emplace_back();
    for (size_t i = 0; i < skin.joints.size(); ++i)
      sum += HashBytes(Serialize(model.nodes[skin.joints[i]].transform, skin.inverse_binds[i]));
  }
  for (const SourceAnimation& animation : model.animations) {
    Hash128& sum = contents.animations.emplace_back();
    for (const SourceChannel& channel : animation.channels)
      sum += HashBytes(Serialize(model.nodes[channel.node].transform, channel.property,
                                 channel.interpolation, HashBytes(AsBytes(*channel.times)),
                                 HashBytes(AsBytes(*channel.values))));
  }
  return contents;
}

}  // namespace content
