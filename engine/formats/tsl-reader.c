#include "formats/tsl-reader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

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

/* A mapping takes no memory, but it does take address space. */
static GMappedFile *map_descriptor(int descriptor, off_t size, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GMappedFile *file = g_mapped_file_new_from_fd(descriptor, FALSE, &failure);

    if (!file && (!g_error_matches(failure, G_FILE_ERROR, G_FILE_ERROR_NOMEM) ||
                  tsl_memory_check((double)size, TSL_MEMORY_FOR_DATA, error)))
        g_propagate_error(error, g_steal_pointer(&failure));
    return file;
}

GMappedFile *tsl_map_file(const char *path, GError **error)
{
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    const int descriptor = g_open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK, 0);
    GMappedFile *file = NULL;
    struct stat status;

    if (descriptor < 0) {
        const int code = errno;
        g_set_error(error, G_IO_ERROR, (int)g_io_error_from_errno(code), "%s.", g_strerror(code));
        return NULL;
    }
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        tsl_refuse(error, _("It is a folder, a pipe or a device, not a file."));
    else if (status.st_size == 0)
        tsl_refuse(error, _("It is empty."));
    else
        file = map_descriptor(descriptor, status.st_size, error);
    close(descriptor);
    return file;
}

bool tsl_choose_variable(const TslInput *input, const char *const *names, size_t *index,
                         GError **error)
{
    const char *wanted = input->options->variable;

    g_strfreev(input->provenance->variables);
    input->provenance->variables = g_strdupv((GStrv)names);
    if (!wanted)
        return true;
    for (*index = 0; names[*index]; ++*index)
        if (g_str_equal(names[*index], wanted))
            return true;

    g_autofree char *list = g_strjoinv(", ", (GStrv)names);
    return tsl_refuse(error, _("It has no array of numbers called “%s”; --variable can be %s."),
                      wanted, list);
}

void tsl_note_variable(const TslInput *input, const char *name)
{
    g_free(input->provenance->variable);
    input->provenance->variable = g_strdup(name);
}

void tsl_channel_rename(TslChannel *channel, char *name)
{
    g_free(channel->name);
    channel->name = name;
    channel->translated_name = NULL;
}

void tsl_name_by_word(TslChannel *channel, const char *word)
{
    tsl_channel_rename(channel, g_strdup(word));
    channel->translated_name = g_intern_string(_(word));
}

void tsl_name_wavelength(const TslDataset *dataset, TslChannel *channel, double wavelength)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    channel->wavelength = wavelength;
    g_ascii_formatd(digits, sizeof digits, "%.7g", wavelength);
    tsl_channel_rename(channel, g_strjoin(" ", digits, dataset->wavelength_unit, NULL));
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
    for (size_t i = 0; i < n_colours && names[n_colours][i]; i++) {
        TslChannel *channel = tsl_dataset_channel(dataset, first + i);

        tsl_name_by_word(channel, names[n_colours][i]);
        channel->primary = n_colours == 3 ? (TslPrimary)(TSL_PRIMARY_RED + i) : TSL_PRIMARY_NONE;
    }
}

void tsl_name_alpha(TslDataset *dataset, size_t index)
{
    TslChannel *channel = tsl_dataset_channel(dataset, index);

    tsl_name_by_word(channel, N_("Opacity"));
    channel->role = TSL_ROLE_ALPHA;
}
