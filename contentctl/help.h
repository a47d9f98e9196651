// The words of --help that the parser does not make well itself.

#ifndef CONTENT_CONTENTCTL_HELP_H_
#define CONTENT_CONTENTCTL_HELP_H_

#include <CLI/CLI.hpp>
#include <memory>
#include <string>

namespace content {

// Shows operands by their descriptions, and no types.
std::shared_ptr<CLI::Formatter> PlainFormatter();

// Lines to type, for the end of a command's help.
std::string ExamplesOf(const std::string& command);

// Of an argument that the parser left over, with what may have been meant.
std::string UnknownArgument(const CLI::App& command, const std::string& argument);

}  // namespace content

#endif  // CONTENT_CONTENTCTL_HELP_H_
