// The file as a whole: its container, its buffers, and what is refused.
#include "cooker/importers/gltf/gltf_importer.h"

#include <map>

#include "absl/strings/escaping.h"
#include "base/text.h"
#include "cooker/importers/testing/gltf_sample.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class GltfFile : public ::testing::Test {
 protected:
  absl::StatusOr<ImportResult> Import(std::string_view source) {
    return ImportGltf({.source = source,
                       .read_input = [&](const std::string& path) -> std::optional<std::string> {
                         asked_.push_back(path);
                         if (!files_.contains(path)) return std::nullopt;
                         return files_[path];
                       }});
  }
  absl::StatusOr<ImportResult> Import() { return Import(sample_.ToGlb()); }
  std::string Message(std::string_view source) {
    return ToDiagnostic(Import(source).status()).message;
  }
  std::string Products(std::string_view source) {
    return Serialize(Imported(Import(source)).result().products);
  }

  GltfSample sample_;
  std::map<std::string, std::string> files_;
  std::vector<std::string> asked_;
};

TEST_F(GltfFile, GlbDataUriAndExternalBufferGiveTheSameProducts) {
  files_["a.bin"] = sample_.binary();
  const std::string products = Products(sample_.ToGlb());
  EXPECT_EQ(Products(sample_.ToGltf("a.bin")), products);
  EXPECT_EQ(Products("\xEF\xBB\xBF" + sample_.ToGltf("a.bin")), products);
  EXPECT_EQ(Products(sample_.ToGltf("data:application/octet-stream;base64," +
                                    absl::Base64Escape(sample_.binary()))),
            products);
}

TEST_F(GltfFile, BufferNamesAreDecodedBeforeTheyAreAskedFor) {
  for (const char* name : {"a b.bin", "100%.bin", "data/c.bin", "d%20e.bin"})
    files_[name] = sample_.binary();
  for (const char* uri : {"a%20b.bin", "100%.bin", "data\\c.bin", "d%20e.bin"}) {
    EXPECT_EQ(Outcome(Import(sample_.ToGltf(uri))), "ok") << uri;
  }
  EXPECT_THAT(asked_, ElementsAre("a b.bin", "100%.bin", "data/c.bin", "d e.bin", "d%20e.bin"));
}

TEST_F(GltfFile, AbsoluteAndNetworkBuffersAreRefusedWithoutAsking) {
  for (const char* uri :
       {"/a.bin", "%2Fa.bin", "C:\\a.bin", "file:///a.bin", "https://example.invalid/a.bin",
        "//example.invalid/a.bin", "a%00.bin", "data:;base64,@@"}) {
    EXPECT_EQ(Outcome(Import(sample_.ToGltf(uri))), "invalid-uri") << uri;
  }
  EXPECT_THAT(asked_, IsEmpty());
}

TEST_F(GltfFile, ABadBufferFileIsNamedWithItsFault) {
  files_ = {{"empty.bin", ""},
            {"short.bin", "1234"},
            {"lfs.bin", "version https://git-lfs.github.com/spec/v1\n"}};
  const std::map<std::string, std::string> codes = {{"gone.bin", "missing-buffer"},
                                                    {"empty.bin", "empty-file"},
                                                    {"short.bin", "truncated-file"},
                                                    {"lfs.bin", "lfs-pointer"}};
  for (const auto& [name, code] : codes) {
    EXPECT_EQ(Outcome(Import(sample_.ToGltf(name))), code);
    EXPECT_THAT(Message(sample_.ToGltf(name)), HasSubstr(name));
  }
}

TEST_F(GltfFile, AFailureToReadIsNotAContentError) {
  const std::string source = sample_.ToGltf("a.bin");
  const auto result = ImportGltf({.source = source, .read_input = [](const std::string&) {
                                    return absl::UnavailableError("disk");
                                  }});
  EXPECT_EQ(Outcome(result), "io-error");
}

TEST_F(GltfFile, EmptyFilesAndLfsPointersAreToldApart) {
  EXPECT_EQ(Outcome(Import("")), "empty-file");
  EXPECT_EQ(Outcome(Import("version https://git-lfs.github.com/spec/v1\n")), "lfs-pointer");
}

TEST_F(GltfFile, EveryTruncationIsRefused) {
  const std::string glb = sample_.ToGlb();
  for (size_t size = 1; size < glb.size(); ++size) {
    EXPECT_EQ(Outcome(Import(glb.substr(0, size))), "truncated-file") << size;
  }
  const std::string text = sample_.ToGltf("a.bin");
  for (size_t size = 1; size < text.size(); ++size) {
    EXPECT_EQ(Outcome(Import(text.substr(0, size))), "invalid-json") << size;
  }
}

