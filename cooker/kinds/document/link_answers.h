// A link's side of the questions.

#ifndef CONTENT_COOKER_KINDS_DOCUMENT_LINK_ANSWERS_H_
#define CONTENT_COOKER_KINDS_DOCUMENT_LINK_ANSWERS_H_

#include <string>
#include <string_view>

#include "cooker/kinds/document/questions.h"
#include "cooker/link/reference_finder.h"

namespace content {

class LinkAnswers {
 public:
  explicit LinkAnswers(LinkContext& link, EvaluatedSource self = {})
      : link_(link), self_(std::move(self)), finder_(link) {}

  // Safe on any question.
  std::string To(std::string_view question);

 private:
  Target FindTexture(const std::string& reference, std::optional<TextureUsage> told,
                     uint8_t alpha_threshold);
  std::optional<OtherDocument> ReadDocument(const std::string& reference, DocumentKind kind);
  // One that the owner's command wrote.
  std::optional<OtherDocument> ReadExported(const SourceSummary& owner,
                                            const std::string& reference, DocumentKind kind);
  bool IsImportedModel(const Target& target) const;
  AnswersAhead Ahead(const std::vector<std::string>& instanced,
                     const std::vector<std::string>& others);
  std::vector<AssetHandle> MaterialsOf(const AssetKey& mesh);

  LinkContext& link_;
  const EvaluatedSource self_;
  ReferenceFinder finder_;
  bool lacks_materials_ = false;
};

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_DOCUMENT_LINK_ANSWERS_H_
