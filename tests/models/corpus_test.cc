// Cooks the FBX and OBJ files in the folder that CONTENT_CORPUS names, and compares them with their
// twins in other formats.

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <set>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "container/loose_root.h"
#include "tests/models/cooked_model.h"
#include "tests/support/process.h"

namespace content {
namespace {

class ModelCorpus : public testing::Test, public ScratchProject {
 protected:
  ModelCorpus() : ScratchProject(Place::kMemoryIfAny) {}

  void SetUp() override {
    const char* folder = std::getenv("CONTENT_CORPUS");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "CONTENT_CORPUS is not set";
    corpus_ = folder;
  }

  // Gives the names of the FBX files.
  std::vector<std::string> CopyIn(const std::string& folder) {
    std::vector<std::string> names;
    for (const auto& [name, bytes] : ReadTree(JoinPath(corpus_, folder))) {
      Write("assets/" + name, bytes);
      if (name.ends_with(".fbx")) names.push_back(name);
    }
    return names;
  }

  std::shared_ptr<const Container> Root() { return Must(LooseRoot::Mount(live_root())); }

  std::string corpus_;
};

// How far the worst of `points` is from the nearest of `others`, along any axis.
float Gap(const std::vector<ModelPoint>& points, const std::vector<ModelPoint>& others) {
  const std::set<ModelPoint> sorted(others.begin(), others.end());
  float worst = 0;
  for (const ModelPoint& p : std::set<ModelPoint>(points.begin(), points.end())) {
    float best = 1e9;
    for (auto q = sorted.lower_bound({p[0] - 0.01F}); q != sorted.end() && (*q)[0] < p[0] + 0.01F;
         ++q)
      best = std::min(best, std::max({std::abs(p[0] - (*q)[0]), std::abs(p[1] - (*q)[1]),
                                      std::abs(p[2] - (*q)[2])}));
    worst = std::max(worst, best);
  }
  return worst;
}

// An OBJ has no units or axes: each reference is in those of the tool that wrote it.
struct Reference {
  const char* stem;
  float metres;
  bool is_z_up = false;
};

constexpr Reference kReferences[] = {{"blender_279_default", 1},
                                     {"blender_282_suzanne", 1},
                                     {"blender_293_instancing", 1},
                                     {"blender_340_mirrored_normals", 1},
                                     {"blender_340_y_up", 1, true},
                                     {"blender_340_z_up", 1},
                                     {"max_geometry_transform", 0.0254F, true},
                                     {"maya_advanced_skinned_pivot", 0.01F},
                                     {"maya_cube", 0.01F},
                                     {"maya_parented_cubes", 0.01F},
                                     {"maya_pivots", 0.01F},
                                     {"maya_rotation_order", 0.01F},
                                     {"motionbuilder_cube", 0.01F},
                                     {"revit_wall_square", 0.01F},
                                     {"zbrush_vertex_color", 0.01F}};

TEST_F(ModelCorpus, EachFbx7FileCooksAndMatchesItsReference) {
  const std::vector<std::string> names = CopyIn("fbx");
  std::vector<std::string> too_old;
  for (const std::string& name : names) {
    if (name.find("_6100_") != std::string::npos)
      too_old.push_back("unsupported-version assets/" + name);
  }
  ASSERT_EQ(Codes(Cook().diagnostics, Severity::kError), too_old);
  const auto root = Root();
  EXPECT_THAT(CookedModel(root, "max_instanced_material_7700_binary")
                  .MaterialOf("Blue")
                  .FindParameter("baseColorFactor")
                  ->numbers,
              Near({0, 0, 1, 1}));
  for (const Reference& reference : kReferences) {
    std::vector<ModelPoint> expected = CookedModel(root, reference.stem).Corners();
    for (ModelPoint& p : expected) {
      if (reference.is_z_up) p = {p[0], p[2], -p[1]};
      for (float& value : p) value *= reference.metres;
    }
    int compared = 0;
    for (const std::string& name : names) {
      if (!name.starts_with(Cat(reference.stem, "_7"))) continue;
      SCOPED_TRACE(name);
      ++compared;
      const std::vector<ModelPoint> corners = CookedModel(root, name).Corners();
      EXPECT_LT(Gap(expected, corners), 1e-4);
      if (name.starts_with("blender_340_z_up")) continue;  // Its reference lacks a cone.
      EXPECT_LT(Gap(corners, expected), 1e-4);
      EXPECT_EQ(corners.size(), expected.size());
    }
    EXPECT_GT(compared, 0) << reference.stem;
  }
}

TEST_F(ModelCorpus, EachDungeonPieceFindsItsTextureAndHasOneBoxInAllFormats) {
  const std::vector<std::string> names = CopyIn("kit/kaykit-dungeon");
  ASSERT_THAT(Codes(Cook().diagnostics), testing::IsEmpty());
  ASSERT_FALSE(names.empty());
  const auto root = Root();
  std::vector<std::string> in_pieces;
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    const CookedModel fbx(root, name);
    const std::string stem = WithoutExtension(BaseName(name));
    EXPECT_EQ(fbx.TexturePath(), "/Content/texture/dungeon_texture.tex");
    const std::string glb =
        Cat("gltf/", stem, Has(Cat("assets/gltf/", stem, ".glb")) ? ".glb" : ".gltf.glb");
    EXPECT_THAT(fbx.Box(), Near(CookedModel(root, glb).Box(), 1e-3F));
    if (!Near(CookedModel(root, Cat("obj/", stem, ".obj")).Box(), 1e-3F).Matches(fbx.Box()))
      in_pieces.push_back(stem);
  }
  EXPECT_THAT(in_pieces, testing::ElementsAre("chest", "chest_gold", "floor_tile_big_spikes"));
}

TEST_F(ModelCorpus, AnImportedFbxCooksAsItDoesWhenDroppedIn) {
  std::vector<std::string> names = CopyIn("fbx");
  std::erase_if(names,
                [](const std::string& name) { return name.find("_6100_") != std::string::npos; });
  std::vector<std::string> command = {"contentctl/contentctl", "--project", root(), "import"};
  for (const std::string& name : names) command.push_back(Cat(corpus_, "/fbx/", name));
  const Finished finished = RunToEnd(command);
  ASSERT_EQ(finished.exit_code, 0) << finished.output;
  const auto cooked = Root();
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    const CookedModel dropped(cooked, name);
    const CookedModel imported(cooked, "glTF/" + name);
    EXPECT_EQ(imported.NodeNames(), dropped.NodeNames());
    EXPECT_EQ(imported.Corners().size(), dropped.Corners().size());
    EXPECT_LT(Gap(imported.Corners(), dropped.Corners()), 1e-5);
    EXPECT_EQ(imported.Clips().size(), dropped.Clips().size());
    EXPECT_EQ(imported.MeshOf("").targets.size(), dropped.MeshOf("").targets.size());
  }
}

}  // namespace
}  // namespace content
