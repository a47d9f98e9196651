// Gives a job with no source of its own the images that it is made from.

#ifndef CONTENT_COOKER_KINDS_COMPOSITE_IMAGE_INPUTS_H_
#define CONTENT_COOKER_KINDS_COMPOSITE_IMAGE_INPUTS_H_

#include <optional>
#include <set>
#include <string>

#include "absl/strings/escaping.h"
#include "base/archive.h"
#include "cooker/importers/composite/named_image.h"
#include "cooker/link/link_context.h"
#include "cooker/link/reference_finder.h"
#include "cooker/scene/problems.h"

namespace content {

inline constexpr char kTextureKind[] = "texture";
inline constexpr char kRecipeSetting[] = "recipe";

class ImageInputs {
 public:
  explicit ImageInputs(LinkContext& link) : link_(link), finder_(link) {}

  // Where it finds none, it says why in `problems`, or the link waits.
  std::optional<NamedImage> Find(const WrittenReference& reference, Problems& problems);

  // As LinkContext::Import. `settings` are the job's, but for the recipe.
  const JobOutcome* Import(const Kind& kind, Settings settings, const std::string& recipe);

 private:
  LinkContext& link_;
  ReferenceFinder finder_;
  std::set<std::string> blob_owners_;
};

// In the job.
template <class Recipe>
std::optional<Recipe> RecipeIn(const Settings& settings) {
  std::string bytes;
  const std::vector<std::string>& texts = settings.List(kRecipeSetting);
  return texts.size() == 1 && absl::Base64Unescape(texts[0], &bytes) ? Deserialize<Recipe>(bytes)
                                                                     : std::nullopt;
}

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_COMPOSITE_IMAGE_INPUTS_H_
