#include "tsl-cli-scores.h"

#include <glib/gi18n.h>
#include <math.h>
#include <stdio.h>

void tsl_cli_print_scores(const TslResult *result)
{
    if (!isnan(result->estimate->angle))
        printf(_("The columns of A lie %.2f° from the truth, on average.\n"),
               result->estimate->angle);
    if (!isnan(result->estimate->amari))
        printf(_("The Amari index is %.4f.\n"), result->estimate->amari);
    for (size_t index = 0; index < result->estimate->n_sources; index++) {
        const TslSource *source = &result->sources[index];

        if (source->truth_sign == 0)
            continue;
        if (isnan(source->label_error))
            printf(_("Source %zu is true source %zu, at %.1f dB.\n"), index + 1,
                   source->truth_index + 1, source->sdr);
        else
            printf(
                _("Source %zu is true source %zu, at %.1f dB, with %.2f%% of its labels wrong.\n"),
                index + 1, source->truth_index + 1, source->sdr, 100 * source->label_error);
    }
}
