#include "cooker/project/diagnostic_codes.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "base/text.h"

namespace content {
namespace {

const std::vector<std::string>* Words(const char* text) {
  return new std::vector<std::string>(absl::StrSplit(text, ' '));
}

}  // namespace

const std::vector<std::string>& CodesOfErrors() {
  static const auto* const codes = Words(
      "blob-count blob-header blob-reference blob-size blob-type blob-version cannot-run "
      "changed-kind clip-fields closure command-failed command-not-found commands-not-allowed "
      "cross-source data-fields duplicate-guid failing-base file-digest file-missing file-size "
      "import-conflict importer-crashed index-duplicate index-entry index-file-kind index-flags "
      "index-header index-layout index-out-of-range index-string index-version "
      "input-outside-sources invalid-animation invalid-config invalid-gltf invalid-hierarchy "
      "invalid-image invalid-json invalid-meta invalid-model invalid-name invalid-output "
      "invalid-path invalid-position invalid-setting invalid-transform invalid-uri invalid-value "
      "io-error joint-out-of-range layer-lacks lfs-pointer limit-exceeded material-fields "
      "memory-limit merge-conflict mesh-fields mesh-index mesh-meshlet misplaced-key "
      "missing-buffer missing-key missing-parent model-layout model-node model-reference "
      "mount-failed name-conflict never-cooked newer-version no-positions "
      "no-such-asset "
      "no-such-file node-cycle nodes-fields not-reproducible not-rewritten over-budget pak-block "
      "pak-browse pak-crc pak-directory pak-footer pak-header pak-layout pak-version payload-hash "
      "pending raw-fields reference-cycle removed-field repeated-guid repeated-key root-outdated "
      "row-alignment row-fields row-mismatch row-missing row-range scene-fields "
      "several-components skeleton-fields source-folder-missing sprites-fields table-size "
      "texture-fields time-limit too-many-materials truncated-file unknown-format "
      "unknown-image-format unknown-profile unresolved-reference unsupported-extension "
      "unsupported-image unsupported-version wrong-base wrong-type zero-quaternion");
  return *codes;
}

const std::vector<std::string>& CodesThatCanBeRegraded() {
  static const auto* const codes = Words(
      "ambiguous-texture base-differs bits-lost broken-link case-collision command-message "
      "conflict-marks damaged-image duplicate-asset empty-file empty-primitive encoded-again "
      "failing-reference flattened-in-base gone-node image-stretched incomplete-primitive "
      "invalid-attribute invalid-channel invalid-weights invisible-material key-collision "
      "matched-by-position meta-not-written missing-material-library missing-meta missing-texture "
      "missing-uv-set misspelling more-diagnostics name-taken needs-transcoding network-folder "
      "no-effect no-longer-a-source not-cooked not-utf8 outdated-meta patch-removes "
      "path-collision scenes-left-out setting-not-applied shadowed sheared-node shared-blocks "
      "skipped-joint duplicate-clip missing-joint other-bind-pose other-hierarchy unusable-lod "
      "stale-asset team-unavailable texture-case texture-without-image unconnected-map "
      "unknown-key unknown-type unnormalised-quaternion unportable-name unsupported-feature "
      "unsupported-gpu-format breaks-model not-replaced other-rules still-used");
  return *codes;
}

std::optional<std::string> WhyRegradingHasNoEffect(const std::string& code, Severity severity) {
  const auto is_in = [&](const auto& codes) {
    return std::find(codes.begin(), codes.end(), code) != codes.end();
  };
  if (is_in(CodesThatCanBeRegraded())) return std::nullopt;
  if (!is_in(CodesOfErrors()))
    return Cat("no diagnostic has the code ", code, DidYouMean(code, CodesThatCanBeRegraded()));
  if (severity == Severity::kError) return std::nullopt;
  return Cat(code, " is an error, and errors stay errors");
}

}  // namespace content
