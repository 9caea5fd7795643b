/* The table of settings as command-line options. */
#pragma once

#include "settings/tsl-settings.h"

typedef struct {
    GOptionEntry entries[2 * TSL_N_SETTINGS + 2]; /* a switch may have two */
    char *texts[TSL_N_SETTINGS];       /* as typed; NULL where the option was not given */
    gboolean switches[TSL_N_SETTINGS]; /* below 0 where the option was not given */
    char *preset;
    GPtrArray *help; /* owns the entries' strings */
} TslCliSettings;

/* The entries point into `options`, so it must stay where it is. */
void tsl_cli_settings_init(TslCliSettings *options);
void tsl_cli_settings_clear(TslCliSettings *options);

/* The defaults, changed by whatever was typed. */
bool tsl_cli_settings_resolve(const TslCliSettings *options, TslSettings *settings, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TslCliSettings, tsl_cli_settings_clear)
