// A meta has the GUID of a command's output as a part named like "./door.model", and those of that
// output's own parts and nodes under "./door.model/".

#ifndef CONTENT_COOKER_LINK_OUTPUT_GUIDS_H_
#define CONTENT_COOKER_LINK_OUTPUT_GUIDS_H_

#include <string>

#include "index/source_table.h"

namespace content {

// Gives `output` the parts and nodes that `owner` records for the output of that cooked name, and
// its GUID if it has one. With no name, it gets those that belong to no output.
void TakeGuids(const SourceRecord& owner, const std::string& name, SourceRecord& output);

// Counts all of the owner's outputs as gone, and forgets its other parts and nodes.
void DropGuids(SourceRecord& owner);
// After that, for each output that there is: the reverse of TakeGuids.
void PutGuids(const SourceRecord& output, const std::string& name, SourceRecord& owner);

}  // namespace content

#endif  // CONTENT_COOKER_LINK_OUTPUT_GUIDS_H_
