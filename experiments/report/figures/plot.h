/* Composing a figure, one column of a paper wide. */
#ifndef EXPERIMENTS_REPORT_FIGURES_PLOT_H
#define EXPERIMENTS_REPORT_FIGURES_PLOT_H

#include "experiments/report/figures/look.h"
#include "experiments/sheet/quantity.h"

#include <glib.h>
#include <stdbool.h>

#define PLOT_WIDTH_IN 3.5
#define PLOT_LINE_CHARACTERS 56
#define PLOT_GREY "'#777777'"
#define PLOT_PALE "'#c8c8c8'"

#define PLOT_LAYERS 4
#define PLOT_CURVE_MARKS 5

/* One way of drawing a series. */
typedef struct {
    const char *style;
    bool in_key;
} PlotLayer;

typedef struct {
    const char *quoted; /* NULL for no name */
    unsigned lines;
} PlotName;

typedef struct {
    const char *columns;
    PlotName title;
    PlotLayer layers[PLOT_LAYERS];
    size_t layer_count;
} PlotSeries;

/* A gnuplot script with its data. */
typedef struct {
    GString *name;
    const char *caption; /* how to read it */
    double area_height_in;
    double slant_in; /* more room below, for slanted tics */
    double left_margin_in;
    double right_margin_in;
    GPtrArray *heading; /* its lines */
    bool modelled;
    GString *settings;
    GArray *series; /* of PlotSeries */
    GString *data;
    GStringChunk *strings;
    size_t bar_count;
    unsigned key_lines;
    size_t longest_key; /* in characters */

    /* A series is written at its first point, since gnuplot cannot number an empty one. */
    PlotSeries next;
} Figure;

/* `caption` is a constant. */
Figure *plot_create(const char *name, const char *caption, bool modelled);
void figure_destroy(Figure *figure);

/* Adds a line above the figure, wrapped if need be. */
void plot_heading(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds a line to the script. Users' text may enter it only through plot_quote(). */
void plot_set(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A gnuplot string that shows the text as it is, shortened to a line. It lasts with the figure. */
const char *plot_quote(Figure *figure, const char *text);
const char *plot_quote_within(Figure *figure, const char *text, long characters);
const char *plot_quote_tic(Figure *figure, const char *text, long characters);

/* Labels an axis, such as "x", in the unit that suits `largest`. Returns that unit's size. */
double plot_axis(Figure *figure, const char *axis, const char *label, Quantity quantity,
                 double largest);

/* Whether values are positive and far apart. The second makes an axis logarithmic if so. */
bool plot_is_wide(double least, double most);
bool plot_log_if_wide(Figure *figure, const char *axis, double least, double most);

/* Keeps long numbers from colliding along a linear x axis that covers `span`. */
double plot_tic_step(double span);
void plot_space_tics(Figure *figure, double span);

/* Slants the x axis's words, of up to so many characters. */
void plot_slant_tics(Figure *figure, long characters);

/* Starts a series. With no title it stays out of the key. */
void plot_begin(Figure *figure, const char *title, const char *columns);

/* Each adds a way of drawing it, on top of the others, before its first point. */
void plot_layer(Figure *figure, bool in_key, const char *style_format, ...) G_GNUC_PRINTF(3, 4);
void plot_line(Figure *figure, Look look, const char *points); /* such as "using 1:2" */
void plot_marks(Figure *figure, Look look, size_t every);      /* of one point in so many */
void plot_frame(Figure *figure, unsigned frame, const char *which, const char *colour);

/* Starts a series of one layer, whose style begins "using". */
#define plot_series(figure, title, columns, ...)                                                   \
    (plot_begin(figure, title, columns), plot_layer(figure, true, __VA_ARGS__))

/* Starts a line through the first two columns of about `count` points, with a few marks. */
void plot_curve(Figure *figure, const char *title, const char *columns, Look look, size_t count);

#define plot_point(figure, ...)                                                                    \
    plot_add_point(figure, (double[]){__VA_ARGS__}, G_N_ELEMENTS(((double[]){__VA_ARGS__})))
void plot_add_point(Figure *figure, const double *values, size_t count);

/* Lays the figure out as horizontal bars at y = 0, 1, ..., each with its label above it. */
void plot_bars(Figure *figure, size_t count);
void plot_bar_label(Figure *figure, size_t bar, const char *label);

/* The height of the whole, and all of the script but its terminal and the source of `data`. */
double plot_height_in(const Figure *figure);
void plot_append_script(const Figure *figure, GString *script);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_destroy)

#endif
