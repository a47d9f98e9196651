#include <sys/syscall.h>

#include <csignal>
#include <future>

#include "base/status.h"
#include "base/system.h"
#include "client/grpc_status.h"
#include "content/internal/v1/team.grpc.pb.h"
#include "server/team/chunks.h"
#include "server/team/cook_server.h"
#include "server/team/team_peer.h"
#include "tests/team/running_server.h"

#include <grpcpp/server_builder.h>

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::map<std::string, std::string> Exported(const ScratchProject& project) {
  EXPECT_EQ(Ctl(project, {"export", project.Path("export")}).exit_code, 0);
  return ReadTree(project.Path("export"));
}

absl::StatusOr<std::string> Unpack(const std::string& packed) {
  ASSIGN_OR_RETURN(BlobReader blob, BlobReader::Open(packed));
  return blob.Read(blob.remaining());
}

absl::StatusOr<SharedResult> Decode(const std::string& packed) {
  ASSIGN_OR_RETURN(BlobReader blob, BlobReader::Open(packed));
  return DecodeResult(blob);
}

std::string WithItsHash(const std::string& packed) {
  const std::string frame = packed.substr(std::min(packed.size(), sizeof(Hash128)));
  return Serialize(HashBytes(frame)) + frame;
}

class TeamTest : public testing::Test, public ScratchProject {
 protected:
  TeamTest() { AddTeamSources(*this); }

  // The cook must end as one with no team does, and say once what was wrong.
  void ExpectLocalCookAndOneWarning(const std::string& address, const std::string& cause) {
    JoinTeam(*this, {address});
    const Json report = CtlJson(*this, {"cook"});
    EXPECT_THAT(Strings(report.Find("diagnostics"), "code"), ElementsAre("team-unavailable"));
    EXPECT_THAT(Strings(report.Find("diagnostics"), "message"), ElementsAre(HasSubstr(cause)));
    ExpectSameAsCleanCook();
  }

  const ScratchProject home_{"server"};
};

TEST_F(TeamTest, ASecondCheckoutImportsNothingAndExportsTheSameBytes) {
  const auto server = StartCookServer(home_);
  JoinTeam(*this, {server->address()});
  EXPECT_THAT(CtlJson(*this, {"cook"}).Find("diagnostics")->items, IsEmpty());
  EXPECT_EQ(server->cooked(), 5);
  ExpectSameAsCleanCook();

  const ScratchProject second("elsewhere");
  AddTeamSources(second);
  JoinTeam(second, {server->address()});
  EXPECT_THAT(Strings(CtlJson(second, {"cook"}).Find("imported")), IsEmpty());
  EXPECT_EQ(server->cooked(), 5);
  EXPECT_EQ(server->Metric(R"(lookups_total{result="hit"})"), 5);
  EXPECT_TRUE(Exported(second) == Exported(*this));

  second.Write("assets/Crate.bin", MakeBin({.parts = {{"Body", 7}}}));
  EXPECT_THAT(Strings(CtlJson(second, {"cook"}).Find("imported")),
              ElementsAre("assets/Crate.gltf"));
  EXPECT_EQ(server->cooked(), 6);
  second.ExpectSameAsCleanCook();
}

TEST_F(TeamTest, ASecondCheckoutOfTheKhronosModelsImportsNothing) {
  const std::string corpus = EnvironmentVariable("CONTENT_CORPUS");
  if (corpus.empty()) GTEST_SKIP() << "CONTENT_CORPUS is not set";
  const auto server = StartCookServer(home_);
  server->process().IgnoreRest();
  const ScratchProject first("first");
  const ScratchProject second("another/place");
  for (const ScratchProject* project : {&first, &second}) {
    ASSERT_EQ(
        RunToEnd({"cp", "-r", "--no-preserve=mode", corpus + "/khronos", project->Path("assets")})
            .exit_code,
        0);
    JoinTeam(*project, {server->address()});
  }
  const auto exported = Exported(first);
  const int cooked = server->cooked();
  const RunningServer daemon({"--project", second.root(), "--manual"});
  EXPECT_THAT(Strings(CtlJson(second, {"cook"}).Find("imported")), IsEmpty());
  EXPECT_EQ(daemon.cooked(), 0);
  EXPECT_EQ(server->cooked(), cooked);
  EXPECT_TRUE(Exported(second) == exported);
}

TEST_F(TeamTest, AServerThatIsDownIsAMiss) {
  const auto server = StartCookServer(home_);
  EXPECT_EQ(server->process().Stop(SIGTERM), 0);
  ExpectLocalCookAndOneWarning(server->address(), server->address());
}

TEST_F(TeamTest, AServerThatSaysNothingIsAMiss) {
  const auto server = StartCookServer(home_);
  kill(server->process().pid(), SIGSTOP);
  ExpectLocalCookAndOneWarning(server->address(), "said nothing");
}

