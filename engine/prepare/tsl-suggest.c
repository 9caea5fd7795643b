#include "prepare/tsl-suggest.h"

#include "observation/tsl-paper.h"

#define LEAST_ELECTRODES ((size_t)4)

/* More bands than a camera's filter wheel holds are a scene's. */
#define MOST_PAGE_BANDS ((size_t)32)

/* "EEG" anywhere, or a place of the 10-20 system and its extensions. */
#define ELECTRODE "EEG|^(Fp|AF|F|FC|FT|C|T|CP|TP|P|PO|O)(z|[1-9]|10)\\b"

static bool looks_like_eeg(const TslDataset *dataset)
{
    g_autoptr(GRegex) electrode = g_regex_new(ELECTRODE, G_REGEX_CASELESS, 0, NULL);
    size_t count = 0;

    for (size_t row = 0; row < dataset->n_data; row++)
        count += g_regex_match(electrode, dataset->data[row]->name, 0, NULL) ? 1 : 0;
    return dataset->rate > 0 && count >= LEAST_ELECTRODES && 2 * count > dataset->n_data;
}

static bool looks_like_page(const TslDataset *dataset)
{
    return dataset->n_data <= MOST_PAGE_BANDS && dataset->data[0]->white > 0 &&
           tsl_looks_like_page(dataset);
}

static const struct {
    TslKind kind;
    bool (*suits)(const TslDataset *dataset);
} needs[TSL_N_PRESETS] = {
    [TSL_PRESET_EEG] = {TSL_KIND_SIGNAL, looks_like_eeg},
    [TSL_PRESET_INK] = {TSL_KIND_IMAGE, looks_like_page},
};

bool tsl_preset_fits(TslPreset preset, const TslDataset *dataset)
{
    return !needs[preset].suits || needs[preset].kind == dataset->grid.kind;
}

TslPreset tsl_suggest_preset(const TslDataset *dataset)
{
    for (TslPreset preset = 0; dataset->n_data > 0 && preset < TSL_N_PRESETS; preset++)
        if (needs[preset].suits && tsl_preset_fits(preset, dataset) && needs[preset].suits(dataset))
            return preset;
    return TSL_PRESET_NONE;
}
