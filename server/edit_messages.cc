#include "server/edit_messages.h"

namespace content {

void ToWire(const EditReport& report, v1::Edit* message) {
  for (const auto& [from, to] : report.moved) {
    v1::Edit::Moved* moved = message->add_moved();
    moved->set_from(ToWire(from));
    moved->set_to(ToWire(to));
  }
  ToWire(report.rewritten, message->mutable_rewritten());
  ToWire(report.trashed, message->mutable_trashed());
  ToWire(report.diagnostics, message->mutable_diagnostics());
}

}  // namespace content
