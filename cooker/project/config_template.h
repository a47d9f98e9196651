#ifndef CONTENT_COOKER_PROJECT_CONFIG_TEMPLATE_H_
#define CONTENT_COOKER_PROJECT_CONFIG_TEMPLATE_H_

#include <string>

namespace content {

// What `contentctl init` writes in the project at `root`. It has the newest version only if assets/
// holds no meta, since sources that have been cooked before must cook as they did.
std::string ConfigTemplate(const std::string& root);

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_CONFIG_TEMPLATE_H_
