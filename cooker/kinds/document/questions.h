// What a worker that cooks a document asks of the document's link. A question is its number and
// then its arguments, and an answer is the value named here; all are serialised.

#ifndef CONTENT_COOKER_KINDS_DOCUMENT_QUESTIONS_H_
#define CONTENT_COOKER_KINDS_DOCUMENT_QUESTIONS_H_

#include <cstdint>
#include <map>
#include <string>

#include "cooker/scene/document.h"
#include "format/identifiers.h"

namespace content {

enum class Question : uint8_t {
  kSelf,          // Gives an EvaluatedSource.
  kFind,          // A reference; gives a Target.
  kFindTexture,   // A reference, an optional usage and an alpha cutoff; gives a Target.
  kReadDocument,  // A reference and a DocumentKind; gives an optional OtherDocument.
  kMaterialsOf,   // A mesh's key; gives handles.
  kDescriptor,    // A key; gives the bytes as they are.
  kGoneNodesOf,   // A model's key; gives GUIDs by name.
  kWayBack,       // A key; gives paths.
  kAhead,         // Lists of instanced and of other references; gives AnswersAhead.
  kStandIn,       // A type; gives a handle.
};

struct EvaluatedSource {
  std::string path;
  Guid guid;
  DocumentKind kind = DocumentKind::kScene;
  bool is_preview = false;  // A scene or a prototype is to come back as a scene, even with errors.

  void Fields(auto& f) { f(path, guid, kind, is_preview); }
};

struct OtherDocument {
  std::string path;
  Guid guid;
  std::string bytes;

  void Fields(auto& f) { f(path, guid, bytes); }
};

// Each question costs two switches of process, which is more than most answers do.
struct AnswersAhead {
  std::map<std::string, std::string> by_question;
  bool must_wait = false;  // For other sources, and then the document is cooked again.

  void Fields(auto& f) { f(by_question, must_wait); }
};

// What the worker gives in the end.
struct EvaluatedDocument {
  Diagnostics diagnostics;
  std::string descriptor;  // Empty if it failed.
  std::string companion;

  void Fields(auto& f) { f(diagnostics, descriptor, companion); }
};

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_DOCUMENT_QUESTIONS_H_
