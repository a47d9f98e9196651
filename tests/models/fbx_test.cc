#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/text.h"
#include "cooker/importers/testing/fbx_sample.h"
#include "tests/models/cooked_model.h"
#include "tests/support/process.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kIdentityRows[] = "1,0,0,0,0,1,0,0,0,0,1,0,";

class FbxTest : public testing::Test, public ScratchProject, public FbxSample {
 protected:
  FbxTest() : ScratchProject(Place::kMemoryIfAny) {}

  CookedModel Cooked() {
    Write("assets/a.fbx", Text());
    const Diagnostics diagnostics = Cook().diagnostics;
    EXPECT_THAT(Codes(diagnostics), IsEmpty()) << diagnostics[0].message;
    return {*this, "a"};
  }

  Diagnostic Refusal(const std::string& file) {
    Write("assets/a.fbx", file);
    return Cook().diagnostics.at(0);
  }
};

TEST_F(FbxTest, InchesWithZUpBecomeMetresWithYUp) {
  settings_ = Real("UnitScaleFactor", 2.54) + Int("UpAxis", 2) + Int("FrontAxis", 1) +
              Int("FrontAxisSign", -1);
  Triangle(Node("Box", P("Lcl Translation", "0,100,200")));
  EXPECT_THAT(Cooked().Box(), Near({0, 5.08F, -2.5654F, 0.0254F, 5.1054F, -2.54F}));
}

TEST_F(FbxTest, PivotsAndPreAndPostRotationsFoldIntoOneNode) {
  Triangle(Node("Door", P("RotationPivot", "1,0,0") + P("PreRotation", "0,0,90") +
                            P("PostRotation", "90,0,0") + P("ScalingPivot", "0,1,0") +
                            P("Lcl Scaling", "1,-2,1")));
  const CookedModel model = Cooked();
  EXPECT_THAT(model.NodeNames(), ElementsAre("Door"));
  EXPECT_THAT(model.Place("Door", {0, 0, 0}), Near({1, -1, -3}));
}

TEST_F(FbxTest, AGeometricTransformMovesTheMeshAndNotTheChildren) {
  const int parent =
      Node("Parent", P("GeometricTranslation", "5,0,0") + P("GeometricScaling", "-1,1,1"));
  Triangle(parent);
  Node("Child", P("Lcl Translation", "0,2,0"), parent);
  const CookedModel model = Cooked();
  EXPECT_THAT(model.NodeNames(), ElementsAre("Parent", "Child"));
  EXPECT_THAT(model.Box(), Near({4, 0, 0, 5, 1, 1}));
  EXPECT_THAT(model.Place("Child", {0, 0, 0}), Near({0, 2, 0}));
  EXPECT_GT(model.Values("Parent", Semantic::kNormal)[1], 0) << "the mirror turned it inside out";
}

TEST_F(FbxTest, AnAnimatedNodeSwingsAboutItsPivot) {
  const int door = Node("Door", P("RotationPivot", "1,0,0") + P("Lcl Translation", "0,0,3"));
  Animate(door, "Lcl Rotation", {{"X", {0, 0}}, {"Y", {0, 0}}, {"Z", {0, 90}}});
  CookedModel model = Cooked();
  EXPECT_EQ(model.Clips().at(0).name, "Swing");
  EXPECT_NEAR(model.Clips()[0].duration, 1, 1e-5);
  model.Play(0.5);
  EXPECT_THAT(model.Place("Door", {1, 0, 0}), Near({1, 0, 3}));
  EXPECT_THAT(model.Place("Door", {2, 0, 0}), Near({1.7071F, 0.7071F, 3}));
}

TEST_F(FbxTest, AnAnimatedJointKeepsItsPreAndPostRotation) {
  const int joint = Node("Joint", P("PreRotation", "0,0,90") + P("PostRotation", "90,0,0") +
                                      P("Lcl Translation", "0,0,3"));
  Animate(joint, "Lcl Rotation", {{"X", {0, 0}}, {"Y", {0, 90}}, {"Z", {0, 0}}});
  CookedModel model = Cooked();
  EXPECT_THAT(model.Place("Joint", {0, 1, 0}), Near({0, 0, 2}));
  model.Play(0);
  EXPECT_THAT(model.Place("Joint", {0, 1, 0}), Near({0, 0, 2}));
  model.Play(1);
  EXPECT_THAT(model.Place("Joint", {0, 1, 0}), Near({0, -1, 3}));
}

