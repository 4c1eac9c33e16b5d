#include "picture/symbol.h"

#include <math.h>

enum { SHAPES = MOST_SYMBOLS / 2 };

/* Neighbours differ in lightness too, and all show on white and on a dark terminal. */
static const color inks[SHAPES] = {0x1a66b3, 0xe68600, 0x009e73, 0xb2182b, 0x56b4e9,
                                   0x666666, 0xdd88bb, 0x8c6239, 0xb3b320, 0x7744bb};

/* A regular polygon, whose every other corner may be drawn in. */
static const struct {
    size_t corners;
    double first;        /* the angle of a corner, in degrees clockwise from the top */
    double outer, inner; /* radii that make all look about as large */
    const char *solid, *hollow;
} shapes[SHAPES] = {
    {16, 0, 1, 1, "●", "○"},      {4, 45, 1.2, 1.2, "■", "□"},  {3, 0, 1.4, 1.4, "▲", "△"},
    {4, 0, 1.3, 1.3, "◆", "◇"},   {3, 180, 1.4, 1.4, "▼", "▽"}, {10, 0, 1.55, 0.7, "★", "☆"},
    {3, 270, 1.4, 1.4, "◄", "◁"}, {8, 45, 1.55, 0.6, "✖", "×"}, {3, 90, 1.4, 1.4, "►", "▷"},
    {8, 0, 1.55, 0.6, "✦", "✧"},
};

color symbol_ink(size_t symbol) {
    return inks[symbol % SHAPES];
}

/* They alternate, which sets neighbours further apart. */
bool symbol_is_hollow(size_t symbol) {
    return (symbol + symbol / SHAPES) % 2 == 1;
}

size_t symbol_outline(size_t symbol, point middle, double radius,
                      point corners[MOST_SYMBOL_CORNERS]) {
    const size_t shape = symbol % SHAPES;
    const size_t count = shapes[shape].corners;
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * M_PI * (shapes[shape].first / 360 + (double)i / (double)count);
        const double reach = radius * (i % 2 == 0 ? shapes[shape].outer : shapes[shape].inner);
        corners[i] = (point){middle.x + reach * sin(angle), middle.y - reach * cos(angle)};
    }
    return count;
}

const char *symbol_letter(size_t symbol) {
    const size_t shape = symbol % SHAPES;
    return symbol_is_hollow(symbol) ? shapes[shape].hollow : shapes[shape].solid;
}
