// clang-format off
#include <winsock2.h>
#include <mstcpip.h>
#include <wincrypt.h>
#include <ws2tcpip.h>
// clang-format on

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "base/win32.h"
#include "client/windows/socket.h"

namespace content {
namespace {

constexpr size_t kMostAddresses = 16;
constexpr size_t kMostSentAtOnce = 1 << 20;

std::shared_ptr<void> NewEvent() {
  const HANDLE event = CreateEventW(nullptr, TRUE, FALSE, nullptr);
  CHECK(event != nullptr);
  return {event, CloseHandle};
}

absl::Status SocketError(int error) { return absl::UnavailableError(DescribeWindowsError(error)); }

class Socket final : public ByteStream {
 public:
  Socket() = default;
  Socket(const Socket&) = delete;
  ~Socket() override { closesocket(socket_); }

  absl::Status BeginToConnect(const addrinfo& address, bool is_loopback) {
    socket_ = WSASocketW(address.ai_family, SOCK_STREAM, IPPROTO_TCP, nullptr, 0,
                         WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (socket_ != INVALID_SOCKET && is_loopback) TryOnlyOnce();
    if (socket_ == INVALID_SOCKET ||
        WSAEventSelect(socket_, event(), FD_CONNECT | FD_READ | FD_WRITE | FD_CLOSE) != 0 ||
        (connect(socket_, address.ai_addr, static_cast<int>(address.ai_addrlen)) != 0 &&
         WSAGetLastError() != WSAEWOULDBLOCK))
      return SocketError(WSAGetLastError());
    return absl::OkStatus();
  }

  absl::StatusOr<bool> IsConnected() {
    const WSANETWORKEVENTS news = TakeNews();
    if ((news.lNetworkEvents & FD_CONNECT) == 0) return false;
    if (const int error = news.iErrorCode[FD_CONNECT_BIT]) return SocketError(error);
    const BOOL on = TRUE;
    setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&on), sizeof on);
    // A virtual machine that is shut down closes nothing, and a subscriber sends nothing.
    tcp_keepalive probes{.onoff = 1, .keepalivetime = 5000, .keepaliveinterval = 1000};
    DWORD size = 0;
    WSAIoctl(socket_, SIO_KEEPALIVE_VALS, &probes, sizeof probes, nullptr, 0, &size, nullptr,
             nullptr);
    return true;
  }

  HANDLE event() const { return event_.get(); }

  absl::StatusOr<size_t> Receive(std::span<char> out, const WaitLimit& limit) override {
    while (true) {
      const int count = recv(socket_, out.data(), static_cast<int>(out.size()), 0);
      if (count > 0) return count;
      if (count == 0) return absl::UnavailableError("it closed the connection");
      RETURN_IF_ERROR(WaitIfBlocked(limit));
    }
  }

  absl::Status Send(std::string_view bytes, const WaitLimit& limit) override {
    while (!bytes.empty()) {
      const int count =
          send(socket_, bytes.data(), static_cast<int>(std::min(bytes.size(), kMostSentAtOnce)), 0);
      if (count < 0) RETURN_IF_ERROR(WaitIfBlocked(limit));
      bytes.remove_prefix(std::max(count, 0));
    }
    return absl::OkStatus();
  }

 private:
  // Windows would ask a port that refuses twice more, over two seconds.
  void TryOnlyOnce() const {
    TCP_INITIAL_RTO_PARAMETERS parameters{TCP_INITIAL_RTO_UNSPECIFIED_RTT,
                                          TCP_INITIAL_RTO_NO_SYN_RETRANSMISSIONS};
    DWORD size = 0;
    WSAIoctl(socket_, SIO_TCP_INITIAL_RTO, &parameters, sizeof parameters, nullptr, 0, &size,
             nullptr, nullptr);
  }

  // It also resets the event.
  WSANETWORKEVENTS TakeNews() {
    WSANETWORKEVENTS news{};
    WSAEnumNetworkEvents(socket_, event(), &news);
    return news;
  }

  absl::Status WaitIfBlocked(const WaitLimit& limit) {
    if (const int error = WSAGetLastError(); error != WSAEWOULDBLOCK) return SocketError(error);
    RETURN_IF_ERROR(limit.WaitFor({event()}));
    TakeNews();
    return absl::OkStatus();
  }

