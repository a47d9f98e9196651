#include <CLI/CLI.hpp>

#include <csignal>
#include <cstdio>

#include "base/diagnostic.h"
#include "base/json.h"
#include "base/text.h"
#include "base/version.h"
#include "contentctl/commands.h"
#include "contentctl/help.h"
#include "cooker/jobs/worker_main.h"
#include "cooker/kinds/all_kinds.h"
#include "server/access/grpc_host.h"

namespace content {
namespace {

class CommandLine {
 public:
  CommandLine()
      : app_(
            "Cooks a project's assets, and looks at the results. It works with and without "
            "contentd.",
            "contentctl") {
    app_.formatter(PlainFormatter());
    app_.require_subcommand(1)->fallthrough()->footer(
        "An ASSET is a virtual path, an AssetKey, a GUID or a source's path.\nExit codes: 0 "
        "success; 1 errors in the content, or no such asset; 2 could not run.");
    app_.set_version_flag("--version", Cat("contentctl ", kVersion));
    app_.add_option("--project", args_.project,
                    "The project's folder; by default the nearest with content.toml or assets/")
        ->type_name("DIR");
    app_.add_option("--server", args_.server, "Use the daemon at this address")
        ->type_name("ADDRESS");
    app_.add_option("--profile", args_.profile, "The profile to use; desktop by default")
        ->type_name("NAME");
    app_.add_option("--from", args_.from,
                    "Read this loose root or pak instead of a project; repeat it for each layer")
        ->type_name("ROOT|PAK")
        ->allow_extra_args(false);
    app_.add_flag("--allow-commands", args_.allow_commands,
                  "Allow the commands that content.toml has now, from now on");
    app_.add_flag("--json", args_.json, "Print JSON");
    AddProjectCommands();
    AddEditingCommands();
    AddReadingCommands();
    AddRootCommands();
    AddShippingCommands();
    AddCredentialCommands();
    Add("help", nullptr, "Show this, or a command's options and examples", "[COMMAND]", 0, 1);
  }

  int Run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      const std::vector<std::string> left = app_.remaining(true);
      if (!left.empty() && error.get_exit_code() != 0)
        return Fail(absl::InvalidArgumentError(UnknownArgument(
            app_.get_subcommands().empty() ? app_ : *app_.get_subcommands()[0], left[0])));
      return app_.exit(error) == 0 ? 0 : static_cast<int>(Exit::kCannotRun);
    }
    const CLI::App* chosen = app_.get_subcommands()[0];
    if (commands_[chosen] == nullptr) return Help();
    if (!args_.from.empty() && !takes_root_.contains(chosen))
      return Fail(absl::InvalidArgumentError(
          Cat(chosen->get_name(), " works on a project, so it takes no --from")));
    const Outcome outcome = commands_[chosen](args_);
    if (!outcome.ok()) return Fail(outcome.status());
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      return Fail(absl::UnavailableError("cannot write the output"));
    return static_cast<int>(*outcome);
  }

 private:
  using Command = Outcome (*)(const Arguments&);

  CLI::App* Add(const std::string& name, Command command, const std::string& help,
                const std::string& operand = "", int least = 1, int most = 1) {
    CLI::App* added = app_.add_subcommand(name, help)->footer(ExamplesOf(name));
    if (!operand.empty())
      added->add_option("OPERANDS", args_.operands, operand)
          ->expected(std::max(least, 1), most)
          ->required(least > 0)
          ->allow_extra_args(most < 0)
          ->type_name("");
    commands_[added] = command;
    return added;
  }

  int Help() {
    const std::vector<std::string> operands = args_.operands;
    app_.clear();
    for (const CLI::App* command : app_.get_subcommands({})) {
      if (operands.empty() || command->get_name() != operands[0]) continue;
      std::fputs(command->help("contentctl").c_str(), stdout);
      return 0;
    }
    if (!operands.empty())
      return Fail(absl::InvalidArgumentError(UnknownArgument(app_, operands[0])));
    std::fputs(app_.help().c_str(), stdout);
    return 0;
  }

  // A flag and its opposite, with a default that the project decides.
  static void AddSwitch(CLI::App* command, const std::string& name, std::optional<bool>& value,
                        const std::string& help) {
    command->add_flag_function(
        Cat("--", name, ",!--no-", name), [&value](int64_t count) { value = count > 0; },
        help + "; the default under version = 2");
  }

  CLI::App* Editing(CLI::App* command) {
    command->add_flag("--dry-run", args_.dry_run, "Only say what would be done");
    return command;
  }

