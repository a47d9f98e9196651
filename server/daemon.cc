#include "server/daemon.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <uv.h>

#include <csignal>

#include "base/log.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "server/project_lock.h"
#include "server/watcher.h"

namespace content {
namespace {

constexpr uint64_t kTickMilliseconds = 1000;

class LoopDaemon : public Daemon {
 public:
  LoopDaemon(File lock, const DaemonOptions& options)
      : project_(std::move(lock)),
        watcher_(project_.path(), options.most_watches, options.between_full_scans) {
    uv_loop_init(&loop_);
    loop_.data = this;
    uv_timer_init(&loop_, &settle_);
    uv_timer_init(&loop_, &tick_);
    uv_async_init(&loop_, &stop_, [](uv_async_t* handle) { uv_stop(handle->loop); });
  }

  ~LoopDaemon() override {
    if (socket_file_.IsSameFile(Stat(SocketFile()).value_or(FileStat{})))
      RemoveFile(SocketFile()).IgnoreError();
    uv_walk(
        &loop_,
        [](uv_handle_t* handle, void* /*unused*/) {
          if (uv_is_closing(handle) == 0) uv_close(handle, nullptr);
        },
        nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
    socket_ = Descriptor();
    server_.reset();
  }

  absl::Status Open(ServerOptions options) {
    options.cooker.watch = &watcher_;
    ASSIGN_OR_RETURN(server_, Server::Start(std::move(options)));
    return Listen();
  }

  void Run(bool until_signal) override {
    for (size_t i = 0; until_signal && i < signals_.size(); ++i) {
      uv_signal_init(&loop_, &signals_[i]);
      uv_signal_start(
          &signals_[i], [](uv_signal_t* handle, int /*signal*/) { uv_stop(handle->loop); },
          i == 0 ? SIGINT : SIGTERM);
    }
    if (watcher_.fd() >= 0 && uv_poll_init(&loop_, &events_, watcher_.fd()) == 0) {
      uv_poll_start(&events_, UV_READABLE, [](uv_poll_t* handle, int /*status*/, int /*events*/) {
        Of(handle).PassHintsOn();
      });
    }
    uv_timer_start(
        &tick_, [](uv_timer_t* handle) { Of(handle).Tick(); }, kTickMilliseconds,
        kTickMilliseconds);
    for (const std::string& address : server_->addresses()) LogInfo(Cat("serving on ", address));
    LogInfo(Cat("listening on ", SocketFile()));
    uv_run(&loop_, UV_RUN_DEFAULT);
    LogInfo("stopping");
  }

  void Stop() override { uv_async_send(&stop_); }
  Server& server() override { return *server_; }

 private:
  static LoopDaemon& Of(const auto* handle) {
    return *static_cast<LoopDaemon*>(handle->loop->data);
  }
  std::string SocketFile() const { return JoinPath(project_.path(), kSocketPath); }

  absl::Status Listen() {
    RETURN_IF_ERROR(MakeIgnoredFolder(DirName(SocketFile()), project_.path()));
    RETURN_IF_ERROR(RemoveFile(SocketFile()));
    Descriptor listener(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    const sockaddr_un address = SocketAddress(project_);
    // The file takes the socket's mode, so there is no moment at which others can open it.
    if (fchmod(listener.get(), S_IRUSR | S_IWUSR) != 0 ||
        bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        listen(listener.get(), SOMAXCONN) != 0) {
      const absl::Status failure = ErrnoError(errno, "listen on", SocketFile());
      if (ErrnoOf(failure) != EPERM && ErrnoOf(failure) != EOPNOTSUPP) return failure;
      return absl::FailedPreconditionError(
          Cat(std::string(failure.message()),
              "; its file system holds no sockets, so make content/ a link to a folder on a local "
              "disk, or mount one there"));
    }
    ASSIGN_OR_RETURN(socket_file_, Stat(SocketFile()));
    if (accepting_ != nullptr) {
      uv_close(reinterpret_cast<uv_handle_t*>(accepting_.release()),
               [](uv_handle_t* handle) { delete reinterpret_cast<uv_poll_t*>(handle); });
    }
    socket_ = std::move(listener);
    accepting_ = std::make_unique<uv_poll_t>();
    uv_poll_init(&loop_, accepting_.get(), socket_.get());
    uv_poll_start(accepting_.get(), UV_READABLE,
                  [](uv_poll_t* handle, int /*status*/, int /*events*/) { Of(handle).Accept(); });
    return absl::OkStatus();
  }

  void Accept() {
    for (int fd = 0;
         (fd = accept4(socket_.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;)
      server_->Adopt(Descriptor(fd));
  }

  void PassHintsOn() {
    const Watcher::Progress progress = watcher_.Update();
    if (progress.has_hints) server_->cooker().Wake();
    if (progress.again == Watcher::Clock::time_point::max()) return;
    const auto delay =
        std::chrono::ceil<std::chrono::milliseconds>(progress.again - Watcher::Clock::now());
    uv_timer_start(
        &settle_, [](uv_timer_t* handle) { Of(handle).PassHintsOn(); },
        std::max<int64_t>(delay.count(), 1), 0);
  }

  void Tick() {
    server_->leases().Expire();
    PassHintsOn();
    const absl::Status in_place =
        CheckProjectFolder(project_.path(), project_.Stat().value_or(FileStat{}));
    if (!in_place.ok()) {
      LogWarning(std::string(in_place.message()));
      return uv_stop(&loop_);
    }
    // Someone deleted content/.
    if (!socket_file_.IsSameFile(Stat(SocketFile()).value_or(socket_file_)) &&
        deletion_.IsOver(DirName(SocketFile())))
      Listen().IgnoreError();
  }

  File project_;  // Holds the lock.
  Watcher watcher_;
  std::unique_ptr<Server> server_;
  Descriptor socket_;
  FileStat socket_file_;
  DeletionWatch deletion_;

  uv_loop_t loop_{};
  uv_poll_t events_{};
  std::unique_ptr<uv_poll_t> accepting_;
  uv_timer_t settle_{};
  uv_timer_t tick_{};
  uv_async_t stop_{};
  std::array<uv_signal_t, 2> signals_{};
};

}  // namespace

absl::StatusOr<std::unique_ptr<Daemon>> Daemon::Start(DaemonOptions options) {
  const std::string& root = options.server.cooker.root;
  ASSIGN_OR_RETURN(auto access, LockOrConnect(root));
  if (const Channel* other = std::get_if<Channel>(&access)) {
    return absl::AlreadyExistsError(Cat("another contentd (process ",
                                        DaemonProcessId(*other->project),
                                        ") is already running for ", root));
  }
  auto daemon = std::make_unique<LoopDaemon>(std::get<File>(std::move(access)), options);
  RETURN_IF_ERROR(daemon->Open(std::move(options.server)));
  return daemon;
}

}  // namespace content
