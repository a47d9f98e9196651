// Quantised attributes, levels and meshlets.

#include <cmath>
#include <functional>
#include <set>

#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/mesh/surface_distance.h"
#include "cooker/importers/testing/imported.h"
#include "cooker/importers/testing/mesh_audit.h"
#include "format/mesh_payloads.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::IsEmpty;

using Field = std::function<std::vector<float>(float u, float v)>;

constexpr uint32_t kSide = 25;
const ModelSettings kAll{.lods = 4, .meshlets = true, .quantise = true};

// The field's values over a grid on the unit square.
SourceAttribute Sampled(Semantic semantic, const Field& field, uint8_t set = 0) {
  std::vector<float> values;
  for (uint32_t v = 0; v < kSide; ++v) {
    for (uint32_t u = 0; u < kSide; ++u) {
      for (const float value :
           field(static_cast<float>(u) / (kSide - 1), static_cast<float>(v) / (kSide - 1)))
        values.push_back(value);
    }
  }
  return {semantic, set, static_cast<uint8_t>(field(0, 0).size()),
          std::make_shared<std::vector<float>>(values)};
}

Field Constant(const std::vector<float>& value) {
  return [value](float, float) { return value; };
}
std::vector<float> Flat(float u, float v) { return {u, v, 0}; }
std::vector<float> Hills(float u, float v) {
  return {u, v, 0.1F * std::sin(7 * u) * std::cos(5 * v)};
}

SourceGeometry Sheet(const Field& positions) {
  SourceGeometry sheet{.attributes = {Sampled(Semantic::kPosition, positions),
                                      Sampled(Semantic::kNormal, Constant({0.6F, 0, 0.8F}))}};
  for (uint32_t i = 0; i + kSide < kSide * kSide; ++i) {
    if (i % kSide + 1 < kSide)
      sheet.indices.insert(sheet.indices.end(),
                           {i, i + 1, i + kSide, i + kSide, i + 1, i + kSide + 1});
  }
  return sheet;
}

class Packing : public ::testing::Test {
 protected:
  // Also checks all that the mesh states.
  void Cook(const ModelSettings& settings = kAll) {
    imported_.emplace(CookModel(model_, settings));
    audit_ = {};
    audit_.Add(Imported(CookModel(model_, {})), *imported_);
    EXPECT_THAT(audit_.faults, IsEmpty());
    mesh_ = imported_->MeshNamed("Land.mesh");
  }
  void Add(Semantic semantic, const Field& field, uint8_t set = 0) {
    model_.geometries[0].attributes.push_back(Sampled(semantic, field, set));
  }
  std::vector<std::string_view> Types() const {
    std::vector<std::string_view> types;
    types.reserve(mesh_.submeshes[0].vertices.attributes.size());
    for (const VertexAttribute& attribute : mesh_.submeshes[0].vertices.attributes)
      types.push_back(ComponentTypeName(attribute.type));
    return types;
  }
  // The positions that a level uses, of those that are at `x`.
  std::set<std::array<float, 3>> UsedAt(float x, size_t part, size_t level) const {
    const Submesh& submesh = mesh_.submeshes[part];
    const std::vector<Bytes> payloads = imported_->PayloadsOf(mesh_);
    const std::vector<float> all =
        ReadAttribute(submesh, submesh.vertices, Semantic::kPosition, 0, payloads).value();
    const std::vector<uint32_t> indices = ReadIndices(submesh, level, payloads).value();
    std::set<std::array<float, 3>> used;
    for (const size_t i : indices) {
      if (std::abs(all[3 * i] - x) < 1e-3)
        used.insert({all[3 * i], all[3 * i + 1], all[3 * i + 2]});
    }
    return used;
  }

  SourceModel model_{.geometries = {Sheet(Hills)}, .meshes = {{"Land", {{0}}}}};
  std::optional<Imported> imported_;
  MeshAudit audit_;
  Mesh mesh_;
};

TEST_F(Packing, NothingIsAddedOrLostUnlessASettingAsks) {
  Cook({});
  EXPECT_THAT(Types(), Each("f32"));
  EXPECT_EQ(mesh_.references.rows.size(), 2);
}

