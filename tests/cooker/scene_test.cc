#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "cooker/scene/new_document.h"
#include "tests/cooker/authored_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::FloatEq;
using testing::HasSubstr;
using testing::IsEmpty;

using SceneTest = AuthoredProject;

constexpr char kDoor[] = R"({"version": "0.1.0", "guid": "D000000000000001", "nodes": [
{"name": "Frame", "guid": "F000000000000001", "position": [1, 2, 3], "extras": {"a": {"x": 1, "y": [1, 2]}},
 "mesh": {"asset": "/Content/Crate.parts/Box.mesh", "casts_shadows": true}},
{"name": "Lamp", "guid": "F000000000000002", "parent": "F000000000000001", "point_light": {"intensity": 5}}]})";

std::string Instancing(const std::string& reference, int count = 1) {
  std::string text = R"({"nodes": [)";
  for (int i = 0; i < count; ++i) text += Cat(R"({"name": "i", "prototype": ")", reference, "\"},");
  return text + "]}";
}

TEST_F(SceneTest, NodesInAnyOrderFlattenParentsFirstWithTheirComponents) {
  Write("assets/scenes/Town.json",
        Cat(R"({"version": "0.1.0", "environment": {"luminance": [0, 0, 500]}, "nodes": [
{"name": "Child", "guid": "00000000000000B2", "parent": "00000000000000a1", "rotation": [0, 0, 1, 1], "scale": [0.5, 1, 2],
 "mesh": {"casts_shadows": false, "asset": ")",
            AsciiLower(IdentityOf("assets/Crate.gltf").parts["Lid.mesh"].ToString()), R"("}},
{"name": "Eye", "guid": "00000000000000A1", "position": [0, 4, 8], "camera": {"projection": "pespective"}},
{"name": "Bulb", "point_light": {"intencity": 60, "color": [1, 0.5, 0]}},
{"name": "Sun", "parent": "Bulb", "directional_light": {}}, {"name": "Torch", "spot_light": {"outer_angle": 0.5}}]})"));
  EXPECT_THAT(Findings(), ElementsAre("scenes/Town.json:2:89 unnormalised-quaternion",
                                      "scenes/Town.json:4:93 misspelling",
                                      "scenes/Town.json:5:34 misspelling"));
  const Scene town = Nodes("scenes/Town.scene");
  EXPECT_THAT(Tree(town), ElementsAre("Eye<-1", "Child<0", "Bulb<-1", "Sun<2", "Torch<-1"));
  EXPECT_EQ(town.environment, R"({"luminance":[0,0,500]})");
  EXPECT_THAT(town.nodes[0].transform.translation, ElementsAre(0, 4, 8));
  EXPECT_EQ(town.details[0].camera.value_or(Camera{Projection::kOrthographic}).projection,
            Projection::kPerspective);
  EXPECT_THAT(town.nodes[1].transform.rotation,
              ElementsAre(0, 0, FloatEq(0.70710678F), FloatEq(0.70710678F)));
  EXPECT_THAT(Drawn(town, 1),
              ElementsAre(Key("Crate.parts/Lid.mesh"), Key("Crate.parts/Paint.mat")));
  EXPECT_FALSE(town.details[1].casts_shadows);
  EXPECT_EQ(town.details[2].light.value_or(Light{}).intensity, 60);
  EXPECT_EQ(town.details[3].light.value_or(Light{}).kind, LightKind::kDirectional);
  EXPECT_EQ(town.details[4].light.value_or(Light{}).outer_angle, 0.5);
}

TEST_F(SceneTest, AnInstancesRootsBecomeChildrenAndItsNodesHaveChainsOfGuids) {
  Write("assets/prototypes/Door.json", kDoor);
  Write(
      "assets/Wall.prototype",
      R"({"nodes": [{"name": "Way", "guid": "00000000000000B1", "prototype": "d000000000000001"}]})");
  Write("assets/S.scene",
        R"({"nodes": [{"name": "A", "guid": "00000000000000A1", "prototype": "/Content/Wall.model"},
    {"name": "B", "prototype": "/Content/Crate.model"}]})");
  EXPECT_THAT(Findings(), IsEmpty());
  const Scene scene = Nodes("S.scene");
  EXPECT_THAT(Tree(scene),
              ElementsAre("A<-1", "Way<0", "Frame<1", "Lamp<2", "B<-1", "Box<4", "Lid<4"));
  EXPECT_THAT(GuidChain(scene.details, 3),
              ElementsAre(Guid{0xA1}, Guid{0xB1}, Guid{0xF000000000000002}));
  EXPECT_THAT(Tree(Nodes("Wall.model")), ElementsAre("Way<-1", "Frame<0", "Lamp<1"));
  EXPECT_FALSE(Has("assets/prototypes/Door.json.meta"));

  Write("assets/Crate.gltf", MakeGltf({.parts = {{"Box", 1}, {"Lid", 2}, {"Lock", 3}}}));
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(Tree(Nodes("S.scene")).back(), "Lock<4");
}

