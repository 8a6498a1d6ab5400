#include "cli/model_flags.h"

#include "base/output.h"
#include "experiments/sheet/render.h"
#include "models/spread.h"

void model_request_clear(ModelRequest *request)
{
    g_clear_pointer(&request->specs, g_ptr_array_unref);
    dataset_destroy(request->data);
}

static const char *usual_target(const Spec *spec)
{
    return regressor_type(spec_name(spec))->target;
}

static bool read_specs(GPtrArray *specs, const ModelFlags *flags, GError **error)
{
    static const char *const DEFAULT[] = {"auto", NULL};
    for (const char *const *text = flags->models ? (const char *const *)flags->models : DEFAULT;
         *text; text++) {
        Spec *spec = regressor_spec(*text, error);
        if (!spec)
            return false;
        g_ptr_array_add(specs, spec);
        if (!flags->input.target &&
            g_strcmp0(usual_target(spec), usual_target(specs->pdata[0])) != 0)
            return fail_usage(error, "%s and %s predict different things; choose one with --target",
                              spec_name(specs->pdata[0]), spec_name(spec));
    }
    if (specs->len > 1 && (flags->predictions || flags->figures))
        return fail_usage(error, "--predictions and --figures are of one model; name only one");
    return true;
}

/* Each fit names the chosen columns that it goes without, but not the others. */
static void note_constants(const Dataset *data, Notes *notes)
{
    for (uint32_t column = 0; column < dataset_width(data) && !data->chosen; column++)
        if (spread_of(data->values[column], data->count).deviation == 0)
            notes_add(notes, "%s: the column '%s' is constant or empty, so it is left out",
                      data->name, names_get(data->columns, column));
}

/* Training may take minutes, so this comes first. */
static bool check_outputs(const ModelFlags *flags, GError **error)
{
    const char *const paths[] = {flags->out, flags->predictions};
    g_auto(GStrv) whole_paths = g_new0(char *, G_N_ELEMENTS(paths) + 1);
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(paths); i++) {
        if (!paths[i] || names_stdout(paths[i]))
            continue;
        if (!output_check(paths[i], error))
            return false;
        whole_paths[count++] = g_canonicalize_filename(paths[i], NULL);
    }
    return !whole_paths[1] || !g_str_equal(whole_paths[0], whole_paths[1]) ||
           fail_usage(error, "--out and --predictions name one file; name two");
}

bool model_request_read(ModelRequest *request, const ModelFlags *flags, const char *path,
                        Notes *notes, GError **error)
{
    request->specs = g_ptr_array_new_with_free_func((GDestroyNotify)spec_destroy);
    request->output.directory = flags->figures;
    if (!sheet_format_read(flags->format, &request->format, error) ||
        !figure_format_read(flags->figure_format, &request->output.format, error) ||
        !read_specs(request->specs, flags, error))
        return false;
    request->data =
        model_input_read(&flags->input, path, usual_target(request->specs->pdata[0]), error);
    if (!request->data || !check_outputs(flags, error))
        return false;
    note_constants(request->data, notes);
    return true;
}

bool model_request_export(const ModelRequest *request, const ModelFlags *flags,
                          const double *predicted, GError **error)
{
    g_autoptr(GString) list = flags->predictions ? errors_list(request->data, predicted) : NULL;
    return (!list || command_emit(flags->predictions, list, error)) &&
           errors_draw(request->data, predicted, request->output, error);
}
