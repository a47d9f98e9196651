#include "cooker/contract/outputs.h"

#include "base/path.h"

namespace content {

std::optional<std::string> OutputFile::Sibling(const std::string& relative) const {
  std::string other = NormalizePath(JoinPath(DirName(name), relative));
  return all->files.contains(other) ? std::optional(std::move(other)) : std::nullopt;
}

std::string OutputFile::Place() const {
  return name == all->main ? all->source : JoinPath(DirName(all->source), name);
}

}  // namespace content
