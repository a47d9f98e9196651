// A connection to contentd, for games and editors.
//
//   auto client = Client::ConnectToProject("MyGame");
//   auto content = client->Open();
//   auto crate = LoadModel(**content, "/Content/props/Crate.model");

#ifndef CONTENT_CLIENT_CLIENT_H_
#define CONTENT_CLIENT_CLIENT_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/load_model.h"
#include "container/container.h"
#include "container/virtual_path_resolver.h"

namespace content {

struct Channel;

// Identifies a generation across restarts of the daemon.
struct GenerationId {
  uint64_t number = 0;
  uint64_t history = 0;  // Numbers compare only within one history.

  bool operator==(const GenerationId&) const = default;
};

struct ClientOptions {
  std::string profile;  // Empty means the daemon's default.
  // On the daemon's machine, payloads are mapped from its root. Otherwise they come over gRPC.
  bool map_root = true;
  // Those that do, if over 16 KiB, are kept on disk, by default in
  // $XDG_CACHE_HOME/contentd/payloads. Zero keeps none.
  uint64_t cache_bytes = uint64_t{1} << 30;
  std::string cache_folder;

  // For an address. By default they come from CONTENT_TOKEN and CONTENT_CERTIFICATE.
  std::string token;
  std::string certificate;  // The server's, as a PEM file.
  // A call fails with DeadlineExceeded once the daemon has said nothing for this long. One that
  // waits for a cook, or for a change, takes as long as that does.
  std::chrono::milliseconds timeout = std::chrono::seconds(30);
};

// A root or pak that the daemon's content.toml mounts.
struct DaemonMount {
  MountedSource source;
  uint64_t version = 0;  // Changes with its content.
};

// One generation of the project's root, which the daemon keeps readable for as long as this lives.
class DaemonContent : public Container {
 public:
  virtual GenerationId generation() const = 0;
  // In the order in which they are searched after this one.
  virtual std::vector<DaemonMount> mounts() const = 0;
};

struct Change {
  GenerationId generation;
  std::vector<AssetInfo> changed;  // Or added.
  std::vector<AssetInfo> removed;
  bool start_afresh = false;  // What changed is not known: treat everything as changed.
};

class Subscription {
 public:
  virtual ~Subscription() = default;

  // Blocks until there is a new generation. After a failure, subscribe again from the last one.
  virtual absl::StatusOr<Change> Next() = 0;

  // Makes Next() fail with Cancelled. It may be called from another thread.
  virtual void Cancel() = 0;
};

// Cheap to copy, and safe to use from several threads.
class Client {
 public:
  // Unavailable when no daemon runs for the project.
  static absl::StatusOr<Client> ConnectToProject(const std::string& folder,
                                                 ClientOptions options = {});

  // To an address such as "127.0.0.1:7460". It connects when first used.
  static Client Connect(const std::string& address, ClientOptions options = {});

  Client(const Channel& channel, ClientOptions options);

  enum class Wait : uint8_t {
    kNo,
    kForSaves,  // Until everything saved before the call is published.
  };

  // The newest generation.
  absl::StatusOr<std::unique_ptr<DaemonContent>> Open(Wait wait = Wait::kNo) const;

  // That of a Change. FailedPrecondition when it is no longer kept; open the newest then.
  absl::StatusOr<std::unique_ptr<DaemonContent>> Open(GenerationId generation) const;

  // Every change after a generation that the caller knows.
  std::unique_ptr<Subscription> Subscribe(GenerationId after) const;

  // From any thread: makes the calls in progress of this client, its copies and all that they have
  // opened fail with Cancelled. A loader tries its own again.
  void CancelCalls() const;

  struct Connection;

 private:
  explicit Client(std::shared_ptr<Connection> connection);

  std::shared_ptr<Connection> connection_;
};

}  // namespace content

#endif  // CONTENT_CLIENT_CLIENT_H_
