#include "cooker/queries/idle_config.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/link/topics.h"
#include "cooker/project/glob.h"
#include "index/file_table.h"
#include "index/link_table.h"

namespace content {
namespace {

using Wanted = std::function<bool(const std::string& path, const std::string& relative)>;

Diagnostic NoEffect(uint32_t line, std::string message) {
  return {Severity::kNote,    "no-effect", kConfigFileName,
          std::move(message), line,        line == 0 ? 0U : 1U};
}

// How many bytes at its start stand for themselves in any path, whatever its Unicode form.
size_t LiteralStart(std::string_view glob) {
  return std::find_if(glob.begin(), glob.end(),
                      [](char c) {
                        return (c & 0x80) != 0 ||
                               std::string_view("*?[\\").find(c) != std::string_view::npos;
                      }) -
         glob.begin();
}

std::string_view LongestLiteral(std::string_view glob) {
  std::string_view longest;
  for (std::string_view piece : Split(glob.substr(0, glob.find_first_of("[\\")), '/')) {
    while (!piece.empty()) {
      const size_t size = LiteralStart(piece);
      if (size > longest.size()) longest = piece.substr(0, size);
      piece.remove_prefix(std::min(size + 1, piece.size()));
    }
  }
  return longest;
}

class GlobChecker {
 public:
  GlobChecker(const Project& project, Database& database)
      : project_(project), database_(database), files_(database) {}

  Diagnostics Run() && {
    const Config& config = project_.config();
    CheckGlobs(config.exclude, "the exclusion", config.exclude_line);
    for (const Rule& rule : config.rules) {
      if ((CheckGlobs(rule.match, "the rule's glob", rule.line) || rule.match.empty()) &&
          std::none_of(rule.match.begin(), rule.match.end(),
                       [&](const std::string& glob) { return MatchesAnOutput(glob); }))
        CheckRule(rule);
    }
    for (const Budget& budget : config.budgets) {
      const auto is_source = [&](const std::string& path, const std::string& /*relative*/) {
        return project_.Classify(path).has_value();
      };
      if (CheckGlobs(budget.match, "the budget's glob", budget.line) &&
          !AnyMatch(budget.match, is_source))
        found_.push_back(
            NoEffect(budget.line, "the budget matches only files that are not sources"));
    }
    return std::move(found_);
  }

 private:
  // The catalog passes over most files, so this seldom looks at many.
  bool AnyMatch(const std::vector<std::string>& globs, const Wanted& wanted) const {
    for (const SourceFolder& folder : project_.config().sources) {
      const auto matches = [&](const std::string& path) {
        if (path.ends_with(kMetaExtension) || !project_.FolderOf(path)) return false;
        const std::string relative = path.substr(folder.path.size() + 1);
        return MatchesGlobs(globs, relative) && (!wanted || wanted(path, relative));
      };
      for (std::string_view glob : globs) {
        if (glob.starts_with('!')) continue;
        const bool is_anchored = glob.find('/') < glob.size() - 1;
        if (glob.starts_with('/')) glob.remove_prefix(1);
        // One byte less, since a file may have the whole of it as its path.
        const size_t known = is_anchored ? std::max<size_t>(LiteralStart(glob), 1) - 1 : 0;
        if (files_.FirstOf(Cat(folder.path, "/", glob.substr(0, known)), LongestLiteral(glob),
                           matches))
          return true;
      }
    }
    return false;
  }

  bool MatchesAnOutput(const std::string& glob) const {
    return !LinkTable::DependantsOf(database_, GlobUsedTopic(glob)).empty();
  }

  // Returns whether any matches a file.
  bool CheckGlobs(const std::vector<std::string>& globs, std::string_view subject, uint32_t line) {
    bool any = false;
    for (const std::string& written : globs) {
      const std::string glob = written.substr(written.starts_with('!') ? 1 : 0);
      if (AnyMatch({glob}, nullptr)) {
        any = true;
      } else if (!MatchesAnOutput(written)) {
        found_.push_back(
            NoEffect(line, Cat(subject, " \"", written, "\" matches no file", Cause(glob))));
      }
    }
    return any;
  }

  std::string Cause(const std::string& glob) const {
    const std::string path = "/" + NormalizePath(glob.starts_with('/') ? glob.substr(1) : glob);
    for (const SourceFolder& folder : project_.config().sources) {
      for (const std::string& start : {"/" + folder.path, folder.mount}) {
        if (!IsWithin(path, start)) continue;
        return Cat("; globs are relative to the source folder",
                   start == folder.mount ? " and are no virtual paths" : "", ", so leave out ",
                   start == folder.mount ? start : folder.path, "/");
      }
    }
    if (glob.find('{') != std::string::npos)
      return "; braces are not expanded, so list each glob by itself";
    if (glob.find('\\') != std::string::npos) return "; write / between folders";
    if (glob.starts_with("./")) return "; leave out ./";
    if (absl::StripAsciiWhitespace(glob) != glob) return "; it starts or ends with a space";
    if (glob.find(',') != std::string::npos) return "; list each glob as a string of its own";
    const std::string extension = Extension(glob);
    for (const Kind& kind : project_.kinds().all()) {
      if (!extension.empty() && kind.cooked_extension == extension &&
          project_.kinds().ForExtensionOf(glob) == nullptr)
        return Cat("; globs match sources, and ", extension, " is what they cook to");
    }
    return NearMiss(glob);
  }

