// GUIDs, paths and bindings through what artists do. tests/git has the same under git.

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "tests/cooker/authored_project.h"
#include "tests/support/observed_disk.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr char kModel[] = "assets/Door.gltf";

// `nodes` and `meshes` are JSON. Accessors 0 to 2 are triangles, and each name is a material.
std::string Gltf(const std::string& nodes, const std::string& meshes,
                 const std::vector<std::string>& materials = {"Wood", "Iron"}) {
  std::string roots;
  for (size_t i = 0; i < Must(ParseJson(nodes)).items.size(); ++i)
    roots += Cat(i == 0 ? "" : ",", i);
  std::string listed;
  for (size_t i = 0; i < materials.size(); ++i)
    listed += Cat(i == 0 ? "" : ",", R"({"name": ")", materials[i], R"(", "emissiveFactor": [0,0,)",
                  i, "]}");
  std::string accessors;
  for (int i = 0; i < 3; ++i)
    accessors += Cat(i == 0 ? "" : ",", R"({"bufferView": 0, "componentType": 5126, "count": 3, )",
                     R"("type": "VEC3", "byteOffset": )", 12 * i, "}");
  const float points[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 2, 2};
  return Cat(
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [)", roots, R"(]}], "nodes": )", nodes,
      R"(, "meshes": )", meshes, R"(, "materials": [)", listed, R"(], "accessors": [)", accessors,
      R"(], "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"byteLength": 60, )",
      R"("uri": "data:application/octet-stream;base64,)",
      absl::Base64Escape({reinterpret_cast<const char*>(points), sizeof points}), "\"}]}");
}

// One primitive for each of those accessors, with the materials in turn.
std::string MeshList(const std::string& name, const std::vector<int>& accessors) {
  std::vector<std::string> primitives;
  primitives.reserve(accessors.size());
  for (const int accessor : accessors)
    primitives.push_back(Cat(R"({"attributes": {"POSITION": )", accessor, R"(}, "material": )",
                             primitives.size(), "}"));
  return Cat(R"([{"name": ")", name, R"(", "primitives": [)", Join(primitives, ","), "]}]");
}

class ArtistTest : public AuthoredProject {
 protected:
  Identity Export(const std::string& text, const std::string& path = kModel) {
    Write(path, text);
    EXPECT_THAT(Findings(), IsEmpty());
    return IdentityOf(path);
  }
  Identity ExportCrate(const std::vector<TestPart>& parts) {
    return Export(MakeGltf({.parts = parts}), "assets/Crate.gltf");
  }
};

TEST_F(ArtistTest, APartThatAReExportLacksHasItsGuidWhenItReturnsEvenWithNoCatalog) {
  const std::string meta = Read("assets/Crate.gltf.meta");
  const Identity lacking = ExportCrate({{"Box", 3}});
  EXPECT_THAT(lacking.parts, Not(Contains(testing::Key("Lid.mesh"))));
  EXPECT_THAT(lacking.gone_nodes, ElementsAre(testing::Key("Lid")));
  Remove("content");
  ExportCrate({{"Box", 4}, {"Lid", 5}});
  EXPECT_EQ(Read("assets/Crate.gltf.meta"), meta);
}

TEST_F(ArtistTest, CleanPrunesWhatIsGoneOnlyFromSourcesThatAreCooked) {
  ExportCrate({{"Box", 1}});
  Write("assets/Crate.gltf", MakeGltf({.parts = {{"Box", 1}, {"Lid", 2}}}));
  EXPECT_THAT(Must(StartCooker()->Clean({})).pruned, IsEmpty());
  ExportCrate({{"Box", 1}});
  EXPECT_THAT(Must(StartCooker()->Clean({.dry_run = true})).pruned,
              ElementsAre("assets/Crate.gltf.meta"));
  EXPECT_THAT(Read("assets/Crate.gltf.meta"), HasSubstr("gone"));
  Must(StartCooker()->Clean({}));
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_THAT(Read("assets/Crate.gltf.meta"), Not(HasSubstr("gone")));
}

TEST_F(ArtistTest, AWholeMeshKeepsItsGuidAsASecondMaterialComesAndGoes) {
  for (const std::string name : {"Door", ""}) {
    const std::string path = Cat("assets/A", name, ".gltf");
    const std::string part = name.empty() ? "Mesh0.mesh" : "Door.mesh";
    const std::string nodes = Cat(R"([{"mesh": 0, "name": ")", name, "\"}]");
    const Guid whole = Export(Gltf(nodes, MeshList("", {0})), path).parts.at(part);
    EXPECT_EQ(Export(Gltf(nodes, MeshList("", {0, 1})), path).parts.at(part), whole);
    EXPECT_EQ(Export(Gltf(nodes, MeshList("", {1})), path).parts.at(part), whole);
  }
}

