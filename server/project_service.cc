#include "base/status.h"
#include "client/grpc_status.h"
#include "client/wire.h"
#include "content/internal/v1/project.grpc.pb.h"
#include "server/edit_messages.h"
#include "server/services.h"

namespace content {
namespace {

namespace api = internal::v1;

class ProjectService final : public api::ProjectService::Service {
 public:
  explicit ProjectService(Cooker& cooker) : cooker_(cooker) {}

  grpc::Status GetProgress(grpc::ServerContext* /*context*/,
                           const api::GetProgressRequest* /*request*/,
                           api::GetProgressResponse* response) override {
    response->set_pending(cooker_.pending_count());
    return grpc::Status::OK;
  }

  grpc::Status GetConfig(grpc::ServerContext* /*context*/, const api::GetConfigRequest* /*request*/,
                         api::GetConfigResponse* response) override {
    const absl::StatusOr<std::string> text = cooker_.ConfigText();
    if (text.ok()) response->set_text(*text);
    return ToWire(text.status());
  }

  grpc::Status Explain(grpc::ServerContext* /*context*/, const api::ExplainRequest* request,
                       api::ExplainResponse* response) override {
    const absl::StatusOr<Explanation> explanation =
        cooker_.Why(request->profile(), request->name());
    if (!explanation.ok()) return ToWire(explanation.status());
    Describe(*explanation, response);
    return grpc::Status::OK;
  }

  grpc::Status Move(grpc::ServerContext* /*context*/, const api::MoveRequest* request,
                    api::MoveResponse* response) override {
    MoveRequest move = MoveOf(*request);
    if (!request->from().empty()) move.from = {request->from()};
    const absl::StatusOr<EditReport> report =
        cooker_.Move(move, {.dry_run = request->dry_run(), .confined = false});
    if (!report.ok()) return ToWire(report.status());
    ToWire(*report, response->mutable_edit());
    response->set_path(ToWire(report->moved[0].second));
    ToWire(report->rewritten, response->mutable_rewritten());
    ToWire(report->diagnostics, response->mutable_diagnostics());
    return grpc::Status::OK;
  }

  grpc::Status Measure(grpc::ServerContext* /*context*/, const api::MeasureRequest* request,
                       api::MeasureResponse* response) override {
    const absl::StatusOr<ContentStats> stats = cooker_.Measure(request->profile());
    if (stats.ok()) response->set_stats(Serialize(*stats));
    return ToWire(stats.status());
  }

  grpc::Status CheckBudgets(grpc::ServerContext* /*context*/,
                            const api::CheckBudgetsRequest* request,
                            api::CheckBudgetsResponse* response) override {
    const absl::StatusOr<Diagnostics> diagnostics = cooker_.CheckSizes(request->profile());
    if (diagnostics.ok()) ToWire(*diagnostics, response->mutable_diagnostics());
    return ToWire(diagnostics.status());
  }

  grpc::Status Clean(grpc::ServerContext* /*context*/, const api::CleanRequest* request,
                     api::CleanResponse* response) override {
    const absl::StatusOr<CleanReport> report =
        cooker_.Clean({request->dry_run(), request->unmanaged()});
    if (!report.ok()) return ToWire(report.status());
    ToWire(report->trashed, response->mutable_trashed());
    ToWire(report->pruned, response->mutable_pruned());
    response->set_freed_bytes(report->freed_bytes);
    return grpc::Status::OK;
  }

 private:
  Cooker& cooker_;
};

}  // namespace

std::shared_ptr<grpc::Service> MakeProjectService(Cooker& cooker) {
  return std::make_shared<ProjectService>(cooker);
}

}  // namespace content
