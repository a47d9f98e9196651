#include "cooker/kinds/image/image_kind.h"

#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/link/reference_finder.h"
#include "cooker/scene/usage_guess.h"

namespace content {
namespace {

std::vector<Setting> ImageSettings() {
  return {
      Setting::Word("usage", "color", {"color", "normal", "linear"},
                    "What the image holds. By default its materials say, or else its name.")
          .With(Setting::kSeenByOthers | Setting::kNotWhenEmbedded),
      Setting::Flag("directx_normals", false, "Flips a normal map's green."),
      Setting::Flag("mips", true, "Makes every mip."),
      Setting::Whole("max_size", kMaxTextureSide, 1, kMaxTextureSide,
                     "Halves an image until its sides fit.")
          .With(Setting::kCappedByProfile),
      Setting::Word("compression", "auto", {"none", "auto", "bc1", "bc3", "bc7"},
                    "The block format, in a profile that has BC textures."),
      Setting::Word("quality", "normal", {"normal", "fast"}, "How hard the encoder tries."),
      Setting::Whole("astc_block", 4, 4, 8, "The side of an ASTC block.").InStepsOf(2),
      Setting::Number("alpha_cutoff", 0, 0, 1,
                      "The alpha test whose coverage mips keep. By default its materials say.")
          .With(Setting::kOnlyForLink),
      Setting::Word("textures", "bc", {"bc", "astc", "raw"}, "The profile's family of formats.")
          .With(Setting::kInternal),
      Setting::Whole("alpha_threshold", 0, 0, 255, "The least alpha that passes the test.")
          .With(Setting::kInternal),
  };
}

absl::StatusOr<ImportResult> ImportTexture(const ImportRequest& request, const Settings& settings) {
  return ImportImage(request,
                     {.usage = settings.Choice<TextureUsage>("usage"),
                      .mips = settings.Flag("mips"),
                      .max_size = static_cast<uint32_t>(settings.Number("max_size")),
                      .flip_green = settings.Flag("directx_normals"),
                      .compression = settings.Word("textures") == "astc"
                                         ? Compression::kAstc
                                         : settings.Choice<Compression>("compression"),
                      .quality = settings.Choice<Quality>("quality"),
                      .astc_block = static_cast<uint8_t>(settings.Number("astc_block")),
                      .alpha_threshold = static_cast<uint8_t>(settings.Number("alpha_threshold"))});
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

TextureUsage MainUsage(const LinkContext& link) {
  if (link.settings().Has("usage")) return link.settings().Choice<TextureUsage>("usage");
  if (const auto replaced = link.UsageInBase(link.source().name)) return *replaced;
  const auto& usages = link.facts().usages;
  return usages.empty() ? GuessUsage(link.source().path) : usages.begin()->first;
}

void LinkImage(LinkContext& link) {
  const TextureUsage main = MainUsage(link);
  std::map<TextureUsage, uint8_t> usages = link.facts().usages;
  usages.try_emplace(main);
  // A mod's image replaces each texture that the base has of it.
  for (const TextureUsage usage :
       {TextureUsage::kColor, TextureUsage::kNormal, TextureUsage::kLinear}) {
    if (link.UsageInBase(VirtualPath::Trusted(VariantName(link, usage))) == usage)
      usages.try_emplace(usage);
  }
  std::map<TextureUsage, const JobOutcome*> outcomes;
  for (const auto& [usage, alpha_threshold] : usages)
    outcomes[usage] =
        link.Import(link.kind(), TextureJobSettings(link.settings(), usage, alpha_threshold));
  if (link.waiting()) return;
  for (const auto& [usage, outcome] : outcomes) {
    if (!link.Succeeded(*outcome)) link.Fail();
  }
  if (link.failed()) return;

  CheckDevicesCanSample(link, outcomes[main]->result, "it");
  link.Identify({}, {});
  const Guid guid = link.source().identity.guid;
  TexturePaths paths;
  for (const auto& [usage, outcome] : outcomes) {
    paths[usage] = usage == main ? link.source().name : VariantPath(usage, link);
    link.Add(paths[usage], usage == main ? guid : DerivedGuid(guid, UsageName(usage)),
             outcome->result.products[0].descriptor, outcome->result);
  }
  link.Export(Serialize(paths));
}

}  // namespace

// What has no effect is left out, so that profiles share whatever they can.
Settings TextureJobSettings(Settings settings, TextureUsage usage, uint8_t alpha_threshold) {
  settings.Set("usage", {0, {std::string(UsageName(usage))}});
  if (usage != TextureUsage::kNormal) settings.Reset("directx_normals");
  if (settings.Has("alpha_cutoff"))
    alpha_threshold = AlphaThreshold(static_cast<float>(settings.Number("alpha_cutoff")));
  if (usage == TextureUsage::kColor)
    settings.Set("alpha_threshold", {static_cast<double>(alpha_threshold)});
  if (settings.Word("textures") == "raw" || settings.Word("compression") == "none") {
    settings.Set("compression", {0, {"none"}});
    settings.Reset("textures");
    settings.Reset("quality");
  }
  settings.Reset(settings.Word("textures") == "astc" ? "compression" : "astc_block");
  return settings;
}

bool DevicesCanSample(const LinkContext& link, const JobResult& result) {
  const std::string& textures = link.settings().Word("textures");
  const std::string family = result.findings.empty() ? "" : result.findings[0];
  return family.empty() || textures == "raw" ||
         (textures == "bc" ? family == "BC" : family == "ASTC" || family == "ETC");
}

void CheckDevicesCanSample(LinkContext& link, const JobResult& result, std::string_view subject) {
  if (DevicesCanSample(link, result)) return;
  link.Report({Severity::kNote, "unsupported-gpu-format", "",
               Cat(subject, " passes through as ", result.findings[0],
                   " blocks, which the devices of the profile ", link.facts().profile,
                   " cannot sample; save it as PNG to have it encoded for each profile")});
}

Kind ImageKind() {
  Kind kind{.name = kImageKind,
            .version = ImageImporterVersion(),
            .extensions = {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".webp", ".hdr", ".exr",
                           ".ktx2", ".dds"},
            .cooked_extension = ".tex",
            .settings = ImageSettings(),
            .has_parts = false,
            .takes_usage = true,
            .import = ImportTexture,
            .link = LinkImage};
  kind.AddLaterExtensions({".psb", ".psd", ".tif", ".tiff"});
  return kind;
}

}  // namespace content
