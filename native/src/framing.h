// A TFRecord frame: the payload's length (8 bytes), its masked CRC (4), the payload, its masked
// CRC.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hemline {

inline constexpr size_t kFrameHeaderBytes = 12;
inline constexpr size_t kFrameBytes = 16;

// Fills in the header and footer of a frame whose payload is already in place.
void sealFrame(char* frame, size_t payloadBytes);

struct Frames {
  std::vector<int32_t> spans;     // The start and end of each payload.
  size_t consumed = 0;            // Where the first incomplete or damaged frame starts.
  uint64_t nextPayloadBytes = 0;  // That frame's length, where its header is whole and sound.
  const char* damage = nullptr;   // "length" or "payload": which checksum failed.
};

Frames splitFrames(std::string_view bytes);

}  // namespace hemline