TEST_F(ArtistTest, AMeshKeepsItsPathWhileASecondNodeSharesIt) {
  const std::string one = R"([{"name": "Door", "mesh": 0}])";
  const std::string two = R"([{"name": "Back", "mesh": 0}, {"name": "Door", "mesh": 0}])";
  const Identity alone = Export(Gltf(one, MeshList("Cube.003", {0, 1})));
  Write("assets/S.scene", R"({"nodes": [{"mesh": {"asset": "/Content/Door.parts/Door.mesh"}},
                                       {"mesh": {"asset": "/Content/Door.parts/Door.1.mesh"}}]})");
  // The meta has the name that an earlier release gives it, which would otherwise rewrite that.
  EXPECT_EQ(Export(Gltf(two, MeshList("Cube.003", {2, 1}))).parts.at("Cube.003.mesh"),
            alone.parts.at("Door.mesh"));
  EXPECT_EQ(Drawn(Nodes("Door.model"), 1).at(0), Key("Door.parts/Door.mesh"));
  EXPECT_EQ(Export(Gltf(two, MeshList("Slab", {0, 2}))).parts.at("Slab.mesh"),
            alone.parts.at("Door.mesh"));
  const Identity again = Export(Gltf(one, MeshList("Slab", {1, 0})));
  EXPECT_EQ(again.parts.at("Door.mesh"), alone.parts.at("Door.mesh"));
  EXPECT_THAT(again.earlier_names, IsEmpty());
}

TEST_F(ArtistTest, ABindingFollowsARenamedMaterialUntilAnotherHasItsName) {
  Write("assets/Oak.mat", R"({"shader": "lit"})");
  Write("content.toml",
        "version = 2\n[[rule]]\nmatch = 'Door.*'\nsettings.materials.Wood = '/Content/Oak.mat'\n");
  const auto bound = [&](const std::vector<std::string>& materials) {
    Export(Gltf(R"([{"name": "Door", "mesh": 0}])", MeshList("", {0, 1}), materials));
    const Scene door = Nodes("Door.model");
    const std::vector<AssetKey> drawn = Drawn(door, door.nodes.size() - 1);
    return std::find(drawn.begin(), drawn.end(), Key("Oak.mat")) - drawn.begin();
  };
  EXPECT_EQ(bound({"Wood", "Iron"}), 1);
  EXPECT_EQ(bound({"Planks", "Iron"}), 1);
  EXPECT_EQ(bound({"Boards", "Iron"}), 1);
  EXPECT_EQ(bound({"Boards", "Wood"}), 2);
}

TEST_F(ArtistTest, AnOverrideOfANodeThatIsGoneIsReportedAndAnyOtherGuidAddsANode) {
  Write("content.toml", "version = 2\n");
  Write("assets/Base.prototype", R"({"inherits": "/Content/Crate.model"})");
  Write("assets/Open.prototype",
        Cat(R"({"inherits": "/Content/Base.model", "nodes": [{"guid": "00000000000000AB"},)", "\n",
            R"({"guid": ")", IdentityOf("assets/Crate.gltf").nodes.at("Lid").ToString(), "\"}]}"));
  EXPECT_THAT(Findings(), IsEmpty());
  Write("assets/Crate.gltf", MakeGltf({.parts = {{"Box", 1}}}));
  EXPECT_THAT(Findings(), ElementsAre("Open.prototype:2:10 gone-node"));
  ExportCrate({{"Box", 1}, {"Lid", 2}});
}

TEST_F(ArtistTest, ACopyTakesOverFromItsDeletedOriginalAndKeepsItsOwnSettingsToo) {
  const Identity crate = IdentityOf("assets/Crate.gltf");
  Write("assets/Crate.gltf.meta", absl::StrReplaceAll(Read("assets/Crate.gltf.meta"),
                                                      {{"{}", R"({"scale": 2, "lods": 1})"}}));
  Write("assets/new/Box.gltf", Read("assets/Crate.gltf"));
  Cook();
  Write("assets/new/Box.gltf.meta",
        absl::StrReplaceAll(Read("assets/new/Box.gltf.meta"), {{"{}", R"({"lods": 3})"}}));
  Remove("assets/Crate.gltf");
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(IdentityOf("assets/new/Box.gltf"), crate);
  EXPECT_THAT(Read("assets/new/Box.gltf.meta"), HasSubstr(R"({"scale": 2, "lods": 3})"));
}

