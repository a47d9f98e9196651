#include "container/validate.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/texture.h"
#include "tests/cooker/authored_project.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class MaterialTest : public AuthoredProject {
 protected:
  MaterialTest() {
    Write("assets/grain.png", MakePng(1));
    Write("assets/Wood.mat", R"({"shader": "lit", "double_sided": true,
      "parameters": {"tint": [1, 1, 1], "gloss": 0.5, "layers": {"type": "int", "value": 2}},
      "textures": {"albedo": "/Content/grain.tex", "normal": null}})");
  }

  Material Cooked(const std::string& name) const { return Must(DecodeMaterial(Descriptor(name))); }
};

TEST_F(MaterialTest, AMaterialCannotInheritFromTheGuidThatItGaveUp) {
  Write("assets/Oak.mat", R"({"guid": "00000000000000A1", "shader": "lit"})");
  EXPECT_THAT(Findings(), IsEmpty());
  Write("assets/Oak.mat", R"({"guid": "00000000000000A2", "parent": "00000000000000A1"})");
  EXPECT_THAT(Findings(), ElementsAre("Oak.mat:1:40 unresolved-reference"));
  EXPECT_FALSE(Cooked("Oak.mat").is_instance);
}

TEST_F(MaterialTest, AStaleInstanceStaysValidWhenItsParentBecomesAnInstance) {
  Write("assets/Oak.mat", R"({"shader": "lit"})");
  Write("assets/Dark.mat", R"({"parent": "/Content/Oak.mat"})");
  EXPECT_THAT(Findings(), IsEmpty());
  Write("assets/Dark.mat", R"({"parent": "/Content/Gone.mat"})");
  Write("assets/Oak.mat", R"({"parent": "/Content/Wood.mat"})");
  EXPECT_THAT(Findings(), ElementsAre("Dark.mat:1:12 unresolved-reference"));
  EXPECT_TRUE(Cooked("Oak.mat").is_instance);
  EXPECT_THAT(Must(ValidateRoot(live_root())), IsEmpty());
}

TEST_F(MaterialTest, AReferenceToItsOwnFallbackTextureStaysMissing) {
  Write("assets/Oak.mat",
        R"({"shader": "lit", "textures": {"albedo": "/Content/Oak.mat.parts/_Missing.tex"}})");
  EXPECT_THAT(Findings(), ElementsAre("Oak.mat:1:42 missing-texture"));
}

TEST_F(MaterialTest, ASlotWithNoUsageOfItsOwnFollowsItsImagesMeta) {
  Write("assets/bumps_normal.png", MakePng(2));
  Write("assets/bumps_normal.png.meta", R"({"settings": {"usage": "linear"}})");
  Write("assets/Oak.mat", R"({"shader": "lit", "textures": {"t": "/Content/bumps_normal.tex"}})");
  const auto usage = [&] { return Must(DecodeTexture(Descriptor("bumps_normal.tex"))).usage; };
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(usage(), TextureUsage::kLinear);
  Remove("assets/bumps_normal.png.meta");
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(usage(), TextureUsage::kNormal);
}

TEST_F(MaterialTest, ATextureThatOnlyAFailingUserCausesCannotBeReferredTo) {
  Write("assets/data/d.json", R"({"$ref": "/Content/grain.normal.tex"})");
  const std::pair<std::string, std::string> users[] = {
      {"assets/Bumpy.gltf", MakeGltf({.normal_image = "grain.png"})},
      {"assets/Wood.mat", Read("assets/Wood.mat")}};
  Write(users[0].first, users[0].second);
  Cook();
  const Hash128 whole = Digest();
  for (const auto& [path, bytes] : users) {
    Write(path, bytes.substr(0, 10));
    EXPECT_THAT(Findings(), Contains("data/d.json:1:10 unresolved-reference")) << path;
    EXPECT_EQ(Must(DecodeTexture(Descriptor("grain.normal.tex"))).usage, TextureUsage::kNormal);
    Write(path, bytes);
    EXPECT_THAT(Findings(), testing::Not(Contains(HasSubstr("d.json")))) << path;
    EXPECT_EQ(Digest(), whole);
  }
}

