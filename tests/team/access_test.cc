#include <google/protobuf/descriptor.h>
#include <grpcpp/generic/generic_stub.h>

#include <csignal>

#include "client/channel.h"
#include "client/grpc_status.h"
#include "content/internal/v1/team.pb.h"
#include "format/descriptor.h"
#include "server/access/guard.h"
#include "tests/team/running_server.h"

namespace content {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// How a call of any kind ends, when it is sent one message and then waits for no answer.
grpc::Status Outcome(const Channel& channel, const std::string& method,
                     const std::string& message = "") {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  const auto call = grpc::GenericStub(channel.grpc).PrepareCall(&context, method, &queue);
  const auto await = [&] {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  };
  grpc::Slice bytes(message);
  grpc::ByteBuffer reply;
  grpc::Status status;
  call->StartCall(&queue);
  await();
  call->WriteLast(grpc::ByteBuffer(&bytes, 1), {}, &queue);
  await();
  call->Read(&reply, &queue);
  if (await()) return grpc::Status::OK;
  call->Finish(&status, &queue);
  await();
  return status;
}

std::vector<std::string> MethodsOf(const std::string& service) {
  const auto* descriptor =
      google::protobuf::DescriptorPool::generated_pool()->FindServiceByName(service);
  std::vector<std::string> methods(descriptor->method_count());
  for (int i = 0; i < descriptor->method_count(); ++i)
    methods[i] = Cat("/", service, "/", descriptor->method(i)->name());
  return methods;
}

// Each runs with and without TLS.
class AccessTest : public testing::TestWithParam<bool>, public ScratchProject {
 protected:
  AccessTest() {
    AddTeamSources(*this);
    if (GetParam())
      certificate_ = CtlJson(*this, {"certificate", "cook.example"}).Find("certificate")->string;
    EXPECT_EQ(Ctl(*this, {"token", "revoke", "gone"}).exit_code, 0);
  }

  std::string Token(const std::string& name, const std::string& role) const {
    return CtlJson(*this, {"token", "create", name, "--role", role}).Find("token")->string;
  }

  Channel Connect(const RunningServer& server, const std::string& token) const {
    return ChannelToAddress(server.address(), {token, certificate_});
  }

