#ifndef CONTENT_COOKER_IDENTITY_META_WRITER_H_
#define CONTENT_COOKER_IDENTITY_META_WRITER_H_

#include <functional>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "cooker/project/project.h"
#include "index/source_table.h"

namespace content {

// Makes each source's meta hold its identity, first moving in the meta that it adopted. Then
// `meta_unwritten` is cleared, or `meta_error` says why not. Returns the paths that it changed.
//
// A meta is whole and synced before it gets its name, and replaces only the very bytes that the
// source's record was read from. None is written while its source is open for writing.
std::vector<std::string> WriteMetas(const Project& project, std::vector<SourceRecord>& sources);

// The same for one meta that exists, and any change to its text. The record stays as it is.
absl::Status RewriteMeta(const Project& project, const SourceRecord& source,
                         const std::function<std::string(std::string_view)>& change);

// As Perforce keeps a file that is not checked out.
bool IsReadOnly(const FileStat& stat);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_META_WRITER_H_
