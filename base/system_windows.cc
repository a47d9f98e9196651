// clang-format off
#include <windows.h>
#include <bcrypt.h>
// clang-format on

#include <algorithm>
#include <bit>

#include "base/path.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "base/win32.h"

namespace content {
namespace {

// With these a path may be longer than 260 characters, and is taken as it is.
constexpr std::wstring_view kLongPrefix = LR"(\\?\)";
constexpr std::wstring_view kLongSharePrefix = LR"(\\?\UNC\)";

// The most that is given to a call which counts in 32 bits.
constexpr size_t kMostAtOnce = 1 << 30;

std::wstring Widen(std::string_view text) {
  std::wstring wide(text.size(), 0);
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                  wide.data(), static_cast<int>(wide.size())));
  return wide;
}

std::string Narrow(std::wstring_view wide) {
  std::string text(3 * wide.size(), 0);
  text.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()),
                                  text.data(), static_cast<int>(text.size()), nullptr, nullptr));
  return text;
}

// For the calls that fill a buffer, or else give the size that it needs. Empty if one fails.
std::wstring Filled(const std::function<DWORD(wchar_t* buffer, DWORD size)>& call) {
  for (std::wstring text(MAX_PATH, 0);;) {
    const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
    if (size < text.size()) return text.substr(0, size);
    text.resize(size + 1);
  }
}

absl::StatusOr<std::wstring> LongPath(const std::string& path) {
  if (!IsUtf8(path))
    return absl::InvalidArgumentError(Cat("the path ", Printable(path), " is not UTF-8"));
  const std::wstring wide = Widen(path);
  if (wide.starts_with(kLongPrefix)) return wide;
  const std::wstring full = Filled([&](wchar_t* buffer, DWORD size) {
    return GetFullPathNameW(wide.c_str(), size, buffer, nullptr);
  });
  if (full.empty()) return absl::NotFoundError(Cat("\"", path, "\" is no path"));
  if (full.starts_with(kLongPrefix) || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? std::wstring(kLongSharePrefix) + full.substr(2)
                                    : std::wstring(kLongPrefix) + full;
}

std::string UsualPath(std::wstring path) {
  if (path.starts_with(kLongSharePrefix)) path.replace(0, kLongSharePrefix.size(), L"//");
  if (path.starts_with(kLongPrefix) && path.find(L':') == kLongPrefix.size() + 1)
    path.erase(0, kLongPrefix.size());
  std::replace(path.begin(), path.end(), L'\\', L'/');
  return Narrow(path);
}

std::wstring Below(const std::wstring& folder, const std::string& relative) {
  std::wstring name = Widen(relative);
  std::replace(name.begin(), name.end(), L'/', L'\\');
  return folder + (folder.ends_with(L'\\') ? L"" : L"\\") + name;
}

absl::Status LastError(std::string_view action, const std::string& path) {
  const DWORD error = GetLastError();
  const std::string message = Cat("cannot ", action, " ", path, ": ", DescribeWindowsError(error));
  for (const DWORD missing : {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND, ERROR_INVALID_DRIVE,
                              ERROR_INVALID_NAME, ERROR_DIRECTORY}) {
    if (error == missing) return absl::NotFoundError(message);
  }
  return error == ERROR_ACCESS_DENIED ? absl::PermissionDeniedError(message)
                                      : absl::UnknownError(message);
}

// Others may still write, rename and delete it, as they may on Linux. It may be a folder.
absl::StatusOr<OwnedHandle> OpenHandle(const std::wstring& name, const std::string& path,
                                       DWORD access, DWORD disposition = OPEN_EXISTING) {
  const HANDLE file =
      CreateFileW(name.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, disposition, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  if (file == INVALID_HANDLE_VALUE) return LastError("open", path);
  return OwnedHandle(file, CloseHandle);
}

absl::StatusOr<size_t> SizeOfRegular(const OwnedHandle& file, const std::string& path) {
  BY_HANDLE_FILE_INFORMATION info{};
  if (!GetFileInformationByHandle(file.get(), &info)) return LastError("examine", path);
  if ((info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0)
    return absl::NotFoundError(Cat(path, " is not a file"));
  return uint64_t{info.nFileSizeHigh} << 32 | info.nFileSizeLow;
}

absl::StatusOr<std::string> ReadWhole(const std::wstring& name, const std::string& path) {
  ASSIGN_OR_RETURN(const OwnedHandle file, OpenHandle(name, path, GENERIC_READ));
  ASSIGN_OR_RETURN(const size_t size, SizeOfRegular(file, path));
  std::string bytes(size, 0);
  size_t done = 0;
  for (DWORD count = 1; done < size && count > 0; done += count) {
    if (!::ReadFile(file.get(), &bytes[done],
                    static_cast<DWORD>(std::min(size - done, kMostAtOnce)), &count, nullptr))
      return LastError("read", path);
  }
  bytes.resize(done);
  return bytes;
}

absl::StatusOr<Bytes> MapWhole(const std::wstring& name, const std::string& path) {
  ASSIGN_OR_RETURN(const OwnedHandle file, OpenHandle(name, path, GENERIC_READ));
  ASSIGN_OR_RETURN(const size_t size, SizeOfRegular(file, path));
  if (size == 0) return Bytes();
  const OwnedHandle mapping(CreateFileMappingW(file.get(), nullptr, PAGE_READONLY, 0, 0, nullptr),
                            CloseHandle);
  void* address = mapping ? MapViewOfFile(mapping.get(), FILE_MAP_READ, 0, 0, size) : nullptr;
  if (address == nullptr) return LastError("map", path);
  return Bytes({static_cast<const char*>(address), size},
               std::shared_ptr<void>(address, UnmapViewOfFile));
}

absl::StatusOr<std::wstring> FinalPath(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  ASSIGN_OR_RETURN(const OwnedHandle file, OpenHandle(name, path, 0));
  const std::wstring real = Filled([&](wchar_t* buffer, DWORD size) {
    return GetFinalPathNameByHandleW(file.get(), buffer, size, FILE_NAME_NORMALIZED);
  });
  // Some RAM disks and virtual drives cannot tell.
  return real.empty() ? name : real;
}

}  // namespace

std::string DescribeWindowsError(DWORD error) {
  wchar_t text[512];
  const DWORD size = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS,
                                    nullptr, error, 0, text, std::size(text), nullptr);
  const std::string words = Narrow({text, size});
  return size == 0 ? Cat("error ", error) : words.substr(0, words.find_last_not_of(". \r\n") + 1);
}

absl::StatusOr<FileKind> KindOfFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  const DWORD attributes = GetFileAttributesW(name.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES)
    return (attributes & FILE_ATTRIBUTE_DIRECTORY) != 0 ? FileKind::kFolder : FileKind::kRegular;
  const absl::Status failure = LastError("examine", path);
  if (absl::IsNotFound(failure)) return FileKind::kAbsent;
  return failure;
}

