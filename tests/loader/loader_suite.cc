#include "tests/loader/loader_suite.h"

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <future>
#include <thread>

#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/texture.h"
#include "tests/support/sources.h"

namespace content {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

AssetKey KeyOf(const std::string& path) { return AssetKey::Of(VirtualPath::Trusted(path)); }

std::vector<std::string> PathsOf(const std::vector<AssetInfo>& assets) {
  std::vector<std::string> paths(assets.size());
  for (size_t i = 0; i < assets.size(); ++i) paths[i] = assets[i].path.str();
  return paths;
}

void PollUntil(AssetLoader& loader, const std::function<bool()>& done) {
  while (!done()) {
    loader.Wait(std::chrono::minutes(1));
    loader.Poll();
  }
}

float WidthOfLid(const Asset& crate) {
  const Bounds& bounds = crate.dependencies.at(KeyOf(kLid))->As<Mesh>()->bounds;
  return bounds.max[0] - bounds.min[0];
}

ExampleProject::ExampleProject() : folder_(testing::TempDir() + "example-XXXXXX") {
  folder_ = std::filesystem::canonical(mkdtemp(folder_.data()));
  std::filesystem::copy("examples/project", folder_, std::filesystem::copy_options::recursive);
}

ExampleProject::~ExampleProject() {
  daemon.reset();
  RemoveTree(folder_).IgnoreError();
}

void ExampleProject::Write(const std::string& path, const std::string& bytes) const {
  EXPECT_TRUE(WriteFile(Path(path), bytes).ok());
}

void ExampleProject::ScaleCrate(int scale) const {
  std::string meta = ReadFile("examples/project/assets/props/Crate.gltf.meta").value();
  Write("meta", meta.insert(meta.find("{}") + 1, Cat("\"scale\": ", scale)));
  std::filesystem::rename(Path("meta"), Path("assets/props/Crate.gltf.meta"));
}

Finished ExampleProject::Ctl(std::vector<std::string> arguments) const {
  const char* programs = std::getenv("CONTENT_PROGRAMS");
  arguments.insert(
      arguments.begin(),
      {"env", "-C", folder_,
       RealPath(JoinPath(programs == nullptr ? "." : programs, "contentctl/contentctl")).value()});
  return RunToEnd(arguments);
}

void ExampleProject::Pack(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), "pack");
  const Finished packed = Ctl(arguments);
  EXPECT_EQ(packed.exit_code, 0) << packed.output;
}

std::string ExampleProject::Read(const std::string& path) const {
  return ReadFile(Path(path)).value();
}

