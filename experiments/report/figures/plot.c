#include "experiments/report/figures/plot.h"

#include <math.h>
#include <string.h>

#define LINE_IN 0.145
#define X_AXIS_IN 0.46
#define BAR_IN 0.29

enum {
    KEY_SAMPLE_CHARACTERS = 8,
    KEY_CHARACTERS = PLOT_LINE_CHARACTERS - 4,
    MOST_NAME_LINES = 4,
};

static const char COMMON_SETTINGS[] = "set border 3 linewidth 0.7\n"
                                      "set tics nomirror out scale 0.4, 0.2\n"
                                      "set xtics offset 0, 0.2\n"
                                      "set ytics offset 0.4, 0\n"
                                      "set grid back linecolor '#e4e4e4' linetype 1 linewidth 0.5\n"
                                      "set style fill solid noborder\n"
                                      "set key Left reverse samplen 3.5\n"
                                      "set errorbars 0\n";

Figure *plot_create(const char *name, const char *caption, bool modelled)
{
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){
        .name = g_string_new(name),
        .caption = caption,
        .area_height_in = 1.8,
        .left_margin_in = 0.56,
        .right_margin_in = 0.18,
        .heading = g_ptr_array_new(),
        .modelled = modelled,
        .settings = g_string_new(COMMON_SETTINGS),
        .series = g_array_new(false, false, sizeof(PlotSeries)),
        .data = g_string_new(modelled ? "# Inputs are modelled.\n" : ""),
        .strings = g_string_chunk_new(256),
    };
    g_string_append(figure->settings, LOOK_DASHES);
    return figure;
}

void figure_destroy(Figure *figure)
{
    if (!figure)
        return;
    g_string_free(figure->name, true);
    g_ptr_array_unref(figure->heading);
    g_string_free(figure->settings, true);
    g_array_unref(figure->series);
    g_string_free(figure->data, true);
    g_string_chunk_free(figure->strings);
    g_free(figure);
}

/* Long names tend to differ at their ends, so it is the middle that goes. */
static GString *shorten(const char *text, long limit)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    long length = g_utf8_strlen(valid, -1);
    GString *fitted = g_string_new(NULL);
    const char *at = valid;
    for (long i = 0; i < length; i++, at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (length <= limit || i < limit / 2 || length - i < limit / 2)
            g_string_append_unichar(fitted, g_unichar_isprint(character) ? character : ' ');
        else if (i == limit / 2)
            g_string_append(fitted, "…");
    }
    return fitted;
}

/* Octal escapes, since gnuplot misreads a doubled quote at the start of a single-quoted string. */
const char *plot_quote_within(Figure *figure, const char *text, long characters)
{
    g_autoptr(GString) shown = shorten(text, characters);
    /* gnuplot would copy these into an SVG as markup. A word joiner parts them, unseen. */
    g_string_replace(shown, "&#", "&\u2060#", 0);
    g_string_replace(shown, "]]>", "]]\u2060>", 0);
    g_autoptr(GString) quoted = g_string_new("\"");
    for (const char *at = shown->str; *at; at++)
        g_string_append_printf(quoted, strchr("\"\\`@", *at) ? "\\%04o" : "%c", *at);
    g_string_append_c(quoted, '"');
    return g_string_chunk_insert(figure->strings, quoted->str);
}

/* gnuplot takes a tic's text for a format. */
const char *plot_quote_tic(Figure *figure, const char *text, long characters)
{
    g_autoptr(GString) quoted = g_string_new(plot_quote_within(figure, text, characters));
    g_string_replace(quoted, "%", "%%", 0);
    return g_string_chunk_insert(figure->strings, quoted->str);
}

const char *plot_quote(Figure *figure, const char *text)
{
    return plot_quote_within(figure, text, PLOT_LINE_CHARACTERS);
}

/* Where a name's next line begins: at its next factor, or else its next key or word. */
static const char *find_name_break(const char *name, long characters)
{
    const char *limit = g_utf8_offset_to_pointer(name, characters);
    const char *factor = g_strrstr_len(name, limit - name, " / ");
    if (factor)
        return factor + strlen(" / ");
    for (const char *at = limit; at > name; at--)
        if (strchr(",: ", at[-1]))
            return at;
    return limit;
}

/* A long name takes several lines, since any part of it may be what tells it from another. */
static void add_name_lines(Figure *figure, GPtrArray *lines, const char *name, long characters)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    const char *rest = valid;
    for (int i = 1; i < MOST_NAME_LINES && g_utf8_strlen(rest, -1) > characters; i++) {
        const char *next = find_name_break(rest, characters);
        g_autofree char *line = g_strndup(rest, (size_t)(next - rest));
        g_ptr_array_add(lines, (char *)plot_quote(figure, line));
        rest = next;
    }
    g_ptr_array_add(lines, (char *)plot_quote_within(figure, rest, characters));
}

