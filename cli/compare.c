#include "cli/model_input.h"
#include "experiments/accuracy/errors.h"
#include "experiments/accuracy/papers.h"
#include "experiments/sheet/render.h"

typedef struct {
    ModelInput input;
    gboolean split;
    const char *folds;
    const char *seeds;
    const char *generations;
    const char *format;
    const char *out;
} CompareFlags;

static Dataset *read_rows(const PaperTable *table, const CompareFlags *flags, const char *path,
                          GError **error)
{
    g_autoptr(Dataset) data =
        model_input_read(&flags->input, path, paper_table_target(table), error);
    if (data && g_str_equal(path, BUILTIN))
        return paper_table_runs(table, data, error);
    return g_steal_pointer(&data);
}

static bool compare(Invocation *call, GError **error)
{
    CompareFlags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_SWITCH(
            "split", &flags.split,
            "Hold out the split column's test rows, as the papers do, instead of each group"),
        FLAG_FOLDS(&flags.folds),
        FLAG_TEXT("seeds", &flags.seeds, "N", "Train with this many seeds (5)"),
        FLAG_TEXT("generations", &flags.generations, "N",
                  "Shorten the server paper's evolution (5000)"),
        FLAG_FORMAT(&flags.format),
        FLAG_OUT(&flags.out),
        MODEL_INPUT_FLAGS(flags.input),
        {0},
    };
    const char *const *operands = command_parse(call, entries, error);
    const PaperTable *table = operands ? paper_table_find(operands[0], error) : NULL;
    SheetFormat format = SHEET_TEXT;
    PaperProtocol protocol = {.seeds = 5};
    if (!table || !sheet_format_read(flags.format, &format, error) ||
        !model_input_hold_out(flags.split, flags.folds, &protocol.hold_out, error) ||
        !flag_count("--seeds", flags.seeds, 1, MAX_SEEDS, &protocol.seeds, error) ||
        !flag_count("--generations", flags.generations, 1, 1000000, &protocol.generations, error))
        return false;

    g_autoptr(Dataset) data = read_rows(table, &flags, operands[1], error);
    if (!data || !command_check_out(flags.out, error))
        return false;
    validation_suggest_folds(data, protocol.hold_out, protocol.seeds, call->notes);
    g_autoptr(Sheet) sheet = paper_table_fill(table, data, protocol, call->notes, error);
    g_autoptr(GString) out = sheet ? sheet_render(sheet, format) : NULL;
    return out && command_emit(flags.out, out, error);
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .operands = "power|energy|server TABLE",
    .summary = "print a paper's comparison of models, worked out on a table",
    .example = "joulesim compare power builtin --split\n"
               "joulesim compare server host.csv --seeds 3 --format latex",
    .min_operands = 2,
    .max_operands = 2,
    .run = compare,
};
