#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>

#include <cerrno>
#include <fstream>

#include "base/address.h"
#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/file_system.h"
#include "base/folder_events.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"

namespace content {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Address, OnlyANumberThatIsSurelyLoopbackCountsAsThat) {
  for (const char* host : {"127.0.0.1", "127.255.0.9", "LocalHost", "::1"})
    EXPECT_TRUE(HostAndPort{host}.is_loopback()) << host;
  for (const char* host : {"127.0.0.1.example", "127.0.0.x", "127.0.0.256", "127.0.0.01", "127.1",
                           "127.0.0.", "128.0.0.1", ""})
    EXPECT_FALSE(HostAndPort{host}.is_loopback()) << host;
}

TEST(Path, SplitsIntoFolderNameAndLastExtension) {
  EXPECT_EQ(DirName("a/b/c.tar.gz"), "a/b");
  EXPECT_EQ(DirName("/a"), "/");
  EXPECT_EQ(DirName("a"), "");
  EXPECT_EQ(BaseName("a/b/c.tar.gz"), "c.tar.gz");
  EXPECT_EQ(WithoutExtension("a/c.tar.gz"), "a/c.tar");
  EXPECT_EQ(Extension("a.b/c"), "");
  EXPECT_EQ(Extension("a/.hidden"), "");
}

TEST(Path, NormalisingKeepsOnlyTheDotsThatLeaveARelativePath) {
  EXPECT_EQ(NormalizePath("a//b/./../c/"), "a/c");
  EXPECT_EQ(NormalizePath("a/../../../b"), "../../b");
  EXPECT_EQ(NormalizePath("/../a"), "/a");
}

TEST(Path, ASiblingWithALongerNameIsNotWithinAFolder) {
  EXPECT_TRUE(IsWithin("/a/b", "/a"));
  EXPECT_TRUE(IsWithin("/a", "/a"));
  EXPECT_TRUE(IsWithin("/a", "/"));
  EXPECT_FALSE(IsWithin("/ab", "/a"));
  EXPECT_EQ(RelativePath("/ab/c", "/a/d"), "../../ab/c");
  EXPECT_EQ(RelativePath("/a/b", "/a"), "b");
}

TEST(Text, OverlongFormsSurrogatesAndCutCharactersAreNotUtf8) {
  EXPECT_TRUE(IsUtf8("caf\u00E9 \U0001F600"));
  for (const char* text : {"\xC0\xAF", "\xED\xA0\x80", "\xE2\x82", "\xFF"})
    EXPECT_FALSE(IsUtf8(text));
  EXPECT_EQ(TruncateUtf8("a\u20AC", 3), "a");
}

TEST(Text, ComposesAndFoldsBeyondAscii) {
  EXPECT_EQ(ToNfc("e\u0301"), "\u00E9");
  EXPECT_EQ(FoldCase("E\u0301T\u00C9"), "\u00E9t\u00E9");
  EXPECT_EQ(ToNfc("\xFF"), "\xFF");
}

TEST(Text, PrintableEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(Printable("\u00E9\x1B[\xFF\u009B"), "\u00E9\\x1B[\\xFF\\xC2\\x9B");
}

TEST(Text, SuggestsOnlyACloseMatch) {
  EXPECT_EQ(DidYouMean("Exlude", {"version", "exclude"}), "; did you mean exclude?");
  EXPECT_EQ(DidYouMean("textures", {"version", "exclude"}), "");
}

