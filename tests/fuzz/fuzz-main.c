/* libFuzzer's way in to the target TSL_FUZZ_TARGET, which works in the folder TSL_FUZZ_FOLDER. */
#include "core/tsl-parallel.h"
#include "tsl-fuzz.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerInitialize(G_GNUC_UNUSED const int *argc, G_GNUC_UNUSED char ***argv)
{
    g_setenv("XDG_CACHE_HOME", TSL_FUZZ_FOLDER, TRUE);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    tsl_parallel_set_threads(1);

    g_autoptr(GPtrArray) seeds = tsl_fuzz_seeds(&TSL_FUZZ_TARGET);
    g_mkdir_with_parents(tsl_scratch_path("corpus"), 0700);
    for (size_t i = 0; i < seeds->len; i++) {
        g_autofree char *name = g_strdup_printf("corpus/seed-%zu", i);

        tsl_fuzz_write(name, g_bytes_get_data(seeds->pdata[i], NULL),
                       g_bytes_get_size(seeds->pdata[i]));
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    TSL_FUZZ_TARGET.feed(bytes, size);
    return 0;
}
