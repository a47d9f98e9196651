#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/project.h"
#include "cooker/scene/new_document.h"

namespace content {
namespace {

struct NewKind {
  std::string_view name;  // Also its importer's.
  DocumentKind document;
  std::string_view extension;
};

constexpr NewKind kKinds[] = {{"scene", DocumentKind::kScene, ".scene"},
                              {"prototype", DocumentKind::kPrototype, ".prototype"},
                              {"material", DocumentKind::kMaterial, ".mat"},
                              {"texture", DocumentKind::kTexture, ".texture"},
                              {"sprites", DocumentKind::kSprites, ".sprites"}};

// Takes a file's path, a virtual path, or a path within the first source folder.
std::string PlaceOf(const Project& project, const Session& session, const std::string& given) {
  for (const SourceFolder& folder : project.config().sources) {
    if (given.starts_with(folder.mount + "/"))
      return folder.path + given.substr(folder.mount.size());
  }
  std::string path = session.Relative(given, true);
  if (project.FolderOf(path) || given.starts_with('/') || given.starts_with('.')) return path;
  return NormalizePath(JoinPath(project.config().sources[0].path, given));
}

absl::Status WriteNewFile(const std::string& path, const std::string& text) {
  RETURN_IF_ERROR(MakeFolders(DirName(path)));
  const std::string temporary = JoinPath(DirName(path), Cat(".new", kTemporarySuffix));
  absl::Status status = WriteFile(temporary, text);
  if (status.ok()) status = Rename(temporary, path, RenameMode::kNoReplace);
  if (!status.ok()) RemoveFile(temporary).IgnoreError();
  return status.ok() ? status : absl::FailedPreconditionError(status.message());
}

}  // namespace

Outcome RunNew(const Arguments& arguments) {
  const auto* kind = std::find_if(std::begin(kKinds), std::end(kKinds), [&](const NewKind& known) {
    return known.name == arguments.operands[0];
  });
  if (kind == std::end(kKinds))
    return absl::InvalidArgumentError(
        "the kinds are scene, prototype, material, texture and sprites");
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kReading));
  if (session->project().empty())
    return absl::InvalidArgumentError(
        "new writes a file in the project, so it cannot be used with --server");
  Diagnostics reported_by_cook;
  const Project project(
      session->project(),
      LoadConfig(session->project(), AllKinds(), reported_by_cook).value_or(Config{}), AllKinds());

  std::string path = PlaceOf(project, *session, arguments.operands[1]);
  if (Extension(path).empty()) path += kind->extension;
  const std::optional<SourceKind> source = project.Classify(path);
  if (!source || source->kind->name != kind->name || !VirtualPath::Parse(source->stem).ok())
    return absl::InvalidArgumentError(
        Cat(path, " would not be cooked as a ", kind->name,
            "; give a path in a source folder that ends in ", kind->extension,
            Extension(path) == kind->extension && !project.config().more_extensions
                ? ", and set more_extensions = true in content.toml"
                : ""));
  if (Exists(project.Absolute(path))) return absl::AlreadyExistsError(Cat(path, " exists already"));
  RETURN_IF_ERROR(WriteNewFile(project.Absolute(path),
                               NewDocument(kind->document, BaseName(WithoutExtension(path)))));
  if (arguments.json) {
    PrintJson({{"source", path}});
  } else {
    PrintLine(Cat("wrote ", path));
  }
  return Exit::kSuccess;
}

}  // namespace content
