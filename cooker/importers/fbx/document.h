// An FBX file as objects with properties, and the connections between them.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_DOCUMENT_H_
#define CONTENT_COOKER_IMPORTERS_FBX_DOCUMENT_H_

#include <deque>
#include <glm/vec3.hpp>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cooker/importers/fbx/records.h"
#include "cooker/importers/to_gltf/left_out.h"

namespace content::fbx {

// A property's record holds its name, two names of its type, its flags, and then its value.
inline constexpr size_t kTypeAt = 1;
inline constexpr size_t kFlagsAt = 3;
inline constexpr size_t kValueAt = 4;

struct Object;

struct Connection {
  const Object* object = nullptr;
  std::string_view property;  // Of the one that is connected to. Empty for the object itself.
};

struct Object {
  const Record* record = nullptr;
  std::string name;
  std::string_view type;            // Such as "Deformer".
  std::string_view kind;            // Such as "Skin".
  std::vector<Connection> sources;  // What is connected to it, in the file's order.
  std::vector<Connection> targets;  // What it is connected to.

  // Those of one type, and perhaps of one kind, that are connected to the object itself.
  std::vector<const Object*> Attached(std::string_view wanted, std::string_view of_kind = "") const;
};

// An object's properties, over those of its template.
class Properties {
 public:
  using Index = std::unordered_map<std::string_view, const Record*>;
  Properties(const Record& object, const Index* defaults)
      : own_(object.Child("Properties70")), defaults_(defaults) {}

  const Record& own() const { return own_; }
  // Null if it is absent, or has no value.
  const Record* Find(std::string_view name) const;
  const Record* FindOwn(std::string_view name) const;

  // One that is not finite counts as absent.
  std::optional<double> Number(std::string_view name) const;
  double Number(std::string_view name, double otherwise) const {
    return Number(name).value_or(otherwise);
  }
  // A single number stands for all three. They may be anything.
  std::optional<glm::dvec3> Vector(std::string_view name) const;
  std::string_view Text(std::string_view name) const;

 private:
  const Record& own_;
  const Index* defaults_;
};

// What every part of the reader shares.
class Document {
 public:
  Document(File file, size_t size);
  Document(const Document&) = delete;

  const File& file() const { return file_; }
  const std::deque<Object>& objects() const { return objects_; }
  const Object& root() const { return root_; }
  bool from_blender() const { return from_blender_; }
  double metres_per_unit() const;

  // `model` names the template, such as "FbxNode".
  Properties PropertiesOf(const Object& object, std::string_view model) const;
  Properties settings() const { return {file_.root.Child("GlobalSettings"), nullptr}; }

  absl::StatusOr<std::vector<double>> Numbers(const Record& record) {
    return ReadArray<double>(record, allowance);
  }
  absl::StatusOr<std::vector<int64_t>> Wholes(const Record& record) {
    return ReadArray<int64_t>(record, allowance);
  }
  // With the escapes of a text file undone.
  std::string Text(std::string_view stored) const;

  Allowance allowance;
  LeftOut left_out;

 private:
  const File file_;
  bool from_blender_;
  Object root_;
  std::deque<Object> objects_;
  std::unordered_map<std::string_view, Properties::Index> templates_;
};

// A number past a float's range becomes infinite.
float ToFloat(double number);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_DOCUMENT_H_
