// Between our types and the messages of content.v1, for both ends. Not for games to include.

#ifndef CONTENT_CLIENT_WIRE_H_
#define CONTENT_CLIENT_WIRE_H_

#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "container/container.h"
#include "content/v1/content.pb.h"

namespace content {

template <class T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

// Protocol Buffers refuse a string that is not UTF-8, which a file's name need not be.
std::string ToWire(const std::string& text);

void ToWire(const AssetInfo& asset, v1::Asset* message);
void ToWire(const RowId& id, v1::ResourceId* message);
void ToWire(const Diagnostic& diagnostic, v1::Diagnostic* message);
inline void ToWire(const std::string& text, std::string* message) { *message = ToWire(text); }

template <class T, class Message>
void ToWire(const std::vector<T>& values, Repeated<Message>* messages) {
  messages->Reserve(static_cast<int>(values.size()));
  for (const T& value : values) ToWire(value, messages->Add());
}

AssetInfo FromWire(const v1::Asset& message);
absl::StatusOr<RowId> FromWire(const v1::ResourceId& message);
Diagnostic FromWire(const v1::Diagnostic& message);
inline std::string FromWire(const std::string& text) { return text; }

template <class Message>
auto FromWire(const Repeated<Message>& messages) {
  std::vector<decltype(FromWire(messages[0]))> values;
  values.reserve(messages.size());
  for (const Message& message : messages) values.push_back(FromWire(message));
  return values;
}

}  // namespace content

#endif  // CONTENT_CLIENT_WIRE_H_
