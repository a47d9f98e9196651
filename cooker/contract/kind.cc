#include "cooker/contract/kind.h"

#include <algorithm>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {

std::string Kind::MediumOf(std::string_view path) const {
  const auto found = media.find(AsciiLower(Extension(path)));
  return found == media.end() ? "" : found->second;
}

void Kind::AddLaterExtensions(const std::vector<std::string>& more) {
  for (auto* list : {&extensions, &later_extensions})
    list->insert(list->end(), more.begin(), more.end());
}

bool KindTable::Applies(std::string_view setting, const SourceKind& source) const {
  if (HasManyOutputs(source.settings) ||
      source.settings.contains(Cat(kDeclaredTable, ".", setting)))
    return true;
  const Kind& kind = *source.kind;
  const Setting* row = settings_.Find(setting);
  const auto has_row = [&](const Kind* of) {
    return of != nullptr && std::any_of(of->settings.begin(), of->settings.end(),
                                        [&](const Setting& own) { return own.name == row->name; });
  };
  return row != nullptr &&
         (has_row(&kind) || (source.has_command() && has_row(Named(kCommandKind))) ||
          (!row->Is(Setting::kNotWhenEmbedded) && has_row(Named(kind.embeds))));
}

void KindTable::Add(Kind kind) {
  CHECK(Named(kind.name) == nullptr);
  for (const Setting& row : kind.settings) settings_.Add(row);
  kinds_.push_back(std::move(kind));
}

const Kind* KindTable::Named(std::string_view name) const {
  for (const Kind& kind : kinds_) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

const Kind* KindTable::ForExtensionOf(std::string_view path) const {
  const std::string extension = AsciiLower(Extension(path));
  for (const Kind& kind : kinds_) {
    if (std::count(kind.extensions.begin(), kind.extensions.end(), extension) > 0) return &kind;
  }
  return nullptr;
}

const Kind* KindTable::ForSource(std::string_view relative) const {
  if (AsciiLower(Extension(relative)) == ".json") {
    const std::string top = AsciiLower(relative.substr(0, relative.find('/')));
    for (const Kind& kind : kinds_) {
      if (kind.json_folder == top) return &kind;
    }
  }
  return ForExtensionOf(relative);
}

}  // namespace content
