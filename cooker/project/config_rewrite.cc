#include "cooker/project/config_rewrite.h"

#include <toml++/toml.h>

#include <map>

#include "base/json.h"
#include "base/text.h"

namespace content {
namespace {

class Rewriter {
 public:
  Rewriter(std::string text, const SettingTable& settings, const ConfigRenaming& renaming)
      : text_(std::move(text)), settings_(settings), renaming_(renaming) {}

  std::string Run() && {
    const toml::table root = toml::parse(text_);
    Visit(root.get("exclude"), ConfigName::kGlob);
    for (const toml::table* rule : TablesIn(root.get("rule"))) {
      Visit(rule->get("match"), ConfigName::kGlob);
      VisitSettings(*rule);
    }
    for (const toml::table* profile : TablesIn(root.get("profile"))) VisitSettings(*profile);
    for (const toml::table* budget : TablesIn(root.get("budget")))
      Visit(budget->get("match"), ConfigName::kGlob);
    for (const toml::table* pak : TablesIn(root.get("pak"))) {
      Visit(pak->get("only"), ConfigName::kPakName);
      Visit(pak->get("except"), ConfigName::kPakExcept);
    }
    for (const auto& [begin, edit] : edits_) text_.replace(begin, edit.first - begin, edit.second);
    return std::move(text_);
  }

 private:
  static std::vector<const toml::node*> ItemsOf(const toml::node* node) {
    std::vector<const toml::node*> items;
    if (node != nullptr && node->is_array()) {
      for (const toml::node& item : *node->as_array()) items.push_back(&item);
    } else if (node != nullptr && node->is_table()) {
      for (const auto& [key, item] : *node->as_table()) items.push_back(&item);
    }
    return items;
  }

  static std::vector<const toml::table*> TablesIn(const toml::node* node) {
    std::vector<const toml::table*> tables;
    for (const toml::node* item : ItemsOf(node)) {
      if (item->is_table()) tables.push_back(item->as_table());
    }
    return tables;
  }

  void VisitSettings(const toml::table& owner) {
    for (const auto& [name, row] : settings_.rows()) {
      if (row.Refers()) Visit(owner["settings"][name].node(), ConfigName::kReference);
    }
  }

  // Columns count characters.
  size_t OffsetOf(toml::source_position position) const {
    size_t at = 0;
    for (uint32_t line = 1; line < position.line; ++line) at = text_.find('\n', at) + 1;
    for (uint32_t column = 1; column < position.column; ++column) {
      for (++at; at < text_.size() && (text_[at] & 0xC0) == 0x80;) ++at;
    }
    return at;
  }

  void Visit(const toml::node* node, ConfigName kind, bool is_item = false) {
    for (const toml::node* item : ItemsOf(node)) Visit(item, kind, true);
    if (node == nullptr || !node->is_string()) return;
    std::vector<std::string> names = renaming_(kind, ToNfc(node->as_string()->get()));
    if (names.empty()) return;
    const size_t begin = OffsetOf(node->source().begin);
    const std::string quote =
        text_.substr(begin, text_.compare(begin, 3, std::string(3, text_[begin])) == 0 ? 3 : 1);
    size_t end = begin + quote.size();
    while (end < text_.size() && text_.compare(end, quote.size(), quote) != 0)
      end += quote[0] == '"' && text_[end] == '\\' ? 2 : 1;
    for (std::string& name : names) {
      name = quote == "'" && name.find('\'') == std::string::npos ? Cat("'", name, "'")
                                                                  : QuoteJson(name);
    }
    const std::string list = Join(names, ", ");
    edits_[begin] = {end + quote.size(), names.size() == 1 || is_item ? list : Cat("[", list, "]")};
  }

  std::string text_;
  const SettingTable& settings_;
  const ConfigRenaming& renaming_;
  // The end and the new text of each, the last first.
  std::map<size_t, std::pair<size_t, std::string>, std::greater<>> edits_;
};

}  // namespace

std::optional<std::string> RewriteConfig(std::string_view bytes, const SettingTable& settings,
                                         const ConfigRenaming& renaming) {
  try {
    return EncodeTextLike(Rewriter(DecodeText(bytes), settings, renaming).Run(), bytes);
  } catch (const toml::parse_error& /*reported_by_cook*/) {
    return std::nullopt;
  }
}

}  // namespace content
