#include "cooker/link/find_image.h"

#include <algorithm>
#include <tuple>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/names.h"

namespace content {
namespace {

enum class Place : uint8_t { kAsWritten, kAsWrittenInAnyCase, kBeside, kTextureFolder, kNearby };

struct Rank {
  Place place = Place::kNearby;
  size_t steps_up = 0;

  auto operator<=>(const Rank&) const = default;
};

std::string Folded(std::string_view text) {
  return IsUtf8(text) ? FoldCase(text) : AsciiLower(text);
}

// SketchUp names the folder after the model, and FBX tools add ".fbm" to that.
bool IsNamedForTextures(std::string_view folder, const std::string& model) {
  const std::string name = Folded(folder);
  const std::string stem = Folded(WithoutExtension(BaseName(model)));
  for (const char* word : {"tex", "image", "images", "img", "maps", "materials", "sourceimages"}) {
    if (name == word) return true;
  }
  return name.find("texture") != std::string::npos || name == stem || name == stem + ".fbm";
}

std::optional<Rank> RankOf(const std::string& model, const std::string& as_written,
                           const std::string& candidate) {
  if (ToNfc(candidate) == ToNfc(as_written)) return Rank{Place::kAsWritten};
  if (Folded(candidate) == Folded(as_written)) return Rank{Place::kAsWrittenInAnyCase};
  const std::vector<std::string_view> from = Split(model, '/');
  const std::vector<std::string_view> to = Split(candidate, '/');
  const auto [up, down] = std::mismatch(from.begin(), from.end() - 1, to.begin(), to.end() - 1);
  const size_t steps_up = from.end() - 1 - up;
  const size_t steps_down = to.end() - 1 - down;
  if (steps_up > kNearbySteps || steps_down > kNearbySteps) return std::nullopt;
  if (steps_up + steps_down == 0) return Rank{Place::kBeside};
  const bool is_for_textures = std::any_of(down, to.end() - 1, [&](std::string_view folder) {
    return IsNamedForTextures(folder, model);
  });
  return Rank{is_for_textures ? Place::kTextureFolder : Place::kNearby, steps_up};
}

size_t SharedEnding(const std::string& a, const std::string& b) {
  const std::string folded_a = Folded(a);
  const std::string folded_b = Folded(b);
  const std::vector<std::string_view> x = Split(folded_a, '/');
  const std::vector<std::string_view> y = Split(folded_b, '/');
  return std::mismatch(x.rbegin(), x.rend(), y.rbegin(), y.rend()).first - x.rbegin();
}

bool IsImage(const Project& project, const std::string& path) {
  const std::optional<SourceKind> kind = project.Classify(path);
  return kind && kind->importer->makes == Importer::Makes::kTexture;
}

std::optional<SourceRecord> Search(const Project& project, const SourceTable& sources,
                                   const std::string& model, const std::string& written,
                                   LinkOutput& output) {
  const std::string path = PathAsWritten(model, written);
  output.mentions.insert(SourceTopic(path));
  std::optional<SourceRecord> image = sources.Find(path);
  if (image && image->present() && IsImage(project, path)) return image;

  output.mentions.insert(FileNameTopic(path));
  std::vector<std::string> candidates =
      sources.WithFileName(FoldCase(BaseName(path)), SourceState::kPresent);
  std::erase_if(candidates, [&](const std::string& candidate) {
    return project.FolderOf(candidate) != project.FolderOf(model) &&
           Folded(candidate) != Folded(path);
  });
  std::erase_if(candidates, [&](const std::string& candidate) {
    return !RankOf(model, path, candidate) || !IsImage(project, candidate);
  });
  candidates = BestImages(model, written, candidates);
  if (candidates.empty()) return std::nullopt;

  image = sources.Find(candidates[0]);
  if (RankOf(model, path, image->path)->place == Place::kAsWrittenInAnyCase) {
    output.diagnostics.push_back({Severity::kWarning, "texture-case", model,
                                  Cat("the image ", written, " is taken to be ", image->path,
                                      ", which differs in letter case")});
  }
  for (size_t i = 1; i < candidates.size(); ++i) {
    const Hash128 hash = sources.Find(candidates[i])->hash;
    output.inputs.insert({{candidates[i], hash}, {image->path, image->hash}});
    if (hash != image->hash)
      output.diagnostics.push_back(AmbiguousImage(model, written, image->path, candidates[i]));
  }
  return image;
}

}  // namespace

std::string PathAsWritten(const std::string& model, const std::string& written) {
  std::string slashed = written;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  return NormalizePath(JoinPath(DirName(model), slashed));
}

std::vector<std::string> BestImages(const std::string& model, const std::string& written,
                                    const std::vector<std::string>& candidates) {
  const std::string path = PathAsWritten(model, written);
  std::optional<Rank> best;
  std::vector<std::string> found;
  for (const std::string& candidate : candidates) {
    const std::optional<Rank> rank = RankOf(model, path, candidate);
    if (!rank || (best && *best < *rank)) continue;
    if (std::exchange(best, rank) != rank) found.clear();
    found.push_back(candidate);
  }
  const auto order = [&](const std::string& candidate) {
    return std::tuple(SIZE_MAX - SharedEnding(candidate, path),
                      BaseName(candidate) != BaseName(path), candidate);
  };
  std::sort(found.begin(), found.end(),
            [&](const std::string& a, const std::string& b) { return order(a) < order(b); });
  return found;
}

Diagnostic AmbiguousImage(const std::string& model, const std::string& written,
                          const std::string& taken, const std::string& other) {
  return {Severity::kWarning, "ambiguous-texture", model,
          Cat("the image ", written, " is taken to be ", taken, ", but ", other,
              " is as near and differs; put the right one beside the model, or rename the other")};
}

std::optional<std::string> FindImage(const Project& project, const SourceTable& sources,
                                     const std::string& model, const std::string& written,
                                     LinkOutput& output) {
  std::optional<SourceRecord> image = Search(project, sources, model, written, output);
  if (!image) {
    output.diagnostics.push_back(
        {Severity::kWarning, "missing-texture", model,
         Cat("no image ", IsUtf8(written) ? written : Printable(written),
             " among the sources near the model, so the fallback texture stands in; put it beside "
             "the model, or see whether it is excluded or of an unknown kind")});
    return std::nullopt;
  }
  if (image->name.empty() && !HasErrors(image->name_diagnostics)) {
    const std::string name = PlainName(*project.Classify(image->path));
    output.mentions.insert(NameTopic(name));
    if (auto winner = SourceNamed(sources, name)) {
      output.mentions.insert(SourceTopic(image->path));
      image = std::move(winner);
    }
  }
  output.mentions.insert(SourceTopic(image->path));
  return image->path;
}

}  // namespace content
