#include "export/tsl-figure-dialog.h"

#include <glib/gi18n-lib.h>

#include "common/tsl-clipboard.h"
#include "common/tsl-panel-view.h"
#include "common/tsl-widgets.h"
#include "plot/figure/tsl-animation.h"
#include "plot/figure/tsl-preview.h"
#include "plot/scene/tsl-picks.h"

struct _TslFigureDialog {
    AdwWindow parent_instance;
    TslPanelView *preview;
    GtkLabel *summary;
    GtkDropDown *format, *paper;
    GtkStringList *paper_names;
    GtkSpinButton *width, *type, *pixels, *n_frames;
    GtkEditable *title, *leads, *sources;
    GtkCheckButton *dark, *caption, *letters;
    GtkBox *ticks; /* a check button for each of the panels */
    GPtrArray *panels;
    const TslScene *scene; /* of them all, where they are its offer; or NULL */
    TslFigureChoices choices;
    TslFigure figure; /* it owns the sheet */
    size_t n_frames_asked;
    bool is_updating;
};

G_DEFINE_FINAL_TYPE(TslFigureDialog, tsl_figure_dialog, ADW_TYPE_WINDOW)

static const char *text_of(GtkEditable *entry)
{
    return *gtk_editable_get_text(entry) ? g_intern_string(gtk_editable_get_text(entry)) : NULL;
}

/* Also notes their names in the choices, unless they are the usual ones. */
static GPtrArray *list_ticked(TslFigureDialog *self)
{
    GPtrArray *ticked = g_ptr_array_new();
    GtkWidget *tick = gtk_widget_get_first_child(GTK_WIDGET(self->ticks));
    g_autoptr(GString) names = g_string_new(NULL);
    bool is_usual = true;

    self->choices.panels = NULL;
    for (size_t i = 0; tick; i++, tick = gtk_widget_get_next_sibling(tick)) {
        TslPanel *panel = self->panels->pdata[i];
        const bool is_ticked = gtk_check_button_get_active(GTK_CHECK_BUTTON(tick));

        is_usual &= !self->scene || is_ticked == tsl_figure_takes(&self->choices, panel);
        if (is_ticked)
            g_ptr_array_add(ticked, panel);
        if (is_ticked && self->scene)
            g_string_append_printf(names, "%s%s", names->len > 0 ? "," : "",
                                   tsl_scene_panel_get_name(panel));
    }
    self->choices.panels = is_usual ? NULL : g_intern_string(names->str);
    return ticked;
}

static void compose(TslFigureDialog *self)
{
    TslFigureChoices *choices = &self->choices;
    g_autoptr(GPtrArray) ticked = list_ticked(self);

    choices->format = (TslFigureFormat)gtk_drop_down_get_selected(self->format);
    choices->title = text_of(self->title);
    choices->picks = (TslPicks){text_of(self->leads), text_of(self->sources)};
    choices->has_caption = gtk_check_button_get_active(self->caption);
    choices->has_letters = gtk_check_button_get_active(self->letters);
    choices->is_dark = gtk_check_button_get_active(self->dark);
    g_clear_pointer(&self->figure.sheet, tsl_panel_unref);
    if (ticked->len > 0)
        self->figure = tsl_figure_compose(choices, (TslPanel **)ticked->pdata, ticked->len);
    self->figure.n_frames = self->n_frames_asked;
}

/* Newly allocated, or NULL. */
static char *find_obstacle(TslFigureDialog *self)
{
    const TslFigure *figure = &self->figure;
    g_autoptr(GError) error = NULL;

    if (!figure->sheet)
        return g_strdup(_("Tick at least one panel."));
    if (self->scene && !tsl_picks_check(self->scene, self->choices.picks, &error))
        return g_strdup(error->message);
    if (tsl_figure_is_animated(figure) && !tsl_sheet_get_run(figure->sheet))
        return g_strdup(
            _("An animation shows a run that was made in this window. Play the run, and "
              "export from the Separate page."));
    return NULL;
}

static char *summarise(const TslFigure *figure)
{
    const TslRect size = tsl_figure_measure(figure);
    g_autofree char *print =
        g_strdup_printf(_("%.0f × %.0f mm, with type of %.1f points"), figure->millimetres,
                        figure->millimetres * size.height / size.width, tsl_figure_type(figure));
    g_autofree char *pixels = g_strdup_printf(_("%.0f × %.0f pixels"), size.width, size.height);

    return g_strjoin(" · ", print, tsl_figure_is_vector(figure) ? NULL : pixels, NULL);
}

/* TSL_N_PAPERS for none. */
static guint find_preset(TslPaper paper)
{
    guint index = 0;

    while (index < TSL_N_PAPERS && (tsl_papers[index].paper.width != paper.width ||
                                    tsl_papers[index].paper.is_slide != paper.is_slide))
        index++;
    return index;
}

