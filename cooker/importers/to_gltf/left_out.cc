#include "cooker/importers/to_gltf/left_out.h"

#include "base/text.h"

namespace content {

void LeftOut::Add(std::string_view kind, std::string_view name, const std::string& cause) {
  const std::string subject =
      Cat("the ", kind, name.empty() ? "" : Cat(" \"", Printable(TruncateUtf8(name, 100)), "\""));
  Subjects& subjects = causes_.try_emplace(cause, Subjects{subject}).first->second;
  subjects.has_others |= subjects.first != subject;
}

void LeftOut::Report(Diagnostics& diagnostics) const {
  for (const auto& [cause, subjects] : causes_)
    diagnostics.push_back(
        {Severity::kNote, "unsupported-feature", "",
         Cat(subjects.first, subjects.has_others ? ", among others, " : " ", cause)});
}

}  // namespace content
