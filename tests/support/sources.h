// Small source files, made from a seed.

#ifndef CONTENT_TESTS_SUPPORT_SOURCES_H_
#define CONTENT_TESTS_SUPPORT_SOURCES_H_

#include <string>
#include <vector>

namespace content {

std::string MakePng(int seed, unsigned side = 8);

struct TestPart {
  std::string name;
  int shape = 0;
};

struct TestModel {
  std::vector<TestPart> parts = {{"Body", 0}};  // A node with a mesh each.
  std::string color_image;                      // URIs.
  std::string normal_image;
  std::string embedded_image;  // A file's bytes.
  std::string bin;             // The URI of the buffer, if it is not to be embedded.
  std::string generator;       // See main.cc for what this can ask of the importer.
  int triangles = 1;
};

std::string MakeGltf(const TestModel& model);
std::string MakeBin(const TestModel& model);

// A model with one part.
std::string MakeGltf(int shape);

}  // namespace content

#endif  // CONTENT_TESTS_SUPPORT_SOURCES_H_
