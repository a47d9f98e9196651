// The loader over roots and paks. This needs no gRPC, so it also runs under ThreadSanitizer.

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/text.h"
#include "container/export.h"
#include "container/loose_root.h"
#include "container/pack.h"
#include "container/pak_file.h"
#include "container/validate.h"
#include "format/descriptor.h"
#include "tests/loader/loader_suite.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

absl::StatusOr<SourceId> MountRoot(AssetLoader& loader, ExampleProject& project) {
  EXPECT_EQ(project.Ctl({"cook"}).exit_code, 0);
  return loader.AddLooseCookedRoot(project.Path("content/cooked/desktop"));
}

absl::StatusOr<SourceId> MountPak(AssetLoader& loader, ExampleProject& project) {
  EXPECT_EQ(project.Ctl({"pack", "game.pak"}).exit_code, 0);
  return loader.AddPakFile(project.Path("game.pak"));
}

absl::StatusOr<SourceId> MountCompressed(AssetLoader& loader, ExampleProject& project) {
  EXPECT_EQ(project.Ctl({"pack", "game.pak", "--compress"}).exit_code, 0);
  return loader.AddPakFile(project.Path("game.pak"));
}

absl::StatusOr<SourceId> MountFromMemory(AssetLoader& loader, ExampleProject& project) {
  project.Pack({"game.pak"});
  return loader.AddPak(PakData::InMemory(project.Path("memory"), Bytes(project.Read("game.pak"))));
}

// At an odd offset, so that no payload is aligned.
absl::StatusOr<SourceId> MountFromArchive(AssetLoader& loader, ExampleProject& project) {
  project.Pack({"game.pak"});
  const std::string pak = project.Read("game.pak");
  project.Write("new.apk", "before!" + pak + "after");
  std::filesystem::rename(project.Path("new.apk"), project.Path("game.apk"));
  return loader.AddPak(PakData::InFile(project.Path("game.apk"), 7, pak.size()));
}

template <bool kIsCompressed>
absl::StatusOr<SourceId> MountThroughReads(AssetLoader& loader, ExampleProject& project) {
  project.Pack({"game.pak", kIsCompressed ? "--compress" : "--no-compress"});
  const std::string pak = project.Read("game.pak");
  return loader.AddPak(PakData::ReadThrough(
      project.Path("reads"), pak.size(), [pak](uint64_t offset, std::span<char> out) {
        EXPECT_EQ(pak.copy(out.data(), out.size(), offset), out.size());
        return absl::OkStatus();
      }));
}

// Of a pak of version 1, a DLC and a patch.
absl::StatusOr<SourceId> MountStack(AssetLoader& loader, ExampleProject& project) {
  project.Pack({"game.pak", "--only", "/Content/textures"});
  project.Pack({"dlc.pak", "--base", "game.pak", "--only", "/Content/props"});
  project.Pack({"patch.pak", "--base", "game.pak", "--base", "dlc.pak"});
  absl::StatusOr<SourceId> id = loader.AddPakFile(project.Path("game.pak"));
  for (const char* layer : {"dlc.pak", "patch.pak"}) {
    EXPECT_TRUE(!id.ok() || loader.AddPakLayer(*id, project.Path(layer)).ok());
  }
  return id;
}

INSTANTIATE_TEST_SUITE_P(
    Stored, LoaderSuite,
    testing::Values(KindOfSource{"root", 0x8000, MountRoot}, KindOfSource{"pak", 0, MountPak},
                    KindOfSource{"compressed", 0, MountCompressed},
                    KindOfSource{"stack", 0, MountStack},
                    KindOfSource{"memory", 0, MountFromMemory},
                    KindOfSource{"archive", 0, MountFromArchive},
                    KindOfSource{"reads", 0, MountThroughReads<false>},
                    KindOfSource{"compressed reads", 0, MountThroughReads<true>}));

class StoredTest : public testing::Test, public ExampleProject {
 protected:
  std::string PackOnly(const std::string& asset) {
    EXPECT_EQ(Ctl({"pack", "small.pak", "--only", asset}).exit_code, 0);
    return ReadFile(Path("small.pak")).value();
  }

  static Diagnostics Faults(const std::string& pak,
                            PakFile::Checks checks = PakFile::Checks::kAll) {
    Diagnostics faults;
    const auto file = PakFile::FromBytes("a.pak", Bytes(pak), checks, faults);
    return faults.empty() ? ValidateContent(*file).value() : faults;
  }

  AssetLoader loader_;
};

TEST_F(StoredTest, IdsCountByKindAndARootIsOneMountByAnySpellingAcrossACook) {
  EXPECT_EQ(MountRoot(loader_, *this).value(), 0x8000);
  EXPECT_EQ(MountPak(loader_, *this).value(), 0);
  ASSERT_EQ(Ctl({"export", "out"}).exit_code, 0);
  EXPECT_EQ(loader_.AddLooseCookedRoot(Path("out/")).value(), 0x8001);
  ASSERT_TRUE(MakeSymlink("out", Path("link")).ok());
  for (const char* spelling : {"out", "link", "assets/../out//", "out/."})
    EXPECT_EQ(loader_.AddLooseCookedRoot(Path(spelling)).value(), 0x8001) << spelling;
  ScaleCrate(2);
  EXPECT_EQ(MountRoot(loader_, *this).value(), 0x8000);
  const std::vector<MountedSource> sources = loader_.resolver().sources();
  ASSERT_EQ(sources.size(), 3);
  EXPECT_EQ(sources[1].name, "game.pak");
  EXPECT_EQ(sources[2].path, Path("out"));
}

