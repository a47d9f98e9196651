#include "cooker/kinds/composite/composite_kinds.h"

#include <algorithm>

#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/importers/image/image_importer.h"
#include "cooker/kinds/composite/read_recipes.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/image/texture_settings.h"
#include "cooker/scene/document.h"
#include "cooker/scene/rewrite.h"
#include "format/descriptor.h"

namespace content {
namespace {

// Those in the file lie above the rules and below the meta.
Settings SettingsWithOwn(const LinkContext& link, JsonValue own, Problems& problems) {
  const SettingTable& table = link.kinds().settings();
  std::vector<std::string> names;
  for (const Setting& row : link.kind().settings) {
    if (!row.Is(Setting::kInternal)) names.push_back(row.name);
  }
  SettingValues written;
  for (const JsonValue member : own) {
    const absl::Status status =
        std::count(names.begin(), names.end(), member.key()) > 0
            ? table.Read(member.key(), member, written)
            : absl::NotFoundError(
                  Cat("a texture has no setting ", member.key(), DidYouMean(member.key(), names)));
    if (!status.ok())
      problems.Fail(member.key_offset(), "invalid-setting", std::string(status.message()));
  }
  const SettingValues in_meta = SettingsInMeta(link.kinds(), link.source());
  Settings settings = link.settings();
  for (auto& [name, value] : written) {
    if (table.Find(name)->Is(Setting::kCappedByProfile))
      value.number = std::min(value.number, settings.Number(name));
    if (!in_meta.contains(name)) settings.Set(name, value);
  }
  return WithConventionOfName(link.source().path, std::move(settings));
}

// Gives the job's recipe, and sets what is to be so by default.
using RecipeReader = std::string (*)(JsonValue root, LinkContext& link, ImageInputs& inputs,
                                     Problems& problems, Settings& settings);

// Null if the link has failed, or waits.
const JobResult* CookFile(LinkContext& link, DocumentKind kind, RecipeReader read) {
  // It is parsed here, and not under a worker's limits.
  constexpr size_t kLargestFile = 4 << 20;
  absl::StatusOr<std::string> bytes = link.ReadDocument(link.source().path, link.source().hash);
  if (bytes.ok() && IsLfsPointer(*bytes)) bytes = LfsPointerError("the file");
  if (bytes.ok() && bytes->size() > kLargestFile)
    bytes =
        ContentError("limit-exceeded", "it is past the limit of 4 MiB; name folders, or split it");
  if (!bytes.ok()) {
    link.Report(ToDiagnostic(bytes.status()));
    link.Fail();
    return nullptr;
  }
  AuthoredDocument document(kind, *bytes);
  ImageInputs inputs(link);
  Settings settings = SettingsWithOwn(link, document.root().Find("settings"), document.problems());
  const std::string recipe =
      document.failed() ? "" : read(document.root(), link, inputs, document.problems(), settings);
  for (Diagnostic& diagnostic : document.diagnostics()) link.Report(std::move(diagnostic));
  if (document.failed()) link.Fail();
  if (link.failed() || link.waiting()) return nullptr;

  const JobOutcome* outcome = inputs.Import(
      link.kind(), TextureJobSettings(settings, settings.Choice<TextureUsage>("usage"), 0), recipe);
  if (outcome == nullptr) return nullptr;
  if (!link.Succeeded(*outcome)) link.Fail();
  ReportTextureFindings(link, settings, outcome->result, "an image of it");
  if (link.failed()) return nullptr;
  link.Identify({}, {});
  return &outcome->result;
}

TextureUsage DefaultUsage(const std::string& path, const TextureRecipe& recipe,
                          const Settings& settings) {
  const TextureUsage named = UsageByName(path, settings);
  switch (recipe.layout) {
    case TextureRecipe::Layout::kChannels:
      return named == TextureUsage::kColor && settings.Word("preset") == "none"
                 ? TextureUsage::kLinear
                 : named;
    case TextureRecipe::Layout::kArray:
      return named == TextureUsage::kColor ? UsageByName(recipe.images[0].label, settings) : named;
    case TextureRecipe::Layout::kStrip:
      return TextureUsage::kLinear;
    case TextureRecipe::Layout::kPanorama:
    case TextureRecipe::Layout::kFaces:
      break;
  }
  return TextureUsage::kColor;
}

std::string ReadTexture(JsonValue root, LinkContext& link, ImageInputs& inputs, Problems& problems,
                        Settings& settings) {
  using Layout = TextureRecipe::Layout;
  TextureRecipe recipe = ReadTextureRecipe(root, inputs, problems);
  if (!settings.Has("usage"))
    settings.Set("usage",
                 {0, {std::string(UsageName(DefaultUsage(link.source().path, recipe, settings)))}});
  if (recipe.layout == Layout::kArray && !settings.Has("directx_normals")) {
    for (NamedImage& layer : recipe.images)
      layer.is_directx = WithConventionOfName(layer.label, settings).Flag("directx_normals");
  }
  if (recipe.prefilter && !settings.Flag("mips"))
    problems.Warn(0, "setting-not-applied",
                  "its roughness levels are its mips, so mips = false has no effect");
  if (recipe.layout == Layout::kStrip) {
    if (NamesBlockFormat(settings))
      problems.Warn(0, "setting-not-applied",
                    "a volume is never compressed, so compression has no effect");
    settings.Set("compression", {0, {"none"}});
  }
  return Serialize(recipe);
}

std::string ReadSprites(JsonValue root, LinkContext& link, ImageInputs& inputs, Problems& problems,
                        Settings& settings) {
  // Smaller mips would mix neighbours.
  if (!settings.Has("mips")) settings.Set("mips", {0});
  if (!settings.Has("bleed")) settings.Set("bleed", {1});
  return Serialize(ReadAtlasRecipe(root, link, inputs, problems));
}

void LinkTexture(LinkContext& link) {
  if (const JobResult* result = CookFile(link, DocumentKind::kTexture, ReadTexture))
    link.Add(link.source().name, link.source().identity.guid, result->products[0].descriptor,
             *result);
}

// The pages' GUIDs follow from the atlas's, so it needs no meta.
void LinkSprites(LinkContext& link) {
  const JobResult* result = CookFile(link, DocumentKind::kSprites, ReadSprites);
  if (result == nullptr) return;
  const SourceRecord& source = link.source();
  References references = *ReadReferences(result->products[0].descriptor);
  for (AssetHandle& handle : references.handles) {
    const Product& page = result->products.at(Symbol::FromKey(handle.key).index);
    const VirtualPath path = PartPath(source.name, page.part.name);
    link.Add(path, DerivedGuid(source.identity.guid, page.part.name), page.descriptor, *result);
    handle.key = AssetKey::Of(path);
  }
  link.Add(source.name, source.identity.guid,
           ReplaceReferences(result->products[0].descriptor, references));
}

template <class Recipe>
Kind AsCompositeKind(DocumentKind document,
                     absl::StatusOr<ImportResult> (*import)(const ImportRequest&, const Recipe&,
                                                            const TextureSettings&),
                     Kind kind) {
  kind.version = "1, " + ImageImporterVersion();
  kind.AddLaterExtensions({"." + kind.name});
  kind.settings = TextureSettingRows();
  kind.settings.push_back(
      Setting::List(kRecipeSetting, {}, "What it is made from.").With(Setting::kInternal));
  kind.may_hold_guid = true;
  kind.import = [import](const ImportRequest& request, const Settings& settings) {
    const std::optional<Recipe> recipe = RecipeIn<Recipe>(settings);
    return recipe ? import(request, *recipe, ReadTextureSettings(settings)) : GarbledRecipe();
  };
  kind.rename = [document](std::string_view bytes, const Renaming& renaming) {
    return RewriteReferences(document, bytes, renaming);
  };
  return kind;
}

}  // namespace

Kind TextureKind() {
  return AsCompositeKind(
      DocumentKind::kTexture, ImportComposite,
      {.name = kTextureKind, .cooked_extension = ".tex", .has_parts = false, .link = LinkTexture});
}

Kind SpritesKind() {
  return AsCompositeKind(DocumentKind::kSprites, ImportAtlas,
                         {.name = "sprites", .cooked_extension = ".sprites", .link = LinkSprites});
}

}  // namespace content
