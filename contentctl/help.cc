#include "contentctl/help.h"

#include <map>
#include <vector>

#include "base/text.h"

namespace content {
namespace {

class Formatter final : public CLI::Formatter {
 public:
  std::string make_option_usage(const CLI::Option* option) const override {
    return option->get_description();
  }
  std::string make_positionals(const CLI::App* /*app*/) const override { return ""; }
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string type = option->get_type_name();
    return option->get_expected_min() == 0 ? "" : " " + type.substr(0, type.find(':'));
  }
  std::string make_option_name(const CLI::Option* option, bool /*is_positional*/) const override {
    std::vector<std::string> names;
    for (const std::string& name : option->get_snames()) names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    return Join(names, ",");
  }
};

}  // namespace

std::shared_ptr<CLI::Formatter> PlainFormatter() { return std::make_shared<Formatter>(); }

std::string ExamplesOf(const std::string& command) {
  static const auto* const examples = new std::map<std::string, std::vector<std::string>>{
      {"cat", {"/Content/props/Crate.model >Crate.bin"}},
      {"certificate", {"cook.lan 192.168.1.20"}},
      {"clean", {"--dry-run"}},
      {"cook", {"--profile mobile", "--frozen --strict"}},
      {"deps", {"/Content/scenes/Yard.scene", "--reverse assets/textures/Planks.png"}},
      {"diff", {"1.0.pak 1.1.pak"}},
      {"export", {"build/content --only /Content/scenes/Yard.scene"}},
      {"extract", {"/Content/props/Crate.model -o Crate.glb"}},
      {"help", {"mv"}},
      {"import", {"Crate.fbx --to assets/props"}},
      {"init", {"--git"}},
      {"inspect", {"assets/props/Crate.glb"}},
      {"ls", {"--recursive /Content/props"}},
      {"merge-meta", {"%O %A %B"}},
      {"mv",
       {"assets/Crate.gltf assets/Barrel.gltf assets/props/", "--dry-run assets/ui assets/hud"}},
      {"new", {"scene assets/scenes/Yard.scene"}},
      {"pack", {"game.pak", "patch.pak --base game.pak"}},
      {"replace", {"/Content/Old.mat /Content/New.mat"}},
      {"resolve", {"assets/props/Crate.glb 3B1F0C9A77D2E405"}},
      {"rm", {"assets/props/Crate.glb"}},
      {"save", {"edited.scene assets/scenes/Yard.scene --hash SHA256"}},
      {"set",
       {"assets/ui/*.png mips=false compression=none",
        "assets/Crate.glb materials.Wood=/Content/Oak.mat lods="}},
      {"settings", {"assets/textures/Planks.png --profile mobile"}},
      {"stats", {"--from game.pak"}},
      {"status", {"--json"}},
      {"token", {"create --role edit level-editor", "revoke level-editor"}},
      {"unused", {"'/Content/ui/**' /Content/Hero.model"}},
      {"validate", {"--strict", "game.pak"}},
      {"watch", {"--problems"}},
      {"why", {"assets/props/Crate.glb"}}};
  std::string text = "Examples:";
  for (const std::string& example : examples->at(command))
    text += Cat("\n  contentctl ", command, " ", example);
  return text;
}

std::string UnknownArgument(const CLI::App& command, const std::string& argument) {
  const bool is_option = argument.starts_with('-');
  std::vector<std::string> known;
  for (const CLI::App* app = &command; app != nullptr && is_option; app = app->get_parent()) {
    for (const CLI::Option* option : app->get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
  }
  if (command.get_parent() != nullptr && !is_option)
    return Cat(argument, " is one operand too many; see contentctl help ", command.get_name());
  for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
  return Cat(command.get_parent() == nullptr ? "there is no command or option "
                                             : command.get_name() + " has no option ",
             argument, DidYouMean(argument.substr(0, argument.find('=')), known));
}

}  // namespace content
