// Compressed paks and patches, beside zstd and paks of version 1.

#include <algorithm>
#include <random>

#include "absl/strings/str_format.h"
#include "base/archive.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "client/asset_loader.h"
#include "tests/pipeline_bench/measure.h"
#include "tests/support/sources.h"

namespace content {
namespace {

double SizeOf(const std::string& path) { return static_cast<double>(Require(Stat(path)).size); }
std::string Kibibytes(double bytes) { return absl::StrFormat("%.1f KiB", bytes / 1024); }
std::string Ratio(double a, double b) { return absl::StrFormat("%.2f", a / b); }

// Gives the payloads' bytes.
size_t LoadAndTouch(const std::string& pak) {
  AssetLoader loader;
  Require(loader.AddPakFile(pak));
  const std::vector<AssetInfo> assets =
      Require(loader.resolver().sources()[0].container->ListAll()).assets;
  std::vector<AssetRef> held;
  size_t bytes = 0;
  for (const AssetInfo& asset : assets) {
    loader.Load(asset.key, [&](absl::StatusOr<AssetRef> loaded) {
      for (const Resource& resource : held.emplace_back(Require(std::move(loaded)))->resources) {
        if (HashBytes64(resource.bytes.view()) != resource.row.hash)
          Require(absl::DataLossError(pak));
        bytes += resource.bytes.size();
      }
    });
  }
  while (held.size() < assets.size()) {
    loader.Wait(std::chrono::seconds(1));
    loader.Poll();
  }
  return bytes;
}

double Mount(const std::string& pak) {
  AssetLoader loader;
  return Seconds([&] { Require(loader.AddPakFile(pak)); });
}

class PakBench {
 public:
  PakBench(const Bench& bench, std::string name, const std::string& from)
      : bench_(bench),
        name_(std::move(name)),
        project_(Cat(bench.scratch, "/paks/", BaseName(from))) {
    if (Require(Stat(from)).kind == FileKind::kFolder) {
      CopyInto(from, Path("assets"));
    } else {
      Save(Path("assets/" + BaseName(from)), Require(ReadFile(from)));
    }
    bench.Cook(project_, true);
    bench.ExcludeFailing(project_);
    Pack("one.pak", {"--no-compress"});
    Pack("two.pak", {"--compress"});
  }

  void SizeAndLoad() {
    RunOrDie({"zstd", "-q9", Path("one.pak")});
    const double ours = SizeOf(Path("two.pak"));
    const double theirs = SizeOf(Path("one.pak.zst"));
    PrintRow("Size of " + name_, Kibibytes(ours), "`zstd -9` of version 1: " + Kibibytes(theirs),
             Ratio(ours, theirs), "≤ 1.15");
    const auto [direct, unzipped] = Race(
        9, [&] { return Seconds([&] { payload_bytes_ = LoadAndTouch(Path("two.pak")); }); },
        [&] {
          Require(RemoveFile(Path("unzipped.pak")));
          return Seconds([&] {
            RunOrDie({"zstd", "-qd", Path("one.pak.zst"), "-o", Path("unzipped.pak")});
            LoadAndTouch(Path("unzipped.pak"));
          });
        });
    PrintTimes("Loading all of it, and touching every byte", direct, "`zstd -d`, then version 1",
               unzipped, "≤ 1");
  }

  // Of a texture that the base has in another version.
  void Patch(const std::string& corpus) {
    Save(Path("assets/Patched.png"), MakePng(1));
    Pack("base.pak", {"--compress"});
    Save(Path("assets/Patched.png"),
         Require(ReadFile(corpus + "/kit/kaykit-adventurers/gltf/knight_texture.png")));
    Pack("patch.pak", {"--base", Path("base.pak")});
    AssetLoader loader;
    Require(loader.AddPakLayer(Require(loader.AddPakFile(Path("base.pak"))), Path("patch.pak")));
    Save(Path("texture"),
         Require(loader.LoadNow("/Content/Patched.tex"))->resources[0].bytes.view());
    RunOrDie({"zstd", "-q9", Path("texture")});
    PrintRow("A patch of one texture", Kibibytes(SizeOf(Path("patch.pak"))),
             "`zstd -9` of its texels: " + Kibibytes(SizeOf(Path("texture.zst"))), "",
             "≤ that and 4 KiB");
    Require(RemoveFile(Path("assets/Patched.png")));
  }

  void AddOneProp(const std::string& corpus) {
    Save(Path("assets/A prop.glb"),
         Require(ReadFile(corpus + "/kit/kaykit-dungeon/gltf/chest.glb")));
    Pack("like.pak", {"--like", Path("two.pak")});
    Pack("afresh.pak", {"--compress"});
    PrintRow("Changed 1 MiB chunks after adding one prop, with `--like`",
             Cat(ChangedChunks("like.pak")), Cat("without: ", ChangedChunks("afresh.pak")), "",
             "≤ 3");
    Require(RemoveFile(Path("assets/A prop.glb")));
  }

  void MountLarger() {
    std::mt19937_64 random(1);
    std::vector<uint64_t> film(payload_bytes_ / sizeof(uint64_t));
    for (int i = 0; i < 9; ++i) {
      std::generate(film.begin(), film.end(), std::ref(random));
      Save(Path(Cat("assets/film", i, ".mp4")), AsBytes(film));
    }
    Pack("larger.pak", {"--compress"});
    const auto [larger, usual] = Race(
        101, [&] { return Mount(Path("larger.pak")); }, [&] { return Mount(Path("two.pak")); });
    PrintTimes("Mounting, with ten times the payload bytes", larger, "as it is", usual, "≤ 1.2");
  }

 private:
  std::string Path(const std::string& path) const { return JoinPath(project_, path); }

  void Pack(const std::string& pak, std::vector<std::string> flags) const {
    flags.insert(flags.begin(), {bench_.contentctl, "--project", project_, "pack", Path(pak)});
    RunOrDie(flags);
  }

  int ChangedChunks(const std::string& pak) const {
    constexpr size_t kChunk = 1 << 20;
    const std::string before = Require(ReadFile(Path("two.pak")));
    const std::string after = Require(ReadFile(Path(pak)));
    int changed = 0;
    for (size_t at = 0; at < after.size(); at += kChunk)
      changed += at < before.size() && before.compare(at, kChunk, after, at, kChunk) == 0 ? 0 : 1;
    return changed;
  }

  const Bench& bench_;
  const std::string name_;
  const std::string project_;
  size_t payload_bytes_ = 0;
};

}  // namespace

void BenchPaks(const Bench& bench) {
  const std::pair<const char*, const char*> sets[] = {
      {"the dungeon kit", "/kit/kaykit-dungeon/gltf"},
      {"`Knight.glb`", "/kit/kaykit-adventurers/Characters/gltf/Knight.glb"},
      {"`khronos`", "/khronos"}};
  for (const auto& [name, path] : sets) {
    PakBench paks(bench, name, bench.corpus + path);
    paks.SizeAndLoad();
    paks.Patch(bench.corpus);
    paks.AddOneProp(bench.corpus);
    paks.MountLarger();
  }
}

}  // namespace content
