#include "cooker/kinds/model/find_image.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_replace.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/kinds/image/image_kind.h"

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

std::optional<SourceKind> AsImage(const LinkContext& link, const std::string& path) {
  std::optional<SourceKind> kind = link.Classify(path);
  return kind && kind->kind->name == kImageKind ? kind : std::nullopt;
}

// For an image that is not near: those whose path in the project or in its source folder is how the
// written one ends, or else the only one of that name.
std::vector<std::string> FarImages(LinkContext& link, const std::string& path,
                                   const std::vector<std::string>& images) {
  std::vector<std::string> found;
  size_t longest = 2;
  for (const std::string& image : images) {
    const std::string stem = link.Classify(image)->stem;
    const size_t shared = SharedEnding(image, path);
    // A stem starts with the folder's mount, as in "/Content/textures/Planks".
    const size_t in_folder = SharedEnding(WithoutExtension(image), stem);
    if (shared < std::max(longest, in_folder)) continue;
    if (std::exchange(longest, shared) < shared) found.clear();
    found.push_back(image);
  }
  std::sort(found.begin(), found.end());
  return found.empty() && images.size() == 1 ? images : found;
}

std::optional<SourceSummary> Search(LinkContext& link, const std::string& written) {
  const std::optional<OutputFile>& output = link.facts().output;
  const std::string model = output ? output->Place() : link.source().path;
  const std::string path = link.Locate(absl::StrReplaceAll(written, {{"\\", "/"}}));
  std::optional<SourceSummary> image = link.FindSource(path);
  if (image && image->present() && AsImage(link, path)) return image;

  std::vector<std::string> images = link.SourcesWithFileNameOf(path);
  std::erase_if(images, [&](const std::string& candidate) { return !AsImage(link, candidate); });
  std::vector<std::string> candidates = images;
  const size_t folder = link.Classify(link.source().path).value_or(SourceKind{}).folder;
  std::erase_if(candidates, [&](const std::string& candidate) {
    return !RankOf(model, path, candidate) ||
           (link.Classify(candidate)->folder != folder && Folded(candidate) != Folded(path));
  });
  candidates = BestImages(model, written, candidates);
  if (candidates.empty()) candidates = FarImages(link, path, images);
  image = candidates.empty() ? std::nullopt : link.FindSource(candidates[0]);
  if (!image) return std::nullopt;

  if (RankOf(model, path, image->path).value_or(Rank{}).place == Place::kAsWrittenInAnyCase) {
    link.Report({Severity::kWarning, "texture-case", "",
                 Cat("the image ", written, " is taken to be ", image->path,
                     ", which differs in letter case")});
  }
  for (size_t i = 1; i < candidates.size(); ++i) {
    const std::optional<SourceSummary> other = link.FindSource(candidates[i]);
    if (!other) continue;
    link.DependOn(*image);
    link.DependOn(*other);
    if (other->hash != image->hash)
      link.Report(AmbiguousImage("", written, image->path, other->path));
  }
  return image;
}

std::string WhyNoImage(const LinkContext& link, const std::string& written) {
  constexpr char kStandsIn[] = ", so the fallback texture stands in; ";
  if (!IsUtf8(written))
    return Cat("the name of the image ", Printable(written), " is not UTF-8", kStandsIn,
               "save the model, or an OBJ's MTL, as UTF-8");
  const std::string beside =
      JoinPath(DirName(link.source().path), BaseName(PathAsWritten("", written)));
  const Kind* kind = link.kinds().ForExtensionOf(written);
  const std::string extension = AsciiLower(Extension(beside));
  if (!AsImage(link, beside) && !extension.empty()) {
    if (kind == nullptr || kind->name != kImageKind)
      return Cat("the image ", written, " is of a format that is not read", kStandsIn,
                 "save it as PNG and export the model again, or give ", extension,
                 " files a rule with a command");
    if (std::count(kind->later_extensions.begin(), kind->later_extensions.end(), extension) > 0)
      return Cat("the image ", written, " is no source", kStandsIn, extension,
                 " files need more_extensions = true in content.toml, and must not be excluded");
  }
  return Cat("no image ", written, " among the sources near the model", kStandsIn,
             "put it beside the model, or see whether it is excluded");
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

bool HasImage(LinkContext& link, const std::string& written) {
  return Search(link, written).has_value();
}

std::optional<std::string> FindImage(LinkContext& link, const std::string& written) {
  const std::optional<SourceSummary> image = Search(link, written);
  if (!image) {
    link.Report({Severity::kWarning, "missing-texture", "", WhyNoImage(link, written)});
    return std::nullopt;
  }
  if (!image->name.empty() || HasErrors(image->name_diagnostics)) return image->path;
  return link.SourceNamed(link.Classify(image->path)->plain_name()).value_or(*image).path;
}

}  // namespace content
