#include "server/lent_buffers.h"

#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/io/zero_copy_stream_impl_lite.h"

namespace content {

std::shared_ptr<std::string> LentBuffers::Take() {
  const std::lock_guard lock(shelf_->mutex);
  if (shelf_->free.empty()) shelf_->free.push_back(std::make_unique<std::string>());
  std::string* buffer = shelf_->free.back().release();
  shelf_->free.pop_back();
  return {buffer, [shelf = shelf_](std::string* used) {
            const std::lock_guard back(shelf->mutex);
            shelf->free.emplace_back(used);
          }};
}

grpc::ByteBuffer WithData(const google::protobuf::MessageLite& message, int field,
                          const std::shared_ptr<std::string>& data) {
  constexpr uint32_t kLengthDelimited = 2;
  std::string head = message.SerializeAsString();
  {
    google::protobuf::io::StringOutputStream end(&head);
    google::protobuf::io::CodedOutputStream coded(&end);
    coded.WriteTag(static_cast<uint32_t>(field) << 3 | kLengthDelimited);
    coded.WriteVarint32(data->size());
  }
  const auto release = [](void* owner) {
    delete static_cast<std::shared_ptr<std::string>*>(owner);
  };
  const grpc::Slice slices[] = {grpc::Slice(head), grpc::Slice(data->data(), data->size(), release,
                                                               new std::shared_ptr(data))};
  return {slices, std::size(slices)};
}

}  // namespace content
