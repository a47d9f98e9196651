// Skins, morph targets, clips and tangents, and what the settings do to them.

#include <cmath>
#include <limits>

#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/testing/imported.h"
#include "cooker/importers/testing/pose.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::FloatNear;
using ::testing::IsEmpty;
using ::testing::Pointwise;

constexpr float kHalfRoot = 0.70710678F;

std::shared_ptr<const std::vector<float>> Shared(std::vector<float> values) {
  return std::make_shared<const std::vector<float>>(std::move(values));
}

auto Near(const std::vector<float>& values) { return Pointwise(FloatNear(1e-5F), values); }

// A triangle whose first corner follows Hip, whose third follows Knee a metre above, and whose
// second follows both.
class Rig : public ::testing::Test {
 protected:
  enum : uint32_t { kBody, kHip, kKnee };

  Rig() {
    model_.geometries = {
        {.attributes = {{Semantic::kPosition, 0, 3, Shared({0, 0, 0, 1, 1, 0, 0, 2, 0})},
                        {Semantic::kJoints, 0, 4, Shared({0, 9, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0})},
                        {Semantic::kWeights, 0, 4, Shared({1, 0, 0, 0, 2, 2, 0, 0, 1, 0, 0, 0})}},
         .indices = {0, 1, 2},
         .targets = {{{Semantic::kPosition, 0, 3, Shared({0, 0, 2, 0, 0, 0, 0, 0, 0})}}}}};
    model_.meshes = {{"", {{0}}, {{"Bulge", 0}}}};
    model_.nodes = {{.name = "Body", .mesh = 0, .skin = 0},
                    {.name = "Hip", .children = {kKnee}},
                    {.name = "Knee", .transform = {.translation = {0, 1, 0}}}};
    model_.skins = {{"Legs", {kHip, kKnee}, {Joint().inverse_bind, Joint().inverse_bind}}};
    model_.skins[0].inverse_binds[1][13] = -1;
    model_.animations = {{"Bend",
                          {{kKnee, AnimatedProperty::kRotation, Interpolation::kLinear, 4,
                            Shared({0, 2}), Shared({0, 0, 0, 1, 0, 0, kHalfRoot, kHalfRoot})},
                           {kBody, AnimatedProperty::kWeights, Interpolation::kStep, 1,
                            Shared({0, 2}), Shared({0, 0.5F})}}}};
  }

  Imported Cook(const ModelSettings& settings = {}) {
    return Imported(CookModel(model_, settings));
  }
  std::vector<float> Corners(Semantic semantic, uint8_t set = 0,
                             const ModelSettings& settings = {}) {
    const Imported imported = Cook(settings);
    return imported.Corners(imported.MeshNamed("Body.mesh"), 0, semantic, set);
  }
  void ExpectBent(const Imported& imported) {
    EXPECT_LT(
        Distance(PoseAt(imported, "Bend.clip", 2).corners, {{0, 0, 1}, {0.5, 1.5, 0}, {-1, 1, 0}}),
        1e-6);
  }

  SourceModel model_;
};

TEST_F(Rig, AClipMovesJointsAndMorphTargets) {
  const Imported imported = Cook();
  ExpectBent(imported);
  EXPECT_EQ(imported.ClipNamed("Bend.clip").duration, 2);
  EXPECT_EQ(imported.MeshNamed("Body.mesh").targets[0].name, "Bulge");
  EXPECT_EQ(imported.SkeletonNamed("Legs.skeleton").joints[1].parent, 0);
  std::vector<std::string> used;
  for (const AssetHandle& handle : imported.CompanionNamed().references.handles)
    used.push_back(imported.NameOf(handle));
  EXPECT_THAT(used, ElementsAre("Legs.skeleton", "Bend.clip"));
}

TEST_F(Rig, WeightsSumToOneAcrossSetsAndIdleJointsAreZero) {
  EXPECT_THAT(Corners(Semantic::kJoints), ElementsAre(0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0));
  std::vector<SourceAttribute>& attributes = model_.geometries[0].attributes;
  attributes.insert(attributes.begin() + 2,
                    {Semantic::kJoints, 1, 4, Shared({1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})});
  attributes.push_back({Semantic::kWeights, 1, 4, Shared({3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0})});
  EXPECT_THAT(Corners(Semantic::kWeights), ElementsAre(0.25, 0, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0));
  EXPECT_EQ(Corners(Semantic::kWeights, 1)[0], 0.75);
}

