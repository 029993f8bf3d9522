#include "js.h"

#include <algorithm>

namespace hemline {
namespace {

template <class Read>
auto readList(Napi::Value value, Read read) {
  const auto array = value.As<Napi::Array>();
  std::vector<decltype(read(value))> items;
  for (uint32_t index = 0; index < array.Length(); index++) items.push_back(read(array.Get(index)));
  return items;
}

void require(bool holds, const char* message) {
  if (!holds) throw std::invalid_argument(message);
}

void requireOffsets(std::span<const int32_t> offsets, size_t count, size_t end) {
  require(offsets.size() == count + 1 && offsets[0] >= 0 && std::ranges::is_sorted(offsets) &&
              static_cast<size_t>(offsets[count]) <= end,
          "offsets do not fit what they point into");
}

// A Buffer is allocated without being cleared first.
Napi::Buffer<char> copy(Napi::Env env, const void* data, size_t size) {
  auto buffer = Napi::Buffer<char>::New(env, size);
  if (size > 0) std::memcpy(buffer.Data(), data, size);
  return buffer;
}

void setValidity(Napi::Object target, const Node& node) {
  if (node.nulls.empty()) return;
  std::string valid(node.size, 1);
  for (const uint32_t index : node.nulls) valid[index] = 0;
  target["valid"] = toJs(target.Env(), valid);
}

Napi::Object columnOf(Napi::Env env, const Node& node, const std::vector<const Node*>& lists,
                      const std::vector<Napi::Object>& levels) {
  const bool leaf = node.kind == Node::Kind::Leaf;
  auto values = Napi::Object::New(env);
  values["dtype"] = nameOf(leaf ? node.dtype : Dtype::Bool);
  values["length"] = node.size;
  values["data"] = leaf ? toJs(env, node.data.view()) : toJs(env, std::string(node.size, 0));
  if (leaf && isText(node.dtype)) values["offsets"] = toJs(env, node.offsets);

  auto column = Napi::Object::New(env);
  column["name"] = *node.name;
  const Dtype declared = node.written && node.dtype == Dtype::Int32 ? Dtype::Int64 : node.dtype;
  column["dtype"] = leaf ? nameOf(declared) : node.kind == Node::Kind::Struct ? "struct" : "null";
  column["values"] = values;
  setValidity(column, node);
  auto levelList = Napi::Array::New(env);
  for (const Napi::Object& level : levels) levelList[levelList.Length()] = level;
  column["levels"] = levelList;
  if (node.written) {
    auto written = Napi::Object::New(env);
    written["float32Changes"] = node.float32Changes;
    written["inexactInts"] = node.inexactInts;
    column["written"] = written;
  }
  std::vector<const Node*> path = lists;
  path.push_back(&node);
  for (const Node* part : path) {
    if (part->guessed) column["reading"] = "guessed";
    if (part->plain) column["reading"] = "plain";
    if (part->single) column["single"] = true;
    if (!part->shapes.empty()) {
      std::vector<int32_t> shapes = part->shapes;
      shapes.resize(part->size * lists.size(), -1);
      column["shapes"] = toJs(env, shapes);
    }
  }
  return column;
}

// Flattens the tree: a column for each leaf and each struct, under the levels of its lists.
void addColumns(Napi::Array columns, const Node& node, std::vector<const Node*> lists,
                std::vector<Napi::Object> levels) {
  const Napi::Env env = columns.Env();
  if (node.kind == Node::Kind::List) {
    auto level = Napi::Object::New(env);
    level["offsets"] = toJs(env, node.offsets);
    setValidity(level, node);
    lists.push_back(&node);
    levels.push_back(level);
    return addColumns(columns, *node.element, std::move(lists), std::move(levels));
  }
  if (node.name) columns[columns.Length()] = columnOf(env, node, lists, levels);
  for (const auto& field : node.fields) addColumns(columns, *field, lists, levels);
}

}  // namespace

std::string_view readBytes(Napi::Value value) {
  const std::span<char> bytes = readWritable(value);
  return {bytes.data(), bytes.size()};
}

std::span<char> readWritable(Napi::Value value) {
  if (value.IsUndefined()) return {};
  auto array = value.As<Napi::Uint8Array>();
  require(array.TypedArrayType() == napi_uint8_array, "expected a Uint8Array");
  return {reinterpret_cast<char*>(array.Data()), array.ByteLength()};
}

std::span<const int32_t> readInts(Napi::Value value) {
  if (value.IsUndefined()) return {};
  const auto array = value.As<Napi::Int32Array>();
  require(array.TypedArrayType() == napi_int32_array, "expected an Int32Array");
  return {array.Data(), array.ElementLength()};
}

std::span<const int32_t> readSpans(Napi::Value value, std::string_view bytes) {
  const auto spans = readInts(value);
  if (!spans.empty()) requireOffsets(spans, spans.size() - 1, bytes.size());
  return spans;
}

std::vector<std::string> readStrings(Napi::Value value) {
  return readList(value, [](Napi::Value item) { return item.As<Napi::String>().Utf8Value(); });
}

Dtype readDtype(Napi::Value value) {
  const auto found = std::ranges::find(kDtypeNames, value.As<Napi::String>().Utf8Value());
  require(found != kDtypeNames.end(), "unknown dtype");
  return static_cast<Dtype>(found - kDtypeNames.begin());
}

Values readValues(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const Values values{readDtype(object.Get("dtype")),
                      object.Get("length").As<Napi::Number>().Uint32Value(),
                      readBytes(object.Get("data")), readInts(object.Get("offsets"))};
  if (isText(values.dtype)) {
    requireOffsets(values.offsets, values.length, values.data.size());
  } else {
    require(values.length * sizeOf(values.dtype) <= values.data.size(), "too few bytes");
  }
  return values;
}

ReadOptions readOptions(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  ReadOptions options;
  if (!object.Get("wanted").IsUndefined()) {
    const auto wanted = readStrings(object.Get("wanted"));
    options.wanted.emplace(wanted.begin(), wanted.end());
  }
  const auto skipped = readInts(object.Get("skippedRows"));
  options.skippedRows.assign(skipped.begin(), skipped.end());
  const auto hints = readList(object.Get("hints"), [](Napi::Value item) {
    const auto entry = item.As<Napi::Object>();
    Hint hint;
    if (!entry.Get("dtype").IsUndefined()) hint.dtype = readDtype(entry.Get("dtype"));
    hint.keepsKind = entry.Get("keepsKind").ToBoolean();
    hint.plain = entry.Get("plain").ToBoolean();
    hint.verbatim = entry.Get("verbatim").ToBoolean();
    return std::pair(entry.Get("name").As<Napi::String>().Utf8Value(), hint);
  });
  options.hints.insert(hints.begin(), hints.end());
  return options;
}

Dialect readDialect(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const Napi::Value restAt = object.Get("restAt");
  return {object.Get("delimiter").As<Napi::String>(),
          object.Get("lineEnd").As<Napi::String>().Utf8Value().at(0),
          object.Get("quotes").ToBoolean(),
          object.Get("isSpaced").ToBoolean(),
          object.Get("isAligned").ToBoolean(),
          restAt.IsUndefined() ? SIZE_MAX : restAt.As<Napi::Number>().Uint32Value()};
}

RowShape readRowShape(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const auto unused = readInts(object.Get("unused"));
  RowShape shape{object.Get("width").As<Napi::Number>().Uint32Value(),
                 {unused.begin(), unused.end()},
                 std::nullopt};
  const Napi::Value heading = object.Get("firstHeading");
  if (!heading.IsUndefined()) shape.firstHeading = readBytes(heading);
  return shape;
}

TableFormat readTableFormat(Napi::Value value) {
  const auto object = value.As<Napi::Object>();
  const auto kept = readInts(object.Get("kept"));
  return {readDialect(object.Get("dialect")),
          readStrings(object.Get("names")),
          {kept.begin(), kept.end()},
          readStrings(object.Get("missing")),
          object.Get("hasDecimalCommas").ToBoolean(),
          object.Get("isListALine").ToBoolean()};
}

std::vector<FeatureColumn> readFeatures(Napi::Value value, size_t records) {
  return readList(value, [&](Napi::Value item) {
    const auto object = item.As<Napi::Object>();
    const std::string encoding = object.Get("encoding").As<Napi::String>();
    const FeatureColumn feature{
        object.Get("key").As<Napi::String>(),
        encoding == "int64"   ? Encoding::Int64
        : encoding == "float" ? Encoding::Float
        : encoding == "bytes" ? Encoding::Bytes
                              : Encoding::Raw,
        readValues(object.Get("values")),
        readValues(object.Get("fill")),
        readInts(object.Get("runs")),
        readInts(object.Get("firstRuns")),
        object.Get("cellsPerString").ToNumber().Uint32Value(),
    };
    requireOffsets(feature.firstRuns, records, feature.runs.size() / 2);
    for (const Dtype dtype : {feature.values.dtype, feature.fill.dtype}) {
      require(isText(dtype) == (feature.encoding == Encoding::Bytes) &&
                  (feature.encoding != Encoding::Float || dtype == Dtype::Float32) &&
                  (feature.encoding != Encoding::Raw || dtype == feature.values.dtype),
              "a dtype does not suit its encoding");
    }
    return feature;
  });
}

Napi::Uint8Array toJs(Napi::Env env, std::string_view bytes) {
  return copy(env, bytes.data(), bytes.size()).As<Napi::Uint8Array>();
}

Napi::Int32Array toJs(Napi::Env env, const std::vector<int32_t>& ints) {
  auto array = Napi::Int32Array::New(env, ints.size());
  std::ranges::copy(ints, array.Data());
  return array;
}

Napi::Object toJs(Napi::Env env, const Built& built, std::string_view input) {
  auto columns = Napi::Array::New(env);
  addColumns(columns, built.tree->root, {}, {});
  auto faults = Napi::Array::New(env);
  for (const RowFault& fault : built.faults) {
    auto object = Napi::Object::New(env);
    object["kind"] = fault.kind;
    object["row"] = fault.row;
    if (fault.column) object["column"] = *fault.column;
    object["found"] = fault.found;
    object["expected"] = fault.expected;
    if (fault.at != nullptr) object["offsetBytes"] = fault.at - input.data();
    faults[faults.Length()] = object;
  }
  auto unwanted = Napi::Array::New(env);
  for (const std::string& name : built.tree->unwanted) unwanted[unwanted.Length()] = name;
  auto result = Napi::Object::New(env);
  result["columns"] = columns;
  result["faults"] = faults;
  result["unwanted"] = unwanted;
  return result;
}

}  // namespace hemline
