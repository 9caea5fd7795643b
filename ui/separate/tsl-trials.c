#include "separate/tsl-trials.h"

#include <glib/gi18n-lib.h>

#include "plot/scene/tsl-axes.h"

#define MOST_CANDIDATES 5
#define N_COLUMNS 4

static GtkWidget *make_label(const char *text, double alignment, const char *css_class)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", alignment, NULL);

    gtk_widget_set_css_classes(label, (const char *[]){"numeric", css_class, NULL});
    return label;
}

/* The chosen one first, then the others from the best down. */
static int compare_trials(gconstpointer first, gconstpointer second)
{
    const TslTrial *a = first;
    const TslTrial *b = second;

    if (a->is_chosen != b->is_chosen)
        return a->is_chosen ? -1 : 1;
    return (a->score < b->score) - (a->score > b->score);
}

static char *name_candidate(const TslTrial *trial)
{
    const TslSettingInfo *info = tsl_setting_info(trial->setting);
    const TslSettingInfo *domains = tsl_setting_info(TSL_SETTING_DOMAIN);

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

    g_autofree char *symbol = tsl_source_symbol(trial->source);
    return g_strdup_printf("%s, %s", label, symbol);
}

static GtkWidget *make_table(const TslTrial *trials, size_t count)
{
    g_autofree TslTrial *sorted = g_memdup2(trials, count * sizeof *trials);
    g_autofree char *title = name_choice(trials);
    GtkGrid *table = g_object_new(GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 2, NULL);

    qsort(sorted, count, sizeof *sorted, compare_trials);
    gtk_grid_attach(table, make_label(title, 0, "heading"), 0, 0, 2, 1);
    for (int row = 0; row < (int)MIN(count, MOST_CANDIDATES); row++) {
        const char *style = sorted[row].is_chosen ? "accent" : NULL;
        g_autofree char *name = name_candidate(&sorted[row]);
        g_autofree char *marked = g_strconcat(name, sorted[row].is_chosen ? " ✓" : "", NULL);
        g_autofree char *score = g_strdup_printf("%.3f", sorted[row].score);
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

/* Tables of names take a whole line; those of numbers stand side by side. */
GtkWidget *tsl_trials_new(const TslResult *result)
{
    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-spacing", 28, "row-spacing", 12, NULL);
    GtkWidget *note = make_label(_("A score is the nats saved on each value, against white noise.\n"
                                   "More is better, but of near ties the simpler may be chosen,\n"
                                   "and a signal of spikes is taken as it is."),
                                 0, "dim-label");
    int place = 0;

    for (size_t first = 0, count = 0; first < result->trials->len; first += count) {
        const TslTrial *trials = &g_array_index(result->trials, TslTrial, first);
        const int width = tsl_setting_info(trials->setting)->choices ? N_COLUMNS : 1;

        count = count_rivals(trials, result->trials->len - first);
        place = (place + width - 1) / width * width;
        gtk_grid_attach(grid, make_table(trials, count), place % N_COLUMNS, place / N_COLUMNS,
                        width, 1);
        place += width;
    }
    gtk_widget_add_css_class(note, "caption");
    gtk_grid_attach(grid, note, 0, (place + N_COLUMNS - 1) / N_COLUMNS, N_COLUMNS, 1);
    gtk_widget_add_css_class(GTK_WIDGET(grid), "trials");
    return GTK_WIDGET(grid);
}
