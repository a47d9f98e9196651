// The files that one run of a command wrote, which are blobs in the store.

#ifndef CONTENT_COOKER_CONTRACT_OUTPUTS_H_
#define CONTENT_COOKER_CONTRACT_OUTPUTS_H_

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "base/hash.h"

namespace content {

struct Outputs {
  Hash128 id;  // Of the command's result.
  // The file that the command was run on, or where that would be if it too is an output.
  std::string source;
  int depth = 1;                         // How many commands they have been through.
  std::string main;                      // The name of the one at {output}, if there is one.
  std::map<std::string, Hash128> files;  // By their paths below {output_dir}.
};

// One of them, as the source of further jobs.
struct OutputFile {
  std::shared_ptr<const Outputs> all;
  std::string name;

  const Hash128& blob() const { return all->files.at(name); }
  // The name of the other output that a relative path leads to, if any.
  std::optional<std::string> Sibling(const std::string& relative) const;
  // Where it would be in the project. Paths that lead to no sibling start from there.
  std::string Place() const;
};

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_OUTPUTS_H_
