#include "cooker/scene/resolver.h"

#include <utility>

#include "base/text.h"

namespace content {
namespace {

bool IsOfType(AssetType type, AssetType wanted) {
  return wanted == AssetType::kNone || type == wanted || (IsMaterial(type) && IsMaterial(wanted));
}

std::string WrongType(const Target& target, AssetType found, AssetType wanted) {
  return Cat(target.path, " is a ", AssetTypeName(found), ", and a ",
             wanted == AssetType::kModel ? "prototype or model" : AssetTypeName(wanted),
             " is needed here",
             found == AssetType::kModel && wanted == AssetType::kMesh
                 ? "; instance it with \"prototype\", or name one of its parts"
                 : "");
}

}  // namespace

std::string NoSuchAsset(std::string_view reference) {
  return Cat(reference.starts_with('/') ? "no asset " : "no asset has the GUID ", reference);
}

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

// What is said must not depend on a last good version, which a clean cook would not have.
Target Resolver::Check(const Json& reference, Target target, AssetType wanted) {
  const AssetType type = target.handle.value_or(AssetHandle{}).type;
  if (!IsOfType(type, wanted)) target.handle.reset();
  if (target.state == Target::State::kFailing) {
    problems_.Warn(reference.begin, "failing-reference",
                   Cat(target.source, " has errors, so this is its last good version or nothing"));
  } else if (target.state == Target::State::kMissing && wanted == AssetType::kTexture) {
    problems_.Warn(reference.begin, "missing-texture",
                   "the fallback texture stands in, as " +
                       std::string(reference.string.starts_with('/') ? "there is " : "") +
                       NoSuchAsset(reference.string));
  } else if (target.state == Target::State::kMissing) {
    problems_.Add(Severity::kError, reference.begin, "unresolved-reference",
                  NoSuchAsset(reference.string));
  } else if (!target.handle) {
    problems_.Add(Severity::kError, reference.begin, "wrong-type", WrongType(target, type, wanted));
  }
  return target;
}

std::optional<Target> Resolver::FindBase(const Json& reference, AssetType wanted) {
  Target target = lookup_.Find(reference.string);
  const AssetType type = target.handle.value_or(AssetHandle{}).type;
  if (target.state == Target::State::kMissing) {
    problems_.Fail(reference.begin, "unresolved-reference", NoSuchAsset(reference.string));
  } else if (target.state == Target::State::kFailing) {
    RefuseFailingBase(reference, target.source);
  } else if (!IsOfType(type, wanted)) {
    problems_.Fail(reference.begin, "wrong-type", WrongType(target, type, wanted));
  } else {
    return target;
  }
  return std::nullopt;
}

void Resolver::RefuseFailingBase(const Json& reference, const std::string& source) {
  problems_.Fail(reference.begin, "failing-base",
                 Cat("it inherits from ", source, ", which has errors; mend that first"));
}

std::string Resolver::Follow(const Json& object) {
  const Json* reference = Given(object, "$ref");
  if (reference == nullptr) return "";
  const Target target = Find(*reference, AssetType::kNone);
  if (!target.handle) return "";
  const bool weak = Given(object, "weak") != nullptr && object.Find("weak")->boolean;
  if (!weak && reference->begin != kInherited && target.state == Target::State::kFound) {
    if (const std::vector<std::string> way = lookup_.WayBackFrom(target); !way.empty())
      problems_.Add(Severity::kError, reference->begin, "reference-cycle",
                    Cat("these would load each other without end: ", way.back(), " -> ",
                        Join(way, " -> "), "; mark one reference \"weak\": true"));
  }
  handles_.Add(*target.handle, weak);
  return target.handle->key.ToString();
}

void Resolver::PutKeys(Json& value) {
  const std::string key = Follow(value);
  for (Json& item : value.items) {
    if (item.key != "$ref") {
      PutKeys(item);
      continue;
    }
    item.kind = key.empty() ? Json::Kind::kNull : Json::Kind::kString;
    item.string = key;
  }
}

std::string Resolver::WithKeys(Json value) {
  PutKeys(value);
  return WriteJson(value);
}

}  // namespace content
