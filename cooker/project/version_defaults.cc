#include "cooker/project/version_defaults.h"

namespace content {

const std::vector<VersionDefault>& VersionDefaults() {
  // The first column is what the first release did, and never changes.
  constexpr std::array<std::string_view, kNewestConfigVersion> kNewDiagnostic = {R"("note")",
                                                                                 R"("warning")"};
  static const auto* const table = new std::vector<VersionDefault>{
      {"flags.deps-whole-source", {"false", "true"}},
      {"flags.mv-keep-models", {"false", "true"}},
      {"flags.init-git", {"false", "true"}},
      {"flags.pack-compress", {"false", "true"}},
      {"flags.more-extensions", {"false", "true"}},
      {"settings.bake_transforms", {"false", "true"}},
      {"settings.bleed", {"false", "true"}},
      {"settings.clean_environment", {"false", "true"}},
      {"settings.compress_clips", {"false", "true"}},
      {"settings.compress_hdr", {"false", "true"}},
      {"settings.convert_files", {"false", "true"}},
      {"settings.drop_duplicate_clips", {"false", "true"}},
      {"settings.flat_lods", {"false", "true"}},
      {"settings.keep_16_bits", {"false", "true"}},
      {"settings.linear_colors", {"false", "true"}},
      {"settings.more_guesses", {"false", "true"}},
      {"settings.named_clips", {"false", "true"}},
      {"settings.node_roles", {"false", "true"}},
      {"settings.pad_indices", {"false", "true"}},
      {"settings.unpack_files", {"false", "true"}},
      {"settings.whole_bc_blocks", {"false", "true"}},
      {"severity.bits-lost", kNewDiagnostic},
      {"severity.breaks-model", kNewDiagnostic},
      {"severity.conflict-marks", kNewDiagnostic},
      {"severity.empty-file", kNewDiagnostic},
      {"severity.gone-node", kNewDiagnostic},
      {"severity.invisible-material", kNewDiagnostic},
      {"severity.needs-transcoding", kNewDiagnostic},
      {"severity.no-effect", kNewDiagnostic},
      {"severity.not-utf8", kNewDiagnostic},
      {"severity.unsupported-feature", kNewDiagnostic},
      {"severity.unsupported-gpu-format", kNewDiagnostic},
  };
  return *table;
}

}  // namespace content
