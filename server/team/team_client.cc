#include "server/team/team_client.h"

#include <algorithm>

#include "base/archive.h"
#include "base/log.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "server/team/team_peer.h"

namespace content {
namespace {

using Clock = std::chrono::steady_clock;

// How long a server is left alone after a fault.
constexpr std::chrono::seconds kRest(30);

class TeamClient : public Team {
 public:
  TeamClient(const TeamSettings& settings, const std::string& project)
      : certificate_(settings.certificate.empty() ? "" : JoinPath(project, settings.certificate)) {
    for (const std::string& address : settings.servers) members_.push_back({address});
  }

  bool Obtain(const Job& job, const ShowFile& show_file, const std::atomic<bool>& stop,
              const Keep& keep) override {
    // With no server to ask, the source is not worth reading.
    if (std::all_of(members_.begin(), members_.end(),
                    [&](const Member& member) { return IsResting(member.down); }))
      return false;
    absl::StatusOr<TeamJob> described = TeamJob::Describe(job, show_file, stop);
    if (!described.ok()) return false;
    TeamJob& wanted = *described;
    for (Member* member : InOrderFor(wanted.key)) {
      if (stop) break;
      if (IsResting(member->down)) continue;
      const std::shared_ptr<TeamPeer> peer = PeerOf(*member);
      absl::Status status = Find(*peer, wanted, keep);
      Rest* rest = &member->down;
      if (absl::IsNotFound(status)) {
        if (IsResting(member->not_cooking)) continue;
        status = Cook(*peer, wanted, keep);
        // It may still have what others cooked.
        if (absl::IsPermissionDenied(status) || absl::IsResourceExhausted(status))
          rest = &member->not_cooking;
      }
      if (status.ok()) return true;
      // These are of this job alone, and would be the same anywhere.
      if (stop || absl::IsAborted(status)) break;
      const bool is_refusal = absl::IsOutOfRange(status) || absl::IsFailedPrecondition(status);
      Note(*member, status, is_refusal ? nullptr : rest);
    }
    return false;
  }

  std::optional<std::string> TakeTrouble() override {
    const std::lock_guard lock(mutex_);
    for (Member& member : members_) {
      for (Rest* rest : {&member.down, &member.not_cooking}) {
        if (!rest->was_slow) *rest = {};
      }
    }
    return std::exchange(trouble_, std::nullopt);
  }

 private:
  struct Rest {
    Clock::time_point until;
    std::string reason;
    bool was_slow = false;
  };
  struct Member {
    std::string address;
    std::shared_ptr<TeamPeer> peer;
    Rest down;
    Rest not_cooking;
  };

  // Rendezvous hashing: every workstation has the same order, and the loss of a server moves only
  // that server's jobs.
  std::vector<Member*> InOrderFor(const Sha256Digest& key) {
    std::vector<Member*> order;
    for (Member& member : members_) order.push_back(&member);
    std::sort(order.begin(), order.end(), [&](const Member* a, const Member* b) {
      return HashBytes(Serialize(key, a->address)) < HashBytes(Serialize(key, b->address));
    });
    return order;
  }

  static absl::Status Accept(TeamJob& job, const std::string& received, bool cooked,
                             const Keep& keep) {
    ASSIGN_OR_RETURN(BlobReader blob, BlobReader::Open(received));
    ASSIGN_OR_RETURN(SharedResult shared, job.Accept(blob));
    Hasher hasher;
    const auto read_payload = [&](const Payload& payload, const ChunkSink& sink) -> absl::Status {
      RETURN_IF_ERROR(blob.Stream(payload.row.size, hasher.Sink(sink)));
      return blob.remaining() > 0 || hasher.Finish() == shared.payloads_hash
                 ? absl::OkStatus()
                 : absl::DataLossError("a payload fails its hash");
    };
    Result result{std::move(shared.imported), read_payload, {}, cooked};
    for (const auto& [name, state] : shared.inputs) result.inputs.push_back(name);
    const absl::Status kept = keep(result);
    return kept.ok() || absl::IsDataLoss(kept) ? kept : absl::AbortedError(kept.message());
  }

  static absl::Status Find(TeamPeer& peer, TeamJob& job, const Keep& keep) {
    ASSIGN_OR_RETURN(const TeamPeer::Found first, peer.LookUp(job, {}));
    std::string key = first.result_key;
    for (size_t i = 0; key.empty() && i < first.candidates.size(); ++i) {
      InputStates inputs;
      for (const std::string& name : first.candidates[i]) {
        ASSIGN_OR_RETURN(inputs[name], job.StateOf(name));
      }
      ASSIGN_OR_RETURN(const TeamPeer::Found second, peer.LookUp(job, inputs));
      key = second.result_key;
    }
    if (key.empty()) return absl::NotFoundError("");
    ASSIGN_OR_RETURN(const std::string blob, peer.Fetch(job, key));
    return Accept(job, blob, false, keep);
  }

  static absl::Status Cook(TeamPeer& peer, TeamJob& job, const Keep& keep) {
    ASSIGN_OR_RETURN(const TeamPeer::Cooked cooked, peer.Cook(job));
    return Accept(job, cooked.blob, cooked.ran, keep);
  }

  // It is made again after a fault, which a new token or certificate may have mended.
  std::shared_ptr<TeamPeer> PeerOf(Member& member) {
    const std::lock_guard lock(mutex_);
    if (member.peer == nullptr)
      member.peer = std::make_shared<TeamPeer>(
          ChannelToAddress(member.address, {.certificate = certificate_}));
    return member.peer;
  }

  bool IsResting(const Rest& rest) {
    const std::lock_guard lock(mutex_);
    if (Clock::now() >= rest.until) return false;
    if (!trouble_) trouble_ = rest.reason;
    return true;
  }

  void Note(Member& member, const absl::Status& fault, Rest* rest) {
    const std::string reason = Cat("the cook server ", member.address,
                                   " was passed over: ", Printable(ExplainFailure(fault)));
    const std::lock_guard lock(mutex_);
    if (rest == nullptr ? !trouble_ : Clock::now() >= rest->until) LogWarning(reason);
    if (rest != nullptr) *rest = {Clock::now() + kRest, reason, absl::IsDeadlineExceeded(fault)};
    if (rest != nullptr) member.peer = nullptr;
    if (!trouble_) trouble_ = reason;
  }

  const std::string certificate_;
  std::vector<Member> members_;
  std::mutex mutex_;  // Guards the trouble, and each member but for its address.
  std::optional<std::string> trouble_;
};
}  // namespace

std::shared_ptr<Team> ConnectTeam(const TeamSettings& settings, const std::string& project) {
  return std::make_shared<TeamClient>(settings, project);
}

}  // namespace content