TEST_F(ArtistTest, ACopyThatIsNamedOrCheckedInOrOneOfSeveralKeepsItsOwnGuids) {
  const std::function<void(const std::string&)> ways[] = {
      [&](const std::string& copy) {
        Write("assets/S.scene",
              Cat(R"({"nodes": [{"prototype": ")", IdentityOf(copy).guid.ToString(), "\"}]}"));
      },
      [&](const std::string& copy) { MustBeOk(SetPermissions(Path(copy + ".meta"), 0444)); },
      [&](const std::string& copy) { Copy(copy, "assets/Third.gltf"); }};
  int shape = 10;
  for (const auto& way : ways) {
    const std::string copy = Cat("assets/Copy", ++shape, ".gltf");
    Export(MakeGltf(shape), Cat("assets/First", shape, ".gltf"));
    const Identity own = Export(MakeGltf(shape), copy);
    way(copy);
    Cook();
    Remove(Cat("assets/First", shape, ".gltf"));
    EXPECT_THAT(Findings(), IsEmpty());
    EXPECT_EQ(IdentityOf(copy), own);
  }
}

TEST_F(ArtistTest, ACopyThatMayBeOfATwinTakesOverOnlyUnderTheSameFileName) {
  Export(MakeGltf(30), "assets/Twin.gltf");
  const Identity moved = Export(MakeGltf(30), "assets/Moved.gltf");
  Export(MakeGltf(30), "assets/Deleted.gltf");
  const Identity own = Export(MakeGltf(30), "assets/Copy.gltf");
  Remove("assets/Deleted.gltf");
  Cook();
  EXPECT_EQ(IdentityOf("assets/Copy.gltf"), own);

  Export(MakeGltf(30), "assets/new/Moved.gltf");
  Remove("assets/Moved.gltf");
  Cook();
  EXPECT_EQ(IdentityOf("assets/new/Moved.gltf"), moved);
}

TEST_F(ArtistTest, AFileThatWasDeletedWithItsMetaAWhileAgoHasNotMoved) {
  const Guid crate = IdentityOf("assets/Crate.gltf").guid;
  const std::string text = Read("assets/Crate.gltf");
  Remove("assets/Crate.gltf");
  Remove("assets/Crate.gltf.meta");
  Cook();
  EXPECT_NE(Export(text).guid, crate);
}

TEST_F(ArtistTest, ImagesAndSoundsChangeFormatInEitherOrderAndASoundDoesNotBecomeAScript) {
  int seed = 0;
  for (const bool new_first : {true, false}) {
    for (const auto& [from, to] : {std::pair(".png", ".tga"), {".wav", ".ogg"}, {".wav", ".lua"}}) {
      const std::string stem = Cat("assets/a", ++seed);
      const Identity old = Export(MakePng(seed), stem + from);
      if (new_first) Export(MakePng(100 + seed), stem + to);
      Remove(stem + from);
      Cook();
      EXPECT_EQ(Export(MakePng(100 + seed), stem + to) == old, std::string(to) != ".lua") << stem;
    }
  }
}

TEST_F(ArtistTest, AFrozenCookGoesByTheTreeAloneAndForgetsNothing) {
  const Identity crate = IdentityOf("assets/Crate.gltf");
  Write(kModel, MakeGltf(1));
  Cook({.frozen = true});
  Write(kModel, MakeGltf(2));
  Write("assets/Crate.gltf", MakeGltf({.parts = {{"Base", 1}, {"Top", 2}}}));
  Cook({.frozen = true});
  const ScratchProject fresh("fresh");
  for (const auto& [path, bytes] : ReadTree(Path("assets"))) fresh.Write("assets/" + path, bytes);
  fresh.Cook({.frozen = true});
  EXPECT_EQ(Digest(), fresh.Digest());
  Cook();
  EXPECT_EQ(IdentityOf("assets/Crate.gltf").parts.at("Top.mesh"), crate.parts.at("Lid.mesh"));
}

TEST_F(ArtistTest, MoveDoesAllOrNothingWhicheverWriteFails) {
  for (const char* name : {"assets/A.scene", "assets/B.scene"})
    Write(name, R"({"nodes": [{"prototype": "/Content/Crate.model"}]})");
  Cook();
  const auto before = ReadTree(Path("assets"));
  for (int failing = 1;; ++failing) {
    const auto cooker = StartCooker();
    int writes = 0;
    const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
      return operation == FileOperation::kWrite && path.starts_with(Path("assets")) &&
                     ++writes >= failing
                 ? ENOSPC
                 : 0;
    });
    if (cooker->Move({{"assets/Crate.gltf"}, "assets/Box.gltf"}).ok()) {
      EXPECT_GT(failing, 2);
      break;
    }
    ASSERT_EQ(ReadTree(Path("assets")), before);
  }
  EXPECT_THAT(Findings(), IsEmpty());
}

TEST_F(ArtistTest, AFileSystemWithoutLinksIsNamedAsTheCause) {
  Remove("content");
  const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
    return operation == FileOperation::kName && path.ends_with("link") ? EPERM : 0;
  });
  EXPECT_THAT(std::string(StartCooker()->Cook({}).status().message()),
              HasSubstr("has no hard links or symbolic links, so set content_folder"));
}

}  // namespace
}  // namespace content