TEST_F(SceneTest, InheritedNodesMatchByGuidThenNameThenPosition) {
  Write("assets/Door.prototype", kDoor);
  Write("assets/ByPlace.prototype", R"({"inherits": "D000000000000001", "nodes": [
{"name": "Other", "position": [0, 0, -1], "mesh": {"casts_shadows": false}}]})");
  Write("assets/Deep.prototype", R"({"inherits": "/Content/ByPlace.model", "nodes": [
{"name": "Lamp", "point_light": {"range": 9}}, {"guid": "F000000000000003", "name": "New", "parent": "F000000000000002"},
{"guid": "F000000000000001", "extras": {"a": {"y": [3]}, "b": 12345678901234567890}}]})");
  EXPECT_THAT(Findings(), ElementsAre("ByPlace.prototype:2:1 matched-by-position"));
  const Scene deep = Nodes("Deep.model");
  EXPECT_THAT(Tree(deep), ElementsAre("Other<-1", "Lamp<0", "New<1"));
  EXPECT_EQ(deep.details[0].guid, Guid{0xF000000000000001});
  EXPECT_THAT(deep.nodes[0].transform.translation, ElementsAre(0, 0, -1));
  EXPECT_EQ(Drawn(deep, 0).at(0), Key("Crate.parts/Box.mesh"));
  EXPECT_FALSE(deep.details[0].casts_shadows);
  EXPECT_EQ(deep.details[0].extras, R"({"a":{"x":1,"y":[3]},"b":12345678901234567890})");
  EXPECT_EQ(deep.details[1].light.value_or(Light{}).intensity, 5);
  EXPECT_EQ(deep.details[1].light.value_or(Light{}).range, 9);
}

TEST_F(SceneTest, AnImportedModelCanBeInherited) {
  Write(
      "assets/Open.prototype",
      R"({"inherits": "/Content/Crate.model", "nodes": [{"name": "Lid", "parent": "Box", "position": [0, 1, 0]}]})");
  EXPECT_THAT(Findings(), IsEmpty());
  const Scene open = Nodes("Open.model");
  EXPECT_THAT(Tree(open), ElementsAre("Box<-1", "Lid<0"));
  EXPECT_EQ(open.details[1].guid, IdentityOf("assets/Crate.gltf").nodes["Lid"]);
  EXPECT_THAT(Drawn(open, 1),
              ElementsAre(Key("Crate.parts/Lid.mesh"), Key("Crate.parts/Paint.mat")));
}

TEST_F(SceneTest, EditingABaseRelinksExactlyWhatInheritsOrInstancesIt) {
  Write("assets/Door.prototype", kDoor);
  Write("assets/Child.prototype", R"({"inherits": "/Content/Door.model"})");
  Write("assets/Uses.scene", Instancing("/Content/Child.model"));
  Write("assets/Other.scene", Instancing("/Content/Crate.model"));
  Write("assets/Spawns.scene", R"({"nodes": [{"extras": {"$ref": "/Content/Door.model"}}]})");
  const std::vector<std::string> all = {"Door.prototype", "Child.prototype", "Uses.scene",
                                        "Other.scene",    "Spawns.scene",    "Crate.gltf"};
  Cook();
  Write("assets/Door.prototype", absl::StrReplaceAll(kDoor, {{"[1, 2, 3]", "[7, 2, 3]"}}));
  EXPECT_THAT(Relinked(all), ElementsAre("Door.prototype", "Child.prototype", "Uses.scene"));
  EXPECT_EQ(Nodes("Uses.scene").nodes[1].transform.translation[0], 7);
  Write("assets/Crate.gltf", MakeGltf({.parts = {{"Box", 5}, {"Lid", 2}}}));
  EXPECT_THAT(Relinked(all), ElementsAre("Crate.gltf"));
}