static PlotName wrap_name(Figure *figure, const char *name, long characters)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, NULL, true);
    add_name_lines(figure, lines, name, characters);
    g_autofree char *joined = g_strjoinv(".\"\\n\".", (char **)lines->pdata);
    return (PlotName){g_string_chunk_insert(figure->strings, joined), lines->len};
}

/* The space at which to break a line that is too long: after a comma if there is one. */
static char *find_break(const char *line)
{
    if (strlen(line) <= PLOT_LINE_CHARACTERS)
        return NULL;
    char *comma = g_strrstr_len(line, PLOT_LINE_CHARACTERS, ", ");
    char *space = comma ? comma + 1 : g_strrstr_len(line, PLOT_LINE_CHARACTERS, " ");
    /* A short word stays with a long name, which would not fit even on a line of its own. */
    return space && (comma || space - line > PLOT_LINE_CHARACTERS / 4) ? space : NULL;
}

void plot_heading(Figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *line = text; line;) {
        char *space = find_break(line);
        if (space)
            *space = '\0';
        add_name_lines(figure, figure->heading, line, PLOT_LINE_CHARACTERS);
        line = space ? space + 1 : NULL;
    }
}

void plot_set(Figure *figure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(figure->settings, format, arguments);
    va_end(arguments);
    g_string_append_c(figure->settings, '\n');
}

double plot_axis(Figure *figure, const char *axis, const char *label, Quantity quantity,
                 double largest)
{
    DisplayUnit unit = quantity_unit(quantity, largest);
    g_autofree char *text =
        *unit.symbol ? g_strdup_printf("%s (%s)", label, unit.symbol) : g_strdup(label);
    plot_set(figure, "set %slabel %s offset %s", axis, plot_quote(figure, text),
             *axis == 'x'             ? "0, 0.5"
             : strcmp(axis, "y") == 0 ? "1, 0"
                                      : "-1, 0");
    return unit.size;
}

bool plot_is_wide(double least, double most)
{
    return least > 0 && most > 30 * least;
}

bool plot_log_if_wide(Figure *figure, const char *axis, double least, double most)
{
    bool wide = plot_is_wide(least, most);
    if (wide)
        plot_set(figure, "set logscale %s", axis);
    return wide;
}

double plot_tic_step(double span)
{
    double decade = pow(10, floor(log10(span / 6)));
    double step = span / 6 / decade;
    return decade * (step > 5 ? 10 : step > 2 ? 5 : 2);
}

void plot_space_tics(Figure *figure, double span)
{
    if (span > 0)
        plot_set(figure, "set xtics %g", plot_tic_step(span));
}

void plot_slant_tics(Figure *figure, long characters)
{
    figure->slant_in = 0.04 * (double)characters;
    plot_set(figure, "set xtics rotate by 45 right");
}

void plot_begin(Figure *figure, const char *title, const char *columns)
{
    figure->next = (PlotSeries){.columns = columns};
    if (title)
        figure->next.title = wrap_name(figure, title, KEY_CHARACTERS);
}

void plot_layer(Figure *figure, bool in_key, const char *style_format, ...)
{
    va_list arguments;
    va_start(arguments, style_format);
    g_autofree char *style = g_strdup_vprintf(style_format, arguments);
    va_end(arguments);
    g_assert(figure->next.layer_count < PLOT_LAYERS);
    figure->next.layers[figure->next.layer_count++] =
        (PlotLayer){g_string_chunk_insert(figure->strings, style), in_key};
}

/* Steps of the golden ratio stagger the marks, so that lines which coincide all show theirs. */
void plot_marks(Figure *figure, Look look, size_t every)
{
    const double phase = fmod(0.3 + 0.618 * (look.number + LOOK_COUNT * look.frame), 1);
    g_autofree char *which =
        every > 1 ? g_strdup_printf("every %zu::%zu ", every, (size_t)(phase * (double)every))
                  : g_strdup("");
    plot_layer(figure, true,
               "%susing 1:2 with points pointtype %s pointsize 0.7 linewidth 1.3 linecolor %s",
               which, look_mark(look.number), look_colour(look.number));
    plot_frame(figure, look.frame, which, look_colour(look.number));
}

void plot_frame(Figure *figure, unsigned frame, const char *which, const char *colour)
{
    if (frame > 0)
        plot_layer(figure, true,
                   "%susing 1:2 with points pointtype %d pointsize 1.4 linewidth 0.6 linecolor %s",
                   which, look_frame_mark(frame), colour);
}

void plot_line(Figure *figure, Look look, const char *points)
{
    plot_layer(figure, true, "%s with lines dashtype %d linewidth 1.2 linecolor %s", points,
               look_dash(look.number), look_colour(look.number));
}

void plot_curve(Figure *figure, const char *title, const char *columns, Look look, size_t count)
{
    plot_begin(figure, title, columns);
    plot_line(figure, look, "using 1:2");
    plot_marks(figure, look, count / PLOT_CURVE_MARKS);
}

