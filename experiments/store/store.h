/* Writing a study's runs to a results file. Each run is stored whole or not at all. */
#ifndef EXPERIMENTS_STORE_STORE_H
#define EXPERIMENTS_STORE_STORE_H

#include "base/error.h"
#include "experiments/store/record.h"
#include "experiments/store/recorder.h"
#include "models/predictors/kept_beliefs.h"

typedef struct Store Store;

/* Whether results could be written at `path`. It changes nothing, but to finish a rollback. */
bool store_check(const char *path, GError **error);

/*
 * Checks the file and looks up which of the plan's runs it holds. Nothing is written before the
 * first save, or store_finish(). The plan's runs and strings must outlive the store. A shard is
 * given the whole plan, and saves its part.
 *
 * The file's beliefs are added to `beliefs`, if not NULL. The first write saves all it then holds.
 */
Store *store_open(const char *path, const StudyPlan *plan, KeptBeliefs *beliefs, GError **error);

/* Whether the file held the run at this place in the plan, when it was opened. */
bool store_holds(const Store *store, size_t place, bool with_detail);

/*
 * Safe from any thread. Takes the recorder, which is NULL for a summary alone, and keeps no other
 * pointer. Small runs that end within a moment of each other are written together.
 */
bool store_save(Store *store, size_t place, const RunResult *result, const Fleet *fleet,
                Recorder *recorder, GError **error);

/* Writes the runs that are still waiting. After a failed run, this keeps those that went well. */
bool store_flush(Store *store, GError **error);

/* The same, and makes this study the file's latest even if no run was saved. */
bool store_finish(Store *store, GError **error);

void store_destroy(Store *store);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_destroy)

#endif
