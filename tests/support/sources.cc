#include "tests/support/sources.h"

#include <spng.h>

#include <cstdlib>

#include "absl/strings/escaping.h"
#include "base/archive.h"
#include "base/text.h"

namespace content {

std::string MakePng(int seed, unsigned side) {
  std::vector<uint32_t> texels(size_t{side} * side);
  for (uint32_t i = 0; i < texels.size(); ++i)
    texels[i] = (i * 2654435761U + seed * 40503U) | 0xFF000000U;
  spng_ctx* context = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
  spng_ihdr header{
      .width = side, .height = side, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  spng_set_ihdr(context, &header);
  spng_encode_image(context, texels.data(), texels.size() * sizeof texels[0], SPNG_FMT_PNG,
                    SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  int error = 0;
  void* bytes = spng_get_png_buffer(context, &size, &error);
  std::string png(static_cast<char*>(bytes), size);
  std::free(bytes);
  spng_ctx_free(context);
  return png;
}

std::string MakeBin(const TestModel& model) {
  std::vector<float> floats;
  for (const TestPart& part : model.parts) {
    for (int i = 0; i < model.triangles; ++i) {
      const auto x = static_cast<float>(part.shape + 1);
      const auto z = static_cast<float>(i);
      floats.insert(floats.end(), {0, 0, z, x, 0, z, 0, 1, z});
    }
  }
  return std::string(AsBytes(floats));
}

std::string MakeGltf(const TestModel& model) {
  const std::string bin = MakeBin(model);
  std::vector<std::string> roots;
  std::vector<std::string> nodes;
  std::vector<std::string> meshes;
  std::vector<std::string> accessors;
  for (size_t i = 0; i < model.parts.size(); ++i) {
    roots.push_back(Cat(i));
    nodes.push_back(Cat(R"({"name":")", model.parts[i].name, R"(","mesh":)", i, "}"));
    meshes.push_back(Cat(R"({"primitives":[{"material":0,"attributes":{"POSITION":)", i, "}}]}"));
    accessors.push_back(Cat(R"({"bufferView":0,"componentType":5126,"type":"VEC3","count":)",
                            3 * model.triangles, R"(,"byteOffset":)", i * 36 * model.triangles,
                            "}"));
  }
  std::vector<std::string> images;
  std::vector<std::string> textures;
  std::string material = R"({"name":"Paint")";
  const auto use = [&](const std::string& uri, std::string_view before, std::string_view after) {
    material += Cat(before, R"({"index":)", images.size(), "}", after);
    textures.push_back(Cat(R"({"source":)", images.size(), "}"));
    images.push_back(Cat(R"({"name":"Atlas","uri":")", uri, "\"}"));
  };
  if (!model.color_image.empty())
    use(model.color_image, R"(,"pbrMetallicRoughness":{"baseColorTexture":)", "}");
  if (!model.normal_image.empty()) use(model.normal_image, R"(,"normalTexture":)", "");
  if (!model.embedded_image.empty())
    use("data:image/png;base64," + absl::Base64Escape(model.embedded_image),
        R"(,"emissiveTexture":)", "");
  const auto list = [](std::string_view key, const std::vector<std::string>& items) {
    return items.empty() ? "" : Cat(",\n\"", key, "\":[", Join(items, ","), "]");
  };
  const std::string uri = model.bin.empty()
                              ? "data:application/octet-stream;base64," + absl::Base64Escape(bin)
                              : model.bin;
  return Cat(
      R"({"asset":{"version":"2.0","generator":")", model.generator, R"("},"scenes":[{"nodes":[)",
      Join(roots, ","), "]}]", list("nodes", nodes), list("meshes", meshes),
      list("accessors", accessors), list("materials", {material + "}"}), list("textures", textures),
      list("images", images),
      list("bufferViews", {Cat(R"({"buffer":0,"byteLength":)", bin.size(), "}")}),
      list("buffers", {Cat(R"({"byteLength":)", bin.size(), R"(,"uri":")", uri, "\"}")}), "}\n");
}

std::string MakeGltf(int shape) { return MakeGltf(TestModel{.parts = {{"Body", shape}}}); }

}  // namespace content
