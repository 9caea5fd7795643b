/* What is installed with the programs. One that runs from the build folder uses what is there. */
#pragma once

typedef enum {
    TSL_INSTALLED_DECODER,
    TSL_INSTALLED_MANUAL, /* its first page */
    TSL_INSTALLED_SCHEMAS,
    TSL_INSTALLED_TRANSLATIONS,
} TslInstalled;

/* A static path. */
const char *tsl_installed_path(TslInstalled what);

/* Takes the locale from the environment and finds the translations. Call it first in main(). */
void tsl_set_up_language(void);
