#include "cooker/kinds/model/clip_rules.h"

#include <cmath>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status Wants(JsonValue value, std::string_view wanted) {
  return absl::InvalidArgumentError(Cat(value.key(), " must be ", wanted));
}

absl::StatusOr<bool> ReadFlag(JsonValue value) {
  if (!value.Is(Json::Kind::kBool)) return Wants(value, "true or false");
  return value.boolean();
}

absl::StatusOr<std::string> ReadName(JsonValue value) {
  if (value.string().empty()) return Wants(value, "a name");
  return ToNfc(value.string());
}

absl::StatusOr<double> ReadNumber(JsonValue value, double low, double high) {
  if (value.Is(Json::Kind::kNumber) && value.number() >= low && value.number() <= high)
    return value.number();
  return Wants(value, Cat("a number from ", low, " to ", high));
}

absl::StatusOr<RootAxes> ReadAxes(JsonValue value) {
  if (value.Is(Json::Kind::kBool))
    return RootAxes{value.boolean(), false, value.boolean(), value.boolean()};
  const absl::Status refusal =
      Wants(value, R"(true, false, or a list of some of "x", "y", "z" and "yaw")");
  if (!value.Is(Json::Kind::kArray)) return refusal;
  RootAxes axes;
  for (const JsonValue item : value) {
    const std::string axis = AsciiLower(item.string());
    if (axis != "x" && axis != "y" && axis != "z" && axis != "yaw") return refusal;
    (axis == "x" ? axes.x : axis == "y" ? axes.y : axis == "z" ? axes.z : axes.yaw) = true;
  }
  return axes;
}

class RuleReader {
 public:
  // `rate` is how many of its units of time make a second, unless it says otherwise.
  RuleReader(bool is_cut, double rate) : is_cut_(is_cut), rate_(rate) {}

  absl::StatusOr<ClipRule> Read(JsonValue entry) {
    if (!entry.Is(Json::Kind::kObject))
      return absl::InvalidArgumentError("it must be a table, such as {loop = true}");
    if (const JsonValue fps = entry.Find("fps")) {
      ASSIGN_OR_RETURN(rate_, ReadNumber(fps, 0.001, 10000));
    }
    for (const JsonValue member : entry) RETURN_IF_ERROR(ReadMember(member));
    if (rule_.to && *rule_.to <= rule_.from.value_or(0))
      return absl::InvalidArgumentError("to must be after from");
    return std::move(rule_);
  }

 private:
  template <class T>
  static absl::Status Set(absl::StatusOr<T> read, std::optional<T>& field) {
    if (read.ok()) field = *read;
    return read.status();
  }

  absl::StatusOr<float> ReadTime(JsonValue value) const {
    ASSIGN_OR_RETURN(const double time, ReadNumber(value, 0, 999999));
    return static_cast<float>(time / rate_);
  }

  absl::Status ReadMember(JsonValue member) {
    const std::string key = member.key();
    if (key == "skip") return Set(ReadFlag(member), rule_.skip);
    if (key == "loop") return Set(ReadFlag(member), rule_.loop);
    if (key == "root_motion") return Set(ReadAxes(member), rule_.root_motion);
    if (key == "root") return Set(ReadName(member), rule_.root);
    if (key == "error") return Set(ReadNumber(member, 1e-6, 1), rule_.error);
    if (key == "from") return Set(ReadTime(member), rule_.from);
    if (key == "to") return Set(ReadTime(member), rule_.to);
    if (key == "events") return ReadEvents(member);
    if (key == "fps") return absl::OkStatus();
    if (key == "rename" && !is_cut_) return Set(ReadName(member), rule_.rename);
    if (key == "cuts" && !is_cut_) return ReadCuts(member);
    std::vector<std::string> keys = {"skip", "loop", "root_motion", "root", "error",
                                     "from", "to",   "events",      "fps"};
    if (!is_cut_) keys.insert(keys.end(), {"rename", "cuts"});
    const std::string hint = DidYouMean(key, keys);
    return absl::InvalidArgumentError(
        Cat("unknown key ", key, hint.empty() ? "; the keys are " + Join(keys, ", ") : hint));
  }

  absl::Status ReadEvents(JsonValue events) {
    const absl::Status refusal = Wants(events, "a table from names to times, or to lists of times");
    if (!events.Is(Json::Kind::kObject)) return refusal;
    for (const JsonValue event : events) {
      std::vector<JsonValue> times = {event};
      if (event.Is(Json::Kind::kArray)) {
        times.clear();
        for (const JsonValue time : event) times.push_back(time);
      }
      for (const JsonValue written : times) {
        const absl::StatusOr<float> time = ReadTime(written);
        if (!time.ok()) return refusal;
        rule_.events.push_back({ToNfc(event.key()), *time});
      }
    }
    return absl::OkStatus();
  }

  absl::Status ReadCuts(JsonValue cuts) {
    if (!cuts.Is(Json::Kind::kObject))
      return Wants(cuts, "a table, such as {Walk = {from = 0, to = 1}}");
    for (const JsonValue written : cuts) {
      absl::StatusOr<ClipRule> cut = RuleReader(true, rate_).Read(written);
      if (!cut.ok())
        return absl::InvalidArgumentError(
            Cat("in the cut ", written.key(), ": ", std::string(cut.status().message())));
      rule_.cuts.emplace_back(*std::move(cut)).name = ToNfc(written.key());
    }
    return absl::OkStatus();
  }

  const bool is_cut_;
  double rate_;
  ClipRule rule_;
};

absl::Status CheckRule(JsonValue entry) { return RuleReader(false, 1).Read(entry).status(); }

std::string SchemaOf(std::string_view more) {
  return Cat(R"({"type": "object", "additionalProperties": false, "properties": {)", more, R"(
      "skip": {"type": "boolean"}, "loop": {"type": "boolean"}, "root": {"type": "string"},
      "root_motion": {"type": ["boolean", "array"], "items": {"enum": ["x", "y", "z", "yaw"]}},
      "error": {"type": "number", "minimum": 1e-6, "maximum": 1},
      "from": {"type": "number", "minimum": 0}, "to": {"type": "number", "minimum": 0},
      "fps": {"type": "number", "minimum": 0.001},
      "events": {"type": "object", "additionalProperties": {
          "type": ["number", "array"], "minimum": 0, "items": {"type": "number", "minimum": 0}}}}})");
}

}  // namespace

Setting ClipsRow() {
  return Setting::
      Table("clips", CheckRule,
            SchemaOf(Cat(
                R"("rename": {"type": "string"}, "cuts": {"type": "object", "additionalProperties": )",
                SchemaOf(""), "},")),
            "What to make of each take, by its name or a glob.")
          .With(Setting::kNamesThings);
}

std::vector<ClipRule> ReadClipRules(const Settings& settings) {
  std::vector<ClipRule> rules;
  for (const auto& [glob, json] : settings.Entries("clips")) {
    const auto document = JsonDocument::Parse(json);
    rules
        .emplace_back(RuleReader(false, 1)
                          .Read(document.ok() ? (*document)->root() : JsonValue())
                          .value_or(ClipRule{}))
        .name = glob;
  }
  return rules;
}

}  // namespace content