TEST_F(SceneTest, EveryFaultOfAFileIsReportedInOnePassWithItsPlace) {
  Write("assets/Door.prototype", kDoor);
  Write("assets/Bad.prototype", R"({"inherits": "/Content/Door.model", "environment": {}, "nodes": [
{"guid": "F000000000000001", "position": null, "camera": {}},
{"guid": "00000000000000A1", "positon": [1, 2, 3], "scale": [1, 2], "name": "a", "name": "b"},
{"guid": "00000000000000a1", "rotation": [0, 0, 0, 0], "parent": "00000000000000FF"},
{"guid": "00000000000000A2", "parent": "00000000000000A3", "mesh": {"asset": "/Content/Crate.model"}},
{"guid": "00000000000000A3", "parent": "00000000000000A2", "prototype": "/Content/crate.model", "camera": {}},
{"guid": "00000000000000A4", "mesh": {}}]})");
  std::vector<std::string> findings = Findings();
  for (std::string& finding : findings) finding.erase(0, sizeof "Bad.prototype");
  EXPECT_THAT(findings,
              ElementsAre("1:37 misplaced-key", "2:42 removed-field", "2:48 changed-kind",
                          "3:30 unknown-key", "3:61 invalid-value", "3:82 repeated-key",
                          "4:10 repeated-guid", "4:42 zero-quaternion", "4:66 missing-parent",
                          "5:40 node-cycle", "5:78 wrong-type", "6:73 unresolved-reference",
                          "6:97 several-components", "7:38 missing-key"));
  EXPECT_THAT(diagnostics_.at(3).message, EndsWith("did you mean position?"));
  EXPECT_THAT(diagnostics_.at(9).message,
              HasSubstr("(00000000000000A2) -> (00000000000000A3) -> (00000000000000A2)"));
  EXPECT_THAT(diagnostics_.at(11).message, EndsWith("did you mean /Content/Crate.model?"));
  Write("assets/Bad.prototype", R"({"version": "0.2.0", "anything": 1})");
  EXPECT_THAT(Findings(), ElementsAre("Bad.prototype:1:13 newer-version"));
}

TEST_F(SceneTest, ACycleOfPrototypesIsPrintedAsItsChainAndHealsWhenCut) {
  Write("assets/A.prototype", Instancing("/Content/B.model"));
  Write("assets/B.prototype", R"({"inherits": "/Content/A.model"})");
  EXPECT_THAT(Findings(),
              ElementsAre("A.prototype:1:39 reference-cycle", "B.prototype:1:14 reference-cycle"));
  EXPECT_THAT(diagnostics_.at(0).message,
              EndsWith("assets/A.prototype -> assets/B.prototype -> assets/A.prototype"));
  Write("assets/B.prototype", "{}");
  EXPECT_THAT(Findings(), IsEmpty());
}

TEST_F(SceneTest, ABillionNodesAndNestingPastTheLimitAreRefusedUnexpanded) {
  Write("assets/P0.prototype", Instancing("/Content/Crate.model", 1000));
  Write("assets/P1.prototype", Instancing("/Content/P0.model", 1000));
  Write("assets/S.scene", Instancing("/Content/P1.model", 1000));
  EXPECT_THAT(Codes(Cook().diagnostics),
              ElementsAre("limit-exceeded assets/P1.prototype", "limit-exceeded assets/S.scene"));
  Remove("assets/S.scene");
  Write("assets/P0.prototype", "{}");
  for (int i = 1; i <= 65; ++i)
    Write(Cat("assets/P", i, ".prototype"), Instancing(Cat("/Content/P", i - 1, ".model")));
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("limit-exceeded assets/P65.prototype"));
  EXPECT_EQ(Nodes("P64.model").nodes.size(), 64);
}

TEST_F(SceneTest, ADeletedPropLeavesAnEmptyNodeAndAFailingOneItsLastGoodVersion) {
  Write("assets/Door.prototype", kDoor);
  Write("assets/S.scene", Instancing("/Content/Door.model"));
  Cook();
  Write("assets/Door.prototype", "{");
  EXPECT_THAT(Findings(),
              ElementsAre("Door.prototype:1:2 invalid-json", "S.scene:1:39 failing-reference"));
  EXPECT_THAT(Tree(Nodes("S.scene")), ElementsAre("i<-1", "Frame<0", "Lamp<1"));
  EXPECT_FALSE(Has("assets/Door.prototype.meta"));
  Write("assets/Door.prototype", kDoor);
  Remove("assets/Crate.gltf");
  EXPECT_THAT(Findings(), ElementsAre("Door.prototype:3:20 unresolved-reference"));
  EXPECT_THAT(Drawn(Nodes("S.scene"), 1), IsEmpty());
  EXPECT_THAT(AssetPaths(),
              ElementsAre("/Content/Door.model", "/Content/Door.model.nodes", "/Content/S.scene"));
}

TEST_F(SceneTest, ARenameLeavesGuidsWorkingAndTellsAPathWhereItWent) {
  Write("assets/ByGuid.scene", Instancing(IdentityOf("assets/Crate.gltf").guid.ToString()));
  Write("assets/ByPath.scene", Instancing("/Content/Crate.model"));
  Cook();
  Move("assets/Crate.gltf", "assets/props/Chest.gltf");
  EXPECT_THAT(Findings(), ElementsAre("ByPath.scene:1:39 unresolved-reference"));
  EXPECT_THAT(diagnostics_.at(0).message, EndsWith("it is now /Content/props/Chest.model"));
  EXPECT_EQ(Drawn(Nodes("ByGuid.scene"), 1).at(0), Key("props/Chest.parts/Box.mesh"));
}

