// For unit tests: a project with made-up kinds, and its first two stages.

#ifndef CONTENT_COOKER_TESTING_SMALL_PROJECT_H_
#define CONTENT_COOKER_TESTING_SMALL_PROJECT_H_

#include <memory>
#include <set>
#include <string>
#include <vector>
#include "cooker/identity/assign_identity.h"
#include "cooker/project/project.h"
#include "cooker/scan/scanner.h"
#include "index/catalog.h"
#include "index/source_table.h"

namespace content {

// "text" copies .txt files, and has the setting "width". "note" takes .note files, each of which is
// one virtual path that `mv` renames.
const KindTable& SmallKinds();

std::vector<std::string> CodesOf(const Diagnostics& diagnostics);

// Its folder goes when it does. Paths are relative to that.
class SmallProject {
 public:
  SmallProject();
  SmallProject(const SmallProject&) = delete;
  ~SmallProject();

  const Project& project() const { return *project_; }
  const std::shared_ptr<const Project>& shared_project() const { return project_; }
  Catalog& catalog() { return *catalog_; }
  Database& database() { return catalog_->database(); }

  std::string Path(const std::string& path) const { return project_->Absolute(path); }
  void Write(const std::string& path, const std::string& bytes) const;
  std::string Read(const std::string& path) const;

  // The files that have changed since the last scan.
  std::set<std::string> Scan(const Hints& hints = {.everything = true});
  // Scans everything first.
  IdentityChanges Identify(bool may_write = true);
  SourceRecord Source(const std::string& path);

 private:
  std::shared_ptr<const Project> project_;
  std::unique_ptr<Catalog> catalog_ = Catalog::OpenInMemory().value();
};

}  // namespace content

#endif  // CONTENT_COOKER_TESTING_SMALL_PROJECT_H_
