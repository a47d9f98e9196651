#include "cooker/testing/small_project.h"

#include <gtest/gtest.h>
#include <cstdlib>
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "cooker/identity/changed_sources.h"

namespace content {

const KindTable& SmallKinds() {
  static const KindTable* const kinds = [] {
    auto* table = new KindTable;
    table->Add({.name = "text",
                .method = Kind::Method::kCopy,
                .extensions = {".txt"},
                .settings = {Setting::Whole("width", 80, 1, 200, "The longest line.")}});
    table->Add({.name = "note",
                .method = Kind::Method::kCopy,
                .extensions = {".note"},
                .rename = [](std::string_view bytes, const Renaming& renaming) {
                  return renaming(std::string(bytes)).value_or(std::string(bytes));
                }});
    return table;
  }();
  return *kinds;
}

std::vector<std::string> CodesOf(const Diagnostics& diagnostics) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : diagnostics) codes.push_back(diagnostic.code);
  return codes;
}

SmallProject::SmallProject() {
  std::string root = JoinPath(testing::TempDir(), "small-XXXXXX");
  CHECK(mkdtemp(root.data()) != nullptr);
  project_ = std::make_shared<const Project>(RealPath(root).value(), Config{}, SmallKinds());
  CHECK(MakeFolders(Path("assets")).ok());
}

SmallProject::~SmallProject() { RemoveTree(project_->root()).IgnoreError(); }

void SmallProject::Write(const std::string& path, const std::string& bytes) const {
  CHECK(MakeFolders(DirName(Path(path))).ok() && WriteFile(Path(path), bytes).ok());
}

std::string SmallProject::Read(const std::string& path) const {
  return ReadFile(Path(path)).value();
}

std::set<std::string> SmallProject::Scan(const Hints& hints) {
  Scanner scanner(database(), nullptr);
  scanner.SetProject(project_);
  return scanner.Scan(hints).files;
}

IdentityChanges SmallProject::Identify(bool may_write) {
  for (const std::string& path : Scan()) NoteSourceChange(project(), database(), path);
  return AssignIdentity(project(), catalog(),
                        {may_write ? MetaWriter::kCook : MetaWriter::kNobody});
}

SourceRecord SmallProject::Source(const std::string& path) {
  return SourceTable(database()).Find(path).value_or(SourceRecord{});
}

}  // namespace content
