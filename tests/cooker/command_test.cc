#include <csignal>

#include "base/file_system.h"
#include "cooker/jobs/command_output.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/commands.h"
#include "format/game_data.h"
#include "tests/cooker/authored_project.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CommandTest : public AuthoredProject {
 protected:
  void UseRule(const std::string& rule) {
    Write("content.toml", rule);
    MustBeOk(AllowCommands(root(), AllKinds()));
  }

  // $1 is the input, $2 the output and $3 the depfile.
  void UseScript(const std::string& script, const std::string& limits = "") {
    Write("tools/convert.sh", script);
    UseRule(R"([[rule]]
match = "*.txt"
command = ["sh", "{project}/tools/convert.sh", "{input}", "{output}", "{depfile}", "{profile}"]
[limits]
)" + limits);
  }

  void UseGlslc() {
    UseRule(R"([[rule]]
match = ["*.frag", "*x.glsl"]
command = ["glslc", "-fshader-stage=frag", "-MD", "-MF", "{depfile}", "{input}", "-o", "{output}"]
extension = ".spv"
)");
  }

  static std::string Shader(const std::string& header) {
    return Cat("#version 450\n#include \"", header,
               "\"\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(kLevel); }\n");
  }

  std::string Output(const std::string& name) const {
    const RawAsset raw = Must(DecodeRawAsset(Descriptor(name)));
    return std::string(
        Must(Must(LooseRoot::Mount(live_root()))->ReadPayload(raw.references.rows[0])).view());
  }
};

TEST_F(CommandTest, EditingAHeaderRecooksExactlyTheShadersThatIncludeIt) {
  UseGlslc();
  Write("assets/lib/one level.h", "const float kLevel = 1.0;\n");
  Write("engine/two.h", "const float kLevel = 2.0;\n");
  Write("assets/a.frag", Shader("lib/one level.h"));
  Write("assets/b.frag", Shader("../engine/two.h"));
  EXPECT_THAT(Findings(), IsEmpty());
  const std::string first = Output("a.frag.spv");
  EXPECT_TRUE(first.starts_with("\x03\x02\x23\x07"));
  EXPECT_THAT(Cook().imported, IsEmpty());
  Write("assets/lib/one level.h", "const float kLevel = 3.0;\n");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/a.frag"));
  EXPECT_NE(Output("a.frag.spv"), first);
  Write("engine/two.h", "const float kLevel = 4.0;\n");
  EXPECT_THAT(Cook().imported, ElementsAre("assets/b.frag"));
  Write("assets/lib/one level.h", "const float kLevel = 1.0;\n");
  EXPECT_THAT(Cook().imported, IsEmpty());
  EXPECT_EQ(Output("a.frag.spv"), first);
}

TEST_F(CommandTest, ASyntaxErrorIsReportedAtItsLineWhileTheLastGoodShaderStays) {
  UseGlslc();
  Write("assets/level.h", "const float kLevel = 1.0;\n");
  Write("assets/a.frag", Shader("level.h"));
  Cook();
  const std::string good = Output("a.frag.spv");
  Write("assets/a.frag", Shader("level.h") + "void broken( {\n");
  EXPECT_THAT(Findings(), ElementsAre("a.frag:5:0 command-message"));
  Write("assets/a.frag", Shader("level.h"));
  Write("assets/level.h", "\nconst float kLevel = ;\n");
  EXPECT_THAT(Findings(), ElementsAre("a.frag:0:0 command-failed", "level.h:2:0 command-message"));
  EXPECT_EQ(Output("a.frag.spv"), good);
}

TEST_F(CommandTest, AFailedCommandRunsAgainWhenTheFileThatItLackedComes) {
  UseGlslc();
  Write("assets/a.frag", Shader("level.h"));
  const auto cooker = StartCooker();
  EXPECT_TRUE(HasErrors(Must(cooker->Cook({})).report.diagnostics));
  Write("assets/level.h", "const float kLevel = 1.0;\n");
  EXPECT_TRUE(
      Must(cooker->Cook({.only_barrier = true})).snapshot->Find("/Content/a.frag.spv").ok());
}

TEST_F(CommandTest, AnyFileNameReachesTheCommandAsOneFile) {
  UseGlslc();
  Write("assets/level.h", "const float kLevel = 1.0;\n");
  for (const char* name : {"a; touch x.glsl", "-o.frag", "{output} $(x).frag"})
    Write(Cat("assets/", name), Shader("level.h"));
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_EQ(Output("a; touch x.glsl.spv"), Output("-o.frag.spv"));
  EXPECT_EQ(Output("{output} $(x).frag.spv"), Output("-o.frag.spv"));
}

TEST_F(CommandTest, NothingRunsUntilThatVeryCommandIsAllowed) {
  const auto rule = [&](const char* mark) {
    return Cat("[[rule]]\nmatch = '*.txt'\ncommand = ['touch', '{output}', '", Path(mark), "']\n");
  };
  Write("assets/a.txt", "a");
  Write("content.toml", rule("first"));
  EXPECT_THAT(Findings(), ElementsAre("a.txt:0:0 commands-not-allowed"));
  EXPECT_FALSE(Has("first"));
  MustBeOk(AllowCommands(root(), AllKinds()));
  EXPECT_THAT(Findings(), IsEmpty());
  EXPECT_TRUE(Has("first"));
  Write("content.toml", rule("second"));
  EXPECT_THAT(Findings(), ElementsAre("a.txt:0:0 commands-not-allowed"));
  EXPECT_FALSE(Has("second"));
}

