#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cerrno>
#include <functional>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/export.h"
#include "container/loose_root.h"
#include "container/validate.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/texture.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Lines = std::vector<std::string>;

constexpr ResourceKind kBuffer = ResourceKind::kBuffer;
constexpr ResourceKind kTexture = ResourceKind::kTexture;
constexpr char kModel[] = "/Content/Crate.model";
constexpr char kNodes[] = "/Content/Crate.model.nodes";
constexpr char kMesh[] = "/Content/Crate.parts/Box.mesh";
constexpr char kMaterial[] = "/Content/Crate.parts/Wood.mat";
constexpr char kImage[] = "/Engine/Planks.tex";

AssetKey Key(const std::string& path) { return AssetKey::Of(VirtualPath::Trusted(path)); }

void Put(const std::string& path, std::string_view bytes) {
  CHECK(MakeFolders(JoinPath(".", DirName(path))).ok() && WriteFile(path, bytes).ok());
}

// A root as a cooker leaves it: out of order, with gaps, and with digests for descriptors only.
struct Draft {
  std::map<std::string, std::string, std::greater<>> descriptors;
  PerKind<std::vector<Payload>> payloads{{{{RowZero(kBuffer)}, {RowZero(kTexture)}}}};

  RowId Add(const ResourceRow& row, std::string bytes) {
    payloads[row.kind].push_back(Payload::Of(row, std::move(bytes)));
    return {row.kind, static_cast<uint32_t>(payloads[row.kind].size() - 1)};
  }

  void AddImage(const std::string& path, std::string texel) {
    const RowId id = Add({.kind = kTexture,
                          .width = 1,
                          .height = 1,
                          .layers = 1,
                          .mips = 1,
                          .format = TextureFormat::kRgba8},
                         std::move(texel));
    descriptors[path] = EncodeTexture(
        DescribeTexture(payloads[kTexture].back().row, id.index, TextureUsage::kColor));
  }

  // Its indices are in the buffer row before its vertices.
  void AddCrate() {
    const RowId indices = Add({.usage = BufferUsage::kIndex, .stride = 2},
                              Serialize(std::array<uint16_t, 3>{0, 1, 2}));
    const RowId vertices = Add({.usage = BufferUsage::kVertex, .stride = 12}, std::string(36, 'v'));
    AddImage(kImage, "rgba");
    descriptors[kMesh] = EncodeMesh(
        {.references = {.rows = {vertices, indices}},
         .submeshes = {{.vertex_count = 3,
                        .index_count = 3,
                        .index_row = 1,
                        .vertices = {.stride = 12, .attributes = {{.components = 3}}}}}});
    descriptors[kMaterial] =
        EncodeMaterial({.references = {.handles = {{Key(kImage), AssetType::kTexture}}},
                        .textures = {{.name = "color"}}});
    descriptors[kModel] =
        EncodeModel({.nodes = {{.mesh_reference = 0}},
                     .mesh_references = {{{Key(kMesh), AssetType::kMesh}, 0, 1}},
                     .material_slots = {{Key(kMaterial), AssetType::kMaterialTemplate}}});
    descriptors[kNodes] = EncodeModelNodes({.nodes = {{"Crate", Guid{1}}}});
  }

  void ForgetHashes() {
    for (const ResourceKind kind : kResourceKinds) {
      for (Payload& payload : payloads[kind]) payload.row.hash = 0;
    }
  }

