// A Client's calls in gRPC's protocol, without its library. Each call has a connection to itself,
// and leaves it for a later one.

#include <google/protobuf/message_lite.h>

#include <algorithm>
#include <charconv>
#include <mutex>

#include "absl/strings/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "client/connection.h"
#include "client/credentials.h"
#include "client/windows/http2.h"
#include "client/windows/tls.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// Before each message: whether it is compressed, and its size in four bytes, the highest first.
constexpr size_t kPrefixSize = 5;
constexpr size_t kMostIdle = 4;

constexpr char kGiveAnAddress[] =
    "; on Windows, give the address that contentd has as --listen, such as 127.0.0.1:7460";

std::string Framed(const WireMessage& message) {
  std::string bytes(kPrefixSize, 0);
  message.AppendToString(&bytes);
  for (size_t at = kPrefixSize - 1, size = bytes.size() - kPrefixSize; at > 0; --at, size >>= 8)
    bytes[at] = static_cast<char>(size);
  return bytes;
}

std::optional<std::string_view> FirstMessage(std::string_view body) {
  if (body.size() < kPrefixSize) return std::nullopt;
  size_t size = 0;
  for (const uint8_t byte : body.substr(1, kPrefixSize - 1)) size = size << 8 | byte;
  if (body.size() - kPrefixSize < size) return std::nullopt;
  return body.substr(kPrefixSize, size);
}

std::string PercentDecoded(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<uint8_t>(text[at]);
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
      at += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

// Where a daemon is, and how it is reached.
struct Route {
  HostAndPort address;
  std::string authorization;
  std::optional<TlsClient> tls;
};

absl::StatusOr<Route> RouteTo(const std::string& address, const ClientOptions& options) {
  const std::optional<HostAndPort> parsed = HostAndPort::Parse(address);
  if (!parsed)
    return absl::InvalidArgumentError(Cat(Printable(address), " is no address", kGiveAnAddress));
  ASSIGN_OR_RETURN(ChannelSecurity security,
                   SecurityFor(address, {options.token, options.certificate}));
  Route route{*parsed, std::move(security.authorization)};
  if (security.uses_tls) {
    ASSIGN_OR_RETURN(route.tls, TlsClient::Make(security.trusted));
  }
  return route;
}

class Http2Transport final : public Transport {
 public:
  Http2Transport(const std::string& address, const ClientOptions& options)
      : name_(address), route_(RouteTo(address, options)) {}

  const std::string& name() const override { return name_; }
  std::unique_ptr<TransportCall> NewCall(const std::string& method) override;

  const absl::StatusOr<Route>& route() const { return route_; }

  // May be null.
  std::unique_ptr<Http2Connection> TakeIdle() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<Http2Connection> last = std::move(idle_.back());
    idle_.pop_back();
    return last;
  }

  void KeepIdle(std::unique_ptr<Http2Connection> connection) {
    const std::lock_guard lock(mutex_);
    if (idle_.size() < kMostIdle) idle_.push_back(std::move(connection));
  }

 private:
  const std::string name_;
  const absl::StatusOr<Route> route_;
  std::mutex mutex_;  // Guards the rest.
  std::vector<std::unique_ptr<Http2Connection>> idle_;
};

class Http2Call final : public TransportCall {
 public:
  Http2Call(Http2Transport& transport, std::string method)
      : transport_(transport), method_(std::move(method)) {}

  absl::Status Send(const WireMessage& request, std::chrono::milliseconds timeout,
                    bool waits_for_connection) override {
    RETURN_IF_ERROR(transport_.route().status());
    request_ = Framed(request);
    limit_.Restart(timeout);
    absl::Status status = Start();
    for (auto pause = 100ms; waits_for_connection && absl::IsUnavailable(status);
         pause = std::min(pause * 3 / 2, 1000ms)) {
      RETURN_IF_ERROR(limit_.Pause(pause));
      status = Start();
    }
    return Explain(status);
  }

  absl::StatusOr<bool> Receive(WireMessage& answer, std::chrono::milliseconds timeout,
                               const std::function<bool()>& goes_on) override {
    RETURN_IF_ERROR(limit_.CheckCancelled());
    limit_.Restart(timeout);
    while (!FirstMessage(unread()) && !connection_->response().has_ended) {
      connection_->response().body.erase(0, std::exchange(used_, 0));
      absl::Status status = connection_->Receive(limit_);
      if (absl::IsDeadlineExceeded(status) && goes_on && goes_on()) {
        limit_.Restart(timeout);
        continue;
      }
      if (status.ok()) status = connection_->Flush(limit_);
      if (WasStale(status)) status = Start();
      RETURN_IF_ERROR(Explain(status));
    }
    const std::optional<std::string_view> message = FirstMessage(unread());
    if (!message) {
      RETURN_IF_ERROR(Finish());
      return false;
    }
    if (unread()[0] != 0 || message->size() > INT32_MAX ||
        !answer.ParseFromArray(message->data(), static_cast<int>(message->size())))
      return absl::InternalError(Cat(transport_.name(), " sent a message that cannot be read"));
    used_ += kPrefixSize + message->size();
    return true;
  }

