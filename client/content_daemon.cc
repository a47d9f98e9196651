#include <string>

#include "base/file_system.h"
#include "client/c_handles.h"
#include "client/daemon_source.h"

int content_loader_add_daemon(content_loader* loader, const char* place, const char* profile,
                              uint16_t* id) {
  using content::Client;
  const content::ClientOptions wanted{profile == nullptr ? "" : profile};
  const bool is_address =
      std::string_view(place).find(':') != std::string_view::npos && !content::Exists(place);
  const absl::StatusOr<Client> client =
      is_address ? Client::Connect(place, wanted) : Client::ConnectToProject(place, wanted);
  return content::ToCode(
      client.ok() ? content::AddDaemon(loader->loader, *client) : client.status(), id);
}