  // The payload of row N is at 256 x N.
  void Write(const std::string& root) const {
    CHECK(RemoveTree(root).ok());
    ContainerIndex index{.content_version = kLiveContentVersion};
    for (const auto& [text, bytes] : descriptors) {
      const VirtualPath path = VirtualPath::Trusted(text);
      Put(JoinPath(root, path.DescriptorPath()), bytes);
      index.entries.push_back({Key(text), path.DescriptorPath(), path, DecodeBlob(bytes)->type,
                               bytes.size(), Sha256(bytes)});
    }
    for (const ResourceKind kind : kResourceKinds) {
      std::string table;
      std::string data;
      for (Payload payload : payloads[kind]) {
        if (payload.row.size != 0) payload.row.offset = data.size();
        table += EncodeRow(payload.row);
        payload.bytes.resize(256);
        data += payload.bytes;
      }
      Put(JoinPath(root, TablePath(kind)), table);
      Put(JoinPath(root, DataPath(kind)), data);
      index.files.push_back({TableFile(kind), TablePath(kind), table.size()});
      index.files.push_back({DataFile(kind), DataPath(kind), data.size()});
    }
    Put(JoinPath(root, kIndexFileName), EncodeIndex(index));
  }
};

Draft Crate() {
  Draft draft;
  draft.AddCrate();
  return draft;
}

// The same content as Crate(), in other rows.
Draft CrateWithHistory() {
  Draft draft;
  draft.payloads[kBuffer].push_back(RowZero(kBuffer));
  draft.AddCrate();
  draft.AddCrate();
  return draft;
}

Lines Paths(const std::vector<AssetInfo>& assets) {
  Lines paths;
  for (const AssetInfo& asset : assets) paths.push_back(asset.path.str());
  return paths;
}

class Observer : public FileObserver {
 public:
  explicit Observer(std::function<int(FileOperation)> before) : before_(std::move(before)) {
    SetFileObserver(this);
  }
  ~Observer() override { SetFileObserver(nullptr); }
  int Before(FileOperation operation, const std::string& /*path*/) override {
    return before_(operation);
  }

 private:
  std::function<int(FileOperation)> before_;
};

// Each test runs in an empty folder but for "root", which holds Crate().
class Roots : public testing::Test {
 protected:
  void SetUp() override {
    const std::string folder = JoinPath(testing::TempDir(), "roots");
    ASSERT_TRUE(RemoveTree(folder).ok() && MakeFolders(folder).ok());
    ASSERT_EQ(chdir(folder.c_str()), 0);
    Crate().Write("root");
  }
  void TearDown() override { ASSERT_EQ(chdir(start_.c_str()), 0); }

 private:
  std::string start_ = *RealPath(".");
};

std::unique_ptr<LooseRoot> Mount(const std::string& path) { return LooseRoot::Mount(path).value(); }
std::string MountRule(const std::string& path) {
  const absl::Status status = LooseRoot::Mount(path).status();
  return status.ok() ? "" : ToDiagnostic(status).code;
}

void Flip(const std::string& path, size_t offset) {
  std::string bytes = *ReadFile(path);
  bytes.at(offset) ^= 1;
  Put(path, bytes);
}

// "file rule" for each fault.
Lines Faults(const std::string& root) {
  const Diagnostics faults = ValidateRoot(root).value();
  Lines lines;
  for (const Diagnostic& fault : faults) lines.push_back(Cat(fault.source, " ", fault.code));
  return lines;
}

Lines FaultsOf(const Draft& draft) {
  draft.Write("root");
  return Faults("root");
}

absl::StatusOr<Hash128> Export(const std::string& root, const std::string& folder) {
  const auto container = Mount(root);
  return ExportRoot(*container, container->ListAll()->assets, folder);
}

// The index holds the SHA-256 of every other file of an export.
std::string IndexBytes(const std::string& root) {
  return ReadFile(JoinPath(root, kIndexFileName)).value();
}

TEST_F(Roots, ResolvesPathsAndKeysAndReadsTheirBytes) {
  const auto root = Mount("root");
  EXPECT_EQ(root->Find(kMesh)->key, Key(kMesh));
  EXPECT_EQ(root->Find(Key(kImage))->type, AssetType::kTexture);
  EXPECT_EQ(root->ReadDescriptor(Key(kModel))->view(), Crate().descriptors[kModel]);
  EXPECT_EQ(root->ReadPayload({kTexture, 1})->view(), "rgba");
  EXPECT_TRUE(absl::IsNotFound(root->Find("/Content/crate.model").status()));
  EXPECT_TRUE(absl::IsNotFound(root->ReadDescriptor(Key("/Content/None")).status()));
  EXPECT_TRUE(absl::IsNotFound(root->ReadPayload({kTexture, 2}).status()));
}

