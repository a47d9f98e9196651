#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/path.h"
#include "base/text.h"
#include "container/loose_root.h"
#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr char kCrate[] = "/Content/props/Crate.model";

// Each runs with and without a daemon.
class CommandsTest : public testing::TestWithParam<bool>, public ScratchProject {
 protected:
  CommandsTest() {
    Write("assets/props/Crate.gltf", MakeGltf({.color_image = "../Wood.png"}));
    Write("assets/Wood.png", MakePng(1));
    if (GetParam()) daemon_ = SpawnDaemon(*this);
    EXPECT_THAT(Strings(CtlJson(*this, {"cook"}).Find("imported")),
                ElementsAre("assets/Wood.png", "assets/props/Crate.gltf"));
  }

  std::vector<std::string> Assets(const std::vector<std::string>& arguments,
                                  const std::string& key = "path") {
    return Strings(CtlJson(*this, arguments).Find("assets"), key);
  }

  void Flip(const std::string& file, uint64_t offset) {
    std::string bytes = Read(file);
    bytes[offset] ^= 0x40;
    MustBeOk(
        Must(File::Open(Path(file), File::Mode::kUpdate)).WriteAt(offset, bytes.substr(offset, 1)));
  }

  std::unique_ptr<Process> daemon_;
};

INSTANTIATE_TEST_SUITE_P(Daemon, CommandsTest, testing::Bool());

TEST_P(CommandsTest, AnAssetIsFoundByPathKeyGuidOrSource) {
  const std::string key = Assets({"resolve", kCrate}, "key").at(0);
  const std::string guid = IdentityOf("assets/props/Crate.gltf").guid.ToString();
  EXPECT_THAT(Assets({"resolve", key, guid, AsciiLower(guid), "assets/props/Crate.gltf",
                      Path("assets/props/Crate.gltf")}),
              AllOf(testing::SizeIs(5), testing::Each(kCrate)));
  EXPECT_THAT(
      RunToEnd({"env", "-C", Path("assets/props"), ContentctlPath(), "resolve", "Crate.gltf"})
          .output,
      HasSubstr(key));
  const Finished miss = Ctl(*this, {"resolve", "/Content/props/crate.model"});
  EXPECT_EQ(miss.exit_code, 1);
  EXPECT_THAT(miss.output, HasSubstr(Cat("did you mean ", kCrate)));
}

TEST_P(CommandsTest, ResolveKeepsTheOrderOfItsNamesAndReportsEachMiss) {
  const auto said = CtlJson(*this,
                            {"resolve", "/Content/Wood.tex", "/Content/Wod.tex",
                             "assets/props/Crate.gltf", "assets/None.png", "/Content/Wood.tex"},
                            1);
  EXPECT_THAT(Strings(said.Find("assets"), "path"),
              ElementsAre("/Content/Wood.tex", kCrate, "/Content/Wood.tex"));
  EXPECT_THAT(Strings(said.Find("diagnostics"), "message"),
              ElementsAre("no asset /Content/Wod.tex; did you mean /Content/Wood.tex?",
                          HasSubstr("no asset assets/None.png")));
}

