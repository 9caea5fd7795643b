#include "examples/tsl-built-in.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"
#include "examples/tsl-voice.h"

#define PICTURES (1U << TSL_MEDIUM_PICTURES)
#define SOUNDS (1U << TSL_MEDIUM_SOUNDS)
#define TRACKS (1U << TSL_MEDIUM_SIGNALS | SOUNDS)
#define ANY (PICTURES | TRACKS)

/* A new recipe takes the first that suit its medium. */
static const TslBuiltIn built_ins[] = {
    {"star", N_("Star"), PICTURES, {tsl_pattern_shapes, .n_classes = 3, .variant = 0}},
    {"rings", N_("Rings"), PICTURES, {tsl_pattern_shapes, .n_classes = 3, .variant = 1}},
    {"tiles", N_("Tiles"), PICTURES, {tsl_pattern_shapes, .n_classes = 3, .variant = 2}},
    {"flower", N_("Flower"), PICTURES, {tsl_pattern_stencils, .n_classes = 2, .variant = 0}},
    {"moon", N_("Moon"), PICTURES, {tsl_pattern_stencils, .n_classes = 2, .variant = 1}},
    {"waves", N_("Waves"), PICTURES, {tsl_pattern_stencils, .n_classes = 2, .variant = 2}},
    {"front", N_("Front Page"), PICTURES, {tsl_pattern_text, .n_classes = 2, .variant = 0}},
    {"back", N_("Back Page"), PICTURES, {tsl_pattern_text, .n_classes = 2, .variant = 1}},
    {"flute", N_("Flute"), SOUNDS, {.waveform = tsl_waveform_instruments, .variant = 0}},
    {"bass", N_("Bass"), SOUNDS, {.waveform = tsl_waveform_instruments, .variant = 1}},
    {"bells", N_("Bells"), SOUNDS, {.waveform = tsl_waveform_instruments, .variant = 2}},
    {"low-voice", N_("Low Voice"), SOUNDS, {.waveform = tsl_waveform_voice, .variant = 0}},
    {"high-voice", N_("High Voice"), SOUNDS, {.waveform = tsl_waveform_voice, .variant = 1}},
    {"sine", N_("Sine"), TRACKS, {.waveform = tsl_waveform_periodic, .variant = 0}},
    {"sawtooth", N_("Sawtooth"), TRACKS, {.waveform = tsl_waveform_periodic, .variant = 1}},
    {"bursts", N_("Bursts"), TRACKS, {.waveform = tsl_waveform_bursts}},
    {"regions", N_("Potts Regions"), ANY, {tsl_pattern_regions, .n_classes = 3}},
    {"levels", N_("Independent Levels"), ANY, {tsl_pattern_independent, .n_classes = 3}},
    {"gaussian", N_("Gaussian Noise"), ANY, {.waveform = tsl_waveform_white, .variant = 0}},
    {"uniform", N_("Uniform Noise"), ANY, {.waveform = tsl_waveform_white, .variant = 1}},
    {"laplace", N_("Laplace Noise"), ANY, {.waveform = tsl_waveform_white, .variant = 2}},
    {"changing",
     N_("Changing Variance"),
     ANY,
     {tsl_pattern_regions, .n_classes = 2, .sets_variance = true}},
    {"smooth", N_("Smooth Gaussian"), ANY, {.waveform = tsl_waveform_smooth}},
};

const char *const *tsl_medium_names(void)
{
    static const char *const names[] = {"pictures", "signals", "sounds", NULL};

    return names;
}

size_t tsl_built_in_count(void)
{
    return G_N_ELEMENTS(built_ins);
}

const TslBuiltIn *tsl_built_in_at(size_t index)
{
    return &built_ins[index];
}

const TslBuiltIn *tsl_built_in_find(const char *id, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);

    for (const TslBuiltIn *built_in = built_ins; built_in < built_ins + G_N_ELEMENTS(built_ins);
         built_in++) {
        if (g_str_equal(id, built_in->id))
            return built_in;
        g_string_append_printf(known, "%s%s", known->len > 0 ? ", " : "", built_in->id);
    }
    g_set_error(error, TSL_ERROR, TSL_ERROR_SETTINGS,
                _("There is no built-in source “%s”. Try one of: %s."), id, known->str);
    return NULL;
}