  void AddEditingCommands() {
    Add("settings", RunSettings, "Show an asset's settings, and where each comes from", "ASSET");
    Editing(Add("set", RunSet, "Write settings in metas; KEY= takes one out",
                "ASSET... KEY=VALUE...", 2, -1));
    CLI::App* move =
        Editing(Add("mv", RunMove, "Move sources or folders, and keep what names them true",
                    "FROM... TO", 2, -1));
    AddSwitch(move, "keep-models", args_.keep_models,
              "Take a model's own files along, and refuse to break it");
    move->add_flag("--force", args_.force,
                   "Move even if that breaks a model, or drops an extension");
    Editing(Add("rm", RunRemove, "Move sources or folders that nothing uses to .trash/", "PATH...",
                1, -1))
        ->add_flag("--force", args_.force, "Remove even what is in use");
    Editing(Add("replace", RunReplace, "Make every reference to one asset name another", "OLD NEW",
                2, 2));
    Editing(Add("save", RunSave, "Copy a file over a source, unless that has changed",
                "FILE SOURCE", 2, 2))
        ->add_option("--hash", args_.hash,
                     "Of the source as it was read; leave it out for a new one")
        ->type_name("SHA256");
    Add("unused", RunUnused, "List the source files that no scene, pak or named asset reaches",
        "[ASSET...]", 0, -1);
  }

  CLI::App* Reading(CLI::App* command) {
    takes_root_.insert(command);
    command->add_flag("--wait", args_.wait, "First wait until everything saved so far is cooked");
    return command;
  }

