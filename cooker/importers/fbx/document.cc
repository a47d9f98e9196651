#include "cooker/importers/fbx/document.h"

#include <cmath>
#include <set>

#include "absl/strings/str_replace.h"

namespace content::fbx {
namespace {

// A binary file has "Name\0\1Class", and a text file "Class::Name".
std::string NameOf(const Record& object) {
  const std::string_view text = object.At(1).text;
  if (const size_t end = text.find('\0'); end != std::string_view::npos)
    return std::string(text.substr(0, end));
  const size_t colons = text.find("::");
  return std::string(colons == std::string_view::npos ? text : text.substr(colons + 2));
}

}  // namespace

std::vector<const Object*> Object::Attached(std::string_view wanted,
                                            std::string_view of_kind) const {
  std::vector<const Object*> found;
  for (const auto& [object, property] : sources) {
    if (property.empty() && object->type == wanted && (of_kind.empty() || object->kind == of_kind))
      found.push_back(object);
  }
  return found;
}

const Record* Properties::FindOwn(std::string_view name) const {
  for (const Record& property : own_.children) {
    if (property.values.size() > kValueAt && property.values[0].text == name) return &property;
  }
  return nullptr;
}

const Record* Properties::Find(std::string_view name) const {
  if (const Record* own = FindOwn(name); own != nullptr || defaults_ == nullptr) return own;
  const auto found = defaults_->find(name);
  return found == defaults_->end() ? nullptr : found->second;
}

std::optional<double> Properties::Number(std::string_view name) const {
  const Record* property = Find(name);
  if (property == nullptr || !(std::abs(property->At(kValueAt).number) < 1e30)) return std::nullopt;
  return property->At(kValueAt).number;
}

std::optional<glm::dvec3> Properties::Vector(std::string_view name) const {
  const Record* property = Find(name);
  if (property == nullptr) return std::nullopt;
  const size_t step = property->values.size() < kValueAt + 3 ? 0 : 1;
  return glm::dvec3(property->At(kValueAt).number, property->At(kValueAt + step).number,
                    property->At(kValueAt + 2 * step).number);
}

std::string_view Properties::Text(std::string_view name) const {
  const Record* property = Find(name);
  return property == nullptr ? "" : property->At(kValueAt).text;
}

Document::Document(File file, size_t size)
    : allowance(size),
      file_(std::move(file)),
      from_blender_(
          file_.root.Child("FBXHeaderExtension").TextOf("Creator").starts_with("Blender")) {
  for (const Record& type : file_.root.Child("Definitions").children) {
    const Record& model = type.Child("PropertyTemplate");
    // Before 2013 their names began with a K.
    const std::string_view name = model.At(0).text;
    Properties::Index& index = templates_[name.substr(name.starts_with("KFbx") ? 1 : 0)];
    for (const Record& property : model.Child("Properties70").children) {
      if (property.values.size() > kValueAt) index.emplace(property.At(0).text, &property);
    }
  }
  std::unordered_map<int64_t, Object*> by_id;
  for (const Record& record : file_.root.Child("Objects").children)
    by_id[record.At(0).whole] =
        &objects_.emplace_back(Object{&record, NameOf(record), record.name, record.At(2).text});
  by_id[0] = &root_;
  for (const Record& connection : file_.root.Child("Connections").children) {
    const std::string_view kind = connection.At(0).text;
    const auto source = by_id.find(connection.At(1).whole);
    const auto target = by_id.find(connection.At(2).whole);
    if ((kind != "OO" && kind != "OP") || source == by_id.end() || target == by_id.end()) continue;
    const std::string_view property = kind == "OP" ? connection.At(3).text : "";
    target->second->sources.push_back({source->second, property});
    source->second->targets.push_back({target->second, property});
  }
}

double Document::metres_per_unit() const {
  const double centimetres = settings().Number("UnitScaleFactor", 1);
  return (centimetres > 1e-30 ? centimetres : 1) / 100;
}

Properties Document::PropertiesOf(const Object& object, std::string_view model) const {
  const auto found = templates_.find(model);
  return {*object.record, found == templates_.end() ? nullptr : &found->second};
}

std::string Document::Text(std::string_view stored) const {
  return file_.is_text ? absl::StrReplaceAll(std::string(stored),
                                             {{"&quot;", "\""}, {"&cr;", "\r"}, {"&lf;", "\n"}})
                       : std::string(stored);
}

float ToFloat(double number) {
  return std::abs(number) > 3.4e38 ? std::copysign(INFINITY, number < 0 ? -1.0F : 1.0F)
                                   : static_cast<float>(number);
}

}  // namespace content::fbx
