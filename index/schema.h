// The catalog's tables. A released version is never edited: a change is a new step in
// migrations.cc, and the same change to kCatalogSchema.

#ifndef CONTENT_INDEX_SCHEMA_H_
#define CONTENT_INDEX_SCHEMA_H_

namespace content {

inline constexpr int kCatalogVersion = 2;

// Each table's columns are in the order of its record's Fields().
inline constexpr char kCatalogSchema[] = R"sql(
CREATE TABLE properties (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE files (
  path TEXT PRIMARY KEY, folder TEXT, kind INT, size INT, mtime INT, ctime INT, inode INT,
  trusted INT, polled INT, hash BLOB, error TEXT, ignored INT) WITHOUT ROWID;
CREATE INDEX files_ignored ON files (path) WHERE ignored = 1;
CREATE INDEX files_by_folder ON files (folder);
CREATE INDEX files_polled ON files (path) WHERE polled;
CREATE INDEX files_failing ON files (path) WHERE error != '';

CREATE TABLE listings (folder TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID;

CREATE TABLE sources (
  path TEXT PRIMARY KEY, state INT, changed TEXT, importer TEXT, settings BLOB, hash BLOB,
  meta_hash BLOB, meta_suffix TEXT, meta_from TEXT, meta_unwritten INT, meta_error TEXT, own_guid INT,
  guid INT, suffix TEXT, parts BLOB, nodes BLOB, seen_parts BLOB, seen_nodes BLOB,
  family TEXT, name TEXT, file_name TEXT, absent_since INT, has_diagnostics INT,
  meta_diagnostics BLOB, guid_diagnostics BLOB, name_diagnostics BLOB,
  gone_parts BLOB, gone_nodes BLOB, earlier_names BLOB, meta_wait INT, meta_settings TEXT,
  has_new_guids INT, arrived_at INT, just_left INT, is_set_aside INT, set_aside BLOB);
CREATE INDEX sources_adopting ON sources (path) WHERE meta_from != '';
CREATE INDEX sources_arrived ON sources (hash) WHERE arrived_at > 0;
CREATE INDEX sources_just_left ON sources (path) WHERE just_left;
CREATE INDEX sources_set_aside ON sources (path) WHERE is_set_aside;
CREATE INDEX sources_changed ON sources (path) WHERE changed != '';
CREATE INDEX sources_unwritten ON sources (meta_error) WHERE meta_unwritten;
CREATE INDEX sources_with_diagnostics ON sources (path) WHERE has_diagnostics;
CREATE INDEX sources_absent ON sources (hash) WHERE state != 0;
CREATE INDEX sources_by_family ON sources (family);
CREATE INDEX sources_by_file_name ON sources (file_name, state);

CREATE TABLE guids (guid INT, source TEXT, owned INT, PRIMARY KEY (guid, source)) WITHOUT ROWID;
CREATE INDEX guids_by_source ON guids (source);

CREATE TABLE profiles (id INTEGER PRIMARY KEY, name TEXT UNIQUE, root BLOB);

CREATE TABLE links (
  profile INT, source TEXT, pending TEXT, reason TEXT, generation INT, failed INT, retry INT,
  microseconds INT,
  has_diagnostics INT, diagnostics BLOB, results BLOB, exports BLOB,
  id INTEGER PRIMARY KEY, UNIQUE (profile, source));
CREATE INDEX links_pending ON links (profile) WHERE pending != '';
CREATE INDEX links_with_diagnostics ON links (profile) WHERE has_diagnostics;

CREATE TABLE inputs (
  profile INT, source TEXT, path TEXT, hash BLOB, PRIMARY KEY (profile, source, path)) WITHOUT ROWID;
CREATE INDEX inputs_by_path ON inputs (path);

-- It has the most rows by far, so a topic is kept as its hash. A collision costs one needless link.
CREATE TABLE topics (link INT, topic INT, PRIMARY KEY (link, topic)) WITHOUT ROWID;
CREATE INDEX topics_by_hash ON topics (topic);

CREATE TABLE image_uses (
  profile INT, source TEXT, image TEXT, usage INT, threshold INT,
  PRIMARY KEY (profile, source, image, usage, threshold)) WITHOUT ROWID;
CREATE INDEX image_uses_by_image ON image_uses (profile, image, usage, threshold);

CREATE TABLE assets (
  id INTEGER PRIMARY KEY, key BLOB, path TEXT, type INT, size INT, guid INT, source TEXT,
  is_main INT, stale INT, orphan INT, content BLOB, digest BLOB, slot INT, strings INT,
  born INT, died INT, touched INT, profile INT, exports BLOB);
CREATE INDEX assets_by_key ON assets (key, profile, died);
CREATE INDEX assets_by_path ON assets (profile, path);
CREATE INDEX assets_by_guid ON assets (guid, profile, died);
CREATE INDEX assets_by_source ON assets (source, profile, died);
CREATE INDEX assets_by_death ON assets (profile, died, slot);
CREATE INDEX assets_by_touch ON assets (profile, touched);
CREATE INDEX assets_orphaned ON assets (profile) WHERE orphan;

CREATE TABLE descriptors (asset INTEGER PRIMARY KEY, bytes BLOB);
CREATE TABLE edges (asset INT, target BLOB, PRIMARY KEY (asset, target)) WITHOUT ROWID;
CREATE INDEX edges_by_target ON edges (target);

CREATE TABLE resources (
  profile INT, number INT, identity BLOB, users INT, kind INT, start INT, size INT, hash INT,
  usage INT, stride INT, width INT, height INT, layers INT, mips INT, format INT,
  born INT, died INT);
CREATE INDEX resources_by_number ON resources (profile, kind, number, died);
CREATE INDEX resources_by_identity ON resources (identity, profile, died);
CREATE INDEX resources_by_birth ON resources (profile, born);
CREATE INDEX resources_by_death ON resources (profile, died) WHERE died < 9223372036854775807;

CREATE TABLE free_resources (
  profile INT, kind INT, number INT, PRIMARY KEY (profile, kind, number)) WITHOUT ROWID;
)sql";

}  // namespace content

#endif  // CONTENT_INDEX_SCHEMA_H_
