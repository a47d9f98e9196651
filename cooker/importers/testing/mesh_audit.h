// For tests: measures meshes against what their descriptors state, sharing no code with the cooker.

#ifndef CONTENT_COOKER_IMPORTERS_TESTING_MESH_AUDIT_H_
#define CONTENT_COOKER_IMPORTERS_TESTING_MESH_AUDIT_H_

#include <cstddef>
#include <string>
#include <vector>

#include "cooker/importers/testing/imported.h"

namespace content {

struct MeshAudit {
  // `detailed` is the source of `plain`, imported with levels, meshlets or quantisation.
  void Add(const Imported& plain, const Imported& detailed);

  std::vector<std::string> faults;

  size_t quantised_attributes = 0;
  size_t plain_vertex_bytes = 0;
  size_t vertex_bytes = 0;
  // For each level with an error that is not negligible: the distance measured over that stated.
  std::vector<double> level_ratios;
  size_t levels = 0;
  size_t meshlets = 0;
  size_t views = 0;  // Of a meshlet, from an eye.
  size_t culled_views = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TESTING_MESH_AUDIT_H_
