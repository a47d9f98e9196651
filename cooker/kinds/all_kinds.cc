#include "cooker/kinds/all_kinds.h"

#include "cooker/kinds/composite/composite_kinds.h"
#include "cooker/kinds/document/document_kinds.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/model_kinds.h"
#include "cooker/kinds/raw/raw_kinds.h"

namespace content {
namespace {

KindTable& Kinds() {
  static KindTable* const table = [] {
    auto* kinds = new KindTable;
    for (const auto make : {
             GltfKind,
             AssimpKind,
             BlendKind,
             ImageKind,
             TextureKind,
             SpritesKind,
             SceneKind,
             PrototypeKind,
             MaterialKind,
             DataKind,
             CommandKind,
             RawKind,
         })
      kinds->Add(make());
    return kinds;
  }();
  return *table;
}

}  // namespace

const KindTable& AllKinds() { return Kinds(); }

void AddKind(Kind kind) { Kinds().Add(std::move(kind)); }

}  // namespace content
