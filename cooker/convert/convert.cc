#include "cooker/convert/convert.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/glb_writer.h"
#include "cooker/convert/unlinked_products.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/find_image.h"

namespace content {
namespace {

absl::StatusOr<std::string> ReadWithinLimit(const std::string& path) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(path));
  if (stat.kind != FileKind::kRegular) return absl::NotFoundError(Cat(path, " is not a file"));
  if (stat.size > kMaxSourceSize)
    return ContentError("limit-exceeded", Cat(path, " is past the limit of 2 GiB; split it"));
  return ReadFile(path);
}

SettingValues SettingsToConvertWith(const Kind& kind, const Settings& settings) {
  SettingValues values = settings.ForJob(kind.settings);
  for (const Setting& row : AllKinds().ForExtensionOf("a.glb")->settings) {
    // Only the file itself tells which exporter wrote it.
    if (row.name != "bake_transforms")
      std::erase_if(values, [&](const auto& value) {
        return AllKinds().settings().Find(value.first)->name == row.name;
      });
  }
  return values;
}

absl::StatusOr<ImportResult> ImportFile(const std::string& path, const Kind& kind,
                                        const Settings& settings, WorkerProcess& worker,
                                        const JobLimits& limits) {
  ASSIGN_OR_RETURN(const std::string source, ReadWithinLimit(path));
  const Job job{.importer = kind.name,
                .version = kind.version,
                .settings = SettingsToConvertWith(kind, settings),
                .extension = AsciiLower(Extension(path))};
  const auto read_input =
      [&](const std::string& name) -> absl::StatusOr<std::optional<std::string>> {
    absl::StatusOr<std::string> bytes = ReadWithinLimit(JoinPath(
        DirName(path),
        absl::StrReplaceAll(name, {{std::string(kSourceStem), WithoutExtension(BaseName(path))}})));
    if (absl::IsNotFound(bytes.status())) return std::nullopt;
    RETURN_IF_ERROR(bytes.status());
    return *std::move(bytes);
  };
  ASSIGN_OR_RETURN(ImportResult result, worker.Import(job, source, read_input, limits));
  for (const Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::kError)
      return ContentError(diagnostic.code, diagnostic.message, diagnostic.line, diagnostic.column);
  }
  return result;
}

// TGA has no signature.
std::string ExtensionOfImage(std::string_view bytes) {
  constexpr std::pair<std::string_view, const char*> kSignatures[] = {
      {"\x89PNG", ".png"}, {"\xFF\xD8", ".jpg"}, {"RIFF", ".webp"}, {"BM", ".bmp"},
      {"DDS ", ".dds"},    {"\xABKTX", ".ktx2"}, {"#?", ".hdr"},    {"v/1\x01", ".exr"}};
  for (const auto& [signature, extension] : kSignatures) {
    if (bytes.starts_with(signature)) return extension;
  }
  return ".tga";
}

std::string PercentEncoded(std::string_view name) {
  std::string uri;
  for (const char c : name) {
    const bool is_plain = absl::ascii_isalnum(c) || c == '.' || c == '-' || c == '_';
    uri += is_plain ? std::string(1, c) : absl::StrFormat("%%%02X", static_cast<uint8_t>(c));
  }
  return uri;
}

// Gives the name that the image gets, which is numbered if another image has it.
std::string AddImage(const std::string& wanted, const std::string& bytes,
                     ConvertedModel& conversion) {
  for (int number = 1;; ++number) {
    const std::string name =
        number == 1 ? wanted : Cat(WithoutExtension(wanted), "_", number, Extension(wanted));
    if (conversion.images.try_emplace(name, bytes).first->second == bytes) return name;
  }
}

// A missing image keeps its name, so that it is found once it is added.
absl::StatusOr<std::string> AddExternalImage(const std::string& model, const std::string& written,
                                             DiskImages& images, ConvertedModel& conversion) {
  const std::optional<std::string> file = images.Find(model, written, conversion.diagnostics);
  if (!file || AllKinds().ForExtensionOf(*file) != AllKinds().Named(kImageKind))
    return BaseName(PathAsWritten(model, written));
  ASSIGN_OR_RETURN(const std::string bytes, ReadWithinLimit(*file));
  return AddImage(BaseName(*file), bytes, conversion);
}

}  // namespace

absl::StatusOr<ConvertedModel> ConvertModel(const std::string& path, const Kind& kind,
                                            const Settings& settings, WorkerProcess& worker,
                                            const JobLimits& limits, DiskImages& images) {
  ASSIGN_OR_RETURN(const ImportResult result, ImportFile(path, kind, settings, worker, limits));
  ConvertedModel conversion{.diagnostics = result.diagnostics};
  const std::string stem = WithoutExtension(BaseName(path));
  std::vector<std::string> names;
  std::map<uint32_t, std::string> embedded_names;
  for (const ImageUse& given : result.images) {
    // The plain image serves every profile.
    const ImageUse& use = given.fallback ? result.images[*given.fallback] : given;
    if (use.path.empty()) {
      const std::string& bytes = result.embedded[use.embedded];
      std::string& name = embedded_names[use.embedded];
      if (name.empty())
        name = AddImage(Cat(stem, "_", WithoutExtension(use.part.name), ExtensionOfImage(bytes)),
                        bytes, conversion);
      names.push_back(name);
    } else {
      ASSIGN_OR_RETURN(names.emplace_back(), AddExternalImage(path, use.path, images, conversion));
    }
  }
  if (std::any_of(result.products.begin() + 1, result.products.end(),
                  [](const Product& product) { return !product.companion.empty(); })) {
    conversion.diagnostics.push_back({Severity::kWarning, "scenes-left-out", "",
                                      "only the default scene was converted; to keep the others, "
                                      "copy the file into a source folder instead"});
  }
  const UnlinkedProducts products(result, stem);
  const auto uri = [&](const AssetKey& texture) {
    return PercentEncoded(names[Symbol::FromKey(texture).index]);
  };
  const GlbOptions options{.texture_uri = uri, .diagnostics = &conversion.diagnostics};
  ASSIGN_OR_RETURN(conversion.glb, WriteGlb(products, products.main_asset(), options));
  return conversion;
}

}  // namespace content
