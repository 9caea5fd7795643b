/* The Priors page: live samples of every prior. */
#pragma once

#include <adwaita.h>

#define TSL_TYPE_PRIORS_PAGE (tsl_priors_page_get_type())
G_DECLARE_FINAL_TYPE(TslPriorsPage, tsl_priors_page, TSL, PRIORS_PAGE, AdwBin)

GtkWidget *tsl_priors_page_new(void);
