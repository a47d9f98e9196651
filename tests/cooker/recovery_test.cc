#include <sqlite3.h>

#include "base/path.h"
#include "base/text.h"
#include "container/loose_root.h"
#include "tests/support/observed_disk.h"
#include "tests/support/power_cut.h"
#include "tests/support/scratch_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Two generations, so that the next publish reuses a retired stage.
void CookTheOldTree(const ScratchProject& project) {
  project.Write("assets/a.gltf",
                MakeGltf({.color_image = "wood.png", .embedded_image = MakePng(9)}));
  project.Write("assets/wood.png", MakePng(1));
  project.Write("assets/gone/b.gltf", MakeGltf(2));
  const auto cooker = project.StartCooker();
  Must(cooker->Cook({}));
  project.Write("assets/c.gltf", MakeGltf(3));
  Must(cooker->Cook({}));
}

void MakeTheNewTree(const ScratchProject& project) {
  project.Write("assets/wood.png", MakePng(2));
  project.Write("assets/c.gltf", MakeGltf({.parts = {{"Body", 4}, {"Lid", 5}}}));
  project.Write("assets/new/d.gltf", MakeGltf(6));
  project.Remove("assets/gone");
}

class FaultTest : public testing::Test {
 protected:
  FaultTest() {
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    CookTheOldTree(project);
    old_digest_ = project.Digest();
    MakeTheNewTree(project);
    project.Cook();
    new_digest_ = project.Digest();
    new_sources_ = ReadTree(project.Path("assets"));
  }

  // Then once more, so that the stage which the fault touched is also the live one once.
  void ExpectRepaired(const ScratchProject& project, Cooker& cooker) {
    const CookReply reply = Must(cooker.Cook({}));
    EXPECT_THAT(Codes(reply.report.diagnostics), IsEmpty());
    EXPECT_EQ(reply.snapshot->source().digest, new_digest_);
    EXPECT_EQ(project.Digest(), new_digest_);
    EXPECT_EQ(ReadTree(project.Path("assets")), new_sources_);
    project.Write("assets/e.gltf", MakeGltf(7));
    // A barrier makes no repairs, so it shows the stage as it was left.
    const Hash128 next = Must(cooker.Cook({.only_barrier = true})).snapshot->source().digest;
    EXPECT_EQ(project.Digest(), next);
  }

  Hash128 old_digest_;
  Hash128 new_digest_;
  std::map<std::string, std::string> new_sources_;
};

TEST_F(FaultTest, AfterAnyOneOperationFailsTheRootIsWholeAndTheNextCookIsRight) {
  int failed_cooks = 0;
  for (int nth = 0, count = 1; nth < count && !HasFailure(); ++nth) {
    const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
    CookTheOldTree(project);
    MakeTheNewTree(project);
    auto cooker = project.StartCooker();
    absl::StatusOr<CookReply> reply;
    std::string victim;
    {
      count = 0;
      const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
        if (count++ != nth) return 0;
        victim = path;
        return operation == FileOperation::kRead ? EIO : ENOSPC;
      });
      reply = cooker->Cook({.jobs = 1});
      count = std::max(count, victim.empty() ? 0 : nth + 2);
    }
    SCOPED_TRACE(Cat("operation ", nth, " on ", victim));
    failed_cooks += reply.ok() ? 0 : 1;
    const Hash128 digest = project.Digest();
    // A source that could not be read fails alone, and the others go ahead.
    if (!reply.ok() || !HasErrors(reply->report.diagnostics)) {
      EXPECT_THAT(digest, testing::AnyOf(old_digest_, new_digest_));
    }
    reply = absl::UnknownError("");
    if (nth % 2 == 0) {
      cooker.reset();
      cooker = project.StartCooker();
    }
    ExpectRepaired(project, *cooker);
  }
  EXPECT_GT(failed_cooks, 50);
}

