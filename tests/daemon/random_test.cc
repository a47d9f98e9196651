// CONTENT_STEPS and CONTENT_SEED choose a longer or another run.
#include <random>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/meta.h"
#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

// Few names, so that edits collide: in names, in letter case, in images and in buffers.
constexpr const char* kFolders[] = {"assets", "assets/a", "assets/b", "assets/a/c", "assets/_d"};
constexpr const char* kStems[] = {"One", "Two", "one", "Three", "One_glb", "x.normal"};
constexpr const char* kImages[] = {"x.png", "y.png",        "X.png",
                                   "x.jpg", "x.normal.png", "z_normal.png"};
constexpr const char* kParts[] = {"Body", "Lid", "Cube", "Cube", "Wheel"};

class RandomEditor {
 public:
  RandomEditor(const ScratchProject& project, int seed) : project_(project), random_(seed) {}

  int Below(size_t count) { return static_cast<int>(random_() % count); }

  // Returns what it did.
  std::string Edit() {
    const std::vector<std::string> sources = Files(false);
    const int choice = sources.size() < 4    ? Below(20)
                       : sources.size() > 24 ? 45 + Below(12)
                                             : Below(100);
    if (choice < 14) return WriteModel(NewPath(".gltf"));
    if (choice < 20) return Put(JoinPath(Any(kFolders), Any(kImages)), MakePng(Below(5)));
    const std::string source = Any(sources);
    if (choice < 32)
      return IsImagePath(source) ? Put(source, MakePng(Below(5))) : WriteModel(source);
    if (choice < 45) return Transfer(source, NewPath(Extension(source)), false);
    if (choice < 57) return Delete(source, Below(2) == 0);
    if (choice < 64) return Transfer(source, NewPath(Extension(source)), true);
    if (choice < 69) return TransferFolder();
    if (choice < 74) return Remove(MetaPath(source));
    if (choice < 82) return ChangeSettings(source);
    if (choice < 86)
      return Put(WithoutExtension(source) + ".bin",
                 MakeBin({.parts = std::vector<TestPart>(3, {"", Below(9)})}));
    if (choice < 89)
      return Put("content.toml",
                 Any(std::vector<std::string>{
                     "", "exclude = ['b/']",
                     "[[rule]]\nmatch = 'a/'\nsettings = { scale = 3, mips = false }",
                     "exclude = ['y.png']"}));
    if (choice < 92) return Put(source, project_.Read(source));
    if (choice < 95) return Put(source, project_.Read(source).substr(0, 30));
    if (choice < 97) return Put(MetaPath(source), "{\n<<<<<<< ours\n");
    return Remove(Any(
        std::vector<std::string>{"content/store", ".trash", WithoutExtension(source) + ".bin"}));
  }

  // What someone who had read the error would do.
  std::string Mend(const Diagnostic& error) {
    if (error.code == "duplicate-guid") return Remove(MetaPath(error.source));
    if (error.source.ends_with(kMetaExtension) || Below(3) == 0) return Remove(error.source);
    return IsImagePath(error.source) ? Put(error.source, MakePng(Below(5)))
                                     : WriteModel(error.source);
  }

  std::vector<std::string> Files(bool all) const {
    std::vector<std::string> paths;
    const std::function<void(const std::string&)> walk = [&](const std::string& folder) {
      for (const auto& [name, stat] : Must(ListFolder(project_.Path(folder)))) {
        if (stat.kind == FileKind::kFolder) {
          walk(JoinPath(folder, name));
        } else if (!name.ends_with(kMetaExtension) && !name.starts_with('.') &&
                   (all || !name.ends_with(".bin"))) {
          paths.push_back(JoinPath(folder, name));
        }
      }
    };
    walk("assets");
    return paths;
  }

 private:
  template <class List>
  std::string Any(const List& list) {
    return list[Below(std::size(list))];
  }

  std::string NewPath(const std::string& extension) {
    if (IsImagePath("x" + extension)) return JoinPath(Any(kFolders), Any(kImages));
    return Cat(Any(kFolders), "/", Any(kStems), Below(4) == 0 ? ".glb" : ".gltf");
  }

  std::string Put(const std::string& path, const std::string& bytes) {
    project_.Write(path, bytes);
    return "write " + path;
  }

  std::string Remove(const std::string& path) {
    // A daemon may be writing in the same folder.
    RemoveTree(project_.Path(path)).IgnoreError();
    return "remove " + path;
  }

  std::string Delete(const std::string& source, bool with_meta) {
    return Remove(source) + (with_meta ? ", " + Remove(MetaPath(source)) : "");
  }