TEST_F(GltfFile, AnyChangedByteGivesSoundProductsOrAContentError) {
  sample_.Add<uint8_t>("SCALAR", {0, 1, 2})
      .AddAccessor(
          R"("type":"VEC3","componentType":5126,"count":3,"sparse":{"count":2,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}})")
      .SetPrimitive(R"("attributes":{"POSITION":0,"NORMAL":2},"indices":1,"mode":5,"material":0)")
      .Set("nodes", R"([{"children":[1],"matrix":[0,1,0,0,1,0,0,0,0,0,2,0,0,0,0,1]},{"mesh":0}])")
      .Set("materials", R"([{"name":"M","normalTexture":{"index":0}}])")
      .Set("textures", R"([{"source":0}])")
      .Set("images", R"([{"bufferView":1}])");
  const std::string glb = sample_.ToGlb();
  ASSERT_EQ(Outcome(Import(glb)), "ok");
  for (size_t at = 0; at < glb.size(); ++at) {
    for (const char byte : {'0', '1', '3', '9', '-', ' ', '\0', '\x7F', '\xFF'}) {
      std::string changed = glb;
      changed[at] = byte;
      const auto result = Import(changed);
      ASSERT_TRUE(IsContentError(result.status()) || Outcome(result) == "ok")
          << at << Outcome(result);
    }
  }
}

TEST_F(GltfFile, OtherVersionsAreRefused) {
  for (const char* asset : {R"({"version":"1.0"})", R"({"version":"2.1","minVersion":"2.1"})"}) {
    EXPECT_EQ(Outcome(Import(sample_.Set("asset", asset).ToGlb())), "unsupported-version");
  }
  EXPECT_EQ(Outcome(Import(sample_.Set("asset", R"({"version":"2.1"})").ToGlb())), "ok");
}

TEST_F(GltfFile, ARequiredExtensionThatIsNotSupportedIsNamed) {
  sample_.Set("extensionsRequired", R"(["KHR_texture_transform","ACME_warp"])");
  EXPECT_EQ(Outcome(Import()), "unsupported-extension");
  EXPECT_THAT(Message(sample_.ToGlb()), AllOf(HasSubstr("ACME_warp"), Not(HasSubstr("KHR_"))));
}

TEST_F(GltfFile, WhatIsNotCookedIsListedInOneNote) {
  EXPECT_THAT(Imported(Import()).DiagnosticCodes(), IsEmpty());
  sample_.Set("extensionsUsed", R"(["ACME_warp","KHR_materials_future","EXT_texture_webp"])")
      .SetPrimitive(R"("attributes":{"POSITION":0,"_HEAT":0},"targets":[{"COLOR_0":0}])");
  const Imported imported(Import());
  ASSERT_THAT(imported.DiagnosticCodes(), ElementsAre("not-cooked"));
  EXPECT_EQ(imported.result().diagnostics[0].severity, Severity::kNote);
  EXPECT_THAT(imported.result().diagnostics[0].message,
              HasSubstr(": ACME_warp, custom vertex attributes, morphing of UVs and colours"));
}

TEST_F(GltfFile, AWrongValueIsReportedByPathAndLine) {
  const std::string text = sample_.Set("nodes", R"([{"mesh":7}])").ToGltf("a.bin");
  const Diagnostic error = ToDiagnostic(Import(text).status());
  EXPECT_EQ(error.code, "invalid-gltf");
  EXPECT_THAT(error.message, HasSubstr("nodes[0].mesh is 7"));
  EXPECT_EQ(error.line, 6);
  EXPECT_THAT(Message("{}"), HasSubstr("asset is missing"));
  EXPECT_THAT(Message("[1]"), HasSubstr("the file must be an object"));
}

TEST_F(GltfFile, AHugeCountInATinyFileIsRefused) {
  sample_.AddAccessor(R"("type":"VEC3","componentType":5126,"count":4000000000)")
      .AddAccessor(R"("bufferView":0,"type":"VEC3","componentType":5126,"count":4000000000)");
  EXPECT_EQ(Outcome(Import(sample_.SetPrimitive(R"("attributes":{"POSITION":1})").ToGlb())),
            "limit-exceeded");
  EXPECT_EQ(Outcome(Import(sample_.SetPrimitive(R"("attributes":{"POSITION":2})").ToGlb())),
            "invalid-gltf");
}

TEST_F(GltfFile, MoreThanAMillionNodesAreRefused) {
  sample_.Set("nodes", Cat("[", Join(std::vector<std::string>(1'000'001, "{}"), ","), "]"));
  EXPECT_EQ(Outcome(Import()), "limit-exceeded");
}

TEST_F(GltfFile, TheDefaultSceneIsTheMainAssetAndOthersAreParts) {
  sample_.Set("nodes", R"([{"name":"A"},{"name":"B","mesh":0}])")
      .Set("scenes", R"([{"name":"Other","nodes":[0]},{"nodes":[1]}])")
      .Set("scene", "1");
  const Imported imported(Import());
  EXPECT_EQ(imported.CompanionNamed().nodes[0].name, "B");
  EXPECT_EQ(imported.CompanionNamed("Other.model").nodes[0].name, "A");
}

TEST_F(GltfFile, AShearedMatrixDrawsAWarning) {
  sample_.Set("nodes", R"([{"matrix":[1,0,0,0, 1,1,0,0, 0,0,1,0, 4,5,6,1]}])");
  const Imported imported(Import());
  EXPECT_THAT(imported.DiagnosticCodes(), ElementsAre("sheared-node"));
  EXPECT_THAT(imported.ModelNamed().nodes[0].transform.translation, ElementsAre(4, 5, 6));
}

}  // namespace

}  // namespace content