TEST_F(FaultTest, AfterAPowerCutAtAnyPointTheRootIsWhollyOldOrWhollyNew) {
  using Loses = DurableModel::Loses;
  for (const Loses loses : {Loses::kEverything, Loses::kOnlyContents, Loses::kOnlyNames}) {
    std::set<Hash128> seen;
    for (int nth = 0, count = 0; nth <= count && !HasFailure(); ++nth) {
      SCOPED_TRACE(Cat("cut at ", nth, ", loss ", static_cast<int>(loses)));
      const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
      CookTheOldTree(project);
      MakeTheNewTree(project);
      DurableModel model(project.root(), project.Path("../limbo"));
      bool answered = false;
      {
        count = 0;
        const ObservedDisk disk([&](FileOperation operation, const std::string& path) {
          if (operation == FileOperation::kRead) return 0;
          if (count++ >= nth) return EIO;
          model.Note(operation, path);
          return 0;
        });
        if (const auto cooker = Cooker::Start({project.root()}); cooker.ok())
          answered = (*cooker)->Cook({.jobs = 1}).ok();
      }
      model.Cut(loses);
      const Hash128 digest = project.Digest();
      EXPECT_THAT(digest, testing::AnyOf(answered ? new_digest_ : old_digest_, new_digest_));
      seen.insert(digest);
      ExpectRepaired(project, *project.StartCooker());
    }
    EXPECT_EQ(seen.size(), 2);
  }
}

TEST_F(FaultTest, ACookOnAFullDiskFailsClearlyAndTheLastGenerationIsStillServed) {
  const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
  CookTheOldTree(project);
  MakeTheNewTree(project);
  const auto cooker = project.StartCooker();
  {
    const ObservedDisk full([](FileOperation operation, const std::string& /*path*/) {
      return operation == FileOperation::kWrite ? ENOSPC : 0;
    });
    EXPECT_THAT(std::string(cooker->Cook({}).status().message()),
                testing::AnyOf(HasSubstr("No space left"), HasSubstr("disk is full")));
    EXPECT_TRUE(Must(cooker->TimelineOf(""))->Newest()->Find("/Content/gone/b.model").ok());
  }
  EXPECT_EQ(project.Digest(), old_digest_);
  ExpectRepaired(project, *cooker);
}

class DamageTest : public testing::Test, public ScratchProject {
 protected:
  DamageTest() {
    CookTheOldTree(*this);
    digest_ = Digest();
  }

  void Scribble(const std::string& path, uint64_t offset, size_t size = 1) {
    const File file = Must(File::Open(Path(path), File::Mode::kUpdate));
    std::string bytes = Must(file.ReadAt(offset, size));
    for (char& byte : bytes) byte = static_cast<char>(~byte);
    MustBeOk(file.WriteAt(offset, bytes));
  }

  void RunSql(const char* sql) {
    sqlite3* connection = nullptr;
    sqlite3_open(Path("content/catalog.db").c_str(), &connection);
    EXPECT_EQ(sqlite3_exec(connection, sql, nullptr, nullptr, nullptr), SQLITE_OK);
    sqlite3_close(connection);
  }

  void ExpectRepairedWithoutImports() {
    const ProjectReport report = Cook();
    EXPECT_THAT(report.imported, IsEmpty());
    EXPECT_THAT(Codes(report.diagnostics), IsEmpty());
    EXPECT_EQ(Digest(), digest_);
  }

  Hash128 digest_;
};

TEST_F(DamageTest, ADamagedOrLostCatalogIsRebuiltFromTheStore) {
  for (const uint64_t offset : {0, 4096 * 3, 4096 * 20}) {
    Scribble("content/catalog.db", offset, 4096);
    ExpectRepairedWithoutImports();
  }
  Remove("content/catalog.db");
  ExpectRepairedWithoutImports();
}

