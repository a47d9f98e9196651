#ifndef CONTENT_COOKER_IDENTITY_META_WRITER_H_
#define CONTENT_COOKER_IDENTITY_META_WRITER_H_

#include <string>
#include <vector>

#include "cooker/project/project.h"
#include "index/source_table.h"

namespace content {

// Makes each source's meta hold its identity, first moving in the meta that it adopted. Then
// `meta_unwritten` is cleared, or `meta_error` says why not. Returns the paths that it changed.
//
// A meta is whole and synced before it gets its name, and replaces only the very bytes that the
// source's record was read from.
std::vector<std::string> WriteMetas(const Project& project, std::vector<SourceRecord>& sources);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_META_WRITER_H_
