#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>
#include "cooker/kinds/all_kinds.h"
#include "cooker/link/memory_view.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

constexpr char kOneTexel[] =
    "BM:\0\0\0\0\0\0\0006\0\0\0(\0\0\0\1\0\0\0\1\0\0\0\1\0\30\0\0\0\0\0\4\0\0\0"
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\2\3";

std::vector<std::string> PathsOf(const Linked& linked) {
  std::vector<std::string> paths;
  for (const LinkedAsset& asset : linked.delta.assets) paths.push_back(asset.path.str());
  return paths;
}

std::vector<Hash128> JobKeysOf(const KindTable& kinds, const SettingValues& settings) {
  MemoryView view(kinds);
  view.AddSource("assets/a.png").settings = settings;
  const Needs needs = std::get<Needs>(Link(view.FactsOf("assets/a.png"), view));
  std::vector<Hash128> keys;
  for (const auto& [key, job] : needs.jobs) keys.push_back(key);
  return keys;
}

TEST(KindsTest, NoExtensionHasTwoKindsAndEverySettingHasHelpAndASoundDefault) {
  std::set<std::string> extensions;
  for (const Kind& kind : AllKinds().all()) {
    for (const std::string& extension : kind.extensions)
      EXPECT_TRUE(extensions.insert(extension).second) << extension;
    for (const Setting& row : kind.settings) {
      EXPECT_THAT(row.help, Not(IsEmpty())) << row.name;
      EXPECT_EQ(AllKinds().settings().Find(row.name)->help, row.help) << "two rows have one name";
      if (row.IsTable()) continue;
      EXPECT_TRUE(AllKinds().settings().Check({{row.name, row.fallback}}).ok()) << row.name;
    }
  }
}

TEST(KindsTest, AddingAMeshSettingChangesNoTexturesJob) {
  KindTable later;
  for (Kind kind : AllKinds().all()) {
    if (kind.name == "gltf") kind.settings.push_back(Setting::Flag("weld", false, "Welds."));
    later.Add(std::move(kind));
  }
  EXPECT_EQ(JobKeysOf(later, {{"weld", {1}}, {"lods", {2}}}), JobKeysOf(AllKinds(), {}));
  EXPECT_NE(JobKeysOf(later, {{"mips", {0}}}), JobKeysOf(AllKinds(), {}));
}

TEST(KindsTest, AnImageMakesATextureForEachUseThatMaterialsHave) {
  MemoryView view(AllKinds());
  view.AddSource("assets/a.bmp", std::string(kOneTexel, sizeof(kOneTexel)));
  view.AddSource("assets/m.mat", R"({"shader": "s", "textures": {
      "baseColorTexture": "/Content/a.tex", "normalTexture": "/Content/a.tex"}})");
  EXPECT_THAT(PathsOf(view.LinkFully("assets/a.bmp")), ElementsAre("/Content/a.tex"));
  view.LinkFully("assets/m.mat");
  EXPECT_THAT(PathsOf(view.LinkFully("assets/a.bmp")),
              ElementsAre("/Content/a.tex", "/Content/a.normal.tex"));
  const Linked material = view.LinkFully("assets/m.mat");
  EXPECT_THAT(material.diagnostics, IsEmpty());
  EXPECT_EQ(material.delta.assets.at(0).needs.size(), 2);
}

TEST(KindsTest, ASceneDependsOnTheFileOfAPrototypeThatItInstances) {
  MemoryView view(AllKinds());
  view.AddSource("assets/p.prototype", R"({"nodes": [{"name": "Lamp"}]})");
  view.AddSource("assets/s.scene", R"({"nodes": [{"prototype": "/Content/p.model"}]})");
  view.LinkFully("assets/p.prototype");
  const Linked scene = view.LinkFully("assets/s.scene");
  EXPECT_THAT(PathsOf(scene), ElementsAre("/Content/s.scene"));
  EXPECT_THAT(scene.inputs, Contains(Key("assets/p.prototype")));
}

}  // namespace
}  // namespace content
