// Expected bytes are built from literal offsets, so that they do not share a mistake with an
// encoder.

#include <gtest/gtest.h>

#include <cmath>
#include <initializer_list>

#include "base/archive.h"
#include "base/text.h"
#include "format/container_index.h"
#include "format/descriptor.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/mesh_payloads.h"
#include "format/model.h"
#include "format/model_nodes.h"
#include "format/texture.h"

namespace content {
namespace {

// A little-endian number of `size` bytes at `offset`.
struct Field {
  size_t offset;
  size_t size;
  uint64_t value;
};

std::string With(std::string bytes, std::initializer_list<Field> fields) {
  for (const Field& field : fields) {
    for (size_t i = 0; i < field.size; ++i)
      bytes.at(field.offset + i) = static_cast<char>(field.value >> (8 * i));
  }
  return bytes;
}

std::string Zeros(size_t size) { return std::string(size, '\0'); }
std::string Record(size_t size, std::string_view start, std::initializer_list<Field> fields) {
  return With(Cat(start, Zeros(size - start.size())), fields);
}

// The code of the broken rule, or "".
std::string Rule(const absl::Status& status) {
  return status.ok() ? "" : ToDiagnostic(status).code;
}

VirtualPath Path(std::string_view text) { return VirtualPath::Parse(text).value(); }
AssetKey Key(std::string_view path) { return AssetKey::Of(Path(path)); }

TEST(VirtualPath, RefusesEveryFormThatIsNotCanonical) {
  for (const char* text : {"", "/", "Content/A", "/Content/", "/Content//A", "/Content/./A",
                           "/Content/../A", "/Content\\A", "/Content/C:A", "/Content/\tA",
                           "/Content/\x7F", "/Content/\u0085", "/Content/\xFF", "/_Engine/A"})
    EXPECT_EQ(Rule(VirtualPath::Parse(text).status()), "invalid-path") << text;
  EXPECT_EQ(Rule(CheckRelativePath("assets/_Engine/a..b \u00A9")), "");
  EXPECT_EQ(Rule(CheckRelativePath("/assets/A")), "invalid-path");
}

TEST(VirtualPath, ComposesAccentsAndKeepsCase) {
  EXPECT_EQ(Path("/Content/Cafe\u0301").str(), "/Content/Caf\u00E9");
  EXPECT_NE(Key("/Content/a"), Key("/Content/A"));
}

TEST(VirtualPath, MountsAndFoldersNeverShareADescriptorFile) {
  EXPECT_EQ(Path("/Content/A/B.mat").DescriptorPath(), "assets/A/B.mat");
  EXPECT_EQ(Path("/Engine/A/B.mat").DescriptorPath(), "assets/_Engine/A/B.mat");
  EXPECT_EQ(Path("/Content/_Engine/A/B.mat").DescriptorPath(), "assets/__Engine/A/B.mat");
  EXPECT_EQ(Path("/Content/_B.mat").DescriptorPath(), "assets/_B.mat");
}

TEST(VirtualPath, KnowsWhatWindowsCannotStore) {
  for (const char* path : {"/a/what?", "/a./b", "/a/b ", "/a/NUL.tex", "/com1/b"})
    EXPECT_TRUE(WindowsObjection(path)) << path;
  EXPECT_FALSE(WindowsObjection("/console/com0.tex"));
}

TEST(AssetKey, IsTheBigEndianHashOfThePath) {
  EXPECT_EQ(Key("/Content/Materials/DarkWood.mat").ToString(),
            "904c6d13-b44a-666b-4de6-ee9618395b96");
  EXPECT_EQ(Key("/Game/Physics/Materials/Rubber.opmat").ToString(),
            "5793612a-1c25-ca81-a7a2-8e696378559e");
  EXPECT_TRUE(Key("/Content/Materials/DarkWood.mat").view().starts_with("\x90\x4C\x6D"));
}

TEST(AssetKey, ParsesOnlyGroupedHex) {
  EXPECT_EQ(AssetKey::Parse("904C6D13-B44A-666B-4DE6-EE9618395B96"),
            Key("/Content/Materials/DarkWood.mat"));
  for (const char* text :
       {"904c6d13b44a666b4de6ee9618395b96", "904c6d1-3b44a-666b-4de6-ee9618395b96",
        "904c6d13-b44a-666b-4de6-ee9618395b9g"})
    EXPECT_FALSE(AssetKey::Parse(text)) << text;
}

TEST(Guid, IsSixteenHexDigitsAndNeverZero) {
  EXPECT_EQ(Guid::Parse("0b1f0c9a77d2e405").value().ToString(), "0B1F0C9A77D2E405");
  for (const char* text :
       {"0000000000000000", "B1F0C9A77D2E405", "0x1F0C9A77D2E405", "-B1F0C9A77D2E405"})
    EXPECT_FALSE(Guid::Parse(text)) << text;
}

constexpr ResourceRow kVertexRow{.offset = 48,
                                 .size = 36,
                                 .hash = 0x1122334455667788,
                                 .usage = BufferUsage::kVertex,
                                 .stride = 12};
constexpr ResourceRow kIndexRow{.size = 6, .hash = 2, .usage = BufferUsage::kIndex, .stride = 2};
constexpr ResourceRow kTextureRow{.kind = ResourceKind::kTexture,
                                  .offset = 512,
                                  .size = 48,
                                  .hash = 0x1122334455667788,
                                  .width = 8,
                                  .height = 4,
                                  .layers = 1,
                                  .mips = 2,
                                  .format = TextureFormat::kBc7Srgb};

TEST(Row, ABufferHasEachFieldAtItsOffset) {
  const std::string bytes = Record(
      32, "", {{0, 8, 48}, {8, 4, 36}, {12, 4, 1}, {16, 4, 12}, {21, 8, 0x1122334455667788}});
  EXPECT_EQ(EncodeRow(kVertexRow), bytes);
  EXPECT_EQ(DecodeRow(ResourceKind::kBuffer, bytes).value(), kVertexRow);
}

TEST(Row, ATextureHasEachFieldAtItsOffset) {
  const std::string bytes = Record(40, "",
                                   {{0, 8, 512},
                                    {8, 4, 48},
                                    {12, 1, 3},
                                    {14, 4, 8},
                                    {18, 4, 4},
                                    {22, 2, 1},
                                    {24, 2, 1},
                                    {26, 2, 2},
                                    {28, 1, 63},
                                    {29, 2, 256},
                                    {31, 8, 0x1122334455667788}});
  EXPECT_EQ(EncodeRow(kTextureRow), bytes);
  EXPECT_EQ(DecodeRow(ResourceKind::kTexture, bytes).value(), kTextureRow);
}

TEST(Row, RowZeroIsNothingForBuffersAndARealImageForTextures) {
  EXPECT_EQ(EncodeRow(RowZero(ResourceKind::kBuffer).row), Zeros(32));
  const Payload& fallback = RowZero(ResourceKind::kTexture);
  EXPECT_EQ(Rule(DecodeRow(ResourceKind::kTexture, EncodeRow(fallback.row)).status()), "");
  EXPECT_EQ(fallback.bytes.size(),
            MipSize(fallback.row.format, fallback.row.width, fallback.row.height));
}

TEST(Row, EachBadFieldAndEveryTruncationIsRefused) {
  const auto rule = [](const ResourceRow& row, const Field& field) {
    return Rule(DecodeRow(row.kind, With(EncodeRow(row), {field})).status());
  };
  for (const Field& field : {Field{8, 4, 37}, {12, 4, 4}, {20, 1, 1}, {31, 1, 1}})
    EXPECT_EQ(rule(kVertexRow, field), "row-fields") << field.offset;
  for (const Field& field : {Field{12, 1, 4},
                             {13, 1, 1},
                             {14, 4, 0},
                             {18, 4, 16385},
                             {22, 2, 0},
                             {24, 2, 0},
                             {26, 2, 0},
                             {26, 2, 5},
                             {28, 1, 4},
                             {29, 2, 16},
                             {39, 1, 1}})
    EXPECT_EQ(rule(kTextureRow, field), "row-fields") << field.offset;
  EXPECT_EQ(rule(kVertexRow, {0, 8, 8}), "row-alignment");
  EXPECT_EQ(rule(kTextureRow, {0, 8, 128}), "row-alignment");
  for (const ResourceRow& row : {kVertexRow, kTextureRow}) {
    for (size_t size = 0; size < RowSize(row.kind); ++size)
      EXPECT_EQ(Rule(DecodeRow(row.kind, EncodeRow(row).substr(0, size)).status()), "row-fields");
  }
}

ContainerIndex SampleIndex() {
  return {.content_version = 7,
          .entries = {{Key("/C/a"), "x/a", Path("/C/a"), AssetType::kModel, 100, Sha256("a")},
                      {Key("/C/b"), "x/b", Path("/C/b"), AssetType::kMesh, 200}},
          .files = {{ResourceFile::kBuffersTable, "t", 32, Sha256("t")},
                    {ResourceFile::kBuffersData, "d", 64}}};
}

// Where SampleIndex's records lie.
constexpr size_t kEntryA = 104;
constexpr size_t kEntryB = 180;
constexpr size_t kTable = 256;
constexpr size_t kData = 320;

std::string IndexRules(std::string_view bytes) {
  Diagnostics faults;
  DecodeIndex(bytes, faults);
  std::vector<std::string> codes;
  for (const Diagnostic& fault : faults) codes.push_back(fault.code);
  return Join(codes, " ");
}

std::string RulesWith(std::initializer_list<Field> fields) {
  return IndexRules(With(EncodeIndex(SampleIndex()), fields));
}

TEST(Index, HasEachFieldAtItsOffset) {
  const std::string bytes =
      Record(80, "OXLCIDX",
             {{8, 2, 1},
              {10, 2, 7},
              {12, 4, 3},
              {16, 8, 80},
              {24, 8, 23},
              {32, 8, kEntryA},
              {40, 4, 2},
              {44, 4, 76},
              {48, 8, kTable},
              {56, 4, 2},
              {60, 4, 64}}) +
      std::string("\0t\0d\0x/a\0/C/a\0x/b\0/C/b\0\0", 24) +
      Record(76, Key("/C/a").view(), {{16, 4, 5}, {20, 4, 9}, {24, 1, 137}, {28, 8, 100}})
          .replace(36, 32, Serialize(Sha256("a"))) +
      Record(76, Key("/C/b").view(), {{16, 4, 14}, {20, 4, 18}, {24, 1, 130}, {28, 8, 200}}) +
      Record(64, "", {{0, 2, 1}, {4, 4, 1}, {8, 8, 32}}).replace(16, 32, Serialize(Sha256("t"))) +
      Record(64, "", {{0, 2, 2}, {4, 4, 3}, {8, 8, 64}});
  EXPECT_EQ(EncodeIndex(SampleIndex()), bytes);
  Diagnostics faults;
  EXPECT_EQ(EncodeIndex(DecodeIndex(bytes, faults)), bytes);
  EXPECT_TRUE(faults.empty());
}

TEST(Index, FileRecordsHaveARealAlignedOffsetEvenWhenThereAreNone) {
  const std::string bytes = EncodeIndex({.entries = {SampleIndex().entries[0]}});
  EXPECT_EQ(LoadAt<uint64_t>(bytes, 48), 176);
  EXPECT_EQ(IndexRules(bytes), "");
}

TEST(Index, EveryTruncationIsRefused) {
  const std::string bytes = EncodeIndex(SampleIndex());
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_EQ(IndexRules(bytes.substr(0, size)), size < 80 ? "index-header" : "index-layout")
        << size;
}

TEST(Index, AnotherMagicVersionOrRevisionIsRefusedByName) {
  EXPECT_EQ(RulesWith({{7, 1, '!'}}), "index-header");
  EXPECT_EQ(RulesWith({{8, 2, 2}}), "index-version");
  Diagnostics faults;
  DecodeIndex(With(EncodeIndex(SampleIndex()), {{60, 4, 65}, {76, 4, 14}}), faults);
  EXPECT_NE(faults.at(0).message.find("later Oxygen revision"), std::string::npos);
}

TEST(Index, FlagsMustAgreeWithItsSections) {
  EXPECT_EQ(RulesWith({{12, 4, 0}}), "");
  EXPECT_EQ(RulesWith({{12, 4, 1}, {56, 4, 0}}), "");
  for (const uint64_t flags : {1, 2, 7})
    EXPECT_EQ(RulesWith({{12, 4, flags}}), "index-flags") << flags;
}

TEST(Index, SectionsMustBeInOrderInRangeAndOfKnownRecords) {
  for (const Field& field : {Field{16, 8, 72},
                             {24, 8, 25},
                             {24, 8, UINT64_MAX},
                             {32, 8, 96},
                             {32, 8, UINT64_MAX - 7},
                             {40, 4, 3},
                             {40, 4, UINT32_MAX},
                             {44, 4, 80},
                             {48, 8, 0},
                             {56, 4, 3},
                             {60, 4, 65}})
    EXPECT_EQ(RulesWith({field}), "index-layout") << field.offset;
}

TEST(Index, StringsMustBePresentAndEnded) {
  for (const Field& field : {Field{80, 1, 'x'},
                             {24, 8, 0},
                             {24, 8, 22},
                             {kEntryA + 16, 4, 0},
                             {kEntryA + 20, 4, 0},
                             {kEntryA + 20, 4, 23}})
    EXPECT_EQ(RulesWith({field}), "index-string") << field.offset;
}

TEST(Index, PathsMustBeCanonical) {
  for (const char* path : {"../a", "/a", "x//a", "x\\a", "x/./a", "c:a"}) {
    ContainerIndex index = SampleIndex();
    index.entries[0].descriptor_path = path;
    EXPECT_EQ(IndexRules(EncodeIndex(index)), "invalid-path") << path;
    index = SampleIndex();
    index.files[0].path = path;
    EXPECT_EQ(IndexRules(EncodeIndex(index)), "invalid-path index-file-kind") << path;
  }
  for (const char* path : {"C/a", "/C/../a", "/C/e\u0301"}) {
    ContainerIndex index = SampleIndex();
    index.entries[0].path = VirtualPath::Trusted(path);
    EXPECT_EQ(IndexRules(EncodeIndex(index)), "invalid-path") << path;
  }
}

TEST(Index, NoKeyPathFileOrKindMayRepeat) {
  ContainerIndex index = SampleIndex();
  index.entries[1].key = index.entries[0].key;
  EXPECT_EQ(IndexRules(EncodeIndex(index)), "index-duplicate");
  EXPECT_EQ(RulesWith({{kEntryB + 20, 4, 9}}), "index-duplicate");
  EXPECT_EQ(RulesWith({{kEntryB + 16, 4, 5}}), "index-duplicate");
  EXPECT_EQ(RulesWith({{kData, 2, 1}}), "index-duplicate index-file-kind");
}

TEST(Index, FileKindsMustBeKnownAndPaired) {
  EXPECT_EQ(RulesWith({{kTable, 2, 0}, {kData, 2, 5}}), "index-file-kind index-file-kind");
  EXPECT_EQ(RulesWith({{56, 4, 1}}), "index-file-kind");
}

TEST(Index, ABadEntryCostsOnlyItself) {
  EXPECT_EQ(RulesWith({{kEntryA, 8, 0}, {kEntryA + 8, 8, 0}, {kEntryB + 24, 1, 128}}),
            "index-entry index-entry");
  Diagnostics faults;
  const ContainerIndex index =
      DecodeIndex(With(EncodeIndex(SampleIndex()), {{kEntryA + 24, 1, 1}}), faults);
  ASSERT_EQ(index.entries.size(), 1);
  EXPECT_EQ(index.entries[0].path.str(), "/C/b");
  EXPECT_EQ(faults.at(0).source, "container.index.bin");
}

Model SampleModel() {
  const AssetHandle material{Key("/C/mat"), AssetType::kMaterialTemplate};
  return {.nodes = {{}, {0, 0, {.translation = {2, 0, 0}}}},
          .mesh_references = {{{Key("/C/mesh"), AssetType::kMesh}, 1, 1}},
          .material_slots = {material, material}};
}

Mesh SampleMesh() {
  return {.references = {.rows = {{ResourceKind::kBuffer, 5}, {ResourceKind::kBuffer, 6}}},
          .submeshes = {{.vertex_count = 3,
                         .index_count = 3,
                         .index_row = 1,
                         .vertices = {.stride = 12, .attributes = {{.components = 3}}}}}};
}

// Two triangles, with quantised positions, one simpler level and one meshlet.
Mesh DetailedMesh() {
  Mesh mesh = SampleMesh();
  mesh.references.rows.resize(6);
  Submesh& submesh = mesh.submeshes[0];
  submesh.index_count = 6;
  submesh.vertices = {0,
                      8,
                      {{.type = ComponentType::kUnorm16,
                        .components = 3,
                        .quantisation = Quantisation{{1, 2, 0, 0}, {2, 2, 2, 0}, 0.5F}}}};
  submesh.lods = {{3, 2, 2}};
  submesh.meshlets = {1, 3, 3, 4, 5};
  return mesh;
}

std::vector<Bytes> DetailedPayloads() {
  return {Bytes(Record(24, "", {{8, 2, 65535}, {18, 2, 65535}})),
          Bytes(Record(12, "", {{2, 2, 1}, {4, 2, 2}, {6, 2, 2}, {8, 2, 1}})),
          Bytes(Record(6, "", {{0, 2, 2}, {4, 2, 1}})),
          Bytes(Record(48, "", {{12, 4, 0x40000000}, {28, 4, 0x3F000000}, {40, 4, 3}, {44, 4, 2}})),
          Bytes(Record(12, "", {{0, 4, 2}, {4, 4, 1}})),
          Bytes(Record(8, "", {{0, 4, 0x000102}, {4, 4, 0x020100}}))};
}

Material SampleMaterial() {
  return {.references = {.handles = {{Key("/C/tex"), AssetType::kTexture}}},
          .alpha_mode = AlphaMode::kMask,
          .double_sided = true,
          .shader = "s",
          .parameters = {{.name = "p", .numbers = {1}}},
          .textures = {{.name = "t", .uv_set = 1, .sampler = {.wrap_v = Wrap::kMirror}}}};
}

Texture SampleTexture() { return DescribeTexture(kTextureRow, 9, TextureUsage::kLinear); }
ModelNodes SampleNodes() { return {.nodes = {{"n", Guid{0xAB}}}}; }

constexpr uint64_t kOne = 0x3F800000;  // As a float.

std::string Header(uint64_t version, uint64_t type, uint64_t description, uint64_t data) {
  return Record(16, "AAS1", {{4, 2, version}, {6, 1, type}, {8, 4, description}, {12, 4, data}});
}

TEST(Model, HasEachFieldAtItsOffset) {
  const std::string identity =
      Record(48, "", {{32, 4, kOne}, {36, 4, kOne}, {40, 4, kOne}, {44, 4, kOne}});
  const std::string slot = Record(17, Key("/C/mat").view(), {{16, 1, 3}});
  const std::string bytes =
      Header(1, 9, 24, 158) +
      Record(24, "", {{0, 4, 2}, {4, 4, 1}, {8, 4, 2}, {16, 4, 96}, {20, 4, 124}}) +
      With(identity, {{0, 4, UINT32_MAX}, {4, 4, UINT32_MAX}}) +
      With(identity, {{8, 4, 0x40000000}}) +
      Record(28, Key("/C/mesh").view(), {{16, 1, 2}, {20, 4, 1}, {24, 4, 1}}) + slot + slot;
  EXPECT_EQ(bytes.size(), 40 + 48 * 2 + 28 + 17 * 2);
  EXPECT_EQ(EncodeModel(SampleModel()), bytes);
  EXPECT_EQ(EncodeModel(DecodeModel(bytes).value()), bytes);
}

TEST(Model, EveryHeaderFieldCountAndOffsetIsChecked) {
  const auto rule = [](const Field& field) {
    return Rule(DecodeModel(With(EncodeModel(SampleModel()), {field})).status());
  };
  EXPECT_EQ(rule({3, 1, '2'}), "blob-header");
  EXPECT_EQ(rule({4, 2, 256}), "blob-version");
  EXPECT_EQ(rule({6, 1, 8}), "blob-type");
  EXPECT_EQ(rule({7, 1, 1}), "blob-header");
  EXPECT_EQ(rule({12, 4, UINT32_MAX}), "blob-size");
  for (size_t offset = 16; offset < 40; offset += 4)
    EXPECT_EQ(rule({offset, 4, 0x10000002}), "model-layout") << offset;
  EXPECT_EQ(Rule(DecodeModel(EncodeMesh(SampleMesh())).status()), "blob-type");
}

// Expects each of the changes, alone, to make a sound value break the rule.
template <class T>
void ExpectRefused(const T& sound, std::string (*encode)(const T&),
                   absl::StatusOr<T> (*decode)(std::string_view), std::string_view rule,
                   std::initializer_list<std::type_identity_t<void (*)(T&)>> changes) {
  ASSERT_EQ(Rule(decode(encode(sound)).status()), "");
  int number = 0;
  for (const auto change : changes) {
    T value = sound;
    change(value);
    EXPECT_EQ(Rule(decode(encode(value)).status()), rule) << "change " << number;
    ++number;
  }
}

TEST(Model, NodesMustFormOneTreeWithParentsFirst) {
  ExpectRefused(SampleModel(), EncodeModel, DecodeModel, "model-node",
                {[](Model& m) { m.nodes.clear(); }, [](Model& m) { m.nodes[0].parent = 0; },
                 [](Model& m) { m.nodes[1].parent = -1; }, [](Model& m) { m.nodes[1].parent = 1; },
                 [](Model& m) { m.nodes[1].mesh_reference = 1; },
                 [](Model& m) { m.nodes[1].mesh_reference = -2; },
                 [](Model& m) { m.nodes[1].transform.scale[2] = NAN; }});
}

TEST(Model, ReferencesMustNameMeshesAndMaterialsWithinItsSlots) {
  ExpectRefused(SampleModel(), EncodeModel, DecodeModel, "model-reference",
                {[](Model& m) { m.mesh_references[0].mesh.type = AssetType::kTexture; },
                 [](Model& m) { m.mesh_references[0].slot_count = 2; },
                 [](Model& m) { m.mesh_references[0].slot_offset = UINT32_MAX; },
                 [](Model& m) { m.material_slots[0].type = AssetType::kMesh; },
                 [](Model& m) { m.material_slots[0].key = {}; }});
}

TEST(Mesh, KeepsItsLayout) {
  EXPECT_EQ(EncodeMesh(SampleMesh()),
            Header(256, 2, 48, 104) + Zeros(48) +
                Record(32, "", {{4, 4, 2}, {12, 4, 5}, {20, 4, 6}, {28, 4, 1}}) +
                Record(72, "",
                       {{0, 1, 2},
                        {1, 1, 2},
                        {2, 4, 3},
                        {6, 4, 3},
                        {10, 4, 1},
                        {42, 4, 12},
                        {46, 4, 1},
                        {53, 1, 3}}));
}

TEST(Mesh, EachBadFieldIsRefused) {
  ExpectRefused(
      SampleMesh(), EncodeMesh, DecodeMesh, "mesh-fields",
      {[](Mesh& m) { m.submeshes.clear(); }, [](Mesh& m) { m.submeshes[0].topology = Topology{3}; },
       [](Mesh& m) { m.submeshes[0].index_size = 1; },
       [](Mesh& m) { m.submeshes[0].index_count = 4; },
       [](Mesh& m) { m.submeshes[0].index_row = 2; },
       [](Mesh& m) { m.references.rows[0].kind = ResourceKind::kTexture; },
       [](Mesh& m) { m.submeshes[0].vertices.attributes[0].semantic = Semantic::kNormal; },
       [](Mesh& m) { m.submeshes[0].vertices.attributes[0].offset = 4; },
       [](Mesh& m) { m.submeshes[0].vertices.attributes.push_back({.components = 3}); }});
}

TEST(Mesh, KeepsTheLayoutOfQuantisationLevelsAndMeshlets) {
  const std::string quantisation = Record(37, "\1",
                                          {{1, 4, 0x3F800000},
                                           {5, 4, 0x40000000},
                                           {17, 4, 0x40000000},
                                           {21, 4, 0x40000000},
                                           {25, 4, 0x40000000},
                                           {33, 4, 0x3F000000}});
  const std::string levels = Record(16, "\1", {{4, 4, 3}, {8, 4, 2}, {12, 4, 0x40000000}});
  const std::string meshlets =
      Record(22, "\1\1", {{5, 4, 3}, {9, 4, 3}, {13, 4, 4}, {17, 4, 5}, {21, 1, 1}});
  EXPECT_TRUE(EncodeMesh(DetailedMesh())
                  .ends_with(Record(8, "", {{2, 1, 3}, {3, 1, 3}}) + quantisation + Zeros(4) +
                             levels + meshlets + Zeros(4)));
}

TEST(Mesh, BadQuantisationLevelsAndMeshletsAreRefused) {
  ExpectRefused(
      DetailedMesh(), EncodeMesh, DecodeMesh, "mesh-fields",
      {[](Mesh& m) { m.submeshes[0].vertices.attributes[0].type = ComponentType{7}; },
       [](Mesh& m) { m.submeshes[0].vertices.attributes[0].quantisation->scale[1] = NAN; },
       [](Mesh& m) { m.submeshes[0].topology = Topology::kLines; },
       [](Mesh& m) { m.submeshes[0].lods[0].index_row = 6; },
       [](Mesh& m) { m.submeshes[0].lods[0].index_count = 4; },
       [](Mesh& m) { m.submeshes[0].lods[0].index_count = 6; },
       [](Mesh& m) { m.submeshes[0].lods[0].error = -1; },
       [](Mesh& m) { m.submeshes[0].meshlets->triangle_row = 6; }});
}

TEST(Mesh, MustAgreeWithEachOfItsRows) {
  const auto row = [](BufferUsage usage, uint32_t stride, uint32_t count) {
    return ResourceRow{.size = stride * count, .usage = usage, .stride = stride};
  };
  const std::array rows = {row(BufferUsage::kVertex, 8, 3),  row(BufferUsage::kIndex, 2, 6),
                           row(BufferUsage::kIndex, 2, 3),   row(BufferUsage::kStorage, 48, 1),
                           row(BufferUsage::kStorage, 4, 3), row(BufferUsage::kStorage, 4, 2)};
  EXPECT_EQ(Rule(CheckMeshRows(DetailedMesh(), rows)), "");
  for (size_t i = 0; i < rows.size(); ++i) {
    auto changed = rows;
    changed[i].size += changed[i].stride;
    EXPECT_EQ(Rule(CheckMeshRows(DetailedMesh(), changed)), "row-mismatch") << i;
  }
}

TEST(Mesh, ItsPayloadsAreReadBack) {
  const Submesh submesh = DetailedMesh().submeshes[0];
  const std::vector<Bytes> payloads = DetailedPayloads();
  EXPECT_EQ(ReadAttribute(submesh, submesh.vertices, Semantic::kPosition, 0, payloads).value(),
            (std::vector<float>{1, 2, 0, 3, 2, 0, 1, 4, 0}));
  EXPECT_TRUE(
      ReadAttribute(submesh, submesh.vertices, Semantic::kColor, 0, payloads).value().empty());
  EXPECT_EQ(ReadIndices(submesh, 1, payloads).value(), (std::vector<uint32_t>{2, 0, 1}));
  EXPECT_EQ(ReadIndices(submesh, 2, payloads).status().code(), absl::StatusCode::kOutOfRange);
  const std::vector<MeshletTriangles> meshlets = ReadMeshlets(submesh, payloads).value();
  ASSERT_EQ(meshlets.size(), 1);
  EXPECT_EQ(meshlets[0].meshlet.radius, 2);
  EXPECT_EQ(meshlets[0].meshlet.cone_cutoff, 0.5);
  EXPECT_EQ(meshlets[0].indices, ReadIndices(submesh, 0, payloads).value());
}

TEST(Mesh, EachComponentTypeIsReadAsAGpuReadsIt) {
  const std::vector<Bytes> payloads = {Bytes(std::string("\x00\x80\xFF\x7F", 4))};
  const auto read = [&](ComponentType type, uint8_t components) {
    return ReadAttribute({.vertex_count = 1}, {0, 4, {{.type = type, .components = components}}},
                         Semantic::kPosition, 0, payloads)
        .value();
  };
  using Floats = std::vector<float>;
  EXPECT_EQ(read(ComponentType::kUint16, 2), (Floats{32768, 32767}));
  EXPECT_EQ(read(ComponentType::kUint8, 4), (Floats{0, 128, 255, 127}));
  EXPECT_EQ(read(ComponentType::kSnorm16, 2), (Floats{-1, 1}));
  EXPECT_EQ(read(ComponentType::kUnorm8, 3), (Floats{0, 128 / 255.0F, 1}));
  EXPECT_EQ(read(ComponentType::kSnorm8, 4), (Floats{0, -1, -1 / 127.0F, 1}));
}

TEST(Mesh, EveryIndexCountAndOffsetInItsPayloadsIsChecked) {
  const auto rule = [](size_t row, const Field& field) {
    std::vector<Bytes> payloads = DetailedPayloads();
    payloads[row] = Bytes(With(std::string(payloads[row].view()), {field}));
    return Rule(CheckMeshPayloads(DetailedMesh(), payloads));
  };
  EXPECT_EQ(rule(1, {10, 2, 2}), "");
  EXPECT_EQ(rule(1, {10, 2, 3}), "mesh-index");
  EXPECT_EQ(rule(2, {4, 2, 3}), "mesh-index");
  EXPECT_EQ(rule(4, {8, 4, 3}), "mesh-index");
  EXPECT_EQ(rule(5, {6, 1, 3}), "mesh-meshlet");
  for (const Field& field : {Field{12, 4, 0x7FC00000}, Field{32, 4, 1}, Field{36, 4, UINT32_MAX},
                             Field{40, 4, 4}, Field{44, 4, 1}, Field{44, 4, 3}})
    EXPECT_EQ(rule(3, field), "mesh-meshlet") << field.offset;
  for (size_t row = 0; row < 6; ++row) {
    std::vector<Bytes> payloads = DetailedPayloads();
    payloads[row] = payloads[row].Slice(0, payloads[row].size() - 1);
    EXPECT_EQ(Rule(CheckMeshPayloads(DetailedMesh(), payloads)), "row-mismatch") << row;
  }
}

TEST(Material, KeepsItsLayout) {
  EXPECT_EQ(
      EncodeMaterial(SampleMaterial()),
      Header(256, 3, 48, 99) + Record(48, "\1\1", {{2, 4, 0x3F000000}}) + Record(4, "\1", {}) +
          Record(25, Key("/C/tex").view(), {{16, 1, 1}}) +
          Record(9, "\1", {{4, 1, 's'}, {5, 4, 1}}) +
          Record(22, "\1", {{4, 1, 'p'}, {6, 4, 1}, {10, 4, kOne}, {18, 4, 1}}) +
          Record(39, "\1", {{4, 1, 't'}, {9, 1, 1}, {11, 1, 2}, {27, 4, kOne}, {31, 4, kOne}}));
}

TEST(Material, EachBadFieldIsRefused) {
  ExpectRefused(SampleMaterial(), EncodeMaterial, DecodeMaterial, "material-fields",
                {[](Material& m) { m.alpha_mode = AlphaMode{3}; },
                 [](Material& m) { m.parameters[0].numbers.resize(17); },
                 [](Material& m) { m.parameters[0].type = ParameterType::kText; },
                 [](Material& m) { m.textures[0].texture = kNoReference; },
                 [](Material& m) { m.references.handles[0].type = AssetType::kMesh; },
                 [](Material& m) { m.textures[0].sampler.magnify = Filter::kNone; }});
  ExpectRefused(SampleMaterial(), EncodeMaterial, DecodeMaterial, "blob-reference",
                {[](Material& m) { m.references.handles[0].key = {}; },
                 [](Material& m) { m.references.rows.push_back({ResourceKind{2}}); }});
}

TEST(Texture, KeepsItsLayoutWithMipsInWholeBlocks) {
  EXPECT_EQ(EncodeTexture(SampleTexture()),
            Header(256, 1, 48, 56) + Record(48, "", {{0, 4, 8}, {4, 4, 4}, {8, 1, 63}, {9, 1, 2}}) +
                Record(24, "", {{4, 4, 1}, {8, 4, 1}, {12, 4, 9}, {20, 4, 2}}) +
                Record(16, "", {{0, 4, 8}, {4, 4, 4}, {8, 4, 16}, {12, 4, 32}}) +
                Record(16, "", {{0, 4, 4}, {4, 4, 2}, {12, 4, 16}}));
}

TEST(Texture, EachBadFieldIsRefused) {
  ExpectRefused(SampleTexture(), EncodeTexture, DecodeTexture, "texture-fields",
                {[](Texture& t) { t.references.rows.clear(); }, [](Texture& t) { t.width = 0; },
                 [](Texture& t) { t.format = TextureFormat{4}; },
                 [](Texture& t) { t.format = TextureFormat::kDdsFile; },
                 [](Texture& t) { t.usage = TextureUsage{3}; }, [](Texture& t) { t.mips.clear(); },
                 [](Texture& t) { t.mips[1].size = 8; }});
}

TEST(Texture, MustAgreeWithItsRow) {
  ResourceRow row = kTextureRow;
  EXPECT_EQ(Rule(CheckTextureRow(SampleTexture(), row)), "");
  --row.size;
  EXPECT_EQ(Rule(CheckTextureRow(SampleTexture(), row)), "row-mismatch");
  EXPECT_EQ(Rule(CheckTextureRow(SampleTexture(), RowZero(ResourceKind::kTexture).row)),
            "row-mismatch");
}

TEST(ModelNodes, KeepsItsLayoutAndWantsUtf8) {
  EXPECT_EQ(EncodeModelNodes(SampleNodes()), Header(256, 64, 48, 49) + Zeros(48) +
                                                 Record(49, "",
                                                        {{12, 4, 1},
                                                         {16, 4, 1},
                                                         {20, 1, 'n'},
                                                         {21, 8, 0xAB},
                                                         {29, 8, UINT64_MAX},
                                                         {37, 1, 1}}));
  ExpectRefused(SampleNodes(), EncodeModelNodes, DecodeModelNodes, "nodes-fields",
                {[](ModelNodes& n) { n.nodes[0].name = "\xFF"; }});
}

std::vector<std::string> SampleDescriptors() {
  return {EncodeModel(SampleModel()), EncodeMesh(SampleMesh()), EncodeMaterial(SampleMaterial()),
          EncodeTexture(SampleTexture()), EncodeModelNodes(SampleNodes())};
}

// Checks a descriptor as a validator would, with the sample rows for tables.
absl::Status Check(std::string_view descriptor) {
  const absl::StatusOr<References> references = ReadReferences(descriptor);
  if (!references.ok()) return references.status();
  std::vector<ResourceRow> rows;
  for (const RowId& id : references->rows)
    rows.push_back(id.kind == ResourceKind::kTexture ? kTextureRow
                   : id.index == 5                   ? kVertexRow
                                                     : kIndexRow);
  return CheckDescriptor(descriptor, rows);
}

TEST(Descriptor, EveryOtherLengthIsRefusedEvenIfTheHeaderAgrees) {
  for (const std::string& bytes : SampleDescriptors()) {
    ASSERT_EQ(Rule(Check(bytes)), "");
    const size_t data_start = bytes.size() - DecodeBlob(bytes)->data.size();
    for (size_t size = 0; size <= bytes.size() + 1; ++size) {
      if (size == bytes.size()) continue;
      const std::string cut = (bytes + '\0').substr(0, size);
      EXPECT_TRUE(IsContentError(Check(cut))) << size;
      if (size < data_start) continue;
      EXPECT_TRUE(IsContentError(Check(With(cut, {{12, 4, size - data_start}})))) << size;
    }
  }
}

TEST(Descriptor, AnyChangedByteIsAcceptedOrNamesARule) {
  for (const std::string& bytes : SampleDescriptors()) {
    for (size_t offset = 0; offset < bytes.size(); ++offset) {
      for (const uint64_t value : {0, 1, 2, 0x7F, 0xFF})
        EXPECT_NE(Rule(Check(With(bytes, {{offset, 1, value}}))), "io-error") << offset;
    }
  }
}

TEST(Descriptor, ReferencesOfAnyTypeCanBeReplaced) {
  for (const std::string& bytes : SampleDescriptors()) {
    const References original = ReadReferences(bytes).value();
    References changed = original;
    for (AssetHandle& handle : changed.handles) ++handle.key.bytes[0];
    for (RowId& row : changed.rows) row.index += 100;
    const std::string replaced = ReplaceReferences(bytes, changed);
    EXPECT_TRUE(ReadReferences(replaced).value() == changed);
    EXPECT_EQ(ReplaceReferences(replaced, original), bytes);
  }
}

TEST(Descriptor, AModelNeedsEachHandleOnceAndItsCompanion) {
  const auto needed = DependenciesOf(Path("/C/a.model"), EncodeModel(SampleModel())).value();
  ASSERT_EQ(needed.size(), 3);
  const AssetHandle companion{Key("/C/a.model.nodes"), AssetType::kModelNodes};
  EXPECT_EQ(std::count(needed.begin(), needed.end(), companion), 1);
}

TEST(Descriptor, ItsContentHashFollowsPathAndPayloadButNotPlacement) {
  const auto hash = [](std::string_view path, const ResourceRow& row, uint32_t index) {
    return ContentHash(Path(path), EncodeTexture(DescribeTexture(row, index, TextureUsage::kColor)),
                       std::array{row});
  };
  const Hash128 original = hash("/C/a", kTextureRow, 1);
  EXPECT_EQ(original,
            HashBytes(Record(12, "", {{0, 4, 4}, {8, 4, 120}}).replace(4, 4, "/C/a") +
                      EncodeTexture(DescribeTexture(kTextureRow, 0, TextureUsage::kColor)) +
                      With(EncodeRow(kTextureRow), {{0, 8, 0}})));
  ResourceRow row = kTextureRow;
  row.offset += 256;
  EXPECT_EQ(hash("/C/a", row, 2), original);
  EXPECT_NE(hash("/C/b", row, 1), original);
  ++row.hash;
  EXPECT_NE(hash("/C/a", row, 1), original);
}

}  // namespace

}  // namespace content
