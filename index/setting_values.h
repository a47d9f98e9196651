// Settings as they are stored. What they mean is in cooker/contract/settings.h.

#ifndef CONTENT_INDEX_SETTING_VALUES_H_
#define CONTENT_INDEX_SETTING_VALUES_H_

#include <map>
#include <string>
#include <vector>

namespace content {

struct SettingValue {
  double number = 0;               // Also a flag, as 0 or 1.
  std::vector<std::string> texts;  // A list, or one word or text.

  bool operator==(const SettingValue&) const = default;
  void Fields(auto& f) { f(number, texts); }
};

// By name. Each entry of a table is a value of its own, named "table.entry".
using SettingValues = std::map<std::string, SettingValue>;

}  // namespace content

#endif  // CONTENT_INDEX_SETTING_VALUES_H_
