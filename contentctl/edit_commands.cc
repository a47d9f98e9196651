#include <algorithm>
#include <span>

#include "absl/strings/str_format.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/text.h"
#include "client/wire.h"
#include "content/internal/v1/project.grpc.pb.h"
#include "contentctl/call.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"
#include "cooker/project/glob.h"

namespace content {
namespace {

namespace api = internal::v1;
using Editor = v1::EditorService::Stub;

absl::StatusOr<std::unique_ptr<Session>> OpenForEdit(const Arguments& arguments) {
  return Session::Open(arguments, Session::Need::kWriting);
}

// `json` has the fields that come before those of every edit.
Exit Print(const v1::Edit& edit, const Arguments& arguments, Output json = Output::object()) {
  Diagnostics diagnostics = FromWire(edit.diagnostics());
  if (arguments.json) {
    json["moved"] = Output::array();
    for (const v1::Edit::Moved& moved : edit.moved())
      json["moved"].push_back({{"from", moved.from()}, {"to", moved.to()}});
    json.update({{"rewritten", FromWire(edit.rewritten())},
                 {"trashed", FromWire(edit.trashed())},
                 {"dry_run", arguments.dry_run},
                 {"diagnostics", ToJson(diagnostics)}});
    PrintJson(json);
    return Judge(diagnostics, false);
  }
  const std::string move = arguments.dry_run ? "would move " : "moved ";
  const std::string rewrite = Cat(arguments.dry_run ? "would rewrite " : "rewrote ",
                                  edit.moved().empty() ? "" : "references in ");
  for (const v1::Edit::Moved& moved : edit.moved())
    PrintLine(Cat(move, moved.from(), " to ", moved.to()));
  for (const std::string& path : edit.trashed()) PrintLine(Cat(move, path, " to .trash/"));
  for (const std::string& path : edit.rewritten()) PrintLine(rewrite + path);
  if (edit.moved().empty() && edit.trashed().empty() && edit.rewritten().empty())
    PrintLine("nothing to change");
  PrintDiagnostics(diagnostics);
  return Judge(diagnostics, false);
}

// A file's name may hold an equals sign too.
bool IsAssignment(const std::string& operand) {
  const size_t equals = operand.find('=');
  return equals != std::string::npos && operand.find('/') > std::min(equals, operand.find('.')) &&
         !Exists(operand);
}

}  // namespace

Outcome RunSettings(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kReading));
  v1::GetSettingsRequest request;
  request.set_profile(arguments.profile);
  request.set_name(ToWire(session->Relative(arguments.operands[0])));
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::GetSettings, request));
  Output list = Output::array();
  for (const v1::Setting& setting : response.settings()) {
    list.push_back({{"name", setting.name()},
                    {"value", Output::parse(setting.value(), nullptr, false)},
                    {"help", setting.help()},
                    {"origin", setting.origin()},
                    {"place", setting.place()}});
    if (arguments.json) continue;
    PrintLine(absl::StrFormat("%-36s %s", Cat(setting.name(), " = ", setting.value()),
                              setting.place().empty() ? "default" : "from " + setting.place()));
    PrintLine("    " + setting.help());
  }
  if (arguments.json) PrintJson({{"source", response.source()}, {"settings", list}});
  if (!arguments.json && list.empty()) PrintLine(Cat("no setting applies to ", response.source()));
  return Exit::kSuccess;
}

Outcome RunSet(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  v1::SetSettingsRequest request;
  request.set_dry_run(arguments.dry_run);
  for (const std::string& operand : arguments.operands) {
    const size_t equals = operand.find('=');
    if (IsAssignment(operand)) {
      (*request.mutable_settings())[ToWire(operand.substr(0, equals))] =
          ToWire(operand.substr(equals + 1));
    } else {
      request.add_names(ToWire(session->Relative(operand)));
    }
  }
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::SetSettings, request));
  return Print(response.edit(), arguments);
}

// By the call that a cook token may make, and that follows links.
Outcome RunMove(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  api::MoveRequest request;
  for (const std::string& path :
       std::span(arguments.operands).first(arguments.operands.size() - 1)) {
    if (path.starts_with("/Content/") && !Exists(path))
      return absl::InvalidArgumentError(
          "mv takes the paths of sources, such as assets/props/Crate.glb; contentctl resolve gives "
          "an asset's");
    request.add_paths(NormalizePath(session->Relative(path, true)));
  }
  request.set_to(session->Relative(arguments.operands.back(), true));
  if (arguments.keep_models) request.set_keep_models(*arguments.keep_models);
  request.set_force(arguments.force);
  request.set_dry_run(arguments.dry_run);
  ASSIGN_OR_RETURN(const auto response,
                   Call(session->channel(), &api::ProjectService::Stub::Move, request));
  return Print(response.edit(), arguments, {{"from", request.paths(0)}, {"to", response.path()}});
}

Outcome RunRemove(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  v1::RemoveRequest request;
  for (const std::string& name : arguments.operands)
    request.add_names(ToWire(session->Relative(name)));
  request.set_force(arguments.force);
  request.set_dry_run(arguments.dry_run);
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::Remove, request));
  return Print(response.edit(), arguments);
}

Outcome RunReplace(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  v1::ReplaceRequest request;
  request.set_old_name(ToWire(session->Relative(arguments.operands[0])));
  request.set_new_name(ToWire(session->Relative(arguments.operands[1])));
  request.set_dry_run(arguments.dry_run);
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::Replace, request));
  return Print(response.edit(), arguments);
}

Outcome RunSave(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  v1::SaveSourceRequest request;
  ASSIGN_OR_RETURN(*request.mutable_data(), ReadFile(arguments.operands[0]));
  request.set_path(ToWire(session->Relative(arguments.operands[1], true)));
  request.set_hash(ToWire(arguments.hash));
  request.set_dry_run(arguments.dry_run);
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::SaveSource, request));
  return Print(response.edit(), arguments, {{"hash", response.hash()}});
}

Outcome RunUnused(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, OpenForEdit(arguments));
  v1::ListUnusedRequest request;
  request.set_profile(arguments.profile);
  for (const std::string& root : arguments.operands)
    request.add_roots(ToWire(IsBareGlob(root) ? root : session->Relative(root)));
  ASSIGN_OR_RETURN(const auto response, Call(session->channel(), &Editor::ListUnused, request));
  Output files = Output::array();
  uint64_t bytes = 0;
  for (const v1::ListUnusedResponse::File& file : response.files()) {
    bytes += file.size();
    files.push_back({{"path", file.path()}, {"bytes", file.size()}});
    if (!arguments.json)
      PrintLine(absl::StrFormat("%11s  %s", FormatSize(file.size()), file.path()));
  }
  const std::vector<std::string> failing = FromWire(response.failing());
  if (arguments.json) {
    PrintJson({{"files", files}, {"bytes", bytes}, {"failing", failing}});
  } else {
    PrintLine(Cat(Counted(files.size(), "unused file"), ", ", FormatSize(bytes)));
    if (!failing.empty())
      PrintLine(Cat("some may be used all the same, as there are errors in ", SomeOf(failing)));
  }
  return failing.empty() ? Exit::kSuccess : Exit::kContentErrors;
}

}  // namespace content
