#include "cooker/convert/model_import.h"

#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/convert/place_files.h"

namespace content {

absl::Status ModelImport::CheckMayReplace(const std::string& source) const {
  if (placed_.contains(source))
    return ContentError("import-conflict",
                        Cat("an earlier file of this command also needs the name ", source,
                            "; import this one into another folder with --to"));
  if (!force_ || Stat(project_.Absolute(source)).value_or(FileStat{}).kind != FileKind::kRegular)
    return ContentError(
        "import-conflict",
        Cat(source, " exists; replace it with --force, or choose another folder with --to"));
  return absl::OkStatus();
}

absl::StatusOr<ImportedModel> ModelImport::Add(const std::string& file) {
  const FileStat stat = Stat(file).value_or(FileStat{});
  if (stat.kind != FileKind::kRegular)
    return ContentError("no-such-file", "there is no such file; name a model's file");
  ASSIGN_OR_RETURN(const std::string home, RealPath(DirName(file).empty() ? "." : DirName(file)));
  const std::optional<SourceKind> there = project_.Classify(JoinPath(folder_, BaseName(file)));
  const Kind* kind = there ? there->kind : project_.kinds().ForExtensionOf(file);
  if (kind == nullptr || !kind->import || (there && there->has_command()) ||
      kind->cooked_extension != ".model")
    return ContentError("unknown-format",
                        "its extension is that of no known model format; export it as glTF, FBX, "
                        "OBJ, COLLADA, STL, PLY or 3DS");

  const std::string name = WithoutExtension(BaseName(file)) + ".glb";
  const std::string model = JoinPath(folder_, name);
  if (!project_.Classify(model))
    return ContentError("import-conflict",
                        Cat(model,
                            " would be no source, by its name or by content.toml; rename the file, "
                            "or choose another folder with --to"));
  const FileStat old = Stat(project_.Absolute(model)).value_or(FileStat{});
  if (old.IsSameFile(stat))
    return ContentError("import-conflict",
                        "it would replace itself; it is a source already, so just cook it");
  if (old.exists()) RETURN_IF_ERROR(CheckMayReplace(model));

  // As if the file were dropped into that folder.
  const SettingTable& table = project_.kinds().settings();
  const Settings settings(table, project_.config()
                                     .profiles.at(kDefaultProfile)
                                     .Apply(table, there ? there->settings : SettingValues()));
  ASSIGN_OR_RETURN(const ConvertedModel conversion,
                   ConvertModel(JoinPath(home, BaseName(file)), *kind, settings, worker_,
                                project_.config().limits, images_));
  ImportedModel imported{.diagnostics = conversion.diagnostics};
  std::vector<FileToPlace> files;
  for (const auto& [image, bytes] : conversion.images) {
    const std::string& source = imported.sources.emplace_back(JoinPath(folder_, image));
    const bool exists = Exists(project_.Absolute(source));
    if (exists && HashFile(project_.Absolute(source)).value_or(Hash128{}) == HashBytes(bytes))
      continue;
    if (exists) RETURN_IF_ERROR(CheckMayReplace(source));
    files.push_back({image, bytes, exists});
  }
  // Last, so that a daemon never sees it without its images.
  files.push_back({name, conversion.glb, old.exists()});
  imported.sources.push_back(model);
  RETURN_IF_ERROR(PlaceFiles(project_.Absolute(folder_), files));
  placed_.insert(imported.sources.begin(), imported.sources.end());
  return imported;
}

}  // namespace content
