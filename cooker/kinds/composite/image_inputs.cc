#include "cooker/kinds/composite/image_inputs.h"

#include "base/text.h"
#include "cooker/contract/command_settings.h"
#include "cooker/kinds/image/image_kind.h"

namespace content {

std::optional<NamedImage> ImageInputs::Find(const WrittenReference& reference, Problems& problems) {
  const auto refuse = [&](std::string_view code, std::string message) {
    problems.Fail(reference.at, code, std::move(message));
    return std::nullopt;
  };
  const auto missing = [&] {
    Target nothing;
    Diagnostic fault = *CheckTarget(reference.text, AssetType::kNone, nothing);
    return refuse(fault.code, std::move(fault.message));
  };
  const std::optional<SourceSummary> owner = finder_.OwnerOf(reference.text);
  if (!owner) return missing();
  const bool is_main =
      owner->name.str() == ToNfc(reference.text) || Guid::Parse(reference.text) == owner->guid;
  const std::string no_image =
      Cat(reference.text, " is not the texture of an image file, so it has no pixels to take");
  if (!owner->settings.contains(kCommandSetting)) {
    if (owner->importer != kImageKind || !is_main) return refuse("wrong-type", no_image);
    if (!link_.facts().output) return NamedImage{owner->path, owner->path};
  }
  // What a command wrote is known once that has been linked.
  const Target target = finder_.Find(reference.text);
  if (target.state == Target::State::kMissing) return missing();
  if (target.state == Target::State::kFailing)
    return refuse("failing-base", Cat(target.source, " has errors; mend it first"));
  const std::optional<ImageFacts> facts = FactsOfImage(link_, target);
  if (!facts) return refuse("wrong-type", no_image);
  if (facts->blob.empty()) return NamedImage{owner->path, owner->path};
  blob_owners_.insert(target.source);
  return NamedImage{BlobInput(facts->blob), target.path};
}

const JobOutcome* ImageInputs::Import(const Kind& kind, Settings settings,
                                      const std::string& recipe) {
  settings.Set(kRecipeSetting, {0, {absl::Base64Escape(recipe)}});
  const JobOutcome* outcome = link_.Import(kind, settings, NoSource());
  if (outcome == nullptr || !absl::IsNotFound(outcome->failure)) return outcome;
  for (const std::string& owner : blob_owners_) link_.WaitForBlobsOf(owner);
  return link_.waiting() ? nullptr : outcome;
}

}  // namespace content
