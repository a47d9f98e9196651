#include "absl/strings/str_replace.h"
#include "base/archive.h"
#include "base/file_system.h"
#include "base/text.h"
#include "tests/models/cooked_model.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr char kPoints[] = "v 0 0 0\nv 1 0 0\nv 0 2 0\n";

std::string Sample(const std::string& name) {
  return Must(ReadFile("tests/models/samples/" + name));
}

std::string Chunk(uint16_t id, const std::string& body) {
  return Serialize(id, static_cast<uint32_t>(body.size() + 6)) + body;
}

class FormatsTest : public testing::Test, public ScratchProject {
 protected:
  FormatsTest() : ScratchProject(Place::kMemoryIfAny) {}

  CookedModel Cooked(const std::string& name, const std::string& bytes) {
    Write("assets/" + name, bytes);
    const Diagnostics diagnostics = Cook().diagnostics;
    EXPECT_THAT(Codes(diagnostics), IsEmpty()) << diagnostics[0].message;
    return {*this, name};
  }

  std::string Refusal(const std::string& name, const std::string& bytes) {
    Write("assets/" + name, bytes);
    const Diagnostics diagnostics = Cook().diagnostics;
    Remove("assets/" + name);
    return HasErrors(diagnostics) ? diagnostics[0].code : "";
  }

  std::vector<float> ColorOf(const std::string& model) {
    return CookedModel(*this, model).MaterialOf().FindParameter("baseColorFactor")->numbers;
  }
};

TEST_F(FormatsTest, ObjFilesWithEqualBytesEachGetTheirOwnMaterials) {
  const std::string obj = Cat("mtllib renamed.mtl\n", kPoints, "usemtl Paint\nf 1 2 3");
  for (const char* name : {"a", "b", "c", "other/a"}) Write(Cat("assets/", name, ".obj"), obj);
  Write("assets/a.mtl", "newmtl Paint\nKd 1 0 0");
  Write("assets/b.mtl", "newmtl Paint\nKd 0 1 0");
  Write("assets/other/renamed.mtl", "newmtl Paint\nKd 0 0 1");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("missing-material-library assets/c.obj"));
  EXPECT_THAT(ColorOf("a"), Near({1, 0, 0, 1}));
  EXPECT_THAT(ColorOf("b"), Near({0, 1, 0, 1}));
  EXPECT_THAT(ColorOf("other/a"), Near({0, 0, 1, 1}));
  EXPECT_THAT(AssetPaths(), Contains("/Content/b.parts/Mesh0.mesh"));

  Write("assets/c.mtl", "newmtl Paint\nKd 1 1 0\nd 0.5");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/c.obj"));
  EXPECT_THAT(ColorOf("c"), Near({1, 1, 0, 0.5}));
  ExpectSameAsCleanCook();
}

TEST_F(FormatsTest, AnObjMayNameSeveralLibrariesAnywhereOnItsLines) {
  Write("assets/source.mtl", "newmtl Unused\n");
  Write("assets/lib/my paints.mtl", "newmtl Paint\nKd 0 1 1\n");
  Cooked("a.obj", Cat("\xEF\xBB\xBF", kPoints,
                      "  usemtl Paint\r\n  f 1 2 3\r\nmtllib source.mtl lib\\my paints.mtl\r\n"));
  EXPECT_THAT(ColorOf("a"), Near({0, 1, 1, 1}));
}

TEST_F(FormatsTest, MtlMapsAndValuesGetGltfsNames) {
  for (const char* name : {"wood", "wood_normal", "rough"})
    Write(Cat("assets/", name, ".png"), MakePng(1));
  Write("assets/a.mtl",
        "newmtl M\nKd .5 .5 .5\nKe 4 2 0\nPr 0.3\nPm 0.7\nmap_Kd wood.png\nmap_d "
        "wood.png\nmap_Bump -bm 1 wood_normal.png\nmap_Pr rough.png\n");
  const CookedModel model =
      Cooked("a.obj", Cat("mtllib a.mtl\n", kPoints, "vt 0.25 0.125\nusemtl M\nf 1/1 2/1 3/1\n"));
  const Material material = model.MaterialOf();
  EXPECT_THAT(ColorOf("a"), Near({1, 1, 1, 1}));
  EXPECT_THAT(material.FindParameter("roughnessFactor")->numbers, Near({1}));
  EXPECT_THAT(material.FindParameter("metallicFactor")->numbers, Near({0.7F}));
  EXPECT_THAT(material.FindParameter("emissiveFactor")->numbers, Near({1, 0.5, 0}));
  EXPECT_EQ(material.alpha_mode, AlphaMode::kBlend);
  EXPECT_EQ(model.TexturePath(), "/Content/wood.tex");
  EXPECT_EQ(model.TexturePath("normalTexture"), "/Content/wood_normal.tex");
  EXPECT_EQ(model.TexturePath("roughnessTexture"), "/Content/rough.tex");
  EXPECT_THAT(Cooked("bare.obj", Cat("mtllib a.mtl\n", kPoints, "usemtl M\nf 1 2 3\n"))
                  .Values("", Semantic::kTexCoord),
              Near({0, 0, 0, 0, 0, 0}));
  EXPECT_THAT(model.Values("", Semantic::kTexCoord), Near({0.25, 0.875, 0.25, 0.875, 0.25, 0.875}));
}

