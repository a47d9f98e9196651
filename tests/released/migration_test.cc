#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/path.h"
#include "index/catalog.h"
#include "index/schema.h"
#include "tests/support/process.h"

namespace content {
namespace {

TEST(MigrationTest, TheReleasedCatalogGetsTheTablesThatANewOneHas) {
  const std::string folder = testing::TempDir();
  ASSERT_EQ(
      RunToEnd({"tar", "-xzf", "tests/released/6474293/derived.tar.gz", "-C", folder}).exit_code,
      0);
  const std::string path = JoinPath(folder, "content/catalog.db");
  ASSERT_EQ(Database::Open(path, false).value()->One<int>("PRAGMA user_version"), 1);
  const auto migrated = Catalog::Open(path).value();
  EXPECT_EQ(migrated->database().One<int>("PRAGMA user_version"), kCatalogVersion);
  EXPECT_EQ(DescribeSchema(migrated->database()),
            DescribeSchema(Catalog::OpenInMemory().value()->database()));
}

}  // namespace
}  // namespace content
