#include <curl/curl.h>

#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "server/team/object_store.h"

namespace content {
namespace {

using namespace std::chrono_literals;

constexpr const char* kKeyNames[] = {"AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY",
                                     "AWS_SESSION_TOKEN"};

struct S3Keys {
  std::string id;
  std::string secret;
  std::string session;
};

// A file is read for each request, so that whatever renews it needs no restart.
absl::StatusOr<S3Keys> ReadKeys(const std::string& file,
                                std::map<std::string, std::string> values) {
  if (!file.empty()) {
    values.clear();
    const absl::StatusOr<std::string> bytes = ReadFile(file);
    if (!bytes.ok()) return absl::FailedPreconditionError(bytes.status().message());
    const std::string text = DecodeText(*bytes);
    for (const std::string_view line : Split(text, '\n')) {
      const size_t equals = line.find('=');
      if (equals != std::string_view::npos)
        values.emplace(
            absl::AsciiStrToUpper(absl::StripAsciiWhitespace(std::string(line.substr(0, equals)))),
            absl::StripAsciiWhitespace(std::string(line.substr(equals + 1))));
    }
  }
  S3Keys keys{values[kKeyNames[0]], values[kKeyNames[1]], values[kKeyNames[2]]};
  if (keys.id.empty() || keys.secret.empty())
    return absl::FailedPreconditionError(
        "S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, in the environment or in the file "
        "given with --s3-credentials");
  return keys;
}

struct S3Reply {
  long status = 0;  // Zero if none came.
  std::string body;

  // S3's own name for an error says more than the status.
  std::string code() const {
    const size_t start = body.find("<Code>");
    return start == std::string::npos
               ? ""
               : body.substr(start + 6,
                             std::min<size_t>(body.find('<', start + 1) - start - 6, 64));
  }
  bool may_pass() const {
    return status == 0 || status == 429 || status == 409 ||
           (status >= 500 && status != 501 && status != 507) ||
           (status == 400 && code() == "RequestTimeout");
  }
};

class S3Store : public ObjectStore {
 public:
  S3Store(S3Options options, std::string base)
      : options_(std::move(options)), base_(std::move(base)) {
    // Workers must not inherit them.
    for (const char* name : kKeyNames) {
      environment_[name] = EnvironmentVariable(name);
      unsetenv(name);
    }
  }

  bool is_remote() const override { return true; }

  absl::StatusOr<bool> Has(const std::string& name) override {
    const absl::Status status = Request("HEAD", name, "").status();
    if (status.ok() || absl::IsNotFound(status)) return status.ok();
    return status;
  }
  absl::StatusOr<std::string> Get(const std::string& name) override {
    return Request("GET", name, "");
  }
  // One PUT takes 5 GB, which is more than any result.
  absl::Status Put(const std::string& name, std::string_view bytes) override {
    return Request("PUT", name, bytes).status();
  }

 private:
  using Handle = std::unique_ptr<CURL, void (*)(CURL*)>;

  absl::StatusOr<std::string> Request(const std::string& method, const std::string& name,
                                      std::string_view body) {
    constexpr int kTries = 4;
    ASSIGN_OR_RETURN(const S3Keys keys, ReadKeys(options_.credentials, environment_));
    S3Reply reply = Send(keys, method, name, body);
    for (int tried = 1; tried < kTries && reply.may_pass(); ++tried) {
      std::this_thread::sleep_for(1ms * (std::random_device()() % (100U << tried)));
      reply = Send(keys, method, name, body);
    }
    if (reply.status == 200) return std::move(reply.body);
    if (reply.status == 404 && method != "PUT" && reply.code() != "NoSuchBucket")
      return absl::NotFoundError(name);
    return absl::UnavailableError(
        reply.status == 0
            ? Cat("S3 cannot be reached: ", reply.body)
            : Cat("S3 answers a ", method, " with ", reply.status, " ", Printable(reply.code())));
  }

  // A handle keeps its connection open.
  Handle Borrow() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return {curl_easy_init(), curl_easy_cleanup};
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }

