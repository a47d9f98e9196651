// The loader, for engines in other languages or of other compilers. This is C99; docs/clients.md
// gives the rules, and content_views.h what is in each type of asset.
//
// Call a loader only on the thread that made it. Its callbacks run there too, within a poll.
//
// A call that can fail returns CONTENT_OK or another code, and content_error() then says why. A
// null handle or a null pointer that is needed is such a failure; a call with no code then gives
// zero.
//
// Each struct but the first two begins with its size, which you set before any call:
//
//   content_load_options options = {sizeof options};
//
// So a later version can add to its end. In options, zero is the default, and so is a null pointer.

#ifndef CONTENT_CLIENT_CONTENT_H_
#define CONTENT_CLIENT_CONTENT_H_

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming)
#ifdef __cplusplus
extern "C" {
#endif

enum { CONTENT_OK = 0, CONTENT_NOT_FOUND = 1, CONTENT_FAILED = 2 };

typedef struct content_loader content_loader;
typedef struct content_asset content_asset;
// All zero means none.
typedef struct {
  uint8_t bytes[16];
} content_key;
typedef struct {
  const void* data;
  size_t size;
} content_bytes;

// Of the library that is running, such as "0.2.0". The number rises with each release that adds to
// this API, and is CONTENT_API_VERSION or more where all of this header is there.
enum { CONTENT_API_VERSION = 2 };
const char* content_version(void);
uint32_t content_api_version(void);

// Of the last failure on this thread, until the next one. It is cut at 8 KiB.
const char* content_error(void);

// These three ask no source. A key's text has 36 characters and a NUL, and is what a "$ref" holds.
int content_key_of_path(const char* path, content_key* key);
int content_key_parse(const char* text, content_key* key);
int content_key_print(content_key key, char text[37]);

typedef struct {
  uint32_t size;
  uint32_t workers;
  uint32_t skip_pak_crc;
  uint32_t patience_ms;
  uint64_t cache_bytes;
  // Is called from any thread, and has job(data) called once, on any thread, even after the loader
  // has gone. With it there are no workers.
  void (*run_job)(void* user, void (*job)(void* data), void* data);
  void* user;
} content_loader_options;

content_loader* content_loader_create(void);
content_loader* content_loader_create_with(const content_loader_options* options);
void content_loader_destroy(content_loader* loader);

// `id` may be null.
int content_loader_add_pak(content_loader* loader, const char* path, uint16_t* id);
int content_loader_add_root(content_loader* loader, const char* path, uint16_t* id);

// A pak of `length` bytes: through `read` if there is one, or else at `memory`, or else at `offset`
// in the file that `name` is the path of, where a length of 0 is the rest. Each needs a name of its
// own, by which a layer is removed; that of the last kind is "PATH@OFFSET".
typedef struct {
  uint32_t size;
  const char* name;
  uint64_t offset;
  uint64_t length;
  const void* memory;
  // Fills all of `out` and gives 0, or fails. It is called from several threads at once.
  int (*read)(void* user, uint64_t offset, void* out, size_t count);
  // Is called once, on any thread, when neither the loader nor any asset needs the bytes; also
  // after a failure.
  void (*release)(void* user);
  void* user;
} content_pak_data;

int content_loader_add_pak_data(content_loader* loader, const content_pak_data* pak, uint16_t* id);

typedef struct {
  uint32_t size;
  uint32_t timeout_ms;
  const char* profile;
  const char* token;
  const char* certificate;  // A PEM file's path.
  const char* cache_folder;
  uint64_t cache_bytes;
  uint32_t no_cache;
  uint32_t no_mapping;  // Fetch payloads, even on the daemon's machine.
  uint32_t no_wait;     // Take what is cooked now, without waiting for what has been saved.
} content_daemon_options;

// Take an address such as "127.0.0.1:7460", or on Linux a project's folder. They fail if no daemon
// is there. `profile` may be null. These two are not in the runtime library.
int content_loader_add_daemon(content_loader* loader, const char* place, const char* profile,
                              uint16_t* id);
int content_loader_add_daemon_with(content_loader* loader, const char* place,
                                   const content_daemon_options* options, uint16_t* id);

// A patch, a DLC or a mod, on top of the pak or root that has this id. These four are reloads.
int content_loader_add_layer(content_loader* loader, uint16_t id, const char* path);
int content_loader_add_layer_data(content_loader* loader, uint16_t id, const content_pak_data* pak);
int content_loader_remove_layer(content_loader* loader, uint16_t id, const char* path);
int content_loader_remove_source(content_loader* loader, uint16_t id);

typedef struct {
  uint32_t size;
  uint32_t type;  // 0 for a folder, which has only a path.
  content_key key;
  const char* path;
  uint64_t descriptor_size;
  // Only a daemon knows these; otherwise they are 0 and "".
  uint64_t guid;
  const char* source;
  uint32_t is_stale;  // Its source had an error when it was found or read: it is the last good one.
  uint32_t source_id;  // Only of an asset that is loaded.
} content_asset_info;

// These three wait for a daemon's answer. What a callback gets lasts until it returns.
int content_loader_resolve(content_loader* loader, const char* path, content_key* key);
typedef void (*content_info_callback)(void* user, const content_asset_info* info);
int content_loader_find(content_loader* loader, content_key key, content_info_callback callback,
                        void* user);
// Folders first, and then assets, each in the order of paths. With `recursive` there are no
// folders. The prefix is plain text, so end it with a slash for a folder.
int content_loader_list(content_loader* loader, const char* prefix, int recursive,
                        content_info_callback callback, void* user);

typedef struct {
  uint32_t size;
  int32_t priority;
  uint32_t largest_mip_side;
  uint32_t finest_lod;
  uint32_t page_in;
} content_load_options;

// `asset` is null after a failure. Otherwise it is yours, to release. A request is never 0.
typedef void (*content_load_callback)(void* user, int status, content_asset* asset);
uint64_t content_loader_load(content_loader* loader, content_key key,
                             content_load_callback callback, void* user);
uint64_t content_loader_load_with(content_loader* loader, content_key key,
                                  const content_load_options* options,
                                  content_load_callback callback, void* user);
int content_loader_set_priority(content_loader* loader, uint64_t request, int32_t priority);
void content_loader_cancel(content_loader* loader, uint64_t request);
int content_loader_load_now(content_loader* loader, content_key key, content_asset** asset);
int content_loader_load_now_with(content_loader* loader, content_key key,
                                 const content_load_options* options, content_asset** asset);

// `outdated` are the assets that changed or went, and those in memory that need them. Each source
// counts its own generations. Adding a source is no reload.
typedef void (*content_reload_callback)(void* user, uint64_t generation,
                                        const content_key* outdated, size_t count);
void content_loader_set_reload_callback(content_loader* loader, content_reload_callback callback,
                                        void* user);

// Run callbacks, for about 2 ms or `budget_us` at most. They first wait up to `wait_ms` for
// something to do.
void content_loader_poll(content_loader* loader, uint32_t wait_ms);
int content_loader_poll_for(content_loader* loader, uint32_t wait_ms, uint32_t budget_us);

typedef struct {
  uint32_t size;
  uint32_t source_id;
  uint32_t type;
  uint32_t asset_count;
  uint64_t bytes;
  uint64_t cached_bytes;
} content_memory_use;

int content_loader_measure_memory(content_loader* loader,
                                  void (*callback)(void* user, const content_memory_use* use),
                                  void* user);

// What these give is valid until the handle is released. They may be called on any thread. An index
// past the last is CONTENT_NOT_FOUND.
const char* content_asset_path(const content_asset* asset);
uint8_t content_asset_type(const content_asset* asset);
int content_asset_get_info(const content_asset* asset, content_asset_info* info);
content_bytes content_asset_descriptor(const content_asset* asset);

typedef struct {
  uint32_t size;
  uint32_t is_texture;
  uint64_t hash;  // Of the whole payload. It is the same in every source and generation.
  uint64_t resource_key;
  content_bytes bytes;  // Fewer than `whole_size` where mips or levels were left out.
  uint32_t whole_size;
  uint32_t row;
  uint32_t usage;  // Of a buffer: vertex 1, index 2, storage 8.
  uint32_t stride;
  uint32_t width;  // These four are a texture's.
  uint32_t height;
  uint32_t mip_count;
  uint32_t format;
} content_resource;

size_t content_asset_resource_count(const content_asset* asset);
// Empty past the last. `resource_key` may be null.
content_bytes content_asset_resource(const content_asset* asset, size_t index,
                                     uint64_t* resource_key);
int content_asset_get_resource(const content_asset* asset, size_t index,
                               content_resource* resource);

typedef struct {
  uint32_t size;
  uint32_t type;
  content_key key;
  uint32_t is_loaded;  // Otherwise it is only shipped with the asset.
} content_reference;

// Each asset that it names, once.
size_t content_asset_reference_count(const content_asset* asset);
int content_asset_get_reference(const content_asset* asset, size_t index,
                                content_reference* reference);

// These two give a handle of your own, to release; null if the asset was not loaded with that one.
content_asset* content_asset_dependency(const content_asset* asset, content_key key);
content_asset* content_asset_retain(const content_asset* asset);
void content_asset_release(content_asset* asset);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming)

#endif  // CONTENT_CLIENT_CONTENT_H_
