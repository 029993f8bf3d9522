#include "builder.h"

#include <algorithm>
#include <charconv>

namespace hemline {
namespace {

// Whether the column is wanted by its own name or a parent's, or is the parent of a wanted one.
bool isWanted(const ReadOptions& options, const std::string& name) {
  if (!options.wanted) return true;
  const auto& wanted = *options.wanted;
  for (size_t end = 0; end <= name.size(); end++) {
    const bool endsPart = end == name.size() || name[end] == '/';
    if (endsPart && wanted.contains(std::string_view(name).substr(0, end))) return true;
  }
  const auto next = wanted.lower_bound(name + '/');
  return next != wanted.end() && next->starts_with(name + '/');
}

bool survives(int64_t value, Dtype dtype) {
  auto real = static_cast<double>(value);
  if (dtype == Dtype::Float32) real = static_cast<float>(real);
  if (dtype == Dtype::Float16) real = static_cast<double>(Half(real));
  return real >= -0x1p63 && real < 0x1p63 && static_cast<int64_t>(real) == value;
}

}  // namespace

std::string excerpt(std::string_view text) {
  size_t end = 60;
  if (text.size() <= end) return std::string(text);
  while (end > 0 && (text[end] & 0xc0) == 0x80) end--;
  return std::string(text.substr(0, end)) + "...";
}

Node::Node(Tree& owner, std::optional<std::string> path, size_t listsAbove, size_t nodesAbove)
    : tree(owner), name(std::move(path)), rank(listsAbove), nesting(nodesAbove) {
  if (rank > kMaxRank) throw RowFault{"limit", name, "nested lists", std::to_string(kMaxRank)};
  if (nesting > kMaxNesting) {
    throw RowFault{"limit", name, "levels of nesting", std::to_string(kMaxNesting)};
  }
  if (!name) return;
  if (auto found = tree.options.hints.find(*name); found != tree.options.hints.end()) {
    hint = found->second;
  }
}

void Node::refuse(std::string found) const {
  std::string expected = kind == Kind::List ? "lists" : "objects";
  if (kind == Kind::Leaf) {
    expected = dtype == Dtype::Bool ? "bools"
               : isText(dtype)      ? "strings"
               : written            ? "numbers"
                                    : std::string(nameOf(dtype)) + " numbers";
  }
  throw RowFault{"mixed", name, std::move(found), expected};
}

void Node::become(Kind next, Dtype type) {
  kind = next;
  dtype = type;
  tree.decidedInRow.push_back(this);
  if (kind == Kind::List || (kind == Kind::Leaf && isText(dtype))) {
    offsets.assign(size + 1, 0);
  } else if (kind == Kind::Leaf) {
    data.appendZeros(size * sizeOf(dtype));
  }
}

void Node::forgetKind() {
  kind = Kind::Unknown;
  takesInt32_ = written = false;
  data.clear();
}

void Node::storeNull() {
  if (kind == Kind::List || (kind == Kind::Leaf && isText(dtype))) {
    offsets.push_back(offsets.back());
  } else if (kind == Kind::Leaf) {
    data.appendZeros(sizeOf(dtype));
  }
}

void Node::addNull() {
  nulls.push_back(static_cast<uint32_t>(size++));
  storeNull();
}

void Node::addBool(bool value) {
  if (hint.wantsText()) return addText(value ? "true" : "false");
  if (hint.wantsNumbers()) return addInt(value);
  if (kind == Kind::Unknown) become(Kind::Leaf, Dtype::Bool);
  if (kind != Kind::Leaf || dtype != Dtype::Bool) refuse(value ? "true" : "false");
  data.push(uint8_t{value});
  size++;
}

void Node::addText(std::string_view text, Dtype as) {
  if (as == Dtype::String && hint.wantsNumbers()) {
    Number number = parseNumber(text);
    number.leadingZero = false;
    if (number.kind != Number::Kind::None) return addNumber(number, text);
    throw RowFault{"misfit", name, '"' + excerpt(text) + '"', nameOf(*hint.dtype)};
  }
  if (kind == Kind::Unknown) become(Kind::Leaf, as);
  if (kind != Kind::Leaf || !isText(dtype)) refuse("the string \"" + excerpt(text) + '"');
  dtype = std::max(dtype, as);
  data.append(text);
  offsets.push_back(static_cast<int32_t>(data.size()));
  size++;
}

void Node::addNumber(const Number& number, std::string_view text) {
  if (number.leadingZero || hint.wantsText()) return addText(text);
  if (kind != Kind::Unknown && !written) refuse("the number " + excerpt(text));
  if (number.kind == Number::Kind::Int) return addInt(number.integer);
  if (number.kind == Number::Kind::BigInt) return addBigInt(text);
  if (number.kind == Number::Kind::BigFloat) {
    throw RowFault{"range", name, excerpt(text), "float64"};
  }
  if (hint.dtype && isInteger(*hint.dtype)) {
    // Past 2^53 the parsed float may no longer be the integer that was written.
    if (!(std::fabs(number.real) < 0x1p53) || number.real != std::trunc(number.real)) {
      throw RowFault{"misfit", name, excerpt(text), nameOf(*hint.dtype)};
    }
    return addInt(static_cast<int64_t>(number.real));
  }
  addFloat(number.real);
  float32Changes += number.float32ChangesDigits;
}

void Node::addWideInt(int64_t value) {
  // The commonest case: a whole number among floats.
  if (written && dtype == Dtype::Float64 && !hint.dtype && value == static_cast<int32_t>(value)) {
    data.push(static_cast<double>(value));
    size++;
    return;
  }
  if (hint.wantsText()) return addText(std::to_string(value));
  if (hint.dtype && (isFloat(*hint.dtype) ? !survives(value, *hint.dtype)
                                          : *hint.dtype == Dtype::Uint64 && value < 0)) {
    throw RowFault{"misfit", name, std::to_string(value), nameOf(*hint.dtype)};
  }
  if (kind == Kind::Unknown) {
    become(Kind::Leaf, hint.dtype == Dtype::Uint64 ? Dtype::Uint64 : Dtype::Int32);
    written = true;
    takesInt32_ = dtype == Dtype::Int32 && !(hint.dtype && isFloat(*hint.dtype));
  }
  if (!written) refuse("the number " + std::to_string(value));
  inexactInts = inexactInts || !survives(value, Dtype::Float64);
  if (dtype == Dtype::Int32 && value != static_cast<int32_t>(value)) widen(Dtype::Int64);
  if (dtype == Dtype::Int32) {
    data.push(static_cast<int32_t>(value));
  } else if (dtype == Dtype::Float64) {
    data.push(static_cast<double>(value));
  } else {
    data.push(value);
  }
  size++;
}

void Node::addBigInt(std::string_view text) {
  uint64_t value = 0;
  const bool fits =
      std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
  if (!fits || hint.dtype != Dtype::Uint64) {
    throw RowFault{"range", name, excerpt(text), hint.dtype == Dtype::Uint64 ? "uint64" : "int64"};
  }
  addWideInt(0);
  std::memcpy(data.data() + data.size() - sizeof value, &value, sizeof value);
}

void Node::addFloat(double value) {
  if (kind == Kind::Unknown) become(Kind::Leaf, Dtype::Float64);
  written = true;
  if (dtype != Dtype::Float64) widen(Dtype::Float64);
  data.push(value);
  size++;
}

void Node::widen(Dtype to) {
  Bytes wide;
  for (size_t at = 0; at < data.size(); at += sizeOf(dtype)) {
    const char* cell = data.data() + at;
    const int64_t value = dtype == Dtype::Int32 ? load<int32_t>(cell) : load<int64_t>(cell);
    to == Dtype::Int64 ? wide.push(value) : wide.push(static_cast<double>(value));
  }
  data = std::move(wide);
  dtype = to;
  takesInt32_ = false;
}

void Node::expectType(Dtype type) {
  if (kind == Kind::Unknown) become(Kind::Leaf, type);
  if (kind != Kind::Leaf || (dtype != type && !(isText(dtype) && isText(type)))) {
    refuse(std::string(nameOf(type)) + " values");
  }
}

void Node::addTyped(Dtype type, std::string_view bytes) {
  expectType(type);
  data.append(bytes);
  size += bytes.size() / sizeOf(type);
}

Node& Node::beginList() {
  if (kind == Kind::Unknown) {
    element = std::make_unique<Node>(tree, name, rank + 1, nesting + 1);
    become(Kind::List);
  }
  if (kind != Kind::List) refuse("a list");
  return *element;
}

void Node::endList() {
  offsets.push_back(static_cast<int32_t>(element->size));
  size++;
}

void Node::beginStruct() {
  if (kind == Kind::Unknown) {
    fields.clear();
    fieldsByKey_.clear();
    become(Kind::Struct);
  }
  if (kind != Kind::Struct) refuse("an object");
  instance_ = ++tree.structs;
}

Node* Node::field(std::string_view key) {
  auto found = fieldsByKey_.find(key);
  if (found == fieldsByKey_.end()) {
    std::string path = (name ? *name + '/' : "") + std::string(key);
    Node* added = nullptr;
    if (!isWanted(tree.options, path)) {
      if (tree.unwanted.size() < kMaxColumns) tree.unwanted.insert(path);
    } else if (++tree.columns > kMaxColumns) {
      throw RowFault{"columns", std::nullopt, "", std::to_string(kMaxColumns)};
    } else {
      added = fields.emplace_back(std::make_unique<Node>(tree, path, rank, nesting + 1)).get();
    }
    found = fieldsByKey_.emplace(key, added).first;
  }
  Node* child = found->second;
  if (child == nullptr) return nullptr;
  if (child->setIn_ == instance_) throw RowFault{"duplicate", child->name, ""};
  child->setIn_ = instance_;
  while (child->size < size) child->addNull();
  return child;
}

bool Node::hasValueFor(std::string_view key) const {
  const auto found = fieldsByKey_.find(key);
  return found != fieldsByKey_.end() && found->second && found->second->setIn_ == instance_;
}

void Node::finish(size_t length) {
  while (size < length) addNull();
  if (kind == Kind::List) element->finish(element->size);
  for (const auto& child : fields) child->finish(size);
}

Built buildRows(const ReadOptions& options, size_t rows,
                const std::function<void(Node& root, size_t row)>& addRow,
                const std::function<void(const std::vector<bool>& skipped)>& prepare) {
  std::vector<bool> skipped(rows);
  for (const int32_t row : options.skippedRows) skipped.at(static_cast<size_t>(row)) = true;
  Built built;
  // A faulty row leaves partial values in the tree, and only the node kinds are rolled back. That
  // is enough to find the other faults, and the next pass builds the columns without those rows.
  for (bool clean = false; !clean;) {
    clean = true;
    if (prepare) prepare(skipped);
    built.tree = std::make_unique<Node::Tree>(options);
    Node::Tree& tree = *built.tree;
    for (size_t row = 0; row < rows; row++) {
      if (skipped[row]) continue;
      tree.root.beginStruct();
      tree.decidedInRow.clear();
      try {
        addRow(tree.root, row);
        tree.root.endStruct();
      } catch (RowFault& fault) {
        for (Node* node : tree.decidedInRow) node->forgetKind();
        fault.row = row;
        if (std::string_view(fault.kind) == "columns") {
          return {std::make_unique<Node::Tree>(options), {fault}};
        }
        built.faults.push_back(std::move(fault));
        skipped[row] = true;
        clean = false;
      } catch (const StartOver&) {
        clean = false;
        break;
      }
    }
  }
  built.tree->root.finish(0);
  return built;
}

}  // namespace hemline
