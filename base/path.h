// Paths as text, with `/` between segments. Nothing here touches the disk.

#ifndef CONTENT_BASE_PATH_H_
#define CONTENT_BASE_PATH_H_

#include <string>
#include <string_view>

namespace content {

// `name` alone if it is absolute or `folder` is empty; `folder` alone if `name` is empty.
std::string JoinPath(std::string_view folder, std::string_view name);

// "" for a bare name, and "/" for a child of the root.
std::string DirName(std::string_view path);
std::string BaseName(std::string_view path);

// The last extension with its dot, or "". A leading dot starts no extension.
std::string Extension(std::string_view path);
std::string WithoutExtension(std::string_view path);

// Removes empty and `.` segments, and each `..` that follows a name.
std::string NormalizePath(std::string_view path);

// Whether `path` is `folder` or lies below it.
bool IsWithin(std::string_view path, std::string_view folder);

// The way from `folder` to `path`. Both are absolute and normalised.
std::string RelativePath(std::string_view path, std::string_view folder);

}  // namespace content

#endif  // CONTENT_BASE_PATH_H_
