#include <cerrno>

#include "base/file_system.h"
#include "base/json.h"
#include "base/text.h"
#include "cooker/convert/model_import.h"
#include "cooker/convert/place_files.h"
#include "cooker/jobs/worker_process.h"
#include "cooker/kinds/all_kinds.h"
#include "tests/models/cooked_model.h"
#include "tests/support/observed_disk.h"
#include "tests/support/process.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

class ImportTest : public testing::Test, public ScratchProject {
 protected:
  ImportTest() {
    WriteObj("Crate", 1);
    outside_.Write("Textures/old wood.png", MakePng(1));
  }

  void WriteObj(const std::string& stem, int width) {
    outside_.Write(Cat("obj/", stem, ".obj"),
                   Cat("mtllib gone.mtl\no Lid\nv 0 0 0\nv ", width,
                       " 0 0\nv 0 1 0\nvt 0 0\nusemtl M\nf 1/1 2/1 3/1\n"));
    outside_.Write(Cat("obj/", stem, ".mtl"), "newmtl M\nmap_Kd D:\\art\\Old Wood.PNG\n");
  }

  Finished Import(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"contentctl/contentctl", "--project", root(), "--json", "import"});
    return RunToEnd(arguments, false);
  }

  std::string Crate() const { return outside_.Path("obj/Crate.obj"); }

  void ExpectImportKeepsGuidsAndOverwritesOnlyWithForce() {
    const Finished first = Import({Crate()});
    ASSERT_EQ(first.exit_code, 0) << first.output;
    EXPECT_EQ(Must(ParseJson(first.output)).Find("assets")->items.at(0).Find("path")->string,
              "/Content/glTF/Crate.model");
    const auto files = ReadTree(Path("assets/glTF"));
    EXPECT_THAT(files, ElementsAre(Key("Crate.glb"), Key("Crate.glb.meta"), Key("old wood.png"),
                                   Key("old wood.png.meta")));
    EXPECT_EQ(Read("assets/glTF/old wood.png"), MakePng(1));
    EXPECT_EQ(CookedModel(*this, "glTF/Crate").TexturePath(), "/Content/glTF/old wood.tex");

    WriteObj("Crate", 5);
    const Finished refused = Import({Crate()});
    EXPECT_EQ(refused.exit_code, 1);
    EXPECT_THAT(refused.output, HasSubstr("import-conflict"));
    EXPECT_EQ(ReadTree(Path("assets/glTF")), files);

    EXPECT_EQ(Import({Crate(), "--force"}).exit_code, 0);
    EXPECT_THAT(CookedModel(*this, "glTF/Crate").Box(), Near({0, 0, 0, 5, 1, 0}));
    EXPECT_EQ(Read("assets/glTF/Crate.glb.meta"), files.at("Crate.glb.meta"));
  }

  ScratchProject outside_{"downloads"};
};

TEST_F(ImportTest, KeepsGuidsAndOverwritesOnlyWithForce) {
  ExpectImportKeepsGuidsAndOverwritesOnlyWithForce();
}

TEST_F(ImportTest, DoesTheSameWithADaemon) {
  Process daemon({"server/contentd", "--project", root()});
  ASSERT_TRUE(daemon.ReadLineWith("listening on").has_value());
  ExpectImportKeepsGuidsAndOverwritesOnlyWithForce();
}

TEST_F(ImportTest, AnEqualTextureIsSharedAndADifferentOneIsAConflict) {
  WriteObj("Barrel", 2);
  WriteObj("Chest", 3);
  EXPECT_EQ(Import({Crate()}).exit_code, 0);
  EXPECT_EQ(Import({outside_.Path("obj/Barrel.obj")}).exit_code, 0);
  outside_.Write("Textures/old wood.png", MakePng(2));
  EXPECT_EQ(Import({outside_.Path("obj/Chest.obj")}).exit_code, 1);
  EXPECT_FALSE(Has("assets/glTF/Chest.glb"));
  EXPECT_EQ(Read("assets/glTF/old wood.png"), MakePng(1));
}