  S3Reply Send(const S3Keys& keys, const std::string& method, const std::string& name,
               std::string_view body) {
    Handle handle = Borrow();
    const auto set = [&](CURLoption option, auto value) {
      curl_easy_setopt(handle.get(), option, value);
    };
    curl_slist* headers =
        curl_slist_append(nullptr, Cat("x-amz-content-sha256: ", ToHex(Sha256(body))).c_str());
    if (!keys.session.empty())
      headers = curl_slist_append(headers, Cat("x-amz-security-token: ", keys.session).c_str());
    S3Reply reply;
    set(CURLOPT_URL, JoinPath(base_, name).c_str());
    set(CURLOPT_AWS_SIGV4, Cat("aws:amz:", options_.region, ":s3").c_str());
    set(CURLOPT_USERNAME, keys.id.c_str());
    set(CURLOPT_PASSWORD, keys.secret.c_str());
    set(CURLOPT_PROXY, "");
    // The Linux archive's libcurl looks only where Debian keeps its authorities.
    if (const std::string file = EnvironmentVariable("SSL_CERT_FILE"); !file.empty())
      set(CURLOPT_CAINFO, file.c_str());
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, 3L);
    set(CURLOPT_LOW_SPEED_LIMIT, 1024L);
    set(CURLOPT_LOW_SPEED_TIME, 10L);
    set(CURLOPT_WRITEDATA, &reply.body);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* bytes, size_t /*one*/, size_t size, void* out) {
          static_cast<std::string*>(out)->append(bytes, size);
          return size;
        });
    if (method == "HEAD") set(CURLOPT_NOBODY, 1L);
    if (method == "PUT") {
      headers = curl_slist_append(headers, "Content-Type: application/octet-stream");
      set(CURLOPT_CUSTOMREQUEST, "PUT");
      set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
      set(CURLOPT_POSTFIELDS, body.data());
    }
    set(CURLOPT_HTTPHEADER, headers);
    if (const CURLcode result = curl_easy_perform(handle.get()); result == CURLE_OK) {
      curl_easy_getinfo(handle.get(), CURLINFO_RESPONSE_CODE, &reply.status);
    } else {
      reply.body = curl_easy_strerror(result);
    }
    curl_easy_reset(handle.get());
    curl_slist_free_all(headers);
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(handle));
    return reply;
  }

  const S3Options options_;
  const std::string base_;
  std::map<std::string, std::string> environment_;
  std::mutex mutex_;
  std::vector<Handle> idle_;
};
}  // namespace

absl::StatusOr<std::unique_ptr<ObjectStore>> OpenS3Store(const S3Options& options) {
  const std::string path = NormalizePath(options.url.substr(std::string_view("s3://").size()));
  if (path.empty() || path.starts_with('/') ||
      AsciiLower(path).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_/") !=
          std::string::npos)
    return absl::InvalidArgumentError(
        "give an S3 store as s3://BUCKET or s3://BUCKET/PREFIX, in letters, digits, dots, dashes "
        "and underscores");
  std::string endpoint = options.endpoint;
  if ((!endpoint.starts_with("https://") && !endpoint.starts_with("http://")) ||
      endpoint.find('@') != std::string::npos)
    return absl::InvalidArgumentError(
        "an S3 store needs --s3-endpoint, a URL such as https://HOST:PORT with no credentials in "
        "it");
  while (endpoint.ends_with('/')) endpoint.pop_back();
  curl_global_init(CURL_GLOBAL_DEFAULT);
  auto store = std::make_unique<S3Store>(options, Cat(endpoint, "/", path));
  absl::Status status = store->Put("probe", "contentd");
  if (status.ok()) status = store->Get("probe").status();
  // Without leave to list the bucket, S3 says "forbidden" of every missing object.
  if (status.ok()) status = store->Has("absent").status();
  if (!status.ok())
    return absl::UnavailableError(
        Cat("cannot use ", options.url, ": ", std::string(status.message())));
  return store;
}

}  // namespace content
