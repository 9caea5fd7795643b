/* Pages of text, written with a round pen so that no font is needed. */
#include "examples/tsl-patterns.h"

#include <math.h>
#include <string.h>

enum {
    INK,
    PAPER
};

/* A letter is a list of strokes, and a stroke a run of "xy" points from 00 (top left) to 46. */
static const char *const letters['Z' - 'A' + 1] = {
    "0602204246 0444",
    "06003041423303 3344453606",
    "4130100105163645",
    "06003041453606",
    "40000646 0333",
    "400006 0333",
    "41301001051636454323",
    "0006 4046 0343",
    "1030 2026 1636",
    "4045361605",
    "0006 4004 1346",
    "000646",
    "0600234046",
    "06004640",
    "100105163645413010",
    "06003041423303",
    "100105163645413010 2446",
    "06003041423303 2346",
    "413010010213334445361605",
    "0040 2026",
    "000516364540",
    "002640",
    "0016233640",
    "0046 4006",
    "002340 2326",
    "00400646",
};

typedef struct {
    const char *text; /* capitals, spaces and line ends */
    double unit;      /* pixels for each step of a letter's grid */
    double leading;   /* pixels from line to line */
    double slant;
    double pen; /* radius */
} Page;

/* The pages differ in line spacing: lines that coincide would make the sources dependent. */
static const Page pages[] = {
    {"THE INK OF\nONE PAGE\nSOAKS INTO\nTHE NEXT\nUNTIL NO\nEYE CAN\nTELL THEM\nAPART", 3.6, 46, 0,
     2.1},
    {"BUT GIVEN\nTWO VIEWS\nAND A GUESS\nAT HOW INK\nLIES ON\nPAPER EACH\nWORD FINDS\nITS OWN WAY"
     "\nBACK HOME\nAGAIN",
     3.1, 36, 0.22, 1.8},
};

typedef struct {
    double x, y;
} Point;

static void press_pen(const TslLabelMap *map, Point centre, double radius)
{
    const size_t right = MIN((size_t)(centre.x + radius) + 1, map->grid.width);
    const size_t bottom = MIN((size_t)(centre.y + radius) + 1, map->grid.height);

    for (size_t y = (size_t)fmax(centre.y - radius, 0); y < bottom; y++)
        for (size_t x = (size_t)fmax(centre.x - radius, 0); x < right; x++)
            if (hypot((double)x + 0.5 - centre.x, (double)y + 0.5 - centre.y) <= radius)
                map->labels[y * map->grid.width + x] = INK;
}

static void draw_line(const TslLabelMap *map, Point from, Point to, double radius)
{
    const int n_steps = 1 + (int)(2 * hypot(to.x - from.x, to.y - from.y));

    for (int step = 0; step <= n_steps; step++) {
        const double part = (double)step / n_steps;
        const Point centre = {from.x + part * (to.x - from.x), from.y + part * (to.y - from.y)};
        press_pen(map, centre, radius);
    }
}

/* The pages are laid out on one size, and stretched to any other. */
static Point stretch_of(TslGrid grid)
{
    return (Point){(double)grid.width / 240, (double)grid.height / 380};
}

static Point place(const Page *page, Point stretch, Point corner, const char *digits)
{
    const double x = digits[0] - '0';
    const double y = digits[1] - '0';

    return (Point){stretch.x * (corner.x + page->unit * (x + page->slant * (3 - y))),
                   stretch.y * (corner.y + page->unit * y)};
}

static void draw_letter(const TslLabelMap *map, const Page *page, Point corner, char letter)
{
    g_auto(GStrv) strokes = g_strsplit(letters[letter - 'A'], " ", -1);
    const Point stretch = stretch_of(map->grid);

    for (size_t i = 0; strokes[i]; i++)
        for (const char *point = strokes[i]; point[2]; point += 2)
            draw_line(map, place(page, stretch, corner, point),
                      place(page, stretch, corner, point + 2),
                      page->pen * sqrt(stretch.x * stretch.y));
}

void tsl_pattern_text(const TslLabelMap *map, size_t variant, gsl_rng *random G_GNUC_UNUSED)
{
    const Page *page = &pages[variant % G_N_ELEMENTS(pages)];
    const double margin = 14;
    Point corner = {margin, margin + 4};

    memset(map->labels, PAPER, tsl_grid_sites(map->grid));
    for (const char *letter = page->text; *letter; letter++) {
        if (g_ascii_isupper(*letter))
            draw_letter(map, page, corner, *letter);
        corner.x += page->unit * (*letter == ' ' ? 4.5 : 6.2);
        if (*letter == '\n')
            corner = (Point){margin, corner.y + page->leading};
    }
}