  void AddProjectCommands() {
    AddSwitch(Add("init", RunInit, "Write a commented content.toml and the folders"), "git",
              args_.git, "Set up LFS, line ends and the merging of metas");
    Add("merge-meta", RunMergeMeta, "For git: merge two metas by key, into OURS",
        "BASE OURS THEIRS", 3, 3);
    CLI::App* cook = Add("cook", RunCook, "Bring the root up to date with everything saved so far");
    cook->add_flag("--frozen", args_.frozen, "Write nothing in the source folders");
    cook->add_flag("--strict", args_.strict, "Make warnings errors");
    cook->add_option("--jobs", args_.jobs,
                     "How many imports to run at once; by default one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, 256));
    Add("status", RunStatus, "Show pending and failing sources; cooks nothing");
    CLI::App* why = Add("why", RunWhy,
                        "Say why an asset last cooked, or is pending, failing or missing; with "
                        "--from, what brought it into a pak",
                        "ASSET");
    why->add_option("--only", args_.pak.only, "Say which of these would bring it into a pak")
        ->type_name("ASSET");
    takes_root_.insert(why);
    Add("new", RunNew, "Write a scene, prototype, material, texture or sprites file", "KIND PATH",
        2, 2);
    Add("watch", RunWatch, "Print a line for each new generation; needs contentd")
        ->add_flag("--problems", args_.problems, "Print the diagnostics and the progress instead");
    CLI::App* import =
        Add("import", RunImport, "Convert models to glTF in the project, with their textures",
            "FILE...", 1, -1);
    import->add_option("--to", args_.to, "The folder to write to; assets/glTF by default")
        ->type_name("DIR");
    import->add_flag("--force", args_.force, "Replace files that are there, keeping their GUIDs");
    CLI::App* clean =
        Add("clean", RunClean,
            "Move orphan metas to .trash/, prune metas, and free cooked data that nothing uses");
    Editing(clean);
    clean->add_flag("--unmanaged", args_.unmanaged, "Also move sources that have no meta");
  }

  void AddReadingCommands() {
    Reading(Add("ls", RunList, "Browse virtual paths", "[PREFIX]", 0, 1))
        ->add_flag("-r,--recursive", args_.recursive, "Include what is in subfolders");
    Reading(Add("resolve", RunResolve, "Give the path, key and GUID from any one of them",
                "ASSET...", 1, -1));
    CLI::App* deps = Reading(Add("deps", RunDeps, "List what an asset needs", "ASSET"));
    deps->add_flag("--reverse", args_.reverse, "List what needs it instead");
    AddSwitch(deps, "whole-source", args_.whole_source,
              "With --reverse, take a file's path for all that is made from it or reads it");
    deps->add_flag("--direct", args_.direct, "Go only one step");
    deps->add_flag("--dot", args_.dot, "Print a Graphviz graph");
    Reading(Add("inspect", RunInspect, "Show an asset's decoded content", "ASSET"));
    Reading(Add("stats", RunStats, "Show sizes, slow imports, and assets that no scene reaches"));
    Reading(Add("cat", RunCat, "Write an asset's descriptor to standard output", "ASSET"));
    Reading(
        Add("extract", RunExtract, "Write a cooked asset as a file that other tools open", "ASSET"))
        ->add_option(
            "-o,--output", args_.output,
            "A .glb for a model, scene or mesh; a .png or .dds for a texture; a .json for data")
        ->required()
        ->type_name("FILE");
  }

  void AddRootCommands() {
    CLI::App* validate =
        Add("validate", RunValidate,
            "Check the project, or the given roots and paks; changes nothing", "[PATH...]", 0, -1);
    takes_root_.insert(validate);
    validate->add_flag("--strict", args_.strict, "Make warnings errors");
    validate->add_flag("--reproducible", args_.reproducible, "Also cook afresh, and compare");
    validate
        ->add_option("--error", args_.errors,
                     "Make warnings with this code errors, such as key-collision")
        ->type_name("CODE")
        ->allow_extra_args(false);
    takes_root_.insert(Add("diff", RunDiff,
                           "Compare the content of two roots or paks, or say what a layer changes",
                           "A [B...]", 1, -1));
  }

  void AddShippingCommands() {
    CLI::App* pack =
        Add("pack", RunPack, "Cook, and write a pak; with no file, each [[pak]] of content.toml",
            "[FILE]", 0, 1);
    PakSettings& pak = args_.pak;
    for (CLI::App* shipping :
         {Add("export", RunExport, "Cook, and write the canonical loose root", "DIR"), pack}) {
      shipping
          ->add_option("--only", pak.only,
                       "Only these assets, folders or globs, and what they need")
          ->type_name("NAME");
      shipping->add_option("--except", pak.except, "Leave out these assets, folders or globs")
          ->type_name("NAME");
      shipping->add_flag("--frozen", args_.frozen, "Write nothing in the source folders");
    }
    AddSwitch(pack, "compress", pak.compress, "Write pak version 2, which is compressed");
    pack->add_option("--base", pak.bases,
                     "Write a patch of this pak, or with --only a DLC; repeat it for each layer")
        ->type_name("PAK")
        ->allow_extra_args(false);
    pack->add_flag("--patch", pak.is_patch,
                   "With --base, write a patch even with --only, or of a mod");
    pack->add_option("--like", pak.like, "Keep this pak's unchanged blocks where they are")
        ->type_name("PAK");
    pack->add_option("--jobs", args_.jobs, "How many threads to use; by default one for each core")
        ->type_name("N")
        ->check(CLI::Range(1, 256));
  }

  void AddCredentialCommands() {
    CLI::App* token =
        Add("token", RunToken,
            "Manage a server's tokens: token create NAME, token list, token revoke NAME",
            "ACTION [NAME]", 1, -1);
    token
        ->add_option("--role", args_.role,
                     "What a new token allows: read, cook or edit; read by default")
        ->type_name("ROLE")
        ->check(CLI::IsMember({"read", "cook", "edit"}));
    CLI::App* certificate =
        Add("certificate", RunCertificate,
            "Make a server's self-signed certificate, for the names that clients use", "[HOST...]",
            0, -1);
    certificate->add_flag("--force", args_.force, "Replace the one that is there");
    for (CLI::App* command : {token, certificate})
      command
          ->add_option("--credentials", args_.credentials,
                       "The server's folder; by default .contentd in the project, or with no "
                       "project that of a cook server")
          ->type_name("DIR");
  }

  int Fail(const absl::Status& status) const {
    const bool in_content = absl::IsNotFound(status) || IsContentError(status);
    const Diagnostic diagnostic = ToDiagnostic(status);
    std::fprintf(stderr, "contentctl: %s\n", Printable(std::string(status.message())).c_str());
    if (args_.json) {
      const std::string code = IsContentError(status) ? diagnostic.code
                               : in_content           ? "no-such-asset"
                                                      : "cannot-run";
      std::puts(Cat(R"({"assets": [], "diagnostics": [{"severity": "error", "code": )",
                    QuoteJson(code), R"(, "source": null, "message": )",
                    QuoteJson(diagnostic.message), "}]}")
                    .c_str());
    }
    return static_cast<int>(in_content ? Exit::kContentErrors : Exit::kCannotRun);
  }

  CLI::App app_;
  Arguments args_;
  std::map<const CLI::App*, Command> commands_;
  std::set<const CLI::App*> takes_root_;
};

}  // namespace

}  // namespace content

// NOLINTNEXTLINE(bugprone-exception-escape): CLI11 throws only for a mistake in declaring options.
int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == content::kWorkerFlag) return content::WorkerMain(content::AllKinds());
  std::signal(SIGXFSZ, SIG_IGN);
  content::SetUpGrpcForProgram();
  content::ReuseFreedMemory();
  return content::CommandLine().Run(argc, argv);
}
