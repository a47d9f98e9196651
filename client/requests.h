// A game's requests: finds the source of each, and answers it. For the loader's own thread.

#ifndef CONTENT_CLIENT_REQUESTS_H_
#define CONTENT_CLIENT_REQUESTS_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/source_loads.h"

namespace content {

class Requests {
 public:
  using Id = AssetLoader::RequestId;
  using Sources = std::vector<std::unique_ptr<SourceLoads>>;

  Requests(const Sources& sources, Workers& workers) : sources_(sources), workers_(workers) {}

  Id Add(std::string name, const LoadOptions& options, AssetLoader::Callback callback);
  void SetPriority(Id id, int priority);
  void Cancel(Id id) { requests_.erase(id); }

  // A source has moved to a new generation.
  void NoteChange() { ++changes_; }
  // Ends the loads of a source that is about to go.
  void LetGoOf(SourceId source);
  // After a source or a layer came or went: for those that have not found their asset.
  void SearchAgain();

 private:
  struct Request {
    std::string name;
    Detail detail;
    LoadPriority priority;
    AssetLoader::Callback callback;
    std::shared_ptr<const void> ticket;
    Want want;
    SourceId source = 0;  // Of what it wants.
    bool is_searching = true;
  };

  void Search(Id id);
  void SearchFrom(Id id, size_t position, uint64_t seen);
  void Await(Id id, SourceLoads& source, const AssetKey& key);
  void Fail(Id id, absl::Status status);
  void Answer(Id id, absl::StatusOr<AssetRef> result);

  const Sources& sources_;
  Workers& workers_;
  std::map<Id, Request> requests_;
  Id last_id_ = 0;
  uint64_t changes_ = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_REQUESTS_H_
