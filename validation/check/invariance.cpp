#include "check/invariance.hpp"

#include <algorithm>
#include <vector>

#include "check/bounds.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

// One call, on neighbouring columns of B and C. The entries of a batch share A.
struct Piece {
  std::int64_t width = 1;
  std::int64_t entries = 1;
  bool gemv = false;
  std::int64_t first = 0;

  std::int64_t end() const { return first + width * entries; }
};

std::vector<Piece> pieces_of(const Case& gemm) {
  std::vector<Piece> pieces;
  if (gemm.cuts == Cuts::every_width) {
    for (std::int64_t width = 1; width <= gemm.n() / 8; ++width) pieces.push_back({width});
  } else if (gemm.cuts == Cuts::gemv) {
    for (const int entries : {1, 1, 1, 2, 5, 32}) pieces.push_back({1, entries, true});
  } else if (gemm.cuts == Cuts::batches) {
    for (const int width : {1, 8, 33, 256}) {
      for (const int entries : {1, 2, 7, 100}) pieces.push_back({width, entries});
    }
  } else {
    // The selector's choices change at and between the powers of two.
    for (std::int64_t power = 2; power <= gemm.n(); power *= 2) {
      for (const std::int64_t width : {power - 1, power, power + 1, power * 3 / 2}) pieces.push_back({width});
    }
  }
  std::erase_if(pieces, [&](const Piece& piece) { return piece.end() > gemm.n(); });
  return pieces;
}

class Cutter {
 public:
  Cutter(Machine& machine, const Libraries& libraries, const Case& gemm, const Operands& operands)
      : machine_(machine), libraries_(libraries), gemm_(gemm), operands_(operands) {}

  // The pieces follow each other through C, so each starts at another column.
  void add(Piece piece) {
    if (next_column() + piece.end() > gemm_.n()) compare();
    if (made_.empty()) pointers_ = prepare(machine_, gemm_, operands_, Output::second);
    piece.first = next_column();
    made_.push_back(piece);
    const auto* const b = static_cast<const std::byte*>(pointers_.b);
    Pointers pointers = pointers_;
    pointers.b = b + piece.first * b_step() * bytes_of(gemm_.types.input);
    pointers.c =
        static_cast<std::byte*>(pointers_.c) + piece.first * gemm_.c.ld * bytes_of(gemm_.types.output);
    if (piece.gemv) std::swap(pointers.a, pointers.b);
    libraries_.call_tgblas(piece.gemv ? as_gemv(piece) : as_gemm(piece), pointers);
  }

  void compare() {
    if (next_column() < gemm_.n()) add({gemm_.n() - next_column()});
    const Buffers& buffers = operands_.groups.at(0);
    Inspection inspection;
    inspection.subject = Subject::bits;
    inspection.c.matrix = buffers.c;
    inspection.c.matrix.buffer = buffers.second_c;
    inspection.other = buffers.c.buffer;
    const Tally tally = machine_.inspect(inspection);
    if (const auto fault = find_element_fault(buffers.c, tally)) throw CaseFailure("in pieces, " + *fault);
    if (tally.differing.count > 0) throw CaseFailure(describe(buffers.c.position_of(tally.differing.index)));
    made_.clear();
  }

 private:
  std::int64_t next_column() const { return made_.empty() ? 0 : made_.back().end(); }
  std::int64_t b_step() const { return gemm_.b.transposed() ? 1 : gemm_.b.ld; }

  Case as_gemm(const Piece& piece) const {
    Case part = gemm_;
    part.c.columns = (part.b.transposed() ? part.b.rows : part.b.columns) = piece.width;
    if (gemm_.cuts != Cuts::batches) return part;
    part.lt.shared_bias = true;
    return part.batched(piece.entries).with_strides(0, piece.width * b_step(), piece.width * gemm_.c.ld);
  }

  // Only the batched forms of gemv take 16-bit types.
  Case as_gemv(const Piece& piece) const {
    Case part = Case::gemv(gemm_.types, gemm_.a.op, gemm_.m(), gemm_.k())
                    .with_ld(gemm_.b.transposed() ? gemm_.b.ld : 1, gemm_.a.ld, 1);
    part.cuts = gemm_.cuts;
    if (piece.entries == 1 && symbol_of(part.entry_point, part.types)) return part;
    return part.batched(piece.entries).with_strides(b_step(), 0, gemm_.c.ld);
  }

  std::string describe(Position at) const {
    const Piece& piece =
        *std::ranges::find_if(made_, [&](const Piece& made) { return at.column < made.end(); });
    return concat("row ", at.row, " of column ", at.column, " has other bits than with n = ", gemm_.n(),
                  " when it comes from ", piece.gemv ? "gemv" : concat("n = ", piece.width), " at column ",
                  piece.first, piece.entries > 1 ? concat(", in a batch of ", piece.entries) : "");
  }

  Machine& machine_;
  const Libraries& libraries_;
  const Case& gemm_;
  const Operands& operands_;
  Pointers pointers_;
  std::vector<Piece> made_;  // since the last comparison
};

}  // namespace

void require_invariant_columns(Machine& machine, const Libraries& libraries, const Case& gemm,
                               const Operands& operands) {
  Cutter cutter(machine, libraries, gemm, operands);
  for (const Piece& piece : pieces_of(gemm)) cutter.add(piece);
  cutter.compare();
}

}  // namespace tgblas::validation