  void ExpectGuarded(RunningServer& server, const std::vector<std::string>& services,
                     const std::set<std::string>& cooking,
                     const std::vector<std::string>& pages) const {
    std::vector<std::string> methods = {
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"};
    for (const std::string& service : services) {
      for (const std::string& method : MethodsOf(service)) methods.push_back(method);
    }
    const auto status_of = [&](const std::string& page, const std::string& token) {
      std::vector<std::string> flags = {"-H", "Authorization: Bearer " + token};
      if (GetParam()) flags.insert(flags.end(), {"--cacert", certificate_});
      const std::string reply = server.Get(page, flags);
      return reply.substr(reply.size() - 3);
    };
    for (const std::string& token : {std::string(), cook_ + "0", revoked_, HashToken(cook_)}) {
      const Channel channel = Connect(server, token);
      for (const std::string& method : methods)
        EXPECT_EQ(Outcome(channel, method).error_code(), grpc::UNAUTHENTICATED) << method;
      for (const std::string& page : pages) EXPECT_EQ(status_of(page, token), "401") << page;
      EXPECT_TRUE(Outcome(channel, "/grpc.health.v1.Health/Check").ok());
      EXPECT_EQ(status_of("healthz", token), "200");
    }
    for (const std::string& method : methods) {
      const grpc::StatusCode reading = Outcome(Connect(server, read_), method).error_code();
      EXPECT_NE(reading, grpc::UNAUTHENTICATED) << method;
      EXPECT_EQ(reading == grpc::PERMISSION_DENIED,
                cooking.contains(method.substr(method.rfind('/') + 1)))
          << method;
      EXPECT_THAT(
          Outcome(Connect(server, cook_), method).error_code(),
          Not(testing::AnyOf(grpc::UNAUTHENTICATED, grpc::PERMISSION_DENIED, grpc::UNIMPLEMENTED)))
          << method;
    }
    EXPECT_EQ(status_of("metrics", read_), "200");
    kill(server.process().pid(), SIGTERM);
    EXPECT_THAT(server.process().ReadRest() + Read(".contentd/tokens.json"),
                AllOf(Not(HasSubstr(read_)), Not(HasSubstr(cook_))));
  }

  const std::string read_ = Token("devkit", "read");
  const std::string cook_ = Token("artist", "cook");
  const std::string revoked_ = Token("gone", "cook");
  std::string certificate_;
};

INSTANTIATE_TEST_SUITE_P(Tls, AccessTest, testing::Bool());

TEST_P(AccessTest, EveryCallAndPageOfADaemonButHealthIsGuarded) {
  RunningServer daemon({"--project", root()});
  CtlJson(*this, {"cook"});
  ExpectGuarded(daemon, {"content.v1.ContentService", "content.internal.v1.ProjectService"},
                {"Cook", "Move", "Clean", "GetConfig"},
                {"", "app.js", "metrics", "api/state", "api/list", "api/search", "api/asset",
                 "api/model", "api/texture", "none"});
}

TEST_P(AccessTest, EveryCallAndPageOfACookServerButHealthIsGuarded) {
  ExpectGuarded(*StartCookServer(*this), {"content.internal.v1.TeamService"}, {"RunJob"},
                {"metrics"});
}

TEST_P(AccessTest, ARevocationEndsASubscriptionAndALostFileLetsNobodyIn) {
  const RunningServer daemon({"--project", root()});
  const Client client =
      Client::Connect(daemon.address(), {.token = read_, .certificate = certificate_});
  const auto changes = client.Subscribe(Must(client.Open(Client::Wait::kForSaves))->generation());
  Write("assets/Image0.png", MakePng(50));
  Must(changes->Next());
  CtlJson(*this, {"token", "revoke", "devkit"});
  EXPECT_TRUE(absl::IsUnauthenticated(changes->Next().status()));
  EXPECT_THAT(Strings(CtlJson(*this, {"token", "list"}).Find("tokens"), "name"),
              ElementsAre("artist"));
  Remove(".contentd/tokens.json");
  EXPECT_EQ(Outcome(Connect(daemon, ""), "/content.v1.ContentService/List").error_code(),
            grpc::UNAUTHENTICATED);
}

TEST_P(AccessTest, AReadTokenGetsWhatOthersCookedAndCooksTheRestItself) {
  const auto server = StartCookServer(*this);
  JoinTeam(*this, {server->address()},
           GetParam() ? "certificate = \".contentd/certificate.pem\"\n" : "");
  EXPECT_THAT(Ctl(*this, {"cook"}, {"env", "CONTENT_TOKEN=" + cook_}).output,
              HasSubstr("4 sources imported, no errors"));
  Remove("content");
  Write("assets/New.png", MakePng(50));
  Write("settings/contentd/tokens",
        Cat("127.0.0.1:1 another\n", server->address(), " ", read_, "\r\n"));
  EXPECT_THAT(Ctl(*this, {"cook"}, {"env", "XDG_CONFIG_HOME=" + Path("settings")}).output,
              AllOf(HasSubstr("1 source imported"), HasSubstr("has the role read")));
  ExpectSameAsCleanCook();
}

TEST_P(AccessTest, ARunningDaemonTakesUpATokenThatComesLater) {
  const auto server = StartCookServer(*this);
  JoinTeam(*this, {server->address()},
           GetParam() ? "certificate = \".contentd/certificate.pem\"\n" : "");
  Process daemon(
      {"env", "XDG_CONFIG_HOME=" + Path("settings"), kContentd, "--project", root(), "--manual"});
  ASSERT_TRUE(daemon.ReadLineWith("listening on").has_value());
  EXPECT_THAT(Ctl(*this, {"cook"}).output, HasSubstr("needs a token"));
  Write("settings/contentd/tokens", Cat(server->address(), " ", cook_));
  Write("assets/New.png", MakePng(50));
  EXPECT_THAT(CtlJson(*this, {"cook"}).Find("diagnostics")->items, IsEmpty());
}

TEST(ListeningTest, AnAddressBeyondLoopbackNeedsBothACertificateAndTokens) {
  const ScratchProject project;
  Guard guard(project.Path(".contentd"));
  const auto refusal = [&](const std::string& address) {
    return std::string(guard.Permit(address).status().message());
  };
  for (const char* address :
       {"0.0.0.0:7460", "[::]:7460", "cook.example:7460", "127.0.0.1.example:7460"})
    EXPECT_THAT(refusal(address),
                AllOf(HasSubstr("contentctl certificate"), HasSubstr("contentctl token create")));
  for (const char* address : {"127.0.0.1:0", "127.0.0.2:0", "localhost:0", "[::1]:0"})
    EXPECT_THAT(refusal(address), IsEmpty());
  CtlJson(project, {"certificate"});
  EXPECT_THAT(refusal("0.0.0.0:7460"), AllOf(Not(HasSubstr("contentctl certificate")),
                                             HasSubstr("contentctl token create")));
  CtlJson(project, {"token", "create", "ci"});
  EXPECT_TRUE(Must(guard.Permit("0.0.0.0:7460")).tls.has_value());
  EXPECT_EQ(Must(Stat(project.Path(".contentd/key.pem"))).permissions, 0600U);
  EXPECT_EQ(Ctl(project, {"certificate"}).exit_code, 2);
  project.Write(".contentd/key.pem", Must(MakeSelfSigned({})).key);
  EXPECT_THAT(refusal("0.0.0.0:7460"), HasSubstr("is not the key"));
}

TEST(ListeningTest, AClientRefusesAnotherCertificateAndNamesOneThatItCannotRead) {
  const ScratchProject project;
  CtlJson(project, {"certificate"});
  project.Write("other.pem", Must(MakeSelfSigned({})).certificate);
  const RunningServer daemon({"--project", project.root()});
  const auto open = [&](const std::string& file) {
    return Client::Connect(daemon.address(), {.certificate = project.Path(file)}).Open().status();
  };
  EXPECT_TRUE(open(".contentd/certificate.pem").ok());
  EXPECT_TRUE(absl::IsUnavailable(open("other.pem")));
  EXPECT_THAT(open("none.pem").ToString(), HasSubstr("none.pem"));
}

TEST(ListeningTest, ATokenInTheConfigurationIsAnErrorThatDoesNotRepeatIt) {
  const ScratchProject project;
  JoinTeam(project, {"127.0.0.1:1"}, "token = \"contentd_secret\"\n");
  const Finished cook = Ctl(project, {"cook"});
  EXPECT_EQ(cook.exit_code, 1);
  EXPECT_THAT(cook.output,
              AllOf(HasSubstr("must not be kept here"), Not(HasSubstr("contentd_secret"))));
}

TEST(ListeningTest, ThePageOnlyReadsAndRefusesForeignHostsAndOrigins) {
  const ScratchProject project;
  const RunningServer daemon({"--project", project.root()});
  EXPECT_THAT(daemon.Get(""), AllOf(HasSubstr("<title>contentd"), EndsWith("200")));
  EXPECT_THAT(
      daemon.Get("api/state", {"-H", "Origin: " + daemon.url().substr(0, daemon.url().size() - 1)}),
      EndsWith("200"));
  for (const char* header :
       {"Host: rebound.example", "Host: localhost.example:80", "Origin: http://rebound.example",
        "Origin: null", "Origin: http://127.0.0.1:1"})
    EXPECT_THAT(daemon.Get("api/state", {"-H", header}), EndsWith("403")) << header;
  EXPECT_THAT(daemon.Get("api/state", {"-X", "POST"}), EndsWith("405"));
  EXPECT_THAT(daemon.Get("api/state?profile=mobile"), HasSubstr(R"("profiles":["desktop"])"));
}

TEST(ListeningTest, ARequestWithoutEndIsCutOffAndHoldsUpNoStop) {
  const ScratchProject project;
  RunningServer daemon({"--project", project.root()});
  project.Write("header", "X-Long: " + std::string(90'000, 'x'));
  EXPECT_THAT(daemon.Get("healthz", {"-H", "@" + project.Path("header")}), Not(EndsWith("200")));
  const std::string port = daemon.url().substr(daemon.url().rfind(':') + 1,
                                               daemon.url().size() - daemon.url().rfind(':') - 2);
  Process dribbler(
      {"bash", "-c",
       Cat("exec 3<>/dev/tcp/127.0.0.1/", port,
           R"(; printf 'GET / HTTP/1.1\r\nX: ' >&3; echo sent; while printf x >&3; do read -t 1 <&3; done)")});
  ASSERT_TRUE(dribbler.ReadLineWith("sent").has_value());
  EXPECT_THAT(daemon.Get("healthz"), EndsWith("200"));
  EXPECT_EQ(daemon.process().Stop(SIGTERM), 0);
}

TEST(OperationsTest, AMessagePastTheLimitIsRefusedWithBothSizes) {
  const ScratchProject project;
  const RunningServer daemon({"--project", project.root(), "--max-message-mb", "1"});
  const grpc::Status status =
      Outcome(ChannelToAddress(daemon.address()), "/content.v1.ContentService/Resolve",
              std::string(2 << 20, 'x'));
  EXPECT_EQ(status.error_code(), grpc::RESOURCE_EXHAUSTED);
  EXPECT_THAT(status.error_message(), HasSubstr("2097152 vs. 1048576"));
}

TEST(OperationsTest, MetricsFollowASaveAndAStopLetsAStreamEnd) {
  constexpr size_t kSize = 64 << 20;
  const ScratchProject project;
  project.Write("assets/Music.ogg", std::string(kSize, 'x'));
  RunningServer daemon({"--project", project.root()});
  const Client client = Must(Client::ConnectToProject(project.root()));
  const auto content = Must(client.Open(Client::Wait::kForSaves));
  const auto changes = client.Subscribe(content->generation());
  const int saves = daemon.Metric("save_to_publish_seconds_count");
  project.Write("assets/Wood.png", MakePng(1));
  Must(changes->Next());
  Must(client.Open(Client::Wait::kForSaves));
  EXPECT_EQ(daemon.Metric("save_to_publish_seconds_count"), saves + 1);
  EXPECT_EQ(daemon.Metric("job_seconds_count"), 2);
  EXPECT_EQ(daemon.Metric("clients"), 1);
  EXPECT_EQ(daemon.Metric("queue"), 0);

  const Bytes descriptor =
      Must(content->ReadDescriptor(Must(content->Find("/Content/Music.ogg")).key));
  size_t received = 0;
  MustBeOk(content->StreamPayload(Must(ReadReferences(descriptor.view())).rows[0],
                                  [&](std::string_view chunk) {
                                    if (std::exchange(received, received + chunk.size()) > 0)
                                      return absl::OkStatus();
                                    kill(daemon.process().pid(), SIGTERM);
                                    EXPECT_TRUE(absl::IsUnavailable(changes->Next().status()));
                                    return absl::OkStatus();
                                  }));
  EXPECT_EQ(received, kSize);
  EXPECT_EQ(daemon.process().Wait(), 0);
}
}  // namespace
}  // namespace content