TEST_P(CommandsTest, ReadingCommandsShowWhatWasCookedFromTheProjectOrARoot) {
  EXPECT_EQ(Assets({"ls", "--recursive"}), AssetPaths());
  EXPECT_EQ(Assets({"ls", "--recursive", "--from", live_root()}), AssetPaths());
  EXPECT_THAT(Assets({"ls", "/Content"}), ElementsAre("/Content/Wood.tex"));
  EXPECT_THAT(Assets({"deps", kCrate}), Contains("/Content/Wood.tex"));
  EXPECT_THAT(Assets({"deps", "assets/Wood.png", "--reverse", "--direct"}),
              ElementsAre("/Content/props/Crate.parts/Paint.mat"));
  EXPECT_THAT(Ctl(*this, {"deps", kCrate, "--dot"}).output,
              HasSubstr(R"(Paint.mat" -> "/Content/Wood.tex";)"));
  EXPECT_THAT(Strings(CtlJson(*this, {"inspect", kCrate}).Find("nodes"), "name"),
              ElementsAre("Body"));
  for (const std::string& path : AssetPaths())
    EXPECT_EQ(CtlJson(*this, {"inspect", path}).Find("path")->string, path);
  EXPECT_EQ(Ctl(*this, {"cat", kCrate}).output,
            Read("content/cooked/desktop/assets/props/Crate.model"));
  EXPECT_EQ(CtlJson(*this, {"status"}).Find("daemon")->boolean, GetParam());
  EXPECT_EQ(CtlJson(*this, {"why", kCrate}).Find("reason")->string, "it was added");
  EXPECT_EQ(CtlJson(*this, {"why", "/Content/None.model"}, 1).Find("state")->string, "missing");
}

TEST_P(CommandsTest, ValidateNamesTheFileOfAnyDamageAndChangesNothing) {
  const std::string live = "content/cooked/desktop/";
  const std::tuple<std::string, uint64_t, std::string> damages[] = {
      {"assets/props/Crate.parts/Body.mesh", 20, "file-digest"},
      {"resources/buffers.data", 1, "payload-hash"},
      {"resources/textures.data", 300, "payload-hash"},
      {"resources/buffers.table", 32 + 5, "row-range"}};
  for (const auto& [file, offset, rule] : damages) {
    Flip(live + file, offset);
    const auto before = ReadTree(Path("content/cooked"));
    const Finished validated = Ctl(*this, {"validate"});
    EXPECT_EQ(validated.exit_code, 1);
    EXPECT_THAT(validated.output, AllOf(HasSubstr(Path(live + file) + ": error"),
                                        HasSubstr("index version 1"), HasSubstr("[" + rule + "]")));
    EXPECT_TRUE(ReadTree(Path("content/cooked")) == before);
    EXPECT_EQ(Ctl(*this, {"cook"}).exit_code, 0);
    EXPECT_EQ(Ctl(*this, {"validate", "--strict", "--reproducible"}).exit_code, 0) << file;
  }
}

TEST_P(CommandsTest, ErrorsRepeatAndStopAnExportOnlyOfWhatTheyBearOn) {
  Write("assets/Cut.gltf", MakeGltf(1).substr(0, 50));
  for (const char* command : {"cook", "cook", "validate", "status"}) {
    EXPECT_THAT(Strings(CtlJson(*this, {command}, 1).Find("diagnostics"), "source"),
                ElementsAre("assets/Cut.gltf"));
  }
  EXPECT_EQ(Ctl(*this, {"export", Path("out")}).exit_code, 1);
  EXPECT_FALSE(Has("out"));
  EXPECT_EQ(Ctl(*this, {"export", Path("out"), "--only", "/Content/props/Crate.parts/Paint.mat"})
                .exit_code,
            0);
  EXPECT_THAT(Assets({"ls", "--recursive", "--from", Path("out")}),
              ElementsAre("/Content/Wood.tex", "/Content/props/Crate.parts/Paint.mat"));
  EXPECT_EQ(Ctl(*this, {"export", Path("assets"), "--only", kCrate}).exit_code, 2);
}

TEST_P(CommandsTest, DiffShowsWhatAMoveAndAnEditChanged) {
  const std::string digest = CtlJson(*this, {"export", Path("before")}).Find("digest")->string;
  EXPECT_EQ(digest, Digest().ToHex());
  EXPECT_EQ(Ctl(*this, {"diff", Path("before"), live_root()}).exit_code, 0);
  EXPECT_EQ(Ctl(*this, {"mv", "assets/props/Crate.gltf", "assets/props/Box.gltf"}).exit_code, 0);
  Write("assets/Wood.png", MakePng(2));
  EXPECT_THAT(Strings(CtlJson(*this, {"cook"}).Find("imported")), ElementsAre("assets/Wood.png"));
  const Json difference = CtlJson(*this, {"diff", Path("before"), live_root()}, 1);
  EXPECT_THAT(Strings(difference.Find("added"), "path"), Contains("/Content/props/Box.model"));
  EXPECT_THAT(Strings(difference.Find("changed"), "path"), ElementsAre("/Content/Wood.tex"));
  EXPECT_THAT(Strings(difference.Find("removed"), "path"), Contains(kCrate));
}

TEST_P(CommandsTest, WatchPrintsALineForEachGenerationAndNeedsADaemon) {
  Process watch({ContentctlPath(), "watch", "--json", "--project", root()});
  if (!GetParam()) {
    EXPECT_EQ(watch.Wait(), 2);
    return;
  }
  ASSERT_TRUE(watch.ReadLineWith("watching").has_value());
  Write("assets/Wood.png", MakePng(2));
  const Json line = Must(ParseJson(watch.ReadLineWith("generation").value_or("")));
  EXPECT_THAT(Strings(line.Find("changed"), "path"), ElementsAre("/Content/Wood.tex"));
  EXPECT_THAT(Strings(line.Find("removed")), IsEmpty());
  EXPECT_EQ(watch.Stop(SIGINT), 0);
}

TEST(CommandLineTest, InitMakesAProjectThatStatusAndValidateLeaveUncooked) {
  const ScratchProject project;
  project.Remove("assets");
  EXPECT_EQ(Ctl(project, {"cook"}).exit_code, 2);
  EXPECT_EQ(Ctl(project, {"init"}).exit_code, 0);
  project.Write("assets/a.gltf", MakeGltf(1));
  const auto before = ReadTree(project.root());
  EXPECT_THAT(Strings(CtlJson(project, {"status"}).Find("pending")), ElementsAre("assets/a.gltf"));
  EXPECT_THAT(Strings(CtlJson(project, {"validate"}, 1).Find("diagnostics"), "code"),
              ElementsAre("never-cooked"));
  EXPECT_EQ(ReadTree(project.root()), before);
  EXPECT_EQ(Ctl(project, {"cook", "--frozen", "--strict"}).exit_code, 1);
  EXPECT_EQ(Ctl(project, {"cook", "--strict"}).exit_code, 0);
  for (const std::vector<std::string>& wrong : {std::vector<std::string>{"cock"},
                                                {"deps"},
                                                {"cook", "--jobs", "0"},
                                                {"ls", "--profile", "none"}})
    EXPECT_EQ(Ctl(project, wrong).exit_code, 2);
}

TEST(CommandLineTest, ListenServesLoopbackAndRefusesAnythingElse) {
  const ScratchProject project;
  project.Write("assets/a.gltf", MakeGltf(1));
  EXPECT_THAT(RunToEnd({kContentd, "--project", project.root(), "--listen", "0.0.0.0:0"}).output,
              HasSubstr("needs TLS and tokens"));
  Process daemon({kContentd, "--project", project.root(), "--listen", "127.0.0.1:0"});
  const std::string line = daemon.ReadLineWith("serving on").value_or(" ");
  EXPECT_EQ(RunToEnd({ContentctlPath(), "validate", "--server", line.substr(line.rfind(' ') + 1)})
                .exit_code,
            0);
}

TEST(CommandLineTest, ExportGivesTheSameBytesUnderAnotherPathLocaleZoneUmaskAndWorkerCount) {
  const ScratchProject one("one");
  const ScratchProject other("another place/\xC3\xA9");
  one.Generate(40, 5);
  other.Generate(40, 5);
  const std::vector<std::string> odd = {
      "env", "LC_ALL=tr_TR.UTF-8",          "TZ=Pacific/Kiritimati", "sh",
      "-c",  R"(umask 077; exec "$0" "$@")"};
  EXPECT_EQ(Ctl(one, {"cook", "--jobs", "1"}, {"env", "LC_ALL=C", "TZ=UTC"}).exit_code, 0);
  EXPECT_EQ(Ctl(other, {"cook", "--jobs", "7"}, odd).exit_code, 0);
  EXPECT_EQ(Ctl(one, {"export", one.Path("out")}).exit_code, 0);
  EXPECT_EQ(Ctl(other, {"export", other.Path("out")}, odd).exit_code, 0);
  EXPECT_TRUE(ReadTree(one.Path("out")) == ReadTree(other.Path("out")));
}

TEST(CommandLineTest, ExportingOnlyTheExampleSceneBringsItsSoundAndMissesItAtItsLine) {
  const ScratchProject project;
  std::filesystem::copy("examples/project", project.root(),
                        std::filesystem::copy_options::recursive);
  const std::vector<std::string> exporting = {"export", project.Path("out"), "--only",
                                              "/Content/scenes/Yard.scene"};
  EXPECT_EQ(Ctl(project, {"cook", "--frozen", "--strict"}).exit_code, 0);
  EXPECT_EQ(Ctl(project, exporting).exit_code, 0);
  EXPECT_EQ(Ctl(project, {"validate", project.Path("out")}).exit_code, 0);
  EXPECT_EQ(Ctl(project, {"extract", "/Content/audio/Creak.wav", "--from", project.Path("out"),
                          "-o", project.Path("Creak.wav")})
                .exit_code,
            0);
  EXPECT_EQ(project.Read("Creak.wav"), project.Read("assets/audio/Creak.wav"));
  EXPECT_THAT(
      Strings(CtlJson(project, {"inspect", "assets/prototypes/RedLamp.prototype"}).Find("nodes"),
              "name"),
      ElementsAre("Post", "Lamp", "Shade", "Glow"));

  project.Remove("assets/audio/Creak.wav");
  const std::string scene = project.Read("assets/scenes/Yard.scene");
  const Finished refused = Ctl(project, exporting);
  EXPECT_EQ(refused.exit_code, 1);
  EXPECT_THAT(refused.output,
              HasSubstr(Cat("Yard.scene:",
                            Split(scene.substr(0, scene.find("Creak.wav")), '\n').size(), ":")));
}

TEST(CommandLineTest, NewWritesFilesThatCookAndNeverOverwrites) {
  const ScratchProject project;
  EXPECT_EQ(Ctl(project, {"new", "scene", "assets/scenes/Town.json"}).exit_code, 0);
  EXPECT_EQ(Ctl(project, {"new", "prototype", "/Content/Door"}).exit_code, 0);
  EXPECT_EQ(Ctl(project, {"new", "material", project.Path("assets/Wood.mat")}).exit_code, 0);
  const auto written = ReadTree(project.Path("assets"));
  EXPECT_EQ(Ctl(project, {"new", "material", "assets/Wood.mat"}).exit_code, 2);
  EXPECT_EQ(Ctl(project, {"new", "scene", "assets/Town.json"}).exit_code, 2);
  EXPECT_EQ(Ctl(project, {"cook", "--strict"}).exit_code, 0);
  EXPECT_EQ(ReadTree(project.Path("assets")), written);
  EXPECT_THAT(project.AssetPaths(), ElementsAre("/Content/Door.model", "/Content/Door.model.nodes",
                                                "/Content/Wood.mat", "/Content/scenes/Town.scene"));
}

TEST_P(CommandsTest, AProjectsCommandsRunOnlyOnceAllowed) {
  Write("content.toml", "[[rule]]\nmatch = '*.txt'\ncommand = ['cp', '{input}', '{output}']\n");
  Write("assets/a.txt", "a");
  EXPECT_THAT(Strings(CtlJson(*this, {"cook"}, 1).Find("diagnostics"), "code"),
              ElementsAre("commands-not-allowed"));
  EXPECT_THAT(Strings(CtlJson(*this, {"cook", "--allow-commands"}).Find("imported")),
              ElementsAre("assets/a.txt"));
  EXPECT_EQ(Ctl(*this, {"validate", "--strict"}).exit_code, 0);
}

TEST(CorpusTest, AKitIsCookedServedAndReloaded) {
  const char* corpus = std::getenv("CONTENT_CORPUS");
  if (corpus == nullptr || *corpus == '\0') GTEST_SKIP() << "CONTENT_CORPUS is not set";
  const ScratchProject project;
  std::vector<std::string> models;
  for (const auto& [name, bytes] : ReadTree(JoinPath(corpus, "kit/kaykit-dungeon/gltf"))) {
    project.Write("assets/" + name, bytes);
    if (name.ends_with(".glb")) models.push_back("assets/" + name);
  }
  const auto daemon = SpawnDaemon(project);
  EXPECT_THAT(Strings(CtlJson(project, {"cook"}).Find("imported")),
              AllOf(testing::SizeIs(203), models));
  EXPECT_EQ(Ctl(project, {"validate", "--strict"}).exit_code, 0);
  EXPECT_THAT(Strings(CtlJson(project, {"cook"}).Find("imported")), IsEmpty());

  const Client client = Must(Client::ConnectToProject(project.root()));
  const auto pinned = Must(client.Open());
  const auto changes = client.Subscribe(pinned->generation());
  const float old_reach = ReachOf(*pinned, models[0]);
  project.Write(models[0], MakeGltf(76));
  const Change change = Must(changes->Next());
  EXPECT_EQ(ReachOf(*Must(client.Open(change.generation)), models[0]), 77);
  EXPECT_EQ(ReachOf(*pinned, models[0]), old_reach);
  EXPECT_THAT(Strings(CtlJson(project, {"cook"}).Find("imported")), ElementsAre(models[0]));

  project.Write(models[1], project.Read(models[1]).substr(0, 2000));
  EXPECT_THAT(Strings(CtlJson(project, {"cook"}, 1).Find("diagnostics"), "source"),
              ElementsAre(models[1]));
  const auto newest = Must(client.Open());
  for (const std::string& model : models)
    EXPECT_EQ(Must(LoadModel(*newest, model)).asset.stale, model == models[1]);
}

}  // namespace

}  // namespace content
