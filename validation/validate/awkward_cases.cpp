// Misaligned operands, and shapes that are far from a cube. A GPU takes every combination that is
// listed here, and the simulator a share of them.
#include "validate/awkward_draw.hpp"

namespace tgblas::validation {
namespace {

constexpr std::array sixteen_bit_types{types::f16, types::bf16, types::f16out32, types::bf16out32,
                                       types::f16acc16};

class Awkward {
 public:
  Awkward(CaseList& list, Size size) : list_(list), full_(size == Size::full), draw_(dice_, size) {}

  void add_misaligned() {
    list_.start_kind("misaligned");
    for (int residues = 0; residues < 64; ++residues) {
      for (int operand = 0; operand < 3; ++operand) {
        for (const char* ops : CaseList::all_ops) {
          const Types types = dice_.among(sixteen_bit_types);
          const Types with_16_bit_c = bytes_of(types.output) == 2 ? types : types::bf16;
          add(12, draw_.misaligned(operand == 2 ? with_16_bit_c : types, ops,
                                   {operand, residues / 8, residues % 8}));
        }
      }
    }
    for (const Types& types : types::served) {
      for (int operand = 0; operand < 3; ++operand) {
        const int unit = elements_in_16_bytes(types, operand);
        for (int residue = 1; residue < unit; ++residue) {
          add(16, draw_.misaligned(types, list_.next_ops(types), {operand, residue, dice_.below(unit)}));
          add(16, draw_.misaligned(types, dice_.among(CaseList::all_ops), {operand, 0, residue}));
        }
      }
    }
    if (full_) add_large_misaligned();
  }

  void add_skinny() {
    list_.start_kind("skinny");
    for (const bool short_m : {false, true}) {
      for (int side = 1; side <= 128; ++side) {
        const Types types = dice_.among(sixteen_bit_types);
        add(16, draw_.skinny(types, dice_.among(CaseList::all_ops), side, short_m));
      }
      for (const Types& types : types::served) {
        for (const char* ops : CaseList::all_ops) {
          for (const int most : {2, 16, 64, 128})
            add(16, draw_.skinny(types, ops, dice_.between(most / 4 + 1, most), short_m));
        }
      }
    }
  }

  void add_narrow() {
    list_.start_kind("narrow");
    for (const Types& types : types::served) {
      for (const char* ops : CaseList::all_ops) {
        add(6, draw_.long_k(types, ops));
        add(6, draw_.short_k(types, ops));
        add(6, draw_.thin(types, ops));
      }
    }
  }

  void add_tiny() {
    list_.start_kind("tiny");
    for (const Types& types : types::served) {
      for (int spacing = 0; spacing < spacings; ++spacing) {
        for (int turn = 0; turn < (types.complex ? 9 : 8); ++turn)
          add(12, draw_.tiny(types, list_.next_ops(types), static_cast<Spacing>(spacing)));
      }
    }
  }

 private:
  void add(int one_in_if_small, const Case& gemm) {
    if (full_ || dice_.one_in(one_in_if_small)) list_.add(gemm);
  }

  void add_large_misaligned() {
    for (const char* ops : CaseList::all_ops) {
      for (int residue = 0; residue < 8; ++residue) {
        const Types types = dice_.among(sixteen_bit_types);
        list_.add(draw_.large_misaligned(types, ops, {residue % 2, residue, (residue + 3) % 8}));
      }
    }
    // A copy of these is larger than the workspace, so it is made in slices, along each of the sides.
    for (const Case& gemm :
         {Case(types::bf16, "NN", 30523, 2056, 776), Case(types::f16, "NT", 776, 30522, 2056),
          Case(types::bf16, "TN", 2051, 1537, 20011), Case(types::f16, "NT", 1501, 1403, 1205).batched(7)}) {
      const Case exact = gemm.on_integers();
      list_.add(exact.scaled(2, -1));
      list_.add(exact.with_workspace(0));
      list_.add(exact.with_workspace(8 << 20).repeated(Repeat::graph_first));
    }
  }

  CaseList& list_;
  bool full_;
  Dice dice_{1};
  AwkwardDraw draw_;
};

}  // namespace

void add_awkward_cases(CaseList& list, Size size) {
  Awkward awkward(list, size);
  awkward.add_misaligned();
  awkward.add_skinny();
  awkward.add_narrow();
  awkward.add_tiny();
}

}  // namespace tgblas::validation
