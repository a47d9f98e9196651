#include "cooker/edits/model_files.h"

#include <algorithm>

#include "base/path.h"
#include "base/text.h"
#include "cooker/edits/references.h"
#include "cooker/queries/users.h"
#include "index/file_table.h"
#include "index/link_table.h"

namespace content {
namespace {

bool IsImage(const Project& project, const std::string& path) {
  const std::optional<SourceKind> kind = project.Classify(path);
  return kind && kind->kind->takes_usage;
}

std::string Way(const Project& project, const std::string& holder, const std::string& file) {
  return RelativePath(NormalizePath(project.Absolute(file)),
                      DirName(NormalizePath(project.Absolute(holder))));
}

std::string AsWritten(const std::string& holder, std::string written) {
  std::replace(written.begin(), written.end(), '\\', '/');
  return NormalizePath(JoinPath(DirName(holder), written));
}

// Which of a model's files `written` stands for, or "". Importers also look for one by its name
// alone, and for a material library under the model's stem.
std::string FileMeant(const std::set<std::string>& files, const std::string& holder,
                      const std::string& written) {
  const std::string exact = ToNfc(AsWritten(holder, written));
  const std::function<bool(const std::string&)> readings[] = {
      [&](const std::string& file) { return ToNfc(file) == exact; },
      [&](const std::string& file) {
        return FoldCase(ToNfc(BaseName(file))) == FoldCase(BaseName(exact));
      },
      [&](const std::string& file) {
        return WithoutExtension(file) == WithoutExtension(holder) &&
               AsciiLower(Extension(file)) == ".mtl" && AsciiLower(Extension(exact)) == ".mtl";
      }};
  for (const auto& is_meant : readings) {
    if (const auto found = std::find_if(files.begin(), files.end(), is_meant); found != files.end())
      return *found;
  }
  return "";
}

// The search finds the only image of a name wherever it is.
bool IsFoundByName(const EditContext& context, const std::string& file, const std::string& now) {
  const std::string name = FoldCase(ToNfc(BaseName(file)));
  return IsImage(context.project(), now) && FoldCase(ToNfc(BaseName(now))) == name &&
         SourceTable(context.catalog.database()).WithFileName(name, SourceState::kPresent).size() ==
             1;
}

}  // namespace

std::map<std::string, std::set<std::string>> FindFilesOfFailing(const EditContext& context) {
  const Project& project = context.project();
  std::map<std::string, std::set<std::string>> found;
  for (const LinkRecord& link :
       LinkTable(context.catalog.database(), context.profile).WithDiagnostics()) {
    const std::optional<SourceKind> kind = project.Classify(link.source);
    if (!link.failed || !kind || !kind->kind->rename_files || kind->has_command()) continue;
    for (std::vector<std::string> holders = {link.source}; !holders.empty();) {
      const std::string holder = holders.back();
      holders.pop_back();
      if (!kind->kind->rename_files(holder, "", {})) continue;
      kind->kind->rename_files(holder, TextOf(context, {}, holder).value_or(""),
                               [&](const std::string& written) {
                                 const std::string file = AsWritten(holder, written);
                                 if (FileTable(context.catalog.database()).Find(file) &&
                                     found[link.source].insert(file).second)
                                   holders.push_back(file);
                                 return std::optional<std::string>();
                               });
    }
  }
  return found;
}

std::set<std::string> FilesOfModel(const EditContext& context, const std::string& model) {
  const Project& project = context.project();
  const std::optional<SourceKind> kind = project.Classify(model);
  if (!kind || !kind->kind->rename_files) return {};
  std::set<std::string> files = FilesUsedBy(context.catalog.database(), context.profile, model);
  if (context.files_of_failing.contains(model))
    files.merge(std::set(context.files_of_failing.at(model)));
  std::erase_if(files, [&](const std::string& file) {
    return project.SourceOf(file) && !IsImage(project, file);
  });
  return files;
}

std::set<std::string> ModelsOfFile(const EditContext& context, const std::string& file) {
  std::set<std::string> models = UsersOfFile(context.catalog.database(), context.profile, file);
  for (const auto& [model, files] : context.files_of_failing) {
    if (files.contains(file)) models.insert(model);
  }
  std::erase_if(models, [&](const std::string& model) {
    return !FilesOfModel(context, model).contains(file);
  });
  return models;
}

std::map<std::string, std::string> ModelsMisledBy(const EditContext& context,
                                                  const std::string& file,
                                                  const std::string& place) {
  const Project& project = context.project();
  const SourceTable sources(context.catalog.database());
  const auto steps = [&](const std::string& model, const std::string& image) {
    return Split(Way(project, model, image), '/').size();
  };
  std::map<std::string, std::string> misled;
  if (!IsImage(project, place)) return misled;
  for (const std::string& image :
       sources.WithFileName(FoldCase(BaseName(place)), SourceState::kPresent)) {
    if (sources.Summary(image).value_or(SourceSummary{}).hash ==
        sources.Summary(file).value_or(SourceSummary{}).hash)
      continue;
    for (const std::string& model : ModelsOfFile(context, image)) {
      // A model in a text format has its paths kept exact.
      if (!project.Classify(model)->kind->rename_files(model, "", {}) &&
          steps(model, place) <= steps(model, image))
        misled[model] = image;
    }
  }
  return misled;
}

absl::StatusOr<std::vector<std::string>> FollowFiles(const EditContext& context,
                                                     const std::string& model, const Placing& place,
                                                     FileChanges* changes) {
  const Project& project = context.project();
  const std::set<std::string> files = FilesOfModel(context, model);
  std::set<std::string> astray;
  std::vector<std::string> holders = {model};
  for (const std::string& file : files) {
    if (Way(project, model, file) != Way(project, place(model), place(file))) astray.insert(file);
    if (!IsImage(project, file)) holders.push_back(file);
  }
  if (files.empty() || (astray.empty() && BaseName(place(model)) == BaseName(model)))
    return std::vector<std::string>();

  const SourceKind kind = *project.Classify(model);
  for (const std::string& holder : holders) {
    if (changes == nullptr || kind.has_command() || !kind.kind->rename_files(holder, "", {}))
      continue;
    const auto renaming = [&](const std::string& written) -> std::optional<std::string> {
      const std::string file = FileMeant(files, holder, written);
      if (file.empty()) return std::nullopt;
      astray.erase(file);
      const std::string way = Way(project, place(holder), place(file));
      const bool is_by_stem =
          FoldCase(ToNfc(written)).find(FoldCase(ToNfc(BaseName(file)))) == std::string::npos;
      return way != Way(project, holder, file) || (is_by_stem && place(holder) != holder)
                 ? std::optional(way)
                 : std::nullopt;
    };
    // From the file itself, since several models may share one library.
    absl::StatusOr<std::string> bytes = TextOf(context, {}, holder);
    if (IsContentError(bytes.status())) continue;
    RETURN_IF_ERROR(bytes.status());
    std::optional<std::string> text = kind.kind->rename_files(holder, *bytes, renaming);
    if (text) changes->Write(holder, *std::move(bytes), *std::move(text));
  }
  std::erase_if(astray,
                [&](const std::string& file) { return IsFoundByName(context, file, place(file)); });
  return std::vector(astray.begin(), astray.end());
}

}  // namespace content