TEST_F(Roots, MountingWantsEveryListedFileWithItsSize) {
  EXPECT_TRUE(absl::IsNotFound(LooseRoot::Mount("absent").status()));
  for (const std::string file : {"root/container.index.bin", "root/assets/_Engine/Planks.tex",
                                 "root/resources/buffers.table", "root/resources/textures.data"}) {
    Crate().Write("root");
    Put(file, ReadFile(file)->substr(0, ReadFile(file)->size() - 1));
    EXPECT_EQ(MountRule("root"), file.ends_with(".bin") ? "index-layout" : "file-size") << file;
    ASSERT_TRUE(RemoveFile(file).ok());
    EXPECT_EQ(MountRule("root"), "file-missing") << file;
    ASSERT_TRUE(MakeFolders(file).ok());
    EXPECT_EQ(MountRule("root"), "file-missing") << file;
  }
}

TEST_F(Roots, MountingChecksEachDigestThatIsRecorded) {
  for (const std::string file :
       {"assets/Crate.model", "resources/buffers.table", "resources/textures.data"}) {
    ASSERT_TRUE(Export("root", "out").ok());
    Flip("out/" + file, 20);
    EXPECT_EQ(MountRule("out"), "file-digest") << file;
  }
  Flip("root/resources/textures.data", 20);
  EXPECT_EQ(MountRule("root"), "");
}

TEST_F(Roots, ATableMustBeWholeRows) {
  ContainerIndex index = Mount("root")->index();
  index.files[2].size = 41;
  Put("root/container.index.bin", EncodeIndex(index));
  Put("root/resources/textures.table", std::string(41, '\0'));
  EXPECT_EQ(MountRule("root"), "table-size");
}

TEST_F(Roots, AMountHoldsItsGenerationButItsPayloadsDoNot) {
  ASSERT_TRUE(MakeSymlink("root", "live").ok());
  auto root = Mount("live");
  ASSERT_TRUE(RemoveFile("live").ok());
  const Bytes payload = root->ReadPayload({kTexture, 1}).value();
  const File writer = *File::Open("root", File::Mode::kFolder);
  EXPECT_FALSE(*writer.TryLock(File::Lock::kExclusive));
  EXPECT_TRUE(root->ReadDescriptor(Key(kModel)).ok());
  root.reset();
  EXPECT_TRUE(*writer.TryLock(File::Lock::kExclusive));
  ASSERT_TRUE(RemoveTree("root").ok());
  EXPECT_EQ(payload.view(), "rgba");
}

TEST_F(Roots, ASwapAtAnyStepOfMountingGivesOneWholeGeneration) {
  Draft().Write("next");
  for (int step = 0; step < 8; ++step) {
    Crate().Write("root");
    ASSERT_TRUE(RemoveFile("live").ok() && MakeSymlink("root", "live").ok());
    int count = 0;
    const Observer cooker([&](FileOperation /*operation*/) {
      if (count++ != step) return 0;
      CHECK(MakeSymlink("next", "link").ok() && Rename("link", "live", RenameMode::kReplace).ok());
      if (*File::Open("root", File::Mode::kFolder)->TryLock(File::Lock::kExclusive))
        CHECK(RemoveTree("root").ok());
      return 0;
    });
    EXPECT_THAT(Faults("live"), IsEmpty()) << step;
  }
}

TEST_F(Roots, SoundRootsValidateWithFreedRowsOrWithoutHashes) {
  EXPECT_THAT(Faults("root"), IsEmpty());
  EXPECT_THAT(FaultsOf(Draft()), IsEmpty());
  Draft draft = CrateWithHistory();
  EXPECT_THAT(FaultsOf(draft), IsEmpty());
  draft.ForgetHashes();
  EXPECT_THAT(FaultsOf(draft), IsEmpty());
}

