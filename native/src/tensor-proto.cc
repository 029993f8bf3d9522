#include "tensor-proto.h"

#include "wire.h"

namespace hemline {
namespace {

// A few bytes can claim any shape, so the claim is bounded before anything is allocated.
constexpr uint64_t kMaxCells = uint64_t{1} << 27;

struct TensorType {
  uint64_t code;  // In TensorFlow's DataType.
  Dtype dtype;
  uint64_t valueField;
};
constexpr TensorType kTypes[] = {
    {1, Dtype::Float32, 5},  {2, Dtype::Float64, 6},   {3, Dtype::Int32, 7},
    {4, Dtype::Uint8, 7},    {5, Dtype::Int16, 7},     {6, Dtype::Int8, 7},
    {7, Dtype::Bytes, 8},    {9, Dtype::Int64, 10},    {10, Dtype::Bool, 11},
    {17, Dtype::Uint16, 7},  {19, Dtype::Float16, 13}, {22, Dtype::Uint32, 16},
    {23, Dtype::Uint64, 17},
};

const TensorType& typeOf(const Field& field) {
  for (const TensorType& type : kTypes) {
    if (field.number == 1 && type.code == field.varint()) return type;
  }
  throw Malformed{};
}

size_t readShape(const Field& field, std::vector<int32_t>& shape) {
  if (field.number != 2) throw Malformed{};
  uint64_t cells = 1;
  for (std::string_view dims = field.message(); !dims.empty();) {
    const Field dim = takeField(dims);
    std::string_view content = dim.message();
    const uint64_t size = content.empty() ? 0 : takeField(content).varint();
    if (dim.number != 2 || size > kMaxCells || (cells *= size) > kMaxCells) throw Malformed{};
    shape.push_back(static_cast<int32_t>(size));
  }
  return cells;
}

void readValues(const Field& field, Tensor& tensor) {
  if (tensor.dtype == Dtype::Bytes) return tensor.strings.push_back(field.message());
  if (tensor.dtype == Dtype::Float32) return tensor.data.append(field.elements(WireType::Fixed32));
  if (tensor.dtype == Dtype::Float64) return tensor.data.append(field.elements(WireType::Fixed64));
  const size_t size = sizeOf(tensor.dtype);
  for (std::string_view varints = field.elements(WireType::Varint); !varints.empty();) {
    const uint64_t value = takeVarint(varints);
    std::memcpy(tensor.data.extend(size), &value, size);
  }
}

// make_tensor_proto leaves out a tail of equal values.
void repeatLastValue(Tensor& tensor, size_t cells) {
  if (tensor.dtype == Dtype::Bytes) {
    if (!tensor.strings.empty() && tensor.strings.size() < cells) {
      tensor.strings.resize(cells, std::string_view(tensor.strings.back()));
    }
    return;
  }
  const size_t size = sizeOf(tensor.dtype);
  while (tensor.data.size() > 0 && tensor.data.size() < cells * size) {
    char* next = tensor.data.extend(size);
    std::memcpy(next, next - size, size);
  }
}

void addAxis(Node& node, const Tensor& tensor, size_t axis, size_t count, size_t& cell) {
  if (axis < tensor.shape.size()) {
    if (count == 0) addAxis(node.beginList(), tensor, axis + 1, 0, cell);
    for (size_t list = 0; list < count; list++) {
      addAxis(node.beginList(), tensor, axis + 1, static_cast<size_t>(tensor.shape[axis]), cell);
      node.endList();
    }
    return;
  }
  if (tensor.dtype == Dtype::Bytes) {
    node.expectType(Dtype::Bytes);
    for (size_t index = 0; index < count; index++)
      node.addText(tensor.strings[cell++], Dtype::Bytes);
  } else {
    const size_t size = sizeOf(tensor.dtype);
    node.addTyped(tensor.dtype, tensor.data.view().substr(cell * size, count * size));
    cell += count;
  }
}

}  // namespace

std::optional<Tensor> decodeTensor(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != 8 || bytes[2] != 18) return std::nullopt;
  try {
    const TensorType& type = typeOf(takeField(bytes));
    Tensor tensor{type.dtype, {}, {}, {}};
    const size_t cells = readShape(takeField(bytes), tensor.shape);
    bool listed = false;
    while (!bytes.empty()) {
      const Field field = takeField(bytes);
      if (field.number == type.valueField) {
        readValues(field, tensor);
        listed = true;
      } else if (field.number == 4 && !isText(type.dtype)) {
        tensor.data.append(field.message());
      } else if (field.number != 3) {
        return std::nullopt;
      }
    }
    if (listed) repeatLastValue(tensor, cells);
    const bool whole = isText(type.dtype) ? tensor.strings.size() == cells
                                          : tensor.data.size() == cells * sizeOf(type.dtype);
    if (whole) return tensor;
  } catch (const Malformed&) {
    // Bytes that only start like a tensor are plain bytes.
  }
  return std::nullopt;
}

void addTensor(Node& node, const Tensor& tensor) {
  size_t cell = 0;
  addAxis(node, tensor, 0, 1, cell);
  if (node.rank == 0 && tensor.shape.size() > 1) {
    // The lists alone lose the width of a 0 x 5 matrix. Null rows get a shape of -1s.
    node.shapes.resize((node.size - 1) * tensor.shape.size(), -1);
    node.shapes.insert(node.shapes.end(), tensor.shape.begin(), tensor.shape.end());
  }
}

}  // namespace hemline
