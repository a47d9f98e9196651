// Usage: engine pak|root|daemon PLACE
// Calls every function of the C API, and prints what it gets.

#include <content/client/content.h>
#include <stdio.h>
#include <string.h>

static void keep(void* user, int status, content_asset* asset) {
  if (status == CONTENT_OK) *(content_asset**)user = asset;
}

static void reloaded(void* user, uint64_t generation, const content_key* outdated, size_t count) {
  (void)user, (void)generation, (void)outdated, (void)count;
}

static void show(const content_asset* asset) {
  printf("%s type %u descriptor %zu", content_asset_path(asset), content_asset_type(asset),
         content_asset_descriptor(asset).size);
  for (size_t i = 0; i < content_asset_resource_count(asset); ++i) {
    uint64_t key = 0;
    const content_bytes bytes = content_asset_resource(asset, i, &key);
    unsigned sum = 0;
    for (size_t at = 0; at < bytes.size; ++at) sum = sum * 31 + ((const uint8_t*)bytes.data)[at];
    printf(" payload %zu:%08x", bytes.size, sum);
  }
  puts("");
}

static int mount(content_loader* loader, const char* how, const char* place, uint16_t* id) {
  if (strcmp(how, "pak") == 0) return content_loader_add_pak(loader, place, id);
  if (strcmp(how, "root") == 0) return content_loader_add_root(loader, place, id);
  return content_loader_add_daemon(loader, place, NULL, id);
}

int main(int argc, char** argv) {
  content_loader* loader = content_loader_create();
  content_key model_key;
  content_key mesh_key;
  content_key sound_key;
  content_asset* model = NULL;
  content_asset* sound = NULL;
  uint16_t id = 0;
  if (argc != 3 || mount(loader, argv[1], argv[2], &id) != CONTENT_OK ||
      content_loader_resolve(loader, "/Content/None", &model_key) != CONTENT_NOT_FOUND ||
      content_loader_resolve(loader, "/Content/props/Crate.model", &model_key) != CONTENT_OK ||
      content_loader_resolve(loader, "/Content/props/Crate.parts/Lid.mesh", &mesh_key) != 0 ||
      content_loader_resolve(loader, "/Content/audio/Creak.wav", &sound_key) != CONTENT_OK ||
      content_loader_load_now(loader, sound_key, &sound) != CONTENT_OK) {
    puts(content_error());
    return 1;
  }
  content_loader_set_reload_callback(loader, reloaded, NULL);
  content_loader_cancel(loader, content_loader_load(loader, sound_key, keep, &model));
  content_loader_load(loader, model_key, keep, &model);
  while (model == NULL) content_loader_poll(loader, 100);
  content_asset* mesh = content_asset_dependency(model, mesh_key);
  content_loader_destroy(loader);
  content_asset* const assets[] = {model, mesh, sound};
  for (size_t i = 0; i < 3; ++i) {
    show(assets[i]);
    content_asset_release(assets[i]);
  }
  return 0;
}
