// Imports the real files in the folder that CONTENT_CORPUS names, and compares models with the
// facts that an independent reader wrote in its facts.tsv.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <numbers>
#include <sstream>

#include "base/archive.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/importers/model_importer.h"
#include "cooker/importers/testing/imported.h"
#include "cooker/importers/testing/mesh_audit.h"
#include "cooker/importers/testing/pose.h"
#include "cooker/kinds/all_kinds.h"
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

std::string KindOf(const std::string& path) {
  const Kind* kind = AllKinds().ForExtensionOf(path);
  return kind == nullptr ? "" : kind->name;
}

absl::StatusOr<ImportResult> ImportAs(const std::string& path, std::string_view source,
                                      const ModelSettings& settings = {}) {
  const ImportRequest request{
      source, [&](const std::string& name) { return Read(JoinPath(DirName(path), name)); },
      AsciiLower(Extension(path))};
  if (KindOf(path) == "image") return ImportImage(request);
  return KindOf(path) == "gltf" ? ImportGltf(request, settings)
                                : ImportOtherModel(request, settings);
}

absl::StatusOr<ImportResult> ImportFile(const std::string& path,
                                        const ModelSettings& settings = {}) {
  return ImportAs(path, Read(path).value_or(""), settings);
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
  return path.ends_with("Compatibility_05.gltf") ? "unsupported-extension" : "ok";
}

// The least corner, and the greatest.
std::array<Point, 2> BoxOf(const Pose& pose) {
  std::array<Point, 2> box = {pose.corners.at(0), pose.corners.at(0)};
  for (const Point& corner : pose.corners) {
    for (size_t axis = 0; axis < 3; ++axis) {
      box[0][axis] = std::min(box[0][axis], corner[axis]);
      box[1][axis] = std::max(box[1][axis], corner[axis]);
    }
  }
  return box;
}

void ExpectBox(const Pose& pose, const std::array<Point, 2>& expected, double precision) {
  const std::array<Point, 2> box = BoxOf(pose);
  const double tolerance =
      precision * (Distance({box[0]}, {{0, 0, 0}}) + Distance({box[1]}, {{0, 0, 0}}));
  EXPECT_LE(Distance({box[0]}, {expected[0]}), tolerance);
  EXPECT_LE(Distance({box[1]}, {expected[1]}), tolerance);
}

void ExpectFacts(const Imported& imported, const Facts& facts) {
  size_t targets = 0;
  const std::vector<std::string> meshes = imported.Names(".mesh");
  for (size_t i = 0; i < meshes.size(); ++i) {
    const Mesh mesh = imported.MeshNamed(meshes[i]);
    targets += mesh.targets.size();
    if (mesh.submeshes.size() > 1) i += mesh.submeshes.size();  // Its primitives follow it.
  }
  EXPECT_EQ(Cat(targets), facts.at("morph_targets"));
  EXPECT_EQ(Cat(imported.Names(".skeleton").size()), facts.at("skins"));
  EXPECT_EQ(Cat(imported.Names(".clip").size()), facts.at("animations"));
  const Pose pose = RigidPose(imported);
  EXPECT_EQ(Cat(pose.triangles), facts.at("instanced_triangles"));
  if (facts.at("min_x").empty()) return;
  const auto corner = [&](const std::string& end) {
    return Point{std::stod(facts.at(end + "_x")), std::stod(facts.at(end + "_y")),
                 std::stod(facts.at(end + "_z"))};
  };
  ExpectBox(pose, {corner("min"), corner("max")}, 1e-5);
}

