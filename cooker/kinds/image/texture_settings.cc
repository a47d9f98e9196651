#include "cooker/kinds/image/texture_settings.h"

#include "cooker/scene/usage_guess.h"

namespace content {
namespace {

void ApplyPreset(Settings& settings) {
  const std::string preset = settings.Word("preset");
  if (preset == "none") return;
  const SettingValues gives = {{"compression", {0, {"none"}}},
                               {"mips", {0}},
                               {"whole_blocks", {0}},
                               {"bleed", {1}},
                               {"filter", {0, {preset == "pixel" ? "nearest" : "linear"}}}};
  for (const auto& [name, value] : gives) {
    if (!settings.Has(name)) settings.Set(name, value);
  }
}

void SettleAlpha(Settings& settings, TextureUsage usage, uint8_t alpha_threshold) {
  if (settings.Has("alpha_cutoff"))
    alpha_threshold = AlphaThreshold(static_cast<float>(settings.Number("alpha_cutoff")));
  const bool is_data = settings.Word("alpha") == "data";
  if (usage != TextureUsage::kColor || !is_data) settings.Reset("alpha");
  if (usage != TextureUsage::kColor || is_data) {
    settings.Reset("bleed");
    settings.Reset("premultiply");
  } else if (alpha_threshold > kBlendedAlpha) {
    settings.Set("alpha_threshold", {static_cast<double>(alpha_threshold)});
  }
}

void SettleFormat(Settings& settings) {
  if (settings.Word("textures") == "raw" || settings.Word("compression") == "none") {
    settings.Set("compression", {0, {"none"}});
    for (const char* name : {"textures", "quality", "astc_block", "whole_blocks"})
      settings.Reset(name);
    return;
  }
  if (NamesBlockFormat(settings)) settings.Reset("keep_16_bits");
  const bool is_astc = settings.Word("textures") == "astc";
  settings.Reset(is_astc ? "compression" : "astc_block");
  if (!is_astc && !settings.Has("whole_blocks") && settings.Flag("whole_bc_blocks"))
    settings.Set("whole_blocks", {1});
}

}  // namespace

std::vector<Setting> TextureSettingRows() {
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
      Setting::Word("preset", "none", {"none", "pixel", "ui"},
                    "Defaults for art whose every texel counts.")
          .With(Setting::kOnlyForLink | Setting::kSeenByOthers),
      Setting::Word("filter", "linear", {"linear", "nearest"},
                    "How the game is told to sample it."),
      Setting::Word("alpha", "auto", {"auto", "coverage", "data"},
                    "What a colour's alpha means. By default its materials say."),
      Setting::Flag("bleed", false, "Gives transparent texels the nearest colour that is seen."),
      Setting::Flag("premultiply", false, "Multiplies colour by alpha, in linear light."),
      Setting::Flag("whole_blocks", false, "Resamples to sides that are whole blocks."),
      Setting::Flag("whole_bc_blocks", false, "The default of whole_blocks where textures are BC.")
          .With(Setting::kOnlyForLink),
      Setting::Flag("keep_16_bits", false,
                    "Keeps 16 bits of grey data, and of what is not compressed."),
      Setting::Flag("compress_hdr", false,
                    "Stores HDR as BC6H, or where textures are ASTC as RGB9E5."),
      Setting::Flag("unpack_files", false, "Makes a DDS or KTX2 file a texture like any other."),
      Setting::Flag("convert_files", false,
                    "Encodes a DDS or KTX2 file again if the profile cannot sample it."),
      Setting::Flag("more_guesses", false, "Guesses usage from more names, and from the pixels.")
          .With(Setting::kOnlyForLink | Setting::kSeenByOthers),
  };
}

// What has no effect is left out, so that profiles share whatever they can.
Settings TextureJobSettings(Settings settings, TextureUsage usage, uint8_t alpha_threshold) {
  ApplyPreset(settings);
  settings.Set("usage", {0, {std::string(UsageName(usage))}});
  if (usage != TextureUsage::kNormal) settings.Reset("directx_normals");
  SettleAlpha(settings, usage, alpha_threshold);
  SettleFormat(settings);
  return settings;
}

TextureSettings ReadTextureSettings(const Settings& settings) {
  return {.usage = settings.Choice<TextureUsage>("usage"),
          .mips = settings.Flag("mips"),
          .max_size = static_cast<uint32_t>(settings.Number("max_size")),
          .flip_green = settings.Flag("directx_normals"),
          .compression = settings.Word("textures") == "astc"
                             ? Compression::kAstc
                             : settings.Choice<Compression>("compression"),
          .quality = settings.Choice<Quality>("quality"),
          .astc_block = static_cast<uint8_t>(settings.Number("astc_block")),
          .alpha_threshold = static_cast<uint8_t>(settings.Number("alpha_threshold")),
          .alpha_is_coverage = settings.Word("alpha") != "data",
          .bleed = settings.Flag("bleed"),
          .premultiply = settings.Flag("premultiply"),
          .whole_blocks = settings.Flag("whole_blocks"),
          .keep_16_bits = settings.Flag("keep_16_bits"),
          .compress_hdr = settings.Flag("compress_hdr"),
          .filter = settings.Choice<TextureFilter>("filter"),
          .unpack_files = settings.Flag("unpack_files"),
          .convert_files = settings.Flag("convert_files")};
}

TextureUsage UsageByName(std::string_view path, const Settings& settings) {
  return settings.Word("preset") != "none" ? TextureUsage::kColor
                                           : GuessUsage(path, settings.Flag("more_guesses"));
}

Settings WithConventionOfName(std::string_view path, Settings settings) {
  if (settings.Flag("more_guesses") && !settings.Has("directx_normals") && IsNamedForDirectX(path))
    settings.Set("directx_normals", {1});
  return settings;
}

bool NamesBlockFormat(const Settings& settings) {
  return settings.Word("compression").starts_with("bc");
}

}  // namespace content