static void show_size(TslFigureDialog *self)
{
    TslFigure *figure = &self->figure;

    self->is_updating = true;
    gtk_drop_down_set_selected(self->paper, find_preset(self->choices.paper));
    gtk_spin_button_set_value(self->width, self->choices.paper.width);
    gtk_spin_button_set_value(self->type, self->choices.paper.type);
    if (figure->sheet && !tsl_figure_is_vector(figure)) {
        figure->width = fmin(figure->width, tsl_figure_greatest_width(figure));
        gtk_spin_button_set_value(self->pixels, round(figure->width));
    }
    if (figure->sheet && tsl_figure_is_animated(figure) && tsl_sheet_get_run(figure->sheet)) {
        gtk_spin_button_set_range(self->n_frames, 2, (double)tsl_animation_greatest_length(figure));
        gtk_spin_button_set_value(
            self->n_frames,
            (double)(figure->n_frames > 0 ? figure->n_frames : tsl_animation_usual_length(figure)));
    }
    self->is_updating = false;
}

static void update(TslFigureDialog *self)
{
    const TslFigure *figure = &self->figure;

    if (self->is_updating || !self->panels)
        return;
    compose(self);
    show_size(self);

    g_autofree char *obstacle = find_obstacle(self);
    g_autoptr(TslPanel) preview = figure->sheet ? tsl_preview_new(figure) : NULL;
    g_autofree char *summary = obstacle ? g_strdup(obstacle) : summarise(figure);

    tsl_panel_view_set_panel(self->preview, preview);
    gtk_label_set_text(self->summary, summary);
    gtk_widget_set_visible(GTK_WIDGET(self->pixels), !tsl_figure_is_vector(figure));
    gtk_widget_set_visible(GTK_WIDGET(self->n_frames), tsl_figure_is_animated(figure) && !obstacle);
    gtk_widget_set_sensitive(GTK_WIDGET(self->caption), !tsl_figure_is_animated(figure));
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "figure.export", !obstacle);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "figure.copy", figure->sheet != NULL);
    if (!obstacle)
        g_signal_emit_by_name(self, "chosen");
}

static void on_paper_chosen(TslFigureDialog *self)
{
    const guint index = gtk_drop_down_get_selected(self->paper);

    if (self->is_updating || index >= TSL_N_PAPERS)
        return;
    self->choices.paper = tsl_papers[index].paper;
    self->choices.pixels = 0;
    update(self);
}

static void on_number_changed(TslFigureDialog *self, GtkSpinButton *button)
{
    const double value = gtk_spin_button_get_value(button);

    if (self->is_updating)
        return;
    if (button == self->width) {
        self->choices.paper.width = value;
        self->choices.pixels = 0;
    } else if (button == self->n_frames) {
        self->n_frames_asked = (size_t)value;
    } else {
        *(button == self->type ? &self->choices.paper.type : &self->choices.pixels) = value;
    }
    update(self);
}

static void tick_all(GtkWidget *widget, const char *name G_GNUC_UNUSED, GVariant *is_ticked)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);

    self->is_updating = true;
    for (GtkWidget *tick = gtk_widget_get_first_child(GTK_WIDGET(self->ticks)); tick;
         tick = gtk_widget_get_next_sibling(tick))
        gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), g_variant_get_boolean(is_ticked));
    self->is_updating = false;
    update(self);
}

static void on_export(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                      GVariant *parameter G_GNUC_UNUSED)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);

    /* A number that is still being typed counts too. */
    gtk_spin_button_update(self->pixels);
    gtk_spin_button_update(self->type);
    gtk_spin_button_update(self->width);
    if (gtk_widget_get_visible(GTK_WIDGET(self->n_frames)))
        gtk_spin_button_update(self->n_frames);
    g_signal_emit_by_name(self, "export");
}

static void on_copy(GtkWidget *widget, const char *name G_GNUC_UNUSED,
                    GVariant *parameter G_GNUC_UNUSED)
{
    TslFigureDialog *self = TSL_FIGURE_DIALOG(widget);
    const TslFigure picture = {self->figure.sheet, self->figure.theme, .format = TSL_FIGURE_PNG};

    tsl_clipboard_copy_figure(GTK_WIDGET(self->preview), &picture);
}

/* The panels hold whole results, which should not outlive their page. */
static void drop_panels(TslFigureDialog *self)
{
    self->scene = NULL;
    g_clear_pointer(&self->panels, g_ptr_array_unref);
    g_clear_pointer(&self->figure.sheet, tsl_panel_unref);
}

static void on_hidden(TslFigureDialog *self)
{
    drop_panels(self);
    tsl_panel_view_set_panel(self->preview, NULL);
}

