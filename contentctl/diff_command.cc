#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/stack.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"

namespace content {
namespace {

// A layer is compared with what it is given on top of, or with another version of itself.
absl::StatusOr<Difference> Compare(const std::vector<std::string>& before,
                                   const std::string& after) {
  std::vector<Layer> layers;
  for (const std::string& path : before) {
    ASSIGN_OR_RETURN(std::unique_ptr<StoredContainer> content, StoredContainer::Mount(path));
    AddLayer(std::move(content), layers);
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<const StoredContainer> other,
                   StoredContainer::Mount(after));
  const StoredContainer& first = *layers[0].content;
  if (layers.size() == 1 && first.is_layer() && other->is_layer() &&
      first.layer().before != other->layer().before)
    return absl::InvalidArgumentError(
        "those are layers of different stacks; give all that is below the second with --from");
  if (layers.size() == 1 && first.is_layer() == other->is_layer()) return Diff(first, *other);
  ASSIGN_OR_RETURN(const auto old_stack, Stack::Of(layers));
  if (!other->is_layer()) return Diff(*old_stack, *other);
  AddLayer(other, layers);
  ASSIGN_OR_RETURN(const auto new_stack, Stack::Of(layers));
  return Diff(*old_stack, *new_stack);
}

}  // namespace

Outcome RunDiff(const Arguments& arguments) {
  if (arguments.operands.size() != (arguments.from.empty() ? 2 : 1))
    return absl::InvalidArgumentError(
        "give two roots or paks, or a stack with --from and one more");
  const absl::StatusOr<Difference> difference =
      Compare(arguments.from.empty() ? std::vector{arguments.operands[0]} : arguments.from,
              arguments.operands.back());
  // Exit code 1 would say that they differ.
  if (!difference.ok()) return absl::FailedPreconditionError(difference.status().message());

  Output json;
  const auto list = [&](const std::string& how, const std::vector<AssetInfo>& assets) {
    uint64_t total = 0;
    json[how] = Output::array();
    for (const AssetInfo& asset : assets) {
      const uint64_t bytes = difference->bytes.at(asset.key);
      total += bytes;
      json[how].emplace_back(ToJson(asset))["bytes"] = bytes;
      if (!arguments.json)
        PrintLine(
            Cat(how, std::string(9 - how.size(), ' '), asset.path.str(), "  ", FormatSize(bytes)));
    }
    return total;
  };
  const uint64_t added = list("added", difference->added);
  const uint64_t changed = list("changed", difference->changed);
  const uint64_t removed = list("removed", difference->removed);
  json["bytes"] = {
      {"added", added}, {"changed", changed}, {"removed", removed}, {"total", added + changed}};
  if (arguments.json) {
    PrintJson(json);
  } else if (!difference->empty()) {
    PrintLine(Cat(FormatSize(added + changed), " added or changed, and ", FormatSize(removed),
                  " removed"));
  }
  return difference->empty() ? Exit::kSuccess : Exit::kContentErrors;
}

}  // namespace content
