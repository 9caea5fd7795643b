#include "data/tsl-doubt.h"

#include <glib/gi18n-lib.h>

const char *tsl_doubt_describe(TslDoubt doubt)
{
    static const char *const words[] = {
        [TSL_DOUBT_NONE] = N_("off"),
        [TSL_DOUBT_CLOCK] = N_("a clock"),
        [TSL_DOUBT_COUNTER] = N_("a counter"),
        [TSL_DOUBT_MARKER] = N_("a marker"),
        [TSL_DOUBT_MOSTLY_EMPTY] = N_("mostly empty"),
        [TSL_DOUBT_AUXILIARY] = N_("auxiliary"),
        [TSL_DOUBT_BAD_BAND] = N_("a bad band"),
    };

    return _(words[doubt]);
}

char *tsl_describe_doubts(const TslDataset *dataset)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (size_t i = 0; i < dataset->channels->len; i++) {
        const TslChannel *channel = tsl_dataset_channel(dataset, i);

        if (channel->is_off && channel->doubt != TSL_DOUBT_NONE &&
            channel->doubt != TSL_DOUBT_BAD_BAND)
            g_string_append_printf(list, "%s%s (%s)", list->len > 0 ? ", " : "", channel->name,
                                   tsl_doubt_describe(channel->doubt));
    }
    return list->len > 0 ? g_strdup_printf(_("These columns start switched off: %s."), list->str)
                         : NULL;
}
