// Usage: pipeline_bench CONTENTD CONTENTCTL CORPUS SCRATCH LARGEST PART...
// Runs contentd beside its peers, and prints the rows of a Markdown table.

#include <map>

#include "base/file_system.h"
#include "tests/pipeline_bench/bare_server.h"
#include "tests/pipeline_bench/measure.h"

int main(int argc, char** argv) {
  using content::Bench;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (argc == 3 && arguments[0] == content::kBareServerFlag)
    return content::ServeBare(arguments[1]);
  const std::map<std::string, void (*)(const Bench&)> parts = {
      {"kits", content::BenchKits},
      {"growth", content::BenchGrowth},
      {"disk", content::BenchCorpus},
      {"team", content::BenchTeam},
      {"paks", content::BenchPaks},
      {"loader", content::BenchLoader},
      {"saves", content::BenchSaves},
      {"scale", [](const Bench& bench) { content::BenchScale(bench, false); }},
      {"flat", [](const Bench& bench) { content::BenchScale(bench, true); }},
      {"threads", content::BenchThreads},
      {"large", content::BenchLargeSaves},
      {"huge", content::BenchHuge},
      {"load", content::BenchLoad},
      {"streams", content::BenchStreams}};
  constexpr size_t kFirstPart = 5;
  if (arguments.size() <= kFirstPart) return 2;
  const Bench bench{arguments[0], arguments[1], arguments[2], arguments[3],
                    std::atoi(arguments[4].c_str())};
  content::PrintRow("Work", "contentd", "Peer", "Ratio", "Target");
  content::PrintRow("---", "---", "---", "---", "---");
  for (size_t i = kFirstPart; i < arguments.size(); ++i) {
    const auto part = parts.find(arguments[i]);
    if (part == parts.end())
      content::Require(absl::InvalidArgumentError("there is no part " + arguments[i]));
    part->second(bench);
  }
  return 0;
}
