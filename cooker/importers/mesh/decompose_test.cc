#include "cooker/importers/mesh/decompose.h"

#include "gmock/gmock.h"

namespace content {
namespace {

std::array<float, 16> Compose(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  const auto [a, b, c] = transform.scale;
  const auto [tx, ty, tz] = transform.translation;
  return {a * (1 - 2 * (y * y + z * z)),
          a * 2 * (x * y + z * w),
          a * 2 * (x * z - y * w),
          0,
          b * 2 * (x * y - z * w),
          b * (1 - 2 * (x * x + z * z)),
          b * 2 * (y * z + x * w),
          0,
          c * 2 * (x * z + y * w),
          c * 2 * (y * z - x * w),
          c * (1 - 2 * (x * x + y * y)),
          0,
          tx,
          ty,
          tz,
          1};
}

TEST(Decompose, GivesBackAnyRotationWithMirroredAndFlattenedAxes) {
  const std::vector<std::array<double, 4>> rotations = {{0, 0, 0, 1},   {1, 0, 0, 0}, {0, 1, 0, 0},
                                                        {0, 0, 1, 0},   {1, 1, 0, 0}, {0, 1, 0, 1},
                                                        {1, -2, 3, 0.5}};
  const std::vector<std::array<float, 3>> scales = {{1, 1, 1}, {2, -3, 4}, {-1, -1, -1}, {0, 2, -1},
                                                    {1, 1, 0}, {0, -5, 0}, {0, 0, 0}};
  for (const auto& rotation : rotations) {
    for (const auto& scale : scales) {
      const std::array<float, 16> matrix = Compose({{7, 8, 9}, UnitQuaternion(rotation), scale});
      const Decomposition parts = Decompose(matrix);
      EXPECT_TRUE(parts.exact);
      EXPECT_THAT(Compose(parts.transform),
                  ::testing::Pointwise(::testing::FloatNear(1e-5F), matrix));
    }
  }
}

}  // namespace

}  // namespace content
