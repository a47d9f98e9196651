// Compares the vertex-cache misses per triangle of our glTF importer and of gltfpack, which must be
// on PATH, and prints a Markdown table.
//
// gltfpack drops attributes that no material uses and we add normals and tangents, which changes
// how many vertices there are to miss. So "same vertices" gives both tools gltfpack's own output
// with its triangles shuffled, and leaves out a file to which we would still add vertices.

#include <fcntl.h>
#include <meshoptimizer.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "format/mesh_payloads.h"

namespace content {
namespace {

constexpr unsigned kCacheSize = 16;
constexpr size_t kGlbJsonStart = 20;

struct Misses {
  void Add(const std::vector<uint32_t>& indices) {
    const size_t count = *std::max_element(indices.begin(), indices.end()) + 1;
    misses += meshopt_analyzeVertexCache(indices.data(), indices.size(), count, kCacheSize, 0, 0)
                  .vertices_transformed;
    triangles += static_cast<double>(indices.size()) / 3;
    vertices += static_cast<double>(count);
  }
  double PerTriangle() const { return misses / triangles; }

  double misses = 0;
  double triangles = 0;
  double vertices = 0;
};

absl::StatusOr<Misses> Ours(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string source, ReadFile(path));
  const auto read_input = [&](const std::string& name) -> std::optional<std::string> {
    const absl::StatusOr<std::string> bytes = ReadFile(JoinPath(DirName(path), name));
    return bytes.ok() ? std::optional(*bytes) : std::nullopt;
  };
  // gltfpack always drops degenerate triangles.
  ASSIGN_OR_RETURN(const ImportResult result,
                   ImportGltf({source, read_input}, {.drop_degenerate = true}));
  Misses misses;
  size_t repeats = 0;  // The primitives of a mesh that has several follow it.
  for (const Product& product : result.products) {
    const absl::StatusOr<Mesh> mesh = DecodeMesh(product.descriptor);
    if (!mesh.ok()) continue;
    if (repeats > 0) {
      --repeats;
      continue;
    }
    if (mesh->submeshes.size() > 1) repeats = mesh->submeshes.size();
    std::vector<Bytes> payloads;
    payloads.reserve(mesh->references.rows.size());
    for (const RowId& row : mesh->references.rows)
      payloads.emplace_back(result.payloads[row.index].bytes, nullptr);
    for (const Submesh& submesh : mesh->submeshes) {
      ASSIGN_OR_RETURN(const std::vector<uint32_t> indices, ReadIndices(submesh, 0, payloads));
      if (submesh.topology == Topology::kTriangles) misses.Add(indices);
    }
  }
  return misses;
}

// With floats, and with nodes and materials kept apart, as we keep them.
absl::Status RunGltfpack(const std::string& from, const std::string& to) {
  std::vector<std::string> words = {"gltfpack", "-noq", "-kn", "-km", "-i", from, "-o", to};
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &quiet, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&quiet);
  if (error != 0) return ErrnoError(error, "run", "gltfpack");
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0
             ? absl::OkStatus()
             : absl::InvalidArgumentError("gltfpack refused it");
}

// Measures the triangles of a file that gltfpack wrote, and then shuffles them in place.
Misses MeasureAndShuffle(std::string& glb) {
  const size_t json_size = LoadAt<uint32_t>(glb, 12);
  nlohmann::json root = nlohmann::json::parse(glb.substr(kGlbJsonStart, json_size));
  Misses misses;
  std::map<size_t, std::vector<uint32_t>> read;  // Meshes may share an accessor.
  std::mt19937 random(1);
  for (const nlohmann::json& mesh : root["meshes"]) {
    for (const nlohmann::json& primitive : mesh["primitives"]) {
      if (primitive.value("mode", 4) != 4 || !primitive.contains("indices")) continue;
      const size_t number = primitive["indices"];
      const nlohmann::json& accessor = root["accessors"][number];
      const size_t size = accessor["componentType"] == 5123 ? 2 : 4;
      const size_t start =
          kGlbJsonStart + json_size + 8 + accessor.value("byteOffset", size_t{0}) +
          root["bufferViews"][accessor["bufferView"].get<size_t>()].value("byteOffset", size_t{0});
      const auto [entry, is_new] = read.try_emplace(number, accessor["count"].get<size_t>());
      std::vector<uint32_t>& indices = entry->second;
      for (size_t i = 0; is_new && i < indices.size(); ++i)
        std::memcpy(&indices[i], &glb[start + i * size], size);
      misses.Add(indices);
      for (size_t i = 1; i < indices.size() / 3; ++i) {
        char* last = &glb[start + 3 * size * i];
        if (const size_t other = random() % (i + 1); other < i)
          std::swap_ranges(last, last + 3 * size, &glb[start + 3 * size * other]);
      }
    }
  }
  return misses;
}