  void Cancel() override { limit_.Cancel(); }

 private:
  const Route& route() const { return *transport_.route(); }
  std::string_view unread() const {
    return std::string_view(connection_->response().body).substr(used_);
  }

  absl::Status Start() {
    absl::Status status;
    do {
      RETURN_IF_ERROR(limit_.CheckCancelled());
      connection_ = transport_.TakeIdle();
      was_idle_ = connection_ != nullptr;
      if (!was_idle_) RETURN_IF_ERROR(Connect());
      status = SendRequest();
    } while (WasStale(status));
    return status;
  }

  absl::Status Connect() {
    auto socket = ConnectSocket(route().address, limit_);
    if (absl::IsUnavailable(socket.status()))
      return absl::UnavailableError(Cat(std::string(socket.status().message()),
                                        "; is it running, with that --listen address?"));
    ASSIGN_OR_RETURN(std::unique_ptr<ByteStream> stream, std::move(socket));
    if (route().tls) {
      ASSIGN_OR_RETURN(stream,
                       route().tls->Secure(std::move(stream), route().address.host, limit_));
    }
    connection_ = std::make_unique<Http2Connection>(std::move(stream));
    return absl::OkStatus();
  }

  absl::Status SendRequest() {
    std::vector<std::pair<std::string, std::string>> headers = {
        {":method", "POST"},
        {":scheme", route().tls ? "https" : "http"},
        {":path", method_},
        {":authority", route().address.ToString()},
        {"te", "trailers"},
        {"content-type", "application/grpc"},
        {"grpc-accept-encoding", "identity"}};
    if (!route().authorization.empty())
      headers.emplace_back("authorization", route().authorization);
    RETURN_IF_ERROR(connection_->Request(headers, request_));
    return connection_->Flush(limit_);
  }

  // A daemon that closed an idle connection is found out only by using that. Each of the client's
  // calls can be made twice.
  bool WasStale(const absl::Status& status) const {
    if (!was_idle_) return false;
    const Http2Connection::Response& response = connection_->response();
    return response.headers.empty() &&
           (absl::IsUnavailable(status) || (status.ok() && response.has_ended));
  }

  // For a failure on the way, as opposed to one that the daemon reports.
  absl::Status Explain(const absl::Status& status) const {
    if (!absl::IsUnavailable(status)) return status;
    std::string message =
        Cat("cannot reach contentd at ", transport_.name(), ": ", std::string(status.message()));
    if (connection_ != nullptr && !connection_->is_established())
      message += route().tls ? "; is that its --listen address?"
                             : "; is that its --listen address? If it uses TLS, name its "
                               "certificate.pem in the options, or in CONTENT_CERTIFICATE";
    return absl::UnavailableError(message);
  }

  absl::Status Finish() {
    const bool was_cut = !unread().empty();
    Http2Connection::Response response = std::move(connection_->response());
    uint32_t code = 0;
    if (!absl::SimpleAtoi(response.headers["grpc-status"], &code) || (code == 0 && was_cut))
      return Explain(absl::UnavailableError("its answer ended without gRPC's status"));
    transport_.KeepIdle(std::move(connection_));
    return {static_cast<absl::StatusCode>(code), PercentDecoded(response.headers["grpc-message"])};
  }

  Http2Transport& transport_;
  const std::string method_;
  std::string request_;
  WaitLimit limit_;
  std::unique_ptr<Http2Connection> connection_;
  bool was_idle_ = false;
  size_t used_ = 0;  // Of the response's body.
};

std::unique_ptr<TransportCall> Http2Transport::NewCall(const std::string& method) {
  return std::make_unique<Http2Call>(*this, method);
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the other transport keeps them.
absl::StatusOr<Client> Client::ConnectToProject(const std::string& folder, ClientOptions /*kept*/) {
  return absl::InvalidArgumentError(Cat(Printable(folder), " is no address", kGiveAnAddress));
}

Client Client::Connect(const std::string& address, ClientOptions options) {
  // The daemon's paths are those of another system.
  options.map_root = false;
  auto transport = std::make_unique<Http2Transport>(address, options);
  return Client(std::make_shared<Connection>(std::move(transport), std::move(options)));
}

}  // namespace content
