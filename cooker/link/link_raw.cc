#include "absl/strings/str_replace.h"
#include "base/text.h"
#include "cooker/link/source_link.h"
#include "cooker/project/commands.h"

namespace content {
namespace {

std::optional<CommandSettings> CommandFor(SourceLink& link) {
  const std::vector<std::string>& written = link.settings.command;
  const std::optional<std::string> program = FindProgram(link.world.project, written.at(0));
  if (!IsAllowed(link.world.project.root(), written)) {
    link.Fail("commands-not-allowed",
              Cat("content.toml would run `", Join(written, " "),
                  "` on it; if you trust this project, run contentctl cook --allow-commands"));
  } else if (!program) {
    link.Fail("command-not-found",
              Cat("there is no program ", written[0],
                  " that can be run; install it, or mend the rule in content.toml"));
  } else {
    CommandSettings command{written, link.source.path, link.settings.extension};
    for (std::string& argument : command.arguments)
      absl::StrReplaceAll({{"{profile}", link.world.profile}}, &argument);
    command.arguments[0] = *program;
    return command;
  }
  return std::nullopt;
}

}  // namespace

void LinkRaw(const Importer& importer, SourceLink& link) {
  const bool runs_command = importer.name == kCommandImporter;
  const std::optional<CommandSettings> command =
      runs_command ? CommandFor(link) : CommandSettings{};
  const JobOutcome* outcome = command ? link.Demand(importer, {.command = *command}) : nullptr;
  if (outcome == nullptr) return;
  if (!link.Succeeded(*outcome)) {
    // A command that fails does not say all that it read, or whether the fault was its own.
    link.output.delta.keep_as_stale = link.output.retry = true;
    if (outcome->failure.ok()) link.output.mentions.insert(kAnyFileTopic);
    return;
  }
  link.context.SetUses({});
  link.Identify({}, {});
  link.Add(link.source.name, link.source.identity.guid, outcome->result.products[0].descriptor,
           outcome->result);
}

}  // namespace content
