#include <utility>

#include "cooker/link/source_link.h"
#include "cooker/scene/authored_material.h"
#include "cooker/scene/flatten.h"
#include "cooker/scene/game_json.h"
#include "cooker/scene/prototype_model.h"

namespace content {
namespace {

template <class T>
T Take(Cooked<T> cooked, SourceLink& link) {
  link.output.delta.keep_as_stale = cooked.failed;
  for (Diagnostic& diagnostic : cooked.diagnostics) link.Report(std::move(diagnostic));
  return std::move(cooked.value);
}

std::string CookDescriptor(DocumentKind kind, const AuthoredFile& file, SourceLink& link) {
  if (kind == DocumentKind::kData)
    return EncodeDataAsset(Take(CookData(file.bytes, link.lookup), link));
  if (kind == DocumentKind::kMaterial)
    return EncodeMaterial(Take(CookMaterial(file, link.lookup), link));
  Scene scene = Take(Flatten(file, kind, link.lookup), link);
  if (link.output.delta.keep_as_stale) return "";
  if (kind == DocumentKind::kScene) return EncodeScene(scene);
  const auto [model, companion] = SplitIntoModel(std::move(scene), AddedNodeGuid(file.guid, 0));
  link.Add(CompanionPath(link.source.name), DerivedGuid(file.guid, "nodes"),
           EncodeModelNodes(companion));
  return EncodeModel(model);
}

}  // namespace

void LinkAuthored(DocumentKind kind, SourceLink& link) {
  const absl::StatusOr<AuthoredFile> file = link.lookup.Read(link.source);
  if (!file.ok()) {
    link.output.delta.keep_as_stale = link.output.retry = true;
    return link.Report(ToDiagnostic(file.status()));
  }
  std::string descriptor = CookDescriptor(kind, *file, link);
  if (link.output.delta.keep_as_stale) return;
  link.context.SetUses(link.lookup.uses());
  link.Add(link.source.name, file->guid, std::move(descriptor));
}

}  // namespace content
