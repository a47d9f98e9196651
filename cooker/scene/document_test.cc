#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cooker/scene/document.h"
#include "cooker/scene/rewrite.h"

namespace content {
namespace {

TEST(AuthoredDocumentTest, AMistakeIsReportedAtItsLineHoweverTheFileWasSaved) {
  for (const char* text : {"{\"nodes\": [\n{\"position\": [1, 2]}]}",
                           "\xEF\xBB\xBF{\"nodes\": [\r\n{\"position\": [1, 2]}]}\r\n"}) {
    const AuthoredDocument document(DocumentKind::kScene, text);
    EXPECT_TRUE(document.failed());
    ASSERT_EQ(document.diagnostics().size(), 1);
    EXPECT_EQ(document.diagnostics()[0].code, "invalid-value");
    EXPECT_EQ(document.diagnostics()[0].line, 2);
  }
}

TEST(AuthoredDocumentTest, AListOfTooManyNodesIsRefusedBeforeAnyIsRead) {
  std::string text = R"({"nodes": [{"unknown": 1})";
  for (size_t i = 0; i < kMaxFlattenedNodes; ++i) text += ",{}";
  text += "]}";
  const AuthoredDocument document(DocumentKind::kScene, text);
  ASSERT_EQ(document.diagnostics().size(), 1);
  EXPECT_EQ(document.diagnostics()[0].code, "limit-exceeded");
  EXPECT_FALSE(Given(document.root(), "nodes"));
}

TEST(AuthoredDocumentTest, ANullMemberIsNotGiven) {
  const AuthoredDocument document(DocumentKind::kData, R"({"a": null, "b": 0})");
  EXPECT_FALSE(Given(document.root(), "a"));
  EXPECT_TRUE(Given(document.root(), "b"));
}

TEST(RewriteTest, OnlyReferencesChange) {
  const auto renaming = [](const std::string& path) { return path + "2"; };
  EXPECT_EQ(RewriteReferences(DocumentKind::kScene,
                              R"({"nodes": [ {"name": "/C/a",   "prototype": "/C/a"}]} // "/C/a")",
                              renaming),
            R"({"nodes": [ {"name": "/C/a",   "prototype": "/C/a2"}]} // "/C/a")");
  EXPECT_EQ(RewriteReferences(DocumentKind::kScene, "{", renaming), std::nullopt);
}

}  // namespace
}  // namespace content
