// Loads a model through the C# binding, or prints C that checks the layout of each of its structs.

using System;
using System.IO;
using System.Runtime.InteropServices;
using Content;
using static Content.Native;

static unsafe class Program {
  static void Check(int code) {
    if (code != CONTENT_OK) throw new Exception(content_error());
  }

  static void PrintLayouts() {
    Console.WriteLine("#include <content/client/content_views.h>");
    foreach (Type type in typeof(Native).Assembly.GetTypes()) {
      if (!type.IsValueType || type.IsNested || type == typeof(content_text)) continue;
      Console.WriteLine($"_Static_assert(sizeof({type.Name}) == {Marshal.SizeOf(type)}, \"\");");
      foreach (var field in type.GetFields()) {
        long offset = (long)Marshal.OffsetOf(type, field.Name);
        Console.WriteLine($"_Static_assert(offsetof({type.Name}, {field.Name}) == {offset}, \"\");");
      }
    }
    foreach (var field in typeof(Native).GetFields())
      Console.WriteLine($"_Static_assert({field.Name} == {field.GetValue(null)}, \"\");");
  }

  static void Main(string[] arguments) {
    if (arguments.Length == 0) {
      PrintLayouts();
      return;
    }
    byte[] file = File.ReadAllBytes(arguments[0]);
    var pak = content_pak_data.New();
    pak.name = "jeu é";
    pak.length = (ulong)file.Length;
    pak.read = (user, offset, into, count) => {
      Marshal.Copy(file, (int)offset, into, (int)count);
      return 0;
    };
    IntPtr loader = content_loader_create();
    Check(content_loader_add_pak_data(loader, ref pak, out ushort id));
    Check(content_key_of_path(arguments[1], out content_key key));
    Check(content_loader_load_now(loader, key, out IntPtr model));
    var node = content_node.New();
    for (ulong i = 0; content_get_node(model, i, ref node) == CONTENT_OK; ++i)
      Console.WriteLine($"{node.name} {node.scale[0]}");
    content_info_callback print = (user, info) => Console.WriteLine(info->path);
    Check(content_loader_find(loader, key, print, IntPtr.Zero));
    Console.WriteLine(content_asset_descriptor(model).size > 0);
    content_loader_resolve(loader, "/Content/None.model", out key);
    Console.WriteLine(((string)content_error()).Contains("jeu é"));
    content_asset_release(model);
    content_loader_destroy(loader);
    GC.KeepAlive(pak.read);
  }
}
