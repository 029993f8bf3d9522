// Converts between JavaScript's values and ours. app/system/native.ts declares the other side.
// What is read from JavaScript is a view: it lives as long as the argument that it came from.
#pragma once

#include <napi.h>

#include "builder.h"
#include "cells.h"
#include "example-encode.h"
#include "values.h"

namespace hemline {

// Undefined reads as empty.
std::string_view readBytes(Napi::Value value);
std::span<char> readWritable(Napi::Value value);
std::span<const int32_t> readInts(Napi::Value value);
std::vector<std::string> readStrings(Napi::Value value);
std::span<const int32_t> readSpans(Napi::Value value, std::string_view bytes);
Dtype readDtype(Napi::Value value);
Values readValues(Napi::Value value);
ReadOptions readOptions(Napi::Value value);
Dialect readDialect(Napi::Value value);
RowShape readRowShape(Napi::Value value);
TableFormat readTableFormat(Napi::Value value);
std::vector<FeatureColumn> readFeatures(Napi::Value value, size_t records);

// These copy, because Electron forbids buffers that point outside its heap.
Napi::Uint8Array toJs(Napi::Env env, std::string_view bytes);
Napi::Int32Array toJs(Napi::Env env, const std::vector<int32_t>& ints);
Napi::Object toJs(Napi::Env env, const Built& built, std::string_view input);

}  // namespace hemline
