// The functions of one routine and form differ only in what their pointers point to and in the width
// of their integers, so one list of arguments serves them all.
#include "library/invoke.hpp"

#include <algorithm>

namespace tgblas::validation {
namespace {

template <typename Int>
class Invocation {
 public:
  Invocation(const SharedObject& library, cublasHandle_t handle, const Call& call)
      : library_(library), handle_(handle), call_(call) {}

  BoundCall make() const {
    if (call_.entry_point.form == Form::grouped) return [*this] { return grouped(); };
    switch (call_.entry_point.routine) {
      case Routine::typed:
      case Routine::three_m:
        return typed();
      case Routine::gemv:
        return gemv();
      default:
        return with_types();
    }
  }

 private:
  template <typename... Arguments>
  BoundCall pass(Arguments... arguments) const {
    auto* const function =
        library_.function<cublasStatus_t(cublasHandle_t, Arguments...)>(call_.symbol.c_str());
    return [function, handle = handle_, arguments...] { return function(handle, arguments...); };
  }

  template <typename... Arguments>
  BoundCall pass_after_alpha(Arguments... arguments) const {
    return pass(first_.transa, first_.transb, m_, n_, static_cast<Int>(first_.k), alpha_, arguments...);
  }

  BoundCall typed() const {
    switch (call_.entry_point.form) {
      case Form::single:
        return pass_after_alpha(a_, lda_, b_, ldb_, beta_, c_, ldc_);
      case Form::arrays:
        return pass_after_alpha(a_, lda_, b_, ldb_, beta_, c_, ldc_, batch_);
      default:
        return pass_after_alpha(a_, lda_, call_.a_stride, b_, ldb_, call_.b_stride, beta_, c_, ldc_,
                                call_.c_stride, batch_);
    }
  }

  BoundCall with_types() const {
    const auto unstrided = [&](auto... last) {
      return pass_after_alpha(a_, call_.a_type, lda_, b_, call_.b_type, ldb_, beta_, c_, call_.c_type, ldc_,
                              last...);
    };
    if (call_.entry_point.routine != Routine::gemm_ex) return unstrided();
    if (call_.entry_point.form == Form::single) return unstrided(call_.compute_type, call_.algo);
    if (call_.entry_point.form == Form::arrays) return unstrided(batch_, call_.compute_type, call_.algo);
    return pass_after_alpha(a_, call_.a_type, lda_, call_.a_stride, b_, call_.b_type, ldb_, call_.b_stride,
                            beta_, c_, call_.c_type, ldc_, call_.c_stride, batch_, call_.compute_type,
                            call_.algo);
  }

  BoundCall gemv() const {
    switch (call_.entry_point.form) {
      case Form::single:
        return pass(first_.transa, m_, n_, alpha_, a_, lda_, b_, ldb_, beta_, c_, ldc_);
      case Form::arrays:
        return pass(first_.transa, m_, n_, alpha_, a_, lda_, b_, ldb_, beta_, c_, ldc_, batch_);
      default:
        return pass(first_.transa, m_, n_, alpha_, a_, lda_, call_.a_stride, b_, ldb_, call_.b_stride, beta_,
                    c_, ldc_, call_.c_stride, batch_);
    }
  }

  template <typename Value, typename Field>
  std::vector<Value> array_of(Field Group::* field) const {
    std::vector<Value> values(call_.groups.size());
    std::ranges::transform(call_.groups, values.begin(),
                           [&](const Group& group) { return static_cast<Value>(group.*field); });
    return values;
  }

  // Makes the call at once, while its arrays exist.
  cublasStatus_t grouped() const {
    const auto transa = array_of<int>(&Group::transa);
    const auto transb = array_of<int>(&Group::transb);
    const auto m = array_of<Int>(&Group::m);
    const auto n = array_of<Int>(&Group::n);
    const auto k = array_of<Int>(&Group::k);
    const auto lda = array_of<Int>(&Group::lda);
    const auto ldb = array_of<Int>(&Group::ldb);
    const auto ldc = array_of<Int>(&Group::ldc);
    const auto sizes = array_of<Int>(&Group::batch);
    const auto count = static_cast<Int>(call_.groups.size());
    if (call_.entry_point.routine == Routine::typed) {
      return pass(transa.data(), transb.data(), m.data(), n.data(), k.data(), alpha_, a_, lda.data(), b_,
                  ldb.data(), beta_, c_, ldc.data(), count, sizes.data())();
    }
    return pass(transa.data(), transb.data(), m.data(), n.data(), k.data(), alpha_, a_, call_.a_type,
                lda.data(), b_, call_.b_type, ldb.data(), beta_, c_, call_.c_type, ldc.data(), count,
                sizes.data(), call_.compute_type)();
  }

  const SharedObject& library_;
  cublasHandle_t handle_;
  const Call& call_;
  const Group& first_ = call_.groups.at(0);
  const void* alpha_ = call_.host_alpha.empty() ? call_.pointers.alpha : call_.host_alpha.data();
  const void* beta_ = call_.host_beta.empty() ? call_.pointers.beta : call_.host_beta.data();
  const void* a_ = call_.pointers.a;
  const void* b_ = call_.pointers.b;
  void* c_ = call_.pointers.c;
  Int m_ = static_cast<Int>(first_.m);
  Int n_ = static_cast<Int>(first_.n);
  Int lda_ = static_cast<Int>(first_.lda);
  Int ldb_ = static_cast<Int>(first_.ldb);
  Int ldc_ = static_cast<Int>(first_.ldc);
  Int batch_ = static_cast<Int>(first_.batch);
};

}  // namespace

BoundCall bind_call(const SharedObject& library, cublasHandle_t handle, const Call& call) {
  return call.entry_point.wide ? Invocation<std::int64_t>(library, handle, call).make()
                               : Invocation<int>(library, handle, call).make();
}

}  // namespace tgblas::validation
