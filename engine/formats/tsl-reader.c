#include "formats/tsl-reader.h"

#include <glib/gi18n-lib.h>

#include "core/tsl-error.h"

bool tsl_refuse(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TSL_ERROR, TSL_ERROR_FORMAT, format, arguments));
    va_end(arguments);
    return false;
}

bool tsl_refuse_damaged(GError **error, const char *detail)
{
    if (!detail)
        return tsl_refuse(error, _("It is damaged or cut short."));
    g_autofree char *text = g_utf8_make_valid(detail, -1);
    return tsl_refuse(error, _("It is damaged or cut short (%s)."), text);
}

void *tsl_reader_alloc(size_t count, size_t item_size, GError **error)
{
    void *memory = g_try_malloc_n(MAX(count, 1), MAX(item_size, 1));

    if (!memory)
        g_set_error(error, TSL_ERROR, TSL_ERROR_LIMIT, _("There is not enough memory to hold it."));
    return memory;
}

static TslChannel *rename_channel(TslDataset *dataset, size_t index, const char *name)
{
    TslChannel *channel = g_ptr_array_index(dataset->channels, index);

    g_free(channel->name);
    channel->name = g_strdup(name);
    return channel;
}

void tsl_name_colours(TslDataset *dataset, size_t first, size_t n_colours)
{
    static const char *const names[][4] = {
        [1] = {N_("Grey")},
        [3] = {N_("Red"), N_("Green"), N_("Blue")},
        [4] = {N_("Cyan"), N_("Magenta"), N_("Yellow"), N_("Black")},
    };

    if (n_colours >= G_N_ELEMENTS(names))
        return;
    for (size_t i = 0; i < n_colours && names[n_colours][i]; i++)
        rename_channel(dataset, first + i, _(names[n_colours][i]));
}

void tsl_name_alpha(TslDataset *dataset, size_t index)
{
    rename_channel(dataset, index, _("Opacity"))->role = TSL_ROLE_ALPHA;
}
