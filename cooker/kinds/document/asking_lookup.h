// A Lookup that puts its questions to a link, from a worker or from the link's own thread.

#ifndef CONTENT_COOKER_KINDS_DOCUMENT_ASKING_LOOKUP_H_
#define CONTENT_COOKER_KINDS_DOCUMENT_ASKING_LOOKUP_H_

#include <deque>
#include <string>
#include <unordered_map>

#include "cooker/contract/kind.h"
#include "cooker/kinds/document/questions.h"
#include "cooker/scene/lookup.h"

namespace content {

class AskingLookup : public Lookup {
 public:
  explicit AskingLookup(AskLink ask) : ask_(std::move(ask)) {}

  EvaluatedSource Self();
  bool Expect(const std::set<std::string>& instanced, const std::set<std::string>& others) override;
  Target Find(const std::string& reference) override;
  Target FindTexture(const std::string& reference, std::optional<TextureUsage> usage,
                     uint8_t alpha_threshold) override;
  std::optional<AuthoredFile> ReadAuthored(const std::string& reference,
                                           DocumentKind kind) override;
  std::vector<AssetHandle> MaterialsOf(const Target& mesh) override;
  Material ReadMaterial(const Target& material) override;
  Scene ReadModel(const Target& model) override;
  std::map<std::string, Guid> GoneNodesOf(const Target& model) override;
  std::vector<std::string> WayBackFrom(const Target& target) override;
  AssetHandle StandIn(AssetType type) override;

 private:
  // Asks each question only once.
  template <class T>
  T Ask(Question question, const auto&... arguments);
  // For a large answer, which is not kept.
  std::string Take(const std::string& question);

  AskLink ask_;
  std::unordered_map<std::string, std::string> answers_;
  std::deque<OtherDocument> documents_;
};

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_DOCUMENT_ASKING_LOOKUP_H_