TEST_F(SceneTest, MoveRewritesPathsAndNothingElseInAnyEncoding) {
  const std::string text =
      "// /Content/Crate.model \xF0\x9F\x93\xA6\r\n{ \"nodes\" : [ {\"name\": "
      "\"/Content/Crate.model\", \"mesh\":{\"asset\":  \"@.parts/Lid.mesh\"},\r\n"
      "\"extras\": [{\"$ref\": \"@.model\"}]}, ] }";
  const auto with = [&](const std::string& stem, const char* like) {
    return EncodeTextLike(absl::StrReplaceAll(text, {{"@", stem}}), like);
  };
  const char* const marks[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
  for (int i = 0; i < 4; ++i) Write(Cat("assets/S", i, ".scene"), with("/Content/Crate", marks[i]));
  MustBeOk(SetPermissions(Path("assets/S3.scene"), 0444));
  EXPECT_TRUE(absl::IsFailedPrecondition(
      StartCooker()->Move({{"assets/Crate.gltf"}, "assets/a/Chest.gltf"}).status()));
  MustBeOk(SetPermissions(Path("assets/S3.scene"), 0644));
  EXPECT_EQ(
      Must(StartCooker()->Move({{"assets/Crate.gltf"}, "assets/a/Chest.gltf"})).rewritten.size(),
      4);
  Must(StartCooker()->Move({{"assets/S0.scene"}, "assets/a/S0.scene"}));
  Must(StartCooker()->Move({{"assets/a"}, "assets/b"}));
  EXPECT_EQ(Read("assets/b/S0.scene"), with("/Content/b/Chest", ""));
  for (int i = 1; i < 4; ++i)
    EXPECT_EQ(Read(Cat("assets/S", i, ".scene")), with("/Content/b/Chest", marks[i]));
  EXPECT_THAT(Findings(), IsEmpty());
}

TEST_F(SceneTest, AFileAsPeopleSaveItCooksLikeACleanOne) {
  Write("assets/Door.prototype", kDoor);
  Cook();
  const Hash128 digest = Digest();
  const std::string messy = absl::StrReplaceAll(kDoor, {{"\n", " // note\r\n"},
                                                        {"[1, 2, 3]", "[1.0, 2e0, /* z */ 3.00,]"},
                                                        {"\"x\": 1", "\"x\": 1.0"},
                                                        {"F0", "f0"}});
  for (const char* mark : {"\xEF\xBB\xBF", "\xFF\xFE"}) {
    Write("assets/Door.prototype", EncodeTextLike(messy, mark));
    EXPECT_THAT(Findings(), IsEmpty());
    EXPECT_EQ(Digest(), digest);
  }
}

TEST_F(SceneTest, AFileWithoutGuidsIsNotRewrittenAndKeepsItsIdentityInAMeta) {
  const std::string text = R"({"nodes": [{"name": "A"}, {"name": "B"}]})";
  Write("assets/S.scene", text);
  Cook();
  EXPECT_EQ(Read("assets/S.scene"), text);
  const Guid guid = IdentityOf("assets/S.scene").guid;
  const Guid node = Nodes("S.scene").details[1].guid;
  Move("assets/S.scene", "assets/T.scene");
  Cook();
  Write("assets/T.scene", R"({"nodes": [{"name": "B", "position": [1, 1, 1]}]})");
  Remove("content");
  Cook();
  EXPECT_EQ(IdentityOf("assets/T.scene").guid, guid);
  EXPECT_EQ(Nodes("T.scene").details[0].guid, node);
}

TEST_F(SceneTest, FilesThatHoldTheirGuidAreManagedAndACopyIsAnErrorForBoth) {
  Write("assets/a.scene", NewDocument(DocumentKind::kScene, "a"));
  Write("assets/b.prototype", NewDocument(DocumentKind::kPrototype, "b"));
  Write("assets/c.mat", NewDocument(DocumentKind::kMaterial, "c"));
  EXPECT_THAT(Findings(), IsEmpty());
  Write("assets/c.mat", "{");
  EXPECT_THAT(Must(StartCooker()->Clean({.unmanaged = true})).trashed, IsEmpty());
  Remove("assets/c.mat");
  Copy("assets/b.prototype", "assets/d.prototype");
  EXPECT_THAT(Findings(),
              ElementsAre("b.prototype:0:0 duplicate-guid", "d.prototype:0:0 duplicate-guid"));
  EXPECT_EQ(Read("assets/b.prototype"), Read("assets/d.prototype"));
}

}  // namespace
}  // namespace content
