// Fills the messages of ContentService that describe a snapshot, its assets or a cook.

#ifndef CONTENT_SERVER_CONTENT_MESSAGES_H_
#define CONTENT_SERVER_CONTENT_MESSAGES_H_

#include "client/wire.h"
#include "content/v1/content.pb.h"
#include "cooker/cooker.h"

namespace content {

void Name(const Snapshot& snapshot, v1::Generation* generation);
void ListSources(const Snapshot& snapshot, Repeated<v1::Source>& sources);

void Describe(const RowId& id, const ResourceRow& row, v1::Resource* resource);
void Describe(const AssetInfo& asset, const MountedSource& source, v1::Asset* message);
void Describe(const CookReply& reply, v1::CookResponse& response);
void Describe(const CookReply& reply, v1::GetStatusResponse& response);

// Nothing is queued for a subscriber: each notice is worked out from where it stands.
absl::StatusOr<v1::SubscribeResponse> NoticeAfter(const v1::Generation& known,
                                                  const Snapshot& newest);

}  // namespace content

#endif  // CONTENT_SERVER_CONTENT_MESSAGES_H_