TEST_F(FbxTest, AnAxisWithoutACurveKeepsItsValue) {
  const int lift = Node("Lift", P("RotationPivot", "1,0,0") + P("Lcl Translation", "4,0,3"));
  Animate(lift, "Lcl Translation", {{"Y", {0, 2}}});
  CookedModel model = Cooked();
  model.Play(1);
  EXPECT_THAT(model.Place("Lift", {0, 0, 0}), Near({4, 2, 3}));
}

TEST_F(FbxTest, AJointMayIgnoreItsParentsScale) {
  Node("Hand", Int("InheritType", 2) + P("Lcl Translation", "1,0,0"),
       Node("Arm", P("Lcl Scaling", "3,3,3")));
  EXPECT_THAT(Cooked().Place("Hand", {0, 1, 0}), Near({3, 1, 0}));
}

TEST_F(FbxTest, ASkinGoesByItsBindMatricesAndLeavesUnweightedVerticesOnTheMesh) {
  const int group = Node("Inner", "", Node("Outer", P("Lcl Translation", "10,0,0")));
  const int skin = Attach(Add("Deformer", "", "Skin", ""), Triangle(Node("Body", "", group)));
  const int cluster = Attach(Add("Deformer", "", "Cluster", "",
                                 Array("Indexes", "1") + Array("Weights", "0.5") +
                                     Array("Transform", Cat(kIdentityRows, "0,-1,0,1")) +
                                     Array("TransformLink", Cat(kIdentityRows, "0,1,0,1"))),
                             skin);
  Attach(Node("Bone", P("Lcl Translation", "0,4,0"), group), cluster);
  EXPECT_THAT(Cooked().Box(), Near({10, 0, 0, 11, 4, 1}));
}

TEST_F(FbxTest, BlendShapesHaveTheirNamesWeightsAndKeys) {
  const int deformer = Attach(Add("Deformer", "Face", "BlendShape", ""), Triangle(Node("Head")));
  int channel = 0;
  for (const char* name : {"Face.Smile", "Face.Blink"}) {
    channel = Attach(Add("Deformer", name, "BlendShapeChannel", Real("DeformPercent", 25),
                         "DeformPercent: 25\n"),
                     deformer);
    Attach(Add("Geometry", name, "Shape", "",
               Array("Indexes", "0") + Array("Vertices", "1,0,0") + Array("Normals", "0,0,0")),
           channel);
  }
  Animate(channel, "DeformPercent", {{"DeformPercent", {0, 100}}});
  CookedModel model = Cooked();
  const Mesh mesh = model.MeshOf("Head");
  ASSERT_EQ(mesh.targets.size(), 2);
  EXPECT_EQ(mesh.targets[1].name, "Blink");
  EXPECT_EQ(mesh.targets[1].weight, 0.25);
  model.Play(1);
  EXPECT_THAT(model.Details("Head").morph_weights, Near({0.25, 1}));
}

TEST_F(FbxTest, EachInstanceHasItsOwnMaterial) {
  const int red = Node("Red");
  const int blue = Node("Blue");
  Attach(Triangle(red), blue);
  Attach(Add("Material", "RedPaint", "", P("DiffuseColor", "1,0,0", "Color")), red);
  Attach(Add("Material", "BluePaint", "", P("DiffuseColor", "0,0,1", "Color")), blue);
  const CookedModel model = Cooked();
  EXPECT_THAT(model.MaterialOf("Red").FindParameter("baseColorFactor")->numbers,
              Near({1, 0, 0, 1}));
  EXPECT_THAT(model.MaterialOf("Blue").FindParameter("baseColorFactor")->numbers,
              Near({0, 0, 1, 1}));
}

