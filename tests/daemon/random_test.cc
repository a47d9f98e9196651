// CONTENT_STEPS and CONTENT_SEED choose a longer or another run.
#include <random>

#include "absl/strings/escaping.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/edits/save.h"
#include "cooker/identity/meta.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/commands.h"
#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

// Few names, so that edits collide: in names, in letter case, in images and in buffers.
constexpr const char* kFolders[] = {"assets", "assets/a", "assets/b", "assets/a/c", "assets/_d"};
constexpr const char* kStems[] = {"One", "Two", "one", "Three", "One_glb", "x.normal"};
constexpr const char* kImages[] = {"x.png", "y.png",        "X.png",
                                   "x.jpg", "x.normal.png", "z_normal.png"};
constexpr const char* kParts[] = {"Body", "Lid", "Cube", "Cube", "Wheel"};

constexpr const char* kWritten[] = {"S.scene", "P.prototype", "Q.prototype", "One.prototype",
                                    "M.mat",   "N.mat",       "d.data",      "e.data",
                                    "s.ogg",   "t.cat",       "u.many",      "v.many",
                                    "R.fed",   "K.texture",   "A.sprites"};
constexpr char kRules[] = R"(
[[rule]]
match = "*.data"
importer = "data"
[[rule]]
match = "*.cat"
command = ["sh", "-c", 'cat "$1" "${1%/*}/s.ogg" >"$2"; echo "x: ${1%/*}/s.ogg" >"$3"', "sh", "{input}", "{output}", "{depfile}"]
[[rule]]
match = "*.fed"
command = ["cp", "{input}", "{output}"]
importer = "prototype"
[[rule]]
match = "*.many"
command = ["sh", "-c", 'while read -r name text; do echo "$text" | base64 -d >"$2/$name" || exit; done <"$1"', "sh", "{input}", "{output_dir}"]
)";

std::string ConfigWith(const std::string& more) {
  return Cat("more_extensions = true\n", more, kRules);
}

bool IsWritten(const std::string& path) {
  return std::any_of(std::begin(kWritten), std::end(kWritten),
                     [&](const char* name) { return Extension(name) == Extension(path); });
}

bool IsImage(const std::string& path) {
  return AllKinds().ForExtensionOf(path) == AllKinds().Named("image");
}

class RandomEditor {
 public:
  RandomEditor(const ScratchProject& project, int seed) : project_(project), random_(seed) {}

  int Below(size_t count) { return static_cast<int>(random_() % count); }

  // Returns what it did.
  std::string Edit() {
    const std::vector<std::string> sources = Files(false);
    const int choice = sources.size() < 4    ? Below(20)
                       : sources.size() > 30 ? 45 + Below(12)
                                             : Below(100);
    if (choice < 8) return WriteModel(NewPath(".gltf"));
    if (choice < 16) return Rewrite(JoinPath(Any(kFolders), Any(kWritten)));
    if (choice < 20) return Put(JoinPath(Any(kFolders), Any(kImages)), MakePng(Below(5)));
    const std::string source = Any(sources);
    if (choice < 32) return Rewrite(source);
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
      return Put(
          "content.toml",
          ConfigWith(Any(std::vector<std::string>{
              "[[rule]]\nmatch = 'b/'\nsettings = { materials = { Paint = '/Content/M.mat' } }", "",
              "version = 2", "exclude = ['b/']",
              "[[rule]]\nmatch = 'a/'\nsettings = { scale = 3, mips = false }",
              "exclude = ['y.png']"})));
    if (choice < 92) return Put(source, project_.Read(source));
    if (choice < 95) return Put(source, project_.Read(source).substr(0, 30));
    if (choice < 97) return Put(MetaPath(source), "{\n<<<<<<< ours\n");
    return Remove(Any(
        std::vector<std::string>{"content/store", ".trash", WithoutExtension(source) + ".bin"}));
  }

