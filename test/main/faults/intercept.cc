// Preloaded into a real job, this stands between it and the files under FAULT_ROOT. It logs each
// call that changes them to FAULT_LOG, and at call number FAULT_AT either kills the process or,
// from there on, fails the calls that FAULT_CALLS names with the error number FAULT_ERROR.
// FAULT_COUNT limits how many fail, and FAULT_PATH limits them to paths that hold that text.
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

std::atomic<int> calls;
std::atomic<int> failures;

std::string pathOf(int file) {
  char path[4096];
  const ssize_t size =
      readlink(("/proc/self/fd/" + std::to_string(file)).c_str(), path, sizeof path);
  return size > 0 ? std::string(path, static_cast<size_t>(size)) : "";
}

bool fails(const char* call, const std::string& path) {
  if (!path.starts_with(std::getenv("FAULT_ROOT"))) return false;
  if (const char* name = std::getenv("FAULT_LOG")) {
    FILE* log = std::fopen(name, "a");
    std::fprintf(log, "%s %s\n", call, path.c_str());
    std::fclose(log);
  }
  if (++calls < std::atoi(std::getenv("FAULT_AT"))) return false;
  if (std::getenv("FAULT_ERROR") == nullptr) kill(getpid(), SIGKILL);
  if (std::strstr(std::getenv("FAULT_CALLS"), call) == nullptr) return false;
  if (const char* part = std::getenv("FAULT_PATH"); part && path.find(part) == std::string::npos)
    return false;
  if (const char* most = std::getenv("FAULT_COUNT"); most && ++failures > std::atoi(most))
    return false;
  errno = std::atoi(std::getenv("FAULT_ERROR"));
  return true;
}

}  // namespace

#define INTERCEPT(Result, name, call, path, parameters, ...)                             \
  extern "C" Result name parameters {                                                    \
    static const auto real = reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name)); \
    return fails(call, path) ? -1 : real(__VA_ARGS__);                                   \
  }

INTERCEPT(ssize_t, write, "write", pathOf(file), (int file, const void* bytes, size_t size), file,
          bytes, size)
INTERCEPT(ssize_t, writev, "write", pathOf(file), (int file, const iovec* parts, int count), file,
          parts, count)
INTERCEPT(ssize_t, pwrite64, "write", pathOf(file),
          (int file, const void* bytes, size_t size, off64_t at), file, bytes, size, at)
INTERCEPT(int, fsync, "fsync", pathOf(file), (int file), file)
INTERCEPT(int, mkdir, "mkdir", path, (const char* path, mode_t mode), path, mode)
INTERCEPT(int, rename, "rename", std::string(from) + " " + to, (const char* from, const char* to),
          from, to)
INTERCEPT(int, rmdir, "rmdir", path, (const char* path), path)
INTERCEPT(int, unlink, "unlink", path, (const char* path), path)