// The tangent at each corner, by the positions and UVs of its triangle from that corner on.
std::map<std::vector<float>, std::vector<float>> TangentsOf(const Imported& imported) {
  const Mesh mesh = imported.MeshNamed(imported.Names(".mesh").at(0));
  const std::vector<float> positions = imported.Corners(mesh, 0);
  const std::vector<float> uvs = imported.Corners(mesh, 0, Semantic::kTexCoord);
  const std::vector<float> tangents = imported.Corners(mesh, 0, Semantic::kTangent);
  std::map<std::vector<float>, std::vector<float>> found;
  for (size_t corner = 0; corner < tangents.size() / 4; ++corner) {
    std::vector<float> key;
    for (size_t step = 0; step < 3; ++step) {
      const size_t at = corner - corner % 3 + (corner + step) % 3;
      key.insert(key.end(), {positions[3 * at], positions[3 * at + 1], positions[3 * at + 2],
                             uvs[2 * at], uvs[2 * at + 1]});
    }
    found[key].assign(&tangents[4 * corner], &tangents[4 * corner] + 4);
  }
  return found;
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
    corpus_ = folder;
  }

  std::string corpus_;
};

TEST_F(Corpus, EveryModelHasItsFacts) {
  std::map<std::string, int> outcomes;
  for (const Facts& facts : ReadFacts(corpus_)) {
    SCOPED_TRACE(facts.at("path"));
    const std::string path = JoinPath(corpus_, facts.at("path"));
    const absl::StatusOr<ImportResult> result = ImportFile(path);
    const std::string outcome = Outcome(result);
    EXPECT_EQ(outcome, ExpectedOutcome(facts)) << result.status().message();
    ++outcomes[outcome];
    if (outcome != "ok") continue;
    EXPECT_TRUE(AllBytes(*result) == AllBytes(*ImportFile(path)));
    for (const std::string& image : result->embedded) {
      EXPECT_EQ(Outcome(ImportImage({image})), "ok");
    }
    for (const Diagnostic& diagnostic : result->diagnostics)
      ++outcomes["ok, with " + diagnostic.code];
    ExpectFacts(Imported(result), facts);
  }
  EXPECT_GT(outcomes["ok"], 0);
  for (const auto& [outcome, count] : outcomes) std::cout << outcome << ": " << count << '\n';
}

// The facts give no box for these.
TEST_F(Corpus, CompressedModelsMoveAsTheirPlainTwinsDo) {
  const std::map<std::string, std::string> twins = {
      {"Box/glTF-Draco/Box.gltf", "Box/glTF/Box.gltf"},
      {"BoxMeshopt/BoxMeshopt.gltf", "Box/glTF/Box.gltf"},
      {"MorphPrimitivesTest/glTF-Draco/MorphPrimitivesTest.gltf",
       "MorphPrimitivesTest/glTF/MorphPrimitivesTest.gltf"},
      {"RiggedSimple/glTF-Draco/RiggedSimple.gltf", "RiggedSimple/glTF/RiggedSimple.gltf"},
      {"derived/Fox-meshopt.glb", "derived/Fox-quantized.glb"},
      {"derived/NegativeScaleTest-meshopt.glb", "derived/NegativeScaleTest-quantized.glb"}};
  for (const auto& [compressed, plain] : twins) {
    SCOPED_TRACE(compressed);
    const Imported expected(ImportFile(Cat(corpus_, "/khronos/", plain)));
    const std::string clip = expected.Names(".clip").empty() ? "" : expected.Names(".clip")[0];
    ExpectBox(PoseAt(Imported(ImportFile(Cat(corpus_, "/khronos/", compressed))), clip, 0.6),
              BoxOf(PoseAt(expected, clip, 0.6)), 3e-3);
  }
}

TEST_F(Corpus, AnimatedModelsMoveAlikeInOtherAxesAndUnits) {
  for (const Facts& facts : ReadFacts(corpus_)) {
    if (facts.at("animations") == "0") continue;
    SCOPED_TRACE(facts.at("path"));
    const std::string path = JoinPath(corpus_, facts.at("path"));
    const Imported plain(ImportFile(path));
    const std::string clip = plain.Names(".clip").at(0);
    Pose pose = PoseAt(Imported(ImportFile(path, {.scale = 4, .up_axis = UpAxis::kZ})), clip, 0.6);
    for (Point& p : pose.corners) p = {p[0] / 4, -p[2] / 4, p[1] / 4};
    ExpectBox(pose, BoxOf(PoseAt(plain, clip, 0.6)), 1e-5);
  }
}

