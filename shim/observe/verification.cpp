#include "shim/observe/verification.hpp"

#include <algorithm>
#include <new>

#include "shim/observe/device_data.hpp"
#include "shim/observe/observer.hpp"

namespace tgblas::shim {
namespace {

constexpr std::int64_t full_alignment = 256;

bool is_off(const void* data, unsigned boundary) {
  return reinterpret_cast<std::uintptr_t>(data) % boundary != 0;
}

bool has_unaligned_entry(const Starts& starts, std::int64_t batch) {
  for (std::int64_t entry = 0; entry < batch; ++entry) {
    if (is_off(starts[entry], 16)) return true;
  }
  return false;
}

// tgblas takes calls that cuBLAS does not check and cannot run. A fault would end the program.
bool cublas_could_fault(const Problem& problem, isa::Stream stream) {
  const Fusion& fusion = problem.fusion;
  for (const Companion& companion : {fusion.source, fusion.bias, fusion.aux, fusion.alphas, fusion.betas}) {
    if (is_off(companion.data, 16) || companion.stride < 0) return true;
  }
  for (const Operand& operand : {problem.a, problem.b}) {
    const bool is_off_for_int8 =
        is_off(operand.data, 4) || operand.ld % 4 != 0 || operand.entries.stride % 4 != 0;
    if (operand.entries.stride < 0 || (problem.input == DataType::i8 && is_off_for_int8)) return true;
    if (problem.pointer_arrays &&
        has_unaligned_entry({operand.data, operand.entries, problem.input, problem, stream}, problem.batch))
      return true;
  }
  return problem.c_entries.stride < 0;
}

}  // namespace

template <class Step>
void Verification::attempt(const Step& step) {
  const char* cause = nullptr;
  try {
    const RelaxedCapture relaxed;
    step();
  } catch (const CannotVerify& failure) {
    cause = failure.cause;
  } catch (const std::bad_alloc&) {
    cause = "the host has no memory for the comparison";
  }
  if (cause == nullptr) return;
  copies_ = {};
  observer::count_unverified(cause, &record_);
}

Verification::Verification(const Problem& problem, const GemmRecord& record, isa::Stream stream,
                           const Fallback& fallback)
    : problem_(problem), record_(record), stream_(stream), fallback_(fallback) {
  if (!observer::is_due_for_verifying(record)) return;
  const std::optional<isa::Destination> destination = isa::destination_of(stream);
  if (!destination || destination->is_graph) {
    observer::count_unverified("they are under stream capture");
    return;
  }
  attempt([&] {
    if (!fallback.has_cublas()) throw CannotVerify{"the program has no cuBLAS to compare with"};
    if (!fallback.can_rerun()) throw CannotVerify{"they are gemv calls"};
    if (problem.c_interleave != Interleave::none) throw CannotVerify{"their matrices are interleaved"};
    if (cublas_could_fault(problem, stream))
      throw CannotVerify{"cuBLAS could fault on their strides or alignment"};
    copy_c();
    make_room_for_companions();
  });
}

void Verification::compare() {
  if (copies_.c == nullptr) return;
  attempt([&] {
    if (fallback_.rerun(copies_) != CUBLAS_STATUS_SUCCESS) throw CannotVerify{"cuBLAS refuses them"};
    observer::count_verified(record_, worst_difference(problem_, copies_.c, stream_));
  });
}

void Verification::abandon() {
  if (copies_.c != nullptr) observer::count_unverified("they are forwarded", &record_);
}

// With the original's alignment, which cuBLAS chooses its kernel by.
std::byte* Verification::allocate_like(const void* original, std::int64_t bytes) {
  const auto before =

      static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(original) % full_alignment);
  const auto& memory = memory_.emplace_back(isa::allocate_memory(before + bytes), isa::free_memory);
  if (!memory) throw CannotVerify{"the device has no memory for a copy of C"};
  return static_cast<std::byte*>(memory.get()) + before;
}

// For a strided batch whose entries have `length` elements.
void* Verification::room_like(const Companion& companion, std::int64_t length, DataType type) {
  return allocate_like(companion.data, ((problem_.batch - 1) * companion.stride + length) * size_of(type));
}

void Verification::copy_c() {
  const Problem& problem = problem_;
  const int bytes = size_of(problem.output);
  const std::int64_t length = (problem.n - 1) * problem.ldc + problem.m;
  if (problem.pointer_arrays) {
    const std::int64_t apart = ceil_div(length * bytes, full_alignment) * full_alignment;
    std::byte* const matrices = allocate_like(nullptr, apart * problem.batch);
    std::vector<void*> pointers(problem.batch);
    for (std::int64_t entry = 0; entry < problem.batch; ++entry) pointers[entry] = matrices + entry * apart;
    const std::int64_t array_bytes = problem.batch * bytes_of<void*>;
    copies_.c = allocate_like(nullptr, array_bytes);
    copy_in_order({pointers.data(), array_bytes, copies_.c, array_bytes, array_bytes, 1}, stream_);
    if (!wait_for(stream_)) throw CannotVerify{"the stream has failed"};
  } else {
    copies_.c = room_like({.data = problem.c, .stride = problem.c_entries.stride}, length, problem.output);
  }

  const Starts from(problem.c, problem.c_entries, problem.output, problem, stream_);
  const Starts to(copies_.c, problem.c_entries, problem.output, problem, stream_);
  const std::int64_t pitch = problem.ldc * bytes;
  for_runs_of_columns(
      problem, problem.n * problem.batch, [&](std::int64_t entry, std::int64_t, std::int64_t columns) {
        copy_in_order(
            {from[entry], pitch, const_cast<std::byte*>(to[entry]), pitch, problem.m * bytes, columns},
            stream_);
      });
}

// They are not compared, but cuBLAS must not write over the program's.
void Verification::make_room_for_companions() {
  const Fusion& fusion = problem_.fusion;
  if (fusion.bias_gradient != BiasGradient::none) {
    copies_.bias = room_like(fusion.bias, std::max(problem_.m, problem_.n), fusion.bias_type);
  }
  if (fusion.aux.data != nullptr && !is_backward(fusion.activation)) {
    const DataType type = aux_is_bits(fusion.activation) ? DataType::i8 : problem_.output;
    copies_.aux = room_like(fusion.aux, fusion.aux.ld * problem_.n, type);
  }
}

}  // namespace tgblas::shim
