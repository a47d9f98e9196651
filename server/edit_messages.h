// What the editor's service and contentctl's both say.

#ifndef CONTENT_SERVER_EDIT_MESSAGES_H_
#define CONTENT_SERVER_EDIT_MESSAGES_H_

#include "client/wire.h"
#include "cooker/cooker.h"

namespace content {

void ToWire(const EditReport& report, v1::Edit* message);

void Describe(const Explanation& explanation, auto* response) {
  response->set_state(explanation.state);
  response->set_source(ToWire(explanation.source));
  response->set_reason(ToWire(explanation.reason));
  response->set_generation(explanation.generation.number);
  ToWire(explanation.inputs, response->mutable_inputs());
  ToWire(explanation.diagnostics, response->mutable_diagnostics());
}

MoveRequest MoveOf(const auto& request) {
  return {FromWire(request.paths()), request.to(),
          request.has_keep_models() ? std::optional(request.keep_models()) : std::nullopt,
          request.force()};
}

}  // namespace content

#endif  // CONTENT_SERVER_EDIT_MESSAGES_H_
