#include "recorded_call.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>
#include <stdexcept>
#include <vector>

#include "support.hpp"

namespace tgblas::test {
namespace {

struct Pointer {
  cudaDataType type = CUDA_R_16F;
  double value = 1;
  int offset_bytes = 0;
  bool is_null = false;
};

// What holds unless a row says otherwise.
struct Call {
  std::map<std::string, int> integers{
      {"transa", 0}, {"transb", 0},    {"m", 16},        {"n", 16},        {"k", 16},
      {"lda", 16},   {"ldb", 16},      {"ldc", 16},      {"algo", -1},     {"math", 0},
      {"batch", 1},  {"strideA", 256}, {"strideB", 256}, {"strideC", 256}, {"compute", CUBLAS_COMPUTE_32F}};
  std::map<std::string, Pointer> pointers{
      {"alpha", {}}, {"beta", {.value = 0}}, {"A", {}}, {"B", {}}, {"C", {.value = 7}}};
  bool has_handle = true;
  bool strided = false;
};

// "1+3*2^-12", "1/1024", "NaN"
double evaluate(const std::string& text) {
  for (const char operation : {'+', '*', '/', '^'}) {
    const std::size_t at = text.find(operation);
    if (at == std::string::npos) continue;
    const double left = evaluate(text.substr(0, at));
    const double right = evaluate(text.substr(at + 1));
    if (operation == '+') return left + right;
    if (operation == '^') return std::pow(left, right);
    return operation == '*' ? left * right : left / right;
  }
  return std::stod(text);
}

// "lda=15", "m=n=k=lds=256"
void assign(Call& call, const std::string& assignment) {
  const std::size_t last = assignment.rfind('=');
  const double value = evaluate(assignment.substr(last + 1));
  std::istringstream names(assignment.substr(0, last));
  for (std::string name; std::getline(names, name, '=');) {
    if (call.pointers.contains(name)) {
      call.pointers[name].value = value;
    } else if (name == "lds") {
      call.integers["lda"] = call.integers["ldb"] = call.integers["ldc"] = static_cast<int>(value);
    } else {
      call.integers.at(name) = static_cast<int>(value);
    }
  }
}

std::string next_word(std::istream& words) {
  std::string word;
  words >> word;
  return word;
}

// "A B" and then "null", "hold 100", "offset by 2 bytes" or "bf16"
void describe(const std::vector<Pointer*>& subjects, const std::string& verb, std::istream& words) {
  static const std::map<std::string, cudaDataType> types{
      {"f16", CUDA_R_16F}, {"bf16", CUDA_R_16BF}, {"f32", CUDA_R_32F}};
  const auto set = [&](auto field, auto value) {
    for (Pointer* subject : subjects) subject->*field = value;
  };
  if (verb == "null") {
    set(&Pointer::is_null, true);
  } else if (verb.starts_with("hold")) {
    set(&Pointer::value, evaluate(next_word(words)));
  } else if (verb == "offset" && next_word(words) == "by") {
    set(&Pointer::offset_bytes, std::stoi(next_word(words)));
    next_word(words);
  } else {
    set(&Pointer::type, types.at(verb));
  }
}

void set_types(Call& call, cudaDataType input, cudaDataType output, cublasComputeType_t compute) {
  call.pointers["A"].type = call.pointers["B"].type = input;
  call.pointers["C"].type = output;
  call.integers["compute"] = compute;
}

void apply_word(Call& call, const std::string& word, std::istream& words) {
  if (word.find('=') != std::string::npos) return assign(call, word);
  if (word == "f32") return set_types(call, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  if (word == "FAST_TF32") return set_types(call, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  if (word == "COMPUTE_16F") return set_types(call, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  if (word == "i8") return set_types(call, CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  if (word == "NN" || word == "NT" || word == "TN" || word == "TT") {
    call.integers["transa"] = word[0] == 'T' ? CUBLAS_OP_T : CUBLAS_OP_N;
    call.integers["transb"] = word[1] == 'T' ? CUBLAS_OP_T : CUBLAS_OP_N;
  } else if (word == "math" && next_word(words) == "mode") {
    call.integers["math"] = std::stoi(next_word(words));
  } else if (word == "null" && next_word(words) == "handle") {
    call.has_handle = false;
  } else if (word == "strided") {
    call.strided = true;
  } else if (word == "odd" && next_word(words) == "strides") {
    assign(call, "strideA=strideB=strideC=257");
  } else if (word != "plain") {
    throw std::invalid_argument("unknown word: " + word);
  }
}

Call parse(std::string description) {
  if (const std::size_t remark = description.find('('); remark != std::string::npos) {
    description.erase(remark, description.find(')') + 1 - remark);
  }
  std::ranges::replace(description, ',', ' ');

  Call call;
  std::vector<Pointer*> subjects;
  std::istringstream words(description);
  for (std::string word; words >> word;) {
    if (call.pointers.contains(word)) {
      subjects.push_back(&call.pointers[word]);
    } else if (subjects.empty()) {
      apply_word(call, word, words);
    } else {
      describe(subjects, word, words);
      subjects.clear();
    }
  }
  return call;
}

}  // namespace

Answer make_recorded_call(const std::string& description) {
  Call call = parse(description);
  auto& number = call.integers;
  const auto compute = static_cast<cublasComputeType_t>(number["compute"]);
  call.pointers["alpha"].type = call.pointers["beta"].type = scalar_type_of(compute, call.pointers["C"].type);

  const int side = std::max(number["lda"], 16);
  const int margin = call.strided ? 2 * side * side : 0;  // for a second entry, on either side
  std::map<std::string, Buffer> buffers;
  for (const auto& [name, pointer] : call.pointers) {
    buffers.try_emplace(name, pointer.type, side * side + 2 * margin, pointer.value, pointer.offset_bytes);
  }
  const auto address = [&](const char* name) {
    Buffer& buffer = buffers.at(name);
    return call.pointers[name].is_null
               ? nullptr
               : static_cast<std::byte*>(buffer.data()) + margin * bytes_of(buffer.type());
  };
  const auto type = [&](const char* name) { return call.pointers[name].type; };

  const ScopedHandle handle;
  cublasSetMathMode(handle, static_cast<cublasMath_t>(number["math"]));
  const Buffer c_before = buffers.at("C");
  cublasStatus_t status{};
  const auto transa = static_cast<cublasOperation_t>(number["transa"]);
  const auto transb = static_cast<cublasOperation_t>(number["transb"]);
  const auto algo = static_cast<cublasGemmAlgo_t>(number["algo"]);
  const std::string printed = stderr_of([&] {
    if (call.strided) {
      status = cublasGemmStridedBatchedEx(handle, transa, transb, number["m"], number["n"], number["k"],
                                          address("alpha"), address("A"), type("A"), number["lda"],
                                          number["strideA"], address("B"), type("B"), number["ldb"],
                                          number["strideB"], address("beta"), address("C"), type("C"),
                                          number["ldc"], number["strideC"], number["batch"], compute, algo);
    } else {
      status = cublasGemmEx(call.has_handle ? handle : cublasHandle_t{}, transa, transb, number["m"],
                            number["n"], number["k"], address("alpha"), address("A"), type("A"),
                            number["lda"], address("B"), type("B"), number["ldb"], address("beta"),
                            address("C"), type("C"), number["ldc"], compute, algo);
    }
  });
  return {status, buffers.at("C").get(margin), buffers.at("C") != c_before, printed};
}

}  // namespace tgblas::test