TEST(Hash, MatchesPublishedValues) {
  EXPECT_EQ(HashBytes("").ToHex(), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(HashBytes64(""), 0x2D06800538D394C2U);
  const Sha256Digest digest = Sha256("abc");
  EXPECT_THAT(std::span(digest).first(4), ElementsAre(0xBA, 0x78, 0x16, 0xBF));
}

TEST(Hash, SumsCarryAndCanBeTakenBack) {
  Hash128 sum{1, UINT64_MAX};
  EXPECT_EQ((sum += Hash128{0, 2}), (Hash128{2, 1}));
  EXPECT_EQ((sum -= Hash128{0, 2}), (Hash128{1, UINT64_MAX}));
}

struct Record {
  uint16_t number = 0;
  std::vector<std::string> names;
  std::map<uint8_t, std::optional<bool>> flags;

  bool operator==(const Record&) const = default;
  void Fields(auto& f) { f(number, names, flags); }
};

TEST(Archive, IsLittleEndianCountedAndUnpadded) {
  const Record record{0x0102, {"xy"}, {{7, true}}};
  const std::string bytes = Serialize(record);
  EXPECT_EQ(bytes, std::string("\2\1"
                               "\1\0\0\0"
                               "\2\0\0\0xy"
                               "\1\0\0\0"
                               "\7\1\1",
                               19));
  EXPECT_EQ(Deserialize<Record>(bytes), record);
}

TEST(Archive, RefusesTruncationTrailingBytesAndHugeCounts) {
  const std::string bytes = Serialize(Record{1, {"x", "y"}, {{7, true}}});
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(Deserialize<Record>(bytes.substr(0, size))) << size;
  EXPECT_FALSE(Deserialize<Record>(bytes + '\0'));
  EXPECT_FALSE(Deserialize<std::vector<std::string>>(Serialize(UINT32_MAX)));
  EXPECT_FALSE(Fits(UINT64_MAX, 2, 10));
}

TEST(Diagnostic, AContentErrorPrintsAsACompilerWould) {
  const absl::Status status = ContentError("some-rule", "it broke", 14, 18);
  EXPECT_TRUE(IsContentError(status));
  EXPECT_EQ(FormatDiagnostic(ToDiagnostic(status, "a.scene")),
            "a.scene:14:18: error: it broke [some-rule]");
}

TEST(Diagnostic, AnyOtherFailureIsAnIoError) {
  EXPECT_FALSE(IsContentError(absl::DataLossError("gone")));
  EXPECT_EQ(FormatDiagnostic(ToDiagnostic(absl::DataLossError("gone"))), "error: gone [io-error]");
}

TEST(Diagnostic, SortingGoesByPlaceAndDropsRepeats) {
  const Diagnostic early{Severity::kWarning, "z", "a", "", 2};
  const Diagnostic late{Severity::kNote, "y", "a", "", 10};
  const Diagnostic other{Severity::kNote, "x", "b"};
  Diagnostics all = {other, late, early, late};
  SortDiagnostics(all);
  EXPECT_EQ(all, (Diagnostics{early, late, other}));
  EXPECT_FALSE(HasErrors(all));
}

// The file as strict JSON, or else the place and the code of its error.
std::string Reread(std::string_view bytes) {
  const absl::StatusOr<Json> json = ParseJson(DecodeText(bytes));
  if (json.ok()) return WriteJson(*json);
  const Diagnostic error = ToDiagnostic(json.status());
  return Cat(error.line, ":", error.column, " ", error.code);
}

TEST(Json, TakesAByteOrderMarkCommentsAndTrailingCommas) {
  EXPECT_EQ(Reread("\uFEFF// note\r\n{\"b\": [1, -2.5e1, /* x */ true, null,],\r\n\"a\": \"//\",}"),
            R"({"b":[1,-25,true,null],"a":"//"})");
}

TEST(Json, TakesUtf16OfEitherOrderWithOrWithoutAMark) {
  std::string little;
  std::string big;
  for (const char16_t unit : std::u16string_view(u"\uFEFF[\"\u00E9\U0001F600\"]")) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  for (const std::string& bytes : {little, big, little.substr(2), big.substr(2)})
    EXPECT_EQ(Reread(bytes), "[\"\u00E9\U0001F600\"]");
}

TEST(Json, DecodesEscapesAndReplacesOnlyALoneSurrogate) {
  EXPECT_EQ(ParseJson(R"("\"\\\/\n\u00e9\ud83d\ude00")")->string, "\"\\/\n\u00E9\U0001F600");
  EXPECT_EQ(ParseJson(R"("\ud83d\u0041\ude00")")->string, "\uFFFDA\uFFFD");
  EXPECT_EQ(QuoteJson("\"\\\n"), R"("\"\\\u000a")");
}

TEST(Json, ValuesKnowWhereTheyStand) {
  const std::string text = R"({ "a": 1, "mesh" : [ 2 ] })";
  const Json json = *ParseJson(text);
  const Json* mesh = json.Find("mesh");
  ASSERT_NE(mesh, nullptr);
  EXPECT_EQ(text.substr(mesh->begin, mesh->end - mesh->begin), "[ 2 ]");
  EXPECT_EQ(mesh->key_begin, text.find("\"mesh"));
  EXPECT_EQ(json.Find("other"), nullptr);
}

TEST(Json, AnErrorGivesItsLineAndItsColumnInCharacters) {
  EXPECT_EQ(Reread("{\n\"\u00E9\" 1}"), "2:5 invalid-json");
  EXPECT_EQ(Reread("{\n<<<<<<< HEAD\n}"), "2:1 merge-conflict");
  EXPECT_EQ(Reread("[1,,]"), "1:4 invalid-json");
  EXPECT_EQ(Reread("[1e999]"), "1:2 invalid-json");
  EXPECT_EQ(Reread("[NaN]"), "1:2 invalid-json");
  EXPECT_EQ(Reread("{} {}"), "1:4 invalid-json");
}

TEST(Json, EveryTruncationIsRefused) {
  const std::string text = R"({"a": [1.5e3, true, "\u00e9\n"], /* c */ "b": {"c": null}})";
  ASSERT_TRUE(ParseJson(text).ok());
  for (size_t size = 0; size < text.size(); ++size)
    EXPECT_TRUE(IsContentError(ParseJson(text.substr(0, size)).status())) << size;
}

TEST(Json, NestingStopsAtItsLimit) {
  const std::string deepest = std::string(256, '[') + std::string(256, ']');
  EXPECT_EQ(Reread(deepest), deepest);
  EXPECT_EQ(Reread("[" + deepest + "]"), "1:257 limit-exceeded");
}

class Files : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(RemoveTree(folder_).ok());
    ASSERT_TRUE(MakeFolders(folder_).ok());
  }
  void TearDown() override { SetFileObserver(nullptr); }

  std::string At(std::string_view name) const { return JoinPath(folder_, name); }
  void Put(std::string_view name, std::string_view bytes = "x") const {
    ASSERT_TRUE(MakeFolders(DirName(At(name))).ok());
    ASSERT_TRUE(WriteFile(At(name), bytes).ok());
  }

 private:
  std::string folder_ = JoinPath(testing::TempDir(), "files");
};

