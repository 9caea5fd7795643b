/* The Compare page: runs with different settings on the data of a document. */
#pragma once

#include <adwaita.h>

#include "compare/tsl-run-set.h"

#define TSL_TYPE_COMPARE_PAGE (tsl_compare_page_get_type())
G_DECLARE_FINAL_TYPE(TslComparePage, tsl_compare_page, TSL, COMPARE_PAGE, GtkBox)

GtkWidget *tsl_compare_page_new(TslDocument *document);

/* Replaces the runs. Otherwise the page compares IGM with CGM, once it is first shown. */
void tsl_compare_page_load(TslComparePage *self, const TslLineUp *line_up, bool is_paused);

#define TSL_COMPARED_ROWS (1U << TSL_ROW_SOURCES | 1U << TSL_ROW_LABELS | 1U << TSL_ROW_TRUTH)

/* `rows` has a bit for each TslRowId. It also zooms out. */
void tsl_compare_page_show_rows(TslComparePage *self, uint32_t rows);
void tsl_compare_page_show_scores(TslComparePage *self, bool is_shown);

/* In place of the pictures. */
void tsl_compare_page_show_posterior(TslComparePage *self, bool is_shown);
void tsl_compare_page_get_layout(TslComparePage *self, bool *shows_scores, bool *shows_posterior);

/* These are borrowed. The comparison is what is on screen, and lasts until the runs change. */
TslRunSet *tsl_compare_page_get_runs(TslComparePage *self);
const TslComparison *tsl_compare_page_get_comparison(TslComparePage *self);
