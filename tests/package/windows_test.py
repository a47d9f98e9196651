#!/usr/bin/python3
"""content.dll under Wine, beside libcontent.so. Run it from the top of the checkout."""

import json
import os
import random
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import unittest
from pathlib import Path

TOP = Path.cwd()
MINGW = "x86_64-w64-mingw32"
YARD = "/Content/scenes/Yard.scene"
CRATE = "/Content/props/Crate.model"
SCRATCH = ZIP = PREFIX = None


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


def setUpModule():
    global SCRATCH, ZIP, PREFIX
    run("bash", "-c", "source tools/packages.sh && "
        "require_packages mono-mcs mono-runtime unzip wine wine64")
    run("tools/build")
    run("tools/package", "windows")
    SCRATCH = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory())).resolve()
    ZIP, PREFIX = SCRATCH / "content-windows-x64", SCRATCH / "prefix"
    run("unzip", "-q", "dist/content-windows-x64.zip", "-d", SCRATCH)
    run("tools/install", PREFIX)
    run("gcc", "-Wall", "-Werror", "tests/package/console.c", "-o", SCRATCH / "console",
        f"-I{PREFIX}/include", f"-L{PREFIX}/lib", "-lcontent", f"-Wl,-rpath,{PREFIX}/lib")
    (SCRATCH / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.16)
        project(game C)
        find_package(content REQUIRED)
        add_executable(console "{TOP}/tests/package/console.c")
        target_link_libraries(console content::content)""")
    run("cmake", "-S", SCRATCH, "-B", SCRATCH / "build", "-DCMAKE_SYSTEM_NAME=Windows",
        f"-DCMAKE_C_COMPILER={MINGW}-gcc-posix", f"-DCMAKE_PREFIX_PATH={ZIP}")
    run("cmake", "--build", SCRATCH / "build")
    shutil.copy(ZIP / "bin/content.dll", SCRATCH / "build")

    for name in ["CONTENT_TOKEN", "CONTENT_CERTIFICATE", "DISPLAY"]:
        os.environ.pop(name, None)
    os.environ.update(WINEPREFIX=str(SCRATCH / "wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8",
                      WINEDLLOVERRIDES="mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
                      XDG_CACHE_HOME=str(SCRATCH / "cache"),
                      XDG_CONFIG_HOME=str(SCRATCH / "config"))
    (SCRATCH / "wine").mkdir()
    subprocess.run(["wineserver", "--persistent"], check=True)
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--wait"])
    unittest.addModuleCleanup(subprocess.run, ["wineserver", "--kill"])
    subprocess.run(["wineboot", "--init"], check=True, stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Game:
    def __init__(self, test, *command, **options):
        self.process = test.enterContext(subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
            errors="surrogateescape", **options))
        test.addCleanup(self.process.kill)
        test.addCleanup(lambda: test.assertEqual(self.quit(), 0))

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        code, *answer = self.process.stdout.readline().rstrip("\n").split("\t")
        return int(code), answer

    def do(self, *words):
        code, answer = self.ask(*words)
        assert code == 0, answer
        return answer

    def refusal(self, *words):
        code, answer = self.ask(*words)
        assert code != 0, answer
        return answer[0]

    def load(self, path=YARD):
        return dict(asset.split("=") for asset in self.do("load", path)[1:])

    def quit(self):
        self.process.stdin.close()
        return self.process.wait()


class ProjectTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        signal.signal(signal.SIGALRM, lambda *_: self.fail("it hangs"))
        signal.alarm(120)
        self.addCleanup(signal.alarm, 0)
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH))
        self.project = self.folder / "game"
        shutil.copytree("examples/project", self.project,
                        ignore=shutil.ignore_patterns("content"))
        self.windows = self.start_on_windows()
        self.linux = Game(self, SCRATCH / "console")

    def start_on_windows(self, **environment):
        return Game(self, "wine", SCRATCH / "build/console.exe", cwd=self.folder,
                    env={**os.environ, **environment})

    def ctl(self, *arguments):
        return json.loads(run(TOP / "bazel-bin/contentctl/contentctl", "--project", self.project,
                              "--json", *arguments, cwd=self.folder))

    def scale_crate(self, scale):
        file = self.project / "assets/props/Crate.gltf.meta"
        meta = {**json.loads(file.read_text()), "settings": {"scale": scale}}
        (self.folder / "meta").write_text(json.dumps(meta))
        (self.folder / "meta").replace(file)

    def assert_loads_as_on_linux(self, path=YARD):
        loaded = self.windows.load(path)
        self.assertEqual(loaded, self.linux.load(path))
        self.assertTrue(any("," in hashes for hashes in loaded.values()))
        return loaded


class StoredTest(ProjectTest):
    def mount(self, verb, path):
        self.windows.do(verb, on_windows(path))
        self.linux.do(verb, path)

    def test_a_compressed_pak_and_its_patch_give_the_bytes_that_linux_gets(self):
        self.ctl("pack", "game.pak", "--compress")
        self.scale_crate(3)
        self.ctl("pack", "patch.pak", "--base", "game.pak")
        self.mount("pak", self.folder / "game.pak")
        before = self.assert_loads_as_on_linux()
        self.mount("layer", self.folder / "patch.pak")
        self.assertNotEqual(self.assert_loads_as_on_linux(), before)
        self.windows.do("unlayer", "PATCH.pak")
        self.assertEqual(self.windows.load(), before)

    def test_a_pak_of_version_1_and_an_export_do_too(self):
        self.ctl("pack", "game.pak", "--no-compress")
        self.ctl("export", "out")
        for verb, name in [("pak", "game.pak"), ("root", "out")]:
            self.mount(verb, self.folder / name)
            self.assert_loads_as_on_linux()
            self.windows.do("restart")
            self.linux.do("restart")

    def test_a_path_may_be_long_and_in_any_script(self):
        deep = self.folder.joinpath(*["Spiele für 游戏 😀 " + "x" * 40] * 6)
        deep.mkdir(parents=True)
        self.ctl("pack", deep / "é.pak")
        self.ctl("export", deep / "out")
        self.assertGreater(len(str(deep)), 300)
        for verb, name in [("pak", "é.pak"), ("root", "out")]:
            self.mount(verb, deep / name)
            self.assert_loads_as_on_linux()
            self.windows.do("restart")
            self.linux.do("restart")

    def test_every_spelling_of_a_path_is_one_mount(self):
        self.ctl("pack", "game.pak")
        self.ctl("export", "out")
        for verb, name in [("pak", "game.pak"), ("root", "out")]:
            full = on_windows(self.folder / name)
            spellings = [full, name, name.upper(), f".\\game\\..\\{name}", f"z:{name}", full[2:],
                         full.replace("\\", "/"), "\\\\?\\" + full]
            if verb == "root":
                spellings += ["out\\", "out\\.", "out/"]
            self.assertEqual({self.windows.do(verb, one)[0] for one in spellings},
                             {"0" if verb == "pak" else "32768"})

    def test_a_wrong_path_is_refused_with_its_cause(self):
        self.assertEqual(self.windows.ask("pak", "C:\\no\\such.pak")[0], 1)
        self.assertIn("C:\\no\\such.pak", self.windows.refusal("pak", "C:\\no\\such.pak"))
        self.assertIn("not UTF-8", self.windows.refusal("pak", "caf\udce9.pak"))
        self.assertIn("not a file", self.windows.refusal("pak", "game"))
        self.assertIn("not a folder", self.windows.refusal("root", "game\\content.toml"))
        self.assertIn("no path", self.windows.refusal("pak", ""))
        for place in ["game", "C:\\no\\such", "localhost"]:
            self.assertIn("--listen", self.windows.refusal("daemon", place))

    def test_a_root_that_changes_after_it_is_mounted_fails_the_load(self):
        self.ctl("export", "out")
        self.scale_crate(3)
        self.ctl("export", "later")
        self.windows.do("root", "out")
        for file in (self.folder / "later").rglob("*.mesh"):
            shutil.copy(file, self.folder / "out" / file.relative_to(self.folder / "later"))
        self.assertIn("changed since its root was mounted", self.windows.refusal("load", CRATE))

    def test_a_module_may_destroy_its_loader_as_the_process_ends(self):
        shutil.copy(ZIP / "bin/content.dll", self.folder)
        compile_c = [f"{MINGW}-gcc-posix", f"-I{ZIP}/include", "-xc", "-", "-xnone"]
        run(
            *compile_c, ZIP / "lib/content.lib", "-shared", "-o", self.folder / "module.dll",
            input="""
            #include <content/client/content.h>
            static content_loader* loader;
            void start(void) { loader = content_loader_create(); }
            __attribute__((destructor))
            static void stop(void) { content_loader_destroy(loader); }"""
        )
        run(*compile_c, self.folder / "module.dll", "-o", self.folder / "game.exe",
            input="void start(void); int main(void) { start(); return 0; }")
        run("wine", self.folder / "game.exe", timeout=100)

    def test_the_dll_exports_the_whole_c_api_and_nothing_else(self):
        exported = re.findall(r"^\t\[ *\d+\] ([a-zA-Z_]\S*)$",
                              run(f"{MINGW}-objdump", "-p", ZIP / "bin/content.dll"), re.M)
        on_linux = run("nm", "-Dgj", "--defined-only", PREFIX / "lib/libcontent.so").split()
        self.assertCountEqual(exported, [name for name in on_linux if name.startswith("content_")])

    def test_the_csharp_binding_has_the_layouts_of_c_and_loads_a_model(self):
        program = self.folder / "binding.exe"
        run("mcs", "-unsafe", "-warnaserror", f"-out:{program}", ZIP / "csharp/ContentNative.cs",
            "tests/package/binding.cs")
        checks = run("mono", program)
        self.assertIn("offsetof(content_node, joint_nodes)", checks)
        run(f"{MINGW}-gcc-posix", "-fsyntax-only", f"-I{ZIP}/include", "-xc", "-", input=checks)
        self.ctl("pack", "game.pak")
        said = run("mono", program, self.folder / "game.pak", CRATE,
                   env={**os.environ, "LD_LIBRARY_PATH": f"{PREFIX}/lib"})
        self.assertEqual(said.splitlines(), ["Crate 1", "Lid 1", CRATE, "True", "True"])


class DaemonTest(ProjectTest):
    def start(self, address="127.0.0.1:0", *flags):
        self.daemon = self.enterContext(subprocess.Popen(
            [TOP / "bazel-bin/server/contentd", "--project", self.project, "--listen", address,
             *flags], stderr=subprocess.PIPE, text=True))
        self.addCleanup(self.daemon.kill)
        self.address = next(line for line in self.daemon.stderr if "serving on" in line).split()[-1]
        next(line for line in self.daemon.stderr if "listening on" in line)
        self.linux.do("restart")
        self.linux.do("daemon", self.project)

    def start_guarded(self, address="127.0.0.1:0"):
        self.ctl("certificate", "cook.example")
        self.token = self.ctl("token", "create", "--role", "read", "game")["token"]
        self.certificate = on_windows(self.project / ".contentd/certificate.pem")
        self.start(address)

    def connect(self, *options):
        self.windows.do("daemon", self.address, self.token, self.certificate, *options)

    def await_change_from(self, before):
        while self.windows.load() == before:
            self.windows.do("await")
        self.linux.do("restart")
        self.linux.do("daemon", self.project)
        return self.assert_loads_as_on_linux()

    def add_sound(self, name, size):
        (self.project / f"assets/{name}.wav").write_bytes(random.Random(name).randbytes(size))
        return f"/Content/{name}.wav"

    def test_with_tls_and_a_token_it_sees_a_save_and_rides_out_restarts(self):
        self.start_guarded()
        self.connect()
        loaded = self.assert_loads_as_on_linux()
        self.scale_crate(2)
        loaded = self.await_change_from(loaded)
        for scale, ending in [(3, signal.SIGTERM), (4, signal.SIGKILL)]:
            self.daemon.send_signal(ending)
            self.daemon.wait()
            self.scale_crate(scale)
            self.start(self.address)
            self.windows.do("await")
            loaded = self.await_change_from(loaded)

    def test_on_loopback_it_needs_neither(self):
        self.start()
        self.windows.do("daemon", self.address.replace("127.0.0.1", "localhost"))
        self.assert_loads_as_on_linux()
        self.assertEqual(self.windows.ask("resolve", "/Content/None.model")[0], 1)

    def test_a_wrong_token_is_refused_with_its_reason(self):
        self.start_guarded()
        for token, reason in [("wrong", "the token is wrong"), ("", "needs a token")]:
            self.assertIn(reason,
                          self.windows.refusal("daemon", self.address, token, self.certificate))

    def test_a_wrong_certificate_is_refused_with_its_reason(self):
        self.start_guarded()
        self.ctl("certificate", "--credentials", self.folder / "other", "cook.example")
        (self.folder / "cut.pem").write_text(
            (self.folder / "other/certificate.pem").read_text()[:200])
        for certificate, reason in [("other\\certificate.pem", "certificate is not trusted"),
                                    ("", "If it uses TLS"), ("none.pem", "cannot open none.pem"),
                                    ("game\\content.toml", "holds no certificate"),
                                    ("cut.pem", "damaged")]:
            self.assertIn(reason,
                          self.windows.refusal("daemon", self.address, self.token, certificate))

    def test_a_certificate_for_another_name_is_refused(self):
        self.start_guarded("127.0.0.2:0")
        self.assertIn("certificate is not for 127.0.0.2",
                      self.windows.refusal("daemon", self.address, self.token, self.certificate))

    def test_credentials_come_from_files_as_powershell_writes_them(self):
        self.start_guarded()
        pem = (self.project / ".contentd/certificate.pem").read_text()
        (self.folder / "é.pem").write_text(pem, encoding="utf-16", newline="\r\n")
        tokens = next(SCRATCH.glob("wine/drive_c/users/*/AppData/Roaming")) / "contentd/tokens"
        tokens.parent.mkdir(exist_ok=True)
        tokens.write_text(f"{self.address} {self.token} \n", encoding="utf-16", newline="\r\n")
        self.addCleanup(tokens.unlink)
        self.windows = self.start_on_windows(CONTENT_CERTIFICATE="é.pem")
        self.windows.do("daemon", self.address)
        self.assert_loads_as_on_linux()

    def test_what_is_no_daemon_is_refused_with_the_likely_cause(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            free = f"127.0.0.1:{taken.getsockname()[1]}"
        self.assertRegex(self.windows.refusal("daemon", free),
                         f"cannot reach contentd at {free}.*is it running")
        self.start("127.0.0.1:0", "--http", free)
        self.assertIn("--listen address", self.windows.refusal("daemon", free))
        self.ctl("certificate", "--credentials", self.folder / "other", "cook.example")
        self.assertIn("TLS could not begin",
                      self.windows.refusal("daemon", self.address, "", "other\\certificate.pem"))

    def test_large_payloads_come_whole_and_are_cached_within_the_budget(self):
        sounds = [self.add_sound(name, 12 << 20) for name in ["rain", "wind", "waves"]]
        self.start_guarded()
        self.connect("", 30 << 20)
        for sound in sounds * 2:
            self.assert_loads_as_on_linux(sound)
        kept = SCRATCH.glob("wine/drive_c/users/*/AppData/Local/contentd/payloads/*")
        self.assertEqual([file.stat().st_size for file in kept], [12 << 20] * 2)

    def test_a_frozen_daemon_hangs_neither_a_call_nor_the_end_of_a_loader(self):
        self.start_guarded()
        self.connect(2000)
        patient = self.start_on_windows()
        patient.do("daemon", self.address, self.token, self.certificate, 3600_000)
        self.daemon.send_signal(signal.SIGSTOP)
        os.waitpid(self.daemon.pid, os.WUNTRACED)
        self.assertIn("does not answer", self.windows.refusal("resolve", YARD))
        patient.do("begin", YARD)
        self.assertEqual(patient.quit(), 0)
        self.daemon.send_signal(signal.SIGCONT)
        self.assert_loads_as_on_linux()


if __name__ == "__main__":
    unittest.main()
