#include "cooker/importers/mesh/model_products.h"

#include <limits>
#include <numeric>

#include "base/text.h"
#include "cooker/importers/mesh/hierarchy.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;

SourceAttribute Attribute(Semantic semantic, std::vector<float> values) {
  return {semantic, 0, 3, std::make_shared<std::vector<float>>(std::move(values))};
}

// Three corners to a triangle, with no vertex shared.
SourceGeometry Soup(std::vector<float> positions) {
  SourceGeometry geometry{.indices = std::vector<uint32_t>(positions.size() / 3)};
  std::iota(geometry.indices.begin(), geometry.indices.end(), 0);
  geometry.attributes = {Attribute(Semantic::kPosition, std::move(positions))};
  return geometry;
}

class ModelProducts : public ::testing::Test {
 protected:
  Imported Cook(double scale = 1) { return Imported(CookModel(model_, {scale})); }
  Submesh OnlySubmesh() { return Cook().MeshNamed("Crate.mesh").submeshes[0]; }
  std::vector<float> Normals() {
    const Imported imported = Cook();
    return imported.Corners(imported.MeshNamed("Crate.mesh"), 0, Semantic::kNormal);
  }

  SourceModel model_{.geometries = {Soup({0, 0, 0, 1, 0, 0, 0, 2, 0})},
                     .meshes = {{"Cube.001", {{0}}}},
                     .nodes = {{.name = "Crate", .mesh = 0}}};
};

TEST_F(ModelProducts, EqualVerticesAreWeldedAndDegenerateTrianglesKept) {
  model_.geometries[0] =
      Soup({0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0F, 1, 0, 1, 0, 0, 1, 1, 0, 5, 5, 5, 5, 5, 5, 5, 5, 5});
  EXPECT_EQ(OnlySubmesh().vertex_count, 5);
  EXPECT_EQ(OnlySubmesh().index_count, 9);
}

TEST_F(ModelProducts, MissingNormalsAreFlat) {
  EXPECT_THAT(Normals(), ElementsAre(0, 0, 1, 0, 0, 1, 0, 0, 1));
  model_.geometries[0] = Soup({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1});
  model_.geometries[0].indices = {0, 1, 2, 0, 2, 3};
  EXPECT_EQ(OnlySubmesh().vertex_count, 6);
}

TEST_F(ModelProducts, BadNormalsAreRepaired) {
  model_.geometries[0].attributes.push_back(Attribute(
      Semantic::kNormal, {0, 3, 0, 0, 0, 0, std::numeric_limits<float>::infinity(), 0, 0}));
  EXPECT_THAT(Normals(), ElementsAre(0, 1, 0, 0, 0, 1, 0, 0, 1));
  EXPECT_THAT(Cook().DiagnosticCodes(), ElementsAre("invalid-attribute"));
}

TEST_F(ModelProducts, UnusedVerticesAreOutsideTheBounds) {
  model_.geometries[0] = Soup({9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 2, 0});
  model_.geometries[0].indices = {1, 2, 3};
  EXPECT_THAT(Cook().MeshNamed("Crate.mesh").bounds.max, ElementsAre(1, 2, 0));
}

TEST_F(ModelProducts, IndicesHaveSixteenBitsWhereTheyFit) {
  for (const size_t count : {65535, 65536}) {
    std::vector<float> positions(count * 3);
    std::iota(positions.begin(), positions.end(), 0);
    model_.geometries[0] = Soup(positions);
    model_.geometries[0].topology = Topology::kPoints;
    EXPECT_EQ(OnlySubmesh().index_size, count == 65535 ? 2 : 4);
  }
}

TEST_F(ModelProducts, ScaleChangesPositionsAndTranslationsButNoIdentity) {
  model_.nodes[0].transform.translation = {1, 2, 3};
  const Imported scaled = Cook(10);
  EXPECT_THAT(scaled.MeshNamed("Crate.mesh").bounds.max, ElementsAre(10, 20, 0));
  EXPECT_EQ(scaled.ModelNamed().nodes[0].transform, (Transform{.translation = {10, 20, 30}}));
  EXPECT_EQ(scaled.Part("Crate.mesh").part.content, Cook().Part("Crate.mesh").part.content);
  EXPECT_EQ(scaled.result().nodes[0].content, Cook().result().nodes[0].content);
  EXPECT_EQ(Outcome(CookModel(model_, {0})), "invalid-setting");
  EXPECT_EQ(Outcome(CookModel(model_, {1e300})), "invalid-position");
}

TEST_F(ModelProducts, RenamingAndReorderingKeepContentHashes) {
  model_.nodes.push_back({.name = "Group", .children = {0, 2}});
  model_.nodes.push_back({.name = "Empty"});
  const Imported before = Cook();
  model_.nodes[0].name = "Box";
  model_.nodes[1] = {.name = "Things", .children = {2, 0}};
  const Imported after = Cook();
  EXPECT_EQ(after.Part("Box.mesh").part.content, before.Part("Crate.mesh").part.content);
  EXPECT_EQ(after.result().nodes[0].content, before.result().nodes[0].content);
}

TEST_F(ModelProducts, ASharedMeshKeepsItsOwnNameAndOneReference) {
  model_.nodes.push_back({.name = "Other", .mesh = 0});
  EXPECT_THAT(Cook().Names(".mesh"), ElementsAre("Cube.001.mesh"));
  EXPECT_EQ(Cook().ModelNamed().mesh_references.size(), 1);
}

