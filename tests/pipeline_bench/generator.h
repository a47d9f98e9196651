// Projects of any size, made from a seed.

#ifndef CONTENT_TESTS_PIPELINE_BENCH_GENERATOR_H_
#define CONTENT_TESTS_PIPELINE_BENCH_GENERATOR_H_

#include <string>
#include <vector>

namespace content {

struct ProjectShape {
  int sources = 1000;
  bool one_folder = false;
  int seed = 1;
};

struct GeneratedProject {
  std::string root;
  std::vector<std::string> models;  // Relative to assets/, as are the others.
  std::vector<std::string> others;
};

// Of each twenty sources, eleven are models, four the images that they share, two materials, two
// prototypes and one a scene.
GeneratedProject Generate(const std::string& root, const ProjectShape& shape);

// A GLB of a landscape with 2 x side x side triangles. `image` is a URI, or empty.
std::string MakeTerrain(int seed, int side, const std::string& image);

// The virtual path that a source cooks to.
std::string CookedPath(const std::string& source, const std::string& extension);

}  // namespace content

#endif  // CONTENT_TESTS_PIPELINE_BENCH_GENERATOR_H_
