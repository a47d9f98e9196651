#include <algorithm>
#include <chrono>

#include "client/grpc_status.h"
#include "content/v1/content.grpc.pb.h"
#include "cooker/edits/save.h"
#include "server/access/grpc_host.h"
#include "server/edit_messages.h"
#include "server/reply_pages.h"
#include "server/services.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Context = grpc::ServerContext;

grpc::Status Answer(const absl::StatusOr<EditReport>& report, auto* response) {
  if (report.ok()) ToWire(*report, response->mutable_edit());
  return ToWire(report.status());
}

v1::SubscribeToStatusResponse StatusMessage(Overview overview, const Snapshot& newest) {
  v1::SubscribeToStatusResponse message;
  message.mutable_generation()->set_number(newest.generation().number);
  message.mutable_generation()->set_history(newest.source().history);
  ToWire(overview.queue, message.mutable_next());
  v1::Totals& totals = *message.mutable_totals();
  totals.set_pending(overview.pending);
  totals.set_diagnostics(overview.diagnostics.size());
  std::stable_sort(
      overview.diagnostics.begin(), overview.diagnostics.end(),
      [](const Diagnostic& a, const Diagnostic& b) { return a.severity > b.severity; });
  size_t bytes = message.ByteSizeLong();
  for (const Diagnostic& diagnostic : overview.diagnostics) {
    totals.set_errors(totals.errors() + (diagnostic.severity == Severity::kError ? 1 : 0));
    totals.set_warnings(totals.warnings() + (diagnostic.severity == Severity::kWarning ? 1 : 0));
    if (bytes > kPageBytes) continue;
    v1::Diagnostic* added = message.add_diagnostics();
    ToWire(diagnostic, added);
    bytes += added->ByteSizeLong() + sizeof(uint32_t);
  }
  return message;
}

class EditorService final : public v1::EditorService::Service {
 public:
  EditorService(Cooker& cooker, Leases& leases, Guard& guard)
      : cooker_(cooker), leases_(leases), guard_(guard) {}

  grpc::Status GetSettings(Context* /*context*/, const v1::GetSettingsRequest* request,
                           v1::GetSettingsResponse* response) override {
    const absl::StatusOr<SourceSettings> found =
        cooker_.GetSettings(request->profile(), request->name());
    if (!found.ok()) return ToWire(found.status());
    response->set_source(ToWire(found->source));
    for (const SettingInUse& setting : found->settings) {
      v1::Setting* message = response->add_settings();
      message->set_name(ToWire(setting.name));
      message->set_value(ToWire(setting.value));
      message->set_help(setting.help);
      message->set_origin(setting.origin);
      message->set_place(ToWire(setting.place));
    }
    return grpc::Status::OK;
  }

  grpc::Status Explain(Context* /*context*/, const v1::ExplainRequest* request,
                       v1::ExplainResponse* response) override {
    const absl::StatusOr<Explanation> explanation =
        cooker_.Why(request->profile(), request->name());
    if (explanation.ok()) Describe(*explanation, response);
    return ToWire(explanation.status());
  }

  grpc::Status ListUnused(Context* /*context*/, const v1::ListUnusedRequest* request,
                          v1::ListUnusedResponse* response) override {
    const absl::StatusOr<UnusedFiles> unused =
        cooker_.Unused(request->profile(), FromWire(request->roots()));
    if (!unused.ok()) return ToWire(unused.status());
    for (const UnusedFiles::File& file : unused->files) {
      v1::ListUnusedResponse::File* message = response->add_files();
      message->set_path(ToWire(file.path));
      message->set_size(file.size);
    }
    ToWire(unused->failing, response->mutable_failing());
    return grpc::Status::OK;
  }

  grpc::Status SubscribeToStatus(
      Context* context, const v1::SubscribeToStatusRequest* request,
      grpc::ServerWriter<v1::SubscribeToStatusResponse>* stream) override {
    return ToWire(Follow(*context, request->profile(), *stream));
  }

  grpc::Status ReadSource(Context* /*context*/, const v1::ReadSourceRequest* request,
                          v1::ReadSourceResponse* response) override {
    absl::StatusOr<std::string> bytes = cooker_.ReadSource(request->path());
    if (!bytes.ok()) return ToWire(bytes.status());
    response->set_hash(HashOfSource(*bytes));
    response->set_data(*std::move(bytes));
    return grpc::Status::OK;
  }

  grpc::Status SaveSource(Context* /*context*/, const v1::SaveSourceRequest* request,
                          v1::SaveSourceResponse* response) override {
    response->set_hash(HashOfSource(request->data()));
    return Answer(
        cooker_.Save(request->path(), request->data(), request->hash(), {request->dry_run()}),
        response);
  }

  grpc::Status SetSettings(Context* /*context*/, const v1::SetSettingsRequest* request,
                           v1::SetSettingsResponse* response) override {
    Assignments assignments(request->settings().begin(), request->settings().end());
    std::sort(assignments.begin(), assignments.end());
    return Answer(cooker_.Set(FromWire(request->names()), assignments, {request->dry_run()}),
                  response);
  }

  grpc::Status Move(Context* /*context*/, const v1::MoveRequest* request,
                    v1::MoveResponse* response) override {
    return Answer(cooker_.Move(MoveOf(*request), {request->dry_run()}), response);
  }

  grpc::Status Remove(Context* /*context*/, const v1::RemoveRequest* request,
                      v1::RemoveResponse* response) override {
    return Answer(
        cooker_.Remove(FromWire(request->names()), request->force(), {request->dry_run()}),
        response);
  }

  grpc::Status Replace(Context* /*context*/, const v1::ReplaceRequest* request,
                       v1::ReplaceResponse* response) override {
    return Answer(cooker_.Replace(request->old_name(), request->new_name(), {request->dry_run()}),
                  response);
  }

 private:
  // Diagnostics can change with no new generation, so it also looks now and then.
  absl::Status Follow(Context& context, const std::string& profile,
                      grpc::ServerWriter<v1::SubscribeToStatusResponse>& stream) {
    for (std::string sent; !context.IsCancelled();) {
      const auto start = std::chrono::steady_clock::now();
      ASSIGN_OR_RETURN(const Timeline* timeline, cooker_.TimelineOf(profile));
      if (timeline->closed()) return absl::UnavailableError("contentd is stopping");
      RETURN_IF_ERROR(CheckStillAdmitted(guard_, context));
      std::shared_ptr<const Snapshot> newest = timeline->Newest();
      ASSIGN_OR_RETURN(Overview overview, cooker_.Survey(profile));
      const auto message = StatusMessage(std::move(overview), *std::exchange(newest, nullptr));
      const auto pause = std::max<std::chrono::milliseconds>(
          250ms, std::chrono::ceil<std::chrono::milliseconds>(
                     20 * (std::chrono::steady_clock::now() - start)));
      if (const std::string now = message.SerializeAsString();
          std::exchange(sent, now) != now &&
          !leases_.WriteOrCancel([&] { return stream.Write(message); },
                                 [&] { context.TryCancel(); }))
        break;
      timeline->WaitForOtherThan(message.generation().history(), {message.generation().number()},
                                 std::min<std::chrono::milliseconds>(pause, 5s));
    }
    return absl::OkStatus();
  }

  Cooker& cooker_;
  Leases& leases_;
  Guard& guard_;
};

}  // namespace

std::shared_ptr<grpc::Service> MakeEditorService(Cooker& cooker, Leases& leases, Guard& guard) {
  return std::make_shared<EditorService>(cooker, leases, guard);
}

}  // namespace content
