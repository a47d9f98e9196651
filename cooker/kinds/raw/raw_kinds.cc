#include "cooker/kinds/raw/raw_kinds.h"

#include "base/path.h"
#include "base/text.h"
#include "cooker/link/link_products.h"

namespace content {
namespace {

void CheckForConflictMarks(LinkContext& link) {
  const std::string extension = AsciiLower(Extension(link.source().path));
  const std::vector<std::string>& known = link.kind().extensions;
  if (extension == ".spv" || extension == ".wasm" ||
      std::count(known.begin(), known.end(), extension) == 0)
    return;
  const std::string text =
      "\n" + link.ReadDocument(link.source().path, link.source().hash).value_or("");
  const size_t start = text.find("\n<<<<<<< ");
  if (text.find("\n>>>>>>> ", text.find("\n=======", start)) == std::string::npos) return;
  const std::string_view before(text.data(), start + 1);
  link.Report({Severity::kNote, "conflict-marks", "",
               "it has the marks of a merge conflict, and ships so; resolve that",
               static_cast<uint32_t>(std::count(before.begin(), before.end(), '\n')), 1});
}

// An empty script or shader may be meant, and an empty sound cannot be.
void LinkRaw(LinkContext& link) {
  LinkImport(link);
  const std::string medium = link.kind().MediumOf(link.source().path);
  if (medium.empty() && !link.waiting() && !link.failed()) CheckForConflictMarks(link);
  if (!medium.empty() && link.content() == HashBytes(""))
    link.Report({Severity::kNote, "empty-file", "",
                 Cat("the ", medium, " file is empty, and ships so; export or copy it again")});
}

}  // namespace

Kind RawKind() {
  Kind kind{.name = kRawKind,
            .method = Kind::Method::kCopy,
            .extensions =
                {// Shaders.
                 ".comp", ".frag", ".geom", ".glsl", ".hlsl", ".hlsli", ".metal", ".slang", ".spv",
                 ".tesc", ".tese", ".vert", ".wgsl",
                 // Scripts.
                 ".as", ".js", ".lua", ".luau", ".nut", ".py", ".wasm", ".wren"},
            .link = LinkRaw};
  const auto add = [&](const char* medium, std::initializer_list<const char*> extensions) {
    for (const char* extension : extensions)
      kind.media[kind.extensions.emplace_back(extension)] = medium;
  };
  add("audio", {".aif", ".aiff", ".bank", ".bnk", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus",
                ".wav", ".wem"});
  add("font", {".otf", ".ttc", ".ttf", ".woff", ".woff2"});
  add("video", {".bk2", ".mkv", ".mov", ".mp4", ".ogv", ".webm"});
  kind.AddLaterExtensions({// Shaders.
                           ".fs", ".fsh", ".fx", ".fxh", ".gs", ".rahit", ".rcall", ".rchit",
                           ".rgen", ".rint", ".rmiss", ".vs", ".vsh",
                           // Text.
                           ".csv", ".ftl", ".ini", ".po", ".srt", ".toml", ".tsv", ".txt", ".vtt",
                           ".xlf", ".xliff", ".xml", ".yaml", ".yml"});
  return kind;
}

Kind CommandKind() {
  return {.name = kCommandKind, .method = Kind::Method::kCommand, .settings = CommandSettingRows()};
}

}  // namespace content
