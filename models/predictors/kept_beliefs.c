#include "models/predictors/kept_beliefs.h"

#include "base/version.h"

static void kept_belief_destroy(void *item)
{
    KeptBelief *belief = item;
    g_free(belief->key);
    g_bytes_unref(belief->figures);
    g_free(belief->notes);
    g_free(belief);
}

KeptBeliefs *kept_beliefs_create(void)
{
    KeptBeliefs *kept = g_new(KeptBeliefs, 1);
    *kept = (KeptBeliefs){g_ptr_array_new_with_free_func(kept_belief_destroy),
                          g_hash_table_new(g_str_hash, g_str_equal)};
    return kept;
}

void kept_beliefs_destroy(KeptBeliefs *kept)
{
    if (!kept)
        return;
    g_hash_table_unref(kept->by_key);
    g_ptr_array_unref(kept->each);
    g_free(kept);
}

static void add_spec(Digest *digest, const Spec *spec)
{
    g_autoptr(cJSON) settings = spec_to_json(spec);
    cJSON_DeleteItemFromObjectCaseSensitive(settings, "estimates");
    cJSON_DeleteItemFromObjectCaseSensitive(settings, LABEL_KEY);
    cJSON_DeleteItemFromObjectCaseSensitive(settings, LABELLED_KEY);
    digest_add_string(digest, spec_name(spec));
    for (const cJSON *setting = settings->child; setting; setting = setting->next) {
        g_autofree char *value = json_print(setting, false);
        digest_add_string(digest, setting->string);
        digest_add_string(digest, value);
    }
}

static void add_devices(Digest *digest, const Profiles *profiles, const Fleet *fleet)
{
    for (uint32_t d = 0; d < fleet->count; d++) {
        const Device *device = &fleet->devices[d];
        const double figures[] = {fleet->gpus[d] > 0,  device->core_mhz, device->memory_mhz,
                                  device->peak_gflops, device->busy_w,   device->tdp_w};
        digest_add_string(digest, device->name);
        digest_add(digest, figures, sizeof figures);
    }
    /* Idle watts are the floor of a guess at the draw under a power limit. */
    for (const ProfileRow *row = profiles->rows; row < profiles->rows + profiles->count; row++) {
        const uint32_t d = row->power_limit_w > 0 ? fleet_find(fleet, row->device) : NO_DEVICE;
        if (d != NO_DEVICE)
            digest_add_number(digest, MAX(row->power_limit_w, fleet->devices[d].idle_w));
    }
}

DigestText kept_beliefs_key(const Spec *spec, const Profiles *profiles, const Fleet *fleet)
{
    Digest digest = {0};
    digest_add_string(&digest, version_build());
    add_spec(&digest, spec);
    profiles_digest(profiles, &digest);
    add_devices(&digest, profiles, fleet);
    return digest_format(digest);
}

const KeptBelief *kept_beliefs_find(const KeptBeliefs *kept, const char *key)
{
    return g_hash_table_lookup(kept->by_key, key);
}

const KeptBelief *kept_beliefs_add(KeptBeliefs *kept, const char *key, GBytes *figures,
                                   const char *notes)
{
    KeptBelief *belief = g_new(KeptBelief, 1);
    *belief = (KeptBelief){g_strdup(key), figures, g_strdup(notes)};
    g_ptr_array_add(kept->each, belief);
    g_hash_table_replace(kept->by_key, belief->key, belief);
    return belief;
}
