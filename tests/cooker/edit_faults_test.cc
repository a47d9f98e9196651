// Fails the Nth file operation of each edit, for every N.

#include <cerrno>

#include "base/file_system.h"
#include "base/path.h"
#include "cooker/edits/save.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tests/support/observed_disk.h"
#include "tests/support/scratch_project.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using Edit = std::function<absl::StatusOr<EditReport>(Cooker&)>;
using Tree = std::map<std::string, std::string>;

constexpr char kScene[] =
    R"({"guid": "00000000000000AB", "nodes": [{"prototype": "/Content/a/Crate.model"}]})";

void Fill(const ScratchProject& project) {
  const TestModel model{
      .color_image = "own.png", .normal_image = "../shared.png", .bin = "Crate.bin"};
  project.Write("content.toml",
                "version = 2\n[[rule]]\nmatch = 'a/Crate.gltf'\nsettings = { scale = 2 }");
  project.Write("assets/a/Crate.gltf", MakeGltf(model));
  project.Write("assets/a/Crate.bin", MakeBin(model));
  project.Write("assets/a/own.png", MakePng(1));
  project.Write("assets/shared.png", MakePng(2));
  project.Write("assets/Other.gltf", MakeGltf({.normal_image = "shared.png"}));
  project.Write("assets/S.scene", kScene);
  project.Write("assets/a/P.prototype",
                R"({"guid": "00000000000000AC", "inherits": "/Content/a/Crate.model"})");
  project.Cook();
}

// A spare file whose removal failed is hidden, and no part of the project.
Tree TreeOf(const ScratchProject& project) {
  Tree tree = ReadTree(project.Path("assets"));
  std::erase_if(tree, [](const auto& file) { return file.first.ends_with(kTemporarySuffix); });
  tree["content.toml"] = project.Read("content.toml");
  return tree;
}

bool IsOfAnEdit(const ScratchProject& project, const std::string& path) {
  return !IsWithin(path, project.Path("content")) || path.ends_with("edit.journal");
}

class EditFaultsTest : public testing::TestWithParam<Edit> {
 protected:
  EditFaultsTest() {
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    Fill(project);
    before_ = TreeOf(project);
    Must(GetParam()(*project.StartCooker()));
    after_ = TreeOf(project);
  }

  Tree before_;
  Tree after_;
};

TEST_P(EditFaultsTest, OneFailureLeavesTheTreeWhollyAsBeforeOrAsAfter) {
  ASSERT_NE(before_, after_);
  int undone = 0;
  for (int nth = 1, seen = nth; seen >= nth - 1; ++nth) {
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    Fill(project);
    absl::Status status;
    seen = 0;
    {
      const std::unique_ptr<Cooker> cooker = project.StartCooker();
      // Reads count from the first write: those before it are the cook's.
      const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
        const bool counts =
            IsOfAnEdit(project, path) && (seen > 0 || operation != FileOperation::kRead);
        return counts && ++seen == nth ? EIO : 0;
      });
      status = GetParam()(*cooker).status();
    }
    ASSERT_EQ(TreeOf(project), status.ok() ? after_ : before_) << nth << ": " << status;
    undone += status.ok() ? 0 : 1;
  }
  EXPECT_GT(undone, 2);
}

// As if the process had ended: nothing more is done, and nothing is undone.
TEST_P(EditFaultsTest, TheNextStartFinishesAnEditThatWasCutOff) {
  for (int nth = 1, seen = nth; seen >= nth - 1; ++nth) {
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    Fill(project);
    seen = 0;
    {
      const std::unique_ptr<Cooker> cooker = project.StartCooker();
      const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
        return IsOfAnEdit(project, path) && operation != FileOperation::kRead && ++seen >= nth ? EIO
                                                                                               : 0;
      });
      GetParam()(*cooker).IgnoreError();
    }
    project.StartCooker();
    ASSERT_THAT(TreeOf(project), testing::AnyOf(before_, after_)) << nth;
  }
}

INSTANTIATE_TEST_SUITE_P(
    Edits, EditFaultsTest,
    testing::Values(
        [](Cooker& cooker) {
          return cooker.Move({{"assets/a/Crate.gltf"}, "assets/b/c/"});
        },
        [](Cooker& cooker) {
          return cooker.Move({{"assets/a"}, "assets/b/c"});
        },
        [](Cooker& cooker) {
          return cooker.Remove({"assets/Other.gltf", "assets/S.scene"}, false);
        },
        [](Cooker& cooker) { return cooker.Replace("assets/a/Crate.gltf", "assets/Other.gltf"); },
        [](Cooker& cooker) {
          return cooker.Set({"assets/Other.gltf", "assets/a/own.png"}, {{"mips", "false"}});
        },
        [](Cooker& cooker) {
          return cooker.Save("assets/S.scene", R"({"guid": "00000000000000AB", "nodes": []})",
                             HashOfSource(kScene));
        }));

}  // namespace
}  // namespace content
