// Prints docs/layouts.svg: where Congruous and Crosswise put each 16-byte chunk of a tile of halves.
#include <array>
#include <cstdio>
#include <string>

#include "layout/operand_layout.hpp"

namespace tgblas {
namespace {

constexpr int chunk_bytes = 16;
constexpr int chunks_per_row = bank_row_bytes / chunk_bytes;
constexpr int cell_width = 100;
constexpr int cell_height = 22;
constexpr int left = 56;
constexpr int heading_height = 66;
constexpr int figure_height = heading_height + 8 * cell_height + 14;
constexpr int width = left + chunks_per_row * cell_width + 16;

// By a chunk's place in its line of global memory.
constexpr std::array colours{"#ffd27f", "#cfe6fa", "#d3efd0", "#f9d5dc",
                             "#e2d9f5", "#cdf0ec", "#f3efc4", "#e3e3e3"};

void text(int x, int y, const char* attributes, const std::string& words) {
  std::printf("<text x='%d' y='%d' %s>%s</text>\n", x, y, attributes, words.c_str());
}

void box(int x, int y, int box_width, int box_height, const char* fill, const char* stroke) {
  std::printf("<rect x='%d' y='%d' width='%d' height='%d' fill='%s' stroke='%s'/>\n", x, y, box_width,
              box_height, fill, stroke);
}

std::string range(int first, int count) {
  return std::to_string(first) + "-" + std::to_string(first + count - 1);
}

template <class Layout>
void draw(int top, const char* title, const char* caption) {
  constexpr int vector = chunk_bytes / Layout::element_bytes;
  constexpr const char* centred = "text-anchor='middle'";
  const int grid = top + heading_height;
  text(left, top + 20, "font-size='15' font-weight='bold'", title);
  text(left, top + 38, "", caption);
  for (int i = 0; i < chunks_per_row; ++i) {
    text(left + i * cell_width + cell_width / 2, grid - 6, centred, "banks " + range(4 * i, 4));
  }
  for (int i = 0; i < Layout::bytes / bank_row_bytes; ++i) {
    text(left - 8, grid + i * cell_height + 15, "text-anchor='end'", std::to_string(i * bank_row_bytes));
  }
  for (int line = 0; line < Layout::lines; ++line) {
    for (int first = 0; first < Layout::contiguous; first += vector) {
      const int chunk = Layout::offset({first, line}) / chunk_bytes;
      const int x = left + chunk % chunks_per_row * cell_width;
      const int y = grid + chunk / chunks_per_row * cell_height;
      const bool read_together = first == 0 && line < 8;
      const bool congruous = Layout::major == Major::congruous;
      const std::string along = range(first, vector);
      const std::string across = std::to_string(line);
      box(x + 1, y + 1, cell_width - 2, cell_height - 2, colours.at(first / vector),
          read_together ? "black" : "none");
      text(x + cell_width / 2, y + 15, centred,
           "m " + (congruous ? along : across) + ", k " + (congruous ? across : along));
    }
  }
}

void draw_both() {
  constexpr int height = 2 * figure_height + 22;
  std::printf(
      "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
      "font-size='12'>\n",
      width, height);
  box(0, 0, width, height, "white", "none");
  draw<Congruous<2, 64, 8>>(0, "Congruous: 64 m by 8 k", "One line of 128 bytes for each k.");
  draw<Crosswise<2, 16, 32>>(figure_height, "Crosswise: 16 m by 32 k",
                             "One line of 64 bytes for each m, so two lines share a row of banks.");
  text(left, height - 12, "",
       "Byte offsets on the left. ldmatrix reads the eight outlined chunks together: one from each column.");
  std::puts("</svg>");
}

}  // namespace
}  // namespace tgblas

int main() { tgblas::draw_both(); }
