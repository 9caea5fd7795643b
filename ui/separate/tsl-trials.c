#include "separate/tsl-trials.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-axes.h"

#define MOST_CANDIDATES ((size_t)6)
#define N_COLUMNS 4

static GtkWidget *make_label(const char *text, double alignment, const char *css_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", alignment, NULL);

    gtk_widget_set_css_classes(label, (const char *[]){"numeric", css_class, NULL});
    return label;
}

/* Counts go by number, so that the last ones show; all else from the best down. */
static int compare_trials(gconstpointer first, gconstpointer second)
{
    const TslTrial *a = first;
    const TslTrial *b = second;

    if (a->setting == TSL_SETTING_SOURCES)
        return (a->value > b->value) - (a->value < b->value);

    return (a->score < b->score) - (a->score > b->score);
}

static char *name_candidate(const TslTrial *trial)
{
    const TslSettingInfo *info = tsl_setting_info(trial->setting);
    const TslSettingInfo *domains = tsl_setting_info(TSL_SETTING_DOMAIN);

    if (trial->setting == TSL_SETTING_ALPHA)
        return g_strdup(trial->value == 0 ? _("Independent labels") : _("Tied labels"));
    if (!info->choices)
        return g_strdup_printf("%g", trial->value);

    const char *label = _(info->choices[(size_t)trial->value].label);
    if (trial->domain <= TSL_DOMAIN_VALUES || trial->domain > (int)domains->max)
        return g_strdup(label);
    return g_strdup_printf("%s · %s", label, _(domains->choices[trial->domain].label));
}

static char *name_choice(const TslTrial *trial)
{
    const char *label = _(tsl_setting_info(trial->setting)->label);

    if (trial->source == TSL_ALL_SOURCES)
        return g_strdup(label);

    g_autofree char *symbol = g_strdup_printf(_("Source %zu"), trial->source + 1);
    return g_strdup_printf("%s, %s", label, symbol);
}

/* What the scores are, and how they decide. */
static const char *explain(const TslResult *result, TslSettingId id)
{
    if (id == TSL_SETTING_SOURCES)
        return _("Each source’s margin over noise, in dB, from the clearest down. Each one above 0 "
                 "counts.");
    if (id == TSL_SETTING_PRIOR && result->estimate->n_sources > result->plan->rank)
        return _("How closely the points keep to lines, in dB. The simplest within 2 dB of the "
                 "best wins.");
    if (id == TSL_SETTING_PRIOR)
        return _("How well halves of the data agree on independent sources, in dB. The simplest "
                 "within 2 dB of the best wins.");
    if (id == TSL_SETTING_DOMAIN)
        return _("How much sparser the spectrogram is than the values and the spectrum, in dB, "
                 "less a charge. Above 0, the data are taken for sound.");
    if (id == TSL_SETTING_ALPHA)
        return _("The nats that ties save on each value, less a charge. The highest wins.");
    return _("K: the nats saved on each value, less a charge. The highest wins, unless the joint "
             "classes would be too many.");
}

static GtkWidget *make_explanation(const TslResult *result, TslSettingId id)
{
    /* Results that were not checked are of a release that scored otherwise. */
    const bool is_older =
        result->status != TSL_STATUS_RUNNING && result->verdict == TSL_VERDICT_UNCHECKED;
    GtkWidget *label = make_label(is_older ? _("Nats saved on each value, against white noise.")
                                           : explain(result, id),
                                  0, "dim-label");

    g_object_set(label, "wrap", TRUE, "max-width-chars", 56, NULL);
    gtk_widget_add_css_class(label, "caption");
    return label;
}

static GtkWidget *make_table(const TslTrial *trials, size_t count)
{
    const size_t n_skipped =
        trials->setting == TSL_SETTING_SOURCES ? count - MIN(count, MOST_CANDIDATES) : 0;

    trials += n_skipped;
    count -= n_skipped;

    g_autofree TslTrial *sorted = g_memdup2(trials, count * sizeof *trials);
    g_autofree char *title = name_choice(trials);
    GtkGrid *table = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);

    qsort(sorted, count, sizeof *sorted, compare_trials);
    gtk_grid_attach(table, make_label(title, 0, "heading"), 0, 0, 2, 1);
    for (int row = 0; row < (int)MIN(count, MOST_CANDIDATES); row++) {
        const char *style = sorted[row].is_chosen ? "accent" : NULL;
        g_autofree char *name = name_candidate(&sorted[row]);
        g_autofree char *marked = g_strconcat(name, sorted[row].is_chosen ? " ✓" : "", NULL);
        g_autofree char *score = g_strdup_printf(
            "%.*f", trials->setting <= TSL_SETTING_PRIOR ? 1 : 3, sorted[row].score);
        GtkWidget *label = make_label(marked, 0, style);

        gtk_widget_set_hexpand(label, TRUE);
        gtk_grid_attach(table, label, 0, row + 1, 1, 1);
        gtk_grid_attach(table, make_label(score, 1, style), 1, row + 1, 1, 1);
    }
    return GTK_WIDGET(table);
}

static size_t count_rivals(const TslTrial *trials, size_t count)
{
    size_t n = 1;

    while (n < count && trials[n].setting == trials->setting && trials[n].source == trials->source)
        n++;
    return n;
}

/* The tables for each source stand side by side, over one explanation. */
GtkWidget *tsl_trials_new(const TslResult *result)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 28, "row-spacing", 8, NULL);
    const TslTrial *end = (const TslTrial *)(void *)result->trials->data + result->trials->len;
    int place = 0;

    for (size_t first = 0, count = 0; first < result->trials->len; first += count) {
        const TslTrial *trials = &g_array_index(result->trials, TslTrial, first);
        const int width = trials->source == TSL_ALL_SOURCES ? N_COLUMNS : 1;

        count = count_rivals(trials, result->trials->len - first);
        gtk_grid_attach(grid, make_table(trials, count), place % N_COLUMNS, place / N_COLUMNS,
                        width, 1);
        place += width;
        if (trials + count < end && trials[count].setting == trials->setting)
            continue;
        place = (place + N_COLUMNS - 1) / N_COLUMNS * N_COLUMNS;
        gtk_grid_attach(grid, make_explanation(result, trials->setting), 0, place / N_COLUMNS,
                        N_COLUMNS, 1);
        place += N_COLUMNS;
    }
    gtk_widget_add_css_class(GTK_WIDGET(grid), "trials");
    return GTK_WIDGET(grid);
}
