#include "cooker/schedule/barrier.h"

#include "cooker/publish/find_by_name.h"

namespace content {

bool HasPassedBarrier(OpenProject& open, const std::string& profile,
                      const std::vector<std::string>& names, Epoch epoch) {
  OpenProfile& target = open.profiles().at(profile);
  const bool all_done = !target.runner->tasks().HasTaskUpTo(epoch);
  if (all_done || names.empty()) return all_done && target.can_publish();
  const RootTable root = target.publisher->editor().table();
  bool done = target.can_publish();
  for (const std::string& name : names) {
    const std::optional<std::string> source = FindSource(
        open.sources().project().kinds(), open.catalog().database(), target.profile.id, name);
    if (source && target.runner->Prioritise(*source, epoch)) done = false;
    // What is not known, or not there, may yet come from any pending source.
    const std::optional<AssetRecord> asset = FindAsset(root, name);
    done &= asset && !asset->orphan;
    for (const AssetRecord& needed :
         asset ? root.Closure(asset->key, false, false) : std::vector<AssetRecord>())
      done &= !target.runner->Prioritise(needed.source, epoch);
  }
  return done;
}

}  // namespace content