TEST_F(MaterialTest, AnInstanceHoldsItsParentsValuesUnderItsOwn) {
  Write("assets/Dark.mat",
        R"({"parent": "/Content/Wood.mat", "parameters": {"tint": [0, 0.5, 0], "layers": 3},
    "textures": {"normal": {"asset": "/Content/grain.tex", "wrap": "clamp"}}})");
  EXPECT_THAT(Findings(), IsEmpty());
  const Material dark = Cooked("Dark.mat");
  EXPECT_TRUE(dark.is_instance && dark.double_sided);
  EXPECT_EQ(dark.shader, "lit");
  EXPECT_THAT(dark.FindParameter("tint")->numbers, ElementsAre(0, 0.5, 0));
  EXPECT_THAT(dark.FindParameter("gloss")->numbers, ElementsAre(0.5));
  EXPECT_EQ(dark.FindParameter("layers")->type, ParameterType::kInteger);
  EXPECT_EQ(dark.references.handles[0].key, Key("Wood.mat"));
  EXPECT_EQ(dark.FindTexture("normal")->sampler.wrap_v, Wrap::kClamp);
  EXPECT_EQ(dark.references.handles[dark.FindTexture("albedo")->texture].key, Key("grain.tex"));
  EXPECT_EQ(dark.references.handles[dark.FindTexture("normal")->texture].key,
            Key("grain.normal.tex"));
}

TEST_F(MaterialTest, AnInstanceCannotAddToOrRetypeItsParent) {
  Write("assets/Bad.mat", R"({"parent": "/Content/Wood.mat",
"parameters": {"tnit": [0, 0, 0], "gloss": true}, "textures": {"albedo": "/Content/none.tex"}})");
  Write("assets/Loop.mat", R"({"parent": "/Content/Loop.mat"})");
  Write("assets/Heir.mat", R"({"parent": "/Content/Bad.mat"})");
  Write("assets/Fine.mat",
        R"({"parent": "/Content/Crate.parts/Paint.mat", "parameters": {"roughnessFactor": 0}})");
  EXPECT_THAT(Findings(), ElementsAre("Bad.mat:2:16 unknown-key", "Bad.mat:2:44 invalid-value",
                                      "Bad.mat:2:74 missing-texture", "Heir.mat:1:12 failing-base",
                                      "Loop.mat:1:12 reference-cycle"));
}

TEST_F(MaterialTest, ARuleBindsImportedMaterialsByNameAndANodeOverridesThem) {
  Write("content.toml",
        "[[rule]]\nmatch = '*.gltf'\nsettings = { materials = { Paint = '/Content/Wood.mat' } } # "
        "all\n");
  Write("assets/S.scene", R"({"nodes": [{"mesh": {"asset": "/Content/Crate.parts/Box.mesh"}},
{"mesh": {"asset": "/Content/Crate.parts/Box.mesh", "materials": ["/Content/Crate.parts/Paint.mat"]}}]})");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/grain.png"));
  EXPECT_EQ(Drawn(Nodes("Crate.model"), 1).at(1), Key("Wood.mat"));
  EXPECT_EQ(Drawn(Nodes("S.scene"), 0).at(1), Key("Wood.mat"));
  EXPECT_EQ(Drawn(Nodes("S.scene"), 1).at(1), Key("Crate.parts/Paint.mat"));

  Must(StartCooker()->Move({{"assets/Wood.mat"}, "assets/Oak.mat"}));
  EXPECT_THAT(Read("content.toml"), HasSubstr("'/Content/Oak.mat' } } # all"));
  EXPECT_THAT(Findings(), IsEmpty());
  Remove("assets/Oak.mat");
  EXPECT_THAT(Findings(), ElementsAre("Crate.gltf:0:0 unresolved-reference"));
  EXPECT_EQ(Drawn(Nodes("S.scene"), 0).at(1), Key("Crate.parts/_Missing.mat"));
}

using DataTest = AuthoredProject;

TEST_F(DataTest, ARawFileIsCookedUnchangedAndOnlyOnce) {
  const std::string sound(3 << 20, 's');
  Write("assets/Step.OGG", sound);
  Write("assets/empty.lua", "");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/Step.OGG", "assets/empty.lua"));
  const Guid guid = IdentityOf("assets/Step.OGG").guid;
  Move("assets/Step.OGG", "assets/a/Step.OGG");
  EXPECT_THAT(Cook().imported, IsEmpty());
  EXPECT_EQ(IdentityOf("assets/a/Step.OGG").guid, guid);
  const RawAsset raw = Must(DecodeRawAsset(Descriptor("a/Step.OGG")));
  EXPECT_TRUE(
      Must(Must(LooseRoot::Mount(live_root()))->ReadPayload(raw.references.rows[0])).view() ==
      sound);
  ExpectSameAsCleanCook();
}