  std::string NearMiss(const std::string& glob) const {
    for (const std::string& other : {absl::AsciiStrToLower(glob), absl::AsciiStrToUpper(glob)}) {
      if (other != glob && AnyMatch({other}, nullptr))
        return Cat("; letter case counts, and \"", other, "\" would match");
    }
    // The first folder on its way that is not there.
    std::string folder = project_.config().sources.empty() ? "" : project_.config().sources[0].path;
    const std::string literal = glob.substr(0, LiteralStart(glob));
    for (const std::string_view name :
         Split(std::string_view(literal).substr(0, literal.rfind('/')), '/')) {
      if (files_.Find(JoinPath(folder, name))) {
        folder = JoinPath(folder, name);
        continue;
      }
      std::vector<std::string> names;
      for (const ScannedFile& file : files_.InFolder(folder)) {
        if (file.kind == FileKind::kFolder) names.push_back(BaseName(file.path));
      }
      return DidYouMean(name, names);
    }
    return "";
  }

  const Rule* LastImporterRule(const std::string& relative) const {
    const Rule* last = nullptr;
    for (const Rule& rule : project_.config().rules) {
      if (!rule.importer.empty() && MatchesGlobs(rule.match, relative)) last = &rule;
    }
    return last;
  }

  void CheckRule(const Rule& rule) {
    const KindTable& kinds = project_.kinds();
    std::set<std::string> unapplied;
    for (const auto& [name, value] : rule.settings) {
      const Setting* row = kinds.settings().Find(name);
      if (row != nullptr && !row->Is(Setting::kInternal)) unapplied.insert(row->name);
      if (row != nullptr && row->name == kOwnTable)
        unapplied.insert(name.substr(name.find('.') + 1));
    }
    bool has_source = false;
    const Rule* hider = nullptr;
    bool is_hidden = !rule.importer.empty();
    AnyMatch(rule.match, [&](const std::string& path, const std::string& relative) {
      const std::optional<SourceKind> source = project_.Classify(path);
      if (!source) return false;
      has_source = true;
      if (is_hidden) is_hidden = (hider = LastImporterRule(relative)) != &rule;
      std::erase_if(unapplied, [&](const auto& name) { return kinds.Applies(name, *source); });
      return !is_hidden && unapplied.empty();
    });
    if (!has_source)
      return found_.push_back(NoEffect(
          rule.line,
          "the rule matches no source: its files are excluded, or no importer takes them"));
    if (is_hidden)
      found_.push_back(NoEffect(
          rule.line,
          Cat("the rule's ", rule.settings.contains(kCommandSetting) ? "command" : "importer",
              " is never used: a later rule, as at line ", hider->line,
              ", takes every file that it matches")));
    for (const std::string& name : unapplied)
      found_.push_back(NoEffect(
          rule.line,
          Cat("the setting ", name, " applies to none of the sources that the rule matches")));
  }

  const Project& project_;
  Database& database_;
  const FileTable files_;
  Diagnostics found_;
};

}  // namespace

Diagnostics FindIdleGlobs(const Project& project, Database& database) {
  return GlobChecker(project, database).Run();
}

Diagnostics FindIdleEntries(const Project& project, Database& database, const Profile& profile,
                            const std::vector<std::string>& failing) {
  const Config& config = project.config();
  std::vector<std::pair<uint32_t, const SettingValues*>> layers;
  if (config.profiles.contains(profile.name))
    layers.emplace_back(0, &config.profiles.at(profile.name).defaults);
  for (const Rule& rule : config.rules) layers.emplace_back(rule.line, &rule.settings);
  const LinkTable links(database, profile.id);
  Diagnostics found;
  for (const auto& [name, row] : project.kinds().settings().rows()) {
    // One that fails has not said what it holds.
    const auto may_use = [&, &setting = name](const std::string& path) {
      const std::optional<SourceKind> source = project.Classify(path);
      return source && project.kinds().Applies(setting, *source);
    };
    if (!row.Is(Setting::kNamesThings) || std::any_of(failing.begin(), failing.end(), may_use))
      continue;
    for (const auto& [line, values] : layers) {
      for (const std::string& entry : EntriesOf(row, *values)) {
        if (!links.HasTopic(SettingUsedTopic(name, entry)))
          found.push_back(NoEffect(line, Cat(entry, ", in the setting ", name,
                                             line == 0 ? " of the profile " + profile.name : "",
                                             ", names nothing in any source that has it; check its "
                                             "spelling and letter case")));
      }
    }
  }
  return found;
}

}  // namespace content
