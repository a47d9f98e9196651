// Cold cooks: of the corpus's kits beside other tools, of larger and larger sources, and of the
// whole corpus.

#include <unistd.h>

#include "absl/strings/str_format.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "tests/pipeline_bench/generator.h"
#include "tests/pipeline_bench/measure.h"
#include "tests/support/sources.h"

namespace content {
namespace {

std::vector<std::string> Find(const std::string& folder, const std::string& pattern) {
  const std::string output = RunOrDie({"find", folder, "-iname", pattern, "-printf", "%P\n"});
  std::vector<std::string> files;
  for (const std::string_view line : Split(output, '\n')) {
    if (!line.empty()) files.emplace_back(line);
  }
  return files;
}

// Each run has a copy of its own, since ext4 is slow to make files where it has just deleted some.
double TimeInCopy(const std::string& original,
                  const std::function<void(const std::string& copy)>& work) {
  static int copies = 0;
  const std::string copy = Cat(original, ".", ++copies);
  CopyInto(original, copy);
  sync();
  return Seconds([&] { work(copy); });
}

double ColdCook(const Bench& bench, const std::string& project) {
  return TimeInCopy(project, [&](const std::string& copy) { bench.Cook(copy); });
}

double RaceNinja(const Bench& bench, const std::string& project, const std::string& kind,
                 const std::string& peer, const std::string& command, const std::string& target) {
  const std::vector<std::string> sources = Find(project + "/assets", "*." + AsciiLower(kind));
  WriteNinjaFile(project, {{command, sources}}, false);
  const auto [ours, theirs] = Race(
      7, [&] { return ColdCook(bench, project); },
      [&] {
        return TimeInCopy(project, [](const std::string& copy) {
          RunOrDie({"ninja", "--quiet", "-j2", "-C", copy});
        });
      });
  PrintTimes(Cat("Cold cook of ", sources.size(), " ", kind), ours, "`ninja -j2`, " + peer, theirs,
             target);
  return ours;
}

double Megabytes(const std::string& folder) {
  return std::stod(RunOrDie({"du", "-sk", folder})) / 1024;
}
}  // namespace

void BenchKits(const Bench& bench) {
  const std::string glb = bench.scratch + "/glb";
  CopyInto(bench.corpus + "/kit/kaykit-dungeon/gltf", glb + "/assets");
  const double ours = RaceNinja(bench, glb, "GLB", "gltfpack", "gltfpack -i $in -o $out", "≤ 0.6");
  Save(glb + "/project.godot", "config_version=4\n");
  Save(glb + "/export_presets.cfg",
       "[preset.0]\nname=\"pack\"\nplatform=\"Linux/"
       "X11\"\nrunnable=true\nexport_filter=\"all_resources\"\n"
       "include_filter=\"\"\nexclude_filter=\"\"\npatch_list=PoolStringArray()\n[preset.0.options]"
       "\n");
  PrintTimes("The same", ours, "Godot 3",
             TimeInCopy(glb,
                        [](const std::string& copy) {
                          RunToEnd({"godot3-server", "--path", copy, "--export-pack", "pack",
                                    copy + "/game.pck"});
                          Require(File::Open(copy + "/game.pck", File::Mode::kRead));
                        }),
             "");

  const std::string fbx = bench.scratch + "/fbx";
  CopyInto(bench.corpus + "/kit", fbx + "/assets");
  for (const char* other : {"*.glb", "*.gltf", "*.obj"}) {
    for (const std::string& file : Find(fbx + "/assets", other))
      Require(RemoveFile(Cat(fbx, "/assets/", file)));
  }
  RaceNinja(bench, fbx, "FBX", "`assimp export`", "assimp export $in $out -fglb2", "≤ 0.4");
}

void BenchGrowth(const Bench& bench) {
  const auto compare = [&](const std::string& work, const std::string& name,
                           const std::string& small, const std::string& large) {
    const std::string project = Cat(bench.scratch, "/", name);
    Save(Cat(project, "-small/assets/", name), small);
    Save(Cat(project, "-large/assets/", name), large);
    const auto [more, less] = Race(
        3, [&] { return ColdCook(bench, project + "-large"); },
        [&] { return ColdCook(bench, project + "-small"); });
    PrintTimes(work, more, "a tenth of it", less, "about 10");
  };
  compare("Cold cook of 5 million triangles", "ground.glb", MakeTerrain(1, 500, ""),
          MakeTerrain(1, 1581, ""));
  compare("Cold cook of 17 million texels", "noise.png", MakePng(1, 1296), MakePng(1, 4096));
}

void BenchCorpus(const Bench& bench) {
  const std::string project = bench.scratch + "/corpus";
  CopyInto(bench.corpus, project + "/assets");
  bench.Cook(project, true);
  const double cooked = Megabytes(project + "/content");
  bench.ExcludeFailing(project);
  RunOrDie({bench.contentctl, "--project", project, "export", project + "/export"});
  const double exported = Megabytes(project + "/export");
  PrintRow("`content/` after a cold cook of the corpus", absl::StrFormat("%.0f MB", cooked),
           absl::StrFormat("its export: %.0f MB", exported),
           absl::StrFormat("%.2f", cooked / exported), "≤ 2.5");
}

void BenchTeam(const Bench& bench) {
  Process server({bench.contentd, "--cook-server", "--listen", "127.0.0.1:0", "--store",
                  bench.scratch + "/store", "--credentials", bench.scratch + "/none"});
  const std::string line = server.ReadLineWith("listening on").value_or("");
  server.IgnoreRest();
  const std::string alone = bench.scratch + "/alone";
  const std::string member = bench.scratch + "/member";
  for (const std::string& project : {alone, member})
    CopyInto(bench.corpus + "/khronos", project + "/assets");
  Save(member + "/content.toml",
       Cat("[team]\nservers = [\"", line.substr(line.rfind(' ') + 1), "\"]\n"));
  ColdCook(bench, member);
  const auto [shared, local] = Race(
      5, [&] { return ColdCook(bench, member); }, [&] { return ColdCook(bench, alone); });
  PrintTimes("A second checkout of `khronos`, with a cook server", shared, "a cold local cook",
             local, "≤ 0.2");
}

}  // namespace content