TEST_F(Corpus, TangentsThatAreMadeAgreeWithThoseThatWereExported) {
  struct Case {
    const char* name;
    double median_degrees;
    double worst_degrees;
    int other_signs;
  };
  // Avocado's exporter averages in its own way, and overlooks that one triangle's UVs are mirrored.
  for (const auto [name, median_degrees, worst_degrees, other_signs] :
       {Case{"NormalTangentMirrorTest", 0.01, 0.01, 0}, Case{"Avocado", 0.5, 20, 3}}) {
    const std::string path = Cat(corpus_, "/khronos/", name, "/glTF/", name, ".gltf");
    std::string text = Read(path).value();
    const auto exported = TangentsOf(Imported(ImportAs(path, text)));
    const auto made =
        TangentsOf(Imported(ImportAs(path, text.replace(text.find("\"TANGENT"), 2, "\"_"))));
    ASSERT_EQ(made.size(), exported.size());
    std::vector<double> degrees;
    int flipped = 0;
    for (const auto& [corner, a] : exported) {
      const std::vector<float>& b = made.at(corner);
      flipped += a[3] == b[3] ? 0 : 1;
      degrees.push_back(std::asin(Distance({{a[0], a[1], a[2]}}, {{b[0], b[1], b[2]}}) / 2) * 360 /
                        std::numbers::pi);
    }
    std::sort(degrees.begin(), degrees.end());
    EXPECT_EQ(flipped, other_signs) << name;
    EXPECT_LT(degrees[degrees.size() / 2], median_degrees) << name;
    EXPECT_LT(degrees.back(), worst_degrees) << name;
    std::cout << name << ": " << degrees.size() << " corners, median "
              << degrees[degrees.size() / 2] << ", 99% " << degrees[degrees.size() * 99 / 100]
              << ", worst " << degrees.back() << " degrees\n";
  }
}

TEST_F(Corpus, QuantisedMeshesLevelsAndMeshletsAreAsTheyState) {
  MeshAudit audit;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_)) {
    const std::string path = entry.path();
    if (!entry.is_regular_file() || (KindOf(path) != "gltf" && KindOf(path) != "assimp")) continue;
    absl::StatusOr<ImportResult> plain = ImportFile(path);
    if (!plain.ok()) continue;
    audit.Add(Imported(std::move(plain)),
              Imported(ImportFile(path, {.lods = 3, .meshlets = true, .quantise = true})));
    EXPECT_THAT(std::exchange(audit.faults, {}), ::testing::IsEmpty()) << path;
  }
  std::vector<double>& ratios = audit.level_ratios;
  ASSERT_FALSE(ratios.empty());
  std::sort(ratios.begin(), ratios.end());
  EXPECT_GT(ratios[ratios.size() / 2], 0.8);
  EXPECT_LT(audit.vertex_bytes, audit.plain_vertex_bytes * 6 / 10);
  EXPECT_GT(audit.culled_views, 0);
  std::cout << audit.quantised_attributes << " quantised attributes; vertices of "
            << audit.vertex_bytes << " bytes, from " << audit.plain_vertex_bytes << '\n'
            << audit.levels << " levels; measured over stated error: least " << ratios[0]
            << ", median " << ratios[ratios.size() / 2] << ", greatest " << ratios.back() << '\n'
            << audit.meshlets << " meshlets; " << audit.culled_views << " of " << audit.views
            << " views culled\n";
}

TEST_F(Corpus, EveryImageDecodesWithoutAWarning) {
  int images = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus_)) {
    const std::string path = entry.path();
    if (!entry.is_regular_file() || KindOf(path) != "image") continue;
    const absl::StatusOr<ImportResult> result = ImportFile(path);
    EXPECT_EQ(Outcome(result), "ok") << path << ": " << result.status().message();
    for (const Diagnostic& said : result.ok() ? result->diagnostics : Diagnostics())
      EXPECT_EQ(said.code, "needs-transcoding") << path;
    ++images;
  }
  EXPECT_GT(images, 0);
  std::cout << Counted(images, "image") << '\n';
}

}  // namespace

}  // namespace content
