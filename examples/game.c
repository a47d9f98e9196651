// A game's use of the C API: loads a scene or a model from a pak and its patches, or from a daemon
// and then again whenever it changes.
//
//   game ASSET PAK [PATCH...]
//   game ASSET --daemon HOST:PORT

#include <content/client/content_views.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  content_loader* loader;
  content_key key;
  content_asset* level;
} game_state;

static void check(int code) {
  if (code == CONTENT_OK) return;
  fprintf(stderr, "%s\n", content_error());
  exit(1);
}

static void on_loaded(void* user, int status, content_asset* asset) {
  game_state* game = user;
  check(status);
  content_scene scene = {sizeof scene};
  check(content_get_scene(asset, &scene));
  printf("%s %s: %u nodes\n", game->level == NULL ? "loaded" : "reloaded",
         content_asset_path(asset), (unsigned)scene.node_count);
  fflush(stdout);
  content_asset_release(game->level);  // The old version was valid until now.
  game->level = asset;
}

static void on_reload(void* user, uint64_t generation, const content_key* outdated, size_t count) {
  game_state* game = user;
  (void)generation;
  for (size_t i = 0; i < count; ++i) {
    if (game->level != NULL && memcmp(&outdated[i], &game->key, sizeof game->key) == 0)
      content_loader_load(game->loader, game->key, on_loaded, game);
  }
}

int main(int argc, char** argv) {
  if (argc < 3) {
    fputs("usage: game ASSET PAK [PATCH...], or game ASSET --daemon HOST:PORT\n", stderr);
    return 2;
  }
  const int is_live = strcmp(argv[2], "--daemon") == 0;
  game_state game = {content_loader_create()};
  if (is_live) {
    check(content_loader_add_daemon(game.loader, argv[3], NULL, NULL));
  } else {
    uint16_t pak;
    check(content_loader_add_pak(game.loader, argv[2], &pak));
    for (int i = 3; i < argc; ++i) check(content_loader_add_layer(game.loader, pak, argv[i]));
  }

  check(content_loader_resolve(game.loader, argv[1], &game.key));
  content_loader_set_reload_callback(game.loader, on_reload, &game);
  content_loader_load(game.loader, game.key, on_loaded, &game);
  // A game polls once a frame, and does not wait.
  while (is_live || game.level == NULL) content_loader_poll(game.loader, 16);

  content_asset_release(game.level);
  content_loader_destroy(game.loader);
  return 0;
}