TEST_F(Rig, AJointNamedTwiceGetsBothWeights) {
  model_.geometries[0].attributes[1].values = Shared(std::vector<float>(12, 1));
  EXPECT_THAT(Corners(Semantic::kWeights), ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
}

TEST_F(Rig, AVertexWithNoWeightFollowsTheFirstJoint) {
  model_.geometries[0].attributes[2].values = Shared(std::vector<float>(12));
  EXPECT_THAT(Corners(Semantic::kWeights), ElementsAre(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
  EXPECT_THAT(Cook().DiagnosticCodes(), ElementsAre("invalid-weights"));
}

TEST_F(Rig, AJointPastTheSkinIsRefused) {
  for (const float joint : {2.0F, -1.0F, 0.5F, 65536.0F}) {
    model_.geometries[0].attributes[1].values = Shared(std::vector<float>(12, joint));
    EXPECT_EQ(Outcome(CookModel(model_, {})), "joint-out-of-range") << joint;
  }
}

TEST_F(Rig, AJointsParentIsTheNearestJointAboveIt) {
  model_.nodes[kHip].children = {3};
  model_.nodes.push_back({.name = "Pivot", .children = {kKnee}});
  std::swap(model_.skins[0].joints[0], model_.skins[0].joints[1]);
  const Skeleton skeleton = Cook().SkeletonNamed("Legs.skeleton");
  EXPECT_EQ(skeleton.joints[0].parent, 1);
  EXPECT_EQ(skeleton.joints[1].parent, -1);
}

TEST_F(Rig, JointsOutsideTheSceneJoinItWithoutTheirMeshes) {
  model_.scenes = {{"", {kBody}}};
  model_.nodes[kKnee].mesh = 0;
  ExpectBent(Cook());
}

TEST_F(Rig, VerticesThatDeformDifferentlyAreNotWelded) {
  SourceGeometry& geometry = model_.geometries[0];
  geometry.topology = Topology::kPoints;
  geometry.attributes[0].values = Shared(std::vector<float>(9));
  geometry.targets.assign(40, {{Semantic::kPosition, 0, 3, Shared(std::vector<float>(9))}});
  geometry.targets.back()[0].values = Shared({0, 0, 0, 0, 0, 0, 1, 0, 0});
  model_.meshes[0].targets.resize(40);
  const auto count = [&](const std::vector<std::string>& skip) {
    return Cook({.skip = skip}).MeshNamed("Body.mesh").submeshes[0].vertex_count;
  };
  EXPECT_EQ(count({"morphs"}), 3);
  EXPECT_EQ(count({"skins"}), 2);
  EXPECT_EQ(count({"morphs", "skins"}), 1);
}

TEST_F(Rig, FlatNormalsFollowMorphTargets) {
  model_.geometries[0].targets[0][0].values = Shared({1, 0, 1, 0, 0, 0, 1, 0, 1});
  const Imported imported = Cook();
  EXPECT_THAT(imported.Displacements(imported.MeshNamed("Body.mesh"), 0, 0, Semantic::kNormal),
              ElementsAre(1, 0, -1, 1, 0, -1, 1, 0, -1));
}

TEST_F(Rig, BadChannelsAreLeftOutAndRepeatedTimesRise) {
  std::vector<SourceChannel>& channels = model_.animations[0].channels;
  const auto move = [&](std::vector<float> times, float x) {
    channels.push_back(
        {.node = kHip, .times = Shared(std::move(times)), .values = Shared({x, 0, 0, 0, 0, 0})});
  };
  move({1, 0}, 0);
  move({0, 1}, std::numeric_limits<float>::quiet_NaN());
  move({1, 1}, 0);
  move({0, 1}, 0);
  channels[1].node = kHip;
  const Imported imported = Cook();
  EXPECT_EQ(imported.DiagnosticCodes(), std::vector<std::string>(4, "invalid-channel"));
  ASSERT_EQ(imported.ClipNamed("Bend.clip").channels.size(), 2);
  EXPECT_THAT(imported.Times(imported.ClipNamed("Bend.clip"), 1),
              ElementsAre(1, std::nextafter(1.0F, 2.0F)));
}

TEST_F(Rig, EveryChangeOfAxesAndUnitsMovesThePoseAsAWhole) {
  model_.nodes[kHip].transform = {{1, 2, 3}, {0.1F, 0.5F, 0.5F, 0.7F}, {1, 2, 3}};
  model_.nodes[kKnee].camera = Camera{};
  model_.nodes[kKnee].children = {3};
  model_.nodes.push_back({.transform = {{3, 1, 2}, {0.5F, 0.1F, 0.7F, 0.5F}, {2, 1, -1}},
                          .mesh = 0,
                          .light = Light{}});
  const auto spline = [&](uint32_t node, AnimatedProperty property, uint32_t components) {
    std::vector<float> values(size_t{6} * components);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * 7 % 11 + 1) / 8;
    model_.animations[0].channels.push_back(
        {node, property, Interpolation::kCubicSpline, components, Shared({0, 3}), Shared(values)});
  };
  spline(kKnee, AnimatedProperty::kTranslation, 3);
  spline(kKnee, AnimatedProperty::kScale, 3);
  spline(3, AnimatedProperty::kRotation, 4);
  const Imported plain = Cook();

  model_.metres_per_unit = 0.25;
  std::array<size_t, 3> to = {0, 1, 2};
  do {
    for (unsigned flips = 0; flips < 8; ++flips) {
      model_.to_y_up = {};
      for (size_t axis = 0; axis < 3; ++axis)
        model_.to_y_up[3 * axis + to[axis]] = (flips >> axis & 1) != 0 ? -1 : 1;
      const Imported baked = Cook({.scale = 2});
      const auto back = [&](const Point& p) {
        Point q{};
        for (size_t axis = 0; axis < 3; ++axis)
          q[axis] = p[to[axis]] * model_.to_y_up[3 * axis + to[axis]];
        return q;
      };
      for (const char* clip : {"", "Bend.clip"}) {
        const Pose expected = PoseAt(plain, clip, 2.5);
        Pose pose = PoseAt(baked, clip, 2.5);
        for (Point& p : pose.corners) p = back({2 * p[0], 2 * p[1], 2 * p[2]});
        EXPECT_LT(Distance(pose.corners, expected.corners), 1e-4) << flips;
        ASSERT_EQ(pose.gazes.size(), 6);
        for (size_t i = 0; i < pose.gazes.size(); ++i) {
          const Point& p = pose.gazes[i];
          const Point& eye = pose.gazes[i - i % 3];
          EXPECT_LT(
              Distance({back({eye[0] + p[0], eye[1] + p[1], eye[2] + p[2]})}, {expected.gazes[i]}),
              1e-4)
              << flips << " " << i;
        }
      }
    }
  } while (std::next_permutation(to.begin(), to.end()));
}

TEST_F(Rig, TheUpAxisSettingReplacesTheRecordedOne) {
  model_.to_y_up = {0, 0, 1, 0, 1, 0, 1, 0, 0};
  EXPECT_THAT(Corners(Semantic::kPosition, 0, {.up_axis = UpAxis::kY}),
              ElementsAre(0, 0, 0, 1, 1, 0, 0, 2, 0));
  EXPECT_THAT(Corners(Semantic::kPosition, 0, {.up_axis = UpAxis::kZ}),
              ElementsAre(0, 0, 0, 1, 0, -1, 0, 0, -2));
  EXPECT_THAT(Corners(Semantic::kPosition, 0, {.up_axis = UpAxis::kX}),
              ElementsAre(0, 0, 0, -1, 1, 0, -2, 0, 0));
}

TEST_F(Rig, LengthsOfCamerasLightsAndVolumesAreScaled) {
  model_.nodes[kHip].camera = Camera{.fov_y = 1, .half_height = 2, .z_near = 3, .z_far = 4};
  model_.nodes[kHip].light = Light{.range = 5};
  model_.materials = {
      {"Glass",
       {.parameters = {{.name = "KHR_materials_volume.thicknessFactor", .numbers = {6}}}}}};
  const Imported imported = Cook({.scale = 10});
  const NodeDetails hip = imported.CompanionNamed().nodes[2];
  EXPECT_THAT((std::array{hip.camera->fov_y, hip.camera->half_height, hip.camera->z_near,
                          hip.camera->z_far, hip.light->range}),
              ElementsAre(1, 20, 30, 40, 50));
  EXPECT_THAT(imported.MaterialNamed("Glass.mat").parameters[0].numbers, ElementsAre(60));
}

TEST_F(Rig, NoSettingOrNameChangesAContentHash) {
  const Imported before = Cook();
  model_.skins[0].name = model_.animations[0].name = model_.nodes[kBody].name = "New";
  const Imported after = Cook({.scale = 3, .up_axis = UpAxis::kZ, .skip = {"morphs"}});
  EXPECT_EQ(after.Part("New.mesh").part.content, before.Part("Body.mesh").part.content);
  EXPECT_EQ(after.Part("New.skeleton").part.content, before.Part("Legs.skeleton").part.content);
  EXPECT_EQ(after.Part("New.clip").part.content, before.Part("Bend.clip").part.content);
}

TEST_F(Rig, EachKindCanBeSkipped) {
  model_.nodes[kHip] = {
      .name = "Hip", .children = {kKnee}, .camera = Camera{}, .light = Light{}, .extras = "1"};
  model_.images = {{.path = "a.png"}};
  model_.materials = {{.name = "Skin", .textures = {{}}}};
  model_.meshes[0].primitives[0].material = 0;
  std::vector<SourceAttribute>& attributes = model_.geometries[0].attributes;
  attributes.insert(attributes.begin() + 1, {Semantic::kColor, 0, 3, attributes[0].values});
  for (const std::string_view kind : kSkippable) {
    SCOPED_TRACE(kind);
    const Imported imported = Cook({.skip = {std::string(kind)}});
    const NodeDetails hip = imported.CompanionNamed().nodes[2];
    const Mesh mesh = imported.MeshNamed("Body.mesh");
    EXPECT_THAT(imported.DiagnosticCodes(), IsEmpty());
    EXPECT_EQ(imported.Names(".clip").empty(), kind == "animations");
    EXPECT_EQ(!hip.camera, kind == "cameras");
    EXPECT_EQ(imported.Corners(mesh, 0, Semantic::kColor).empty(), kind == "colors");
    EXPECT_EQ(hip.extras.empty(), kind == "extras");
    EXPECT_EQ(!hip.light, kind == "lights");
    EXPECT_THAT(imported.Names(".mat"),
                ElementsAre(kind == "materials" ? "Default.mat" : "Skin.mat"));
    EXPECT_EQ(mesh.targets.empty(), kind == "morphs");
    EXPECT_EQ(imported.Names(".skeleton").empty(), kind == "skins");
    EXPECT_EQ(imported.Corners(mesh, 0, Semantic::kJoints).empty(), kind == "skins");
    EXPECT_EQ(imported.result().images.empty(), kind == "textures" || kind == "materials");
  }
  EXPECT_EQ(Outcome(CookModel(model_, {.skip = {"bones"}})), "invalid-setting");
}

TEST_F(Rig, ASkippedNodeTakesItsSubtreeAndWhatOnlyThatUsed) {
  const Imported nothing = Cook({.skip_nodes = {"B*", "H?p"}});
  EXPECT_THAT(nothing.Names(""), ElementsAre(""));
  EXPECT_EQ(nothing.ModelNamed().nodes.size(), 1);
  model_.nodes.push_back({.name = "Twin", .mesh = 0});
  EXPECT_EQ(Cook({.skip_nodes = {"Body"}}).Names(".mesh").size(), 1);
}

TEST_F(Rig, SkippedJointsStayWhileASkinNeedsThem) {
  const Imported imported = Cook({.skip_nodes = {"Hip"}});
  ExpectBent(imported);
  EXPECT_THAT(imported.DiagnosticCodes(), ElementsAre("skipped-joint"));
}

TEST_F(Rig, DegenerateTrianglesGoOnlyIfAskedAndIfNothingCanOpenThem) {
  model_.geometries[0].attributes[0].values = Shared({0, 0, 0, 0, 1, 0, 0, 2, 0});
  model_.geometries[0].indices = {0, 1, 2, 0, 1, 1};
  EXPECT_EQ(RigidPose(Cook()).triangles, 2);
  EXPECT_EQ(RigidPose(Cook({.drop_degenerate = true})).triangles, 1);
  EXPECT_THAT(Cook({.drop_degenerate = true, .skip = {"skins", "morphs"}}).Names(".mesh"),
              IsEmpty());
}

// Two triangles that face +Z and share an edge, across which UV set 1 is mirrored.
class Tangents : public Rig {
 protected:
  Tangents() {
    model_ = {.geometries =
                  {{.attributes = {{Semantic::kPosition, 0, 3,
                                    Shared({0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0})},
                                   {Semantic::kTexCoord, 0, 2, Shared({0, 0, 0, 1, 1, 0, 0, -1})},
                                   {Semantic::kTexCoord, 1, 2, Shared({0, 1, 1, 1, 0, 0, 1, 1})}},
                    .indices = {0, 1, 2, 0, 2, 3}}},
              .meshes = {{"", {{0, 0}}}},
              .images = {{.path = "a.png"}},
              .materials = {{.textures = {{.usage = TextureUsage::kNormal}}}},
              .nodes = {{.name = "Body", .mesh = 0}}};
  }
  uint32_t VertexCount() { return Cook().MeshNamed("Body.mesh").submeshes[0].vertex_count; }
  static std::vector<float> Repeated(std::initializer_list<std::vector<float>> faces) {
    std::vector<float> all;
    for (const std::vector<float>& tangent : faces) {
      for (int corner = 0; corner < 3; ++corner)
        all.insert(all.end(), tangent.begin(), tangent.end());
    }
    return all;
  }
};

TEST_F(Tangents, FollowUOfTheNormalMapsSetAndSplitAtAMirror) {
  EXPECT_THAT(Corners(Semantic::kTangent), Near(Repeated({{0, 1, 0, 1}, {0, 1, 0, 1}})));
  EXPECT_EQ(VertexCount(), 4);
  model_.materials[0].textures[0].binding.uv_set = 1;
  EXPECT_THAT(Corners(Semantic::kTangent), Near(Repeated({{1, 0, 0, 1}, {-1, 0, 0, -1}})));
  EXPECT_EQ(VertexCount(), 6);
}

TEST_F(Tangents, AreAveragedByAngle) {
  // At the origin, U runs along X through 90 degrees, and along the diagonal through 45.
  model_.geometries[0].attributes = {
      {Semantic::kPosition, 0, 3, Shared({0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 1, 0})},
      {Semantic::kTexCoord, 0, 2, Shared({0, 0, 1, 0, 0, -1, -1, -2})}};
  const std::vector<float> tangents = Corners(Semantic::kTangent);
  EXPECT_NEAR(tangents[1] / tangents[0], kHalfRoot / (2 + kHalfRoot), 1e-6);
}

TEST_F(Tangents, AreMadeOnlyWhereNeededAndPossible) {
  model_.materials[0].textures[0].binding.uv_set = 2;
  EXPECT_THAT(Cook().DiagnosticCodes(), ElementsAre("missing-uv-set"));
  model_.materials[0].textures[0].usage = TextureUsage::kColor;
  EXPECT_THAT(Corners(Semantic::kTangent), IsEmpty());
  model_.materials[0].values.parameters = {{"KHR_materials_anisotropy", ParameterType::kBool, {1}}};
  EXPECT_EQ(Corners(Semantic::kTangent).size(), 24);
}

TEST_F(Tangents, HaveUnitLengthWhereTheUvsHaveNoArea) {
  model_.geometries[0].attributes[1].values = Shared(std::vector<float>(8));
  EXPECT_THAT(Corners(Semantic::kTangent), Near(Repeated({{1, 0, 0, 1}, {1, 0, 0, 1}})));
}

TEST_F(Tangents, AReflectionKeepsFacesOutwardsAndTheBitangent) {
  model_.to_y_up[8] = -1;
  model_.geometries[0].indices.resize(3);
  EXPECT_THAT(Corners(Semantic::kPosition), ElementsAre(0, 0, 0, 0, 1, 0, 1, 0, 0));
  EXPECT_THAT(Corners(Semantic::kNormal), Near(Repeated({{0, 0, -1}})));
  EXPECT_THAT(Corners(Semantic::kTangent), Near(Repeated({{0, 1, 0, -1}})));
}

}  // namespace
}  // namespace content