absl::StatusOr<Misses> Theirs(const std::string& from, const std::string& shuffled) {
  RETURN_IF_ERROR(RunGltfpack(from, shuffled));
  ASSIGN_OR_RETURN(std::string glb, ReadFile(shuffled));
  const Misses misses = MeasureAndShuffle(glb);
  RETURN_IF_ERROR(WriteFile(shuffled, glb));
  return misses;
}

// Each file counts by our number of triangles on both sides.
struct Row {
  void Add(const Misses& our, const Misses& their) {
    ++files;
    triangles += our.triangles;
    ours += our.misses;
    theirs += their.PerTriangle() * our.triangles;
    over += our.PerTriangle() > 1.02 * their.PerTriangle() ? 1 : 0;
  }

  int files = 0;
  int over = 0;
  double triangles = 0;
  double ours = 0;
  double theirs = 0;
};

absl::Status Compare(const std::string& corpus, const std::string& scratch) {
  const std::string shuffled = JoinPath(scratch, "shuffled.glb");
  std::map<std::string, Row> rows;
  int unread = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(corpus)) {
    const std::string path = entry.path();
    if (!path.ends_with(".gltf") && !path.ends_with(".glb")) continue;
    const std::string folder = *entry.path().lexically_relative(corpus).begin();
    const auto add = [&](std::string_view input, const Misses& ours, const Misses& theirs) {
      if (ours.triangles == 0 || theirs.triangles == 0) return;
      for (const std::string& files : {folder, std::string("all")})
        rows[Cat(input, " | ", files)].Add(ours, theirs);
    };
    const absl::StatusOr<Misses> theirs = Theirs(path, shuffled);
    if (!theirs.ok() && !absl::IsInvalidArgument(theirs.status())) return theirs.status();
    const absl::StatusOr<Misses> ours = Ours(path);
    if (!theirs.ok() || !ours.ok()) {
      ++unread;
      continue;
    }
    add("As exported", *ours, *theirs);
    const absl::StatusOr<Misses> ours_again = Ours(shuffled);
    const absl::StatusOr<Misses> theirs_again = Theirs(shuffled, JoinPath(scratch, "again.glb"));
    if (ours_again.ok() && theirs_again.ok() && ours_again->vertices <= theirs->vertices)
      add("Same vertices", *ours_again, *theirs_again);
  }
  if (rows.empty())
    return absl::NotFoundError(Cat("no glTF file in ", corpus, " could be compared"));
  std::printf(
      "| Input | Folder | Files | Triangles | Ours | gltfpack | Difference | Files over 2%% |\n| "
      "--- | --- | --- | --- | --- | --- | --- | --- |\n");
  for (const auto& [name, row] : rows)
    std::printf("| %s | %d | %.0f | %.4f | %.4f | %+.2f%% | %d |\n", name.c_str(), row.files,
                row.triangles, row.ours / row.triangles, row.theirs / row.triangles,
                100 * (row.ours / row.theirs - 1), row.over);
  std::printf(
      "\nMisses per triangle in a FIFO cache of %u vertices. Files that one of the two refuses: "
      "%d.\n",
      kCacheSize, unread);
  return absl::OkStatus();
}

}  // namespace
}  // namespace content

int main(int argc, char** argv) {
  std::string scratch = std::filesystem::temp_directory_path() / "mesh_bench.XXXXXX";
  if (argc != 2 || !std::filesystem::is_directory(argv[1]) || mkdtemp(scratch.data()) == nullptr) {
    std::fprintf(stderr, "usage: mesh_bench CORPUS_FOLDER, with a writable TMPDIR\n");
    return 2;
  }
  absl::Status status = content::Compare(argv[1], scratch);
  status.Update(content::RemoveTree(scratch));
  if (!status.ok()) std::fprintf(stderr, "%s\n", std::string(status.message()).c_str());
  return status.ok() ? 0 : 1;
}
