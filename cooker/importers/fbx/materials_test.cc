#include "base/text.h"
#include "cooker/importers/fbx/fbx_test.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FbxMaterials : public FbxReading {
 protected:
  int Paint(const std::string& name, const std::string& properties) {
    const int node = Node(name);
    Triangle(node);
    return Attach(Add("Material", name, "", properties), node);
  }

  int Map(int material, const std::string& property, const std::string& file) {
    return Attach(Add("Texture", "", "", "", Cat("RelativeFilename: \"", file, "\"\n")), material,
                  property);
  }

  std::vector<float> Value(const std::string& material, const std::string& name) const {
    return Cooked().MaterialNamed(material + ".mat").FindParameter(name)->numbers;
  }
};

TEST_F(FbxMaterials, AMapMakesItsFactorOneAndNormalStrengthIsKept) {
  creator_ = "Blender (stable FBX IO)";
  const std::string values = P("DiffuseColor", "0.5,0.5,0.5") + Real("ReflectionFactor", 0.25) +
                             Real("ShininessExponent", 25) + Real("BumpFactor", 0.5);
  Paint("Plain", values);
  const int mapped = Paint("Mapped", values);
  for (const char* property :
       {"DiffuseColor", "ReflectionFactor", "ShininessExponent", "NormalMap"})
    Map(mapped, property, Cat(property, ".png"));
  EXPECT_THAT(Value("Plain", "metallicFactor"), ElementsAre(0.25));
  EXPECT_THAT(Value("Plain", "roughnessFactor"), ElementsAre(0.5));
  EXPECT_THAT(Value("Mapped", "baseColorFactor"), ElementsAre(1, 1, 1, 1));
  EXPECT_THAT(Value("Mapped", "metallicFactor"), ElementsAre(1));
  EXPECT_THAT(Value("Mapped", "roughnessFactor"), ElementsAre(1));
  EXPECT_THAT(Value("Mapped", "normalTexture.scale"), ElementsAre(0.5));
}

TEST_F(FbxMaterials, GlassIsTransparentAndMayasOpaqueMaterialsAreNot) {
  Paint("Glass", Real("TransparencyFactor", 0.75));
  Paint("Maya", Real("TransparencyFactor", 1));
  Paint("Tinted", Real("TransparencyFactor", 1) + P("TransparentColor", "0.5,0.5,0.5"));
  EXPECT_EQ(Value("Glass", "baseColorFactor")[3], 0.25);
  EXPECT_EQ(Value("Tinted", "baseColorFactor")[3], 0.5);
  EXPECT_EQ(Cooked().MaterialNamed("Glass.mat").alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(Cooked().MaterialNamed("Maya.mat").alpha_mode, AlphaMode::kOpaque);
}

TEST_F(FbxMaterials, OneThatCannotBeSeenIsReported) {
  Paint("Ghost", Real("Opacity", 0));
  EXPECT_THAT(Said(), ElementsAre(HasSubstr("Ghost cannot be seen")));
}

TEST_F(FbxMaterials, AnEmbeddedImageIsDecoded) {
  Attach(Add("Video", "", "Clip", "", "Content: , \"cGl4\", \"ZWxz\"\n"),
         Map(Paint("Wood", ""), "DiffuseColor", "C:\\art\\Oak.png"));
  EXPECT_THAT(Cooked().result().embedded, ElementsAre("pixels"));
}

}  // namespace
}  // namespace content