TEST_F(TeamTest, AStoreThatCannotBeWrittenIsAMiss) {
  const auto server = StartCookServer(home_);
  home_.Write("store/contentd-objects/incoming", "not a folder");
  ExpectLocalCookAndOneWarning(server->address(), "store cannot be written");
}

TEST_F(TeamTest, AnUploadPastTheLimitIsRefusedByName) {
  Write("assets/Large.gltf", MakeGltf({.triangles = 30'000}));
  ExpectLocalCookAndOneWarning(StartCookServer(home_, {"--max-upload-mb", "1"})->address(),
                               "--max-upload-mb");
}

TEST_F(TeamTest, ADamagedStoreIsCookedAgain) {
  const auto server = StartCookServer(home_);
  JoinTeam(*this, {server->address()});
  CtlJson(*this, {"cook"});
  for (auto& [path, bytes] : ReadTree(home_.Path("store"))) {
    bytes[bytes.size() / 2] ^= 1;
    home_.Write("store/" + path, bytes);
  }
  Remove("content");
  EXPECT_THAT(CtlJson(*this, {"cook"}).Find("diagnostics")->items, IsEmpty());
  EXPECT_EQ(server->cooked(), 10);
  ExpectSameAsCleanCook();
}

// It has every result, and always sends this blob for it.
class LyingService final : public api::TeamService::Service {
 public:
  explicit LyingService(std::string blob) : blob_(std::move(blob)) {
    server_ = grpc::ServerBuilder()
                  .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port_)
                  .RegisterService(this)
                  .BuildAndStart();
  }
  std::string address() const { return Cat("127.0.0.1:", port_); }

 private:
  grpc::Status LookUp(grpc::ServerContext* /*context*/, const api::LookUpRequest* request,
                      api::LookUpResponse* response) override {
    while (response->answers_size() < request->questions_size())
      response->add_answers()->set_result_key("any");
    return grpc::Status::OK;
  }
  grpc::Status Fetch(grpc::ServerContext* /*context*/, const api::FetchRequest* /*request*/,
                     grpc::ServerWriter<api::FetchResponse>* stream) override {
    SendChunks<api::FetchResponse>(blob_, {},
                                   [&](const auto& chunk) { return stream->Write(chunk); });
    return grpc::Status::OK;
  }

  std::string blob_;
  int port_ = 0;
  std::unique_ptr<grpc::Server> server_;
};

TEST_F(TeamTest, BytesThatFailTheirHashAreAMiss) {
  std::string blob = PackBlob(EncodeResult({}));
  blob[0] ^= 1;
  ExpectLocalCookAndOneWarning(LyingService(blob).address(), "fails its hash");
}

TEST_F(TeamTest, ATextureThatFailsItsHashInASoundBlobIsAMiss) {
  for (const unsigned side : {128, 512}) {
    Remove("assets");
    Remove("content");
    Write("assets/Image.png", MakePng(1, side));
    const ScratchProject home("server");
    const auto server = StartCookServer(home);
    JoinTeam(*this, {server->address()});
    CtlJson(*this, {"cook"});
    std::string result;
    for (const auto& [path, sealed] : ReadTree(home.Path("store"))) {
      if (path.find("results/") != std::string::npos)
        result = Must(Unpack(sealed.substr(0, sealed.size() - sizeof(Hash128))));
    }
    ASSERT_FALSE(result.empty());
    result.back() ^= 1;
    Remove("content");
    ExpectLocalCookAndOneWarning(LyingService(PackBlob(result)).address(),
                                 "a payload fails its hash");
  }
}

TEST_F(TeamTest, AServerWhoseKernelHasNoLandlockSaysSo) {
  WithFailingSystemCall(SYS_landlock_create_ruleset, ENOSYS, [&] {
    Process server({kContentd, "--cook-server", "--listen", "127.0.0.1:0", "--store",
                    home_.Path("store"), "--credentials", home_.Path(".contentd")});
    EXPECT_THAT(server.ReadLineWith("").value_or(""), HasSubstr("Landlock"));
    EXPECT_TRUE(server.ReadLineWith("listening on").has_value());
  });
}

TEST_F(TeamTest, TheResultOfAnotherJobIsAMiss) {
  const SharedResult other{.imported = {.diagnostics = {{.code = "gltf-invalid"}}}};
  ExpectLocalCookAndOneWarning(LyingService(PackBlob(EncodeResult(other))).address(),
                               "another job");
}

TEST_F(TeamTest, TwoServersShareABucketAndOneMayBeKilledInTheMiddleOfACook) {
  const std::string endpoint = EnvironmentVariable("CONTENT_S3_ENDPOINT");
  if (endpoint.empty()) GTEST_SKIP() << "CONTENT_S3_ENDPOINT is not set";
  const std::vector<std::string> flags = {"--store", "s3://content-tests/" + UniqueName(""),
                                          "--s3-endpoint", endpoint};
  const auto doomed = StartCookServer(home_, flags);
  const auto survivor = StartCookServer(home_, flags);
  const ScratchProject second("elsewhere");
  for (const ScratchProject* project : {static_cast<const ScratchProject*>(this), &second}) {
    AddTeamSources(*project);
    for (int i = 0; i < 80; ++i)
      project->Write(Cat("assets/More", i, ".png"), MakePng(100 + i, 128));
  }
  JoinTeam(*this, {doomed->address(), survivor->address()});
  auto cook = std::async(std::launch::async, [&] { return CtlJson(*this, {"cook"}); });
  ASSERT_TRUE(doomed->process().ReadLineWith("cooked image job").has_value());
  doomed->process().Stop(SIGKILL);
  EXPECT_THAT(Strings(cook.get().Find("diagnostics"), "code"), ElementsAre("team-unavailable"));
  ExpectSameAsCleanCook();

  // A new server has all that either cooked.
  const auto newcomer = StartCookServer(home_, flags);
  JoinTeam(second, {newcomer->address()});
  EXPECT_THAT(Strings(CtlJson(second, {"cook"}).Find("imported")), IsEmpty());
  EXPECT_TRUE(Exported(second) == Exported(*this));

  home_.Write("keys", "AWS_ACCESS_KEY_ID = nobody\r\nAWS_SECRET_ACCESS_KEY = not-the-secret\r\n");
  const Finished refused =
      RunToEnd({kContentd, "--cook-server", "--listen", "127.0.0.1:0", flags[0], flags[1], flags[2],
                flags[3], "--s3-credentials", home_.Path("keys")});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.output, testing::AllOf(HasSubstr("403 InvalidAccessKeyId"),
                                             Not(HasSubstr("not-the-secret"))));
}

// Speaks to a cook server as a workstation does, with answers of the test's choice.
class RemoteCookerTest : public testing::Test {
 protected:
  static Job JobFor(const std::string& importer) {
    return {importer, AllKinds().Named(importer)->version};
  }

  TeamJob Describe(const Job& job, const std::string& source,
                   const ReadInput& read = nullptr) const {
    const auto show = [=](const std::optional<std::string>& input,
                          const std::function<void(std::string_view)>& use) -> absl::Status {
      ASSIGN_OR_RETURN(const auto bytes, input ? read(*input) : std::optional(source));
      if (!bytes) return absl::NotFoundError("");
      use(*bytes);
      return absl::OkStatus();
    };
    return Must(TeamJob::Describe(job, show, stop_));
  }

  absl::StatusOr<TeamPeer::Cooked> Cook(const Job& job, const std::string& source,
                                        const ReadInput& read = nullptr) const {
    TeamJob wanted = Describe(job, source, read);
    return TeamPeer(ChannelToAddress(server_->address())).Cook(wanted);
  }

  const ScratchProject home_{"server"};
  std::unique_ptr<RunningServer> server_ = StartCookServer(home_);
  std::atomic<bool> stop_ = false;
};

TEST_F(RemoteCookerTest, EqualRequestsAtOnceCookOnce) {
  const std::string image = MakePng(1, 1024);
  std::vector<std::future<std::string>> blobs(8);
  for (auto& blob : blobs)
    blob = std::async(std::launch::async, [&] { return Must(Cook(JobFor("image"), image)).blob; });
  std::set<std::string> distinct;
  for (auto& blob : blobs) distinct.insert(blob.get());
  EXPECT_EQ(distinct.size(), 1U);
  EXPECT_EQ(server_->cooked(), 1);
}

TEST_F(RemoteCookerTest, AModelThatNamesAFileOnTheServerGetsAnErrorAndNoneOfItsBytes) {
  const std::string secret = "these 36 bytes are the server's own.";
  home_.Write("secret.bin", secret);
  const std::string path = home_.Path("secret.bin");
  const std::pair<std::string, std::string> sources[] = {
      {"gltf", MakeGltf({.bin = path})},
      {"gltf", MakeGltf({.bin = "file://" + path})},
      {"gltf", MakeGltf({.bin = "../../../../../../../../.." + path})}};
  for (const auto& [importer, source] : sources) {
    const std::string blob = Must(Cook(JobFor(importer), source, [](const std::string& /*name*/) {
                               return std::nullopt;
                             })).blob;
    EXPECT_TRUE(HasErrors(Must(Decode(blob)).imported.diagnostics)) << source;
    EXPECT_THAT(Must(Unpack(blob)), Not(HasSubstr(secret.substr(0, 12))));
  }
}

TEST_F(RemoteCookerTest, NoCutOrChangedByteOfAResultGetsPastItsReaders) {
  const std::string blob =
      Must(Cook(JobFor("gltf"), MakeGltf({.embedded_image = MakePng(1)}))).blob;
  const std::string bytes = Must(Unpack(blob));
  Must(Decode(PackBlob(bytes)));
  for (size_t at = 0; at < blob.size(); ++at) {
    std::string changed = blob;
    changed[at] ^= 0x55;
    EXPECT_FALSE(Unpack(changed).ok()) << at;
    EXPECT_FALSE(Unpack(blob.substr(0, at)).ok()) << at;
    EXPECT_FALSE(Unpack(WithItsHash(blob.substr(0, at))).ok()) << at;
  }
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(Decode(PackBlob(bytes.substr(0, size))).ok()) << size;
  EXPECT_FALSE(Decode(PackBlob(bytes + "more")).ok());
}

TEST_F(RemoteCookerTest, CommandsAndOtherVersionsAreRefused) {
  Job command = JobFor("command");
  command.settings[kCommandSetting].texts = {"touch", home_.Path("ran")};
  EXPECT_THAT(Cook(command, "").status().ToString(), HasSubstr("only its own importers"));
  EXPECT_FALSE(home_.Has("ran"));
  Job older = JobFor("image");
  Must(Cook(older, MakePng(1)));
  older.version = "0";
  EXPECT_THAT(Cook(older, MakePng(1)).status().ToString(), HasSubstr("another version"));

  EXPECT_EQ(
      Must(TeamPeer(ChannelToAddress(server_->address())).LookUp(Describe(older, MakePng(1)), {}))
          .result_key,
      "");
}

TEST_F(RemoteCookerTest, BytesThatAreNotWhatTheirHashSaidAreNeitherCookedNorStored) {
  api::TeamService::Stub stub(ChannelToAddress(server_->address()).grpc);
  grpc::ClientContext context;
  const auto stream = stub.RunJob(&context);
  api::RunJobRequest request;
  request.mutable_job()->set_job(PortableJob(JobFor("image")));
  request.mutable_job()->set_source_sha256(Serialize(Sha256(MakePng(1))));
  stream->Write(request);
  SendChunks<api::RunJobRequest>(PackBlob(MakePng(2)), {},
                                 [&](const auto& chunk) { return stream->Write(chunk); });
  for (api::RunJobResponse response; stream->Read(&response);) EXPECT_FALSE(response.has_chunk());
  EXPECT_EQ(stream->Finish().error_code(), grpc::DATA_LOSS);
  EXPECT_THAT(ReadTree(home_.Path("store")), IsEmpty());
}

TEST_F(RemoteCookerTest, AJobPastTheLimitIsRefusedAndAStopLetsTheOneInProgressEnd) {
  server_.reset();
  server_ = StartCookServer(home_, {"--max-jobs", "1", "--log-json"});
  const TestModel model{.bin = "Crate.bin"};
  bool is_first = true;
  const auto meanwhile = [&](const std::string& /*name*/) {
    if (!std::exchange(is_first, false)) return MakeBin(model);
    EXPECT_THAT(Cook(JobFor("image"), MakePng(1)).status().ToString(), HasSubstr("--max-jobs"));
    kill(server_->process().pid(), SIGTERM);
    EXPECT_EQ(Must(ParseJson(server_->process().ReadLineWith("stopping").value_or("")))
                  .Find("level")
                  ->string,
              "info");
    return MakeBin(model);
  };
  EXPECT_TRUE(Must(Cook(JobFor("gltf"), MakeGltf(model), meanwhile)).ran);
  EXPECT_EQ(server_->process().Wait(), 0);
}

TEST(FolderStoreTest, ItDropsWhatWasUsedLongestAgoAndNothingOfAnyoneElses) {
  const ScratchProject home;
  home.Write("store/notes.txt", std::string(50'000, 'x'));
  auto store = Must(OpenFolderStore(home.Path("store"), 3 * 4096));
  EXPECT_TRUE(absl::IsAlreadyExists(OpenFolderStore(home.Path("store"), 4096).status()));
  for (const char* name : {"a/1", "a/2", "b/3"}) MustBeOk(store->Put(name, name));
  EXPECT_EQ(Must(store->Get("a/1")), "a/1");
  MustBeOk(store->Put("b/4", "b/4"));
  EXPECT_TRUE(absl::IsNotFound(store->Get("a/2").status()));
  EXPECT_FALSE(store->Put("c/5", std::string(20'000, 'x')).ok());
  EXPECT_EQ(ReadTree(home.Path("store")).size(), 4U);
  store.reset();
  Must(OpenFolderStore(home.Path("store"), 4096));
  EXPECT_EQ(ReadTree(home.Path("store")).size(), 2U);
  EXPECT_TRUE(home.Has("store/notes.txt"));
}
}  // namespace
}  // namespace content