TEST_F(StoredTest, ADamagedSourceIsRefusedWithItsPathVersionAndRuleAndTakesNoId) {
  std::string pak = PackOnly(kLid);
  pak[600] ^= 1;
  Write("bad.pak", pak);
  EXPECT_THAT(
      std::string(loader_.AddPakFile(Path("bad.pak")).status().message()),
      testing::AllOf(HasSubstr(Path("bad.pak")), HasSubstr("pak version 1"), HasSubstr("CRC")));
  ASSERT_EQ(Ctl({"export", "out"}).exit_code, 0);
  Write("out/assets/props/Crate.model", "x");
  EXPECT_THAT(std::string(loader_.AddLooseCookedRoot(Path("out")).status().message()),
              testing::AllOf(HasSubstr(Path("out")), HasSubstr("index version 1"),
                             HasSubstr("the index records")));
  EXPECT_EQ(loader_.AddPakFile(Path("small.pak")).value(), 0);
}

TEST_F(StoredTest, APakHasThePublishedLayout) {
  const std::string pak = PackOnly(kLid);
  const auto u32 = [&](size_t at) { return LoadAt<uint32_t>(pak, at); };
  const auto u64 = [&](size_t at) { return LoadAt<uint64_t>(pak, at); };
  const size_t footer = pak.size() - 256;
  EXPECT_EQ(pak.substr(0, 64), std::string("OXPAK\0\0\0\1\0\1", 11) + std::string(53, '\0'));
  EXPECT_EQ(pak.substr(footer + 248), "OXPAKEND");
  EXPECT_THAT((std::array{u64(footer + 8), u64(footer + 16), u64(footer + 24), u64(footer + 32),
                          u64(footer + 40)}),
              ElementsAre(64, 1, 256, 256, 512));
  EXPECT_THAT((std::array{u32(footer + 80), u32(footer + 84), u32(footer + 96), u32(footer + 100)}),
              ElementsAre(1, 40, 3, 32));
  EXPECT_EQ(pak.substr(footer + 56, 16) + pak.substr(footer + 104, 16), std::string(32, '\0'));
  EXPECT_THAT(
      (std::array{u64(u64(footer + 72)), u64(u64(footer + 88)), u64(u64(footer + 88) + 32)}),
      ElementsAre(256, 0, 512));
  const size_t entry = u64(footer);
  EXPECT_EQ(pak.substr(entry, 17), Cat(KeyOf(kLid).view(), "\x82"));
  EXPECT_EQ(u64(entry + 17), entry);
  EXPECT_EQ(u64(entry + 25), u64(footer + 88) + 3 * 32);
  EXPECT_TRUE(DecodeBlob(pak.substr(u64(entry + 25), u32(entry + 33))).ok());
  const auto length = static_cast<uint32_t>(strlen(kLid));
  EXPECT_EQ(pak.substr(u64(footer + 120), u64(footer + 128)),
            Cat("OXPAKBIX", Serialize(1U, 1U, length, 0U, KeyOf(kLid), 0U, length), kLid));
  uint32_t crc = UINT32_MAX;
  for (const char byte : pak.substr(0, footer + 244) + pak.substr(footer + 248)) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ ((crc & 1) == 0 ? 0 : 0xEDB88320);
  }
  EXPECT_EQ(u32(footer + 244), ~crc);
}

TEST_F(StoredTest, EveryTruncationAndEveryChangedByteOfAPakIsRefused) {
  const std::string pak = PackOnly(kLid);
  ASSERT_THAT(Faults(pak), IsEmpty());
  for (size_t at = 0; at < pak.size(); ++at) {
    EXPECT_FALSE(Faults(pak.substr(0, at)).empty()) << at;
    EXPECT_FALSE(
        Faults(pak.substr(0, std::min(at, pak.size() - 257)) + pak.substr(pak.size() - 256),
               PakFile::Checks::kAllButCrc)
            .empty())
        << at;
    std::string changed = pak;
    changed[at] = static_cast<char>(~changed[at]);
    EXPECT_FALSE(Faults(changed).empty()) << at;
    Faults(changed, PakFile::Checks::kAllButCrc);
  }
}

