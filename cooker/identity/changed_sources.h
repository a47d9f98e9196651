// What a touched file means for the sources that depend on it.

#ifndef CONTENT_COOKER_IDENTITY_CHANGED_SOURCES_H_
#define CONTENT_COOKER_IDENTITY_CHANGED_SOURCES_H_

#include <set>
#include <string>

#include "cooker/project/project.h"
#include "index/file_table.h"
#include "index/source_table.h"

namespace content {

// If `path` is a source or a meta that is no longer as the source's record has it, marks the source
// as changed, with the reason.
void NoteSourceChange(const Project& project, Database& database, const std::string& path);

// Someone else has touched those files: perhaps closed a source, or checked its meta out.
void NoteAnotherChance(Database& database, const std::set<std::string>& touched);

// Records anew which files are not sources.
void NoteIgnoredFiles(const Project& project, Database& database);

// Marks the sources to which `after` gives another importer, name or settings than `before` did.
void NoteConfigChange(const Project& before, const Project& after, Database& database);

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_CHANGED_SOURCES_H_