TEST_F(FbxTest, CamerasAndLightsPointAlongMinusZAndUserPropertiesAreExtras) {
  settings_ = Real("UnitScaleFactor", 1) + Int("UpAxis", 2) + Int("FrontAxis", 1) +
              Int("FrontAxisSign", -1);
  Attach(Add("NodeAttribute", "", "Camera",
             Int("ApertureMode", 3) + Real("FocalLength", 12.7) + Real("FilmHeight", 1) +
                 Real("FilmWidth", 2)),
         Node("Eye"));
  Attach(Add("NodeAttribute", "", "Light",
             Int("LightType", 2) + Real("OuterAngle", 90) + Real("Intensity", 300)),
         Node("Lamp", P("hp", "7,0,10", "int", "A+U") + P("tag", "\"hot\"", "KString", "U") +
                          P("currentUVSet", "\"map1\"", "KString", "U")));
  const CookedModel model = Cooked();
  EXPECT_THAT(model.Place("Eye", {0, 0, -1}), Near({1, 0, 0}));
  EXPECT_THAT(model.Place("Lamp", {0, 0, -1}), Near({0, 0, 1}));
  const Camera camera = model.Details("Eye").camera.value_or(Camera{});
  EXPECT_THAT((std::vector{camera.fov_y, camera.aspect, camera.z_near}), Near({1.5708F, 2, 0.1F}));
  const Light light = model.Details("Lamp").light.value_or(Light{});
  EXPECT_THAT((std::vector{light.outer_angle, light.intensity}), Near({0.7854F, 3}));
  EXPECT_EQ(model.Details("Lamp").extras, R"({"hp":7,"tag":"hot"})");
}

TEST_F(FbxTest, VertexColoursBecomeLinearByASettingThatVersionTwoTurnsOn) {
  Triangle(Node("Rock"), "LayerElementColor: 0 {\nMappingInformationType: \"AllSame\"\n" +
                             Array("Colors", "0.5,1,0,0.5") + "}\n");
  const auto first = [](const CookedModel& model) {
    const std::vector<float> colors = model.Values("", Semantic::kColor);
    return std::vector(colors.begin(), colors.begin() + 4);
  };
  EXPECT_THAT(first(Cooked()), Near({0.5, 1, 0, 0.5}));
  Write("content.toml", "version = 2\n");
  EXPECT_THAT(first(Cooked()), Near({0.214F, 1, 0, 0.5}));
  ASSERT_EQ(RunToEnd({"contentctl/contentctl", "--project", root(), "import", Path("assets/a.fbx")})
                .exit_code,
            0);
  EXPECT_THAT(first({*this, "glTF/a"}), Near({0.214F, 1, 0, 0.5}));
  Write("content.toml",
        "version = 2\n[[rule]]\nmatch = [\"*.fbx\"]\nsettings = { linear_colors = false }\n");
  EXPECT_THAT(first(Cooked()), Near({0.5, 1, 0, 0.5}));
}

TEST_F(FbxTest, WhatIsLeftOutIsANoteUnderVersionOneAndAWarningUnderTwo) {
  Triangle(Node("Box"));
  Add("Constraint", "Aim", "Aim");
  Write("assets/a.fbx", Text());
  EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
  EXPECT_THAT(Codes(Cook().diagnostics, Severity::kNote),
              ElementsAre("unsupported-feature assets/a.fbx"));
  Write("content.toml", "version = 2\n");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("unsupported-feature assets/a.fbx"));
}

TEST_F(FbxTest, BadFilesSayWhatIsWrong) {
  Triangle(Node("Box"));
  const auto with = [&](const char* from, const char* to) {
    return absl::StrReplaceAll(Text(), {{from, to}});
  };
  EXPECT_THAT(Refusal(with("7400", "6100")).message, HasSubstr("FBX 6100"));
  EXPECT_EQ(Refusal(with("a: 1,0,0", "a: nan,0,0")).code, "invalid-position");
  EXPECT_THAT(Refusal(with("*9", "*4000000000")).message, HasSubstr("claims more"));
  EXPECT_EQ(Refusal(Text().substr(0, Text().size() / 2)).code, "truncated-file");
  EXPECT_EQ(Refusal("version https://git-lfs.github.com/spec/v1\n").code, "lfs-pointer");
  EXPECT_EQ(Refusal("").code, "empty-file");
  const std::string binary = Must(ReadFile("tests/models/samples/binary.fbx"));
  EXPECT_EQ(Refusal(binary.substr(0, binary.size() / 2)).code, "truncated-file");
  const int lid = Add("Model", "Lid", "Null");
  Attach(lid, Node("Hinge", "", lid));
  EXPECT_EQ(Refusal(Text()).code, "node-cycle");
}

}  // namespace
}  // namespace content