TEST_F(FormatsTest, AConcavePolygonIsFilledExactlyAndAFlatOneKeepsItsTriangles) {
  const std::vector<ModelPoint> corners = Cooked("u.obj", Sample("concave.obj")).Corners();
  ASSERT_EQ(corners.size(), 7 * 3);
  float area = 0;
  for (size_t i = 0; i < corners.size(); i += 3) {
    const ModelPoint* p = &corners[i];
    area += std::abs((p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) -
                     (p[1][1] - p[0][1]) * (p[2][0] - p[0][0])) /
            2;
  }
  EXPECT_EQ(area, 7);
  EXPECT_EQ(Cooked("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 3 0 0\nv 4 0 0\nf 1 2 3 4 5\n")
                .Corners()
                .size(),
            3 * 3);
}

TEST_F(FormatsTest, PointsLinesAndTrianglesBecomeSubmeshes) {
  std::vector<Topology> topologies;
  for (const Submesh& submesh :
       Cooked("a.obj", Cat(kPoints, "o Mixed\nf 1 2 3\nl 1 2 3\np 1\n")).MeshOf("Mixed").submeshes)
    topologies.push_back(submesh.topology);
  EXPECT_THAT(topologies, ElementsAre(Topology::kTriangles, Topology::kLines, Topology::kPoints));
  const CookedModel cloud = Cooked("cloud.obj", kPoints);
  EXPECT_EQ(cloud.Corners().size(), 3);
  EXPECT_THAT(cloud.NodeNames(), ElementsAre(""));
}

TEST_F(FormatsTest, ColladaHasItsUnitsAxesSkinAndAnimation) {
  CookedModel model = Cooked("a.DAE", Sample("rig.dae"));
  EXPECT_THAT(model.NodeNames(), ElementsAre("Rig", "Bone", "Body", "Eye"));
  EXPECT_THAT(model.Box(), Near({0, 0, -1, 0.5, 1.5, 0}));
  EXPECT_THAT(model.Place("Eye", {0, 0, -1}), Near({0, -1, 0}));
  EXPECT_NEAR(model.Details("Eye").camera.value_or(Camera{}).fov_y, 1.0472, 1e-3);
  model.Play(2);
  EXPECT_THAT(model.Box(), Near({2, 0, -1, 2.5, 1.5, 0}));
  CookedModel unnamed =
      Cooked("b.dae", absl::StrReplaceAll(Sample("rig.dae"), {{" name=\"Bone\"", ""}}));
  unnamed.Play(2);
  EXPECT_THAT(unnamed.Box(), Near(model.Box()));
}

TEST_F(FormatsTest, AColladaCameraMayGiveAnyOfItsAnglesOrBeOrthographic) {
  const auto camera = [&](const std::string& optics) {
    std::string file = Sample("rig.dae");
    const size_t start = file.find("<perspective>");
    file.replace(start, file.find("</technique_common></optics>") - start, optics);
    return Cooked("a.dae", file).Details("Eye").camera.value_or(Camera{});
  };
  EXPECT_NEAR(camera("<perspective><yfov>40</yfov></perspective>").fov_y, 0.6981, 1e-3);
  EXPECT_NEAR(
      camera("<perspective><xfov> 90</xfov><aspect_ratio>2</aspect_ratio></perspective>").fov_y,
      0.9273, 1e-3);
  const Camera flat = camera("<orthographic><xmag>8</xmag><ymag>4</ymag></orthographic>");
  EXPECT_EQ(flat.projection, Projection::kOrthographic);
  EXPECT_THAT((std::vector{flat.half_height, flat.aspect}), Near({2, 2}));
}

TEST_F(FormatsTest, AColladaColourMayStartWithWhiteSpace) {
  Cooked("a.dae",
         absl::StrReplaceAll(
             Sample("rig.dae"),
             {{"<library_geometries>",
               R"(<library_effects><effect id="red"><profile_COMMON><technique sid="t"><phong>
                  <diffuse><color>
                    1 0 0 1</color></diffuse><shininess><float> 5</float></shininess>
                  </phong></technique></profile_COMMON></effect></library_effects>
                  <library_materials><material id="paint"><instance_effect url="#red"/></material>
                  </library_materials><library_geometries>)"},
              {"<triangles ", R"(<triangles material="paint" )"}}));
  EXPECT_THAT(ColorOf("a"), Near({1, 0, 0, 1}));
}

