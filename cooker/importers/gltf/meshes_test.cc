#include <limits>

#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/testing/gltf_sample.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::UnorderedElementsAre;

class GltfMeshes : public ::testing::Test {
 protected:
  absl::StatusOr<ImportResult> Import(std::string_view primitive) {
    return ImportGltf({.source = sample_.SetPrimitive(primitive).ToGlb()});
  }
  std::vector<float> Corners(std::string_view primitive, Semantic semantic = Semantic::kPosition,
                             uint8_t set = 0) {
    const Imported imported(Import(primitive));
    return imported.Corners(imported.MeshNamed("Tri.mesh"), 0, semantic, set);
  }
  // Draws four vertices whose X is their index, and gives each point, line or triangle as digits.
  std::vector<std::string> Draw(int mode, size_t corners) {
    sample_ = GltfSample().Add<float>("VEC3", {0, 0, 0, 1, 1, 0, 2, 0, 0, 3, 1, 0});
    const std::vector<float> positions =
        Corners(Cat(R"("attributes":{"POSITION":1},"mode":)", mode));
    std::vector<std::string> shapes(positions.size() / 3 / corners);
    for (size_t i = 0; i < positions.size() / 3; ++i) shapes[i / corners] += Cat(positions[3 * i]);
    return shapes;
  }

  GltfSample sample_;
};

TEST_F(GltfMeshes, StripsFansAndLoopsBecomeListsWithTheirWinding) {
  EXPECT_THAT(Draw(0, 1), ElementsAre("0", "1", "2", "3"));
  EXPECT_THAT(Draw(1, 2), ElementsAre("01", "23"));
  EXPECT_THAT(Draw(2, 2), ElementsAre("01", "12", "23", "30"));
  EXPECT_THAT(Draw(3, 2), ElementsAre("01", "12", "23"));
  EXPECT_THAT(Draw(5, 3), UnorderedElementsAre("012", "132"));
  EXPECT_THAT(Draw(6, 3), UnorderedElementsAre("120", "230"));
}

TEST_F(GltfMeshes, IndicesOfEverySizeAreRead) {
  sample_.Add<uint8_t>("SCALAR", {2, 1, 0})
      .Add<uint16_t>("SCALAR", {2, 1, 0})
      .Add<uint32_t>("SCALAR", {2, 1, 0});
  for (const int accessor : {1, 2, 3}) {
    EXPECT_THAT(Corners(Cat(R"("attributes":{"POSITION":0},"indices":)", accessor)),
                ElementsAre(0, 1, 0, 1, 0, 0, 0, 0, 0));
  }
}

TEST_F(GltfMeshes, InterleavedAccessorsTakeTheirStrideAndOffset) {
  sample_.AddView(AsBytes(std::vector<float>{9, 1, 2, 3, 9, 4, 5, 6}), R"("byteStride":16)")
      .AddAccessor(R"("bufferView":1,"byteOffset":4,"type":"VEC3","componentType":5126,"count":2)");
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":1},"mode":0)"), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(GltfMeshes, IntegersAreScaledOnlyIfNormalised) {
  sample_.Add<int8_t>("VEC3", {-128, 127, 0}, true)
      .Add<int16_t>("VEC3", {-300, 2, 0})
      .Add<uint16_t>("VEC3", {65535, 0, 13107}, true);
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":1},"mode":0)"), ElementsAre(-1, 1, 0));
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":2},"mode":0)"), ElementsAre(-300, 2, 0));
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":3},"mode":0)"), ElementsAre(1, 0, 0.2F));
}

TEST_F(GltfMeshes, SparseValuesReplaceTheBaseOrZeros) {
  const std::string sparse =
      R"("type":"VEC3","componentType":5126,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})";
  sample_.AddView("\x02")
      .AddView(AsBytes(std::vector<float>{7, 8, 9}))
      .AddAccessor(sparse + R"(,"count":3,"bufferView":0)")
      .AddAccessor(sparse + R"(,"count":3)")
      .AddAccessor(sparse + R"(,"count":2)");
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":1},"mode":0)"),
              ElementsAre(0, 0, 0, 1, 0, 0, 7, 8, 9));
  EXPECT_THAT(Corners(R"("attributes":{"POSITION":2},"mode":0)"),
              ElementsAre(0, 0, 0, 0, 0, 0, 7, 8, 9));
  EXPECT_EQ(Outcome(Import(R"("attributes":{"POSITION":3},"mode":0)")), "invalid-gltf");
}

TEST_F(GltfMeshes, EveryUvAndColourSetIsKept) {
  sample_.Add<float>("VEC3", {1, 2, 3})
      .Add<float>("VEC2", {4, 5})
      .Add<float>("VEC2", {6, 7})
      .Add<uint8_t>("VEC4", {255, 0, 0, 51}, true);
  const char* primitive =
      R"("attributes":{"TEXCOORD_1":3,"COLOR_1":4,"COLOR_0":1,"TEXCOORD_0":2,"POSITION":1},"mode":0)";
  EXPECT_THAT(Corners(primitive, Semantic::kTexCoord, 0), ElementsAre(4, 5));
  EXPECT_THAT(Corners(primitive, Semantic::kTexCoord, 1), ElementsAre(6, 7));
  EXPECT_THAT(Corners(primitive, Semantic::kColor, 0), ElementsAre(1, 2, 3));
  EXPECT_THAT(Corners(primitive, Semantic::kColor, 1), ElementsAre(1, 0, 0, 0.2F));
}

TEST_F(GltfMeshes, BadGeometryHasACodeForEachCause) {
  sample_.Add<uint8_t>("SCALAR", {0, 1, 3})
      .Add<float>("VEC3", {0, std::numeric_limits<float>::quiet_NaN(), 0});
  EXPECT_EQ(Outcome(Import(R"("attributes":{"POSITION":0},"indices":1)")), "index-out-of-range");
  EXPECT_EQ(Outcome(Import(R"("attributes":{"POSITION":2},"mode":0)")), "invalid-position");
  EXPECT_EQ(Outcome(Import(R"("attributes":{"POSITION":0,"NORMAL":2})")), "invalid-gltf");
  EXPECT_EQ(Outcome(Import(R"("attributes":{"POSITION":1})")), "invalid-gltf");
  EXPECT_EQ(Outcome(Import(R"("attributes":{"NORMAL":0})")), "no-positions");
}

TEST_F(GltfMeshes, WhatCannotBeDrawnIsLeftOutWithAWarning) {
  const Imported partial(Import(R"("attributes":{"POSITION":0},"mode":1)"));
  EXPECT_THAT(partial.DiagnosticCodes(), ElementsAre("incomplete-primitive"));
  const Imported second(Import(R"("attributes":{}},{"attributes":{"POSITION":0})"));
  EXPECT_THAT(second.DiagnosticCodes(), ElementsAre("empty-primitive"));
  EXPECT_THAT(second.Names(".mesh"), ElementsAre("Tri.mesh"));
}

}  // namespace

}  // namespace content
