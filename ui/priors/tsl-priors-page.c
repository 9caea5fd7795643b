#include "priors/tsl-priors-page.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "plot/priors/tsl-prior-panels.h"
#include "priors/tsl-knob-row.h"

struct _TslPriorsPage {
    AdwBin parent_instance;
    GtkDropDown *prior, *potential;
    GtkLabel *prior_help;
    GtkWidget *potential_row;
    GtkBox *settings;
    GtkLabel *titles[TSL_N_PRIOR_PANELS];
    TslPanelView *views[TSL_N_PRIOR_PANELS];
    GtkButton *play_button;
    GtkLabel *status;

    TslSampler *sampler;
    bool is_updating; /* changes that come from the sampler are not sent back to it */
};

G_DEFINE_FINAL_TYPE(TslPriorsPage, tsl_priors_page, ADW_TYPE_BIN)

static const char *const panel_names[TSL_N_PRIOR_PANELS] = {
    [TSL_PRIOR_PANEL_FORMULAS] = "formulas", [TSL_PRIOR_PANEL_CAUSE] = "cause",
    [TSL_PRIOR_PANEL_IMAGE] = "image",       [TSL_PRIOR_PANEL_HISTOGRAM] = "histogram",
    [TSL_PRIOR_PANEL_SIGNAL] = "signal",     [TSL_PRIOR_PANEL_HIDDEN] = "hidden",
};

static void show_panel(TslPriorsPage *self, TslPriorSample *sample, TslPriorPanelId id)
{
    const TslPanel *shown = tsl_panel_view_get_panel(self->views[id]);
    const TslPriorSample *earlier = shown ? shown->data : NULL;
    const bool follows_chain = id >= TSL_PRIOR_PANEL_CAUSE && id <= TSL_PRIOR_PANEL_IMAGE;

    /* Specimens of one set-up share their signal. */
    if (earlier && (earlier == sample || (!follows_chain && earlier->signal == sample->signal)))
        return;

    g_autoptr(TslPanel) panel = tsl_prior_panel_new(sample, id);
    tsl_panel_view_set_panel(self->views[id], panel);
    gtk_label_set_text(self->titles[id], panel->title);
    gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->views[id])), panel->height > 0);
}

static char *describe_state(TslSamplerState state, size_t n_sweeps)
{
    switch (state) {
    case TSL_SAMPLER_RUNNING:
        return g_strdup_printf(_("Gibbs sweep %zu"), n_sweeps);
    case TSL_SAMPLER_PAUSED:
        return g_strdup_printf(_("Paused at Gibbs sweep %zu"), n_sweeps);
    case TSL_SAMPLER_RESTING:
        return g_strdup_printf(_("Resting at Gibbs sweep %zu"), n_sweeps);
    default:
        return g_strdup("");
    }
}

static void on_moved(TslPriorsPage *self)
{
    TslPriorSample *sample = tsl_sampler_get_sample(self->sampler);
    const TslSamplerState state = tsl_sampler_get_state(self->sampler);
    const bool is_running = state == TSL_SAMPLER_RUNNING;
    g_autofree char *status = describe_state(state, sample ? sample->n_sweeps : 0);

    for (TslPriorPanelId id = 0; sample && id < TSL_N_PRIOR_PANELS; id++)
        show_panel(self, sample, id);
    gtk_label_set_text(self->status, status);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "priors.toggle", state != TSL_SAMPLER_STILL);
    gtk_button_set_icon_name(self->play_button, is_running ? "media-playback-pause-symbolic"
                                                           : "media-playback-start-symbolic");
    tsl_widget_set_label(self->play_button, is_running ? _("Pause") : _("Run"));
}

static void on_changed(TslPriorsPage *self)
{
    const TslLawSetup *setup = tsl_sampler_get_setup(self->sampler);

    self->is_updating = true;
    gtk_drop_down_set_selected(self->prior, (guint)setup->prior);
    gtk_drop_down_set_selected(self->potential, setup->potential);
    self->is_updating = false;
    gtk_label_set_text(self->prior_help,
                       _(tsl_setting_info(TSL_SETTING_PRIOR)->choices[setup->prior].help));
    gtk_widget_set_visible(self->potential_row, tsl_law_setup_parts(setup).takes_potential);
}

static void on_chosen(TslPriorsPage *self)
{
    TslLawSetup setup = *tsl_sampler_get_setup(self->sampler);

    setup.prior = (TslPrior)gtk_drop_down_get_selected(self->prior);
    setup.potential = (TslPotential)gtk_drop_down_get_selected(self->potential);
    if (!self->is_updating)
        tsl_sampler_set_setup(self->sampler, &setup);
}

static void on_toggle(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                      GVariant *parameter G_GNUC_UNUSED)
{
    TslSampler *sampler = TSL_PRIORS_PAGE(widget)->sampler;

    tsl_sampler_set_paused(sampler, tsl_sampler_get_state(sampler) == TSL_SAMPLER_RUNNING);
}

