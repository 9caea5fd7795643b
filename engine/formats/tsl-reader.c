#include "formats/tsl-reader.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "core/tsl-error.h"

#define TEXT_PROBE_SIZE 4096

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

bool tsl_refuse_complex(GError **error)
{
    return tsl_refuse(error, _("It holds complex numbers; save their real parts or sizes."));
}

bool tsl_refuse_key(const char *key, GError **error)
{
    return tsl_refuse(error, _("Its header’s “%s” is missing or wrong."), key);
}

bool tsl_check_values_size(size_t described, size_t size, size_t slack, GError **error)
{
    return (size >= described && size - described < slack) ||
           tsl_refuse(error, _("Its header describes %zu bytes, but the file of values has %zu."),
                      described, size);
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

bool tsl_starts_as_text(const TslInput *input)
{
    for (size_t i = 0; i < MIN(input->size, TEXT_PROBE_SIZE); i++)
        if (input->bytes[i] < '\t' || (input->bytes[i] > '\r' && input->bytes[i] < 0x1a))
            return false;
    return true;
}

TslInput tsl_input_for(const TslInput *input, const char *path, GMappedFile *file)
{
    TslInput other = *input;

    other.path = path;
    other.bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    other.size = g_mapped_file_get_length(file);
    return other;
}

void tsl_note_companion(TslProvenance *provenance, const char *path)
{
    const size_t count = provenance->companions ? g_strv_length(provenance->companions) : 0;

    provenance->companions = g_renew(char *, provenance->companions, count + 2);
    provenance->companions[count] = g_strdup(path);
    provenance->companions[count + 1] = NULL;
}

GMappedFile *tsl_map_companion(const TslInput *input, const char *path, GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    GMappedFile *file = tsl_map_file(path, error);

    if (file)
        tsl_note_companion(input->provenance, path);
    else
        g_prefix_error(error, "%s: ", name);
    return file;
}

char *tsl_path_beside(const char *path, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
    g_autofree char *base = g_path_get_basename(slashed);

    return g_build_filename(folder, base, NULL);
}

char *tsl_name_stem(const char *name)
{
    char *stem =
        g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".gz") ? strlen(".gz") : 0));
    char *dot = strrchr(stem, '.');

    if (dot && dot > stem)
        *dot = '\0';
    return stem;
}

char *tsl_path_with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path, '.');
    const size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);

    return g_strdup_printf("%.*s%s", (int)length, path, suffix);
}

TslDataset *tsl_read_by_header(const TslInput *input, const char *suffix, TslReader *read,
                               GError **error)
{
    g_autofree char *path = tsl_path_with_suffix(input->path, suffix);
    g_autoptr(GMappedFile) file = tsl_map_companion(input, path, error);

    if (!file)
        return NULL;

    const TslInput header = tsl_input_for(input, path, file);

    return read(&header, error);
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

void tsl_channel_take_name(TslChannel *channel, const char *name)
{
    if (name && *name)
        tsl_channel_rename(channel, g_utf8_make_valid(name, -1));
}

void tsl_channel_take_unit(TslChannel *channel, const char *unit)
{
    if (!unit || !*unit)
        return;
    g_free(channel->unit);
    channel->unit = g_utf8_make_valid(unit, -1);
}

void tsl_channel_invert(TslChannel *channel)
{
    for (size_t site = 0; channel->white > 0 && site < channel->length; site++)
        channel->values[site] = (float)channel->white - channel->values[site];
}

void tsl_set_spacing(TslDataset *dataset, double distance, double interval)
{
    const double spacing = dataset->pixel_size.width > 0 ? distance / dataset->pixel_size.width : 0;

    if (!tsl_grid_is_stack(dataset->grid))
        return;
    dataset->grid.slices.spacing = isnormal(spacing) ? fabs(spacing) : 0;
    dataset->grid.slices.interval = isnormal(interval) ? fabs(interval) : 0;
}

bool tsl_is_trigger_name(const char *name)
{
    return g_regex_match_simple("^(status|trig(ger)?s?|markers?|events?|sti ?\\d+|dig .*)$", name,
                                G_REGEX_CASELESS, 0);
}

void tsl_mark_trigger(TslChannel *channel)
{
    channel->is_trigger = tsl_is_trigger_name(channel->name);
    if (channel->is_trigger)
        channel->role = TSL_ROLE_OTHER;
}

TslElectrode tsl_electrode(double right, double front, double up)
{
    const double length = hypot(hypot(right, front), up);

    return isnormal(length) ? (TslElectrode){right / length, front / length, up / length}
                            : (TslElectrode){0};
}

void tsl_add_event(TslDataset *dataset, double onset, double duration, const char *text)
{
    if (!isfinite(onset))
        return;

    const TslEvent event = {onset, isfinite(duration) ? fmax(duration, 0) : 0,
                            g_utf8_make_valid(text, -1)};

    g_array_append_val(dataset->events, event);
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