TEST_F(Files, WhatIsNoRegularFileIsNotFoundAndNeverBlocks) {
  Put("folder/file");
  ASSERT_EQ(mkfifo(At("fifo").c_str(), 0600), 0);
  for (const char* name : {"absent", "folder", "folder/file/below", "fifo"}) {
    EXPECT_TRUE(absl::IsNotFound(ReadFile(At(name)).status())) << name;
    EXPECT_TRUE(absl::IsNotFound(HashFile(At(name)).status())) << name;
  }
}

TEST_F(Files, HashingInChunksEqualsHashingWhole) {
  const std::string bytes = std::string(2 << 20, 'a') + "tail";
  Put("large", bytes);
  EXPECT_EQ(*HashFile(At("large")), HashBytes(bytes));
}

TEST_F(Files, AListingIsSortedAndDescribesTheTargetsOfLinks) {
  Put("b", "four");
  ASSERT_TRUE(MakeSymlink("b", At("a")).ok());
  ASSERT_TRUE(MakeSymlink("nowhere", At("c")).ok());
  const std::vector<FolderEntry> entries = *ListFolder(At(""));
  ASSERT_EQ(entries.size(), 3);
  EXPECT_TRUE(entries[0].stat.is_symlink && entries[0].stat.IsSameFile(entries[1].stat));
  EXPECT_EQ(entries[1].name, "b");
  EXPECT_EQ(entries[1].stat.size, 4);
  EXPECT_EQ(entries[2].stat.kind, FileKind::kOther);
}

TEST_F(Files, RemovingATreeDoesNotFollowLinks) {
  Put("kept/file");
  Put("tree/deep/file");
  ASSERT_TRUE(MakeSymlink("../kept", At("tree/link")).ok());
  EXPECT_FALSE(RemoveEmptyFolder(At("tree")));
  EXPECT_TRUE(RemoveTree(At("tree")).ok());
  EXPECT_FALSE(Exists(At("tree")));
  EXPECT_TRUE(Exists(At("kept/file")));
}

TEST_F(Files, AFolderCannotBeMadeWhereAFileIs) {
  Put("file");
  EXPECT_FALSE(MakeFolders(At("file")).ok());
  EXPECT_FALSE(MakeFolders(At("file/below")).ok());
  ASSERT_TRUE(MakeSymlink(".", At("link")).ok());
  EXPECT_TRUE(MakeFolders(At("link")).ok());
}

TEST_F(Files, ARenameCanRefuseToReplaceOrCanExchange) {
  Put("a", "first");
  Put("b", "second");
  EXPECT_TRUE(absl::IsAlreadyExists(Rename(At("a"), At("b"), RenameMode::kNoReplace)));
  EXPECT_TRUE(Rename(At("a"), At("b"), RenameMode::kExchange).ok());
  EXPECT_EQ(*ReadFile(At("a")), "second");
  EXPECT_EQ(*ReadFile(At("b")), "first");
}

TEST_F(Files, AnOpenFolderIsFollowedThroughAMoveAndAMappingOutlivesItsFile) {
  Put("old/file", "bytes");
  const HeldFolder folder = *HeldFolder::Open(At("old"));
  ASSERT_TRUE(Rename(At("old"), At("new"), RenameMode::kReplace).ok());
  const Bytes mapped = folder.Map("file")->Slice(1, 3);
  ASSERT_TRUE(RemoveTree(At("new")).ok());
  EXPECT_EQ(mapped.view(), "yte");
}

