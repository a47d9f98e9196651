#include "server/access/grpc_host.h"

#include <grpc/grpc_security.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include <thread>

#include "absl/synchronization/mutex.h"
#include "base/log.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

namespace hooks = grpc::experimental;

// Each call in progress has a thread; more calls than this are refused.
constexpr int kMostThreads = 512;

std::string_view View(const grpc_slice& slice) {
  return {reinterpret_cast<const char*>(GRPC_SLICE_START_PTR(slice)), GRPC_SLICE_LENGTH(slice)};
}

void Screen(void* guard, grpc_auth_context* /*context*/, const grpc_metadata* headers, size_t count,
            grpc_process_auth_metadata_done_cb done, void* call) {
  std::string_view method;
  std::string_view authorization;
  for (size_t i = 0; i < count; ++i) {
    if (View(headers[i].key) == ":path") method = View(headers[i].value);
    if (View(headers[i].key) == "authorization") authorization = View(headers[i].value);
  }
  const absl::Status status =
      static_cast<Guard*>(guard)->Admit(authorization, RoleForMethod(method));
  done(call, nullptr, 0, nullptr, 0, static_cast<grpc_status_code>(status.code()),
       std::string(status.message()).c_str());
}

// gRPC's own class for plain text takes no such screen, and its core does.
class GuardedCredentials final : public grpc::ServerCredentials {
 public:
  GuardedCredentials(Guard& guard, std::optional<TlsKeys> tls)
      : guard_(guard), tls_(std::move(tls)) {}

  void SetAuthMetadataProcessor(
      const std::shared_ptr<grpc::AuthMetadataProcessor>& /*unused*/) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    grpc_server_credentials* core = nullptr;
    if (tls_) {
      grpc_ssl_pem_key_cert_pair pair{tls_->key.c_str(), tls_->certificate.c_str()};
      core = grpc_ssl_server_credentials_create(nullptr, &pair, 1, 0, nullptr);
    } else {
      core = grpc_insecure_server_credentials_create();
    }
    grpc_server_credentials_set_auth_metadata_processor(core, {Screen, nullptr, &guard_});
    const int port = grpc_server_add_http2_port(server, address.c_str(), core);
    grpc_server_credentials_release(core);
    return port;
  }

  Guard& guard_;
  std::optional<TlsKeys> tls_;
};

// Lives as long as its call.
class CallWitness final : public hooks::Interceptor {
 public:
  CallWitness(Calls& calls, hooks::ServerRpcInfo& call) : calls_(calls), call_(call) {}
  ~CallWitness() override {
    if (entry_) calls_.End(*entry_);
  }

  // The peer is not known before this.
  void Intercept(hooks::InterceptorBatchMethods* methods) override {
    if (!entry_)
      entry_ =
          calls_.Begin(std::string_view(call_.method()).find("/Subscribe") != std::string_view::npos
                           ? call_.server_context()->peer()
                           : "");
    methods->Proceed();
  }

 private:
  Calls& calls_;
  hooks::ServerRpcInfo& call_;
  std::optional<Calls::Entry> entry_;
};

class CallWitnesses final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit CallWitnesses(Calls& calls) : calls_(calls) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    // Health and reflection have streams that never end.
    return std::string_view(call->method()).starts_with("/content.")
               ? new CallWitness(calls_, *call)
               : nullptr;
  }

 private:
  Calls& calls_;
};
}  // namespace

absl::Status CheckStillAdmitted(Guard& guard, const grpc::ServerContext& context) {
  const auto token = context.client_metadata().find("authorization");
  if (token == context.client_metadata().end()) return absl::OkStatus();
  return guard.Admit({token->second.data(), token->second.size()}, Role::kRead);
}

void SetUpGrpcForProgram() {
  // Debian builds Abseil with this on, and it costs each of gRPC's locks a walk through a graph.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (EnvironmentVariable("GRPC_VERBOSITY").empty())
    gpr_set_log_function([](gpr_log_func_args* line) { LogWarning(Cat("gRPC: ", line->message)); });
}

GrpcHost::GrpcHost(Hosted hosted, std::chrono::milliseconds drain)
    : hosted_(std::move(hosted)), drain_(drain) {}

absl::StatusOr<std::unique_ptr<GrpcHost>> GrpcHost::Start(const HostOptions& options, Guard& guard,
                                                          Hosted hosted) {
  std::unique_ptr<GrpcHost> host(new GrpcHost(std::move(hosted), options.drain));
  const std::string& health_name = host->hosted_.health_name;
  if (!health_name.empty()) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  }
  grpc::ServerBuilder builder;
  builder.SetResourceQuota(grpc::ResourceQuota().SetMaxThreads(kMostThreads));
  builder.SetMaxReceiveMessageSize(options.max_message_mb << 20);
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 8);
  // Otherwise two daemons could share a port, and each get some of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // By default gRPC cuts off a client that pings more often than every five minutes.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 500);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> witnesses;
  witnesses.push_back(std::make_unique<CallWitnesses>(host->calls_));
  builder.experimental().SetInterceptorCreators(std::move(witnesses));
  for (const auto& service : host->hosted_.services) builder.RegisterService(service.get());
  std::vector<int> ports(options.listen.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    ASSIGN_OR_RETURN(const Guard::Listening listening, guard.Permit(options.listen[i]));
    builder.AddListeningPort(options.listen[i],
                             std::make_shared<GuardedCredentials>(guard, listening.tls), &ports[i]);
  }
  host->grpc_ = builder.BuildAndStart();
  if (host->grpc_ == nullptr)
    return absl::UnavailableError(
        Cat("cannot listen on ", Join(options.listen, " and "), "; is the port in use?"));
  if (!health_name.empty())
    host->grpc_->GetHealthCheckService()->SetServingStatus(health_name, true);
  for (size_t i = 0; i < ports.size(); ++i)
    host->addresses_.push_back(
        Cat(options.listen[i].substr(0, options.listen[i].rfind(':') + 1), ports[i]));
  return host;
}

GrpcHost::~GrpcHost() {
  if (grpc_ == nullptr) return;
  if (auto* health = grpc_->GetHealthCheckService()) health->Shutdown();
  const auto deadline = std::chrono::system_clock::now() + drain_;
  // Shutdown alone would also wait for each idle client to say goodbye.
  const std::jthread shutdown([&] { grpc_->Shutdown(deadline); });
  constexpr std::chrono::milliseconds kLastBytes(100);
  if (calls_.AwaitNone(deadline)) std::this_thread::sleep_for(kLastBytes);
  hosted_.give_up();
  grpc_server_cancel_all_calls(grpc_->c_server());
}

}  // namespace content
