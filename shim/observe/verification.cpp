#include "shim/observe/verification.hpp"

#include <algorithm>
#include <new>

#include "shim/observe/device_data.hpp"
#include "shim/observe/observer.hpp"

namespace tgblas::shim {
namespace {

constexpr std::int64_t full_alignment = 256;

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

// Memory for the bytes from `first` to `end` about `original`, with its alignment: cuBLAS chooses by that.
std::byte* Verification::allocate_like(const void* original, std::int64_t first, std::int64_t end) {
  const std::int64_t before =
      ceil_div(-first, full_alignment) * full_alignment +
      static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(original) % full_alignment);
  const auto& memory = memory_.emplace_back(isa::allocate_memory(before + end), isa::free_memory);
  if (!memory) throw CannotVerify{"the device has no memory for a copy of C"};
  return static_cast<std::byte*>(memory.get()) + before;
}

// For a strided batch whose entries have `length` elements.
void* Verification::room_like(const Companion& companion, std::int64_t length, DataType type) {
  const std::int64_t last = (problem_.batch - 1) * companion.stride;
  return allocate_like(companion.data, std::min<std::int64_t>(0, last) * size_of(type),
                       (std::max<std::int64_t>(0, last) + length) * size_of(type));
}

void Verification::copy_c() {
  const Problem& problem = problem_;
  const int bytes = size_of(problem.output);
  const std::int64_t length = (problem.n - 1) * problem.ldc + problem.m;
  if (problem.pointer_arrays) {
    const std::int64_t apart = ceil_div(length * bytes, full_alignment) * full_alignment;
    std::byte* const matrices = allocate_like(nullptr, 0, apart * problem.batch);
    std::vector<void*> pointers(problem.batch);
    for (std::int64_t entry = 0; entry < problem.batch; ++entry) pointers[entry] = matrices + entry * apart;
    const std::int64_t array_bytes = problem.batch * bytes_of<void*>;
    copies_.c = allocate_like(nullptr, 0, array_bytes);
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
