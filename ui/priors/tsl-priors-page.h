/* The Priors page: live samples of every prior. It holds the actions "priors.toggle" and
 * "priors.redraw". */
#pragma once

#include <adwaita.h>

#include "priors/tsl-sampler.h"

#define TSL_TYPE_PRIORS_PAGE (tsl_priors_page_get_type())
G_DECLARE_FINAL_TYPE(TslPriorsPage, tsl_priors_page, TSL, PRIORS_PAGE, AdwBin)

GtkWidget *tsl_priors_page_new(void);

/* Shows the prior as tsl_law_setup_from() reads it, and sets any chain going. */
void tsl_priors_page_set_settings(TslPriorsPage *self, const TslSettings *settings);

/* Borrowed. */
TslSampler *tsl_priors_page_get_sampler(TslPriorsPage *self);
