#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/importers/assimp/assimp_importer.h"
#include "cooker/importers/testing/imported.h"

namespace content {
namespace {

using testing::ElementsAre;

absl::StatusOr<ImportResult> ImportObj(std::string_view text, const ModelSettings& settings = {}) {
  return ImportWithAssimp({text, [](const std::string& /*path*/) { return std::nullopt; }, ".obj"},
                          settings);
}

TEST(AssimpImporterTest, AnObjectBecomesAMeshAtTheScaleThatIsSet) {
  const Imported imported(ImportObj("o Lid\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", {.scale = 2}));
  ASSERT_THAT(imported.Names(".mesh"), ElementsAre("Lid.mesh"));
  EXPECT_THAT(imported.Corners(imported.MeshNamed("Lid.mesh"), 0),
              ElementsAre(0, 0, 0, 2, 0, 0, 0, 2, 0));
}

TEST(AssimpImporterTest, AFaceThatNamesNoVertexIsAnErrorInTheContent) {
  EXPECT_TRUE(IsContentError(ImportObj("o Lid\nv 0 0 0\nv 1 0 0\nf 1 2 9\n").status()));
}

}  // namespace
}  // namespace content