TEST_F(DataTest, AReferenceIsResolvedToAKeyFollowedAndChecked) {
  Write("assets/Step.ogg", "sound");
  Write("assets/data/loot.json",
        "[1,\n {\"sound\": {\"$ref\": \"/Content/Step.ogg\", \"volume\": 1.0}}]");
  Write("assets/M.mat",
        R"({"shader": "s", "parameters": {"loot": {"$ref": "/Content/data/loot.json"}}})");
  Write("assets/S.scene", R"({"nodes": [{"extras": {"paint": [{"$ref": "/Content/M.mat"}]}}]})");
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(Must(DecodeDataAsset(Descriptor("data/loot.json"))).json,
            Cat(R"([1,{"sound":{"$ref":")", Key("Step.ogg").ToString(), R"(","volume":1}}])"));
  EXPECT_EQ(Must(Must(LooseRoot::Mount(live_root()))->Closure(Key("S.scene"), {})).size(), 3);
  Remove("assets/Step.ogg");
  EXPECT_THAT(Findings(), ElementsAre("data/loot.json:2:21 unresolved-reference"));
  EXPECT_THAT(Must(DecodeDataAsset(Descriptor("data/loot.json"))).json,
              HasSubstr(R"("$ref":null)"));
}

TEST_F(DataTest, AnImportedNodesExtrasCanHoldAReference) {
  std::string model = MakeGltf(1);
  Write("assets/Bell.gltf", model.insert(model.find(R"("name":"Body")"),
                                         R"("extras":{"rings":{"$ref":"/Content/Ding.wav"}},)"));
  EXPECT_THAT(Findings(), ElementsAre("Bell.gltf:0:0 unresolved-reference"));
  Write("assets/Ding.wav", "sound");
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_THAT(Nodes("Bell.model").details[0].extras, HasSubstr(Key("Ding.wav").ToString()));
}

TEST_F(DataTest, APrototypeIsReadAgainOnceItsGuidIsItsOwn) {
  const std::string inner = R"({"guid": "00000000000000A1", "nodes": []})";
  Write("assets/Inner.prototype", inner);
  Write("assets/Outer.prototype", R"({"nodes": [{"prototype": "/Content/Inner.model"}]})");
  EXPECT_THAT(Findings(), IsEmpty());
  Write("assets/Copy.prototype", inner);
  EXPECT_THAT(Findings(), testing::Contains(HasSubstr("duplicate-guid")));
  Remove("assets/Copy.prototype");
  Write("assets/Inner.prototype", R"({"inherits": "/Content/Outer.model"})");
  EXPECT_THAT(Findings(), ElementsAre("Inner.prototype:1:14 reference-cycle",
                                      "Outer.prototype:1:26 reference-cycle"));
}

TEST_F(DataTest, ACircleIsAnErrorUntilOneReferenceIsWeak) {
  Write("assets/data/a.json", R"({"$ref": "/Content/S.scene"})");
  Write("assets/S.scene", R"({"nodes": [{"extras": {"$ref": "/Content/data/a.json"}}]})");
  EXPECT_THAT(Findings(),
              ElementsAre("S.scene:1:32 reference-cycle", "data/a.json:1:10 reference-cycle"));
  EXPECT_THAT(diagnostics_.at(0).message,
              HasSubstr("/Content/S.scene -> /Content/data/a.json -> /Content/S.scene"));
  Write(
      "assets/data/a.json",
      R"([{"$ref": "/Content/S.scene", "weak": true}, {"$ref": "/Content/data/a.json", "weak": true}])");
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_THAT(Must(DecodeDataAsset(Descriptor("data/a.json"))).references.weak, ElementsAre(0, 1));
  Remove("assets/data");
  Remove("assets/S.scene");
  EXPECT_THAT(Findings(), IsEmpty());
}

}  // namespace
}  // namespace content