TEST_F(CommandTest, TheResultFollowsTheProgramItsScriptAndTheProfile) {
  Write("assets/a.txt", "a");
  UseScript(R"(echo "one $4" >"$2")");
  Cook();
  EXPECT_THAT(Cook({.profile = "raw"}).imported, ElementsAre("assets/a.txt"));
  Write("tools/convert.sh", R"(echo "two $4" >"$2")");
  Cook();
  EXPECT_EQ(Output("a.txt"), "two desktop\n");

  UseRule("[[rule]]\nmatch = '*.txt'\ncommand = ['tools/program', '{output}']\n");
  EXPECT_THAT(Findings(), ElementsAre("a.txt:0:0 command-not-found"));
  for (const std::string word : {"three", "four"}) {
    Write("tools/program", Cat("#!/bin/sh\nprintf ", word, " >\"$1\"\n"));
    MustBeOk(SetPermissions(Path("tools/program"), 0755));
    EXPECT_THAT(Findings(), IsEmpty());
    EXPECT_EQ(Output("a.txt"), word);
  }
}

TEST_F(CommandTest, AnInputThatChangesWhileTheCommandRunsIsNotCachedAsRead) {
  Write("assets/a.txt", "a");
  Write("assets/part", "old");
  UseScript(
      R"(part=${1%/*}/part; cat "$part" >"$2"; echo "out: $part" >"$3"; grep -q new "$part" || printf new >"$part")");
  Cook();
  EXPECT_EQ(Output("a.txt"), "new");
}

TEST_F(CommandTest, AHangingCommandIsStoppedTogetherWithItsChildren) {
  Write("assets/a.txt", "a");
  UseScript(R"(setsid tail -f /dev/null & echo $! $$ >"${1%/*}/../pids"; exec tail -f /dev/null)",
            "job_seconds = 2");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("time-limit assets/a.txt"));
  const std::string pids = Read("pids");
  for (const std::string_view pid : Split(pids, ' '))
    EXPECT_NE(kill(std::stoi(std::string(pid)), 0), 0) << pid;
  EXPECT_THAT(Must(ListFolder(Path("content/scratch"))), IsEmpty());
}

TEST_F(CommandTest, ACommandThatHoardsFailsOrWritesNothingSaysSo) {
  Write("assets/a.txt", "a");
  UseScript("{ head -c 500000000 /dev/zero; tail -f /dev/null; } | tail -n 1",
            "job_memory_mb = 200");
  EXPECT_THAT(Codes(Cook().diagnostics), ElementsAre("memory-limit assets/a.txt"));
  UseScript("echo no licence >&2; exit 3");
  EXPECT_THAT(Cook().diagnostics.at(0).message, HasSubstr("exited with code 3: no licence"));
  UseScript("true");
  EXPECT_THAT(Cook().diagnostics.at(0).message, HasSubstr("wrote no file"));
}

TEST(CommandOutputTest, ADepfileIsReadAsMakeWouldAndUnescapedSpacesAreMended) {
  const auto exists = [](const std::string& path) { return path == "raw space.h"; };
  EXPECT_THAT(
      ParseDepfile("# x: y\nout.o other: a\\ b.h \\\r\n c$$.h d\\#.h raw space.h\n\nc.h:\nz: last",
                   exists),
      ElementsAre("a b.h", "c$.h", "d#.h", "raw space.h", "last"));
}

TEST(CommandOutputTest, APathWithASpaceIsNotCutWhereAFolderHasItsStart) {
  const auto exists = [](const std::string& path) {
    return path == "/Game" || path == "/Game copy/c.h";
  };
  EXPECT_THAT(ParseDepfile("x: /Game copy/c.h /Game", exists),
              ElementsAre("/Game copy/c.h", "/Game"));
}

TEST(CommandOutputTest, MessagesOfTheUsualCompilersKeepTheirPlaces) {
  const CommandMessages messages = ParseMessages(
      "a b.c:3:14: warning: odd\r\nERROR: x.vert:7: 'y' : undeclared\ns.hlsl(9,2): error X3000: "
      "bad\nm.lua:4: oops\n1 error generated.\n",
      Severity::kNote);
  std::vector<std::string> lines;
  for (const Diagnostic& found : messages.located)
    lines.push_back(Cat(found.source, "|", found.line, "|", found.column, "|",
                        SeverityName(found.severity), "|", found.message));
  EXPECT_THAT(lines, ElementsAre("a b.c|3|14|warning|odd", "x.vert|7|0|error|'y' : undeclared",
                                 "s.hlsl|9|2|error|X3000: bad", "m.lua|4|0|note|oops"));
  EXPECT_THAT(messages.other_lines, ElementsAre("1 error generated."));
}

}  // namespace
}  // namespace content