TEST_F(FormatsTest, StlIsReadAsTextOrAsBinaryEvenIfThatStartsWithSolid) {
  const std::string binary =
      std::string("solid").append(75, ' ') +
      Serialize(uint32_t{1}, std::array<float, 12>{0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0},
                uint16_t{0});
  const std::string text = Sample("triangle.stl");
  for (const std::string& file : {binary, binary + "  ", text}) {
    const CookedModel model = Cooked("a.stl", file);
    EXPECT_THAT(model.Box(), Near({0, 0, 0, 1, 2, 0}));
    EXPECT_THAT(model.Values("", Semantic::kNormal), Near({0, 0, 1, 0, 0, 1, 0, 0, 1}));
  }
  EXPECT_EQ(Refusal("b.stl", binary.substr(0, 100)), "truncated-file");
  EXPECT_EQ(Refusal("b.stl", text.substr(0, 60)), "truncated-file");
}

TEST_F(FormatsTest, PlyKeepsColoursAndMayBeACloud) {
  const std::string text = Sample("quad.ply");
  const CookedModel model = Cooked("a.ply", text);
  EXPECT_EQ(model.Corners().size(), 6);
  EXPECT_THAT(model.Values("", Semantic::kColor), Contains(testing::FloatNear(0.2F, 1e-4F)));
  const std::string cloud =
      "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\nproperty float "
      "y\nproperty float z\nend_header\n" +
      Serialize(std::array<float, 6>{1, 2, 3, 4, 5, 6});
  EXPECT_THAT(Cooked("cloud.ply", cloud).Box(), Near({1, 2, 3, 4, 5, 6}));
  // The data starts with what would end a line.
  for (const char* start : {"\n", "\r"}) {
    const std::string feed = std::string(cloud).replace(cloud.size() - 24, 1, start);
    EXPECT_THAT(Cooked("feed.ply", feed).Box(), Near({1, 2, 3, 4, 5, 6}));
  }
  EXPECT_EQ(Refusal("b.ply", cloud.substr(0, cloud.size() - 1)), "truncated-file");
  EXPECT_EQ(Refusal("b.ply", absl::StrReplaceAll(text, {{"vertex 4", "vertex 4000000000"}})),
            "truncated-file");
  EXPECT_EQ(Refusal("b.ply", absl::StrReplaceAll(text, {{"4 0 1 2 3", "4 0 1 2 9"}})),
            "index-out-of-range");
}

TEST_F(FormatsTest, ThreeDsIsTurnedFromZUp) {
  const std::string mesh =
      Chunk(0x4110, Serialize(uint16_t{3}, std::array<float, 9>{0, 0, 0, 1, 0, 0, 0, 2, 3})) +
      Chunk(0x4120, Serialize(std::array<uint16_t, 5>{1, 0, 1, 2, 0}));
  const std::string file =
      Chunk(0x4D4D, Chunk(0x3D3D, Chunk(0x4000, std::string("Sail") + '\0' + Chunk(0x4100, mesh))));
  const CookedModel model = Cooked("a.3ds", file);
  EXPECT_THAT(model.Box(), Near({0, 0, -2, 1, 3, 0}));
  EXPECT_THAT(model.NodeNames(), ElementsAre(""));
  EXPECT_EQ(Refusal("b.3ds", file.substr(0, file.size() - 1)), "truncated-file");
}

TEST_F(FormatsTest, ARuleAddsAnotherOfAssimpsFormats) {
  Write("assets/a.blend", "not a source");
  Write("content.toml", "[[rule]]\nmatch = [\"*.off\"]\nimporter = \"assimp\"\n");
  EXPECT_THAT(Cooked("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 2 0\n3 0 1 2\n").Box(),
              Near({0, 0, 0, 1, 2, 0}));
  EXPECT_FALSE(Has("assets/a.blend.meta"));
}

TEST_F(FormatsTest, BadTextFilesSayWhatIsWrong) {
  EXPECT_EQ(Refusal("a.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), "invalid-position");
  EXPECT_EQ(Refusal("a.obj", Cat(kPoints, "f 1 2 9\n")), "invalid-model");
  EXPECT_EQ(Refusal("a.obj", "# Nothing was selected.\n"), "invalid-model");
  EXPECT_EQ(Refusal("a.dae", Sample("rig.dae").substr(0, 500)), "truncated-file");
  EXPECT_EQ(Refusal("a.dae", absl::StrReplaceAll(Sample("rig.dae"),
                                                 {{"count=\"9\"", "count=\"4000000000\""}})),
            "invalid-model");
  Write("assets/a.mtl", "version https://git-lfs.github.com/spec/v1\n");
  EXPECT_EQ(Refusal("a.obj", Cat("mtllib a.mtl\n", kPoints, "f 1 2 3\n")), "lfs-pointer");
}

}  // namespace
}  // namespace content
