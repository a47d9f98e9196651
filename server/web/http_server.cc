#include "server/web/http_server.h"

#include <httplib.h>

#include <charconv>

#include "base/metrics/metrics.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "server/web/http_connection.h"

namespace content {
namespace {

constexpr char kHealthPath[] = "/healthz";
constexpr char kPlainText[] = "text/plain; charset=utf-8";

// Each open connection has one, and a browser opens six.
constexpr size_t kThreads = 48;

int HttpStatusOf(const absl::Status& status) {
  switch (status.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kUnimplemented:
      return 405;
    default:
      return 503;
  }
}

// Serves all through the hook that comes before routing, so that no request's body is ever read.
class LibraryServer : public HttpServer, private httplib::Server {
 public:
  LibraryServer(Guard::Listening listening, Guard& guard, HttpRoutes routes)
      : address_(std::move(listening.address)),
        scheme_(listening.tls ? "https://" : "http://"),
        guard_(guard),
        routes_(std::move(routes)),
        tls_(listening.tls ? SSL_CTX_new(TLS_server_method()) : nullptr, SSL_CTX_free) {
    new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    set_tcp_nodelay(true);
    // The library's own choice would let two daemons share a port.
    set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' blob:; base-uri "
          "'none'; form-action 'none'; frame-ancestors 'none'"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "no-referrer"},
         {"Cache-Control", "no-store"}});
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      Respond(request, response);
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  ~LibraryServer() override {
    if (!thread_.joinable()) return;
    // A stop before the library has begun to listen would be lost.
    while (!is_running() && !ended_) std::this_thread::yield();
    stopping_ = true;
    stop();
    thread_.join();
  }

  absl::Status Listen() {
    if (scheme_ == "https://" &&
        (tls_ == nullptr || SSL_CTX_set_min_proto_version(tls_.get(), TLS1_2_VERSION) != 1 ||
         SSL_CTX_use_certificate_chain_file(
             tls_.get(), JoinPath(guard_.folder(), kCertificateFile).c_str()) != 1 ||
         SSL_CTX_use_PrivateKey_file(tls_.get(), JoinPath(guard_.folder(), kKeyFile).c_str(),
                                     SSL_FILETYPE_PEM) != 1))
      return absl::FailedPreconditionError(
          Cat("OpenSSL cannot use the certificate in ", guard_.folder()));
    const int port = address_.port == 0                           ? bind_to_any_port(address_.host)
                     : bind_to_port(address_.host, address_.port) ? address_.port
                                                                  : -1;
    if (port <= 0)
      return absl::UnavailableError(
          Cat("cannot listen on ", address_.ToString(), "; is the port in use?"));
    address_.port = port;
    thread_ = std::thread([this] {
      listen_after_bind();
      ended_ = true;
    });
    return absl::OkStatus();
  }

  std::string url() const override { return Cat(scheme_, address_.ToString(), "/"); }

 private:
  bool process_and_close_socket(socket_t socket) override {
    HttpConnection connection(Descriptor(socket), tls_.get(), stopping_);
    for (bool go_on = true; go_on && connection.AwaitRequest();) {
      bool closed = false;
      bool is_plain_read = false;
      // Anything else may have left a body, or half a head, unread.
      const auto note = [&](const httplib::Request& request) {
        is_plain_read =
            !request.has_header("Content-Length") && !request.has_header("Transfer-Encoding");
      };
      go_on = ProcessRequest(connection, closed, note) && !closed && is_plain_read;
    }
    return true;
  }

  // Later versions of cpp-httplib also take the addresses of both ends, which we do not use.
  bool ProcessRequest(auto& connection, bool& closed, const auto& note) {
    if constexpr (requires { process_request(connection, false, closed, note); }) {
      return process_request(connection, false, closed, note);
    } else {
      return process_request(connection, "", 0, "", 0, false, closed, note);
    }
  }

  // A page from elsewhere can reach loopback through the user's browser, under a name of its own.
  absl::Status CheckOrigin(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host");
    const HostAndPort named =
        HostAndPort::Parse(host).value_or(HostAndPort::Parse(host + ":0").value_or(HostAndPort{}));
    if (address_.is_loopback() && !named.is_loopback())
      return absl::PermissionDeniedError("the Host header names another machine");
    if (request.has_header("Origin") && request.get_header_value("Origin") != scheme_ + host)
      return absl::PermissionDeniedError("the request is from a page of another origin");
    return absl::OkStatus();
  }

  absl::StatusOr<HttpReply> Answer(const httplib::Request& request) const {
    RETURN_IF_ERROR(CheckOrigin(request));
    RETURN_IF_ERROR(guard_.Admit(request.get_header_value("Authorization"),
                                 request.path == kHealthPath ? Role::kAnyone : Role::kRead));
    if (request.method != "GET" && request.method != "HEAD")
      return absl::UnimplementedError("this server only reads");
    const auto route = routes_.find(request.path);
    if (route == routes_.end()) return absl::NotFoundError("there is no such page");
    return route->second({{request.params.begin(), request.params.end()}});
  }

  void Respond(const httplib::Request& request, httplib::Response& response) const {
    // The library would compress text at Brotli's slowest setting, and it checks no range against a
    // provider's length.
    auto& mutable_request = const_cast<httplib::Request&>(request);
    mutable_request.headers.erase("Accept-Encoding");
    mutable_request.ranges.clear();
    const absl::StatusOr<HttpReply> reply = Answer(request);
    response.status = reply.ok() ? 200 : HttpStatusOf(reply.status());
    if (reply.ok())
      return response.set_content(reply->body.view().data(), reply->body.size(), reply->type);
    if (response.status == 401) {
      response.set_header("WWW-Authenticate",
                          R"(Basic realm="contentd: any name, and a token as the password")");
      return response.set_content(
          "this needs a right token: as the password, or in the header Authorization: Bearer "
          "TOKEN\n",
          kPlainText);
    }
    response.set_content(Cat(std::string(reply.status().message()), "\n"), kPlainText);
  }

  HostAndPort address_;
  const std::string scheme_;
  Guard& guard_;
  const HttpRoutes routes_;
  std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> tls_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};
}  // namespace

std::string HttpQuery::Text(const std::string& name) const {
  const auto found = values.find(name);
  return found == values.end() ? "" : found->second;
}

uint64_t HttpQuery::Number(const std::string& name) const {
  const std::string text = Text(name);
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const std::string& address,
                                                              Guard& guard, HttpRoutes routes) {
  ASSIGN_OR_RETURN(Guard::Listening listening, guard.Permit(address));
  routes[kHealthPath] = [](const HttpQuery& /*query*/) {
    return HttpReply{kPlainText, Bytes("ok\n")};
  };
  routes["/metrics"] = [](const HttpQuery& /*query*/) {
    return HttpReply{"text/plain; version=0.0.4", Bytes(MetricsText())};
  };
  auto server = std::make_unique<LibraryServer>(std::move(listening), guard, std::move(routes));
  RETURN_IF_ERROR(server->Listen());
  return server;
}

}  // namespace content
