#include "server/web/search.h"

#include <algorithm>
#include <optional>
#include <tuple>

#include "absl/strings/numbers.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "format/blob.h"

namespace content {
namespace {

constexpr size_t kPageSize = 500;
// Matches are ranked within a stretch of paths, which bounds what one request costs.
constexpr size_t kLongestStretch = 100'000;

// Lower is better: how well the name fits, whether it is a part, and its length.
using Rank = std::tuple<int, bool, size_t>;

bool HasType(const AssetInfo& asset, const std::string& type) {
  if (type.empty()) return asset.type != AssetType::kModelNodes;
  return AssetTypeName(asset.type) == type || (type == "material" && IsMaterial(asset.type)) ||
         (type == "clip" && IsClip(asset.type));
}

std::optional<Rank> RankOf(const AssetInfo& asset, const std::string& text) {
  if (text.empty()) return Rank{};
  const std::string path = FoldCase(asset.path.str());
  const bool is_part = Extension(DirName(path)) == ".parts";
  const std::string source = is_part ? "" : FoldCase(ToNfc(asset.source));
  const std::vector<std::string_view> words = Split(text, ' ');
  const auto has_words = [&](const std::string& in) {
    return std::all_of(words.begin(), words.end(),
                       [&](std::string_view word) { return in.find(word) != std::string::npos; });
  };
  // Every source's path starts alike, so only a search for a path looks at its folders.
  const std::string file = text.find('/') == std::string::npos ? BaseName(source) : source;
  if (!has_words(Cat(path, "\n", file))) return std::nullopt;
  const std::string name = BaseName(path);
  const int fit = name == text || WithoutExtension(name) == text || file == text ? 0
                  : name.starts_with(text) || file.starts_with(text)             ? 1
                  : has_words(Cat(name, "\n", file))                             ? 2
                                                                                 : 3;
  return Rank{fit, is_part, fit == 3 ? 0 : name.size()};
}

}  // namespace

absl::StatusOr<Listing> SearchAssets(const VirtualPathResolver& sources, const std::string& text,
                                     const std::string& type, const std::string& after) {
  if (const auto named = sources.Find(text); named.ok()) return Listing{{named->asset}};
  // How many matches were given, and where their stretch starts.
  const size_t space = std::min(after.find(' '), after.size());
  size_t given = 0;
  if (!absl::SimpleAtoi(after.substr(0, space), &given)) given = 0;
  const std::string start = after.substr(std::min(space + 1, after.size()));

  const std::string folded = FoldCase(ToNfc(text));
  std::vector<std::pair<Rank, AssetInfo>> matches;
  std::string end = start;
  size_t seen = 0;
  do {
    ASSIGN_OR_RETURN(Listing listing, sources.List({.after = end, .limit = 2000}));
    end = listing.next;
    seen += listing.assets.size();
    for (AssetInfo& asset : listing.assets) {
      if (const auto rank = HasType(asset, type) ? RankOf(asset, folded) : std::nullopt)
        matches.emplace_back(*rank, std::move(asset));
    }
  } while (!end.empty() && seen < kLongestStretch && (!text.empty() || matches.size() < kPageSize));
  std::stable_sort(matches.begin(), matches.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });

  Listing page;
  for (; given < matches.size() && page.assets.size() < kPageSize; ++given)
    page.assets.push_back(std::move(matches[given].second));
  page.next = given < matches.size() ? Cat(given, " ", start) : end.empty() ? "" : "0 " + end;
  return page;
}

}  // namespace content
