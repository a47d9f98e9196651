#include "cooker/identity/source_memory.h"

#include <utility>

namespace content {
namespace {

SourceMemory MemoryOf(const SourceRecord& source) {
  return {source.state,         source.hash,     source.meta_hash,  source.meta_from,
          source.meta_settings, source.identity, source.seen_parts, source.seen_nodes};
}

}  // namespace

SourceMemory Recall(SourceRecord& source) {
  if (source.set_aside.empty()) return MemoryOf(source);
  SourceMemory memory = std::exchange(source.set_aside, {})[0];
  source.meta_hash = memory.meta_hash;
  source.meta_from = memory.meta_from;
  source.meta_settings = memory.meta_settings;
  source.identity = memory.identity;
  source.seen_parts = memory.seen_parts;
  source.seen_nodes = memory.seen_nodes;
  return memory;
}

void Forget(SourceRecord& source) {
  source.meta_from.clear();
  source.meta_settings.clear();
  source.identity = {};
  source.seen_parts = source.seen_nodes = {};
}

MetaWait WaitOf(const SourceMemory& before, const SourceRecord& now) {
  const bool is_same = before.state == SourceState::kPresent && before.hash == now.hash;
  if (now.meta_hash == before.meta_hash && is_same) return now.meta_wait;
  if (!now.meta_hash.empty())
    return is_same && now.identity != before.identity && !before.identity.guid.empty()
               ? MetaWait::kForCook
               : MetaWait::kNone;
  if (is_same) return MetaWait::kForCook;
  return before.meta_hash.empty() && now.meta_wait == MetaWait::kNone ? MetaWait::kNone
                                                                      : MetaWait::kIfCommitted;
}

}  // namespace content