  const std::shared_ptr<void> event_ = NewEvent();
  SOCKET socket_ = INVALID_SOCKET;
};

struct Lookup {
  void Run(int flags) {
    const addrinfo wanted{.ai_flags = flags, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    error = getaddrinfo(address.host.c_str(), Cat(address.port).c_str(), &wanted, &found);
    if (error == 0) list = std::shared_ptr<addrinfo>(found, freeaddrinfo);
  }

  HostAndPort address;
  int error = 0;
  std::shared_ptr<const addrinfo> list;
};

DWORD WINAPI LookUpName(void* given) {
  const std::unique_ptr<std::shared_ptr<Lookup>> lookup(
      static_cast<std::shared_ptr<Lookup>*>(given));
  (*lookup)->Run(0);
  return 0;
}

// Looking a name up cannot be cancelled, so it has a thread that may be left behind. That is no
// std::thread, since MinGW's cannot be detached safely while it ends.
absl::StatusOr<std::shared_ptr<const addrinfo>> LookUp(const HostAndPort& address,
                                                       const WaitLimit& limit) {
  const auto lookup = std::make_shared<Lookup>(Lookup{address});
  lookup->Run(AI_NUMERICHOST);
  if (lookup->error != 0) {
    const OwnedHandle thread(
        CreateThread(nullptr, 0, LookUpName, new std::shared_ptr(lookup), 0, nullptr), CloseHandle);
    CHECK(thread != nullptr);
    RETURN_IF_ERROR(limit.WaitFor({thread.get()}));
  }
  if (lookup->error != 0) return SocketError(lookup->error);
  return lookup->list;
}

int StartWinsock() {
  WSADATA details{};
  return WSAStartup(MAKEWORD(2, 2), &details);
}

}  // namespace

WaitLimit::WaitLimit() : cancelled_(NewEvent()) {}

void WaitLimit::Cancel() const { SetEvent(cancelled_.get()); }

absl::Status WaitLimit::WaitFor(std::vector<void*> events) const {
  events.insert(events.begin(), cancelled_.get());
  while (true) {
    const int64_t left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now()).count();
    const DWORD first = WaitForMultipleObjects(static_cast<DWORD>(events.size()), events.data(),
                                               FALSE, std::clamp<int64_t>(left, 0, INT32_MAX));
    if (first != WAIT_TIMEOUT) return CheckCancelled();
    if (left <= 0) return absl::DeadlineExceededError("");
  }
}

absl::Status WaitLimit::Pause(std::chrono::milliseconds time) const {
  WaitForSingleObject(cancelled_.get(), static_cast<DWORD>(time.count()));
  return Clock::now() < deadline_ ? CheckCancelled() : absl::DeadlineExceededError("");
}

absl::Status WaitLimit::CheckCancelled() const {
  return WaitForSingleObject(cancelled_.get(), 0) == WAIT_TIMEOUT
             ? absl::OkStatus()
             : absl::CancelledError("the call was cancelled");
}

// All of a name's addresses are tried at once, so that one which refuses or is silent costs
// nothing.
absl::StatusOr<std::unique_ptr<ByteStream>> ConnectSocket(const HostAndPort& address,
                                                          const WaitLimit& limit) {
  static const int start_error = StartWinsock();
  if (start_error != 0) return SocketError(start_error);
  ASSIGN_OR_RETURN(const std::shared_ptr<const addrinfo> list, LookUp(address, limit));
  absl::Status failure = absl::UnavailableError("it has no address");
  std::vector<std::unique_ptr<Socket>> trying;
  for (const addrinfo* one = list.get(); one != nullptr && trying.size() < kMostAddresses;
       one = one->ai_next) {
    failure = trying.emplace_back(std::make_unique<Socket>())
                  ->BeginToConnect(*one, address.is_loopback());
    if (!failure.ok()) trying.pop_back();
  }
  while (!trying.empty()) {
    std::vector<void*> events;
    events.reserve(trying.size());
    for (const auto& socket : trying) events.push_back(socket->event());
    RETURN_IF_ERROR(limit.WaitFor(std::move(events)));
    for (std::unique_ptr<Socket>& socket : trying) {
      const absl::StatusOr<bool> is_connected = socket->IsConnected();
      if (is_connected.value_or(false)) return std::move(socket);
      if (is_connected.ok()) continue;
      failure = is_connected.status();
      socket = nullptr;
    }
    std::erase(trying, nullptr);
  }
  return failure;
}

std::vector<std::string> SystemAuthorities() {
  std::vector<std::string> authorities;
  const HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT");
  if (store == nullptr) return authorities;
  for (PCCERT_CONTEXT one = nullptr; (one = CertEnumCertificatesInStore(store, one)) != nullptr;)
    authorities.emplace_back(reinterpret_cast<const char*>(one->pbCertEncoded), one->cbCertEncoded);
  CertCloseStore(store, 0);
  return authorities;
}

}  // namespace content
