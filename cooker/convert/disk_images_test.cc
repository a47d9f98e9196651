#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/convert/disk_images.h"
#include "cooker/testing/small_project.h"

namespace content {
namespace {

using testing::IsEmpty;

class DiskImagesTest : public testing::Test, public SmallProject {
 protected:
  std::optional<std::string> Find(const std::string& written) {
    return DiskImages().Find(Path("kit/models/a.obj"), written, diagnostics_);
  }

  Diagnostics diagnostics_;
};

TEST_F(DiskImagesTest, ThePathAsWrittenComesFirst) {
  Write("kit/models/wood.png", "");
  Write("kit/maps/wood.png", "");
  EXPECT_EQ(Find("../maps/wood.png"), Path("kit/maps/wood.png"));
  EXPECT_THAT(diagnostics_, IsEmpty());
}

TEST_F(DiskImagesTest, APathFromAnotherMachineIsFoundByItsFileNameInAnyCase) {
  Write("kit/models/textures/wood.png", "");
  EXPECT_EQ(Find("D:/art/WOOD.PNG"), Path("kit/models/textures/wood.png"));
  EXPECT_EQ(Find("D:/art/stone.png"), std::nullopt);
}

}  // namespace
}  // namespace content