TEST_F(Packing, EachAttributeGetsANarrowTypeAndASmallError) {
  Add(Semantic::kTangent, Constant({0.8F, 0, -0.6F, -1}));
  Add(Semantic::kTexCoord, [](float u, float v) { return std::vector{3 * u - 7, v}; });
  Add(Semantic::kColor, Flat);
  Cook({.quantise = true});
  EXPECT_THAT(Types(), ElementsAre("unorm16", "snorm8", "snorm8", "unorm16", "unorm8"));
  const VertexBuffer& vertices = mesh_.submeshes[0].vertices;
  EXPECT_EQ(vertices.stride, 24);
  EXPECT_LT(vertices.Find(Semantic::kPosition)->quantisation->error, 1.4e-5);
  EXPECT_LT(vertices.Find(Semantic::kNormal)->quantisation->error, 7e-3);
  EXPECT_LT(vertices.Find(Semantic::kTexCoord)->quantisation->error, 2.5e-5);
  EXPECT_EQ(imported_->Corners(mesh_, 0, Semantic::kTangent)[3], -1);
  EXPECT_EQ(imported_->PayloadsOf(mesh_)[vertices.row].view()[23], '\xFF');
}

TEST_F(Packing, WhatANarrowTypeWouldSpoilStaysAsFloats) {
  model_.geometries[0] = Sheet([](float u, float v) {
    return std::vector{(2 * u - 1) * 3e38F, v * 3e38F, 0.0F};
  });
  Add(Semantic::kTexCoord, [](float u, float v) { return std::vector{1000 * u, v}; });
  Add(Semantic::kColor, Constant({4, 0, 0}));
  Cook();
  EXPECT_THAT(Types(), ElementsAre("f32", "snorm8", "f32", "f32"));
}

TEST_F(Packing, AMeshThatIsOnePointIsPacked) {
  model_.geometries[0] = Sheet(Constant({1, 2, 3}));
  Cook();
  EXPECT_THAT(mesh_.bounds.max, ElementsAre(1, 2, 3));
  EXPECT_GT(audit_.meshlets, 0);
}

TEST_F(Packing, PointsAreQuantisedButHaveNoLevelsOrMeshlets) {
  model_.geometries[0].topology = Topology::kPoints;
  Cook();
  EXPECT_EQ(Types()[0], "unorm16");
  EXPECT_EQ(mesh_.references.rows.size(), 2);
}

TEST_F(Packing, EachLevelHalvesTheTrianglesAndStatesATightError) {
  Cook();
  const Submesh& submesh = mesh_.submeshes[0];
  ASSERT_EQ(submesh.lods.size(), 4);
  for (size_t i = 0; i < 4; ++i)
    EXPECT_LE(submesh.lods[i].index_count, submesh.index_count >> (i + 1));
  ASSERT_EQ(audit_.level_ratios.size(), 4);
  EXPECT_THAT(audit_.level_ratios, Each(Gt(0.75)));
}

TEST_F(Packing, LevelsStopWhenTheyGetNoSimpler) {
  model_.geometries[0] = Sheet(Flat);
  Cook({.lods = 255});
  EXPECT_EQ(mesh_.submeshes[0].lods.back().index_count, 6);
  EXPECT_LT(mesh_.submeshes[0].lods.back().error, 2e-4);
}