static void on_redraw(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                      GVariant *parameter G_GNUC_UNUSED)
{
    TslSampler *sampler = TSL_PRIORS_PAGE(widget)->sampler;
    TslLawSetup setup = *tsl_sampler_get_setup(sampler);

    setup.seed++;
    tsl_sampler_set_setup(sampler, &setup);
}

static void tsl_priors_page_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tsl_priors_page_parent_class)->map(widget);
    tsl_sampler_set_shown(TSL_PRIORS_PAGE(widget)->sampler, true);
}

static void tsl_priors_page_unmap(GtkWidget *widget)
{
    tsl_sampler_set_shown(TSL_PRIORS_PAGE(widget)->sampler, false);
    GTK_WIDGET_CLASS(tsl_priors_page_parent_class)->unmap(widget);
}

static gboolean tsl_priors_page_grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TSL_PRIORS_PAGE(widget)->play_button)) ||
           gtk_widget_grab_focus(GTK_WIDGET(TSL_PRIORS_PAGE(widget)->prior));
}

/* The widgets go first, since they borrow the sampler. */
static void tsl_priors_page_dispose(GObject *object)
{
    G_OBJECT_CLASS(tsl_priors_page_parent_class)->dispose(object);
    g_clear_object(&TSL_PRIORS_PAGE(object)->sampler);
}

static void bind_panel(GtkWidgetClass *widget_class, TslPriorPanelId id)
{
    g_autofree char *title = g_strconcat(panel_names[id], "_title", NULL);
    const glong offset = (glong)(id * sizeof(gpointer));

    gtk_widget_class_bind_template_child_full(widget_class, panel_names[id], FALSE,
                                              G_STRUCT_OFFSET(TslPriorsPage, views) + offset);
    gtk_widget_class_bind_template_child_full(widget_class, title, FALSE,
                                              G_STRUCT_OFFSET(TslPriorsPage, titles) + offset);
}

static void tsl_priors_page_class_init(TslPriorsPageClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_priors_page_dispose;
    widget_class->map = tsl_priors_page_map;
    widget_class->unmap = tsl_priors_page_unmap;
    widget_class->focus = tsl_page_move_focus;
    widget_class->grab_focus = tsl_priors_page_grab_focus;
    gtk_widget_class_install_action(widget_class, "priors.toggle", NULL, on_toggle);
    gtk_widget_class_install_action(widget_class, "priors.redraw", NULL, on_redraw);

    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-priors-page"));
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, prior);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, potential);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, prior_help);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, potential_row);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, settings);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, play_button);
    gtk_widget_class_bind_template_child(widget_class, TslPriorsPage, status);
    for (TslPriorPanelId id = 0; id < TSL_N_PRIOR_PANELS; id++)
        bind_panel(widget_class, id);
    gtk_widget_class_bind_template_callback(widget_class, on_chosen);
}

static void list_choices(GtkDropDown *list, TslSettingId id, size_t count)
{
    const TslSettingInfo *info = tsl_setting_info(id);
    g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);

    for (size_t i = 0; i < count; i++)
        gtk_string_list_append(names, _(info->choices[i].label));
    gtk_drop_down_set_model(list, G_LIST_MODEL(names));
}

static void tsl_priors_page_init(TslPriorsPage *self)
{
    const TslSettings settings = tsl_settings_default();

    self->sampler = tsl_sampler_new();
    self->is_updating = true;
    gtk_widget_init_template(GTK_WIDGET(self));
    list_choices(self->prior, TSL_SETTING_PRIOR, TSL_N_PRIOR_LAWS);
    list_choices(self->potential, TSL_SETTING_POTENTIAL, TSL_POTENTIAL_RATIONAL + 1);
    for (TslKnob knob = 0; knob < TSL_N_KNOBS; knob++)
        gtk_box_append(self->settings, tsl_knob_row_new(self->sampler, knob));
    g_signal_connect_swapped(self->sampler, "changed", G_CALLBACK(on_changed), self);
    g_signal_connect_swapped(self->sampler, "moved", G_CALLBACK(on_moved), self);
    tsl_priors_page_set_settings(self, &settings);
}

GtkWidget *tsl_priors_page_new(void)
{
    return g_object_new(TSL_TYPE_PRIORS_PAGE, NULL);
}

void tsl_priors_page_set_settings(TslPriorsPage *self, const TslSettings *settings)
{
    const TslLawSetup setup = tsl_law_setup_from(settings);

    tsl_sampler_set_setup(self->sampler, &setup);
    tsl_sampler_set_paused(self->sampler, false);
}

TslSampler *tsl_priors_page_get_sampler(TslPriorsPage *self)
{
    return self->sampler;
}
