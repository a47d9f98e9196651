#include "base/path.h"

#include <vector>

#include "base/text.h"

namespace content {

std::string JoinPath(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  if (name.empty()) return std::string(folder);
  return Cat(folder, folder.ends_with('/') ? "" : "/", name);
}

std::string DirName(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return "";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string BaseName(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string Extension(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const size_t dot = name.rfind('.');
  return dot == std::string_view::npos || dot == 0 ? "" : std::string(name.substr(dot));
}

std::string WithoutExtension(std::string_view path) {
  return std::string(path.substr(0, path.size() - Extension(path).size()));
}

std::string NormalizePath(std::string_view path) {
  const bool absolute = path.starts_with('/');
  std::vector<std::string> kept;
  for (const std::string_view segment : Split(path, '/')) {
    if (segment.empty() || segment == ".") continue;
    if (segment == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (segment != ".." || !absolute) {
      kept.emplace_back(segment);
    }
  }
  return Cat(absolute ? "/" : "", Join(kept, "/"));
}

bool IsWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::string RelativePath(std::string_view path, std::string_view folder) {
  std::string up;
  std::string shared(folder);
  for (; !IsWithin(path, shared); shared = DirName(shared)) up += "../";
  return NormalizePath(Cat("./", up, path.substr(shared.size())));
}

}  // namespace content