  // One of the cooker's own edits, which may well be refused.
  std::string EditThrough(Cooker& cooker) {
    const std::vector<std::string> files = Files(true);
    if (files.empty() || assets_.empty()) return "nothing";
    const std::string file = Any(files);
    const std::string to = Below(2) == 0 ? NewPath(Extension(file)) : Any(kFolders) + "/";
    const std::string asset = assets_[Below(assets_.size())].path.str();
    const int choice = Below(6);
    absl::StatusOr<EditReport> report;
    if (choice < 2)
      report = cooker.Move({{choice == 0 ? file : Any(kFolders)},
                            choice == 0 ? to : Any(kFolders),
                            Below(2) == 0,
                            Below(2) == 0});
    if (choice == 2) report = cooker.Remove({file}, Below(2) == 0);
    if (choice == 3) report = cooker.Replace(file, asset);
    if (choice == 4) report = cooker.Set({file}, {{"max_size", Below(2) == 0 ? "4" : ""}});
    if (choice == 5 && IsWritten(file))
      report = cooker.Save(file, TextFor(Extension(file)), HashOfSource(project_.Read(file)));
    edits_made_ += report.ok() ? 1 : 0;
    return Cat("edit ", choice, " of ", file, ", ", to, ", ", asset, ": ",
               report.status().ToString());
  }

  int edits_made() const { return edits_made_; }

  // What someone who had read the error would do.
  std::string Mend(const Diagnostic& error) {
    if (error.message.starts_with("in the setting")) return Put("content.toml", ConfigWith(""));
    if (error.code == "duplicate-guid" && project_.Has(MetaPath(error.source)))
      return Remove(MetaPath(error.source));
    if (error.source.ends_with(kMetaExtension) || Below(3) == 0) return Remove(error.source);
    return Rewrite(error.source);
  }

  // What new references are chosen from.
  void See(std::vector<AssetInfo> assets) { assets_ = std::move(assets); }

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

  std::string Rewrite(const std::string& path) {
    if (IsImage(path)) return Put(path, MakePng(Below(5)));
    if (!IsWritten(path)) return WriteModel(path);
    const std::string text = TextFor(Extension(path));
    return Put(path, text) + " " + text;
  }

  // `before`, a reference by path or GUID to an asset of that type, and `after`; or "" if there is
  // none.
  std::string Refer(AssetType type, std::string_view before, std::string_view after) {
    std::vector<std::string> names;
    for (const AssetInfo& asset : assets_) {
      if (!asset.stale && (type == AssetType::kNone || asset.type == type ||
                           (IsMaterial(type) && IsMaterial(asset.type))))
        names.insert(names.end(), {asset.path.str(), asset.guid.ToString(), asset.guid.ToString()});
    }
    return names.empty() ? "" : Cat(before, QuoteJson(Any(names)), after);
  }

  // Mostly one that has pixels to give.
  std::string ReferToImage(std::string_view before) {
    const std::vector<AssetInfo> all = assets_;
    if (Below(8) != 0)
      std::erase_if(assets_, [](const AssetInfo& asset) {
        return BaseName(asset.path.str()).find_first_of("xyzXp") != 0;
      });
    std::string text = Refer(AssetType::kTexture, before, ",");
    assets_ = all;
    return text;
  }

