#include "base/archive.h"
#include "base/text.h"
#include "cooker/importers/testing/gltf_sample.h"
#include "tests/models/cooked_model.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class TextureSearchTest : public testing::Test, public ScratchProject {
 protected:
  TextureSearchTest() : ScratchProject(Place::kMemoryIfAny) {}

  void WriteModel(const std::string& written) {
    Write("assets/x/kit/obj/Crate.obj",
          "mtllib Crate.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl M\nf 1/1 2/1 3/1\n");
    Write("assets/x/kit/obj/Crate.mtl", Cat("newmtl M\nmap_Kd ", written, "\n"));
  }

  std::string Found() { return CookedModel(*this, "x/kit/obj/Crate").TexturePath(); }
};

TEST_F(TextureSearchTest, EachBetterPlaceTakesOverWhenItsFileArrives) {
  WriteModel("..\\art\\Wood.png");
  Write("assets/Wood.png", MakePng(0));
  Write("assets/x/kit/a/b/c/Wood.png", MakePng(0));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("missing-texture assets/x/kit/obj/Crate.obj"));
  int seed = 0;
  for (const char* stem :
       {"x/props/Wood", "x/kit/gltf/wood", "x/Textures/Wood", "x/kit/maps/2k/Wood",
        "x/kit/obj/Crate.fbm/Wood", "x/kit/obj/WOOD", "x/kit/art/Wood"}) {
    Write(Cat("assets/", stem, ".png"), MakePng(++seed));
    EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
    EXPECT_EQ(Found(), Cat("/Content/", stem, ".tex"));
  }
  Remove("assets/x/kit/art/Wood.png");
  Cook();
  EXPECT_EQ(Found(), "/Content/x/kit/obj/WOOD.tex");
  ExpectSameAsCleanCook();
}

TEST_F(TextureSearchTest, CandidatesOfOneRankAreReportedOnlyWhileTheyDiffer) {
  WriteModel(R"(C:\Users\An Artist\textures\Wood.png)");
  Write("assets/x/kit/tex/Wood.png", MakePng(1));
  Write("assets/x/kit/textures/Wood.png", MakePng(1));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(Found(), "/Content/x/kit/textures/Wood.tex");
  Write("assets/x/kit/tex/Wood.png", MakePng(2));
  EXPECT_THAT(Codes(Cook().diagnostics),
              ElementsAre("ambiguous-texture assets/x/kit/obj/Crate.obj"));
  Write("assets/x/kit/textures/Wood.png", MakePng(2));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
}

TEST_F(TextureSearchTest, TheOnlyImageOfThatNameIsTakenHoweverFar) {
  WriteModel("Wood.png");
  Write("assets/shared/a/b/wood.png", MakePng(1));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(Found(), "/Content/shared/a/b/wood.tex");
  Write("assets/other/Wood.png", MakePng(2));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("missing-texture assets/x/kit/obj/Crate.obj"));
  Remove("assets/shared/a/b/wood.png");
  Cook();
  EXPECT_EQ(Found(), "/Content/other/Wood.tex");
  ExpectSameAsCleanCook();
}

TEST_F(TextureSearchTest, AnAbsolutePathMayEndInAPathOfTheProject) {
  WriteModel(R"(D:\Work\Game\Assets\shared\old\Wood.png)");
  Write("assets/shared/new/Wood.png", MakePng(1));
  Write("assets/shared/old/Wood.png", MakePng(2));
  Write("assets/unused/old/Wood.png", MakePng(3));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(Found(), "/Content/shared/old/Wood.tex");
}

TEST_F(TextureSearchTest, ThePlainImageStandsInWhereAnExtensionsIsAbsentOrOfNoUse) {
  Write("assets/Crate.gltf",
        GltfSample()
            .SetPrimitive(R"("attributes":{"POSITION":0,"TEXCOORD_0":1},"material":0)")
            .Add<float>("VEC2", {0, 0, 1, 0, 0, 1})
            .Set("materials", R"([{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}])")
            .Set("textures", R"([{"source":0,"extensions":{"MSFT_texture_dds":{"source":1}}}])")
            .Set("images", R"([{"uri":"plain.png"},{"uri":"blocks.dds"}])")
            .ToGlb());
  Write("assets/plain.png", MakePng(1));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(CookedModel(*this, "Crate").TexturePath(), "/Content/plain.tex");
  Write("assets/blocks.dds", "DDS " + Serialize(124, 0, 4, 4, 0, 0, 1, Reserved<44>{}, 32, 4) +
                                 "DXT1" + std::string(48, '\0'));
  Cook();
  EXPECT_EQ(CookedModel(*this, "Crate").TexturePath(), "/Content/blocks.tex");
  Write("content.toml", "[profile.desktop]\ntextures = \"astc\"\n");
  Cook();
  EXPECT_EQ(CookedModel(*this, "Crate").TexturePath(), "/Content/plain.tex");
}

TEST_F(TextureSearchTest, GltfIsSearchedForToo) {
  Write("assets/props/Crate.gltf", MakeGltf({.color_image = "/home/artist/Wood.png"}));
  Write("assets/textures/Wood.png", MakePng(1));
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_EQ(CookedModel(*this, "props/Crate").TexturePath(), "/Content/textures/Wood.tex");
}

}  // namespace
}  // namespace content
