#include "cooker/kinds/image/image_kind.h"

#include <algorithm>
#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/image/gpu_file_import.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/importers/texture/texture_product.h"
#include "cooker/kinds/image/texture_settings.h"
#include "cooker/link/reference_finder.h"

namespace content {
namespace {

absl::StatusOr<ImportResult> ImportTexture(const ImportRequest& request, const Settings& settings) {
  return ImportImage(request, ReadTextureSettings(settings));
}

bool WasFound(const JobResult& result, std::string_view finding) {
  return std::count(result.findings.begin(), result.findings.end(), finding) > 0;
}

std::string BlockFamilyOf(const JobResult& result) {
  for (const std::string& finding : result.findings) {
    if (finding.starts_with(kBlocksFinding)) return finding.substr(sizeof kBlocksFinding - 1);
  }
  return "";
}

std::string VariantName(const LinkContext& link, TextureUsage usage, int number = 1) {
  return Cat(WithoutExtension(link.source().name.str()), ".", UsageName(usage),
             number == 1 ? "" : Cat(number), ".tex");
}

// X.normal.tex, unless that is the name of a source such as X.normal.png.
VirtualPath VariantPath(TextureUsage usage, LinkContext& link) {
  for (int number = 1;; ++number) {
    const std::string name = VariantName(link, usage, number);
    if (!link.SourceNamed(name)) return VirtualPath::Trusted(name);
  }
}

// A name such as Button_Normal is believed only if the pixels agree. The link may then have to
// wait.
TextureUsage MainUsage(LinkContext& link, const Settings& settings) {
  if (settings.Has("usage")) return settings.Choice<TextureUsage>("usage");
  if (const auto replaced = link.UsageInBase(link.source().name)) return *replaced;
  if (!link.facts().usages.empty()) return link.facts().usages.begin()->first;
  const TextureUsage guess = UsageByName(link.source().path, settings);
  if (guess != TextureUsage::kNormal || !settings.Flag("more_guesses")) return guess;
  const JobOutcome* outcome = ImportImageAs(link, settings, guess, 0);
  return outcome != nullptr && WasFound(outcome->result, kNoNormalsFinding) ? TextureUsage::kColor
                                                                            : guess;
}

void LinkImage(LinkContext& link) {
  const Settings settings = WithConventionOfName(link.source().path, link.settings());
  const TextureUsage main = MainUsage(link, settings);
  std::map<TextureUsage, uint8_t> usages = link.facts().usages;
  usages.try_emplace(main, kBlendedAlpha);
  // A mod's image replaces each texture that the base has of it.
  for (const TextureUsage usage :
       {TextureUsage::kColor, TextureUsage::kNormal, TextureUsage::kLinear}) {
    if (link.UsageInBase(VirtualPath::Trusted(VariantName(link, usage))) == usage)
      usages.try_emplace(usage, kBlendedAlpha);
  }
  std::map<TextureUsage, const JobOutcome*> outcomes;
  for (const auto& [usage, alpha_threshold] : usages)
    outcomes[usage] = ImportImageAs(link, settings, usage, alpha_threshold);
  if (link.waiting()) return;
  for (const auto& [usage, outcome] : outcomes) {
    if (!link.Succeeded(*outcome)) link.Fail();
    ReportTextureFindings(link, settings, outcome->result, "it");
  }
  if (link.failed()) return;

  const ImageFacts facts{link.facts().output ? link.content() : Hash128{},
                         WasFound(outcomes[main]->result, kNoNormalsFinding)};
  link.Identify({}, {});
  const Guid guid = link.source().identity.guid;
  TexturePaths paths;
  for (const auto& [usage, outcome] : outcomes) {
    paths[usage] = usage == main ? link.source().name : VariantPath(usage, link);
    link.Add(paths[usage], usage == main ? guid : DerivedGuid(guid, UsageName(usage)),
             outcome->result.products[0].descriptor, outcome->result,
             usage == main ? Serialize(facts) : "");
  }
  link.Export(Serialize(paths));
}

}  // namespace

// Few images have alpha, so most keep their job whatever their materials make of it.
const JobOutcome* ImportImageAs(LinkContext& link, Settings settings, TextureUsage usage,
                                uint8_t alpha_threshold, const Hash128& blob) {
  const auto import = [&] {
    return link.Import(*link.kinds().Named(kImageKind),
                       TextureJobSettings(settings, usage, alpha_threshold), blob);
  };
  const JobOutcome* outcome = import();
  if (outcome == nullptr || alpha_threshold > 0 || !WasFound(outcome->result, kHasAlphaFinding) ||
      settings.Word("alpha") != "auto" || settings.Flag("premultiply") ||
      settings.Number("alpha_cutoff") > 0)
    return outcome;
  settings.Set("alpha", {0, {"data"}});
  return import();
}

std::optional<ImageFacts> FactsOfImage(LinkContext& link, const Target& texture) {
  if (texture.state != Target::State::kFound || !texture.handle ||
      texture.handle->type != AssetType::kTexture)
    return std::nullopt;
  return Deserialize<ImageFacts>(
      link.FindAsset(texture.handle->key).value_or(AssetRecord{}).exports);
}

bool DevicesCanSample(const LinkContext& link, const JobResult& result) {
  const std::string& textures = link.settings().Word("textures");
  const std::string family = BlockFamilyOf(result);
  return family.empty() || textures == "raw" ||
         (textures == "bc" ? family == "BC" : family == "ASTC" || family == "ETC");
}

void ReportTextureFindings(LinkContext& link, const Settings& settings, const JobResult& result,
                           std::string_view subject) {
  if (!DevicesCanSample(link, result) && !WasFound(result, kEncodedAgainFinding))
    link.Report({Severity::kNote, "unsupported-gpu-format", "",
                 Cat(subject, " passes through as ", BlockFamilyOf(result),
                     " blocks, which the devices of the profile ", link.facts().profile,
                     " cannot sample; save it as PNG to have it encoded for each profile")});
  if (WasFound(result, kLostBitsFinding) && !NamesBlockFormat(settings))
    link.Report(
        {Severity::kNote, "bits-lost", "",
         Cat(subject,
             " has more bits a channel than it is cooked with; keep 16 with compression = \"none\"",
             settings.Flag("keep_16_bits") ? "" : " and keep_16_bits = true",
             ", or accept that with compression = \"bc7\"")});
}

Kind ImageKind() {
  Kind kind{.name = kImageKind,
            .version = ImageImporterVersion(),
            .extensions = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".hdr", ".exr",
                           ".ktx2", ".dds"},
            .cooked_extension = ".tex",
            .settings = TextureSettingRows(),
            .has_parts = false,
            .takes_usage = true,
            .import = ImportTexture,
            .link = LinkImage};
  kind.AddLaterExtensions({".cube", ".psb", ".psd", ".tif", ".tiff"});
  return kind;
}

}  // namespace content
