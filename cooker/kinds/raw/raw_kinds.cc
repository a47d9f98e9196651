#include "cooker/kinds/raw/raw_kinds.h"

#include "absl/strings/str_replace.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/link/link_products.h"

namespace content {
namespace {

// A command can see its source's path, so that is part of its job.
constexpr char kSourceSetting[] = "source";

std::optional<Settings> CommandJobSettings(LinkContext& link) {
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
  Settings settings = link.settings();
  settings.Set(kCommandSetting, {0, std::move(command)});
  settings.Set(kSourceSetting, {0, {link.source().path}});
  return settings;
}

void LinkCommand(LinkContext& link) {
  const std::optional<Settings> settings = CommandJobSettings(link);
  const JobOutcome* outcome = settings ? link.Import(link.kind(), *settings) : nullptr;
  if (outcome == nullptr) return;
  LinkOutcome(link, *outcome);
  if (!link.failed()) return;
  // A command that fails does not say all that it read, or whether the fault was its own.
  link.RetryAtNextCook();
  if (outcome->failure.ok()) link.DependOnAnyFile();
}

void CheckForConflictMarks(LinkContext& link) {
  const std::string extension = AsciiLower(Extension(link.source().path));
  const std::vector<std::string>& known = link.kind().extensions;
  if (extension == ".spv" || extension == ".wasm" ||
      std::count(known.begin(), known.end(), extension) == 0)
    return;
  const std::string text =
      "\n" + link.ReadDocument(link.source().path, link.source().hash).value_or("");
  const size_t start = text.find("\n<<<<<<< ");
  if (text.find("\n>>>>>>> ", text.find("\n=======", start)) == std::string::npos) return;
  const std::string_view before(text.data(), start + 1);
  link.Report({Severity::kNote, "conflict-marks", "",
               "it has the marks of a merge conflict, and ships so; resolve that",
               static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n')), 1});
}

// An empty script or shader may be meant, and an empty sound cannot be.
void LinkRaw(LinkContext& link) {
  LinkImport(link);
  const std::string medium = link.kind().MediumOf(link.source().path);
  if (medium.empty() && !link.waiting() && !link.failed()) CheckForConflictMarks(link);
  if (!medium.empty() && link.source().hash == HashBytes(""))
    link.Report({Severity::kNote, "empty-file", "",
                 Cat("the ", medium, " file is empty, and ships so; export or copy it again")});
}

}  // namespace

Kind RawKind() {
  Kind kind{.name = "raw",
            .method = Kind::Method::kCopy,
            .extensions =
                {// Shaders.
                 ".comp", ".frag", ".geom", ".glsl", ".hlsl", ".hlsli", ".metal", ".slang", ".spv",
                 ".tesc", ".tese", ".vert", ".wgsl",
                 // Scripts.
                 ".as", ".js", ".lua", ".luau", ".nut", ".py", ".wasm", ".wren"},
            .link = LinkRaw};
  const auto add = [&](const char* medium, std::initializer_list<const char*> extensions) {
    for (const char* extension : extensions)
      kind.media[kind.extensions.emplace_back(extension)] = medium;
  };
  add("audio", {".aif", ".aiff", ".bank", ".bnk", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus",
                ".wav", ".wem"});
  add("font", {".otf", ".ttc", ".ttf", ".woff", ".woff2"});
  add("video", {".bk2", ".mkv", ".mov", ".mp4", ".ogv", ".webm"});
  return kind;
}

Kind CommandKind() {
  const auto internal = [](const char* name, const char* help) {
    return Setting::List(name, {}, help).With(Setting::kInternal);
  };
  return {.name = kCommandKind,
          .method = Kind::Method::kCommand,
          .settings = {internal(kCommandSetting, "The program and its arguments."),
                       internal(kExtensionSetting, "Added to the name of what it makes."),
                       internal(kSourceSetting, "The source's path.")},
          .link = LinkCommand};
}

}  // namespace content
