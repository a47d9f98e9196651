#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/testing/gltf_sample.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

class GltfMaterials : public ::testing::Test {
 protected:
  GltfMaterials() {
    sample_.Set("textures", R"([{"source":0}])").Set("images", R"([{"uri":"tex/a%20b.png"}])");
  }

  // With no way to read other files, so that reading an image would fail the test.
  Imported Import(const std::string& members) {
    sample_.Set("materials", R"([{"name":"M",)" + members + "}]");
    return Imported(ImportGltf({.source = sample_.ToGlb()}));
  }

  GltfSample sample_;
};

TEST_F(GltfMaterials, FactorsAreNamedParametersWithTheirDefaults) {
  const Material material =
      Import(
          R"("alphaMode":"MASK","alphaCutoff":0.25,"doubleSided":true,"pbrMetallicRoughness":{"baseColorFactor":[1,0.5,0,1],"metallicFactor":0})")
          .MaterialNamed("M.mat");
  EXPECT_EQ(material.shader, "gltf.pbr");
  EXPECT_EQ(material.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(material.alpha_cutoff, 0.25F);
  EXPECT_TRUE(material.double_sided);
  EXPECT_THAT(material.FindParameter("baseColorFactor")->numbers, ElementsAre(1, 0.5F, 0, 1));
  EXPECT_THAT(material.FindParameter("metallicFactor")->numbers, ElementsAre(0));
  EXPECT_THAT(material.FindParameter("roughnessFactor")->numbers, ElementsAre(1));
}

TEST_F(GltfMaterials, APrimitiveWithNoMaterialGetsTheDefaultOne) {
  const Imported imported = Import(R"("doubleSided":true)");
  EXPECT_EQ(imported.NameOf(imported.ModelNamed().material_slots[0]), "Default.mat");
  EXPECT_EQ(imported.MaterialNamed("Default.mat").shader, "gltf.pbr");
}

TEST_F(GltfMaterials, ATextureKeepsItsSamplerUvSetAndTransform) {
  sample_.Set("textures", R"([{"source":0,"sampler":0}])")
      .Set("samplers", R"([{"wrapS":33071,"wrapT":33648,"magFilter":9728,"minFilter":9985}])");
  const Imported imported = Import(
      R"("normalTexture":{"index":0,"scale":2,"texCoord":1,"extensions":{"KHR_texture_transform":{"offset":[1,2],"rotation":3,"scale":[4,5],"texCoord":2}}})");
  const Material material = imported.MaterialNamed("M.mat");
  const MaterialTexture& texture = *material.FindTexture("normalTexture");
  EXPECT_EQ(imported.NameOf(material.references.handles[texture.texture]), "tex/a b.png");
  EXPECT_EQ(texture.uv_set, 2);
  EXPECT_EQ(texture.sampler, (Sampler{Wrap::kClamp, Wrap::kMirror, Filter::kNearest,
                                      Filter::kLinear, Filter::kNearest}));
  EXPECT_EQ(texture.transform, (UvTransform{{1, 2}, 3, {4, 5}}));
  EXPECT_THAT(material.FindParameter("normalTexture.scale")->numbers, ElementsAre(2));
}

TEST_F(GltfMaterials, AnEmbeddedImageIsStoredOnceWithAPartForEachUsage) {
  sample_.AddView("pixels").Set("images", R"([{"name":"Atlas.png","bufferView":1}])");
  const Imported imported = Import(
      R"("occlusionTexture":{"index":0},"normalTexture":{"index":0},"emissiveTexture":{"index":0},"pbrMetallicRoughness":{"baseColorTexture":{"index":0}})");
  EXPECT_THAT(imported.result().embedded, ElementsAre("pixels"));
  EXPECT_THAT(imported.Names(".tex"),
              ElementsAre("Atlas.tex", "Atlas.normal.tex", "Atlas.linear.tex"));
  EXPECT_THAT(Import(R"("occlusionTexture":{"index":0},"normalTexture":{"index":0})").Names(".tex"),
              ElementsAre("Atlas.tex", "Atlas.linear.tex"));
}

TEST_F(GltfMaterials, ExtensionValuesAndTexturesAreKeptByName) {
  const Imported imported = Import(
      R"("extensions":{"KHR_materials_unlit":{},"KHR_materials_sheen":{"sheenColorFactor":[1,0,1],"sheenColorTexture":{"index":0},"sheenRoughnessTexture":{"index":0}},"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0}}})");
  const Material material = imported.MaterialNamed("M.mat");
  const auto usage = [&](std::string_view name) {
    const AssetHandle handle = material.references.handles[material.FindTexture(name)->texture];
    return imported.result().images[Symbol::FromKey(handle.key).index].usage;
  };
  EXPECT_EQ(material.FindParameter("KHR_materials_unlit")->type, ParameterType::kBool);
  EXPECT_THAT(material.FindParameter("KHR_materials_sheen.sheenColorFactor")->numbers,
              ElementsAre(1, 0, 1));
  EXPECT_EQ(usage("KHR_materials_sheen.sheenColorTexture"), TextureUsage::kColor);
  EXPECT_EQ(usage("KHR_materials_sheen.sheenRoughnessTexture"), TextureUsage::kLinear);
  EXPECT_EQ(usage("KHR_materials_clearcoat.clearcoatNormalTexture"), TextureUsage::kNormal);
}

TEST_F(GltfMaterials, ATextureWithNoImageIsLeftOutWithAWarning) {
  sample_.Set("textures", "[{}]");
  EXPECT_THAT(Import(R"("emissiveTexture":{"index":0})").DiagnosticCodes(),
              ElementsAre("texture-without-image"));
}

}  // namespace

}  // namespace content
