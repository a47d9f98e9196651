#include "cooker/project/version_defaults.h"

namespace content {

const std::vector<VersionDefault>& VersionDefaults() {
  // The first column is what the first release did, and never changes.
  constexpr std::array<std::string_view, kNewestConfigVersion> kNewDiagnostic = {R"("note")",
                                                                                 R"("warning")"};
  static const auto* const table = new std::vector<VersionDefault>{
      {"flags.init-git", {"false", "true"}},
      {"flags.pack-compress", {"false", "true"}},
      {"severity.conflict-marks", kNewDiagnostic},
      {"severity.empty-file", kNewDiagnostic},
      {"severity.gone-node", kNewDiagnostic},
      {"severity.no-effect", kNewDiagnostic},
      {"severity.unsupported-gpu-format", kNewDiagnostic},
  };
  return *table;
}

}  // namespace content
