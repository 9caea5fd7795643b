/* An input is the file. What is read is written again with one channel altered, as cleaning does.
 */
#include "tsl-fuzz.h"

#define N_RECORDS 2
#define N_SIGNALS 4
#define ANNOTATIONS 1
#define ANNOTATION_SAMPLES 16

static bool feed(const uint8_t *bytes, size_t size)
{
    g_autoptr(TslDataset) dataset = tsl_fuzz_read(tsl_read_edf, "input", bytes, size, NULL);

    if (!dataset)
        return false;
    for (size_t i = 0; i < dataset->channels->len; i++) {
        if (tsl_dataset_channel(dataset, i)->role != TSL_ROLE_DATA)
            continue;
        g_autoptr(TslDataset) altered = tsl_shift_channel(dataset, i, 300);
        tsl_fuzz_export(altered, TSL_FORMAT_EDF);
        break;
    }
    g_clear_pointer(&dataset->edf_file, g_bytes_unref);
    tsl_fuzz_export(dataset, TSL_FORMAT_EDF);
    return true;
}

static GString *make_seed(int sample_size, const char *variant, int n_records)
{
    static const int n_samples[N_SIGNALS] = {4, ANNOTATION_SAMPLES, 4, 1};
    static const struct {
        int width;
        const char *texts[N_SIGNALS];
    } fields[] = {
        {16, {"Fp1", "EDF Annotations", "Status", "Pulse"}},
        {80, {"", "", "", ""}},
        {8, {"\xb5V", "", "", "bpm"}},
        {8, {"-200", "-1", "1000,0", "0"}},
        {8, {"200", "1", "-1e3", "400"}},
        {8, {"-32768", "-32768", "-2000", "0"}},
        {8, {"32767", "32767", "2000", "4000"}},
        {80, {"", "", "", ""}},
        {8, {"4", G_STRINGIFY(ANNOTATION_SAMPLES), "4", "1"}},
        {32, {"", "", "", ""}},
    };
    static const char lists[N_RECORDS][3 * ANNOTATION_SAMPLES] = {
        "+0.25\024\024", "+0.75\024\024\0+1\0250.5\024blink\024é\024"};
    GString *seed = g_string_new(NULL);

    g_string_printf(seed, "%-8s%-160s31.12.9923.59.58%-8d%-44s%-8d%-8s%-4d",
                    sample_size == 3 ? "\377BIOSEMI" : "0", "X X X X", 256 * (1 + N_SIGNALS),
                    variant, n_records, "0.5", N_SIGNALS);
    for (size_t field = 0; field < G_N_ELEMENTS(fields); field++)
        for (size_t i = 0; i < N_SIGNALS; i++)
            g_string_append_printf(seed, "%-*s", fields[field].width, fields[field].texts[i]);
    for (int record = 0; record < N_RECORDS; record++)
        for (size_t i = 0; i < N_SIGNALS; i++)
            for (int byte = 0; byte < n_samples[i] * sample_size; byte++)
                g_string_append_c(seed, i == ANNOTATIONS ? lists[record][byte] : (char)byte);
    return seed;
}

static void add_seeds(GPtrArray *seeds)
{
    tsl_fuzz_add_seed(seeds, make_seed(2, "EDF+C", N_RECORDS));
    tsl_fuzz_add_seed(seeds, make_seed(2, "EDF+D", -1));
    tsl_fuzz_add_seed(seeds, make_seed(3, "BDF+C", N_RECORDS));
}

const TslFuzzTarget tsl_fuzz_edf = {"edf", feed, add_seeds};