TEST_F(ImportTest, ABadFileCostsOnlyItself) {
  outside_.Write("Empty.fbx", "");
  outside_.Write("Crate.gltf", MakeGltf(3));
  const Finished finished =
      Import({outside_.Path("Empty.fbx"), outside_.Path("Gone.fbx"), Crate(),
              outside_.Path("Crate.gltf"), "--to", "assets/props", "--force"});
  EXPECT_EQ(finished.exit_code, 1);
  for (const char* code : {"empty-file", "no-such-file", "import-conflict"})
    EXPECT_THAT(finished.output, HasSubstr(code));
  EXPECT_THAT(CookedModel(*this, "props/Crate").Box(), Near({0, 0, 0, 1, 1, 0}));
  EXPECT_EQ(ReadTree(Path("assets")).size(), 4);
  EXPECT_EQ(Import({Crate(), "--to", outside_.root()}).exit_code, 2);
  EXPECT_EQ(Import({Path("assets/props/Crate.glb"), "--to", "assets/props", "--force"}).exit_code,
            1);
}

TEST_F(ImportTest, ASkinAClipAndAnEmbeddedImageSurvive) {
  outside_.Write("Lamp.gltf", MakeGltf({.embedded_image = MakePng(4)}));
  EXPECT_EQ(Import({"tests/models/samples/rig.dae", outside_.Path("Lamp.gltf")}).exit_code, 0);
  CookedModel rig(*this, "glTF/rig");
  rig.Play(2);
  EXPECT_THAT(rig.Box(), Near({2, 0, -1, 2.5, 1.5, 0}));
  EXPECT_THAT(ReadTree(Path("assets/glTF")),
              testing::Contains(testing::Pair(testing::MatchesRegex("Lamp_.*png"), MakePng(4))));
}

TEST_F(ImportTest, ImportAndExtractSayThatSeparateRoughnessAndMetalnessAreNotConnected) {
  for (const char* name : {"r", "m"}) outside_.Write(Cat("obj/", name, ".png"), MakePng(*name));
  outside_.Write("obj/Crate.mtl", "newmtl M\nmap_Pr r.png\nmap_Pm m.png\n");
  EXPECT_THAT(Import({Crate()}).output, HasSubstr("unconnected-map"));
  EXPECT_THAT(
      CookedModel(*this, "glTF/Crate").MaterialOf().FindParameter("metallicFactor")->numbers,
      Near({0}));
  for (const auto& [name, bytes] : ReadTree(outside_.Path("obj"))) Write("assets/" + name, bytes);
  Cook();
  EXPECT_THAT(RunToEnd({"contentctl/contentctl", "--project", root(), "extract",
                        "/Content/Crate.model", "-o", outside_.Path("out.glb")})
                  .output,
              HasSubstr("no place for metallicTexture, roughnessTexture"));
}

TEST_F(ImportTest, ACrashInTheImporterFailsOneFile) {
  outside_.Write("Bad.obj", "# test:crash\n");
  const Project project(root(), {}, AllKinds());
  WorkerProcess worker("/proc/self/exe");
  ModelImport import(project, "assets", false, worker);
  EXPECT_FALSE(import.Add(outside_.Path("Bad.obj")).ok());
  EXPECT_THAT(Must(import.Add(Crate())).sources,
              ElementsAre("assets/old wood.png", "assets/Crate.glb"));
}

TEST_F(ImportTest, AFailureAtAnyStepLeavesTheFolderAsItWas) {
  Write("assets/old.png", "old");
  for (int step = 0;; ++step) {
    int writes = 0;
    absl::Status status;
    {
      const ObservedDisk disk([&](FileOperation operation, const std::string&) {
        return operation != FileOperation::kRead && writes++ == step ? ENOSPC : 0;
      });
      status =
          PlaceFiles(Path("assets"), {{"old.png", "new", true}, {"a.png", "a"}, {"a.glb", "glb"}});
    }
    if (status.ok()) break;
    EXPECT_THAT(ReadTree(Path("assets")), ElementsAre(testing::Pair("old.png", "old"))) << step;
  }
  EXPECT_EQ(Read("assets/old.png"), "new");
}

}  // namespace
}  // namespace content
