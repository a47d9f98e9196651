// Who uses a file, and which files nothing uses. These go by each source's last link.

#ifndef CONTENT_COOKER_QUERIES_USERS_H_
#define CONTENT_COOKER_QUERIES_USERS_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "base/status.h"
#include "cooker/project/project.h"
#include "index/root_table.h"

namespace content {

// The other files that its link read, and the images that it names.
std::set<std::string> FilesUsedBy(Database& database, ProfileId profile, const std::string& source);
// The reverse.
std::set<std::string> UsersOfFile(Database& database, ProfileId profile, const std::string& file);
// Those, and the sources whose assets directly need one that is made from it.
std::set<std::string> UsersOfSource(Database& database, ProfileId profile, const std::string& file);

// The assets of the sources that read the file, and all that need those or its own. In path order.
std::vector<AssetRecord> AssetsUsingSource(Database& database, ProfileId profile,
                                           Generation generation, const std::string& file,
                                           bool direct);

// The sources of every scene and of what `roots` match, as a pak's `only` does, with all that those
// need or read. NotFound if one of `roots` matches nothing and `must_match`.
absl::StatusOr<std::set<std::string>> ReachedFiles(Database& database, ProfileId profile,
                                                   const std::vector<std::string>& roots,
                                                   bool must_match);

struct UnusedFiles {
  struct File {
    std::string path;
    uint64_t size = 0;
  };
  std::vector<File> files;           // Sources, and what only they read. In path order.
  std::vector<std::string> failing;  // Sources that may name more than is known.
};

// What is reached from no scene, no pak's `only` and none of `roots`.
absl::StatusOr<UnusedFiles> FindUnused(const Project& project, Database& database,
                                       ProfileId profile, const std::vector<std::string>& roots);

}  // namespace content

#endif  // CONTENT_COOKER_QUERIES_USERS_H_
