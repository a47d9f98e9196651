#ifndef CONTENT_COOKER_IMPORTERS_REGISTRY_H_
#define CONTENT_COOKER_IMPORTERS_REGISTRY_H_

#include <string_view>
#include <vector>

#include "cooker/importers/importer.h"

namespace content {

const std::vector<Importer>& AllImporters();

// Null when there is none. Extensions match in any letter case.
const Importer* ImporterNamed(std::string_view name);
const Importer* ImporterFor(std::string_view path);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_REGISTRY_H_