namespace {

TEST_P(LoaderSuite, ASceneComesWithAllThatItNeedsDecoded) {
  const SourceId id = Mount(project_);
  EXPECT_EQ(id, GetParam().first_id);
  const AssetRef yard = loader_->LoadNow(kYard).value();
  EXPECT_EQ(NodesOf(*yard).value().details.at(0).name, "View");
  const Resource& vertices = yard->dependencies.at(KeyOf(kLid))->resources.at(0);
  EXPECT_EQ(HashBytes64(vertices.bytes.view()), vertices.row.hash);
  EXPECT_EQ(vertices.key.value >> 32, uint64_t{id} << 16);
  const AssetRef dark = yard->dependencies.at(KeyOf("/Content/materials/DarkPlanks.mat"));
  EXPECT_TRUE(dark->As<Material>()->is_instance);
  const AssetRef planks = dark->dependencies.at(KeyOf("/Content/textures/Planks.tex"));
  EXPECT_GT(planks->As<Texture>()->mips.size(), 1);
  EXPECT_EQ(planks->resources.at(0).key.value >> 32, uint64_t{id} << 16 | 1);
  EXPECT_EQ(NodesOf(*loader_->LoadNow(KeyOf(kCrate)).value()).value().details.at(1).name, "Lid");
}

TEST_P(LoaderSuite, AWeakReferenceIsThereButIsNotLoadedWithItsOwner) {
  Mount(project_);
  const AssetRef loot = loader_->LoadNow("/Content/data/Loot.json").value();
  EXPECT_TRUE(loot->dependencies.empty());
  EXPECT_TRUE(loader_->LoadNow(loot->As<DataAsset>()->references.handles.at(0).key).ok());
}

TEST_P(LoaderSuite, BytesOutliveTheirAssetTheLoaderAndTheFiles) {
  Mount(project_);
  const Bytes sound = loader_->LoadNow(kSound).value()->resources.at(0).bytes;
  loader_.reset();
  project_.daemon.reset();
  std::filesystem::remove_all(std::filesystem::canonical(project_.Path()));
  EXPECT_EQ(sound.view(), ReadFile("examples/project/assets/audio/Creak.wav").value());
}

TEST_P(LoaderSuite, RequestsShareOneLoadDecodedOnAWorkerAndAnsweredOnlyByPoll) {
  Mount(project_);
  const std::thread::id owner = std::this_thread::get_id();
  std::atomic<int> decoded = 0;
  loader_->SetDecoder(AssetType::kRaw, [&](const Asset& asset, std::vector<AssetKey>& needs) {
    EXPECT_NE(std::this_thread::get_id(), owner);
    ++decoded;
    needs.push_back(KeyOf(kLid));
    return std::any(asset.resources[0].bytes.size());
  });
  std::vector<AssetRef> got;
  for (int i = 0; i < 20; ++i) {
    loader_->Load(i % 2 == 0 ? kSound : kYard, [&](const absl::StatusOr<AssetRef>& asset) {
      EXPECT_EQ(std::this_thread::get_id(), owner);
      got.push_back(asset.value()->info.type == AssetType::kRaw
                        ? *asset
                        : (*asset)->dependencies.at(KeyOf(kSound)));
    });
  }
  loader_->Wait(std::chrono::minutes(1));
  EXPECT_TRUE(got.empty());
  PollUntil(*loader_, [&] { return got.size() == 20; });
  EXPECT_THAT(got, testing::Each(got[0]));
  EXPECT_EQ(decoded, 1);
  EXPECT_EQ(*got[0]->As<size_t>(), 2044);
  EXPECT_TRUE(got[0]->dependencies.contains(KeyOf(kLid)));

  const std::weak_ptr<const Asset> watched = got[0];
  got.clear();
  EXPECT_TRUE(watched.expired());
}

TEST_P(LoaderSuite, ACancelledRequestIsNeverAnsweredAndAnotherForTheSameAssetIs) {
  Mount(project_);
  std::promise<void> gate;
  std::atomic<bool> decoding = false;
  loader_->SetDecoder(AssetType::kScene, [&, open = gate.get_future().share()](
                                             const Asset& asset, std::vector<AssetKey>& needs) {
    decoding = true;
    open.wait();
    return DecodeAsset(asset, needs);
  });
  bool answered = false;
  const auto never = [](const absl::StatusOr<AssetRef>& /*asset*/) { ADD_FAILURE(); };
  loader_->Cancel(loader_->Load(kCrate, never));
  const AssetLoader::RequestId cancelled = loader_->Load(kYard, never);
  loader_->Load(kYard, [&](const absl::StatusOr<AssetRef>& asset) { answered = asset.ok(); });
  // Poll() does not block on the worker that is held.
  while (!decoding) loader_->Poll();
  loader_->Cancel(cancelled);
  gate.set_value();
  PollUntil(*loader_, [&] { return answered; });
  loader_->Load(kCrate, never);
  loader_.reset();
}

TEST_P(LoaderSuite, AFailingDependencyFailsItsOwnerAndSaysWhich) {
  Mount(project_);
  loader_->SetDecoder(AssetType::kRaw,
                      [](const Asset& /*asset*/, std::vector<AssetKey>& /*needs*/) {
                        return absl::InternalError("no codec");
                      });
  EXPECT_THAT(std::string(loader_->LoadNow(kYard).status().message()),
              AllOf(HasSubstr(kSound), HasSubstr("no codec"), HasSubstr(kYard)));
  loader_->SetDecoder(AssetType::kRaw, nullptr);
  EXPECT_TRUE(loader_->LoadNow(kYard).ok());
}

TEST_P(LoaderSuite, ACircleOfDependenciesIsCutSoThatItLoadsAndIsFreed) {
  Mount(project_);
  loader_->SetDecoder(AssetType::kRaw, [](const Asset& /*asset*/, std::vector<AssetKey>& needs) {
    needs = {KeyOf(kYard), KeyOf(kSound)};
    return std::any();
  });
  const std::weak_ptr<const Asset> yard = loader_->LoadNow(kYard).value();
  EXPECT_TRUE(yard.expired());
}

TEST_P(LoaderSuite, TheFirstSourceWinsAndDependenciesStayInTheirOwn) {
  ExampleProject overrides;
  overrides.ScaleCrate(3);
  ASSERT_TRUE(RemoveTree(overrides.Path("assets/scenes")).ok() &&
              RemoveTree(overrides.Path("assets/data")).ok());
  const SourceId first = Mount(overrides);
  EXPECT_EQ(Mount(project_), first + 1);
  EXPECT_EQ(Mount(overrides), first);
  const AssetRef crate = loader_->LoadNow(kCrate).value();
  const AssetRef yard = loader_->LoadNow(kYard).value();
  EXPECT_EQ(crate->source, first);
  EXPECT_EQ(yard->dependencies.at(KeyOf(kLid))->source, first + 1);
  EXPECT_FLOAT_EQ(WidthOfLid(*crate), 3 * WidthOfLid(*yard));

  const VirtualPathResolver resolver = loader_->resolver();
  ASSERT_EQ(resolver.sources().size(), 2);
  const absl::Status miss = loader_->LoadNow("/Content/None.model").status();
  EXPECT_TRUE(absl::IsNotFound(miss));
  EXPECT_THAT(std::string(miss.message()),
              AllOf(HasSubstr("/Content/None.model (" + KeyOf("/Content/None.model").ToString()),
                    HasSubstr(Cat(resolver.sources()[0].path, " (id ", first, "), then ",
                                  resolver.sources()[1].path))));
  const Diagnostics collisions = resolver.FindCollisions({Collision::kKeyWithOtherBytes}).value();
  std::map<std::string, std::string> kinds;
  for (const Diagnostic& found : collisions)
    kinds[found.message.substr(0, found.message.find(' '))] =
        Cat(found.code, " ", SeverityName(found.severity));
  EXPECT_EQ(kinds[kLid], "key-collision error");
  EXPECT_EQ(kinds[kSound], "duplicate-asset warning");
  EXPECT_FALSE(kinds.contains(kYard));

  std::vector<std::string> folders;
  ListQuery query{.prefix = "/Content", .recursive = false, .limit = 2};
  do {
    const Listing page = resolver.List(query).value();
    folders.insert(folders.end(), page.folders.begin(), page.folders.end());
    query.after = page.next;
  } while (!query.after.empty());
  EXPECT_THAT(folders, ElementsAre("/Content/audio/", "/Content/characters/", "/Content/data/",
                                   "/Content/materials/", "/Content/props/", "/Content/prototypes/",
                                   "/Content/scenes/", "/Content/sky/", "/Content/textures/"));
  loader_.reset();
}

TEST_P(LoaderSuite, PathsAndKeysResolveBothWaysAndOnlyInTheirCanonicalForm) {
  Mount(project_);
  const VirtualPathResolver resolver = loader_->resolver();
  EXPECT_EQ(resolver.KeyOf(kCrate).value(), KeyOf(kCrate));
  EXPECT_EQ(resolver.PathOf(KeyOf(kCrate)).value().str(), kCrate);
  EXPECT_FALSE(resolver.KeyOf("/Content/props/crate.model").ok());
  EXPECT_THAT(std::string(resolver.KeyOf("/Content/x/../props/Crate.model").status().message()),
              HasSubstr(". or .. segment"));
}

TEST_P(LoaderSuite, ARemovedSourceIsAReloadAndItsRequestsLookElsewhere) {
  const SourceId id = Mount(project_);
  const AssetRef crate = loader_->LoadNow(kCrate).value();
  loader_->Poll();
  std::vector<Reload> reloads;
  loader_->SetReloadCallback([&](const Reload& reload) { reloads.push_back(reload); });
  std::optional<absl::Status> yard;
  loader_->Load(kYard, [&](const absl::StatusOr<AssetRef>& asset) { yard = asset.status(); });
  loader_->Wait(std::chrono::minutes(1));
  loader_->Poll({});

  ASSERT_EQ(loader_->RemoveSource(id), absl::OkStatus());
  PollUntil(*loader_, [&] { return yard.has_value() && !reloads.empty(); });
  EXPECT_TRUE(absl::IsNotFound(*yard));
  EXPECT_THAT(PathsOf(reloads.back().removed), testing::IsSupersetOf({kCrate, kLid}));
  EXPECT_GT(WidthOfLid(*crate), 0);
  EXPECT_TRUE(absl::IsNotFound(loader_->RemoveSource(id)));
  EXPECT_EQ(Mount(project_), id + 1);
  EXPECT_TRUE(loader_->LoadNow(kYard).ok());
}

TEST_P(LoaderSuite, APartOfAPayloadIsReadAloneAndNoneBeyondItsEnd) {
  Mount(project_);
  const AssetRef sound = loader_->LoadNow(kSound).value();
  const Resource& whole = sound->resources.at(0);
  const auto container = loader_->resolver().sources().at(0).container;
  EXPECT_EQ(container->ReadPayloadRange(whole.key.row(), 7, 100).value().view(),
            whole.bytes.view().substr(7, 100));
  EXPECT_TRUE(
      absl::IsOutOfRange(container->ReadPayloadRange(whole.key.row(), 7, whole.row.size).status()));
}

TEST_P(LoaderSuite, SmallMipsComeFirstAndALaterRequestAddsTheRest) {
  constexpr char kMaterial[] = "/Content/materials/Planks.mat";
  project_.Write("assets/textures/Planks.png", MakePng(1, 256));
  Mount(project_);
  const auto planks = [](const AssetRef& material) {
    return material->dependencies.begin()->second;
  };
  const AssetRef far = loader_->LoadNow(kMaterial, {.largest_mip_side = 70}).value();
  const Mip& largest = planks(far)->As<Texture>()->mips.at(2);
  EXPECT_EQ(planks(far)->first_mip, 2);
  EXPECT_EQ(planks(far)->resources[0].bytes.size(), largest.offset + largest.size);
  EXPECT_EQ(loader_->LoadNow(kMaterial, {.largest_mip_side = 8, .finest_lod = 1}).value(), far);

  const AssetRef near = loader_->LoadNow(kMaterial, {.page_in = true}).value();
  const Resource& whole = planks(near)->resources[0];
  EXPECT_EQ(planks(near)->first_mip, 0);
  EXPECT_EQ(HashBytes64(whole.bytes.view()), whole.row.hash);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(whole.bytes.view().data()) % 16, 0);
  EXPECT_EQ(planks(far)->first_mip, 2);
  EXPECT_EQ(loader_->LoadNow(kMaterial, {.largest_mip_side = 8}).value(), near);
}

