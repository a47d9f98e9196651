#include <string>

#include "base/system.h"
#include "client/c_handles.h"
#include "client/daemon_source.h"

int content_loader_add_daemon(content_loader* loader, const char* place, const char* profile,
                              uint16_t* id) {
  const content_daemon_options options{.size = sizeof options, .profile = profile};
  return content_loader_add_daemon_with(loader, place, &options, id);
}

int content_loader_add_daemon_with(content_loader* loader, const char* place,
                                   const content_daemon_options* options, uint16_t* id) {
  using content::Client;
  if (content::AnyIsNull(loader, place)) return CONTENT_FAILED;
  const content_daemon_options given = content::Take(options);
  const auto text = [](const char* maybe) { return maybe == nullptr ? "" : maybe; };
  content::ClientOptions wanted{.profile = text(given.profile),
                                .map_root = given.no_mapping == 0,
                                .cache_folder = text(given.cache_folder),
                                .token = text(given.token),
                                .certificate = text(given.certificate)};
  if (given.cache_bytes != 0) wanted.cache_bytes = given.cache_bytes;
  if (given.no_cache != 0) wanted.cache_bytes = 0;
  if (given.timeout_ms != 0) wanted.timeout = std::chrono::milliseconds(given.timeout_ms);
  using content::FileKind;
  const bool is_address =
      std::string_view(place).find(':') != std::string_view::npos &&
      content::KindOfFile(place).value_or(FileKind::kAbsent) == FileKind::kAbsent;
  const absl::StatusOr<Client> client =
      is_address ? Client::Connect(place, wanted) : Client::ConnectToProject(place, wanted);
  const Client::Wait wait = given.no_wait == 0 ? Client::Wait::kForSaves : Client::Wait::kNo;
  return content::ToCode(
      client.ok() ? content::AddDaemon(loader->loader, *client, wait) : client.status(), id);
}