TEST_F(Packing, SubmeshesMeetAtEveryLevel) {
  // The second is a closed cushion, so its rim is no border.
  const auto side = [](float bulge) {
    return Sheet([bulge](float u, float v) {
      std::vector<float> point = Hills(1 + 2 * u, v);
      point[2] += bulge * u * (1 - u) * v * (1 - v);
      return point;
    });
  };
  SourceGeometry& both = model_.geometries.emplace_back(side(1));
  SourceGeometry below = side(-1);
  below.attributes[1] = Sampled(Semantic::kNormal, Constant({0, 0, -1}));
  for (size_t i = 0; i < 2; ++i) {
    std::vector<float> values = *both.attributes[i].values;
    values.insert(values.end(), below.attributes[i].values->begin(),
                  below.attributes[i].values->end());
    both.attributes[i].values = std::make_shared<std::vector<float>>(values);
  }
  for (size_t i = both.indices.size(); i > 0; --i)
    both.indices.push_back(both.indices[i - 1] + kSide * kSide);
  model_.meshes[0].primitives.push_back({1});
  Cook();
  const auto seam = UsedAt(1, 0, 0);
  ASSERT_EQ(seam.size(), kSide);
  for (size_t part = 0; part < 2; ++part) {
    ASSERT_GE(mesh_.submeshes[part].lods.size(), 2);
    for (size_t level = 0; level <= mesh_.submeshes[part].lods.size(); ++level)
      EXPECT_EQ(UsedAt(1, part, level), seam) << part << " " << level;
  }
}

TEST_F(Packing, MeshletsOfARigidMeshCull) {
  Cook();
  EXPECT_TRUE(mesh_.submeshes[0].meshlets->cullable);
  EXPECT_GT(audit_.culled_views, audit_.views / 20);
}

TEST_F(Packing, ASkinKeepsItsJointsItsSumAndTheRingsWhereItBends) {
  model_.geometries[0] = Sheet(Flat);
  Add(Semantic::kJoints, Constant({0, 1, 2, 3}));
  Add(Semantic::kJoints, Constant({300, 0, 0, 0}), 1);
  Add(Semantic::kWeights, [](float u, float) { return std::vector{u, 1.01F - u, 0.07F, 0.013F}; });
  Add(
      Semantic::kWeights,
      [](float, float v) {
        return std::vector<float>{0.1F * v, 0, 0, 0};
      },
      1);
  Cook();
  EXPECT_THAT(Types(), ElementsAre("unorm16", "snorm8", "u8", "u16", "unorm16", "unorm16"));
  ASSERT_EQ(mesh_.submeshes[0].lods.size(), 4);
  EXPECT_EQ(UsedAt(0.5, 0, 4).size(), kSide);
  EXPECT_FALSE(mesh_.submeshes[0].meshlets->cullable);
  EXPECT_EQ(audit_.culled_views, 0);
}

TEST_F(Packing, AMorphTargetKeepsItsShapeInLevelsAndIsNeverCulled) {
  model_.geometries[0] = Sheet(Flat);
  const Field bump = [](float u, float v) {
    return std::vector<float>{0, 0, std::max(0.0F, 0.3F - std::hypot(u - 0.5F, v - 0.5F))};
  };
  model_.geometries[0].targets = {
      {Sampled(Semantic::kPosition, bump), Sampled(Semantic::kNormal, bump)}, {}};
  model_.meshes[0].targets = {{"Bump"}, {"Idle"}};
  Cook();
  const Submesh& submesh = mesh_.submeshes[0];
  EXPECT_EQ(submesh.targets[0].stride, 12);
  EXPECT_LT(submesh.targets[0].attributes[0].quantisation->error, 5e-6);
  EXPECT_THAT(imported_->Displacements(mesh_, 0, 1), Each(0));
  ASSERT_GE(submesh.lods.size(), 3);
  EXPECT_GT(submesh.lods[2].error, 1e-3);
  EXPECT_LT(submesh.lods[2].error, 0.03);
  EXPECT_FALSE(submesh.meshlets->cullable);
}

TEST(SurfaceDistance, FindsAGapThatNoVertexShows) {
  // Two ways to split one bent quad, whose diagonals pass each other.
  const std::vector<Vector> quad = {{-1, 0, 0}, {0, -1, 0.1}, {1, 0, 0}, {0, 1, 0.1}};
  const double bound =
      BoundDistance(TriangleTree(quad, std::vector<uint32_t>{0, 1, 2, 0, 2, 3}),
                    TriangleTree(quad, std::vector<uint32_t>{0, 1, 3, 1, 2, 3}), 0);
  const double truth = 0.1 / std::sqrt(1.01);
  EXPECT_GE(bound, truth * (1 - 1e-12));
  EXPECT_LE(bound, truth * 1.1);
}

}  // namespace
}  // namespace content
