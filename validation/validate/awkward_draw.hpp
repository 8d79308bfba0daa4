// Calls that have kernels or plans of their own. The caller fixes what it wants to cover in full, and
// the rest is drawn: sizes, layout, data, scalars, workspace and fences.
#pragma once

#include "support/dice.hpp"
#include "validate/cases.hpp"

namespace tgblas::validation {

// In elements past a 16-byte boundary.
struct Misalignment {
  int operand = 0;  // 0, 1 and 2 are A, B and C
  int address = 0;
  int ld = 0;
};

enum class Spacing : std::uint8_t {
  packed,
  padded,
  misaligned,
  broadcast,
  backwards,
  interleaved,
  arrays,
  ragged_arrays
};
inline constexpr int spacings = 8;

inline int elements_in_16_bytes(const Types& types, int operand) {
  return 16 / (bytes_of(operand == 2 ? types.output : types.input) * types.parts());
}

class AwkwardDraw {
 public:
  AwkwardDraw(Dice& dice, Size size) : dice_(dice), full_(size == Size::full) {}

  Case misaligned(const Types& types, const char* ops, Misalignment how);
  Case large_misaligned(const Types& types, const char* ops, Misalignment how);  // worth a repacking
  Case skinny(const Types& types, const char* ops, int short_side, bool short_m);
  Case long_k(const Types& types, const char* ops);
  Case short_k(const Types& types, const char* ops);
  Case thin(const Types& types, const char* ops);  // two short sides, of which k is one
  Case tiny(const Types& types, const char* ops, Spacing spacing);

  // One of the above but for the large one, with nothing fixed.
  Case any();

 private:
  int side(int least, int most, int most_if_small);
  Case shifted(Case gemm, Misalignment how);
  Case usually_aligned(const Case& gemm);
  Case sometimes_batched(const Case& gemm);
  Case spaced(const Case& batch, Spacing spacing);
  Case with_data(const Case& gemm);
  Case in_any_setting(Case gemm);

  Dice& dice_;
  bool full_;
};

}  // namespace tgblas::validation
