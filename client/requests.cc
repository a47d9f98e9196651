#include "client/requests.h"

#include "container/missing_asset.h"

namespace content {

Requests::Id Requests::Add(std::string name, const LoadOptions& options,
                           AssetLoader::Callback callback) {
  const Detail detail{options.largest_mip_side == 0 ? UINT32_MAX : options.largest_mip_side,
                      options.finest_lod, options.page_in};
  requests_.emplace(++last_id_, Request{std::move(name), detail, LoadPriority(options.priority),
                                        std::move(callback)});
  Search(last_id_);
  return last_id_;
}

void Requests::SetPriority(Id id, int priority) {
  const auto found = requests_.find(id);
  if (found == requests_.end()) return;
  found->second.priority.Set(priority);
  found->second.want.SetPriority(priority);
}

void Requests::LetGoOf(SourceId source) {
  for (auto& [id, request] : requests_) {
    if (request.source != source) continue;
    request.want = {};
    request.is_searching = true;
  }
}

void Requests::SearchAgain() {
  NoteChange();
  for (const auto& [id, request] : requests_) {
    if (request.is_searching) Search(id);
  }
}

void Requests::Search(Id id) {
  Request& request = requests_.at(id);
  request.ticket = std::make_shared<int>();
  request.is_searching = true;
  SearchFrom(id, 0, changes_);
}

void Requests::SearchFrom(Id id, size_t position, uint64_t seen) {
  const Request& request = requests_.at(id);
  if (position == sources_.size()) {
    if (seen != changes_) return Search(id);
    std::vector<MountedSource> searched;
    for (const auto& source : sources_) searched.push_back(source->source());
    return Fail(id, MissingAsset(request.name, searched));
  }
  sources_[position]->Find(
      {request.ticket, request.priority}, request.name,
      [this, id, position, seen](const absl::StatusOr<std::optional<AssetKey>>& found) {
        if (!found.ok()) return Fail(id, found.status());
        if (const std::optional<AssetKey>& key = *found)
          return Await(id, *sources_[position], *key);
        SearchFrom(id, position + 1, seen);
      });
}

// A game's callback is a task of its own, so that it never runs in the middle of the loader's work.
void Requests::Await(Id id, SourceLoads& source, const AssetKey& key) {
  Request& request = requests_.at(id);
  request.want = source.Load(key, request.detail, request.priority.get());
  request.source = source.source().id;
  request.is_searching = false;
  const auto answer = [this, id, seen = changes_,
                       ticket = WorkTicket{request.ticket, request.priority}] {
    workers_.Post(ticket, [this, id, seen] {
      // A reload that came between did not know of this request, and may have moved its asset.
      if (seen != changes_) return Search(id);
      Answer(id, requests_.at(id).want.load()->result.value_or(
                     absl::InternalError("it is not loaded")));
    });
  };
  if (request.want.load()->result) return answer();
  request.want.load()->waiters.emplace_back(answer);
}

void Requests::Fail(Id id, absl::Status status) {
  const Request& request = requests_.at(id);
  workers_.Post({request.ticket, request.priority},
                [this, id, seen = changes_, status = std::move(status)] {
                  if (seen != changes_ && absl::IsNotFound(status)) return Search(id);
                  Answer(id, status);
                });
}

void Requests::Answer(Id id, absl::StatusOr<AssetRef> result) {
  const AssetLoader::Callback callback = std::move(requests_.extract(id).mapped().callback);
  if (callback) callback(std::move(result));
}

}  // namespace content
