#include "base/temporary_folder.h"

#include <cstdlib>

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"

namespace content {

absl::StatusOr<std::unique_ptr<TemporaryFolder>> TemporaryFolder::Make() {
  const char* parent = std::getenv("TMPDIR");
  std::string path =
      JoinPath(parent != nullptr && *parent == '/' ? parent : "/tmp", "contentd-XXXXXX");
  if (mkdtemp(path.data()) == nullptr) return ErrnoError(errno, "create", path);
  return std::unique_ptr<TemporaryFolder>(new TemporaryFolder(std::move(path)));
}

TemporaryFolder::~TemporaryFolder() { RemoveTree(path_).IgnoreError(); }

}  // namespace content
