#include <libdeflate.h>

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/archive.h"
#include "base/text.h"
#include "cooker/importers/fbx/fbx_test.h"
#include "cooker/importers/fbx/records.h"

namespace content {
namespace {

using testing::AnyOf;
using testing::HasSubstr;

// Writes the records of a text file as a binary one.
struct BinaryWriter {
  uint32_t version = 7400;
  bool is_big_endian = false;
  bool deflates = false;

  std::string Write(const std::string& text) const {
    std::string file = Cat(std::string_view("Kaydara FBX Binary  \0\x1A", 22),
                           std::string(1, is_big_endian ? 1 : 0), Number(version));
    WriteList(fbx::Parse(text)->root, file);
    return file;
  }

  std::string Number(auto number) const {
    std::string bytes = Serialize(number);
    if (is_big_endian) std::reverse(bytes.begin(), bytes.end());
    return bytes;
  }

  std::string Size(uint64_t size) const {
    return version >= 7500 ? Number(size) : Number(static_cast<uint32_t>(size));
  }

  std::string Sized(const std::string& bytes) const {
    return Number(static_cast<uint32_t>(bytes.size())) + bytes;
  }

  static std::string Deflated(const std::string& bytes) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(6);
    std::string stored(bytes.size() + 100, '\0');
    stored.resize(libdeflate_zlib_compress(compressor, bytes.data(), bytes.size(), stored.data(),
                                           stored.size()));
    libdeflate_free_compressor(compressor);
    return stored;
  }

  std::string ValueOf(const fbx::Value& value, const fbx::Record& record) const {
    if (value.kind == fbx::Value::Kind::kText) {
      const size_t colons = value.text.find("::");
      return "S" + Sized(colons == std::string::npos
                             ? std::string(value.text)
                             : Cat(value.text.substr(colons + 2), std::string_view("\0\1", 2),
                                   value.text.substr(0, colons)));
    }
    if (value.kind == fbx::Value::Kind::kNumber)
      return value.number == static_cast<double>(value.whole) ? "L" + Number(value.whole)
                                                              : "D" + Number(value.number);
    Allowance allowance(0);
    const std::vector<double> numbers = *fbx::ReadArray<double>(record, allowance);
    const bool are_indices = record.name.find("Index") != std::string::npos;
    std::string bytes;
    for (const double n : numbers)
      bytes += are_indices ? Number(static_cast<int32_t>(n)) : Number(n);
    return Cat(are_indices ? "i" : "d", Number(static_cast<uint32_t>(numbers.size())),
               Number(deflates ? 1 : 0), Sized(deflates ? Deflated(bytes) : bytes));
  }

  void WriteList(const fbx::Record& parent, std::string& file) const {
    for (const fbx::Record& record : parent.children) {
      std::string values;
      for (const fbx::Value& value : record.values) values += ValueOf(value, record);
      const size_t start = file.size();
      file += Cat(Size(0), Size(record.values.size()), Size(values.size()),
                  Number(static_cast<uint8_t>(record.name.size())), record.name, values);
      if (!record.children.empty()) WriteList(record, file);
      file.replace(start, Size(0).size(), Size(file.size()));
    }
    file.append(3 * Size(0).size() + 1, '\0');
  }
};

class FbxRecords : public FbxReading {
 protected:
  FbxRecords() {
    const int bone = Node("Bone", P("Lcl Translation", "0.5,2,3"));
    Bind(Attach(Add("Deformer", "", "Skin"), Triangle(Node("Body"))), bone, "0,1,2", "1,1,1");
    Animate(bone, "Lcl Rotation", {{"Y", {0, 45}}});
  }

  static std::string Products(const std::string& file) {
    return Serialize(Imported(Import(file)).result().products);
  }
};

TEST_F(FbxRecords, TextAndEveryKindOfBinaryGiveTheSameProducts) {
  for (const BinaryWriter& writer :
       {BinaryWriter{}, {7500}, {7400, true}, {7700, true, true}, {7100, false, true}})
    EXPECT_EQ(Products(writer.Write(Text())), Products(Text())) << writer.version;
}

TEST_F(FbxRecords, TextMayBeSavedAsAnEditorSavesIt) {
  EXPECT_EQ(Products("\xEF\xBB\xBF" + absl::StrReplaceAll(Text(), {{"\n", " \t\r\n  "}})),
            Products(Text()));
}

TEST_F(FbxRecords, EveryTruncationIsRefusedAsOne) {
  for (const std::string& file : {Text().substr(0, Text().size() - 1), BinaryWriter{}.Write(Text()),
                                  BinaryWriter{7500, true, true}.Write(Text())}) {
    for (size_t size = 1; size < file.size(); ++size)
      ASSERT_THAT(Outcome(Import(file.substr(0, size))), AnyOf("truncated-file", "invalid-model"))
          << size;
  }
}

TEST_F(FbxRecords, AnArrayThatClaimsGigabytesIsRefusedUnread) {
  const std::string file = BinaryWriter{.deflates = true}.Write(Text());
  const absl::Status status =
      Import(
          absl::StrReplaceAll(file, {{"Verticesd" + Serialize(9), "Verticesd" + Serialize(~0U)}}))
          .status();
  EXPECT_THAT(ToDiagnostic(status).message, HasSubstr("claims more"));
}

TEST_F(FbxRecords, EndlessNestingIsRefused) {
  std::string file = Text();
  for (int i = 0; i < 100'000; ++i) file += "A: {";
  EXPECT_THAT(ToDiagnostic(Import(file).status()).message, HasSubstr("nested"));
}

}  // namespace
}  // namespace content
