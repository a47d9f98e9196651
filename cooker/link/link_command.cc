#include "cooker/link/link_command.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/link/link_outputs.h"
#include "cooker/link/link_products.h"

namespace content {
namespace {

// What its importer needs the file at {output} to be called, where its rule does not say.
std::string DefaultExtension(const LinkContext& link, const Kind& fed) {
  if (fed.needs_extension) return AsciiLower(Extension(link.source().path));
  return fed.cooked_extension.empty() || fed.extensions.empty() ? "" : fed.extensions[0];
}

// Each gives the arguments, with the program's path first, or fails the link.
std::optional<std::vector<std::string>> RuleCommand(LinkContext& link) {
  std::vector<std::string> command = link.settings().List(kCommandSetting);
  const FoundCommand found = link.FindCommand(command);
  if (!found.is_allowed) {
    link.Fail("commands-not-allowed",
              Cat("content.toml would run `", Join(command, " "),
                  "` on it; if you trust this project, run contentctl cook --allow-commands"));
    return std::nullopt;
  }
  if (!found.program) {
    link.Fail("command-not-found",
              Cat("there is no program ", command[0],
                  " that can be run; install it, or mend the rule in content.toml"));
    return std::nullopt;
  }
  for (std::string& argument : command)
    absl::StrReplaceAll({{"{profile}", link.facts().profile}}, &argument);
  command[0] = *found.program;
  return command;
}

std::optional<std::vector<std::string>> ToolCommand(LinkContext& link, const Kind::Tool& tool) {
  const FoundCommand found = link.FindTool(tool.name);
  if (!found.is_allowed) {
    link.Fail("commands-not-allowed",
              Cat("content.toml names a program of its own as ", tool.name,
                  "; if you trust this project, run contentctl cook --allow-commands"));
    return std::nullopt;
  }
  if (!found.program) {
    link.Fail("command-not-found", Cat("it needs ", tool.name,
                                       ", which cannot be found; install that on PATH, or name it "
                                       "under [tools] in content.toml"));
    return std::nullopt;
  }
  std::vector<std::string> command = tool.arguments;
  command.insert(command.begin(), *found.program);
  // A job's key has its arguments.
  command.push_back(found.version);
  return command;
}

// `tool` is null for the command of a rule.
const JobOutcome* Run(LinkContext& link, const Kind::Tool* tool, const Kind& fed) {
  constexpr int kMostCommands = 4;
  if (const auto& output = link.facts().output; output && output->all->depth == kMostCommands) {
    link.Fail("limit-exceeded", Cat("it would go through more than the limit of ", kMostCommands,
                                    " commands; see whether rules match each other's outputs"));
    return nullptr;
  }
  const auto command = tool == nullptr ? RuleCommand(link) : ToolCommand(link, *tool);
  if (!command) return nullptr;
  Settings settings = link.settings();
  const SettingValues& given = link.settings().values();
  settings.Set(kCommandSetting, {0, *command});
  settings.Set(kSourceSetting, {0, {link.source().path}});
  settings.Set(kEnvironmentSetting, {0, ListedVariables(given)});
  if (CommandHas(given, "{settings}"))
    settings.Set(kSettingsFileSetting, {0, {SettingsFileOf(given)}});
  if (fed.name != kCommandKind || HasManyOutputs(given)) settings.Set(kKeepsFilesSetting, {1});
  if (Join(settings.List(kExtensionSetting), "").empty())
    settings.Set(kExtensionSetting, {0, {DefaultExtension(link, fed)}});
  if (tool != nullptr) settings.Set(kQuietSetting, {1});
  return link.Import(*link.kinds().Named(kCommandKind), settings);
}

void FailAsCommand(LinkContext& link, const JobOutcome& outcome) {
  link.Fail();
  // The fault may not be in any file, and with no depfile it may be in any.
  link.RetryAtNextCook();
  if (outcome.failure.ok() && outcome.result.findings.empty()) link.DependOnAnyFile();
}

std::shared_ptr<const Outputs> OutputsOf(const SourceFacts& facts, const JobOutcome& outcome) {
  const JobResult& result = outcome.result;
  Outputs outputs{result.id, facts.output ? facts.output->Place() : facts.source.path,
                  facts.output ? facts.output->all->depth + 1 : 1};
  if (CommandHas(outcome.job.settings, "{output}"))
    outputs.main = "output" + Join(outcome.job.settings.at(kExtensionSetting).texts, "");
  for (size_t i = 0; i < result.embedded.size(); ++i)
    outputs.files[result.findings.at(i)] = result.embedded[i];
  return std::make_shared<const Outputs>(std::move(outputs));
}

}  // namespace

LinkResult LinkCommand(const SourceFacts& facts, const LinkView& view, LinkContext link) {
  const std::optional<Kind::Tool>& own = link.kind().tool;
  const Kind::Tool* tool = own && !link.settings().Has(kCommandSetting) ? &*own : nullptr;
  const Kind& fed = tool != nullptr ? *view.kinds().Named(tool->feeds) : link.kind();
  const JobOutcome* outcome = Run(link, tool, fed);
  const bool keeps_files = outcome != nullptr && outcome->job.settings.contains(kKeepsFilesSetting);
  if (keeps_files) {
    link.Succeeded(*outcome);
  } else if (outcome != nullptr) {
    LinkOutcome(link, *outcome);
  }
  if (outcome != nullptr && (!outcome->failure.ok() || HasErrors(outcome->result.diagnostics)))
    FailAsCommand(link, *outcome);

  LinkResult result = std::move(link).Finish();
  Linked* linked = std::get_if<Linked>(&result);
  if (linked == nullptr) return result;
  // An image exports its textures. Any other exports documents, which follow from its files alone.
  linked->exports_if_failed = !fed.takes_usage;
  if (!keeps_files || linked->delta.keep_as_stale) return result;
  return LinkOutputs(facts, view, OutputsOf(facts, *outcome), fed, std::move(*linked));
}

}  // namespace content
