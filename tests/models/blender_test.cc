#include <cstdlib>

#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/model_importer.h"
#include "cooker/importers/testing/pose.h"
#include "tests/models/cooked_model.h"
#include "tests/support/process.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

// One scene, as Blender exports it in each format.
class BlenderTest : public testing::Test, public ScratchProject {
 protected:
  void SetUp() override {
    const char* blender = std::getenv("CONTENT_BLENDER");
    if (blender == nullptr || *blender == '\0') GTEST_SKIP() << "CONTENT_BLENDER is not set";
    for (const char* name : {"color", "normal", "rough"})
      Write(Cat("assets/", name, ".png"), MakePng(*name));
    const Finished made =
        RunToEnd({blender, "-b", "--factory-startup", "-noaudio", "--python-exit-code", "1", "-P",
                  "tests/models/blender_scenes.py", "--", Path("assets")});
    ASSERT_EQ(made.exit_code, 0) << made.output;
    const Diagnostics said = Cook().diagnostics;
    ASSERT_THAT(Codes(said, Severity::kNote), IsEmpty()) << said[0].message;
  }

  Imported Import(const std::string& name) const {
    const std::string file = Read("assets/" + name);
    const ImportRequest request{file,
                                [&](const std::string& other) { return Read("assets/" + other); },
                                std::string(Extension(name))};
    return Imported(name.ends_with(".glb") ? ImportGltf(request) : ImportOtherModel(request));
  }

  // An FBX or OBJ keeps a roughness map by itself, where glTF packs it.
  static void ExpectSameMaterials(const Imported& model, const Imported& gltf) {
    ASSERT_THAT(model.Names(".mat"), UnorderedElementsAreArray(gltf.Names(".mat")));
    for (const std::string& name : gltf.Names(".mat")) {
      SCOPED_TRACE(name);
      const Material found = model.MaterialNamed(name);
      const Material expected = gltf.MaterialNamed(name);
      EXPECT_EQ(found.alpha_mode, expected.alpha_mode);
      for (const MaterialParameter& parameter : expected.parameters) {
        const MaterialParameter* own = found.FindParameter(parameter.name);
        ASSERT_NE(own, nullptr) << parameter.name;
        EXPECT_THAT(own->numbers, Near(parameter.numbers, 1e-3F)) << parameter.name;
      }
      EXPECT_EQ(found.textures.size(), expected.textures.size());
      for (const MaterialTexture& map : expected.textures)
        EXPECT_NE(found.FindTexture(map.name == "metallicRoughnessTexture" ? "roughnessTexture"
                                                                           : map.name),
                  nullptr)
            << map.name;
    }
  }
};

TEST_F(BlenderTest, ACharacterAndAPropAreAlikeInEveryFormat) {
  const Imported gltf = Import("glb_character.glb");
  const Imported fbx = Import("fbx_character.fbx");
  EXPECT_LT(Distance(PoseAt(fbx).corners, PoseAt(gltf).corners), 1e-4);
  // The FBX has one take for what the glTF has as a clip of the joints and one of the shape.
  for (const double time : {0.25, 0.52, 1.0}) {
    const std::vector<Point> expected = PoseWithAllClips(gltf, time).corners;
    EXPECT_GT(Distance(expected, PoseAt(gltf).corners), 0.05);
    EXPECT_LT(Distance(PoseWithAllClips(fbx, time).corners, expected), 2e-3) << time;
  }
  ExpectSameMaterials(fbx, gltf);
  EXPECT_EQ(CookedModel(*this, "fbx_character").TexturePath(), "/Content/color.tex");

  const Imported prop = Import("glb_prop.glb");
  for (const char* name : {"fbx_prop.fbx", "obj_prop.obj"}) {
    SCOPED_TRACE(name);
    const Imported other = Import(name);
    EXPECT_EQ(PoseAt(other).triangles, PoseAt(prop).triangles);
    EXPECT_LT(Distance(PoseAt(other).corners, PoseAt(prop).corners), 1e-4);
    ExpectSameMaterials(other, prop);
  }
}

}  // namespace
}  // namespace content
