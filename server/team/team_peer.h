// The calls to one cook server. None waits more than a few seconds for its next message.

#ifndef CONTENT_SERVER_TEAM_TEAM_PEER_H_
#define CONTENT_SERVER_TEAM_TEAM_PEER_H_

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "client/channel.h"
#include "server/team/protocol.h"

namespace content {

// One job, and the digests of the files that have been read for it. For one thread.
class TeamJob {
 public:
  static absl::StatusOr<TeamJob> Describe(const Job& job, ShowFile show_file,
                                          const std::atomic<bool>& stop);

  size_t source_size() const { return source_size_; }

  // Aborted if the file cannot be read, which is no fault of a server's.
  absl::StatusOr<InputState> StateOf(const std::string& name);
  // Of the source, or of an input that StateOf has described.
  absl::Status ShowBytes(const Sha256Digest& digest,
                         const std::function<void(std::string_view)>& use) const;
  // Fails unless the blob is a sound result of this job, for the files as they are. The
  // payloads' bytes stay in the blob.
  absl::StatusOr<SharedResult> Accept(BlobReader& blob);

  const Job& job;
  const Sha256Digest source_digest;
  const Sha256Digest key;
  const std::atomic<bool>& stop;

 private:
  TeamJob(const Job& job, const Sha256Digest& digest, size_t size, ShowFile show_file,
          const std::atomic<bool>& stop);

  size_t source_size_;
  ShowFile show_file_;
  InputStates states_;
};

// Thread-safe.
class TeamPeer {
 public:
  struct Found {
    std::string result_key;  // Empty for none.
    InputLists candidates;
  };
  struct Cooked {
    std::string blob;
    bool ran = false;
  };

  explicit TeamPeer(Channel channel) : channel_(std::move(channel)) {}

  // Questions that are asked while a call is out go together in the next.
  absl::StatusOr<Found> LookUp(const TeamJob& job, const InputStates& inputs);
  absl::StatusOr<std::string> Fetch(const TeamJob& job, const std::string& result_key) const;
  absl::StatusOr<Cooked> Cook(TeamJob& job) const;

 private:
  struct Question {
    const TeamJob& job;
    const InputStates& inputs;
    std::optional<absl::StatusOr<Found>> answer;
  };

  absl::StatusOr<std::vector<Found>> Ask(const std::vector<Question*>& batch) const;

  const Channel channel_;
  std::mutex mutex_;  // Guards the rest.
  std::condition_variable answered_;
  std::vector<Question*> waiting_;
  bool asking_ = false;
};

}  // namespace content

#endif  // CONTENT_SERVER_TEAM_TEAM_PEER_H_