TEST_F(ModelProducts, EachOfSeveralPrimitivesIsAMeshThatSharesPayloads) {
  model_.geometries.push_back(Soup({0, 0, 0, 7, 0, 0, 0, 7, 0}));
  model_.materials = {{"Wood"}};
  model_.meshes[0].primitives.push_back({1, 0});
  const Imported imported = Cook();
  EXPECT_THAT(imported.Names(".mesh"), ElementsAre("Crate.mesh", "Crate.0.mesh", "Crate.1.mesh"));
  EXPECT_EQ(imported.Corners(imported.MeshNamed("Crate.1.mesh"), 0),
            imported.Corners(imported.MeshNamed("Crate.mesh"), 1));
  EXPECT_EQ(imported.result().payloads.size(), 3);  // The two index buffers are equal.
  EXPECT_EQ(imported.NameOf(imported.ModelNamed().material_slots[1]), "Wood.mat");
}

TEST_F(ModelProducts, ABaseColourImageGetsTheHighestAlphaThresholdOfItsMaterials) {
  model_.images = {{.path = "leaf.png"}, {.path = "glow.png"}};
  const auto add = [&](AlphaMode mode, float cutoff, float alpha) {
    model_.materials.push_back(
        {.values = {.alpha_mode = mode,
                    .alpha_cutoff = cutoff,
                    .shader = "s",
                    .parameters = {{"baseColorFactor", ParameterType::kFloat, {1, 1, 1, alpha}}}},
         .textures = {{{"baseColorTexture"}, 0}, {{"emissiveTexture"}, 1}}});
    return Cook().result().images.at(0).alpha_threshold;
  };
  EXPECT_EQ(add(AlphaMode::kOpaque, 0.9F, 1), 0);
  EXPECT_EQ(add(AlphaMode::kBlend, 0.9F, 1), kBlendedAlpha);
  EXPECT_EQ(add(AlphaMode::kMask, 0.5F, 0), kBlendedAlpha);
  EXPECT_EQ(add(AlphaMode::kMask, 0.25F, 0.5F), 128);
  EXPECT_EQ(add(AlphaMode::kMask, 0.3F, 1), 128);
  EXPECT_EQ(Cook().result().images.at(1).alpha_threshold, 0);
}

TEST_F(ModelProducts, SeveralRootsGetAnIdentityRootAndParentsComeFirst) {
  model_.nodes.push_back({.name = "Room", .children = {0}});
  model_.nodes.push_back({.name = "Sun"});
  const Imported imported = Cook();
  std::vector<int> parents;
  for (const ModelNode& node : imported.ModelNamed().nodes) parents.push_back(node.parent);
  EXPECT_THAT(parents, ElementsAre(-1, 0, 1, 0));
  EXPECT_TRUE(imported.CompanionNamed().nodes[0].guid.empty());
  EXPECT_THAT(imported.NodePaths(), ElementsAre("Room", "Room/Crate", "Sun"));
}

TEST_F(ModelProducts, AModelWithNothingHasOnlyARoot) {
  model_ = {};
  EXPECT_EQ(Cook().ModelNamed().nodes.size(), 1);
}

TEST_F(ModelProducts, ANodeInTwoScenesHasOneIdentity) {
  model_.scenes = {{"", {0}}, {"", {0}}};
  EXPECT_THAT(Cook().NodePaths(), ElementsAre("Crate"));
  EXPECT_EQ(Cook().CompanionNamed("Scene1.model").nodes[0].guid.value, 1);
}

TEST_F(ModelProducts, RepeatedNodeNamesAreNumberedAndPositional) {
  model_.nodes = {{"A"}, {"A#2"}, {"A"}, {"x/\xFF"}, {""}};
  const Imported imported = Cook();
  EXPECT_THAT(imported.NodePaths(), ElementsAre("A", "A#2", "A#3", "x__", "Node"));
  EXPECT_TRUE(imported.result().nodes[0].positional);
  EXPECT_FALSE(imported.result().nodes[1].positional);
}

TEST_F(ModelProducts, AVeryDeepHierarchyHasShortUniquePaths) {
  constexpr uint32_t kDepth = 200'000;
  model_.nodes.assign(kDepth, {.name = "Bone"});
  for (uint32_t i = 0; i + 1 < kDepth; ++i) model_.nodes[i].children = {i + 1};
  const std::vector<std::string> paths = Cook().NodePaths();
  ASSERT_EQ(paths.size(), kDepth);
  for (const std::string& path : paths) ASSERT_LE(path.size(), kMaxNodePathSize);
}

TEST_F(ModelProducts, NodesThatFormNoTreeAreRefused) {
  model_.nodes = {{.children = {1}}, {.children = {2}}, {.children = {1}}};
  EXPECT_EQ(Outcome(CookModel(model_, {})), "node-cycle");
  model_.nodes = {{.children = {2}}, {.children = {2}}, {}};
  EXPECT_EQ(Outcome(CookModel(model_, {})), "invalid-hierarchy");
}

TEST_F(ModelProducts, ScenesThatRepeatALargeTreeCountTowardsTheLimit) {
  model_.nodes.resize(2000);
  for (uint32_t i = 1; i < model_.nodes.size(); ++i) model_.nodes[0].children.push_back(i);
  model_.scenes.assign(501, {"", {0}});
  EXPECT_EQ(Outcome(CookModel(model_, {})), "limit-exceeded");
}

}  // namespace

}  // namespace content
