// Stands in for Hadoop's libhdfs, under real pyarrow. It keeps its files in the folder HDFS_ROOT,
// and has only the default file system, which libhdfs knows by the host "default" and the port 0.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

namespace fs = std::filesystem;

namespace {

struct Builder {
  std::string host;
  uint16_t port;
};

struct Info {
  int kind;
  char* name;
  time_t modified;
  int64_t size;
  short replication;
  int64_t blockSize;
  const char *owner, *group;
  short permissions;
  time_t accessed;
};

std::string local(const std::string& path) { return std::getenv("HDFS_ROOT") + path; }

Info infoOf(const std::string& path) {
  const bool isFolder = fs::is_directory(local(path));
  const int64_t size = isFolder ? 0 : fs::file_size(local(path));
  char* name = strdup(("hdfs://namenode:8020" + path).c_str());
  return {isFolder ? 'D' : 'F', name, 1, size, 1, 1, "", "", 0777, 1};
}

}  // namespace

#define UNUSED(name) \
  int name() { return 0; }

// A file's handle is its descriptor.
extern "C" {
UNUSED(hdfsBuilderSetUserName)
UNUSED(hdfsBuilderSetKerbTicketCachePath)
UNUSED(hdfsBuilderSetForceNewInstance)
UNUSED(hdfsBuilderConfSetStr)
UNUSED(hdfsDisconnect)
UNUSED(hdfsFreeFileInfo)
UNUSED(hdfsGetCapacity)
UNUSED(hdfsGetUsed)
UNUSED(hdfsChown)
UNUSED(hdfsChmod)
UNUSED(hdfsFlush)

Builder* hdfsNewBuilder() { return new Builder{}; }
void hdfsBuilderSetNameNode(Builder* builder, const char* host) { builder->host = host; }
void hdfsBuilderSetNameNodePort(Builder* builder, uint16_t port) { builder->port = port; }
void* hdfsBuilderConnect(Builder* builder) {
  return builder->host == "default" && builder->port == 0 ? builder : nullptr;
}

char* hdfsGetWorkingDirectory(void*, char* text, size_t size) {
  return std::strncpy(text, "hdfs://namenode:8020/user/name", size);
}
int hdfsExists(void*, const char* path) { return access(local(path).c_str(), F_OK); }
int hdfsCreateDirectory(void*, const char* path) {
  fs::create_directories(local(path));
  return 0;
}
int hdfsDelete(void*, const char* path, int) { return fs::remove_all(local(path)) > 0 ? 0 : -1; }
int hdfsRename(void*, const char* from, const char* to) {
  return rename(local(from).c_str(), local(to).c_str());
}
Info* hdfsGetPathInfo(void*, const char* path) {
  return hdfsExists(nullptr, path) == 0 ? new Info(infoOf(path)) : nullptr;
}
Info* hdfsListDirectory(void*, const char* path, int* count) {
  auto* infos = new std::vector<Info>;
  for (const auto& entry : fs::directory_iterator(local(path)))
    infos->push_back(infoOf(path / entry.path().filename()));
  *count = infos->size();
  errno = 0;
  return infos->data();
}

intptr_t hdfsOpenFile(void*, const char* path, int flags, int, short, int32_t) {
  const int file = open(local(path).c_str(), flags & O_WRONLY ? flags | O_CREAT : flags, 0666);
  return file < 0 ? 0 : file;
}
int hdfsCloseFile(void*, intptr_t file) { return close(file); }
int32_t hdfsRead(void*, intptr_t file, void* bytes, int32_t size) {
  return read(file, bytes, size);
}
int32_t hdfsWrite(void*, intptr_t file, void* bytes, int32_t size) {
  return write(file, bytes, size);
}
int hdfsSeek(void*, intptr_t file, int64_t at) { return lseek(file, at, SEEK_SET) < 0 ? -1 : 0; }
int64_t hdfsTell(void*, intptr_t file) { return lseek(file, 0, SEEK_CUR); }
}
