// Saves that give a daemon much to do: a large image, a parent of many, and a large scene.

#include <unistd.h>

#include "absl/strings/str_format.h"
#include "base/file_system.h"
#include "base/text.h"
#include "client/client.h"
#include "tests/pipeline_bench/generator.h"
#include "tests/pipeline_bench/measure.h"

namespace content {
namespace {

// Takes the corpus and a folder. It tiles the photographs of the corpus at their
// own resolution, in another order for each "new" file, and paints on the last for each "dab".
constexpr char kPaint[] = R"(
import glob, random, sys
from PIL import Image
files = sorted(glob.glob(sys.argv[1] + "/images/photo/*.*g"))
photos = [Image.open(file).convert("RGB") for file in files]
for n in range(4):
    image, chance = Image.new("RGB", (4096, 4096)), random.Random(n)
    for cell in range(256):
        photo = chance.choice(photos)
        x, y = (chance.randrange(max(side - 256, 1)) for side in photo.size)
        image.paste(photo.crop((x, y, x + 256, y + 256)), (cell % 16 * 256, cell // 16 * 256))
    image.save(f"{sys.argv[2]}/new{n}.png")
for n in range(1, 4):
    image.paste(photos[0].crop((0, 0, 200, 200)), (900 * n, 1100 * n))
    image.save(f"{sys.argv[2]}/dab{n}.png")
)";

constexpr char kDecode[] = R"(
import sys, time
from PIL import Image
start = time.perf_counter()
Image.open(sys.argv[1]).load()
print(time.perf_counter() - start)
)";

class WatchedProject {
 public:
  WatchedProject(const Bench& bench, const std::string& root)
      : root_(root),
        daemon_(bench.StartDaemon(root)),
        client_(Require(Client::ConnectToProject(root))) {}

  // From the end of the write to the notice of the generation that has all of it.
  double TimeSave(const std::string& source, const std::string& bytes) {
    const auto changes =
        client_.Subscribe(Require(client_.Open(Client::Wait::kForSaves))->generation());
    AwaitIdle(*daemon_);
    sync();
    Save(Cat(root_, "/assets/", source), bytes);
    return Seconds([&] {
      Require(changes->Next());
      Require(client_.Open(Client::Wait::kForSaves));
    });
  }

 private:
  std::string root_;
  std::unique_ptr<Process> daemon_;
  Client client_;
};

void BenchPhotograph(const Bench& bench) {
  const std::string project = bench.scratch + "/photograph";
  RunOrDie({"/usr/bin/python3", "-c", kPaint, bench.corpus, bench.scratch});
  Save(project + "/assets/Photo.png", Require(ReadFile(bench.scratch + "/new0.png")));
  WatchedProject watched(bench, project);
  for (const std::string kind : {"new", "dab"}) {
    std::string file;
    int run = 0;
    const auto [ours, pillow] = Race(
        3,
        [&] {
          return watched.TimeSave(
              "Photo.png", Require(ReadFile(file = Cat(bench.scratch, "/", kind, ++run, ".png"))));
        },
        [&] {
          return std::stod(RunOrDie({"/usr/bin/python3", "-c", kDecode, file}));
        });
    PrintTimes(kind == "new" ? "A wholly new 4096² photograph as PNG, from the save to the notice"
                             : "The same after changing 200 by 200 texels",
               ours, "Pillow only decoding it", pillow, kind == "new" ? "≤ 2" : "≤ 1");
  }
}

void CompareWithColdCook(const Bench& bench, const std::string& project, const std::string& work,
                         const std::string& source,
                         const std::function<std::string(int version)>& text,
                         const std::string& target) {
  Save(Cat(project, "/assets/", source), text(0));
  std::vector<double> colds(3);
  for (size_t i = 0; i < colds.size(); ++i) {
    CopyInto(project, Cat(project, i));
    sync();
    colds[i] = Seconds([&] { bench.Cook(Cat(project, i)); });
  }
  WatchedProject watched(bench, Cat(project, 0));
  std::vector<double> saves(3);
  for (int i = 0; i < std::ssize(saves); ++i) saves[i] = watched.TimeSave(source, text(i + 1));
  PrintTimes(work, Percentile(saves, 0.5), "a cold cook", Percentile(colds, 0.5), target);
}

std::string LargeScene(int version) {
  std::string text = R"({"guid": "00000000ABCDEF01", "nodes": [)";
  for (int i = 0; i < 100'000; ++i) {
    text += absl::StrFormat(R"({"name": "n%d", "guid": "%016X", "position": [%d, %d, 0])", i, i + 1,
                            i, i == 0 ? version : 0);
    if (i > 0) text += absl::StrFormat(R"(, "parent": "%016X")", (i - 1) / 8 + 1);
    text += i % 4 == 0 ? R"(, "mesh": {"asset": "/Content/Tile.parts/Ground.mesh"}},)" : "},";
  }
  return text + "]}";
}

}  // namespace

void BenchLargeSaves(const Bench& bench) {
  BenchPhotograph(bench);
  const std::string materials = bench.scratch + "/materials";
  for (int i = 0; i < 10'000; ++i)
    Save(Cat(materials, "/assets/", i / 100, "/", i, ".mat"),
         absl::StrFormat(
             R"({"guid": "%016X", "parent": "/Content/Base.mat", "parameters": {"tint": %d}})",
             i + 1, i));
  const auto parent = [](int version) {
    return Cat(
        R"({"guid": "00000000ABCDEF01", "shader": "lit", "parameters": {"tint": 0, "gloss": )",
        version, "}}");
  };
  CompareWithColdCook(bench, materials, "Editing the parent of 10,000 materials", "Base.mat",
                      parent, "≤ 0.5");
  Save(bench.scratch + "/scene/assets/Tile.glb", MakeTerrain(1, 6, ""));
  CompareWithColdCook(bench, bench.scratch + "/scene", "Saving a scene of 100,000 nodes",
                      "Large.scene", LargeScene, "≤ 1");
}

}  // namespace content