static void tsl_figure_dialog_dispose(GObject *object)
{
    drop_panels(TSL_FIGURE_DIALOG(object));
    g_signal_handlers_disconnect_by_data(object, object);
    G_OBJECT_CLASS(tsl_figure_dialog_parent_class)->dispose(object);
}

static void tsl_figure_dialog_class_init(TslFigureDialogClass *klass)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

    G_OBJECT_CLASS(klass)->dispose = tsl_figure_dialog_dispose;
    g_signal_new("export", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    g_signal_new("chosen", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_install_action(widget_class, "figure.export", NULL, on_export);
    gtk_widget_class_install_action(widget_class, "figure.copy", NULL, on_copy);
    gtk_widget_class_install_action(widget_class, "figure.tick-all", "b", tick_all);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);

    g_type_ensure(TSL_TYPE_PANEL_VIEW);
    gtk_widget_class_set_template_from_resource(widget_class, TSL_TEMPLATE("tsl-figure-dialog"));
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, preview);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, summary);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, format);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, paper);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, paper_names);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, width);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, type);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, pixels);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, leads);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, sources);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, n_frames);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, title);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, dark);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, caption);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, letters);
    gtk_widget_class_bind_template_child(widget_class, TslFigureDialog, ticks);
    gtk_widget_class_bind_template_callback(widget_class, update);
    gtk_widget_class_bind_template_callback(widget_class, on_number_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_paper_chosen);
}

static void tsl_figure_dialog_init(TslFigureDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (size_t i = 0; i < TSL_N_PAPERS; i++)
        gtk_string_list_append(self->paper_names, _(tsl_papers[i].label));
    gtk_string_list_append(self->paper_names, _("Another Width"));
    gtk_spin_button_set_range(self->width, TSL_LEAST_MILLIMETRES, TSL_MOST_MILLIMETRES);
    gtk_spin_button_set_range(self->type, TSL_LEAST_TYPE, TSL_MOST_TYPE);
    gtk_spin_button_set_range(self->pixels, TSL_NARROWEST_FIGURE, TSL_WIDEST_FIGURE);
    g_signal_connect_swapped(self, "hide", G_CALLBACK(on_hidden), self);
}

TslFigureDialog *tsl_figure_dialog_new(GtkWindow *parent)
{
    return g_object_new(TSL_TYPE_FIGURE_DIALOG, "transient-for", parent, NULL);
}

static void add_tick(TslFigureDialog *self, const TslPanel *panel, bool is_ticked)
{
    GtkWidget *tick = gtk_check_button_new();
    GtkWidget *label = tsl_label_new(panel->title, NULL);

    gtk_label_set_ellipsize(GTK_LABEL(label), PANGO_ELLIPSIZE_END);
    gtk_check_button_set_child(GTK_CHECK_BUTTON(tick), label);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(tick), is_ticked);
    tsl_widget_set_label(tick, panel->title);
    g_signal_connect_swapped(tick, "toggled", G_CALLBACK(update), self);
    gtk_box_append(self->ticks, tick);
}

static void set_text(GtkEditable *entry, const char *text, bool is_shown)
{
    gtk_editable_set_text(entry, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(entry), is_shown);
}

void tsl_figure_dialog_open(TslFigureDialog *self, GPtrArray *panels, const TslPanel *chosen,
                            bool is_offer, const TslFigureChoices *choices)
{
    drop_panels(self);
    tsl_box_clear(self->ticks);
    for (size_t i = 0; i < panels->len; i++)
        add_tick(self, panels->pdata[i],
                 is_offer ? tsl_figure_takes(choices, panels->pdata[i])
                          : !chosen || panels->pdata[i] == chosen);
    set_text(self->title, choices->title, true);
    set_text(self->leads, choices->picks.leads, is_offer);
    set_text(self->sources, choices->picks.sources, is_offer);
    gtk_check_button_set_active(self->caption, choices->has_caption);
    gtk_check_button_set_active(self->letters, choices->has_letters);
    gtk_check_button_set_active(self->dark, choices->is_dark);
    gtk_drop_down_set_selected(self->format, choices->format);
    self->choices = *choices;
    self->n_frames_asked = 0;
    self->scene = is_offer ? tsl_scene_panel_get_scene(panels->pdata[0]) : NULL;
    self->panels = g_ptr_array_ref(panels);
    update(self);
    gtk_widget_grab_focus(GTK_WIDGET(self->format));
    gtk_window_present(GTK_WINDOW(self));
}

const TslFigure *tsl_figure_dialog_get_figure(TslFigureDialog *self)
{
    return &self->figure;
}

const TslFigureChoices *tsl_figure_dialog_get_choices(TslFigureDialog *self)
{
    return &self->choices;
}

const TslScene *tsl_figure_dialog_get_scene(TslFigureDialog *self)
{
    return self->scene;
}