TEST_F(Files, SharedLocksKeepOutAnExclusiveOneUntilClosed) {
  const auto open = [&] { return *File::Open(At(""), File::Mode::kFolder); };
  {
    const File reader = open();
    EXPECT_TRUE(*reader.TryLock(File::Lock::kShared));
    EXPECT_TRUE(*open().TryLock(File::Lock::kShared));
    EXPECT_FALSE(*open().TryLock(File::Lock::kExclusive));
  }
  EXPECT_TRUE(*open().TryLock(File::Lock::kExclusive));
}

TEST_F(Files, AnInjectedFailureNamesItsFile) {
  struct FullDisk : FileObserver {
    int Before(FileOperation operation, const std::string& /*path*/) override {
      return operation == FileOperation::kWrite ? ENOSPC : 0;
    }
  } full_disk;
  SetFileObserver(&full_disk);
  const absl::Status status = WriteFile(At("file"), "x");
  EXPECT_TRUE(absl::IsResourceExhausted(status));
  EXPECT_THAT(status.ToString(), testing::HasSubstr(At("file")));
}

std::vector<std::string> Drain(FolderEvents& events) {
  constexpr const char* kKinds[] = {"writing ", "settled ", "gone ", "overflow"};
  std::vector<std::string> lines;
  for (const FolderEvent& event : events.Read())
    lines.push_back(kKinds[static_cast<int>(event.kind)] + event.path);
  return lines;
}

TEST_F(Files, AFileSettlesOnlyWhenItsWriterClosesIt) {
  FolderEvents events(At(""));
  ASSERT_TRUE(events.Watch("").ok());
  {
    const File file = *File::Open(At("a"), File::Mode::kTruncate);
    EXPECT_THAT(Drain(events), ElementsAre("writing a"));
  }
  EXPECT_THAT(Drain(events), ElementsAre("settled a"));
  ASSERT_TRUE(ReadFile(At("a")).ok());
  EXPECT_THAT(Drain(events), IsEmpty());
  ASSERT_TRUE(MakeFolders(At("folder")).ok());
  ASSERT_TRUE(RemoveFile(At("a")).ok());
  EXPECT_THAT(Drain(events), ElementsAre("settled folder", "gone a"));
}

TEST_F(Files, TheHalvesOfARenameShareAnId) {
  Put("from/a");
  FolderEvents events(At(""));
  ASSERT_TRUE(events.Watch("").ok() && events.Watch("from").ok());
  ASSERT_TRUE(Rename(At("from/a"), At("b"), RenameMode::kReplace).ok());
  const std::vector<FolderEvent> halves = events.Read();
  ASSERT_EQ(halves.size(), 2);
  EXPECT_EQ(halves[0].path, "from/a");
  EXPECT_EQ(halves[1].path, "b");
  EXPECT_NE(halves[0].rename_id, 0);
  EXPECT_EQ(halves[0].rename_id, halves[1].rename_id);
}

TEST_F(Files, AFolderReachedByTwoNamesReportsUnderEachUntilForgotten) {
  Put("real/a");
  Put("real/b");
  ASSERT_TRUE(MakeSymlink("real", At("link")).ok());
  FolderEvents events(At(""));
  ASSERT_TRUE(events.Watch("real").ok() && events.Watch("link").ok());
  ASSERT_TRUE(RemoveFile(At("real/a")).ok());
  EXPECT_THAT(Drain(events), ElementsAre("gone link/a", "gone real/a"));
  events.Forget("link");
  ASSERT_TRUE(RemoveFile(At("real/b")).ok());
  EXPECT_THAT(Drain(events), ElementsAre("gone real/b"));
}

TEST_F(Files, ForgettingAFolderForgetsThoseBelowAndNotThoseBeside) {
  FolderEvents events(At(""));
  for (const char* folder : {"", "a", "a b", "a/deep", "ab"})
    ASSERT_TRUE(MakeFolders(At(folder)).ok() && events.Watch(folder).ok());
  events.Forget("a");
  EXPECT_EQ(events.watch_count(), 3);
  events.Forget("");
  EXPECT_EQ(events.watch_count(), 0);
}

TEST_F(Files, LostEventsAreReportedAsAnOverflow) {
  int capacity = 0;
  std::ifstream("/proc/sys/fs/inotify/max_queued_events") >> capacity;
  if (capacity == 0 || capacity > 1 << 20) GTEST_SKIP() << "the queue is too long to fill";
  // The kernel merges an event into an equal one just before it, so two files take turns.
  const std::string paths[] = {At("a"), At("b")};
  Put("a");
  Put("b");
  FolderEvents events(At(""));
  ASSERT_TRUE(events.Watch("").ok());
  for (int i = 0; i <= capacity; ++i) ASSERT_TRUE(Touch(paths[i % 2]).ok());
  EXPECT_THAT(Drain(events), Contains("overflow"));
}

}  // namespace

}  // namespace content
