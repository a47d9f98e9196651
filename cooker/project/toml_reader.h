// Reads the values of content.toml by type. A wrong one is reported with its position, and read as
// if it were missing.

#ifndef CONTENT_COOKER_PROJECT_TOML_READER_H_
#define CONTENT_COOKER_PROJECT_TOML_READER_H_

#include <toml++/toml.h>

#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "cooker/contract/kind.h"

namespace content {

class TomlReader {
 public:
  TomlReader(const KindTable& kinds, Diagnostics& diagnostics)
      : kinds_(kinds), diagnostics_(diagnostics) {}

  const KindTable& kinds() const { return kinds_; }

  // `at` is a key or a node.
  void Report(const auto& at, const std::string& message,
              const std::string& code = "invalid-config") {
    ReportAt(at.source().begin, message, code);
  }
  void CheckKeys(const toml::table& table, const std::vector<std::string>& known);

  std::optional<double> Number(const toml::table& table, std::string_view key, double low,
                               double high);
  uint64_t Megabytes(const toml::table& table, std::string_view key, double low, uint64_t fallback);
  std::optional<std::string> Text(const toml::table& table, std::string_view key);
  std::optional<bool> Flag(const toml::table& table, std::string_view key);
  std::string Folder(const toml::table& table, std::string_view key, const std::string& fallback);
  // One string stands for a list of one.
  std::vector<std::string> Texts(const toml::table& table, std::string_view key);
  const toml::table& Table(const toml::table& parent, std::string_view key);
  std::vector<const toml::table*> Tables(const toml::table& parent, std::string_view key);

 private:
  void ReportAt(toml::source_position position, const std::string& message,
                const std::string& code);

  const KindTable& kinds_;
  Diagnostics& diagnostics_;
  toml::table empty_;
};

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_TOML_READER_H_
