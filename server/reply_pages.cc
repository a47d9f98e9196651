#include "server/reply_pages.h"

#include <google/protobuf/reflection.h>

#include <random>

#include "base/text.h"
#include "content/v1/content.pb.h"

namespace content {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Clock = std::chrono::steady_clock;

constexpr size_t kMostKept = 8;
constexpr std::chrono::minutes kKeptFor(5);
constexpr size_t kLongestMessage = 1 << 20;

const FieldDescriptor* FieldOf(const Message& message, const char* name) {
  return message.GetDescriptor()->FindFieldByName(name);
}

// Moves the items of a reply's lists to pages, in the order in which they are asked for.
class PageFiller {
 public:
  explicit PageFiller(Message& reply)
      : whole_(reply.New()), page_(&reply), fields_(*reply.GetReflection()) {
    std::vector<const FieldDescriptor*> lists;
    for (const char* name : {"diagnostics", "pending", "failing", "imported", "ignored"}) {
      if (const FieldDescriptor* list = FieldOf(reply, name)) lists.push_back(list);
    }
    fields_.SwapFields(whole_.get(), &reply, lists);
  }

  void AddDiagnostics(v1::Severity severity) {
    const FieldDescriptor* list = FieldOf(*whole_, "diagnostics");
    for (v1::Diagnostic diagnostic : fields_.GetRepeatedFieldRef<v1::Diagnostic>(*whole_, list)) {
      if (diagnostic.severity() != severity) continue;
      diagnostic.mutable_message()->resize(
          TruncateUtf8(diagnostic.message(), kLongestMessage).size());
      fields_.AddMessage(PageFor(diagnostic.ByteSizeLong()), list)->CopyFrom(diagnostic);
    }
  }

  void AddAll(const char* name) {
    const FieldDescriptor* list = FieldOf(*whole_, name);
    for (int i = 0; list != nullptr && i < fields_.FieldSize(*whole_, list); ++i) {
      if (list->is_map()) {
        const Message& entry = fields_.GetRepeatedMessage(*whole_, list, i);
        fields_.AddMessage(PageFor(entry.ByteSizeLong()), list)->CopyFrom(entry);
      } else {
        const std::string text = fields_.GetRepeatedString(*whole_, list, i);
        fields_.AddString(PageFor(text.size()), list, text);
      }
    }
  }

  std::vector<std::unique_ptr<Message>> TakeLaterPages() { return std::move(later_); }

 private:
  Message* PageFor(size_t size) {
    constexpr size_t kFraming = 6;
    if (used_ + size + kFraming > kPageBytes) {
      page_ = later_.emplace_back(whole_->New()).get();
      used_ = 0;
    }
    used_ += size + kFraming;
    return page_;
  }

  const std::unique_ptr<Message> whole_;
  Message* page_;
  const google::protobuf::Reflection& fields_;
  size_t used_ = 0;
  std::vector<std::unique_ptr<Message>> later_;
};

}  // namespace

void ReplyPages::Cut(Message& reply) {
  Rest rest{.until = Clock::now() + kKeptFor};
  if (reply.ByteSizeLong() > kLargestReply) {
    PageFiller filler(reply);
    filler.AddDiagnostics(v1::SEVERITY_ERROR);
    // To `validate`, these are errors too.
    filler.AddAll("pending");
    filler.AddDiagnostics(v1::SEVERITY_WARNING);
    for (const char* list : {"failing", "imported", "ignored"}) filler.AddAll(list);
    filler.AddDiagnostics(v1::SEVERITY_NOTE);
    rest.pages = filler.TakeLaterPages();
    std::random_device random;
    rest.id = Cat(absl::Hex(random()), absl::Hex(random()), "-");
  }
  for (size_t i = 0; i < rest.pages.size(); ++i) {
    Message& before = i == 0 ? reply : *rest.pages[i - 1];
    before.GetReflection()->SetString(&before, FieldOf(before, "next_page_token"), Cat(rest.id, i));
  }
  const std::lock_guard lock(mutex_);
  if (!rest.pages.empty()) kept_.push_back(std::move(rest));
  while (!kept_.empty() && (kept_.size() > kMostKept || kept_.front().until < Clock::now()))
    kept_.pop_front();
}

absl::Status ReplyPages::Fetch(const std::string& token, Message& page) {
  const std::lock_guard lock(mutex_);
  for (const Rest& rest : kept_) {
    for (size_t i = 0; i < rest.pages.size(); ++i) {
      if (token != Cat(rest.id, i) || rest.pages[i]->GetDescriptor() != page.GetDescriptor())
        continue;
      page.CopyFrom(*rest.pages[i]);
      return absl::OkStatus();
    }
  }
  return absl::FailedPreconditionError("that page is no longer kept; ask again without a token");
}

}  // namespace content
