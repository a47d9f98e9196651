// A game that does what each line of its input says, with tabs between the words, and answers each
// with one line. The same file is built for Windows and for Linux.

#include <content/client/content_views.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static content_loader* loader;
static uint16_t source;
static int reloads;

static void count_reload(void* user, uint64_t generation, const content_key* keys, size_t count) {
  ++reloads;
}

static void keep(void* user, int status, content_asset* asset) { content_asset_release(asset); }

static void restart(void) {
  content_loader_options options = {sizeof options};
  if (loader != NULL) content_loader_destroy(loader);
  loader = content_loader_create_with(&options);
  content_loader_set_reload_callback(loader, count_reload, NULL);
  reloads = 0;
}

static uint64_t hash(content_bytes bytes) {
  uint64_t value = 14695981039346656037U;
  for (size_t i = 0; i < bytes.size; ++i)
    value = (value ^ ((const uint8_t*)bytes.data)[i]) * 1099511628211U;
  return value;
}

// Prints PATH=DESCRIPTOR,PAYLOAD... as hashes, for it and for all that it was loaded with.
static void print_asset(const content_asset* asset) {
  printf("\t%s=%" PRIx64, content_asset_path(asset), hash(content_asset_descriptor(asset)));
  for (size_t i = 0; i < content_asset_resource_count(asset); ++i)
    printf(",%" PRIx64, hash(content_asset_resource(asset, i, NULL)));
  content_reference named = {sizeof named};
  for (size_t i = 0; content_asset_get_reference(asset, i, &named) == CONTENT_OK; ++i) {
    content_asset* needed = content_asset_dependency(asset, named.key);
    if (needed == NULL) continue;
    print_asset(needed);
    content_asset_release(needed);
  }
}

static int add_daemon(char** words) {
  content_daemon_options options = {sizeof options};
  options.token = words[2];
  options.certificate = words[3];
  sscanf(words[4], "%" SCNu32, &options.timeout_ms);
  sscanf(words[5], "%" SCNu64, &options.cache_bytes);
  return content_loader_add_daemon_with(loader, words[1], &options, &source);
}

static int obey(char** words, content_asset** asset) {
  const char* verb = words[0];
  content_key key;
  if (strcmp(verb, "pak") == 0) return content_loader_add_pak(loader, words[1], &source);
  if (strcmp(verb, "root") == 0) return content_loader_add_root(loader, words[1], &source);
  if (strcmp(verb, "daemon") == 0) return add_daemon(words);
  if (strcmp(verb, "layer") == 0) return content_loader_add_layer(loader, source, words[1]);
  if (strcmp(verb, "unlayer") == 0) return content_loader_remove_layer(loader, source, words[1]);
  if (strcmp(verb, "resolve") == 0) return content_loader_resolve(loader, words[1], &key);
  if (strcmp(verb, "restart") == 0) {
    restart();
    return CONTENT_OK;
  }
  if (strcmp(verb, "await") == 0) {
    while (reloads == 0) content_loader_poll(loader, 1000);
    reloads = 0;
    return CONTENT_OK;
  }
  if (content_key_of_path(words[1], &key) != CONTENT_OK) return CONTENT_FAILED;
  if (strcmp(verb, "load") == 0) return content_loader_load_now(loader, key, asset);
  content_loader_load(loader, key, keep, NULL);
  content_loader_poll(loader, 0);
  return CONTENT_OK;
}

int main(void) {
  static char line[1 << 16];
  restart();
  while (fgets(line, sizeof line, stdin) != NULL) {
    char* words[6];
    char* next = line;
    line[strcspn(line, "\n")] = 0;
    for (int i = 0; i < 6; ++i) {
      words[i] = next;
      next += strcspn(next, "\t");
      if (*next != 0) *next++ = 0;
    }
    content_asset* asset = NULL;
    const int code = obey(words, &asset);
    printf("%d\t", code);
    code == CONTENT_OK ? printf("%d", source) : printf("%s", content_error());
    if (asset != NULL) print_asset(asset);
    content_asset_release(asset);
    putchar('\n');
    fflush(stdout);
  }
  content_loader_destroy(loader);
  return 0;
}
