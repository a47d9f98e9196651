// A kind of source, as data. The stages of a cook know kinds only by these fields, so a new one is
// a new folder in cooker/kinds/ and nothing else.

#ifndef CONTENT_COOKER_CONTRACT_KIND_H_
#define CONTENT_COOKER_CONTRACT_KIND_H_

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cooker/contract/command_settings.h"
#include "cooker/contract/products.h"
#include "cooker/contract/renaming.h"
#include "cooker/contract/settings.h"

namespace content {

class LinkContext;

// Puts a question to the link that started an evaluation, and gives its answer.
using AskLink = std::function<std::string(std::string_view question)>;

struct Kind {
  // How its source is read.
  enum class Method : uint8_t {
    kImport,    // By `import`, in a worker. The result is cached, and shared with the team.
    kEvaluate,  // By `evaluate`, in a worker, at each link: the result depends on other assets.
    kCopy,      // It is the one payload of a raw asset.
    kCommand,   // By the program that its rule names.
  };

  std::string name;  // As a rule's `importer` has it.
  // Part of every job's key. Change it whenever the same input would give other assets.
  std::string version = "1";
  Method method = Method::kImport;

  std::vector<std::string> extensions;  // Lower case, with the dot.
  // Those of them that the first release did not take. A project says whether they are sources.
  std::vector<std::string> later_extensions;
  std::string json_folder;       // It also takes the .json files below a top folder of this name.
  std::string cooked_extension;  // Of its main asset. With none, that keeps the source's name.
  std::vector<Setting> settings;
  std::string
      embeds;  // A kind whose settings apply to what its sources hold, as images in a model.
  // Where it takes different things, such as "audio" and "video", what each extension holds.
  std::map<std::string, std::string> media;

  bool has_parts = true;         // It may make assets in a folder named after the main one.
  bool needs_extension = false;  // It cannot tell its formats apart by content.
  bool may_hold_guid = false;    // Its files are JSON, and may have a "guid" in place of a meta.
  bool is_inherited = false;     // The links of other documents read its text.
  bool takes_usage = false;      // Those who use it say how, so it is best linked after them.

  // These are safe on any input. What is wrong with the content is a ContentError.
  std::function<absl::StatusOr<ImportResult>(const ImportRequest&, const Settings&)> import;
  std::string (*evaluate)(std::string_view source, const AskLink& ask) = nullptr;

  // Turns the source into assets. With none, the products of its job are linked as they are.
  void (*link)(LinkContext& link) = nullptr;

  // For `mv`: the file with its references renamed, or nothing if it cannot be read.
  std::function<std::optional<std::string>(std::string_view bytes, const Renaming&)> rename;

  // For a kind whose sources name other files by relative paths: the source, or such a file, with
  // those renamed. Nothing if it is no text, which with no bytes is told from its name.
  std::optional<std::string> (*rename_files)(std::string_view path, std::string_view bytes,
                                             const Renaming&) = nullptr;

  // A program that must be installed turns the source into one of another kind. Its arguments have
  // the placeholders of a rule's command.
  struct Tool {
    std::string name;
    std::vector<std::string> arguments;
    std::string feeds;
  };
  std::optional<Tool> tool;

  void AddLaterExtensions(const std::vector<std::string>& more);
  // Of `media`, or "".
  std::string MediumOf(std::string_view path) const;
};

// What cooks a command's output of no known kind: the first if it is JSON.
inline constexpr char kDataKind[] = "data";
inline constexpr char kRawKind[] = "raw";

struct SourceKind;

class KindTable {
 public:
  void Add(Kind kind);

  const std::deque<Kind>& all() const { return kinds_; }
  const SettingTable& settings() const { return settings_; }

  // Null when there is none. Extensions match in any letter case.
  const Kind* Named(std::string_view name) const;
  const Kind* ForExtensionOf(std::string_view path) const;
  // For a path that is relative to its source folder.
  const Kind* ForSource(std::string_view relative) const;
  // Whether the setting of that name means anything to the source.
  bool Applies(std::string_view setting, const SourceKind& source) const;

 private:
  std::deque<Kind> kinds_;
  SettingTable settings_;
};

// What a project makes of the file at one path.
struct SourceKind {
  const Kind* kind = nullptr;
  SettingValues settings;  // From the rules.
  size_t folder = 0;       // Which source folder it is in.
  std::string stem;        // The virtual path, in NFC, without an extension. It may not be valid.
  std::string extension;   // Of the main asset.

  // The main asset's path with no suffix.
  std::string plain_name() const { return stem + extension; }
  // Whether its importer reads what a program makes of it, and not the file itself.
  bool has_command() const { return kind->tool || settings.contains(kCommandSetting); }
};

// What a project makes of a file that a command wrote.
struct OutputKind {
  const Kind* kind = nullptr;  // Null if neither its extension nor a rule gives it one.
  SettingValues settings;      // From the rules that match it, and not its source too.
  std::string cooked_name;
  bool is_excluded = false;
  std::vector<std::string> globs;  // Those of content.toml that match it.
};

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_KIND_H_
