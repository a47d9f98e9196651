#include "cooker/kinds/document/document_kinds.h"

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/kinds/document/asking_lookup.h"
#include "cooker/kinds/document/link_answers.h"
#include "cooker/scene/authored_material.h"
#include "cooker/scene/flatten.h"
#include "cooker/scene/game_json.h"
#include "cooker/scene/prototype_model.h"
#include "cooker/scene/rewrite.h"
#include "format/descriptor.h"

namespace content {
namespace {

// In the order of DocumentKind.
constexpr std::string_view kNames[] = {"scene", "prototype", "material", "data"};

template <class T>
EvaluatedDocument Encoded(Cooked<T> cooked, std::string (*encode)(const T&)) {
  return {std::move(cooked.diagnostics), cooked.failed ? "" : encode(cooked.value)};
}

EvaluatedDocument CookDocument(const EvaluatedSource& self, std::string_view bytes,
                               Lookup& lookup) {
  const AuthoredFile file{self.path, self.guid, bytes};
  if (self.kind == DocumentKind::kData) return Encoded(CookData(bytes, lookup), EncodeDataAsset);
  if (self.kind == DocumentKind::kMaterial)
    return Encoded(CookMaterial(file, lookup), EncodeMaterial);
  Cooked<Scene> scene = Flatten(file, self.kind, lookup);
  scene.failed &= !self.is_preview;
  if (self.kind == DocumentKind::kScene || self.is_preview || scene.failed)
    return Encoded(std::move(scene), EncodeScene);
  const auto [model, companion] =
      SplitIntoModel(std::move(scene.value), AddedNodeGuid(self.guid, 0));
  return {std::move(scene.diagnostics), EncodeModel(model), EncodeModelNodes(companion)};
}

// In the worker.
std::string EvaluateDocument(std::string_view source, const AskLink& ask) {
  AskingLookup lookup(ask);
  return Serialize(CookDocument(lookup.Self(), source, lookup));
}

absl::Status Garbled() {
  return ContentError("importer-crashed", "the worker's result makes no sense; please report it");
}

absl::StatusOr<EvaluatedDocument> EvaluateInWorker(LinkContext& link, const EvaluatedSource& self,
                                                   std::string_view bytes) {
  LinkAnswers answers(link, self);
  ASSIGN_OR_RETURN(const std::string result,
                   link.Evaluate(*link.kinds().Named(kNames[static_cast<size_t>(self.kind)]), bytes,
                                 [&](std::string_view question) { return answers.To(question); }));
  std::optional<EvaluatedDocument> document = Deserialize<EvaluatedDocument>(result);
  if (!document) return Garbled();
  for (Diagnostic& diagnostic : document->diagnostics) {
    if (diagnostic.severity > Severity::kError) return Garbled();
    diagnostic.source = self.path;
  }
  return *std::move(document);
}

absl::Status CheckWithoutRows(std::string_view descriptor) {
  ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor));
  return references.rows.empty() ? CheckDescriptor(descriptor, {}) : Garbled();
}

absl::StatusOr<EvaluatedDocument> CookSource(LinkContext& link) {
  const SourceRecord& source = link.source();
  ASSIGN_OR_RETURN(const std::string bytes, link.ReadDocument(source.path, source.hash));
  if (IsLfsPointer(bytes)) return EvaluatedDocument{{ToDiagnostic(LfsPointerError("the file"))}};
  ASSIGN_OR_RETURN(
      EvaluatedDocument document,
      EvaluateInWorker(
          link, {source.path, source.identity.guid, *DocumentKindNamed(source.importer)}, bytes));
  if (link.waiting()) return document;
  if (document.descriptor.empty() && !HasErrors(document.diagnostics)) return Garbled();
  for (const std::string* descriptor : {&document.descriptor, &document.companion}) {
    if (!descriptor->empty()) RETURN_IF_ERROR(CheckWithoutRows(*descriptor));
  }
  return document;
}

void LinkDocument(LinkContext& link) {
  absl::StatusOr<EvaluatedDocument> document = CookSource(link);
  if (!document.ok()) {
    link.Report(ToDiagnostic(document.status()));
    link.RetryAtNextCook();
    return link.Fail();
  }
  for (Diagnostic& diagnostic : document->diagnostics) link.Report(std::move(diagnostic));
  if (document->descriptor.empty()) return link.Fail();
  const SourceRecord& source = link.source();
  if (!document->companion.empty())
    link.Add(CompanionPath(source.name), DerivedGuid(source.identity.guid, "nodes"),
             std::move(document->companion));
  link.Add(source.name, source.identity.guid, std::move(document->descriptor));
}

Kind AsDocumentKind(DocumentKind document, Kind kind) {
  kind.name = kNames[static_cast<size_t>(document)];
  kind.method = Kind::Method::kEvaluate;
  kind.may_hold_guid = document != DocumentKind::kData;
  kind.is_inherited = document == DocumentKind::kPrototype || document == DocumentKind::kMaterial;
  kind.evaluate = EvaluateDocument;
  kind.link = LinkDocument;
  kind.rename = [document](std::string_view bytes, const Renaming& renaming) {
    return RewriteReferences(document, bytes, renaming);
  };
  return kind;
}

}  // namespace

Kind SceneKind() {
  return AsDocumentKind(
      DocumentKind::kScene,
      {.extensions = {".scene"}, .json_folder = "scenes", .cooked_extension = ".scene"});
}

Kind PrototypeKind() {
  return AsDocumentKind(
      DocumentKind::kPrototype,
      {.extensions = {".prototype"}, .json_folder = "prototypes", .cooked_extension = ".model"});
}

Kind MaterialKind() {
  return AsDocumentKind(DocumentKind::kMaterial,
                        {.extensions = {".mat"}, .cooked_extension = ".mat"});
}

Kind DataKind() { return AsDocumentKind(DocumentKind::kData, {}); }

std::optional<DocumentKind> DocumentKindNamed(std::string_view name) {
  const auto* found = std::find(std::begin(kNames), std::end(kNames), name);
  if (found == std::end(kNames)) return std::nullopt;
  return static_cast<DocumentKind>(found - std::begin(kNames));
}

ScenePreview PreviewScene(const LinkView& view, const std::string& source, std::string_view text) {
  const SourceSummary saved = view.FindSource(source).value_or(SourceSummary{});
  const SourceFacts facts{
      {.path = source,
       .identity = {saved.guid},
       .name = saved.name.empty() ? VirtualPath::Trusted("/Unsaved/Unsaved.scene") : saved.name}};
  const std::optional<SourceKind> kind = view.Classify(source);
  const bool is_prototype = kind ? DocumentKindNamed(kind->kind->name) == DocumentKind::kPrototype
                                 : AsciiLower(Extension(source)) == ".prototype";
  LinkContext link(facts, view);
  absl::StatusOr<EvaluatedDocument> document = EvaluateInWorker(
      link,
      {source, saved.guid, is_prototype ? DocumentKind::kPrototype : DocumentKind::kScene, true},
      text);
  if (!document.ok()) return {{}, {ToDiagnostic(document.status(), source)}};
  absl::StatusOr<Scene> scene = DecodeScene(document->descriptor);
  // Only errors, such as a name that is not UTF-8, leave one that does not decode.
  if (!scene.ok() && !HasErrors(document->diagnostics))
    document->diagnostics.push_back(ToDiagnostic(scene.status(), source));
  return {std::move(scene).value_or(Scene{}), std::move(document->diagnostics)};
}

}  // namespace content
