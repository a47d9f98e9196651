#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"

namespace content {
namespace {

constexpr size_t kMostPrinted = 20;

Output SizesAsJson(const std::vector<Tallied>& list, const char* key) {
  Output json = Output::array();
  for (const Tallied& item : list)
    json.push_back({{key, item.name}, {"assets", item.assets}, {"bytes", item.amount}});
  return json;
}

void PrintSection(std::string_view heading, std::vector<std::string> lines) {
  if (lines.empty()) return;
  PrintLine("");
  PrintLine(heading);
  if (lines.size() > kMostPrinted + 1) {
    lines[kMostPrinted] = Cat("and ", lines.size() - kMostPrinted, " more; --json lists them all");
    lines.resize(kMostPrinted + 1);
  }
  for (const std::string& line : lines) PrintLine("  " + line);
}

std::vector<std::string> Lines(const std::vector<Tallied>& list, std::string (*amount)(uint64_t)) {
  std::vector<std::string> lines;
  lines.reserve(list.size());
  for (const Tallied& item : list)
    lines.push_back(absl::StrFormat("%11s  %s%s", amount(item.amount), item.name,
                                    item.assets > 1 ? Cat(" (", item.assets, " assets)") : ""));
  return lines;
}

absl::StatusOr<ContentStats> Measure(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  return content.session == nullptr ? MeasureContent(*content.resolver.sources()[0].container)
                                    : content.session->Measure();
}

}  // namespace

Outcome RunStats(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const ContentStats stats, Measure(arguments));
  if (arguments.json) {
    Output imports = Output::array();
    for (const Tallied& item : stats.slowest_imports)
      imports.push_back(
          {{"source", item.name}, {"seconds", static_cast<double>(item.amount) / 1e6}});
    PrintJson({{"asset_count", stats.total.assets},
               {"bytes", stats.total.amount},
               {"saved_by_sharing", stats.saved_by_sharing},
               {"types", SizesAsJson(stats.types, "type")},
               {"folders", SizesAsJson(stats.folders, "folder")},
               {"largest", SizesAsJson(stats.largest, "path")},
               {"slowest_imports", imports},
               {"unreached", stats.unreached}});
    return Exit::kSuccess;
  }
  PrintLine(Cat(Counted(stats.total.assets, "asset"), " in ", FormatSize(stats.total.amount),
                "; sharing saved ", FormatSize(stats.saved_by_sharing)));
  PrintSection("By type", Lines(stats.types, FormatSize));
  PrintSection("By folder", Lines(stats.folders, FormatSize));
  PrintSection("Largest", Lines(stats.largest, FormatSize));
  PrintSection("Slowest imports", Lines(stats.slowest_imports, [](uint64_t microseconds) {
                 return absl::StrFormat("%.3f s", static_cast<double>(microseconds) / 1e6);
               }));
  PrintSection("No scene reaches", stats.unreached);
  return Exit::kSuccess;
}

}  // namespace content