TEST_P(LoaderSuite, FinerLevelsAndTheirMeshletsAreLeftOutUntilTheyAreAskedFor) {
  std::string grid;
  for (int i = 0; i < 400; ++i) grid += Cat("v ", i % 20, " 0 ", i / 20, "\n");
  for (int i = 1; i < 380; ++i)
    grid += i % 20 == 0 ? "" : Cat("f ", i, " ", i + 20, " ", i + 21, " ", i + 1, "\n");
  project_.Write("assets/Ground.obj", "o Grid\n" + grid);
  project_.Write("assets/Ground.obj.meta", R"({"settings": {"lods": 2, "meshlets": true}})");
  Mount(project_);
  const auto held = [&](uint32_t level) {
    const AssetRef mesh =
        loader_->LoadNow("/Content/Ground.parts/Grid.mesh", {.finest_lod = level}).value();
    const Submesh& submesh = mesh->As<Mesh>()->submeshes.at(0);
    std::string rows = Cat(mesh->first_lod, " ");
    for (const uint32_t row :
         {submesh.vertices.row, submesh.lods.at(1).index_row, submesh.lods[0].index_row,
          submesh.index_row, submesh.meshlets.value_or(MeshletBuffers{}).row})
      rows += HashBytes64(mesh->resources[row].bytes.view()) == mesh->resources[row].row.hash ? "+"
                                                                                              : "-";
    return std::pair(rows, mesh);
  };
  const auto coarse = held(9);
  EXPECT_EQ(coarse.first, "2 ++---");
  EXPECT_EQ(held(1).first, "1 +++--");
  EXPECT_EQ(held(0).first, "0 +++++");
  EXPECT_EQ(held(0).second->resources[0].bytes.view().data(),
            coarse.second->resources[0].bytes.view().data());
  EXPECT_EQ(held(9).second, coarse.second);
}

TEST_P(LoaderSuite, OnlyTheOwningThreadMounts) {
  EXPECT_TRUE(absl::IsFailedPrecondition(std::async(std::launch::async, [&] {
                                           return GetParam().mount(*loader_, project_).status();
                                         }).get()));
}

}  // namespace
}  // namespace content
