// The bytes of compressed paks.

#include "container/block_pak.h"

#include <random>

#include "base/archive.h"
#include "base/text.h"
#include "container/validate.h"
#include "format/descriptor.h"
#include "format/texture.h"
#include "tests/loader/loader_suite.h"
#include "tests/support/sources.h"

namespace content {
namespace {

using testing::HasSubstr;

std::string Noise(size_t size, unsigned seed, unsigned values = 256) {
  std::mt19937 random(seed);
  std::string bytes(size, 0);
  for (char& byte : bytes) byte = static_cast<char>(random() % values);
  return bytes;
}

// Sets `body` to what lies before the directory.
absl::StatusOr<PakDirectory> DirectoryOf(const std::string& pak, std::string_view& body) {
  uint64_t size = 0;
  absl::StatusOr<PakDirectory> directory = DecodeBlockPak(Bytes(pak), size);
  body = std::string_view(pak).substr(0, size);
  return directory;
}

std::unique_ptr<BlockPak> Open(const Bytes& bytes) {
  Diagnostics faults;
  auto pak = BlockPak::FromBytes("a.pak", bytes, faults);
  return faults.empty() ? std::move(pak) : nullptr;
}

RowId RowOf(const Container& pak, const std::string& path) {
  return ReadReferences(pak.ReadDescriptor(KeyOf(path))->view())->rows.at(0);
}

bool IsValid(const std::string& bytes) {
  const std::shared_ptr<BlockPak> pak = Open(Bytes(bytes));
  Diagnostics faults;
  return pak != nullptr && ValidateStack({{pak}}, faults).ok() && faults.empty();
}

// As a game would find out, with no check beyond reading.
bool ReadsWhole(const std::string& bytes) {
  const std::unique_ptr<BlockPak> pak = Open(Bytes(bytes));
  if (pak == nullptr) return false;
  bool ok = true;
  for (const AssetInfo& asset : pak->assets()) ok &= pak->ReadDescriptor(asset.key).ok();
  for (const ResourceKind kind : kResourceKinds) {
    for (uint32_t row = 0; row < pak->RowCount(kind); ++row)
      ok &= pak->ReadPayload({kind, row}).ok();
  }
  return ok;
}

size_t ChangedChunks(const std::string& before, const std::string& after, size_t size) {
  size_t changed = 0;
  for (size_t at = 0; at < after.size(); at += size)
    changed += at < before.size() && before.substr(at, size) == after.substr(at, size) ? 0 : 1;
  return changed;
}

class BlockPakTest : public testing::Test, public ExampleProject {
 protected:
  std::string Packed(std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {"a.pak", "--compress"});
    Pack(arguments);
    return Read("a.pak");
  }
};

TEST(PakBlockTest, EveryShapeOfRecordsComesBackAndAFilterIsTakenWhereItGains) {
  for (const uint32_t stride : {0, 2, 4, 6, 8, 16, 28, 256}) {
    std::string ramp;
    for (uint32_t i = 0; ramp.size() < 40'001; ++i) ramp += Serialize(static_cast<uint16_t>(i * 3));
    ramp.resize(40'001);
    const PackedBlock packed = CompressBlock(ramp, stride);
    ASSERT_TRUE(ReadBlock(packed.record, Bytes(packed.bytes), packed.bytes.size()).ok());
    // A ramp does not shrink without a filter.
    ASSERT_EQ(packed.record.is_compressed(), stride != 0) << stride;
    if (stride == 0) continue;
    std::string back(ramp.size(), 0);
    ASSERT_TRUE(ExpandBlock(packed.record, packed.bytes, back.data()).ok());
    EXPECT_TRUE(back == ramp) << stride;
    EXPECT_EQ(packed.record.filter.stride, stride);
    EXPECT_LT(packed.bytes.size(), ramp.size() / 10) << stride;
  }
}

TEST_F(BlockPakTest, ItHasThePublishedLayout) {
  const std::string pak = Packed({"--only", kSound});
  EXPECT_EQ(pak.substr(0, 64), std::string("OXPAK\0\0\0\2\0\1", 11) + std::string(53, '\0'));
  const size_t footer = pak.size() - 24;
  EXPECT_EQ(pak.substr(footer + 16), "OXPAKEND");
  const auto stored = LoadAt<uint32_t>(pak, footer);
  EXPECT_EQ(LoadAt<uint64_t>(pak, footer + 8),
            HashBytes64(pak.substr(footer - stored, stored + 8)));
  std::string directory(LoadAt<uint32_t>(pak, footer + 4), 0);
  ASSERT_TRUE(Expand(pak.substr(footer - stored, stored), directory.data(), directory.size()));
  EXPECT_EQ(directory.substr(16, 41), std::string(41, 0));
  EXPECT_TRUE(directory.substr(57).starts_with(Serialize(1U, std::string(kSound), uint8_t{68})));
  constexpr size_t kBlockSize = 29;
  const size_t blocks = directory.size() - 8 - 3 * kBlockSize;
  EXPECT_EQ(LoadAt<uint32_t>(directory, blocks - 4), 3);
  EXPECT_EQ(LoadAt<uint64_t>(directory, blocks), 64);
  EXPECT_EQ(LoadAt<uint32_t>(directory, blocks + 12), 256);
  EXPECT_EQ(LoadAt<uint64_t>(directory, blocks + 16),
            HashBytes64(pak.substr(64, LoadAt<uint32_t>(directory, blocks + 8))));
}

TEST_F(BlockPakTest, EveryTruncationAndEveryFlippedByteIsRefusedByTheTimeItIsRead) {
  Write("assets/Noise.ogg", Noise(300, 1));
  const std::string pak = Packed({"--only", kLid, "/Content/Noise.ogg"});
  ASSERT_TRUE(IsValid(pak) && ReadsWhole(pak));
  for (size_t at = 0; at < pak.size(); ++at) {
    EXPECT_FALSE(ReadsWhole(pak.substr(0, at))) << at;
    EXPECT_FALSE(ReadsWhole(pak.substr(0, at) + pak.substr(at + 1))) << at;
    std::string changed = pak;
    changed[at] ^= static_cast<char>(1 << at % 8);
    EXPECT_FALSE(ReadsWhole(changed)) << at;
    EXPECT_FALSE(IsValid(changed)) << at;
  }
}

TEST_F(BlockPakTest, ASizeThatIsOnlyClaimedIsRefusedBeforeMemoryIsTaken) {
  const std::string pak = Packed({"--only", kLid});
  std::string_view body;
  const PakDirectory sound = DirectoryOf(pak, body).value();
  for (const uint32_t size : {kLargestBlock, UINT32_MAX}) {
    PakDirectory lying = sound;
    lying.assets[0].size = lying.blocks[lying.assets[0].descriptor.block].size = size;
    const absl::Status status =
        Open(Bytes(Cat(body, EncodeBlockPakEnd(lying))))->ReadDescriptor(KeyOf(kLid)).status();
    EXPECT_THAT(std::string(status.message()), HasSubstr("claims"));
  }
  std::string end = pak.substr(body.size(), pak.size() - body.size() - 20) + Serialize(UINT32_MAX);
  EXPECT_THAT(std::string(DirectoryOf(Cat(body, end, Serialize(HashBytes64(end)), "OXPAKEND"), body)
                              .status()
                              .message()),
              HasSubstr("claims"));
}

TEST_F(BlockPakTest, AMipIsReadWithoutTheOthersAndMountingReadsNoBlock) {
  Write("assets/Wide.png", MakePng(1, 512));
  Write("assets/Wide.png.meta", R"({"settings": {"compression": "none"}})");
  const std::string pak = Packed({"--only", "/Content/Wide.tex"});
  const std::unique_ptr<BlockPak> sound = Open(Bytes(pak));
  const RowId row = RowOf(*sound, "/Content/Wide.tex");
  const Texture texture = *DecodeTexture(sound->ReadDescriptor(KeyOf("/Content/Wide.tex"))->view());
  const Mip& wanted = texture.mips[1];
  const auto pieces = *sound->PiecesAt(sound->directory().payloads[row.kind][row.index],
                                       wanted.offset, wanted.size);
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_EQ(sound->directory().blocks[pieces[0].block].size, wanted.size);

  std::string damaged = pak;
  for (const PakBlock& block : sound->directory().blocks)
    damaged[block.offset] ^= &block == &sound->directory().blocks[pieces[0].block] ? 0 : 1;
  const std::unique_ptr<BlockPak> rest = Open(Bytes(damaged));
  ASSERT_NE(rest, nullptr);
  EXPECT_TRUE(rest->ReadPayloadRange(row, wanted.offset, wanted.size).value().view() ==
              sound->ReadPayload(row)->view().substr(wanted.offset, wanted.size));
  EXPECT_FALSE(rest->ReadPayload(row).ok());
}

TEST_F(BlockPakTest, WhatDoesNotCompressStaysMappedAndAllIsAligned) {
  const std::map<std::string, std::string> files = {
      {"Small.ogg", Noise(5000, 1)},
      {"Film.mp4", std::string(999, 0) + Noise(2'500'000, 2)},
      {"Long.lua", Noise(2'500'000, 3, 4)},
      {"Empty.lua", ""}};
  for (const auto& [name, bytes] : files) Write("assets/" + name, bytes);
  const Bytes pak(Packed());
  const std::unique_ptr<BlockPak> opened = Open(pak);
  for (const auto& [name, bytes] : files) {
    const Bytes payload = opened->ReadPayload(RowOf(*opened, "/Content/" + name)).value();
    const char* start = payload.view().data();
    EXPECT_TRUE(payload.view() == bytes) << name;
    EXPECT_EQ(start >= pak.view().begin() && start < pak.view().end(), !name.ends_with(".lua"))
        << name;
    EXPECT_EQ(reinterpret_cast<uintptr_t>(start) % 16, 0) << name;
  }
}

TEST_F(BlockPakTest, AnyNumberOfThreadsWritesTheSameBytes) {
  for (unsigned i = 0; i < 12; ++i)
    Write(Cat("assets/", i, ".lua"), Noise(size_t{40'000} * i, i, 4 + 60 * (i % 5)));
  const std::string one = Packed({"--jobs", "1"});
  EXPECT_TRUE(Packed({"--jobs", "7"}) == one);
  std::filesystem::remove_all(Path("content"));
  EXPECT_TRUE(Packed() == one);
  EXPECT_TRUE(Packed({"--like", "a.pak"}) == one);
}

TEST_F(BlockPakTest, LikeKeepsWhatDidNotChangeAndFillsFreedRoom) {
  constexpr size_t kChunk = 64 << 10;
  std::string script = Noise(3 << 20, 9, 2);
  Write("assets/Long.lua", script);
  for (unsigned i = 0; i < 4; ++i) Write(Cat("assets/", i, ".ogg"), Noise(300'000, i));
  const std::string first = Packed();

  Write("assets/0 first.ogg", Noise(5000, 7));
  EXPECT_GT(ChangedChunks(first, Packed(), kChunk), 20);
  Write("a.pak", first);
  const std::string added = Packed({"--like", "a.pak"});
  EXPECT_LE(ChangedChunks(first, added, kChunk), 2);

  script[0] ^= 1;
  Write("assets/Long.lua", script);
  const std::string edited = Packed({"--like", "a.pak"});
  EXPECT_LE(ChangedChunks(added, edited, kChunk), 6);

  Write("assets/1.ogg", Noise(200'000, 8));
  const std::string shrunk = Packed({"--like", "a.pak"});
  EXPECT_LT(shrunk.size(), edited.size() + 2000);
  EXPECT_THAT(Ctl({"pack", "b.pak", "--like", "a.pak"}).output, HasSubstr("KiB of it is wasted"));
  Pack({"whole.pak"});
  EXPECT_EQ(Ctl({"diff", "whole.pak", "a.pak"}).exit_code, 0);
  ASSERT_TRUE(IsValid(shrunk));

  std::string_view body;
  const PakDirectory directory = DirectoryOf(shrunk, body).value();
  std::string damaged = shrunk;
  damaged[UnusedRanges(directory.blocks, body.size()).at(0).offset] ^= 1;
  EXPECT_TRUE(ReadsWhole(damaged));
  EXPECT_FALSE(IsValid(damaged));
  damaged[damaged.find(Read("assets/2.ogg"))] ^= 1;
  Write("a.pak", damaged);
  EXPECT_THAT(Ctl({"pack", "b.pak", "--like", "a.pak"}).output, HasSubstr("is damaged"));
  EXPECT_THAT(Ctl({"pack", "b.pak", "--like", "whole.pak"}).output, HasSubstr("no compressed pak"));
}

}  // namespace
}  // namespace content