// Made absolute, since "C:name" has no such spelling.
std::string WithSlashes(const std::string& path) {
  const absl::StatusOr<std::wstring> name = LongPath(path);
  return name.ok() ? UsualPath(*name) : path;
}

absl::StatusOr<std::string> RealPath(const std::string& path) {
  ASSIGN_OR_RETURN(std::wstring real, FinalPath(path));
  return UsualPath(std::move(real));
}

absl::StatusOr<Bytes> MapFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  return MapWhole(name, path);
}

// Unlocking pages that are not locked takes them out of the working set.
void ReleaseMappedPages(std::string_view pages) {
  VirtualUnlock(const_cast<char*>(pages.data()), pages.size());
}

struct HeldFolder::Handle {
  std::wstring real_path;
};

absl::StatusOr<HeldFolder> HeldFolder::Open(const std::string& path) {
  ASSIGN_OR_RETURN(std::wstring real, FinalPath(path));
  ASSIGN_OR_RETURN(const FileKind kind, KindOfFile(path));
  if (kind != FileKind::kFolder) return absl::NotFoundError(Cat(path, " is not a folder"));
  return HeldFolder(WithSlashes(path), std::make_shared<Handle>(Handle{std::move(real)}));
}

bool HeldFolder::is_locked() const { return false; }

absl::StatusOr<std::string> HeldFolder::Read(const std::string& relative) const {
  return ReadWhole(Below(handle_->real_path, relative), JoinPath(path_, relative));
}

absl::StatusOr<Bytes> HeldFolder::Map(const std::string& relative) const {
  return MapWhole(Below(handle_->real_path, relative), JoinPath(path_, relative));
}

// That is so while the static objects of DLLs are destroyed.
bool AreOtherThreadsGone() {
  const FARPROC found = GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "RtlDllShutdownInProgress");
  return found != nullptr && std::bit_cast<BOOLEAN(WINAPI*)()>(found)() != 0;
}

