#include "cli/model_flags.h"
#include "experiments/sheet/render.h"

#include <math.h>
#include <stdio.h>

static Model *fit(const ModelRequest *request, const bool *learnt, Notes *notes, GError **error)
{
    const Spec *spec = request->specs->pdata[0];
    const Dataset *data = request->data;
    g_autofree size_t *rows = g_new(size_t, data->count);
    size_t count = 0;
    for (size_t row = 0; row < data->count; row++)
        if (learnt[row])
            rows[count++] = row;
    g_autoptr(Dataset) part = dataset_rows(data, rows, count);
    if (names_count(part->devices) < names_count(data->devices) || count == 0)
        return fail_null(error, "%s: --split needs rows whose split is 'train', on every device",
                         data->name);
    return model_train(spec, part, (uint64_t)spec_number(spec, "seed"), notes, error);
}

static Validation *score(const Model *model, const Dataset *data, const bool *learnt,
                         GError **error)
{
    g_autoptr(Validation) validation = validation_create(data, 1);
    if (!model_predict(model, data, validation->predicted, NULL, error))
        return NULL;
    for (size_t row = 0; row < data->count; row++)
        if (!learnt[row])
            validation->predicted[row] = NAN;
    return g_steal_pointer(&validation);
}

/* The formulas go where they cannot spoil a table that another program will read. */
static void report(const Model *model, const Validation *fitted, SheetFormat format, FILE *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    model_describe(model, text);
    g_autofree char *printable = text_printable(text->str, "\n");
    fputs(printable, format == SHEET_TEXT ? out : stderr);
    g_autoptr(Sheet) sheet = errors_sheet(fitted->data, NULL);
    errors_add_model(sheet, model->spec, fitted);
    sheet_note(sheet, "The model has seen these rows; 'joulesim evaluate' scores it on others.");
    g_autoptr(GString) table = sheet_render(sheet, format);
    fputs(table->str, out);
}

static void print_model(const Model *model)
{
    g_autofree char *json = model_to_json(model);
    puts(json);
}

static bool train(Invocation *call, GError **error)
{
    ModelFlags flags = {0};
    gboolean dynamic = false;
    const GOptionEntry entries[] = {
        FLAG_LIST("model", &flags.models, "SPEC", "The model to fit (auto)"),
        FLAG_TEXT("out", &flags.out, "MODEL.json", "Save the model here; - is stdout"),
        FLAG_SWITCH("split", &flags.split, "Learn only from the split column's train rows"),
        FLAG_SWITCH("dynamic", &dynamic, "The target leaves out idle power"),
        MODEL_FLAGS(flags),
        {0},
    };
    const char *const *operands = command_parse(call, entries, error);
    if (operands && flags.models && flags.models[1])
        return fail_usage(error, "train fits one model; give --model once");
    const bool is_piped = names_stdout(flags.out);
    if (operands && is_piped && names_stdout(flags.predictions))
        return fail_usage(error, "--out and --predictions both name stdout; give one a file");
    g_auto(ModelRequest) request = {0};
    if (!operands || !model_request_read(&request, &flags, operands[0], call->notes, error))
        return false;

    g_autofree bool *learnt = g_new(bool, request.data->count);
    for (size_t row = 0; row < request.data->count; row++)
        learnt[row] = !flags.split || request.data->labels[row].split == SPLIT_TRAIN;
    g_autoptr(Model) model = fit(&request, learnt, call->notes, error);
    g_autoptr(Validation) fitted = model ? score(model, request.data, learnt, error) : NULL;
    if (!fitted)
        return false;
    model->dynamic |= dynamic != 0;
    if (!flags.out)
        notes_add(call->notes, "the model is not saved; --out MODEL.json would keep it");
    else if (is_piped)
        print_model(model);
    else if (!model_write(model, flags.out, error))
        return false;
    report(model, fitted, request.format, is_piped ? stderr : stdout);
    return model_request_export(&request, &flags, fitted->predicted, error) &&
           errors_draw_convergence(model, request.output, error);
}

const Command TRAIN_COMMAND = {
    .name = "train",
    .operands = "TABLE",
    .summary = "fit a model to a table, show it and save it",
    .example = "joulesim train builtin --model dnn --out dnn.json\n"
               "joulesim train server.csv --model ge --out ge.json --figures figures",
    .min_operands = 1,
    .max_operands = 1,
    .run = train,
};
