// Loads a model from a pak through the C API, and prints how many of its meshes' bytes it got.

#include <content/client/content.h>
#include <stdio.h>

static void keep(void* user, int status, content_asset* asset) {
  if (status == CONTENT_OK) *(content_asset**)user = asset;
}

int main(int argc, char** argv) {
  content_loader* loader = content_loader_create();
  content_key model_key;
  content_key mesh_key;
  content_asset* model = NULL;
  if (argc != 2 || content_loader_add_pak(loader, argv[1], NULL) != CONTENT_OK ||
      content_loader_resolve(loader, "/Content/None", &model_key) != CONTENT_NOT_FOUND ||
      content_loader_resolve(loader, "/Content/props/Crate.model", &model_key) != CONTENT_OK ||
      content_loader_resolve(loader, "/Content/props/Crate.parts/Lid.mesh", &mesh_key) != 0) {
    puts(content_error());
    return 1;
  }
  content_loader_load(loader, model_key, keep, &model);
  while (model == NULL) content_loader_poll(loader, 100);
  content_asset* mesh = content_asset_dependency(model, mesh_key);
  content_asset_release(model);
  if (content_loader_add_layer(loader, 0, argv[1]) != CONTENT_OK ||
      content_loader_remove_layer(loader, 0, argv[1]) != CONTENT_OK ||
      content_loader_remove_source(loader, 0) != CONTENT_OK ||
      content_loader_add_layer(loader, 0, argv[1]) != CONTENT_NOT_FOUND) {
    return 1;
  }
  content_loader_destroy(loader);
  printf("%s has %zu bytes of vertices\n", content_asset_path(mesh),
         content_asset_resource(mesh, 0, NULL).size);
  content_asset_release(mesh);
  return 0;
}
