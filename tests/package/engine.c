// Uses the C API as a console's engine would: with its own reads and its own jobs, on one thread.

#include <content/client/content_views.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(truth)                                     \
  do {                                                    \
    if (!(truth)) {                                       \
      printf("line %d: %s\n", __LINE__, content_error()); \
      exit(1);                                            \
    }                                                     \
  } while (0)

static struct {
  void (*job)(void*);
  void* data;
} jobs[1000];
static int job_count;
static int releases;

static void add_job(void* user, void (*job)(void*), void* data) {
  jobs[job_count].job = job;
  jobs[job_count++].data = data;
}

static void run_jobs(void) {
  for (int i = 0; i < job_count; ++i) jobs[i].job(jobs[i].data);
  job_count = 0;
}

static int read_file(void* file, uint64_t offset, void* out, size_t count) {
  return fseek(file, (long)offset, SEEK_SET) != 0 || fread(out, 1, count, file) != count;
}

static void release(void* user) { ++releases; }
static void keep(void* user, int status, content_asset* asset) { *(content_asset**)user = asset; }
static void count_folder(void* count, const content_asset_info* info) {
  *(int*)count += info->type == 0;
}
static void add_cached(void* bytes, const content_memory_use* use) {
  *(uint64_t*)bytes += use->cached_bytes;
}

static void check_small_mips(const content_asset* material) {
  content_reference named = {sizeof named};
  EXPECT(content_asset_reference_count(material) == 1);
  EXPECT(content_asset_get_reference(material, 0, &named) == CONTENT_OK && named.is_loaded);
  EXPECT(content_asset_get_reference(material, 1, &named) == CONTENT_NOT_FOUND);
  content_asset* asset = content_asset_dependency(material, named.key);
  content_texture texture = {sizeof texture};
  content_mip mip = {sizeof mip};
  EXPECT(content_get_texture(material, &texture) == CONTENT_FAILED);
  EXPECT(content_get_texture(asset, &texture) == CONTENT_OK && texture.first_mip > 0);
  EXPECT(content_get_mip(asset, 0, &mip) == CONTENT_OK && mip.bytes.size == 0);
  EXPECT(content_get_mip(asset, texture.first_mip, &mip) == CONTENT_OK);
  EXPECT(mip.width == 8 && mip.row_bytes == 32 && mip.bytes.size == 64);

  // As a program that knew a shorter struct, and one that forgot its size.
  content_texture shorter = {offsetof(content_texture, height), 0, 77};
  EXPECT(content_get_texture(asset, &shorter) == CONTENT_OK);
  EXPECT(shorter.width == texture.width && shorter.height == 77);
  shorter.size = 0;
  EXPECT(content_get_texture(asset, &shorter) == CONTENT_FAILED);
  content_asset_release(asset);
}

int main(int argc, char** argv) {
  FILE* file = fopen(argv[1], "rb");
  fseek(file, 0, SEEK_END);
  const content_pak_data pak = {.size = sizeof pak,
                                .name = "game",
                                .length = ftell(file),
                                .read = read_file,
                                .release = release,
                                .user = file};
  const content_loader_options options = {
      .size = sizeof options, .cache_bytes = 1 << 20, .run_job = add_job};
  content_loader* loader = content_loader_create_with(&options);
  EXPECT(content_loader_add_pak_data(loader, &pak, NULL) == CONTENT_OK);
  int folders = 0;
  EXPECT(content_loader_list(loader, "/Content", 0, count_folder, &folders) == CONTENT_OK &&
         folders == 10);

  content_key key;
  content_asset* material = NULL;
  const content_load_options small = {.size = sizeof small, .largest_mip_side = 8};
  EXPECT(content_key_of_path("/Content/materials/Planks.mat", &key) == CONTENT_OK);
  EXPECT(content_loader_load_with(loader, key, &small, keep, &material) != 0);
  for (int frame = 0; material == NULL; ++frame) {
    EXPECT(frame < 100);
    run_jobs();
    content_loader_poll(loader, 0);
  }
  check_small_mips(material);
  content_asset_release(material);
  uint64_t cached = 0;
  EXPECT(content_loader_measure_memory(loader, add_cached, &cached) == CONTENT_OK && cached > 0);

  EXPECT(content_loader_load_now(loader, key, &material) == CONTENT_OK);
  EXPECT(releases == 0 && job_count > 0);
  content_loader_destroy(loader);
  EXPECT(releases == 1);
  run_jobs();
  content_asset_release(material);
  puts("all is well");
  return 0;
}
