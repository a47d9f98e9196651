#include <windows.h>

// Its header is not for this compiler where the linter runs.
extern "C" void OPENSSL_thread_stop();  // NOLINT(readability-identifier-naming)

extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
  // It is never unloaded: a look-up's thread may outlive every loader, and MinGW's runtime does not
  // give back all that it takes.
  if (HMODULE pinned = nullptr; reason == DLL_PROCESS_ATTACH)
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       reinterpret_cast<LPCWSTR>(self), &pinned);
  if (reason == DLL_THREAD_DETACH) OPENSSL_thread_stop();
  return TRUE;
}