  std::string WriteModel(const std::string& path) {
    TestModel model{.parts = {}};
    for (int count = 1 + Below(3); count > 0; --count)
      model.parts.push_back({Any(kParts), Below(9)});
    const auto image = [&] {
      return Below(2) == 0 ? "" : Cat(Below(3) == 0 ? "../" : "", Any(kImages));
    };
    model.color_image = image();
    model.normal_image = image();
    if (Below(4) == 0) model.embedded_image = MakePng(Below(5));
    if (Below(4) == 0) {
      model.bin = BaseName(WithoutExtension(path)) + ".bin";
      Put(WithoutExtension(path) + ".bin", MakeBin(model));
    }
    return Put(path, MakeGltf(model));
  }

  // The daemon may move or write a meta at any moment, so one that is gone is no failure.
  void Carry(const std::string& from, const std::string& to, bool copy) {
    MustBeOk(MakeFolders(DirName(project_.Path(to))));
    if (!copy)
      return Rename(project_.Path(from), project_.Path(to), RenameMode::kReplace).IgnoreError();
    if (const auto bytes = ReadFile(project_.Path(from)); bytes.ok()) project_.Write(to, *bytes);
  }

  std::string Transfer(const std::string& from, const std::string& to, bool copy) {
    const bool with_meta = Below(3) != 0;
    if (from == to) return "nothing";
    Carry(from, to, copy);
    if (with_meta) Carry(MetaPath(from), MetaPath(to), copy);
    return Cat(copy ? "copy " : "move ", from, " to ", to, with_meta ? " with its meta" : "");
  }

  std::string TransferFolder() {
    const std::string from = kFolders[1 + Below(4)];
    const std::string to = kFolders[1 + Below(4)];
    if (!project_.Has(from) || IsWithin(from, to) || IsWithin(to, from)) return "nothing";
    Remove(to);
    if (Below(2) == 0) {
      Carry(from, to, false);
      return Cat("move ", from, " to ", to);
    }
    for (const std::string& path : Files(true)) {
      if (!IsWithin(path, from)) continue;
      for (const std::string& file : {path, MetaPath(path)})
        Carry(file, to + file.substr(from.size()), true);
    }
    return Cat("copy ", from, " to ", to);
  }

  std::string ChangeSettings(const std::string& source) {
    Diagnostics ignored;
    const Meta meta = ParseMeta(ReadFile(project_.Path(MetaPath(source))).value_or(""), "", ignored)
                          .value_or(Meta{});
    const std::vector<std::string> settings = {"", R"("scale": 2)", R"("usage": "normal")",
                                               R"("usage": "linear")", R"("max_size": 2)"};
    return Put(MetaPath(source),
               WriteMeta(meta.identity, Cat(R"({"settings": {)", Any(settings), "}}")));
  }

  const ScratchProject& project_;
  std::mt19937 random_;
};

TEST(RandomTest, AfterAnyEditsAndRestartsACookEqualsACleanCook) {
  const int steps = Knob("CONTENT_STEPS", 300);
  const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
  RandomEditor editor(project, Knob("CONTENT_SEED", 1));
  std::optional<RunningDaemon> daemon;
  std::vector<std::string> history;
  Diagnostics errors;
  int clean_steps = 0;
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    history.push_back(Cat("-- step ", step));
    for (const Diagnostic& error : errors) {
      if (editor.Below(4) != 0) history.push_back(editor.Mend(error));
    }
    for (int count = 1 + editor.Below(3); count > 0; --count) history.push_back(editor.Edit());
    if (const int restart = editor.Below(40); restart < 4) {
      daemon.reset();
      if (restart == 0) project.Remove("content/catalog.db");
      if (restart < 2) daemon.emplace(project);
      if (restart == 2) daemon.emplace(project, DaemonOptions{});
      history.push_back(Cat("restart ", restart));
    }
    const std::vector<std::string> sources = editor.Files(true);
    const ProjectReport report = daemon ? daemon->Cook() : project.Cook();
    EXPECT_THAT(report.pending, testing::IsEmpty());
    EXPECT_EQ(editor.Files(true), sources);
    project.Digest();
    project.ExpectSameAsCleanCook(report.diagnostics);
    errors = report.diagnostics;
    std::erase_if(errors, [](const Diagnostic& diagnostic) {
      return diagnostic.severity != Severity::kError;
    });
    clean_steps += errors.empty() ? 1 : 0;
    if (history.size() > 40) history.erase(history.begin(), history.end() - 40);
  }
  ASSERT_FALSE(testing::Test::HasFailure()) << Join(history, "\n");
  std::cout << clean_steps << " of " << steps << " steps left no error\n";
  EXPECT_GT(clean_steps, steps / 2);
}

}  // namespace

}  // namespace content
