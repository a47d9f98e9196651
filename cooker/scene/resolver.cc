#include "cooker/scene/resolver.h"

#include <utility>

#include "base/text.h"

namespace content {

uint32_t HandleList::Add(const AssetHandle& handle, bool weak) {
  const auto [entry, is_new] = positions_.try_emplace(handle, handles_.size());
  if (is_new) {
    handles_.push_back(handle);
    weak_.push_back(true);
  }
  if (!weak) weak_[entry->second] = false;
  return entry->second;
}

std::vector<uint32_t> HandleList::AddAll(const References& references) {
  std::vector<bool> weak(references.handles.size());
  for (const uint32_t position : references.weak) weak[position] = true;
  std::vector<uint32_t> positions(weak.size());
  for (size_t i = 0; i < weak.size(); ++i) positions[i] = Add(references.handles[i], weak[i]);
  return positions;
}

References HandleList::Finish() const {
  References references{handles_};
  for (uint32_t i = 0; i < weak_.size(); ++i) {
    if (weak_[i]) references.weak.push_back(i);
  }
  return references;
}

Target Resolver::Check(const WrittenReference& reference, Target target, AssetType wanted) {
  if (std::optional<Diagnostic> fault = CheckTarget(reference.text, wanted, target))
    problems_.Add(fault->severity, reference.at, fault->code, std::move(fault->message));
  return target;
}

std::optional<Target> Resolver::FindBase(JsonValue reference, AssetType wanted) {
  Target target = lookup_.Find(reference.string());
  std::optional<Diagnostic> fault = CheckTarget(reference.string(), wanted, target);
  if (!fault) return target;
  if (target.state == Target::State::kFailing) {
    RefuseFailingBase(reference, target.source);
  } else {
    problems_.Fail(reference.offset(), fault->code, std::move(fault->message));
  }
  return std::nullopt;
}

void Resolver::RefuseFailingBase(JsonValue reference, const std::string& source) {
  problems_.Fail(reference.offset(), "failing-base",
                 Cat("it inherits from ", source, ", which has errors; mend that first"));
}

std::string Resolver::Follow(const LayeredJson& object) {
  const JsonValue reference = object.Given("$ref").top();
  if (!reference) return "";
  const Target target = Find(reference, AssetType::kNone);
  if (!target.handle) return "";
  const bool weak = object.Find("weak").top().boolean();
  const uint32_t at = problems_.At(reference);
  if (!weak && at != kInherited && target.state == Target::State::kFound) {
    if (const std::vector<std::string> way = lookup_.WayBackFrom(target); !way.empty()) {
      const Diagnostic cycle = ReferenceCycle(way);
      problems_.Add(cycle.severity, at, cycle.code, cycle.message);
    }
  }
  handles_.Add(*target.handle, weak);
  return target.handle->key.ToString();
}

void Resolver::Write(const LayeredJson& value, std::string& out) {
  const bool is_object = value.top().Is(Json::Kind::kObject);
  if (!is_object && !value.top().Is(Json::Kind::kArray)) {
    out += value.top().WriteScalar();
    return;
  }
  const std::string key = Follow(value);
  out += is_object ? '{' : '[';
  const size_t start = out.size();
  value.ForEachItem([&](const LayeredJson& item) {
    if (out.size() > start) out += ',';
    if (is_object) out += QuoteJson(item.top().key()) + ':';
    if (item.top().HasKey("$ref")) {
      out += key.empty() ? "null" : QuoteJson(key);
    } else {
      Write(item, out);
    }
  });
  out += is_object ? '}' : ']';
}

std::string Resolver::WithKeys(const LayeredJson& value) {
  std::string json;
  Write(value, json);
  return json;
}

}  // namespace content