TEST_F(Roots, ValidationReportsEveryFaultWithItsFileRootVersionAndRule) {
  Draft draft = Crate();
  draft.descriptors.erase(kNodes);
  draft.Write("root");
  Flip("root/assets/Crate.parts/Wood.mat", 20);
  Flip("root/resources/textures.data", 256);
  Flip("root/resources/buffers.table", 2 * 32 + 4);
  EXPECT_THAT(Faults("root"), ElementsAre("root/assets/Crate.model closure",
                                          "root/assets/Crate.parts/Wood.mat file-digest",
                                          "root/resources/buffers.table row-range",
                                          "root/resources/textures.data payload-hash"));
  const Diagnostics faults = ValidateRoot("root").value();
  for (const Diagnostic& fault : faults)
    EXPECT_THAT(fault.message, HasSubstr("(root root, index version 1)"));
}

TEST_F(Roots, ValidationNoticesAnyFlippedByteOfADescriptor) {
  for (size_t offset = 0; offset < Crate().descriptors[kMesh].size(); ++offset) {
    Flip("root/assets/Crate.parts/Box.mesh", offset);
    EXPECT_THAT(Faults("root"), testing::Contains("root/assets/Crate.parts/Box.mesh file-digest"))
        << offset;
    Flip("root/assets/Crate.parts/Box.mesh", offset);
  }
}

TEST_F(Roots, ValidationNamesAMissingFileOnceAndAnUnknownIndexByItsVersion) {
  ASSERT_TRUE(RemoveFile("root/assets/Crate.parts/Box.mesh").ok());
  EXPECT_THAT(Faults("root"), ElementsAre("root/assets/Crate.parts/Box.mesh file-missing"));
  Flip("root/container.index.bin", 9);
  EXPECT_THAT(ValidateRoot("root")->at(0).message, HasSubstr("index version 257"));
}

TEST_F(Roots, ValidationChecksRowsThatNothingUses) {
  CrateWithHistory().Write("root");
  Flip("root/resources/buffers.data", 512);
  EXPECT_THAT(Faults("root"), ElementsAre("root/resources/buffers.data payload-hash"));
  Draft draft = Crate();
  draft.payloads[kBuffer][0] = draft.payloads[kBuffer][1];
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/resources/buffers.table row-fields"));
}

TEST_F(Roots, ValidationComparesDescriptorsWithTheirRows) {
  Draft draft = Crate();
  draft.payloads[kTexture].pop_back();
  Payload& indices = draft.payloads[kBuffer][1];
  indices = Payload::Of(indices.row, Serialize(std::array<uint16_t, 3>{0, 1, 3}));
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/assets/Crate.parts/Box.mesh mesh-index",
                                           "root/assets/_Engine/Planks.tex row-missing"));
  draft = Crate();
  draft.payloads[kBuffer][2].row.stride = 6;
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/assets/Crate.parts/Box.mesh row-mismatch"));
}

TEST_F(Roots, ValidationComparesAModelWithItsParts) {
  Draft draft = Crate();
  draft.descriptors[kNodes] = EncodeModelNodes({});
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/assets/Crate.model model-node"));
  draft = Crate();
  Mesh mesh = *DecodeMesh(draft.descriptors[kMesh]);
  mesh.submeshes.push_back(mesh.submeshes[0]);
  draft.descriptors[kMesh] = EncodeMesh(mesh);
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/assets/Crate.model model-reference"));
  draft.descriptors[kMesh] = draft.descriptors[kImage];
  EXPECT_THAT(FaultsOf(draft), ElementsAre("root/assets/Crate.model closure"));
}

