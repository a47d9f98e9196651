// Imports the real files in the folder that CONTENT_CORPUS names, and compares models with the
// facts that an independent reader wrote in its facts.tsv.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/registry.h"
#include "cooker/importers/testing/imported.h"
#include "glm/glm.hpp"
#include "glm/gtc/quaternion.hpp"
#include "gmock/gmock.h"

namespace content {
namespace {

using Facts = std::map<std::string, std::string>;

std::optional<std::string> Read(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

absl::StatusOr<ImportResult> ImportFile(const std::string& path) {
  return ImporterFor(path)->import(
      {.source = Read(path).value_or(""),
       .read_input = [&](const std::string& name) { return Read(JoinPath(DirName(path), name)); }});
}

std::vector<Facts> ReadFacts(const std::string& folder) {
  const std::string text = Read(JoinPath(folder, "facts.tsv")).value_or("");
  const std::vector<std::string_view> lines = Split(text, '\n');
  const std::vector<std::string_view> columns = Split(lines[0], '\t');
  std::vector<Facts> rows;
  for (size_t line = 1; line < lines.size() && !lines[line].empty(); ++line) {
    const std::vector<std::string_view> cells = Split(lines[line], '\t');
    Facts& row = rows.emplace_back();
    for (size_t i = 0; i < cells.size(); ++i) row[std::string(columns.at(i))] = cells[i];
  }
  return rows;
}

std::string ExpectedOutcome(const Facts& facts) {
  const std::string& path = facts.at("path");
  if (path.starts_with("generator/Negative/Mesh_NoPosition/")) return "no-positions";
  if (path.ends_with("Compatibility_04.gltf")) return "unsupported-version";
  for (const char* extension : {"FAKE_", "_draco_", "_meshopt_", "_webp"}) {
    if (facts.at("extensionsRequired").find(extension) != std::string::npos)
      return "unsupported-extension";
  }
  return "ok";
}

struct Drawn {
  size_t triangles = 0;
  glm::dvec3 min{std::numeric_limits<double>::infinity()};
  glm::dvec3 max{-std::numeric_limits<double>::infinity()};
};

glm::dmat4 MatrixOf(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  glm::dmat4 matrix = glm::mat4_cast(glm::dquat(w, x, y, z));
  for (int axis = 0; axis < 3; ++axis) {
    matrix[axis] *= transform.scale[axis];
    matrix[3][axis] = transform.translation[axis];
  }
  return matrix;
}

Drawn Draw(const Imported& imported) {
  const Model model = imported.ModelNamed();
  Drawn drawn;
  std::vector<glm::dmat4> world;
  for (const ModelNode& node : model.nodes) {
    world.push_back((node.parent < 0 ? glm::dmat4(1) : world[node.parent]) *
                    MatrixOf(node.transform));
    if (node.mesh_reference < 0) continue;
    const Mesh mesh =
        imported.MeshNamed(imported.NameOf(model.mesh_references[node.mesh_reference].mesh));
    for (size_t i = 0; i < mesh.submeshes.size(); ++i) {
      if (mesh.submeshes[i].topology == Topology::kTriangles)
        drawn.triangles += mesh.submeshes[i].index_count / 3;
      const std::vector<float> corners = imported.Corners(mesh, i);
      for (size_t at = 0; at < corners.size(); at += 3) {
        const glm::dvec3 point(world.back() *
                               glm::dvec4(corners[at], corners[at + 1], corners[at + 2], 1));
        drawn.min = glm::min(drawn.min, point);
        drawn.max = glm::max(drawn.max, point);
      }
    }
  }
  return drawn;
}

void ExpectFacts(const Drawn& drawn, const Facts& facts) {
  EXPECT_EQ(Cat(drawn.triangles), facts.at("instanced_triangles"));
  if (facts.at("min_x").empty()) return;
  const double tolerance = 1e-5 * (glm::length(drawn.min) + glm::length(drawn.max));
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_NEAR(drawn.min[axis], std::stod(facts.at(std::string("min_") + "xyz"[axis])), tolerance);
    EXPECT_NEAR(drawn.max[axis], std::stod(facts.at(std::string("max_") + "xyz"[axis])), tolerance);
  }
}

bool LeftOutInstances(const ImportResult& result) {
  return std::any_of(result.diagnostics.begin(), result.diagnostics.end(),
                     [](const Diagnostic& note) {
                       return note.message.find("GPU instancing") != std::string::npos;
                     });
}

std::string AllBytes(const ImportResult& result) {
  std::string bytes = Serialize(result.products, result.images, result.nodes, result.diagnostics);
  for (const Payload& payload : result.payloads) bytes += Serialize(payload.row);
  return bytes;
}

class Corpus : public ::testing::Test {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("CONTENT_CORPUS");
    if (folder == nullptr || *folder == '\0') GTEST_SKIP() << "CONTENT_CORPUS is not set";
    corpus = folder;
  }

  std::string corpus;
};

TEST_F(Corpus, EveryModelHasItsTrianglesAndItsBox) {
  std::map<std::string, int> outcomes;
  for (const Facts& facts : ReadFacts(corpus)) {
    SCOPED_TRACE(facts.at("path"));
    const std::string path = JoinPath(corpus, facts.at("path"));
    const absl::StatusOr<ImportResult> result = ImportFile(path);
    const std::string outcome = Outcome(result);
    EXPECT_EQ(outcome, ExpectedOutcome(facts)) << result.status().message();
    ++outcomes[outcome];
    if (outcome != "ok") continue;
    EXPECT_TRUE(AllBytes(*result) == AllBytes(*ImportFile(path)));
    for (const std::string& image : result->embedded) {
      EXPECT_EQ(Outcome(ImporterNamed(kImageImporter)->import({.source = image})), "ok");
    }
    if (LeftOutInstances(*result)) {
      ++outcomes["ok, but not compared"];
    } else {
      ExpectFacts(Draw(Imported(result)), facts);
    }
  }
  EXPECT_GT(outcomes["ok"], 0);
  for (const auto& [outcome, count] : outcomes) std::cout << outcome << ": " << count << '\n';
}

TEST_F(Corpus, EveryImageDecodesWithoutAWarning) {
  int images = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus)) {
    const std::string path = entry.path();
    if (!entry.is_regular_file() || ImporterFor(path) != ImporterNamed(kImageImporter)) continue;
    const absl::StatusOr<ImportResult> result = ImportFile(path);
    EXPECT_EQ(Outcome(result), "ok") << path << ": " << result.status().message();
    EXPECT_TRUE(!result.ok() || result->diagnostics.empty()) << path;
    ++images;
  }
  EXPECT_GT(images, 0);
  std::cout << Counted(images, "image") << '\n';
}

}  // namespace

}  // namespace content