Sha256Digest Sha256(std::string_view bytes) {
  static const BCRYPT_ALG_HANDLE algorithm = [] {
    BCRYPT_ALG_HANDLE opened = nullptr;
    CHECK(BCryptOpenAlgorithmProvider(&opened, BCRYPT_SHA256_ALGORITHM, nullptr, 0) == 0);
    return opened;
  }();
  BCRYPT_HASH_HANDLE hash = nullptr;
  CHECK(BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) == 0);
  for (size_t done = 0; done < bytes.size(); done += kMostAtOnce) {
    const std::string_view part = bytes.substr(done, kMostAtOnce);
    CHECK(BCryptHashData(hash, reinterpret_cast<UCHAR*>(const_cast<char*>(part.data())),
                         static_cast<ULONG>(part.size()), 0) == 0);
  }
  Sha256Digest digest;
  CHECK(BCryptFinishHash(hash, digest.data(), static_cast<ULONG>(digest.size()), 0) == 0);
  BCryptDestroyHash(hash);
  return digest;
}

std::string EnvironmentVariable(const char* name) {
  return Narrow(Filled([&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(Widen(name).c_str(), buffer, size);
  }));
}

std::string UserFolder(UserFiles files) {
  const std::string folder =
      EnvironmentVariable(files == UserFiles::kConfig ? "APPDATA" : "LOCALAPPDATA");
  return folder.empty() ? "" : JoinPath(WithSlashes(folder), "contentd");
}

absl::StatusOr<std::string> ReadFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  return ReadWhole(name, path);
}

absl::Status WriteFileFrom(const std::string& path,
                           const std::function<absl::Status(const ChunkSink&)>& produce) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  absl::StatusOr<OwnedHandle> file = OpenHandle(name, path, GENERIC_WRITE, CREATE_ALWAYS);
  if (absl::IsNotFound(file.status())) {
    for (size_t end = kLongPrefix.size(); (end = name.find(L'\\', end + 1)) != std::wstring::npos;)
      CreateDirectoryW(name.substr(0, end).c_str(), nullptr);
    file = OpenHandle(name, path, GENERIC_WRITE, CREATE_ALWAYS);
  }
  RETURN_IF_ERROR(file.status());
  return produce([&](std::string_view chunk) {
    for (DWORD count = 0; !chunk.empty(); chunk.remove_prefix(count)) {
      if (!::WriteFile(file->get(), chunk.data(),
                       static_cast<DWORD>(std::min(chunk.size(), kMostAtOnce)), &count, nullptr))
        return LastError("write", path);
    }
    return absl::OkStatus();
  });
}

absl::Status MoveOver(const std::string& from, const std::string& to) {
  ASSIGN_OR_RETURN(const std::wstring old_name, LongPath(from));
  ASSIGN_OR_RETURN(const std::wstring new_name, LongPath(to));
  return MoveFileExW(old_name.c_str(), new_name.c_str(), MOVEFILE_REPLACE_EXISTING)
             ? absl::OkStatus()
             : LastError("replace", to);
}

absl::Status Touch(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  ASSIGN_OR_RETURN(const OwnedHandle file, OpenHandle(name, path, FILE_WRITE_ATTRIBUTES));
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  return SetFileTime(file.get(), nullptr, nullptr, &now) ? absl::OkStatus()
                                                         : LastError("touch", path);
}

absl::Status RemoveFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::wstring name, LongPath(path));
  const absl::Status status =
      DeleteFileW(name.c_str()) ? absl::OkStatus() : LastError("remove", path);
  return absl::IsNotFound(status) ? absl::OkStatus() : status;
}

std::vector<ListedFile> ListFiles(const std::string& folder) {
  std::vector<ListedFile> files;
  const absl::StatusOr<std::wstring> name = LongPath(folder);
  WIN32_FIND_DATAW entry{};
  const HANDLE search =
      name.ok() ? FindFirstFileW(Below(*name, "*").c_str(), &entry) : INVALID_HANDLE_VALUE;
  if (search == INVALID_HANDLE_VALUE) return files;
  do {
    const FILETIME& time = entry.ftLastWriteTime;
    if ((entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0)
      files.push_back({Narrow(entry.cFileName),
                       uint64_t{entry.nFileSizeHigh} << 32 | entry.nFileSizeLow,
                       int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime});
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return files;
}

}  // namespace content