std::unique_ptr<LooseRoot> MountTree() {
  Draft draft;
  for (const char* path :
       {"/C/a.x", "/C/a/1", "/C/a/2", "/C/a/b/3", "/C/a0", "/C/ab/4", "/C/\u00E9", "/D/5"})
    draft.descriptors[path] = EncodeModelNodes({});
  draft.Write("root");
  return Mount("root");
}

TEST_F(Roots, APrefixIsAFolderIfThereIsOneAndElseTheStartOfAName) {
  const auto root = MountTree();
  const auto list = [&](const char* prefix) {
    return Paths(root->ListAll({.prefix = prefix})->assets);
  };
  EXPECT_THAT(list("/C/a"), ElementsAre("/C/a/1", "/C/a/2", "/C/a/b/3"));
  EXPECT_THAT(list("/C/a."), ElementsAre("/C/a.x"));
  EXPECT_THAT(list("/C/e\u0301"), ElementsAre("/C/\u00E9"));
  EXPECT_THAT(list("/E"), IsEmpty());
  EXPECT_EQ(list("").size(), 8);
}

TEST_F(Roots, PagesOfAnySizeAddUpToTheSameListing) {
  const auto root = MountTree();
  const Lines all = Paths(root->ListAll()->assets);
  EXPECT_TRUE(std::is_sorted(all.begin(), all.end()));
  for (const size_t limit : std::initializer_list<size_t>{0, 1, 2, 3, 5, 8, SIZE_MAX}) {
    EXPECT_EQ(Paths(root->ListAll({.limit = limit})->assets), all) << limit;
    const Listing folder = *root->ListAll({.prefix = "/C", .recursive = false, .limit = limit});
    EXPECT_THAT(Paths(folder.assets), ElementsAre("/C/a.x", "/C/a0", "/C/\u00E9")) << limit;
    EXPECT_THAT(folder.folders, ElementsAre("/C/a/", "/C/ab/")) << limit;
  }
  EXPECT_EQ(root->List({.limit = 7})->assets.size(), 7);
  EXPECT_EQ(root->List({.limit = 8})->next, "");
}

TEST_F(Roots, AClosureGoesEitherWayWholeOrOneStep) {
  const auto root = Mount("root");
  const auto closure = [&](const char* path, const ClosureQuery& query) {
    return Paths(root->Closure(Key(path), query).value());
  };
  EXPECT_EQ(closure(kModel, {}), (Lines{kNodes, kMesh, kMaterial, kImage}));
  EXPECT_EQ(closure(kModel, {.direct = true}), (Lines{kNodes, kMesh, kMaterial}));
  EXPECT_EQ(closure(kImage, {.reverse = true}), (Lines{kModel, kMaterial}));
  EXPECT_EQ(closure(kImage, {.reverse = true, .direct = true}), (Lines{kMaterial}));
  EXPECT_TRUE(absl::IsNotFound(root->Closure(Key("/Content/None"), {}).status()));
}

TEST_F(Roots, TheDigestFollowsContentAndNotHistory) {
  const auto digest = [](const Draft& draft) {
    draft.Write("other");
    return ContentDigest(*Mount("other")).value();
  };
  Draft draft = CrateWithHistory();
  EXPECT_EQ(digest(draft), digest(Crate()));
  draft.ForgetHashes();
  EXPECT_EQ(digest(draft), digest(Crate()));
  draft.AddImage(kImage, "RGBA");
  EXPECT_NE(digest(draft), digest(Crate()));
}

TEST_F(Roots, ADiffNamesWhatWasAddedChangedAndRemoved) {
  Draft draft = CrateWithHistory();
  draft.Write("other");
  EXPECT_TRUE(Diff(*Mount("root"), *Mount("other"))->empty());
  draft.AddImage("/Content/New.tex", "rgba");
  draft.descriptors.erase(kNodes);
  draft.payloads[kTexture][2].bytes = "RGBA";  // Its row keeps the old hash.
  draft.Write("other");
  const Difference difference = Diff(*Mount("root"), *Mount("other")).value();
  EXPECT_EQ(Paths(difference.added), Lines{"/Content/New.tex"});
  EXPECT_EQ(Paths(difference.changed), Lines{kImage});
  EXPECT_EQ(Paths(difference.removed), Lines{kNodes});
}

