#include "cooker/link/find_image.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/names.h"

namespace content {

std::optional<std::string> FindImage(const Project& project, const SourceTable& sources,
                                     const std::string& model, const std::string& written,
                                     LinkOutput& output) {
  const auto warn = [&](std::string code, std::string message) {
    output.diagnostics.push_back({Severity::kWarning, std::move(code), model, std::move(message)});
  };
  std::string slashed = written;
  std::replace(slashed.begin(), slashed.end(), '\\', '/');
  const std::string path = NormalizePath(JoinPath(DirName(model), slashed));
  output.mentions.insert(SourceTopic(path));
  std::optional<SourceRecord> image = sources.Find(path);
  if (!image || !image->present()) {
    image.reset();
    output.mentions.insert(FileNameTopic(path));
    std::vector<std::string> candidates =
        sources.WithFileName(FoldCase(BaseName(path)), SourceState::kPresent);
    std::erase_if(candidates, [&](const std::string& candidate) {
      return FoldCase(candidate) != FoldCase(path);
    });
    if (!candidates.empty())
      image = sources.Find(*std::min_element(candidates.begin(), candidates.end()));
    if (image && ToNfc(image->path) != ToNfc(path))
      warn("texture-case", Cat("the image ", written, " is taken to be ", image->path,
                               ", which differs in letter case"));
  }
  const std::optional<SourceKind> kind = image ? project.Classify(image->path) : std::nullopt;
  if (!kind || kind->importer->makes != Importer::Makes::kTexture) {
    warn("missing-texture", Cat("no image ", path,
                                " among the sources, so the fallback texture stands in; add it, or "
                                "see whether it is excluded or of an unknown kind"));
    return std::nullopt;
  }
  if (image->name.empty() && !HasErrors(image->name_diagnostics)) {
    output.mentions.insert(NameTopic(PlainName(*kind)));
    if (auto winner = SourceNamed(sources, PlainName(*kind))) {
      output.mentions.insert(SourceTopic(image->path));
      image = std::move(winner);
    }
  }
  output.mentions.insert(SourceTopic(image->path));
  return image->path;
}

}  // namespace content
