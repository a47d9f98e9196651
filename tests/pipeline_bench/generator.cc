#include "tests/pipeline_bench/generator.h"

#include <random>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/pipeline_bench/measure.h"
#include "tests/support/sources.h"

namespace content {
namespace {

constexpr int kGroup = 20;

class Generator {
 public:
  Generator(const std::string& root, const ProjectShape& shape)
      : shape_(shape), random_(shape.seed), project_{root} {}

  GeneratedProject Run() {
    for (int group = 0; group < shape_.sources / kGroup; ++group) {
      for (int i = 0; i < 4; ++i) Add(images_, "textures", ".png", MakePng(Seed(), 32));
      for (int i = 0; i < 2; ++i) Add(materials_, "materials", ".mat", Material());
      for (int i = 0; i < 11; ++i)
        Add(project_.models, "props", ".glb",
            MakeTerrain(Seed(), 6, (shape_.one_folder ? "" : "../../../") + Pick(images_)));
      for (int i = 0; i < 2; ++i)
        Add(prototypes_, "prototypes", ".prototype", Instances(project_.models, 3));
      Add(project_.others, "scenes", ".scene", Instances(prototypes_, 8));
    }
    for (const auto* list : {&images_, &materials_, &prototypes_})
      project_.others.insert(project_.others.end(), list->begin(), list->end());
    return std::move(project_);
  }

 private:
  int Seed() { return shape_.seed * 1'000'000 + ++made_; }

  // Mostly one of the recent ones, as in a game that is made area by area.
  const std::string& Pick(const std::vector<std::string>& list) {
    const size_t reach = random_() % 10 == 0 ? list.size() : std::min<size_t>(list.size(), 40);
    return list[list.size() - 1 - random_() % reach];
  }

  std::string Material() {
    return Cat(R"({"guid": ")", absl::Hex(Seed(), absl::kZeroPad16),
               R"(", "shader": "lit", "parameters": {"gloss": )", random_() % 100,
               R"(}, "textures": {"albedo": ")", CookedPath(Pick(images_), ".tex"), "\"}}\n");
  }

  std::string Instances(const std::vector<std::string>& list, int count) {
    std::vector<std::string> nodes(count);
    for (int i = 0; i < count; ++i)
      nodes[i] = Cat(R"({"name": "Item)", i, R"(", "position": [)", i, R"(, 0, 0], "prototype": ")",
                     CookedPath(Pick(list), ".model"), "\"}");
    return Cat(R"({"guid": ")", absl::Hex(Seed(), absl::kZeroPad16), R"(", "nodes": [)",
               Join(nodes, ",\n"), "]}\n");
  }

  void Add(std::vector<std::string>& list, const std::string& kind, const std::string& extension,
           const std::string& bytes) {
    const size_t number = list.size();
    const std::string folder =
        shape_.one_folder ? "" : Cat(kind, "/area", number / 1000, "/set", number / 50, "/");
    list.push_back(Cat(folder, kind, number, extension));
    Save(Cat(project_.root, "/assets/", list.back()), bytes);
  }

  ProjectShape shape_;
  std::mt19937 random_;
  int made_ = 0;
  GeneratedProject project_;
  std::vector<std::string> images_;
  std::vector<std::string> materials_;
  std::vector<std::string> prototypes_;
};
}  // namespace

GeneratedProject Generate(const std::string& root, const ProjectShape& shape) {
  return Generator(root, shape).Run();
}

std::string CookedPath(const std::string& source, const std::string& extension) {
  return Cat("/Content/", WithoutExtension(source), extension);
}

std::string MakeTerrain(int seed, int side, const std::string& image) {
  std::mt19937 random(seed);
  std::vector<float> vertices;
  std::vector<uint32_t> indices;
  const uint32_t row = side + 1;
  for (uint32_t at = 0; at < row * row; ++at) {
    const uint32_t line = at / row;
    const float u = static_cast<float>(at % row) / static_cast<float>(side);
    const float v = static_cast<float>(line) / static_cast<float>(side);
    vertices.insert(vertices.end(),
                    {u, static_cast<float>(random() % 1024) / 4096, v, 0, 1, 0, u, v});
    if (u < 1 && v < 1)
      indices.insert(indices.end(), {at, at + row, at + 1, at + 1, at + row, at + row + 1});
  }
  const std::string buffer = Cat(AsBytes(vertices), AsBytes(indices));
  const std::string attribute = Cat(R"({"bufferView":0,"componentType":5126,"count":)", row * row);
  std::string json = Cat(
      R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"name":"Ground","mesh":0}],)",
      R"("meshes":[{"primitives":[{"material":0,"indices":3,"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2}}]}],)",
      image.empty()
          ? R"("materials":[{"name":"Soil"}],)"
          : Cat(R"("materials":[{"name":"Soil","pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],)",
                R"("textures":[{"source":0}],"images":[{"uri":")", image, "\"}],"),
      R"("accessors":[)", attribute, R"(,"type":"VEC3","min":[0,0,0],"max":[1,0.25,1]},)",
      attribute, R"(,"type":"VEC3","byteOffset":12},)", attribute,
      R"(,"type":"VEC2","byteOffset":24},)",
      R"({"bufferView":1,"componentType":5125,"type":"SCALAR","count":)", indices.size(),
      R"(}],"bufferViews":[{"buffer":0,"byteStride":32,"byteLength":)", AsBytes(vertices).size(),
      R"(},{"buffer":0,"byteOffset":)", AsBytes(vertices).size(), R"(,"byteLength":)",
      AsBytes(indices).size(), R"(}],"buffers":[{"byteLength":)", buffer.size(), "}]}");
  json.resize(AlignUp(json.size(), 4), ' ');
  const auto word = [](size_t value) { return Serialize(static_cast<uint32_t>(value)); };
  return Cat("glTF", word(2), word(28 + json.size() + buffer.size()), word(json.size()), "JSON",
             json, word(buffer.size()), std::string("BIN\0", 4), buffer);
}

}  // namespace content