TEST_F(DamageTest, DamageThatAReaderFindsIsRepairedByTheNextCook) {
  RunSql("UPDATE descriptors SET bytes = 'junk'");
  const auto cooker = StartCooker();
  const AssetKey key = AssetKey::Of(VirtualPath::Trusted("/Content/a.model"));
  EXPECT_FALSE(Must(cooker->TimelineOf(""))->Newest()->ReadDescriptor(key).ok());
  EXPECT_TRUE(Must(cooker->Cook({})).snapshot->ReadDescriptor(key).ok());
}

TEST_F(DamageTest, ACatalogFromANewerVersionIsRefusedAndLeftAlone) {
  RunSql("PRAGMA user_version = 99");
  const std::string before = Read("content/catalog.db");
  EXPECT_THAT(std::string(Cooker::Start({root()}).status().message()),
              HasSubstr("schema version 99"));
  EXPECT_EQ(Read("content/catalog.db"), before);
}

TEST_F(DamageTest, DamageAnywhereInTheStoreIsAMiss) {
  for (const bool at_the_end : {true, false}) {
    for (const auto& [name, bytes] : ReadTree(Path("content/store")))
      Scribble("content/store/" + name, at_the_end ? bytes.size() - 1 : 30);
    Remove("content/cooked");
    EXPECT_THAT(Codes(Cook().diagnostics), IsEmpty());
    EXPECT_EQ(Digest(), digest_);
  }
}

TEST_F(DamageTest, CookRepairsARootWhoseFilesWereDeletedOrChanged) {
  const std::string live = "content/cooked/desktop/";
  for (const char* file : {"assets/a.parts/Body.mesh", "assets/gone", "container.index.bin",
                           "resources/buffers.table", "resources/textures.data", ""}) {
    SCOPED_TRACE(file);
    Remove(live + file);
    ExpectRepairedWithoutImports();
  }
  for (const char* file : {"assets/c.model", "container.index.bin", "resources/textures.table",
                           "resources/buffers.data"}) {
    SCOPED_TRACE(file);
    Scribble(live + file, 20);
    ExpectRepairedWithoutImports();
  }
}

TEST_F(DamageTest, AStageThatAReaderHoldsIsNotReusedAndItsPayloadsOutliveIt) {
  auto held = Must(LooseRoot::Mount(live_root()));
  const Bytes payload = Must(held->ReadPayload({ResourceKind::kBuffer, 1}));
  const std::string bytes(payload.view());
  const AssetKey key = Must(held->Find("/Content/c.parts/Body.mesh")).key;
  const std::string descriptor(Must(held->ReadDescriptor(key)).view());
  for (int shape = 10; shape < 20; ++shape) {
    if (shape == 15) {
      EXPECT_EQ(Must(held->ReadDescriptor(key)).view(), descriptor);
      held.reset();
      Remove("assets/a.gltf");
      Remove("assets/gone");
    }
    Write("assets/c.gltf", MakeGltf({.parts = {{"Body", shape}}, .triangles = 20000}));
    Cook();
  }
  EXPECT_EQ(payload.view(), bytes);
}

}  // namespace

TEST(LargeRootTest, CookFindsADeletedDescriptorAndCleanOneThatWasOverwritten) {
  const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
  TestModel model;
  for (int i = 0; i < 1000; ++i) model.parts.push_back({Cat("Part", i)});
  for (int i = 0; i < 11; ++i) project.Write(Cat("assets/", i, ".gltf"), MakeGltf(model));
  project.Cook();
  const std::string file = "content/cooked/desktop/assets/7.parts/Part500.mesh";
  const std::string bytes = project.Read(file);
  project.Remove(file);
  project.Cook();
  EXPECT_EQ(project.Read(file), bytes);
  MustBeOk(Must(File::Open(project.Path(file), File::Mode::kUpdate)).WriteAt(0, "?"));
  Must(project.StartCooker()->Clean({}));
  EXPECT_EQ(project.Read(file), bytes);
}

}  // namespace content
