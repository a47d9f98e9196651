// The loader, for engines in other languages. This is C99; asset_loader.h gives the rules.
//
// A call that can fail returns CONTENT_OK or another code, and content_error() then says why.
// NOLINTBEGIN(readability-identifier-naming)

#ifndef CONTENT_CLIENT_CONTENT_H_
#define CONTENT_CLIENT_CONTENT_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { CONTENT_OK = 0, CONTENT_NOT_FOUND = 1, CONTENT_FAILED = 2 };

typedef struct content_loader content_loader;
typedef struct content_asset content_asset;
typedef struct {
  uint8_t bytes[16];
} content_key;
typedef struct {
  const void* data;
  size_t size;
} content_bytes;

// Of the last failure on this thread, until the next one.
const char* content_error(void);

content_loader* content_loader_create(void);
void content_loader_destroy(content_loader* loader);

// `id` may be null.
int content_loader_add_pak(content_loader* loader, const char* path, uint16_t* id);
int content_loader_add_root(content_loader* loader, const char* path, uint16_t* id);
// Takes a project's folder, or an address such as "127.0.0.1:7460". `profile` may be null. This one
// call is not in the runtime library.
int content_loader_add_daemon(content_loader* loader, const char* place, const char* profile,
                              uint16_t* id);

// A patch, a DLC or a mod, on top of the pak or root that has this id. These three are reloads.
int content_loader_add_layer(content_loader* loader, uint16_t id, const char* path);
int content_loader_remove_layer(content_loader* loader, uint16_t id, const char* path);
int content_loader_remove_source(content_loader* loader, uint16_t id);

int content_loader_resolve(content_loader* loader, const char* path, content_key* key);

// `asset` is null after a failure. Otherwise it is yours, to release.
typedef void (*content_load_callback)(void* user, int status, content_asset* asset);
uint64_t content_loader_load(content_loader* loader, content_key key,
                             content_load_callback callback, void* user);
void content_loader_cancel(content_loader* loader, uint64_t request);
int content_loader_load_now(content_loader* loader, content_key key, content_asset** asset);

// `outdated` are the assets that changed or went, and those in memory that need them.
typedef void (*content_reload_callback)(void* user, uint64_t generation,
                                        const content_key* outdated, size_t count);
void content_loader_set_reload_callback(content_loader* loader, content_reload_callback callback,
                                        void* user);

// Runs callbacks. It first waits up to `wait_ms` for something to do.
void content_loader_poll(content_loader* loader, uint32_t wait_ms);

// What these give is valid until the asset is released. The layouts are in docs/formats.md.
const char* content_asset_path(const content_asset* asset);
uint8_t content_asset_type(const content_asset* asset);
content_bytes content_asset_descriptor(const content_asset* asset);
size_t content_asset_resource_count(const content_asset* asset);
// Empty past the last. `resource_key` may be null.
content_bytes content_asset_resource(const content_asset* asset, size_t index,
                                     uint64_t* resource_key);
// A handle of your own, to release; null if the asset was not loaded with that one.
content_asset* content_asset_dependency(const content_asset* asset, content_key key);
void content_asset_release(content_asset* asset);

#ifdef __cplusplus
}
#endif
// NOLINTEND(readability-identifier-naming)

#endif  // CONTENT_CLIENT_CONTENT_H_