static void begin_series(Figure *figure)
{
    const char *title = figure->next.title.quoted;
    g_string_append_printf(figure->data, "%s# index %u %s\n# %s\n",
                           figure->series->len > 0 ? "\n\n" : "", figure->series->len,
                           title ? title : "", figure->next.columns);
    if (title) {
        figure->key_lines += figure->next.title.lines;
        figure->longest_key = MAX(figure->longest_key, (size_t)g_utf8_strlen(title, -1));
    }
    g_array_append_val(figure->series, figure->next);
    figure->next = (PlotSeries){0};
}

void plot_add_point(Figure *figure, const double *values, size_t count)
{
    if (figure->next.layer_count > 0)
        begin_series(figure);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(figure->data, "%.9g%c", values[i], i + 1 < count ? ' ' : '\n');
}

void plot_bars(Figure *figure, size_t count)
{
    figure->bar_count = count;
    figure->area_height_in = BAR_IN * (double)count;
    figure->left_margin_in = 0.1;
    plot_set(figure, "unset ytics\nset border 1\nset xrange [*<0:*]\nset yrange [%g:-0.7]",
             (double)count - 0.65);
}

void plot_bar_label(Figure *figure, size_t bar, const char *label)
{
    const PlotName name = wrap_name(figure, label, PLOT_LINE_CHARACTERS);
    figure->area_height_in =
        fmax(figure->area_height_in, BAR_IN * name.lines * (double)figure->bar_count);
    plot_set(figure, "set label %s at graph 0, first %g left front offset 0, %g", name.quoted,
             (double)bar - 0.43, (name.lines - 1) / 2.0);
}

/* There is only one if any name takes several lines. */
static size_t key_columns(const Figure *figure)
{
    return CLAMP(PLOT_LINE_CHARACTERS / (figure->longest_key + KEY_SAMPLE_CHARACTERS), 1, 4);
}

static double key_height_in(const Figure *figure)
{
    size_t lines = (figure->key_lines + key_columns(figure) - 1) / key_columns(figure);
    return LINE_IN * (double)lines + 0.04;
}

static double heading_height_in(const Figure *figure)
{
    return LINE_IN * (figure->heading->len + (figure->modelled ? 1 : 0)) + 0.14;
}

static double below_area_in(const Figure *figure)
{
    return X_AXIS_IN + figure->slant_in + key_height_in(figure);
}

double plot_height_in(const Figure *figure)
{
    return heading_height_in(figure) + figure->area_height_in + below_area_in(figure);
}

static void append_heading(const Figure *figure, GString *script)
{
    size_t count = figure->heading->len + (figure->modelled ? 1 : 0);
    for (size_t i = 0; i < count; i++) {
        bool own = i < figure->heading->len;
        g_string_append_printf(script, "set label %s at screen 0.02, %.4f left textcolor %s\n",
                               own ? (char *)figure->heading->pdata[i] : "'Inputs are modelled'",
                               1 - LINE_IN * ((double)i + 0.7) / plot_height_in(figure),
                               own ? "'#000000'" : "'#b04a00'");
    }
}

/* The layers of a series put their samples at one place in the key, and the first gives the title.
 */
static void append_layers(const Figure *figure, guint index, size_t entry, GString *script)
{
    const PlotSeries *series = &g_array_index(figure->series, PlotSeries, index);
    const size_t columns = key_columns(figure);
    const size_t line = entry / columns;
    const double x = 0.125 + 0.96 * (double)(entry % columns) / (double)columns;
    const double middle = (double)line + (series->title.lines - 1) / 2.0;
    const double y_in = key_height_in(figure) - LINE_IN * (middle + 0.4);
    const char *title = series->title.quoted;
    for (size_t i = 0; i < series->layer_count; i++) {
        g_string_append_printf(script, "%sdata index %u %s ", index + i > 0 ? ", \\\n     " : "",
                               index, series->layers[i].style);
        if (title && series->layers[i].in_key) {
            g_string_append_printf(script, "title %s at %.3f, %.4f", title, x,
                                   y_in / plot_height_in(figure));
            title = "' '";
        } else {
            g_string_append(script, "notitle");
        }
    }
}

static void append_plot_command(const Figure *figure, GString *script)
{
    size_t entries = 0;
    g_string_append(script, figure->series->len > 0 ? "plot " : "plot [0:1] [0:1] NaN notitle");
    for (guint i = 0; i < figure->series->len; i++) {
        append_layers(figure, i, entries, script);
        entries += g_array_index(figure->series, PlotSeries, i).title.lines;
    }
    g_string_append_c(script, '\n');
}

/* The margins and the key are fixed in inches, so that every terminal lays the figure out alike. */
void plot_append_script(const Figure *figure, GString *script)
{
    double height_in = plot_height_in(figure);
    g_string_append_printf(
        script,
        "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
        "set tmargin at screen %.4f\nset bmargin at screen %.4f\n",
        figure->left_margin_in / PLOT_WIDTH_IN, 1 - figure->right_margin_in / PLOT_WIDTH_IN,
        1 - heading_height_in(figure) / height_in, below_area_in(figure) / height_in);
    append_heading(figure, script);
    g_string_append(script, figure->settings->str);
    append_plot_command(figure, script);
}