TEST_F(StoredTest, APathWithTwoKeysIsAWarningAndTheFirstKeyWins) {
  std::string pak = PackOnly(kLid);
  const std::string key(KeyOf(kLid).view());
  for (size_t at = 0; (at = pak.find(key)) != std::string::npos;) pak[at] ^= 1;
  Write("other.pak", pak.replace(pak.size() - 12, 4, 4, '\0'));
  loader_.AddPakFile(Path("small.pak")).value();
  loader_.AddPakFile(Path("other.pak")).value();
  Diagnostics warnings;
  EXPECT_EQ(loader_.resolver().KeyOf(kLid, &warnings).value(), KeyOf(kLid));
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_EQ(warnings, loader_.resolver().FindCollisions().value());
  EXPECT_THAT(Ctl({"validate", "small.pak", "other.pak"}).output,
              HasSubstr("warning: " + std::string(kLid)));
  EXPECT_EQ(Ctl({"validate", "small.pak", "other.pak", "--error", "key-collision"}).exit_code, 0);
  EXPECT_EQ(Ctl({"validate", "--error", "path-collision", "small.pak", "other.pak"}).exit_code, 1);
}

TEST_F(StoredTest, CommandsWorkOnAPakWithNoProjectAndSayWhatPulledAnAssetIn) {
  PackOnly(kYard);
  ASSERT_EQ(Ctl({"export", "out", "--only", kYard}).exit_code, 0);
  EXPECT_EQ(Ctl({"pack", "content.toml"}).exit_code, 2);
  for (const char* path : {"assets", "content", "content.toml"})
    ASSERT_TRUE(RemoveTree(Path(path)).ok());
  for (std::vector<std::string> command : {std::vector<std::string>{"ls", "-r"},
                                           {"resolve", kLid},
                                           {"deps", kYard},
                                           {"inspect", kLid},
                                           {"stats"}}) {
    command.insert(command.end(), {"--from", "small.pak"});
    const Finished from_pak = Ctl(command);
    EXPECT_THAT(from_pak.output, HasSubstr("/Content/props")) << command[0];
    command.back() = "out";
    EXPECT_EQ(from_pak.output, Ctl(command).output);
  }
  EXPECT_EQ(Ctl({"extract", kYard, "--from", "small.pak", "-o", "yard.glb"}).exit_code, 0);
  EXPECT_EQ(Ctl({"validate", "small.pak", "--strict"}).exit_code, 0);
  EXPECT_EQ(Ctl({"diff", "small.pak", "out"}).exit_code, 0);
  EXPECT_EQ(
      Ctl({"why", "/Content/props/Lamp.parts/Paper.tex", "--from", "small.pak"}).output,
      Cat(kYard,
          " -> /Content/props/Lamp.parts/Paper.mat -> /Content/props/Lamp.parts/Paper.tex\n"));
}

// Goes from one real root to another when the test says so.
class SwitchedSource : public ContentSource {
 public:
  explicit SwitchedSource(std::shared_ptr<const Container> first) : first_(std::move(first)) {}
  std::string path() const override { return "switched"; }
  std::shared_ptr<const Container> Start(std::function<void()> wake) override {
    wake_ = std::move(wake);
    return first_;
  }
  std::optional<SourceChange> TakeChange() override { return std::exchange(change_, std::nullopt); }

  void Switch(SourceChange change) {
    change_ = std::move(change);
    wake_();
  }

 private:
  std::shared_ptr<const Container> first_;
  std::function<void()> wake_;
  std::optional<SourceChange> change_;
};

TEST_F(StoredTest, AGenerationThatComesAtAnyStepOfALoadLeavesNoMixture) {
  ASSERT_EQ(Ctl({"export", "old"}).exit_code, 0);
  ScaleCrate(2);
  ASSERT_EQ(Ctl({"export", "new"}).exit_code, 0);
  const std::shared_ptr<const Container> roots[] = {LooseRoot::Mount(Path("old")).value(),
                                                    LooseRoot::Mount(Path("new")).value()};
  std::vector<AssetInfo> changed;
  for (const char* path : {kCrate, kLid, "/Content/props/Crate.parts/Crate.mesh"})
    changed.push_back(roots[1]->Find(path).value());
  for (int steps = 0, answered_first = 0; answered_first == 0; ++steps) {
    AssetLoader loader;
    auto owned = std::make_unique<SwitchedSource>(roots[0]);
    SwitchedSource& source = *owned;
    loader.AddSource(std::move(owned)).value();
    AssetRef crate;
    bool reloaded = false;
    loader.SetReloadCallback([&](const Reload& /*reload*/) { reloaded = true; });
    loader.Load(kCrate, [&](const absl::StatusOr<AssetRef>& asset) {
      crate = asset.value();
      answered_first += reloaded ? 0 : 1;
    });
    for (int step = 0; step < steps && crate == nullptr; ++step) {
      loader.Wait(std::chrono::minutes(1));
      loader.Poll({});
    }
    source.Switch({roots[1], 2, changed});
    PollUntil(loader, [&] { return crate != nullptr && reloaded; });
    const Container& expected = *roots[answered_first > 0 ? 0 : 1];
    EXPECT_EQ(crate->descriptor.view(), expected.ReadDescriptor(KeyOf(kCrate))->view()) << steps;
    for (const auto& [key, part] : crate->dependencies)
      EXPECT_EQ(part->descriptor.view(), expected.ReadDescriptor(key)->view()) << steps;
  }
}

}  // namespace
}  // namespace content
