#include "cli/site_request.h"

bool site_request_parse(SiteRequest *request, Invocation *call, const GOptionEntry *own,
                        GError **error)
{
    const GOptionEntry shared[] = {
        FLAG_TEXT("cluster", &request->cluster, "FILE", "The site's cluster file or slurm.conf"),
        FLAG_TEXT("trace", &request->trace, "SPEC", "Its job log"),
        FLAG_LIST("profiles", &request->profiles, "FILE",
                  "A profile table, if its jobs name applications; repeatable"),
        FLAG_ENCODING(&request->encoding),
        FLAG_FORMAT(&request->format_name),
        FLAG_OUT(&request->out),
        {0},
    };
    g_autofree GOptionEntry *flags = flags_join(shared, own);
    const char *const *operands = command_parse(call, flags, error);
    if (!operands || !sheet_format_read(request->format_name, &request->format, error))
        return false;
    if (!request->cluster || !request->trace == !operands[0])
        return fail_usage(error, "%s needs --cluster and one job log", call->command->name);
    if (operands[0])
        request->trace = operands[0];
    return true;
}

bool site_request_prepare(SiteRequest *request, const char *const *policies, Notes *notes,
                          GError **error)
{
    Study *study = request->study = study_read(NULL, NULL, error);
    if (!study)
        return false;
    study_override_list(study, LIST_CLUSTERS, (const char *const[]){request->cluster, NULL});
    study_override_list(study, LIST_TRACES, (const char *const[]){request->trace, NULL});
    study_override_list(study, LIST_PROFILES, (const char *const *)request->profiles);
    study_override_list(study, LIST_POLICIES, policies);
    /* A real scheduler plans by the users' time limits. */
    study_override_list(study, LIST_PREDICTORS,
                        (const char *const[]){"oracle:estimates=user", NULL});
    study_override(study, SETTING_ENCODING, request->encoding);
    study->seeds = 1;
    request->experiment = experiment_prepare(study, notes, error);
    return request->experiment && command_check_out(request->out, error);
}

void site_request_clear(SiteRequest *request)
{
    experiment_destroy(request->experiment);
    study_destroy(request->study);
}
