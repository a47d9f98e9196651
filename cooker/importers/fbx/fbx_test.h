// The fixture of this package's tests.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_FBX_TEST_H_
#define CONTENT_COOKER_IMPORTERS_FBX_FBX_TEST_H_

#include <string>
#include <vector>

#include "base/status.h"
#include "cooker/importers/fbx/fbx_reader.h"
#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/testing/fbx_sample.h"
#include "cooker/importers/testing/imported.h"
#include "cooker/importers/testing/pose.h"
#include "gmock/gmock.h"

namespace content {

class FbxReading : public testing::Test, public FbxSample {
 protected:
  static absl::StatusOr<ImportResult> Import(std::string_view file) {
    ASSIGN_OR_RETURN(SourceModel model, ReadFbx(file));
    return CookModel(std::move(model), {});
  }

  // Expects no diagnostic.
  Imported Cooked() const {
    Imported imported(Import(Text()));
    EXPECT_THAT(Said(), testing::IsEmpty());
    return imported;
  }

  std::vector<std::string> Said() const {
    std::vector<std::string> messages;
    const Imported imported(Import(Text()));
    for (const Diagnostic& one : imported.result().diagnostics) messages.push_back(one.message);
    return messages;
  }

  // Of the triangle, wherever the take "Swing" has it.
  static std::vector<Point> CornersAt(const Imported& imported, double time) {
    return PoseAt(imported, "Swing.clip", time).corners;
  }
};

inline testing::Matcher<std::vector<Point>> AreAt(const std::vector<Point>& expected,
                                                  double tolerance = 1e-4) {
  return testing::ResultOf(
      [=](const std::vector<Point>& points) { return Distance(points, expected); },
      testing::Le(tolerance));
}

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_FBX_FBX_TEST_H_