TEST_F(Roots, AnExportIsTheSameWhateverTheHistory) {
  ASSERT_EQ(Export("root", "first").value(), ContentDigest(*Mount("root")).value());
  EXPECT_THAT(Faults("first"), IsEmpty());
  Draft draft = CrateWithHistory();
  draft.Write("root");
  ASSERT_TRUE(Export("root", "deep/second/").ok());
  EXPECT_EQ(IndexBytes("deep/second"), IndexBytes("first"));
  draft.ForgetHashes();
  draft.Write("root");
  EXPECT_EQ(Export("root", "third").value(), ContentDigest(*Mount("first")).value());
  EXPECT_EQ(IndexBytes("third"), IndexBytes("first"));
}

TEST_F(Roots, AnExportIsSortedAndCompactAndSharesEqualRows) {
  Draft draft = CrateWithHistory();
  draft.AddImage("/Content/Same.tex", "rgba");
  draft.Write("root");
  ASSERT_TRUE(Export("root", "out").ok());
  const auto out = Mount("out");
  EXPECT_EQ(EncodeIndex(out->index()), IndexBytes("out"));
  EXPECT_EQ(out->RowCount(kTexture), 2);
  EXPECT_EQ(out->RowCount(kBuffer), 3);
  EXPECT_EQ(out->ReadRow({kBuffer, 1})->usage, BufferUsage::kVertex);
  EXPECT_EQ(Stat("out/resources/buffers.data")->size, 48 + 6);
}

TEST_F(Roots, AnExportReplacesAnEarlierOneWhollyAndListsAnAssetOnce) {
  ASSERT_TRUE(MakeFolders("out").ok() && Export("root", "out").ok());
  const auto root = Mount("root");
  ASSERT_TRUE(ExportRoot(*root, {*root->Find(kImage), *root->Find(kImage)}, "out").ok());
  EXPECT_EQ(Paths(Mount("out")->ListAll()->assets), Lines{kImage});
  EXPECT_FALSE(Exists("out/assets/Crate.model"));
  EXPECT_EQ(ListFolder(".")->size(), 2);
}

TEST_F(Roots, AnExportReplacesNothingElse) {
  ASSERT_TRUE(Export("root", "edited").ok());
  Put("edited/assets/notes.txt", "mine");
  Put("folder/notes.txt", "mine");
  Put("file", "mine");
  for (const char* folder : {"edited", "folder", "file", "root"})
    EXPECT_TRUE(absl::IsFailedPrecondition(Export("root", folder).status())) << folder;
  for (const char* file : {"edited/assets/notes.txt", "folder/notes.txt", "file"})
    EXPECT_EQ(ReadFile(file).value(), "mine");
}

TEST_F(Roots, ADamagedPayloadIsNotExported) {
  Flip("root/resources/textures.data", 256);
  EXPECT_EQ(ToDiagnostic(Export("root", "out").status()).code, "payload-hash");
  EXPECT_EQ(ListFolder(".")->size(), 1);
}

TEST_F(Roots, AFailureAtAnyWriteLeavesOneWholeExport) {
  Draft().Write("empty");
  ASSERT_TRUE(Export("empty", "out").ok());
  for (int failing = 0;; ++failing) {
    int count = 0;
    const Observer disk([&](FileOperation operation) {
      return operation != FileOperation::kRead && count++ == failing ? ENOSPC : 0;
    });
    const bool succeeded = Export("root", "out").ok();
    ASSERT_THAT(Faults("out"), IsEmpty()) << failing;
    if (!succeeded) continue;
    EXPECT_GT(failing, 20);
    EXPECT_EQ(Mount("out")->index().entries.size(), 5);
    break;
  }
}

}  // namespace

}  // namespace content