  // Each line is the name of an output, and its bytes.
  std::string ManyOutputs() {
    std::map<std::string, std::string> files;
    if (Below(2) == 0) files["p.png"] = MakePng(Below(5));
    if (Below(2) == 0) files["b.bin"] = TextFor(".ogg");
    if (Below(2) == 0)
      files["m.gltf"] = MakeGltf({.parts = {{Any(kParts), Below(9)}}, .normal_image = "p.png"});
    if (Below(3) == 0)
      files["r.json"] = files.empty() ? "[]" : Cat(R"({"$ref": ")", files.rbegin()->first, "\"}");
    if (Below(3) == 0) files["d.json"] = TextFor(".data");
    if (Below(3) == 0) files["n.mat"] = TextFor(".mat");
    if (Below(3) == 0) files["q.prototype"] = TextFor(".prototype");
    std::string lines;
    for (const auto& [name, bytes] : files)
      lines += Cat(name, " ", absl::Base64Escape(bytes), "\n");
    return lines;
  }

  std::string TextFor(const std::string& extension) {
    if (extension == ".many") return ManyOutputs();
    if (extension == ".fed") return TextFor(".prototype");
    if (extension == ".ogg" || extension == ".cat") return Cat("bytes ", Below(5));
    const std::string ref = Refer(AssetType::kNone, R"("extras": {"$ref": )",
                                  Below(2) == 0 ? "}," : R"(, "weak": true},)");
    if (extension == ".data") return Cat("{", ref, "}");
    const std::string guid =
        Below(2) == 0 ? "" : Cat(R"("guid": ")", Guid::Derive(Cat(Below(1000))).ToString(), "\",");
    if (extension == ".texture")
      return Cat("{", guid, R"("channels": {)", ReferToImage(R"("r": )"), ReferToImage(R"("g": )"),
                 "}}");
    if (extension == ".sprites")
      return Cat("{", guid, R"("images": [)", Below(2) == 0 ? "" : ReferToImage(""),
                 R"(], "folders": ["/Content)", Any(kFolders).substr(6), "\"]}");
    if (extension == ".mat") {
      const std::string parent =
          Below(2) == 0 ? "" : Refer(AssetType::kMaterialTemplate, R"("parent": )", ",");
      const std::string texture =
          Refer(AssetType::kTexture, Below(2) == 0 ? R"("albedo": )" : R"("normal": )", "");
      return Cat("{", guid,
                 parent.empty() ? Cat(R"("shader": "s", "textures": {)", texture, "},") : parent,
                 Below(4) == 0 ? ref : "", "}");
    }
    std::string text = Cat("{", guid,
                           extension == ".prototype" && Below(3) == 0
                               ? Refer(AssetType::kModel, R"("inherits": )", ",")
                               : "",
                           R"("nodes": [)");
    for (int node = Below(3); node > 0; --node) {
      const int kind = Below(3);
      const std::string materials =
          kind == 0 && Below(3) == 0 ? Refer(AssetType::kMaterialTemplate, R"(, "materials": )", "")
                                     : "";
      text += Cat(R"({"guid": ")", Guid::Derive(Cat(Below(1000))).ToString(), "\",",
                  kind == 0   ? Refer(AssetType::kMesh, R"("mesh": {"asset": )", materials + "}")
                  : kind == 1 ? Refer(AssetType::kModel, R"("prototype": )", "")
                              : ref,
                  "},");
    }
    return text + "]}";
  }

  std::string NewPath(const std::string& extension) {
    if (IsWritten("x" + extension)) return Cat(Any(kFolders), "/", Any(kStems), extension);
    if (IsImage("x" + extension)) return JoinPath(Any(kFolders), Any(kImages));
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
    const Meta meta =
        ParseMeta(ReadFile(project_.Path(MetaPath(source))).value_or(""), "", AllKinds(), ignored)
            .value_or(Meta{});
    const std::vector<std::string> settings = {"", R"("scale": 2)", R"("usage": "normal")",
                                               R"("usage": "linear")", R"("max_size": 2)"};
    return Put(MetaPath(source),
               WriteMeta(meta.identity, Cat(R"({"settings": {)", Any(settings), "}}")));
  }

  const ScratchProject& project_;
  std::mt19937 random_;
  std::vector<AssetInfo> assets_;
  int edits_made_ = 0;
};

TEST(RandomTest, AfterAnyEditsAndRestartsACookEqualsACleanCook) {
  const int steps = Knob("CONTENT_STEPS", 300);
  const ScratchProject project(ScratchProject::Place::kMemoryIfAny);
  RandomEditor editor(project, Knob("CONTENT_SEED", 1));
  project.Write("content.toml", ConfigWith(""));
  MustBeOk(AllowCommands(project.root(), AllKinds()));
  std::optional<RunningDaemon> daemon;
  std::vector<std::string> history;
  Diagnostics errors;
  int clean_steps = 0;
  std::optional<uint64_t> catalog;
  for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
    history.push_back(Cat("-- step ", step));
    for (const Diagnostic& error : errors) {
      if (editor.Below(6) != 0) history.push_back(editor.Mend(error));
    }
    for (int count = 1 + editor.Below(3); count > 0; --count) history.push_back(editor.Edit());
    if (const int restart = editor.Below(40); restart < 4) {
      daemon.reset();
      if (restart == 0) {
        project.Remove("content/catalog.db");
        catalog.reset();
      }
      if (restart < 2) daemon.emplace(project);
      if (restart == 2) daemon.emplace(project, DaemonOptions{});
      history.push_back(Cat("restart ", restart));
    }
    if (editor.Below(2) == 0)
      history.push_back(
          editor.EditThrough(daemon ? daemon->server().cooker() : *project.StartCooker()));
    const std::vector<std::string> sources = editor.Files(true);
    ProjectReport report;
    {
      const std::unique_ptr<Cooker> own = daemon ? nullptr : project.StartCooker();
      const CookReply reply = Must((daemon ? daemon->server().cooker() : *own).Cook({}));
      editor.See(Must(reply.snapshot->ListAll()).assets);
      report = reply.report;
      // A catalog that was made again would hide whatever had gone wrong in it.
      if (!catalog) catalog = reply.snapshot->source().history;
      EXPECT_EQ(reply.snapshot->source().history, catalog);
    }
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
  EXPECT_GT(editor.edits_made(), steps / 10);
}

}  // namespace

}  // namespace content
